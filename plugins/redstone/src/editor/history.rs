//! Undo and redo.

use std::sync::Arc;

use crate::{BlockCell, BlockPos, Circuit};

/// The cells that one action sets.
pub(super) type Changes = Vec<(BlockPos, BlockCell)>;

/// Snapshots of the game share these.
type Entry = Arc<[(BlockPos, BlockCell)]>;

/// Each entry takes the circuit one action back, or forward.
#[derive(Debug, Default, Clone)]
pub(super) struct History {
    undo: Vec<Entry>,
    redo: Vec<Entry>,
}

impl History {
    pub(super) fn apply(&mut self, circuit: &mut Circuit, changes: Changes) {
        if !changes.is_empty() {
            self.record(swap(circuit, &changes));
        }
    }

    /// Setting a repeater's delay can be undone. A lever is simply flipped back.
    pub(super) fn use_block(&mut self, circuit: &mut Circuit, pos: BlockPos) {
        let before = circuit.get(pos);
        circuit.use_block(pos);
        if circuit.block(pos) != before.block {
            self.record([(pos, before)].into());
        }
    }

    pub(super) fn undo(&mut self, circuit: &mut Circuit) {
        let reverse = self.undo.pop().map(|changes| swap(circuit, &changes));
        self.redo.extend(reverse);
    }

    pub(super) fn redo(&mut self, circuit: &mut Circuit) {
        let reverse = self.redo.pop().map(|changes| swap(circuit, &changes));
        self.undo.extend(reverse);
    }

    /// About how many bytes it takes beyond what it was one action ago.
    pub(super) fn size_of_latest(&self) -> usize {
        let size =
            |list: &[Entry]| size_of_val(list) + list.last().map_or(0, |it| size_of_val(&**it));
        size(&self.undo) + size(&self.redo)
    }

    fn record(&mut self, changes: Entry) {
        self.undo.push(changes);
        self.redo.clear();
    }
}

/// Sets the cells, and returns what they held. That is read now and not remembered, because a
/// piston may have put something else there since.
fn swap(circuit: &mut Circuit, changes: &[(BlockPos, BlockCell)]) -> Entry {
    let at_rest = |pos| {
        let arriving = circuit.moving_blocks().find(|moving| moving.to == pos);
        (pos, arriving.map_or_else(|| circuit.get(pos), |it| it.cell))
    };
    let before = changes.iter().map(|&(pos, _)| at_rest(pos)).collect();
    for &(pos, cell) in changes {
        circuit.set(pos, cell);
    }
    before
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Block, Facing, Heading};

    const HERE: BlockPos = BlockPos::new(1, 2, 3);

    fn repeater(delay: u8) -> Block {
        let output = Heading::East;
        Block::Repeater { output, delay }
    }

    #[test]
    fn undoes_and_redoes_in_order() {
        let (mut circuit, mut history) = (Circuit::default(), History::default());
        let wool = BlockCell::from(Block::SOLID).with_tag(7);
        history.apply(&mut circuit, vec![(HERE, wool)]);
        circuit.mark_saved();
        history.apply(&mut circuit, vec![(HERE, repeater(1).into())]);
        history.use_block(&mut circuit, HERE);
        assert_eq!(circuit.block(HERE), repeater(2));

        history.undo(&mut circuit);
        assert_eq!(circuit.block(HERE), repeater(1));
        assert!(circuit.differs_from_saved());
        history.undo(&mut circuit);
        assert_eq!(circuit.get(HERE), wool);
        assert!(!circuit.differs_from_saved());
        history.undo(&mut circuit);
        history.undo(&mut circuit);
        assert!(circuit.is_empty());

        for _ in 0..4 {
            history.redo(&mut circuit);
        }
        assert_eq!(circuit.block(HERE), repeater(2));
    }

    #[test]
    fn an_edit_ends_redo_but_a_lever_does_not() {
        let (mut circuit, mut history) = (Circuit::default(), History::default());
        let (lever, support) = (HERE.step(Facing::Up), Facing::Down);
        circuit.set(lever, Block::Lever { support });
        history.apply(&mut circuit, vec![(HERE, Block::Lamp.into())]);
        history.undo(&mut circuit);
        history.use_block(&mut circuit, lever);
        history.redo(&mut circuit);
        assert_eq!(circuit.block(HERE), Block::Lamp);

        history.undo(&mut circuit);
        history.apply(&mut circuit, vec![(HERE, Block::GLASS.into())]);
        history.redo(&mut circuit);
        assert_eq!(circuit.block(HERE), Block::GLASS);
    }
}
