//! Names come with a build, count as work that is unsaved, and go where their blocks are moved.

use bevy::{platform::collections::HashMap, prelude::*};

use super::naming::SignalNaming;
use crate::{
    BlockMove, BlockPos, Build, Circuit, Notice, OpenBuild, RedstoneEditor, Signal, SignalId,
    Signals,
    editor::{
        EditorSystems,
        editing::BlocksMoved,
        file_events::{Amended, Started},
        files::EditorFile,
    },
};

pub(super) fn plugin(app: &mut App) {
    app.register_required_components::<RedstoneEditor, Kept>()
        .add_observer(go_with_circuit)
        .add_observer(take_from_build)
        .add_observer(follow_blocks)
        // For a game that changes the components itself.
        .add_systems(
            Update,
            (notice_assignment, note_change)
                .chain()
                .in_set(EditorSystems::Input),
        );
}

#[derive(Component, Default)]
pub(super) struct Kept {
    /// As the editor's file last heard of them.
    known: Signals,
    /// The moves that have not been taken back, the latest last.
    moves: Vec<Move>,
    /// Whether the editor has met the circuit that was last inserted.
    has_circuit: bool,
}

impl Kept {
    /// In the next circuit, the names would stand for other blocks.
    fn leave_circuit(&mut self, signals: &mut Signals, naming: &mut SignalNaming) {
        naming.note_losses(signals, &Signals::default());
        signals.clear();
        self.moves.clear();
    }
}

struct Move {
    way: BlockMove,
    /// The cells before and after it of each signal in its two boxes, as the way back alone cannot
    /// tell a cell that was moved from one that was covered.
    cells: HashMap<SignalId, [Vec<BlockPos>; 2]>,
}

fn go_with_circuit(
    discarded: On<Discard, Circuit>,
    mut editors: Query<(&mut Signals, &mut SignalNaming, &mut Kept)>,
) {
    if let Ok((mut signals, mut naming, mut kept)) = editors.get_mut(discarded.entity) {
        kept.leave_circuit(&mut signals, &mut naming);
        kept.has_circuit = false;
    }
}

fn notice_assignment(
    mut editors: Query<(&mut Circuit, &mut Signals, &mut SignalNaming, &mut Kept)>,
) {
    for (mut circuit, mut signals, mut naming, mut kept) in &mut editors {
        if !circuit.bypass_change_detection().meet_editor() && kept.has_circuit {
            kept.leave_circuit(&mut signals, &mut naming);
        }
        kept.has_circuit = true;
    }
}

fn take_from_build(
    started: On<Started>,
    mut editors: Query<(
        (&mut RedstoneEditor, &mut EditorFile, &OpenBuild),
        (&mut Signals, &mut Kept),
    )>,
) {
    let Ok(((mut editor, mut file, open), (mut signals, mut kept))) =
        editors.get_mut(started.entity)
    else {
        return;
    };
    signals.clear();
    signals.add_numbered(open.build().into_iter().flat_map(Build::signals).cloned());
    (kept.known, kept.moves) = (signals.clone(), Vec::new());
    file.mark_names_saved(&signals);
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
    let follow = |pos| {
        if way.source().contains(pos) {
            way.apply(pos)
        } else {
            pos
        }
    };

    let is_concerned = |&pos: &BlockPos| way.source().contains(pos) || way.target().contains(pos);

    let mut cells = HashMap::new();
    for (id, signal) in signals.clone().iter() {
        if !signal.cells().iter().any(is_concerned) {
            continue;
        }
        let new = match undone.as_ref().and_then(|it| it.cells.get(&id)) {
            Some([before, after]) if after == signal.cells() => before.clone(),
            _ => signal.cells().iter().copied().map(follow).collect(),
        };
        // A signal cannot have a cell twice, so one that is moved onto itself stays.
        let new = Signal::new(signal.name(), new).map(|it| it.with_radix(signal.radix()));
        let new = new.unwrap_or_else(|_| signal.clone());
        cells.insert(id, [signal, &new].map(|it| it.cells().to_vec()));
        signals.replace(signal.name(), new).ok();
    }
    if undone.is_none() {
        kept.moves.push(Move { way, cells });
    }
}
