//! Blocks as entities: edits go in by change detection, and states come back.

use std::mem::discriminant;

use bevy::{ecs::entity::EntityHashMap, platform::collections::HashMap, prelude::*};

use bevy_tickwork_core::{Wake, WakeRequests};

use crate::{Block, BlockCell, BlockPos, BlockState, ChunkPos, Circuit, Facing};

/// Marks the dimension that the plugin spawns, which blocks are in unless they have
/// [`InDimension`].
#[derive(Component, Reflect, Debug, Default, Clone, Copy)]
#[reflect(Component, Default)]
#[require(Circuit)]
pub struct MainDimension;

/// Puts a block entity into the [`Circuit`] on another entity, and despawns it with that.
#[derive(Component, Reflect, Debug, Clone, Copy, PartialEq, Eq)]
#[reflect(Component)]
#[relationship(relationship_target = DimensionBlocks)]
pub struct InDimension(#[entities] pub Entity);

/// The entities that are [`InDimension`] this one.
#[derive(Component, Reflect, Debug, Default)]
#[reflect(Component)]
#[relationship_target(relationship = InDimension, linked_spawn)]
pub struct DimensionBlocks(bevy::ecs::entity::EntityHashSet);

/// Trigger this to click a block entity: see [`Circuit::use_block`].
#[derive(EntityEvent, Reflect, Debug, Clone, Copy)]
pub struct UseBlock {
    /// The block.
    pub entity: Entity,
}

/// Which cells of a dimension have an entity.
#[derive(Component, Debug, Default)]
pub(crate) struct BlockEntities(HashMap<ChunkPos, HashMap<BlockPos, Entity>>);

impl BlockEntities {
    pub fn get(&self, pos: BlockPos) -> Option<Entity> {
        self.0.get(&pos.chunk())?.get(&pos).copied()
    }

    fn insert(&mut self, pos: BlockPos, entity: Entity) -> Option<Entity> {
        self.0.entry(pos.chunk()).or_default().insert(pos, entity)
    }

    fn remove(&mut self, pos: BlockPos) -> Option<Entity> {
        let cells = self.0.get_mut(&pos.chunk())?;
        let entity = cells.remove(&pos);
        if cells.is_empty() {
            self.0.remove(&pos.chunk());
        }
        entity
    }
}

/// An entity as its circuit knows it. Comparing with this tells edits from our own writes.
#[derive(Debug, Clone, Copy, PartialEq)]
struct Placed {
    dimension: Entity,
    pos: BlockPos,
    block: Block,
    state: BlockState,
}

#[derive(Resource, Debug, Default)]
pub(crate) struct Ledger {
    placed: EntityHashMap<Placed>,
    /// Entities that lost a component. Bevy's own list of those lasts only two frames.
    dropped: Vec<Entity>,
    clicked: Vec<Entity>,
}

pub(crate) type BlockData = (
    &'static mut Block,
    &'static mut BlockPos,
    &'static mut BlockState,
);

type Edited = (
    With<Block>,
    With<BlockPos>,
    Or<(
        Changed<Block>,
        Changed<BlockPos>,
        Changed<BlockState>,
        Changed<InDimension>,
    )>,
);

pub(crate) fn note_removal(
    removal: On<Remove, (Block, BlockPos, InDimension)>,
    mut ledger: ResMut<Ledger>,
) {
    ledger.dropped.push(removal.entity);
}

pub(crate) fn note_click(click: On<UseBlock>, mut ledger: ResMut<Ledger>) {
    ledger.clicked.push(click.entity);
}

/// Turns changes to entities into queued additions, removals and updates.
pub(crate) fn queue_edits(
    mut blocks: ParamSet<(
        Query<Entity, Edited>,
        Query<(BlockData, Option<&InDimension>)>,
    )>,
    mut dimensions: Query<(&mut Circuit, &mut BlockEntities)>,
    main: Query<Entity, With<MainDimension>>,
    mut ledger: ResMut<Ledger>,
) {
    let Ledger {
        placed,
        dropped,
        clicked,
    } = &mut *ledger;
    let mut edited = Vec::from_iter(blocks.p0().iter().chain(dropped.drain(..)));
    edited.sort_unstable_by_key(|entity| entity.index_u32());
    edited.dedup();
    let mut blocks = blocks.p1();

    // All are lifted before any is put down, so that blocks can trade places.
    let mut arrivals = Vec::new();
    for entity in edited {
        let wanted = blocks.get(entity).ok().and_then(|(data, dimension)| {
            let (&block, &pos, &state) = data;
            let dimension = dimension.map(|it| it.0).or_else(|| main.iter().next())?;
            (block != Block::Air).then_some(Placed {
                dimension,
                pos,
                block,
                state,
            })
        });
        let old = placed.get(&entity).copied();
        if old == wanted {
            continue;
        }
        if let Some(old) = old {
            placed.remove(&entity);
            if let Ok((mut circuit, mut cells)) = dimensions.get_mut(old.dimension) {
                if let Some(new) = wanted
                    && (Placed {
                        state: old.state,
                        ..new
                    }) == old
                    && circuit.set_power(new.pos, new.state.power)
                {
                    circuit.mark_changed(new.pos);
                    placed.insert(entity, new);
                    continue;
                }
                cells.remove(old.pos);
                // A block that stays in its cell is simply replaced.
                if wanted.is_none_or(|new| (new.dimension, new.pos) != (old.dimension, old.pos)) {
                    circuit.remove(old.pos);
                }
            }
        }
        arrivals.extend(wanted.map(|new| (entity, new, starting_cell(old, new))));
    }

    for (entity, new, cell) in arrivals {
        let Ok((mut circuit, mut cells)) = dimensions.get_mut(new.dimension) else {
            warn!(
                "block `{entity}` is in `{}`, which has no `Circuit`",
                new.dimension
            );
            continue;
        };
        circuit.set(new.pos, cell);
        placed.insert(entity, new);
        if let Some(displaced) = cells.insert(new.pos, entity) {
            placed.remove(&displaced);
            if let Ok(((mut block, _, mut state), _)) = blocks.get_mut(displaced) {
                (*block, *state) = (Block::Air, BlockState::OFF);
            }
        }
    }

    for Placed { dimension, pos, .. } in clicked.drain(..).filter_map(|it| placed.get(&it)) {
        if let Ok((mut circuit, _)) = dimensions.get_mut(*dimension) {
            circuit.use_block(*pos);
        }
    }
}

/// An observer of one of our events may have edited blocks after this frame's last look at them.
pub(crate) fn request_wake(
    edited: Query<(Entity, &Block, &BlockPos, &BlockState, Option<&InDimension>), Edited>,
    ledger: Res<Ledger>,
    requests: Res<WakeRequests>,
) {
    let is_unseen = edited
        .iter()
        .any(|(entity, &block, &pos, &state, dimension)| {
            ledger
                .placed
                .get(&entity)
                .map_or(block != Block::Air, |it| {
                    (it.block, it.pos, it.state) != (block, pos, state)
                        || dimension.is_some_and(|dimension| dimension.0 != it.dimension)
                })
        });
    if is_unseen || !ledger.dropped.is_empty() || !ledger.clicked.is_empty() {
        requests.request("redstone edits", Wake::NextFrame);
    }
}

/// A block starts as a player would place it, unless it is given a state or already had one.
fn starting_cell(old: Option<Placed>, new: Placed) -> BlockCell {
    let is_state_meant = old.map_or(new.state != BlockState::OFF, |old| {
        old.state != new.state || discriminant(&old.block) == discriminant(&new.block)
    });
    let cell = BlockCell::from(new.block);
    if is_state_meant {
        cell.with_state(new.state)
    } else {
        cell
    }
}

/// Carries changes in one dimension back to its entities.
pub(crate) struct WriteBack<'a, 'w, 's> {
    pub blocks: &'a mut Query<'w, 's, BlockData>,
    pub cells: &'a mut BlockEntities,
    pub ledger: &'a mut Ledger,
}

