//! Keys, clicks and the wheel, turned into [`StageInput`].

use std::iter;

use bevy::prelude::*;

use crate::{
    ScriptRunner, ScriptStage, ScriptWait, StageAction, StageInput, StageKeys,
    view::{reader::ReaderState, ui::StageFrame},
};

pub(crate) fn read_keys(
    mut commands: Commands,
    keys: Res<ButtonInput<KeyCode>>,
    stages: Query<(
        Entity,
        &ScriptStage,
        &ScriptRunner,
        &StageFrame,
        &StageKeys,
        &InheritedVisibility,
    )>,
) {
    for (stage, kind, runner, frame, bindings, visibility) in &stages {
        // A conversation that is over leaves the keyboard to the game.
        let is_over = !kind.has_scenery() && runner.wait() == ScriptWait::Finished;
        if is_over || frame.is_passive || !visibility.get() {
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

/// Leaves the pointer to whatever is behind a passive stage.
pub(crate) fn let_pointer_pass(
    mut commands: Commands,
    frames: Query<&StageFrame>,
    children: Query<&Children>,
    blocking: Query<(), (With<Node>, Without<Pickable>)>,
) {
    for frame in frames.iter().filter(|frame| frame.is_passive) {
        let nodes = iter::once(frame.root).chain(children.iter_descendants(frame.root));
        for node in nodes.filter(|&node| blocking.contains(node)) {
            commands.entity(node).try_insert(Pickable::IGNORE);
        }
    }
}
