//! Which fields of a block turn with it.

use super::RailShape;
use crate::block::{Block, Orientation};

impl Orientation {
    /// What becomes of a block. [`BlockCatalog::orient`](crate::BlockCatalog::orient) also turns
    /// what else is known of it, such as the hinge of a door.
    pub fn block(self, mut block: Block) -> Block {
        match &mut block {
            Block::Torch { support: side }
            | Block::Lever { support: side }
            | Block::Button { support: side, .. }
            | Block::Observer { watches: side }
            | Block::Piston { facing: side, .. }
            | Block::PistonHead { facing: side, .. }
            | Block::Hopper { output: side }
            | Block::Dropper { facing: side }
            | Block::Dispenser { facing: side }
            | Block::Crafter { facing: side } => *side = self.facing(*side),
            Block::Repeater { output: way, .. }
            | Block::Comparator { output: way, .. }
            | Block::Door { facing: way, .. }
            | Block::Trapdoor { facing: way, .. }
            | Block::Gate { facing: way } => *way = self.heading(*way),
            Block::Rail { shape, .. } => *shape = self.rail(*shape),
            // Listed, so that a new block cannot be forgotten.
            Block::Air
            | Block::Inert(_)
            | Block::Container { .. }
            | Block::Dust
            | Block::DustDot
            | Block::Plate(_)
            | Block::RedstoneBlock
            | Block::Target
            | Block::Source
            | Block::Lamp
            | Block::CopperBulb
            | Block::NoteBlock { .. }
            | Block::Moving
            | Block::Sink => {}
        }
        block
    }

    fn rail(self, shape: RailShape) -> RailShape {
        let ends = shape.ends().map(|end| self.heading(end));
        let ascent = shape.ascent().map(|way| self.heading(way));
        let fits = |other: &RailShape| {
            other.ascent() == ascent && ends.iter().all(|end| other.ends().contains(end))
        };
        RailShape::all().find(fits).unwrap_or(shape)
    }
}
