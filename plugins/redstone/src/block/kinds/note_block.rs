//! The note block.

use crate::block::{
    Block, BlockCell, BlockState,
    definition::{Definition, PaletteEntry},
    java::{JavaState, PropertyError},
    model::{Model, Paint, Tile},
    named_state::NamedState,
    properties::{Behavior, Properties},
};

pub(super) struct NoteBlock {
    pub pitch: u8,
}

impl Definition for NoteBlock {
    const PROPERTIES: Properties = Properties::of("note_block", Behavior::NoteBlock).opaque();
    const JAVA_NAMES: &str = "note_block";
    const HAS_VARIANTS: bool = true;
    const BEDROCK_STATES: &str = "
note_block <-> noteblock
  note={0..24} <-> data.note={0..24}; instrument=harp,powered=false <-> -
";
    const MODEL: Model<Self> = Model::Cube(|_| Paint::new(Tile::Grille, 0x96643f));
    const PALETTE: &[PaletteEntry] = &[PaletteEntry::new(16, "Note block", "note_block")];

    fn from_java(java: JavaState) -> Result<BlockCell, PropertyError> {
        let pitch = java.number("note", 0..=24)?;
        Ok(BlockCell::from(Block::NoteBlock { pitch }).with_state(java.powered()?))
    }

    fn to_java(&self, state: BlockState, java: NamedState) -> NamedState {
        java.with("note", i32::from(self.pitch.min(24)))
            .with("powered", state.power > 0)
    }
}
