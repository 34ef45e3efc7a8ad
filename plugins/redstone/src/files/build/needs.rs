//! What a build needs that is not simulated, where that depends on a block's neighbours and items:
//! flowing water, dropped items, smelting and brewing.

use std::sync::Arc;

use bevy::platform::collections::HashMap;

use super::{find, import::Imported};
use crate::{
    Block, BlockCatalog, BlockCell, BlockPos, Facing, Heading, Inventory, ItemStack, Rules,
    Substance, WarningKind,
    block::{Firmness, Fluid, PushReaction, Storage},
    files::{
        mapping::{NO_FLOW, NO_SMELTING},
        warning::Concern,
    },
    item::{Contents, Dispensing, Trait},
};

const DROPS: &str = "what it throws out is gone, as there are no dropped items";
const NO_PICKUP: &str = "only dropped items could reach it, and there are none";
const NO_USE: &str = "it only uses buckets and shulker boxes, and what else it fires has no effect";
const POURS: &str = "what it pours does not flow";
const BOX_IS_LOST: &str =
    "a shulker box that a piston breaks is gone, as there are no dropped items";
const NO_RECIPE: &str = "only the common recipes are known, and none fits what it holds";
const NO_DISCS: &str = "it takes no disc from a hopper or a dropper";
const NO_BREWING: &str = "it brews nothing";

/// The furthest cell from a piston that it can push a block into.
const PISTON_REACH: usize = 13;

/// Adds what the blocks of a file of that edition need to its tally.
pub(super) fn count(build: &mut Imported, catalog: &BlockCatalog, rules: Rules) {
    let is_piston = |it: &(_, BlockCell)| matches!(it.1.block, Block::Piston { .. });
    let site = Site {
        blocks: &Saved {
            cells: &build.cells,
            stored: &build.stored,
        },
        rules,
        has_pistons: build.cells.iter().any(is_piston),
    };
    site.find(&build.cells, catalog, |concern, pos| {
        build.tally.add(concern, 1, pos);
    });
}

/// Blocks and what they hold.
pub(crate) trait Blocks {
    fn cell(&self, pos: BlockPos) -> BlockCell;
    fn stacks(&self, pos: BlockPos) -> Option<&Inventory>;
}

/// A build as it was saved.
struct Saved<'a> {
    cells: &'a [(BlockPos, BlockCell)],
    stored: &'a [(BlockPos, Arc<Contents>)],
}

impl Blocks for Saved<'_> {
    fn cell(&self, pos: BlockPos) -> BlockCell {
        find(self.cells, pos).map_or_else(BlockCell::default, |index| self.cells[index].1)
    }

    fn stacks(&self, pos: BlockPos) -> Option<&Inventory> {
        find(self.stored, pos).map(|index| &self.stored[index].1.inventory)
    }
}

pub(crate) struct Site<'a, B> {
    pub blocks: &'a B,
    pub rules: Rules,
    /// If it is known to have none, none is looked for.
    pub has_pistons: bool,
}

