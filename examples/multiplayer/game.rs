//! All that decides the match. It runs in [`GgrsSchedule`], and keeps to three rules:
//!
//! 1. Its state is in the plugins, or in types that are registered with `save_resource` or
//!    `save_component`. No `Local` and no Bevy `State` remembers anything.
//! 2. It learns of the world outside only through the players' [`input`].
//! 3. Its systems have a place among the [`TickSystems`].
//!
//! The [`story`] runs the match, and calls for each [`round`]. That is played in the [`arena`],
//! whose gates the [`clockwork`] moves.

pub mod arena;
pub mod clockwork;
pub mod input;
pub mod round;
pub mod story;

use bevy::prelude::*;
use bevy_ggrs::GgrsSchedule;
use bevy_tickwork::TickSystems;

pub fn plugin(app: &mut App) {
    app.add_plugins((
        arena::plugin,
        clockwork::plugin,
        input::plugin,
        round::plugin,
        story::plugin,
    ))
    .add_systems(
        GgrsSchedule,
        (
            (input::apply, story::go_on_when_ready)
                .chain()
                .after(TickSystems::Begin)
                .before(TickSystems::Timers),
            round::judge
                .after(TickSystems::Redstone)
                .before(TickSystems::End),
        ),
    );
}

/// A player. As a number, it is both the index of their snake and their handle in GGRS.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Green,
    Blue,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Green, Self::Blue];

    pub fn other(self) -> Self {
        Self::BOTH[1 - self as usize]
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Green => "Green",
            Self::Blue => "Blue",
        }
    }
}
