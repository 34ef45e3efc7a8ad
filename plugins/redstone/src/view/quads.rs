//! Coloured quads, and a brush that paints boxes with them.

use std::f32::consts::FRAC_PI_2;

use bevy::{
    asset::RenderAssetUsages,
    math::Affine3A,
    mesh::{Indices, MeshVertexAttribute, PrimitiveTopology, VertexAttributeValues, VertexFormat},
    prelude::*,
};

use super::atlas::Tile;
use crate::Facing;

/// Models are measured in sixteenths of a block.
pub(crate) const PIXELS: f32 = 16.0;

/// How a surface looks.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Paint {
    pub tile: Tile,
    /// Linear, with alpha.
    pub colour: Vec4,
    /// Whether it is equally bright from every side.
    pub glows: bool,
}

impl Paint {
    pub(crate) fn new(tile: Tile, rgb: u32) -> Self {
        let [_, red, green, blue] = rgb.to_be_bytes();
        Self {
            tile,
            colour: Color::srgb_u8(red, green, blue).to_linear().to_vec4(),
            glows: false,
        }
    }

    pub(crate) fn on(self, tile: Tile) -> Self {
        Self { tile, ..self }
    }

    pub(crate) fn glowing(self, glows: bool) -> Self {
        Self { glows, ..self }
    }

    pub(crate) fn faded(self, alpha: f32) -> Self {
        let colour = self.colour.with_w(alpha);
        Self { colour, ..self }
    }

    pub(crate) fn is_translucent(self) -> bool {
        self.tile.is_translucent() || self.colour.w < 1.0
    }
}

/// Corners run anticlockwise as seen from outside.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Quad {
    pub corners: [Vec3; 4],
    pub uvs: [Vec2; 4],
    pub colours: [Vec4; 4],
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

    pub(crate) fn cuboid(&mut self, low: [i8; 3], high: [i8; 3], paint: Paint) {
        self.sides(low, high, &Facing::ALL, paint);
    }

    /// A box whose underside is never seen.
    pub(crate) fn stand(&mut self, low: [i8; 3], high: [i8; 3], paint: Paint) {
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
        light: [f32; 4],
    ) {
        let units = side_corners(side).map(IVec3::as_vec3);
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
        let daylight = (normal * normal).dot(Vec3::new(0.44, from_sky, 0.64));
        let quad = Quad {
            corners: corners.map(|corner| self.transform.transform_point3(corner)),
            uvs,
            colours: light.map(|light| match paint.glows {
                true => paint.colour,
                false => paint.colour * Vec3::splat(light * daylight).extend(1.0),
            }),
            tile: paint.tile,
        };
        match paint.is_translucent() {
            true => self.quads.translucent.push(quad),
            false => self.quads.opaque.push(quad),
        }
    }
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
    match outwards.element_sum() > 0 {
        true => [first, first + across, first + across + along, first + along],
        false => [first, first + along, first + across + along, first + across],
    }
}

pub(crate) fn to_mesh(quads: &[Quad]) -> Mesh {
    // Large builds have millions of vertices, and half of the usual precision is plenty.
    const UV: MeshVertexAttribute = MeshVertexAttribute {
        format: VertexFormat::Unorm16x2,
        ..Mesh::ATTRIBUTE_UV_0
    };
    const COLOUR: MeshVertexAttribute = MeshVertexAttribute {
        format: VertexFormat::Unorm16x4,
        ..Mesh::ATTRIBUTE_COLOR
    };
    let unit = f32::from(u16::MAX);
    let positions = Vec::from_iter(quads.iter().flat_map(|quad| quad.corners));
    let uvs = (quads.iter())
        .flat_map(|quad| {
            quad.uvs
                .map(|uv| (quad.tile.atlas_uv(uv) * unit).as_u16vec2())
        })
        .map(<[u16; 2]>::from);
    let colours = (quads.iter().flat_map(|quad| quad.colours))
        .map(|colour| (colour * unit).as_u16vec4().to_array());
    let indices = (0..quads.len() as u32).flat_map(|i| [0, 1, 2, 0, 2, 3].map(|j| 4 * i + j));

    Mesh::new(
        PrimitiveTopology::TriangleList,
        RenderAssetUsages::RENDER_WORLD,
    )
    .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions)
    .with_inserted_attribute(UV, VertexAttributeValues::Unorm16x2(uvs.collect()))
    .with_inserted_attribute(COLOUR, VertexAttributeValues::Unorm16x4(colours.collect()))
    .with_inserted_indices(Indices::U32(indices.collect()))
}
