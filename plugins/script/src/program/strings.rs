//! The texts of lines, menu items and commands, and their ids.

use std::sync::Arc;

use bevy::platform::collections::HashMap;

use super::Program;
use crate::source::{Span, hash_words};

/// The id of each text of a program.
pub(crate) type LineIds = Arc<Vec<Box<str>>>;

#[derive(Debug, Default)]
pub(crate) struct Text {
    /// In [`Program::templates`]: the text with `{0}`, `{1}`, … for its values.
    pub template: Span,
    pub values: u8,
    pub style: TextStyle,
    pub statement: u32,
    /// In the file: the tags, with their `#`.
    pub tags: Span,
    /// In the file: what follows `#line:` or `#shadow:`.
    pub id: Span,
    /// Whether it borrows the translation of the line with its id.
    pub is_shadow: bool,
    /// Whether a menu follows at once.
    pub leads_to_menu: bool,
}

/// How a template becomes a line.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum TextStyle {
    /// Shown as it is.
    #[default]
    Verbatim,
    /// Has markup. Values are plain text.
    Narration,
    /// As narration, and what precedes the first colon is the speaker.
    Speech,
    /// As speech, but values may hold markup and the colon too.
    Yarn,
    /// A host command, which is never shown or translated.
    Command,
}

impl Program {
    pub(crate) fn text(&self, text: u32) -> &Text {
        &self.texts[text as usize]
    }

    pub(crate) fn template(&self, text: u32) -> &str {
        self.text(text).template.of(&self.templates)
    }

    /// The texts that a string table has a row for.
    pub(crate) fn translatable_texts(&self) -> impl Iterator<Item = u32> {
        ((0..).zip(&self.texts))
            .filter(|(_, text)| text.style != TextStyle::Command && !text.is_shadow)
            .map(|(index, _)| index)
    }

    /// The id that the writer gave to this statement's text, without `line:`.
    pub(crate) fn written_id(&self, statement: u32) -> Option<&str> {
        let text = self.text(self.statement(statement).text?);
        (!text.id.is_empty() && !text.is_shadow).then(|| text.id.of(&self.file_of(statement).text))
    }

    /// The written id, or one made of the section and the words. Twins in a section are numbered, so
    /// an edit can pass such an id to another line: only a `Matching` tells lines apart across edits.
    pub(crate) fn line_id(&self, text: u32) -> &str {
        &self.line_ids()[text as usize]
    }

    pub(crate) fn line_ids(&self) -> &LineIds {
        self.line_ids.get_or_init(|| {
            let mut repeats = HashMap::<u64, u32>::default();
            let id = |(index, text): (u32, &Text)| {
                if !text.id.is_empty() {
                    let written = text.id.of(&self.file_of(text.statement).text);
                    return format!("line:{written}").into();
                }
                let section = &self.section(self.statement(text.statement).section).name;
                let hash = hash_words(hash_words(0, section), self.template(index));
                match repeats
                    .entry(hash)
                    .and_modify(|count| *count += 1)
                    .or_insert(1)
                {
                    1 => format!("line:{hash:016x}").into(),
                    nth => format!("line:{hash:016x}-{nth}").into(),
                }
            };
            Arc::new((0..).zip(&self.texts).map(id).collect())
        })
    }

    pub(crate) fn tags(&self, text: u32) -> impl Iterator<Item = &str> {
        let text = self.text(text);
        let written = text.tags.of(&self.file_of(text.statement).text);
        (written.split('#').map(str::trim))
            .filter(|tag| !tag.is_empty() && !tag.starts_with("line:"))
            .chain(text.leads_to_menu.then_some("lastline"))
    }
}
