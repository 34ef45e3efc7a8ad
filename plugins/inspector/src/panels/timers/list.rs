//! The searchable list of timers, and the controls of the selected one.

use std::{fmt::Write, mem, time::Duration};

use bevy::{
    ecs::{
        archetype::{Archetype, ArchetypeEntity, Archetypes},
        component::ComponentIdFor,
        system::SystemParam,
    },
    prelude::*,
};
use bevy_egui::egui::{Button, DragValue, ProgressBar, ScrollArea, TextEdit, Ui, vec2};
use bevy_tickwork_core::{GameRestored, Wake, WakeRequests, WakeSystems};
use bevy_tickwork_timers::{
    TimedEvent, TimerEntityCommandsExt, TimerOf, TimerState, TimerStatus, Timers,
};

use super::with_commas;
use crate::panels::chosen::{self, Chosen};

/// A search reads this many timers each time that the panel is drawn, so a million do not stall it.
pub(super) const SCAN_BUDGET: usize = 10_000;
const MAX_ROWS: usize = 500;
const ROW_HEIGHT: f32 = 18.0;
const LIST_HEIGHT: f32 = 150.0;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(chosen::plugin::<TimedEvent>)
        .init_resource::<Search>()
        .add_systems(Last, request_wake.in_set(WakeSystems::Request))
        .add_observer(|_: On<GameRestored>, mut search: ResMut<Search>| search.start_over());
}

/// A scan of all timers that starts over whenever it ends.
#[derive(Resource, Default)]
struct Search {
    text: String,
    scanned: usize,
    found: Vec<Entity>,
    /// The result of the last whole scan for `text`.
    rows: Option<Vec<Entity>>,
    was_drawn: bool,
}

impl Search {
    fn start_over(&mut self) {
        (self.scanned, self.rows) = (0, None);
        self.found.clear();
    }
}

/// Only the first scan for a text keeps the app awake.
fn request_wake(mut search: ResMut<Search>, requests: Res<WakeRequests>) {
    if mem::take(&mut search.was_drawn) && search.rows.is_none() {
        requests.request("timer search", Wake::NextFrame);
    }
}

#[derive(SystemParam)]
pub(super) struct TimerList<'w, 's> {
    search: ResMut<'w, Search>,
    archetypes: &'w Archetypes,
    timer_id: ComponentIdFor<'s, TimedEvent>,
    titles: Titles<'w, 's>,
    selected: ResMut<'w, Chosen<TimedEvent>>,
    commands: Commands<'w, 's>,
}

#[derive(SystemParam)]
struct Titles<'w, 's> {
    names: Query<'w, 's, &'static Name>,
    owners: Query<'w, 's, &'static TimerOf>,
}

impl Titles<'_, '_> {
    /// The timer's name, or else its id, and likewise its owner's.
    fn write(&self, timer: Entity, title: &mut String) {
        let owner = self.owners.get(timer).ok().map(|owner| (" of ", owner.0));
        for (prefix, entity) in [("", timer)].into_iter().chain(owner) {
            title.push_str(prefix);
            match self.names.get(entity) {
                Ok(name) => title.push_str(name),
                Err(_) => write!(title, "{entity}").expect("a string should take any text"),
            }
        }
    }

    fn get(&self, timer: Entity) -> String {
        let mut title = String::new();
        self.write(timer, &mut title);
        title
    }
}

impl TimerList<'_, '_> {
    pub(super) fn show(&mut self, ui: &mut Ui, timers: &mut Timers) {
        let field = TextEdit::singleline(&mut self.search.text)
            .hint_text("Search by name, owner, id or clock")
            .desired_width(f32::INFINITY);
        if ui.add(field).changed() {
            self.search.start_over();
        }
        self.scan(timers);

        let search = &*self.search;
        let rows = search.rows.as_ref().unwrap_or(&search.found);
        let area = ScrollArea::vertical()
            .max_height(LIST_HEIGHT)
            .min_scrolled_height(LIST_HEIGHT);
        area.auto_shrink(false)
            .show_rows(ui, ROW_HEIGHT, rows.len(), |ui, shown| {
                for &entity in &rows[shown] {
                    let is_selected = **self.selected == Some(entity);
                    if show_row(ui, self.titles.get(entity), timers.get(entity), is_selected) {
                        **self.selected = Some(entity);
                    }
                }
            });
        ui.weak(match (&search.rows, rows.len()) {
            (None, _) => format!("Searching: {} read", with_commas(search.scanned as u64)),
            (_, MAX_ROWS) => format!("The first {MAX_ROWS} found"),
            (_, count) => format!("{count} found"),
        });
        self.show_selected(ui, timers);
    }

