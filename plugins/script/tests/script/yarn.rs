//! The Yarn language. Yarn Spinner's own test plans run in `corpus`.

mod numbers;
mod pitfalls;

use bevy_tickwork_script::Saliency;

use crate::reader::{END, Reader, node};

fn read(body: &str, choices: &[usize]) -> Vec<String> {
    Reader::yarn(&node(body)).read(choices)
}

#[test]
fn options_nest_by_indentation() {
    let body = "-> Tea\n    -> Milk\n        White.\n    -> Lemon <<if false>>\n-> Nothing\n<<serve {1 + 1} cups>>";
    assert_eq!(
        read(body, &[0, 0]),
        [
            "[Tea|Nothing]",
            "[Milk|~Lemon]",
            "White.",
            "<<serve 2 cups>>",
            END
        ]
    );
}

#[test]
fn detours_return_and_once_runs_once() {
    let text = node("<<detour Hall>>\n<<detour Hall>>\n{visited_count(\"Hall\")}")
        + "title: Hall\n---\n<<once>>\nFirst.\n<<else>>\nAgain.\n<<endonce>>\n===";
    assert_eq!(
        Reader::yarn(&text).read(&[]),
        ["First.", "Again.", "2", END]
    );
}

#[test]
fn enums_and_smart_variables() {
    let body = "<<enum Sky>>\n<<case Clear>>\n<<case Rain>>\n<<endenum>>\n\
                <<declare $sky = Sky.Clear>>\n<<declare $wet = $sky == .Rain>>\n\
                {$wet}\n<<set $sky to .Rain>>\n{$wet}";
    assert_eq!(read(body, &[]), ["False", "True", END]);
}

#[test]
fn groups_prefer_what_is_unseen_and_specific() {
    let text = node(&"<<detour Bark>>\n".repeat(3))
        + "title: Bark\nwhen: always\n---\nPlain.\n===\n\
           title: Bark\nwhen: 1 < 2 and true\n---\n=> Never. <<if false>>\n=> Specific.\n===";
    let mut reader = Reader::yarn(&text);
    reader.vm.set_saliency(Saliency::BestLeastSeen);
    assert_eq!(reader.read(&[]), ["Specific.", "Plain.", "Specific.", END]);
}

#[test]
fn markup_and_plurals() {
    let body = "Ada: [wave size=2]{2} [plural value={2} one=\"pie\" other=\"pies\"/][/wave], \
                [ordinal value=23 one=\"%st\" two=\"%nd\" few=\"%rd\" other=\"%th\"/] try #loud #line:a1";
    let mut reader = Reader::yarn(&node(body));
    reader.look();
    let line = reader.vm.line().unwrap();
    assert_eq!(
        (line.speaker(), line.text()),
        (Some("Ada"), "2 pies, 23rd try")
    );
    assert_eq!(
        (line.id(), line.tags().collect()),
        ("line:a1", vec!["loud"])
    );
    let wave = &line.markup()[0];
    assert_eq!(
        (wave.range.clone(), wave.property("size")),
        (0..6, Some(&2.into()))
    );
}

#[test]
fn line_ends_and_a_byte_order_mark_change_nothing() {
    let clean = node("-> A\n    In A.\n-> B\n\nAfter.");
    let saved = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
    assert_eq!(
        Reader::yarn(&saved).read(&[0]),
        ["[A|B]", "In A.", "After.", END]
    );
}

#[test]
fn only_a_bare_stop_ends_the_story() {
    let body = "<<stop music>>\n<<stop {1 + 1}>>\n<<stop-all>>\n<< stop >>\nNever.";
    assert_eq!(
        read(body, &[]),
        ["<<stop music>>", "<<stop 2>>", "<<stop-all>>", END]
    );
}

#[test]
fn a_blank_may_follow_a_hash() {
    let reader = Reader::yarn(&node(
        "<<bow>> # deep\nAll is well. # calm #\tline:a # // Note",
    ));
    let reader = reader.until("All is well.", &[]);
    let line = reader.vm.line().unwrap();
    assert_eq!((line.id(), line.tags().collect()), ("line:a", vec!["calm"]));
}
