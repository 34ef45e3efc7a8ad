//! Menus, calls and repeated lines after an edit.

use bevy_tickwork_script::ResumePlace::{Exact, Moved, Nearby};

use crate::reader::{Reader, node};

/// A question and a Yes/No menu in each of the ways that they can be written.
fn scenes(question: &str, answer: &str) -> [String; 3] {
    [
        format!("say {question}\nchoose\n-> Yes\n    say {answer}\n-> No\nendchoose\n"),
        format!("say {question}\nchoose\n-> Yes\n-> No\nendchoose\n"),
        format!("say {question}\nmenu answer\nYes\nNo\nend\n"),
    ]
}

#[test]
fn a_save_at_one_yes_or_no_does_not_resume_at_another() {
    for form in 0..3 {
        let scene = |question, answer| scenes(question, answer)[form].clone();
        let marry = scene("Will you marry me?", "Married.");
        let burn = scene("Shall I burn the village?", "Burnt.");
        for rest in [scene("Buy a hat?", "Hat."), String::new()] {
            let before = Reader::adv(&format!("{marry}say Later.\n{rest}"));
            let save = before.until("[Yes|No]", &[]).save();
            for (after, line) in [
                (format!("say Later.\n{rest}{burn}"), "Later."),
                (
                    format!("{burn}say Later.\n{rest}"),
                    "Shall I burn the village?",
                ),
            ] {
                let mut loaded = Reader::adv(&after);
                assert_eq!(loaded.load(&save), Nearby, "{after}");
                assert_eq!(loaded.look(), line, "{after}");
            }
            let mut loaded = Reader::adv(&format!("{burn}{marry}say Later.\n{rest}"));
            assert_eq!(loaded.load(&save), Exact);
            assert_eq!(loaded.read(&[1])[1], "Later.");
        }
    }
}

#[test]
fn a_menu_with_other_items_is_another_menu() {
    let before = "say One.\nchoose\n-> Tea\n-> Coffee\nendchoose\nsay Two.";
    let save = Reader::adv(before).until("[Tea|Coffee]", &[]).save();
    let after = before.replace("Tea\n-> Coffee", "Fight\n-> Flee");
    for (after, shown) in [
        (
            after.replace("One.", "One.\nsay A dragon lands."),
            "A dragon lands.",
        ),
        (after, "[Fight|Flee]"),
    ] {
        let mut loaded = Reader::adv(&after);
        assert_eq!(loaded.load(&save), Nearby);
        assert_eq!(loaded.look(), shown);
    }
}

#[test]
fn a_call_that_was_moved_is_said_to_be() {
    let before = "say Morning.\ncall shop\nsay Noon.\ngoto night\n*night\nsay Night.\nend\n\
                  *shop\nchoose\n-> Leave\nendchoose\nreturn";
    let save = Reader::adv(before).until("[Leave]", &[]).save();
    let without = before.replace("call shop\n", "");
    for line in ["Night.", "Noon."] {
        let after = without.replace(line, &format!("{line}\ncall shop"));
        assert_eq!(Reader::adv(&after).load(&save), Moved, "{after}");
    }
    assert_eq!(Reader::adv(&without).load(&save), Nearby);

    let shop = "title: Shop\n---\n-> Leave\n===\n";
    let before = Reader::yarn(&(node("<<detour Shop>>\nNoon.") + shop));
    let mut loaded = Reader::yarn(&(node("Noon.\n<<detour Shop>>") + shop));
    assert_eq!(loaded.load(&before.until("[Leave]", &[]).save()), Moved);
}

#[test]
fn a_place_among_thousands_of_identical_lines_is_kept() {
    let lines = |count| "say Tick.\n".repeat(count);
    let mut reader = Reader::adv(&lines(5000));
    for _ in 0..2000 {
        reader.look();
        reader.pass(0);
    }
    reader.look();
    let save = reader.save();
    for (after, place, left) in [
        (lines(5000), Exact, 3000),
        (format!("say Listen.\n{}", lines(5000)), Exact, 3000),
        (
            format!("{}say Tock.\n{}", lines(1990), lines(3010)),
            Exact,
            3000,
        ),
        (lines(5001), Nearby, 3001),
    ] {
        let mut loaded = Reader::adv(&after);
        assert_eq!(loaded.load(&save), place);
        assert_eq!(loaded.read(&[]).len() - 1, left);
    }
}

#[test]
fn a_save_does_not_grow_with_the_story() {
    let size = |count: usize| {
        let lines: String = (0..count).map(|n| format!("say Line {n}.\n")).collect();
        Reader::adv(&lines).until("Line 100.", &[]).save().len()
    };
    let short = size(200);
    let long = size(20_000);
    assert!(long < short + 100, "{short} bytes became {long}");
}
