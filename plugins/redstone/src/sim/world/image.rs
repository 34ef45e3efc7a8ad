//! The plain engine at one moment. It shares the bricks that have not changed with the image before.

use std::{mem, sync::Arc};

use bevy_tickwork_core::{Checksum, allocation_of};

use super::{
    Engine, World,
    bricks::Tenure,
    cell::{Cell, Roles},
    paste::Pasted,
    saved::Agenda,
    site::Site,
};
use crate::{
    block::BlockPos,
    sim::{
        graph::{ChangedChunks, checksum_of_brick},
        grid::{BRICK_CELLS, cell_of_brick},
        ids::BrickId,
        kept::{Keep, checksum_of, sum_of},
        marks::Reader,
        shared_table::SharedTable,
    },
};

#[derive(Debug, Default, Clone)]
pub(crate) struct WorldImage {
    blocks: Blocks,
    agenda: Arc<(Agenda, Checksum)>,
}

#[derive(Debug, Default, Clone)]
struct Blocks {
    /// By corner.
    bricks: SharedTable<BlockPos, Arc<BrickImage>>,
    /// Of what is built, as the graph sums it, so that it is the same whichever has an idle brick.
    built: Checksum,
    states: Checksum,
}

#[derive(Debug, PartialEq)]
struct BrickImage {
    /// Those that are not empty, with their indices.
    cells: Box<[(u8, Cell)]>,
    built: Checksum,
    states: Checksum,
}

/// What a world held when it was last captured or rewound. It has one only from then on.
#[derive(Debug, Default, Clone)]
pub(super) struct Mirror {
    image: WorldImage,
    /// The corners of the bricks that it has given back since.
    given_back: Vec<BlockPos>,
}

impl WorldImage {
    /// Of what is built, to be added to the graph's.
    pub fn built(&self) -> Checksum {
        self.blocks.built
    }

    /// Of the states, and all that is under way.
    pub fn checksum(&self) -> Checksum {
        checksum_of((self.blocks.states, self.agenda.1))
    }
}

impl Blocks {
    fn set(&mut self, corner: BlockPos, brick: Option<Arc<BrickImage>>) {
        if let Some(new) = &brick {
            self.built.add(new.built);
            self.states.add(new.states);
        }
        if let Some(old) = self.bricks.set(corner, brick) {
            self.built.subtract(old.built);
            self.states.subtract(old.states);
        }
    }
}

impl BrickImage {
    fn unpack(&self) -> [Cell; BRICK_CELLS] {
        let mut cells = [Cell::default(); BRICK_CELLS];
        for &(index, cell) in &self.cells {
            cells[usize::from(index)] = cell;
        }
        cells
    }
}

impl World {
    /// Records the world, in which nothing may be waiting to be wired. Adds what it allocates to
    /// `bytes`.
    pub fn capture(&mut self, now: u64, bytes: &mut usize) -> WorldImage {
        let mut changed = self.bricks.take_changed(Reader::Checkpoint);
        let mut mirror = self.mirror.take().unwrap_or_else(|| {
            changed = self.bricks.held_as(Tenure::Owned).collect();
            let agenda = &Agenda::default();
            let image = WorldImage {
                blocks: Blocks::default(),
                agenda: Arc::new((agenda.clone(), checksum_of(agenda))),
            };
            Box::new(Mirror {
                image,
                given_back: Vec::new(),
            })
        });
        let WorldImage { blocks, agenda } = &mut mirror.image;
        let earlier = blocks.bricks.clone();
        for corner in mem::take(&mut mirror.given_back) {
            blocks.set(corner, None);
        }
        for id in changed {
            let corner = self.bricks[id].corner;
            let cells = self.cells_of(id);
            if blocks.bricks.get(corner).is_none_or(|it| it.cells != cells) {
                *bytes += allocation_of::<BrickImage>() + size_of_val(&*cells);
                blocks.set(corner, Some(Arc::new(image_of(corner, cells))));
            }
        }
        *bytes += blocks.bricks.size_of_clone(Some(&earlier));

        let present = self.agenda(now);
        if present != agenda.0 {
            *bytes += allocation_of::<(Agenda, Checksum)>() + present.heap_size();
            let checksum = checksum_of(&present);
            *agenda = Arc::new((present, checksum));
        }
        self.mirror.insert(mirror).image.clone()
    }

