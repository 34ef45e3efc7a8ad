//! The picture of the timeline: a ruler, a lane of marks for each track, and the position.

use std::time::Duration;

use bevy_egui::egui::{
    Align2, CursorIcon, FontId, Mesh, Painter, PopupAnchor, Pos2, Rangef, Rect, Response, Sense,
    Shape, Stroke, Tooltip, Ui, WidgetInfo, pos2, vec2,
};
use bevy_tickwork_core::Timeline;

use super::axis::{Axis, Zoom};
use crate::{clock::format_time, theme};

pub(super) const RULER_HEIGHT: f32 = 16.0;
pub(super) const LANE_HEIGHT: f32 = 13.0;
const NAME_WIDTH: f32 = 54.0;
/// Room for the position's handle at either end.
pub(super) const INSET: f32 = 5.0;
const MARK_WIDTH: f32 = 2.0;
/// How near the pointer must be to a mark.
const REACH: f32 = 4.0;
const TOOLTIP_WIDTH: f32 = 280.0;
const MIN_LABEL_GAP: f64 = 52.0;
/// The seconds between two labels on the ruler. Beyond these, it counts in hours.
const LABEL_STEPS: [f64; 15] = [
    0.05, 0.1, 0.2, 0.5, 1.0, 2.0, 5.0, 10.0, 15.0, 30.0, 60.0, 120.0, 300.0, 600.0, 1800.0,
];
const FONT: FontId = FontId::proportional(10.5);

pub(super) struct Strip<'a> {
    pub timeline: &'a Timeline,
    pub timestep: Duration,
}

/// A press on the strip that has not ended.
#[derive(Debug, Clone, Copy)]
pub(super) struct Grip {
    origin: f32,
    /// egui would take a long click for a drag too, which would slip off its mark.
    is_dragging: bool,
    tick: u64,
}

/// What the pointer is at.
#[derive(Clone, Copy)]
struct Target {
    tick: u64,
    /// That of the mark, if it is at one.
    lane: Option<usize>,
}

