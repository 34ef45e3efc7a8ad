//! Saving, rolling back and reloading, case by case.

mod counters;
mod places;
mod version_1;

use bevy_tickwork_script::{
    ResumePlace::{Earlier, Exact, Moved, Nearby, Restarted, Reworded},
    SaveSlots, Script,
};

use crate::reader::{END, Reader, node, program};

pub const STORY: &str = "\
seed 5
coins = 3
load bg quay
music tide
cutin
call market
say You leave with {coins} coins and roll {dice(1000)}.
end
*market
menu pick
Fish
Bread
end
say The seller nods.
if pick == 1 then
say It is very fresh.
else
coins -= 1
say It is still warm.
endif
return
";

fn at_the_seller() -> Reader {
    Reader::adv(STORY).until("The seller nods.", &[1])
}

#[test]
fn a_save_holds_place_calls_variables_dice_and_stage() {
    let mut saved = at_the_seller();
    let mut loaded = Reader::adv(STORY);
    assert_eq!(loaded.load(&saved.save()), Exact);
    assert_eq!(loaded.vm.stage(), saved.vm.stage());
    assert_eq!(loaded.vm.stage().music(), Some("tide"));
    assert_eq!(loaded.read(&[]), saved.read(&[]));
}

#[test]
fn version_1_still_opens() {
    let mut loaded = Reader::adv(STORY);
    assert_eq!(loaded.load(include_str!("fixtures/script-v1.ron")), Exact);
    assert_eq!(loaded.read(&[]), at_the_seller().read(&[]));
}

#[test]
fn a_stored_choice_follows_its_item_when_the_menu_is_reordered() {
    let edited = STORY
        .replace("Fish\nBread", "Bread\nFish")
        .replace("pick == 1", "pick == 2");
    let mut loaded = Reader::adv(&edited);
    loaded.load(&at_the_seller().save());
    assert_eq!(loaded.read(&[])[1], "It is still warm.");
}

#[test]
fn each_kind_of_edit_is_named() {
    let save = Reader::adv(STORY).until("It is still warm.", &[1]).save();
    let warm = "say It is still warm.\n";
    for (edited, place, line) in [
        (
            format!("say A new start.\n{STORY}"),
            Exact,
            "It is still warm.",
        ),
        (
            STORY.replace("still warm", "still so warm"),
            Reworded,
            "It is still so warm.",
        ),
        (
            STORY
                .replace(warm, "")
                .replace("return", &format!("{warm}return")),
            Moved,
            "It is still warm.",
        ),
        (STORY.replace(warm, ""), Nearby, "You leave with 2 coins"),
        ("say Another tale.".into(), Restarted, "Another tale."),
    ] {
        let mut loaded = Reader::adv(&edited);
        assert_eq!(loaded.load(&save), place, "{edited}");
        assert!(loaded.look().starts_with(line), "{edited}");
    }
}

#[test]
fn a_lost_label_resumes_at_an_earlier_line() {
    let save = Reader::adv("say Before.\nx = 1\n*extra\nsay Cut.")
        .until("Cut.", &[])
        .save();
    let mut loaded = Reader::adv("say Before.\nsay {x}");
    assert_eq!(loaded.load(&save), Earlier);
    assert_eq!(loaded.read(&[]), ["Before.", "0", END]);
}

#[test]
fn a_line_id_outweighs_the_words() {
    let save = Reader::yarn(&node("Hello. #line:a\nGoodbye. #line:b"))
        .until("Goodbye.", &[])
        .save();
    let mut loaded = Reader::yarn(&node(
        "Goodbye. #line:c\nHello. #line:a\nMind the step. #line:b",
    ));
    assert_eq!(loaded.load(&save), Reworded);
    assert_eq!(loaded.look(), "Mind the step.");
}

#[test]
fn a_reload_keeps_the_place_and_the_history() {
    let mut reader = at_the_seller();
    let edited = Script::compile([("main.adv", STORY.replace("nods", "nods twice"))]);
    assert_eq!(
        reader.vm.reload(program(&edited), &mut reader.variables),
        Ok(Reworded)
    );
    assert_eq!(reader.look(), "The seller nods twice.");
    assert!(reader.vm.roll_back_to(0, &mut reader.variables));
    assert_eq!(reader.look(), "[Fish|Bread]");
}

#[test]
fn rollback_undoes_variables_and_dice_even_after_a_load() {
    let mut reader = Reader::adv(STORY);
    reader.load(&Reader::adv(STORY).until("It is still warm.", &[1]).save());
    assert!(reader.vm.roll_back_to(0, &mut reader.variables));
    assert_eq!(reader.read(&[0]), Reader::adv(STORY).read(&[0]));
}

#[test]
fn history_is_bounded() {
    let mut reader = Reader::adv("*more\nn += 1\nsay {n}\ngoto more").until("2000", &[]);
    assert_eq!(reader.vm.history().len(), 500);
    reader.vm.roll_back_to(0, &mut reader.variables);
    assert_eq!(reader.variables.get("n"), Some(&1501.into()));
}

#[test]
fn a_damaged_slot_is_kept_until_overwriting_is_asked_for() {
    let folder = tempfile::tempdir().unwrap();
    let slots = SaveSlots::new(folder.path());
    let reader = at_the_seller();
    let save = reader.vm.save(&reader.variables).unwrap();
    assert!(slots.read(1).unwrap_err().is_missing_file());
    std::fs::write(slots.path(1), "// tickwork script 1\n(preview").unwrap();
    assert!(slots.write(1, &save).is_err());
    slots.overwrite(1, &save).unwrap();
    assert_eq!(slots.read(1).unwrap().preview(), "The seller nods.");
}
