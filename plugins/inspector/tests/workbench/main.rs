//! The workbench with no window: its editor through actions, and its panels through their widgets.

mod app;
mod block;
mod building;
mod console;
mod controls;
mod debugging;
mod editing;
mod files;
mod seeing;
mod selections;
mod signals;
