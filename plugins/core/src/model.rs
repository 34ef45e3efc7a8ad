//! What snapshots are made of, in plain Rust.

mod checksum;
mod heap_size;
mod shared_map;

pub use checksum::{Checksum, Checksummer};
pub use heap_size::allocation_of;
pub use shared_map::SharedMap;
