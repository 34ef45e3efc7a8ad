//! A simulator of Bedrock's rules with no graph: whenever anything may have changed, it looks at every block again.

mod bedrock;
mod pistons;
mod power;
mod support;

use std::{
    collections::{BTreeMap, BTreeSet},
    mem,
};

use bevy::platform::collections::HashMap;
use bevy_tickwork_redstone::{
    Block, BlockCell, BlockClass, BlockPos, BlockState, ButtonKind, ComparatorMode, Facing, Half,
    PlateKind,
};
use power::Power;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Priority {
    /// The end of a press.
    Timer,
    Normal,
}

#[derive(Debug, Default, Clone)]
struct Part {
    block: Block,
    /// What a source gives, dust shows or a consumer has received.
    power: u8,
    /// A consumer is lit or open, or an observer shows its pulse.
    is_active: bool,
    /// When it is due, its priority, and its place among those that share both.
    tick: Option<(u64, Priority, usize)>,
    /// What observers last saw of it.
    seen: (u8, bool),
    /// The output that a plate's occupants call for, and when it went down.
    plate: (u8, u64),
    samples: bedrock::Samples,
    /// The steps for which a lamp has had no power, or a torch has fed itself.
    steps: u8,
}

#[derive(Debug, Clone, Copy)]
enum Deed {
    Give(u8),
    Pulse(u8, u64),
    Occupy(u8),
    Open(bool),
    Become(Block),
}

#[derive(Debug)]
pub struct Naive {
    burnout: bool,
    now: u64,
    /// How long ago the change in hand was made.
    lag: u64,
    parts: HashMap<BlockPos, Part>,
    /// The keys of `parts`, in order.
    cells: Vec<BlockPos>,
    scheduled: usize,
    /// With whether a piston brought it.
    placements: BTreeMap<BlockPos, (BlockCell, bool)>,
    deeds: BTreeMap<BlockPos, Deed>,
    strokes: BTreeMap<BlockPos, pistons::Stroke>,
    /// Blocks whose support has gone.
    loosened: BTreeSet<BlockPos>,
    /// What comparators read before the edits since the last step.
    readings: BTreeMap<BlockPos, Option<u8>>,
}

fn full_if(is_on: bool) -> u8 {
    if is_on { 15 } else { 0 }
}

fn is_consumer(block: Block) -> bool {
    block.class() == Some(BlockClass::Consumer)
}

fn press_ticks(kind: ButtonKind) -> u64 {
    if kind == ButtonKind::Stone { 20 } else { 30 }
}

impl Naive {
    pub fn new(burnout: bool, cells: &[(BlockPos, BlockCell)]) -> Self {
        let mut naive = Self {
            burnout,
            now: 0,
            lag: 0,
            parts: HashMap::new(),
            cells: Vec::new(),
            scheduled: 0,
            placements: BTreeMap::new(),
            deeds: BTreeMap::new(),
            strokes: BTreeMap::new(),
            loosened: BTreeSet::new(),
            readings: BTreeMap::new(),
        };
        let mut cells = cells.to_vec();
        cells.retain(|(_, cell)| cell.block != Block::Air);
        for (pos, it) in cells {
            naive.store(pos, it);
        }
        for (pos, input, _) in naive.inputs() {
            let part = naive.part(pos);
            if part.block.is_dust() || matches!(part.block, Block::Piston { .. } | Block::Lamp) {
                part.power = input;
            } else if let Block::NoteBlock { .. } = part.block {
                (part.power, part.is_active) = (input, input > 0);
            }
        }
        naive.settle(&naive.cells.clone(), &[]);
        naive
    }

    /// Every block and its state.
    pub fn cells(&self) -> BTreeMap<BlockPos, BlockCell> {
        let power = Power::new(self);
        let read = |&pos| {
            let mut cell = self.cell(pos);
            cell.state.locked = matches!(cell.block, Block::Repeater { .. }) && power.side(pos) > 0;
            (pos, cell)
        };
        self.cells.iter().map(read).collect()
    }

    pub fn set(&mut self, pos: BlockPos, cell: BlockCell) {
        let old = self.cell(pos);
        if let Block::Piston { facing, .. } = old.block
            && old.state.active
            && old.block != cell.block
        {
            self.queue(pos.step(facing), BlockCell::default(), false);
        }
        self.queue(pos, cell, false);
    }

