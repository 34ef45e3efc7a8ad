//! Pictures, transitions and sound. Read `pictures.rs` first.
//!
//! To add a transition, map its kind to an effect in `transition.rs`. A new shape of mask also goes
//! in `material.rs` and its shader.

#[cfg(feature = "audio")]
mod audio;
mod bit_depth;
mod material;
mod missing_media;
mod pictures;
mod transition;

#[cfg(feature = "audio")]
pub(super) use audio::audio_systems;
use bevy::prelude::*;
pub use missing_media::MediaMissing;
pub(super) use missing_media::ReportedMedia;
pub(super) use pictures::{SceneView, update_materials};
pub(super) use transition::{SceneryNodes, update_transition};

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(material::plugin);
    #[cfg(feature = "audio")]
    app.add_plugins(audio::plugin);
}
