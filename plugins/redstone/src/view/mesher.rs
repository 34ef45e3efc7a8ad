//! Turns the cells of one chunk into quads.

use bevy::{platform::collections::HashMap, prelude::*};

use super::{CircuitView, corner};
use crate::{
    Block, BlockCatalog, BlockCell, BlockPos, ChunkPos, Circuit, Facing, Heading, Rules,
    block::{
        dust::{self, Connection},
        model::{Brush, Detail, PIXELS, Paint, Quads, Skin, Tile, item_paint, side_corners},
    },
};

/// How much light each solid neighbour takes from a corner.
const SHADOW: f32 = 0.2;
/// A push takes two game ticks.
const PUSH_PER_TICK: f32 = 0.5;

/// Remembers skins and the colors of items, since working one out means searching tables by name.
#[derive(Debug, Default)]
pub(super) struct SkinCache {
    blocks: HashMap<BlockCell, Skin>,
    items: HashMap<String, Paint>,
}

impl SkinCache {
    fn get(&mut self, cell: BlockCell, catalog: &BlockCatalog) -> Skin {
        let entry = self.blocks.entry(cell.with_state(default()));
        *entry.or_insert_with(|| Skin::new(cell.block, &catalog.java_state(cell)))
    }

    fn item(&mut self, name: &str) -> Paint {
        *self
            .items
            .entry_ref(name)
            .or_insert_with(|| item_paint(name))
    }
}

pub(super) struct Mesher<'a> {
    pub circuit: &'a Circuit,
    pub catalog: &'a BlockCatalog,
    pub view: &'a CircuitView,
    pub skins: &'a mut SkinCache,
}

impl Mesher<'_> {
    /// Measured from the chunk's own corner. `None` if nothing is built in it.
    pub(super) fn chunk(&mut self, chunk: ChunkPos, detail: Detail) -> Option<Quads> {
        let cells = self.circuit.cells_in(chunk);
        if cells.is_empty() {
            return None;
        }
        let mut quads = Quads::default();
        let mut neighborhood = Neighborhood::new(self.circuit, self.view, chunk);
        for (pos, cell) in cells.into_iter().filter(|&(pos, _)| self.view.shows(pos)) {
            let local = pos - chunk.origin();
            let brush = &mut Brush::new(&mut quads, local.as_vec3());
            if cell.block.is_dust() {
                dust::draw(brush, cell.state.power, self.dust_connections(pos), detail);
                continue;
            }
            let skin = self.skins.get(self.joined(pos, cell), self.catalog);
            match cell.cube_paint(skin) {
                Some(paint) => {
                    let joins = |side| self.is_one_body(cell, paint, pos.step(side));
                    neighborhood.draw_cube(brush, local, paint, joins);
                }
                None => cell.draw(brush, skin, detail),
            }
            if matches!(cell.block, Block::Hopper { .. }) && detail == Detail::Full {
                self.draw_load(brush, pos);
            }
        }
        Some(quads)
    }

    /// Bedrock's fences, walls and stairs keep no shape, and are drawn as their neighbours have it.
    fn joined(&self, pos: BlockPos, cell: BlockCell) -> BlockCell {
        let is_building = matches!(cell.block, Block::Inert(_));
        if self.circuit.rules() == Rules::Java || !is_building || !cell.can_reshape() {
            return cell;
        }
        cell.placed_among(|side| self.circuit.get(pos.step(side)))
    }

    /// Whether glass or water goes on into the cell at `other`, with no face between.
    fn is_one_body(&mut self, cell: BlockCell, paint: Paint, other: BlockPos) -> bool {
        let is_glass = cell.block == Block::GLASS;
        (is_glass || paint.tile == Tile::Water)
            && self.view.shows(other)
            && self.circuit.block(other) == cell.block
            && (is_glass || self.skins.get(self.circuit.get(other), self.catalog).paint == paint)
    }

    /// Shows a hopper's first item in its bowl, so that one can watch items travel.
    fn draw_load(&mut self, brush: &mut Brush, pos: BlockPos) {
        let stacks = self.circuit.inventory(pos);
        if let Some((_, stack)) = stacks.and_then(|it| it.iter().next()) {
            brush.open_cuboid([5, 13, 5], [11, 19, 11], self.skins.item(stack.name()));
        }
    }

    /// The blocks that are falling or that pistons are moving, drawn `ahead` by a share of a tick.
    pub(super) fn moving_blocks(&mut self, ahead: f32) -> Quads {
        let mut quads = Quads::default();
        for moving in self.circuit.moving_blocks() {
            if !self.view.shows(moving.to) {
                continue;
            }
            let progress = (moving.progress + ahead * PUSH_PER_TICK).min(1.0);
            let at = corner(moving.from).lerp(corner(moving.to), progress);
            let skin = self.skins.get(moving.cell, self.catalog);
            let mut brush = Brush::new(&mut quads, at);
            moving.cell.draw(&mut brush, skin, Detail::Full);
        }
        for falling in self.circuit.falling_blocks() {
            let cell_at = |depth: f32| falling.from + IVec3::NEG_Y * depth.ceil() as i32;
            let mut depth = falling.depth + ahead * falling.speed;
            // It must not be seen to sink into what it is about to land on.
            if !self.circuit.get(cell_at(depth)).is_replaceable() {
                depth = falling.depth.max(depth.floor());
            }
            if self.view.shows(cell_at(depth)) {
                let skin = self.skins.get(falling.cell, self.catalog);
                let mut brush = Brush::new(&mut quads, corner(falling.from) - Vec3::Y * depth);
                falling.cell.draw(&mut brush, skin, Detail::Full);
            }
        }
        quads
    }

    fn dust_connections(&self, pos: BlockPos) -> [Connection; 4] {
        let shape = self.circuit.dust_shape(pos);
        Heading::ALL.map(|side| {
            if shape.climbs(side) && self.fills_its_sides(pos.step(side)) {
                Connection::Up
            } else if shape.points(side) {
                Connection::Side
            } else {
                Connection::None
            }
        })
    }

    /// Dust climbs onto slabs too, but has no wall to be drawn on there.
    fn fills_its_sides(&self, pos: BlockPos) -> bool {
        let block = self.circuit.block(pos);
        block.is_conductor() || block == Block::GLASS
    }
}

