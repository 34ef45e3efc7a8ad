//! Rules that only the plain engine has, on builds of our own.

use bevy_tickwork_redstone::{BlockCatalog, CircuitEventKind, Rules, Scenario, prelude::*};

use super::passes;
use crate::board::{BOTH, LEVER, add, at, is_active, piston, row};

#[test]
fn a_piston_takes_power_from_above_but_only_when_it_is_updated() {
    passes(
        "place 0,0,0 piston[facing=east]; tick 1
        place 0,2,0 redstone_block; tick 10; expect 0,0,0 piston[extended=false]
        place 0,0,1 stone; tick 1; expect 0,0,0 piston[extended=true]
        expect 1,0,0 moving_piston[facing=east,type=normal]
        tick 2; expect 1,0,0 piston_head",
    );
}

#[test]
fn a_short_pulse_makes_a_sticky_piston_leave_its_block() {
    let pulse = |ticks| format!("place -1,0,0 redstone_block; tick {ticks}; break -1,0,0; tick 6");
    let build = "place 0,0,0 sticky_piston[facing=east]; place 1,0,0 stone; tick 1";
    passes(&format!("{build}; {}; expect 2,0,0 stone", pulse(2)));
    passes(&format!("{build}; {}; expect 1,0,0 stone", pulse(3)));
}

#[test]
fn a_block_floats_until_it_has_had_support() {
    passes(
        "place 0,1,0 redstone_wire; tick 1
        place 1,1,0 redstone_block; expect 0,1,0 redstone_wire[power=15]
        place 0,0,0 stone; break 0,0,0; expect 0,1,0 air",
    );
    passes("paste saved; place 0,1,0 redstone_wire; place 1,1,0 redstone_block; expect 0,1,0 air");
}

#[test]
fn a_click_turns_lone_dust_into_a_dot_and_back() {
    passes(
        "place 0,0,0 redstone_block; place 0,1,0 redstone_wire; place 1,1,0 redstone_lamp; tick 1
        expect 1,1,0 redstone_lamp[lit=true]
        use 0,1,0; tick 4
        expect 0,1,0 redstone_wire[east=none,north=none]; expect 1,1,0 redstone_lamp[lit=false]
        use 0,1,0; expect 1,1,0 redstone_lamp[lit=true]",
    );
    let mut line = row(Rules::Java, [Block::Dust; 2]);
    assert!(!line.use_block(at(0)));
}

#[test]
fn a_click_changes_a_comparators_output_at_once() {
    passes(
        "place 0,0,0 redstone_block; place 1,0,0 comparator[facing=west]; place 2,0,0 redstone_wire
        place 1,0,1 redstone_block; tick 2; expect 2,0,0 redstone_wire[power=15]
        use 1,0,0; expect 2,0,0 redstone_wire[power=0]",
    );
}

#[test]
fn a_comparator_reads_nothing_from_a_chest_that_cannot_open() {
    passes(
        "place 0,0,0 chest; place 1,0,0 comparator[facing=west]; place 2,0,0 redstone_wire
        place 0,1,0 stone; fill 0,0,0 0=stone*1; tick 4; expect 2,0,0 redstone_wire[power=0]
        place 0,1,0 glass; fill 0,0,0 0=stone*2; tick 4; expect 2,0,0 redstone_wire[power=1]",
    );
}

#[test]
fn a_broken_piston_leaves_no_stroke_for_another() {
    passes(
        "paste quiet; place 0,0,0 piston[facing=east]; place -1,0,0 redstone_block; tick 5
        break -1,0,0; place 0,0,0 stone
        place 100,0,0 piston[facing=east]; place 101,0,0 gold_block
        place 200,0,0 piston[facing=east]; place 201,0,0 gold_block
        tick 5; expect 101,0,0 gold_block; expect 201,0,0 gold_block",
    );
}

