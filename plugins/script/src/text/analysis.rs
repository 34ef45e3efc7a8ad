//! What a template does with its values and markup, whatever the values turn out to be.

use std::collections::BTreeSet;

use super::{
    markup::{MarkupError, MarkupSpan, ParsedText, Speaker},
    plural::category_names,
    template::{Piece, TextStyle, pieces},
};

/// Value `n` is read as the `n`th character from here, in a private-use plane.
const FIRST_PLACEHOLDER: u32 = 0x10_0000;

/// A template with its markup read, and its replacement markers left as markers.
pub(crate) struct ParsedTemplate(ParsedText);

impl ParsedTemplate {
    pub fn of(template: &str, style: TextStyle) -> Result<Self, MarkupError> {
        let mut sample = String::with_capacity(template.len());
        for piece in pieces(template, style) {
            match piece {
                Piece::Literal(literal) => sample.push_str(literal),
                Piece::Value(index) => sample.extend(u8::try_from(index).ok().map(placeholder)),
            }
        }
        ParsedText::parse(&sample, style, None).map(Self)
    }

    pub fn markers(&self) -> &[MarkupSpan] {
        &self.0.spans
    }

    pub fn has_speaker(&self) -> bool {
        self.0.speaker != Speaker::Nobody
    }

    /// Whether the reader may see any of `characters`.
    pub fn shows_any(&self, characters: &[char]) -> bool {
        let mut cases = self.replacements().flat_map(MarkupSpan::cases);
        self.0.text.contains(characters)
            || cases.any(|(_, case)| case.to_text().contains(characters))
    }

    /// The values that the reader sees as they are.
    pub fn shown_values(&self) -> BTreeSet<u8> {
        let mut shown: BTreeSet<_> = values_in(&self.0.text).collect();
        if let Speaker::Named(name) = &self.0.speaker {
            shown.extend(values_in(name));
        }
        for marker in self.replacements() {
            let mut has_percent = false;
            for (_, case) in marker.cases() {
                let case = case.to_text();
                shown.extend(values_in(&case));
                has_percent |= case.contains('%');
            }
            shown.extend(marker.selector().filter(|_| has_percent));
        }
        shown
    }

    /// The values that are shown, put into words by `select`, or given to a marker of the game's.
    /// A number that only chooses a plural form is not among them.
    pub fn used_values(&self) -> BTreeSet<u8> {
        let mut used = self.shown_values();
        for marker in self.markers() {
            if marker.name == "select" || !marker.is_replacement() {
                for (_, property) in marker.properties() {
                    used.extend(values_in(&property.to_text()));
                }
            }
        }
        used
    }

    pub fn replacements(&self) -> impl Iterator<Item = &MarkupSpan> {
        self.markers().iter().filter(|span| span.is_replacement())
    }

    /// The first thing in its markup that can be read, but will not do what was meant.
    pub fn lint(&self) -> Option<String> {
        self.markers().iter().find_map(lint_marker)
    }
}

impl MarkupSpan {
    /// The value that chooses the case, for a replacement marker of a [`ParsedTemplate`].
    pub(crate) fn selector(&self) -> Option<u8> {
        values_in(&self.property("value")?.to_text()).next()
    }
}

fn lint_marker(marker: &MarkupSpan) -> Option<String> {
    let name = &marker.name;
    if name == "color" && marker.color().is_none() {
        let written = marker.property("color")?.to_text();
        let is_fixed = values_in(&written).next().is_none();
        return is_fixed.then(|| format!("`{written}` is no colour such as `red` or `ff8080`"));
    }
    if !marker.is_replacement() || name == "select" {
        return None;
    }
    let forms = category_names();
    let is_form = |key: &str| forms.iter().any(|form| key.eq_ignore_ascii_case(form));
    let (key, _) = marker.cases().find(|(key, _)| !is_form(key))?;
    let forms = forms.join("`, `");
    Some(format!("`{key}` in `[{name}` is none of `{forms}`"))
}

fn placeholder(index: u8) -> char {
    char::from_u32(FIRST_PLACEHOLDER + u32::from(index)).expect("the plane has room for any byte")
}

fn values_in(text: &str) -> impl Iterator<Item = u8> {
    text.chars()
        .filter_map(|c| u8::try_from(u32::from(c).checked_sub(FIRST_PLACEHOLDER)?).ok())
}
