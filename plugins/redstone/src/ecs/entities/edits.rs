//! Turns changes to block entities into edits of their circuits.

use bevy::prelude::*;
use bevy_tickwork_core::{Wake, WakeRequests};

use super::{BlockData, EntityIndex, PlacedBlock, TrackedBlocks};
use crate::{
    Block, BlockCell, BlockPos, BlockState, Circuit, InDimension, MainDimension, UseBlock,
};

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

pub(crate) fn record_removal(
    removal: On<Remove, (Block, BlockPos, InDimension)>,
    mut tracked: ResMut<TrackedBlocks>,
) {
    tracked.removed.push(removal.entity);
}

pub(crate) fn record_click(click: On<UseBlock>, mut tracked: ResMut<TrackedBlocks>) {
    tracked.clicked.push(click.entity);
}

/// Turns changes to entities into queued additions, removals and updates.
pub(crate) fn queue_edits(
    mut blocks: ParamSet<(
        Query<Entity, Edited>,
        Query<(BlockData, Option<&InDimension>)>,
    )>,
    mut dimensions: Query<(&mut Circuit, &mut EntityIndex)>,
    main: Query<Entity, With<MainDimension>>,
    mut tracked: ResMut<TrackedBlocks>,
) {
    let TrackedBlocks {
        placed,
        removed,
        clicked,
    } = &mut *tracked;
    let mut edited: Vec<_> = blocks.p0().iter().chain(removed.drain(..)).collect();
    edited.sort_unstable_by_key(|entity| entity.index_u32());
    edited.dedup();
    let mut blocks = blocks.p1();

    // All are taken out before any is put in, so that blocks can trade places.
    let mut additions = Vec::new();
    for entity in edited {
        let old = placed.get(&entity).copied();
        let new = placement_of(entity, &blocks, &main);
        if old == new {
            continue;
        }
        if let Some(old) = old {
            placed.remove(&entity);
            if let Ok((mut circuit, mut index)) = dimensions.get_mut(old.dimension) {
                // An input such as a lever takes a new state without being placed again.
                if let Some(new) = new
                    && is_same_cell(old, new)
                    && old.block == new.block
                    && circuit.set_power(new.pos, new.state.power)
                {
                    circuit.mark_changed(new.pos);
                    placed.insert(entity, new);
                    continue;
                }
                index.remove(old.pos);
                // A block that stays in its cell is simply replaced.
                if !new.is_some_and(|new| is_same_cell(old, new)) {
                    circuit.remove(old.pos);
                }
            }
        }
        if let Some(new) = new {
            additions.push((entity, new, starting_cell(old, new)));
        }
    }

    for (entity, new, cell) in additions {
        let Ok((mut circuit, mut index)) = dimensions.get_mut(new.dimension) else {
            warn!(
                "block `{entity}` is in `{}`, which has no `Circuit`",
                new.dimension
            );
            continue;
        };
        circuit.set(new.pos, cell);
        placed.insert(entity, new);
        if let Some(displaced) = index.insert(new.pos, entity) {
            placed.remove(&displaced);
            if let Ok(((mut block, _, mut state), _)) = blocks.get_mut(displaced) {
                *block = Block::Air;
                *state = BlockState::OFF;
            }
        }
    }

    for entity in clicked.drain(..) {
        if let Some(block) = placed.get(&entity)
            && let Ok((mut circuit, _)) = dimensions.get_mut(block.dimension)
        {
            circuit.use_block(block.pos);
        }
    }
}

/// What an entity's components ask for, or `None` if it is no longer a block.
fn placement_of(
    entity: Entity,
    blocks: &Query<(BlockData, Option<&InDimension>)>,
    main: &Query<Entity, With<MainDimension>>,
) -> Option<PlacedBlock> {
    let ((&block, &pos, &state), dimension) = blocks.get(entity).ok()?;
    if block == Block::Air {
        return None;
    }
    let dimension = match dimension {
        Some(&InDimension(dimension)) => dimension,
        None => main.iter().next()?,
    };
    Some(PlacedBlock {
        dimension,
        pos,
        block,
        state,
    })
}

fn is_same_cell(old: PlacedBlock, new: PlacedBlock) -> bool {
    old.dimension == new.dimension && old.pos == new.pos
}

/// A block starts as a player would place it, unless it is given a state or already had one.
fn starting_cell(old: Option<PlacedBlock>, new: PlacedBlock) -> BlockCell {
    let keeps_state = match old {
        Some(old) => old.state != new.state || old.is_same_kind(new.block),
        None => new.state != BlockState::OFF,
    };
    let cell = BlockCell::from(new.block);
    if keeps_state {
        cell.with_state(new.state)
    } else {
        cell
    }
}

/// An observer of one of our events may have edited blocks after this frame's last look at them.
pub(crate) fn request_wake(
    edited: Query<(Entity, &Block, &BlockPos, &BlockState, Option<&InDimension>), Edited>,
    tracked: Res<TrackedBlocks>,
    requests: Res<WakeRequests>,
) {
    let has_unseen_edit = edited
        .iter()
        .any(|(entity, &block, &pos, &state, dimension)| {
            let Some(placed) = tracked.placed.get(&entity) else {
                return block != Block::Air;
            };
            (placed.block, placed.pos, placed.state) != (block, pos, state)
                || dimension.is_some_and(|dimension| dimension.0 != placed.dimension)
        });
    if has_unseen_edit || !tracked.removed.is_empty() || !tracked.clicked.is_empty() {
        requests.request("redstone edits", Wake::NextFrame);
    }
}
