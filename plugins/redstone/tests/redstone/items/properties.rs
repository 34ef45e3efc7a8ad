//! What holds for any heap of machines.

use std::mem::discriminant;

use bevy_tickwork_core::SaveFile;
use bevy_tickwork_redstone::{
    BlockCatalog, CircuitEventKind, CircuitSnapshot, Inventory, ItemStack, Rules, prelude::*,
};
use proptest::{collection::vec, prelude::*, sample::select};

use super::{circuit_of, naive::Naive};
use crate::{board::BOTH, soup::Step, workshop::workshop, writing::seeded};

/// Just under the cells that are edited.
const DOUBLE_CHEST: [BlockPos; 2] = [BlockPos::new(1, -1, 0), BlockPos::new(0, -1, 0)];

#[derive(Debug, Clone)]
enum Edit {
    Place(BlockPos, &'static str),
    Fill(BlockPos, u8, ItemStack),
    Run(u64),
    Reload,
    Mark,
    Rewind,
}

fn edits() -> impl Strategy<Value = Vec<Edit>> {
    let pos = |low| (0..3, low..3, 0..2).prop_map(|(x, y, z)| BlockPos::new(x, y, z));
    let blocks = [
        "hopper",
        "hopper",
        "hopper[facing=east]",
        "hopper[facing=west]",
        "hopper[facing=north]",
        "hopper[facing=south]",
        "barrel",
        "decorated_pot",
        "redstone_block",
        "air",
    ];
    let place = prop_oneof![
        9 => (pos(0), select(blocks.to_vec())),
        1 => (0..2).prop_map(|x| (BlockPos::new(x, -2, 0), "hopper")),
    ];
    let place = place.prop_map(|(pos, block)| Edit::Place(pos, block));
    let egg = ItemStack::new("egg", 1);
    let items = vec![
        egg.clone(),
        egg.with_custom_name("a"),
        ItemStack::new("bow", 1),
    ];
    let fill = (
        pos(-1),
        0..5_u8,
        select(items),
        select(&[0, 1, 1, 2, 15][..]),
    );
    let fill = fill.prop_map(|(pos, slot, it, count)| Edit::Fill(pos, slot, it.with_count(count)));
    let any = prop_oneof![
        4 => place.clone(),
        8 => fill,
        8 => (1..20_u64).prop_map(Edit::Run),
        2 => select(vec![Edit::Reload, Edit::Mark, Edit::Rewind]),
    ];
    (vec(place, 10..30), vec(any, 0..80)).prop_map(|(first, rest)| [first, rest].concat())
}

/// How many pearls there are in these stacks, and in the boxes among them.
fn pearls<'a>(stacks: impl IntoIterator<Item = &'a ItemStack>) -> u32 {
    let count = |stack: &ItemStack| {
        let inside: Vec<_> = stack.contents().iter().map(|it| it.1).collect();
        u32::from(stack.count()) * (u32::from(stack.name() == "ender_pearl") + pearls(inside))
    };
    stacks.into_iter().map(count).sum()
}

fn pearls_in(circuit: &Circuit) -> u32 {
    // A build also has what pistons are moving.
    let build = Build::capture_all(circuit, &BlockCatalog::default());
    let inventories = build.cells().filter_map(|(pos, _)| build.inventory(pos));
    pearls(inventories.flat_map(Inventory::iter).map(|it| it.1))
}

