pub(super) mod actions;
pub(super) mod devices;
