//! The markers that stand for words: `select`, `plural` and `ordinal`.

use super::{MarkupError, MarkupSpan};
use crate::{text::plural::Plurals, value::ScriptValue};

/// How replacement markers are carried out.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Replacer<'a> {
    pub language: &'a str,
    pub missing_case: MissingCase,
    /// The most bytes that the line may grow to.
    pub max_len: usize,
}

/// What becomes of a marker that has no case for its value.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum MissingCase {
    /// For a translation, which has the source line to fall back on.
    Fail,
    /// `other`; failing that, a plural's last form, or the value itself.
    UseNearest,
}

impl MarkupSpan {
    /// Whether this is `select`, `plural` or `ordinal`.
    pub(crate) fn is_replacement(&self) -> bool {
        matches!(self.name.as_str(), "select" | "plural" | "ordinal")
    }

    /// The properties of a replacement marker that it chooses among.
    pub(crate) fn cases(&self) -> impl Iterator<Item = (&str, &ScriptValue)> {
        self.properties().filter(|(key, _)| {
            !key.eq_ignore_ascii_case("value") && !key.eq_ignore_ascii_case("trimwhitespace")
        })
    }
}

impl Replacer<'_> {
    /// Adds the case that `value` chooses to `line`, with the value in place of each `%`.
    pub fn append(
        &self,
        marker: &MarkupSpan,
        value: &str,
        line: &mut String,
    ) -> Result<(), MarkupError> {
        let case = self.choose(marker, value)?.to_text();
        let mut rest = &*case;
        while let Some((before, after)) = rest.split_once('%') {
            match before.strip_suffix('\\') {
                Some(before) => line.extend([before, "%"]),
                None => line.extend([before, value]),
            }
            if line.len() > self.max_len {
                return Err(MarkupError::TooLong);
            }
            rest = after;
        }
        line.push_str(rest);
        Ok(())
    }

    fn choose(&self, marker: &MarkupSpan, value: &str) -> Result<ScriptValue, MarkupError> {
        let is_select = marker.name == "select";
        let chosen = if is_select {
            marker.property(value)
        } else {
            Plurals::for_marker(&marker.name, self.language).and_then(|plurals| {
                let category = plurals.category(value);
                marker.property(category).or_else(|| {
                    let is_needed = plurals.required_categories().any(|c| c == category);
                    marker.property("other").filter(|_| !is_needed)
                })
            })
        };
        match (chosen, self.missing_case) {
            (Some(chosen), _) => Ok(chosen.clone()),
            (None, MissingCase::Fail) => Err(MarkupError::MissingCase),
            (None, MissingCase::UseNearest) => {
                let last_form = marker.cases().last().filter(|_| !is_select);
                let nearest = marker.property("other").or(last_form.map(|(_, form)| form));
                Ok(nearest.cloned().unwrap_or_else(|| "%".into()))
            }
        }
    }
}
