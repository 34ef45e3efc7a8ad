//! The three forms in which Java Edition has stored a sign.
//!
//! The game upgrades a sign by the version that its file names, so one in another version's form
//! comes out blank or garbled.

use serde_json::{Map, Value};

use super::signs::{FIRST_WITHOUT_JSON, LINES, as_json, plain_text};
use crate::files::nbt::{Compound, Nbt};

/// The snapshot of 1.20 that gave signs a back.
const FIRST_WITH_TWO_SIDES: i32 = 3439;

pub(super) const SIDES: [&str; 2] = ["front_text", "back_text"];
pub(super) const MESSAGES: &str = "messages";
/// The lines as a server's chat filter lets them through.
pub(super) const FILTERED: &str = "filtered_messages";
/// What a side calls its fields, and what a sign with one side called them.
const RENAMED: [(&str, &str); 2] = [("color", "Color"), ("has_glowing_text", "GlowingText")];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum SignForm {
    /// `Text1` to `Text4`, as JSON.
    OneSided,
    /// Two sides, whose lines are JSON.
    Json,
    /// Two sides, whose lines are NBT.
    Nbt,
}

impl SignForm {
    pub(super) fn of(version: Option<i32>) -> Self {
        match version {
            Some(..FIRST_WITH_TWO_SIDES) => Self::OneSided,
            Some(FIRST_WITHOUT_JSON..) => Self::Nbt,
            _ => Self::Json,
        }
    }

    /// A line with these words and no style.
    pub(super) fn line(self, words: &str) -> Nbt {
        match self {
            Self::OneSided | Self::Json => as_json(words),
            Self::Nbt => words.into(),
        }
    }

    /// Makes exactly these the lines of a side.
    pub(super) fn set_lines(self, side: &mut Compound, lines: impl IntoIterator<Item = Nbt>) {
        let blanks = std::iter::repeat_with(|| self.line(""));
        let lines = lines.into_iter().chain(blanks).take(LINES);
        side.insert(MESSAGES, uniform_list(lines.collect()));
    }

    /// Takes a sign with [two sides](add_sides) to this form.
    ///
    /// A back with words stays in a one-sided sign, though only this crate will read it there.
    pub(super) fn finish(self, sign: &mut Compound) {
        if self != Self::OneSided {
            return;
        }
        let mut front = sign.take_compound(SIDES[0]).unwrap_or_default();
        for (number, line) in (1..).zip(lines_of(&front)) {
            sign.insert(&format!("Text{number}"), line.clone());
        }
        for (key, old_key) in RENAMED {
            if let Some(value) = front.remove(key) {
                sign.insert(old_key, value);
            }
        }
        if !has_back(sign) {
            sign.remove(SIDES[1]);
        }
    }

    /// Takes a sign from this form to `other`.
    pub(super) fn convert(self, sign: &mut Compound, other: Self) {
        add_sides(sign);
        for key in SIDES {
            let Some(mut side) = sign.take_compound(key) else {
                continue;
            };
            let convert = |line: &Nbt| match (self, other) {
                (Self::Nbt, Self::OneSided | Self::Json) => Nbt::Text(to_json(line).to_string()),
                (Self::OneSided | Self::Json, Self::Nbt) => {
                    let text = line.get().unwrap_or_default();
                    serde_json::from_str(text).map_or_else(|_| text.into(), to_nbt)
                }
                _ => line.clone(),
            };
            let lines: Vec<_> = lines_of(&side).iter().map(convert).collect();
            other.set_lines(&mut side, lines);
            side.remove(FILTERED);
            sign.insert(key, side.into());
        }
        other.finish(sign);
    }
}

/// Moves the fields of a one-sided sign to its front.
pub(super) fn add_sides(sign: &mut Compound) {
    let mut front = Compound::default();
    let lines: [_; LINES] = std::array::from_fn(|index| {
        sign.remove(&format!("FilteredText{}", index + 1));
        sign.remove(&format!("Text{}", index + 1))
    });
    if lines.iter().any(Option::is_some) {
        let lines = lines.map(|line| line.unwrap_or_else(|| as_json("")));
        SignForm::Json.set_lines(&mut front, lines);
    }
    for (key, old_key) in RENAMED {
        if let Some(value) = sign.remove(old_key) {
            front.insert(key, value);
        }
    }
    if sign.field(SIDES[0]).is_none() && !front.is_empty() {
        sign.insert(SIDES[0], front.into());
    }
}

pub(super) fn lines_of(side: &Compound) -> &[Nbt] {
    side.get(MESSAGES).unwrap_or_default()
}

/// Whether a sign whose lines are JSON has words on its back.
pub(super) fn has_back(sign: &Compound) -> bool {
    let lines = sign.get(SIDES[1]).map(lines_of).unwrap_or_default();
    lines.iter().any(|line| !plain_text(line, None).is_empty())
}

/// A list has one type, so the game wraps the other values of one that has a compound.
fn uniform_list(values: Vec<Nbt>) -> Nbt {
    if values.iter().all(|it| matches!(it, Nbt::Text(_))) {
        return Nbt::List(values);
    }
    let wrap = |value| match value {
        Nbt::Compound(_) => value,
        _ => [("", value)].into(),
    };
    Nbt::List(values.into_iter().map(wrap).collect())
}

pub(super) fn to_nbt(component: Value) -> Nbt {
    match component {
        Value::Null => "".into(),
        Value::Bool(flag) => Nbt::Byte(flag.into()),
        Value::Number(number) => match number.as_i64().and_then(|it| it.try_into().ok()) {
            Some(int) => Nbt::Int(int),
            None => Nbt::Double(number.as_f64().unwrap_or_default()),
        },
        Value::String(text) => Nbt::Text(text),
        Value::Array(parts) => uniform_list(parts.into_iter().map(to_nbt).collect()),
        Value::Object(fields) => {
            let fields = fields.into_iter().map(|(key, value)| (key, to_nbt(value)));
            Nbt::Compound(fields.collect())
        }
    }
}

pub(super) fn to_json(component: &Nbt) -> Value {
    match component {
        Nbt::Text(text) => text.as_str().into(),
        // The only bytes in a text are its styles, such as `bold`.
        Nbt::Byte(flag) => (*flag != 0).into(),
        Nbt::Double(number) => (*number).into(),
        Nbt::List(parts) => parts.iter().map(to_json).collect(),
        Nbt::Compound(fields) if let Some(wrapped) = fields.field("") => to_json(wrapped),
        Nbt::Compound(fields) => {
            let fields = fields.iter().map(|(key, it)| (key.to_owned(), to_json(it)));
            fields.collect::<Map<_, _>>().into()
        }
        other => other.get::<i32>().into(),
    }
}
