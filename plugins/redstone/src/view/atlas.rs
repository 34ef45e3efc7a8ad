//! The one texture, which is painted here so that the view needs no files.

use bevy::{
    asset::RenderAssetUsages,
    image::{ImageFilterMode, ImageSampler, ImageSamplerDescriptor},
    prelude::*,
    render::render_resource::{Extent3d, TextureDimension, TextureFormat},
};

const TILE_PIXELS: i32 = 16;
/// Each tile's edge is repeated this far, so that neither mipmaps nor multisampling reach the next.
const MARGIN: i32 = 8;
const SLOT_PIXELS: i32 = TILE_PIXELS + 2 * MARGIN;
const MIP_LEVELS: u32 = 5;

/// A pattern, which a quad's colour tints.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Tile {
    Flat,
    Block,
    Glass,
    Jelly,
    Planks,
    Hoops,
    Lamp,
    Rings,
    Face,
    Grille,
    Porthole,
    Panels,
}

impl Tile {
    const ALL: [Self; 12] = [
        Self::Flat,
        Self::Block,
        Self::Glass,
        Self::Jelly,
        Self::Planks,
        Self::Hoops,
        Self::Lamp,
        Self::Rings,
        Self::Face,
        Self::Grille,
        Self::Porthole,
        Self::Panels,
    ];

    pub(crate) fn is_translucent(self) -> bool {
        matches!(self, Self::Glass | Self::Jelly)
    }

    /// Where a point of this tile is in the atlas.
    pub(crate) fn atlas_uv(self, uv: Vec2) -> Vec2 {
        let in_slot = (uv * TILE_PIXELS as f32 + MARGIN as f32) / SLOT_PIXELS as f32;
        let slots = Self::ALL.len() as f32;
        Vec2::new((self as usize as f32 + in_slot.x) / slots, in_slot.y)
    }

    pub(crate) fn sample(self, uv: Vec2) -> Vec4 {
        self.pixel((uv * TILE_PIXELS as f32).as_ivec2())
    }

    /// In linear colour.
    fn pixel(self, at: IVec2) -> Vec4 {
        let at = at.clamp(IVec2::ZERO, IVec2::splat(TILE_PIXELS - 1));
        let IVec2 { x, y } = at;
        let inset = at.min(TILE_PIXELS - 1 - at);
        let ring = inset.min_element();
        let radius = (at.as_vec2() - 7.5).length();
        let grain = 1.0 - ((x * 7 + y * 13 + x * y * 5) % 11) as f32 * 0.007;
        let grey = |shade: f32| Vec3::splat(shade).extend(1.0);
        match self {
            Self::Flat => Vec4::ONE,
            Self::Glass if ring == 0 => Vec3::ONE.extend(0.55),
            Self::Glass if x + y == 8 && ring > 2 => Vec3::ONE.extend(0.45),
            Self::Glass => Vec3::ONE.extend(0.1),
            Self::Jelly => Vec3::ONE.extend(if ring == 0 || ring > 3 { 0.9 } else { 0.55 }),
            Self::Lamp if ring == 0 || inset.x == 5 || inset.y == 5 => {
                Vec4::new(0.42, 0.27, 0.16, 1.0)
            }
            Self::Lamp => grey(1.0 - radius * 0.025),
            _ if ring == 0 => grey(0.72),
            Self::Planks if y % 4 == 3 => grey(0.66),
            Self::Hoops if matches!(inset.y, 3 | 4) => Vec4::new(0.25, 0.35, 0.6, 1.0),
            Self::Hoops if x % 4 == 3 => grey(0.66),
            Self::Rings if (radius / 2.0) as i32 % 2 == 0 && radius < 7.0 => {
                Vec4::new(0.85, 0.04, 0.04, 1.0)
            }
            Self::Face if matches!((inset.x, y), (2..=5, 4..=6) | (3.., 10 | 11)) => grey(0.03),
            Self::Grille if ring > 1 && (x / 2 + y / 2) % 2 == 0 => grey(0.3),
            Self::Porthole if radius > 5.5 => Vec4::new(0.5, 0.22, 0.12, 1.0),
            Self::Panels if ring > 1 && inset.max_element() < 7 => grey(0.45),
            _ => grey(grain),
        }
    }
}

pub(crate) fn image() -> Image {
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
