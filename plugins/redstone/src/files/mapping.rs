//! Between the blocks that files name and the blocks that are simulated.
//!
//! Java's notation is the common language: Bedrock's states are translated into it on the way in,
//! and out of it on the way out.

mod bedrock;
mod block_entities;
mod containers;
mod contents;
mod encode;
mod name_table;
mod orient;
mod restating;
mod sign_forms;
mod sign_text;
mod signs;
mod stacks;
mod unsimulated;
mod untranslated;
mod versions;

use std::sync::Arc;

pub(crate) use encode::{EncodedBlock, encode, encode_filled};
use name_table::Fit;
pub(crate) use orient::{allows_property, with_defaults};
pub(crate) use restating::{block_names, choices, renamed_items};
use serde::{Deserialize, Serialize};
pub use sign_text::SignText;
pub(crate) use stacks::Dialect;
pub(crate) use unsimulated::{NO_FLOW, NO_SMELTING};
pub(crate) use versions::DatedItems;

use crate::{
    Block, BlockCell, BlockState, BuildError, Rules, Substance, WarningKind,
    block::{
        PropertyError, Row, Storage, heading_of,
        named_state::NamedState,
        pattern::{look_up, matches_any},
    },
    files::format::{self, WATERLOGGED},
    files::nbt::{self, Compound, Encoding},
    files::warning::Concern,
    item::Contents,
};

/// A block exactly as a file had it.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Origin {
    edition: Rules,
    state: NamedState,
    version: Option<i32>,
    /// The block entity as little-endian NBT, which is compact and can be hashed.
    data: Option<Vec<u8>>,
}

/// What an [`Origin`] means to a circuit.
#[derive(Debug)]
pub(crate) struct Meaning {
    pub cell: BlockCell,
    pub java: NamedState,
    pub concerns: Vec<Concern>,
    /// Whether it was read with a block entity.
    has_data: bool,
    /// Set for a block that has slots.
    pub contents: Option<Arc<Contents>>,
}

impl Origin {
    pub(crate) fn new(
        edition: Rules,
        state: NamedState,
        version: Option<i32>,
        data: Option<Vec<u8>>,
    ) -> Self {
        Self {
            edition,
            state,
            version,
            data,
        }
    }

    pub(crate) fn encode_data(data: &Compound) -> Result<Vec<u8>, BuildError> {
        Ok(nbt::write(data, Encoding::Little)?)
    }

    fn dialect(&self) -> Dialect {
        Dialect {
            edition: self.edition,
            version: self.version,
        }
    }

    fn data(&self) -> Option<Compound> {
        nbt::read(self.data.as_ref()?, Encoding::Little).ok()
    }

    pub(crate) fn meaning(&self) -> Result<Meaning, PropertyError> {
        let data = self.data().unwrap_or_default();
        let (mut java, fit) = match self.edition {
            Rules::Bedrock => self.read_bedrock(&data)?,
            Rules::Java => (format::upgrade(&self.state, self.version), Fit::Exact),
        };
        let row = Row::of(&java);
        let mut concerns = Vec::from_iter(row.and_then(|it| unsimulated::concern(it, &java)));

        let mut cell = if let Some(cell) = BlockCell::from_java(&java)? {
            with_signal(cell, &data)
        } else if let Some(row) = Row::of(&java) {
            let empty = BlockCell::building(row, &java, Some(0));
            match containers::gauge(&java, &data) {
                None if empty.storage().is_some() => empty,
                level => BlockCell::building(row, &java, level),
            }
        } else {
            let effect = "this block is unknown, and is taken to be solid";
            concerns.push(Concern::new(WarningKind::Unknown, java.name(), effect));
            Block::SOLID.into()
        };
        let storage = cell.storage().filter(|it| it.usable_slots() > 0);
        let contents = storage.map(|storage| {
            let contents = self.dialect().read_contents(storage, &data);
            concerns.extend(contents::concerns(&java, &data, &contents));
            if let Block::Container { level, .. } = &mut cell.block {
                *level = contents
                    .inventory
                    .reading(storage, contents.last_slot, self.edition);
            }
            contents
        });
        // It behaves as its stand-in does, but keeps its own name.
        if fit == Fit::StandIn {
            java = java.renamed(self.state.name());
        }
        Ok(Meaning {
            cell,
            java,
            concerns,
            has_data: self.data.is_some(),
            contents: contents.map(Arc::new),
        })
    }

