//! The systems that play tweens.
//!
//! Each is one pass, in two halves. The [`parallel`] half visits every tween through a query, and
//! moves those that have a transform to themselves. The [`exclusive`] half plays the others with
//! the whole world, in the order that they were started.

mod exclusive;
mod parallel;

use std::mem;

use bevy::{
    ecs::{query::QueryFilter, system::SystemState},
    prelude::*,
};

use self::parallel::Params;
use super::{
    Tween,
    blend_state::SharedBlendState,
    moved,
    shake::{self, ShakeScope},
};
use crate::model::{StartOrder, tween::position::Position};

/// Like any query, this leaves out the entities that are disabled.
pub(super) type Enabled<'w, 's> = Query<'w, 's, ()>;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Pass {
    Tick,
    TickEnd,
    CustomTickEnd,
    Frame,
    FrameEnd,
}

impl Pass {
    fn moment(self) -> Moment {
        match self {
            Self::Tick | Self::TickEnd | Self::CustomTickEnd => Moment::Tick,
            Self::Frame | Self::FrameEnd => Moment::Frame,
        }
    }
}

/// A tween that needs the whole world in this pass.
struct DeferredTween {
    order: StartOrder,
    entity: Entity,
    /// Where it was at the last tick, if it has to be applied there first: it is fresh, or
    /// [needs a replay](crate::model::tween::player::Player::needs_replay).
    restart_at: Option<Position>,
    /// Whether it has just started or jumped.
    is_fresh: bool,
    runs_events: bool,
}

/// The moment that values are written for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Moment {
    Tick,
    Frame,
    /// The tick again, as if no frame had come since.
    BackAtTick,
}

/// What others need to know of the passes.
#[derive(Resource, Default)]
pub(crate) struct PassState {
    /// Whether [`end_frame`] has run in this frame, as it has unless a run condition holds it.
    pub(super) has_ended_frame: bool,
    /// The same for [`end_tick`], in the tick that is under way.
    has_ended_tick: bool,
    /// The tween whose events are being run.
    pub(super) at_events: Option<Entity>,
}

/// Whether game time is moving, so that another fixed tick will come.
pub(super) fn will_tick(game: &Time<Virtual>) -> bool {
    !game.is_paused() && game.relative_speed_f64() > 0.0
}

/// Brings the tweens on game clocks to the current tick, and runs their events.
pub(crate) fn play_tick(world: &mut World, params: &mut SystemState<Params<()>>) {
    play(world, params, Pass::Tick);
}

/// Lets the tweens that were started or changed in this tick begin from this tick's values.
pub(crate) fn end_tick(world: &mut World, params: &mut SystemState<Params<Changed<Tween>>>) {
    play(world, params, Pass::TickEnd);
    world.resource_mut::<PassState>().has_ended_tick = true;
}

/// Does that again for what the rest of the app's own schedule has started or enabled. If it were
/// left to the frame, a replayed tick would end in another state than its first run.
pub(crate) fn end_custom_tick(world: &mut World, params: &mut SystemState<Params<()>>) {
    if mem::take(&mut world.resource_mut::<PassState>().has_ended_tick) {
        play(world, params, Pass::CustomTickEnd);
    }
}

/// Shows the tweens on game clocks as they are between ticks, and plays those on real clocks.
pub(crate) fn play_frame(world: &mut World, params: &mut SystemState<Params<()>>) {
    play(world, params, Pass::Frame);
}

/// Does the same for the tweens that were started or changed since, and applies every shake.
pub(crate) fn end_frame(world: &mut World, params: &mut SystemState<Params<Changed<Tween>>>) {
    play(world, params, Pass::FrameEnd);
    world.resource_mut::<PassState>().has_ended_frame = true;
}

/// Writes the values of `tweens` for where they are, and runs no events.
pub(super) fn show(world: &mut World, tweens: impl Iterator<Item = Entity>, moment: Moment) {
    let defer = |entity| {
        Some(DeferredTween {
            order: world.get::<Tween>(entity)?.player.start?.order,
            entity,
            restart_at: None,
            is_fresh: false,
            runs_events: false,
        })
    };
    let deferred = tweens.filter_map(defer).collect();
    exclusive::play_all(world, deferred, moment);
}

fn play<F: QueryFilter + 'static>(
    world: &mut World,
    params: &mut SystemState<Params<F>>,
    pass: Pass,
) {
    shake::revert(world);
    moved::write_late(world);
    let deferred = parallel::advance_all(world, params, pass);
    exclusive::play_all(world, deferred, pass.moment());

    let scope = match pass {
        Pass::FrameEnd => ShakeScope::AllFields,
        _ => ShakeScope::CustomFields,
    };
    shake::apply(world, scope);
    SharedBlendState::prune(world);
}
