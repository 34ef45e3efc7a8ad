//! Timers and tweens, driven through a real `App` on a simulated clock.

mod clocks;
mod control;
mod firing;
mod reference;
mod saves;
mod test_app;
mod tweens;
mod waking;
