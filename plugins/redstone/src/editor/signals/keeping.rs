//! Names come with a build, count as work that is unsaved, and go where their blocks are moved.

use bevy::prelude::*;

use crate::{
    BlockMove, Build, Notice, OpenBuild, RedstoneEditor, SignalId, Signals,
    editor::{
        EditorSystems,
        editing::BlocksMoved,
        file_events::{Amended, Started},
    },
};

pub(super) fn plugin(app: &mut App) {
    app.register_required_components::<RedstoneEditor, Kept>()
        .add_observer(take_from_build)
        .add_observer(follow_blocks)
        // For a game that changes the component itself.
        .add_systems(Update, note_change.in_set(EditorSystems::Input));
}

#[derive(Component, Default)]
pub(super) struct Kept {
    /// As the editor's file last heard of them.
    known: Signals,
    /// The moves that have not been taken back, the latest last.
    moves: Vec<Move>,
}

struct Move {
    way: BlockMove,
    /// The signals that it left alone, though the way back would not.
    bystanders: Vec<SignalId>,
}

fn take_from_build(
    started: On<Started>,
    mut editors: Query<(&mut RedstoneEditor, &mut Signals, &mut Kept, &OpenBuild)>,
) {
    let Ok((mut editor, mut signals, mut kept, open)) = editors.get_mut(started.entity) else {
        return;
    };
    signals.clear();
    signals.add_numbered(open.build().into_iter().flat_map(Build::signals).cloned());
    (kept.known, kept.moves) = (signals.clone(), Vec::new());
    if let Some(cause) = open.build().and_then(Build::signals_error) {
        let problem = format!("The build's names cannot be read, as {cause}. Saving keeps them.");
        editor.report(Notice::Problem(problem));
    }
}

pub(super) fn note_change(
    mut commands: Commands,
    mut editors: Query<(Entity, &Signals, &mut Kept), Changed<Signals>>,
) {
    for (entity, signals, mut kept) in &mut editors {
        if *signals != kept.known {
            kept.known = signals.clone();
            commands.trigger(Amended { entity });
        }
    }
}

fn follow_blocks(moved: On<BlocksMoved>, mut editors: Query<(&mut Signals, &mut Kept)>) {
    let Ok((mut signals, mut kept)) = editors.get_mut(moved.entity) else {
        return;
    };
    let way = moved.way;
    let undone = kept
        .moves
        .pop_if(|last| moved.is_from_history && last.way == way.inverse());
    let stays = |id| {
        undone
            .as_ref()
            .is_some_and(|it| it.bystanders.contains(&id))
    };
    let follow = |pos| {
        if way.source().contains(pos) {
            way.apply(pos)
        } else {
            pos
        }
    };

    let mut bystanders = Vec::new();
    for (id, signal) in signals.clone().iter().filter(|&(id, _)| !stays(id)) {
        let new = signal.moved(follow);
        // A signal cannot have a cell twice, so one that is moved onto itself stays.
        let has_moved = new != *signal && signals.replace(signal.name(), new).is_ok();
        if !has_moved && signal.cells().iter().any(|&pos| way.target().contains(pos)) {
            bystanders.push(id);
        }
    }
    if undone.is_none() {
        kept.moves.push(Move { way, bystanders });
    }
}
