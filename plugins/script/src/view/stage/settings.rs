//! Speeds and volumes.

use std::time::Duration;

use bevy::prelude::*;

/// A reader's preferences for a [`ScriptStage`](crate::ScriptStage).
#[derive(Component, Reflect, Debug, Clone, PartialEq)]
#[reflect(Component, Default)]
#[type_path = "bevy_tickwork_script::view::stage"]
#[non_exhaustive]
pub struct StageSettings {
    /// How long each character takes to type: 20 ms. Zero shows a line at once.
    pub typing_interval: Duration,
    /// How long auto leaves any line up once it is typed: 1 s.
    pub auto_delay: Duration,
    /// What each character of the line adds to that: 30 ms.
    pub auto_delay_per_character: Duration,
    /// Whether skip goes on through lines that have never been read. Off by default.
    pub skip_unread: bool,
    /// Whether menu items whose condition fails are greyed out, rather than left out as by default.
    pub show_unavailable: bool,
    /// The loudness of music, where 1 is as recorded: 0.6.
    pub music_volume: f32,
    /// The loudness of sounds: 1.
    pub sound_volume: f32,
}

impl Default for StageSettings {
    fn default() -> Self {
        Self {
            typing_interval: Duration::from_millis(20),
            auto_delay: Duration::from_secs(1),
            auto_delay_per_character: Duration::from_millis(30),
            skip_unread: false,
            show_unavailable: false,
            music_volume: 0.6,
            sound_volume: 1.0,
        }
    }
}
