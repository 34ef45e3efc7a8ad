//! Random games on the tick, saved at random ticks, against the same games never interrupted.

mod rewinding;

use std::{fmt::Write, time::Duration};

use bevy::{ecs::entity_disabling::Disabled, prelude::*, time::TimeUpdateStrategy};
use bevy_tickwork_core::{TickSystems, prelude::*};
use bevy_tickwork_script::{ResumePlace, Saliency, prelude::*};
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

use super::{Game, Log};

const CASES: u64 = 24;
const TICKS: u64 = 90;
const NODES: u32 = 3;

/// Few enough words that many statements have twins.
const YARN: &[&str] = &[
    "Hello.",
    "Mira: {$n} and {dice(100)}.",
    "Once. <<once>>",
    "<<set $n += dice(6)>>",
    "<<set $n += visited_count(\"N1\") + luck()>>",
    "<<give gem{$n}>>",
    "<<walk road>>",
    "<<wait {dice(4) / 50}>>",
    "<<flash>>",
    "<<detour N2>>",
    "<<jump N1>>",
    "=> One.\n=> Two {dice(9)}.\n=> Three. <<once>>\nSaid.",
    "-> Yes {dice(9)}\n@\n-> No <<once>>\n-> Maybe <<if $n % 2 == 0>>\n@\nAsked.",
    "<<if dice(3) == 1>>\n@\n<<elseif dice(2) == 1>>\n@\n<<else>>\n@\n<<endif>>",
    "<<once>>\n@\n<<else>>\n@\n<<endonce>>",
];
const ADV: &[&str] = &[
    "say Hello.",
    "Mira: {n} and {pick} and {dice(100)}.",
    "n += dice(6) + luck()",
    "do give n",
    "do walk \"road\"",
    "wait dice(4) / 50",
    "music tide",
    "clear text",
    "call N2",
    "goto N1",
    "if dice(9) == 1 then\nn = \"a\" - 1\nendif",
    "menu pick\nFish\nBread\nend",
    "choose\n-> Yes\n@\n-> No\nendchoose",
    "if dice(2) == 1 then\n@\nelse\n@\nendif",
];

/// Statements of `kinds`, in which each `@` stands for a block.
fn block(kinds: &[&str], depth: usize, random: &mut impl RngExt) -> String {
    let mut text = String::new();
    for _ in 0..random.random_range(1..=4 - depth) {
        let kind = kinds[random.random_range(..kinds.len())];
        for line in kind.lines() {
            match line {
                "@" if depth < 2 => text += &block(kinds, depth + 1, random),
                "@" => {}
                _ => writeln!(text, "{}{line}", "  ".repeat(depth)).unwrap(),
            }
        }
    }
    text
}

fn script(index: usize, random: &mut impl RngExt) -> (String, String) {
    let is_yarn = random.random();
    let mut text = String::new();
    for node in 0..NODES {
        if is_yarn {
            let declare = if node == 0 {
                "<<declare $n = 0>>\n"
            } else {
                ""
            };
            let when = if node == 1 { "when: always\n" } else { "" };
            let body = block(YARN, 0, random);
            writeln!(text, "title: N{node}\n{when}---\n{declare}{body}===").unwrap();
        } else {
            writeln!(
                text,
                "*N{node}\n{}",
                block(ADV, 0, random).replace("  ", "")
            )
            .unwrap();
        }
    }
    let extension = if is_yarn { "yarn" } else { "adv" };
    (format!("story{index}.{extension}"), text)
}

#[derive(Resource)]
struct Seed(u64);

/// The game as it was after each tick.
#[derive(Resource, Default)]
struct Trace(Vec<(u64, String)>);

fn game(seed: u64, frames_per_second: u32) -> Game {
    let mut game = Game::with(ScriptPlugin::default().in_schedule(FixedUpdate), default());
    let frame = Duration::from_secs(1) / frames_per_second;
    game.insert_resource(TimeUpdateStrategy::ManualDuration(frame))
        .insert_resource(Seed(seed))
        .init_resource::<Trace>()
        .add_script_function("luck", |tick: Res<GameTick>| tick.get() % 3)
        .add_script_command_undo("give", |mut log: ResMut<Log>| log.push("undo".into()))
        .add_observer(|it: On<NodeStarted>, mut log: ResMut<Log>| log.push(it.node.to_string()))
        .add_observer(|it: On<NodeEnded>, mut log: ResMut<Log>| log.push(format!("-{}", it.node)))
        .add_observer(|it: On<ScriptResumed>| assert_eq!(it.place, ResumePlace::Exact))
        .add_systems(
            FixedUpdate,
            (play, trace).chain().after(TickSystems::Scripts),
        );
    game
}

