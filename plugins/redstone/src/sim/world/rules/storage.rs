//! Containers, and the blocks that move items. What they do with them is in [`crate::sim::items`].

use std::mem;

use crate::{
    block::{Block, BlockState, RailKind, Rules},
    item::Contents,
    sim::{
        items::Effect,
        world::{Engine, cell::Cell, fitness::is_shut_in, site::Site, updates::Write},
    },
};

/// A crafter shows that it has crafted until the end of the game tick so many later.
const CRAFTING_TICKS: u64 = 5;

impl Engine<'_> {
    /// What a comparator reads from the block at `site`, if it can read it.
    #[inline]
    pub(in crate::sim::world) fn reading(&self, site: Site) -> Option<u8> {
        let cell = self.world.bricks.cell(site);
        match cell.block {
            Block::Container { level, .. } => {
                let cells = |pos| self.world.peek(self.graph, pos);
                let is_hidden = level > 0 && is_shut_in(self.pos(site), cells);
                Some(if is_hidden { 0 } else { level })
            }
            Block::Rail {
                kind: RailKind::Detector,
                ..
            } => Some(0),
            Block::CopperBulb => Some(BlockState::on_if(cell.state.active).power),
            Block::Hopper { .. }
            | Block::Dropper { .. }
            | Block::Dispenser { .. }
            | Block::Crafter { .. } => self.items.reading(self.pos(site), cell.inner, Rules::Java),
            _ => None,
        }
    }

    /// A container has come, gone or changed its state. Its write sends the updates.
    pub(in crate::sim::world) fn container_changed(&mut self, site: Site, old: &Cell, new: &Cell) {
        let (pos, mut effects) = (self.pos(site), Vec::new());
        self.items
            .block_changed(pos, old.inner, new.inner, self.now, &mut effects);
        self.carry_out_quietly(effects);
    }

    /// Fills a container as loading its block entity does, with no updates.
    pub(in crate::sim::world) fn load_contents(&mut self, site: Site, contents: Contents) {
        let (pos, cell, mut effects) = (self.pos(site), self.cell(site), Vec::new());
        self.items
            .put(pos, cell.inner, contents, self.now, &mut effects);
        self.carry_out_quietly(effects);
    }

    pub(in crate::sim::world) fn contents_changed(&mut self, site: Site) {
        self.refresh_level(site);
        self.update_comparators(site);
    }

    pub(super) fn dispense(&mut self, site: Site) {
        let (pos, mut effects) = (self.pos(site), mem::take(&mut self.world.effects));
        let cells = |pos| self.world.peek(self.graph, pos);
        if self
            .items
            .dispense(pos, self.now, Rules::Java, cells, &mut effects)
        {
            self.world.crafting.insert(pos, self.now + CRAFTING_TICKS);
            let mut cell = self.cell(site);
            cell.inner = cell.with_crafting(true);
            self.write(site, cell, Write::Soft);
        }
        self.carry_out(effects);
    }

    /// The turns of hoppers and crafters in a game tick.
    pub(in crate::sim::world) fn run_containers(&mut self) {
        while let Some(pos) = self.items.next_hopper(self.now) {
            let mut effects = mem::take(&mut self.world.effects);
            let cells = |pos| self.world.peek(self.graph, pos);
            self.items
                .run_hopper(pos, self.now, Rules::Java, cells, &mut effects);
            self.carry_out(effects);
        }
        if self.world.crafting.is_empty() {
            return;
        }
        let now = self.now;
        let done = self.world.crafting.extract_if(.., |_, &mut last| {
            !(now + 1..=now + CRAFTING_TICKS).contains(&last)
        });
        for (pos, _) in done.collect::<Vec<_>>() {
            let site = self.site(pos);
            let mut cell = self.cell(site);
            cell.inner = cell.with_crafting(false);
            self.write(site, cell, Write::Loud);
        }
    }

    fn carry_out(&mut self, mut effects: Vec<Effect>) {
        for effect in effects.drain(..) {
            match effect {
                Effect::ContentsChanged(pos) => {
                    let site = self.site(pos);
                    self.contents_changed(site);
                }
                Effect::Write(pos, cell) => {
                    let site = self.site(pos);
                    self.write(site, cell.into(), Write::Loud);
                }
                Effect::Event(pos, kind) => self.report_at(pos, kind),
            }
        }
        self.world.effects = effects;
        self.settle_sinks();
    }

    /// Carries out effects of which no block is told.
    fn carry_out_quietly(&mut self, effects: Vec<Effect>) {
        for effect in effects {
            match effect {
                Effect::ContentsChanged(pos) => {
                    let changed = self.site(pos);
                    self.refresh_level(changed);
                }
                Effect::Write(pos, cell) => {
                    let site = self.site(pos);
                    self.world.bricks.store(site, cell.into());
                }
                Effect::Event(pos, kind) => self.report_at(pos, kind),
            }
        }
    }

    /// A [`Block::Container`] shows its level, though the game keeps none in its state.
    fn refresh_level(&mut self, site: Site) {
        let cell = self.cell(site);
        if let Block::Container { level, body } = cell.block
            && let Some(reading) = self.items.reading(self.pos(site), cell.inner, Rules::Java)
            && reading != level
        {
            let level = reading;
            self.world.bricks.cell_mut(site).block = Block::Container { level, body };
        }
    }
}
