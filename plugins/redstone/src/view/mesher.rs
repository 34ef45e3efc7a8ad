//! Turns the cells of one chunk into quads.

use bevy::prelude::*;

use super::{
    CircuitView, corner,
    models::{self, Detail, Reach},
    quads::{Brush, PIXELS, Paint, Quads, side_corners},
    skin::Skins,
};
use crate::{
    Block, BlockCatalog, BlockCell, BlockPos, ChunkPos, Circuit, Facing, Heading, Substance,
};

/// How much light each solid neighbour takes from a corner.
const SHADOW: f32 = 0.2;

pub(crate) struct Mesher<'a> {
    pub circuit: &'a Circuit,
    pub catalog: &'a BlockCatalog,
    pub view: &'a CircuitView,
    pub skins: &'a mut Skins,
}

impl Mesher<'_> {
    /// Measured from the chunk's own corner. `None` if nothing is built in it.
    pub(crate) fn chunk(&mut self, chunk: ChunkPos, detail: Detail) -> Option<Quads> {
        let cells = self.circuit.cells_in(chunk);
        if cells.is_empty() {
            return None;
        }
        let mut quads = Quads::default();
        let mut cover = Cover::new(self.circuit, self.view, chunk);
        for (pos, cell) in cells.into_iter().filter(|&(pos, _)| self.view.shows(pos)) {
            let local = pos - chunk.origin();
            let brush = &mut Brush::new(&mut quads, local.as_vec3());
            if cell.block.is_dust() {
                models::dust(brush, cell.state.power, self.reach(pos), detail);
                continue;
            }
            let skin = self.skins.get(cell, self.catalog);
            match models::cube_paint(cell, skin) {
                Some(paint) => cover.draw_cube(brush, local, cell, paint),
                None => models::draw(brush, cell, skin, detail),
            }
        }
        Some(quads)
    }

    /// The blocks that pistons are moving, drawn `ahead` of the progress that they have made.
    pub(crate) fn moving_blocks(&mut self, ahead: f32) -> Quads {
        let mut quads = Quads::default();
        for moving in (self.circuit.moving_blocks()).filter(|it| self.view.shows(it.to)) {
            let progress = (moving.progress + ahead).min(1.0);
            let at = corner(moving.from).lerp(corner(moving.to), progress);
            let skin = self.skins.get(moving.cell, self.catalog);
            models::draw(
                &mut Brush::new(&mut quads, at),
                moving.cell,
                skin,
                Detail::Full,
            );
        }
        quads
    }

    fn reach(&self, pos: BlockPos) -> [Reach; 4] {
        let shape = self.circuit.dust_shape(pos);
        Heading::ALL.map(|side| {
            if shape.climbs(side) && self.fills_its_sides(pos.step(side)) {
                Reach::UpTheWall
            } else if shape.points(side) {
                Reach::Side
            } else {
                Reach::None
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
struct Cover<'a> {
    circuit: &'a Circuit,
    view: &'a CircuitView,
    origin: BlockPos,
    blocks: Vec<Option<Block>>,
}

impl<'a> Cover<'a> {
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
        match self.block(local) {
            Block::Inert(Substance::Slime) => false,
            Block::RedstoneBlock | Block::CopperBulb | Block::Observer { .. } => true,
            block => block.is_conductor(),
        }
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
