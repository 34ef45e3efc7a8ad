//! Block entities whose blocks are pushed, fall or break.

use bevy::prelude::*;
use bevy_tickwork_redstone::{Rules, prelude::*};

use crate::{
    board::at,
    game::{Game, What},
};

const EDITIONS: [Rules; 2] = [Rules::Java, Rules::Bedrock];

fn sticky_piston(facing: Facing) -> Block {
    let sticky = true;
    Block::Piston { facing, sticky }
}

fn found(game: &Game, entity: Entity) -> (Block, BlockPos) {
    let entity = game.world().entity(entity);
    (*entity.get().unwrap(), *entity.get().unwrap())
}

fn above(y: i32) -> BlockPos {
    BlockPos::new(0, y, 0)
}

#[test]
fn a_crushed_block_hears_of_it_and_the_pushed_one_takes_its_cell() {
    for rules in EDITIONS {
        let mut game = Game::new(rules);
        let piston = sticky_piston(Facing::East);
        let [source, base, lamp, dust] =
            game.spawn_row([Block::Source, piston, Block::Lamp, Block::Dust]);
        game.click(source);
        game.run(40);
        let heard = [
            (Some(3), What::Broken(at(3))),
            (Some(1), What::Piston(at(1), true)),
        ];
        assert_eq!(game.heard(), heard, "{rules:?}");
        assert_eq!(found(&game, lamp), (Block::Lamp, at(3)));
        assert_eq!(found(&game, dust), (Block::Air, at(3)));

        game.click(source);
        for _ in 0..40 {
            game.update();
            assert_eq!(found(&game, base), (piston, at(1)), "{rules:?}");
        }
        assert_eq!(found(&game, lamp), (Block::Lamp, at(2)));
        assert!(!game.world().get::<BlockState>(base).unwrap().active);
    }
}

#[test]
fn a_block_that_is_moved_twice_in_a_tick_is_followed() {
    let mut game = Game::new(Rules::Java);
    let (sticky, turn) = (false, BlockPos::new(3, 0, 1));
    let first = [Block::Source, sticky_piston(Facing::East), Block::Lamp];
    let [.., lamp] = game.spawn_row(first);
    let mut circuit = game.circuit();
    circuit.set(
        turn,
        Block::Piston {
            facing: Facing::North,
            sticky,
        },
    );
    circuit.set(turn.step(Facing::South), Block::Source);
    game.run(10);

    // The first piston drops the lamp in front of the second, which pushes it on at once.
    let mut circuit = game.circuit();
    circuit.set_power(at(0), 15);
    circuit.tick();
    circuit.set_power(at(0), 0);
    circuit.set_power(turn.step(Facing::South), 15);
    circuit.tick();
    let goal = BlockPos::new(3, 0, -1);
    assert_eq!(circuit.block(goal), Block::Moving);
    for _ in 0..20 {
        game.update();
        assert_eq!(found(&game, lamp), (Block::Lamp, goal));
    }
    assert_eq!(game.circuit().block(goal), Block::Lamp);
}

#[test]
fn a_block_breaks_with_its_support() {
    for rules in EDITIONS {
        let mut game = Game::new(rules);
        let support = Facing::West;
        let [wall, torch] = game.spawn_row([Block::SOLID, Block::Torch { support }]);
        game.run(10);
        game.world_mut().despawn(wall);
        game.run(20);
        assert_eq!(game.heard(), [(Some(1), What::Broken(at(1)))], "{rules:?}");
        assert_eq!(found(&game, torch).0, Block::Air);
        assert!(game.circuit().is_empty());
    }
}

/// Sand at 5 and 6 on a pillar at 4, and `floor` at 0. Returns the pillar and the sand.
fn sand_tower(game: &mut Game, floor: &str) -> [Entity; 3] {
    game.spawn_named(0, above(0), floor);
    let tower = [(4, "stone"), (5, "sand"), (6, "sand")];
    let tower = tower.map(|(y, name)| game.spawn_named(y as usize, above(y), name));
    game.run(20);
    tower
}

#[test]
fn sand_takes_its_entity_along() {
    for rules in EDITIONS {
        let mut game = Game::new(rules);
        let [pillar, lower, upper] = sand_tower(&mut game, "stone");
        game.world_mut().despawn(pillar);
        game.run(30);
        assert_eq!(game.circuit().falling_blocks().count(), 2);
        assert_eq!(found(&game, lower), (Block::SOLID, above(5)));

        // Its cell is free for another.
        let lamp = game.spawn_named(9, above(5), "redstone_lamp");
        game.update();
        game.world_mut().despawn(lamp);
        game.run(90);
        assert_eq!(found(&game, lower), (Block::SOLID, above(1)));
        assert_eq!(found(&game, upper), (Block::SOLID, above(2)));
        let heard = [
            (Some(5), What::Fell(above(5))),
            (Some(6), What::Fell(above(6))),
            (Some(5), What::Landed(above(1))),
            (Some(6), What::Landed(above(2))),
        ];
        assert_eq!(game.heard(), heard, "{rules:?}");
        game.world_mut().despawn(upper);
        game.update();
        assert_eq!(game.circuit().len(), 2);
    }
}

#[test]
fn sand_that_breaks_on_a_slab_leaves_the_slabs_entity_alone() {
    for rules in EDITIONS {
        let mut game = Game::new(rules);
        let [pillar, lower, _] = sand_tower(&mut game, "oak_slab");
        game.world_mut().despawn(pillar);
        game.run(120);
        assert_eq!(found(&game, lower), (Block::Air, above(0)));
        assert!(game.heard().contains(&(Some(5), What::Broken(above(0)))));
        assert_eq!(
            game.blocks()
                .iter()
                .filter(|it| it.contains("Slab"))
                .count(),
            1
        );
    }
}

#[test]
fn a_fall_goes_on_after_a_load_or_a_rewind() {
    for rules in EDITIONS {
        let mut game = Game::new(rules);
        let [pillar, ..] = sand_tower(&mut game, "stone");
        let at_rest = game.snapshot();
        game.world_mut().despawn(pillar);
        game.run(30);
        let (saved, in_the_air) = (game.capture(), game.snapshot());
        let ending = |game: &mut Game| {
            game.take_log();
            game.run(90);
            (game.take_log(), game.blocks())
        };
        let wanted = ending(&mut game);
        assert_eq!(wanted.0.len(), 2);

        for snapshot in [&in_the_air, &at_rest, &in_the_air] {
            game.rewind(snapshot);
        }
        assert_eq!(ending(&mut game), wanted, "{rules:?}");

        let mut other = Game::new(rules);
        sand_tower(&mut other, "stone");
        other.restore(&saved);
        assert_eq!(ending(&mut other), wanted, "{rules:?}");
    }
}

#[test]
fn a_falling_block_is_lost_with_its_circuit() {
    let mut game = Game::new(Rules::Bedrock);
    let [pillar, lower, _] = sand_tower(&mut game, "stone");
    game.world_mut().despawn(pillar);
    game.run(30);
    *game.circuit() = Circuit::default();
    game.update();
    assert_eq!(found(&game, lower).0, Block::Air);
}
