//! Pistons. They act on the graph as a player does, by editing it.

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::Bound,
};

use bevy::{
    platform::collections::{HashMap, HashSet},
    prelude::*,
};
use serde::{Deserialize, Serialize};

use super::Circuit;
use crate::{Block, BlockCell, BlockPos, CircuitEventKind, Facing, Substance, sim::wiring::Layout};

const PUSH_LIMIT: usize = 12;
const STROKE_TICKS: u64 = 2;

/// A block, or a piston's head, on its way to the next cell.
#[derive(Reflect, Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct MovingBlock {
    /// Where it started.
    pub from: BlockPos,
    /// Where it is going. That cell holds [`Block::Moving`], or the piston that a head returns to.
    pub to: BlockPos,
    /// The block itself.
    pub cell: BlockCell,
    /// How far it has come, from 0 up to 1.
    pub progress: f32,
}

/// One extension or retraction.
#[derive(Serialize, Deserialize, Debug, Clone, PartialEq, Eq)]
pub(super) struct Stroke {
    ends_at: u64,
    direction: Facing,
    /// The head and the blocks, by where they started.
    load: Vec<(BlockPos, BlockCell)>,
}

#[derive(Debug, Default, Clone)]
pub(super) struct Pistons {
    /// By piston.
    pub strokes: BTreeMap<BlockPos, Stroke>,
    /// Pistons to look at in the next tick.
    pub stirred: BTreeSet<BlockPos>,
    /// For a cell, the jammed pistons that a change there could free. They cost nothing till then.
    jammed: HashMap<BlockPos, Vec<BlockPos>>,
}

impl Pistons {
    #[inline]
    pub fn are_still(&self) -> bool {
        self.strokes.is_empty() && self.stirred.is_empty()
    }

    pub fn stir(&mut self, piston: BlockPos) {
        self.stirred.insert(piston);
    }

    #[inline]
    pub fn notice_edit(&mut self, pos: BlockPos) {
        if !self.jammed.is_empty() {
            self.stirred
                .extend(self.jammed.remove(&pos).unwrap_or_default());
        }
    }

    /// The jammed pistons, and others that were.
    pub fn waiting(&self) -> impl Iterator<Item = BlockPos> {
        self.jammed.values().flatten().copied()
    }
}

/// What a piston can do to a block.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Mobility {
    Empty,
    Breaks,
    Moves,
    PushOnly,
    Stays,
}

/// The blocks that a stroke would move and break.
#[derive(Debug, Default)]
struct Plan {
    moved: BTreeSet<BlockPos>,
    broken: Vec<BlockPos>,
    /// Every cell that the outcome depends on.
    examined: Vec<BlockPos>,
    is_jammed: bool,
}

impl Circuit {
    /// The blocks and heads that pistons are moving.
    pub fn moving_blocks(&self) -> impl Iterator<Item = MovingBlock> {
        self.pistons.strokes.values().flat_map(|stroke| {
            let ticks_left = stroke.ends_at.saturating_sub(self.now()).min(STROKE_TICKS);
            stroke.load.iter().map(move |&(from, cell)| MovingBlock {
                from,
                to: from.step(stroke.direction),
                cell,
                progress: 1.0 - ticks_left as f32 / STROKE_TICKS as f32,
            })
        })
    }

    pub(super) fn is_extended(&self, piston: BlockPos, facing: Facing) -> bool {
        let front = self.block(piston.step(facing));
        matches!(front, Block::PistonHead { facing: way, .. } if way == facing)
    }

    /// Takes in saved strokes, each of which then ends in time and with blocks that can exist.
    pub(super) fn restore_strokes(&mut self, strokes: &[(BlockPos, Stroke)]) {
        for (piston, mut stroke) in strokes.iter().cloned() {
            stroke.ends_at = stroke.ends_at.min(self.now() + STROKE_TICKS);
            stroke.load.retain(|(_, cell)| cell.block != Block::Moving);
            for (_, cell) in &mut stroke.load {
                *cell = cell.within_range();
            }
            self.pistons.strokes.insert(piston, stroke);
        }
    }

