//! What each [`SnakeAction`] means on each screen.

use bevy::prelude::*;
use bevy_tickwork_core::GameRestored;

use crate::{
    Heading, Pilot, SnakeAction, SnakeCommand, SnakeDied, SnakeScores, SnakeSession, SnakeSettings,
    SnakeState, SnakeView, SnakeWon, ecs::state::PendingState, view::effects::Effects,
};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<NameEntry>()
        .add_observer(on_action)
        .add_observer(ask_for_name::<SnakeDied>)
        .add_observer(ask_for_name::<SnakeWon>)
        .add_observer(stop_asking)
        .add_systems(OnExit(SnakeState::Over), |mut entry: ResMut<NameEntry>| {
            entry.0 = None;
        });
}

/// The name being typed for a new high score, while one is.
#[derive(Resource, Default)]
pub(in crate::view) struct NameEntry(pub Option<String>);

fn ask_for_name<E: Event>(
    _: On<E>,
    scores: Res<SnakeScores>,
    views: Query<&SnakeView>,
    mut entry: ResMut<NameEntry>,
) {
    if scores.newest().is_some() && views.iter().any(SnakeView::has_working_menus) {
        entry.0 = Some(String::new());
    }
}

fn stop_asking(_: On<GameRestored>, scores: Res<SnakeScores>, mut entry: ResMut<NameEntry>) {
    if scores.newest().is_none() {
        entry.0 = None;
    }
}

fn on_action(
    action: On<SnakeAction>,
    mut commands: Commands,
    state: PendingState,
    session: Option<Res<SnakeSession>>,
    views: Query<&SnakeView>,
    effects: Res<Effects>,
    mut settings: ResMut<SnakeSettings>,
    mut scores: ResMut<SnakeScores>,
    mut entry: ResMut<NameEntry>,
) {
    use SnakeAction::{Back, Confirm, Pause, Replay, Restart, Steer};
    use SnakeState::{Over, Paused, Playing, Title};

    let Some(session) = session else {
        return;
    };
    if views.iter().all(|view| view.read_only) || effects.delays_menus() {
        return;
    }

    let command = match (*action, state.get()) {
        (Steer { player, heading }, Playing) => {
            let is_player = |&(_, pilot): &(usize, &Pilot)| *pilot == Pilot::Player;
            let players: Vec<_> = session.pilots().enumerate().filter(is_player).collect();
            let Some(&(snake, _)) = players.get(player % players.len().max(1)) else {
                return;
            };
            SnakeCommand::Steer { snake, heading }
        }
        (Pause, Playing) => SnakeCommand::Pause,
        (Pause, Paused) => SnakeCommand::Resume,
        _ if !views.iter().any(SnakeView::has_working_menus) => return,
        (Confirm | Back, Over) if entry.0.is_some() => {
            scores.sign(&entry.0.take().unwrap_or_default());
            return;
        }
        (Steer { heading, .. }, Title) => {
            choose_level(&mut settings, heading);
            SnakeCommand::ShowTitle
        }
        (Confirm, Title | Over) | (Restart, Playing | Paused | Over) => SnakeCommand::Start,
        (Confirm, Paused) => SnakeCommand::Resume,
        (Back, Playing) => SnakeCommand::Pause,
        (Back, Paused | Over) => SnakeCommand::ShowTitle,
        (Replay, Over) => {
            commands.trigger(SnakeCommand::Seek(0));
            SnakeCommand::Resume
        }
        _ => return,
    };
    commands.trigger(command);
}

fn choose_level(settings: &mut SnakeSettings, heading: Heading) {
    let rules = &mut settings.rules;
    let index = rules.start_level_index().unwrap_or_default();
    let index = match heading {
        Heading::Up | Heading::Right => index + 1,
        Heading::Down | Heading::Left => index.saturating_sub(1),
    };
    if let Some(level) = rules.levels.get(index) {
        rules.start_level = level.number;
    }
}
