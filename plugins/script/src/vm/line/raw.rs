//! A line as the VM holds it, and how that is turned into text.

use smallvec::SmallVec;

use crate::{
    program::{Program, TextId},
    text::{
        MAX_GROWTH, MarkupError, MissingCase, ParsedText, Piece, Replacer, TextStyle, fill, pieces,
    },
    translation::StringTable,
    value::ScriptValue,
};

/// More than any number or boolean takes to show.
const MAX_NUMBER_LEN: usize = 64;

/// A line this short stays far within [`MAX_GROWTH`] even if it is all `%`, so none are counted.
const SHORT_LINE_LEN: usize = 256;

/// A text with its values computed, in no language yet.
#[derive(Debug, Clone)]
pub(crate) struct RawLine {
    pub text: TextId,
    pub values: SmallVec<[ScriptValue; 1]>,
}

impl RawLine {
    /// Checks that a line, or the items of a menu, stay within [`MAX_GROWTH`] in the source
    /// language.
    pub fn check_growth<'a>(
        lines: impl Iterator<Item = &'a Self> + Clone,
        program: &Program,
        language: &str,
    ) -> Result<(), MarkupError> {
        let bounds = lines.clone().map(|line| line.max_growth(program));
        if bounds.fold(0, usize::saturating_add) <= MAX_GROWTH {
            return Ok(());
        }
        let mut growth = 0;
        for line in lines {
            let shown = line.in_source_language(program, language)?.text.len();
            growth += shown.saturating_sub(program.template(line.text).len());
            if growth > MAX_GROWTH {
                return Err(MarkupError::TooLong);
            }
        }
        Ok(())
    }

    /// A bound that is found without reading markup: each `%` may stand for the whole line.
    fn max_growth(&self, program: &Program) -> usize {
        let template = program.template(self.text);
        let texts = || self.values.iter().filter_map(ScriptValue::as_text);
        let numbers = self.values.len() * MAX_NUMBER_LEN;
        let added = texts().map(str::len).fold(numbers, usize::saturating_add);
        let filled = added.saturating_add(template.len());

        let percents = if filled <= SHORT_LINE_LEN {
            filled
        } else {
            texts()
                .chain([template])
                .map(|text| text.matches('%').count())
                .sum()
        };
        added.saturating_add(percents.saturating_mul(filled))
    }

    /// Text with bad markup is shown as it is. Lint reports it.
    pub(super) fn in_source_language(
        &self,
        program: &Program,
        language: &str,
    ) -> Result<ParsedText, MarkupError> {
        let template = program.template(self.text);
        let style = program.text(self.text).style;
        match self.render(template, style, language, MissingCase::UseNearest) {
            Err(MarkupError::Syntax(_)) => {
                let filled = fill(template, &self.values, style);
                Ok(ParsedText::without_markup(filled, style))
            }
            rendered => rendered,
        }
    }

    /// `None` unless the table has a translation that works with these values.
    pub(super) fn translated(&self, program: &Program, table: &StringTable) -> Option<ParsedText> {
        let template = table.translate(program, self.text)?;
        let style = program.text(self.text).style;
        self.render(&template, style, table.language(), MissingCase::Fail)
            .ok()
    }

    fn render(
        &self,
        template: &str,
        style: TextStyle,
        language: &str,
        missing_case: MissingCase,
    ) -> Result<ParsedText, MarkupError> {
        if style == TextStyle::Verbatim {
            return Ok(ParsedText::plain(template.to_owned()));
        }
        let has_text = self.values.iter().any(|value| value.as_text().is_some());
        if has_text && self.text_added_to(template, style) > MAX_GROWTH {
            return Err(MarkupError::TooLong);
        }
        let filled = fill(template, &self.values, style);
        if !filled.bytes().any(|byte| matches!(byte, b'[' | b'\\')) {
            return Ok(ParsedText::without_markup(filled, style));
        }
        let replacer = Replacer {
            language,
            missing_case,
            max_len: template.len() + MAX_GROWTH,
        };
        ParsedText::parse(&filled, style, Some(replacer))
    }

    /// The bytes of the strings that filling `template` would put into it.
    fn text_added_to(&self, template: &str, style: TextStyle) -> usize {
        let lengths = pieces(template, style).filter_map(|piece| match piece {
            Piece::Value(index) => Some(self.values.get(index)?.as_text()?.len()),
            Piece::Literal(_) => None,
        });
        lengths.fold(0, usize::saturating_add)
    }
}