    /// Among restored `cells`, frees those that are held for no stroke, and has the pistons that
    /// are in the wrong position move.
    pub(super) fn resume_pistons(&mut self, cells: impl Iterator<Item = (BlockPos, BlockCell)>) {
        let awaited: HashSet<_> = self.moving_blocks().map(|moving| moving.to).collect();
        let of_pistons =
            cells.filter(|(_, cell)| matches!(cell.block, Block::Moving | Block::Piston { .. }));
        for (pos, _) in of_pistons {
            let cell = self.cell(pos);
            match cell.block {
                Block::Moving if !awaited.contains(&pos) => self.remove(pos),
                Block::Piston { facing, .. }
                    if (cell.state.power > 0) != self.is_extended(pos, facing)
                        && !self.pistons.strokes.contains_key(&pos) =>
                {
                    self.pistons.stir(pos);
                }
                _ => {}
            }
        }
    }

    /// Ends the strokes that are due in the coming tick, and starts new ones in order of position.
    pub(super) fn move_pistons(&mut self) {
        self.pistons
            .stirred
            .extend(self.graph.stirred_pistons.drain(..));
        let tick = self.now() + 1;
        let strokes = &mut self.pistons.strokes;
        for (piston, stroke) in Vec::from_iter(strokes.extract_if(.., |_, it| it.ends_at <= tick)) {
            self.land(piston, stroke);
        }
        // A piston that an earlier one frees still has its turn in this tick.
        let mut passed = Bound::Unbounded;
        while let Some(&pos) = self
            .pistons
            .stirred
            .range((passed, Bound::Unbounded))
            .next()
        {
            passed = Bound::Excluded(pos);
            self.pistons.stirred.remove(&pos);
            let cell = self.cell(pos);
            let Block::Piston { facing, sticky } = cell.block else {
                continue;
            };
            if self.pistons.strokes.contains_key(&pos) {
                continue;
            }
            match (cell.state.power > 0, self.is_extended(pos, facing)) {
                (true, false) => self.extend(pos, facing, sticky),
                (false, true) => self.retract(pos, facing, sticky),
                _ => {}
            }
        }
    }

    fn extend(&mut self, piston: BlockPos, facing: Facing, sticky: bool) {
        let plan = self.plan(piston, piston.step(facing), facing, true);
        if !plan.is_jammed {
            let head = Block::PistonHead { facing, sticky };
            return self.start(piston, (piston, head.into()), facing, plan);
        }
        for pos in plan.examined {
            let waiting = self.pistons.jammed.entry(pos).or_default();
            if !waiting.contains(&piston) {
                waiting.push(piston);
            }
        }
    }

    fn retract(&mut self, piston: BlockPos, facing: Facing, sticky: bool) {
        let (front, back) = (piston.step(facing), facing.opposite());
        let head = (front, self.cell(front));
        self.queue_placement(front, BlockCell::default(), false);
        let pull = sticky.then(|| self.plan(piston, front.step(facing), back, false));
        let plan = pull.filter(|plan| !plan.is_jammed).unwrap_or_default();
        self.start(piston, head, back, plan);
    }

    fn start(
        &mut self,
        piston: BlockPos,
        head: (BlockPos, BlockCell),
        direction: Facing,
        plan: Plan,
    ) {
        let mut load = Vec::from_iter(plan.moved.iter().map(|&pos| (pos, self.cell(pos))));
        load.push(head);
        for &pos in &plan.broken {
            if let Block::Door { half, .. } = self.block(pos) {
                let other = self.layout().other_half(pos, half);
                other.into_iter().for_each(|other| self.remove(other));
            }
        }
        plan.moved.iter().for_each(|&pos| self.remove(pos));
        for to in load.iter().map(|(from, _)| from.step(direction)) {
            if to != piston {
                self.queue_placement(to, Block::Moving.into(), false);
            }
        }
        let kind = CircuitEventKind::PistonMoved {
            extending: head.0 == piston,
            direction,
            blocks: Vec::from_iter(plan.moved),
        };
        let tick = self.now() + 1;
        self.emit(tick, piston, kind);
        let stroke = Stroke {
            ends_at: tick + STROKE_TICKS,
            direction,
            load,
        };
        self.pistons.strokes.insert(piston, stroke);
    }

