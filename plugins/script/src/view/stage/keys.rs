//! Key bindings.

use bevy::{math::CompassQuadrant, prelude::*};

use super::StageAction;

const DIGITS: [KeyCode; 10] = [
    KeyCode::Digit1,
    KeyCode::Digit2,
    KeyCode::Digit3,
    KeyCode::Digit4,
    KeyCode::Digit5,
    KeyCode::Digit6,
    KeyCode::Digit7,
    KeyCode::Digit8,
    KeyCode::Digit9,
    KeyCode::Digit0,
];

/// The keys that control a [`ScriptStage`](crate::ScriptStage) while it is visible.
///
/// | Key | Action |
/// |---|---|
/// | Enter, Space | [`Confirm`](StageAction::Confirm) |
/// | Escape | [`Cancel`](StageAction::Cancel) |
/// | Arrows | [`Move`](StageAction::Move) |
/// | 1 to 9, 0 | [`Pick`](StageAction::Pick) |
/// | Backspace, Page Up | [`RollBack`](StageAction::RollBack) |
/// | A, K, B, S, L, T | Auto, skip, backlog, save, load, next language |
#[derive(Component, Reflect, Debug, Clone, PartialEq, Eq, Deref, DerefMut)]
#[reflect(Component, Default)]
#[type_path = "bevy_tickwork_script::view::input"]
pub struct StageKeys(pub Vec<(KeyCode, StageAction)>);

impl Default for StageKeys {
    fn default() -> Self {
        let named = [
            (KeyCode::Enter, StageAction::Confirm),
            (KeyCode::NumpadEnter, StageAction::Confirm),
            (KeyCode::Space, StageAction::Confirm),
            (KeyCode::Escape, StageAction::Cancel),
            (KeyCode::ArrowUp, StageAction::Move(CompassQuadrant::North)),
            (
                KeyCode::ArrowDown,
                StageAction::Move(CompassQuadrant::South),
            ),
            (KeyCode::ArrowLeft, StageAction::Move(CompassQuadrant::West)),
            (
                KeyCode::ArrowRight,
                StageAction::Move(CompassQuadrant::East),
            ),
            (KeyCode::Backspace, StageAction::RollBack),
            (KeyCode::PageUp, StageAction::RollBack),
            (KeyCode::KeyA, StageAction::Auto),
            (KeyCode::KeyK, StageAction::Skip),
            (KeyCode::KeyB, StageAction::Backlog),
            (KeyCode::KeyS, StageAction::Save),
            (KeyCode::KeyL, StageAction::Load),
            (KeyCode::KeyT, StageAction::NextLanguage),
        ];
        let picks = DIGITS.into_iter().zip((0..).map(StageAction::Pick));
        Self(named.into_iter().chain(picks).collect())
    }
}
