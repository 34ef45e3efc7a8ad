//! How long a block takes to answer its input.

use std::fmt;

use bevy::reflect::Reflect;

/// How many game ticks a block takes to answer, from the tick in which its input changes.
///
/// A gate has answered when its output reaches what it feeds, a piston when its stroke is over, and
/// a dropper when it fires. So the delays along a line of blocks add up.
#[derive(Reflect, Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Delay {
    /// Always this many.
    Exactly(u8),
    /// It turns on at once, and takes this many to turn off, as a lamp does.
    ToTurnOff(u8),
    /// From the first to the second, according to when the change comes.
    Between(u8, u8),
}

impl Delay {
    /// No delay.
    pub const NONE: Self = Self::Exactly(0);
}

/// In game ticks: `4 gt`, `0 gt, off 4 gt` or `3-4 gt`.
impl fmt::Display for Delay {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exactly(ticks) => write!(f, "{ticks} gt"),
            Self::ToTurnOff(ticks) => write!(f, "0 gt, off {ticks} gt"),
            Self::Between(least, most) => write!(f, "{least}-{most} gt"),
        }
    }
}
