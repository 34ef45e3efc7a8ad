//! Containers as entities, and the events that tell of items.

use bevy::prelude::*;
use bevy_tickwork_redstone::{BlockInventory, ItemStack, Rules, Substance, prelude::*};

use crate::{
    board::at,
    game::{Game, Sprite, What},
};

const EDITIONS: [Rules; 2] = [Rules::Java, Rules::Bedrock];
const EAST: Facing = Facing::East;
const BARREL: Block = Block::Container {
    level: 0,
    body: Substance::Solid,
};

fn give(game: &mut Game, entity: Entity, name: &str, count: u8) {
    let stacks = BlockInventory::from_iter([(0, ItemStack::new(name, count))]);
    game.world_mut().entity_mut(entity).insert(stacks);
}

fn holds(game: &Game, entity: Entity) -> String {
    game.world()
        .get::<BlockInventory>(entity)
        .unwrap()
        .to_string()
}

/// A hopper with eight eggs, and the barrel that it feeds.
fn feed(game: &mut Game) -> [Entity; 2] {
    let [hopper, barrel] = game.spawn_row([Block::Hopper { output: EAST }, BARREL]);
    give(game, hopper, "egg", 8);
    give(game, barrel, "egg", 0);
    [hopper, barrel]
}

#[test]
fn inventories_and_the_level_follow_the_items() {
    for rules in EDITIONS {
        let mut game = Game::new(rules);
        let [hopper, barrel] = feed(&mut game);
        // The second egg changes no level.
        game.run(42);
        assert_eq!(
            [holds(&game, hopper), holds(&game, barrel)],
            ["0=egg*6", "0=egg*2"],
            "{rules:?}"
        );
        let block = game.world().get(barrel);
        assert!(matches!(block, Some(Block::Container { level: 1, .. })));

        let mut stacks = game.world_mut().get_mut::<BlockInventory>(hopper).unwrap();
        stacks.set(0, ItemStack::new("apple", 1));
        game.run(60);
        assert_eq!(
            [holds(&game, hopper), holds(&game, barrel)],
            ["nothing", "0=egg*2 1=apple*1"]
        );

        game.circuit().set_slot(at(1), 0, ItemStack::new("egg", 3));
        game.update();
        assert_eq!(holds(&game, barrel), "0=egg*3 1=apple*1");
        assert_eq!(game.heard(), []);
    }
}

#[test]
fn an_empty_inventory_takes_up_what_the_block_has() {
    for rules in EDITIONS {
        let mut game = Game::new(rules);
        let former = game.spawn_named(0, at(0), "chest");
        game.world_mut().despawn(former);
        game.circuit().set_slot(at(0), 4, ItemStack::new("egg", 3));
        let body = Substance::Slab;
        let chest = (
            Block::Container { level: 0, body },
            at(0),
            BlockInventory::default(),
        );
        let chest = game.world_mut().spawn(chest).id();
        game.run(8);
        assert_eq!(holds(&game, chest), "4=egg*3", "{rules:?}");

        give(&mut game, chest, "egg", 0);
        game.update();
        assert!(game.circuit().inventory(at(0)).unwrap().is_empty());
    }
}

#[test]
fn stacks_that_do_not_fit_are_refused() {
    let mut game = Game::new(Rules::Bedrock);
    let [dropper] = game.spawn_row([Block::Dropper { facing: EAST }]);
    give(&mut game, dropper, "egg", 2);
    game.update();
    let mut stacks = game.world_mut().get_mut::<BlockInventory>(dropper).unwrap();
    stacks.set(9, ItemStack::new("apple", 1));
    game.update();
    assert_eq!(holds(&game, dropper), "0=egg*2");
}

#[test]
fn items_go_with_an_entity_that_is_moved_and_drop_when_it_is_despawned() {
    for rules in EDITIONS {
        let mut game = Game::new(rules);
        let [barrel] = game.spawn_row([BARREL]);
        give(&mut game, barrel, "egg", 5);
        game.run(8);
        game.world_mut().entity_mut(barrel).insert(at(40));
        game.run(8);
        assert_eq!(game.circuit().inventory(at(40)).unwrap().count("egg"), 5);
        assert_eq!(game.heard(), [], "{rules:?}");

        game.world_mut().despawn(barrel);
        game.run(8);
        let drops = vec![ItemStack::new("egg", 5)];
        assert_eq!(game.heard(), [(None, What::Dropped(drops))], "{rules:?}");
    }
}

#[test]
fn a_container_that_is_spawned_in_place_of_another_starts_empty() {
    for rules in EDITIONS {
        let mut game = Game::new(rules);
        let hopper = Block::Hopper { output: EAST };
        let [old] = game.spawn_row([hopper]);
        give(&mut game, old, "egg", 5);
        game.run(8);
        game.world_mut().despawn(old);
        let [new] = game.spawn_row([hopper]);
        give(&mut game, new, "egg", 0);
        game.run(8);
        assert_eq!(holds(&game, new), "nothing", "{rules:?}");
    }
}

#[test]
fn machines_tell_what_comes_out_of_them() {
    let (dropper, dispenser) = (
        Block::Dropper { facing: EAST },
        Block::Dispenser { facing: EAST },
    );
    for (rules, (block, item, what, left)) in EDITIONS.into_iter().flat_map(|rules| {
        let one = |name| ItemStack::new(name, 1);
        let planks = What::Dispensed(ItemStack::new("oak_planks", 4));
        [
            (dropper, "egg", What::Dispensed(one("egg")), "nothing"),
            (dispenser, "shears", What::Used(one("shears")), "0=shears*1"),
            (
                Block::Crafter { facing: EAST },
                "oak_log",
                planks,
                "nothing",
            ),
        ]
        .map(|case| (rules, case))
    }) {
        let mut game = Game::new(rules);
        let [source, machine] = game.spawn_row([Block::Source, block]);
        give(&mut game, machine, item, 1);
        game.run(8);
        game.click(source);
        game.run(40);
        assert_eq!(game.heard(), [(Some(1), what)], "{rules:?}");
        assert_eq!(holds(&game, machine), left, "{rules:?}");
    }
}

