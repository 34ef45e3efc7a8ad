//! Changes that a user makes to a circuit, and can take back.
//!
//! A [`Selection`] turns an [`EditCommand`] into a [`BulkEdit`], and the [`EditHistory`] carries
//! that out, with what follows from it for the blocks around.

mod bulk;
mod change;
mod clipboard;
mod command;
mod count;
mod draft;
mod error;
mod filling;
pub(crate) mod history;
pub(crate) mod movement;
#[cfg(feature = "view")]
pub(crate) mod net;
mod pattern;
mod selection;

pub use self::{
    bulk::BulkEdit,
    change::BlockChange,
    clipboard::{Clipboard, PasteAir},
    command::{CommandUsage, EditCommand, EditDirection, ParseCommandError, PastePlace, Transfer},
    error::EditError,
    history::{AppliedEdit, EditHistory},
    movement::BlockMove,
    pattern::{BlockFilter, BlockPattern},
    selection::{EditOutcome, Selection, Viewpoint},
};
