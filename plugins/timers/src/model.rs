//! The arithmetic of timers and tweens, as plain Rust. Nothing here knows of entities or reads the
//! time.
//!
//! Lengths are a [`span`] and pass on a [`clock`]. [`timers`] and [`tween`] build on those two.

pub(crate) mod clock;
pub(crate) mod span;
pub(crate) mod timers;
pub(crate) mod tween;

/// The order in which timers and tweens were started, which settles ties between them.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct StartOrder(u64);

impl StartOrder {
    /// Comes before every timer and tween.
    pub(crate) const NONE: Self = Self(0);

    #[inline]
    pub(crate) fn next(self) -> Self {
        Self(self.0 + 1)
    }
}

/// For the fields that a stored form leaves out. In a tuple, only the last can be.
pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
