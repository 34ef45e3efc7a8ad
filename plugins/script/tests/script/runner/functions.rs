//! The types that an app's functions give to the compiler.

use std::fs;

use bevy::prelude::*;
use bevy_tickwork_script::{ScriptValue, prelude::*};

use super::Game;
use crate::reader::node;

fn game(assets: AssetPlugin) -> Game {
    let mut game = Game::new(assets);
    game.app
        .add_script_function("coins", || 7_u32)
        .add_script_function("guest", || "Nan")
        .add_script_function("echo", |In(value): In<ScriptValue>| value)
        .add_script_function("count", |In(all): In<Vec<f32>>| all.len())
        .add_script_function(
            "has",
            |In((_, _, count)): In<(ScriptCaller, String, Option<u8>)>| count.is_none(),
        );
    game
}

fn start(game: &mut Game, body: &str) -> Entity {
    let mut scripts = game.app.world_mut().resource_mut::<Assets<Script>>();
    let script = scripts.add(Script::compile([("a.yarn", node(body))]));
    game.app.world_mut().spawn(ScriptRunner::new(script)).id()
}

#[test]
fn calls_that_fit_need_no_declarations() {
    let mut game = game(default());
    for (body, line) in [
        (
            "<<set $a to coins()>>\n<<set $b to guest()>>\n{$a} {$b}",
            "7 Nan",
        ),
        ("{has(\"key\")} {has(\"key\", 2)}", "True False"),
        ("{echo(1)} {echo(\"a\")} {count()} {count(1, 2)}", "1 a 0 2"),
        (
            "<<enum N>>\n<<case One = 1>>\n<<endenum>>\n{has(\"key\", N.One)}",
            "False",
        ),
    ] {
        let story = start(&mut game, body);
        assert_eq!(game.after(1, story), ScriptWait::Line, "{body}");
        assert_eq!(game.line(story), line);
    }
}

#[test]
fn calls_that_do_not_fit_are_found_before_the_script_runs() {
    let mut game = game(default());
    for (call, error) in [
        ("coins() == \"many\"", "expected a number, found a string"),
        ("guest() * 2", "expected a number, found a string"),
        ("has(1)", "expected a string, found a number"),
        ("coins(1)", "`coins` takes 0 arguments, but is given 1"),
        ("has()", "`has` takes at least 1 argument, but is given 0"),
        (
            "has(\"a\", 1, 2)",
            "`has` takes at most 2 arguments, but is given 3",
        ),
    ] {
        let story = start(&mut game, &format!("First.\n{{{call}}}"));
        assert_eq!(game.after(1, story), ScriptWait::Failed, "{call}");
        assert_eq!(game.runner(story).errors()[0].message(), error);
    }
}

#[test]
fn loaded_scripts_get_the_types_too() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.yarn"), node("<<set $a to coins()>>")).unwrap();
    let file_path = folder.path().to_string_lossy().into();
    let mut game = game(AssetPlugin {
        file_path,
        ..default()
    });
    let assets = game.app.world().resource::<AssetServer>().clone();
    for handle in [assets.load("a.yarn"), assets.load_scripts([""])] {
        game.until(|game| {
            game.app
                .world()
                .resource::<Assets<Script>>()
                .contains(&handle)
        });
        let script = game.app.world().resource::<Assets<Script>>().get(&handle);
        assert_eq!(script.unwrap().diagnostics(), []);
    }
}

#[test]
fn a_function_can_be_added_after_the_script() {
    let mut game = game(default());
    let story = start(&mut game, "<<set $a to late()>>\n{$a}");
    assert_eq!(game.after(3, story), ScriptWait::Failed);
    game.app.add_script_function("late", || true);
    assert_eq!(game.after(2, story), ScriptWait::Line);
    assert_eq!(game.line(story), "True");
}
