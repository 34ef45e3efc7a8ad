//! Events for the view, which shows a replay just as it does a live game.

use bevy::prelude::*;

use crate::{Replayed, SnakeAte, SnakeDied, SnakeLeveledUp, SnakeWon};

pub(super) fn plugin(app: &mut App) {
    show::<SnakeAte>(app);
    show::<SnakeDied>(app);
    show::<SnakeLeveledUp>(app);
    show::<SnakeWon>(app);
}

/// `E` has happened on screen, live or in a replay.
#[derive(Event, Deref)]
pub(super) struct Shown<E: Event>(E);

fn show<E: Event + Copy>(app: &mut App) {
    app.add_observer(|live: On<E>, mut commands: Commands| commands.trigger(Shown(*live)))
        .add_observer(|replayed: On<Replayed<E>>, mut commands: Commands| {
            commands.trigger(Shown(replayed.0));
        });
}
