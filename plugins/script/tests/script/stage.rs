//! The stage as a reader meets it: laid out by Bevy UI and driven by keys and clicks, with no GPU.

mod appearance;
mod fonts;
mod pictures;
mod reading;
mod resuming;
mod rewinding;
mod skipping;
mod test_app;
mod text;
mod whole_game;