    fn scan(&mut self, timers: &Timers) {
        let search = &mut *self.search;
        search.was_drawn = true;
        let needle = search.text.trim().to_lowercase();
        // Slices of archetypes can be skipped over at once, as a query's items cannot.
        let mut unread = self
            .archetypes
            .iter()
            .filter(|archetype| archetype.contains(self.timer_id.get()))
            .flat_map(Archetype::entities)
            .skip(search.scanned)
            .map(ArchetypeEntity::id);

        let mut haystack = String::new();
        for _ in 0..SCAN_BUDGET {
            let Some(entity) = unread.next().filter(|_| search.found.len() < MAX_ROWS) else {
                search.rows = Some(mem::take(&mut search.found));
                search.scanned = 0;
                return;
            };
            search.scanned += 1;
            haystack.clear();
            self.titles.write(entity, &mut haystack);
            let clock = timers.get(entity).map_or("", |timer| timer.clock().name());
            if [haystack.as_str(), clock]
                .iter()
                .any(|text| text.to_lowercase().contains(&needle))
            {
                search.found.push(entity);
            }
        }
    }

    fn show_selected(&mut self, ui: &mut Ui, timers: &mut Timers) {
        let Some(timer) = self.selected.and_then(|entity| timers.get(entity)) else {
            return;
        };
        let (entity, state, remaining) = (timer.entity(), timer.state(), timer.remaining());
        let times = timer
            .times()
            .map_or(String::new(), |times| format!(" of {times}"));
        ui.label(format!(
            "{}: {} on {}, fired {}{times}",
            self.titles.get(entity),
            format_duration(timer.period()),
            timer.clock(),
            timer.count(),
        ));
        ui.horizontal(|ui| {
            let hold = Button::new("Hold it").selected(state == TimerState::Paused);
            if ui
                .add_enabled(state != TimerState::Finished, hold)
                .clicked()
            {
                match state {
                    TimerState::Paused => timers.resume(entity),
                    _ => timers.pause(entity),
                };
            }
            if ui.button("Reset").clicked() {
                timers.reset(entity);
            }
            if ui
                .button("Fire")
                .on_hover_text("On the next tick")
                .clicked()
            {
                timers.resume(entity);
                timers.reschedule(entity, 0.0);
            }
            if ui.button("Cancel").clicked() {
                self.commands.entity(entity).cancel_timer();
            }
            let mut seconds = remaining.as_secs_f64();
            let left = DragValue::new(&mut seconds)
                .speed(0.05)
                .fixed_decimals(2)
                .suffix(" s")
                .update_while_editing(false);
            if remaining != Duration::MAX && ui.add(left).on_hover_text("Time left").changed() {
                timers.reschedule(entity, seconds);
            }
        });
    }
}

/// Returns whether it was clicked.
fn show_row(ui: &mut Ui, title: String, timer: Option<TimerStatus>, is_selected: bool) -> bool {
    let (progress, caption) = timer.map_or((0.0, "gone".to_owned()), |timer| {
        let caption = match timer.state() {
            TimerState::Finished => "ready".to_owned(),
            TimerState::Paused => format!("{} held", format_duration(timer.remaining())),
            _ => format_duration(timer.remaining()),
        };
        (timer.progress(), caption)
    });
    let line = ui.horizontal(|ui| {
        let size = vec2(ui.available_width() - 130.0, ROW_HEIGHT);
        let title = Button::selectable(is_selected, title)
            .right_text("")
            .truncate();
        let clicked = ui.add_sized(size, title).clicked();
        let bar = ProgressBar::new(progress)
            .desired_width(110.0)
            .corner_radius(3)
            .text(caption);
        ui.add(bar);
        clicked
    });
    line.inner
}

fn format_duration(time: Duration) -> String {
    match time.as_secs() {
        u64::MAX => "never".to_owned(),
        0..60 => format!("{:.2} s", time.as_secs_f64()),
        seconds @ 60..3600 => format!("{} min {} s", seconds / 60, seconds % 60),
        seconds => format!("{} h {} min", seconds / 3600, seconds / 60 % 60),
    }
}
