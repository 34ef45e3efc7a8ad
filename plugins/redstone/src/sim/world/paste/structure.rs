//! The game's own ways of bringing a structure into the world.

use bevy::{platform::collections::HashSet, reflect::Reflect};

use crate::{
    block::{Block, BlockCell, BlockPos, BlockState, Facing, dust::DustSides},
    item::Contents,
    sim::world::{Engine, cell::Cell, site::Site, updates::Write},
};

/// One of the ways in which Java Edition brings a build into the world. Machines can tell them apart.
#[derive(Reflect, Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PasteMode {
    /// As when a chunk is loaded: every block appears as it was saved, and nothing is updated.
    Saved,
    /// As a structure is placed with `strict`: each block is written in turn, with its updates.
    Quiet,
    /// As a structure block places it: after that, every block is updated once more.
    Updated,
}

/// A block with all that a file of Java's says of it.
#[derive(Debug, Clone)]
pub(crate) struct StructureBlock {
    pub pos: BlockPos,
    /// A comparator has `active` as its state says, and the `power` that its data does.
    pub cell: BlockCell,
    /// For dust, unless the file is of the other edition.
    pub sides: Option<DustSides>,
    /// Whether the file has a block entity for it.
    pub has_data: bool,
    pub contents: Option<Contents>,
}

impl StructureBlock {
    fn cell(&self) -> Cell {
        Cell {
            sides: self.sides.unwrap_or_default(),
            ..self.cell.into()
        }
    }
}

impl Engine<'_> {
    pub fn paste_structure(&mut self, mut blocks: Vec<StructureBlock>, mode: PasteMode) {
        if mode == PasteMode::Saved {
            for block in &mut blocks {
                let site = self.site(block.pos);
                let old = self.cell(site);
                self.store(site, &old, block.cell());
                self.start_afresh(site);
                self.load_data(site, block);
            }
        } else {
            blocks.sort_by_key(|block| {
                let BlockPos { x, y, z } = block.pos;
                (
                    block.has_data,
                    !block.has_data && !block.cell.is_cube(),
                    y,
                    x,
                    z,
                )
            });
            for block in &mut blocks {
                self.write_structure_block(block);
            }
            self.update_structure(&blocks, mode);
        }
        for block in blocks
            .iter()
            .filter(|it| it.cell.block.is_dust() && it.sides.is_none())
        {
            let site = self.site(block.pos);
            self.fit_in(site);
        }
        self.finish_edit(blocks.iter().map(|block| block.pos));
    }

    fn write_structure_block(&mut self, block: &mut StructureBlock) {
        let site = self.site(block.pos);
        if block.has_data {
            let old = self.cell(site);
            self.store(site, &old, Cell::default());
        }
        let mut without_data = block.cell();
        match &mut without_data.inner.block {
            Block::Comparator { .. } => without_data.state.power = 0,
            Block::Container { level, .. } if block.contents.is_some() => *level = 0,
            _ => {}
        }
        self.write(site, without_data, Write::Loud);
        self.load_data(site, block);
    }

    /// Gives a block what its block entity holds, unless it has broken already.
    fn load_data(&mut self, site: Site, block: &mut StructureBlock) {
        let mut cell = self.cell(site);
        if !cell.is_same_kind(&block.cell()) {
            return;
        }
        match cell.block {
            Block::Comparator { .. } => {
                cell.state = BlockState {
                    power: block.cell.state.power,
                    ..cell.state
                };
            }
            Block::Container { .. } => cell.block = block.cell.block,
            _ => {}
        }
        self.world.bricks.store(site, cell);
        if let Some(contents) = block.contents.take() {
            self.load_contents(site, contents);
        }
    }

    fn update_structure(&mut self, blocks: &[StructureBlock], mode: PasteMode) {
        if mode == PasteMode::Updated {
            self.reshape_at_edges(blocks);
        }
        for block in blocks {
            let site = self.site(block.pos);
            if mode == PasteMode::Updated {
                let cell = self.cell(site);
                let shaped = self.shaped_by_neighbors(site, cell);
                self.write(site, shaped.unwrap_or_default(), Write::Shapeless);
                self.update_around_for(site, cell.block.into());
            }
            if block.has_data {
                self.update_comparators(site);
            }
        }
    }

    /// Sends a shape update each way across every face between the structure and the rest.
    fn reshape_at_edges(&mut self, blocks: &[StructureBlock]) {
        use Facing::{Down, East, North, South, Up, West};

        let written: HashSet<_> = blocks.iter().map(|block| block.pos).collect();
        for sides in [[North, South], [Down, Up], [West, East]] {
            let faces = blocks
                .iter()
                .flat_map(|it| sides.map(|side| (it.pos, side)));
            let mut faces: Vec<_> = faces
                .filter(|&(pos, side)| !written.contains(&pos.step(side)))
                .collect();
            faces.sort_unstable_by_key(|&(BlockPos { x, y, z }, side)| match sides[0] {
                North => (x, y, z, side),
                Down => (z, x, y, side),
                _ => (y, z, x, side),
            });
            for (pos, side) in faces {
                let inside = self.site(pos);
                let outside = self.step(inside, side);
                for (site, side) in [(inside, side), (outside, side.opposite())] {
                    let cell = self.cell(site);
                    let shaped = self.on_shape_update(site, cell, side);
                    self.adopt_shape(site, &cell, shaped.unwrap_or_default());
                }
            }
        }
    }
}
