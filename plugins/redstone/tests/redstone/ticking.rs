//! The schedule that circuits run in, and what holds them.

use bevy::{
    ecs::{entity_disabling::Disabled, schedule::ScheduleLabel},
    prelude::*,
};
use bevy_tickwork_core::WakeRequests;
use bevy_tickwork_redstone::{RedstonePace, Rules, prelude::*};

use crate::{
    board::*,
    game::{Game, TIMESTEP},
};

#[derive(Resource)]
struct Held;

fn signal_under_way() -> (Game, Entity) {
    let mut game = Game::new(Rules::Bedrock);
    let is_free = not(resource_exists::<Held>);
    game.configure_sets(FixedUpdate, RedstoneSystems::Tick.run_if(is_free));
    let [lever, _, sink] = game.spawn_row([LEVER, repeater(4), Block::Sink]);
    game.click(lever);
    game.run(11);
    (game, sink)
}

#[test]
fn a_held_dimension_goes_on_where_it_was() {
    let ticks_to_arrive = |game: &mut Game, sink| {
        (1..99).find(|_| {
            game.run(1);
            game.power(sink) > 0
        })
    };
    let (mut game, sink) = signal_under_way();
    let expected = ticks_to_arrive(&mut game, sink).unwrap();

    let holds: [fn(&mut World, Entity); 3] = [
        |world, _| world.insert_resource(Held),
        |world, main| _ = world.entity_mut(main).insert(Disabled),
        |world, _| world.resource_mut::<Time<Virtual>>().pause(),
    ];
    for hold in holds {
        let (mut game, sink) = signal_under_way();
        let main = game.main();
        hold(game.world_mut(), main);
        game.world_mut().spawn((Block::Lamp, at(9)));
        game.run(100);
        assert_eq!(game.heard(), []);

        let world = game.world_mut();
        world.remove_resource::<Held>();
        world.entity_mut(main).remove::<Disabled>();
        world.resource_mut::<Time<Virtual>>().unpause();
        assert_eq!(ticks_to_arrive(&mut game, sink), Some(expected));
        assert_eq!(game.circuit().block(at(9)), Block::Lamp);
    }
}

#[test]
fn a_run_condition_holds_a_dimension_that_runs_flat_out() {
    let (mut game, sink) = signal_under_way();
    let main = game.main();
    let mut clock = game.world_mut().get_mut::<RedstoneClock>(main).unwrap();
    clock.set_pace(RedstonePace::FlatOut(TIMESTEP));
    game.insert_resource(Held);
    game.run(20);
    assert_eq!(game.power(sink), 0);
    game.world_mut().remove_resource::<Held>();
    game.run(20);
    assert_eq!(game.power(sink), 15);
}

#[test]
fn a_disabled_dimension_lets_the_app_sleep() {
    let (mut game, _) = signal_under_way();
    let main = game.main();
    game.world_mut().entity_mut(main).insert(Disabled);
    game.run(1);
    assert_eq!(game.world().resource::<WakeRequests>().to_vec(), []);
}

#[test]
fn a_disabled_block_stays_in_its_circuit_and_a_pooled_one_waits() {
    let mut game = Game::new(Rules::Bedrock);
    let [source, lamp] = game.spawn_row([Block::RedstoneBlock, Block::Lamp]);
    game.world_mut().entity_mut(source).insert(Disabled);
    game.run(20);
    assert_eq!(game.power(lamp), 0);
    game.world_mut().entity_mut(lamp).insert(Disabled);
    game.world_mut().entity_mut(source).remove::<Disabled>();
    game.run(20);
    assert_eq!(game.power(lamp), 15);
}

#[test]
fn it_runs_in_the_schedule_that_it_is_given() {
    #[derive(ScheduleLabel, Debug, Clone, PartialEq, Eq, Hash)]
    struct Turn;

    let mut game = Game::with(RedstonePlugin::default().in_schedule(Turn));
    game.run(16);
    assert_eq!(game.circuit().now(), 0);
    for _ in 0..16 {
        game.world_mut().run_schedule(Turn);
    }
    assert_eq!(game.circuit().now(), 5);

    for schedule in [Update.intern(), PostUpdate.intern(), FixedLast.intern()] {
        let mut game = Game::with(RedstonePlugin::default().in_schedule(schedule));
        game.spawn_row([Block::RedstoneBlock, Block::Sink]);
        game.run(16);
        assert_eq!((game.circuit().now(), game.heard().len()), (5, 1));
    }
}
