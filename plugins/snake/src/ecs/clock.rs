//! Turns fixed ticks into moves.

use std::time::Duration;

use bevy::prelude::*;
use bevy_tickwork_core::{Wake, WakeRequests, WakeSystems};

use crate::{
    SnakeScores, SnakeSession, SnakeSettings, SnakeState, SnakeSystems, events, state::Phase,
};

/// However high the speed is set, a tick stays short.
const MOST_MOVES_PER_TICK: usize = 256;

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(FixedUpdate, advance.in_set(SnakeSystems::Move))
        .add_systems(Last, request_wake.in_set(WakeSystems::Request));
}

fn advance(
    mut commands: Commands,
    phase: Phase,
    session: Option<ResMut<SnakeSession>>,
    mut scores: ResMut<SnakeScores>,
    settings: Res<SnakeSettings>,
    time: Res<Time>,
) {
    let is_moving = phase.get() == SnakeState::Playing && settings.speed_percent > 0;
    let Some(mut session) = session.filter(|_| is_moving) else {
        return;
    };
    if settings.speed_percent != SnakeSettings::NORMAL_SPEED && !session.is_replaying() {
        session.unrank();
    }
    // After a sleep, the delta covers all of it.
    session.wait(time.delta().saturating_mul(settings.speed_percent) / SnakeSettings::NORMAL_SPEED);
    for _ in 0..MOST_MOVES_PER_TICK {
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
pub(crate) fn make_move(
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
    events::announce(commands, board, report, replayed);
    !is_over && !has_caught_up
}

fn request_wake(
    phase: Phase,
    session: Option<Res<SnakeSession>>,
    settings: Res<SnakeSettings>,
    fixed: Res<Time<Fixed>>,
    requests: Res<WakeRequests>,
) {
    if phase.is_changing() {
        requests.request("snake changing state", Wake::NextFrame);
    }
    let per_tick: Duration =
        fixed.timestep().saturating_mul(settings.speed_percent) / SnakeSettings::NORMAL_SPEED;
    if let Some(session) = session
        && phase.get() == SnakeState::Playing
        && !per_tick.is_zero()
    {
        let ticks = session
            .time_to_move()
            .as_nanos()
            .div_ceil(per_tick.as_nanos());
        requests.request("snake moving", Wake::AfterTicks(ticks.max(1) as u64));
    }
}
