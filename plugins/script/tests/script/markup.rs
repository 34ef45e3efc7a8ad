//! Markup in source lines, and what `check` says of it and of stage commands.

use bevy_tickwork_script::{Script, ScriptDiagnostic};

use crate::reader::{Reader, node};

fn warnings(body: &str) -> Vec<ScriptDiagnostic> {
    let found = Script::compile([("main.yarn", node(body))]).lint();
    assert!(!found.iter().any(ScriptDiagnostic::is_error), "{found:?}");
    found
}

#[test]
fn a_quoted_property_can_hold_quotes_backslashes_and_percent_signs() {
    for (cases, shown) in [
        (r#"a="the \\"Gull\\" inn""#, r#"the "Gull" inn"#),
        (r#"a="\\"Gull\\"" b="x""#, r#""Gull""#),
        (r#"a="up\\" b="x""#, r"up\"),
        (r#"b="x" a="up\\""#, r"up\"),
        (r#"a="% is 5\\%""#, "a is 5%"),
    ] {
        let line = format!("[select value=a {cases}/]");
        assert_eq!(Reader::yarn(&node(&line)).look(), shown);
        assert_eq!(Reader::adv(&format!("say {line}")).look(), shown);
        assert_eq!(warnings(&line), []);
    }
}

#[test]
fn br_starts_a_new_row() {
    for marker in ["[br/]", "[br /] ", "[br]"] {
        let line = format!("Oda: One.{marker}Two.");
        assert_eq!(Reader::yarn(&node(&line)).look(), "Oda: One.\nTwo.");
        assert_eq!(warnings(&line), []);
    }
}

#[test]
fn markup_that_would_do_nothing_is_reported() {
    for (line, cause) in [
        ("[color=reddish]hot[/color]", "`reddish` is no colour"),
        (r#"[plural value=2 one="a" ohter="b"/]"#, "`ohter`"),
        ("[select value=a a=“x”/]", "straight double quotes"),
    ] {
        let found = warnings(line);
        assert!(
            found.len() == 1 && found[0].message().contains(cause),
            "{found:?}"
        );
    }
    assert_eq!(
        warnings(r#"[color=Red]a[/color] [color={"red"}]b[/color]"#),
        []
    );
}

#[test]
fn no_line_or_menu_grows_past_the_limit_of_a_string() {
    let after_doubling = |seed: &str, rest: &str| {
        let grow = format!("s = \"{seed}\"\n*grow\ns = s + s\nn += 1\nif n < 19 goto grow");
        Reader::adv(&format!("{grow}\n{rest}")).look()
    };
    let percents = "%".repeat(2000);
    for (seed, rest) in [
        ("%", r#"say [plural value="{s}" other="{s}"/]"#),
        ("x", r#"say [ordinal value="{s}" other="%%%"/]"#),
        ("x", r#"say [select value="{s}" other="%%%"/]"#),
        ("x", "say {s}{s}{s}"),
        ("x", "choose\n-> {s}\n-> {s}\n-> {s}\nendchoose"),
        (
            "x",
            &format!(r#"say [plural value="{percents}" other="{percents}"/]"#),
        ),
    ] {
        let shown = after_doubling(seed, rest);
        assert!(
            shown == "fault: main.adv:6: a string has grown past 1 MiB",
            "{rest:.50}"
        );
    }
    assert_eq!(after_doubling("%", "say {s}").len(), 1 << 19);
}

#[test]
fn mistyped_stage_commands_in_yarn_are_reported() {
    for (command, help) in [
        ("load lfet oda", "did you mean `left`?"),
        ("load lfet {1}", "did you mean `left`?"),
        ("fadien", "did you mean `fadein`?"),
        ("musci tide", "did you mean `music`?"),
        ("wiat {1}", "did you mean `wait`?"),
        ("wait soon", "it does nothing"),
        ("wipein 3", "it does nothing"),
        ("load left", "it does nothing"),
    ] {
        let found = warnings(&format!("<<{command}>>"));
        let helps: Vec<_> = found.iter().filter_map(ScriptDiagnostic::help).collect();
        assert!(
            helps.len() == 1 && helps[0].starts_with(help),
            "{command}: {helps:?}"
        );
    }
    for command in [
        "load left oda",
        "load {1} oda",
        "wait {1}",
        "move Mae left",
        "dance",
    ] {
        assert_eq!(warnings(&format!("<<{command}>>")), [], "{command}");
    }
}
