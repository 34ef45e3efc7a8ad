//! Bedrock's pistons. They act on the graph as a player does, by editing it.

mod plan;

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::Bound,
};

use bevy::platform::collections::HashSet;
use serde::{Deserialize, Serialize};

use self::plan::{Force, Plan};
use super::Circuit;
use crate::{
    block::{Block, BlockCell, BlockPos, BlockState, Facing},
    item::Contents,
    sim::{
        event::CircuitEventKind, kept::Kept, moving::MovingBlock, shared_table::SharedTable,
        wiring::Layout,
    },
};

const STROKE_TICKS: u64 = 2;

/// One extension or retraction.
#[derive(Serialize, Deserialize, Debug, Clone, PartialEq, Eq, Hash)]
pub(super) struct Stroke {
    ends_at: u64,
    direction: Facing,
    /// The head and the blocks, by where they started.
    load: Vec<(BlockPos, BlockCell)>,
    /// What the blocks hold, likewise.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    contents: Vec<(BlockPos, Contents)>,
}

#[derive(Debug, Default, Clone)]
pub(super) struct Pistons {
    /// By piston.
    pub strokes: Kept<BTreeMap<BlockPos, Stroke>>,
    /// Pistons to look at in the next tick.
    pub to_update: Kept<BTreeSet<BlockPos>>,
    /// For a cell, the jammed pistons that a change there could free. They cost nothing till then.
    pub jammed: Kept<SharedTable<BlockPos, Vec<BlockPos>>>,
}

impl Pistons {
    #[inline]
    pub fn are_still(&self) -> bool {
        self.strokes.is_empty() && self.to_update.is_empty()
    }

    pub fn queue_update(&mut self, piston: BlockPos) {
        self.to_update.insert(piston);
    }

    #[inline]
    pub fn block_changed(&mut self, pos: BlockPos) {
        if self.jammed.get(pos).is_some() {
            self.to_update
                .extend(self.jammed.set(pos, None).unwrap_or_default());
        }
    }

    /// The jammed pistons, and others that were.
    pub fn waiting(&self) -> impl Iterator<Item = BlockPos> {
        self.jammed.to_vec().into_iter().flat_map(|(_, it)| it)
    }
}

impl Circuit {
    /// The blocks and heads that pistons are moving.
    ///
    /// Under Java's rules, a piston that retracts is a moving cell too. It is listed as going nowhere.
    pub fn moving_blocks(&self) -> impl Iterator<Item = MovingBlock> {
        self.moving_blocks_of_strokes()
            .chain(self.world.moving_blocks())
    }

    pub(super) fn moving_blocks_of_strokes(&self) -> impl Iterator<Item = MovingBlock> {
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

    /// The block that a piston is moving into `pos`. Its own head does not count.
    pub(crate) fn arriving_at(&self, pos: BlockPos) -> Option<BlockCell> {
        if self.block(pos) != Block::Moving {
            return None;
        }
        let arriving = self.moving_blocks().filter(|moving| moving.to == pos);
        arriving
            .map(|moving| moving.cell)
            .find(|cell| !matches!(cell.block, Block::PistonHead { .. }))
    }

    /// What the blocks that pistons are moving hold, by the cells that they are going to.
    pub(super) fn moving_contents(&self) -> impl Iterator<Item = (BlockPos, Contents)> {
        self.pistons.strokes.values().flat_map(|stroke| {
            let contents = stroke.contents.iter();
            contents.map(|(from, contents)| (from.step(stroke.direction), contents.clone()))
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
                    self.pistons.queue_update(pos);
                }
                _ => {}
            }
        }
    }

    /// To be called before `new` is put at `pos`: a piston or its head may come or go there, and so
    /// may what is in a piston's way.
    pub(super) fn update_pistons_for(&mut self, pos: BlockPos, new: Block) {
        self.pistons.block_changed(pos);
        for block in [self.block(pos), new] {
            match block {
                Block::Piston { .. } => self.pistons.queue_update(pos),
                Block::PistonHead { facing, .. } => {
                    self.pistons.queue_update(pos.step(facing.opposite()));
                }
                _ => {}
            }
        }
    }

    /// Shows observers the pistons that will move in the next tick.
    pub(super) fn rouse_pistons(&mut self) {
        let pistons: Vec<_> = self.pistons.to_update.iter().copied().collect();
        for pos in pistons {
            let is_observed = self.graph.observers_of(pos).next().is_some();
            if is_observed && self.is_about_to_move(pos) {
                self.graph.fire_observers_of(pos);
            }
        }
    }

    fn is_about_to_move(&self, piston: BlockPos) -> bool {
        match self.due_stroke(piston) {
            Some((facing, _, Force::Push)) => {
                !Plan::new(self, piston, piston.step(facing), facing, Force::Push).is_jammed
            }
            stroke => stroke.is_some(),
        }
    }

    /// For a piston at rest that is not where its power wants it: its facing, whether it is sticky,
    /// and whether it has to push or pull.
    fn due_stroke(&self, piston: BlockPos) -> Option<(Facing, bool, Force)> {
        let cell = self.cell(piston);
        let Block::Piston { facing, sticky } = cell.block else {
            return None;
        };
        let force = match (cell.state.power > 0, self.is_extended(piston, facing)) {
            (true, false) => Force::Push,
            (false, true) => Force::Pull,
            _ => return None,
        };
        (!self.pistons.strokes.contains_key(&piston)).then_some((facing, sticky, force))
    }

    pub(super) fn take_reported_machines(&mut self) {
        let reported = &mut self.graph.reports.updated_machines;
        if !reported.is_empty() {
            self.pistons.to_update.extend(reported.drain(..));
        }
    }

