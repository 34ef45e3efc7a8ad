//! Comparing a translation's values and markup with those of its source line.

use std::borrow::Cow;

use crate::{
    program::{Program, TextId},
    text::{MarkupSpan, ParsedTemplate, Piece, Plurals, TextStyle, pieces},
};

/// A source line, to hold translations against.
pub(super) struct Validator<'a> {
    source: &'a str,
    /// `None` if the line is shown as it stands, by its style or for its bad markup.
    parsed: Option<ParsedTemplate>,
    style: TextStyle,
    values: u8,
    language: &'a str,
}

impl<'a> Validator<'a> {
    pub fn new(program: &'a Program, text: TextId, language: &'a str) -> Self {
        let source = program.template(text);
        let style = program.text(text).style;
        Self {
            source,
            parsed: ParsedTemplate::of(source, style)
                .ok()
                .filter(|_| style != TextStyle::Verbatim),
            style,
            values: program.text(text).values,
            language,
        }
    }

    /// The template to show, or else why it would show markup or lose a value.
    pub fn accept<'t>(&self, translation: &'t str) -> Result<Cow<'t, str>, String> {
        if self.style == TextStyle::Verbatim || translation == self.source {
            return Ok(translation.into());
        }
        let translation = self.narrow_punctuation(translation);
        for piece in pieces(&translation, self.style) {
            if let Piece::Value(index) = piece
                && index >= self.values.into()
            {
                return Err(format!("the line has no value {{{index}}}"));
            }
        }
        let parsed =
            ParsedTemplate::of(&translation, self.style).map_err(|error| error.to_string())?;
        self.check_brackets(&translation, &parsed)?;
        self.check_markers(&parsed)?;
        self.check_values(&parsed)?;
        Ok(translation)
    }

    /// What is amiss in a translation that was accepted, to follow "the translation".
    pub fn warning(&self, translation: &str) -> Option<String> {
        let source = self.parsed.as_ref()?;
        let parsed = ParsedTemplate::of(translation, self.style).ok()?;
        let speaker = match (source.has_speaker(), parsed.has_speaker()) {
            (false, true) => Some(
                "has a colon that gives the line a speaker; write `\\:` for the colon itself"
                    .into(),
            ),
            (true, false) => Some("loses the speaker, who goes before a colon".into()),
            _ => None,
        };
        let cases = parsed
            .replacements()
            .find_map(|marker| self.missing_cases(marker, source));
        let lint = parsed
            .lint()
            .map(|cause| format!("has bad markup: {cause}"));
        let warnings: Vec<_> = [cases, lint, speaker].into_iter().flatten().collect();
        (!warnings.is_empty()).then(|| warnings.join("; it "))
    }

    /// Chinese and Japanese keyboards type `｛０｝` for a value, and `：` after the speaker.
    fn narrow_punctuation<'t>(&self, translation: &'t str) -> Cow<'t, str> {
        let mut text = Cow::from(translation);
        let is_wide = |c| matches!(c, '｛' | '｝' | '０'..='９');
        if self.values > 0 && text.contains(is_wide) {
            text = narrow_placeholders(&text).into();
        }
        if self
            .parsed
            .as_ref()
            .is_some_and(ParsedTemplate::has_speaker)
            && let Some((speaker, speech)) = text.split_once('：')
            && !speaker.contains(':')
            && !speaker.contains("[character")
        {
            text = format!("{speaker}: {}", speech.trim_start()).into();
        }
        text
    }

    fn check_brackets(&self, translation: &str, parsed: &ParsedTemplate) -> Result<(), String> {
        let is_meant = |escaped| self.source.contains(escaped) || translation.contains(escaped);
        if parsed.shows_any(&['{', '}']) && !is_meant("\\{") && !is_meant("\\}") {
            return Err(
                "a brace is not part of a value such as {0}; write `\\{` to show it".into(),
            );
        }
        let opens_marker = |rest: &str| {
            let mut markers = self.parsed.iter().flat_map(ParsedTemplate::markers);
            rest.starts_with(['/', '／']) || markers.any(|marker| rest.starts_with(&marker.name))
        };
        if translation.split('［').skip(1).any(opens_marker) {
            return Err("its markup has the full-width `［`; write `[`".into());
        }
        Ok(())
    }

    fn check_markers(&self, parsed: &ParsedTemplate) -> Result<(), String> {
        for marker in parsed.markers() {
            let name = &marker.name;
            if matches!(&**name, "plural" | "ordinal")
                && Plurals::for_marker(name, self.language).is_none()
            {
                return Err(format!(
                    "`[{name}` needs a tag such as `de` in the column `language`"
                ));
            }
            // Any other name would be taken for one of the game's, and its words would vanish.
            let mut originals = self.parsed.iter().flat_map(ParsedTemplate::markers);
            if !marker.is_replacement()
                && marker.property("value").is_some()
                && !originals.any(|original| original.name == *name)
            {
                return Err(format!(
                    "`[{name}` is not `[plural`, `[ordinal` or `[select`"
                ));
            }
        }
        Ok(())
    }

    fn check_values(&self, parsed: &ParsedTemplate) -> Result<(), String> {
        let expected = match &self.parsed {
            Some(source) => source.shown_values(),
            None => (0..self.values).collect(),
        };
        // `{$n} [plural value={$n} …/]` is two values, and either one shows the number.
        let substitutes = parsed.shown_values().difference(&expected).count();
        let dropped: Vec<_> = expected
            .difference(&parsed.used_values())
            .map(|index| format!("{{{index}}}"))
            .collect();
        if dropped.len() > substitutes {
            return Err(format!("it drops {}", dropped.join(" and ")));
        }
        Ok(())
    }

    /// A plural needs the forms of its language, and a `select` the cases that the source has.
    fn missing_cases(&self, marker: &MarkupSpan, source: &ParsedTemplate) -> Option<String> {
        let mut needed: Vec<&str> = match Plurals::for_marker(&marker.name, self.language) {
            Some(plurals) => plurals.required_categories().collect(),
            None => source
                .replacements()
                .find(|original| {
                    original.name == "select" && original.selector() == marker.selector()
                })?
                .cases()
                .map(|(case, _)| case)
                .collect(),
        };
        needed.retain(|case| marker.property(case).is_none());
        (!needed.is_empty()).then(|| {
            let missing = needed.join("` or `");
            let name = &marker.name;
            format!("has no `{missing}` in `[{name}`, so for those the source line is shown")
        })
    }
}

/// `text` with every placeholder in ASCII, and nothing else changed.
fn narrow_placeholders(text: &str) -> String {
    let digit = |c: char| match c {
        '0'..='9' => Some(c),
        '０'..='９' => char::from_digit(u32::from(c) - u32::from('０'), 10),
        _ => None,
    };
    let mut narrow = String::with_capacity(text.len());
    let mut rest = text;
    while let Some(c) = rest.chars().next() {
        rest = &rest[c.len_utf8()..];
        if matches!(c, '{' | '｛')
            && rest.starts_with(|c| digit(c).is_some())
            && let after_digits = rest.trim_start_matches(|c| digit(c).is_some())
            && let Some(after) = after_digits.strip_prefix(['}', '｝'])
        {
            narrow.push('{');
            narrow.extend(rest.chars().map_while(digit));
            narrow.push('}');
            rest = after;
        } else {
            narrow.push(c);
        }
    }
    narrow
}
