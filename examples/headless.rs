//! The five plugins with no display: a story pulls a lever, counts down and plays snake.
//!
//! Its last line is a checksum of all that happened. That is the same at any frame rate, and
//! whether or not the game is saved and loaded on the way.

#![expect(
    clippy::print_stdout,
    reason = "the example reports on standard output"
)]

use std::{path::PathBuf, time::Duration};

use bevy::{ecs::system::SystemParam, log::LogPlugin, prelude::*, time::TimeUpdateStrategy};
use bevy_tickwork::{
    GameLoadFailed, GameSaveFailed, GameSaved, HeadlessTickworkPlugins,
    pacing::{FrameLimit, FrameStats},
    prelude::*,
    snake::{Pilot, SnakeMap},
};
use clap::{Parser, value_parser};
use sha2::{Digest, Sha256};

const STORY: &str = "
*again
Keeper: The arcade has had {visits} visits. Try the lever.
do pull_lever
Keeper: Give the cabinet a moment.
do count_down
do play_snake
Keeper: It has filled the board again. That is worth {dice(6)} coins.
set visits += 1
wait 0.5
goto again
";

const COUNTDOWN: u32 = 3;
/// Five seconds.
const DEFAULT_TICKS: u64 = 320;

/// Runs all five plugins with no display
#[derive(Parser)]
struct Arguments {
    /// Frames a second
    #[arg(long, default_value_t = 60, value_parser = value_parser!(u32).range(1..=10_000))]
    fps: u32,
    /// Runs so many ticks as fast as it can, in place of five seconds by the clock
    #[arg(long, value_parser = value_parser!(u64).range(1..))]
    ticks: Option<u64>,
    /// Saves after this tick, and goes on from the save in a new app
    #[arg(long, value_name = "TICK")]
    reload_at: Option<u64>,
}

/// The ticks that one app plays.
#[derive(Resource)]
struct Stretch {
    load_from: Option<PathBuf>,
    last_tick: u64,
    /// Without a file, the game ends there.
    save_to: Option<PathBuf>,
}

/// A hash of all that has been reported, and of when.
#[derive(Resource, Reflect, Default)]
struct Checksum([u8; 32]);

#[derive(Component)]
struct Lever;

fn main() -> Result<AppExit> {
    let arguments = Arguments::parse();
    let folder = tempfile::tempdir()?;
    let mut stretch = Stretch {
        load_from: None,
        last_tick: arguments.ticks.unwrap_or(DEFAULT_TICKS),
        save_to: None,
    };
    if let Some(last_tick) = arguments.reload_at.filter(|&it| it <= stretch.last_tick) {
        let file = folder.path().join("game.ron");
        let first = Stretch {
            load_from: None,
            last_tick,
            save_to: Some(file.clone()),
        };
        let exit = new_app(&arguments, first).run();
        if exit.is_error() {
            return Ok(exit);
        }
        stretch.load_from = Some(file);
    }
    Ok(new_app(&arguments, stretch).run())
}

fn new_app(arguments: &Arguments, stretch: Stretch) -> App {
    let mut app = App::new();
    let mut pacing = PacingSettings::default();
    app.add_plugins((MinimalPlugins, AssetPlugin::default()));
    if stretch.load_from.is_none() {
        // A process can set up its log only once.
        app.add_plugins(LogPlugin::default());
    }
    if arguments.ticks.is_some() {
        let frame = Duration::from_secs(1) / arguments.fps;
        app.insert_resource(TimeUpdateStrategy::ManualDuration(frame));
        pacing = pacing.with_limit(FrameLimit::Unlimited);
    } else {
        let rate = FrameRate::hz(arguments.fps.into());
        pacing = pacing.with_limit(rate).with_idle();
    }
    let plugins = HeadlessTickworkPlugins
        .set(PacingPlugin::new(pacing))
        .set(ScriptPlugin::default().in_schedule(FixedUpdate));

    app.add_plugins((plugins, game_plugin))
        .insert_resource(stretch)
        .add_systems(PostStartup, (load, stop_at_last_tick).chain())
        .add_systems(FixedLast, stop_at_last_tick)
        .add_systems(Update, wake_for_last_tick)
        .add_observer(exit_on::<GameSaved>(AppExit::Success))
        .add_observer(exit_on::<GameSaveFailed>(AppExit::error()))
        .add_observer(exit_on::<GameLoadFailed>(AppExit::error()))
        .add_observer(|_: On<GameLoaded>, mut commands: Commands| {
            commands.run_system_cached(stop_at_last_tick);
        });
    app
}

fn load(mut commands: Commands, stretch: Res<Stretch>) {
    if let Some(file) = &stretch.load_from {
        commands.load_game(file);
    }
}

