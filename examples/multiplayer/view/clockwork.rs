//! The redstone clock, beside the board.

use bevy::{
    camera::{RenderTarget, ScalingMode},
    core_pipeline::tonemapping::Tonemapping,
    prelude::*,
    render::render_resource::TextureFormat,
};
use example_common::{palette, widgets::label};

use super::style;
use crate::game::clockwork::CENTER;

const CAPTION: &str = "Each piston holds up the gates of its colour.";

/// The card's [`ViewportNode`] gives the picture its size.
pub fn camera(images: &mut Assets<Image>) -> impl Bundle + use<> {
    let picture = Image::new_target_texture(1, 1, TextureFormat::Rgba8UnormSrgb, None);
    let eye = CENTER + Vec3::new(9.0, 20.0, 14.0);
    (
        Camera3d::default(),
        Camera {
            order: -1,
            clear_color: palette::SURFACE.into(),
            ..default()
        },
        RenderTarget::from(images.add(picture)),
        Tonemapping::None,
        Transform::from_translation(eye).looking_at(CENTER, Vec3::Y),
        Projection::from(OrthographicProjection {
            scaling_mode: ScalingMode::AutoMin {
                min_width: 10.0,
                min_height: 9.5,
            },
            ..OrthographicProjection::default_3d()
        }),
    )
}

pub fn card(camera: Entity) -> impl Bundle {
    let picture = Node {
        flex_grow: 1.0,
        ..default()
    };
    (
        style::card(style::column()),
        children![
            label("The gate clock", 20.0, palette::TEXT),
            (picture, ViewportNode::new(camera)),
            label(CAPTION, 15.0, palette::MUTED),
        ],
    )
}
