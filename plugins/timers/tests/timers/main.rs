//! Timers and tweens, driven through a real `App` on a simulated clock.

mod clocks;
mod control;
mod firing;
mod game;
mod model;
mod saves;
mod tween_control;
mod tweens;
mod waking;
