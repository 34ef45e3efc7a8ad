//! Runners in the save of a whole game.

use std::fs;

use bevy::prelude::*;
use bevy_tickwork_core::{GameLoadFailed, GameSaveError, prelude::*};
use bevy_tickwork_script::{AwaitsSounds, ResumePlace, SoundRequested, prelude::*};

use super::{Game, Log};
use crate::reader::node;

const FIXTURE: &str = include_str!("../fixtures/game-v1.ron");
const TALE: &str = "\
<<declare $coins = 3>>
<<once>>
Mira: Good morning to you. #line:hi
<<endonce>>
<<set $coins += 1>>
Mira: You have {$coins} coins.
<<wait 2>>
Mira: Farewell.";

fn log_resumes(game: &mut Game) {
    game.add_observer(
        |resumed: On<ScriptResumed>, runners: Query<&ScriptRunner>, mut log: ResMut<Log>| {
            let line = runners.get(resumed.entity).unwrap().line();
            let text = line.map_or("", |line| line.text());
            log.push(format!("{:?} {:?} {text}", resumed.cause, resumed.place));
        },
    );
}

/// Loads by command, and returns the error if there is one.
fn load_and_wait(game: &mut Game, saved: &SavedGame) -> Option<String> {
    #[derive(Resource)]
    struct Outcome(Option<String>);

    game.add_observer(|_: On<GameLoaded>, mut commands: Commands| {
        commands.insert_resource(Outcome(None));
    })
    .add_observer(|failed: On<GameLoadFailed>, mut commands: Commands| {
        commands.insert_resource(Outcome(Some(failed.error.to_string())));
    });
    game.world_mut().commands().restore_game(saved.clone());
    game.world_mut().flush();
    game.until(|game| game.world().contains_resource::<Outcome>());
    game.world_mut().remove_resource::<Outcome>().unwrap().0
}

#[test]
fn a_load_says_what_is_shown_and_announces_nothing_again() {
    let mut game = Game::new();
    let story = game.start(TALE);
    let saved = game.save();
    game.advance(story);
    game.take_log();
    log_resumes(&mut game);
    for _ in 0..3 {
        game.load(&saved);
        assert_eq!(game.take_log(), ["Restore Exact Good morning to you."]);
    }
    assert_eq!(game.after(3, story), ScriptWait::Line);
    assert!(game.take_log().is_empty());
    assert_eq!(game.world().resource::<Assets<Script>>().len(), 1);
    assert_eq!(game.wakes(), []);
}

#[test]
fn a_load_takes_away_the_runners_that_the_save_lacks() {
    let mut game = Game::new();
    let keeper = game.world_mut().spawn(SaveId::new("keeper")).id();
    let saved = game.save();
    let [first, second] = [(); 2].map(|()| game.compile("main.adv", "say Hello."));
    let world = game.world_mut();
    world
        .entity_mut(keeper)
        .insert((first, UsesGlobalVariables));
    let passer_by = world.spawn(second).id();
    game.load(&saved);
    assert_eq!(game.world().entity(keeper).archetype().component_count(), 1);
    assert!(game.world().get_entity(passer_by).is_err());
}

#[test]
fn scripts_are_loaded_by_their_paths_and_may_have_been_edited() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("talk/tale.yarn");
    fs::create_dir(folder.path().join("talk")).unwrap();
    let loaders: [fn(&AssetServer) -> Handle<Script>; 2] = [
        |assets| assets.load("talk/tale.yarn"),
        |assets| assets.load_scripts(["talk"]),
    ];
    for load in loaders {
        fs::write(&file, node(TALE)).unwrap();
        let mut game = Game::in_folder(folder.path());
        let runner = ScriptRunner::new(load(game.world().resource()));
        let story = game.world_mut().spawn(runner).id();
        game.until(|game| game.runner(story).wait() == ScriptWait::Line);
        game.advance(story);
        let saved = game.save();
        game.load(&saved);
        assert_eq!(game.runner(story).wait(), ScriptWait::Line);

        let edited = TALE
            .replace("<<once>>", "New.\n<<once>>")
            .replace("You have", "You now have");
        fs::write(
            &file,
            node(&edited.replace("Good morning", "A good morning")),
        )
        .unwrap();
        let mut game = Game::in_folder(folder.path());
        log_resumes(&mut game);
        assert_eq!(load_and_wait(&mut game, &saved), None);
        assert_eq!(game.take_log(), ["Restore Reworded You now have 4 coins."]);
        let story = game.story();
        game.runner(story).restart();
        game.update();
        game.advance(story);
        assert_eq!(game.take_log(), ["New.", "Mira: You now have 5 coins."]);

        // A load that cannot wait goes on when the script arrives, and can be saved meanwhile.
        let mut game = Game::in_folder(folder.path());
        game.load(&saved);
        let again = game.save();
        game.load(&again);
        let story = game.story();
        game.until(|game| game.runner(story).wait() == ScriptWait::Line);
        assert_eq!(game.line(story), "Mira: You now have 4 coins.");
        assert!(game.take_log().is_empty());

        fs::write(&file, "title: Start\n---\n<<if>>").unwrap();
        let broken = load_and_wait(&mut Game::in_folder(folder.path()), &saved).unwrap();
        fs::remove_file(&file).unwrap();
        let mut game = Game::in_folder(folder.path());
        let missing = load_and_wait(&mut game, &saved).unwrap();
        assert!(
            broken.contains("`talk") && missing.contains("`talk"),
            "{broken} {missing}"
        );
        let world = game.world_mut();
        assert_eq!(world.query::<&ScriptRunner>().iter(world).count(), 0);
    }
}

