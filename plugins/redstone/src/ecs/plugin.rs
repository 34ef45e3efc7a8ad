//! The plugin and the order of its systems.

use bevy::{ecs::schedule::ScheduleLabel, prelude::*};
use bevy_tickwork_core::{TickPlugin, WakeSystems};

use crate::{
    ChunkChanged, Circuit, DimensionBlocks, InDimension, MainDimension, RedstoneClock, Rules,
    ecs::changes::publish_changes,
    ecs::clock,
    ecs::entities::{TrackedBlocks, edits},
    ecs::model_impls,
    ecs::open_build,
};

/// Runs every [`Circuit`] entity, and spawns the [`MainDimension`]. It needs no display.
#[derive(Debug, Default)]
pub struct RedstonePlugin {
    rules: Rules,
}

impl RedstonePlugin {
    /// Chooses the rules of the main dimension. The default is Bedrock's.
    #[must_use]
    pub fn with_rules(mut self, rules: Rules) -> Self {
        self.rules = rules;
        self
    }
}

/// The plugin's work, in order.
///
/// All three run in [`FixedUpdate`]. They run again in [`PostUpdate`], so that a frame's edits show
/// in that frame, even if it has no fixed tick or the game is paused.
#[derive(SystemSet, Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum RedstoneSystems {
    /// Queues an edit for each block entity that was spawned, changed, moved or despawned.
    Edit,
    /// Runs game ticks: those that are due in [`FixedUpdate`], and steps and flat-out running in
    /// [`PostUpdate`].
    Tick,
    /// Writes changes back to block entities, triggers events and writes [`ChunkChanged`].
    Publish,
}

impl Plugin for RedstonePlugin {
    fn build(&self, app: &mut App) {
        use RedstoneSystems::{Edit, Publish, Tick};

        app.add_plugins((
            TickPlugin::default(),
            model_impls::plugin,
            open_build::plugin,
        ))
        .register_type::<(InDimension, DimensionBlocks)>()
        .register_type::<(RedstoneClock, MainDimension)>()
        .init_resource::<TrackedBlocks>()
        .add_message::<ChunkChanged>()
        .add_observer(edits::record_removal)
        .add_observer(edits::record_click)
        .add_systems(FixedUpdate, clock::run_due_ticks.in_set(Tick))
        .add_systems(PostUpdate, clock::run_frame_ticks.in_set(Tick))
        .add_systems(
            Last,
            (clock::request_wakes, edits::request_wake).in_set(WakeSystems::Request),
        );
        for schedule in [FixedUpdate.intern(), PostUpdate.intern()] {
            app.configure_sets(schedule, (Edit, Tick, Publish).chain())
                .add_systems(
                    schedule,
                    (
                        edits::queue_edits.in_set(Edit),
                        publish_changes.in_set(Publish),
                    ),
                );
        }
        let main = (
            Name::new("Main dimension"),
            MainDimension,
            Circuit::new(self.rules),
        );
        app.world_mut().spawn(main);
    }
}
