//! Keys, clicks and the wheel, turned into [`StageInput`].

use bevy::prelude::*;

use crate::{
    ScriptRunner, ScriptStage, ScriptWait, StageAction, StageInput, StageKeys,
    view::reader::ReaderState,
};

pub(crate) fn read_keys(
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
pub(super) fn read_click(
    press: On<Pointer<Press>>,
    mut commands: Commands,
    stages: Query<(), With<ReaderState>>,
) {
    if stages.contains(press.entity)
        && let Some(action) = StageAction::for_click(press.button)
    {
        commands.trigger(StageInput::new(press.entity, action));
    }
}

pub(super) fn read_wheel(
    scroll: On<Pointer<Scroll>>,
    mut commands: Commands,
    stages: Query<&ReaderState>,
) {
    if scroll.y > 0.0 && stages.get(scroll.entity).is_ok_and(ReaderState::sees_text) {
        commands.trigger(StageInput::new(scroll.entity, StageAction::Backlog));
    }
}
