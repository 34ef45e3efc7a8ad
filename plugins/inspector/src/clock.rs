//! Pause, single-step and speed for the fixed clock.

use bevy::{prelude::*, time::TimeSystems};
use bevy_egui::egui::{Button, Slider, SliderClamping, Ui};
use bevy_tickwork_core::{GameTick, Timeline, Wake, WakeRequests, WakeSystems};

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<FixedClockSteps>()
        .register_type::<FixedClockSteps>()
        .add_systems(First, take_step.after(TimeSystems))
        .add_systems(Last, request_wake.in_set(WakeSystems::Request));
}

/// Single fixed ticks to run while [`Virtual`] time is paused, one per frame.
#[derive(Resource, Reflect, Debug, Default)]
#[reflect(Resource, Default)]
pub struct FixedClockSteps {
    pending: u32,
}

impl FixedClockSteps {
    /// Asks for one more tick. It is forgotten if time is not paused.
    pub fn step(&mut self) {
        self.pending = self.pending.saturating_add(1);
    }
}

/// Draws pause, steps and speed for the fixed clock. Run it with
/// [`World::run_system_cached_with`] to put the controls in a layout of your own.
pub fn clock_controls(
    InMut(ui): InMut<Ui>,
    mut game: ResMut<Time<Virtual>>,
    fixed: Res<Time<Fixed>>,
    tick: Res<GameTick>,
    mut steps: ResMut<FixedClockSteps>,
    mut timeline: Option<ResMut<Timeline>>,
) {
    ui.horizontal(|ui| {
        if let Some(timeline) = &mut timeline {
            let oldest = timeline.ticks().map(|ticks| *ticks.start());
            let back = ui
                .add_enabled(timeline.position() > oldest, Button::new("Back"))
                .on_hover_text("Pause, and go back one tick")
                .on_disabled_hover_text("No earlier tick is recorded");
            if back.clicked() {
                game.pause();
                timeline.step_back();
            }
        }
        let caption = if game.is_paused() { "Resume" } else { "Pause" };
        let pause = Button::new(caption)
            .selected(game.is_paused())
            .min_size([62.0, 0.0].into());
        if ui.add(pause).clicked() {
            game.toggle();
        }
        if ui
            .button("Step")
            .on_hover_text("Pause, and go on by one tick")
            .clicked()
        {
            game.pause();
            // The recorded ticks do not follow from a game that has been changed.
            let is_recorded = timeline.is_some_and(|mut it| !it.is_edited() && it.step_forward());
            if !is_recorded {
                steps.step();
            }
        }

        let mut speed = game.relative_speed_f64();
        ui.spacing_mut().slider_width = 70.0;
        let slider = Slider::new(&mut speed, 0.05..=16.0)
            .logarithmic(true)
            .clamping(SliderClamping::Edits)
            .suffix("×");
        if ui.add(slider).on_hover_text("Speed of game time").changed() && speed.is_finite() {
            game.set_relative_speed_f64(speed);
        }
        if ui.add_enabled(speed != 1.0, Button::new("1×")).clicked() {
            game.set_relative_speed_f64(1.0);
        }
    });
    let timestep = fixed.timestep().as_secs_f64();
    ui.weak(format!(
        "Tick {}, at {}. Fixed clock at {:.0} Hz",
        tick.get(),
        format_time(timestep * tick.get() as f64, 2),
        timestep.recip(),
    ));
}

/// As a stopwatch shows it: `1:05.25`, or `2:01:05`.
pub(crate) fn format_time(seconds: f64, decimals: u32) -> String {
    let per_second = 10_u64.pow(decimals);
    let units = (seconds * per_second as f64).round() as u64;
    let (seconds, fraction) = (units / per_second, units % per_second);
    let whole = match (seconds / 3600, seconds / 60 % 60, seconds % 60) {
        (0, minutes, seconds) => format!("{minutes}:{seconds:02}"),
        (hours, minutes, seconds) => format!("{hours}:{minutes:02}:{seconds:02}"),
    };
    match decimals as usize {
        0 => whole,
        decimals => format!("{whole}.{fraction:0decimals$}"),
    }
}

/// Lets exactly one timestep of game time pass, so that `Update` sees the step too.
fn take_step(
    mut steps: ResMut<FixedClockSteps>,
    mut game: ResMut<Time<Virtual>>,
    mut time: ResMut<Time>,
    fixed: Res<Time<Fixed>>,
) {
    if steps.pending == 0 {
        return;
    }
    if game.is_paused() {
        steps.pending -= 1;
        game.advance_by(fixed.timestep());
        *time = game.as_generic();
    } else {
        steps.pending = 0;
    }
}

fn request_wake(steps: Res<FixedClockSteps>, requests: Res<WakeRequests>) {
    if steps.pending > 0 {
        requests.request("single step", Wake::NextFrame);
    }
}

#[cfg(test)]
mod tests {
    use bevy::time::TimeUpdateStrategy;
    use bevy_tickwork_core::TickPlugin;
    use egui_kittest::{Harness, kittest::Queryable};

    use super::*;

    #[derive(Resource, Default)]
    struct Ticks(u32);

    fn ticks_in_five_frames(app: &mut App) -> u32 {
        app.insert_resource(Ticks(0));
        for _ in 0..5 {
            app.update();
        }
        app.world().resource::<Ticks>().0
    }

    #[test]
    fn buttons_pause_step_and_resume() {
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, TickPlugin::default(), plugin))
            .insert_resource(TimeUpdateStrategy::FixedTimesteps(2))
            .add_systems(FixedUpdate, |mut ticks: ResMut<Ticks>| ticks.0 += 1)
            .update();
        let draw = |ui: &mut Ui, app: &mut App| {
            app.world_mut()
                .run_system_cached_with(clock_controls, ui)
                .unwrap();
        };
        let mut harness = Harness::new_ui_state(draw, app);

        for (button, ticks) in [
            ("Pause", 0),
            ("Step", 1),
            ("Step", 1),
            ("Resume", 10),
            ("Step", 1),
        ] {
            harness.get_by_label(button).click();
            harness.run();
            assert_eq!(
                ticks_in_five_frames(harness.state_mut()),
                ticks,
                "after {button}"
            );
        }
        harness.run();
        harness.get_by_label_contains("Tick 13, at 0:00.20.");
    }

    #[test]
    fn rounding_carries_into_minutes_and_hours() {
        assert_eq!(format_time(59.996, 2), "1:00.00");
        assert_eq!(format_time(65.05, 2), "1:05.05");
        assert_eq!(format_time(3599.7, 0), "1:00:00");
    }
}
