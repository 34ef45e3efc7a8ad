//! Plural forms. The expected categories are CLDR's.

use super::{Translated, row};
use crate::reader::Reader;

const ALL_FORMS: &str = r#"zero="zero" one="one" two="two" few="few" many="many" other="other""#;

fn forms(marker: &str, language: &str, cases: &str, numbers: &str) -> String {
    let story = format!("say [{marker} value={{n}} other=\"source\"/] #line:a");
    let translation = format!("[{marker} value={{0}} {cases}/]");
    let shown = numbers.split(' ').map(|number| {
        let story = format!("n = {number}\n{story}");
        Translated::adv(&story, &row(language, &translation)).shown
    });
    shown.collect::<Vec<_>>().join(" ")
}

#[test]
fn counts_follow_the_rules_of_the_language() {
    for (language, expected) in [
        ("lt", "few other few one few other"),
        ("ar", "two many many other few many"),
        ("ro", "few other other few few few"),
        ("lv", "other zero other one other zero"),
        ("he", "two other other other other other"),
        ("mt", "two other other other few many"),
        ("ru_RU", "few many few one few many"),
        ("sr-Latn", "few other few one few other"),
        ("sr-ME", "few other few one few other"),
        ("ja", "other other other other other other"),
    ] {
        let found = forms("plural", language, ALL_FORMS, "2 20 22 101 103 111");
        assert_eq!(found, expected, "{language}");
    }
}

#[test]
fn regions_fractions_and_large_numbers_have_their_own_forms() {
    for (language, expected) in [
        ("en", "other one other other other"),
        ("pt-BR", "one one one other many"),
        ("pt-PT", "other one other other many"),
        ("cs", "other one many other other"),
    ] {
        let found = forms("plural", language, ALL_FORMS, "0 -1 1.5 5 30000000000");
        assert_eq!(found, expected, "{language}");
    }
}

#[test]
fn languages_that_icu4x_has_no_data_for_have_their_forms() {
    for (language, expected) in [
        ("nb", "other one other other other other"),
        ("haw", "other one other other other other"),
        ("tl", "one one one one other one"),
        ("se", "other one two other other other"),
        ("gv", "few one two other other one"),
        ("kw", "zero one two few other many"),
        ("shi", "one one few few few other"),
    ] {
        let found = forms("plural", language, ALL_FORMS, "0 1 2 3 4 21");
        assert_eq!(found, expected, "{language}");
    }
}

#[test]
fn ranks_follow_the_rules_of_the_language() {
    for (language, expected) in [
        ("en", "one two few other other one"),
        ("it", "other other other many many other"),
        ("tl", "one other other other other other"),
    ] {
        let found = forms("ordinal", language, ALL_FORMS, "1 2 3 8 11 101");
        assert_eq!(found, expected, "{language}");
    }
}

#[test]
fn a_million_needs_no_form_of_its_own() {
    let two_forms = r#"one="one" other="other""#;
    for language in ["fr", "es", "it", "pt", "ca"] {
        assert_eq!(forms("plural", language, ALL_FORMS, "1000000"), "many");
        assert_eq!(
            forms("plural", language, two_forms, "1 1000000"),
            "one other"
        );

        let story = "n = 2\nsay [plural value={n} other=\"cats\"/] #line:a";
        let table = row(language, &format!("[plural value={{0}} {two_forms}/]"));
        assert_eq!(Translated::adv(story, &table).warnings, "");
    }
}

#[test]
fn a_number_with_no_form_gets_the_source_line() {
    let found = forms("plural", "ru", r#"one="one" other="other""#, "1 2 5 21");
    assert_eq!(found, "one source source one");
}

#[test]
fn an_untranslated_row_keeps_the_rules_of_the_source() {
    let story = "n = 1\nsay [plural value={n} one=\"cat\" other=\"cats\"/] #line:a";
    let table = row("ja", r#"[plural value={0} one="cat" other="cats"/]"#);
    assert_eq!(Translated::adv(story, &table).shown, "cat");
}

#[test]
fn a_source_line_with_no_case_for_its_value_shows_the_nearest() {
    for (marker, expected) in [
        (r#"[plural value=1 other="% cats"/]"#, "1 cats"),
        (r#"[plural value=5 one="кот" many="котов"/]"#, "котов"),
        (r#"[select value=cat dog="woof" other="noise"/]"#, "noise"),
        (r#"[select value=cat dog="woof"/]"#, "cat"),
    ] {
        assert_eq!(Reader::adv(&format!("say {marker}")).look(), expected);
    }
}