    fn land(&mut self, piston: BlockPos, stroke: Stroke) {
        for (from, mut cell) in stroke.load {
            let to = from.step(stroke.direction);
            match (cell.block, self.block(piston)) {
                (Block::PistonHead { facing, sticky }, base)
                    if base != (Block::Piston { facing, sticky }) =>
                {
                    cell = BlockCell::default();
                }
                // Power stays behind, and so does a pulse.
                (Block::Piston { .. } | Block::Observer { .. }, _) => cell.state = default(),
                _ => {}
            }
            // Whatever was put there in the meantime stays.
            if self.block(to) == Block::Moving {
                self.queue_placement(to, cell.within_range(), true);
            }
        }
        self.pistons.stir(piston);
        self.pistons.notice_edit(piston);
    }

    fn plan(&self, piston: BlockPos, first: BlockPos, direction: Facing, is_push: bool) -> Plan {
        let mut plan = Plan::default();
        let mut to_visit = vec![(first, is_push)];
        while let Some((pos, is_pushed)) = to_visit.pop() {
            if plan.moved.contains(&pos) {
                continue;
            }
            plan.examined.push(pos);
            let mobility = if pos == piston {
                Mobility::Stays
            } else {
                self.mobility(pos)
            };
            if let Block::Piston { facing, .. } = self.block(pos) {
                plan.examined.push(pos.step(facing));
            }
            match (mobility, is_pushed) {
                (Mobility::Moves, _) | (Mobility::PushOnly, true) => {
                    plan.moved.insert(pos);
                    to_visit.push((pos.step(direction), true));
                    for next in Facing::ALL.map(|side| pos.step(side)) {
                        match (self.block(pos).substance(), self.block(next).substance()) {
                            (Some(Substance::Slime), Some(Substance::Honey))
                            | (Some(Substance::Honey), Some(Substance::Slime)) => {}
                            (Some(Substance::Slime | Substance::Honey), _) => {
                                to_visit.push((next, false));
                            }
                            _ => {}
                        }
                    }
                }
                (Mobility::Breaks, true) => plan.broken.push(pos),
                (Mobility::Stays, true) => plan.is_jammed = true,
                _ => {}
            }
            plan.is_jammed |= plan.moved.len() > PUSH_LIMIT;
            if plan.is_jammed {
                break;
            }
        }
        plan
    }

    fn mobility(&self, pos: BlockPos) -> Mobility {
        match self.block(pos) {
            Block::Air => Mobility::Empty,
            Block::Inert(body) | Block::Container { body, .. } => match body {
                Substance::Obsidian | Substance::Fixture => Mobility::Stays,
                Substance::Glazed => Mobility::PushOnly,
                Substance::Fragile => Mobility::Breaks,
                _ => Mobility::Moves,
            },
            Block::Piston { facing, .. }
                if self.is_extended(pos, facing) || self.pistons.strokes.contains_key(&pos) =>
            {
                Mobility::Stays
            }
            Block::PistonHead { .. } | Block::Moving => Mobility::Stays,
            Block::Dust
            | Block::DustDot
            | Block::Torch { .. }
            | Block::Repeater { .. }
            | Block::Comparator { .. }
            | Block::Lever { .. }
            | Block::Button { .. }
            | Block::Plate(_)
            | Block::Door { .. } => Mobility::Breaks,
            _ => Mobility::Moves,
        }
    }
}
