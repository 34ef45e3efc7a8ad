//! A story never repeats or forgets a deed.

use bevy::{ecs::system::RunSystemOnce, prelude::*};
use bevy_tickwork_core::prelude::*;
use bevy_tickwork_script::{CannotSave, ResumeCause, ScriptSave, SharedVariables, prelude::*};

use super::{Game, Log};
use crate::{reader::node, saves::STORY};

const WALK: &str = "Ready.\n<<walk home>>\nThere.";
const TWO_WALKS: &str = "<<walk out>>\nOut.\n===\ntitle: Back\n---\n<<walk back>>\nBack.";

#[derive(Resource, Reflect, Default)]
struct Tokens(Vec<CommandToken>);

fn walking() -> (Game, Entity) {
    let mut game = Game::new();
    let story = game.start(WALK);
    game.advance(story);
    assert_eq!(game.take_log(), ["Ready.", "walk home"]);
    (game, story)
}

fn with_tokens() -> Game {
    let mut game = Game::new();
    game.init_resource::<Tokens>()
        .save_resource::<Tokens>()
        .add_script_command(
            "walk",
            |In((token, _)): In<(CommandToken, String)>, mut tokens: ResMut<Tokens>| {
                tokens.0.push(token);
                CommandProgress::Running
            },
        );
    game
}

fn finish(game: &mut Game, index: usize) {
    let token = game.world().resource::<Tokens>().0[index];
    game.world_mut().trigger(FinishCommand(token));
}

#[test]
fn a_command_under_way_is_waited_for_and_not_run_again() {
    let (mut game, story) = walking();
    let save = game.save_script(story);
    game.load_script(story, &save);
    game.load_script(story, &save);
    assert_eq!(game.after(5, story), ScriptWait::Host);
    assert_eq!(
        game.runner(story).command().unwrap().to_string(),
        "walk home"
    );

    game.runner(story).finish_command();
    game.update();
    assert_eq!(game.take_log(), ["There."]);
}

#[test]
fn a_command_that_ends_while_its_save_is_loading_is_over() {
    let (mut game, story) = walking();
    let save = game.save_script(story);
    game.runner(story).load(save);
    game.runner(story).finish_command();
    game.update();
    assert_eq!(game.take_log(), ["There."]);
}

#[test]
fn a_command_is_told_to_resume_and_learns_what_was_loaded() {
    let (mut game, story) = walking();
    let (save, whole) = (game.save_script(story), game.save());

    let mut game = Game::new();
    game.add_script_command_resume(
        "walk",
        |In((cause, to)): In<(ResumeCause, String)>, mut log: ResMut<Log>| {
            log.push(format!("{cause:?} {to}"));
            match cause {
                ResumeCause::Load => CommandProgress::Done,
                _ => CommandProgress::Running,
            }
        },
    );
    game.load(&whole);
    let story = game.story();
    assert_eq!(game.take_log(), ["Restore home"]);
    assert_eq!(game.after(3, story), ScriptWait::Host);
    game.load_script(story, &save);
    assert_eq!(game.take_log(), ["Load home", "There."]);
}

#[test]
fn a_command_that_saves_is_not_waited_for_after_the_load() {
    #[derive(Resource)]
    struct Autosave(ScriptSave);

    let mut game = Game::new();
    game.add_script_command(
        "autosave",
        |story: Single<(&ScriptRunner, &ScriptVariables)>, mut commands: Commands| {
            commands.insert_resource(Autosave(story.0.save(story.1).unwrap()));
        },
    );
    let story = game.start("<<autosave>>\nSaved.");
    let Autosave(save) = game.world_mut().remove_resource().unwrap();
    game.load_script(story, &save);
    assert_eq!(game.take_log(), ["Saved.", "Saved."]);
    assert!(!game.world().contains_resource::<Autosave>());
}

#[test]
fn a_command_that_was_edited_since_is_not_run_again() {
    let (mut game, story) = walking();
    let save = game.save_script(story);
    for edit in ["walk home slowly", "give up"] {
        let mut game = Game::new();
        let story = game.spawn("main.yarn", &node(&WALK.replace("walk home", edit)));
        game.load_script(story, &save);
        game.runner(story).finish_command();
        game.update();
        assert_eq!(game.take_log(), ["There."], "{edit}");
    }
}

/// They say only that the command comes next, so nothing else would ever end the wait.
#[test]
fn older_saves_from_during_a_command_run_it() {
    let version_1 = include_str!("../fixtures/script-v1.ron").replacen(
        "at: Line(0),\n        calls: [\n            After(1),\n        ],",
        "at: Before(1), calls: [],",
        1,
    );
    let version_2 = include_str!("../fixtures/command-v2.ron");
    for (text, name, source) in [
        (
            &*version_1,
            "main.adv",
            STORY.replace("call market", "do walk \"home\""),
        ),
        (version_2, "main.yarn", node(WALK)),
    ] {
        let mut game = Game::new();
        let story = game.spawn(name, &source);
        game.load_script(story, &ScriptSave::from_text(text).unwrap());
        assert_eq!(game.take_log(), ["walk home"]);
        game.runner(story).finish_command();
        assert_eq!(game.after(1, story), ScriptWait::Line);
    }
}

#[test]
fn version_3_waits_for_its_command() {
    let mut game = Game::new();
    let story = game.spawn("main.yarn", &node(WALK));
    let save = ScriptSave::from_text(include_str!("../fixtures/command-v3.ron")).unwrap();
    game.load_script(story, &save);
    assert_eq!(game.after(1, story), ScriptWait::Host);
    assert!(!game.runner(story).can_roll_back());
    assert!(game.take_log().is_empty());
}