    /// Ends the strokes that are due, and starts new ones in order of position.
    pub(super) fn move_pistons(&mut self) {
        if self.pistons.are_still() {
            return;
        }
        let (tick, strokes) = (self.now(), &mut self.pistons.strokes);
        let ended: Vec<_> = strokes.extract_if(.., |_, it| it.ends_at <= tick).collect();
        let resting: Vec<_> = ended.iter().map(|&(piston, _)| piston).collect();
        for (piston, stroke) in ended {
            self.land(piston, stroke);
        }
        // A piston that an earlier one frees still has its turn in this tick.
        let mut passed = Bound::Unbounded;
        while let Some(&pos) = self
            .pistons
            .to_update
            .range((passed, Bound::Unbounded))
            .next()
        {
            passed = Bound::Excluded(pos);
            let stroke = self.due_stroke(pos);
            // One that has only just stopped has yet to read its power.
            if stroke.is_some() && resting.binary_search(&pos).is_ok() {
                continue;
            }
            self.pistons.to_update.remove(&pos);
            match stroke {
                Some((facing, sticky, Force::Push)) => self.extend(pos, facing, sticky),
                Some((facing, sticky, Force::Pull)) => self.retract(pos, facing, sticky),
                None => {}
            }
        }
    }

    fn extend(&mut self, piston: BlockPos, facing: Facing, sticky: bool) {
        let plan = Plan::new(self, piston, piston.step(facing), facing, Force::Push);
        if !plan.is_jammed {
            let head = Block::PistonHead { facing, sticky };
            return self.start(piston, (piston, head.into()), facing, plan);
        }
        for pos in plan.examined {
            let waiting = self.pistons.jammed.get(pos).map_or(&[][..], Vec::as_slice);
            if !waiting.contains(&piston) {
                let waiting = [waiting, &[piston]].concat();
                self.pistons.jammed.set(pos, Some(waiting));
            }
        }
    }

    fn retract(&mut self, piston: BlockPos, facing: Facing, sticky: bool) {
        let (front, back) = (piston.step(facing), facing.opposite());
        let head = (front, self.cell(front));
        self.queue_placement(front, BlockCell::default(), false);
        let pull = sticky.then(|| Plan::new(self, piston, front.step(facing), back, Force::Pull));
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
        let mut load: Vec<_> = plan
            .moved
            .iter()
            .map(|&pos| (pos, self.cell(pos)))
            .collect();
        load.push(head);
        for &pos in &plan.broken {
            self.break_block(pos);
        }
        let mut contents = Vec::new();
        for &pos in &plan.moved {
            contents.extend(self.take_contents(pos).map(|it| (pos, it)));
            self.remove(pos);
        }
        for to in load.iter().map(|(from, _)| from.step(direction)) {
            if to != piston {
                self.queue_placement(to, Block::Moving.into(), false);
            }
        }
        let kind = CircuitEventKind::PistonMoved {
            extending: head.0 == piston,
            direction,
            blocks: plan.moved.into_iter().collect(),
        };
        self.emit(self.now(), piston, kind);
        self.graph.trigger_observers_of(piston, 0);
        let stroke = Stroke {
            ends_at: self.now() + STROKE_TICKS,
            direction,
            load,
            contents,
        };
        self.pistons.strokes.insert(piston, stroke);
    }

    /// The piston that breaks if the block at `pos` is taken away: one whose head that is, once it is
    /// more than half out and until the piston has lost its power.
    pub(super) fn piston_held_by(&self, pos: BlockPos) -> Option<BlockPos> {
        match self.block(pos) {
            Block::PistonHead { facing, sticky } => {
                let piston = pos.step(facing.opposite());
                let cell = self.cell(piston);
                (cell.block == Block::Piston { facing, sticky } && cell.state.power > 0)
                    .then_some(piston)
            }
            Block::Moving => Facing::ALL.into_iter().find_map(|way| {
                let piston = pos.step(way.opposite());
                let stroke = self.pistons.strokes.get(&piston)?;
                (stroke.direction == way && stroke.ends_at == self.now() + 1).then_some(piston)
            }),
            _ => None,
        }
    }

    /// To be called before the block at `piston` is replaced: what it is moving lands at once.
    pub(super) fn cut_stroke_short(&mut self, piston: BlockPos) {
        if self.pistons.strokes.contains_key(&piston)
            && let Some(mut stroke) = self.pistons.strokes.remove(&piston)
        {
            for (_, cell) in &mut stroke.load {
                if let Block::PistonHead { .. } = cell.block {
                    *cell = BlockCell::default();
                }
            }
            self.land(piston, stroke);
        }
    }

    fn land(&mut self, piston: BlockPos, mut stroke: Stroke) {
        for (from, mut cell) in stroke.load {
            let to = from.step(stroke.direction);
            match (cell.block, self.block(piston)) {
                (Block::PistonHead { facing, sticky }, base)
                    if base != (Block::Piston { facing, sticky }) =>
                {
                    cell = BlockCell::default();
                }
                // Power stays behind, and so does a pulse.
                (Block::Piston { .. } | Block::Observer { .. }, _) => cell.state = BlockState::OFF,
                _ => cell = cell.with_crafting(false),
            }
            // Whatever was put there in the meantime stays.
            if self.block(to) == Block::Moving {
                self.queue_placement(to, cell.within_range(), true);
                self.loosen(to, cell);
                for (_, contents) in stroke.contents.extract_if(.., |it| it.0 == from) {
                    self.put_contents([(to, contents)]);
                }
            }
        }
        self.pistons.queue_update(piston);
        self.pistons.block_changed(piston);
    }
}
