//! The texts of lines, menu items and commands, and their ids.

use std::sync::Arc;

use super::{
    Program,
    ids::{IdVec, StatementId, TextId},
};
use crate::{
    source::{GeneratedNames, Span},
    text::TextStyle,
};

/// The id of each text of a program.
pub(crate) type LineIds = Arc<IdVec<TextId, Box<str>>>;

#[derive(Debug, Default)]
pub(crate) struct Text {
    /// In [`Program::templates`]: the text with `{0}`, `{1}`, … for its values.
    pub template: Span,
    pub values: u8,
    pub style: TextStyle,
    pub statement: StatementId,
    /// In the file: the tags, with their `#`.
    pub tags: Span,
    /// In the file: what follows `#line:` or `#shadow:`.
    pub id: Span,
    /// Whether it borrows the translation of the line with its id.
    pub is_shadow: bool,
    /// Whether a menu follows at once.
    pub leads_to_menu: bool,
}

impl Program {
    pub(crate) fn text(&self, text: TextId) -> &Text {
        &self.texts[text]
    }

    pub(crate) fn template(&self, text: TextId) -> &str {
        self.text(text).template.of(&self.templates)
    }

    /// The texts that a string table has a row for.
    pub(crate) fn translatable_texts(&self) -> impl Iterator<Item = TextId> {
        self.texts
            .iter_with_ids()
            .filter(|(_, text)| text.style != TextStyle::Command && !text.is_shadow)
            .map(|(id, _)| id)
    }

    /// The id that the writer gave to this statement's text, without `line:`.
    pub(crate) fn written_id(&self, statement: StatementId) -> Option<&str> {
        let text = self.text(self.statement(statement).text?);
        (!text.id.is_empty() && !text.is_shadow).then(|| text.id.of(&self.file_of(statement).text))
    }

    /// The written id, or one made of the section and the words. Duplicates in a section are
    /// numbered, so an edit can pass such an id to another line: only a `Matching` tells lines
    /// apart across edits.
    pub(crate) fn line_id(&self, text: TextId) -> &str {
        &self.line_ids()[text]
    }

    pub(crate) fn line_ids(&self) -> &LineIds {
        self.line_ids.get_or_init(|| {
            let mut names = GeneratedNames::default();
            let ids = self.texts.map(|text| {
                if text.id.is_empty() {
                    let section = self.section(self.statement(text.statement).section);
                    let name = names.generate(&section.name, text.template.of(&self.templates));
                    format!("line:{name}").into()
                } else {
                    let written = text.id.of(&self.file_of(text.statement).text);
                    format!("line:{written}").into()
                }
            });
            Arc::new(ids)
        })
    }

    pub(crate) fn tags(&self, text: TextId) -> impl Iterator<Item = &str> {
        let text = self.text(text);
        let written = text.tags.of(&self.file_of(text.statement).text);
        written
            .split('#')
            .map(str::trim)
            .filter(|tag| !tag.is_empty() && !tag.starts_with("line:"))
            .chain(text.leads_to_menu.then_some("lastline"))
    }
}
