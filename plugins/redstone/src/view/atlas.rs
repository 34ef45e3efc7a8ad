//! The one texture, which holds every [`Tile`] in a row.

use bevy::{
    asset::RenderAssetUsages,
    image::{ImageFilterMode, ImageSampler, ImageSamplerDescriptor},
    prelude::*,
    render::render_resource::{Extent3d, TextureDimension, TextureFormat},
};

use crate::block::model::Tile;

/// Each tile's edge is repeated this far, so that neither mipmaps nor multisampling reach the next.
const MARGIN: i32 = 8;
const SLOT_PIXELS: i32 = Tile::SIZE + 2 * MARGIN;
const MIP_LEVELS: u32 = 5;

/// Where a point of a tile is in the atlas.
pub(super) fn uv(tile: Tile, uv: Vec2) -> Vec2 {
    let in_slot = (uv * Tile::SIZE as f32 + MARGIN as f32) / SLOT_PIXELS as f32;
    let slots = Tile::ALL.len() as f32;
    Vec2::new((tile as usize as f32 + in_slot.x) / slots, in_slot.y)
}

pub(super) fn image() -> Image {
    let size = IVec2::new(SLOT_PIXELS * Tile::ALL.len() as i32, SLOT_PIXELS);
    let pixel = |at: IVec2| {
        let in_slot = IVec2::new(at.x % SLOT_PIXELS, at.y);
        Tile::ALL[(at.x / SLOT_PIXELS) as usize].pixel(in_slot - MARGIN)
    };
    let mut data = Vec::new();
    for scale in (0..MIP_LEVELS).map(|level| 1 << level) {
        for at in grid(size / scale) {
            let covered = grid(IVec2::splat(scale)).map(|offset| pixel(at * scale + offset));
            data.extend(srgb_bytes(covered.sum::<Vec4>() / (scale * scale) as f32));
        }
    }

    let mut image = blank_image(size);
    image.data = Some(data);
    image.texture_descriptor.mip_level_count = MIP_LEVELS;
    image.sampler = ImageSampler::Descriptor(ImageSamplerDescriptor {
        mag_filter: ImageFilterMode::Nearest,
        ..ImageSamplerDescriptor::linear()
    });
    image
}

/// An image of [`srgb_bytes`], with no data yet.
pub(crate) fn blank_image(size: IVec2) -> Image {
    let size = Extent3d {
        width: size.x as u32,
        height: size.y as u32,
        depth_or_array_layers: 1,
    };
    let (format, usage) = (TextureFormat::Rgba8UnormSrgb, RenderAssetUsages::default());
    Image::new_uninit(size, TextureDimension::D2, format, usage)
}

pub(crate) fn srgb_bytes(linear: Vec4) -> [u8; 4] {
    Srgba::from(LinearRgba::from_vec4(linear)).to_u8_array()
}

/// Row by row.
pub(crate) fn grid(size: IVec2) -> impl Iterator<Item = IVec2> {
    (0..size.y).flat_map(move |y| (0..size.x).map(move |x| IVec2::new(x, y)))
}