impl WriteBack<'_, '_, '_> {
    /// Moves the entities of blocks that a piston has begun to move.
    pub fn follow_piston(&mut self, blocks: &[BlockPos], direction: Facing) {
        let lift = |from: &BlockPos| Some((self.cells.remove(*from)?, from.step(direction)));
        for (entity, to) in Vec::from_iter(blocks.iter().filter_map(lift)) {
            if let Some(broken) = self.cells.insert(to, entity) {
                self.write(broken, BlockCell::default());
            }
            if let Some(placed) = self.ledger.placed.get_mut(&entity) {
                placed.pos = to;
            }
            if let Ok((_, mut pos, _)) = self.blocks.get_mut(entity) {
                *pos = to;
            }
        }
    }

    /// Updates the entities in a chunk. One whose block is gone becomes air.
    pub fn follow_chunk(&mut self, circuit: &Circuit, chunk: ChunkPos) {
        let Some(entities) = self.cells.0.get(&chunk) else {
            return;
        };
        let cells = circuit.cells_in(chunk);
        for (pos, entity) in Vec::from_iter(entities.iter().map(|(&pos, &it)| (pos, it))) {
            let found = cells.binary_search_by_key(&pos, |&(pos, _)| pos);
            let cell = found.map_or(BlockCell::default(), |index| cells[index].1);
            let is_same_kind = |it: &Placed| discriminant(&it.block) == discriminant(&cell.block);
            let is_arriving = || {
                circuit
                    .moving_blocks()
                    .any(|it| it.to == pos && !matches!(it.cell.block, Block::PistonHead { .. }))
            };
            if self.ledger.placed.get(&entity).is_some_and(is_same_kind) {
                self.write(entity, cell);
            } else if cell.block != Block::Moving || !is_arriving() {
                self.cells.remove(pos);
                self.write(entity, BlockCell::default());
            }
        }
    }

    fn write(&mut self, entity: Entity, cell: BlockCell) {
        if cell.block == Block::Air {
            self.ledger.placed.remove(&entity);
        } else if let Some(placed) = self.ledger.placed.get_mut(&entity) {
            (placed.block, placed.state) = (cell.block, cell.state);
        }
        if let Ok((mut block, _, mut state)) = self.blocks.get_mut(entity) {
            block.set_if_neq(cell.block);
            state.set_if_neq(cell.state);
        }
    }
}
