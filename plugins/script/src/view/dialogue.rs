pub(super) mod advance;
pub(super) mod menu;
pub(super) mod message;
pub(super) mod notice;
pub(super) mod read_lines;
pub(super) mod toolbar;
pub(super) mod typewriter;
