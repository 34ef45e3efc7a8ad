//! Runners in an app.

mod functions;

use std::{
    any::TypeId,
    cell::Cell,
    fs,
    time::{Duration, Instant},
};

use bevy::{prelude::*, time::TimeUpdateStrategy};
use bevy_tickwork_core::WakeRequests;
use bevy_tickwork_script::{ResumePlace, Saliency, ScriptResumed, SharedVariables, prelude::*};

use crate::reader::node;

struct Game {
    app: App,
}

impl Game {
    fn new(assets: AssetPlugin) -> Self {
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, assets, ScriptPlugin::default()))
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(
                100,
            )));
        Self { app }
    }

    fn add(&mut self, text: &str) -> Handle<Script> {
        let mut scripts = self.app.world_mut().resource_mut::<Assets<Script>>();
        scripts.add(Script::compile([("main.adv", text)]))
    }

    fn start(&mut self, text: &str) -> Entity {
        let runner = ScriptRunner::new(self.add(text));
        self.app.world_mut().spawn(runner).id()
    }

    fn runner(&mut self, entity: Entity) -> Mut<'_, ScriptRunner> {
        self.app.world_mut().get_mut(entity).unwrap()
    }

    fn after(&mut self, frames: u32, entity: Entity) -> ScriptWait {
        for _ in 0..frames {
            self.app.update();
        }
        self.runner(entity).wait()
    }

    fn line(&mut self, entity: Entity) -> String {
        self.runner(entity).line().unwrap().full_text().to_owned()
    }

    fn edit(&mut self, entity: Entity, text: &str) {
        let id = self.runner(entity).script().id();
        let mut scripts = self.app.world_mut().resource_mut::<Assets<Script>>();
        scripts
            .insert(id, Script::compile([("main.adv", text)]))
            .unwrap();
        self.after(2, entity);
    }

    /// Assets load on other threads, so only a hang takes a minute.
    fn until(&mut self, is_done: impl Fn(&mut Self) -> bool) {
        let start = Instant::now();
        while !is_done(self) {
            assert!(start.elapsed() < Duration::from_secs(60));
            self.app.update();
        }
    }

    /// A file is watched only some frames after its script has loaded, so this asks again, ever
    /// more seldom so as not to crowd out the reading.
    fn reload_until(&mut self, path: &'static str, is_done: impl Fn(&mut Self) -> bool) {
        let frames = Cell::new(0_u32);
        self.until(|game| {
            if frames.replace(frames.get() + 1).is_power_of_two() {
                game.app.world().resource::<AssetServer>().reload(path);
            }
            is_done(game)
        });
    }
}

#[derive(Resource, Default)]
struct Purse(u32);

#[test]
fn host_systems_take_typed_arguments_and_can_hold_the_script() {
    let mut game = Game::new(default());
    game.app
        .init_resource::<Purse>()
        .add_script_command(
            "pay",
            |In((coins, times)): In<(u32, u32)>, mut purse: ResMut<Purse>| {
                purse.0 += coins * times;
                CommandProgress::Running
            },
        )
        .add_script_function("coins", |purse: Res<Purse>| purse.0);
    let story = game.start("do pay 3, 2\nsay {coins()} coins\ndo pay \"lots\", 1");

    assert_eq!(game.after(5, story), ScriptWait::Host);
    game.runner(story).finish_command();
    assert_eq!(
        (game.after(1, story), game.line(story)),
        (ScriptWait::Line, "6 coins".into())
    );

    game.runner(story).advance();
    assert_eq!(game.after(1, story), ScriptWait::Failed);
    let fault = game.runner(story).fault().unwrap().to_string();
    assert!(
        fault.starts_with("main.adv:3: `pay`: argument 1 should be a whole number"),
        "{fault}"
    );
}

#[test]
fn variables_are_a_runners_own_unless_shared() {
    let mut game = Game::new(default());
    let [first, alone, sharing] = [(); 3].map(|()| game.start("n += 1\nsay {n}"));
    game.app
        .world_mut()
        .entity_mut(sharing)
        .insert(SharedVariables(first));
    game.app.update();
    assert_eq!(
        [first, alone, sharing].map(|story| game.line(story)),
        ["1", "1", "2"]
    );
}

