//! Dimensions and block entities in the snapshots of a whole game.

use bevy::prelude::*;
use bevy_tickwork_core::prelude::*;
use bevy_tickwork_redstone::{
    BlockCatalog, ChunkChanged, ChunkPos, RedstonePace, Rules, Substance, prelude::*,
};

use crate::{
    board::*,
    game::{Game, Sprite, What},
};

fn pusher() -> (Game, [Entity; 4]) {
    let mut game = Game::new(Rules::Bedrock);
    let level = game.spawn_row([Block::Sink, LEVER, piston(false), Block::GLASS]);
    game.run(9);
    (game, level)
}

fn block_at(game: &mut Game, pos: BlockPos) -> Entity {
    let mut blocks = game.world_mut().query::<(Entity, &BlockPos)>();
    let mut blocks = blocks.iter(game.world());
    blocks.find(|it| *it.1 == pos).unwrap().0
}

fn take_redrawn(game: &mut Game) -> Vec<ChunkPos> {
    let mut messages = game.world_mut().resource_mut::<Messages<ChunkChanged>>();
    messages.drain().map(|it| it.chunk).collect()
}

#[test]
fn a_rewind_takes_back_what_was_pushed_placed_and_broken() {
    let (mut game, [sink, lever, piston, glass]) = pusher();
    let (before, blocks_before) = (game.snapshot(), game.blocks());
    game.click(lever);
    let far = game.world_mut().spawn((Block::Lamp, at(500))).id();
    game.run(40);
    game.world_mut().despawn(piston);
    game.run(9);
    let (after, blocks_after) = (game.snapshot(), game.blocks());
    game.heard();

    for _ in 0..2 {
        take_redrawn(&mut game);
        game.rewind(&before);
        assert_eq!(game.blocks(), blocks_before);
        assert_eq!(game.world().get(glass), Some(&at(3)));
        assert_eq!(game.world().get(glass), Some(&Sprite(3)));
        assert!(game.world().get_entity(far).is_err());
        assert!(take_redrawn(&mut game).contains(&at(500).chunk()));
        assert_eq!(game.heard(), [(Some(0), What::Power(at(0), 15, 0))]);

        game.rewind(&after);
        assert_eq!(game.blocks(), blocks_after);
        assert_eq!(game.power(sink), 15);
        assert_eq!(game.heard(), [(Some(0), What::Power(at(0), 0, 15))]);
    }
    game.rewind(&after);
    game.run(9);
    assert_eq!(game.heard(), []);
}

#[test]
fn a_gate_that_is_not_saved_follows_its_sink_and_the_snapshot_has_the_last_word() {
    #[derive(Resource)]
    struct GateIsOpen(bool);

    let (mut game, [_, lever, ..]) = pusher();
    game.world_mut()
        .add_observer(|changed: On<PowerChanged>, mut commands: Commands| {
            commands.insert_resource(GateIsOpen(changed.new.active));
            commands.spawn((Block::Lamp, at(100 + i32::from(changed.new.power))));
        });
    let closed = game.snapshot();
    game.click(lever);
    game.run(40);
    let open = game.snapshot();
    for (snapshot, is_open) in [(&closed, false), (&open, true)] {
        game.rewind(snapshot);
        assert_eq!(game.world().resource::<GateIsOpen>().0, is_open);
    }
}

#[test]
fn a_load_after_a_rewind_tells_sinks_how_it_differs_from_the_rewound_game() {
    let (mut game, [sink, lever, ..]) = pusher();
    let dark = game.capture();
    game.click(lever);
    game.run(40);
    let lit = game.snapshot();
    game.world_mut().despawn(sink);
    game.click(lever);
    game.run(40);

    game.rewind(&lit);
    let sink = block_at(&mut game, at(0));
    game.world_mut().entity_mut(sink).insert(Sprite(7));
    game.heard();
    game.restore(&dark);
    assert_eq!(game.heard(), [(Some(7), What::Power(at(0), 15, 0))]);
    game.rewind(&lit);
    assert_eq!(game.power(sink), 15);
}

#[test]
fn dimensions_come_back_whole_and_tell_their_events_in_the_same_order() {
    let mut game = Game::new(Rules::Java);
    let dimensions = [0, 1, 2].map(|z| {
        let mut catalog = BlockCatalog::default();
        let mut circuit = Circuit::new(Rules::Java);
        circuit.set(at(9), catalog.parse("red_wool").unwrap());
        let world = game.world_mut();
        let dimension = world.spawn((circuit, catalog)).id();
        for (x, block) in (0..).zip([LEVER, repeater(4), Block::Sink]) {
            world.spawn((block, BlockPos::new(x, 0, z), InDimension(dimension)));
        }
        dimension
    });
    game.run(1);
    for z in 0..3 {
        let lever = block_at(&mut game, BlockPos::new(0, 0, z));
        game.click(lever);
    }
    let before = game.snapshot();
    game.run(40);
    let (expected, end) = (game.heard(), game.snapshot());
    assert_eq!(expected.len(), 3);

    game.world_mut().despawn(dimensions[0]);
    game.world_mut()
        .entity_mut(dimensions[1])
        .remove::<Circuit>();
    game.run(1);
    game.rewind(&before);
    game.heard();
    let saved = game.capture();
    game.run(40);
    assert_eq!(game.heard(), expected);
    assert_eq!(game.snapshot().checksums(), end.checksums());

    let mut loaded = Game::new(Rules::Java);
    loaded.restore(&saved);
    loaded.run(40);
    assert_eq!(loaded.heard(), expected);
    assert_eq!(loaded.snapshot().checksums(), end.checksums());
}