fn wake_for_last_tick(stretch: Res<Stretch>, tick: Res<GameTick>, requests: Res<WakeRequests>) {
    let left = stretch.last_tick.saturating_sub(tick.get());
    requests.request("the last tick", Wake::AfterTicks(left));
}

fn stop_at_last_tick(
    mut commands: Commands,
    stretch: Res<Stretch>,
    tick: Res<GameTick>,
    checksum: Res<Checksum>,
    stats: Res<FrameStats>,
) {
    if tick.get() != stretch.last_tick {
        return;
    }
    if let Some(file) = &stretch.save_to {
        println!("{:>6} saved, to go on in a new app", tick.get());
        commands.save_game(file);
        return;
    }
    println!("{:>6} pacing:   {} frames", tick.get(), stats.frames());
    let digits = checksum.0[..8].iter().map(|byte| format!("{byte:02x}"));
    println!("checksum={}", digits.collect::<String>());
    commands.write_message(AppExit::Success);
}

fn exit_on<E: Event>(exit: AppExit) -> impl Fn(On<E>, Commands) {
    move |_, mut commands| _ = commands.write_message(exit.clone())
}

/// Prints what happens, and adds it to the [`Checksum`].
#[derive(SystemParam)]
struct Reporter<'w> {
    checksum: ResMut<'w, Checksum>,
    tick: Res<'w, GameTick>,
    stretch: Res<'w, Stretch>,
}

impl Reporter<'_> {
    fn report(&mut self, event: &str) {
        // The last frame may run some ticks too many.
        if self.tick.get() <= self.stretch.last_tick {
            let line = format!("{:>6} {event}", self.tick.get());
            println!("{line}");
            let hash = Sha256::new_with_prefix(self.checksum.0).chain_update(line);
            self.checksum.0 = hash.finalize().into();
        }
    }
}

fn game_plugin(app: &mut App) {
    app.init_resource::<Checksum>()
        .save_resource::<Checksum>()
        .add_script_command("pull_lever", pull_lever)
        .add_script_command("count_down", count_down)
        .add_script_command("play_snake", play_snake)
        .add_systems(Startup, (build_circuit, start_story))
        .add_observer(read_line)
        .add_observer(report_power)
        .add_observer(report_count)
        .add_observer(report_win);
}

fn start_story(mut commands: Commands, mut scripts: ResMut<Assets<Script>>) {
    let story = scripts.add(Script::compile([("story.adv", STORY)]));
    commands.spawn((SaveId::new("story"), ScriptRunner::new(story).with_seed(1)));
}

fn read_line(shown: On<LineShown>, mut story: Single<&mut ScriptRunner>, mut reporter: Reporter) {
    reporter.report(&format!("script:   {}", shown.line.full_text()));
    story.advance();
}

fn build_circuit(mut commands: Commands) {
    let (support, output) = (Facing::Down, Heading::East);
    commands.spawn((Lever, Block::Lever { support }, BlockPos::new(0, 0, 0)));
    commands.spawn((Block::Dust, BlockPos::new(1, 0, 0)));
    commands.spawn((Block::Repeater { output, delay: 4 }, BlockPos::new(2, 0, 0)));
    commands.spawn((Block::Sink, BlockPos::new(3, 0, 0)));
}

fn pull_lever(mut commands: Commands, lever: Single<Entity, With<Lever>>) -> CommandProgress {
    commands.trigger(UseBlock { entity: *lever });
    CommandProgress::Running
}

fn report_power(
    changed: On<PowerChanged>,
    mut story: Single<&mut ScriptRunner>,
    mut reporter: Reporter,
) {
    reporter.report(&format!("redstone: power {}", changed.new.power));
    story.finish_command();
}

fn count_down(mut commands: Commands) -> CommandProgress {
    commands.spawn(TimedEvent::every(0.4).times(COUNTDOWN).despawn_when_done());
    CommandProgress::Running
}

fn report_count(
    fired: On<TimerFired>,
    mut story: Single<&mut ScriptRunner>,
    mut reporter: Reporter,
) {
    reporter.report(&format!("timers:   {}", COUNTDOWN - fired.count));
    if fired.is_last {
        story.finish_command();
    }
}

fn play_snake(mut commands: Commands, tick: Res<GameTick>) -> CommandProgress {
    let mut rules = SnakeRules::modern();
    rules.map = SnakeMap::open(10, 8);
    let mut settings = SnakeSettings::new(rules)
        .with_pilots([Pilot::CHAMPION])
        .with_seed(tick.get());
    settings.speed_percent = 10_000;
    commands.insert_resource(settings);
    commands.trigger(SnakeCommand::Start);
    CommandProgress::Running
}

fn report_win(
    _: On<SnakeWon>,
    game: Res<SnakeSession>,
    mut story: Single<&mut ScriptRunner>,
    mut reporter: Reporter,
) {
    reporter.report(&format!("snake:    won in {} moves", game.replay().end()));
    story.finish_command();
}
