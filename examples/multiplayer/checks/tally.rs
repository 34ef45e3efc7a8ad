//! Counts what each plugin has done, as a check of an idle game would prove nothing.

use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_ggrs::RollbackApp;
use bevy_tickwork::{pacing::FrameStats, prelude::*, redstone::PistonMoved};

use crate::network::Statistics;

/// GGRS rolls it back, so that nothing counts twice. It is no part of the game or its checksum.
#[derive(Resource, Default, Clone, Copy)]
struct Tally {
    timers: u32,
    lines: u32,
    moves: u32,
    meals: u32,
    strokes: u32,
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Tally>()
        .rollback_resource_with_copy::<Tally>()
        .add_observer(count::<TimerFired>(|tally| &mut tally.timers))
        .add_observer(count::<LineShown>(|tally| &mut tally.lines))
        .add_observer(count::<SnakeMoved>(|tally| &mut tally.moves))
        .add_observer(count::<SnakeAte>(|tally| &mut tally.meals))
        .add_observer(count::<PistonMoved>(|tally| &mut tally.strokes));
}

fn count<E: Event>(counter: fn(&mut Tally) -> &mut u32) -> impl Fn(On<E>, ResMut<Tally>) {
    move |_, mut tally| *counter(&mut tally) += 1
}

#[derive(SystemParam)]
pub struct Report<'w> {
    tally: Res<'w, Tally>,
    frames: Res<'w, FrameStats>,
    network: Res<'w, Statistics>,
}

impl Report<'_> {
    pub fn print(&self) {
        let (tally, network) = (&self.tally, &self.network);
        println!("timers:    {} fired", tally.timers);
        println!("pacing:    {} frames", self.frames.frames());
        println!("snake:     {} moves, {} meals", tally.moves, tally.meals);
        println!("script:    {} lines", tally.lines);
        println!("redstone:  {} piston strokes", tally.strokes);
        let (rollbacks, ticks) = (network.rollbacks, network.replayed_ticks);
        println!("rollbacks: {rollbacks}, which replayed {ticks} ticks");
    }
}
