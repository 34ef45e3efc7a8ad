//! Copies of the graph's bricks, made as the engine comes to read them.

use std::mem;

use bevy::platform::collections::{HashMap, HashSet};

use super::{
    Engine, World,
    bricks::Tenure,
    cell::{Cell, Roles},
    schedule::TickKind,
    site::Site,
};
use crate::{
    block::{Block, BlockPos, BlockState, Facing, Rules, dust::DustSides},
    sim::{
        grid::{brick_corner, index_in_brick},
        ids::BrickId,
        wiring::{DustShape, Layout, joined_dust},
    },
};

#[derive(Debug, Default, Clone)]
pub(super) struct Loans {
    /// The bricks that the operation in hand has borrowed.
    pub recent: Vec<BrickId>,
    /// The cells in which a program has put another block, which starts afresh.
    pub replaced: HashSet<BlockPos>,
    /// The strengths of the graph's dust that it has traced.
    dust_levels: HashMap<BlockPos, u8>,
}

impl World {
    /// For when the graph's blocks are changed behind its back.
    pub(super) fn return_all_loans(&mut self) {
        let borrowed: Vec<_> = self.bricks.held_as(Tenure::Borrowed).collect();
        for id in borrowed {
            self.bricks.remove(id);
        }
        self.loans = Loans::default();
    }

    /// Returns those recent loans that have any of these roles, or all of them.
    pub(super) fn return_recent_loans(&mut self, stale_if: Option<Roles>) {
        for id in mem::take(&mut self.loans.recent) {
            let is_stale = stale_if.is_none_or(|it| self.bricks.roles_in(id).intersects(it));
            if self.bricks[id].tenure == Tenure::Borrowed && is_stale {
                self.bricks.remove(id);
            }
        }
        self.loans = Loans::default();
    }
}

impl Engine<'_> {
    pub(super) fn site(&mut self, pos: BlockPos) -> Site {
        Site::new(self.brick_at(brick_corner(pos)), index_in_brick(pos))
    }

    #[cold]
    #[inline(never)]
    pub(super) fn link_towards(&mut self, site: Site, side: Facing) -> Site {
        let next = self.site(self.pos(site).step(side));
        self.world.bricks.link(site.brick(), side, next.brick());
        next
    }

    pub(super) fn brick_at(&mut self, corner: BlockPos) -> BrickId {
        let loaded = self.world.bricks.at_corner(corner);
        loaded.unwrap_or_else(|| self.borrow(corner))
    }

    fn borrow(&mut self, corner: BlockPos) -> BrickId {
        let bricks = &mut self.world.bricks;
        let id = bricks.insert(corner);
        for (index, cell, has_tick) in self.graph.cells_of_brick(corner) {
            let (site, cell) = (Site::new(id, index), Cell::from(cell));
            let mut roles = cell.roles();
            roles.set(Roles::INCOMPLETE, roles.contains(Roles::LIVE));
            bricks.copy_in(site, cell, roles);
            if has_tick && let Some(kind) = TickKind::of(&cell) {
                bricks.waits_mut(site).scheduled.set(kind, true);
            }
        }
        self.world.loans.recent.push(id);
        id
    }

    /// Adds what the graph does not store, as it follows from the blocks. Those are read from the
    /// graph, which has none of this operation's changes.
    #[cold]
    #[inline(never)]
    pub(super) fn complete(&mut self, site: Site) {
        let (mut cell, pos) = (*self.world.bricks.cell(site), self.pos(site));
        if cell.block.is_dust() && !self.world.loans.dust_levels.contains_key(&pos) {
            // Its neighbors will be wanted too, and cost little more.
            self.trace_dust(&joined_dust(&*self.graph, pos));
        }
        let graph = &*self.graph;
        let beside = |side: Facing| graph.cell(pos.step(side));
        cell.floats = match cell.needs_support(Rules::Java) {
            Some(side) => !cell.is_held_by(beside(side), Rules::Java),
            None => cell.falls() && beside(Facing::Down).is_replaceable(),
        };
        match cell.block {
            Block::Dust | Block::DustDot => {
                cell.state = BlockState::powered(self.world.loans.dust_levels[&pos]);
                cell.sides = self.sides_in_graph(pos);
            }
            Block::Door { half, .. } => cell.is_lone = graph.other_half(pos, half).is_none(),
            Block::Piston { .. } | Block::PistonHead { .. } => {
                let other_part = cell.block.other_part();
                let is_whole = other_part.is_some_and(|(side, it)| beside(side).block == it);
                match cell.block {
                    Block::Piston { .. } => cell.state.active = is_whole,
                    _ => cell.is_lone = !is_whole,
                }
            }
            _ => {}
        }
        self.world.bricks.copy_in(site, cell, cell.roles());
    }

    /// Completes every cell of these bricks.
    pub(super) fn complete_all(&mut self, bricks: &[BrickId]) {
        let sites = bricks.iter().flat_map(|&id| Site::all_in(id));
        let incomplete = sites.filter(|&site| self.roles(site).contains(Roles::INCOMPLETE));
        let incomplete: Vec<_> = incomplete.collect();
        let dust = incomplete.iter().filter(|&&it| self.block(it).is_dust());
        self.trace_dust(&dust.map(|&site| self.pos(site)).collect::<Vec<_>>());
        for site in incomplete {
            self.complete(site);
        }
    }

    pub(super) fn sides_in_graph(&self, pos: BlockPos) -> DustSides {
        DustShape::at(&*self.graph, pos).sides(|side| self.graph.cell(pos.step(side)))
    }

    fn trace_dust(&mut self, dust: &[BlockPos]) {
        let levels = self.graph.dust_levels(dust);
        let traced = dust.iter().copied().zip(levels);
        self.world.loans.dust_levels.extend(traced);
    }
}
