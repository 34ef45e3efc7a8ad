//! Undo and redo.

use std::{mem::discriminant, sync::Arc};

use crate::{Block, BlockCell, BlockPos, Circuit, Facing, Inventory, ItemStack, block::Firmness};

/// What one action does to one cell. What it does not give stays.
#[derive(Debug, Clone, PartialEq)]
pub struct BlockChange {
    /// The cell.
    pub pos: BlockPos,
    /// The block that is put there.
    pub cell: Option<BlockCell>,
    /// What the container there then holds.
    pub stacks: Option<Inventory>,
}

impl BlockChange {
    /// Puts a block there.
    pub fn cell(pos: BlockPos, cell: impl Into<BlockCell>) -> Self {
        let (cell, stacks) = (Some(cell.into()), None);
        Self { pos, cell, stacks }
    }

    /// Replaces what a container holds.
    pub fn stacks(pos: BlockPos, stacks: Inventory) -> Self {
        let (cell, stacks) = (None, Some(stacks));
        Self { pos, cell, stacks }
    }

    /// What would take it back. That is read now and not remembered, because a piston or a hopper
    /// may have put something else there since.
    fn reverse(&self, circuit: &Circuit) -> Self {
        let pos = self.pos;
        let arriving = circuit.moving_blocks().find(|moving| moving.to == pos);
        let old = arriving.map_or_else(|| circuit.get(pos), |it| it.cell);
        let sort = |cell: BlockCell| cell.storage().map(|it| discriminant(&it));
        let stacks = match self.cell {
            _ if self.stacks.is_some() => circuit.inventory(pos).cloned(),
            Some(new) if sort(new) != sort(old) => circuit.contents(pos).map(|it| it.inventory),
            _ => None,
        };
        let cell = self.cell.map(|_| old);
        Self { pos, cell, stacks }
    }
}

/// Snapshots of the game share these.
type Entry = Arc<[BlockChange]>;

/// Undo and redo. Each entry takes the circuit one action back, or forward.
#[derive(Debug, Default, Clone)]
pub struct EditHistory {
    undo: Vec<Entry>,
    redo: Vec<Entry>,
}

impl EditHistory {
    /// Makes the changes, as one step.
    pub fn apply(&mut self, circuit: &mut Circuit, changes: Vec<BlockChange>) {
        if !changes.is_empty() {
            self.record(swap(circuit, &changes));
        }
    }

    /// Setting a repeater's delay or dotting dust can be undone. A lever is simply flipped back.
    pub fn use_block(&mut self, circuit: &mut Circuit, pos: BlockPos) -> bool {
        let before = circuit.get(pos);
        let is_used = circuit.use_block(pos);
        if circuit.block(pos) != before.block {
            self.record([BlockChange::cell(pos, before)].into());
        }
        is_used
    }

    /// Takes back the last step, and returns the changes that did so.
    pub fn undo(&mut self, circuit: &mut Circuit) -> Option<Arc<[BlockChange]>> {
        let changes = self.undo.pop()?;
        self.redo.push(swap(circuit, &changes));
        Some(changes)
    }

    /// Repeats the last step that was taken back, and returns the changes that did so.
    pub fn redo(&mut self, circuit: &mut Circuit) -> Option<Arc<[BlockChange]>> {
        let changes = self.redo.pop()?;
        self.undo.push(swap(circuit, &changes));
        Some(changes)
    }

    /// The changes that [`undo`](Self::undo) would make.
    pub fn next_undo(&self) -> Option<&Arc<[BlockChange]>> {
        self.undo.last()
    }

    /// The changes that [`redo`](Self::redo) would make.
    pub fn next_redo(&self) -> Option<&Arc<[BlockChange]>> {
        self.redo.last()
    }

    /// About how many bytes it takes beyond what it was one action ago.
    pub fn size_of_latest(&self) -> usize {
        let size = |list: &[Entry]| {
            let latest = list.last().map_or(&[][..], |it| it);
            let stacks = latest.iter().flat_map(|it| &it.stacks);
            let slots: usize = stacks.map(Inventory::extent).sum();
            size_of_val(list) + size_of_val(latest) + slots * size_of::<ItemStack>()
        };
        size(&self.undo) + size(&self.redo)
    }

    fn record(&mut self, changes: Entry) {
        self.undo.push(changes);
        self.redo.clear();
    }
}

