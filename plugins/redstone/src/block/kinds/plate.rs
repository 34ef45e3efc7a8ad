//! Pressure plates of every material.

use bevy::reflect::Reflect;
use serde::{Deserialize, Serialize};

use crate::block::{
    Block, BlockCell, BlockState, Facing,
    definition::{Definition, PaletteEntry},
    java::{JavaState, PropertyError},
    model::{Appearance, Brush, Model, Outline, Paint, rect},
    named_state::NamedState,
    pattern::matches_any,
    properties::{Behavior, Properties},
};

/// What a pressure plate is made of.
#[derive(Reflect, Serialize, Deserialize, Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PlateKind {
    /// Full power while occupied.
    Stone,
    /// Full power while occupied.
    Wood,
    /// One level of power for each occupant.
    Gold,
    /// One level of power for every ten occupants, rounded up.
    Iron,
}

impl PlateKind {
    #[inline]
    pub(super) const fn properties(self) -> Properties {
        match self {
            Self::Wood => Plate::PROPERTIES,
            Self::Stone => const { Properties::of("stone_pressure_plate", Behavior::Plate) },
            Self::Gold | Self::Iron => {
                const { Properties::of("*_weighted_pressure_plate", Behavior::Plate) }
            }
        }
    }
}

pub(super) struct Plate {
    pub kind: PlateKind,
}

impl Definition for Plate {
    const PROPERTIES: Properties = Properties::of("*_pressure_plate", Behavior::Plate);
    const JAVA_NAMES: &str = "*_pressure_plate";
    const HAS_VARIANTS: bool = true;
    const BEDROCK_STATES: &str = "
{light,heavy}_weighted_pressure_plate
  $signal

oak_pressure_plate <-> wooden_pressure_plate
{$wood,stone,polished_blackstone}_pressure_plate
  powered=$bool <-> redstone_signal={0,15} | powered=true <- redstone_signal={1..14}
";
    const MODEL: Model<Self> = Model::Custom(Self::draw);
    const PALETTE: &[PaletteEntry] = &[PaletteEntry::new(
        12,
        "Pressure plate",
        "oak_pressure_plate",
    )];

    fn from_java(java: JavaState) -> Result<BlockCell, PropertyError> {
        let (kind, state) = match java.name() {
            "light_weighted_pressure_plate" => (PlateKind::Gold, java.power()?),
            "heavy_weighted_pressure_plate" => (PlateKind::Iron, java.power()?),
            name if matches_any(name, "stone_* polished_blackstone_*") => {
                (PlateKind::Stone, java.powered()?)
            }
            _ => (PlateKind::Wood, java.powered()?),
        };
        Ok(BlockCell::from(Block::Plate(kind)).with_state(state))
    }

    fn to_java(&self, state: BlockState, java: NamedState) -> NamedState {
        match self.kind {
            PlateKind::Gold | PlateKind::Iron => java.with("power", i32::from(state.power)),
            PlateKind::Stone | PlateKind::Wood => java.with("powered", state.power > 0),
        }
    }

    fn default_java(&self) -> NamedState {
        NamedState::new(match self.kind {
            PlateKind::Stone => "stone_pressure_plate",
            PlateKind::Wood => "oak_pressure_plate",
            PlateKind::Gold => "light_weighted_pressure_plate",
            PlateKind::Iron => "heavy_weighted_pressure_plate",
        })
    }

    fn outline(&self) -> Option<Outline> {
        Some(Outline::against(Facing::Down, 0.1, 0.0))
    }

    fn support(&self) -> Option<Facing> {
        Some(Facing::Down)
    }
}

impl Plate {
    fn draw(&self, brush: &mut Brush, appearance: Appearance) {
        let Appearance { state, skin, .. } = appearance;
        let height = if state.active { 1 } else { 2 };
        brush.open_cuboid([2, 0, 2], [14, height, 14], skin.paint);
        brush.decal(rect(1.0, 1.0, 15.0, 15.0), 0.3, Paint::signal(state.power));
    }
}
