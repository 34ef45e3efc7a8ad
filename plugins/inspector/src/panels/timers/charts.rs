//! What has fired lately, and what is due.

use std::time::Duration;

use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_egui::egui::{Color32, Ui, vec2};
use bevy_tickwork_core::{GameLoaded, GameRestored, GameTick, TickEnded, Timeline};
use bevy_tickwork_timers::Timers;
use egui_plot::{Bar, BarChart, Plot};

use super::with_commas;
use crate::{panels::tick_log::TickLog, theme};

const HISTORY_TICKS: usize = 128;
const TIMELINE_BINS: usize = 60;
const HORIZONS: [(&str, u64); 4] = [("3 s", 3), ("1 min", 60), ("10 min", 600), ("1 h", 3600)];

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<FiringHistory>()
        .add_systems(TickEnded, record_firings)
        .add_observer(follow_restore)
        .add_observer(|_: On<GameLoaded>, mut history: ResMut<FiringHistory>| {
            history.firings = default();
        });
}

#[derive(Resource, Default)]
struct FiringHistory {
    firings: TickLog<Firings>,
    /// [`Timers::total_fired`] at the latest entry. No seek takes that back.
    previous_total: u64,
}

#[derive(Clone, Copy)]
struct Firings {
    since_last_tick: u64,
    total: u64,
}

impl FiringHistory {
    fn now(&self, timers: &Timers) -> Firings {
        let since_last_tick = timers.total_fired().saturating_sub(self.previous_total);
        let last = self.firings.past().next_back();
        Firings {
            since_last_tick,
            total: last.map_or(0, |(_, last)| last.total) + since_last_tick,
        }
    }
}

fn record_firings(
    timers: Res<Timers>,
    tick: Res<GameTick>,
    timeline: Option<Res<Timeline>>,
    mut history: ResMut<FiringHistory>,
) {
    let now = history.now(&timers);
    history.previous_total = timers.total_fired();
    let firings = &mut history.firings;
    firings.push(tick.get(), now, HISTORY_TICKS, timeline.as_deref());
}

fn follow_restore(
    _: On<GameRestored>,
    timers: Res<Timers>,
    tick: Res<GameTick>,
    mut history: ResMut<FiringHistory>,
) {
    history.firings.seek(tick.get());
    history.previous_total = timers.total_fired();
}

#[derive(SystemParam)]
pub(super) struct Charts<'w, 's> {
    history: Res<'w, FiringHistory>,
    horizon: Local<'s, usize>,
}

impl Charts<'_, '_> {
    /// Up to the tick that is shown.
    pub(super) fn total_firings(&self, timers: &Timers) -> u64 {
        self.history.now(timers).total
    }

    pub(super) fn show(&mut self, ui: &mut Ui, timers: &Timers) {
        self.show_history(ui);
        self.show_timeline(ui, timers);
    }

    fn show_history(&self, ui: &mut Ui) {
        let newest_first = self.history.firings.past().rev().take(HISTORY_TICKS);
        let history = newest_first.map(|(_, firings)| firings.since_last_tick);
        ui.horizontal(|ui| {
            ui.label("Firings per tick");
            ui.weak(format!(
                "{} now, {} at most",
                with_commas(history.clone().next().unwrap_or(0)),
                with_commas(history.clone().max().unwrap_or(0)),
            ));
        });
        let bars = (0..HISTORY_TICKS)
            .rev()
            .zip(history)
            .map(|(bin, firings)| bar(bin, firings as f64, ui.visuals().weak_text_color()));
        let bars = bars.collect();
        show_bars(ui, "firings", HISTORY_TICKS, bars);
    }

    /// Each clock's timers in its colour, stacked.
    fn show_timeline(&mut self, ui: &mut Ui, timers: &Timers) {
        let horizon = Duration::from_secs(HORIZONS[*self.horizon].1);
        let mut heights = [0.0; TIMELINE_BINS];
        let mut bars = Vec::new();
        for (index, state) in timers.clocks().enumerate() {
            let counts = timers.forecast(state.clock(), horizon, TIMELINE_BINS);
            for (bin, count) in counts.into_iter().map(f64::from).enumerate() {
                if count > 0.0 {
                    bars.push(
                        bar(bin, count, theme::series_color(index)).base_offset(heights[bin]),
                    );
                    heights[bin] += count;
                }
            }
        }
        ui.horizontal(|ui| {
            ui.label("Due within");
            for (index, (caption, _)) in HORIZONS.into_iter().enumerate() {
                ui.selectable_value(&mut *self.horizon, index, caption);
            }
            ui.weak(with_commas(heights.iter().sum::<f64>().round() as u64));
        });
        show_bars(ui, "timeline", TIMELINE_BINS, bars);
    }
}

fn bar(bin: usize, height: f64, color: Color32) -> Bar {
    Bar::new(bin as f64 + 0.5, height)
        .width(0.85)
        .fill(color)
        .stroke((0.0, color))
}

fn show_bars(ui: &mut Ui, id: &str, bins: usize, bars: Vec<Bar>) {
    Plot::new(id)
        .height(46.0)
        .min_size(vec2(64.0, 46.0))
        .default_x_bounds(0.0, bins as f64)
        .include_y(0.0)
        .include_y(1.0)
        .set_margin_fraction(vec2(0.0, 0.05))
        .show_axes(false)
        .show_grid(false)
        .show_x(false)
        .show_y(false)
        .allow_drag(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .show(ui, |plot| plot.bar_chart(BarChart::new(id, bars)));
}