/// Makes the changes, and returns those that take them back.
fn swap(circuit: &mut Circuit, changes: &[BlockChange]) -> Entry {
    let changes = with_breakages(circuit, changes);
    let reverse = changes.iter().map(|it| it.reverse(circuit)).collect();
    for BlockChange { pos, cell, stacks } in changes {
        if let Some(cell) = cell {
            circuit.set(pos, cell);
        }
        if let Some(stacks) = stacks {
            circuit.set_inventory(pos, stacks);
        }
    }
    reverse
}

/// Adds the blocks that the changes leave without support, each after what held it.
fn with_breakages(circuit: &Circuit, changes: &[BlockChange]) -> Vec<BlockChange> {
    let (mut changes, mut next) = (changes.to_vec(), 0);
    while let Some(&BlockChange { pos, cell, .. }) = changes.get(next) {
        next += 1;
        let (old, Some(new)) = (circuit.get(pos), cell) else {
            continue;
        };
        for side in Facing::ALL {
            let (place, towards) = (pos.step(side), side.opposite());
            let rests_on = |support| rests_on(circuit, circuit.get(place), towards, support);
            if rests_on(old) && !rests_on(new) && changes.iter().all(|it| it.pos != place) {
                changes.push(BlockChange::cell(place, Block::Air));
            }
        }
    }
    changes
}