#[test]
fn a_runner_whose_script_never_loaded_is_saved_as_failed() {
    let folder = tempfile::tempdir().unwrap();
    let mut game = Game::in_folder(folder.path());
    let runner = ScriptRunner::new(game.world().load_asset("missing.adv"));
    let story = game.world_mut().spawn(runner).id();
    game.until(|game| game.runner(story).wait() == ScriptWait::Failed);
    let saved = game.save();

    let mut game = Game::in_folder(folder.path());
    assert_eq!(load_and_wait(&mut game, &saved), None);
    let story = game.story();
    assert_eq!(game.after(3, story), ScriptWait::Failed);
    assert!(game.take_log().is_empty());
}

#[test]
fn a_script_that_cannot_be_found_again_is_refused_by_name() {
    let mut game = Game::new();
    let script = game.world().resource::<Assets<Script>>().reserve_handle();
    game.world_mut()
        .spawn((Name::new("ghost"), ScriptRunner::new(script)));
    let error = SavedGame::capture(game.world_mut()).unwrap_err();
    assert!(matches!(error, GameSaveError::Refused { .. }));
    assert!(error.to_string().contains("`ghost`"), "{error}");
}

#[test]
fn a_script_in_memory_gives_way_to_its_edit_but_not_to_another_story() {
    let mut game = Game::new();
    game.start(TALE);
    let saved = game.save();
    for (present, line) in [
        (&*TALE.replace("morning", "day"), "Mira: Good day to you."),
        ("Something else.", "Mira: Good morning to you."),
    ] {
        let mut game = Game::new();
        let story = game.start(present);
        game.load(&saved);
        assert_eq!(game.line(story), line);
    }
}

#[test]
fn a_translation_in_memory_is_saved() {
    let mut game = Game::new();
    let story = game.start(TALE);
    game.translate(story);
    game.update();

    for (mut game, story) in [Game::loaded(&game.save()), game.through_scene(story)] {
        game.after(3, story);
        assert_eq!(game.line(story), "Mira: Guten Morgen.");
        assert!(game.take_log().is_empty());
    }
}

#[test]
fn a_sound_that_was_waited_for_is_requested_again() {
    let mut game = Game::new();
    let story = game.spawn("main.adv", "sound bell\nsay Rung.");
    game.world_mut().entity_mut(story).insert(AwaitsSounds);
    game.update();
    let (mut game, story) = Game::loaded(&game.save());
    game.add_observer(|it: On<SoundRequested>, mut log: ResMut<Log>| log.push(it.name.to_string()));
    assert_eq!(game.after(3, story), ScriptWait::Sound);
    assert_eq!(game.take_log(), ["bell"]);
}

#[test]
fn version_1_opens() {
    let mut game = Game::new();
    game.add_observer(|it: On<ScriptResumed>| assert_eq!(it.place, ResumePlace::Exact));
    game.load(&SavedGame::from_text(FIXTURE).unwrap());
    let story = game.story();
    assert_eq!(game.frames_left(story), 15);
    assert_eq!(game.take_log(), ["Mira: Farewell."]);
    assert!(game.runner(story).roll_back_to(0));
    game.update();
    assert_eq!(game.number(story, "$coins"), Some(3.0));
}

#[test]
fn a_damaged_save_is_refused_or_runs_but_never_panics() {
    let part = FIXTURE.find("script-runners").unwrap();
    let mut game = Game::new();
    let mut outcomes = [0; 2];
    let starts_number =
        |&(at, _): &(usize, &str)| at > part && !FIXTURE.as_bytes()[at - 1].is_ascii_digit();
    for (at, _) in FIXTURE
        .match_indices(|it: char| it.is_ascii_digit())
        .filter(starts_number)
    {
        let rest = FIXTURE[at..].trim_start_matches(|it: char| it.is_ascii_digit());
        for number in ["0", "3", "18446744073709551615"] {
            let saved = SavedGame::from_text(&format!("{}{number}{rest}", &FIXTURE[..at]));
            let is_loaded = saved.is_ok_and(|saved| saved.restore(game.world_mut()).is_ok());
            outcomes[usize::from(is_loaded)] += 1;
            if is_loaded {
                game.update();
                game.save();
            }
        }
    }
    assert!(outcomes.iter().all(|&count| count > 20), "{outcomes:?}");
}
