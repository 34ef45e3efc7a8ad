//! Errors and lint.

use std::fs;

use bevy_tickwork_script::{Script, ScriptCompiler};

use crate::reader::node;

fn summary(script: &Script) -> Vec<String> {
    let found = script.lint();
    let lines = found
        .iter()
        .map(|diagnostic| format!("{}: {}", diagnostic.line(), diagnostic.message()));
    lines.collect()
}

#[test]
fn all_errors_come_at_once_with_suggestions() {
    let script = Script::compile([(
        "a.adv",
        "fadien\ngoto ennd\nload lefft x\n*end\nif a == 1 then",
    )]);
    let found: Vec<_> = script
        .diagnostics()
        .iter()
        .map(|diagnostic| (diagnostic.line(), diagnostic.help()))
        .collect();
    assert_eq!(
        found,
        [
            (1, Some("did you mean `fadein`?")),
            (2, Some("did you mean `end`?")),
            (3, Some("did you mean `left`?")),
            (5, None),
        ]
    );
    assert!(script.program().is_none());
}

#[test]
fn an_error_shows_its_line_marked() {
    let script = Script::compile([("a.yarn", node("<<declare $a = 1>>\n<<set $a to \"one\">>"))]);
    let expected = "\
error: expected a number, found a string
 --> a.yarn:4:13
  |
4 | <<set $a to \"one\">>
  |             ^^^^^";
    assert_eq!(script.diagnostics()[0].to_string(), expected);
}

#[test]
fn lint_finds_what_is_dead_unused_or_missing() {
    let folder = tempfile::tempdir().unwrap();
    let text = "load bg lake\nload l mirra\nsound bell\nsay {gold}\nexec lost\nend\nsay Dead.\n*spare\nsay [b]Open";
    fs::write(folder.path().join("main.adv"), text).unwrap();
    fs::create_dir(folder.path().join("Pictures")).unwrap();
    fs::write(folder.path().join("Pictures/Lake.PNG"), "").unwrap();
    assert_eq!(
        summary(&ScriptCompiler::default().read([folder.path()]).unwrap()),
        [
            "2: there is no file for the picture `mirra`",
            "3: there is no file for the sound `bell`",
            "4: `gold` is read but never set",
            "5: there is no script `lost`",
            "7: this can never be reached",
            "8: nothing goes to the label `spare`",
            "9: bad markup: `[b]` is never closed",
        ]
    );
}

#[test]
fn other_encodings_are_refused_with_the_cause() {
    for (bytes, cause) in [
        (&b"say caf\xe9"[..], "line 1 is not UTF-8"),
        (b"s\0a\0y\0", "UTF-16"),
    ] {
        let found = summary(&Script::compile([("a.adv", bytes)]));
        assert!(found[0].contains(cause), "{found:?}");
    }
}

#[test]
fn deep_nesting_is_refused() {
    for (name, text) in [
        ("a.adv", format!("a = {}", "(".repeat(100_000))),
        ("a.adv", "if a then\n".repeat(2000)),
        ("a.yarn", node(&format!("{{{}true}}", "!".repeat(100_000)))),
        ("a.yarn", node(&"<<if true>>\n".repeat(2000))),
    ] {
        let found = summary(&Script::compile([(name, text)]));
        assert!(
            found
                .iter()
                .any(|line| line.contains("nested more than 100 deep")),
            "{name}"
        );
    }
}