    pub fn use_block(&mut self, pos: BlockPos) {
        let BlockCell { block, state, .. } = self.cell(pos);
        let deed = match block {
            Block::Lever { .. } | Block::Source => Deed::Give(full_if(!state.active)),
            Block::Plate(_) => Deed::Occupy(full_if(!state.active)),
            Block::Button { kind, .. } if !state.active => Deed::Pulse(15, press_ticks(kind)),
            Block::Door { .. } | Block::Trapdoor { .. } | Block::Gate { .. } => {
                Deed::Open(!state.active)
            }
            Block::Repeater { output, delay } => {
                let delay = delay % 4 + 1;
                Deed::Become(Block::Repeater { output, delay })
            }
            Block::Comparator { output, mode } => {
                let mode = match mode {
                    ComparatorMode::Compare => ComparatorMode::Subtract,
                    ComparatorMode::Subtract => ComparatorMode::Compare,
                };
                Deed::Become(Block::Comparator { output, mode })
            }
            Block::NoteBlock { pitch } => {
                let pitch = (pitch + 1) % 25;
                Deed::Become(Block::NoteBlock { pitch })
            }
            _ => return,
        };
        self.act(pos, deed);
        if let Some(other) = other_half(pos, |pos| self.cell(pos).block) {
            self.act(other, deed);
        }
    }

    /// Sets a game's source, fills a container, stands on a plate or hits a target, whichever is there.
    pub fn excite(&mut self, pos: BlockPos, level: u8) {
        let BlockCell { block, state, .. } = self.cell(pos);
        match block {
            Block::Source if level != state.power => self.act(pos, Deed::Give(level)),
            Block::Container { body, .. } => {
                self.set(pos, Block::Container { level, body }.into());
            }
            Block::Plate(PlateKind::Gold) => self.act(pos, Deed::Occupy(level)),
            Block::Plate(_) => self.act(pos, Deed::Occupy(full_if(level > 0))),
            Block::Target if !state.active => self.act(pos, Deed::Pulse(level.max(1), 8)),
            _ => {}
        }
    }

    pub fn tick(&mut self) {
        self.now += 1;
        self.tick_bedrock();
        self.lag = 1;
        self.apply_edits();
        self.lag = 0;
        self.break_loosened();
        self.run_pistons();
        self.break_loosened();
        self.apply_edits();
    }

    pub fn apply_edits(&mut self) {
        let placements = mem::take(&mut self.placements);
        if !placements.is_empty() {
            if self.now % 2 == 1 {
                self.note_readings(|pos| !placements.contains_key(pos));
            }
            for (&pos, &(cell, _)) in &placements {
                self.store(pos, cell);
            }
            let cells: Vec<_> = placements.keys().copied().collect();
            self.settle(&cells, &cells);
            for (pos, (cell, was_pushed)) in placements {
                if was_pushed && matches!(cell.block, Block::Observer { .. }) {
                    self.alert(pos);
                }
            }
        }
        for (pos, deed) in mem::take(&mut self.deeds) {
            self.perform(pos, deed, self.now - 1);
        }
    }

    fn block(&self, pos: BlockPos) -> Block {
        self.parts.get(&pos).map_or(Block::Air, |part| part.block)
    }

    fn part(&mut self, pos: BlockPos) -> &mut Part {
        self.parts.get_mut(&pos).unwrap()
    }

    /// The cell as a player sees it, with edits that are still waiting.
    fn cell(&self, pos: BlockPos) -> BlockCell {
        let placed = |pos| self.placements.get(&pos).map(|it| it.0);
        let mut cell = placed(pos).unwrap_or_else(|| {
            let Some(part) = self.parts.get(&pos) else {
                return BlockCell::default();
            };
            BlockCell::from(part.block).with_state(match part.block {
                Block::Observer { .. } => BlockState::powered(full_if(part.is_active)),
                block if is_consumer(block) => {
                    BlockState::powered(part.power).with_active(part.is_active)
                }
                _ => BlockState::powered(part.power),
            })
        });
        match self.deeds.get(&pos) {
            Some(Deed::Occupy(_)) if cell.state.active => {}
            Some(&(Deed::Give(power) | Deed::Pulse(power, _) | Deed::Occupy(power))) => {
                cell.state = BlockState::powered(power);
            }
            Some(&Deed::Open(is_open)) => cell.state.active = is_open,
            Some(&Deed::Become(block)) => cell.block = block,
            None => {}
        }
        if let Block::Piston { facing, .. } = cell.block {
            let front = pos.step(facing);
            let front = placed(front).map_or(self.block(front), |it| it.block);
            cell.state.active =
                matches!(front, Block::PistonHead { facing: to, .. } if to == facing);
        }
        cell
    }

