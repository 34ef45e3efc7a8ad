//! Blocks as entities, dimensions, the clock and events, in a headless app.

use std::time::Duration;

use bevy::{ecs::component::Mutable, prelude::*, time::TimeUpdateStrategy};
use bevy_tickwork_core::WakeRequests;
use bevy_tickwork_redstone::{
    ChunkChanged, GAME_TICK, NotePlayed, PistonMoved, RedstonePace, Rules, prelude::*,
};

use crate::board::*;

/// An app in which each frame is one game tick.
fn app() -> App {
    let mut app = App::new();
    app.add_plugins((
        MinimalPlugins,
        AssetPlugin::default(),
        RedstonePlugin::default(),
    ))
    .insert_resource(TimeUpdateStrategy::ManualDuration(GAME_TICK))
    .insert_resource(Time::<Fixed>::from_duration(GAME_TICK))
    .update();
    app
}

fn run_frames(app: &mut App, count: u32) {
    for _ in 0..count {
        app.update();
    }
}

fn spawn_row<const N: usize>(app: &mut App, blocks: [Block; N]) -> [Entity; N] {
    std::array::from_fn(|x| app.world_mut().spawn((blocks[x], at(x as i32))).id())
}

fn main_dimension<C: Component<Mutability = Mutable>>(app: &mut App) -> Mut<'_, C> {
    let mut query = app
        .world_mut()
        .query_filtered::<&mut C, With<MainDimension>>();
    query.single_mut(app.world_mut()).unwrap()
}

fn power(app: &App, entity: Entity) -> u8 {
    app.world().get::<BlockState>(entity).unwrap().power
}

fn is_awake(app: &App) -> bool {
    !app.world().resource::<WakeRequests>().to_vec().is_empty()
}

/// Two observers that set each other off for ever.
fn start_clock(app: &mut App) {
    let observers = [Facing::East, Facing::West].map(|watches| Block::Observer { watches });
    for (x, block) in (0..).zip(observers) {
        app.world_mut().spawn((block, BlockPos::new(x, 9, 0)));
        run_frames(app, 2);
    }
}

#[derive(Resource)]
struct Recorded<E>(Vec<E>);

fn record<E: Event + Clone>(app: &mut App) {
    app.insert_resource(Recorded::<E>(Vec::new())).add_observer(
        |event: On<E>, mut recorded: ResMut<Recorded<E>>| recorded.0.push(event.clone()),
    );
}

fn recorded<E: Event>(app: &App) -> &[E] {
    &app.world().resource::<Recorded<E>>().0
}

#[test]
fn spawning_changing_moving_and_despawning_edit_the_circuit() {
    let mut app = app();
    let [source, dust, lamp] =
        spawn_row(&mut app, [Block::RedstoneBlock, Block::Dust, Block::Lamp]);
    let expect = |app: &mut App, level| {
        run_frames(app, 6);
        assert_eq!(power(app, lamp), level);
    };
    expect(&mut app, 15);
    *app.world_mut().get_mut(dust).unwrap() = Block::GLASS;
    expect(&mut app, 0);
    *app.world_mut().get_mut(source).unwrap() = at(3);
    expect(&mut app, 15);
    app.world_mut().despawn(source);
    expect(&mut app, 0);
    app.world_mut().entity_mut(dust).remove::<Block>();
    expect(&mut app, 0);
    assert_eq!(main_dimension::<Circuit>(&mut app).len(), 1);
}

#[test]
fn blocks_can_trade_places_and_a_displaced_one_becomes_air() {
    let mut app = app();
    let [glass, lamp] = spawn_row(&mut app, [Block::GLASS, Block::Lamp]);
    app.update();
    app.world_mut().entity_mut(glass).insert(at(1));
    app.world_mut().entity_mut(lamp).insert(at(0));
    app.update();
    assert_eq!(
        main_dimension::<Circuit>(&mut app).block(at(0)),
        Block::Lamp
    );

    app.world_mut().spawn((Block::SLAB, at(1)));
    app.update();
    assert_eq!(app.world().get(glass), Some(&Block::Air));
    app.world_mut().despawn(glass);
    app.update();
    assert_eq!(
        main_dimension::<Circuit>(&mut app).block(at(1)),
        Block::SLAB
    );
}

