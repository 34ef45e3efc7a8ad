//! What a runner tells of its nodes, and of the lines to come.

use bevy::prelude::*;
use bevy_tickwork_script::{ScriptLine, prelude::*};

use super::{Game, Log};

fn observing() -> Game {
    let mut game = Game::new();
    game.add_observer(|started: On<NodeStarted>, mut log: ResMut<Log>| {
        log.push(format!("+{}", started.node));
    })
    .add_observer(|ended: On<NodeEnded>, mut log: ResMut<Log>| {
        log.push(format!("-{}", ended.node));
    });
    game
}

fn upcoming(game: &mut Game, story: Entity, steps: usize) -> Vec<String> {
    let lines = game.runner(story).upcoming_lines(steps);
    lines
        .iter()
        .map(ScriptLine::text)
        .map(str::to_owned)
        .collect()
}

#[test]
fn yarn_nodes_start_and_end_even_with_no_line_in_them() {
    let mut game = observing();
    let story = game.start(
        "<<detour Aside>>\n<<jump Group>>\n===
title: Aside\n---\n<<give hint>>\n===
title: Group\nwhen: always\n---\n<<detour Last>>\n===
title: Last\n---\nBye.\n<<stop>>",
    );
    game.advance(story);
    assert_eq!(
        game.take_log().join(" "),
        "+Start +Aside give hint -Aside -Start +Group +Last Bye. -Last -Group end"
    );
}

#[test]
fn adv_labels_do_too_but_for_a_loop_within_one() {
    let mut game = observing();
    let text = "call sub\n*loop\nn += 1\nif n < 3 goto loop\ngoto last\n*sub\nreturn\n*last\nend";
    game.spawn("main.adv", text);
    game.update();
    assert_eq!(
        game.take_log().join(" "),
        "+main +main.sub -main.sub -main +main.loop -main.loop +main.last -main.last end"
    );
}

#[test]
fn the_hosts_jump_ends_the_open_nodes_and_a_load_starts_none() {
    let mut game = observing();
    let story = game.start("<<detour Aside>>\n===\ntitle: Aside\n---\nHm.");
    let at_line = game.save();
    game.runner(story).jump_to("Aside").unwrap();
    let jumping = game.save();

    let mut game = observing();
    game.load(&at_line);
    game.update();
    assert!(game.take_log().is_empty());
    game.load(&jumping);
    game.update();
    assert_eq!(game.take_log(), ["-Aside", "-Start", "+Aside", "Hm."]);
}

#[test]
fn an_observer_acts_before_the_node_runs() {
    let mut game = Game::new();
    game.add_observer(|started: On<NodeStarted>, mut variables: RunnerVariables| {
        variables.get_mut(started.entity).unwrap().set("$mood", 7);
    });
    game.start("<<declare $mood = 0>>\nMood {$mood}.");
    assert_eq!(game.take_log(), ["Mood 7."]);
}

#[test]
fn upcoming_lines_follow_branches_menus_calls_and_returns() {
    let mut game = Game::new();
    let story = game.start(
        "<<declare $rich = false>>
<<detour Hello>>
<<if $rich>>
    Mira: You have {$rich} gold. #line:rich
<<else>>
    Poor thing.
<<endif>>
-> Buy <<if $rich>>
    Sold.
-> Leave
    <<jump Start>>
===
title: Hello
---
Hello.",
    );
    assert_eq!(upcoming(&mut game, story, 0), [""; 0]);
    assert_eq!(
        upcoming(&mut game, story, 1),
        ["You have {0} gold.", "Poor thing."]
    );
    let next = game.runner(story).upcoming_lines(1);
    assert_eq!(
        (next[0].id(), next[0].speaker()),
        ("line:rich", Some("Mira"))
    );
    assert_eq!(
        upcoming(&mut game, story, usize::MAX)[2..],
        ["Buy", "Leave", "Sold.", "Hello."]
    );

    game.advance(story);
    game.advance(story);
    assert_eq!(upcoming(&mut game, story, 1), ["Hello."]);
    game.runner(story).stop();
    assert_eq!(upcoming(&mut game, story, 1), [""; 0]);
}

#[test]
fn upcoming_lines_end_on_a_recursion() {
    let mut game = Game::new();
    let text = "say Go.\n*deep\nif x then\ncall deep\nelse\ncall deep\nendif\nsay Out.\nreturn";
    let story = game.spawn("main.adv", text);
    game.update();
    assert_eq!(upcoming(&mut game, story, usize::MAX), ["Out."]);
}