    fn queue(&mut self, pos: BlockPos, cell: BlockCell, was_pushed: bool) {
        if self.cell(pos).block != cell.block {
            self.upset_pistons(pos);
        }
        self.undermine(pos, cell);
        self.deeds.remove(&pos);
        self.placements.insert(pos, (cell, was_pushed));
        if cell.block == Block::Air && self.block(pos) == Block::Air {
            self.placements.remove(&pos);
        }
    }

    fn store(&mut self, pos: BlockPos, BlockCell { block, state, .. }: BlockCell) {
        self.cells.retain(|&it| it != pos);
        self.parts.remove(&pos);
        if block != Block::Air {
            let part = Part {
                block,
                power: state.power,
                is_active: state.active,
                plate: (state.power, 0),
                samples: bedrock::Samples::steady(state.active),
                ..Part::default()
            };
            self.parts.insert(pos, part);
            let index = self.cells.partition_point(|&it| it < pos);
            self.cells.insert(index, pos);
        }
    }

    /// Lets the circuit react to `fresh` blocks, of which observers see the `placed` ones.
    fn settle(&mut self, fresh: &[BlockPos], placed: &[BlockPos]) {
        let mut fresh = fresh.to_vec();
        fresh.retain(|pos| self.parts.contains_key(pos));
        let is_observer = |pos: &&BlockPos| matches!(self.block(**pos), Block::Observer { .. });
        let observers: Vec<_> = fresh.iter().filter(is_observer).copied().collect();
        for &pos in &fresh {
            self.part(pos).seen = self.appearance(pos);
        }
        // A new observer does not see what it arrives with.
        for &pos in &observers {
            self.part(pos).tick = Some((u64::MAX, Priority::Normal, 0));
        }
        for &pos in placed {
            self.disturb(pos);
        }
        self.react(None);
        for &it in &observers {
            self.part(it).tick = None;
        }
        for pos in fresh {
            match (self.block(pos), self.parts[&pos].is_active) {
                (Block::Observer { .. }, true) => self.alert_after(pos, 0),
                (Block::Target, true) => self.schedule(pos, 20, Priority::Timer),
                (Block::Button { kind, .. }, true) => {
                    self.schedule(pos, press_ticks(kind), Priority::Timer);
                }
                _ => {}
            }
        }
    }

    fn act(&mut self, pos: BlockPos, deed: Deed) {
        self.deeds.insert(pos, deed);
    }

    fn perform(&mut self, pos: BlockPos, deed: Deed, done_at: u64) {
        let (now, part) = (self.now, self.part(pos));
        match deed {
            Deed::Give(power) => part.power = power,
            Deed::Pulse(power, ticks) => {
                part.power = power;
                self.schedule(pos, done_at + ticks - now, Priority::Timer);
            }
            Deed::Occupy(level) if part.power == 0 => {
                (part.power, part.plate) = (level, (level, done_at));
            }
            Deed::Occupy(level) => {
                part.plate.0 = level;
                let is_weighted = part.block == Block::Plate(PlateKind::Gold);
                let period = if is_weighted { 10 } else { 20 };
                let wait = period - (now - part.plate.1) % period;
                if part.power != level {
                    self.schedule(pos, wait, Priority::Timer);
                }
            }
            Deed::Open(is_open) => part.is_active = is_open,
            Deed::Become(block) => {
                part.block = block;
                self.disturb(pos);
            }
        }
        self.react(Some(pos));
    }

    /// Ends a press or a hit, or checks a plate.
    fn release(&mut self, pos: BlockPos) {
        let part = self.part(pos);
        part.power = match part.block {
            Block::Plate(_) => part.plate.0,
            _ => 0,
        };
    }

