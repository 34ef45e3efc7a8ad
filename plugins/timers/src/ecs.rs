pub(crate) mod action;
pub(crate) mod commands;
pub(crate) mod driver;
pub(crate) mod save;
pub(crate) mod timed_event;
pub(crate) mod timers;
pub(crate) mod tween;
