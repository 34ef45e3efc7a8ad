//! The workbench with no window: its editor through actions, and its panels through their widgets.

mod app;
mod debugging;
mod editing;
mod seeing;
