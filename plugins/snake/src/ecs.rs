pub(crate) mod clock;
pub(crate) mod command;
pub(crate) mod events;
pub(crate) mod pilot;
pub(crate) mod scores;
pub(crate) mod session;
pub(crate) mod settings;
pub(crate) mod state;
