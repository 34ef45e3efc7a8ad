//! A copy of the track that a tween is in, so that most frames need not walk its timeline.

use bevy::prelude::*;

use super::{
    Tweenable,
    place::TransformField,
    timeline::{self, Facing, Position},
};

/// A straight way for a transform's translation or scale.
#[derive(Clone, Copy)]
pub(crate) struct Line {
    field: fn(&mut Transform) -> &mut Vec3,
    start: Vec3,
    end: Vec3,
}

impl Line {
    pub(super) fn new(field: TransformField, start: Vec3, end: Vec3) -> Option<Self> {
        let field: fn(&mut Transform) -> &mut Vec3 = match field {
            TransformField::Translation => |transform| &mut transform.translation,
            TransformField::Scale => |transform| &mut transform.scale,
            TransformField::Rotation | TransformField::Angle => return None,
        };
        Some(Self { field, start, end })
    }
}

/// A part of a timeline in which one track alone moves, along a [`Line`].
#[derive(Clone, Copy)]
pub(super) struct Stride {
    begins: Position,
    nanos: i64,
    line: Line,
    ease: Option<EaseFunction>,
    facing: Facing,
}

impl Stride {
    pub(super) fn new(length: Position, line: Line, ease: Option<EaseFunction>) -> Self {
        Self {
            begins: 0,
            nanos: timeline::nanos(length),
            line,
            ease,
            facing: Facing::Forward,
        }
    }

    pub(super) fn delayed(self, delay: Position) -> Self {
        Self {
            begins: self.begins + delay,
            ..self
        }
    }

    /// As it is on the way back of a yoyo that ends at `end`.
    pub(super) fn mirrored(self, end: Position) -> Self {
        Self {
            begins: end - self.ends(),
            facing: self.facing.reversed(),
            ..self
        }
    }

    /// Its two ends are left out, as there a track writes exact values and others may have a say.
    #[inline]
    pub(super) fn contains(&self, at: Position) -> bool {
        self.begins < at && at < self.ends()
    }

    /// Writes exactly what the timeline would.
    #[inline]
    pub(super) fn show(&self, at: Position, transform: &mut Transform) {
        let within = match self.facing {
            Facing::Forward => at - self.begins,
            Facing::Backward => self.ends() - at,
        };
        let t = timeline::eased(timeline::nanos(within), self.nanos, self.ease);
        *(self.line.field)(transform) = self.line.start.tween_to(&self.line.end, t);
    }

    #[inline]
    fn ends(&self) -> Position {
        self.begins.saturating_add(timeline::before(self.nanos))
    }
}
