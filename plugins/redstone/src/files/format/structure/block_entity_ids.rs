//! The ids of block entities in Java Edition.

use super::region::Region;
use crate::{
    block::{named_state::namespaced, pattern::look_up},
    files::nbt::Nbt,
};

/// The id of the block entity, for the blocks whose own name is not that.
const BLOCK_ENTITY_IDS: &[(&str, &str)] = &[
    ("*_hanging_sign", "hanging_sign"),
    ("*sign", "sign"),
    ("*_banner", "banner"),
    ("*_bed", "bed"),
    ("*_head *_skull", "skull"),
    ("*_shulker_box", "shulker_box"),
    ("*copper_chest", "chest"),
    ("*_shelf", "shelf"),
    ("*copper_golem_statue", "copper_golem_statue"),
    ("*command_block", "command_block"),
    ("suspicious_*", "brushable_block"),
    ("soul_campfire", "campfire"),
    ("bee_nest", "beehive"),
    ("moving_piston", "piston"),
    ("spawner", "mob_spawner"),
];

/// Gives each block entity its `id`, which some versions of Litematica leave out.
pub(crate) fn complete_ids(region: &mut Region) {
    for (&pos, data) in &mut region.block_entities {
        if data.field("id").is_none_or(Nbt::is_empty)
            && let Some(entry) = region.blocks.get(pos).flatten()
        {
            let block = region.palette[entry].state.name();
            let id = look_up(block, BLOCK_ENTITY_IDS).filter(|_| !block.contains(':'));
            data.insert("id", Nbt::Text(namespaced(id.unwrap_or(block))));
        }
    }
}
