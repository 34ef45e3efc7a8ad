pub(super) mod backlog;
pub(super) mod navigation;
pub(super) mod slots;