#[test]
fn water_that_a_dispenser_takes_is_gone_from_its_entity() {
    for rules in EDITIONS {
        let mut game = Game::new(rules);
        let [source, dispenser] =
            game.spawn_row([Block::Source, Block::Dispenser { facing: EAST }]);
        let water = game.spawn_named(2, at(2), "water");
        give(&mut game, dispenser, "bucket", 1);
        for (wanted, blocks) in [("0=water_bucket*1", 2), ("0=bucket*1", 3)] {
            for _ in 0..2 {
                game.run(40);
                game.click(source);
            }
            assert_eq!(holds(&game, dispenser), wanted, "{rules:?}");
            assert_eq!(game.circuit().len(), blocks);
            assert_eq!(game.world().get(water), Some(&Block::Air));
        }
    }
}

#[test]
fn a_crushed_shulker_box_is_the_one_that_hears_of_its_drops() {
    for rules in EDITIONS {
        let mut game = Game::new(rules);
        let (facing, sticky) = (EAST, false);
        let [source, ..] = game.spawn_row([
            Block::Source,
            Block::Piston { facing, sticky },
            Block::SOLID,
        ]);
        let shulker_box = game.spawn_named(3, at(3), "shulker_box");
        give(&mut game, shulker_box, "egg", 5);
        game.run(8);
        let contents = game.circuit().inventory(at(3)).unwrap().clone();
        game.click(source);
        game.run(40);
        let drops = vec![ItemStack::new("shulker_box", 1).with_contents(contents)];
        assert!(
            game.heard().contains(&(Some(3), What::Dropped(drops))),
            "{rules:?}"
        );
        assert_eq!(holds(&game, shulker_box), "nothing");
    }
}

#[test]
fn a_bedrock_piston_moves_a_barrel_with_its_items() {
    let mut game = Game::new(Rules::Bedrock);
    let (facing, sticky) = (EAST, false);
    let [source, _, barrel] =
        game.spawn_row([Block::Source, Block::Piston { facing, sticky }, BARREL]);
    give(&mut game, barrel, "egg", 5);
    game.click(source);
    for _ in 0..40 {
        game.update();
        assert_eq!(holds(&game, barrel), "0=egg*5");
    }
    assert_eq!(game.world().get(barrel), Some(&at(3)));
    assert_eq!(game.circuit().inventory(at(3)).unwrap().count("egg"), 5);
}

#[test]
fn items_go_on_alike_after_a_load_or_a_rewind() {
    for rules in EDITIONS {
        let mut game = Game::new(rules);
        let [hopper, barrel] = feed(&mut game);
        game.run(50);
        let (saved, snapshot) = (game.capture(), game.snapshot());
        let history = |game: &mut Game| {
            let step = |_| {
                game.update();
                let mut all = game.world_mut().query::<(&BlockPos, &BlockInventory)>();
                let all = all.iter(game.world()).map(|it| format!("{it:?}"));
                all.collect::<std::collections::BTreeSet<_>>()
            };
            (0..80).map(step).collect::<Vec<_>>()
        };
        let wanted = history(&mut game);
        assert_ne!(wanted.first(), wanted.last());

        game.world_mut().despawn(hopper);
        game.world_mut()
            .entity_mut(barrel)
            .remove::<BlockInventory>();
        game.run(4);
        game.rewind(&snapshot);
        assert_eq!(history(&mut game), wanted, "{rules:?}");

        // With the level and its eight eggs, and without.
        for has_level in [true, false] {
            let mut other = Game::new(rules);
            let level = has_level.then(|| feed(&mut other));
            other.restore(&saved);
            assert_eq!(history(&mut other), wanted, "{rules:?}");
            assert!(level.is_none_or(|[it, _]| other.world().get(it) == Some(&Sprite(0))));
        }
    }
}

#[test]
fn a_level_takes_up_the_items_of_a_restored_circuit() {
    let mut game = Game::new(Rules::Bedrock);
    feed(&mut game);
    game.run(300);
    let mut other = Game::new(Rules::Bedrock);
    *other.circuit() = Circuit::restore(&game.circuit().snapshot());
    let [hopper, barrel] = feed(&mut other);
    other.update();
    assert_eq!(
        [holds(&other, hopper), holds(&other, barrel)],
        ["nothing", "0=egg*8"]
    );
}

#[test]
fn an_event_that_is_still_queued_is_saved() {
    for rules in EDITIONS {
        let mut game = Game::new(rules);
        let [barrel] = game.spawn_row([BARREL]);
        give(&mut game, barrel, "egg", 5);
        game.run(8);
        game.circuit().remove(at(0));
        game.circuit().run(2);
        let (saved, snapshot) = (game.capture(), game.snapshot());
        let heard = |game: &mut Game| {
            game.run(8);
            game.heard()
        };
        let wanted = [(Some(0), What::Dropped(vec![ItemStack::new("egg", 5)]))];
        assert_eq!(heard(&mut game), wanted, "{rules:?}");
        game.rewind(&snapshot);
        assert_eq!(heard(&mut game), wanted, "{rules:?}");
        game.restore(&saved);
        assert_eq!(heard(&mut game), wanted, "{rules:?}");
    }
}
