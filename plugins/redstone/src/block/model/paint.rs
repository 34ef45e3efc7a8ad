//! The color and pattern of a surface.

use bevy::math::{Vec3, Vec4, ops};

use super::tile::Tile;
use crate::MAX_POWER;

pub(crate) const WOOD: u32 = 0xa88652;
pub(crate) const COBBLESTONE: u32 = 0x64676d;
pub(crate) const SLIME: u32 = 0x78d060;

/// How a surface looks.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Paint {
    pub tile: Tile,
    /// Linear, with alpha.
    pub color: Vec4,
    /// Whether it is equally bright from every side.
    pub glows: bool,
}

impl Paint {
    /// `rgb` is in sRGB, as `0xRRGGBB`.
    pub(crate) fn new(tile: Tile, rgb: u32) -> Self {
        let [_, red, green, blue] = rgb.to_be_bytes();
        Self {
            tile,
            color: Vec3::from_array([red, green, blue].map(srgb_to_linear)).extend(1.0),
            glows: false,
        }
    }

    /// Glows in one color while it is lit, and has another while it is not.
    pub(crate) fn light(tile: Tile, is_lit: bool, lit_rgb: u32, unlit_rgb: u32) -> Self {
        let rgb = if is_lit { lit_rgb } else { unlit_rgb };
        Self::new(tile, rgb).glowing(is_lit)
    }

    /// Dark red without power, and from red to a glowing orange-red with it.
    pub(crate) fn signal(power: u8) -> Self {
        if power == 0 {
            return Self::new(Tile::Flat, 0x5a1418);
        }
        let weak = Self::new(Tile::Flat, 0x9c1a14);
        let strong = Self::new(Tile::Flat, 0xff3b1f);
        let strength = f32::from(power) / f32::from(MAX_POWER);
        let color = weak.color.lerp(strong.color, strength * strength);
        Self { color, ..strong }.glowing(true)
    }

    /// The translucent glow around a signal.
    pub(crate) fn halo(power: u8) -> Self {
        let strength = f32::from(power) / f32::from(MAX_POWER);
        Self::new(Tile::Glow, 0xff4a1a)
            .glowing(true)
            .with_alpha(0.15 + 0.6 * strength)
    }

    pub(crate) fn with_tile(self, tile: Tile) -> Self {
        Self { tile, ..self }
    }

    pub(crate) fn glowing(self, glows: bool) -> Self {
        Self { glows, ..self }
    }

    /// With only that share of its light.
    pub(crate) fn shaded(self, light: f32) -> Self {
        let color = self.color * Vec3::splat(light).extend(1.0);
        Self { color, ..self }
    }

    pub(crate) fn with_alpha(self, alpha: f32) -> Self {
        let color = self.color.with_w(alpha);
        Self { color, ..self }
    }

    pub(crate) fn is_translucent(self) -> bool {
        self.tile.is_translucent() || self.color.w < 1.0
    }
}

/// `bevy::color` does this too, but is not among the features that a headless app needs.
fn srgb_to_linear(channel: u8) -> f32 {
    let value = f32::from(channel) / 255.0;
    if value <= 0.04045 {
        value / 12.92
    } else {
        ops::powf((value + 0.055) / 1.055, 2.4)
    }
}
