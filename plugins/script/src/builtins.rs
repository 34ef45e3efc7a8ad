//! The commands and functions that every script has.

mod commands;

pub(crate) use self::commands::{BadArgument, Effect, Layer, Reveal};