#[test]
fn a_paste_wakes_only_what_it_could_power() {
    let (base, above) = (at(0), BlockPos::new(0, 2, 0));
    let mut circuit = row(Rules::Java, [piston(false)]);
    add(
        &mut circuit,
        [([0, 2, 0], Block::RedstoneBlock), ([0, 0, 1], Block::GLASS)],
    );
    circuit.remove(above);
    circuit.run(4);
    circuit.paste([(BlockPos::new(0, 0, 3), Block::SOLID.into())]);
    circuit.run(4);
    assert!(is_active(&circuit, base));
    circuit.paste([(at(-1), Block::SOLID.into())]);
    circuit.run(4);
    assert!(!is_active(&circuit, base));
}

#[test]
fn a_comparator_is_not_told_that_a_composter_has_been_pushed_away() {
    passes(
        "place 0,0,0 composter[level=5]; place 1,0,0 stone; place 2,0,0 comparator[facing=west]
        place 0,0,-1 piston[facing=south]; tick 4; place 0,0,-2 redstone_block; tick 8
        expect 0,0,1 composter; expect 2,0,0 comparator[powered=true]",
    );
}

#[test]
fn a_comparator_reads_a_detector_rail_through_a_conductor() {
    passes(
        "place 0,0,0 detector_rail; place 1,0,0 stone; place 2,0,0 comparator[facing=west]
        place 1,1,0 redstone_wire; place 1,1,1 redstone_wire; tick 2
        place 1,1,2 redstone_block; tick 4; expect 1,1,0 redstone_wire[power=14]; expect 2,0,0 comparator[powered=false]",
    );
}

#[test]
fn a_captured_build_has_the_blocks_that_are_in_the_air() {
    for rules in BOTH {
        let (mut circuit, mut catalog) = (Circuit::new(rules), BlockCatalog::default());
        for y in 0..3 {
            circuit.set(BlockPos::new(0, y, 0), catalog.parse("sand").unwrap());
        }
        circuit.run(20);
        assert_eq!(circuit.falling_blocks().count(), 3);
        assert_eq!(Build::capture_all(&circuit, &catalog).cells().len(), 3);
    }
}

#[test]
fn sand_falls_when_a_piston_takes_its_floor_away() {
    passes(
        "place 0,0,0 stone; place 0,3,0 stone; place 0,4,0 sand; place 0,5,0 gravel
        place -1,3,0 piston[facing=east]; tick 4; expect 0,4,0 sand
        place -2,3,0 redstone_block; tick 4; break -2,3,0; tick 40
        expect 0,1,0 sand; expect 0,2,0 gravel; expect 0,4,0 air; expect 0,5,0 air",
    );
}

#[test]
fn rails_bend_and_climb_to_meet_each_other() {
    passes(
        "place 0,0,0 rail; tick 1; place 1,0,0 rail; expect 0,0,0 rail[shape=east_west]
        place 0,0,1 rail; expect 0,0,0 rail[shape=south_east]
        place 2,0,0 stone; place 2,1,0 rail; expect 1,0,0 rail[shape=ascending_east]
        place -1,0,0 rail; place 0,0,-1 lever[face=floor]; expect 0,0,0 rail[shape=south_east]
        use 0,0,-1; expect 0,0,0 rail[shape=south_west]
        use 0,0,-1; expect 0,0,0 rail[shape=south_east]",
    );
}

#[test]
fn a_line_of_rails_stays_straight_when_a_third_comes_to_its_side() {
    passes(
        "place 0,0,0 rail; tick 1; place 1,0,0 rail; place -1,0,0 rail; place 0,0,1 rail
        expect 0,0,0 rail[shape=east_west]",
    );
}

