//! Saves that 0.1 wrote.

use bevy_tickwork_core::SaveFile;
use bevy_tickwork_script::{
    ResumePlace::{Exact, Guessed},
    Saliency, ScriptSave,
};
use serde::{Deserialize, Serialize};

use crate::reader::Reader;

const INN: &str = include_str!("../fixtures/inn/inn.yarn");

/// At the menu for the second time, after taking its second item.
const SAVE: &str = include_str!("../fixtures/inn/save-v1.ron");

const NEXT_ROUND: [&str; 10] = [
    "[Knock|~Knock|Wait]",
    "Well.",
    "The cat yawns.",
    "It is dark down here.",
    "A pedlar comes in.",
    "Well.",
    "You have 111 gold after 2 descents.",
    "Host: You again.",
    "Well.",
    "[~Knock|~Knock|Wait]",
];

fn inn(text: &str) -> Reader {
    let mut reader = Reader::yarn(text);
    reader.vm.set_saliency(Saliency::BestLeastSeen);
    reader
}

#[test]
fn it_keeps_its_flags_picks_visits_and_history() {
    let mut reader = inn(INN);
    assert_eq!(reader.load(SAVE), Exact);
    assert_eq!(reader.clone().read(&[0]), NEXT_ROUND);
    assert_eq!(reader.vm.history().len(), 13);
    assert!(reader.vm.roll_back_to(0, &mut reader.variables));
    assert_eq!(reader.read(&[1]), inn(INN).read(&[1]));
}

#[test]
fn it_opens_inside_another_save() {
    #[derive(Serialize, Deserialize)]
    struct Game {
        script: ScriptSave,
    }

    impl SaveFile for Game {
        const KIND: &str = "game";
        const VERSION: u32 = 1;
    }

    let game = Game::from_text(&format!("// tickwork game 1\n(script: {SAVE})")).unwrap();
    let rewritten = Game::from_text(&game.to_text().unwrap()).unwrap();
    for Game { script } in [game, rewritten] {
        let mut reader = inn(INN);
        assert_eq!(script.section(), "Start");
        assert_eq!(reader.vm.load(&script, &mut reader.variables), Exact);
        assert_eq!(reader.read(&[0]), NEXT_ROUND);
    }
}

#[test]
fn what_its_last_lines_touch_follows_an_edit() {
    let edited = INN.replace("freind", "friend").replace("Cellar", "Vault");
    let mut reader = inn(&edited.replace("the step", "the steps"));
    reader.load(SAVE);
    assert_eq!(reader.read(&[0]), NEXT_ROUND);
}

#[test]
fn an_option_that_it_took_stays_taken_when_reworded() {
    let mut reader = inn(&INN.replace("Knock", "Knock twice"));
    assert!(reader.load(SAVE).is_approximate());
    assert_eq!(reader.look(), "[Knock twice|~Knock twice|Wait]");
}

#[test]
fn a_flag_that_may_have_passed_to_a_duplicate_is_said_to_be_guessed() {
    let knock = "-> Knock <<once>>\n";
    let edited = INN.replacen(knock, &format!("{knock}{knock}"), 1);
    assert!(inn(&edited).load(SAVE).is_approximate());
    let edited = INN.replace("Mind the step.", "Watch your head.");
    assert_eq!(inn(&edited).load(SAVE), Guessed);
}

#[test]
fn saved_again_it_is_of_the_present_version_and_version_2_opens_too() {
    let mut reader = inn(INN);
    reader.load(SAVE);
    assert!(reader.save().starts_with("// tickwork script 3\n"));
    for save in [&reader.save(), include_str!("../fixtures/inn/save-v2.ron")] {
        for text in [INN.into(), INN.replace("freind", "friend")] {
            let mut reader = inn(&text);
            assert_eq!(reader.load(save), Exact);
            assert_eq!(reader.read(&[0]), NEXT_ROUND);
        }
    }
}
