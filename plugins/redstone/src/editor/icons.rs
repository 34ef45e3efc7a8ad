//! Pictures for the palette, drawn from the same models as the blocks.

use bevy::prelude::*;

use crate::{
    Block, BlockCatalog, BlockCell, BlockState, MAX_POWER,
    block::model::{Brush, Detail, Quad, Quads, Skin, item_paint},
    view::atlas,
};

/// Twice the size that it is shown at, which smooths its edges.
const SIZE: i32 = 52;

pub(super) fn icon(cell: BlockCell, catalog: &BlockCatalog) -> Image {
    let is_lit = cell.state.active || cell.block.icon_is_lit();
    let cell = cell.with_state(BlockState::powered(MAX_POWER).with_active(is_lit));
    let mut quads = Quads::default();
    let brush = &mut Brush::new(&mut quads, Vec3::ZERO);
    cell.draw(
        brush,
        Skin::new(cell.block, &catalog.java_state(cell)),
        Detail::Full,
    );
    photograph(&quads)
}

/// The block that the item places, or else a bar of its color.
pub(super) fn item_icon(name: &str) -> Image {
    let mut catalog = BlockCatalog::default();
    let block = if name == "redstone" {
        "redstone_wire"
    } else {
        name
    };
    match catalog.parse(block) {
        Ok(cell) if cell.block != Block::Air => icon(cell, &catalog),
        _ => {
            let mut quads = Quads::default();
            Brush::new(&mut quads, Vec3::ZERO).cuboid([0; 3], [11, 4, 6], item_paint(name));
            photograph(&quads)
        }
    }
}

fn photograph(quads: &Quads) -> Image {
    let eye = Quat::from_rotation_x(0.6) * Quat::from_rotation_y(-0.7);
    let all = || quads.opaque.iter().chain(&quads.translucent);
    let seen = || {
        all()
            .flat_map(|quad| quad.corners)
            .map(|corner| eye * corner)
    };
    let low = seen().fold(Vec3::MAX, Vec3::min);
    let high = seen().fold(Vec3::MIN, Vec3::max);
    let scale = SIZE as f32 / (high - low).xy().max_element().max(0.8);
    let to_pixels = |corner: Vec3| {
        let centred = (eye * corner - low.midpoint(high)) * scale;
        centred * Vec3::new(1.0, -1.0, 1.0) + SIZE as f32 / 2.0
    };
    let projected: Vec<_> = all()
        .map(|quad| (quad, quad.corners.map(to_pixels)))
        .collect();

    let mut image = atlas::blank_image(IVec2::splat(SIZE));
    let pixels = atlas::grid(IVec2::splat(SIZE)).map(|at| shade(&projected, at.as_vec2() + 0.5));
    image.data = Some(pixels.flat_map(atlas::srgb_bytes).collect());
    image
}

/// Blends every quad that covers the pixel, from the back to the front.
fn shade(quads: &[(&Quad, [Vec3; 4])], pixel: Vec2) -> Vec4 {
    let mut layers = Vec::new();
    for (quad, corners) in quads {
        let mut triangles = [[0, 1, 2], [0, 2, 3]].into_iter();
        layers.extend(triangles.find_map(|triangle| {
            let [a, b, c] = triangle.map(|index| corners[index]);
            let weights = Mat3::from_cols(a.with_z(1.0), b.with_z(1.0), c.with_z(1.0));
            // With y running down, a triangle that faces us runs clockwise.
            if weights.determinant() > -0.01 {
                return None;
            }
            let weights = weights.inverse() * pixel.extend(1.0);
            let uv = (0..3).map(|i| quad.uvs[triangle[i]] * weights[i]).sum();
            let depth = weights.dot(Vec3::new(a.z, b.z, c.z));
            (weights.min_element() >= 0.0).then(|| (depth, quad.colors[0] * quad.tile.sample(uv)))
        }));
    }
    layers.sort_by(|a, b| a.0.total_cmp(&b.0));
    let blended = layers.into_iter().fold(Vec4::ZERO, |below, (_, above)| {
        below.lerp(above.with_w(1.0), above.w)
    });
    (blended / blended.w.max(f32::EPSILON)).with_w(blended.w)
}

#[cfg(test)]
mod tests {
    use bevy::platform::collections::HashSet;

    use super::*;
    use crate::editor::PALETTE;

    #[test]
    fn every_slot_has_a_picture_of_its_own() {
        let mut catalog = BlockCatalog::default();
        let mut pictures = HashSet::new();
        for slot in PALETTE.iter() {
            let pixels = icon(slot.cell(&mut catalog), &catalog).data.unwrap();
            let covered = pixels.chunks(4).filter(|pixel| pixel[3] > 0).count();
            assert!(covered > 300, "{} covers {covered} pixels", slot.label);
            assert!(pictures.insert(pixels), "{} looks like another", slot.label);
        }
    }
}
