//! Going back, saving, loading, editing and translating, in both languages.

use std::fs;

use bevy::prelude::{KeyCode::*, *};
use bevy_tickwork_script::StageLanguages;

use super::theatre::Theatre;

const ADV: &str = "\
Mira: Tea or coffee? #line:ask
choose
-> Tea #line:tea
    set cups = 2
-> Coffee #line:coffee
    set cups = 5
endchoose
Mira: {cups} cups, then. #line:cups
Mira: Goodbye. #line:bye
";

const YARN: &str = "\
title: Start
---
<<declare $cups = 0>>
Mira: Tea or coffee? #line:ask
-> Tea #line:tea
    <<set $cups = 2>>
-> Coffee #line:coffee
    <<set $cups = 5>>
Mira: {$cups} cups, then. #line:cups
Mira: Goodbye. #line:bye
===
";

const FRENCH: &str = "\
language,id,text,file,node,lineNumber,lock,comment
fr,line:cups,\"Mira: {0} tasses, donc.\",,,,,
fr,line:coffee,Un express,,,,,
";

/// A stage for each language at the line after choosing tea, with the script's name and text.
fn after_tea() -> impl Iterator<Item = (Theatre, &'static str, &'static str)> {
    [("main.adv", ADV), ("main.yarn", YARN)]
        .into_iter()
        .map(|(name, source)| {
            let files = [(name, source.as_bytes()), ("fr.csv", FRENCH.as_bytes())];
            let mut theatre = Theatre::with_files(&files);
            theatre.press([Space, Digit1]);
            theatre.expect(&["Mira", "2 cups, then."]);
            (theatre, name, source)
        })
}

fn shows_part(theatre: &mut Theatre, part: &str) -> bool {
    theatre.texts().iter().any(|text| text.contains(part))
}

#[test]
fn the_backlog_leads_back_to_a_choice() {
    for (mut theatre, ..) in after_tea() {
        theatre.click("Backlog");
        theatre.expect(&["Tea or coffee?", "Tea", "2 cups, then."]);
        theatre.click("Tea");
        theatre.click("Yes");
        theatre.click("Coffee");
        theatre.expect(&["5 cups, then."]);
    }
}

#[test]
fn the_backlog_opens_with_its_last_lines_in_view() {
    let filler = "say The train stands at the platform, and breathes, and waits for the boat.\n";
    let mut theatre = Theatre::new(&format!("{}say Nearly.\n{filler}", filler.repeat(20)));
    (0..21).for_each(|_| theatre.press([Space]));
    theatre.click("Backlog");
    theatre.click("Nearly.");
    theatre.click("Yes");
    assert_eq!(theatre.runner().line().unwrap().text(), "Nearly.");
}

#[test]
fn a_slot_is_saved_and_loaded_and_asks_before_it_is_replaced() {
    for (mut theatre, ..) in after_tea() {
        theatre.press([KeyS, Digit3]);
        theatre.expect(&["Saved in slot 3."]);
        theatre.press([Space, KeyS, Digit3]);
        theatre.expect(&["Replace what is in slot 3?"]);
        theatre.click("No");
        theatre.press([KeyL]);
        theatre.click("Mira: 2 cups, then.");
        theatre.expect(&["2 cups, then."]);
        assert_eq!(theatre.wake_reasons(), [""; 0]);
    }
}

#[test]
fn a_damaged_slot_says_so_and_the_story_stays() {
    let mut theatre = Theatre::new("say Here.");
    theatre.press([KeyS, Digit1]);
    for file in fs::read_dir(theatre.folder.path().join("saves")).unwrap() {
        let path = file.unwrap().path();
        fs::write(&path, &fs::read(&path).unwrap()[..50]).unwrap();
    }
    theatre.press([KeyL]);
    theatre.click("Unreadable");
    assert!(shows_part(&mut theatre, "damaged"));
    theatre.press([Escape]);
    theatre.expect(&["Here."]);
}

#[test]
fn an_edit_keeps_the_place_and_a_broken_one_shows_its_error() {
    for (mut theatre, name, source) in after_tea() {
        let edited = source.replace("Mira: Tea", "Mira: Hello.\nMira: Tea");
        theatre.edit(name, &edited.replace("cups, then", "pots, then"));
        theatre.run_until(|theatre| theatre.shows("2 pots, then."));

        theatre.edit(name, &source.replace("Goodbye.", "{1 +}"));
        theatre.run_until(|theatre| shows_part(theatre, &format!("{name}:")));
        theatre.press([Space]);
        theatre.expect(&["Goodbye."]);

        theatre.edit(name, source);
        theatre.run_until(|theatre| !shows_part(theatre, &format!("{name}:")));
        theatre.expect(&["Goodbye."]);
    }
}

#[test]
fn a_save_whose_line_is_gone_says_where_it_resumed() {
    for (mut theatre, name, source) in after_tea() {
        theatre.press([KeyS, Digit1, Space]);
        let kept = source.lines().filter(|line| !line.contains("#line:cups"));
        let edited = kept.collect::<Vec<_>>().join("\n");
        theatre.edit(name, &edited.replace("Goodbye", "Farewell"));
        theatre.run_until(|theatre| theatre.shows("Farewell."));
        theatre.press([Backspace, KeyL, Digit1]);
        theatre.expect(&["Farewell."]);
        theatre.expect(&["The story has changed here; resumed nearby."]);
    }
}

#[test]
fn the_language_changes_under_a_line_and_a_menu() {
    for (mut theatre, ..) in after_tea() {
        let french = theatre.app.world().load_asset("fr.csv");
        theatre.get_mut::<StageLanguages>().push(french);
        theatre.settle();
        theatre.click("Language");
        theatre.run_until(|theatre| theatre.shows("2 tasses, donc."));
        theatre.press([Backspace]);
        theatre.expect(&["Tea", "Un express"]);

        theatre.press([KeyT]);
        theatre.expect(&["Tea", "Coffee"]);
    }
}
