//! The crate as its users see it.

mod blocks;
mod board;
mod checkpoints;
#[cfg(feature = "cli")]
mod cli;
mod components;
mod converting;
mod corpus;
mod demos;
mod editions;
mod game;
mod keeping;
mod limits;
mod machines;
mod mechanics;
mod naive;
mod opening;
mod pistons;
mod plugin;
mod properties;
mod reading;
mod reloading;
mod restoring;
mod rewinding;
mod samples;
mod saving;
mod scenarios;
mod scenes;
mod snapshots;
mod soup;
mod threads;
mod ticking;
mod trees;
mod versions;
mod workshop;
mod writing;
