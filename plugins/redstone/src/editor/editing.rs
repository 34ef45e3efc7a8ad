//! The one way by which the user's changes reach the circuit.

use std::{fmt::Display, mem::discriminant, sync::Arc};

use bevy::{ecs::system::SystemParam, prelude::*};

use super::{
    Notice, RedstoneEditor,
    past::{Branch, Past},
    recorder::Recorder,
};
use crate::{
    AppliedEdit, BlockCatalog, BlockChange, BlockMove, BlockPos, BulkEdit, Circuit, EditHistory,
    sim::circuit::Piece,
};

/// The user has changed the circuit.
#[derive(EntityEvent, Debug, Clone)]
pub(super) struct Edited {
    pub entity: Entity,
    pub deed: Deed,
}

#[derive(Debug, Clone)]
pub(super) enum Deed {
    /// By an edit, or by undoing or redoing one.
    Changed(Arc<[BlockChange]>),
    Used(BlockPos),
}

/// The blocks of a box have been moved, turned or mirrored. It comes before their [`Edited`].
#[derive(EntityEvent, Debug, Clone)]
pub(super) struct BlocksMoved {
    pub entity: Entity,
    pub way: BlockMove,
    /// Whether that was by undo or redo.
    pub is_from_history: bool,
}

/// Changes the editor's circuit, keeps the history and triggers [`Edited`]. A system that has it is
/// skipped while there is no editor.
#[derive(SystemParam)]
pub(super) struct Editing<'w, 's> {
    commands: Commands<'w, 's>,
    dimension: Single<
        'w,
        's,
        (
            Entity,
            &'static mut RedstoneEditor,
            &'static mut Circuit,
            &'static mut BlockCatalog,
            Option<&'static mut Past>,
        ),
    >,
    recorder: Single<'w, 's, &'static mut Recorder>,
}

impl Editing<'_, '_> {
    pub fn editor(&mut self) -> &mut RedstoneEditor {
        &mut self.dimension.1
    }

    pub fn circuit(&self) -> &Circuit {
        &self.dimension.2
    }

    pub fn catalog(&self) -> &BlockCatalog {
        &self.dimension.3
    }

    /// What a bulk edit is worked out from.
    pub fn blocks(&mut self) -> (&Circuit, &mut BlockCatalog) {
        let (_, _, circuit, catalog, _) = &mut *self.dimension;
        (circuit, catalog)
    }

    /// Makes the changes, as one step of the history.
    pub fn apply(&mut self, changes: Vec<BlockChange>) {
        if !changes.is_empty() {
            self.step(false, |history, circuit| history.apply(circuit, changes));
        }
    }

    /// Makes a bulk edit, as one step of the history unless it changes nothing.
    pub fn rewrite(&mut self, edit: BulkEdit) -> Option<AppliedEdit> {
        self.step(false, |history, circuit| history.rewrite(circuit, edit))
    }

    /// Makes the changes that `plan` works out, or tells the user why there can be none. Returns
    /// whether there were any.
    ///
    /// A change in the past brings the later edits along, so it is then planned again with those.
    pub fn attempt<E: Display>(
        &mut self,
        mut plan: impl FnMut(&Circuit, &mut BlockCatalog) -> Result<Vec<BlockChange>, E>,
    ) -> bool {
        let (circuit, catalog) = self.blocks();
        let mut planned = plan(circuit, catalog);
        if planned.as_ref().is_ok_and(|it| !it.is_empty()) && self.leave_past() {
            let (circuit, catalog) = self.blocks();
            planned = plan(circuit, catalog);
        }
        let has_changes = planned.as_ref().is_ok_and(|it| !it.is_empty());
        match planned {
            Ok(changes) => self.apply(changes),
            Err(cause) => self.report(Notice::Problem(cause.to_string())),
        }
        has_changes
    }

