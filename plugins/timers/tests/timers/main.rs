//! Timers and tweens, driven through a real `App` on a simulated clock.

mod clocks;
mod control;
mod firing;
mod holds;
mod reference;
mod saved_actions;
mod saved_game;
mod saves;
mod scenes;
mod schedules;
mod snapshots;
mod test_app;
mod tweens;
mod waking;
