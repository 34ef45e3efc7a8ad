//! Turns fixed ticks into moves.

use bevy::prelude::*;
use bevy_tickwork_core::{TickTime, Wake, WakeRequests};

use super::{events, state::PendingState};
use crate::{SnakeScores, SnakeSession, SnakeSettings, SnakeState};

/// However high the speed is set, a tick stays short.
const MAX_MOVES_PER_TICK: usize = 256;

pub(super) fn advance(
    mut commands: Commands,
    state: PendingState,
    session: Option<ResMut<SnakeSession>>,
    mut scores: ResMut<SnakeScores>,
    settings: Res<SnakeSettings>,
    time: TickTime,
) {
    let Some(mut session) = session else {
        return;
    };
    if state.get() != SnakeState::Playing || settings.speed_percent == 0 {
        return;
    }
    if settings.speed_percent != SnakeSettings::NORMAL_SPEED && !session.is_replaying() {
        session.mark_unranked();
    }
    // After a sleep, the delta covers all of it.
    session.add_time(settings.scale(time.delta()));
    for _ in 0..MAX_MOVES_PER_TICK {
        if !session.time_to_move().is_zero() {
            return;
        }
        if !make_move(&mut commands, &mut session, &mut scores) {
            break;
        }
    }
    session.make_move_due();
}

/// Makes one move with all that follows from it, and says whether the game goes on.
pub(super) fn make_move(
    commands: &mut Commands,
    session: &mut SnakeSession,
    scores: &mut ResMut<SnakeScores>,
) -> bool {
    if session.board().outcome().is_some() {
        commands.set_state_if_neq(SnakeState::Over);
        return false;
    }
    let replayed = session.is_replaying();
    let report = session.make_move();
    let board = session.board();
    let is_over = board.outcome().is_some();
    if is_over && !replayed && session.is_ranked() {
        let score = board.snakes()[0].score();
        scores.record(&board.rules().name, session.credited_level(), score);
    }

    let has_caught_up = replayed && !session.is_replaying();
    // Before the events, so that an observer's own command has the last word.
    if is_over {
        commands.set_state_if_neq(SnakeState::Over);
    } else if has_caught_up {
        commands.set_state_if_neq(SnakeState::Paused);
    }
    events::trigger_for_move(commands, board, report, replayed);
    !is_over && !has_caught_up
}

pub(super) fn request_wake(
    state: PendingState,
    session: Option<Res<SnakeSession>>,
    settings: Res<SnakeSettings>,
    fixed: Res<Time<Fixed>>,
    requests: Res<WakeRequests>,
) {
    if state.is_changing() {
        requests.request("snake changing state", Wake::NextFrame);
    }
    let per_tick = settings.scale(fixed.timestep());
    if let Some(session) = session
        && state.get() == SnakeState::Playing
        && !per_tick.is_zero()
    {
        let ticks = session
            .time_to_move()
            .as_nanos()
            .div_ceil(per_tick.as_nanos());
        requests.request("snake moving", Wake::AfterTicks(ticks.max(1) as u64));
    }
}
