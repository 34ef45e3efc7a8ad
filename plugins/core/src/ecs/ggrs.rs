//! Rollback networking, on `bevy_ggrs`.

use std::time::Duration;

use bevy::{
    ecs::{entity::EntityHashMap, schedule::ScheduleLabel},
    prelude::*,
};
use bevy_ggrs::{
    AdvanceWorld, AdvanceWorldSystems, ChecksumPart, GgrsSchedule, GgrsSnapshots, LoadWorld,
    LoadWorldSystems, RollbackDespawned, RollbackEntityMap, RollbackFrameCount, RollbackFrameRate,
    RunGgrsSystems, SaveWorld, SaveWorldSystems,
};

use super::{
    snapshot::{self, tracking},
    tick::plugin as tick,
};
use crate::{
    PartComponents, RestoreKind, SavePlugin, Snapshot, SnapshotError, Timeline, Wake, WakeRequests,
    WakeSystems,
};

/// Has GGRS run the game and roll it back: all the plugins, and the types that you have registered
/// with [`SaveAppExt`](crate::SaveAppExt).
///
/// Add it before the other tickwork plugins, which then run in [`GgrsSchedule`]. Each frame of GGRS
/// is one tick, and the game's [checksum](Snapshot::checksum) is part of the one that GGRS compares.
/// The app has no [`Timeline`], as one side cannot rewind alone, and it never idles.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_ggrs::prelude::*;
/// # use bevy_tickwork_core::TickworkGgrsPlugin;
/// App::new().add_plugins((
///     MinimalPlugins,
///     GgrsPlugin::<GgrsConfig<u8>>::default(),
///     TickworkGgrsPlugin,
/// ));
/// ```
#[derive(Debug, Default)]
pub struct TickworkGgrsPlugin;

impl Plugin for TickworkGgrsPlugin {
    fn build(&self, app: &mut App) {
        app.add_plugins(SavePlugin)
            .init_resource::<Snapshots>()
            .add_systems(
                SaveWorld,
                (
                    Snapshots::sync_depth,
                    Snapshots::discard_old_snapshots,
                    capture,
                )
                    .chain()
                    .in_set(SaveWorldSystems::Checksum),
            )
            .add_systems(
                LoadWorld,
                roll_back
                    .after(LoadWorldSystems::DataFlush)
                    .before(LoadWorldSystems::Mapping),
            )
            .add_systems(
                AdvanceWorld,
                (
                    follow_frame_rate.in_set(AdvanceWorldSystems::First),
                    // Around the schedule, so that all of the user's systems are within the tick.
                    tick::begin_custom_tick
                        .after(AdvanceWorldSystems::DespawnConfirmed)
                        .before(AdvanceWorldSystems::Main),
                    tick::end_custom_tick
                        .after(AdvanceWorldSystems::Main)
                        .before(AdvanceWorldSystems::Last),
                ),
            )
            .add_systems(PreStartup, follow_frame_rate)
            .add_systems(Last, stay_awake.in_set(WakeSystems::Request));
        tick::set_rollback_schedule(app, GgrsSchedule.intern());
        snapshot::plugin::add_rollback_despawns(app);
        let world = app.world_mut();
        PartComponents(world).restored::<RollbackDespawned>();
        let part = world.spawn(ChecksumPart::default()).id();
        world.insert_resource(GameChecksum(part));
    }

    fn finish(&self, app: &mut App) {
        assert!(
            app.world().contains_resource::<RollbackFrameCount>(),
            "`TickworkGgrsPlugin` needs `GgrsPlugin`"
        );
        app.world_mut().remove_resource::<Timeline>();
        // The app chooses the schedule from which GGRS is run.
        for (_, schedule) in app.world_mut().resource_mut::<Schedules>().iter_mut() {
            if schedule.graph().system_sets.contains(RunGgrsSystems) {
                schedule.configure_sets(RunGgrsSystems.run_if(not(tick::is_rollback_held)));
            }
        }
    }
}

/// The game could not be rolled back, so it now differs from that of the other players.
#[derive(Event, Debug, Clone)]
#[non_exhaustive]
pub struct RollbackFailed {
    /// The cause.
    pub error: SnapshotError,
}

type Snapshots = GgrsSnapshots<Snapshot>;

/// The entity through which GGRS learns the game's checksum.
#[derive(Resource)]
struct GameChecksum(Entity);

/// The plugins convert between ticks and seconds by the fixed timestep.
fn follow_frame_rate(rate: Option<Res<RollbackFrameRate>>, mut fixed: ResMut<Time<Fixed>>) {
    let rate = rate.map_or_else(RollbackFrameRate::default, |rate| *rate);
    let timestep = Duration::from_secs(1) / rate.0 as u32;
    if fixed.timestep() != timestep {
        fixed.set_timestep(timestep);
    }
}

/// GGRS polls its peers and counts its frames only while the app runs.
fn stay_awake(wakes: Res<WakeRequests>) {
    wakes.request("rollback networking", Wake::NextFrame);
}

fn capture(world: &mut World) -> Result {
    let snapshot = Snapshot::capture(world)?;
    let part = ChecksumPart(snapshot.checksum().0.into());
    let entity = world.resource::<GameChecksum>().0;
    world.entity_mut(entity).insert(part);
    let frame = world.resource::<RollbackFrameCount>().0;
    world.resource_mut::<Snapshots>().push(frame, snapshot);
    Ok(())
}

fn roll_back(world: &mut World) {
    let frame = world.resource::<RollbackFrameCount>().0;
    let mut snapshots = world.resource_mut::<Snapshots>();
    let snapshot = snapshots.rollback(frame).get().clone();

    // GGRS has already spawned anew those that have its `Rollback`.
    let map = world.resource::<RollbackEntityMap>();
    let is_respawned = |&(former, _): &(Entity, _)| world.get_entity(former).is_err();
    let respawned: Vec<_> = map.iter().filter(is_respawned).collect();
    if let Err(error) = snapshot.restore_as(world, RestoreKind::Rollback, respawned) {
        error!("the game was not rolled back: {error}");
        world.trigger(RollbackFailed { error });
    }

    // So that the components which GGRS rolls back lead to the entities that were spawned here.
    let mut map: EntityHashMap<_> = world.resource::<RollbackEntityMap>().iter().collect();
    map.extend(tracking::successors(world));
    world.insert_resource(RollbackEntityMap::from(map));
}
