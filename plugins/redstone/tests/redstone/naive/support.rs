//! Which components hang on which blocks.

use bevy_tickwork_redstone::{Block, BlockCell, BlockPos, Facing, Half, Substance};

use super::{Naive, other_half};

fn mount(block: Block) -> Option<Facing> {
    match block {
        Block::Torch { support } | Block::Lever { support } | Block::Button { support, .. } => {
            Some(support)
        }
        Block::Dust
        | Block::DustDot
        | Block::Repeater { .. }
        | Block::Comparator { .. }
        | Block::Plate(_)
        | Block::Rail { .. } => Some(Facing::Down),
        Block::Door { half, .. } => (half == Half::Lower).then_some(Facing::Down),
        _ => None,
    }
}

/// Whether that `face` of `support` is enough for `block`.
fn holds(support: BlockCell, face: Facing, block: Block) -> bool {
    let is_plate = matches!(block, Block::Plate(_));
    let fits_centre = is_plate || matches!(block, Block::Torch { .. });
    let fits_rim = !matches!(
        block,
        Block::Torch { .. } | Block::Lever { .. } | Block::Button { .. } | Block::Door { .. }
    );
    let is_open = support.state.active;
    match support.block {
        Block::Inert(body) | Block::Container { body, .. } => match body {
            Substance::Slab => face == Facing::Up,
            Substance::Honey => face == Facing::Down && fits_centre,
            _ => true,
        },
        Block::Repeater { .. } | Block::Comparator { .. } => face == Facing::Down,
        Block::PistonHead { facing, .. } => {
            face == facing || face == facing.opposite() && face.heading().is_none() && fits_centre
        }
        Block::Hopper { output } => match face {
            Facing::Up => fits_rim,
            _ => face == output && face == Facing::Down && fits_centre,
        },
        Block::Door { facing, .. } if is_open => face == facing.clockwise().opposite().into(),
        Block::Door { facing, .. } => face == facing.opposite().into(),
        Block::Trapdoor { facing, .. } if is_open => face == facing.opposite().into(),
        Block::Trapdoor { half, .. } => match half {
            Half::Lower => face == Facing::Down,
            Half::Upper => face == Facing::Up,
        },
        Block::Gate { .. } => !is_open && face == Facing::Up && fits_centre,
        Block::Air | Block::Moving => false,
        other => mount(other).is_none(),
    }
}

impl Naive {
    /// Notes the blocks that lose their support when `new` is put at `pos`.
    pub(super) fn undermine(&mut self, pos: BlockPos, new: BlockCell) {
        self.loosened.remove(&pos);
        for face in Facing::ALL {
            let block = self.cell(pos.step(face)).block;
            if mount(block) == Some(face.opposite())
                && holds(self.cell(pos), face, block)
                && !holds(new, face, block)
            {
                self.loosened.insert(pos.step(face));
            }
        }
    }

    pub(super) fn break_loosened(&mut self) {
        while let Some(pos) = self.loosened.pop_first() {
            let BlockCell { block, state, .. } = self.cell(pos);
            let is_loose = |side: Facing| !holds(self.cell(pos.step(side)), side.opposite(), block);
            let is_headless = matches!(block, Block::Piston { .. }) && !state.active;
            if is_headless || mount(block).is_some_and(is_loose) {
                let other = other_half(pos, |pos| self.cell(pos).block);
                for pos in other.into_iter().chain([pos]) {
                    self.queue(pos, BlockCell::default(), false);
                }
            }
        }
    }
}
