//! What each block looks like.

use std::f32::consts::FRAC_PI_2;

use bevy::prelude::*;

use super::{
    atlas::Tile,
    quads::{Brush, Paint},
    skin::{Shape, Skin},
};
use crate::{Block, BlockCell, BlockState, ComparatorMode, Facing, Half, Heading, MAX_POWER};

const WOOD: u32 = 0xa88652;
const COBBLE: u32 = 0x64676d;
const SLIME: u32 = 0x78d060;

/// How much of a model is worth drawing.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Detail {
    Full,
    /// So far away that a block is a few pixels wide.
    Coarse,
}

/// The paint of a block that is a plain cube, and so can hide and be hidden by its neighbours.
pub(crate) fn cube_paint(cell: BlockCell, skin: Skin) -> Option<Paint> {
    let lit = cell.state.active;
    let light = |tile, on, off| Paint::new(tile, if lit { on } else { off }).glowing(lit);
    Some(match cell.block {
        Block::Inert(_) | Block::Container { .. } if skin.shape == Shape::Cube => skin.paint,
        Block::Lamp => light(Tile::Lamp, 0xffe9a8, 0x6e5238),
        Block::CopperBulb => light(Tile::Porthole, 0xffdf9a, 0x7a6a66),
        Block::RedstoneBlock => Paint::new(Tile::Panels, 0xf02a1c),
        Block::Target => Paint::new(Tile::Rings, 0xe6dccb),
        Block::NoteBlock { .. } => Paint::new(Tile::Grille, 0x96643f),
        Block::Source => light(Tile::Grille, 0x5fd38d, 0x2f6a47),
        Block::Sink => light(Tile::Grille, 0x7cc4ff, 0x2d5573),
        _ => return None,
    })
}

/// Draws a block as if it had no neighbours.
pub(crate) fn draw(brush: &mut Brush, cell: BlockCell, skin: Skin, detail: Detail) {
    let BlockCell { block, state, .. } = cell;
    if let Some(paint) = cube_paint(cell, skin) {
        return brush.cuboid([0; 3], [16; 3], paint);
    }
    match block {
        Block::Inert(_) | Block::Container { .. } => shape(brush, skin),
        Block::Dust => dust(brush, state.power, [Reach::Side; 4], detail),
        Block::DustDot => dust(brush, state.power, [Reach::None; 4], detail),
        Block::Torch { support } => torch(brush, support, state.power, detail),
        Block::Repeater { output, delay } => {
            repeater(&mut brush.facing(output), delay, state, detail);
        }
        Block::Comparator { output, mode } => {
            comparator(&mut brush.facing(output), mode, state.power, detail);
        }
        Block::Observer { watches } => observer(&mut brush.facing(watches), state.power),
        Block::Lever { support } => lever(&mut brush.standing_on(support), state.power),
        Block::Button { support, .. } => {
            let height = if state.active { 1 } else { 3 };
            let mut brush = brush.standing_on(support);
            brush.cuboid([5, 0, 6], [11, height, 10], skin.paint.on(Tile::Block));
            brush.decal(rect(4.0, 5.0, 12.0, 11.0), 0.3, signal(state.power));
        }
        Block::Plate(_) => {
            let height = if state.active { 1 } else { 2 };
            brush.stand([2, 0, 2], [14, height, 14], skin.paint);
            brush.decal(rect(1.0, 1.0, 15.0, 15.0), 0.3, signal(state.power));
        }
        Block::Door { facing, .. } => {
            let swing = Quat::from_rotation_y(if state.active { FRAC_PI_2 } else { 0.0 });
            let paint = skin.paint.on(Tile::Panels);
            (brush.facing(facing).pivoted([1, 0, 15], swing)).cuboid([0, 0, 14], [16; 3], paint);
        }
        Block::Trapdoor { facing, half } => {
            let (low, high) = match (state.active, half) {
                (true, _) => ([0, 0, 13], [16; 3]),
                (false, Half::Lower) => ([0; 3], [16, 3, 16]),
                (false, Half::Upper) => ([0, 13, 0], [16; 3]),
            };
            (brush.facing(facing)).cuboid(low, high, skin.paint.on(Tile::Panels));
        }
        Block::Gate { facing } => gate(&mut brush.facing(facing), state.active, skin.paint),
        Block::Piston { facing, sticky } => piston(&mut brush.facing(facing), sticky, state.active),
        Block::PistonHead { facing, sticky } => {
            let mut brush = brush.facing(facing);
            piston_face(&mut brush, sticky);
            brush.cuboid([6, 6, 4], [10, 10, 20], Paint::new(Tile::Block, WOOD));
        }
        _ => {}
    }
}

