//! The pacing panel: settings, frame times, and what keeps the app awake.

use std::time::Duration;

use bevy::prelude::*;
use bevy_egui::egui::{Color32, ComboBox, DragValue, Grid, RichText, Ui};
use bevy_tickwork_pacing::{
    FrameLimit, FrameMeasure, FrameRate, FrameStats, Overrun, PacingPlugin, PacingSettings,
    Precision,
};
use egui_plot::{HLine, Line, LineStyle, Plot};

use crate::InspectorAppExt;

const SERIES: [(FrameMeasure, &str, Color32); 3] = [
    (
        FrameMeasure::FrameTime,
        "Frame",
        Color32::from_rgb(0xf2, 0xb4, 0x41),
    ),
    (
        FrameMeasure::WorkTime,
        "Work",
        Color32::from_rgb(0x5a, 0xa9, 0xe6),
    ),
    (
        FrameMeasure::Oversleep,
        "Oversleep",
        Color32::from_rgb(0xef, 0x64, 0x61),
    ),
];
const PERCENTILES: [(f64, &str); 4] = [
    (50.0, "median"),
    (95.0, "95%"),
    (99.0, "99%"),
    (100.0, "worst"),
];

pub(super) fn plugin(app: &mut App) {
    if !app.is_plugin_added::<PacingPlugin>() {
        return;
    }
    app.add_inspector_panel("Pacing", panel);
}

fn panel(
    InMut(ui): InMut<Ui>,
    mut settings: ResMut<PacingSettings>,
    mut stats: ResMut<FrameStats>,
) {
    let mut edited = settings.clone();
    Grid::new("settings")
        .num_columns(2)
        .show(ui, |ui| edit_settings(ui, &mut edited));
    if settings.set_if_neq(edited) {
        stats.clear_history();
    }

    ui.separator();
    let cpu = stats
        .cpu_share()
        .map_or("unknown".into(), |share| format!("{:.1}%", share * 100.0));
    ui.label(format!(
        "{} frames, {} deadlines missed, CPU {cpu}",
        stats.frames(),
        stats.missed_deadlines()
    ));
    show_plot(ui, &stats);
    show_percentiles(ui, &stats);

    ui.separator();
    show_wake_reasons(ui, &stats);
}

fn edit_settings(ui: &mut Ui, settings: &mut PacingSettings) {
    let mut limit = Some(settings.limit);
    edit_limit(ui, "Limit", &mut limit, None);
    settings.limit = limit.unwrap_or(settings.limit);
    edit_limit(ui, "Unfocused", &mut settings.unfocused, Some("As above"));
    edit_limit(ui, "Hidden", &mut settings.hidden, Some("As above"));

    ui.label("Overrun");
    ui.horizontal(|ui| {
        ui.selectable_value(&mut settings.overrun, Overrun::Skip, "Skip");
        let catches_up = settings.overrun != Overrun::Skip;
        if ui.selectable_label(catches_up, "Catch up").clicked() && !catches_up {
            settings.overrun = Overrun::default();
        }
        if let Overrun::CatchUp { max_frames } = &mut settings.overrun {
            ui.add(DragValue::new(max_frames).suffix(" frames"));
        }
    });
    ui.end_row();

    ui.label("Precision");
    ui.horizontal(|ui| {
        ui.selectable_value(&mut settings.precision, Precision::LowPower, "Low power");
        ui.selectable_value(&mut settings.precision, Precision::Balanced, "Balanced");
        ui.selectable_value(&mut settings.precision, Precision::Exact, "Exact");
    });
    ui.end_row();

    ui.label("Idle");
    ui.checkbox(&mut settings.idle, "Sleep when nothing needs a frame");
    ui.end_row();
}

