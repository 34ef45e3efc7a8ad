//! Actions, and the keys and buttons that they are bound to.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::Heading;

/// What a key, button or swipe asks for.
///
/// It is also an event, so an input system of your own can trigger it.
#[derive(Event, Reflect, Serialize, Deserialize, Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum SnakeAction {
    /// Turns a player's snake. On the title screen, chooses the level.
    Steer {
        /// Counts the snakes that players steer, and starts again after the last: with one player,
        /// every number is theirs.
        player: usize,
        /// The new direction.
        heading: Heading,
    },
    /// Starts, resumes, or accepts a name.
    Confirm,
    /// Pauses or resumes.
    Pause,
    /// Starts again.
    Restart,
    /// Pauses, or leaves for the title screen.
    Back,
    /// Replays a game that is over.
    Replay,
}

/// What the keys and gamepad buttons do.
///
/// They are read only while a game is on show, and are never taken from the rest of the app.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_tickwork_snake::*;
/// let mut controls = SnakeControls::default();
/// controls.keys.retain(|(key, _)| *key != KeyCode::Escape);
/// controls.rebind(SnakeAction::Pause, KeyCode::Tab);
/// assert_eq!(controls.key_for(SnakeAction::Pause), Some(KeyCode::Tab));
/// ```
#[derive(Resource, Reflect, Serialize, Deserialize, Debug, Clone, PartialEq)]
// Opaque, as a scene that is applied field by field cannot shorten a list.
#[reflect(
    opaque,
    Resource,
    Default,
    Clone,
    Debug,
    PartialEq,
    Serialize,
    Deserialize
)]
#[non_exhaustive]
pub struct SnakeControls {
    /// Turn this off while the app needs the keys and gamepads for something else.
    pub enabled: bool,
    /// By default the arrows and the keypad steer player 0, and WASD player 1. Enter or Space
    /// confirms, P pauses, R restarts, Escape goes back and V replays.
    pub keys: Vec<(KeyCode, SnakeAction)>,
    /// Each gamepad adds its own number, from 0, to the `player` that a button steers. The left
    /// stick steers too.
    pub buttons: Vec<(GamepadButton, SnakeAction)>,
    /// How far a finger or mouse must drag across the view to steer, in logical pixels, or `None`
    /// for no swipes.
    pub swipe_distance: Option<f32>,
    /// Whether a player's game pauses when the window loses focus.
    pub pause_when_unfocused: bool,
}

impl SnakeControls {
    /// Makes `key` the only key for `action`, and takes it from any other.
    pub fn rebind(&mut self, action: SnakeAction, key: KeyCode) {
        self.keys
            .retain(|&(bound_key, bound_action)| bound_key != key && bound_action != action);
        self.keys.push((key, action));
    }

    /// The first key for `action`, which is the one that the menus name.
    pub fn key_for(&self, action: SnakeAction) -> Option<KeyCode> {
        let &(key, _) = self.keys.iter().find(|&&(_, bound)| bound == action)?;
        Some(key)
    }
}

impl Default for SnakeControls {
    fn default() -> Self {
        use {GamepadButton as Pad, KeyCode as Key, SnakeAction as Action};

        fn steering<T>(player: usize, inputs: [T; 4]) -> impl Iterator<Item = (T, Action)> {
            inputs
                .into_iter()
                .zip(Heading::ALL.map(|heading| Action::Steer { player, heading }))
        }

        Self {
            enabled: true,
            keys: steering(
                0,
                [
                    Key::ArrowUp,
                    Key::ArrowRight,
                    Key::ArrowDown,
                    Key::ArrowLeft,
                ],
            )
            .chain(steering(
                0,
                [Key::Numpad8, Key::Numpad6, Key::Numpad2, Key::Numpad4],
            ))
            .chain(steering(1, [Key::KeyW, Key::KeyD, Key::KeyS, Key::KeyA]))
            .chain([
                (Key::Enter, Action::Confirm),
                (Key::Space, Action::Confirm),
                (Key::KeyP, Action::Pause),
                (Key::KeyR, Action::Restart),
                (Key::Escape, Action::Back),
                (Key::KeyV, Action::Replay),
            ])
            .collect(),
            buttons: steering(
                0,
                [Pad::DPadUp, Pad::DPadRight, Pad::DPadDown, Pad::DPadLeft],
            )
            .chain([
                (Pad::South, Action::Confirm),
                (Pad::Start, Action::Pause),
                (Pad::Select, Action::Restart),
                (Pad::East, Action::Back),
                (Pad::North, Action::Replay),
            ])
            .collect(),
            swipe_distance: Some(24.0),
            pause_when_unfocused: true,
        }
    }
}
