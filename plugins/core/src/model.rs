//! What snapshots are made of, in plain Rust.

mod checksum;
mod shared_map;

pub use checksum::{Checksum, Checksummer};
pub use shared_map::SharedMap;
