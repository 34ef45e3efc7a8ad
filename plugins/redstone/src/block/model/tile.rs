//! The patterns on the faces of blocks, which are computed so that the view needs no files.

use bevy::math::{FloatPow, IVec2, Vec2, Vec3, Vec4};

/// A pattern, which a quad's color tints.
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
    Grains,
    Water,
    Writing,
    Bricks,
    Weave,
    /// Fades out from the middle.
    Glow,
}

impl Tile {
    /// The length of a side, in pixels.
    pub(crate) const SIZE: i32 = 16;

    pub(crate) const ALL: [Self; 18] = [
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
        Self::Grains,
        Self::Water,
        Self::Writing,
        Self::Bricks,
        Self::Weave,
        Self::Glow,
    ];

    pub(crate) fn is_translucent(self) -> bool {
        matches!(self, Self::Glass | Self::Jelly | Self::Water | Self::Glow)
    }

    pub(crate) fn sample(self, uv: Vec2) -> Vec4 {
        self.pixel((uv * Self::SIZE as f32).as_ivec2())
    }

    /// In linear color.
    pub(crate) fn pixel(self, at: IVec2) -> Vec4 {
        let at = at.clamp(IVec2::ZERO, IVec2::splat(Self::SIZE - 1));
        let IVec2 { x, y } = at;
        let inset = at.min(Self::SIZE - 1 - at);
        let ring = inset.min_element();
        let radius = (at.as_vec2() - 7.5).length();
        let grain = 1.0 - ((x * 7 + y * 13 + x * y * 5) % 11) as f32 * 0.007;
        let grey = |shade: f32| Vec3::splat(shade).extend(1.0);
        match self {
            Self::Flat => Vec4::ONE,
            Self::Glow => Vec3::ONE.extend((1.0 - radius / 7.5).max(0.0).squared()),
            Self::Glass if ring == 0 => Vec3::ONE.extend(0.55),
            Self::Glass if x + y == 8 && ring > 2 => Vec3::ONE.extend(0.45),
            Self::Glass => Vec3::ONE.extend(0.1),
            Self::Jelly => Vec3::ONE.extend(if ring == 0 || ring > 3 { 0.9 } else { 0.55 }),
            Self::Water if y % 5 == 2 && (x + y * 3) % 8 < 3 => Vec3::ONE.extend(0.8),
            Self::Water => Vec3::splat(0.7).extend(0.55),
            Self::Grains if ring > 0 => {
                grey(1.0 - ((x * x * 3 + y * y * 5 + x * y * 7 + x) % 13 / 4) as f32 * 0.09)
            }
            Self::Lamp if ring == 0 || inset.x == 5 || inset.y == 5 => {
                Vec4::new(0.42, 0.27, 0.16, 1.0)
            }
            Self::Lamp => grey(1.0 - radius * 0.025),
            _ if ring == 0 => grey(0.72),
            Self::Writing if matches!((y, x), (4 | 5, 3..=6 | 8..=12) | (10 | 11, 4..=8 | 10 | 11)) => {
                grey(0.1)
            }
            Self::Bricks if y == 7 || x == 4 + 7 * (y / 8) => grey(0.62),
            Self::Weave if (x + y) % 4 < 2 && y % 2 == 0 => grey(0.86),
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
