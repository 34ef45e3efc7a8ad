//! The timeline: recording, going back and forth in what was recorded, and its memory.

pub(crate) mod axis;
mod strip;
#[cfg(test)]
mod tests;

use std::time::Duration;

use bevy::prelude::*;
use bevy_egui::egui::{
    Align, Button, DragValue, Grid, Label, Layout, PopupCloseBehavior, ProgressBar, RichText, Ui,
    containers::menu::{MenuButton, MenuConfig},
};
use bevy_tickwork_core::{Timeline, TimelineLimits};

use self::{
    axis::Zoom,
    strip::{Grip, Strip},
};
use crate::theme;

const MEBIBYTE: f64 = (1 << 20) as f64;
const ZOOM_STEP: f64 = 2.0;

/// What [`timeline_controls`] remembers between frames.
#[derive(Debug, Default)]
pub struct TimelineView {
    zoom: Zoom,
    grip: Option<Grip>,
}

/// Draws the [`Timeline`], or nothing if the app has none. Run it with
/// [`World::run_system_cached_with`] to put it in a layout of your own.
pub fn timeline_controls(
    InMut(ui): InMut<Ui>,
    timeline: Option<ResMut<Timeline>>,
    mut game: ResMut<Time<Virtual>>,
    fixed: Res<Time<Fixed>>,
    mut view: Local<TimelineView>,
) {
    let Some(mut timeline) = timeline else {
        return;
    };
    ui.horizontal(|ui| {
        show_record_button(ui, &mut timeline);
        if !timeline.is_recording() {
            ui.weak("Record the game to rewind it.");
            return;
        }
        show_memory(ui, &mut timeline);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            show_view_buttons(ui, &mut timeline, &mut view.zoom);
        });
    });
    if !timeline.is_recording() {
        *view = default();
        return;
    }

    let strip = Strip {
        timeline: &timeline,
        timestep: fixed.timestep(),
    };
    let TimelineView { zoom, grip } = &mut *view;
    if let Some(tick) = strip.show(ui, zoom, grip) {
        game.pause();
        timeline.seek(tick);
    }
    show_status(ui, &timeline, fixed.timestep());
}

fn show_record_button(ui: &mut Ui, timeline: &mut ResMut<Timeline>) {
    let (caption, color, hint) = if timeline.is_recording() {
        ("Recording", theme::RED, "Stop, and forget what is recorded")
    } else {
        ("Record", theme::MUTED, "Keep every tick from now on")
    };
    let button = ui.add(Button::new((RichText::new("⏺").color(color), caption)));
    if !button.on_hover_text(hint).clicked() {
        return;
    }
    if timeline.is_recording() {
        timeline.stop_recording();
    } else {
        timeline.start_recording();
    }
}

fn show_memory(ui: &mut Ui, timeline: &mut ResMut<Timeline>) {
    let mut limits = timeline.limits;
    let [used, cap] = [timeline.bytes(), limits.bytes].map(|bytes| bytes as f64 / MEBIBYTE);
    // Of one width, so that its menu stands still while the figure grows.
    let button = Button::new(format!("{used:.1} of {cap:.0} MiB")).min_size([112.0, 0.0].into());
    let config = MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    let menu = MenuButton::from_button(button).config(config);
    let (button, _) = menu.ui(ui, |ui| {
        theme::apply(ui);
        ui.set_width(260.0);
        let bar = ProgressBar::new((used / cap.max(1.0)) as f32).desired_height(6.0);
        ui.add(bar.fill(theme::ACCENT));
        Grid::new("limits").show(ui, |ui| edit_limits(ui, &mut limits));
        ui.weak("Beyond either, the oldest ticks are dropped.");
    });
    button.on_hover_text("The memory that the past takes. Click to set its limits.");
    if limits != timeline.limits {
        timeline.limits = limits;
    }
}

fn edit_limits(ui: &mut Ui, limits: &mut TimelineLimits) {
    // A number that is half typed must not drop the past.
    fn field(value: &mut f64) -> DragValue<'_> {
        let step = (*value * 0.01).max(0.2);
        DragValue::new(value)
            .range(1.0..=f64::from(u32::MAX))
            .clamp_existing_to_range(false)
            .update_while_editing(false)
            .max_decimals(0)
            .speed(step)
    }

    let mut mebibytes = limits.bytes as f64 / MEBIBYTE;
    let label = ui.label("Memory");
    let memory = ui.add(field(&mut mebibytes).suffix(" MiB"));
    if memory.labelled_by(label.id).changed() {
        limits.bytes = (mebibytes * MEBIBYTE) as usize;
    }
    ui.end_row();

    let mut ticks = limits.ticks as f64;
    let label = ui.label("Length");
    let length = ui.add(field(&mut ticks).suffix(" ticks"));
    if length.labelled_by(label.id).changed() {
        limits.ticks = ticks as usize;
    }
    ui.end_row();
}

/// From right to left.
fn show_view_buttons(ui: &mut Ui, timeline: &mut ResMut<Timeline>, zoom: &mut Zoom) {
    let (Some(ticks), Some(position)) = (timeline.ticks(), timeline.position()) else {
        return;
    };
    let latest = ui.add_enabled(timeline.is_in_past(), Button::new("Latest"));
    if latest.on_hover_text("Go to the latest tick").clicked() {
        timeline.seek(*ticks.end());
    }
    for (caption, hint, factor, is_enabled) in [
        ("+", "Zoom in", ZOOM_STEP, true),
        ("−", "Zoom out", ZOOM_STEP.recip(), zoom.is_zoomed()),
    ] {
        let button = Button::new(caption).min_size([22.0, 0.0].into());
        if ui
            .add_enabled(is_enabled, button)
            .on_hover_text(hint)
            .clicked()
        {
            zoom.scale(factor, position as f64, &ticks);
        }
    }
}

/// One line, so that the panel below stays where it is. Only an error may take more.
fn show_status(ui: &mut Ui, timeline: &Timeline, timestep: Duration) {
    if let Some(error) = timeline.error() {
        ui.colored_label(theme::RED, format!("Cannot go there: {error}"));
        return;
    }
    let ticks = timeline.ticks().zip(timeline.position());
    let behind = ticks.map_or(0, |(ticks, position)| ticks.end() - position);
    let behind = timestep.as_secs_f64() * behind as f64;
    let status = if timeline.is_edited() {
        RichText::new("Changed. Resume keeps that, and moving away undoes it.").color(theme::ACCENT)
    } else if timeline.is_in_past() {
        RichText::new(format!("{behind:.2} s ago. Resume goes on from here.")).color(theme::ACCENT)
    } else {
        RichText::new("Drag to rewind, scroll to zoom, click a mark to go there.").weak()
    };
    ui.add(Label::new(status).truncate());
}