#[test]
fn variables_are_a_component_that_reflects_and_clones() {
    let mut game = Game::new(default());
    let mut variables = ScriptVariables::default();
    variables.set("coins", 3);
    let world = game.app.world_mut();
    let copy = world.spawn(variables).clone_and_spawn();
    let copied = world.get::<ScriptVariables>(copy).unwrap();
    assert_eq!(copied.get("coins"), Some(&3.into()));

    let registry = world.resource::<AppTypeRegistry>().read();
    let registration = registry.get(TypeId::of::<ScriptVariables>()).unwrap();
    assert!(registration.contains::<ReflectComponent>());
    assert!(registration.contains::<ReflectDefault>());
}

#[test]
fn a_wait_lasts_its_game_time() {
    let mut game = Game::new(default());
    let story = game.start("wait 1\nsay Late.");
    assert_eq!(game.after(10, story), ScriptWait::Time);
    assert_eq!(game.after(1, story), ScriptWait::Line);
}

#[test]
fn a_waiting_runner_is_not_visited_and_asks_for_no_frames() {
    let mut game = Game::new(default());
    let story = game.start("say Take your time.");
    game.after(4, story);
    let changed = game.runner(story).last_changed();
    game.after(4, story);
    assert_eq!(game.runner(story).last_changed(), changed);
    assert_eq!(
        game.app.world().resource::<WakeRequests>().to_vec().len(),
        0
    );
}

#[test]
fn an_endless_loop_yields_each_frame_and_is_then_reported() {
    let mut game = Game::new(default());
    let story = game.start("x = 1\n*spin\ngoto spin");
    assert_eq!(game.after(50, story), ScriptWait::Frame);
    assert_eq!(game.after(60, story), ScriptWait::Failed);
    assert_eq!(game.runner(story).fault().unwrap().place().unwrap().line, 3);
}

#[test]
fn a_broken_edit_leaves_the_old_script_running() {
    #[derive(Resource)]
    struct Resumed(ResumePlace);

    let mut game = Game::new(default());
    game.app
        .add_observer(|resumed: On<ScriptResumed>, mut commands: Commands| {
            commands.insert_resource(Resumed(resumed.place));
        });
    let story = game.start("say The first line.\nsay The second line.");
    game.after(1, story);

    game.edit(story, "sya The first line.");
    assert_eq!(game.runner(story).errors().len(), 1);
    game.runner(story).advance();
    game.after(1, story);
    assert_eq!(game.line(story), "The second line.");

    game.edit(
        story,
        "say New.\nsay The first line.\nsay The second line, mended.",
    );
    assert_eq!(game.line(story), "The second line, mended.");
    assert_eq!(game.runner(story).errors(), []);
    assert_eq!(
        game.app.world().resource::<Resumed>().0,
        ResumePlace::Reworded
    );
}

#[test]
fn the_debugger_stops_steps_and_jumps() {
    let mut game = Game::new(default());
    let story = game.start("call sub\nend\n*sub\nx = 1\nx = 2\nreturn\n*other\nsay {x}");
    game.runner(story).set_breakpoint("main.adv", 4, true);
    assert_eq!(game.after(2, story), ScriptWait::Debugger);
    let stack = game.runner(story).call_stack();
    let lines: Vec<_> = stack.iter().map(|place| place.line).collect();
    assert_eq!(lines, [4, 1]);

    game.runner(story).step();
    game.after(1, story);
    assert_eq!(game.runner(story).place().unwrap().line, 5);
    game.runner(story).jump_to("other").unwrap();
    game.runner(story).resume();
    game.after(1, story);
    assert_eq!(game.line(story), "1");
}

#[test]
fn files_load_as_separate_projects_and_reload() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    };
    write("intro.adv", "exec Part2");
    write("part2.adv", "say In the second part.");
    write("town/a.yarn", "title: Start\n---\n<<jump Square>>\n===");
    write("town/b.yarn", "title: Square\n---\nTown.\n===");
    write("cave.yarn", "title: Start\n---\nCave.\n===");

    let file_path = folder.path().to_string_lossy().into();
    let mut game = Game::new(AssetPlugin {
        file_path,
        ..default()
    });
    let assets = game.app.world().resource::<AssetServer>().clone();
    let scripts = [
        assets.load("intro.adv"),
        assets.load_scripts(["town"]),
        assets.load("cave.yarn"),
        assets.load("missing.adv"),
    ];
    let [intro, town, cave, missing] =
        scripts.map(|script| game.app.world_mut().spawn(ScriptRunner::new(script)).id());
    for (story, line) in [
        (intro, "In the second part."),
        (town, "Town."),
        (cave, "Cave."),
    ] {
        game.until(|game| game.runner(story).wait() == ScriptWait::Line);
        assert_eq!(game.line(story), line);
    }
    game.until(|game| game.runner(missing).wait() == ScriptWait::Failed);

    write("part2.adv", "say In the second part, edited.");
    game.reload_until("part2.adv", |game| {
        game.line(intro) == "In the second part, edited."
    });
}

