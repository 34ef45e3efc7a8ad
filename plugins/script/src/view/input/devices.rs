//! Keys, clicks and the wheel, turned into [`StageInput`].

use bevy::{math::CompassQuadrant, prelude::*};

use crate::view::{ScriptStage, StageAction, StageInput, StageSystems, input::actions::Reader};
use crate::{ScriptRunner, ScriptWait};

pub(crate) fn plugin(app: &mut App) {
    app.register_type::<StageKeys>()
        .add_observer(click_stage)
        .add_observer(scroll_stage)
        .add_systems(Update, press_keys.in_set(StageSystems::Input));
}

/// The keys that control a [`ScriptStage`] while it is visible.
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
pub struct StageKeys(pub Vec<(KeyCode, StageAction)>);

impl Default for StageKeys {
    fn default() -> Self {
        use KeyCode::*;
        let named = [
            (Enter, StageAction::Confirm),
            (NumpadEnter, StageAction::Confirm),
            (Space, StageAction::Confirm),
            (Escape, StageAction::Cancel),
            (ArrowUp, StageAction::Move(CompassQuadrant::North)),
            (ArrowDown, StageAction::Move(CompassQuadrant::South)),
            (ArrowLeft, StageAction::Move(CompassQuadrant::West)),
            (ArrowRight, StageAction::Move(CompassQuadrant::East)),
            (Backspace, StageAction::RollBack),
            (PageUp, StageAction::RollBack),
            (KeyA, StageAction::Auto),
            (KeyK, StageAction::Skip),
            (KeyB, StageAction::Backlog),
            (KeyS, StageAction::Save),
            (KeyL, StageAction::Load),
            (KeyT, StageAction::NextLanguage),
        ];
        let digits = [
            Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8, Digit9, Digit0,
        ];
        let picks = digits.into_iter().zip((0..).map(StageAction::Pick));
        Self(named.into_iter().chain(picks).collect())
    }
}

fn press_keys(
    mut commands: Commands,
    keys: Res<ButtonInput<KeyCode>>,
    stages: Query<(
        Entity,
        &ScriptStage,
        &ScriptRunner,
        &StageKeys,
        &InheritedVisibility,
    )>,
) {
    for (stage, kind, runner, bindings, visibility) in &stages {
        // A conversation that is over leaves the keyboard to the game.
        let is_over = !kind.has_scenery() && runner.wait() == ScriptWait::Finished;
        if is_over || !visibility.get() {
            continue;
        }
        for &(_, action) in bindings.iter().filter(|(key, _)| keys.just_pressed(*key)) {
            commands.trigger(StageInput::new(stage, action));
        }
    }
}

/// Presses that no button took bubble up to the stage.
fn click_stage(press: On<Pointer<Press>>, mut commands: Commands, stages: Query<(), With<Reader>>) {
    let action = match press.button {
        PointerButton::Primary => StageAction::Advance,
        PointerButton::Secondary => StageAction::Cancel,
        PointerButton::Middle => return,
    };
    if stages.contains(press.entity) {
        commands.trigger(StageInput::new(press.entity, action));
    }
}

fn scroll_stage(scroll: On<Pointer<Scroll>>, mut commands: Commands, stages: Query<&Reader>) {
    if scroll.y > 0.0 && stages.get(scroll.entity).is_ok_and(Reader::sees_text) {
        commands.trigger(StageInput::new(scroll.entity, StageAction::Backlog));
    }
}
