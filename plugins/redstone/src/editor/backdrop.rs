//! The dusk behind the editor's circuit.

use bevy::{
    camera::Exposure,
    image::ImageSampler,
    light::Skybox,
    prelude::*,
    render::render_resource::{TextureViewDescriptor, TextureViewDimension},
};

use super::camera::EditorCamera;
use crate::view::atlas;

/// By the sine of the height above the horizon. They are dark, so that live dust glows.
const SKY: [(f32, Srgba); 6] = [
    (-1.0, Srgba::rgb(0.055, 0.065, 0.092)),
    (-0.6, Srgba::rgb(0.075, 0.09, 0.13)),
    (-0.2, Srgba::rgb(0.115, 0.14, 0.2)),
    (0.0, Srgba::rgb(0.19, 0.225, 0.31)),
    (0.25, Srgba::rgb(0.11, 0.14, 0.225)),
    (1.0, Srgba::rgb(0.055, 0.07, 0.13)),
];
/// Of a side of the cube map, in pixels.
const SIZE: i32 = 32;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(add_backdrop);
}

/// A camera that comes with a skybox keeps that.
fn add_backdrop(
    added: On<Add, EditorCamera>,
    mut commands: Commands,
    mut images: ResMut<Assets<Image>>,
) {
    commands.entity(added.entity).insert_if_new(Skybox {
        image: Some(images.add(cube_map())),
        brightness: Exposure::default().exposure().recip(),
        ..default()
    });
}

fn cube_map() -> Image {
    let pixels = (0..6).flat_map(|face| {
        atlas::grid(IVec2::splat(SIZE)).map(move |pixel| {
            let on_face = (pixel.as_vec2() + 0.5) / SIZE as f32 * 2.0 - 1.0;
            let up = match face {
                2 => 1.0,
                3 => -1.0,
                _ => -on_face.y,
            };
            color_at(up / on_face.extend(1.0).length())
        })
    });
    let mut image = atlas::blank_image(IVec2::splat(SIZE));
    image.data = Some(pixels.flat_map(ColorToPacked::to_u8_array).collect());
    image.texture_descriptor.size.depth_or_array_layers = 6;
    image.texture_view_descriptor = Some(TextureViewDescriptor {
        dimension: Some(TextureViewDimension::Cube),
        ..default()
    });
    image.sampler = ImageSampler::linear();
    image
}

fn color_at(height: f32) -> Srgba {
    let above = SKY.partition_point(|&(at, _)| at < height);
    let above = above.clamp(1, SKY.len() - 1);
    let [(low, below), (high, above)] = [SKY[above - 1], SKY[above]];
    below.mix(&above, (height - low) / (high - low))
}
