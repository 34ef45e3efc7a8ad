//! Turns the named blocks of a file into cells.

use std::sync::Arc;

use bevy::{math::IVec3, platform::collections::HashMap};

use super::{find, levels, rank, structure::AsSaved};
use crate::{
    Block, BlockCatalog, BlockCell, BlockPos, BuildError, Facing, Half, Heading, Rules,
    files::format::{PaletteIndex, Structure, TickKind, WATERLOGGED, limits},
    files::mapping::{Meaning, Origin},
    files::warning::{Concern, Tally, WarningKind},
    item::Contents,
    sim::cost::Cost,
};

/// One block state with one block entity, and where it occurs.
struct Kind {
    cell: BlockCell,
    meaning: Meaning,
    as_saved: AsSaved,
    count: usize,
    first: BlockPos,
}

/// A block of one of a structure's regions.
struct Found {
    pos: IVec3,
    region: u16,
    entry: PaletteIndex,
}

/// What a structure means to a circuit.
pub(super) struct Imported {
    /// In the order of [`rank`].
    pub cells: Vec<(BlockPos, BlockCell)>,
    /// For each of the cells.
    pub as_saved: Vec<AsSaved>,
    /// Of the cells that have slots, in the same order.
    pub stored: Vec<(BlockPos, Arc<Contents>)>,
    pub tally: Tally,
}

/// Reads the structure's blocks, with tags from `catalog`.
pub(super) fn interpret(
    structure: &Structure,
    catalog: &mut BlockCatalog,
) -> Result<Imported, BuildError> {
    let found = find_blocks(structure)?;
    let state_numbers = number_states(structure);
    let mut cost = Cost::default();
    let mut kinds = Vec::new();
    let mut kind_of = HashMap::new();
    let mut stored = Vec::new();
    let mut cells = Vec::with_capacity(found.len());
    let mut as_saved = Vec::with_capacity(found.len());
    for Found { pos, region, entry } in found {
        let number = state_numbers[usize::from(region)][usize::from(entry)];
        let region = &structure.regions[usize::from(region)];
        let (local, pos) = (pos - region.low, BlockPos::from(pos));
        let data = region.block_entities.get(&local).map(Origin::encode_data);
        let is_wet = region.is_waterlogged(local);
        let key = (number, is_wet, data.transpose()?);
        let index = if let Some(&index) = kind_of.get(&key) {
            index
        } else {
            limits::KINDS.check(kinds.len() + 1)?;
            let saved = &region.palette[entry];
            let mut state = saved.state.clone();
            if is_wet {
                state = state.with(WATERLOGGED, true);
            }
            let version = saved.version.or(structure.data_version);
            let origin = Origin::new(structure.format.rules(), state, version, key.2.clone());
            let meaning = origin
                .meaning()
                .map_err(|cause| BuildError::damaged(format!("at {pos}, {cause}")))?;
            kinds.push(Kind {
                as_saved: AsSaved::of(meaning.cell, &meaning.java, key.2.is_some()),
                cell: catalog.admit(origin, &meaning),
                meaning,
                count: 0,
                first: pos,
            });
            kind_of.insert(key, kinds.len() - 1);
            kinds.len() - 1
        };
        let kind = &mut kinds[index];
        kind.count += 1;
        cost.count(kind.cell)?;
        stored.extend(kind.meaning.contents.clone().map(|it| (pos, it)));
        cells.push((pos, kind.cell));
        as_saved.push(kind.as_saved);
    }
    join_neighbours(&mut cells, structure.format.rules());
    levels::follow_contents(&mut cells, &stored, structure.format.rules());
    let tally = tally(kinds, structure, &cells);
    Ok(Imported {
        cells,
        as_saved,
        stored,
        tally,
    })
}

/// The block that counts at each position, in the order of [`rank`].
fn find_blocks(structure: &Structure) -> Result<Vec<Found>, BuildError> {
    let mut found = Vec::new();
    // Reversed, so that the stable sort puts the later of two blocks at one position first.
    for (index, region) in structure.regions.iter().enumerate().rev() {
        for (pos, entry) in region.solid_cells() {
            limits::BLOCKS.check(found.len() + 1)?;
            found.push(Found {
                pos: pos + region.low,
                region: index as u16,
                entry,
            });
        }
    }
    found.sort_by_key(|block| rank(block.pos.into()));
    found.dedup_by_key(|block| block.pos);
    Ok(found)
}

/// For each region's palette, numbers that are equal where the states are.
fn number_states(structure: &Structure) -> Vec<Vec<usize>> {
    let mut numbers = HashMap::new();
    let mut number_of = |state| {
        let next = numbers.len();
        *numbers.entry(state).or_insert(next)
    };
    let palettes = structure.regions.iter().map(|region| &region.palette);
    palettes
        .map(|palette| palette.states().map(&mut number_of).collect())
        .collect()
}

/// Completes the blocks whose state is partly kept in the next cell.
fn join_neighbours(cells: &mut [(BlockPos, BlockCell)], edition: Rules) {
    for index in 0..cells.len() {
        let (pos, mut cell) = cells[index];
        let beside = |side: Facing| find(cells, pos.step(side)).map(|index| cells[index].1);
        match cell.block {
            Block::Piston { facing, sticky } if edition == Rules::Bedrock => {
                let head = Block::PistonHead { facing, sticky };
                cell.state.active = beside(facing).is_some_and(|it| it.block == head);
            }
            // Bedrock keeps a door's direction and state in its lower half only.
            Block::Door { half, .. } if half == Half::Upper => {
                if let Some(lower) = beside(Facing::Down)
                    && let Block::Door {
                        facing,
                        half: Half::Lower,
                    } = lower.block
                {
                    cell.block = Block::Door { facing, half };
                    cell.state = lower.state;
                }
            }
            _ => continue,
        }
        cells[index].1 = cell;
    }
}

fn tally(kinds: Vec<Kind>, structure: &Structure, cells: &[(BlockPos, BlockCell)]) -> Tally {
    let mut tally = Tally::default();
    for kind in kinds {
        for concern in kind.meaning.into_own_concerns() {
            tally.add(concern, kind.count, kind.first);
        }
    }
    for region in &structure.regions {
        for entity in &region.entities {
            let pos = entity.cell().saturating_add(region.low).into();
            if can_matter(entity.name(), pos, cells) {
                let effect = "entities are not simulated";
                let concern = Concern::new(WarningKind::Entity, entity.name(), effect);
                tally.add_beside_blocks(concern, pos);
            }
        }
        for tick in region.ticks.iter().filter(|it| it.kind == TickKind::Block) {
            let effect = "the build was saved while it ran, so a pulse may be lost or late";
            let concern = Concern::new(WarningKind::PendingTick, "scheduled tick", effect);
            tally.add_beside_blocks(concern, tick.pos.saturating_add(region.low).into());
        }
    }
    tally
}

/// Whether an entity is more than decoration. An item frame is, if a comparator reads it.
fn can_matter(entity: &str, pos: BlockPos, cells: &[(BlockPos, BlockCell)]) -> bool {
    let is_read_from = |way: Heading| {
        let found = find(cells, pos.step(way).step(way)).map(|index| cells[index].1.block);
        matches!(found, Some(Block::Comparator { output, .. }) if output == way)
    };
    match entity {
        "item_frame" | "glow_item_frame" => Heading::ALL.into_iter().any(is_read_from),
        "painting" | "marker" | "text_display" | "item_display" | "block_display" => false,
        _ => true,
    }
}
