//! Turns changes to block entities into edits of their circuits.

mod inventories;

use bevy::{
    ecs::{entity::EntityHashSet, entity_disabling::Disabled},
    prelude::*,
};
use bevy_tickwork_core::{Wake, WakeRequests};

use self::inventories::Inventories;
use super::{
    changes::{self, Outbox},
    entities::{BlockData, EntityIndex, PlacedBlock, TrackedBlocks, is_same_kind},
};
use crate::{
    Block, BlockCell, BlockInventory, BlockPos, BlockState, Circuit, InDimension, Inventory,
    MainDimension, UseBlock,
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

type Blocks<'w, 's> =
    Query<'w, 's, (BlockData, Option<&'static InDimension>, Has<Disabled>), Allow<Disabled>>;

type Dimensions<'w, 's> = Query<
    'w,
    's,
    (
        &'static mut Circuit,
        &'static mut EntityIndex,
        &'static mut Outbox,
    ),
    Allow<Disabled>,
>;

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<TrackedBlocks>()
        .add_observer(|add: On<Add, Block>, mut tracked: ResMut<TrackedBlocks>| {
            tracked.touched.push(add.entity);
        })
        .add_observer(record_removal)
        .add_observer(record_enabling)
        .add_observer(forget_stacks)
        .add_observer(|click: On<UseBlock>, mut tracked: ResMut<TrackedBlocks>| {
            tracked.clicked.push(click.entity);
        });
}

fn record_removal(
    removal: On<Remove, (Block, BlockPos, InDimension)>,
    mut tracked: ResMut<TrackedBlocks>,
) {
    tracked.touched.push(removal.entity);
}

fn forget_stacks(removal: On<Remove, BlockInventory>, mut tracked: ResMut<TrackedBlocks>) {
    tracked.stacks.remove(&removal.entity);
}

fn record_enabling(enabled: On<Remove, Disabled>, mut tracked: ResMut<TrackedBlocks>) {
    if tracked.homes.contains_key(&enabled.entity) {
        tracked.touched.push(enabled.entity);
    }
}

/// Takes in the edits of block entities and writes the circuits' changes back, for a save or a
/// snapshot.
pub(super) fn settle(world: &mut World) {
    let edit = world.run_system_cached(queue_edits);
    let collect = world.run_system_cached(changes::collect);
    edit.and(collect)
        .expect("the plugin should have added what its systems need");
}

/// What has become of one entity.
struct Change {
    entity: Entity,
    old: Option<PlacedBlock>,
    new: Option<PlacedBlock>,
}

/// Turns changes to entities into queued additions, removals and updates.
pub(crate) fn queue_edits(
    mut blocks: ParamSet<(Query<Entity, (Edited, Allow<Disabled>)>, Blocks)>,
    inventories: Inventories,
    mut dimensions: Dimensions,
    main: Query<Entity, (With<MainDimension>, Allow<Disabled>)>,
    mut tracked: ResMut<TrackedBlocks>,
) {
    let tracked = &mut *tracked;
    tracked.touched.extend(&blocks.p0());
    let mut blocks = blocks.p1();
    let mut changes = find_changes(tracked, &blocks, main.iter().next());

    // All are taken out before any is put in, so that blocks can trade places.
    changes.retain(|change| take_out(change, tracked, &mut dimensions));
    for change in &changes {
        if let Some(displaced) = put_in(
            change,
            inventories.get(change.entity),
            tracked,
            &mut dimensions,
        ) && let Ok(((mut block, _, mut state), ..)) = blocks.get_mut(displaced)
        {
            *block = Block::Air;
            *state = BlockState::OFF;
        }
    }
    inventories.queue_edits(changes.iter().map(|it| it.entity), tracked, &mut dimensions);
    for (mut circuit, index, _) in &mut dimensions {
        if circuit.awaits_level && !index.is_empty() {
            circuit.bypass_change_detection().awaits_level = false;
        }
    }

    for entity in tracked.clicked.drain(..) {
        if let Some(block) = tracked.placed.get(&entity)
            && let Ok((mut circuit, ..)) = dimensions.get_mut(block.dimension)
        {
            circuit.use_block(block.pos);
        }
    }
}

/// In order of position, and for one cell in order of spawning: entities have other numbers after
/// a load.
fn find_changes(tracked: &mut TrackedBlocks, blocks: &Blocks, main: Option<Entity>) -> Vec<Change> {
    let mut changes = Vec::new();
    let mut seen = EntityHashSet::new();
    for entity in std::mem::take(&mut tracked.touched) {
        let old = tracked.placed.get(&entity).copied();
        let found = blocks.get(entity).ok();
        let new = found.and_then(|((&block, &pos, &state), dimension, _)| {
            let dimension = dimension.map(|it| it.0).or(main)?;
            Some(PlacedBlock {
                dimension,
                pos,
                block,
                state,
                fell_at: None,
            })
        });
        // Most are the circuit's own changes, written back.
        if old.is_some()
            && old.map(|it| PlacedBlock {
                fell_at: None,
                ..it
            }) == new
            || !seen.insert(entity)
        {
            continue;
        }
        tracked.note_review(entity);
        match new {
            Some(new) => tracked.note_home(entity, new),
            None => _ = tracked.homes.remove(&entity),
        }
        let is_pooled = old.is_none() && found.is_some_and(|(.., is_disabled)| is_disabled);
        let new = new.filter(|new| new.block != Block::Air && !is_pooled);
        if old != new {
            changes.push(Change { entity, old, new });
        }
    }
    let pos = |placed: Option<PlacedBlock>| placed.map(|placed| placed.pos);
    changes.sort_by_key(|change| (pos(change.new), change.old.is_none(), pos(change.old)));
    changes
}

/// Returns whether the block has then to be put in.
fn take_out(change: &Change, tracked: &mut TrackedBlocks, dimensions: &mut Dimensions) -> bool {
    let Some(old) = change.old else {
        return true;
    };
    tracked.placed.remove(&change.entity);
    let Ok((mut circuit, mut index, mut outbox)) = dimensions.get_mut(old.dimension) else {
        return true;
    };
    // A fall goes on without its entity.
    if old.fell_at.is_some() {
        index.forget(change.entity, old);
        return true;
    }
    let in_same_cell = change
        .new
        .filter(|new| (new.dimension, new.pos) == (old.dimension, old.pos));
    // An input such as a lever takes a new state without being placed again.
    if let Some(new) = in_same_cell
        && old.block == new.block
        && circuit.set_power(new.pos, new.state.power)
    {
        circuit.mark_changed(new.pos);
        tracked.placed.insert(change.entity, new);
        return false;
    }

    index.remove(old.pos);
    outbox.heard.forget(change.entity);
    // A level that is despawned as a circuit is restored belongs to the circuit before.
    let is_of_old_level = change.new.is_none() && circuit.awaits_level && !circuit.is_announced();
    // A block that stays in its cell is simply replaced.
    if in_same_cell.is_none() && !is_of_old_level {
        // One that is moved takes its items along.
        if change.new.is_some() && tracked.stacks.contains_key(&change.entity) {
            circuit.set_inventory(old.pos, Inventory::default());
        }
        circuit.remove(old.pos);
    }
    true
}

/// Returns the entity that had the cell.
fn put_in(
    change: &Change,
    stacks: Option<&Inventory>,
    tracked: &mut TrackedBlocks,
    dimensions: &mut Dimensions,
) -> Option<Entity> {
    let (entity, new) = (change.entity, change.new?);
    let Ok((mut circuit, mut index, mut outbox)) = dimensions.get_mut(new.dimension) else {
        warn!(
            "block `{entity}` is in `{}`, which has no `Circuit`",
            new.dimension
        );
        return None;
    };
    let displaced = index.insert(new.pos, entity);
    tracked.stacks.remove(&entity);
    if change.old.is_none()
        && displaced.is_none()
        && stands_for_cell(new, stacks.is_some(), &circuit)
    {
        circuit.report_from(new.pos, new.state);
        // A level gives the items that it began with, too.
        let outdated = stacks.filter(|_| circuit.awaits_level);
        tracked
            .stacks
            .extend(outdated.map(|it| (entity, it.clone())));
    } else {
        circuit.set(new.pos, starting_cell(change.old, new));
    }

    tracked.placed.insert(entity, new);
    if new.block == Block::Sink {
        outbox.heard.note_sink(Some(entity), new.pos, new.state);
    }
    let displaced = displaced?;
    tracked.placed.remove(&displaced);
    outbox.heard.forget(displaced);
    Some(displaced)
}

/// Whether a new entity is for the block that its cell already has, and so is no edit.
fn stands_for_cell(new: PlacedBlock, has_stacks: bool, circuit: &Circuit) -> bool {
    let arriving = circuit.arriving_at(new.pos);
    let block = arriving.map_or_else(|| circuit.block(new.pos), |cell| cell.block);
    if circuit.awaits_level {
        // A level gives the settings and states that it began with.
        return is_same_kind(block, new.block);
    }
    let is_same = match (block, new.block) {
        // Its level follows from its items.
        (Block::Container { body, .. }, Block::Container { body: own, .. }) if has_stacks => {
            body == own
        }
        _ => block == new.block,
    };
    is_same
        && (new.state == BlockState::OFF
            || arriving.is_some()
            || new.state == circuit.get(new.pos).state)
}

/// A block starts as a player would place it, unless it is given a state or already had one.
fn starting_cell(old: Option<PlacedBlock>, new: PlacedBlock) -> BlockCell {
    let keeps_state = match old {
        Some(old) => old.state != new.state || is_same_kind(old.block, new.block),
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
    refilled: Query<(Entity, &BlockInventory), Changed<BlockInventory>>,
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
    let has_unseen_stacks = refilled.iter().any(|(entity, inventory)| {
        tracked.placed.contains_key(&entity) && tracked.stacks.get(&entity) != Some(&inventory.0)
    });
    if has_unseen_edit
        || has_unseen_stacks
        || !tracked.touched.is_empty()
        || !tracked.clicked.is_empty()
    {
        requests.request("redstone edits", Wake::NextFrame);
    }
}
