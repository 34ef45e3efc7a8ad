//! Every piston is asked in every tick whether it should move.

use std::collections::BTreeSet;

use bevy_tickwork_redstone::{Block, BlockCell, BlockPos, BlockState, Facing, Substance};

use super::{Naive, other_half, power::is_diode};

#[derive(Debug)]
pub struct Stroke {
    ends_at: u64,
    /// By where each is going.
    load: Vec<(BlockPos, BlockCell)>,
}

impl Naive {
    pub(super) fn run_pistons(&mut self) {
        if !self.now.is_multiple_of(2) {
            return self.move_pistons();
        }
        for pos in self.cells.clone() {
            let BlockCell { block, state, .. } = self.cell(pos);
            if let Block::Piston { facing, .. } = block
                && !self.strokes.contains_key(&pos)
                && (state.power > 0) != state.active
                && (state.active || self.gather(pos, pos.step(facing), facing, true).is_some())
            {
                for observer in self.observers_of(pos) {
                    if self.parts[&observer].tick.is_none() {
                        self.flip_observer(observer);
                        self.react(None);
                    }
                }
            }
        }
    }

    fn observers_of(&self, pos: BlockPos) -> Vec<BlockPos> {
        let beside = Facing::ALL.map(|side| pos.step(side)).into_iter();
        beside.filter(|&it| self.watches(it, pos)).collect()
    }

    fn move_pistons(&mut self) {
        let (tick, busy): (_, Vec<_>) = (self.now, self.strokes.keys().copied().collect());
        let ended = self.strokes.extract_if(.., |_, it| it.ends_at == tick);
        for (_, stroke) in ended.collect::<Vec<_>>() {
            self.land(stroke, true);
        }
        let cells: BTreeSet<_> = self
            .cells
            .iter()
            .chain(self.placements.keys())
            .copied()
            .collect();
        for pos in cells {
            let BlockCell { block, state, .. } = self.cell(pos);
            if let Block::Piston { facing, sticky } = block
                && !busy.contains(&pos)
                && (state.power > 0) != state.active
            {
                self.stroke(pos, facing, sticky, !state.active);
            }
        }
    }

    /// For when the block at `pos` is replaced, which may be a piston or a head.
    pub(super) fn upset_pistons(&mut self, pos: BlockPos) {
        if let Some(stroke) = self.strokes.remove(&pos) {
            self.land(stroke, false);
        }
        for way in Facing::ALL {
            let piston = pos.step(way.opposite());
            let BlockCell { block, state, .. } = self.cell(piston);
            let Block::Piston { facing, sticky } = block else {
                continue;
            };
            let (head, found) = (Block::PistonHead { facing, sticky }, self.cell(pos).block);
            let is_arriving = self.strokes.get(&piston).is_some_and(|stroke| {
                stroke.ends_at == self.now + 1 && stroke.load.contains(&(pos, head.into()))
            });
            if facing == way
                && (found == head && state.power > 0 || found == Block::Moving && is_arriving)
            {
                self.loosened.insert(piston);
            }
        }
    }

    fn land(&mut self, stroke: Stroke, has_piston: bool) {
        for (to, mut cell) in stroke.load {
            match cell.block {
                Block::PistonHead { .. } if !has_piston => cell = BlockCell::default(),
                Block::Piston { .. } | Block::Observer { .. } => cell.state = BlockState::OFF,
                _ => {}
            }
            if self.cell(to).block == Block::Moving {
                self.queue(to, cell, true);
                self.loosened
                    .extend(matches!(cell.block, Block::Rail { .. }).then_some(to));
            }
        }
    }

    fn stroke(&mut self, piston: BlockPos, facing: Facing, sticky: bool, is_push: bool) {
        let (front, mut load) = (piston.step(facing), Vec::new());
        let way = if is_push { facing } else { facing.opposite() };
        let moved = if is_push {
            let Some(moved) = self.gather(piston, front, way, true) else {
                return;
            };
            load.push((front, Block::PistonHead { facing, sticky }.into()));
            moved
        } else {
            self.queue(front, BlockCell::default(), false);
            let pulled = self.gather(piston, front.step(facing), way, false);
            pulled.filter(|_| sticky).unwrap_or_default()
        };
        load.extend(moved.iter().map(|&pos| (pos.step(way), self.cell(pos))));
        let halves = load
            .iter()
            .filter_map(|it| other_half(it.0, |pos| self.cell(pos).block));
        for pos in halves.chain(moved).collect::<Vec<_>>() {
            self.queue(pos, BlockCell::default(), false);
        }
        for &(to, _) in &load {
            self.queue(to, Block::Moving.into(), false);
        }
        for observer in self.observers_of(piston) {
            self.alert(observer);
        }
        let ends_at = self.now + 2;
        self.strokes.insert(piston, Stroke { ends_at, load });
    }

    /// The blocks that have to move if `first` does, unless they cannot.
    fn gather(
        &self,
        piston: BlockPos,
        first: BlockPos,
        way: Facing,
        is_push: bool,
    ) -> Option<BTreeSet<BlockPos>> {
        let substance = |pos| match self.cell(pos).block {
            Block::Inert(body) | Block::Container { body, .. } => Some(body),
            _ => None,
        };
        let is_fixed = |pos| match self.cell(pos).block {
            Block::Piston { .. } => {
                pos == piston || self.cell(pos).state.active || self.strokes.contains_key(&pos)
            }
            Block::PistonHead { .. } | Block::Moving => true,
            _ => substance(pos) == Some(Substance::Obsidian),
        };
        let gives_way = |pos| match self.cell(pos).block {
            Block::Air
            | Block::Torch { .. }
            | Block::Plate(_)
            | Block::Door { .. }
            | Block::Lever { .. }
            | Block::Button { .. } => true,
            block => block.is_dust() || is_diode(block),
        };
        let is_sticky = |pos| matches!(substance(pos), Some(Substance::Slime | Substance::Honey));

        let mut moved = BTreeSet::new();
        let mut next = vec![(first, is_push)];
        while let Some((pos, is_pushed)) = next.pop() {
            let holds_back = is_fixed(pos) || substance(pos) == Some(Substance::Glazed);
            if gives_way(pos) || holds_back && !is_pushed || !moved.insert(pos) {
                continue;
            }
            if is_fixed(pos) || moved.len() > 12 {
                return None;
            }
            next.push((pos.step(way), true));
            let sticks = |it: &BlockPos| !is_sticky(*it) || substance(*it) == substance(pos);
            let beside = Facing::ALL.map(|side| pos.step(side)).into_iter();
            next.extend(
                beside
                    .filter(|it| is_sticky(pos) && sticks(it))
                    .map(|it| (it, false)),
            );
        }
        Some(moved)
    }
}
