//! Pictures for the palette, drawn from the same models as the blocks.

use bevy::prelude::*;

use crate::{
    Aim, BlockCatalog, BlockState, DyeColor, Facing, Heading, ItemStack, LooseBlock, MAX_POWER,
    block::{
        model::{Brush, Detail, Quad, Quads, Skin, item_paint},
        named_state::NamedState,
    },
    files::mapping::block_names,
    view::atlas,
};

/// Twice the size that it is shown at, which smooths its edges.
const SIZE: i32 = 52;

impl LooseBlock {
    /// A picture of it, 52 pixels square, in sRGB with straight alpha. It is drawn on each call.
    pub fn icon(&self) -> Image {
        let mut catalog = BlockCatalog::default();
        let aims = [Facing::Up, Facing::Down].map(|side| Aim::new(side, Heading::North));
        let mut cells = aims.into_iter().map(|aim| self.to_cell(&mut catalog, aim));
        let cell = cells.find_map(|cell| cell).unwrap_or_default();
        let is_lit = cell.state.active || cell.block.icon_is_lit();
        let cell = cell.with_state(BlockState::powered(MAX_POWER).with_active(is_lit));
        let mut quads = Quads::default();
        let skin = Skin::new(cell.block, &catalog.java_state(cell));
        cell.draw(&mut Brush::new(&mut quads, Vec3::ZERO), skin, Detail::Full);
        // Only its place in the cell tells an upper slab from a lower one.
        let frame = [Vec3::ZERO, Vec3::Y, Vec3::ONE, Vec3::X + Vec3::Z];
        let is_slab = self.name().ends_with("_slab");
        photograph(&quads, if is_slab { &frame } else { &[] })
    }
}

impl ItemStack {
    /// The [icon](LooseBlock::icon) of the block that it places, or else a bar of its color.
    pub fn icon(&self) -> Image {
        let name = self.name();
        let block = if name == "redstone" {
            "redstone_wire"
        } else {
            name
        };
        if block_names().any(|it| it == block) {
            return LooseBlock::new(NamedState::new(block)).icon();
        }
        let mut quads = Quads::default();
        Brush::new(&mut quads, Vec3::ZERO).cuboid([0; 3], [11, 4, 6], item_paint(name));
        photograph(&quads, &[])
    }
}

impl From<DyeColor> for Color {
    /// The color that blocks with this dye are drawn in.
    fn from(dye: DyeColor) -> Self {
        let paint = item_paint(&format!("{}_concrete", dye.name()));
        LinearRgba::from_vec4(paint.color).into()
    }
}

/// Half of a quad, as the picture has it.
struct Triangle<'a> {
    quad: &'a Quad,
    /// From a pixel to the weights of the corners.
    weights: Mat3,
    uvs: [Vec2; 3],
    depths: Vec3,
}

impl<'a> Triangle<'a> {
    /// `None` if it faces away.
    fn new(quad: &'a Quad, indices: [usize; 3], to_pixels: impl Fn(Vec3) -> Vec3) -> Option<Self> {
        let [a, b, c] = indices.map(|index| to_pixels(quad.corners[index]));
        let corners = Mat3::from_cols(a.with_z(1.0), b.with_z(1.0), c.with_z(1.0));
        // With y running down, a triangle that faces us runs clockwise.
        (corners.determinant() <= -0.01).then(|| Self {
            quad,
            weights: corners.inverse(),
            uvs: indices.map(|index| quad.uvs[index]),
            depths: Vec3::new(a.z, b.z, c.z),
        })
    }

    /// Its depth and color at the pixel, if it covers that.
    fn sample(&self, pixel: Vec2) -> Option<(f32, Vec4)> {
        let weights = self.weights * pixel.extend(1.0);
        (weights.min_element() >= 0.0).then(|| {
            let uv = (0..3)
                .map(|corner| self.uvs[corner] * weights[corner])
                .sum();
            let color = self.quad.colors[0] * self.quad.tile.sample(uv);
            (weights.dot(self.depths), color)
        })
    }
}

/// The picture is fitted to the quads, and to the `extra` points.
fn photograph(quads: &Quads, extra: &[Vec3]) -> Image {
    let eye = Quat::from_rotation_x(0.6) * Quat::from_rotation_y(-0.7);
    let all = || quads.opaque.iter().chain(&quads.translucent);
    let seen = || {
        all()
            .flat_map(|quad| quad.corners)
            .chain(extra.iter().copied())
            .map(|corner| eye * corner)
    };
    let low = seen().fold(Vec3::MAX, Vec3::min);
    let high = seen().fold(Vec3::MIN, Vec3::max);
    let scale = SIZE as f32 / (high - low).xy().max_element().max(0.8);
    let to_pixels = |corner: Vec3| {
        let centred = (eye * corner - low.midpoint(high)) * scale;
        centred * Vec3::new(1.0, -1.0, 1.0) + SIZE as f32 / 2.0
    };
    let halves = |quad| [[0, 1, 2], [0, 2, 3]].map(|it| Triangle::new(quad, it, to_pixels));
    let projected: Vec<_> = all().map(halves).collect();

    let mut image = atlas::blank_image(IVec2::splat(SIZE));
    let pixels = atlas::grid(IVec2::splat(SIZE)).map(|at| shade(&projected, at.as_vec2() + 0.5));
    image.data = Some(pixels.flat_map(atlas::srgb_bytes).collect());
    image
}

/// Blends every quad that covers the pixel, from the back to the front.
fn shade(quads: &[[Option<Triangle>; 2]], pixel: Vec2) -> Vec4 {
    let mut layers = Vec::new();
    for halves in quads {
        layers.extend(halves.iter().flatten().find_map(|it| it.sample(pixel)));
    }
    layers.sort_by(|a, b| a.0.total_cmp(&b.0));
    let blended = layers.into_iter().fold(Vec4::ZERO, |below, (_, above)| {
        below.lerp(above.with_w(1.0), above.w)
    });
    // Glass would be too faint to tell its color at this size.
    (blended / blended.w.max(f32::EPSILON)).with_w(blended.w.sqrt())
}

#[cfg(test)]
mod tests {
    use bevy::platform::collections::HashSet;

    use crate::editor::PALETTE;

    #[test]
    fn every_slot_has_a_picture_of_its_own() {
        let mut pictures = HashSet::new();
        for slot in PALETTE.iter() {
            let pixels = slot.block().icon().data.unwrap();
            let covered = pixels.chunks(4).filter(|pixel| pixel[3] > 0).count();
            assert!(covered > 300, "{} covers {covered} pixels", slot.label);
            assert!(pictures.insert(pixels), "{} looks like another", slot.label);
        }
    }
}
