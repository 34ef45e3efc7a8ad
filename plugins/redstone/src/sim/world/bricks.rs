//! The plain engine's storage: cubes of 4×4×4 cells that are linked to their neighbors, so that a
//! step from one cell to the next needs no search.

use std::{mem, ops::Index};

use bevy::platform::collections::HashMap;

use super::{
    cell::{Cell, Roles},
    schedule::Waits,
    site::Site,
};
use crate::{
    block::{Block, BlockPos, ChunkPos, Facing},
    sim::{
        grid::{BRICK_CELLS, brick_corner, cell_of_brick, index_in_brick},
        ids::BrickId,
        marks::{Marks, Reader},
    },
};

/// Whose a brick's blocks are.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Tenure {
    /// The slot is free.
    Vacant,
    /// They are a copy of the graph's.
    Borrowed,
    /// The graph has none there.
    Owned,
}

#[derive(Debug, Clone)]
pub(super) struct Brick {
    pub corner: BlockPos,
    pub tenure: Tenure,
    /// A bit for each cell of a borrowed brick that no longer is as the graph has it.
    edited: u64,
}

/// For each [`Facing`], the first site of the next brick, and then the brick's own.
type Links = [u32; 8];
const OWN_LINK: usize = 6;
const UNLINKED: u32 = u32::MAX;

/// For each direction and cell of a brick: the link to follow, and the index in that brick.
static STEPS: [[(u8, u8); BRICK_CELLS]; 6] = {
    let mut steps = [[(0, 0); BRICK_CELLS]; 6];
    let mut entry = 0;
    while entry < 6 * BRICK_CELLS {
        let (side, index) = (entry / BRICK_CELLS, entry % BRICK_CELLS);
        let shift = [2, 0, 4][side / 2];
        let along = (index >> shift & 3) + if side % 2 == 0 { 3 } else { 5 };
        let link = if along / 4 == 1 { OWN_LINK } else { side };
        let next = index & !(3 << shift) | (along % 4) << shift;
        steps[side][index] = (link as u8, next as u8);
        entry += 1;
    }
    steps
};

#[derive(Debug, Default, Clone)]
pub(super) struct Bricks {
    cells: Vec<Cell>,
    roles: Vec<Roles>,
    waits: Vec<Waits>,
    links: Vec<Links>,
    bricks: Vec<Brick>,
    by_corner: HashMap<BlockPos, BrickId>,
    free: Vec<BrickId>,
    /// The owned bricks of each chunk that has any.
    by_chunk: HashMap<ChunkPos, Vec<BrickId>>,
    /// Those in which a cell has been written.
    changed: Marks,
    /// The borrowed bricks that have an edited cell.
    edited: Vec<BrickId>,
    /// How many cells of owned bricks are not empty.
    owned_blocks: usize,
}

impl Bricks {
    /// The next cell, unless its brick has yet to be [linked](Self::link).
    #[inline(always)]
    pub fn step(&self, site: Site, side: Facing) -> Option<Site> {
        let (link, index) = STEPS[side as usize][site.index_in_brick()];
        let first = self.links[site.brick().index()][usize::from(link) % 8];
        (first != UNLINKED).then_some(Site(first | u32::from(index)))
    }

    pub fn link(&mut self, from: BrickId, side: Facing, to: BrickId) {
        self.links[from.index()][side as usize] = Site::new(to, 0).0;
        self.links[to.index()][side.opposite() as usize] = Site::new(from, 0).0;
    }

    pub fn at_corner(&self, corner: BlockPos) -> Option<BrickId> {
        self.by_corner.get(&corner).copied()
    }

    pub fn site(&self, pos: BlockPos) -> Option<Site> {
        let brick = self.at_corner(brick_corner(pos))?;
        Some(Site::new(brick, index_in_brick(pos)))
    }

    #[inline]
    pub fn owned_site(&self, pos: BlockPos) -> Option<Site> {
        if !self.owns_any() {
            return None;
        }
        self.site(pos).filter(|site| self.is_owned(site.brick()))
    }

    #[inline]
    pub fn pos(&self, site: Site) -> BlockPos {
        cell_of_brick(self[site.brick()].corner, site.index_in_brick())
    }

    #[inline(always)]
    pub fn cell(&self, site: Site) -> &Cell {
        &self.cells[site.index()]
    }

    #[inline(always)]
    pub fn roles(&self, site: Site) -> Roles {
        self.roles[site.index()]
    }

    /// The roles that any cell of a brick has.
    pub fn roles_in(&self, brick: BrickId) -> Roles {
        let roles = &self.roles[brick.index() * BRICK_CELLS..][..BRICK_CELLS];
        roles.iter().fold(Roles::empty(), |all, &it| all | it)
    }

    #[inline(always)]
    pub fn waits(&self, site: Site) -> &Waits {
        &self.waits[site.index()]
    }

    #[inline(always)]
    pub fn waits_mut(&mut self, site: Site) -> &mut Waits {
        &mut self.waits[site.index()]
    }

    /// Changes a cell, and tells no block of it.
    #[inline]
    pub fn store(&mut self, site: Site, cell: Cell) {
        let old = mem::replace(&mut self.cells[site.index()], cell);
        self.roles[site.index()] = cell.roles();
        if self.is_owned(site.brick()) {
            self.owned_blocks += usize::from(cell.block != Block::Air);
            self.owned_blocks -= usize::from(old.block != Block::Air);
        }
        self.mark(site);
    }

    /// For a change that leaves the cell's roles as they are.
    #[inline]
    pub fn cell_mut(&mut self, site: Site) -> &mut Cell {
        self.mark(site);
        &mut self.cells[site.index()]
    }