fn spawn_runners(game: &mut Game, seed: u64) {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    for index in 0..3 {
        let (name, text) = script(index, &mut random);
        let runner = game
            .compile(&name, &text)
            .with_seed(random.random())
            .starting_at(format!("N{}", random.random_range(..2_u32)))
            .with_budget([3, 150, 1000][random.random_range(..3_usize)])
            .with_history_limit([2, 500][random.random_range(..2_usize)])
            .with_saliency([Saliency::BestLeastSeen, default()][random.random_range(..2_usize)]);
        let mut entity = game
            .world_mut()
            .spawn((runner, Name::new(index.to_string())));
        if random.random() {
            entity.insert(UsesGlobalVariables);
        }
    }
}

/// Acts on the tick's number alone, and so does the same after a load.
fn play(
    mut commands: Commands,
    mut runners: Query<(Entity, &Name, &mut ScriptRunner), Allow<Disabled>>,
    mut variables: RunnerVariables,
    seed: Res<Seed>,
    tick: Res<GameTick>,
) {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed.0 << 32 | tick.get());
    for (entity, _, mut runner) in runners.iter_mut().sort::<&Name>() {
        let number = random.random_range(..3_usize);
        match random.random_range(..40_u32) {
            0 => _ = runner.jump_to(&format!("N{number}")),
            1 if number == 0 => runner.stop(),
            2 => variables
                .get_mut(entity)
                .unwrap()
                .set(["n", "$n", "pick"][number], 50),
            3 => _ = commands.entity(entity).insert(Disabled),
            4..=7 => _ = runner.roll_back(),
            8 => _ = runner.choose_nothing(),
            9 => runner.skip_wait(),
            10..=30 => {
                commands.entity(entity).remove::<Disabled>();
                match runner.wait() {
                    ScriptWait::Finished | ScriptWait::Failed => runner.restart(),
                    ScriptWait::Host => runner.finish_command(),
                    ScriptWait::Menu => _ = runner.choose(number),
                    _ => runner.advance(),
                }
            }
            _ => {}
        }
    }
}

fn trace(
    runners: Query<(Entity, &Name, &ScriptRunner), Allow<Disabled>>,
    variables: RunnerVariables,
    tick: Res<GameTick>,
    mut log: ResMut<Log>,
    mut trace: ResMut<Trace>,
) {
    let mut state = format!("{:?}", log.drain(..).as_slice());
    for (entity, _, runner) in runners.iter().sort::<&Name>() {
        let values: Vec<_> = variables.get(entity).unwrap().iter().collect();
        let history: Vec<_> = runner.history().map(|entry| entry.line()).collect();
        let wait = (
            runner.wait(),
            runner.wait_remaining(),
            runner.command(),
            runner.fault(),
        );
        let shown = (runner.line(), runner.menu(), runner.stage().music());
        write!(state, "\n{wait:?} {shown:?} {values:?} {history:?}").unwrap();
    }
    trace.0.push((tick.get(), state));
}

/// Runs to the end, and returns the trace from where it was.
fn finish(game: &mut Game) -> Vec<(u64, String)> {
    game.world_mut().resource_mut::<Trace>().0.clear();
    while game.world().resource::<GameTick>().get() < TICKS {
        game.update();
    }
    let trace = &mut game.world_mut().resource_mut::<Trace>().into_inner().0;
    trace
        .extract_if(.., |&mut (tick, _)| tick <= TICKS)
        .collect()
}

#[test]
fn a_game_goes_on_from_any_tick_as_if_never_saved_at_any_frame_rate() {
    for seed in 0..CASES {
        let mut whole = game(seed, 30);
        spawn_runners(&mut whole, seed);
        let expected = finish(&mut whole);
        let check = |game: &mut Game, saved: &SavedGame| {
            game.load(saved);
            let trace = finish(game);
            assert_eq!(trace.len() as u64, TICKS - saved.tick());
            for (found, expected) in trace.iter().zip(&expected[saved.tick() as usize..]) {
                let context = format!("seed {seed}, saved at {}", saved.tick());
                assert!(
                    found == expected,
                    "{context}, tick {}:\n{}\n\n{}",
                    found.0,
                    found.1,
                    expected.1
                );
            }
        };

        let mut running = game(seed, 144);
        spawn_runners(&mut running, seed);
        let mut saves = Vec::new();
        for tick in [seed % 3, 5 + seed % 17, 30 + seed % 23, 60 + seed % 7] {
            while running.world().resource::<GameTick>().get() < tick {
                running.update();
            }
            saves.push(running.save());
        }
        for saved in &saves {
            check(&mut game(seed, 60), saved);
        }
        let saved = &saves[seed as usize % saves.len()];
        running.load(saved);
        let saved_again = running.save();
        check(&mut running, &saved_again);
    }
}
