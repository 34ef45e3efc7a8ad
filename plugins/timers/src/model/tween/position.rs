//! Places on a timeline.

/// A place on a timeline: nanoseconds in the high bits, and *steps* in the low 32.
///
/// A part that takes no time, such as an event, is one step long. That gives parts at the same
/// instant an order, and adds nothing to the duration.
pub(crate) type Position = u128;

pub(super) const STEP_BITS: u32 = 32;
pub(super) const ALL_STEPS: Position = (1 << STEP_BITS) - 1;

/// The length of a timeline that repeats forever.
pub(crate) const ENDLESS: Position = Position::MAX;

/// The position at `nanos`, before anything that happens at that instant.
pub(crate) fn before(nanos: i64) -> Position {
    Position::from(nanos.max(0).unsigned_abs()) << STEP_BITS
}

/// The position `nanos` on from `position`, after everything that happens at that instant.
pub(crate) fn after(position: Position, nanos: i64) -> Position {
    position.saturating_add(before(nanos)) | ALL_STEPS
}

pub(crate) fn nanos(position: Position) -> i64 {
    (position >> STEP_BITS).try_into().unwrap_or(i64::MAX)
}

pub(crate) fn nanos_rounded_up(distance: Position) -> i64 {
    nanos(distance.saturating_add(ALL_STEPS))
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Direction {
    Forward,
    Backward,
}

impl Direction {
    pub(crate) fn reversed(self) -> Self {
        match self {
            Self::Forward => Self::Backward,
            Self::Backward => Self::Forward,
        }
    }
}
