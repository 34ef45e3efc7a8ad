//! Translations that would show markup, lose a value or change the speaker.

use super::{Translated, row};
use crate::reader::node;

const TOLL: &str = "Oda: The toll is {$n} coins for {$who}.";
const PEARS: &str = r#"Oda: I have {$n} [plural value={$n} one="pear" other="pears"/]."#;
const PRONOUN: &str = r#"[select value={$who} Ivo="He" Edda="She"/] is [b]late[/b]."#;

fn translated(source: &str, language: &str, translation: &str) -> Translated {
    let body = format!("<<declare $n = 5>>\n<<declare $who = \"Edda\">>\n{source} #line:a");
    Translated::new("main.yarn", &node(&body), &row(language, translation))
}

#[test]
fn a_broken_translation_is_reported_and_gives_way_to_the_source() {
    for (source, translation, cause) in [
        (TOLL, "Oda: Der Zoll für {1}.", "it drops {0}"),
        (TOLL, "Oda: Der Zoll.", "it drops {0} and {1}"),
        (TOLL, "Oda: {0} für {0}.", "it drops {1}"),
        (TOLL, "Oda: (0) für {1}.", "it drops {0}"),
        (TOLL, "Oda: {0} für {1} und {2}.", "no value {2}"),
        (TOLL, "Oda: {$n} für {1}.", "a brace"),
        (TOLL, "Oda: {0} für {1} und { 0 }.", "a brace"),
        (TOLL, "Oda: {0}} für {1}.", "a brace"),
        (TOLL, "Oda: [b]{0} für {1}.", "never closed"),
        (
            PEARS,
            r#"Oda: [plural value={0} one="Birne" other="Birnen"/]"#,
            "it drops {0}",
        ),
        (
            PEARS,
            r#"Oda: {0} [plural value={1} one=„Birne“ other=„Birnen“/]"#,
            "straight",
        ),
        (
            PEARS,
            r#"Oda: {0} [Mehrzahl value={1} one="Birne" other="Birnen"/]"#,
            "`[Mehrzahl`",
        ),
        (
            PEARS,
            r#"Oda: {0} [plural Wert={1} one="Birne" other="Birnen"/]"#,
            "needs a `value`",
        ),
        (
            PEARS,
            r#"Oda: {0} [plural value={1} one="Birne"/]"#,
            "no `other`",
        ),
        (
            PEARS,
            r#"Oda: {0} ［plural value={1} other="Birnen"/］"#,
            "full-width",
        ),
        (
            PRONOUN,
            r#"[select value={0} Ivo="Er"/] ist spät."#,
            "no `Edda`",
        ),
        (PRONOUN, "Zu ［b］spät［/b］.", "full-width"),
    ] {
        let found = translated(source, "de", translation);
        assert!(found.warnings.contains(cause), "{translation}: {found:?}");
        assert_eq!(
            found.shown,
            translated(source, "de", "").shown,
            "{translation}"
        );
    }
}

#[test]
fn missing_plural_forms_are_named() {
    let translation = r#"Ода: У меня {0} [plural value={1} one="груша" other="груши"/]."#;
    let found = translated(PEARS, "ru", translation);
    assert!(found.warnings.contains("no `few` or `many`"), "{found:?}");
    assert_eq!(found.shown, "Oda: I have 5 pears.");

    let found = translated(PEARS, "Russian", translation);
    assert!(
        found.warnings.contains("the column `language`"),
        "{found:?}"
    );
}

#[test]
fn a_translator_may_reorder_reword_and_type_in_full_width() {
    for (source, translation, shown) in [
        (TOLL, "Oda: {1} zahlt: {0}.", "Oda: Edda zahlt: 5."),
        (
            TOLL,
            "オダ：{1}は｛0｝枚、｛０｝枚。",
            "オダ: Eddaは5枚、5枚。",
        ),
        (TOLL, "Oda: {0} Münzen.[omit={1}/]", "Oda: 5 Münzen."),
        (
            TOLL,
            r#"Oda: {0} für [select value={1} Edda="sie"/]"#,
            "Oda: 5 für sie",
        ),
        (TOLL, r"Oda: \{{0}\} für {1}", "Oda: {5} für Edda"),
        (PEARS, "Oda: {0} Stück.", "Oda: 5 Stück."),
        (
            PEARS,
            r#"Oda: [plural value={1} one="eine" other="%"/]"#,
            "Oda: 5",
        ),
        (PRONOUN, "Zu spät.", "Zu spät."),
        ("Keep out.", r"Da steht\: Halt.", "Da steht: Halt."),
        (
            "Keep out.",
            "注意：［立入禁止］１２",
            "注意：［立入禁止］１２",
        ),
    ] {
        let found = translated(source, "de", translation);
        assert_eq!((&*found.shown, &*found.warnings), (shown, ""));
    }
}

#[test]
fn a_change_of_speaker_and_an_unknown_colour_are_reported() {
    for (source, translation, cause) in [
        ("Keep out.", "Da steht: Halt.", "gives the line a speaker"),
        ("Oda: Hello.", "Hallo.", "loses the speaker"),
        (
            "[color=red]Hot[/color]",
            "[color=rot]Heiß[/color]",
            "`rot` is no colour",
        ),
    ] {
        let found = translated(source, "de", translation);
        assert!(found.warnings.contains(cause), "{found:?}");
    }
    let narration = Translated::adv("say Keep out. #line:a", &row("de", "Da steht: Halt."));
    assert_eq!(narration.warnings, "");
}

#[test]
fn a_translation_that_grows_without_bound_gives_way_to_the_source() {
    let percents = "%".repeat(5000);
    let swelling = format!(r#"[select value="{percents}" {percents}="{percents}"/]"#);
    assert_eq!(translated("Short.", "de", &swelling).shown, "Short.");
}
