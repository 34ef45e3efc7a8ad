//! Which of the blocks in a box a builder means, and in what order.

use std::fmt;

use bevy::math::{I64Vec3, IVec3};

use crate::{
    block::{Behavior, Block, BlockBox, BlockPos, ChunkPos, Half},
    sim::circuit::Circuit,
};

/// A sort of component that can be named, from the one that is most likely meant.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    Lever,
    Button,
    Lamp,
    Output,
    Diode,
    Torch,
    Dust,
    Other,
}

impl Kind {
    pub fn of(block: Block) -> Option<Self> {
        Some(match block.behavior() {
            Behavior::None => return None,
            Behavior::Lever | Behavior::Source => Self::Lever,
            Behavior::Button | Behavior::Plate => Self::Button,
            Behavior::Lamp | Behavior::Bulb => Self::Lamp,
            Behavior::Openable | Behavior::NoteBlock | Behavior::Piston | Behavior::Sink => {
                Self::Output
            }
            Behavior::Repeater | Behavior::Comparator | Behavior::Observer => Self::Diode,
            Behavior::Torch => Self::Torch,
            Behavior::Dust => Self::Dust,
            Behavior::Constant
            | Behavior::Target
            | Behavior::Hopper
            | Behavior::Dropper
            | Behavior::Dispenser
            | Behavior::Crafter
            | Behavior::Rail => Self::Other,
        })
    }

    /// For one, and for several.
    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Lever => ("lever", "levers"),
            Self::Button => ("button or plate", "buttons or plates"),
            Self::Lamp => ("lamp", "lamps"),
            Self::Output => ("output", "outputs"),
            Self::Diode => ("diode", "diodes"),
            Self::Torch => ("torch", "torches"),
            Self::Dust => ("piece of dust", "pieces of dust"),
            Self::Other => ("component", "components"),
        }
    }
}

/// The components in a box that are to become a [`Signal`](crate::Signal). It displays as what they
/// are, such as `8 levers`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SignalParts {
    kind: Kind,
    cells: Vec<BlockPos>,
}

impl SignalParts {
    /// Takes all of one sort from the box between two corners, the first that it has of these:
    /// levers; buttons and plates; lamps and bulbs; doors, pistons and note blocks; repeaters,
    /// comparators and observers; torches; dust; any other components.
    ///
    /// The lowest bit is at the `first` corner. Several rows are taken one after the other.
    pub fn in_box(circuit: &Circuit, first: BlockPos, second: BlockPos) -> Option<Self> {
        let area = BlockBox::between(first, second);
        let mut best: Option<Self> = None;
        for pos in cells_to_search(circuit, area) {
            let block = circuit.block(pos);
            // A door is one bit.
            let is_upper_half = matches!(block, Block::Door { half, .. } if half == Half::Upper);
            if is_upper_half && pos.y > area.low().y {
                continue;
            }
            match (Kind::of(block), &mut best) {
                (Some(kind), Some(best)) if kind == best.kind => best.cells.push(pos),
                (Some(kind), best) if best.as_ref().is_none_or(|it| kind < it.kind) => {
                    let cells = vec![pos];
                    *best = Some(Self { kind, cells });
                }
                _ => {}
            }
        }
        let mut parts = best?;
        sort_from(first, &mut parts.cells);
        Some(parts)
    }

    /// Whether a block is a component of any of those sorts.
    pub fn can_name(block: Block) -> bool {
        Kind::of(block).is_some()
    }

    /// Their cells, lowest bit first. There may be more than a signal can have.
    pub fn cells(&self) -> &[BlockPos] {
        &self.cells
    }
}

impl fmt::Display for SignalParts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.cells.len(), self.kind.words()) {
            (1, (one, _)) => write!(f, "1 {one}"),
            (count, (_, several)) => write!(f, "{count} {several}"),
        }
    }
}

/// The cells of `area` in the chunks that have blocks, so that a vast box costs no more than they do.
fn cells_to_search(circuit: &Circuit, area: BlockBox) -> impl Iterator<Item = BlockPos> {
    let [low, high] = [area.low(), area.high()].map(IVec3::from);
    circuit.chunks().into_iter().flat_map(move |chunk| {
        let origin = IVec3::from(chunk.origin());
        let (low, high) = (low.max(origin), high.min(origin + (ChunkPos::SIZE - 1)));
        let rows = (low.x..=high.x).flat_map(move |x| (low.y..=high.y).map(move |y| (x, y)));
        rows.flat_map(move |(x, y)| (low.z..=high.z).map(move |z| BlockPos::new(x, y, z)))
    })
}

fn sort_from(corner: BlockPos, cells: &mut [BlockPos]) {
    let distance = |pos: BlockPos| -> I64Vec3 {
        let [pos, corner] = [pos, corner].map(|it| IVec3::from(it).as_i64vec3());
        (pos - corner).abs()
    };
    let places = [0, 1, 2].map(|axis| {
        let mut places: Vec<_> = cells.iter().map(|&pos| distance(pos)[axis]).collect();
        places.sort_unstable();
        places.dedup();
        places.len()
    });
    // The axis with the most places is the one along which the bits run.
    let mut axes = [0, 1, 2];
    axes.sort_by_key(|&axis| places[axis]);
    // A single row may be staggered, or climb.
    if places[axes[2]] == cells.len() {
        axes.reverse();
    }
    cells.sort_by_key(|&pos| axes.map(|axis| distance(pos)[axis]));
}
