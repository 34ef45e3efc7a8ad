//! What repeaters and comparators share.

use crate::block::{
    Facing,
    model::{Brush, Detail, Paint, Tile},
};

/// Draws the plate, with an arrow towards the output.
pub(super) fn draw_base(brush: &mut Brush, rgb: u32, power: u8, detail: Detail) {
    let sides = match detail {
        Detail::Full => &Facing::ALL[..],
        Detail::Coarse => &[Facing::Up],
    };
    brush.sides([0; 3], [16, 2, 16], sides, Paint::new(Tile::Block, rgb));
    let arrow = [[8.0, 0.5], [2.5, 7.0], [8.0, 5.5], [13.5, 7.0]];
    brush.decal(arrow, 2.3, Paint::signal(power));
}
