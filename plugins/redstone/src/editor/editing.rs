//! The one way by which the user's changes reach the circuit.

use std::{fmt::Display, sync::Arc};

use bevy::{ecs::system::SystemParam, prelude::*};

use super::{
    Notice, RedstoneEditor,
    past::{Edit, Past},
};
use crate::{BlockCatalog, BlockChange, BlockPos, Circuit};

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

    pub fn catalog_mut(&mut self) -> &mut BlockCatalog {
        &mut self.dimension.3
    }

    /// Makes the changes, as one step of the history.
    pub fn apply(&mut self, changes: Vec<BlockChange>) {
        if !changes.is_empty() {
            self.leave_past();
            let (_, editor, circuit, ..) = &mut *self.dimension;
            let made = changes.as_slice().into();
            Arc::make_mut(&mut editor.history).apply(circuit, changes);
            let reverse = editor.history.next_undo().cloned();
            self.announce_changes(made, reverse);
        }
    }

    /// Makes the changes, or tells the user why there can be none.
    pub fn attempt(&mut self, plan: Result<Vec<BlockChange>, impl Display>) {
        match plan {
            Ok(changes) => self.apply(changes),
            Err(cause) => self.report(Notice::Problem(cause.to_string())),
        }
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
        self.leave_past();
        let (_, editor, circuit, ..) = &mut *self.dimension;
        let old = circuit.get(pos);
        if Arc::make_mut(&mut editor.history).use_block(circuit, pos) {
            let new = circuit.get(pos);
            let edit = (new.block != old.block).then(|| Edit {
                changes: [BlockChange::cell(pos, new)].into(),
                reverse: [BlockChange::cell(pos, old)].into(),
            });
            self.announce(Deed::Used(pos), edit);
        }
    }

    pub fn undo(&mut self) {
        if self.dimension.1.history.next_undo().is_some() {
            self.leave_past();
        }
        let (_, editor, circuit, ..) = &mut *self.dimension;
        if let Some(changes) = Arc::make_mut(&mut editor.history).undo(circuit) {
            let reverse = editor.history.next_redo().cloned();
            self.announce_changes(changes, reverse);
        }
    }

    pub fn redo(&mut self) {
        if self.dimension.1.history.next_redo().is_some() {
            self.leave_past();
        }
        let (_, editor, circuit, ..) = &mut *self.dimension;
        if let Some(changes) = Arc::make_mut(&mut editor.history).redo(circuit) {
            let reverse = editor.history.next_undo().cloned();
            self.announce_changes(changes, reverse);
        }
    }

    pub fn report(&mut self, notice: Notice) {
        self.editor().report(notice);
    }

    /// A change in the past drops the ticks that had followed, but none of their edits.
    fn leave_past(&mut self) {
        let (entity, _, circuit, _, past) = &mut *self.dimension;
        if let Some(changes) = past.as_mut().and_then(|past| past.branch(circuit)) {
            let (entity, deed) = (*entity, Deed::Changed(changes));
            self.commands.trigger(Edited { entity, deed });
        }
    }

    fn announce_changes(
        &mut self,
        changes: Arc<[BlockChange]>,
        reverse: Option<Arc<[BlockChange]>>,
    ) {
        let deed = Deed::Changed(changes.clone());
        self.announce(deed, reverse.map(|reverse| Edit { changes, reverse }));
    }

    fn announce(&mut self, deed: Deed, edit: Option<Edit>) {
        let (entity, editor, .., past) = &mut *self.dimension;
        (editor.notice, editor.may_discard) = (None, false);
        if let Some(past) = past {
            past.record(edit);
        }
        let entity = *entity;
        self.commands.trigger(Edited { entity, deed });
    }
}