#[test]
fn a_wait_goes_on_where_it_was() {
    let mut game = Game::new();
    let story = game.start("<<wait 6>>\nLate.");
    game.after(40, story);
    let (save, whole) = (game.save_script(story), game.save());
    assert_eq!(game.frames_left(story), 20);

    game.runner(story).load(save);
    assert_eq!(game.frames_left(story), 20);
    game.load(&whole);
    assert_eq!(game.frames_left(story), 20);
}

#[test]
fn a_late_finish_ends_no_later_command() {
    let ways_out: [fn(&mut ScriptRunner); 4] = [
        |runner| runner.jump_to("Back").unwrap(),
        ScriptRunner::restart,
        |runner| {
            runner.stop();
            runner.restart();
        },
        |runner| {
            runner.skip_command();
            runner.jump_to("Back").unwrap();
        },
    ];
    for leave in ways_out {
        let mut game = Game::new();
        let story = game.start(TWO_WALKS);
        leave(&mut game.runner(story));
        game.update();
        let (mut game, story) = Game::loaded(&game.save());
        game.runner(story).finish_command();
        assert_eq!(game.after(2, story), ScriptWait::Host);
        game.runner(story).finish_command();
        assert_eq!(game.after(1, story), ScriptWait::Line);
    }
}

#[test]
fn nor_does_it_after_a_load_or_for_a_new_runner_on_the_entity() {
    let (mut game, story) = walking();
    let at_start = game.compile("main.yarn", &node(WALK));
    game.world_mut().entity_mut(story).insert(at_start);
    game.update();
    let save = game.save_script(story);
    game.advance(story);
    game.load_script(story, &save);
    game.advance(story);
    for wait in [ScriptWait::Host, ScriptWait::Host, ScriptWait::Line] {
        game.runner(story).finish_command();
        assert_eq!(game.after(1, story), wait);
    }
}

#[test]
fn a_load_of_the_whole_game_forgets_the_commands_since() {
    let (mut game, story) = walking();
    let saved = game.save();
    game.runner(story).restart();
    game.load(&saved);
    game.runner(story).finish_command();
    assert_eq!(game.after(1, story), ScriptWait::Line);
}

#[test]
fn a_command_whose_work_was_cancelled_can_be_forgotten() {
    let mut game = Game::new();
    let story = game.start(TWO_WALKS);
    game.runner(story).jump_to("Back").unwrap();
    game.runner(story).forget_unfinished_commands();
    game.update();
    game.runner(story).finish_command();
    assert_eq!(game.after(1, story), ScriptWait::Line);
}

#[test]
fn a_token_ends_its_own_call_alone_also_in_another_app() {
    let mut game = with_tokens();
    let story = game.start(TWO_WALKS);
    game.runner(story).restart();
    game.update();
    let saved = game.save();

    let mut game = with_tokens();
    game.world_mut().spawn_batch([(); 5]).count();
    game.load(&saved);
    let story = game.story();
    finish(&mut game, 0);
    assert_eq!(game.after(2, story), ScriptWait::Host);
    finish(&mut game, 1);
    assert_eq!(game.after(1, story), ScriptWait::Line);
}

#[test]
fn a_call_with_a_token_leaves_no_plain_finish_to_come() {
    let mut game = with_tokens();
    let story = game.start(TWO_WALKS);
    game.runner(story).restart();
    game.update();
    game.runner(story).finish_command();
    assert_eq!(game.after(1, story), ScriptWait::Line);
}

#[test]
fn shared_variables_are_saved_or_the_save_is_refused() {
    for is_global in [false, true] {
        let mut game = Game::new();
        let story = game.spawn(
            "main.yarn",
            &node("<<set $fame = 12>>\nHello.\nFame {$fame}."),
        );
        let world = game.world_mut();
        if is_global {
            world.entity_mut(story).insert(UsesGlobalVariables);
        } else {
            let holder = world.spawn(ScriptVariables::default()).id();
            world.entity_mut(story).insert(SharedVariables(holder));
        }
        game.update();

        let own = game.variables(story).clone();
        assert_eq!(
            game.runner(story).save(&own),
            Err(CannotSave::WrongVariables)
        );
        let save = move |runner: Single<&ScriptRunner>, variables: RunnerVariables| {
            runner.save(variables.get(story).unwrap()).unwrap()
        };
        let save = game.world_mut().run_system_once(save).unwrap();
        let whole = game.save();
        let reset = move |mut variables: RunnerVariables| variables.get_mut(story).unwrap().reset();
        game.world_mut().run_system_once(reset).unwrap();
        game.load_script(story, &save);

        for (mut game, story) in [(game, story), Game::loaded(&whole)] {
            game.advance(story);
            assert_eq!(game.line(story), "Fame 12.");
            assert_eq!(game.number(story, "$fame"), None);

            let mut entity = game.world_mut().entity_mut(story);
            entity.remove::<(SharedVariables, UsesGlobalVariables)>();
            game.save_script(story);
        }
    }
}

#[test]
fn global_variables_outlive_their_runners_and_remember_what_is_spent() {
    let source = node("<<once>>\nWelcome.\n<<else>>\nYou again.\n<<endonce>>");
    let talk = |game: &mut Game, source: &str| {
        let story = game.spawn("main.yarn", source);
        game.world_mut()
            .entity_mut(story)
            .insert(UsesGlobalVariables);
        game.update();
        game.world_mut().despawn(story);
        game.take_log()
    };
    let mut game = Game::new();
    assert_eq!(talk(&mut game, &source), ["Welcome."]);
    let saved = game.save();

    let mut game = Game::new();
    game.load(&saved);
    assert_eq!(
        talk(&mut game, &source.replace("Welcome.", "Welcome!")),
        ["You again."]
    );
}
