//! The signals over time.

mod drawing;

use std::ops::RangeInclusive;

use bevy::prelude::*;
use bevy_egui::egui::{
    self, Align2, CursorIcon, PointerButton, Rangef, Rect, Response, ScrollArea, Sense, Ui,
    UiBuilder, WidgetInfo, WidgetType, vec2,
};
use bevy_tickwork_redstone::{
    CameraAction, Circuit, DebugAction, Debugger, EditorFile, Signal, SignalId, Signals,
};
use egui_phosphor::regular as icon;

use self::drawing::Plot;
use super::{
    icon_button::icon_button,
    picker::{FileKind, FilePicker},
};
use crate::{theme, timeline::axis::Zoom};

const VCD: FileKind = FileKind::new("Waveforms", &["vcd"]);

const NAMES_WIDTH: f32 = 176.0;
const RULER_HEIGHT: f32 = 22.0;
const ROW_HEIGHT: f32 = 20.0;
const SCROLL_BAR_HEIGHT: f32 = 7.0;
/// Room for the cursor's flag and the rows' scroll bar at the ends of the plot.
const INSET: f32 = 8.0;
/// How near a click must be to a change, to go to that.
const REACH: f32 = 5.0;
/// The ticks in view at first: four seconds.
const FIRST_SPAN: f64 = 80.0;
/// The ticks in view after the latest, so that its values can be read.
const TAIL: u64 = 4;
/// The ticks after the last change that a running circuit scrolls into view.
const AFTERMATH: u64 = 12;
const ZOOM_STEP: f64 = 2.0;

/// What the [`waveforms_panel`] remembers between frames.
#[derive(Debug)]
pub struct WaveformsView {
    zoom: Zoom,
    /// The signal whose changes the buttons jump to. With none, they jump to those of all.
    selected: Option<SignalId>,
    /// The present tick, when it was last seen.
    now: u64,
}

impl Default for WaveformsView {
    fn default() -> Self {
        Self {
            zoom: Zoom::showing(FIRST_SPAN),
            selected: None,
            now: 0,
        }
    }
}

impl WaveformsView {
    /// Keeps the present tick in view. While the circuit runs, the picture stops soon after the last
    /// change, so that there is time to read it.
    fn follow(&mut self, debugger: &Debugger, signals: &Signals) {
        let now = debugger.tick();
        if std::mem::replace(&mut self.now, now) == now {
            return;
        }
        let traces = signals.iter().filter_map(|(id, _)| debugger.trace(id));
        let changes = traces.filter_map(|trace| trace.changes(0..=now).next_back());
        let last_change = changes.max().filter(|_| !debugger.is_paused());
        self.zoom
            .follow(last_change.map_or(now, |(tick, _)| now.min(tick + AFTERMATH)));
    }
}

/// The [`Debugger`]'s traces, with the present tick as a cursor. It fills the space that is left.
pub fn waveforms_panel(
    InMut(ui): InMut<Ui>,
    mut commands: Commands,
    editor: Single<(&EditorFile, &Debugger, &Signals, &Circuit)>,
    mut picker: ResMut<FilePicker>,
    mut view: Local<WaveformsView>,
) {
    let (file, debugger, signals, circuit) = *editor;
    view.selected.take_if(|id| signals.by_id(*id).is_none());
    view.follow(debugger, signals);
    let mut panel = Panel {
        commands: &mut commands,
        view: &mut view,
        debugger,
        signals,
        circuit,
    };
    let whole = ui.available_rect_before_wrap();
    let (header, body) = whole.split_top_bottom_at_y(whole.top() + RULER_HEIGHT);
    let buttons = UiBuilder::new().max_rect(header.with_max_x(whole.left() + NAMES_WIDTH));
    ui.scope_builder(buttons, |ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        ui.horizontal(|ui| {
            panel.buttons(ui);
            if icon_button(ui, icon::EXPORT, "Export VCD", !signals.is_empty()).clicked() {
                let name = file.suggested_path(circuit.rules());
                picker.save(
                    "Export VCD",
                    &[VCD],
                    name.with_extension("vcd"),
                    |path, commands| {
                        commands.trigger(DebugAction::ExportVcd(path));
                    },
                );
            }
        });
    });

    let (rows, bar) = body.split_top_bottom_at_y(body.bottom() - SCROLL_BAR_HEIGHT);
    let area = header.union(rows).with_min_x(whole.left() + NAMES_WIDTH);
    let ticks = panel.ticks();
    let pixels = area.x_range().shrink(INSET);
    if let Some(pointer) = ui
        .pointer_hover_pos()
        .filter(|_| ui.rect_contains_pointer(area))
    {
        panel.view.zoom.follow_wheel(ui, pixels, pointer.x, &ticks);
    }
    let plot = Plot {
        area,
        axis: panel.view.zoom.axis(&ticks, pixels),
        debugger,
    };
    plot.paint_ruler(ui.painter(), header.bottom());
    let response = ui.interact(area, ui.id().with("waveforms"), Sense::CLICK | Sense::DRAG);
    response.widget_info(|| WidgetInfo::slider(true, debugger.tick() as f64, "Waveforms"));
    let rows = UiBuilder::new().max_rect(rows);
    let pointed = ui.scope_builder(rows, |ui| panel.rows(ui, &plot)).inner;
    if !signals.is_empty() {
        plot.dim_unrecorded(ui.painter());
    }
    plot.paint_cursor(ui.painter());
    panel.follow_pointer(ui, &response, &plot, pointed);
    panel.scroll_bar(ui, bar.with_min_x(area.left()), &plot);
    ui.advance_cursor_after_rect(whole);
}