impl<B: Blocks> Site<'_, B> {
    /// Reports what those of its `cells` need.
    pub fn find(
        &self,
        cells: &[(BlockPos, BlockCell)],
        catalog: &BlockCatalog,
        mut report: impl FnMut(Concern, BlockPos),
    ) {
        // Finding a name is slow.
        let mut names = HashMap::new();
        for &(pos, cell) in cells {
            for effect in [self.flow(pos, cell), self.items(pos, cell)]
                .into_iter()
                .flatten()
            {
                let name = names
                    .entry(cell)
                    .or_insert_with(|| catalog.java_state(cell));
                let name = match effect {
                    NO_FLOW if cell.is_waterlogged() => "water",
                    _ => name.name(),
                };
                report(Concern::new(WarningKind::NotSimulated, name, effect), pos);
            }
        }
    }

    fn cell(&self, pos: BlockPos) -> BlockCell {
        self.blocks.cell(pos)
    }

    fn flow(&self, pos: BlockPos, cell: BlockCell) -> Option<&'static str> {
        let is_liquid = matches!(cell.fluid(), Some(Fluid::Water | Fluid::Lava));
        ((is_liquid || cell.is_waterlogged()) && self.leaks(pos, cell)).then_some(NO_FLOW)
    }

    /// Whether a liquid in the `cell` at `pos` has a way out, or a piston could give it one.
    fn leaks(&self, pos: BlockPos, cell: BlockCell) -> bool {
        let is_sealed = |side| cell.is_cube() || cell.holds(side, Firmness::Full);
        let sides = Heading::ALL.map(Facing::from).into_iter();
        let mut exits = sides.chain([Facing::Down]).filter(|&it| !is_sealed(it));
        exits.any(|side| {
            let next = self.cell(pos.step(side));
            // What can be waterlogged takes a source, and stops a flow.
            let is_dam = next.is_solid() || next.with_waterlogged(true).is_some();
            next.fluid().is_none() && (!is_dam || self.is_pushed(pos.step(side)))
        })
    }

    /// Whether a piston could move or break what is at `pos`.
    fn is_pushed(&self, pos: BlockPos) -> bool {
        if !self.has_pistons {
            return false;
        }
        let reaction = self.cell(pos).push_reaction(self.rules);
        let is_dragged = |side| {
            let body = self.cell(pos.step(side)).block.substance();
            reaction == PushReaction::Moves
                && matches!(body, Some(Substance::Slime | Substance::Honey))
        };
        let is_moved = |side| is_dragged(side) || self.has_piston_towards(pos, side);
        reaction != PushReaction::Stays && Facing::ALL.into_iter().any(is_moved)
    }

    /// Whether a piston on that `side` of `pos` faces it, across blocks that move and one gap.
    fn has_piston_towards(&self, mut pos: BlockPos, side: Facing) -> bool {
        let mut gaps = 0;
        for _ in 0..PISTON_REACH {
            pos = pos.step(side);
            let cell = self.cell(pos);
            if let Block::Piston { facing, .. } | Block::PistonHead { facing, .. } = cell.block
                && facing == side.opposite()
            {
                return true;
            }
            match cell.push_reaction(self.rules) {
                PushReaction::Moves | PushReaction::PushOnly => {}
                PushReaction::Empty if gaps == 0 => gaps += 1,
                _ => break,
            }
        }
        false
    }

    fn items(&self, pos: BlockPos, cell: BlockCell) -> Option<&'static str> {
        let storage = cell.storage()?;
        let inventory = self.blocks.stacks(pos).unwrap_or(Inventory::empty());
        let holds = |slot, sort| inventory.get(slot).is_some_and(|it| it.is(sort));
        let is_fed = self.is_fed(pos);
        let is_used = is_fed || !inventory.is_empty();
        let throws = |facing| self.cell(pos.step(facing)).storage().is_none();
        match (cell.block, storage) {
            (Block::Hopper { output }, _) => {
                (!is_used && self.collects(pos, output)).then_some(NO_PICKUP)
            }
            (Block::Dropper { facing } | Block::Crafter { facing }, _) if throws(facing) => {
                is_used.then_some(DROPS)
            }
            (Block::Crafter { .. }, _) => {
                (is_used && inventory.crafts().is_none()).then_some(NO_RECIPE)
            }
            (Block::Dispenser { facing }, _) => {
                let mut stacks = inventory.iter().map(|(_, stack)| stack);
                let found = stacks.find_map(|it| self.dispensed(it, pos.step(facing)));
                found.or(is_fed.then_some(NO_USE))
            }
            (_, Storage::ShulkerBox) => self.is_pushed(pos).then_some(BOX_IS_LOST),
            (_, Storage::Jukebox) => is_fed.then_some(NO_DISCS),
            (_, Storage::Furnace) => {
                let is_loaded = inventory.get(0).is_some() && holds(1, Trait::Fuel);
                (is_fed || is_loaded).then_some(NO_SMELTING)
            }
            (_, Storage::BrewingStand) => {
                let has_bottle = (0..3).any(|slot| holds(slot, Trait::Bottle));
                (is_fed || has_bottle && holds(3, Trait::Brews)).then_some(NO_BREWING)
            }
            _ => None,
        }
    }

    /// What is left out when a dispenser fires this item into the cell `ahead`.
    fn dispensed(&self, stack: &ItemStack, ahead: BlockPos) -> Option<&'static str> {
        match stack.dispensing() {
            Dispensing::Eject | Dispensing::Use | Dispensing::Release => Some(NO_USE),
            // An empty bucket may pour out again what it has scooped, which has its own warning.
            Dispensing::Fill | Dispensing::Pour(Fluid::PowderSnow) => None,
            Dispensing::Pour(_) => self.leaks(ahead, self.cell(ahead)).then_some(POURS),
            Dispensing::Place => self.is_pushed(ahead).then_some(BOX_IS_LOST),
        }
    }

    /// Whether a hopper, a dropper or a crafter points into `pos`.
    fn is_fed(&self, pos: BlockPos) -> bool {
        Facing::ALL.into_iter().any(|side| {
            matches!(
                self.cell(pos.step(side)).block,
                Block::Hopper { output: facing } | Block::Dropper { facing } | Block::Crafter { facing }
                    if facing == side.opposite()
            )
        })
    }

    /// Whether a hopper is open to dropped items and passes them on. One that only carries dust or
    /// a diode does not count.
    fn collects(&self, pos: BlockPos, output: Facing) -> bool {
        let above = self.cell(pos.step(Facing::Up));
        let is_covered = above.is_cube()
            || above.storage().is_some()
            || above.block.is_dust()
            || above.block.is_diode();
        let is_drained = matches!(
            self.cell(pos.step(Facing::Down)).block,
            Block::Hopper { .. }
        );
        !is_covered && (is_drained || self.cell(pos.step(output)).storage().is_some())
    }
}
