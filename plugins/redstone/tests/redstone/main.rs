//! The crate as its users see it.

mod board;
#[cfg(feature = "cli")]
mod cli;
mod components;
mod corpus;
mod demos;
mod naive;
mod opening;
mod pistons;
mod plugin;
mod properties;
mod reading;
mod scenarios;
mod snapshots;
mod soup;
mod threads;
mod writing;
