//! `--headless`: a bot plays another process, and both print the checksum of one confirmed tick.

use bevy::prelude::*;
use bevy_ggrs::{ConfirmedFrameCount, RollbackFrameCount, SaveWorld, SaveWorldSystems};
use bevy_tickwork::{Checksum, prelude::*};

use super::tally::{self, Report};
use crate::network::{self, Connection, INPUT_DELAY, MAX_PREDICTION};

/// The other side cannot send its input for a tick so much later, until it has confirmed the last.
const LINGER_TICKS: i32 = (MAX_PREDICTION + INPUT_DELAY + 2) as i32;

#[derive(Resource, Clone, Copy)]
pub struct Duel {
    pub ticks: i32,
}

impl Plugin for Duel {
    fn build(&self, app: &mut App) {
        app.add_plugins(tally::plugin)
            .insert_resource(*self)
            .add_systems(SaveWorld, note_last_tick.after(SaveWorldSystems::Snapshot))
            .add_systems(Update, finish.after(network::follow_session));
    }
}

/// The checksum of the last tick, in its latest run.
#[derive(Resource)]
struct Ending(Checksum);

fn note_last_tick(world: &mut World) -> Result {
    if world.resource::<RollbackFrameCount>().0 == world.resource::<Duel>().ticks {
        let checksum = Snapshot::capture(world)?.checksum();
        world.insert_resource(Ending(checksum));
    }
    Ok(())
}

fn finish(
    mut exit: MessageWriter<AppExit>,
    duel: Res<Duel>,
    connection: Res<Connection>,
    confirmed: Res<ConfirmedFrameCount>,
    ending: Option<Res<Ending>>,
    report: Report,
    mut ticks_to_go: Local<Option<i32>>,
) {
    // When a player has left, GGRS counts every tick as confirmed.
    let has_left = *connection == Connection::Left;
    if !has_left {
        *ticks_to_go = Some(duel.ticks - confirmed.0.max(0));
    }
    let is_confirmed_beyond = |margin: i32| ticks_to_go.is_some_and(|ticks| ticks < -margin);

    if let Connection::Differs(tick) = *connection {
        println!("the games differ at tick {tick}");
        exit.write(AppExit::error());
    } else if let Some(ending) = ending
        && is_confirmed_beyond(if has_left { 0 } else { LINGER_TICKS })
    {
        report.print();
        println!("tick={} checksum={}", duel.ticks, ending.0);
        exit.write(AppExit::Success);
    } else if has_left {
        println!("the other side has left");
        exit.write(AppExit::error());
    }
}
