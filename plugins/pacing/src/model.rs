pub(crate) mod grid;
pub(crate) mod pacer;
pub(crate) mod precision;
pub(crate) mod rate;
