//! Starting a tween, and its place among the others.

use bevy::{
    ecs::{lifecycle::HookContext, world::DeferredWorld},
    prelude::*,
};
use bevy_tickwork_core::enlist_entity;

use super::{Tween, is_of_game, target_of};
use crate::{
    Clock, Timers,
    model::{StartOrder, tween::player::Start},
};

/// The order of each entity's latest tween, by the entity's index.
///
/// Tweens that are assigned over others start in the order of those, which unlike that of a query
/// is the same after a restore and on every machine.
#[derive(Resource, Default)]
pub(crate) struct StartOrders(Vec<StartOrder>);

impl StartOrders {
    pub(super) fn get(&self, entity: Entity) -> Option<StartOrder> {
        self.0.get(entity.index_u32() as usize).copied()
    }

    pub(super) fn set(&mut self, entity: Entity, order: StartOrder) {
        let index = entity.index_u32() as usize;
        if index >= self.0.len() {
            self.0.resize(index + 1, StartOrder::NONE);
        }
        self.0[index] = order;
    }
}

/// What a tween on `clock` learns if it starts at this moment.
pub(super) fn start_now(timers: &mut Timers, clock: Clock) -> Start {
    let clock = timers.clock_id(clock);
    Start {
        clock,
        order: timers.next_start_order(),
        counted: timers.clocks.frame_time(clock),
    }
}

pub(super) fn start(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    let Some(clock) = world.get::<Tween>(entity).map(Tween::clock) else {
        return;
    };
    let Some(mut timers) = world.get_resource_mut::<Timers>() else {
        error_once!("a `Tween` will never play: add `TimersPlugin`");
        return;
    };
    let start = start_now(&mut timers, clock);
    if timers.is_tracked() {
        world.commands().queue(move |world: &mut World| {
            if is_of_game(world, entity) {
                enlist_entity(world, target_of(world, entity));
            }
        });
    }
    if let Some(mut orders) = world.get_resource_mut::<StartOrders>() {
        orders.set(entity, start.order);
    }
    if let Some(mut tween) = world.get_mut::<Tween>(entity) {
        tween.player.begin(start);
    }
}
