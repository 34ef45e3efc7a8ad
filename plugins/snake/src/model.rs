//! The game as plain Rust: all that a bot or a tool needs, with no `App`.
//!
//! Start at [`board`], a position that moves on by its [`rules`]. A [`game`] adds seeded food, and
//! a [`replay`] adds history. A [`controller`] steers each snake, for a player or a [`bot`].

pub(crate) mod board;
pub(crate) mod bot;
pub(crate) mod controller;
pub(crate) mod game;
pub(crate) mod geometry;
pub(crate) mod map;
pub(crate) mod replay;
pub(crate) mod rules;
pub(crate) mod scores;
pub(crate) mod sound;
