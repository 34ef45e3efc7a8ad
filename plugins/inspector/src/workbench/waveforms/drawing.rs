//! The picture of the waveforms. Its cost follows its width, however many changes are in view.

use std::{ops::RangeInclusive, sync::Arc};

use bevy_egui::egui::{
    Align2, Color32, FontId, Galley, Painter, Rangef, Rect, Shape, Stroke, pos2,
    text::{LayoutJob, TextWrapping},
    vec2,
};
use bevy_tickwork_redstone::{Debugger, Radix, Signal, SignalId};

use crate::{theme, timeline::axis::Axis};

const SMALL: FontId = FontId::proportional(10.5);
const NAME: FontId = FontId::proportional(12.5);
const VALUE: FontId = FontId::monospace(11.0);
/// A value that lasts for fewer points than this is drawn as a blur with its neighbours.
const MIN_WIDTH: f32 = 2.5;
/// How far a lozenge's points stick out.
const SLANT: f32 = 3.0;

pub(super) struct Plot<'a> {
    /// With the ruler.
    pub area: Rect,
    pub axis: Axis,
    pub debugger: &'a Debugger,
}

impl Plot<'_> {
    fn x(&self, tick: u64) -> f32 {
        self.axis.x(tick as f64)
    }

    /// The recorded ticks that can be seen, even in part.
    fn ticks(&self) -> RangeInclusive<u64> {
        let (first, latest) = self.debugger.ticks().into_inner();
        let [left, right] = [self.area.left(), self.area.right()].map(|x| self.axis.tick(x) as u64);
        left.max(first)..=right.min(latest)
    }

    /// Goes through the ticks that `first` finds, but for those too close to tell apart.
    fn each_mark(&self, first: impl Fn(RangeInclusive<u64>) -> Option<u64>, paint: impl Fn(f32)) {
        let (mut from, last) = self.ticks().into_inner();
        while let Some(tick) = first(from..=last) {
            paint(self.x(tick));
            from = (self.axis.tick(self.x(tick) + 2.0 * MIN_WIDTH) as u64).max(tick + 1);
        }
    }

    /// The background, with tick numbers and the user's edits above `bottom`.
    pub fn paint_ruler(&self, painter: &Painter, bottom: f32) {
        let (painter, area) = (painter.with_clip_rect(self.area), self.area);
        painter.rect_filled(area, 3, theme::BACKGROUND);
        painter.hline(area.x_range(), bottom, Stroke::new(1.0, theme::BORDER));
        let [left, right] = [area.left(), area.right()].map(|x| self.axis.tick(x) as u64);
        let label_width = 30.0 + 6.0 * f64::from(right.max(1).ilog10() + 1);
        let step = round_step(label_width * self.axis.ticks_per_pixel);
        let (cursor, _) = self.flag(&painter, self.debugger.tick());
        for tick in (left / step..=right / step).map(|count| count * step) {
            let (x, line) = (self.x(tick), theme::BORDER.gamma_multiply(0.55));
            painter.vline(x, area.y_range(), Stroke::new(1.0, line));
            let label = painter.layout_no_wrap(tick.to_string(), SMALL, theme::MUTED);
            let room = Rect::from_min_size(pos2(x + 3.0, area.top() + 2.0), label.size());
            // Part of a number would be taken for all of it.
            if area.contains_rect(room) && !cursor.intersects(room) {
                painter.galley(room.min, label, theme::MUTED);
            }
        }
        let paint = |x| _ = painter.add(arrowhead(x, bottom - 6.0, theme::series_color(1)));
        self.each_mark(|ticks| self.debugger.first_edit(ticks), paint);
    }

    /// A signal's values, and where its breakpoints are hit.
    pub fn paint_trace(&self, painter: &Painter, row: Rangef, id: SignalId, signal: &Signal) {
        let Some(trace) = self.debugger.trace(id) else {
            return;
        };
        let (painter, band) = (painter.with_clip_rect(self.area), row.shrink(3.0));
        let color = theme::series_color(if signal.width() == 1 { 0 } else { 3 });
        let (first, last) = self.ticks().into_inner();
        let mut from = first.max(trace.start().unwrap_or(first));
        while let Some(value) = trace.value_at(from).filter(|_| from <= last) {
            let change = trace.changes(from + 1..=last).next();
            let mut until = change.map_or(last + 1, |(tick, _)| tick);
            let mut rect = Rect::from_x_y_ranges(self.x(from)..=self.x(until), band);
            if change.is_none() {
                // The latest value holds until something changes it.
                rect.max.x = self.area.right() + 2.0 * SLANT;
            }
            if rect.width() < MIN_WIDTH {
                let blurred = self.axis.tick(rect.left() + MIN_WIDTH) as u64;
                let last_change = trace.changes(until..=blurred).next_back();
                until = last_change.map_or(until, |(tick, _)| tick);
                rect.max.x = self.x(until).max(rect.left() + 1.0);
                painter.rect_filled(rect, 0, color.gamma_multiply(0.7));
            } else if signal.width() == 1 {
                paint_level(&painter, rect, value == 1, change.is_some(), color);
            } else {
                paint_lozenge(&painter, rect, signal, value, color);
            }
            from = until;
        }
        for (breakpoint, is_enabled) in self.debugger.breakpoints() {
            if is_enabled && breakpoint.signal == id {
                let paint = |x| _ = painter.add(arrowhead(x, row.min, theme::RED));
                self.each_mark(|ticks| breakpoint.hits(trace, ticks).next(), paint);
            }
        }
    }

    pub fn dim_unrecorded(&self, painter: &Painter) {
        let end = self.x(self.debugger.ticks().end() + 1);
        let unknown = self.area.with_min_x(self.area.x_range().clamp(end));
        painter.rect_filled(unknown, 3, theme::BACKGROUND.gamma_multiply(0.6));
    }

    /// The present tick.
    pub fn paint_cursor(&self, painter: &Painter) {
        let color = self.debugger.hit().map_or(theme::ACCENT, |_| theme::RED);
        self.paint_flag(painter, self.debugger.tick(), color);
    }

    /// Where a click would lead.
    pub fn paint_pointer(&self, painter: &Painter, tick: u64) {
        if tick != self.debugger.tick() {
            self.paint_flag(painter, tick, theme::MUTED);
        }
    }

    fn paint_flag(&self, painter: &Painter, tick: u64, color: Color32) {
        let (painter, (flag, label)) =
            (painter.with_clip_rect(self.area), self.flag(painter, tick));
        painter.vline(self.x(tick), self.area.y_range(), Stroke::new(1.0, color));
        painter.rect_filled(flag, 3, color);
        painter.galley(flag.center() - label.size() / 2.0, label, theme::BACKGROUND);
    }

    /// The place of a tick's number. That of a tick which is out of view is at the edge, and points
    /// the way.
    fn flag(&self, painter: &Painter, tick: u64) -> (Rect, Arc<Galley>) {
        let x = self.x(tick);
        let text = if x < self.area.left() {
            format!("‹ {tick}")
        } else if x > self.area.right() {
            format!("{tick} ›")
        } else {
            tick.to_string()
        };
        let label = painter.layout_no_wrap(text, SMALL, theme::BACKGROUND);
        let size = label.size() + vec2(8.0, 2.0);
        let left = (x - size.x / 2.0).min(self.area.right() - size.x);
        let corner = pos2(left.max(self.area.left()), self.area.top());
        (Rect::from_min_size(corner, size), label)
    }
}

