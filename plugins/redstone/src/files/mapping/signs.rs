//! What a sign says, in the form of either edition. The styles of single words are not kept.

use serde_json::Value;

use super::matches_any;
use crate::{
    Rules,
    files::nbt::{Compound, Nbt},
};

/// Java 1.21.5, before which text was stored as JSON.
pub(super) const FIRST_WITHOUT_JSON: i32 = 4325;
pub(super) const LINES: usize = 4;
/// Every field that a sign has had in either edition.
const FIELDS: &str = "*_text *Text Text* FilteredText* is_waxed IsWaxed Color SignTextColor \
    IgnoreLighting PersistFormatting HideGlowOutline LockedForEditing";

/// Java names the dye of the text, and Bedrock stores its colour.
const DYES: [(&str, i32); 16] = [
    ("black", 0x000000),
    ("white", 0xf9fffe),
    ("orange", 0xf9801d),
    ("magenta", 0xc74ebd),
    ("light_blue", 0x3ab3da),
    ("yellow", 0xfed83d),
    ("lime", 0x80c71f),
    ("pink", 0xf38baa),
    ("gray", 0x474f52),
    ("light_gray", 0x9d9d97),
    ("cyan", 0x169c9c),
    ("purple", 0x8932b8),
    ("blue", 0x3c44aa),
    ("brown", 0x835432),
    ("green", 0x5e7c16),
    ("red", 0xb02e26),
];
const OPAQUE: i32 = 0xff << 24;

/// Takes the fields of a sign out of `data`, and returns them as `edition` has them.
pub(super) fn translate(data: &mut Compound, edition: Rules, version: Option<i32>) -> Compound {
    let blank = Compound::default();
    // Before 1.20 a sign had one side, whose fields were its own.
    let front = |key| data.get::<&Compound>(key).unwrap_or(data);
    let back = |key| data.get::<&Compound>(key).unwrap_or(&blank);
    let sign = match edition {
        Rules::Java => [
            ("front_text", side_for_java(front("FrontText"))),
            ("back_text", side_for_java(back("BackText"))),
            ("is_waxed", flag(data.get("IsWaxed"))),
        ],
        Rules::Bedrock => [
            ("FrontText", side_for_bedrock(front("front_text"), version)),
            ("BackText", side_for_bedrock(back("back_text"), version)),
            ("IsWaxed", flag(data.get("is_waxed"))),
        ],
    };
    let others = data.iter().filter(|(key, _)| !matches_any(key, FIELDS));
    *data = others.map(|(key, value)| (key, value.clone())).collect();
    sign.into_iter().collect()
}

fn side_for_java(side: &Compound) -> Nbt {
    let text: &str = side.get("Text").unwrap_or_default();
    // Bedrock wraps its text, so whatever is beyond the last line joins it.
    let lines = text.splitn(LINES, '\n').chain([""; LINES]).take(LINES);
    let messages = lines.map(|line| as_json(&line.replace('\n', " ")));

    let colour: i32 = side.get("SignTextColor").unwrap_or(0);
    let distance = |dye: i32| -> u32 {
        let channels = dye.to_le_bytes().into_iter().zip(colour.to_le_bytes());
        channels
            .take(3)
            .map(|(a, b)| u32::from(a.abs_diff(b)))
            .sum()
    };
    let nearest = DYES.into_iter().min_by_key(|&(_, dye)| distance(dye));
    Nbt::from([
        ("messages", Nbt::List(messages.collect())),
        ("color", nearest.unwrap_or(DYES[0]).0.into()),
        ("has_glowing_text", flag(side.get("IgnoreLighting"))),
    ])
}

fn side_for_bedrock(side: &Compound, version: Option<i32>) -> Nbt {
    let messages: &[Nbt] = side.get("messages").unwrap_or_default();
    let older = (1..=LINES).filter_map(|line| side.field(&format!("Text{line}")));
    let lines = messages.iter().chain(older);
    let lines: Vec<_> = lines.map(|line| plain_text(line, version)).collect();

    let name: Option<&str> = side.get("color").or(side.get("Color"));
    let dye = DYES.into_iter().find(|dye| Some(dye.0) == name);
    let glows = side.get("has_glowing_text").or(side.get("GlowingText"));
    Nbt::from([
        ("Text", lines.join("\n").trim_end_matches('\n').into()),
        ("SignTextColor", Nbt::Int(OPAQUE | dye.unwrap_or(DYES[0]).1)),
        ("IgnoreLighting", flag(glows)),
        ("PersistFormatting", Nbt::Byte(1)),
    ])
}

fn flag(value: Option<i32>) -> Nbt {
    Nbt::Byte(value.is_some_and(|value| value != 0).into())
}

pub(super) fn as_json(text: &str) -> Nbt {
    Nbt::Text(Value::from(text).to_string())
}

/// The words of one of Java's text components.
pub(super) fn plain_text(component: &Nbt, version: Option<i32>) -> String {
    match component {
        Nbt::Text(text) if version.is_none_or(|version| version < FIRST_WITHOUT_JSON) => {
            serde_json::from_str(text).map_or_else(|_| text.clone(), |json| json_words(&json))
        }
        _ => nbt_words(component),
    }
}

fn json_words(component: &Value) -> String {
    match component {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(parts) => parts.iter().map(json_words).collect(),
        Value::Object(_) => json_words(&component["text"]) + &json_words(&component["extra"]),
        Value::Bool(_) | Value::Number(_) => component.to_string(),
    }
}

fn nbt_words(component: &Nbt) -> String {
    match component {
        Nbt::Text(text) => text.clone(),
        Nbt::List(parts) => parts.iter().map(nbt_words).collect(),
        // A list of mixed types holds each plain string under an empty key.
        Nbt::Compound(fields) => {
            let parts = ["", "text", "extra"]
                .iter()
                .filter_map(|key| fields.field(key));
            parts.map(nbt_words).collect()
        }
        _ => String::new(),
    }
}
