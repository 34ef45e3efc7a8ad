//! Turns ticks into moves.

use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_tickwork_core::{TickTime, Wake, WakeRequests};

use super::{
    events,
    serial::GameSerial,
    state::{PendingState, PendingStateMut},
};
use crate::{
    Refusal, SnakeBots, SnakeRefused, SnakeScores, SnakeSession, SnakeSettings, SnakeState,
};

/// However high the speed is set, a tick stays short.
const MAX_MOVES_PER_TICK: usize = 256;

/// What drives the schedule in which the snakes move.
#[derive(Resource, Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Driver {
    FixedTime,
    /// A rollback session, which nothing may change but the players' inputs.
    Network,
    Other,
}

/// What a move touches, besides the session.
#[derive(SystemParam)]
pub(super) struct MoveContext<'w, 's> {
    pub commands: Commands<'w, 's>,
    pub state: PendingStateMut<'w>,
    pub scores: ResMut<'w, SnakeScores>,
    pub bots: Res<'w, SnakeBots>,
    pub serial: ResMut<'w, GameSerial>,
}

impl MoveContext<'_, '_> {
    /// Makes one move with all that follows from it, and says whether the game goes on.
    pub fn make_move(&mut self, session: &mut SnakeSession) -> bool {
        if session.board().outcome().is_some() {
            self.state.set(SnakeState::Over);
            return false;
        }
        if let Err(reason) = session.make_bots(&self.bots) {
            self.state.set(SnakeState::Paused);
            self.refuse(reason);
            return false;
        }
        let replayed = session.is_replaying();
        let report = session.make_move();
        let board = session.board();
        let is_over = board.outcome().is_some();
        if is_over && !replayed && session.is_ranked() {
            let (rules, score) = (&board.rules().name, board.snakes()[0].score());
            let game = (self.serial.count, session.replay().seed());
            self.scores
                .enter(game, rules, session.credited_level(), score);
        }

        let has_caught_up = replayed && !session.is_replaying();
        if is_over {
            self.state.set(SnakeState::Over);
        } else if has_caught_up {
            self.state.set(SnakeState::Paused);
        }
        events::trigger_for_move(&mut self.commands, board, report, replayed);
        !is_over && !has_caught_up
    }

    pub fn refuse(&mut self, reason: Refusal) {
        warn!("snake cannot do that: {reason}");
        self.commands.trigger(SnakeRefused { reason });
    }
}

pub(super) fn advance(
    mut context: MoveContext,
    session: Option<ResMut<SnakeSession>>,
    settings: Res<SnakeSettings>,
    time: TickTime,
) {
    let Some(mut session) = session else {
        return;
    };
    let elapsed = settings.scale(time.delta());
    if context.state.get() != SnakeState::Playing || elapsed.is_zero() {
        return;
    }
    if settings.speed_percent != SnakeSettings::NORMAL_SPEED && !session.is_replaying() {
        session.mark_unranked();
    }
    session.add_time(elapsed);
    for _ in 0..MAX_MOVES_PER_TICK {
        if !session.time_to_move().is_zero() {
            return;
        }
        if !context.make_move(&mut session) {
            break;
        }
    }
    session.make_move_due();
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