struct Panel<'a, 'w, 's> {
    commands: &'a mut Commands<'w, 's>,
    view: &'a mut WaveformsView,
    debugger: &'a Debugger,
    signals: &'a Signals,
    circuit: &'a Circuit,
}

impl Panel<'_, '_, '_> {
    /// Those that can be in view.
    fn ticks(&self) -> RangeInclusive<u64> {
        let (first, latest) = self.debugger.ticks().into_inner();
        first..=latest.saturating_add(TAIL)
    }

    fn buttons(&mut self, ui: &mut Ui) {
        let (now, ticks, selected) = (self.debugger.tick(), self.ticks(), self.view.selected);
        let ids = self.signals.iter().map(|(id, _)| id);
        let traces = ids
            .filter(|&id| selected.is_none_or(|it| it == id))
            .filter_map(|id| self.debugger.trace(id));
        let before = traces
            .clone()
            .filter_map(|it| it.changes(0..=now.checked_sub(1)?).next_back());
        let after = traces.filter_map(|it| it.changes(now + 1..=u64::MAX).next());
        for (icon, label, change) in [
            (icon::ARROW_LINE_LEFT, "Previous change", before.max()),
            (icon::ARROW_LINE_RIGHT, "Next change", after.min()),
        ] {
            let button = icon_button(ui, icon, label, change.is_some());
            let button =
                button.on_hover_text("Of the signal whose name you clicked, or else of any");
            if let Some((tick, _)) = change.filter(|_| button.clicked()) {
                self.commands.trigger(DebugAction::GoTo(tick));
            }
        }
        let zoom = &mut self.view.zoom;
        for (icon, label, factor, is_enabled) in [
            (icon::MAGNIFYING_GLASS_PLUS, "Zoom in", ZOOM_STEP, true),
            (
                icon::MAGNIFYING_GLASS_MINUS,
                "Zoom out",
                ZOOM_STEP.recip(),
                zoom.is_zoomed(),
            ),
        ] {
            if icon_button(ui, icon, label, is_enabled).clicked() {
                zoom.scale(factor, now as f64, &ticks);
            }
        }
        if icon_button(
            ui,
            icon::ARROWS_HORIZONTAL,
            "Show all ticks",
            zoom.is_zoomed(),
        )
        .clicked()
        {
            zoom.show_all();
        }
    }

    /// Returns the signal whose row the pointer is in.
    fn rows(&mut self, ui: &mut Ui, plot: &Plot) -> Option<SignalId> {
        if self.signals.is_empty() {
            let hint = "Name a cell or a bus under Signals, and its waveform shows here.";
            let (painter, width) = (ui.painter(), plot.area.width() - 2.0 * INSET);
            let hint = painter.layout(hint.to_owned(), default(), theme::MUTED, width);
            let middle = egui::pos2(plot.area.center().x, ui.max_rect().center().y);
            let corner = Align2::CENTER_CENTER.anchor_size(middle, hint.size()).min;
            painter.galley(corner, hint, theme::MUTED);
            return None;
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        let (mut pointed, signals) = (None, self.signals);
        let scrolled = ScrollArea::vertical()
            .auto_shrink(false)
            .min_scrolled_height(0.0);
        scrolled.show_rows(ui, ROW_HEIGHT, signals.len(), |ui, shown| {
            for (id, signal) in signals.iter().skip(shown.start).take(shown.len()) {
                let (_, row) = ui.allocate_space(vec2(ui.available_width(), ROW_HEIGHT));
                if self.view.selected == Some(id) {
                    let tint = theme::ACCENT.gamma_multiply(0.1);
                    ui.painter().rect_filled(row, 2, tint);
                }
                self.name(ui, row.with_max_x(plot.area.left()), id, signal);
                plot.paint_trace(ui.painter(), row.y_range(), id, signal);
                pointed = pointed.or(ui.rect_contains_pointer(row).then_some(id));
            }
        });
        pointed
    }

    /// A signal's breakpoint, name and value.
    fn name(&mut self, ui: &Ui, rect: Rect, id: SignalId, signal: &Signal) {
        // Its blocks may have been elsewhere at this tick.
        let trace = self.debugger.trace(id);
        let traced = trace.and_then(|trace| trace.value_at(self.debugger.tick()));
        let (name, value) = (
            signal.name(),
            traced.unwrap_or_else(|| signal.read(self.circuit)),
        );
        let (dot, rest) = rect.split_left_right_at_x(rect.left() + 16.0);
        let mut own = self.debugger.breakpoints().filter(|it| it.0.signal == id);
        let has_breakpoint = own.clone().next().is_some();
        let break_on = |value| DebugAction::Break {
            signal: name.to_owned(),
            value,
        };

        let gutter = ui.interact(dot, ui.id().with((id, "breakpoint")), Sense::CLICK);
        let (label, action) = if has_breakpoint {
            let action = DebugAction::Unbreak(Some(name.to_owned()));
            (format!("Remove the breakpoints of {name}"), action)
        } else {
            (format!("Break when {name} changes"), break_on(None))
        };
        gutter.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, &label));
        let is_armed = own.any(|(_, is_enabled)| is_enabled);
        drawing::paint_dot(
            ui.painter(),
            dot,
            is_armed,
            has_breakpoint || gutter.hovered(),
        );
        if gutter.on_hover_text(label).clicked() {
            self.commands.trigger(action);
        }

        let text = signal.format(value);
        let is_selected = self.view.selected == Some(id);
        drawing::paint_name(ui.painter(), rest, name, &text, is_selected);
        let response = ui.interact(rest, ui.id().with((id, "name")), Sense::CLICK);
        let label = format!("{name} = {text}");
        response
            .widget_info(|| WidgetInfo::selected(WidgetType::Button, true, is_selected, &label));
        if response.clicked() {
            self.view.selected = (!is_selected).then_some(id);
        }
        response.on_hover_text(label).context_menu(|ui| {
            if ui.button("Break when it changes").clicked() {
                self.commands.trigger(break_on(None));
            }
            let values = if signal.width() == 1 {
                0..=1
            } else {
                value..=value
            };
            for value in values {
                let text = signal.format(value);
                if ui.button(format!("Break when it becomes {text}")).clicked() {
                    self.commands.trigger(break_on(Some(value.into())));
                }
            }
            if ui.button("Look at it").clicked() {
                self.commands.trigger(CameraAction::GoTo(signal.cells()[0]));
            }
        });
    }

    /// The left button goes to a tick, and the others drag the view.
    fn follow_pointer(&mut self, ui: &Ui, response: &Response, plot: &Plot, row: Option<SignalId>) {
        let is_scrubbing = response.dragged_by(PointerButton::Primary);
        let moved = response.drag_delta().x;
        if response.dragged() && !is_scrubbing {
            self.view
                .zoom
                .pan((-moved / plot.axis.pixels.span()).into());
            return;
        }
        let Some(pointer) = response.interact_pointer_pos().or(response.hover_pos()) else {
            return;
        };
        let (first, latest) = self.debugger.ticks().into_inner();
        let near = self
            .mark_near(plot, pointer.x, row)
            .filter(|_| !is_scrubbing);
        let tick = near.unwrap_or(plot.axis.tick(pointer.x).round() as u64);
        let tick = tick.clamp(first, latest);
        plot.paint_pointer(ui.painter(), tick);
        ui.set_cursor_icon(CursorIcon::ResizeHorizontal);
        if response.clicked() || is_scrubbing && moved != 0.0 {
            self.commands.trigger(DebugAction::GoTo(tick));
        }
    }

    /// The nearest change in a signal's `row`, or else the nearest edit, within reach of `x`.
    fn mark_near(&self, plot: &Plot, x: f32, row: Option<SignalId>) -> Option<u64> {
        let reach = REACH.max(0.5 / plot.axis.ticks_per_pixel as f32);
        let near = plot.axis.ticks(Rangef::point(x).expand(reach));
        let Some(trace) = row.and_then(|id| self.debugger.trace(id)) else {
            return self.debugger.first_edit(near);
        };
        let distance = |tick: &u64| (plot.axis.x(*tick as f64) - x).abs();
        let changes = trace.changes(near).map(|(tick, _)| tick);
        changes.min_by(|one, other| distance(one).total_cmp(&distance(other)))
    }

    /// Shows which part of the recording is in view.
    fn scroll_bar(&mut self, ui: &Ui, rect: Rect, plot: &Plot) {
        let (first, last) = self.ticks().into_inner();
        let [start, end] = [plot.axis.pixels.min, plot.axis.pixels.max].map(|x| plot.axis.tick(x));
        let hidden = (last - first) as f64 - (end - start);
        if hidden < 1.0 {
            return;
        }
        let share = ((end - start) / (last - first) as f64) as f32;
        let width = (rect.width() * share).max(24.0);
        let travel = (rect.width() - width).max(1.0);
        let left = rect.left() + travel * ((start - first as f64) / hidden) as f32;
        let response = ui.interact(rect, ui.id().with("scroll bar"), Sense::DRAG);
        let thumb = Rect::from_x_y_ranges(left..=left + width, rect.top() + 2.0..=rect.bottom());
        let color = ui.style().interact(&response).bg_fill;
        ui.painter().rect_filled(thumb, 3, color);
        let ticks = f64::from(response.drag_delta().x / travel) * hidden;
        self.view.zoom.pan(ticks / (end - start));
    }
}
