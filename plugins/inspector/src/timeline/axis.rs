//! Which ticks are in view, and where on the screen each one is.

use std::ops::RangeInclusive;

use bevy_egui::egui::{InputState, Rangef, Ui};

/// The fewest ticks in view.
const MIN_SPAN: f64 = 16.0;
/// A shorter recording fills only a part of the width.
const MIN_WHOLE_SPAN: f64 = 256.0;
/// The share of the view that is kept on either side of the position, as that moves.
const MARGIN: f64 = 0.04;
const ZOOM_PER_SCROLLED_PIXEL: f32 = 0.008;

/// A stretch of time, in ticks.
#[derive(Debug, Clone, Copy, PartialEq)]
struct Stretch {
    start: f64,
    span: f64,
}

impl Stretch {
    fn whole(ticks: &RangeInclusive<u64>) -> Self {
        Self {
            start: *ticks.start() as f64,
            span: ((ticks.end() - ticks.start()) as f64).max(MIN_WHOLE_SPAN),
        }
    }

    /// `None` if it is no less than the whole.
    fn within(self, ticks: &RangeInclusive<u64>) -> Option<Self> {
        let (first, last) = (*ticks.start() as f64, *ticks.end() as f64);
        let start = self.start.min(last - self.span).max(first);
        (self.span < Self::whole(ticks).span).then_some(Self { start, ..self })
    }
}

/// The part of the recording that is in view.
#[derive(Debug, Default)]
pub(crate) struct Zoom {
    /// `None` for all of it.
    part: Option<Stretch>,
    /// The position when it was last seen. The view follows only when that changes.
    followed: u64,
}

impl Zoom {
    /// With that many ticks in view.
    #[cfg(feature = "workbench")]
    pub fn showing(span: f64) -> Self {
        let part = Some(Stretch { start: 0.0, span });
        Self { part, followed: 0 }
    }

    pub fn is_zoomed(&self) -> bool {
        self.part.is_some()
    }

    /// Magnifies by `factor`, and leaves the tick `pivot` where it is.
    pub fn scale(&mut self, factor: f64, pivot: f64, ticks: &RangeInclusive<u64>) {
        let before = self.stretch(ticks);
        let span = (before.span / factor).max(MIN_SPAN);
        let start = pivot - (pivot - before.start) * span / before.span;
        self.part = Stretch { start, span }.within(ticks);
    }

    #[cfg(feature = "workbench")]
    pub fn show_all(&mut self) {
        self.part = None;
    }

    /// Moves the view on by a `share` of its width.
    pub fn pan(&mut self, share: f64) {
        if let Some(part) = &mut self.part {
            part.start += share * part.span;
        }
    }

    /// The wheel and a pinch zoom about the pointer, which is at `x`, and a sideways scroll pans.
    pub fn follow_wheel(&mut self, ui: &Ui, pixels: Rangef, x: f32, ticks: &RangeInclusive<u64>) {
        // Taken, so that a scroll area around the view stays where it is.
        let scroll = ui.input_mut(|input| std::mem::take(&mut input.smooth_scroll_delta));
        let factor = (scroll.y * ZOOM_PER_SCROLLED_PIXEL).exp() * ui.input(InputState::zoom_delta);
        let pivot = self.axis(ticks, pixels).tick(x);
        if factor != 1.0 {
            self.scale(factor.into(), pivot, ticks);
        }
        self.pan((-scroll.x / pixels.span().max(1.0)).into());
    }

    pub fn follow(&mut self, position: u64) {
        if std::mem::replace(&mut self.followed, position) != position
            && let Some(Stretch { start, span }) = &mut self.part
        {
            let position = position as f64;
            *start = start.clamp(position - *span * (1.0 - MARGIN), position - *span * MARGIN);
        }
    }

    /// Lays the view out over `pixels`.
    pub fn axis(&mut self, ticks: &RangeInclusive<u64>, pixels: Rangef) -> Axis {
        self.part = self.part.and_then(|part| part.within(ticks));
        let Stretch { start, span } = self.stretch(ticks);
        Axis {
            start,
            pixels,
            ticks_per_pixel: span / f64::from(pixels.span().max(1.0)),
        }
    }

    fn stretch(&self, ticks: &RangeInclusive<u64>) -> Stretch {
        self.part.unwrap_or_else(|| Stretch::whole(ticks))
    }
}

/// Converts between ticks and the screen's x.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Axis {
    start: f64,
    pub pixels: Rangef,
    pub ticks_per_pixel: f64,
}

impl Axis {
    pub fn x(&self, tick: f64) -> f32 {
        self.pixels.min + ((tick - self.start) / self.ticks_per_pixel) as f32
    }

    pub fn tick(&self, x: f32) -> f64 {
        self.start + f64::from(x - self.pixels.min) * self.ticks_per_pixel
    }

    /// The whole ticks that lie within `pixels`.
    pub fn ticks(&self, pixels: Rangef) -> RangeInclusive<u64> {
        self.tick(pixels.min).ceil() as u64..=self.tick(pixels.max) as u64
    }
}
