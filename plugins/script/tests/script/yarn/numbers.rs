//! Numbers as text, and random ones. The expected texts are those of .NET 10's invariant culture.

use super::read;
use crate::reader::Reader;

fn format(pattern: &str, value: &str) -> String {
    let pattern = pattern.replace('\\', "\\\\").replace('"', "\\\"");
    let line = format!("<{{format(\"{pattern}\", {value})}}>");
    let shown = read(&line, &[]).remove(0);
    shown.trim_matches(['<', '>']).to_owned()
}

#[test]
fn numbers_show_as_in_yarn_spinner() {
    for (number, text) in [
        ("45.1", "45.1"),
        ("-7", "-7"),
        ("16777217", "16777216"),
        ("inc(16777216)", "16777216"),
        ("123456789", "123456790"),
        ("30000000000", "3E+10"),
        ("0.0001", "0.0001"),
        ("0.000012", "1.2E-05"),
        ("232.390625", "232.39062"),
        ("1 / 0", "Infinity"),
        ("-1 / 0", "-Infinity"),
        ("0 / 0", "NaN"),
    ] {
        let body = format!(
            "{{{number}}}\n{{string({number})}}\n{{format_invariant({number})}}\n\
             {{format(\"{{0}}\", {number})}}\n<<pay {{{number}}}>>\n-> {{{number}}}"
        );
        let command = format!("<<pay {text}>>");
        let menu = format!("[{text}]");
        assert_eq!(read(&body, &[]), [text, text, text, text, &command, &menu]);
    }
}

#[test]
fn standard_formats() {
    for (pattern, value, text) in [
        ("{0:C}", "-1234.5", "(¤1,234.50)"),
        ("{0:E2}", "12345", "1.23E+004"),
        ("{0:e}", "0.5", "5.000000e-001"),
        ("{0:F0}", "2.5", "2"),
        ("{0:F}", "1.005", "1.00"),
        ("{0:F20}", "0.1", "0.10000000149011611938"),
        ("{0:G3}", "3.14159", "3.14"),
        ("{0:G2}", "1234", "1.2E+03"),
        ("{0:N1}", "-1234567", "-1,234,567.0"),
        ("{0:P1}", "0.256", "25.6 %"),
        ("{0:R}", "45.1", "45.1"),
        ("{0:N2}", "1 / 0", "Infinity"),
        ("{0:F0}", "ceil(-0.5)", "0"),
        // .NET has these three for integers only.
        ("{0:D4}", "-12", "-0012"),
        ("{0:X4}", "255", "00FF"),
        ("{0:B}", "5", "101"),
    ] {
        assert_eq!(format(pattern, value), text, "{pattern} of {value}");
    }
}

#[test]
fn custom_formats() {
    for (pattern, value, text) in [
        ("{0:0}", "2.5", "3"),
        ("{0:0.0}", "0.25", "0.3"),
        ("{0:0.00}", "1.005", "1.01"),
        ("{0:0.00}", "9.995", "10.00"),
        ("{0:0.########}", "45.1", "45.1"),
        ("{0:#.#}", "0.5", ".5"),
        ("{0:#}", "0", ""),
        ("{0:000}", "-7", "-007"),
        ("{0:#,##0.0}", "1234567", "1,234,567.0"),
        ("{0:0.0,,}", "5", "5.0"),
        ("{0:0,,.0M}", "1250000", "1.3M"),
        ("{0:0%}", "0.25", "25%"),
        ("{0:0‰}", "0.25", "250‰"),
        ("{0:0.0 kg}", "3.5", "3.5 kg"),
        ("{0:(0) 00-00}", "123456", "(12) 34-56"),
        ("{0:'#'0\\%}", "4", "#4%"),
        ("{0:+0;-0}", "4", "+4"),
        ("{0:0;(0)}", "-4", "(4)"),
        ("{0:0;(0);none}", "-0.2", "none"),
        ("{0:0;;none}", "-4", "-4"),
        ("{0:0.0E+00}", "99900", "1.0E+05"),
        ("{0:00e0}", "0.00123", "12e-4"),
    ] {
        assert_eq!(format(pattern, value), text, "{pattern} of {value}");
    }
}

#[test]
fn format_items_are_aligned_and_checked() {
    assert_eq!(format("{0,5:F1}|{0 , -3}|{{0}}", "2"), "  2.0|2  |{0}");
    assert_eq!(format("{0:F1}", "true"), "True");
    assert_eq!(format("{0,200}", "\"é\"").chars().count(), 200);
    for (pattern, fault) in [
        ("{1}", "has only the value `{0}`"),
        ("{0", "found a `{` with no partner"),
        ("}", "found a `}` with no partner"),
        ("{0:Z}", "does not understand `{0:Z}`"),
        ("{0:F999999999}", "a string has grown past 1 MiB"),
        ("{0,2000000000}", "a string has grown past 1 MiB"),
    ] {
        let found = format(pattern, "1");
        assert!(found.contains(fault), "{pattern}: {found}");
    }
}

#[test]
fn adv_keeps_its_64_bits() {
    for (expression, text) in [
        ("123456789", "123456789"),
        ("30000000000", "30000000000"),
        ("123456789.5", "123456789.5"),
        ("0.1 + 0.2", "0.3"),
        ("format(\"{0:#,0.00}\", 123456789.125)", "123,456,789.13"),
    ] {
        assert_eq!(Reader::adv(&format!("say {{{expression}}}")).look(), text);
    }
}

fn rolls(call: &str) -> Vec<f64> {
    let lines = read(&format!("{{{call}}}\n").repeat(200), &[]);
    let rolls = lines[..200].iter().map(|line| line.parse().unwrap());
    let mut rolls: Vec<f64> = rolls.collect();
    rolls.sort_by(f64::total_cmp);
    rolls.dedup();
    rolls
}

#[test]
fn a_random_float_fills_its_range() {
    for (low, high) in [(0.0, 0.5), (1.0, 2.0), (-3.0, 3.0)] {
        let rolls = rolls(&format!("random_range_float({low}, {high})"));
        let margin = (high - low) / 10.0;
        assert!(rolls.len() > 190);
        assert!((low..low + margin).contains(&rolls[0]));
        assert!((high - margin..=high).contains(rolls.last().unwrap()));
    }
}

#[test]
fn a_range_that_is_just_empty_gives_its_start() {
    assert_eq!(rolls("dice(0)"), [1.0]);
    assert_eq!(rolls("random_range(3, 2)"), [3.0]);
    assert_eq!(rolls("dice(2.6)"), [1.0, 2.0, 3.0]);
    assert!(read("{dice(-1)}", &[])[0].contains("there is no number from 1 up to -1"));
}

#[test]
fn any_number_chooses_its_plural() {
    for (number, text) in [("1.5", "1.5 cats"), ("123456789", "123456790 cats")] {
        let line = format!("[plural value={{{number}}} one=\"% cat\" other=\"% cats\"/]");
        assert_eq!(read(&line, &[])[0], text);
    }
}
