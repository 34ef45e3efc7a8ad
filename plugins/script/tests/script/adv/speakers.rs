//! Telling speech from commands.

use bevy_tickwork_script::Script;

use super::read;
use crate::reader::{END, Reader};

#[test]
fn a_speaker_needs_no_quotes() {
    for (written, shown) in [
        ("{name}", "Oda: the elder"),
        ("Young {name}", "Young Oda: the elder"),
        ("\"music teacher\"", "music teacher"),
        ("[color=#f00]Mira[/color]", "Mira"),
    ]
    .into_iter()
    .chain(
        [
            "Old Man",
            "old man",
            "Sad girl",
            "Mrs. Hale",
            "O'Neil",
            "???",
            "Mary-Jane",
            "Dr. No",
            "Guard #2",
            "Mira (quietly)",
            "Mira & Oda",
            "\"Doc\" Brown",
            "The Man in the Yellow Hat",
            "美咲",
            "謎の 男",
        ]
        .map(|name| (name, name)),
    ) {
        for colon in [": ", ":", " : ", "："] {
            let text =
                format!("name = \"Oda: the elder\"\n{written}{colon}At 9:30; sharp：no later.");
            let mut reader = Reader::adv(&text);
            reader.look();
            let line = reader.vm.line().unwrap();
            assert_eq!(
                (line.speaker(), line.text()),
                (Some(shown), "At 9:30; sharp：no later.")
            );
        }
    }
    let text = "Music Teacher: Again.\nEnd: Me?";
    assert_eq!(read(text, &[]), ["Music Teacher: Again.", "End: Me?", END]);
}

#[test]
fn a_mistyped_command_is_no_speaker() {
    for line in [
        "fadien",
        "sya Note: keep out",
        "Sya the sign says: keep out",
        "lod bg: lake",
        "Load bg: lake",
        "do greet: 1",
        "if x > 1:",
        "else:",
        "label start:",
        "wait 0:30",
        "x = a ? b : c",
        "Meet me at 10:30",
        "See https://example.org",
        "https://example.org",
        "Hello there #line:a1",
    ] {
        let script = Script::compile([("a.adv", line)]);
        assert!(script.program().is_none(), "{line}");
    }
    let script = Script::compile([("a.adv", "music teacher: Again.")]);
    let help = script.diagnostics()[0].help().unwrap();
    assert!(help.contains("`\"music teacher\":`"), "{help}");
}

#[test]
fn a_colon_in_a_command_makes_no_speaker() {
    let text = "x = \"a: b\" ; note: this\nx + \":\"\nGOTO 一章：朝\n*一章：朝\n\
                say Sign: {x}\ntext #line:a\nB: c\n.";
    assert_eq!(read(text, &[]), ["Sign: a: b:", "B: c", END]);
}

#[test]
fn nothing_cuts_text_short_and_any_blank_indents() {
    let words = "We are #1 at https://example.org/#top; really";
    for blank in ["", "\u{3000}", "\u{a0}", "\u{200b}"] {
        let text = format!(
            "{blank}say {words}\nOld Man: {words}\nchoose\n{blank}-> {words}\nendchoose\nmenu m\n{words}\nend"
        );
        let speech = format!("Old Man: {words}");
        let menu = format!("[{words}]");
        assert_eq!(read(&text, &[0]), [words, &speech, &menu, &menu]);
    }
}
