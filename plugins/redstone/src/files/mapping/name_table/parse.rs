//! Reads the notation of the tables. They are part of the program, so a slip in one panics.

use bevy::platform::collections::HashMap;

use super::{Case, Dictionary, Fit, Row, Table};
use crate::block::named_state::{NamedState, Property};

pub(super) fn table(files: &[&str]) -> Table {
    let mut table = Table::default();
    let lines = logical_lines(&files.join("\n\n"));
    for paragraph in lines.split(String::is_empty) {
        let mut rows = Cases::default();
        let (mut to_bedrock, mut to_java) = (Vec::new(), Vec::new());
        for line in paragraph {
            if !line.starts_with(' ') {
                rows.read(line, block);
                continue;
            }
            for property in line.split(';') {
                let mut cases = Cases::default();
                for case in property.split('|') {
                    cases.read(case, properties);
                }
                to_bedrock.push(cases.to_bedrock);
                to_java.push(cases.to_java);
            }
        }
        table.to_bedrock.add(rows.to_bedrock, to_bedrock);
        table.to_java.add(rows.to_java, to_java);
    }
    table
}

/// Drops comments, joins lines that go on, and puts in the text that each `$name` stands for.
fn logical_lines(text: &str) -> Vec<String> {
    let mut definitions = HashMap::new();
    let mut logical = Vec::new();
    let mut lines = text.lines().filter(|line| !line.starts_with('#'));
    while let Some(first) = lines.next() {
        let mut line = first.to_owned();
        while line.ends_with([',', ';', '|', '>', '~']) || line.ends_with("<-") {
            if !line.ends_with(',') {
                line.push(' ');
            }
            line.push_str(lines.next().expect("a line should go on").trim_start());
        }
        match line.strip_prefix('$').and_then(|it| it.split_once(" = ")) {
            Some((name, text)) => {
                definitions.insert(name.to_owned(), substitute(text, &definitions));
            }
            None => logical.push(substitute(&line, &definitions)),
        }
    }
    logical
}

fn substitute(text: &str, definitions: &HashMap<String, String>) -> String {
    let mut pieces = text.split('$');
    let mut result = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let rest = piece.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
        let name = &piece[..piece.len() - rest.len()];
        result.push_str(definitions.get(name).expect("a name should be defined"));
        result.push_str(rest);
    }
    result
}

#[derive(Default)]
struct Cases {
    to_bedrock: Vec<Case>,
    to_java: Vec<Case>,
}

impl Cases {
    /// Reads `JAVA ARROW BEDROCK`, or patterns that hold for both.
    fn read(&mut self, text: &str, side: fn(&str) -> NamedState) {
        let words: Vec<_> = text.split_whitespace().collect();
        match words[..] {
            [java, arrow, bedrock] if arrow.contains(['<', '>']) => {
                self.add(java, arrow, bedrock, side);
            }
            _ => {
                for word in words {
                    self.add(word, "<->", word, side);
                }
            }
        }
    }

    fn add(&mut self, java: &str, arrow: &str, bedrock: &str, side: fn(&str) -> NamedState) {
        let (java, bedrock) = (expand(java), expand(bedrock));
        let count = java.len().max(bedrock.len());
        assert!(
            count.is_multiple_of(java.len()) && count.is_multiple_of(bedrock.len()),
            "{java:?} should pair up with {bedrock:?}"
        );
        let fit = if arrow.contains('~') {
            Fit::StandIn
        } else {
            Fit::Exact
        };
        let case = |from: &str, to: &str| Case {
            from: side(from),
            to: side(to),
            fit,
        };
        for (java, bedrock) in java.iter().cycle().zip(bedrock.iter().cycle()).take(count) {
            if arrow.ends_with('>') {
                self.to_bedrock.push(case(java, bedrock));
            }
            if arrow.starts_with('<') {
                self.to_java.push(case(bedrock, java));
            }
        }
    }
}

impl Dictionary {
    fn add(&mut self, rows: Vec<Case>, mut properties: Vec<Vec<Case>>) {
        let paragraph = self.paragraphs.len();
        properties.retain(|cases| !cases.is_empty());
        self.paragraphs.push(properties);
        for case in rows {
            let name = case.from.name().to_owned();
            self.rows
                .entry(name)
                .or_default()
                .push(Row { case, paragraph });
        }
    }
}

/// Every choice from the braces in `pattern`. The last braces run fastest.
fn expand(pattern: &str) -> Vec<String> {
    let Some((before, rest)) = pattern.split_once('{') else {
        return vec![pattern.to_owned()];
    };
    let (choices, after) = rest.split_once('}').expect("a brace should be closed");
    let endings = expand(after);
    let mut expanded = Vec::new();
    for choice in choices.split(',').flat_map(expand_range) {
        expanded.extend(endings.iter().map(|end| format!("{before}{choice}{end}")));
    }
    expanded
}

fn expand_range(choice: &str) -> Vec<String> {
    let Some((first, last)) = choice.split_once("..") else {
        return vec![choice.to_owned()];
    };
    let number = |text: &str| text.parse::<u8>().expect("a range should be of numbers");
    let numbers = number(first)..=number(last);
    numbers.map(|number| number.to_string()).collect()
}

/// `name[key=value,...]`, or just the name.
fn block(text: &str) -> NamedState {
    let (name, list) = text.split_once('[').unwrap_or((text, "-"));
    properties(list.trim_end_matches(']')).renamed(name)
}

/// `key=value,...`, or `-`.
fn properties(list: &str) -> NamedState {
    let pairs = list.split(',').filter(|pair| *pair != "-");
    pairs.fold(NamedState::new(""), |state, pair| {
        let (key, value) = pair
            .split_once('=')
            .expect("a property should have a value");
        state.with(key, Property::from_java(value))
    })
}
