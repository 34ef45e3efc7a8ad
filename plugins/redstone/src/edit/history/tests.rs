use super::*;
use crate::{BlockCatalog, Facing, Rules};

const HERE: BlockPos = BlockPos::new(1, 2, 3);

#[test]
#[cfg(feature = "view")]
fn undoes_and_redoes_in_order() {
    let output = crate::Heading::East;
    let repeater = |delay| Block::Repeater { output, delay };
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
#[cfg(feature = "view")]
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