/// The blocks in and just around a chunk, each looked up once.
struct Neighborhood<'a> {
    circuit: &'a Circuit,
    view: &'a CircuitView,
    origin: BlockPos,
    blocks: Vec<Option<Block>>,
}

impl<'a> Neighborhood<'a> {
    const SIDE: i32 = ChunkPos::SIZE + 2;

    fn new(circuit: &'a Circuit, view: &'a CircuitView, chunk: ChunkPos) -> Self {
        Self {
            circuit,
            view,
            origin: chunk.origin(),
            blocks: vec![None; Self::SIDE.pow(3) as usize],
        }
    }

    fn block(&mut self, local: IVec3) -> Block {
        let index = (local + 1).dot(IVec3::new(1, Self::SIDE.pow(2), Self::SIDE));
        *self.blocks[index as usize].get_or_insert_with(|| match self.origin + local {
            pos if self.view.shows(pos) => self.circuit.block(pos),
            _ => Block::Air,
        })
    }

    fn is_opaque(&mut self, local: IVec3) -> bool {
        self.block(local).is_opaque()
    }

    /// Draws the sides that can be seen, darker in the corners.
    fn draw_cube(
        &mut self,
        brush: &mut Brush,
        local: IVec3,
        paint: Paint,
        mut joins: impl FnMut(Facing) -> bool,
    ) {
        for side in Facing::ALL {
            let outside = local + side.offset();
            if self.is_opaque(outside) || joins(side) {
                continue;
            }
            let in_plane = IVec3::ONE - side.offset().abs();
            let across = side.offset().abs().zxy();
            let light = side_corners(side).map(|corner| {
                let diagonal = (2 * corner - 1) * in_plane;
                let around = [diagonal, diagonal * across, diagonal * (in_plane - across)];
                let solid = around.map(|offset| u8::from(self.is_opaque(outside + offset)));
                1.0 - SHADOW * f32::from(solid.iter().sum::<u8>())
            });
            brush.side(Vec3::ZERO, Vec3::splat(PIXELS), side, paint, light);
        }
    }
}
