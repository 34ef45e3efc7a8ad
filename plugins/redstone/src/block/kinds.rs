//! The list of the kinds of block, and the methods that look up a block's [`Definition`] in it.

mod air;
mod building;
mod button;
mod comparator;
mod copper_bulb;
mod crafter;
mod diode;
mod dispenser;
mod door;
mod dropper;
pub(crate) mod dust;
mod ejector;
mod fence_gate;
mod hopper;
mod lamp;
mod lever;
mod note_block;
mod observer;
mod orient;
mod piston;
mod plate;
mod rail;
mod redstone_block;
mod repeater;
mod sink;
mod source;
mod target;
mod torch;
mod trapdoor;

use std::{mem, sync::LazyLock};

pub use self::{
    button::ButtonKind,
    comparator::ComparatorMode,
    plate::PlateKind,
    rail::{RailKind, RailShape},
};
use super::{
    Block, BlockCell, Facing,
    definition::{Definition, PaletteEntry},
    java::{HEADINGS, JavaState, PropertyError},
    model::{Appearance, Brush, Detail, Model, Outline, Paint, Skin},
    named_state::NamedState,
    pattern::matches_any,
    properties::Properties,
    table::Row,
    traits::Traits,
};

/// Makes two things of the list below: `KINDS`, and `with_definition!(block, |definition| ..)`,
/// which is a plain `match` on the block.
macro_rules! block_kinds {
    ($($pattern:pat => $module:ident::$kind:ident $({ $($fields:tt)* })?,)*) => {
        const KINDS: &[Kind] = &[$(Kind::of::<$module::$kind>()),*];

        macro_rules! with_definition {
            ($block:expr, |$definition:ident| $body:expr) => {
                match $block {
                    $($pattern => {
                        let $definition = &$module::$kind { $($($fields)*)? };
                        $body
                    })*
                }
            };
        }
    };
}

block_kinds! {
    Block::Air => air::Air,
    Block::Inert(body) => building::Inert { body },
    Block::Container { level, body } => building::Container { level, body },
    block @ (Block::Dust | Block::DustDot) => dust::Dust { is_dot: matches!(block, Block::DustDot) },
    Block::Torch { support } => torch::Torch { support },
    Block::Repeater { output, delay } => repeater::Repeater { output, delay },
    Block::Comparator { output, mode } => comparator::Comparator { output, mode },
    Block::Observer { watches } => observer::Observer { watches },
    Block::Lever { support } => lever::Lever { support },
    Block::Button { support, kind } => button::Button { support, kind },
    Block::Plate(kind) => plate::Plate { kind },
    Block::RedstoneBlock => redstone_block::RedstoneBlock,
    Block::Target => target::Target,
    Block::Source => source::Source,
    Block::Lamp => lamp::Lamp,
    Block::CopperBulb => copper_bulb::CopperBulb,
    Block::Door { facing, half } => door::Door { facing, half },
    Block::Trapdoor { facing, half } => trapdoor::Trapdoor { facing, half },
    Block::Gate { facing } => fence_gate::FenceGate { facing },
    Block::NoteBlock { pitch } => note_block::NoteBlock { pitch },
    Block::Piston { facing, sticky } => piston::Piston { facing, sticky },
    Block::PistonHead { facing, sticky } => piston::PistonHead { facing, sticky },
    Block::Moving => piston::Moving,
    Block::Sink => sink::Sink,
    Block::Hopper { output } => hopper::Hopper { output },
    Block::Dropper { facing } => dropper::Dropper { facing },
    Block::Dispenser { facing } => dispenser::Dispenser { facing },
    Block::Crafter { facing } => crafter::Crafter { facing },
    Block::Rail { kind, shape } => rail::Rail { kind, shape },
}

/// Properties of components that only affect their look or sound.
const COSMETIC_PROPERTIES: &str = "waterlogged instrument hinge in_wall short crafting";

/// The editor's palette, in order.
pub(crate) static PALETTE: LazyLock<Vec<PaletteEntry>> = LazyLock::new(|| {
    let mut entries: Vec<_> = KINDS
        .iter()
        .flat_map(|kind| kind.palette)
        .copied()
        .collect();
    entries.sort_by_key(|entry| entry.order);
    entries
});

/// Each kind's part of the table that pairs Java's states with Bedrock's.
pub(crate) fn bedrock_states() -> impl Iterator<Item = &'static str> {
    KINDS.iter().map(|kind| kind.bedrock_states)
}

/// The constants of a [`Definition`], as a value.
struct Kind {
    properties: Properties,
    java_names: &'static str,
    has_variants: bool,
    bedrock_states: &'static str,
    palette: &'static [PaletteEntry],
    from_java: fn(JavaState) -> Result<BlockCell, PropertyError>,
}

impl Kind {
    #[inline]
    const fn of<D: Definition>() -> Self {
        Self {
            properties: D::PROPERTIES,
            java_names: D::JAVA_NAMES,
            has_variants: D::HAS_VARIANTS,
            bedrock_states: D::BEDROCK_STATES,
            palette: D::PALETTE,
            from_java: D::from_java,
        }
    }

