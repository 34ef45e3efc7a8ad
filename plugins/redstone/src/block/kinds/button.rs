//! Buttons of every material.

use bevy::reflect::Reflect;
use serde::{Deserialize, Serialize};

use crate::block::{
    Block, BlockCell, BlockState, Facing,
    definition::{Definition, PaletteEntry},
    java::{JavaState, PropertyError, with_support},
    model::{Appearance, Brush, Model, Outline, Paint, Tile, rect},
    named_state::NamedState,
    pattern::matches_any,
    properties::{Behavior, Properties},
};

/// What a button is made of.
#[derive(Reflect, Serialize, Deserialize, Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ButtonKind {
    /// Stays down for 20 game ticks.
    Stone,
    /// Stays down for 30 game ticks.
    Wood,
}

pub(super) struct Button {
    pub support: Facing,
    pub kind: ButtonKind,
}

impl Definition for Button {
    const PROPERTIES: Properties = Properties::of("*_button", Behavior::Button);
    const JAVA_NAMES: &str = "*_button";
    const HAS_VARIANTS: bool = true;
    const BEDROCK_STATES: &str = "
oak_button <-> wooden_button
{$wood,stone,polished_blackstone}_button
  face=wall,facing={$four} <-> facing_direction={2..5} |
      facing={$four},face={ceiling,floor} <-> facing_direction={0,1}
  powered=$bool <-> button_pressed_bit=$bool
";
    const MODEL: Model<Self> = Model::Custom(Self::draw);
    const PALETTE: &[PaletteEntry] = &[PaletteEntry::new(11, "Button", "stone_button")];

    fn from_java(java: JavaState) -> Result<BlockCell, PropertyError> {
        let support = java.support()?;
        let kind = match java.name() {
            name if matches_any(name, "stone_* polished_blackstone_*") => ButtonKind::Stone,
            _ => ButtonKind::Wood,
        };
        Ok(BlockCell::from(Block::Button { support, kind }).with_state(java.powered()?))
    }

    fn to_java(&self, state: BlockState, java: NamedState) -> NamedState {
        with_support(java, self.support).with("powered", state.power > 0)
    }

    fn default_java(&self) -> NamedState {
        NamedState::new(match self.kind {
            ButtonKind::Stone => "stone_button",
            ButtonKind::Wood => "oak_button",
        })
    }

    fn outline(&self) -> Option<Outline> {
        Some(Outline::against(self.support, 0.25, 0.15))
    }

    fn support(&self) -> Option<Facing> {
        Some(self.support)
    }

    fn turned(&self) -> Option<Block> {
        Some(Block::Button {
            support: self.support.turned(),
            kind: self.kind,
        })
    }
}

impl Button {
    fn draw(&self, brush: &mut Brush, appearance: Appearance) {
        let Appearance { state, skin, .. } = appearance;
        let height = if state.active { 1 } else { 3 };
        let mut brush = brush.standing_on(self.support);
        brush.cuboid(
            [5, 0, 6],
            [11, height, 10],
            skin.paint.with_tile(Tile::Block),
        );
        brush.decal(rect(4.0, 5.0, 12.0, 11.0), 0.3, Paint::signal(state.power));
    }
}