proptest! {
    #![proptest_config(seeded(128))]

    #[test]
    fn hoppers_that_sleep_act_as_those_that_never_do(edits in edits()) {
        let mut circuit = circuit_of(
            "rules java
            place 0,-1,0 chest[facing=north,type=left]
            place 1,-1,0 chest[facing=north,type=right]
            tick 1",
        );
        let (mut naive, mut catalog) = (Naive::default(), BlockCatalog::default());
        naive.double_chest = Some(DOUBLE_CHEST);
        for half in DOUBLE_CHEST {
            naive.place(half, circuit.block(half), 27);
        }
        let mut mark = (circuit.checkpoint(), naive.clone());
        for edit in edits {
            match edit {
                Edit::Place(pos, block) => {
                    let cell = catalog.parse(block)?;
                    if discriminant(&cell.block) != discriminant(&circuit.block(pos)) {
                        circuit.set(pos, cell);
                        circuit.apply_edits();
                        naive.place(pos, cell.block, circuit.slot_count(pos));
                    }
                }
                Edit::Fill(pos, slot, stack) => {
                    if circuit.set_slot(pos, slot, stack.clone()) {
                        naive.set_slot(pos, slot, Some(stack).filter(|it| it.count() > 0));
                    }
                }
                Edit::Run(ticks) => {
                    for now in circuit.now() + 1..=circuit.now() + ticks {
                        naive.tick(now, |pos| circuit.get(pos).state.active);
                    }
                    circuit.run(ticks);
                }
                Edit::Reload => {
                    let before = circuit.checkpoint().checksum();
                    let text = circuit.snapshot().to_text()?;
                    circuit = Circuit::restore(&CircuitSnapshot::from_text(&text)?);
                    prop_assert_eq!(circuit.checkpoint().checksum(), before);
                }
                Edit::Mark => mark = (circuit.checkpoint(), naive.clone()),
                Edit::Rewind => {
                    circuit.rewind(&mark.0);
                    naive = mark.1.clone();
                    prop_assert_eq!(circuit.checkpoint().checksum(), mark.0.checksum());
                }
            }
            for (pos, wanted) in naive.inventories() {
                prop_assert_eq!(circuit.inventory(pos), Some(&wanted), "at {}", pos);
            }
        }
    }

    #[test]
    fn no_item_is_made_or_lost(soup in select(&BOTH[..]).prop_flat_map(workshop)) {
        let mut circuit = Circuit::new(soup.rules);
        circuit.paste(soup.cells.iter().copied());
        let loose = ItemStack::new("ender_pearl", 3);
        let boxed = ItemStack::new("shulker_box", 1).with_contents(Inventory::from_iter([(2, loose.clone())]));
        for ((pos, _), stack) in soup.cells.iter().zip([loose, boxed].iter().cycle()) {
            circuit.set_slot(*pos, 0, stack.clone());
        }
        circuit.drain_events().for_each(drop);
        let (total, mut outside) = (pearls_in(&circuit), 0);
        for step in soup.steps {
            match step {
                Step::Set(pos, cell) => circuit.set(pos, cell),
                Step::Use(pos) => _ = circuit.use_block(pos),
                Step::Run(ticks) => circuit.run(ticks),
                _ => {}
            }
        }
        circuit.run(2);
        for event in circuit.drain_events() {
            outside += match event.kind {
                CircuitEventKind::ItemDispensed { stack, .. } => pearls([&stack]),
                CircuitEventKind::ContainerBroken { drops } => pearls(&drops),
                _ => 0,
            };
        }
        prop_assert_eq!(pearls_in(&circuit) + outside, total);
    }
}

#[test]
fn the_checksum_has_the_order_of_hoppers_but_not_who_is_awake() {
    let checksum = |order: &[i32], is_woken: bool| {
        let mut circuit = Circuit::new(Rules::Java);
        for &x in order {
            circuit.remove(BlockPos::new(x, 0, 0));
            circuit.apply_edits();
            circuit.set(
                BlockPos::new(x, 0, 0),
                Block::Hopper {
                    output: Facing::Down,
                },
            );
            circuit.apply_edits();
        }
        circuit.run(4);
        if is_woken {
            assert!(circuit.set_slot(BlockPos::default(), 0, None));
        }
        assert_eq!(circuit.is_settled(), !is_woken);
        circuit.checkpoint().checksum()
    };
    let plain = checksum(&[0, 1, 2], false);
    assert_eq!(checksum(&[0, 1, 2], true), plain);
    assert_eq!(checksum(&[2, 1, 0, 1, 2], false), plain);
    assert_ne!(checksum(&[0, 2, 1], false), plain);
}