#[test]
fn a_runner_takes_a_saliency_and_a_source_language_and_can_pass_a_menu_by() {
    const STORY: &str = "\
title: Start
---
=> Plain.
=> [plural value=3 one=\"kot\" few=\"koty\" other=\"cats\"/] <<if true and true>>
-> Only item
    Chosen.
Passed by.
===";
    for (saliency, line) in [(Saliency::First, "Plain."), (Saliency::Best, "koty")] {
        let mut game = Game::new(default());
        let mut scripts = game.app.world_mut().resource_mut::<Assets<Script>>();
        let runner = ScriptRunner::new(scripts.add(Script::compile([("main.yarn", STORY)])));
        let runner = runner.with_saliency(saliency).with_source_language("pl");
        let story = game.app.world_mut().spawn(runner).id();
        game.after(1, story);
        assert_eq!(game.line(story), line);

        game.runner(story).advance();
        game.after(1, story);
        game.runner(story).choose_nothing().unwrap();
        game.after(1, story);
        assert_eq!(game.line(story), "Passed by.");
    }
}

#[test]
fn dice_differ_unless_a_seed_or_a_save_is_given() {
    let mut game = Game::new(default());
    let script = game.add("say Ready?\nsay {dice(1000000000000)}");
    let start = |game: &mut Game, seed: Option<u64>| {
        let mut runner = ScriptRunner::new(script.clone());
        if let Some(seed) = seed {
            runner = runner.with_seed(seed);
        }
        game.app.world_mut().spawn(runner).id()
    };
    let roll = |game: &mut Game, story| {
        game.after(1, story);
        game.runner(story).advance();
        game.after(1, story);
        game.line(story)
    };
    let [first, second, loaded, seeded, same_seed] =
        [None, None, None, Some(5), Some(5)].map(|seed| start(&mut game, seed));
    game.after(1, first);
    let save = game
        .runner(first)
        .save(&ScriptVariables::default())
        .unwrap();
    game.runner(loaded).load(save);

    let first_roll = roll(&mut game, first);
    assert_ne!(first_roll, roll(&mut game, second));
    assert_eq!(first_roll, roll(&mut game, loaded));
    assert_eq!(roll(&mut game, seeded), roll(&mut game, same_seed));

    for story in [first, seeded, same_seed] {
        game.runner(story).restart();
    }
    assert_ne!(first_roll, roll(&mut game, first));
    assert_eq!(roll(&mut game, seeded), roll(&mut game, same_seed));
}

#[test]
fn a_yarn_project_loads_by_file_or_folder_and_reloads() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| fs::write(folder.path().join(name), text).unwrap();
    let project = |file| format!("{{ \"sourceFiles\": [\"{file}\"], \"baseLanguage\": \"pl\" }}");
    let cats = "[plural value=3 one=\"kot\" few=\"koty\" other=\"cats\"/]";
    fs::create_dir(folder.path().join("town")).unwrap();
    write("town/final.yarn", &node(cats));
    write("town/draft.yarn", &node("Draft."));
    write("town/a.yarnproject", &project("final.yarn"));
    write("out.yarnproject", &project("../*.yarn"));

    let file_path = folder.path().to_string_lossy().into();
    let mut game = Game::new(AssetPlugin {
        file_path,
        ..default()
    });
    let assets = game.app.world().resource::<AssetServer>().clone();
    let [by_file, by_folder, outside] = [
        assets.load("town/a.yarnproject"),
        assets.load_scripts(["town"]),
        assets.load("out.yarnproject"),
    ]
    .map(|script| game.app.world_mut().spawn(ScriptRunner::new(script)).id());
    for story in [by_file, by_folder] {
        game.until(|game| game.runner(story).wait() == ScriptWait::Line);
        assert_eq!(game.line(story), "koty");
    }
    game.until(|game| game.runner(outside).wait() == ScriptWait::Failed);
    let fault = game.runner(outside).fault().unwrap().to_string();
    assert!(fault.contains("outside its asset source"), "{fault}");

    write("town/a.yarnproject", &project("draft.yarn"));
    game.reload_until("town/a.yarnproject", |game| {
        game.runner(by_folder)
            .line()
            .is_some_and(|line| line.text() == "Draft.")
    });
}