    #[inline]
    const fn of_value<D: Definition>(_: &D) -> Self {
        Self::of::<D>()
    }

    fn has_name(&self, name: &str) -> bool {
        // A mod's `gears:iron_door` need not work as a door does.
        if name.contains(':') {
            return self.java_names.split(' ').any(|own| own == name);
        }
        matches_any(name, self.java_names)
    }
}

fn model_of<D: Definition>(_: &D) -> Model<D> {
    D::MODEL
}

impl Block {
    #[inline(always)]
    pub(super) const fn properties(self) -> Properties {
        match self {
            Self::Inert(body) | Self::Container { body, .. } => body.properties(),
            Self::Plate(kind) => kind.properties(),
            Self::Rail { kind, .. } => kind.properties(),
            _ => with_definition!(self, |definition| Kind::of_value(definition).properties),
        }
    }

    /// The traits of a cell that has none of its own.
    #[inline]
    pub(super) const fn bare_traits(self) -> Traits {
        let traits = self.properties().traits;
        match self {
            Self::Container { .. } => traits.of_container(),
            _ => traits,
        }
    }

    pub(crate) fn has_variants(self) -> bool {
        with_definition!(self, |definition| Kind::of_value(definition).has_variants)
    }

    fn default_java(self) -> NamedState {
        with_definition!(self, |definition| definition.default_java())
    }

    /// Whether both are the same block of the game, though perhaps turned or adjusted.
    pub(crate) fn is_same_type(self, other: Self) -> bool {
        mem::discriminant(&self) == mem::discriminant(&other)
            && self.default_java() == other.default_java()
    }

    pub(crate) fn outline(self) -> Option<Outline> {
        with_definition!(self, |definition| definition.outline())
    }

    #[inline]
    pub(crate) fn support(self) -> Option<Facing> {
        with_definition!(self, |definition| definition.support())
    }

    #[inline]
    pub(crate) fn other_part(self) -> Option<(Facing, Self)> {
        with_definition!(self, |definition| definition.other_part())
    }

    /// Whether its [other part](Self::other_part) is placed with it. A piston puts out its own.
    pub(crate) fn is_multiblock(self) -> bool {
        self.other_part()
            .is_some_and(|(_, part)| self.is_same_type(part))
    }

    pub(crate) fn turned(self) -> Self {
        with_definition!(self, |definition| definition.turned()).unwrap_or(self)
    }

    /// Dust and lamps are easier to tell by their lit colors.
    pub(crate) fn icon_is_lit(self) -> bool {
        matches!(
            self.behavior(),
            super::Behavior::Dust | super::Behavior::Lamp
        )
    }
}

impl BlockCell {
    /// The component or the air that a Java state names. Anything else is a building block.
    pub(crate) fn from_java(java: &NamedState) -> Result<Option<Self>, PropertyError> {
        let kind = KINDS.iter().find(|kind| kind.has_name(java.name()));
        let Some(kind) = kind else {
            return Ok(None);
        };
        let cell = (kind.from_java)(JavaState(java))?;
        Ok(Some(
            Row::of(java).map_or(cell, |row| cell.read_as(row.traits(java))),
        ))
    }

    /// The cell's Java state, with the material and cosmetic properties of the `original`.
    pub(crate) fn to_java(self, original: Option<NamedState>) -> NamedState {
        let java = original.or_else(|| self.form().own_java());
        let java = self.write_form(java.unwrap_or_else(|| self.block.default_java()));
        with_definition!(self.block, |definition| definition
            .to_java(self.state, java))
    }

    /// Finds a misspelt property in a component that a person typed.
    pub(crate) fn check_property_names(java: &NamedState) -> Result<(), PropertyError> {
        let Some(cell) = Self::from_java(java)? else {
            return Ok(());
        };
        let complete = cell.to_java(None);
        for (key, _) in java.properties() {
            let is_dust_side =
                cell.block.is_dust() && HEADINGS.iter().any(|(side, _)| *side == key);
            let is_known = complete.get(key).is_some()
                || matches_any(key, COSMETIC_PROPERTIES)
                || is_dust_side;
            if !is_known {
                return Err(PropertyError::Name {
                    block: java.name().to_owned(),
                    key: key.to_owned(),
                });
            }
        }
        Ok(())
    }

    pub(crate) fn detail(self) -> Option<String> {
        with_definition!(self.block, |definition| definition.detail(self.state))
    }

    /// The paint of a block that is a plain cube, and so can be hidden by its neighbours.
    pub(crate) fn cube_paint(self, skin: Skin) -> Option<Paint> {
        with_definition!(self.block, |definition| model_of(definition)
            .cube_paint(self.state, skin))
    }

    /// Draws the block as if it had no neighbours.
    pub(crate) fn draw(self, brush: &mut Brush, skin: Skin, detail: Detail) {
        let appearance = Appearance {
            state: self.state,
            skin,
            detail,
        };
        with_definition!(self.block, |definition| model_of(definition)
            .draw(definition, brush, appearance));
    }
}
