//! Runs without a window that show the game to be deterministic. A game of your own needs none of
//! this, but the [`sync_test`] is worth copying.

#![expect(clippy::print_stdout, reason = "the checks report on standard output")]

pub mod duel;
pub mod leave_out;
pub mod sync_test;
mod tally;
