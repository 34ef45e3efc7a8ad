//! The blocks that can be placed. Each kind of block lists its own slots.

use crate::{BlockCatalog, BlockCell, block::PaletteEntry};

impl PaletteEntry {
    pub(super) fn cell(&self, catalog: &mut BlockCatalog) -> BlockCell {
        catalog
            .parse(self.state)
            .expect("the palette should name real blocks")
    }
}