/// Whether `cell` needs something on that `side`, and `support` is enough.
fn rests_on(circuit: &Circuit, cell: BlockCell, side: Facing, support: BlockCell) -> bool {
    let rules = circuit.rules();
    match cell.block {
        _ if cell.needs_support(rules) == Some(side) => cell.is_held_by(support, rules),
        Block::Rail { shape, .. } if shape.ascent().map(Facing::from) == Some(side) => {
            support.holds(Facing::Up, Firmness::Rim)
        }
        block @ Block::Door { .. } => {
            let is_half = matches!(support.block, Block::Door { .. });
            is_half && block.other_part().is_some_and(|(way, _)| way == side)
        }
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{BlockCatalog, Heading, Rules};

    const HERE: BlockPos = BlockPos::new(1, 2, 3);

    fn repeater(delay: u8) -> Block {
        let output = Heading::East;
        Block::Repeater { output, delay }
    }

    #[test]
    fn undoes_and_redoes_in_order() {
        let (mut circuit, mut history) = (Circuit::default(), EditHistory::default());
        let wool = BlockCell::from(Block::SOLID).with_tag(7);
        history.apply(&mut circuit, vec![BlockChange::cell(HERE, wool)]);
        circuit.mark_saved();
        history.apply(&mut circuit, vec![BlockChange::cell(HERE, repeater(1))]);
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
        let (mut circuit, mut history) = (Circuit::default(), EditHistory::default());
        let (lever, support) = (HERE.step(Facing::Up), Facing::Down);
        circuit.set(lever, Block::Lever { support });
        history.apply(&mut circuit, vec![BlockChange::cell(HERE, Block::Lamp)]);
        history.undo(&mut circuit);
        history.use_block(&mut circuit, lever);
        history.redo(&mut circuit);
        assert_eq!(circuit.block(HERE), Block::Lamp);

        history.undo(&mut circuit);
        history.apply(&mut circuit, vec![BlockChange::cell(HERE, Block::GLASS)]);
        history.redo(&mut circuit);
        assert_eq!(circuit.block(HERE), Block::GLASS);
    }

    #[test]
    fn only_items_that_are_moved_by_hand_are_unsaved_work() {
        for rules in [Rules::Java, Rules::Bedrock] {
            let (mut circuit, mut history) = (Circuit::new(rules), EditHistory::default());
            let (hopper, output) = (HERE.step(Facing::Up), Facing::Down);
            let barrel = BlockCatalog::default().parse("barrel").unwrap();
            circuit.set(HERE, barrel);
            circuit.set(hopper, Block::Hopper { output });
            circuit.set_slot(hopper, 0, ItemStack::new("egg", 3));
            circuit.mark_saved();
            circuit.run(40);
            assert_eq!(circuit.inventory(HERE).unwrap().count("egg"), 3);
            assert!(!circuit.differs_from_saved(), "{rules:?}");

            for changes in [
                &[BlockChange::stacks(HERE, Inventory::default())][..],
                &[
                    BlockChange::cell(HERE, Block::Air),
                    BlockChange::cell(HERE, barrel),
                ],
            ] {
                for change in changes {
                    history.apply(&mut circuit, vec![change.clone()]);
                }
                assert!(circuit.differs_from_saved(), "{rules:?}");
                for _ in changes {
                    history.undo(&mut circuit);
                }
                assert!(!circuit.differs_from_saved(), "{rules:?}");
            }
            let earlier = circuit.checkpoint();
            circuit.set_slot(HERE, 0, None);
            circuit.rewind(&earlier);
            assert!(!circuit.differs_from_saved(), "{rules:?}");
        }
    }

    #[test]
    fn undo_brings_back_an_extended_piston_and_a_cross_of_dust() {
        let (mut circuit, mut history) = (Circuit::new(Rules::Java), EditHistory::default());
        let (facing, sticky, dust) = (Facing::Up, true, BlockPos::new(9, 0, 0));
        circuit.set(HERE, Block::Piston { facing, sticky });
        circuit.set(HERE.step(Facing::East), Block::RedstoneBlock);
        circuit.set(dust, Block::Dust);
        circuit.run(8);
        let before: Vec<_> = circuit.cells().collect();
        assert_eq!(before.len(), 4);

        history.use_block(&mut circuit, dust);
        assert_eq!(circuit.block(dust), Block::DustDot);
        let both = [HERE.step(facing), HERE].map(|pos| BlockChange::cell(pos, Block::Air));
        history.apply(&mut circuit, both.into());
        circuit.run(8);
        history.undo(&mut circuit);
        history.undo(&mut circuit);
        circuit.run(8);
        assert_eq!(circuit.cells().collect::<Vec<_>>(), before);
    }

    #[test]
    fn undo_brings_back_what_stood_on_a_block() {
        for rules in [Rules::Java, Rules::Bedrock] {
            let (mut circuit, mut history) = (Circuit::new(rules), EditHistory::default());
            let mut catalog = BlockCatalog::default();
            let up = HERE.step(Facing::Up);
            for (pos, block) in [
                (HERE, "stone"),
                (HERE.step(Facing::East), "redstone_wall_torch[facing=east]"),
                (up, "oak_door"),
                (up.step(Facing::Up), "oak_door[half=upper]"),
            ] {
                circuit.set(pos, catalog.parse(block).unwrap());
            }
            let mut after = |action: fn(&mut EditHistory, &mut Circuit), ticks| {
                action(&mut history, &mut circuit);
                circuit.run(ticks);
                circuit.cells().collect::<Vec<_>>()
            };
            let whole = after(|_, _| {}, 4);
            let remove = |it: &mut EditHistory, circuit: &mut Circuit| {
                it.apply(circuit, vec![BlockChange::cell(HERE, Block::Air)]);
            };
            assert_eq!(after(remove, 0), [], "{rules:?}");
            for ticks in [0, 4] {
                assert_eq!(
                    after(|it, circuit| drop(it.undo(circuit)), 4),
                    whole,
                    "{rules:?}"
                );
                assert_eq!(
                    after(|it, circuit| drop(it.redo(circuit)), ticks),
                    [],
                    "{rules:?}"
                );
            }
        }
    }

    #[test]
    fn undo_brings_back_contents_but_leaves_those_of_a_turned_block() {
        for rules in [Rules::Java, Rules::Bedrock] {
            let (mut circuit, mut history) = (Circuit::new(rules), EditHistory::default());
            let dropper = |facing| BlockChange::cell(HERE, Block::Dropper { facing });
            let eggs = |count| Inventory::from_iter([(3, ItemStack::new("egg", count))]);
            for change in [
                dropper(Facing::Up),
                BlockChange::stacks(HERE, eggs(5)),
                dropper(Facing::East),
            ] {
                history.apply(&mut circuit, vec![change]);
            }
            circuit.set_inventory(HERE, eggs(4));
            history.apply(&mut circuit, vec![BlockChange::cell(HERE, Block::Air)]);
            circuit.run(2);
            for left in [4, 4, 0] {
                history.undo(&mut circuit);
                circuit.run(2);
                assert_eq!(circuit.inventory(HERE), Some(&eggs(left)), "{rules:?}");
            }
            history.redo(&mut circuit);
            assert_eq!(circuit.inventory(HERE), Some(&eggs(4)), "{rules:?}");
        }
    }
}
