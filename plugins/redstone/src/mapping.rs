//! Between the blocks that files name and the blocks that are simulated.
//!
//! Java's notation is the common language: Bedrock's states are translated into it on the way in,
//! and out of it on the way out.

mod bedrock;
mod components;
mod containers;
mod materials;

pub(crate) use components::{BadProperty, check_property_names, heading_of, with_dust_shape};
pub(crate) use containers::Inventory;
use serde::{Deserialize, Serialize};

use crate::{
    Block, BlockCell, BlockState, BuildError, Heading, Rules, Substance, WarningKind,
    build::Concern,
    named::NamedState,
    nbt::{self, Compound, Encoding, Nbt},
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
    /// Set for half of a double chest, with the side on which the other half is.
    pub chest_half: Option<(Inventory, Heading)>,
}

/// A block ready to be written.
#[derive(Debug)]
pub(crate) struct Spelling {
    pub state: NamedState,
    pub version: Option<i32>,
    pub data: Option<Compound>,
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
        nbt::write(data, Encoding::Little)
    }

    fn data(&self) -> Option<Compound> {
        nbt::read(self.data.as_ref()?, Encoding::Little).ok()
    }

    pub(crate) fn meaning(&self) -> Result<Meaning, BadProperty> {
        let data = self.data().unwrap_or_default();
        let java = match self.edition {
            Rules::Bedrock => bedrock::to_java(&self.state, &data),
            Rules::Java => self.state.clone(),
        };
        let mut concerns = Vec::from_iter(materials::concern(&java));
        let mut chest_half = None;

        let cell = if let Some(cell) = components::read(&java)? {
            self.refine(cell, &data)
        } else {
            let body = materials::substance(&java).unwrap_or_else(|| {
                let effect = "this block is unknown, and is taken to be solid";
                concerns.push(Concern::new(WarningKind::Unknown, java.name(), effect));
                Substance::Solid
            });
            let inventory = Inventory::read(&java, &data, &mut concerns);
            chest_half = inventory.zip(containers::other_half(&java));
            let level = inventory.map(Inventory::level);
            match level.or_else(|| containers::gauge(&java, &data)) {
                Some(level) => Block::Container { level, body }.into(),
                None => Block::Inert(body).into(),
            }
        };
        Ok(Meaning {
            cell,
            java,
            concerns,
            chest_half,
        })
    }

    /// Adds what the block state alone does not say.
    fn refine(&self, mut cell: BlockCell, data: &Compound) -> BlockCell {
        /// 1.16, before which dust with no connections powered all four sides.
        const FIRST_WITH_DOTS: i32 = 2566;

        match cell.block {
            Block::Comparator { .. } => {
                if let Some(signal) = data.get::<i32>("OutputSignal") {
                    cell.state = BlockState::powered(signal.clamp(0, 15) as u8);
                }
            }
            Block::DustDot if self.version.is_some_and(|v| v < FIRST_WITH_DOTS) => {
                cell.block = Block::Dust;
            }
            _ => {}
        }
        cell
    }
}

impl Meaning {
    /// Whether the cell alone is enough to write the block again.
    pub(crate) fn needs_no_origin(&self) -> bool {
        components::has_one_spelling(self.cell.block) && !self.java.is("waterlogged")
    }

    /// Whether `block` is still the one that was read, though perhaps turned or adjusted.
    fn describes(&self, block: Block) -> bool {
        match (self.cell.block, block) {
            (Block::Container { body: was, .. }, Block::Container { body, .. })
                if self.chest_half.is_some() =>
            {
                was == body
            }
            (Block::Button { kind: was, .. }, Block::Button { kind, .. }) => was == kind,
            (Block::Container { .. } | Block::Inert(_) | Block::Plate(_), _) => {
                self.cell.block == block
            }
            (was, _) => std::mem::discriminant(&was) == std::mem::discriminant(&block),
        }
    }
}

/// The origin with its meaning, unless the cell has since become something else.
fn still_true(origin: Option<&Origin>, block: Block) -> Option<(&Origin, Meaning)> {
    let meaning = origin?.meaning().ok()?;
    meaning.describes(block).then_some((origin?, meaning))
}

/// The cell in Java's notation, without the shape of dust.
pub(crate) fn java_state(cell: BlockCell, origin: Option<&Origin>) -> NamedState {
    let was = still_true(origin, cell.block).map(|(_, meaning)| meaning.java);
    components::write(cell, was)
}

/// The cell as a file of `edition` holds it.
pub(crate) fn spell(cell: BlockCell, origin: Option<&Origin>, edition: Rules) -> Spelling {
    let is_component = !matches!(cell.block, Block::Inert(_) | Block::Container { .. });
    let (origin, meaning) = still_true(origin, cell.block).unzip();
    if let Some(origin) = origin.filter(|origin| origin.edition == edition && !is_component) {
        return Spelling {
            state: origin.state.clone(),
            version: origin.version,
            data: origin.data(),
        };
    }

    let java = components::write(cell, meaning.map(|meaning| meaning.java));
    let data = match cell.block {
        Block::Comparator { .. } => Some(comparator_data(cell.state.power, edition)),
        Block::Container { level, .. } => {
            let contents = origin.map_or_else(|| Some(containers::filled_to(level)), Origin::data);
            contents.map(|data| containers::translate(data, &java, edition))
        }
        Block::Inert(_) => origin.and_then(Origin::data),
        _ if edition == Rules::Bedrock => bedrock::component_data(cell),
        _ => None,
    };
    Spelling {
        state: match edition {
            Rules::Bedrock => bedrock::from_java(&java),
            Rules::Java => java,
        },
        version: None,
        data,
    }
}

fn comparator_data(signal: u8, edition: Rules) -> Compound {
    let id = match edition {
        Rules::Bedrock => "Comparator",
        Rules::Java => "minecraft:comparator",
    };
    Compound::from_iter([("id", id.into()), ("OutputSignal", Nbt::Int(signal.into()))])
}

/// Whether `name` is among `patterns`, which are apart by blanks and may begin or end with `*`.
pub(crate) fn is_among(name: &str, patterns: &str) -> bool {
    patterns.split_ascii_whitespace().any(|pattern| {
        let core = pattern.trim_matches('*');
        match (pattern.starts_with('*'), pattern.ends_with('*')) {
            (true, true) => name.contains(core),
            (true, false) => name.ends_with(core),
            (false, true) => name.starts_with(core),
            (false, false) => name == core,
        }
    })
}

/// The value of the first row whose patterns take in `name`.
pub(crate) fn look_up<T: Copy>(name: &str, table: &[(&str, T)]) -> Option<T> {
    let row = table.iter().find(|(patterns, _)| is_among(name, patterns));
    row.map(|&(_, value)| value)
}

#[cfg(test)]
mod tests;
