//! Structure files of both editions, read into builds and written from them.

pub(crate) mod build;
pub(crate) mod catalog;
pub(crate) mod format;
pub(crate) mod mapping;
pub(crate) mod nbt;
