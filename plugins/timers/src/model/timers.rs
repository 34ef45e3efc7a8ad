//! Which timers are due, and when each is due again.
//!
//! Start at [`wheel`], where timers wait. A [`wheel_set`] has the wheels of all clocks, the
//! [`due_queue`] puts what they yield in order, and [`recurrence`] gives each its next deadline. A
//! [`key_set`] lists those that have changed.

pub(crate) mod due_queue;
pub(crate) mod key_set;
pub(crate) mod recurrence;
pub(crate) mod wheel;
pub(crate) mod wheel_set;