    /// Has a consumer take note of its power.
    fn consume(&mut self, pos: BlockPos, input: u8) {
        let part = self.part(pos);
        let (was_powered, is_powered) = (mem::replace(&mut part.power, input) > 0, input > 0);
        match part.block {
            Block::Lamp => part.is_active |= is_powered,
            Block::CopperBulb => part.is_active ^= is_powered && !was_powered,
            Block::Door { .. } | Block::Trapdoor { .. } | Block::Gate { .. }
                if was_powered == is_powered => {}
            _ => part.is_active = is_powered,
        }
    }

    /// The position, main input and side input of every block.
    fn inputs(&self) -> Vec<(BlockPos, u8, u8)> {
        let power = Power::new(self);
        let read = |&pos| (pos, power.main(pos), power.side(pos));
        self.cells.iter().map(read).collect()
    }

    /// The output that a torch, repeater or comparator is heading for.
    fn wanted(&self, pos: BlockPos, main: u8, side: u8) -> u8 {
        match self.block(pos) {
            Block::Torch { .. } => full_if(main == 0),
            Block::Comparator { .. } if side > main => 0,
            Block::Comparator {
                mode: ComparatorMode::Compare,
                ..
            } => main,
            Block::Comparator { .. } => main - side,
            _ => full_if(main > 0),
        }
    }

    /// Does all that follows at once from a change, which began at `cause`.
    fn react(&mut self, cause: Option<BlockPos>) {
        for pos in cause.into_iter().chain(self.cells.clone()) {
            let appearance = self.appearance(pos);
            if mem::replace(&mut self.part(pos).seen, appearance) == appearance {
                continue;
            }
            for listener in self.cells.clone() {
                if self.watches(listener, pos) {
                    self.alert(listener);
                }
            }
        }
    }

    fn appearance(&self, pos: BlockPos) -> (u8, bool) {
        let part = &self.parts[&pos];
        match part.block {
            Block::Comparator { .. } => (0, part.power > 0),
            Block::CopperBulb => (part.power.min(1), part.is_active),
            Block::Piston { .. } => (0, false),
            Block::Observer { .. } => (0, part.is_active),
            block if is_consumer(block) => (0, part.is_active),
            _ => (part.power, false),
        }
    }

    fn watches(&self, observer: BlockPos, pos: BlockPos) -> bool {
        matches!(self.block(observer), Block::Observer { watches } if observer.step(watches) == pos)
    }

    /// Tells the neighbours that the block at `pos` is another one.
    fn disturb(&mut self, pos: BlockPos) {
        let mut neighbours = Facing::ALL.map(|side| pos.step(side));
        neighbours.sort();
        for next in neighbours {
            if self.watches(next, pos) {
                self.alert(next);
            } else if let Block::Torch { .. } = self.block(next) {
                self.relight(next);
            }
        }
    }

    fn alert(&mut self, observer: BlockPos) {
        if self.lag == 0 || self.parts[&observer].power == 0 {
            self.alert_after(observer, self.lag);
        }
    }

    fn alert_after(&mut self, observer: BlockPos, lag: u64) {
        let delay = 3 - (self.now - lag) % 2 - lag;
        self.schedule(observer, delay, Priority::Normal);
    }

    fn flip_observer(&mut self, pos: BlockPos) {
        self.part(pos).is_active ^= true;
        if self.parts[&pos].is_active {
            self.schedule(pos, 2, Priority::Normal);
        }
    }

    fn schedule(&mut self, pos: BlockPos, delay: u64, priority: Priority) {
        self.scheduled += 1;
        let tick = (self.now + delay, priority, self.scheduled);
        self.part(pos).tick.get_or_insert(tick);
    }

    fn take_due_tick(&mut self) -> Option<BlockPos> {
        let ticks = self
            .parts
            .iter()
            .filter_map(|(&pos, part)| Some((part.tick?, pos)));
        let (_, pos) = ticks.min().filter(|(tick, _)| tick.0 == self.now)?;
        self.part(pos).tick = None;
        Some(pos)
    }
}

fn other_half(pos: BlockPos, block: impl Fn(BlockPos) -> Block) -> Option<BlockPos> {
    let Block::Door { half, .. } = block(pos) else {
        return None;
    };
    let other = pos.step(match half {
        Half::Lower => Facing::Up,
        Half::Upper => Facing::Down,
    });
    matches!(block(other), Block::Door { half: found, .. } if found != half).then_some(other)
}
