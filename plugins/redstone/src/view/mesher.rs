//! Turns the cells of one chunk into quads.

use std::hash::BuildHasher;

use bevy::{
    platform::{collections::HashMap, hash::FixedHasher},
    prelude::*,
};

use super::{CircuitView, circuit_view::Look, corner};
use crate::{
    Block, BlockBox, BlockCatalog, BlockCell, BlockPos, ChunkPos, Circuit, Facing, Heading, Rules,
    block::{
        dust::{self, Connection},
        model::{Brush, Detail, PIXELS, Paint, Quads, Skin, Tile, item_paint, side_corners},
    },
};

/// The light in a corner that has that many solid neighbours.
const CORNER_LIGHT: [f32; 4] = [1.0, 0.68, 0.5, 0.38];
/// How opaque the top of a support is, when only redstone is shown.
const FAINT: f32 = 0.07;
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

/// What a chunk holds, whether or not that is shown.
#[derive(Debug)]
pub(super) struct Census {
    pub count: usize,
    pub bounds: BlockBox,
    /// Changes with the blocks, but not with their states.
    pub fingerprint: u64,
    /// Only those that are shown.
    pub signs: Vec<BlockPos>,
}

impl Census {
    fn of(cells: &[(BlockPos, BlockCell)]) -> Option<Self> {
        let hashes = cells
            .iter()
            .map(|(pos, cell)| FixedHasher.hash_one((pos, cell.block)));
        Some(Self {
            count: cells.len(),
            bounds: cells.iter().map(|it| it.0.into()).reduce(BlockBox::union)?,
            fingerprint: hashes.fold(0, u64::wrapping_add),
            signs: Vec::new(),
        })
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
    pub(super) fn chunk(&mut self, chunk: ChunkPos, detail: Detail) -> Option<(Quads, Census)> {
        let cells = self.circuit.cells_in(chunk);
        let mut census = Census::of(&cells)?;
        let mut quads = Quads::default();
        let mut neighborhood = Neighborhood::new(self.circuit, self.view, chunk);
        for (pos, cell) in cells {
            let local = pos - chunk.origin();
            let brush = &mut Brush::new(&mut quads, local.as_vec3());
            match neighborhood.get(local).0 {
                Look::Hidden => continue,
                Look::Faint => {
                    let paint = self.skins.get(cell, self.catalog).paint;
                    let paint = paint.with_tile(Tile::Block).with_alpha(FAINT);
                    brush.sides([0; 3], [16; 3], &[Facing::Up], paint);
                    continue;
                }
                Look::Whole => {}
            }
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
            census.signs.extend(skin.is_sign().then_some(pos));
        }
        Some((quads, census))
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
            && self.circuit.block(other) == cell.block
            && self.view.look(self.circuit, other) == Look::Whole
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
    /// How each is drawn, and whether it hides the faces of its neighbours.
    blocks: Vec<Option<(Look, bool)>>,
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

    fn get(&mut self, local: IVec3) -> (Look, bool) {
        let index = (local + 1).dot(IVec3::new(1, Self::SIDE.pow(2), Self::SIDE));
        *self.blocks[index as usize].get_or_insert_with(|| {
            let pos = self.origin + local;
            let block = self.circuit.block(pos);
            let look = match block {
                Block::Air => Look::Hidden,
                _ => self.view.look(self.circuit, pos),
            };
            (look, look == Look::Whole && block.is_opaque())
        })
    }

    fn is_opaque(&mut self, local: IVec3) -> bool {
        self.get(local).1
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
                match around.map(|offset| self.is_opaque(outside + offset)) {
                    // Two walls shut out what is behind them.
                    [_, true, true] => CORNER_LIGHT[3],
                    solid => CORNER_LIGHT[solid.map(usize::from).iter().sum::<usize>()],
                }
            });
            brush.side(Vec3::ZERO, Vec3::splat(PIXELS), side, paint, light);
        }
    }
}
