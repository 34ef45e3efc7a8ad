//! Building blocks and containers.
//!
//! These stand for hundreds of the game's blocks, and so list no names. A name that no other kind
//! has is looked up in `table.rs`, and its substance overrides the properties here.

use crate::block::{
    Block, BlockCell, BlockState, MAX_POWER, Substance,
    definition::{Definition, PaletteEntry},
    java::{JavaState, PropertyError},
    model::Model,
    named_state::NamedState,
    properties::Properties,
};

pub(super) struct Inert {
    pub body: Substance,
}

impl Definition for Inert {
    const PROPERTIES: Properties = Substance::Solid.properties();
    const JAVA_NAMES: &str = "";
    const HAS_VARIANTS: bool = true;
    const BEDROCK_STATES: &str = "";
    const MODEL: Model<Self> = Model::Skin;
    const PALETTE: &[PaletteEntry] = &[
        PaletteEntry::new(1, "Block", "white_concrete"),
        PaletteEntry::new(21, "Glass", "glass"),
        PaletteEntry::new(22, "Slab", "smooth_stone_slab[type=top]"),
        PaletteEntry::new(23, "Slime", "slime_block"),
        PaletteEntry::new(24, "Honey", "honey_block"),
        PaletteEntry::new(25, "Obsidian", "obsidian"),
        PaletteEntry::new(36, "Sand", "sand"),
    ];

    fn from_java(_java: JavaState) -> Result<BlockCell, PropertyError> {
        Ok(Block::SOLID.into())
    }

    fn to_java(&self, _state: BlockState, java: NamedState) -> NamedState {
        java
    }

    fn default_java(&self) -> NamedState {
        let name = match self.body {
            Substance::Solid => "stone",
            Substance::Obsidian => "obsidian",
            Substance::Glazed => "white_glazed_terracotta",
            Substance::Slime => "slime_block",
            Substance::Honey => "honey_block",
            Substance::Glass => "glass",
            Substance::Fixture => "enchanting_table",
            Substance::Fragile => "cobweb",
            Substance::Sensor => "daylight_detector",
            Substance::Jukebox => "jukebox",
            Substance::Slab => return NamedState::new("smooth_stone_slab").with("type", "top"),
        };
        NamedState::new(name)
    }
}

pub(super) struct Container {
    pub level: u8,
    pub body: Substance,
}

impl Definition for Container {
    const PROPERTIES: Properties = Substance::Solid.properties();
    const JAVA_NAMES: &str = "";
    const HAS_VARIANTS: bool = true;
    const BEDROCK_STATES: &str = "";
    const MODEL: Model<Self> = Model::Skin;
    const PALETTE: &[PaletteEntry] = &[
        PaletteEntry::new(17, "Barrel", "barrel"),
        PaletteEntry::new(34, "Chest", "chest"),
        PaletteEntry::new(35, "Shulker box", "shulker_box"),
    ];

    fn from_java(_java: JavaState) -> Result<BlockCell, PropertyError> {
        let (level, body) = (0, Substance::Solid);
        Ok(Block::Container { level, body }.into())
    }

    fn to_java(&self, _state: BlockState, java: NamedState) -> NamedState {
        java
    }

    fn default_java(&self) -> NamedState {
        NamedState::new(match self.body {
            Substance::Sensor => "trapped_chest",
            body if body.conducts() => "barrel",
            _ => "chest",
        })
    }

    /// It has no direction, so it takes its next level.
    fn turned(&self) -> Option<Block> {
        Some(Block::Container {
            level: self.level.wrapping_add(1) % (MAX_POWER + 1),
            body: self.body,
        })
    }

    fn detail(&self, _state: BlockState) -> Option<String> {
        Some(format!("reads {}", self.level))
    }
}
