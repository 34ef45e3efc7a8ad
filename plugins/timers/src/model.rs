pub(crate) mod clock;
pub(crate) mod span;
pub(crate) mod table;
pub(crate) mod wheel;