/// Dark red without power, and from red to a glowing orange-red with it.
fn signal(power: u8) -> Paint {
    if power == 0 {
        return Paint::new(Tile::Flat, 0x4d1216);
    }
    let (weak, mut paint) = (
        Paint::new(Tile::Flat, 0x9c1a14),
        Paint::new(Tile::Flat, 0xff3b1f),
    );
    let strength = f32::from(power) / f32::from(MAX_POWER);
    paint.colour = weak.colour.lerp(paint.colour, strength * strength);
    paint.glowing(true)
}

fn halo(power: u8) -> Paint {
    let strength = f32::from(power) / f32::from(MAX_POWER);
    (Paint::new(Tile::Flat, 0xff5a2a).glowing(true)).faded(0.05 + 0.3 * strength)
}

fn rect(west: f32, north: f32, east: f32, south: f32) -> [[f32; 2]; 4] {
    [[west, north], [west, south], [east, south], [east, north]]
}

/// How far dust goes towards one side.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reach {
    None,
    Side,
    UpTheWall,
}

/// `reach` is in the order of [`Heading::ALL`].
pub(crate) fn dust(brush: &mut Brush, power: u8, reach: [Reach; 4], detail: Detail) {
    let [north, east, south, west] = reach.map(|reach| reach != Reach::None);
    let mut layer = |radius: f32, height: f32, paint: Paint| {
        let (near, far) = (8.0 - radius, 8.0 + radius);
        let end = |reaches: bool, edge: f32, short: f32| if reaches { edge } else { short };
        let (top, bottom) = (end(north, 0.0, near), end(south, 16.0, far));
        let (left, right) = (end(west, 0.0, near), end(east, 16.0, far));
        // The strips must not overlap, or a translucent layer would be darker where they do.
        if north || south {
            brush.decal(rect(near, top, far, bottom), height, paint);
            for (from, to) in [(left, near), (far, right)]
                .into_iter()
                .filter(|(a, b)| a < b)
            {
                brush.decal(rect(from, near, to, far), height, paint);
            }
        } else {
            brush.decal(rect(left, near, right, far), height, paint);
        }
        for (heading, _) in
            (Heading::ALL.into_iter().zip(reach)).filter(|it| it.1 == Reach::UpTheWall)
        {
            let mut turned = brush.facing(heading);
            let mut wall = turned.standing_on(Facing::North);
            wall.decal(rect(near, -height, far, 16.0), height, paint);
        }
    };
    layer(1.75, 0.6, signal(power));
    if detail == Detail::Full {
        if power > 0 {
            layer(3.5, 0.3, halo(power));
        }
        if north != south || east != west || north == east {
            brush.decal(rect(5.0, 5.0, 11.0, 11.0), 0.7, signal(power));
        }
    }
}

fn torch(brush: &mut Brush, support: Facing, power: u8, detail: Detail) {
    let mut turned = brush.facing(support.heading().unwrap_or(Heading::North));
    let (foot, lean) = match support.heading() {
        Some(_) => ([8, 3, 0], 0.5),
        None => ([8, 0, 8], 0.0),
    };
    let mut brush = turned.pivoted(foot, Quat::from_rotation_x(lean));
    let [x, y, z] = foot;
    brush.cuboid([x - 2, y + 7, z - 2], [x + 2, y + 11, z + 2], signal(power));
    if detail == Detail::Full {
        brush.stand(
            [x - 1, y, z - 1],
            [x + 1, y + 7, z + 1],
            Paint::new(Tile::Flat, WOOD),
        );
        if power > 0 {
            brush.cuboid([x - 3, y + 6, z - 3], [x + 3, y + 12, z + 3], halo(power));
        }
    }
}

/// The plate of a repeater or a comparator, with an arrow towards its output.
fn diode(brush: &mut Brush, rgb: u32, power: u8, detail: Detail) {
    let sides = match detail {
        Detail::Full => &Facing::ALL[..],
        Detail::Coarse => &[Facing::Up],
    };
    brush.sides([0; 3], [16, 2, 16], sides, Paint::new(Tile::Block, rgb));
    let arrow = [[8.0, 0.5], [2.5, 7.0], [8.0, 5.5], [13.5, 7.0]];
    brush.decal(arrow, 2.3, signal(power));
}

fn repeater(brush: &mut Brush, delay: u8, state: BlockState, detail: Detail) {
    diode(brush, 0xb9bcc2, state.power, detail);
    if detail == Detail::Coarse {
        return;
    }
    brush.decal(rect(7.0, 5.0, 9.0, 16.0), 2.3, signal(state.power));
    // One rib for each step of delay.
    for z in (0..delay.min(4)).map(|step| 8.0 + 2.0 * f32::from(step)) {
        brush.decal(rect(3.5, z, 12.5, z + 1.1), 2.3, signal(state.power));
    }
    brush.stand([7, 2, 4], [9, 6, 6], signal(state.power));
    if state.locked {
        brush.stand([0, 2, 7], [16, 5, 10], Paint::new(Tile::Block, 0x30333a));
    }
}

