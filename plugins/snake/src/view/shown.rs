//! Events for the view, which shows a recorded game just as it does a live one.

use bevy::prelude::*;
use bevy_tickwork_core::Effects;

use crate::{Replayed, SnakeAte, SnakeDied, SnakeLeveledUp, SnakeWon};

pub(super) fn plugin(app: &mut App) {
    show(app, |ate: &SnakeAte| ("snake ate", ate.snake));
    show(app, |died: &SnakeDied| ("snake died", died.snake));
    show(app, |_: &SnakeLeveledUp| ("snake leveled up", 0));
    show(app, |won: &SnakeWon| ("snake won", won.snake));
}

/// `E` has happened on screen, live or in a replay. It is not repeated after a rollback.
#[derive(Event, Deref)]
pub(super) struct Shown<E: Event>(E);

fn show<E: Event + Copy>(app: &mut App, key: fn(&E) -> (&'static str, usize)) {
    let pass_on = move |event: E, effects: Effects, mut commands: Commands| {
        if effects.admit(key(&event)) {
            commands.trigger(Shown(event));
        }
    };
    app.add_observer(move |live: On<E>, effects: Effects, commands: Commands| {
        pass_on(*live, effects, commands);
    })
    .add_observer(
        move |replayed: On<Replayed<E>>, effects: Effects, commands: Commands| {
            pass_on(replayed.0, effects, commands);
        },
    );
}
