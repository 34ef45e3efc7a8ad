//! Scripts under GGRS's sync test, which rolls back in every frame.

use std::sync::mpsc;

use bevy_ggrs::{LocalInputs, prelude::*};
use bevy_tickwork_core::TickworkGgrsPlugin;

use super::*;

type Config = GgrsConfig<u8>;

const TALE: &str =
    "Mira: Good morning. #line:hi\n<<wait 0.2>>\n-> Stay\n-> Go\nRolled {dice(1000000)}.";

/// How many lines have been shown, which is part of the game.
#[derive(Resource, Reflect, Default)]
struct Lines(u32);

/// Adds a session of one player. It comes before the script plugins.
pub fn network_plugin(app: &mut App) {
    let session = SessionBuilder::<Config>::new()
        .with_num_players(1)
        .unwrap()
        .with_check_distance(4)
        .start_synctest_session();
    app.add_plugins((GgrsPlugin::<Config>::default(), TickworkGgrsPlugin))
        .insert_resource(Session::SyncTest(session.unwrap()))
        .add_systems(ReadInputs, |mut commands: Commands| {
            commands.insert_resource(LocalInputs::<Config>([(0, 0)].into()));
        })
        .add_observer(|it: On<SyncTestMismatch>| {
            panic!("frames {:?} differ", it.mismatched_frames)
        });
}

fn answer(mut runners: Query<&mut ScriptRunner>) {
    for mut runner in &mut runners {
        _ = runner.choose(1);
    }
}

fn player() -> Game {
    let mut app = App::new();
    app.add_plugins((
        MinimalPlugins,
        AssetPlugin::default(),
        network_plugin,
        ScriptPlugin::default(),
    ))
    .insert_resource(RollbackFrameRate(10))
    .insert_resource(TimeUpdateStrategy::ManualDuration(FRAME))
    .init_resource::<Lines>()
    .save_resource::<Lines>()
    .add_observer(|_: On<LineShown>, mut lines: ResMut<Lines>| lines.0 += 1)
    .add_systems(GgrsSchedule, answer.before(ScriptSystems::Run));
    app.finish();
    Game(app)
}

fn runner(script: Handle<Script>) -> ScriptRunner {
    ScriptRunner::new(script).with_line_duration(8 * FRAME)
}

#[test]
fn two_players_agree_although_one_changes_language_and_neither_gave_a_seed() {
    let [mut english, mut german] = [player(), player()];
    let [one, other] = [&mut english, &mut german].map(|game| {
        let script = game.compile("main.yarn", &node(TALE)).script().clone();
        game.world_mut().spawn(runner(script)).id()
    });
    for frame in 0..18 {
        if frame == 6 {
            german.translate(other);
        }
        english.update();
        german.update();
        assert_eq!(english.checksum(), german.checksum(), "frame {frame}");
        if frame == 6 {
            assert_eq!(german.line(other), "Mira: Guten Morgen.");
        }
    }
    assert!(english.line(one).starts_with("Rolled"));
    assert_eq!(english.line(one), german.line(other));
    assert_eq!(german.world().resource::<Lines>().0, 2);
}

#[test]
fn the_game_waits_for_a_script_that_is_loading() {
    let mut game = player();
    let (release, released) = mpsc::channel();
    let script = game
        .world()
        .resource::<AssetServer>()
        .add_async(async move {
            released
                .recv()
                .map(|()| Script::compile([("main.yarn", node(TALE))]))
        });
    let story = game.world_mut().spawn(runner(script)).id();
    assert_eq!(game.after(5, story), ScriptWait::Loading);
    assert_eq!(game.tick(), 0);

    release.send(()).unwrap();
    game.until(|game| game.tick() == 1);
    assert_eq!(game.line(story), "Mira: Good morning.");
}
