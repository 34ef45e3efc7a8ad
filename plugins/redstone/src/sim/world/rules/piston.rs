//! Pistons: when they move, and the writes that make up a stroke.

mod load;
mod mover;

use serde::{Deserialize, Serialize};

use self::load::Load;
pub(in crate::sim::world) use self::mover::{Mover, Movers};
use crate::{
    block::{Block, BlockCell, BlockState, Facing, MAX_POWER, PushReaction, Rules},
    sim::{
        edition::java::updates::hash_bucket,
        event::CircuitEventKind,
        world::{
            Engine,
            cell::Cell,
            signal::Dust,
            site::Site,
            updates::{Removal, Sender, Write},
        },
    },
};

/// What a piston has decided to do, once the scheduled ticks have run.
#[derive(Serialize, Deserialize, Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(in crate::sim::world) struct BlockEvent {
    stroke: Stroke,
    sticky: bool,
}

#[derive(Serialize, Deserialize, Debug, Clone, Copy, PartialEq, Eq, Hash)]
enum Stroke {
    Extend,
    Retract,
    /// Retract, and leave the block that it was still pushing.
    Drop,
}

impl BlockEvent {
    fn bit(self) -> u8 {
        1 << (2 * self.stroke as u8 + u8::from(self.sticky))
    }
}

