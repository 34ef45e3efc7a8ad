//! `--synctest`: GGRS plays every tick several times over, and compares the checksums.

use std::collections::{BTreeMap, BTreeSet};

use bevy::prelude::*;
use bevy_ggrs::{SaveWorld, SaveWorldSystems, prelude::*};
use bevy_tickwork::{RollbackFailed, prelude::*};

use super::tally::{self, Report};

/// How many ticks each rollback goes back.
pub const DEPTH: usize = 4;
/// With fewer, GGRS would compare nothing.
pub const MIN_TICKS: i32 = DEPTH as i32 + 3;

#[derive(Resource, Clone, Copy)]
pub struct SyncTest {
    pub ticks: i32,
}

impl Plugin for SyncTest {
    fn build(&self, app: &mut App) {
        app.add_plugins(tally::plugin)
            .insert_resource(*self)
            .init_resource::<Findings>()
            .add_systems(SaveWorld, find_culprits.after(SaveWorldSystems::Snapshot))
            .add_systems(Update, finish)
            .add_observer(|it: On<SyncTestMismatch>, mut findings: ResMut<Findings>| {
                findings.mismatch = it.mismatched_frames.first().copied();
            })
            .add_observer(|_: On<RollbackFailed>, mut exit: MessageWriter<AppExit>| {
                exit.write(AppExit::error());
            });
    }
}

#[derive(Resource, Default)]
struct Findings {
    /// The tick that GGRS has found to differ.
    mismatch: Option<i32>,
    /// The first run of each recent tick.
    first_runs: BTreeMap<u64, Snapshot>,
    /// The kinds of state that were the first to differ.
    culprits: BTreeSet<&'static str>,
}

/// GGRS finds out that two runs of a tick differ. This finds out where.
fn find_culprits(world: &mut World) -> Result {
    let snapshot = Snapshot::capture(world)?;
    let findings = world.resource_mut::<Findings>().into_inner();
    let (runs, tick) = (&mut findings.first_runs, snapshot.tick());
    runs.retain(|&earlier, _| earlier + DEPTH as u64 >= tick);
    let first = runs.entry(tick).or_insert_with(|| snapshot.clone());
    if first.checksum() != snapshot.checksum() && findings.culprits.is_empty() {
        let (before, now) = (first.checksums(), snapshot.checksums());
        let names = before.keys().chain(now.keys()).copied();
        findings.culprits = names.filter(|it| before.get(it) != now.get(it)).collect();
    }
    Ok(())
}

fn finish(
    mut exit: MessageWriter<AppExit>,
    test: Res<SyncTest>,
    tick: Res<GameTick>,
    findings: Res<Findings>,
    report: Report,
) {
    let culprits = &findings.culprits;
    if let Some(tick) = findings.mismatch {
        println!("tick {tick} differs when it is replayed, in {culprits:?}");
        exit.write(AppExit::error());
    } else if tick.get() >= test.ticks as u64 && culprits.is_empty() {
        // With culprits, the test goes on until GGRS has compared that replay.
        report.print();
        println!("no checksum differed in {} ticks", tick.get());
        exit.write(AppExit::Success);
    }
}
