//! What a writer means one way and Yarn reads another.

use bevy_tickwork_script::Script;

use super::read;
use crate::reader::{END, node};

/// Each finding as `line: message`, counting lines from the first of `body`.
fn findings(body: &str) -> Vec<String> {
    let found = Script::compile([("a.yarn", node(body))]).lint();
    let lines = found.iter();
    lines
        .map(|diagnostic| format!("{}: {}", diagnostic.line() - 2, diagnostic.message()))
        .collect()
}

#[track_caller]
fn assert_finds(body: &str, line: u32, words: &str) {
    let found = findings(body);
    assert!(
        matches!(&found[..], [only] if only.starts_with(&format!("{line}: ")) && only.contains(words)),
        "{body:?}: {found:?}"
    );
}

#[test]
fn only_spaces_and_tabs_indent() {
    for blank in ['\u{3000}', '\u{a0}', '\u{2003}', '\u{202f}', '\u{205f}'] {
        let body = format!("-> Go\n-> Wait\n{blank}The rain begins.");
        assert_eq!(read(&body, &[0]), ["[Go|Wait]", "The rain begins.", END]);
        let named = format!("U+{:04X}", u32::from(blank));
        assert_finds(&body, 3, &named);
        let body = format!("-> Go\n  One.\n {blank}Two.\n-> Wait");
        assert_finds(&body, 3, &named);
        let paragraphs = format!("{blank}One.\n-> Go\n    {blank}Two.\nThree.\n{blank}Four.");
        assert_eq!(findings(&paragraphs), [""; 0]);
    }
}

#[test]
fn an_invisible_character_hides_no_option_or_command() {
    let body = "\u{feff}<<bow>>\n-> Go\n\u{200b}-> Wait";
    assert_eq!(read(body, &[]), ["<<bow>>", "[Go|Wait]"]);
}

#[test]
fn a_menu_that_indentation_splits_is_reported() {
    for (body, line, cause) in [
        ("-> A\n     One.\n    Two.\n    Three.\n-> B", 3, "uneven"),
        ("=> A\n     One.\n    Two.\n=> B", 3, "uneven"),
        ("-> A\n -> B\n-> C", 2, "uneven"),
        ("-> A\n-> B\n     One.\n    Two.", 4, "uneven"),
        (
            "-> A\n    -> B\n         One.\n        Two.\n    -> C",
            4,
            "uneven",
        ),
        ("-> A\n\tOne.\n    Two.\n-> B", 3, "ends the menu"),
        ("    -> A\n\t-> B", 2, "a tab counts as 8 spaces"),
        (
            "\t-> A\n        One.\n\t-> B",
            2,
            "a tab counts as 8 spaces",
        ),
        (
            "-> A\n    One.\n\n    Two.\n-> B",
            4,
            "empty line or comment",
        ),
        ("-> A\n// Note\n    One.\n-> B", 3, "empty line or comment"),
    ] {
        assert_finds(body, line, cause);
    }
    for body in [
        "-> A\n  One.\n-> B\n\t\tTwo.\n\n-> C\nThree.\n    Four.",
        "-> A\n    <<if true>>\n        One.\n    <<endif>>\n    \n    Two.\n -> B",
        "-> A\n One.\n -> B\n  Two.\n-> C",
        "-> Only\n    One.\n\n    Two.\nThree.\n-> Next",
    ] {
        assert_eq!(findings(body), [""; 0], "{body:?}");
    }
}

#[test]
fn text_that_is_cut_short_is_reported() {
    for arrow in ["", "-> ", "=> "] {
        for (text, words) in [
            (
                "The map is at https://example.org/map.",
                "`//` starts a comment",
            ),
            ("Open file:///map", "`//` starts a comment"),
            ("We are #1", "`#1` is a tag"),
            ("We are #1! #line:a", "`#1!` is a tag"),
            ("Room # 12", "`# 12` is a tag"),
            ("I write C#", "`#` is a tag"),
            ("I feel so #blessed.", "`#blessed.` is a tag"),
        ] {
            assert_finds(&format!("{arrow}{text}"), 1, words);
        }
        for text in [
            "Ada: Hello. // see https://example.org #1",
            "Ada: Hello.// comment",
            "Ada: // comment",
            "Ada: Hello #calm #1 #link:https://example.org",
            "Ada: Hello#line:0a1",
            "Ada: We are \\#1 at https:\\/\\/example.org",
        ] {
            assert_eq!(findings(&format!("{arrow}{text}")), [""; 0], "{text}");
        }
    }
    let script = Script::compile([("a.yarn", node("Be my #best friend"))]);
    assert!(script.diagnostics()[0].help().unwrap().contains("`\\#`"));
}

#[test]
fn yarn_1_links_get_their_replacement() {
    for (link, help) in [
        (
            "[[Again|Start]]",
            "write `-> Again`, and `<<jump Start>>` below it, indented",
        ),
        (
            "[[ Start ]] #line:a",
            "write `<<jump Start>>` on a line of its own",
        ),
        (
            "Ada: Go on. [[Start]]",
            "write `<<jump Start>>` on a line of its own",
        ),
        (
            "-> Again [[Start]]",
            "write `<<jump Start>>` below this option, indented",
        ),
    ] {
        let script = Script::compile([("a.yarn", node(link))]);
        assert!(script.program().is_none());
        assert_eq!(script.diagnostics()[0].help(), Some(help));
    }
    assert_finds("[[Onward|Nowhere]]", 1, "is a Yarn 1 link");
    for text in ["\\[\\[Start\\]\\]", "[nomarkup][[Start]][/nomarkup]"] {
        assert_eq!(findings(text), [""; 0]);
    }
}