/// One row for a limit. `unset` names the choice of having none, where that is allowed.
fn edit_limit(ui: &mut Ui, name: &str, limit: &mut Option<FrameLimit>, unset: Option<&str>) {
    let fixed_rate = match *limit {
        Some(FrameLimit::Rate(rate)) => rate,
        _ => FrameRate::hz(30.0),
    };
    let choices = unset.map(|caption| (None, caption)).into_iter().chain([
        (Some(FrameLimit::Monitor), "Monitor"),
        (Some(fixed_rate.into()), "Fixed rate"),
        (Some(FrameLimit::Unlimited), "Unlimited"),
    ]);
    let current = choices.clone().find(|(choice, _)| choice == limit);

    ui.label(name);
    ui.horizontal(|ui| {
        let caption = current.map_or("", |(_, caption)| caption);
        ComboBox::from_id_salt(name)
            .selected_text(caption)
            .show_ui(ui, |ui| {
                for (choice, caption) in choices {
                    ui.selectable_value(limit, choice, caption);
                }
            });
        if let Some(FrameLimit::Rate(rate)) = limit {
            // Below a frame a second the panel itself would be too slow to undo the change.
            let mut hz = rate.as_hz();
            let field = DragValue::new(&mut hz)
                .range(1.0..=FrameRate::MAX_HZ)
                .clamp_existing_to_range(false)
                .update_while_editing(false)
                .suffix(" Hz");
            if ui.add(field).changed() {
                *rate = FrameRate::try_hz(hz).unwrap_or(*rate);
            }
        }
    });
    ui.end_row();
}

fn millis(duration: Duration) -> f64 {
    duration.as_secs_f64() * 1000.0
}

fn show_plot(ui: &mut Ui, stats: &FrameStats) {
    let plot = Plot::new("frames")
        .height(130.0)
        .include_y(0.0)
        .include_x(0.0)
        .set_margin_fraction([0.02, 0.12].into())
        .show_axes([false, true])
        .show_grid([false, true])
        .allow_drag(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false);
    plot.show(ui, |plot| {
        if let Some(rate) = stats.target_rate() {
            let target = HLine::new("Target", millis(rate.period()));
            plot.hline(target.color(Color32::GRAY).style(LineStyle::dashed_loose()));
        }
        for (measure, name, color) in SERIES {
            let frames = stats.history(measure).enumerate();
            let points = frames.filter_map(|(frame, time)| Some([frame as f64, millis(time?)]));
            plot.line(Line::new(name, points.collect::<Vec<_>>()).color(color));
        }
    });
}

fn show_percentiles(ui: &mut Ui, stats: &FrameStats) {
    Grid::new("percentiles")
        .striped(true)
        .min_col_width(58.0)
        .show(ui, |ui| {
            ui.weak("ms");
            for (_, name) in PERCENTILES {
                ui.weak(name);
            }
            ui.end_row();
            for (measure, name, color) in SERIES {
                ui.label(RichText::new(name).color(color));
                for (percent, _) in PERCENTILES {
                    let time = stats.percentile(measure, percent);
                    ui.monospace(time.map_or("-".into(), |time| format!("{:.3}", millis(time))));
                }
                ui.end_row();
            }
        });
}

fn show_wake_reasons(ui: &mut Ui, stats: &FrameStats) {
    ui.strong("Keeping the app awake");
    if stats.wake_reasons().next().is_none() {
        ui.weak("Nothing");
    }
    // Not a grid: one that changes asks for a redraw, which would be listed here, and so on.
    for (reason, delay) in stats.wake_reasons() {
        ui.horizontal(|ui| {
            ui.label(reason);
            ui.weak(if delay.is_zero() {
                "next frame".into()
            } else {
                format!("in {delay:.1?}")
            });
        });
    }
}

#[cfg(test)]
mod tests {
    use egui_kittest::{Harness, kittest::Queryable};

    use super::*;

    #[test]
    fn clicks_change_the_settings() {
        let mut world = World::new();
        world.init_resource::<PacingSettings>();
        world.init_resource::<FrameStats>();
        let draw =
            |ui: &mut Ui, world: &mut World| world.run_system_cached_with(panel, ui).unwrap();
        let mut harness = Harness::new_ui_state(draw, world);
        for label in ["Skip", "Exact", "Sleep when nothing needs a frame"] {
            harness.get_by_label(label).click();
            harness.run();
        }
        harness.get_by_value("Monitor").click();
        harness.run();
        harness.get_by_label("Fixed rate").click();
        harness.run();

        let expected = PacingSettings::default()
            .with_limit(FrameRate::hz(30.0))
            .with_overrun(Overrun::Skip)
            .with_precision(Precision::Exact)
            .with_idle();
        assert_eq!(harness.state().resource::<PacingSettings>(), &expected);
    }
}