fn comparator(brush: &mut Brush, mode: ComparatorMode, power: u8, detail: Detail) {
    diode(brush, 0xe4dfd2, power, detail);
    if detail == Detail::Coarse {
        return;
    }
    for x in [2, 11] {
        brush.stand([x, 2, 11], [x + 3, 7, 14], signal(power));
    }
    // As in the game, the front torch stands tall and lit for subtraction.
    let (height, paint) = match mode {
        ComparatorMode::Compare => (3, Paint::new(Tile::Flat, COBBLE)),
        ComparatorMode::Subtract => (6, Paint::new(Tile::Flat, 0xffb02e).glowing(true)),
    };
    brush.stand([7, 2, 6], [9, height, 8], paint);
}

fn observer(brush: &mut Brush, power: u8) {
    let body = Paint::new(Tile::Block, 0x53565e);
    let others = [
        Facing::Down,
        Facing::Up,
        Facing::South,
        Facing::West,
        Facing::East,
    ];
    brush.sides([0; 3], [16; 3], &others, body);
    brush.sides(
        [0; 3],
        [16; 3],
        &[Facing::North],
        Paint::new(Tile::Face, 0xb4b7bd),
    );
    let mut back = brush.standing_on(Facing::North);
    back.decal(rect(5.0, 5.0, 11.0, 11.0), 16.2, signal(power));
    // On each flank, an arrow shows which way the pulse goes.
    for turn in [0.0, 1.0, 2.0, 3.0] {
        let arrow = [[8.0, 14.0], [13.0, 4.0], [8.0, 7.0], [3.0, 4.0]];
        let mut flank = brush.pivoted([8; 3], Quat::from_rotation_z(turn * FRAC_PI_2));
        let paint = Paint::new(Tile::Flat, 0xb4b7bd);
        flank.decal(arrow, 16.2, if power > 0 { signal(power) } else { paint });
    }
}

fn lever(brush: &mut Brush, power: u8) {
    brush.cuboid([4, 0, 3], [12, 3, 13], Paint::new(Tile::Block, COBBLE));
    // On a wall, on is down.
    let lean = if power > 0 { 0.7 } else { -0.7 };
    let mut handle = brush.pivoted([8, 1, 8], Quat::from_rotation_x(lean));
    handle.stand([7, 1, 7], [9, 9, 9], Paint::new(Tile::Flat, 0xd8b678));
    handle.cuboid([6, 8, 6], [10, 12, 10], signal(power));
}

fn gate(brush: &mut Brush, open: bool, paint: Paint) {
    let paint = paint.on(Tile::Block);
    for heading in [Heading::North, Heading::South] {
        let mut leaf = brush.facing(heading);
        leaf.cuboid([0, 2, 7], [2, 16, 9], paint);
        let turn = if heading == Heading::North { 1.0 } else { -1.0 };
        let swing = Quat::from_rotation_y(if open { turn * FRAC_PI_2 } else { 0.0 });
        for y in [5, 11] {
            (leaf.pivoted([1, 0, 8], swing)).cuboid([2, y, 7], [8, y + 3, 9], paint);
        }
    }
}

fn piston(brush: &mut Brush, sticky: bool, extended: bool) {
    brush.cuboid([0, 0, 4], [16; 3], Paint::new(Tile::Panels, 0x7d8087));
    if !extended {
        piston_face(brush, sticky);
    }
}

fn piston_face(brush: &mut Brush, sticky: bool) {
    let paint = Paint::new(Tile::Block, if sticky { SLIME } else { WOOD });
    brush.cuboid([0; 3], [16, 16, 4], paint);
}

fn shape(brush: &mut Brush, Skin { paint, shape }: Skin) {
    let bottom = |half| if half == Half::Upper { 8 } else { 0 };
    match shape {
        Shape::Cube => brush.cuboid([0; 3], [16; 3], paint),
        Shape::Slab(half) => brush.cuboid([0, bottom(half), 0], [16, bottom(half) + 8, 16], paint),
        Shape::Stairs(half, facing) => {
            let (base, step) = (bottom(half), 8 - bottom(half));
            brush.cuboid([0, base, 0], [16, base + 8, 16], paint);
            (brush.facing(facing)).cuboid([0, step, 0], [16, step + 8, 8], paint);
        }
        Shape::Funnel => {
            brush.cuboid([0, 10, 0], [16; 3], paint);
            brush.cuboid([4, 0, 4], [12, 10, 12], paint);
        }
        Shape::Box => brush.cuboid([1, 0, 1], [15, 14, 15], paint),
        Shape::Post => brush.cuboid([6, 0, 6], [10, 16, 10], paint),
        Shape::Mat => brush.cuboid([0; 3], [16, 1, 16], paint),
        Shape::Plaque(facing) => (brush.facing(facing)).cuboid([1, 4, 14], [15, 12, 16], paint),
        Shape::Trinket => brush.cuboid([5, 0, 5], [11, 8, 11], paint),
    }
}
