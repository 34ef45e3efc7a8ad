//! Colored quads, and a brush that paints boxes with them.

use std::f32::consts::FRAC_PI_2;

use bevy::math::{Affine3A, IVec3, Quat, Vec2, Vec3, Vec3Swizzles, Vec4};

use super::{paint::Paint, tile::Tile};
use crate::Facing;

/// Models are measured in sixteenths of a block.
pub(crate) const PIXELS: f32 = 16.0;

/// Corners run anticlockwise as seen from outside.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Quad {
    pub corners: [Vec3; 4],
    pub uvs: [Vec2; 4],
    pub colors: [Vec4; 4],
    pub tile: Tile,
}

/// Translucent quads are kept apart, to be drawn after the rest.
#[derive(Debug, Default)]
pub(crate) struct Quads {
    pub opaque: Vec<Quad>,
    pub translucent: Vec<Quad>,
}

/// Paints in the space of one block, in [`PIXELS`]. A model faces north and stands on the floor.
pub(crate) struct Brush<'a> {
    quads: &'a mut Quads,
    transform: Affine3A,
}

impl<'a> Brush<'a> {
    /// For the block whose lowest corner is at `corner`.
    pub(crate) fn new(quads: &'a mut Quads, corner: Vec3) -> Self {
        let scale = Vec3::splat(PIXELS.recip());
        let transform = Affine3A::from_scale_rotation_translation(scale, Quat::IDENTITY, corner);
        Self { quads, transform }
    }

    pub(crate) fn pivoted(&mut self, pivot: [i8; 3], rotation: Quat) -> Brush<'_> {
        let pivot = point(pivot);
        let turn = Affine3A::from_rotation_translation(rotation, pivot - rotation * pivot);
        Brush {
            quads: self.quads,
            transform: self.transform * turn,
        }
    }

    /// Turns the model's north to `facing`.
    pub(crate) fn facing(&mut self, facing: impl Into<Facing>) -> Brush<'_> {
        self.pivoted([8; 3], north_to(facing.into()))
    }

    /// Turns the model's floor to `support`.
    pub(crate) fn standing_on(&mut self, support: Facing) -> Brush<'_> {
        self.pivoted([8; 3], north_to(support) * north_to(Facing::Up))
    }

    /// Turns the model's top to each of the four sides around its north.
    pub(crate) fn each_flank(&mut self, mut draw: impl FnMut(&mut Brush)) {
        for turn in [0.0, 1.0, 2.0, 3.0] {
            draw(&mut self.pivoted([8; 3], Quat::from_rotation_z(turn * FRAC_PI_2)));
        }
    }

    pub(crate) fn cuboid(&mut self, low: [i8; 3], high: [i8; 3], paint: Paint) {
        self.sides(low, high, &Facing::ALL, paint);
    }

    /// A box whose underside is never seen.
    pub(crate) fn open_cuboid(&mut self, low: [i8; 3], high: [i8; 3], paint: Paint) {
        self.sides(low, high, &Facing::ALL[1..], paint);
    }

    pub(crate) fn sides(&mut self, low: [i8; 3], high: [i8; 3], sides: &[Facing], paint: Paint) {
        for &side in sides {
            self.side(point(low), point(high), side, paint, [1.0; 4]);
        }
    }

    /// One side of a box, with the light that reaches each of its [`side_corners`].
    pub(crate) fn side(
        &mut self,
        low: Vec3,
        high: Vec3,
        side: Facing,
        paint: Paint,
        mut light: [f32; 4],
    ) {
        let mut units = side_corners(side).map(IVec3::as_vec3);
        // A quad is split from its first corner to its third, and a shadow would run along the seam.
        if light[0] + light[2] < light[1] + light[3] {
            units.rotate_left(1);
            light.rotate_left(1);
        }
        let uvs = units.map(|unit| match side {
            Facing::Down | Facing::Up => unit.xz(),
            Facing::North | Facing::South => Vec2::new(unit.x, 1.0 - unit.y),
            Facing::West | Facing::East => Vec2::new(unit.z, 1.0 - unit.y),
        });
        let corners = units.map(|unit| low + unit * (high - low));
        self.quad(corners, uvs, side, paint, light);
    }

    /// A flat shape facing up, from its corners' x and z.
    pub(crate) fn decal(&mut self, corners: [[f32; 2]; 4], height: f32, paint: Paint) {
        let corners = corners.map(|[x, z]| Vec3::new(x, height, z));
        self.quad(corners, [Vec2::splat(0.5); 4], Facing::Up, paint, [1.0; 4]);
    }

    /// A strip facing up along z, from `north` to `south`, with the middle row of its tile across it.
    pub(crate) fn strip(
        &mut self,
        radius: f32,
        [north, south]: [f32; 2],
        height: f32,
        paint: Paint,
    ) {
        let corners = rect(8.0 - radius, north, 8.0 + radius, south);
        let corners = corners.map(|[x, z]| Vec3::new(x, height, z));
        let uvs = [0.0, 0.0, 1.0, 1.0].map(|across| Vec2::new(across, 0.5));
        self.quad(corners, uvs, Facing::Up, paint, [1.0; 4]);
    }

    /// Three squares through `center`, which look like a ball of light from any side.
    pub(crate) fn glow(&mut self, center: [i8; 3], radius: f32, paint: Paint) {
        for side in Facing::ALL {
            let reach = radius * (1.0 - side.offset().abs().as_vec3());
            self.side(
                point(center) - reach,
                point(center) + reach,
                side,
                paint,
                [1.0; 4],
            );
        }
    }

    fn quad(
        &mut self,
        corners: [Vec3; 4],
        uvs: [Vec2; 4],
        side: Facing,
        paint: Paint,
        light: [f32; 4],
    ) {
        let normal = self.transform.transform_vector3(side.offset().as_vec3()) * PIXELS;
        let from_sky = if normal.y > 0.0 { 1.0 } else { 0.3 };
        let daylight = (normal * normal).dot(Vec3::new(0.36, from_sky, 0.6));
        let quad = Quad {
            corners: corners.map(|corner| self.transform.transform_point3(corner)),
            uvs,
            colors: light.map(|light| {
                if paint.glows {
                    paint.color
                } else {
                    paint.color * Vec3::splat(light * daylight).extend(1.0)
                }
            }),
            tile: paint.tile,
        };
        if paint.is_translucent() {
            self.quads.translucent.push(quad);
        } else {
            self.quads.opaque.push(quad);
        }
    }
}

/// The corners of a rectangle, for [`Brush::decal`].
pub(crate) fn rect(west: f32, north: f32, east: f32, south: f32) -> [[f32; 2]; 4] {
    [[west, north], [west, south], [east, south], [east, north]]
}

fn point(pixels: [i8; 3]) -> Vec3 {
    Vec3::from_array(pixels.map(f32::from))
}

fn north_to(facing: Facing) -> Quat {
    match facing.heading() {
        Some(heading) => Quat::from_rotation_y(-FRAC_PI_2 * f32::from(heading as u8)),
        None => Quat::from_rotation_x(FRAC_PI_2 * facing.offset().y as f32),
    }
}

/// The corners of one side of the unit cube, anticlockwise as seen from outside.
pub(crate) fn side_corners(side: Facing) -> [IVec3; 4] {
    let outwards = side.offset();
    let (across, along) = (outwards.zxy().abs(), outwards.yzx().abs());
    let first = outwards.max(IVec3::ZERO);
    if outwards.element_sum() > 0 {
        [first, first + across, first + across + along, first + along]
    } else {
        [first, first + along, first + across + along, first + across]
    }
}
