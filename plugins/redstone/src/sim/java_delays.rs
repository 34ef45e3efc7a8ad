//! How many game ticks Java's components wait. Its two engines hand ticks to each other, and so
//! must agree.

/// Of a torch or a comparator.
pub(super) const GATE_DELAY: u8 = 2;
pub(super) const LAMP_OFF_DELAY: u8 = 4;
/// Both the wait for a pulse, and its length.
pub(super) const OBSERVER_DELAY: u8 = 2;
/// How long a torch that has burnt out stays dark.
pub(super) const BURNOUT_TICKS: u8 = 160;
