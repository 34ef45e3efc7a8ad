//! Turns the cells of one chunk into quads.

use bevy::{platform::collections::HashMap, prelude::*};

use super::{CircuitView, corner};
use crate::{
    Block, BlockCatalog, BlockCell, BlockPos, ChunkPos, Circuit, Facing, Heading,
    block::{
        dust::{self, Connection},
        model::{Brush, Detail, PIXELS, Paint, Quads, Skin, side_corners},
    },
};

/// How much light each solid neighbour takes from a corner.
const SHADOW: f32 = 0.2;

/// Remembers skins by block and tag, since working one out means searching tables by name.
#[derive(Debug, Default)]
pub(super) struct SkinCache(HashMap<(Block, u32), Skin>);

impl SkinCache {
    fn get(&mut self, cell: BlockCell, catalog: &BlockCatalog) -> Skin {
        let entry = self.0.entry((cell.block, cell.tag));
        *entry.or_insert_with(|| Skin::new(cell.block, &catalog.java_state(cell)))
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
            let skin = self.skins.get(cell, self.catalog);
            match cell.cube_paint(skin) {
                Some(paint) => neighborhood.draw_cube(brush, local, cell, paint),
                None => cell.draw(brush, skin, detail),
            }
        }
        Some(quads)
    }

    /// The blocks that pistons are moving, drawn `ahead` of the progress that they have made.
    pub(super) fn moving_blocks(&mut self, ahead: f32) -> Quads {
        let mut quads = Quads::default();
        for moving in self.circuit.moving_blocks() {
            if !self.view.shows(moving.to) {
                continue;
            }
            let progress = (moving.progress + ahead).min(1.0);
            let at = corner(moving.from).lerp(corner(moving.to), progress);
            let skin = self.skins.get(moving.cell, self.catalog);
            let mut brush = Brush::new(&mut quads, at);
            moving.cell.draw(&mut brush, skin, Detail::Full);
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
    fn draw_cube(&mut self, brush: &mut Brush, local: IVec3, cell: BlockCell, paint: Paint) {
        for side in Facing::ALL {
            let outside = local + side.offset();
            let joins_glass = cell.block == Block::GLASS && self.block(outside) == cell.block;
            if joins_glass || self.is_opaque(outside) {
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
