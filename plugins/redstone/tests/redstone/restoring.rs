//! Assigning a restored snapshot to a dimension.

use bevy::prelude::*;
use bevy_tickwork_core::SaveFile;
use bevy_tickwork_redstone::{CircuitSnapshot, Rules, prelude::*};

use crate::{
    board::*,
    game::{Game, What},
};

const SENSOR: [Block; 3] = [Block::Source, Block::Dust, Block::Sink];

fn snapshot(game: &mut Game) -> CircuitSnapshot {
    CircuitSnapshot::from_text(&game.circuit().snapshot().to_text().unwrap()).unwrap()
}

/// With the snapshots from before and after the sensor gave 7.
fn powered(rules: Rules) -> (Game, [Entity; 3], [CircuitSnapshot; 2]) {
    let mut game = Game::new(rules);
    let level = game.spawn_row(SENSOR);
    game.run(20);
    let off = snapshot(&mut game);
    game.circuit().set_power(at(0), 7);
    game.run(20);
    let on = snapshot(&mut game);
    game.heard();
    (game, level, [off, on])
}

#[test]
fn a_level_that_is_spawned_over_a_restored_circuit_takes_it_up() {
    for (rules, frames_between) in [(Rules::Bedrock, 0), (Rules::Java, 0), (Rules::Bedrock, 9)] {
        let (.., [_, on]) = powered(rules);
        let mut game = Game::new(rules);
        *game.circuit() = Circuit::restore(&on);
        game.run(frames_between);
        game.heard();
        let [.., sink] = game.spawn_row(SENSOR);
        game.run(20);
        assert_eq!(game.power(sink), 7);
        assert_eq!(game.heard(), [(Some(2), What::Power(at(2), 0, 7))]);
    }
}

#[test]
fn a_level_that_is_spawned_again_neither_breaks_nor_resets_a_restored_circuit() {
    let (mut game, level, [_, on]) = powered(Rules::Bedrock);
    *game.circuit() = Circuit::restore(&on);
    for entity in level {
        game.world_mut().despawn(entity);
    }
    let [source, _, sink] = game.spawn_row(SENSOR);
    let start = BlockState::powered(3);
    game.world_mut().entity_mut(source).insert(start);
    game.run(20);
    assert_eq!(game.power(sink), 7);

    // From now on, a block that is spawned again starts afresh.
    game.world_mut().despawn(source);
    game.world_mut().spawn((Block::Source, at(0)));
    game.run(20);
    assert_eq!(game.power(sink), 0);
}

#[test]
fn sinks_and_watched_cells_hear_how_a_restored_circuit_differs() {
    for rules in BOTH {
        let (mut game, _, [off, on]) = powered(rules);
        game.circuit().watch(at(1));
        game.run(1);
        *game.circuit() = Circuit::restore(&off);
        game.run(20);
        let falls = [1, 2].map(|x| (Some(x), What::Power(at(x as i32), 7, 0)));
        assert_eq!(game.heard(), falls);

        for expected in [vec![(Some(2), What::Power(at(2), 0, 7))], vec![]] {
            *game.circuit() = Circuit::restore(&on);
            game.run(20);
            assert_eq!(game.heard(), expected);
        }
    }
}

#[test]
fn a_sink_without_an_entity_is_reported_to_its_dimension() {
    let (.., [off, on]) = powered(Rules::Java);
    let mut game = Game::new(Rules::Java);
    for (snapshot, old, new) in [(on, 0, 7), (off, 7, 0)] {
        *game.circuit() = Circuit::restore(&snapshot);
        game.run(9);
        assert_eq!(game.heard(), [(None, What::Power(at(2), old, new))]);
    }
}

#[test]
fn a_snapshot_keeps_the_phase_of_the_clock() {
    let ticks_to_arrive = |game: &mut Game| {
        (1..99).find(|_| {
            game.run(1);
            is_active(&game.circuit(), at(3))
        })
    };
    let arrivals = [7, 8, 9].map(|ticks| {
        let mut game = Game::new(Rules::Bedrock);
        let [lever, ..] = game.spawn_row([LEVER, repeater(2), repeater(3), Block::Sink]);
        game.run(64);
        game.click(lever);
        game.run(ticks);
        let mut fresh = Game::new(Rules::Bedrock);
        *fresh.circuit() = Circuit::restore(&snapshot(&mut game));
        let arrival = ticks_to_arrive(&mut game).unwrap();
        assert_eq!(ticks_to_arrive(&mut fresh), Some(arrival));
        arrival + ticks
    });
    assert_eq!(arrivals, [arrivals[0]; 3]);
}
