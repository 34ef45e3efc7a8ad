//! When commands and ticks take effect: in any schedule, at any frame rate, held or replayed.

use bevy::{ecs::schedule::ScheduleLabel, prelude::*, time::TimeUpdateStrategy};
use bevy_tickwork_core::GameTick;
use bevy_tickwork_snake::{prelude::*, *};

use crate::{TICK, TestApp, corridor, modern_on};

fn endless() -> SnakeSettings {
    let mut rules = modern_on(10, 8);
    rules.levels = vec![Level::new(1, 70)];
    SnakeSettings::new(rules)
        .with_pilots([Pilot::CYCLE])
        .with_seed(1)
}

#[test]
fn watching_a_replay_pays_nothing() {
    fn counts<E: Event + Clone>(turn: Option<Heading>) -> [usize; 2] {
        let mut settings = corridor();
        settings.rules.levels[0].meals = Some(2);
        let mut app = TestApp::started(settings);
        app.log_events::<E>();
        app.log_events::<Replayed<E>>();
        app.tick_until(|app| app.board().moves() == 3);
        turn.inspect(|&heading| app.steer(heading));
        app.tick_until(|app| app.state() == SnakeState::Over);

        let replay = app.session().replay().clone();
        app.command(SnakeCommand::Watch(replay.into()));
        app.tick_until(|app| app.state() == SnakeState::Over);
        [app.events::<E>().len(), app.events::<Replayed<E>>().len()]
    }

    assert_eq!(counts::<SnakeDied>(Some(Heading::Up)), [1, 1]);
    assert_eq!(counts::<SnakeWon>(None), [1, 1]);
    assert_eq!(counts::<SnakeLeveledUp>(None), [1, 1]);
    assert_eq!(counts::<SnakeAte>(None), [5, 5]);
    assert_eq!(counts::<SnakeMoved>(None), [5, 5]);
}

#[test]
fn commands_on_the_world_follow_each_other_without_a_flush() {
    let mut original = TestApp::started(SnakeSettings::default());
    original.next_move();
    let save = original.session().save();

    for mut app in [TestApp::new(default()), original] {
        let world = app.world_mut();
        world.trigger(SnakeCommand::Stop);
        world.trigger(SnakeCommand::Load(save.clone().into()));
        world.trigger(SnakeCommand::Resume);
        let (snake, heading) = (0, Heading::Up);
        world.trigger(SnakeCommand::Steer { snake, heading });
        app.tick(1);
        assert_eq!((app.state(), app.board().moves()), (SnakeState::Playing, 1));
        assert_eq!(app.next_move(), heading);

        app.world_mut().trigger(SnakeCommand::Pause);
        app.world_mut().trigger(SnakeCommand::Resume);
        app.tick(1);
        assert_eq!(app.state(), SnakeState::Playing);
    }
}

#[test]
fn what_a_tick_commands_does_not_depend_on_the_frame_rate() {
    #[derive(Resource, Default)]
    struct Moves(Vec<u64>);

    fn direct(tick: Res<GameTick>, mut commands: Commands) {
        match tick.get() {
            3 | 52 => commands.trigger(SnakeCommand::Start),
            19 => commands.trigger(SnakeCommand::Pause),
            25 => commands.trigger(SnakeCommand::Resume),
            41 => commands.trigger(SnakeCommand::Stop),
            62 => commands.set_state(SnakeState::Off),
            65 => commands.set_state(SnakeState::Playing),
            _ => {}
        }
    }

    for ticks_per_frame in [0.4, 1.0, 5.0, 20.0] {
        let mut app = TestApp::new(endless());
        let frame = TICK.mul_f64(ticks_per_frame);
        app.insert_resource(TimeUpdateStrategy::ManualDuration(frame))
            .init_resource::<Moves>()
            .add_systems(FixedUpdate, direct.before(SnakeSystems::Move))
            .add_observer(
                |_: On<SnakeMoved>, tick: Res<GameTick>, mut moves: ResMut<Moves>| {
                    moves.0.push(tick.get());
                },
            );
        app.tick((80.0 / ticks_per_frame) as usize);
        let moves = &app.world().resource::<Moves>().0;
        assert_eq!(moves, &[9, 16, 29, 36, 58, 71, 78], "{ticks_per_frame}");
    }
}

#[test]
fn a_held_game_goes_on_where_it_was() {
    #[derive(Resource)]
    struct Held;

    let holds: [fn(&mut World); 2] = [
        |world| world.insert_resource(Held),
        |world| world.resource_mut::<Time<Virtual>>().pause(),
    ];
    for hold in holds {
        let mut app = TestApp::started(endless());
        let is_free = not(resource_exists::<Held>);
        app.configure_sets(FixedUpdate, SnakeSystems::Move.run_if(is_free));
        app.tick(3);
        hold(app.world_mut());
        app.tick(100);
        app.world_mut().remove_resource::<Held>();
        app.world_mut().resource_mut::<Time<Virtual>>().unpause();
        app.tick(3);
        assert_eq!(app.board().moves(), 0);
        app.tick(1);
        assert_eq!(app.board().moves(), 1);
    }
}

#[test]
fn it_runs_in_the_schedule_that_it_is_given() {
    #[derive(ScheduleLabel, Debug, Clone, PartialEq, Eq, Hash)]
    struct Turn;

    let mut app = TestApp(App::new());
    app.add_plugins((MinimalPlugins, SnakePlugin::default().in_schedule(Turn)))
        .insert_resource(endless())
        .insert_resource(TimeUpdateStrategy::ManualDuration(TICK));
    app.command(SnakeCommand::Start);
    app.tick(30);
    assert_eq!(app.board().moves(), 0);
    for _ in 0..14 {
        app.world_mut().run_schedule(Turn);
    }
    assert_eq!(app.board().moves(), 2);
}