    /// A value that cannot be read is refused in a component, whose behaviour would be a guess.
    fn read_bedrock(&self, data: &Compound) -> Result<(NamedState, Fit), PropertyError> {
        let translation = bedrock::to_java(&self.state, data);
        let mut java = translation.state;
        if let Some(misfit) = translation.misfit
            && BlockCell::from_java(&java)?.is_some()
        {
            return Err(PropertyError::Value {
                block: self.state.name().to_owned(),
                key: misfit.key,
                allowed: format!("one of {}", misfit.allowed.join(", ")),
                found: misfit.found.to_string(),
            });
        }
        if self.state.is(WATERLOGGED) {
            java = java.with(WATERLOGGED, true);
        }
        Ok((java, translation.fit))
    }
}

/// Adds a comparator's output, which its block state does not say.
fn with_signal(mut cell: BlockCell, data: &Compound) -> BlockCell {
    if let Block::Comparator { .. } = cell.block
        && let Some(signal) = data.get::<i32>("OutputSignal")
    {
        cell.state = BlockState::powered(signal.clamp(0, 15) as u8);
    }
    cell
}

impl Meaning {
    /// Whether the cell alone is enough to write the block again.
    pub(crate) fn needs_no_origin(&self) -> bool {
        !self.cell.block.has_variants() && !self.java.is(WATERLOGGED)
    }

    /// The concerns that hold wherever the block stands.
    pub(crate) fn into_own_concerns(mut self) -> Vec<Concern> {
        if self.cell.fluid().is_some() {
            // Whether a source flows depends on what is around it.
            self.concerns.retain(|it| it.effect != NO_FLOW);
        } else if self.java.is(WATERLOGGED) && !self.cell.is_waterlogged() {
            // Bedrock has water in blocks that Java has none in.
            let water = Concern::new(WarningKind::NotSimulated, "water", NO_FLOW);
            self.concerns.push(water);
        }
        self.concerns
    }

    fn is_chest_half(&self) -> bool {
        matches!(
            self.cell.storage(),
            Some(Storage::Chest {
                other_half: Some(_),
                ..
            })
        )
    }

    /// Whether `cell` is still the block that was read, though perhaps turned, adjusted or filled.
    fn describes(&self, cell: BlockCell) -> bool {
        let (was, now) = (self.cell.block, cell.block);
        match (was, now) {
            _ if cell.traits.is_none() && self.may_stand_as(now) => true,
            (Block::Container { body: old, .. }, Block::Container { body, .. })
                if self.is_chest_half() || cell.storage().is_some() =>
            {
                old == body
            }
            (Block::Container { .. }, _) => was == now,
            _ => was.is_same_type(now),
        }
    }

    /// Whether `block` is this machine, rail or sensor as a plain building block that does nothing,
    /// which is how a saved game may have it.
    fn may_stand_as(&self, block: Block) -> bool {
        let was = self.cell.block;
        let is_read = self.cell.storage().is_some() || matches!(was, Block::Container { .. });
        let is_machine = was.substance().is_none() && is_read;
        let is_plain = matches!(
            block.substance(),
            Some(Substance::Solid | Substance::Slab | Substance::Fragile)
        );
        (is_machine || was.is_sensor() || matches!(was, Block::Rail { .. }))
            && is_plain
            && block.is_conductor() == was.is_conductor()
            && matches!(block, Block::Container { .. }) == is_read
    }
}

/// The origin with its meaning, unless the cell has since become something else.
pub(crate) fn still_true(origin: Option<&Origin>, cell: BlockCell) -> Option<(&Origin, Meaning)> {
    let meaning = origin?.meaning().ok()?;
    meaning.describes(cell).then_some((origin?, meaning))
}

/// The concerns that hold for the cell wherever it stands.
pub(crate) fn concerns_of(cell: BlockCell, origin: Option<&Origin>) -> Vec<Concern> {
    let plain = || Origin::new(Rules::Java, cell.to_java(None), None, None).meaning();
    let meaning = still_true(origin, cell).map_or_else(plain, |(_, meaning)| Ok(meaning));
    meaning.map(Meaning::into_own_concerns).unwrap_or_default()
}

/// The cell in Java's notation, without the shape of dust.
pub(crate) fn java_state(cell: BlockCell, origin: Option<&Origin>) -> NamedState {
    let was = still_true(origin, cell).map(|(_, meaning)| meaning.java);
    cell.to_java(was)
}

#[cfg(test)]
mod tests;
