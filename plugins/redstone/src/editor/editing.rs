//! The one way by which the user's changes reach the circuit.

use std::{fmt::Display, sync::Arc};

use bevy::{ecs::system::SystemParam, prelude::*};

use super::{Notice, RedstoneEditor};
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
            let (_, editor, circuit, _) = &mut *self.dimension;
            let deed = Deed::Changed(changes.as_slice().into());
            Arc::make_mut(&mut editor.history).apply(circuit, changes);
            self.announce(deed);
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
        let (_, editor, circuit, _) = &mut *self.dimension;
        if Arc::make_mut(&mut editor.history).use_block(circuit, pos) {
            self.announce(Deed::Used(pos));
        }
    }

    pub fn undo(&mut self) {
        let (_, editor, circuit, _) = &mut *self.dimension;
        if let Some(changes) = Arc::make_mut(&mut editor.history).undo(circuit) {
            self.announce(Deed::Changed(changes));
        }
    }

    pub fn redo(&mut self) {
        let (_, editor, circuit, _) = &mut *self.dimension;
        if let Some(changes) = Arc::make_mut(&mut editor.history).redo(circuit) {
            self.announce(Deed::Changed(changes));
        }
    }

    pub fn report(&mut self, notice: Notice) {
        self.editor().report(notice);
    }

    fn announce(&mut self, deed: Deed) {
        let (entity, editor, ..) = &mut *self.dimension;
        (editor.notice, editor.may_discard) = (None, false);
        let entity = *entity;
        self.commands.trigger(Edited { entity, deed });
    }
}