    /// Stops following changes, so that the next capture starts from nothing.
    pub fn release_mirror(&mut self) {
        self.mirror = None;
    }

    /// The cells that `image` has otherwise, and whether that is by more than their states. The world
    /// must have just been captured.
    pub fn differences_from(&self, image: &WorldImage) -> Vec<(BlockPos, bool)> {
        let mut cells = Vec::new();
        for (corner, [old, new]) in self.bricks_unlike(image) {
            let [old, new] = [old, new].map(|it| it.map_or([Cell::default(); _], |it| it.unpack()));
            let differing = (0..BRICK_CELLS).filter(|&index| old[index] != new[index]);
            cells.extend(differing.map(|index| {
                (
                    cell_of_brick(corner, index),
                    old[index].block != new[index].block,
                )
            }));
        }
        cells
    }

    /// Gives up a brick. No queue may name any of its cells.
    pub(super) fn forget_brick(&mut self, id: BrickId, chunks: &mut ChangedChunks) {
        if self.bricks.is_owned(id) {
            self.mark_chunks_around(id, chunks);
            if let Some(mirror) = &mut self.mirror {
                mirror.given_back.push(self.bricks[id].corner);
            }
        }
        self.bricks.remove(id);
    }

    /// Each brick that differs, as the mirror has it and as `image` does.
    fn bricks_unlike(&self, image: &WorldImage) -> Vec<(BlockPos, [Option<Arc<BrickImage>>; 2])> {
        let none = SharedTable::default();
        let old = self
            .mirror
            .as_ref()
            .map_or(&none, |it| &it.image.blocks.bricks);
        let new = &image.blocks.bricks;
        let unshared = old
            .unshared_with(new)
            .into_iter()
            .chain(new.unshared_with(old));
        let mut corners: Vec<_> = unshared.map(|(corner, _)| corner).collect();
        corners.sort_unstable();
        corners.dedup();
        let pairs = corners
            .into_iter()
            .map(|it| (it, [old, new].map(|table| table.get(it).cloned())));
        pairs.filter(|(_, [old, new])| old != new).collect()
    }

    fn cells_of(&self, id: BrickId) -> Box<[(u8, Cell)]> {
        let cells = (0..).zip(Site::all_in(id).map(|site| *self.bricks.cell(site)));
        cells.filter(|(_, cell)| *cell != Cell::default()).collect()
    }
}

fn image_of(corner: BlockPos, cells: Box<[(u8, Cell)]>) -> BrickImage {
    let built = cells
        .iter()
        .map(|&(index, cell)| (usize::from(index), cell.inner));
    let live = cells.iter().filter(|it| it.1.roles().contains(Roles::LIVE));
    let states =
        live.map(|&(index, it)| (corner, index, it.state, it.sides, it.floats, it.is_lone));
    BrickImage {
        built: checksum_of_brick(corner, built),
        states: sum_of(states),
        cells,
    }
}

impl Engine<'_> {
    /// Becomes what `image` shows. The world must have just been captured.
    pub fn rewind(&mut self, image: &WorldImage) {
        let world = &mut *self.world;
        world.drop_agenda();
        world.return_all_loans();
        world.pasted = Pasted::default();
        for (corner, [_, wanted]) in world.bricks_unlike(image) {
            let held = world.bricks.at_corner(corner);
            match (wanted, held) {
                (Some(wanted), _) => {
                    let id = held.unwrap_or_else(|| {
                        let id = world.bricks.insert(corner);
                        world.bricks.own(id);
                        id
                    });
                    for (site, cell) in Site::all_in(id).zip(wanted.unpack()) {
                        world.bricks.store(site, cell);
                    }
                }
                (None, Some(id)) => world.forget_brick(id, &mut self.graph.changed_chunks),
                (None, None) => {}
            }
        }
        world.mirror = Some(Box::new(Mirror {
            image: image.clone(),
            given_back: Vec::new(),
        }));
        self.resume(&image.agenda.0);
    }
}