    /// Fills a cell of a borrowed brick with what the graph has there.
    pub fn copy_in(&mut self, site: Site, cell: Cell, roles: Roles) {
        self.cells[site.index()] = cell;
        self.roles[site.index()] = roles;
    }

    /// Notes that a cell, or what it waits for, is no longer as it was.
    #[inline]
    pub fn mark(&mut self, site: Site) {
        let id = site.brick();
        let brick = &mut self.bricks[id.index()];
        if brick.tenure == Tenure::Owned {
            return self.changed.mark(id.index());
        }
        if brick.edited == 0 {
            self.edited.push(id);
        }
        brick.edited |= 1 << site.index_in_brick();
    }

    /// Adds a borrowed brick of air.
    pub fn insert(&mut self, corner: BlockPos) -> BrickId {
        let brick = Brick {
            corner,
            tenure: Tenure::Borrowed,
            edited: 0,
        };
        let id = if let Some(id) = self.free.pop() {
            self.bricks[id.index()] = brick;
            id
        } else {
            self.bricks.push(brick);
            let cells = self.bricks.len() * BRICK_CELLS;
            self.cells.resize(cells, Cell::default());
            self.roles.resize(cells, Roles::empty());
            self.waits.resize(cells, Waits::default());
            self.links.push([UNLINKED; 8]);
            self.changed.grow(self.bricks.len());
            BrickId::new(self.bricks.len() - 1)
        };
        self.links[id.index()][OWN_LINK] = Site::new(id, 0).0;
        self.by_corner.insert(corner, id);
        id
    }

    /// Makes a borrowed brick an owned one.
    pub fn own(&mut self, id: BrickId) {
        let brick = &mut self.bricks[id.index()];
        (brick.tenure, brick.edited) = (Tenure::Owned, 0);
        let in_chunk = self.by_chunk.entry(brick.corner.chunk()).or_default();
        in_chunk.push(id);
        self.owned_blocks += self.blocks_in(id).count();
        self.changed.mark(id.index());
    }

    /// Forgets a brick. No queue may name any of its cells.
    pub fn remove(&mut self, id: BrickId) {
        let corner = self[id].corner;
        if self.is_owned(id) {
            self.owned_blocks -= self.blocks_in(id).count();
            let in_chunk = self.by_chunk.entry(corner.chunk()).or_default();
            in_chunk.retain(|&other| other != id);
            if in_chunk.is_empty() {
                self.by_chunk.remove(&corner.chunk());
            }
        }
        let links = mem::replace(&mut self.links[id.index()], [UNLINKED; 8]);
        for (side, first) in Facing::ALL.into_iter().zip(links) {
            if first != UNLINKED {
                self.links[Site(first).brick().index()][side.opposite() as usize] = UNLINKED;
            }
        }
        let cells = id.index() * BRICK_CELLS..(id.index() + 1) * BRICK_CELLS;
        self.cells[cells.clone()].fill(Cell::default());
        self.roles[cells.clone()].fill(Roles::empty());
        self.waits[cells].fill(Waits::default());
        self.bricks[id.index()].tenure = Tenure::Vacant;
        self.by_corner.remove(&corner);
        self.free.push(id);
    }

    #[inline]
    pub fn owns_any(&self) -> bool {
        !self.by_chunk.is_empty()
    }

    #[inline]
    pub fn is_owned(&self, id: BrickId) -> bool {
        self[id].tenure == Tenure::Owned
    }

    pub fn owned_blocks(&self) -> usize {
        self.owned_blocks
    }

    /// In an order that means nothing.
    pub fn held_as(&self, tenure: Tenure) -> impl Iterator<Item = BrickId> {
        let ids = (0..self.bricks.len()).map(BrickId::new);
        ids.filter(move |&id| self[id].tenure == tenure)
    }

    pub fn owned_chunks(&self) -> impl Iterator<Item = ChunkPos> {
        self.by_chunk.keys().copied()
    }

    pub fn owned_in(&self, chunk: ChunkPos) -> &[BrickId] {
        self.by_chunk.get(&chunk).map_or(&[], Vec::as_slice)
    }

    /// The cells of a brick that are not empty.
    pub fn blocks_in(&self, id: BrickId) -> impl Iterator<Item = Site> {
        Site::all_in(id).filter(|&site| self.cell(site).block != Block::Air)
    }

    #[inline]
    pub fn has_edited(&self) -> bool {
        !self.edited.is_empty()
    }

    /// The borrowed bricks that have been written to since the last call.
    pub fn take_edited(&mut self) -> Vec<BrickId> {
        mem::take(&mut self.edited)
    }

    pub fn edited_in(&self, id: BrickId) -> impl Iterator<Item = Site> + use<> {
        let edited = self[id].edited;
        Site::all_in(id).filter(move |site| edited >> site.index_in_brick() & 1 == 1)
    }

    /// The owned bricks that may have changed since `reader` last took them.
    pub fn take_changed(&mut self, reader: Reader) -> Vec<BrickId> {
        let mut ids = Vec::new();
        self.changed.take(reader, |it| ids.push(BrickId::new(it)));
        ids.retain(|&id| self.is_owned(id));
        ids
    }
}

impl Index<BrickId> for Bricks {
    type Output = Brick;

    #[inline(always)]
    fn index(&self, id: BrickId) -> &Brick {
        &self.bricks[id.index()]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_step_leads_to_the_next_position() {
        let mut bricks = Bricks::default();
        let middle = bricks.insert(BlockPos::new(-4, 0, 8));
        for side in Facing::ALL {
            let next = bricks.insert(bricks[middle].corner + side.offset() * 4);
            bricks.link(middle, side, next);
            for site in Site::all_in(middle) {
                let found = bricks.step(site, side).map(|next| bricks.pos(next));
                assert_eq!(found, Some(bricks.pos(site).step(side)));
            }
        }
    }
}
