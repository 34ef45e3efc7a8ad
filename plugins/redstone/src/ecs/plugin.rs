//! The plugin and the order of its systems.

use bevy::{
    ecs::schedule::{InternedScheduleLabel, ScheduleLabel},
    prelude::*,
};
use bevy_tickwork_core::{
    SaveAppExt, TickEnded, TickPlugin, TickSystems, WakeSystems, game_is_held,
};

use super::{changes, clock, dimension, edits, model_impls, open_build, saving::SavedRedstone};
use crate::{
    BlockInventory, ChunkChanged, Circuit, DimensionBlocks, InDimension, MainDimension,
    RedstoneClock, Rules, UseBlock,
};

/// Runs every [`Circuit`] entity, and spawns the [`MainDimension`]. It needs no display.
///
/// Dimensions and their block entities are part of every
/// [`SavedGame`](bevy_tickwork_core::SavedGame) and [`Snapshot`](bevy_tickwork_core::Snapshot).
#[derive(Debug, Default)]
pub struct RedstonePlugin {
    rules: Rules,
    schedule: Option<InternedScheduleLabel>,
}

impl RedstonePlugin {
    /// Lets time pass for the circuits in `schedule`, and not in [`FixedUpdate`].
    #[must_use]
    pub fn in_schedule(mut self, schedule: impl ScheduleLabel) -> Self {
        self.schedule = Some(schedule.intern());
        self
    }

    /// Chooses the rules of the main dimension. The default is Bedrock's.
    #[must_use]
    pub fn with_rules(mut self, rules: Rules) -> Self {
        self.rules = rules;
        self
    }
}

/// The plugin's work, in order.
///
/// All three run in [`FixedUpdate`], or in the plugin's [schedule](RedstonePlugin::in_schedule).
/// They run again in [`PostUpdate`], so that a frame's edits show in that frame, even if it has no
/// tick or the game is paused. An edit that comes too late in a tick for `Edit` is taken in as that
/// tick ends, and its events are triggered in the next one, at any frame rate.
#[derive(SystemSet, Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum RedstoneSystems {
    /// Queues an edit for each block entity that was spawned, changed, moved or despawned.
    Edit,
    /// Runs game ticks: steps, those that are due, and in [`PostUpdate`] flat-out running. A run
    /// condition on it in the plugin's schedule holds every dimension where it is.
    Tick,
    /// Writes changes back to block entities, triggers events and writes [`ChunkChanged`].
    Publish,
}

impl Plugin for RedstonePlugin {
    fn build(&self, app: &mut App) {
        use RedstoneSystems::{Edit, Publish, Tick};

        let usual = TickPlugin::schedule_or(app, FixedUpdate);
        let schedule = self.schedule.unwrap_or(usual);
        app.add_plugins(TickPlugin::new(schedule))
            .add_plugins((model_impls::plugin, edits::plugin, open_build::plugin))
            .add_save_part::<SavedRedstone>()
            .register_type::<(InDimension, DimensionBlocks, UseBlock)>()
            .register_type::<(RedstoneClock, MainDimension, BlockInventory)>()
            .init_resource::<clock::LastRun>()
            .init_resource::<changes::NextRank>()
            .add_message::<ChunkChanged>()
            .add_observer(changes::rank_dimension)
            .add_observer(dimension::replace_main)
            .configure_sets(
                schedule,
                (Edit, Tick, Publish).chain().in_set(TickSystems::Redstone),
            )
            .add_systems(
                schedule,
                (
                    edits::queue_edits.in_set(Edit),
                    clock::run_due_ticks.in_set(Tick),
                    (changes::collect, changes::trigger_in_tick)
                        .chain()
                        .in_set(Publish),
                ),
            )
            .add_systems(
                TickEnded,
                (
                    edits::queue_edits,
                    clock::run_steps,
                    changes::collect,
                    changes::keep_for_next_tick,
                )
                    .chain(),
            )
            .add_systems(
                Last,
                (
                    clock::request_wakes,
                    edits::request_wake,
                    changes::request_wake,
                )
                    .in_set(WakeSystems::Request),
            );

        let steps = clock::run_steps.run_if(not(game_is_held));
        let frame_ticks = (steps, clock::run_frame_ticks).chain();
        app.add_systems(
            PostUpdate,
            frame_ticks.in_set(Tick).after(clock::run_due_ticks),
        );
        if schedule != PostUpdate.intern() {
            app.configure_sets(PostUpdate, (Edit, Tick, Publish).chain())
                .add_systems(
                    PostUpdate,
                    (
                        edits::queue_edits.in_set(Edit),
                        (
                            changes::collect,
                            changes::trigger_in_frame.run_if(not(game_is_held)),
                        )
                            .chain()
                            .in_set(Publish),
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
