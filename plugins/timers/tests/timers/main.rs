//! Timers and tweens, driven through a real `App` on a simulated clock.

mod clocks;
mod control;
mod firing;
mod game;
mod model;
mod saves;
mod tween_angles;
mod tween_control;
mod tween_frame_rates;
mod tween_sharing;
mod tweens;
mod waking;