impl Strip<'_> {
    /// Returns the tick that the user has just clicked or dragged to.
    pub fn show(&self, ui: &mut Ui, zoom: &mut Zoom, held: &mut Option<Grip>) -> Option<u64> {
        let lanes = self.timeline.tracks().len().max(1);
        let height = RULER_HEIGHT + lanes as f32 * LANE_HEIGHT;
        let (_, whole) = ui.allocate_space(vec2(ui.available_width(), height));
        let rect = whole.with_min_x(whole.left() + NAME_WIDTH);
        let response = ui.interact(rect, ui.id().with("strip"), Sense::CLICK | Sense::DRAG);
        self.paint_lanes(ui.painter(), rect);

        let (ticks, position) = self.timeline.ticks().zip(self.timeline.position())?;
        response.widget_info(|| WidgetInfo::slider(true, position as f64, "Timeline"));
        let pixels = rect.x_range().shrink(INSET);
        zoom.follow(position);
        if let Some(pointer) = response.hover_pos() {
            zoom.follow_wheel(ui, pixels, pointer.x, &ticks);
        }
        let axis = zoom.axis(&ticks, pixels);

        let painter = ui.painter_at(rect);
        self.paint_ruler(&painter, rect, axis);
        self.paint_marks(&painter, rect, axis);
        paint_position(&painter, rect, axis.x(position as f64));

        let (pointer, mut grip) = (response.interact_pointer_pos(), held.take());
        let pointer = pointer.or(response.hover_pos())?;
        if let Some(grip) = &mut grip {
            grip.is_dragging |= (pointer.x - grip.origin).abs() > REACH;
        }
        let is_dragging = grip.is_some_and(|grip| grip.is_dragging);
        let mark = self.mark_at(pointer, rect, axis).filter(|_| !is_dragging);
        let target = mark.unwrap_or(Target {
            tick: (axis.tick(pointer.x).round() as u64).clamp(*ticks.start(), *ticks.end()),
            lane: None,
        });
        point_out(ui, rect, axis, target);
        if let Some(lane) = target.lane {
            self.describe(ui, &response, axis, target.tick, lane);
        }

        let is_down =
            response.is_pointer_button_down_on() && ui.input(|input| input.pointer.primary_down());
        *held = is_down.then_some(Grip {
            origin: grip.map_or(pointer.x, |grip| grip.origin),
            is_dragging,
            tick: target.tick,
        });
        let is_chosen = match grip {
            Some(grip) => is_dragging && grip.tick != target.tick,
            None => is_down || response.clicked(),
        };
        is_chosen.then_some(target.tick)
    }

    fn paint_lanes(&self, painter: &Painter, rect: Rect) {
        painter.rect_filled(rect, 3, theme::BACKGROUND);
        for (lane, &track) in self.timeline.tracks().iter().enumerate() {
            let rows = lane_rows(rect, lane);
            let line = Stroke::new(1.0, theme::SURFACE);
            painter.hline(rect.x_range(), rows.min, line);
            let names = Rangef::new(rect.left() - NAME_WIDTH, rect.left() - 3.0);
            let name = Rect::from_x_y_ranges(names, rows);
            let (painter, color) = (painter.with_clip_rect(name), theme::series_color(lane));
            painter.text(name.left_center(), Align2::LEFT_CENTER, track, FONT, color);
        }
    }

    fn paint_ruler(&self, painter: &Painter, rect: Rect, axis: Axis) {
        let timestep = self.timestep.as_secs_f64();
        let min_step = MIN_LABEL_GAP * axis.ticks_per_pixel * timestep;
        let step = LABEL_STEPS.into_iter().find(|&step| step >= min_step);
        let step = step.unwrap_or((min_step / 3600.0).ceil() * 3600.0);
        let decimals = if step < 1.0 { 2 } else { 0 };
        let [first, last] = [rect.left(), rect.right()].map(|x| axis.tick(x) * timestep / step);
        for seconds in (first as u64..=last as u64).map(|count| count as f64 * step) {
            let x = axis.x(seconds / timestep);
            painter.vline(x, rect.y_range(), Stroke::new(1.0, theme::BORDER));
            let label = painter.layout_no_wrap(format_time(seconds, decimals), FONT, theme::MUTED);
            let at = pos2(x + 3.0, rect.top() + 2.0);
            if rect.left() <= at.x && at.x + label.size().x <= rect.right() {
                painter.galley(at, label, theme::MUTED);
            }
        }
    }

    /// Marks that would overlap are drawn as one, so the cost follows the width and not their number.
    fn paint_marks(&self, painter: &Painter, rect: Rect, axis: Axis) {
        let in_view = axis.ticks(rect.x_range());
        // Columns begin at multiples of a power of two, or they would flicker as the view moves.
        let column = (axis.ticks_per_pixel * f64::from(MARK_WIDTH)) as u64;
        let column = 1 << column.max(1).ilog2();
        let mut mesh = Mesh::default();
        for (lane, &track) in self.timeline.tracks().iter().enumerate() {
            let rows = lane_rows(rect, lane).shrink(2.5);
            let mut marked = self.timeline.marked_ticks(track, in_view.clone());
            while let Some(tick) = marked.next() {
                let columns = Rangef::point(axis.x(tick as f64)).expand(MARK_WIDTH / 2.0);
                let mark = Rect::from_x_y_ranges(columns, rows);
                mesh.add_colored_rect(mark, theme::series_color(lane));
                let rest = (tick / column + 1) * column..=*in_view.end();
                marked = self.timeline.marked_ticks(track, rest);
            }
        }
        painter.add(mesh);
    }

    fn mark_at(&self, pointer: Pos2, rect: Rect, axis: Axis) -> Option<Target> {
        let mut tracks = self.timeline.tracks().iter().enumerate();
        let (lane, track) = tracks.find(|&(lane, _)| lane_rows(rect, lane).contains(pointer.y))?;
        let within = |from, to| {
            let ticks = axis.ticks(Rangef::new(from, to));
            self.timeline.marked_ticks(track, ticks)
        };
        let before = within(pointer.x - REACH, pointer.x).next_back();
        let after = within(pointer.x, pointer.x + REACH).next();
        let distance = |tick: &u64| (axis.x(*tick as f64) - pointer.x).abs();
        let near = before.into_iter().chain(after);
        let tick = near.min_by(|one, other| distance(one).total_cmp(&distance(other)))?;
        let lane = Some(lane);
        Some(Target { tick, lane })
    }

    /// Says what happened at a mark.
    fn describe(&self, ui: &Ui, response: &Response, axis: Axis, tick: u64, lane: usize) {
        let (context, layer) = (ui.ctx().clone(), ui.layer_id());
        // Under the strip and the line that follows it, so that it hides neither.
        let top = response.rect.bottom() + ui.spacing().interact_size.y;
        let anchor = PopupAnchor::Position(pos2(axis.x(tick as f64), top));
        Tooltip::always_open(context, layer, response.id, anchor).show(|ui| {
            theme::apply(ui);
            // Or it would stay as narrow as the first text that it showed.
            ui.set_max_width(TOOLTIP_WIDTH);
            let seconds = self.timestep.as_secs_f64() * tick as f64;
            ui.weak(format!("Tick {tick}, at {}", format_time(seconds, 2)));
            let track = self.timeline.tracks()[lane];
            let marks = self.timeline.marks(tick..=tick);
            for mark in marks.filter(|mark| mark.track == track) {
                ui.label(&mark.text);
                if mark.others > 0 {
                    ui.weak(format!("and {} more", mark.others));
                }
            }
        });
    }
}

/// Shows where a click would lead.
fn point_out(ui: &Ui, rect: Rect, axis: Axis, target: Target) {
    let (painter, x) = (ui.painter_at(rect), axis.x(target.tick as f64));
    if let Some(lane) = target.lane {
        let mark = Rect::from_x_y_ranges(x - 2.0..=x + 2.0, lane_rows(rect, lane).shrink(1.0));
        painter.rect_filled(mark, 1, theme::TEXT);
        ui.ctx().set_cursor_icon(CursorIcon::PointingHand);
    } else {
        let line = Stroke::new(1.0, theme::TEXT.gamma_multiply(0.4));
        painter.vline(x, rect.y_range(), line);
        ui.ctx().set_cursor_icon(CursorIcon::ResizeHorizontal);
    }
}

fn lane_rows(rect: Rect, lane: usize) -> Rangef {
    let top = rect.top() + RULER_HEIGHT + lane as f32 * LANE_HEIGHT;
    Rangef::new(top, top + LANE_HEIGHT)
}

/// What lies after it is dimmed.
fn paint_position(painter: &Painter, rect: Rect, x: f32) {
    let future = rect.with_min_x(x.clamp(rect.left(), rect.right()));
    painter.rect_filled(future, 3, theme::BACKGROUND.gamma_multiply(0.6));
    painter.vline(x, rect.y_range(), Stroke::new(1.5, theme::TEXT));
    let corners = [(-5.0, 0.0), (5.0, 0.0), (0.0, 7.0)];
    let handle = corners.map(|(right, down)| pos2(x + right, rect.top() + down));
    painter.add(Shape::convex_polygon(
        handle.into(),
        theme::TEXT,
        Stroke::NONE,
    ));
}