impl Engine<'_> {
    pub(super) fn update_piston(&mut self, site: Site, facing: Facing, sticky: bool) {
        let power = self.piston_signal(site, facing);
        let state = self.world.bricks.cell(site).state;
        if power != state.power {
            self.world.bricks.cell_mut(site).state.power = power;
        }
        let stroke = match (power > 0, state.active) {
            (true, false) => {
                let front = self.step(site, facing);
                if Load::of(self, site, front, facing).is_none() {
                    return;
                }
                Stroke::Extend
            }
            (false, true) => {
                let beyond = self.two_ahead(site, facing);
                match self.mover(beyond) {
                    Some(it) if it.is_pushed(facing) && !self.is_about_to_land(it) => Stroke::Drop,
                    _ => Stroke::Retract,
                }
            }
            _ => return,
        };
        self.queue_event(site, BlockEvent { stroke, sticky });
    }

    /// An event that is there already keeps its place.
    pub(in crate::sim::world) fn queue_event(&mut self, site: Site, event: BlockEvent) {
        let queued = &mut self.world.bricks.waits_mut(site).events;
        if *queued & event.bit() == 0 {
            *queued |= event.bit();
            self.world.block_events.push_back((site, event));
        }
    }

    /// The strongest signal at any side but the front.
    pub(in crate::sim::world) fn direct_piston_signal(&mut self, site: Site, facing: Facing) -> u8 {
        let mut best = 0;
        for side in Facing::ALL {
            if side != facing && best < MAX_POWER {
                best = best.max(self.signal(site, side, Dust::Counts));
            }
        }
        best
    }

    /// Failing direct power, it takes that of the cell above: quasi-connectivity.
    pub(in crate::sim::world) fn piston_signal(&mut self, site: Site, facing: Facing) -> u8 {
        match self.direct_piston_signal(site, facing) {
            0 => {
                let above = self.step(site, Facing::Up);
                self.direct_piston_signal(above, Facing::Down)
            }
            power => power,
        }
    }

    pub(in crate::sim::world) fn run_block_event(&mut self, site: Site, event: BlockEvent) {
        self.world.bricks.waits_mut(site).events &= !event.bit();
        let cell = self.cell(site);
        let Block::Piston { facing, sticky } = cell.block else {
            return;
        };
        if sticky != event.sticky {
            return;
        }
        let extended = cell.with_active(true);
        match (event.stroke, self.piston_signal(site, facing) > 0) {
            (Stroke::Extend, true) => {
                if self.push(site, facing, sticky) {
                    let mut extended = extended;
                    extended.state.power = self.world.bricks.cell(site).state.power;
                    self.write(site, extended, Write::Landing);
                }
            }
            (Stroke::Extend, false) => {}
            (_, true) => self.write(site, extended, Write::Soft),
            (stroke, false) => self.retract(site, cell, facing, sticky, stroke),
        }
    }

    /// Returns whether it could.
    fn push(&mut self, site: Site, facing: Facing, sticky: bool) -> bool {
        let front = self.step(site, facing);
        let Some(load) = Load::of(self, site, front, facing) else {
            return false;
        };
        let head = BlockCell::from(Block::PistonHead { facing, sticky });
        self.move_load(site, facing, &load, Some(head));
        true
    }

    fn retract(&mut self, site: Site, cell: Cell, facing: Facing, sticky: bool, stroke: Stroke) {
        let front = self.step(site, facing);
        self.finish_early(front);
        self.write(
            site,
            BlockCell::moving(facing, sticky).into(),
            Write::Shapeless,
        );
        self.add_mover(site, Mover::base(cell.with_state(BlockState::OFF), facing));
        self.update_around_for(site, Sender::Other);
        self.reshape_around(site);

        let beyond = self.step(front, facing);
        let pulls = sticky
            && stroke == Stroke::Retract
            && self.push_reaction(beyond) == PushReaction::Moves;
        if sticky && self.mover(beyond).is_some_and(|it| it.is_pushed(facing)) {
            self.finish_early(beyond);
        } else if pulls {
            if let Block::PistonHead { .. } = self.block(front) {
                self.write(front, Cell::default(), Write::Shapeless);
            }
            if let Some(load) = Load::of_pull(self, site, beyond, facing.opposite()) {
                return self.move_load(site, facing, &load, None);
            }
        } else {
            self.write(front, Cell::default(), Write::Loud);
        }
        self.report_stroke(site, false, facing.opposite(), &[]);
    }

    #[inline]
    fn push_reaction(&self, site: Site) -> PushReaction {
        self.world.bricks.cell(site).push_reaction(Rules::Java)
    }

    /// A piston that extends passes its `head`.
    fn move_load(&mut self, piston: Site, facing: Facing, load: &Load, head: Option<BlockCell>) {
        let extending = head.is_some();
        let direction = if extending { facing } else { facing.opposite() };
        let front = self.step(piston, facing);

        let mut vacated = load
            .moved
            .iter()
            .map(|&it| (it, self.cell(it)))
            .collect::<load::List<_>>();
        let carried = vacated.clone();
        let mut broken = load::List::new();
        for &site in load.broken.iter().rev() {
            let cell = self.cell(site);
            broken.push((site, cell));
            self.report_broken(site, cell.inner);
            self.write(site, Cell::default(), Write::Shapeless);
        }
        self.report_stroke(piston, extending, direction, &load.moved);
        for &(from, cell) in carried.iter().rev() {
            let to = self.step(from, direction);
            vacated.retain(|&mut (site, _)| site != to);
            self.write(to, BlockCell::moving(facing, false).into(), Write::Push);
            self.add_mover(to, Mover::block(cell, facing, extending));
        }
        if let Some(
            head @ BlockCell {
                block: Block::PistonHead { sticky, .. },
                ..
            },
        ) = head
        {
            vacated.retain(|&mut (site, _)| site != front);
            self.write(front, BlockCell::moving(facing, sticky).into(), Write::Push);
            self.add_mover(front, Mover::head(head.into(), facing));
        }

        vacated.sort_by_key(|&(site, _)| hash_bucket(self.pos(site)));
        for &(site, _) in &vacated {
            self.write(site, Cell::default(), Write::Vacate);
        }
        for &(site, _) in &vacated {
            self.reshape_around(site);
        }
        for (site, cell) in broken {
            self.on_removed(site, &cell, Removal::Broken);
            self.reshape_diagonal_dust(site, &cell);
            self.update_around_for(site, cell.block.into());
        }
        for (site, cell) in carried.iter().rev() {
            self.update_around_for(*site, cell.block.into());
        }
        if extending {
            self.update_around_for(front, Sender::Other);
        }
    }

    fn report_stroke(&mut self, piston: Site, extending: bool, direction: Facing, moved: &[Site]) {
        let mut blocks: Vec<_> = moved.iter().map(|&site| self.pos(site)).collect();
        blocks.sort_unstable();
        let kind = CircuitEventKind::PistonMoved {
            extending,
            direction,
            blocks,
        };
        self.report(piston, kind);
    }

    fn two_ahead(&mut self, site: Site, facing: Facing) -> Site {
        let front = self.step(site, facing);
        self.step(front, facing)
    }
}

/// # The head
impl Engine<'_> {
    pub(super) fn update_head(&mut self, site: Site, facing: Facing) {
        let head = self.cell(site);
        if self.has_base(site, &head) {
            let base = self.step(site, facing.opposite());
            self.update(base);
        }
    }

    pub(super) fn head_removed(&mut self, site: Site, head: &Cell) {
        if let Some(base) = self.extended_base(site, head) {
            self.destroy(base);
        }
    }

    /// Whether its piston is behind it, extended or retracting.
    pub(super) fn has_base(&mut self, site: Site, head: &Cell) -> bool {
        let Block::PistonHead { facing, .. } = head.block else {
            return false;
        };
        let behind = self.step(site, facing.opposite());
        let base = self.world.bricks.cell(behind).inner;
        [false, true]
            .iter()
            .any(|&sticky| base == BlockCell::moving(facing, sticky))
            || self.extended_base(site, head).is_some()
    }

    fn extended_base(&mut self, site: Site, head: &Cell) -> Option<Site> {
        let (side, piston) = head.block.other_part()?;
        let behind = self.step(site, side);
        let base = self.cell(behind);
        (base.block == piston && base.state.active).then_some(behind)
    }
}