#[test]
fn only_states_that_changed_are_written_back() {
    let mut app = app();
    let [lever, lamp, _, _] = spawn_row(&mut app, [LEVER, Block::Lamp, Block::GLASS, Block::Dust]);
    run_frames(&mut app, 4);
    let changed = |blocks: Query<Entity, Or<(Changed<Block>, Changed<BlockState>)>>| {
        blocks.iter().collect::<Vec<_>>()
    };
    let changed = app.world_mut().register_system(changed);
    app.world_mut().run_system(changed).unwrap();

    app.world_mut().trigger(UseBlock { entity: lever });
    run_frames(&mut app, 4);
    assert_eq!(app.world_mut().run_system(changed).unwrap(), [lever, lamp]);
    run_frames(&mut app, 4);
    assert_eq!(app.world_mut().run_system(changed).unwrap(), []);
}

#[test]
fn entities_and_bulk_blocks_share_a_graph() {
    let mut app = app();
    let entities = app.world().entities().count_spawned();
    main_dimension::<Circuit>(&mut app).paste((1..9).map(|x| (at(x), Block::Dust.into())));
    app.update();
    assert_eq!(app.world().entities().count_spawned(), entities);
    let reported = app.world().resource::<Messages<ChunkChanged>>();
    assert!(
        reported
            .iter_current_update_messages()
            .any(|changed| changed.chunk == at(1).chunk())
    );

    app.world_mut().spawn((Block::RedstoneBlock, at(0)));
    let lamp = app.world_mut().spawn((Block::Lamp, at(9))).id();
    run_frames(&mut app, 4);
    assert_eq!(power(&app, lamp), 8);
}

#[test]
fn dimensions_are_independent_and_take_their_blocks_with_them() {
    let mut app = app();
    let nether = app.world_mut().spawn(Circuit::new(Rules::Java)).id();
    let [source, lamp] = spawn_row(&mut app, [Block::RedstoneBlock, Block::Lamp]);
    let far_lamp = app
        .world_mut()
        .spawn((Block::Lamp, at(1), InDimension(nether)))
        .id();
    run_frames(&mut app, 4);
    assert_eq!((power(&app, lamp), power(&app, far_lamp)), (15, 0));
    app.world_mut()
        .entity_mut(source)
        .insert(InDimension(nether));
    run_frames(&mut app, 4);
    assert_eq!((power(&app, lamp), power(&app, far_lamp)), (0, 15));
    app.world_mut().despawn(nether);
    app.update();
    assert!(app.world().get_entity(far_lamp).is_err());
    assert_eq!(main_dimension::<Circuit>(&mut app).len(), 1);
}

#[test]
fn a_games_sensor_drives_its_door_and_a_note() {
    let mut app = app();
    record::<PowerChanged>(&mut app);
    record::<NotePlayed>(&mut app);
    let note = Block::NoteBlock { pitch: 12 };
    let [bell, sensor, _, _, door] = spawn_row(
        &mut app,
        [note, Block::Source, Block::Dust, Block::Dust, Block::Sink],
    );
    for level in [6, 11, 0] {
        *app.world_mut().get_mut(sensor).unwrap() = BlockState::powered(level);
        run_frames(&mut app, 4);
    }
    let changes: Vec<_> = recorded::<PowerChanged>(&app)
        .iter()
        .map(|event| (event.entity, event.new.power))
        .collect();
    assert_eq!(changes, [(door, 5), (door, 10), (door, 0)]);
    let notes: Vec<_> = recorded::<NotePlayed>(&app)
        .iter()
        .map(|event| (event.entity, event.pitch))
        .collect();
    assert_eq!(notes, [(bell, 12)]);
}

#[test]
fn an_entity_rides_its_block_however_many_ticks_a_frame_has() {
    for speed in [1.0, 50.0] {
        let mut app = app();
        record::<PistonMoved>(&mut app);
        main_dimension::<RedstoneClock>(&mut app).set_pace(RedstonePace::Scaled(speed));
        let [lever, pusher, load] = spawn_row(&mut app, [LEVER, piston(true), Block::GLASS]);
        for x in [3, 2] {
            app.world_mut().trigger(UseBlock { entity: lever });
            run_frames(&mut app, 8);
            assert_eq!(app.world().get(load), Some(&at(x)));
            assert_eq!(app.world().get(load), Some(&Block::GLASS));
        }
        let moves: Vec<_> = recorded::<PistonMoved>(&app)
            .iter()
            .map(|event| (event.entity, event.extending))
            .collect();
        assert_eq!(moves, [(pusher, true), (pusher, false)]);
    }
}

