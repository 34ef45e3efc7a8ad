//! The short list of blocks that the HUD offers. Each kind of block lists its own slots.

use crate::{LooseBlock, block::PaletteEntry};

impl PaletteEntry {
    pub(super) fn block(&self) -> LooseBlock {
        let block = self.state.parse();
        block.expect("the palette should name real blocks")
    }
}
