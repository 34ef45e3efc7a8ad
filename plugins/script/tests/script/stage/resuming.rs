//! Going back, saving, loading, editing and translating, in both languages.

use std::fs;

use bevy::prelude::{
    KeyCode::{Backspace, Digit1, Digit3, Escape, KeyL, KeyS, KeyT, Space},
    *,
};
use bevy_tickwork_script::StageLanguages;

use super::test_app::StageApp;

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
fn after_tea() -> impl Iterator<Item = (StageApp, &'static str, &'static str)> {
    [("main.adv", ADV), ("main.yarn", YARN)]
        .into_iter()
        .map(|(name, source)| {
            let files = [(name, source.as_bytes()), ("fr.csv", FRENCH.as_bytes())];
            let mut stage = StageApp::with_files(&files);
            stage.press([Space, Digit1]);
            stage.assert_shows(&["Mira", "2 cups, then."]);
            (stage, name, source)
        })
}

fn shows_part(stage: &mut StageApp, part: &str) -> bool {
    stage.texts().iter().any(|text| text.contains(part))
}

#[test]
fn the_backlog_leads_back_to_a_choice() {
    for (mut stage, ..) in after_tea() {
        stage.click("Backlog");
        stage.assert_shows(&["Tea or coffee?", "Tea", "2 cups, then."]);
        stage.click("Tea");
        stage.click("Yes");
        stage.click("Coffee");
        stage.assert_shows(&["5 cups, then."]);
    }
}

#[test]
fn the_backlog_opens_with_its_last_lines_in_view() {
    let filler = "say The train stands at the platform, and breathes, and waits for the boat.\n";
    let mut stage = StageApp::new(&format!("{}say Nearly.\n{filler}", filler.repeat(20)));
    stage.press([Space; 21]);
    stage.click("Backlog");
    stage.click("Nearly.");
    stage.click("Yes");
    assert_eq!(stage.runner().line().unwrap().text(), "Nearly.");
}

#[test]
fn a_slot_is_saved_and_loaded_and_asks_before_it_is_replaced() {
    for (mut stage, ..) in after_tea() {
        stage.press([KeyS, Digit3]);
        stage.assert_shows(&["Saved in slot 3."]);
        stage.press([Space, KeyS, Digit3]);
        stage.assert_shows(&["Replace what is in slot 3?"]);
        stage.click("No");
        stage.press([KeyL]);
        stage.click("Mira: 2 cups, then.");
        stage.assert_shows(&["2 cups, then."]);
        assert_eq!(stage.wake_reasons(), [""; 0]);
    }
}

#[test]
fn a_damaged_slot_says_so_and_the_story_stays() {
    let mut stage = StageApp::new("say Here.");
    stage.press([KeyS, Digit1]);
    for file in fs::read_dir(stage.folder.path().join("saves")).unwrap() {
        let path = file.unwrap().path();
        fs::write(&path, &fs::read(&path).unwrap()[..50]).unwrap();
    }
    stage.press([KeyL]);
    stage.click("Unreadable");
    assert!(shows_part(&mut stage, "damaged"));
    stage.press([Escape]);
    stage.assert_shows(&["Here."]);
}

#[test]
fn an_edit_keeps_the_place_and_a_broken_one_shows_its_error() {
    for (mut stage, name, source) in after_tea() {
        let edited = source.replace("Mira: Tea", "Mira: Hello.\nMira: Tea");
        stage.edit(name, &edited.replace("cups, then", "pots, then"));
        stage.run_until(|stage| stage.shows("2 pots, then."));

        stage.edit(name, &source.replace("Goodbye.", "{1 +}"));
        stage.run_until(|stage| shows_part(stage, &format!("{name}:")));
        stage.press([Space]);
        stage.assert_shows(&["Goodbye."]);

        stage.edit(name, source);
        stage.run_until(|stage| !shows_part(stage, &format!("{name}:")));
        stage.assert_shows(&["Goodbye."]);
    }
}

#[test]
fn a_save_whose_line_is_gone_says_where_it_resumed() {
    for (mut stage, name, source) in after_tea() {
        stage.press([KeyS, Digit1, Space]);
        let kept = source.lines().filter(|line| !line.contains("#line:cups"));
        let edited = kept.collect::<Vec<_>>().join("\n");
        stage.edit(name, &edited.replace("Goodbye", "Farewell"));
        stage.run_until(|stage| stage.shows("Farewell."));
        stage.press([Backspace, KeyL, Digit1]);
        stage.assert_shows(&["Farewell."]);
        stage.assert_shows(&["The story has changed here; resumed nearby."]);
    }
}

#[test]
fn the_language_changes_under_a_line_and_a_menu() {
    for (mut stage, ..) in after_tea() {
        let french = stage.app.world().load_asset("fr.csv");
        stage.get_mut::<StageLanguages>().push(french);
        stage.settle();
        stage.click("Language");
        stage.run_until(|stage| stage.shows("2 tasses, donc."));
        stage.press([Backspace]);
        stage.assert_shows(&["Tea", "Un express"]);

        stage.press([KeyT]);
        stage.assert_shows(&["Tea", "Coffee"]);
    }
}
