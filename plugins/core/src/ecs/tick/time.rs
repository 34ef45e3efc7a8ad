//! Game time that counts what an idle app has slept through.

use std::time::Duration;

use bevy::{app::FixedMain, ecs::system::SystemParam, prelude::*};

use super::GameTick;
use crate::ecs::{
    running_timers::RunningTimers,
    wake::{Wake, WakeRequests},
};

/// Like [`Time`], but it also counts what passed while the app was idle.
#[derive(SystemParam)]
pub struct TickTime<'w> {
    time: Res<'w, Time>,
    tick: Res<'w, GameTick>,
    timers: Res<'w, RunningTimers>,
    requests: Res<'w, WakeRequests>,
}

impl TickTime<'_> {
    /// See [`GameTick::delta`].
    pub fn delta(&self) -> Duration {
        self.tick.delta(&self.time)
    }

    /// See [`GameTick::covered`].
    pub fn ticks(&self) -> u64 {
        self.tick.covered()
    }

    /// Use this in place of `timer.tick(time.delta())` in an app that idles. It also counts a sleep
    /// that the timer ran through, and has the app woken at the timer's end.
    ///
    /// ```
    /// # use bevy::prelude::*;
    /// # use bevy_tickwork_core::prelude::*;
    /// #[derive(Resource)]
    /// struct Autosave(Timer);
    ///
    /// fn autosave(time: TickTime, mut autosave: ResMut<Autosave>, mut commands: Commands) {
    ///     if time.tick(&mut autosave.0).just_finished() {
    ///         commands.save_game("auto.ron");
    ///     }
    /// }
    /// # bevy::ecs::system::assert_is_system(autosave);
    /// ```
    pub fn tick<'t>(&self, timer: &'t mut Timer) -> &'t Timer {
        let log = if self.tick.is_in_fixed_tick {
            &self.timers.in_fixed_ticks
        } else {
            &self.timers.in_frames
        };
        if log.ran_through_sleep(timer) {
            timer.tick(self.delta());
        } else {
            timer.tick(self.time.delta());
        }

        let due_in = if timer.just_finished() {
            // The caller may be about to set it again.
            Duration::ZERO
        } else if timer.is_paused() || timer.is_finished() {
            return timer;
        } else {
            timer.remaining()
        };
        if log.record(timer, due_in) {
            let wake = Wake::AfterGameTime(due_in);
            self.requests.request("a Bevy timer", wake);
        }
        timer
    }
}

/// For a pacer, between two frames: passes over `idle` game time, in which nothing had work to do.
///
/// The fixed schedules run once for all the ticks in it, as
/// [after a sleep](crate::WakeRequests#after-a-sleep). The app must have [`TickPlugin`](crate::TickPlugin).
pub fn skip_game_time(world: &mut World, idle: Duration) {
    world.resource_mut::<Time<Virtual>>().advance_by(idle);
    world.resource_mut::<GameTick>().slept.next_frame_time += idle;

    let mut fixed = world.resource_mut::<Time<Fixed>>();
    fixed.accumulate_overstep(idle);
    let timestep = fixed.timestep();
    let Some(ticks) = (fixed.overstep().as_nanos() / timestep.as_nanos()).checked_sub(1) else {
        return;
    };
    let skipped = Duration::from_nanos_u128(timestep.as_nanos() * ticks);
    fixed.discard_overstep(skipped + timestep);
    fixed.advance_by(skipped);
    fixed.advance_by(timestep);
    let time = fixed.as_generic();

    let slept = &mut world.resource_mut::<GameTick>().into_inner().slept;
    slept.ticks = ticks as u64;
    slept.tick_time = skipped;
    *world.resource_mut::<Time>() = time;
    world.run_schedule(FixedMain);
}
