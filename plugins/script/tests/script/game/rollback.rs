//! Rollback beside the host's commands and writes.

use bevy::prelude::*;
use bevy_tickwork_script::prelude::*;

use super::{Game, Log};
use crate::reader::node;

const SHOP: &str = "\
<<declare $coins = 9>>
A map?
<<set $coins -= 4>>
<<give map>>
<<give bag>>
Here.
Goodbye.";

fn with_undo() -> Game {
    let mut game = Game::new();
    game.add_script_command_undo("give", |In(what): In<String>, mut log: ResMut<Log>| {
        log.push(format!("take {what}"));
    });
    game
}

#[test]
fn it_stops_at_a_host_command_also_after_a_load() {
    let mut game = Game::new();
    let story = game.start(SHOP);
    game.advance(story);
    game.advance(story);
    let (save, whole) = (game.save_script(story), game.save());
    let mut other = Game::new();
    let loaded = other.spawn("main.yarn", &node(SHOP));
    other.load_script(loaded, &save);

    for (mut game, story) in [(game, story), (other, loaded), Game::loaded(&whole)] {
        assert!(!game.runner(story).roll_back_to(0));
        assert!(game.roll_back(story));
        assert!(!game.runner(story).can_roll_back());
        assert!(!game.roll_back(story));
        assert_eq!(game.line(story), "Here.");
        assert_eq!(game.number(story, "$coins"), Some(5.0));
    }
}

#[test]
fn it_passes_commands_that_can_be_undone_latest_first() {
    let mut game = with_undo();
    let story = game.start(SHOP);
    game.advance(story);
    let saved = game.save();

    let mut game = with_undo();
    game.load(&saved);
    let story = game.story();
    assert!(game.roll_back(story));
    assert_eq!(game.take_log(), ["take bag", "take map", "A map?"]);
    assert_eq!(game.number(story, "$coins"), Some(9.0));

    // This version of the game cannot take the map back.
    let (mut game, story) = Game::loaded(&saved);
    game.roll_back(story);
    assert_eq!(game.line(story), "Here.");
    assert_eq!(game.number(story, "$coins"), Some(5.0));
}

#[test]
fn a_stage_direction_is_no_host_command() {
    let mut game = Game::new();
    let story = game.start("One.\n<<wait 0.1>>\nTwo.");
    game.advance(story);
    assert_eq!(game.after(1, story), ScriptWait::Line);
    assert!(game.roll_back(story));
}

#[test]
fn it_leaves_what_the_host_wrote() {
    const DAY: &str =
        "<<declare $hour = 8>>\nOne.\n<<set $hour = 9>>\nTwo.\n<<set $hour = 22>>\nThree.";
    // The host writes at the second line or at the third, even the value that is there.
    for (lines, written) in [(1, 21.0), (2, 21.0), (2, 22.0)] {
        let mut game = Game::new();
        let story = game.start(DAY);
        for line in 1..=2 {
            game.advance(story);
            if line == lines {
                game.variables(story).set("$hour", written);
            }
        }
        let (save, whole) = (game.save_script(story), game.save());
        let mut other = Game::new();
        let loaded = other.spawn("main.yarn", &node(DAY));
        other.load_script(loaded, &save);
        let scene = game.through_scene(story);

        for (mut game, story) in [(game, story), (other, loaded), scene, Game::loaded(&whole)] {
            game.update();
            assert!(game.roll_back(story) && game.roll_back(story));
            assert_eq!(game.line(story), "One.");
            assert_eq!(game.number(story, "$hour"), Some(written));
        }
    }
}

#[test]
fn it_leaves_what_another_runner_wrote() {
    let mut game = Game::new();
    let [first, second] = [
        "say One.\ngold += 1\nmine = 1\nsay Two.",
        "say Hi.\ngold += 10\nsay Paid.",
    ]
    .map(|text| {
        let runner = game.compile("main.adv", text);
        game.world_mut().spawn((runner, UsesGlobalVariables)).id()
    });
    game.update();
    game.advance(first);
    game.advance(second);
    assert!(game.roll_back(first));
    let global = game.world().resource::<GlobalVariables>();
    assert_eq!(global.get("gold"), Some(&11.into()));
    assert_eq!(global.get("mine"), Some(&0.into()));
}
