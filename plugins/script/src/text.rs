//! The text of a line: templates, Yarn's markup, and plural forms.
//!
//! A [`template`] is filled with a line's values, then [`markup`] reads the result. [`analysis`]
//! reads a template without its values, for the lints and for checking translations.

mod analysis;
mod markup;
mod plural;
mod template;

pub use self::markup::MarkupSpan;
pub(crate) use self::{
    analysis::ParsedTemplate,
    markup::{MAX_GROWTH, MarkupError, MissingCase, ParsedText, Replacer, Speaker},
    plural::Plurals,
    template::{Piece, TextStyle, fill, pieces},
};
