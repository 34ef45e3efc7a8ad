//! Changes that a user makes to a circuit, and can take back.

mod history;

pub use history::{BlockChange, EditHistory};