#[test]
fn twenty_ticks_a_second_at_any_fixed_rate_and_frame_rate() {
    for (fixed_hz, frame_millis) in [(64.0, 10), (7.0, 25), (20.0, 200), (144.0, 4)] {
        let mut app = app();
        app.insert_resource(Time::<Fixed>::from_hz(fixed_hz))
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(
                frame_millis,
            )));
        run_frames(&mut app, 1000 / frame_millis as u32);
        let elapsed = app.world().resource::<Time<Fixed>>().elapsed();
        let ticks = main_dimension::<Circuit>(&mut app).now();
        assert!((17..=20).contains(&ticks));
        assert_eq!(u128::from(ticks), elapsed.as_nanos() / GAME_TICK.as_nanos());
    }
}

#[test]
fn the_clock_pauses_steps_scales_and_runs_flat_out() {
    let mut app = app();
    start_clock(&mut app);
    let mut ticks_after = |change: fn(&mut RedstoneClock)| {
        let before = main_dimension::<Circuit>(&mut app).now();
        change(&mut main_dimension(&mut app));
        run_frames(&mut app, 4);
        main_dimension::<Circuit>(&mut app).now() - before
    };
    assert_eq!(ticks_after(RedstoneClock::pause), 0);
    assert_eq!(ticks_after(|clock| clock.step(3)), 3);
    assert_eq!(ticks_after(RedstoneClock::resume), 4);
    assert_eq!(
        ticks_after(|clock| clock.set_pace(RedstonePace::Scaled(2.5))),
        10
    );
    assert_eq!(
        ticks_after(|clock| clock.set_pace(RedstonePace::Scaled(f32::NAN))),
        0
    );
    // Even with no budget, a frame runs one tick.
    assert_eq!(
        ticks_after(|clock| clock.set_pace(RedstonePace::FlatOut(Duration::ZERO))),
        4
    );
    assert!(ticks_after(|clock| clock.set_pace(RedstonePace::FlatOut(GAME_TICK))) > 4);
}

#[test]
fn only_an_unsettled_circuit_that_is_running_keeps_the_app_awake() {
    let mut app = app();
    let [lever, ..] = spawn_row(&mut app, [LEVER, repeater(4), Block::Lamp]);
    run_frames(&mut app, 4);
    assert!(!is_awake(&app));
    app.world_mut().trigger(UseBlock { entity: lever });
    run_frames(&mut app, 4);
    assert!(is_awake(&app));
    run_frames(&mut app, 12);
    assert!(!is_awake(&app));

    start_clock(&mut app);
    run_frames(&mut app, 30);
    assert!(is_awake(&app));
    main_dimension::<RedstoneClock>(&mut app).pause();
    app.update();
    assert!(!is_awake(&app));
}

#[test]
fn restoring_a_snapshot_brings_the_entities_back_with_it() {
    let mut app = app();
    let [lever, lamp] = spawn_row(&mut app, [LEVER, Block::Lamp]);
    run_frames(&mut app, 4);
    let snapshot = main_dimension::<Circuit>(&mut app).snapshot();
    app.world_mut().trigger(UseBlock { entity: lever });
    let later = app.world_mut().spawn((Block::Lamp, at(500))).id();
    run_frames(&mut app, 4);
    assert_eq!(power(&app, lamp), 15);

    *main_dimension::<Circuit>(&mut app) = Circuit::restore(&snapshot);
    app.update();
    assert_eq!((power(&app, lever), power(&app, lamp)), (0, 0));
    assert_eq!(app.world().get(later), Some(&Block::Air));
}

#[test]
fn the_plugin_chooses_the_rules_of_the_main_dimension() {
    for rules in BOTH {
        let mut app = App::new();
        let redstone = RedstonePlugin::default().with_rules(rules);
        app.add_plugins((MinimalPlugins, AssetPlugin::default(), redstone))
            .update();
        assert_eq!(main_dimension::<Circuit>(&mut app).rules(), rules);
    }
}