#[test]
fn a_paste_beside_a_piston_in_mid_stroke_does_not_lose_its_head() {
    let mut circuit = row(Rules::Java, [LEVER, piston(true), Block::SOLID]);
    circuit.use_block(at(0));
    circuit.tick();
    circuit.paste([(BlockPos::new(1, 0, 1), Block::GLASS.into())]);
    circuit.run(4);
    circuit.use_block(at(0));
    circuit.run(4);
    assert_eq!(
        [2, 3].map(|x| circuit.block(at(x))),
        [Block::SOLID, Block::Air]
    );
}

#[test]
fn a_property_that_has_its_default_can_be_expected() {
    passes(
        "place 0,0,0 cobblestone_wall; place 2,0,0 note_block; place 4,0,0 oak_leaves; tick 1
        expect 0,0,0 cobblestone_wall[up=true,east=none]; expect 2,0,0 note_block[instrument=harp]
        expect 4,0,0 oak_leaves[distance=7]
        place 7,0,0 oak_log; place 8,0,0 oak_leaves; expect 8,0,0 oak_leaves[distance=1]",
    );
}

#[test]
fn power_runs_up_a_slope_of_rails_of_one_kind() {
    passes(
        "place 0,0,0 powered_rail[shape=east_west]; place 1,0,0 powered_rail[shape=ascending_east]
        place 2,0,0 stone; place 2,1,0 powered_rail[shape=east_west]
        place 3,1,0 activator_rail[shape=east_west]; tick 1
        place -1,0,0 redstone_block
        expect 2,1,0 powered_rail[powered=true]; expect 3,1,0 activator_rail[powered=false]
        break -1,0,0; expect 2,1,0 powered_rail[powered=false]",
    );
}

#[test]
fn leaves_pass_on_their_distance_from_a_log() {
    passes(
        "place 1,0,0 oak_leaves[distance=7]; place 2,0,0 oak_leaves[distance=7]; tick 4
        place 0,0,0 oak_log; tick 1; expect 1,0,0 oak_leaves[distance=1]
        expect 2,0,0 oak_leaves[distance=7]; tick 1; expect 2,0,0 oak_leaves[distance=2]",
    );
}

#[test]
fn a_sink_hears_of_one_change_when_dust_steps_down() {
    let mut circuit = row(Rules::Java, [LEVER, Block::Dust, Block::Dust, Block::Sink]);
    circuit.set(BlockPos::new(0, 2, 0), piston(false));
    circuit.use_block(at(0));
    circuit.use_block(at(0));
    let powers = circuit.drain_events().map(|event| match event.kind {
        CircuitEventKind::PowerChanged { old, new } => (old.power, new.power),
        other => panic!("{other:?}"),
    });
    assert_eq!(powers.collect::<Vec<_>>(), [(0, 14), (14, 0)]);
}

#[test]
fn changing_the_rules_lands_what_is_moving() {
    for rules in [Rules::Java, Rules::Bedrock] {
        let mut circuit = row(rules, [LEVER, piston(true), Block::SOLID]);
        circuit.use_block(at(0));
        while circuit.moving_blocks().count() == 0 {
            circuit.tick();
        }
        circuit.set_rules(if rules == Rules::Java {
            Rules::Bedrock
        } else {
            Rules::Java
        });
        circuit.run(10);
        assert_eq!(circuit.block(at(3)), Block::SOLID, "{rules:?}");
        circuit.use_block(at(0));
        circuit.run(10);
        assert_eq!(
            [2, 3].map(|x| circuit.block(at(x))),
            [Block::SOLID, Block::Air]
        );
    }
}

#[test]
fn paste_is_refused_where_it_could_not_hold() {
    let cause = |text: &str| {
        let error = Scenario::parse(text, "test")
            .and_then(|it| it.run())
            .unwrap_err();
        error.to_string()
    };
    assert!(cause("paste loud").contains("should be `saved`, `quiet` or `updated`"));
    assert!(cause("load a.nbt\npaste quiet").contains("before the first `load`"));
    assert!(cause("rules bedrock\npaste quiet\ntick 1").contains("needs Java's rules"));
}