/// The least of 1, 2, 5, 10, 20 and so on that is at least `ticks`.
fn round_step(ticks: f64) -> u64 {
    let decade = 10_u64.pow((ticks as u64).max(1).ilog10());
    let mut steps = [1, 2, 5].into_iter().map(|step| step * decade);
    steps.find(|&it| it as f64 >= ticks).unwrap_or(10 * decade)
}

fn arrowhead(x: f32, top: f32, color: Color32) -> Shape {
    let corners = vec![pos2(x - 3.5, top), pos2(x + 3.5, top), pos2(x, top + 6.0)];
    Shape::convex_polygon(corners, color, Stroke::NONE)
}

fn paint_level(painter: &Painter, rect: Rect, is_on: bool, ends_in_edge: bool, color: Color32) {
    let stroke = Stroke::new(1.0, color);
    if is_on {
        painter.rect_filled(rect, 0, color.gamma_multiply(0.18));
    }
    let y = if is_on { rect.top() } else { rect.bottom() };
    painter.hline(rect.x_range(), y, stroke);
    if ends_in_edge {
        painter.vline(rect.right(), rect.y_range(), stroke);
    }
}

fn paint_lozenge(painter: &Painter, rect: Rect, signal: &Signal, value: u64, color: Color32) {
    let body = rect.shrink2(vec2(SLANT.min(rect.width() / 2.5), 0.0));
    let corners = vec![
        rect.left_center(),
        body.left_top(),
        body.right_top(),
        rect.right_center(),
        body.right_bottom(),
        body.left_bottom(),
    ];
    let fill = color.gamma_multiply(0.14);
    painter.add(Shape::convex_polygon(
        corners,
        fill,
        Stroke::new(1.0, color),
    ));
    let room = body.intersect(painter.clip_rect()).shrink2(vec2(1.0, 0.0));
    if room.width() > 7.0 {
        let digit = painter
            .layout_no_wrap("0".to_owned(), VALUE, color)
            .size()
            .x;
        let text = shortened(signal, value, (room.width() / digit) as usize);
        paint_text(painter, room, Align2::LEFT_CENTER, text, VALUE, theme::TEXT);
    }
}

