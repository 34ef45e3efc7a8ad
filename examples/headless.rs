//! The five plugins with no display: a paced story pulls a lever, counts down and plays snake.

#![expect(
    clippy::print_stdout,
    reason = "the example reports on standard output"
)]

use bevy::prelude::*;
use bevy_tickwork::{
    HeadlessTickworkPlugins,
    pacing::FrameStats,
    prelude::*,
    snake::{Pilot, SnakeMap},
};

const STORY: &str = "
Keeper: The arcade is dark. Try the lever.
do pull_lever
Keeper: That's the power back. Give the cabinet a moment.
do count_down 3
do play_snake
Keeper: It has filled the board again. It always does.
";

#[derive(Component)]
struct Lever;

fn main() -> AppExit {
    let pacing = PacingSettings::default()
        .with_limit(FrameRate::hz(60.0))
        .with_idle();
    App::new()
        .add_plugins((
            MinimalPlugins,
            AssetPlugin::default(),
            HeadlessTickworkPlugins.set(PacingPlugin::new(pacing)),
        ))
        .add_script_command("pull_lever", pull_lever)
        .add_script_command("count_down", count_down)
        .add_script_command("play_snake", play_snake)
        .add_systems(Startup, (build_circuit, start_story))
        .add_observer(report_win)
        .run()
}

fn start_story(mut commands: Commands, mut scripts: ResMut<Assets<Script>>) {
    let story = scripts.add(Script::compile([("story.adv", STORY)]));
    commands
        .spawn(ScriptRunner::new(story))
        .observe(
            |shown: On<LineShown>, mut story: Single<&mut ScriptRunner>| {
                println!("script:   {}", shown.line.full_text());
                story.advance();
            },
        )
        .observe(finish);
}

fn build_circuit(mut commands: Commands) {
    let (support, output) = (Facing::Down, Heading::East);
    commands.spawn((Lever, Block::Lever { support }, BlockPos::new(0, 0, 0)));
    commands.spawn((Block::Dust, BlockPos::new(1, 0, 0)));
    commands.spawn((Block::Repeater { output, delay: 4 }, BlockPos::new(2, 0, 0)));
    commands
        .spawn((Block::Sink, BlockPos::new(3, 0, 0)))
        .observe(
            |changed: On<PowerChanged>, mut story: Single<&mut ScriptRunner>| {
                println!(
                    "redstone: power {} at game tick {}",
                    changed.new.power, changed.tick
                );
                story.finish_command();
            },
        );
}

fn pull_lever(mut commands: Commands, lever: Single<Entity, With<Lever>>) -> CommandProgress {
    commands.trigger(UseBlock { entity: *lever });
    CommandProgress::Running
}

fn count_down(In(from): In<u32>, mut commands: Commands) -> CommandProgress {
    let timer = TimedEvent::every(0.4).times(from).despawn_when_done();
    commands.spawn(timer).observe(
        move |fired: On<TimerFired>, mut story: Single<&mut ScriptRunner>| {
            let left = from - fired.count;
            println!("timers:   {left}");
            if left == 0 {
                story.finish_command();
            }
        },
    );
    CommandProgress::Running
}

fn play_snake(mut commands: Commands) -> CommandProgress {
    let mut rules = SnakeRules::modern();
    rules.map = SnakeMap::open(10, 8);
    let mut settings = SnakeSettings::new(rules)
        .with_pilots([Pilot::CHAMPION])
        .with_seed(1);
    settings.speed_percent = 10_000;
    commands.insert_resource(settings);
    commands.trigger(SnakeCommand::Start);
    CommandProgress::Running
}

fn report_win(_: On<SnakeWon>, game: Res<SnakeSession>, mut story: Single<&mut ScriptRunner>) {
    println!("snake:    won in {} moves", game.replay().end());
    story.finish_command();
}

fn finish(
    _: On<ScriptFinished>,
    stats: Res<FrameStats>,
    time: Res<Time<Real>>,
    mut exit: MessageWriter<AppExit>,
) {
    println!(
        "pacing:   {} frames in {:.1} s",
        stats.frames(),
        time.elapsed_secs()
    );
    exit.write(AppExit::Success);
}
