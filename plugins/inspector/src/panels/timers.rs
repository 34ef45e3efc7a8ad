//! The timers panel.

mod charts;
mod list;
#[cfg(test)]
mod tests;

use bevy::prelude::*;
use bevy_egui::egui::{Button, Grid, Label, RichText, Slider, SliderClamping, Ui};
use bevy_tickwork_timers::{ClockSource, ClockState, Timers, TimersPlugin, Tween};

use self::{charts::Charts, list::TimerList};
use crate::{InspectorAppExt, numbers::with_commas, theme};

pub(super) fn plugin(app: &mut App) {
    if !app.is_plugin_added::<TimersPlugin>() {
        return;
    }
    app.add_plugins((charts::plugin, list::plugin))
        .add_inspector_panel("Timers", panel);
}

fn panel(
    InMut(ui): InMut<Ui>,
    mut timers: ResMut<Timers>,
    tweens: Query<(), With<Tween>>,
    mut charts: Charts,
    mut list: TimerList,
) {
    ui.label(format!(
        "{} timers, {} tweens, {} firings",
        with_commas(timers.len() as u64),
        with_commas(tweens.iter().len() as u64),
        with_commas(charts.total_firings(&timers)),
    ));
    ui.separator();
    show_clocks(ui, &mut timers);
    ui.separator();
    charts.show(ui, &timers);
    ui.separator();
    list.show(ui, &mut timers);
}

fn show_clocks(ui: &mut Ui, timers: &mut Timers) {
    let clocks: Vec<_> = timers.clocks().map(ClockState::clock).collect();
    Grid::new("clocks").min_col_width(62.0).show(ui, |ui| {
        ui.spacing_mut().slider_width = 120.0;
        for (index, clock) in clocks.into_iter().enumerate() {
            let state = timers.clock_mut(clock);
            let follows = match clock.source() {
                ClockSource::Real => "real time",
                _ => "the fixed tick",
            };
            let name = RichText::new(clock.name()).color(theme::series_color(index));
            ui.add(Label::new(name).truncate())
                .on_hover_text(format!("Follows {follows}; at {:.2?}", state.elapsed()));

            let hold = Button::new("Hold").selected(state.is_paused());
            if ui.add(hold).on_hover_text("Pause this clock").clicked() {
                if state.is_paused() {
                    state.resume();
                } else {
                    state.pause();
                }
            }
            let mut speed = state.speed();
            let slider = Slider::new(&mut speed, 0.1..=10.0)
                .logarithmic(true)
                .clamping(SliderClamping::Never)
                .suffix("×");
            if ui.add(slider).changed() {
                state.set_speed(speed);
            }
            ui.end_row();
        }
    });
}