/// A value in so many characters: in hex if its bits do not fit, or else by its lowest digits.
fn shortened(signal: &Signal, value: u64, room: usize) -> String {
    let mut text = signal.format(value);
    if text.len() > room && signal.radix() == Radix::Binary {
        text = Radix::Hex.format(value, signal.width());
    }
    if text.len() > room {
        text.replace_range(..text.len() - room.saturating_sub(1), "…");
    }
    text
}

/// A breakpoint in the margin: filled if it is enabled, and grey if there is none.
pub(super) fn paint_dot(painter: &Painter, rect: Rect, is_armed: bool, is_marked: bool) {
    let fill = theme::RED.gamma_multiply(f32::from(is_armed));
    let edge = if is_marked { theme::RED } else { theme::MUTED };
    painter.circle(rect.center(), 4.0, fill, Stroke::new(1.2, edge));
}

/// The name keeps a third of the width, however long the value.
pub(super) fn paint_name(
    painter: &Painter,
    rect: Rect,
    name: &str,
    value: &str,
    is_selected: bool,
) {
    let rect = rect.with_max_x(rect.right() - 6.0);
    let right = rect.with_min_x(rect.left() + 0.35 * rect.width());
    let value = paint_text(
        painter,
        right,
        Align2::RIGHT_CENTER,
        value.to_owned(),
        VALUE,
        theme::ACCENT,
    );
    let color = if is_selected {
        theme::ACCENT
    } else {
        theme::TEXT
    };
    let left = rect.with_max_x(value.left() - 4.0);
    paint_text(
        painter,
        left,
        Align2::LEFT_CENTER,
        name.to_owned(),
        NAME,
        color,
    );
}

/// Text that does not fit ends in an ellipsis, so that part of a number is not taken for all of it.
fn paint_text(
    painter: &Painter,
    room: Rect,
    align: Align2,
    text: String,
    font: FontId,
    color: Color32,
) -> Rect {
    let mut job = LayoutJob::simple_singleline(text, font, color);
    job.wrap = TextWrapping::truncate_at_width(room.width());
    let galley = painter.layout_job(job);
    let rect = align.align_size_within_rect(galley.size(), room);
    painter.galley(rect.min, galley, color);
    rect
}

#[cfg(test)]
mod tests {
    use bevy_tickwork_redstone::BlockPos;

    use super::*;

    #[test]
    fn a_narrow_value_keeps_its_low_end() {
        let cells = (0..8).map(|x| BlockPos::new(x, 0, 0));
        let signal = Signal::new("a", cells).unwrap().with_radix(Radix::Binary);
        let texts = [10, 9, 3, 0].map(|room| shortened(&signal, 0x2A, room));
        assert_eq!(texts, ["0b00101010", "0x2A", "…2A", "…"]);
    }
}
