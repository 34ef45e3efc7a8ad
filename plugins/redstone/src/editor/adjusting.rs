//! Changing a block where it stands: its properties, its text and its stacks.

use std::{
    mem::{Discriminant, discriminant},
    sync::Arc,
};

use bevy::prelude::*;

use super::{editing::Editing, placing};
use crate::{
    Block, BlockCatalog, BlockChange, BlockPos, Circuit, EditHistory, Inventory, SignText,
};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(act);
}

/// Trigger it to change a block of the [`RedstoneEditor`](crate::RedstoneEditor) where it stands.
#[derive(Event, Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum BlockAction {
    /// Makes the change, as one step of the history.
    Adjust(BlockPos, Adjustment),
    /// Makes it a part of the last step, if that was the same sort of change to the same block. This
    /// is for each further key of a line that is typed, or each move of a slider.
    Amend(BlockPos, Adjustment),
}

/// What a [`BlockAction`] changes.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Adjustment {
    /// One of the block's [properties](BlockCatalog::properties), by its name and its new value.
    Property(&'static str, String),
    /// What a sign says.
    Sign(SignText),
    /// What a container holds.
    Stacks(Inventory),
    /// What a comparator reads from a container, which is [filled](Circuit::fill_to_level) anew.
    Level(u8),
}

/// The last adjustment, with the history as it left it.
struct Latest {
    subject: (BlockPos, Discriminant<Adjustment>),
    history: Arc<EditHistory>,
}

fn act(action: On<BlockAction>, mut editing: Editing, mut latest: Local<Option<Latest>>) {
    let (BlockAction::Adjust(pos, adjustment) | BlockAction::Amend(pos, adjustment)) = &*action;
    let subject = (*pos, discriminant(adjustment));
    latest.take_if(|latest| {
        matches!(*action, BlockAction::Adjust(..))
            || latest.subject != subject
            || !Arc::ptr_eq(&latest.history, &editing.editor().history)
    });
    let seen = adjustment.present(editing.circuit(), editing.catalog(), *pos);
    let has_changed = editing.attempt(|circuit, catalog| {
        let changes = match (&seen, adjustment.present(circuit, catalog, *pos)) {
            (Some(seen), Some(present)) if *seen != present => adjustment
                .merged(seen, present)?
                .plan(circuit, catalog, *pos)?,
            _ => adjustment.plan(circuit, catalog, *pos)?,
        };
        let is_needed = !changes.iter().all(|it| is_done(circuit, it));
        Ok::<_, String>(if is_needed { changes } else { Vec::new() })
    });
    if has_changed {
        let history = &mut editing.editor().history;
        let first = latest.get_or_insert_with(|| Latest {
            subject,
            history: history.clone(),
        });
        // Its last step goes back to before the first of these changes.
        *history = first.history.clone();
    }
}

impl Adjustment {
    /// The text or the stacks that this would replace.
    fn present(&self, circuit: &Circuit, catalog: &BlockCatalog, pos: BlockPos) -> Option<Self> {
        match self {
            Self::Sign(_) => catalog.sign(circuit.get(pos)).map(Self::Sign),
            Self::Stacks(_) => circuit.inventory(pos).cloned().map(Self::Stacks),
            Self::Property(..) | Self::Level(_) => None,
        }
    }

    /// Puts the lines or slots in which it differs from what the user has `seen` in the past into
    /// what their later edits have made of that.
    fn merged(&self, seen: &Self, mut present: Self) -> Result<Self, String> {
        let clash = |part| format!("A later edit of yours has changed that {part}, and is kept.");
        match (self, seen, &mut present) {
            (Self::Sign(wanted), Self::Sign(seen), Self::Sign(present)) => {
                let [wanted, seen] = [wanted, seen].map(|it| it.front.iter().chain(&it.back));
                let lines = present.front.iter_mut().chain(&mut present.back);
                for ((wanted, seen), line) in wanted.zip(seen).zip(lines) {
                    if wanted != seen {
                        if line != seen {
                            return Err(clash("line"));
                        }
                        line.clone_from(wanted);
                    }
                }
            }
            (Self::Stacks(wanted), Self::Stacks(seen), Self::Stacks(present)) => {
                for slot in 0..=u8::MAX {
                    let content = |it: &Inventory| (it.get(slot).cloned(), it.is_disabled(slot));
                    if content(wanted) != content(seen) {
                        if content(present) != content(seen) {
                            return Err(clash("slot"));
                        }
                        present.set(slot, wanted.get(slot).cloned());
                        if wanted.get(slot).is_none() {
                            present.set_disabled(slot, wanted.is_disabled(slot));
                        }
                    }
                }
            }
            _ => {}
        }
        Ok(present)
    }

    fn plan(
        &self,
        circuit: &Circuit,
        catalog: &mut BlockCatalog,
        pos: BlockPos,
    ) -> Result<Vec<BlockChange>, String> {
        let cell = circuit.get(pos);
        match self {
            Self::Property(name, value) => placing::alter(circuit, pos, |cell| {
                let new = catalog.with_property(cell, name, value);
                new.map_err(|cause| cause.to_string())
            }),
            Self::Sign(text) => {
                catalog.sign(cell).ok_or("That block is not a sign.")?;
                Ok(vec![BlockChange::cell(pos, catalog.write_sign(cell, text))])
            }
            Self::Stacks(stacks) => {
                let slots = circuit.slot_count(pos);
                if slots == 0 || stacks.extent() > slots.into() {
                    return Err(format!("That block has {slots} slots."));
                }
                let is_crafter = matches!(cell.block, Block::Crafter { .. });
                if !is_crafter && stacks.disabled_slots().next().is_some() {
                    return Err("Only a crafter's slots can be disabled.".to_owned());
                }
                Ok(vec![BlockChange::stacks(pos, stacks.clone())])
            }
            Self::Level(level) => {
                let changes = circuit.fill_to_level(pos, *level);
                changes.ok_or_else(|| format!("That block cannot be filled to strength {level}."))
            }
        }
    }
}

fn is_done(circuit: &Circuit, change: &BlockChange) -> bool {
    let stacks = change.stacks.as_ref();
    change
        .cell
        .is_none_or(|cell| cell == circuit.get(change.pos))
        && stacks.is_none_or(|stacks| Some(stacks) == circuit.inventory(change.pos))
}
