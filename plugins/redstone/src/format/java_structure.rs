//! Java's structure `.nbt`: a palette, and a list of blocks with their positions.

use bevy::math::IVec3;

use super::{
    Structure,
    structure::{look_up, triple},
};
use crate::{
    BuildError, Rules,
    nbt::{Compound, Nbt},
};

pub(super) fn read(root: &Compound) -> Result<Structure, BuildError> {
    let mut structure = Structure::new(Rules::Java, triple(root, "size")?)?;
    // `palettes` holds alternatives, of which the game picks one at random.
    let palette = match root.get::<&[Nbt]>("palettes") {
        Some([first, ..]) => first.require("palettes")?,
        _ => root.require("palette")?,
    };
    let palette = structure.intern_java_palette(palette, root.get("DataVersion"))?;

    for block in root.require::<&[Nbt]>("blocks")? {
        let block: &Compound = block.require("blocks")?;
        let pos = triple(block, "pos")?;
        if let Some(entry) = look_up(&palette, block.require::<i32>("state")?.into())? {
            structure.push(pos, entry)?;
        }
        if let Some(data) = block.get::<&Compound>("nbt") {
            structure.keep_data(pos, data.clone());
        }
    }
    for entity in root.compounds("entities") {
        let kind = (entity.get::<&Compound>("nbt")).and_then(|data| data.get("id"));
        structure.note_entity(kind, entity.get("pos"), IVec3::ZERO);
    }
    Ok(structure)
}
