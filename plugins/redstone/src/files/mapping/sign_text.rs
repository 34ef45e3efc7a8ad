//! Reading the words of a sign, and changing them.

use std::{array, fmt};

use super::{
    Origin,
    block_entities::with_id,
    sign_forms::{FILTERED, SIDES, SignForm, add_sides, has_back, lines_of},
    signs::{LINES, plain_text},
};
use crate::{
    Rules,
    block::named_state::NamedState,
    files::nbt::{Compound, Nbt},
};

const BEDROCK_SIDES: [&str; 2] = ["FrontText", "BackText"];
/// What a sign of Bedrock's had of its own before it had two sides.
const BEDROCK_SIDE_FIELDS: [&str; 6] = [
    "Text",
    "TextOwner",
    "SignTextColor",
    "IgnoreLighting",
    "HideGlowOutline",
    "PersistFormatting",
];

/// The words on a sign, without their styles. It displays as its lines that are not blank, joined
/// by spaces.
///
/// ```
/// # use bevy_tickwork_redstone::{BlockCatalog, SignText};
/// let mut catalog = BlockCatalog::default();
/// let blank = catalog.parse("oak_wall_sign[facing=east]")?;
/// let sign = catalog.write_sign(blank, &SignText::new(["carry", "in"]));
/// assert_eq!(catalog.sign(sign).unwrap().front[1], "in");
/// assert_eq!(catalog.sign(sign).unwrap().to_string(), "carry in");
/// # Ok::<(), bevy_tickwork_redstone::ParseBlockError>(())
/// ```
#[derive(Debug, Default, Clone, PartialEq, Eq, Hash)]
pub struct SignText {
    /// The lines on the side that it faces, from the top.
    pub front: [String; LINES],
    /// The lines on its other side.
    pub back: [String; LINES],
}

impl SignText {
    /// The most characters that are written to one line, which is what Java Edition accepts.
    pub const MAX_LINE: usize = 384;

    /// A sign with the first four of these lines on its front.
    pub fn new(front: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let mut lines = front.into_iter().map(Into::into);
        Self {
            front: array::from_fn(|_| lines.next().unwrap_or_default()),
            ..Self::default()
        }
    }

    /// Whether neither side has more than blanks.
    pub fn is_blank(&self) -> bool {
        self.written_lines().next().is_none()
    }

    fn written_lines(&self) -> impl Iterator<Item = &str> {
        let lines = self.front.iter().chain(&self.back).map(|line| line.trim());
        lines.filter(|line| !line.is_empty())
    }
}

impl fmt::Display for SignText {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.written_lines().collect::<Vec<_>>().join(" "))
    }
}

impl Origin {
    /// Both editions end the name of every sign so.
    pub(crate) fn is_sign(&self) -> bool {
        self.state.name().ends_with("sign")
    }

    pub(crate) fn sign_text(&self) -> SignText {
        let sign = self.sign_with_sides();
        let [front, back] = self.sides().map(|key| {
            let lines = sign.get(key).map(|side| self.read_side(side));
            let mut lines = lines.into_iter().flatten();
            array::from_fn(|_| lines.next().unwrap_or_default())
        });
        SignText { front, back }
    }

    /// The same sign with other words. `java` is its state.
    pub(crate) fn with_sign_text(&self, text: &SignText, java: &NamedState) -> Option<Self> {
        let (mut sign, old) = (self.sign_with_sides(), self.sign_text());
        let form = SignForm::of(self.version);
        let sides = [(&old.front, &text.front), (&old.back, &text.back)];
        for (key, (old, new)) in self.sides().into_iter().zip(sides) {
            let mut side = sign.take_compound(key).unwrap_or_default();
            let changes = array::from_fn(|at| (old[at] != new[at]).then(|| one_line(&new[at])));
            match self.edition {
                Rules::Java => write_java(&mut side, changes, form),
                Rules::Bedrock => write_bedrock(&mut side, changes),
            }
            sign.insert(key, side.into());
        }
        if self.edition == Rules::Java {
            form.finish(&mut sign);
        }
        if sign.field("id").is_none() {
            sign = with_id(sign, java, self.edition)?;
        }
        let data = Some(Self::encode_data(&sign).ok()?);
        Some(Self {
            data,
            ..self.clone()
        })
    }

    /// Puts the `data` that was written for this sign into the form of a Java file of that
    /// `version`. Returns whether the game will then show all its words.
    pub(crate) fn fit_sign(&self, data: &mut Compound, version: Option<i32>) -> bool {
        let from = SignForm::of(self.version.filter(|_| self.edition == Rules::Java));
        let to = SignForm::of(version);
        if from != to {
            from.convert(data, to);
        }
        to != SignForm::OneSided || !has_back(data)
    }

    fn sides(&self) -> [&'static str; 2] {
        match self.edition {
            Rules::Java => SIDES,
            Rules::Bedrock => BEDROCK_SIDES,
        }
    }

    /// Its data, laid out as since signs have a back.
    fn sign_with_sides(&self) -> Compound {
        let mut sign = self.data().unwrap_or_default();
        match self.edition {
            Rules::Java => add_sides(&mut sign),
            Rules::Bedrock if sign.field(BEDROCK_SIDES[0]).is_none() => {
                let front = sign.split_off(&BEDROCK_SIDE_FIELDS);
                sign.insert(BEDROCK_SIDES[0], front.into());
            }
            Rules::Bedrock => {}
        }
        sign
    }

    fn read_side(&self, side: &Compound) -> Vec<String> {
        match self.edition {
            Rules::Java => {
                let lines = lines_of(side).iter();
                lines.map(|line| plain_text(line, self.version)).collect()
            }
            Rules::Bedrock => bedrock_lines(side).map(one_line).collect(),
        }
    }
}

/// For each line of a side, its new words if it has any.
type Changes = [Option<String>; LINES];

fn write_java(side: &mut Compound, changes: Changes, form: SignForm) {
    if changes.iter().any(Option::is_some) {
        side.remove(FILTERED);
    }
    let old = lines_of(side).to_vec();
    let lines = (0..).zip(changes).map(|(index, new)| match new {
        Some(words) => form.line(&words),
        None => old.get(index).cloned().unwrap_or_else(|| form.line("")),
    });
    form.set_lines(side, lines);
}

fn write_bedrock(side: &mut Compound, changes: Changes) {
    let lines = bedrock_lines(side).zip(&changes);
    let lines: Vec<_> = lines
        .map(|(old, new)| new.as_deref().unwrap_or(old))
        .collect();
    let text = lines.join("\n");
    side.insert("Text", text.trim_end_matches('\n').into());
    let black = Nbt::Int(0xff << 24);
    let usual = [
        ("SignTextColor", black),
        ("PersistFormatting", Nbt::Byte(1)),
    ];
    *side = std::mem::take(side).or(usual.into());
}

/// Bedrock has one text for a side. Whatever is beyond its last line belongs to that.
fn bedrock_lines(side: &Compound) -> impl Iterator<Item = &str> {
    let text: &str = side.get("Text").unwrap_or_default();
    text.splitn(LINES, '\n').chain([""; LINES]).take(LINES)
}

fn one_line(words: &str) -> String {
    let words = words.chars().take(SignText::MAX_LINE);
    words.map(|it| if it == '\n' { ' ' } else { it }).collect()
}
