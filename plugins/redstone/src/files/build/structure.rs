//! Brings a build into a circuit as Java Edition would.

use super::Build;
use crate::{
    Block, BlockCatalog, BlockCell, BlockPos, Circuit, PasteMode, Rules,
    block::{
        dust::{self, DustSides},
        named_state::NamedState,
    },
    sim::world::StructureBlock,
};

/// What a Java file says of a block that a cell leaves to its neighbors, or to its data.
#[derive(Debug, Clone, Copy)]
pub(super) struct AsSaved {
    dust_sides: Option<DustSides>,
    is_powered: bool,
    has_data: bool,
}

impl AsSaved {
    pub fn of(cell: BlockCell, java: &NamedState, has_data: bool) -> Self {
        let connections = dust::connections_of(java).filter(|_| cell.block.is_dust());
        Self {
            dust_sides: connections.map(DustSides::from),
            is_powered: java.is("powered"),
            has_data,
        }
    }
}

impl Build {
    /// Like [`paste`](Self::paste), but in one of the ways of Java Edition itself, and at once.
    ///
    /// Nothing is worked out that the game would not work out, and no block floats. A circuit with
    /// Bedrock's rules has only one way, and the `mode` makes no difference to it.
    pub fn paste_as(
        &self,
        circuit: &mut Circuit,
        catalog: &mut BlockCatalog,
        at: BlockPos,
        mode: PasteMode,
    ) {
        if circuit.rules() != Rules::Java {
            return self.paste(circuit, catalog, at);
        }
        let cells = self.cells_for(catalog, at).zip(self.cells());
        let blocks = cells
            .enumerate()
            .map(|(index, ((pos, mut cell), (local, _)))| {
                let saved = self
                    .0
                    .as_saved
                    .get(index)
                    .filter(|_| self.rules() == Rules::Java);
                if let (Block::Comparator { .. }, Some(saved)) = (cell.block, saved) {
                    cell.state.active = saved.is_powered;
                    cell.state.power *= u8::from(saved.has_data);
                }
                StructureBlock {
                    pos,
                    cell,
                    sides: saved.and_then(|it| it.dust_sides),
                    has_data: saved.map_or_else(|| cell.has_data(), |it| it.has_data),
                    contents: self.contents_at(local).cloned(),
                }
            });
        circuit.paste_structure(blocks.collect(), mode);
    }
}