#[test]
fn the_clock_goes_back_to_its_pace_and_its_place_between_two_ticks() {
    let (mut game, _) = pusher();
    let main = game.main();
    let before = game.snapshot();
    let times = |game: &mut Game| {
        [(); 8].map(|()| {
            game.run(1);
            game.circuit().now()
        })
    };
    let expected = times(&mut game);
    let mut clock = game.world_mut().get_mut::<RedstoneClock>(main).unwrap();
    clock.set_pace(RedstonePace::Scaled(7.0));
    clock.pause();
    clock.step(3);
    game.rewind(&before);
    assert_eq!(times(&mut game), expected);
}

#[test]
fn an_unsaved_block_stays_and_is_placed_anew() {
    let (mut game, _) = pusher();
    let before = game.snapshot();
    let marker = game.world_mut().spawn((Block::Lamp, at(7), Unsaved)).id();
    game.run(9);
    before.restore(game.world_mut()).unwrap();
    game.run(1);
    assert_eq!(game.world().get(marker), Some(&Block::Lamp));
    assert_eq!(game.circuit().block(at(7)), Block::Lamp);
}

#[test]
fn an_entity_that_became_a_block_later_keeps_its_position() {
    let (mut game, _) = pusher();
    let cursor = game.world_mut().spawn((at(7), Sprite(7))).id();
    let before = game.snapshot();
    game.world_mut().entity_mut(cursor).insert(Block::Lamp);
    game.run(9);
    game.rewind(&before);
    let cursor = game.world().entity(cursor);
    assert_eq!((cursor.get(), cursor.get::<Block>()), (Some(&at(7)), None));
    assert_eq!(game.circuit().block(at(7)), Block::Air);
}

#[test]
fn where_a_blocks_sprite_is_drawn_counts_only_if_it_is_saved() {
    let (mut game, [sink, lever, ..]) = pusher();
    game.world_mut()
        .entity_mut(lever)
        .insert(SaveId::new("lever"));
    let before = game.snapshot().checksum();
    for (entity, counts) in [(sink, false), (lever, true)] {
        let moved = Transform::from_xyz(1.0, 0.0, 0.0);
        game.world_mut().entity_mut(entity).insert(moved);
        assert_eq!(game.snapshot().checksum() != before, counts);
    }
}

#[test]
fn a_ticks_snapshot_takes_no_more_beside_powered_sinks_and_jammed_pistons() {
    let [few, many] = [2, 200].map(|count| {
        let (mut game, [_, lever, ..]) = pusher();
        let wall = Block::Inert(Substance::Obsidian);
        let row = [Block::Sink, Block::RedstoneBlock, piston(false), wall];
        for z in 1..=count {
            let cells = (0..).map(|x| BlockPos::new(x, 0, 3 * z));
            game.circuit().paste(cells.zip(row.map(Into::into)));
        }
        game.circuit().set(at(4), wall);
        game.run(20);
        let _earlier = game.snapshot();
        game.click(lever);
        game.run(20);
        game.snapshot().size()
    });
    assert!(many < 2 * few, "{many} and {few} bytes");
}

#[test]
fn events_and_steps_wait_while_the_past_is_shown() {
    let mut game = Game::new(Rules::Java);
    let [lever, _] = game.spawn_row([LEVER, Block::Sink]);
    game.run(2);
    game.click(lever);
    let main = game.main();
    let world = game.world_mut();
    world.get_mut::<RedstoneClock>(main).unwrap().step(5);
    world.resource_mut::<Timeline>().start_recording();
    // The timeline begins before the frame's edits have been taken in.
    world.run_schedule(Last);
    game.run(3);
    let told = game.heard();

    let world = game.world_mut();
    world.resource_mut::<Time<Virtual>>().pause();
    world.resource_mut::<Timeline>().seek(0);
    game.run(3);
    let taken_back = vec![(Some(1), What::Power(at(1), 15, 0))];
    assert_eq!((game.heard(), game.circuit().now()), (taken_back, 0));
    game.world_mut().resource_mut::<Time<Virtual>>().unpause();
    game.run(3);
    assert_eq!((told.len(), game.heard()), (1, told));
}

#[test]
fn the_timeline_marks_sinks_and_watched_blocks() {
    let (mut game, [sink, lever, ..]) = pusher();
    game.world_mut().entity_mut(sink).insert(Name::new("Gate"));
    game.circuit().watch(at(1));
    game.world_mut()
        .resource_mut::<Timeline>()
        .start_recording();
    game.run(1);
    game.click(lever);
    game.run(20);
    let marks = game.world().resource::<Timeline>().marks(0..=u64::MAX);
    let marks: Vec<_> = marks
        .map(|it| format!("{}: {}", it.track, it.text))
        .collect();
    let expected = ["The block at 1,0,0 has power 15", "Gate has power 15"];
    assert_eq!(marks, expected.map(|text| format!("Redstone: {text}")));
}