    pub fn use_block(&mut self, pos: BlockPos) {
        let (_, _, circuit, _, past) = &mut *self.dimension;
        // A click that does nothing must not cost the ticks that follow.
        if past.as_ref().is_some_and(|past| !past.is_at_latest()) {
            let before = circuit.checkpoint();
            let is_usable = circuit.use_block(pos);
            circuit.rewind(&before);
            if !is_usable {
                return;
            }
        }
        let seen = discriminant(&circuit.block(pos));
        if self.leave_past() && discriminant(&self.circuit().block(pos)) != seen {
            let problem = "A later edit of yours has moved or removed that block.";
            return self.report(Notice::Problem(problem.to_owned()));
        }
        let (_, editor, circuit, ..) = &mut *self.dimension;
        let old = circuit.get(pos);
        if Arc::make_mut(&mut editor.history).use_block(circuit, pos) {
            let new = circuit.get(pos);
            let edit = (new.block != old.block).then(|| {
                let [old, new] = [old, new].map(|cell| [Piece::new(pos, cell)].into());
                AppliedEdit {
                    is_bulk: false,
                    ..AppliedEdit::of_bulk(old, new, None)
                }
            });
            self.announce(Deed::Used(pos), edit.as_ref());
        }
    }

    pub fn undo(&mut self) -> Option<AppliedEdit> {
        let is_possible = self.dimension.1.history.can_undo();
        is_possible.then(|| self.step(true, EditHistory::undo))?
    }

    pub fn redo(&mut self) -> Option<AppliedEdit> {
        let is_possible = self.dimension.1.history.can_redo();
        is_possible.then(|| self.step(true, EditHistory::redo))?
    }

    pub fn report(&mut self, notice: Notice) {
        self.editor().report(notice);
    }

    /// A change in the past drops the ticks that had followed, but none of their edits. Returns
    /// whether those have changed any block, or have had the circuit go forward to one of them.
    pub fn leave_past(&mut self) -> bool {
        let (entity, _, circuit, catalog, past) = &mut *self.dimension;
        let mut look = |circuit: &mut Circuit| self.recorder.before_deed(circuit);
        let Some(past) = past.as_mut().filter(|past| !past.is_at_latest()) else {
            look(circuit.bypass_change_detection());
            return false;
        };
        let Branch { is_at_edit, edit } = past.branch(circuit, look);
        if let Some(edit) = &edit {
            self.recorder.edited(circuit, catalog, edit);
        } else if !is_at_edit {
            return false;
        }
        let changes = edit.map(|edit| edit.changes).unwrap_or_default();
        let (entity, deed) = (*entity, Deed::Changed(changes));
        self.commands.trigger(Edited { entity, deed });
        if is_at_edit {
            // It waits, so that the change's own notice does not replace it.
            self.commands
                .run_system_cached_with(tell_of_jump, circuit.now());
        }
        true
    }

    /// Drops the ticks that follow, as a change would. Returns whether there were any.
    pub fn go_on_from_here(&mut self) -> bool {
        let past = self.dimension.4.as_ref();
        let is_in_past = past.is_some_and(|past| !past.is_at_latest());
        if is_in_past && !self.leave_past() {
            self.announce(Deed::Changed(default()), None);
        }
        is_in_past
    }

    fn step(
        &mut self,
        is_from_history: bool,
        take: impl FnOnce(&mut EditHistory, &mut Circuit) -> Option<AppliedEdit>,
    ) -> Option<AppliedEdit> {
        self.leave_past();
        let (entity, editor, circuit, ..) = &mut *self.dimension;
        let (entity, applied) = (*entity, take(Arc::make_mut(&mut editor.history), circuit)?);
        if let Some(way) = applied.moved {
            self.commands.trigger(BlocksMoved {
                entity,
                way,
                is_from_history,
            });
        }
        self.announce(Deed::Changed(applied.changes.clone()), Some(&applied));
        Some(applied)
    }

    fn announce(&mut self, deed: Deed, edit: Option<&AppliedEdit>) {
        let (entity, editor, circuit, catalog, past) = &mut *self.dimension;
        editor.notice = None;
        match (&deed, edit) {
            (&Deed::Used(pos), _) => self.recorder.used(circuit, pos),
            (_, Some(edit)) => self.recorder.edited(circuit, catalog, edit),
            _ => {}
        }
        if let Some(past) = past {
            past.record(circuit, edit);
        }
        let entity = *entity;
        self.commands.trigger(Edited { entity, deed });
    }
}

fn tell_of_jump(In(tick): In<u64>, mut editor: Single<&mut RedstoneEditor>) {
    editor.report(Notice::Done(format!(
        "Going on from tick {tick}, as your edit there cannot be made any earlier. The later ticks are gone"
    )));
}
