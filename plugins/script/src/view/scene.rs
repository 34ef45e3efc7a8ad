#[cfg(feature = "audio")]
pub(super) mod audio;
pub(super) mod bit_depth;
pub(super) mod missing_media;
pub(super) mod pictures;
pub(super) mod transition;
