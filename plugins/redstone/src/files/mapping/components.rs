//! Redstone components in Java's notation.

use std::ops::RangeInclusive;

use thiserror::Error;

use super::{is_among, materials};
use crate::{
    Block, BlockCell, BlockState, ButtonKind, ComparatorMode, DustShape, Facing, Half, Heading,
    MAX_POWER, PlateKind,
    ecs::named::{NamedState, Property},
};

/// The words for one property's values. The first is its default.
type Words<T> = &'static [(&'static str, T)];

const HEADINGS: Words<Heading> = &[
    ("north", Heading::North),
    ("east", Heading::East),
    ("south", Heading::South),
    ("west", Heading::West),
];
const FACINGS: Words<Facing> = &[
    ("north", Facing::North),
    ("east", Facing::East),
    ("south", Facing::South),
    ("west", Facing::West),
    ("up", Facing::Up),
    ("down", Facing::Down),
];
/// Where the support is, unless `facing` says so.
const FACES: Words<Option<Facing>> = &[
    ("wall", None),
    ("floor", Some(Facing::Down)),
    ("ceiling", Some(Facing::Up)),
];
const MODES: Words<ComparatorMode> = &[
    ("compare", ComparatorMode::Compare),
    ("subtract", ComparatorMode::Subtract),
];
const DOOR_HALVES: Words<Half> = &[("lower", Half::Lower), ("upper", Half::Upper)];
const TRAPDOOR_HALVES: Words<Half> = &[("bottom", Half::Lower), ("top", Half::Upper)];
const STICKINESS: Words<bool> = &[("normal", false), ("sticky", true)];

/// Properties of components that only affect their look or sound.
const COSMETIC: &str = "waterlogged instrument hinge in_wall short";

/// The two blocks that stand for a game's own inputs and outputs.
const SOURCE: &str = "tickwork:source";
const SINK: &str = "tickwork:sink";

#[derive(Error, Debug, Clone, PartialEq)]
pub(crate) enum BadProperty {
    #[error("`{key}` of `{block}` should be {allowed}, not `{found}`")]
    Value {
        block: String,
        key: String,
        allowed: String,
        found: String,
    },
    #[error("`{block}` has no property `{key}`")]
    Name { block: String, key: String },
}

/// Checked access to the properties of a state, with the game's defaults for those left out.
struct Properties<'a>(&'a NamedState);

impl Properties<'_> {
    fn get<T>(
        &self,
        key: &'static str,
        default: T,
        read: impl Fn(&Property) -> Option<T>,
        allowed: impl Fn() -> String,
    ) -> Result<T, BadProperty> {
        let Some(found) = self.0.get(key) else {
            return Ok(default);
        };
        read(found).ok_or_else(|| BadProperty::Value {
            block: self.0.name().to_owned(),
            key: key.to_owned(),
            allowed: allowed(),
            found: found.to_string(),
        })
    }

    fn choice<T: Copy>(&self, key: &'static str, words: Words<T>) -> Result<T, BadProperty> {
        let allowed = || {
            let words = Vec::from_iter(words.iter().map(|(word, _)| *word));
            format!("one of {}", words.join(", "))
        };
        let read = |_: &Property| value_of(self.0.word(key)?, words);
        self.get(key, words[0].1, read, allowed)
    }

    fn number(&self, key: &'static str, range: RangeInclusive<u8>) -> Result<u8, BadProperty> {
        let read = |found: &Property| match found {
            Property::Number(number) => u8::try_from(*number).ok().filter(|n| range.contains(n)),
            _ => None,
        };
        let allowed = || format!("{} to {}", range.start(), range.end());
        self.get(key, *range.start(), read, allowed)
    }

    fn flag(&self, key: &'static str, default: bool) -> Result<bool, BadProperty> {
        let read = |found: &Property| match found {
            Property::Flag(flag) => Some(*flag),
            _ => None,
        };
        self.get(key, default, read, || "true or false".to_owned())
    }

    fn heading(&self) -> Result<Heading, BadProperty> {
        self.choice("facing", HEADINGS)
    }

    fn support(&self) -> Result<Facing, BadProperty> {
        let wall = self.heading()?.opposite().into();
        Ok(self.choice("face", FACES)?.unwrap_or(wall))
    }

    fn power(&self) -> Result<BlockState, BadProperty> {
        self.number("power", 0..=MAX_POWER).map(BlockState::powered)
    }

    fn powered(&self) -> Result<BlockState, BadProperty> {
        self.flag("powered", false).map(full_power_if)
    }

    /// The state of a consumer that shows `key`.
    fn showing(&self, key: &'static str) -> Result<BlockState, BadProperty> {
        Ok(self.powered()?.with_active(self.flag(key, false)?))
    }
}

fn full_power_if(on: bool) -> BlockState {
    if on { BlockState::ON } else { BlockState::OFF }
}

/// The state's `facing`, if that is horizontal.
pub(crate) fn heading_of(named: &NamedState) -> Option<Heading> {
    value_of(named.word("facing")?, HEADINGS)
}

fn value_of<T: Copy>(word: &str, words: Words<T>) -> Option<T> {
    words.iter().find(|row| row.0 == word).map(|row| row.1)
}

fn word_for<T: PartialEq>(value: T, words: Words<T>) -> &'static str {
    let row = words.iter().find(|row| row.1 == value);
    row.expect("every value should have a word").0
}

/// The component that the state names, if it names one.
pub(super) fn read(named: &NamedState) -> Result<Option<BlockCell>, BadProperty> {
    let of = Properties(named);
    let (block, state) = match named.name() {
        "air" | "cave_air" | "void_air" => (Block::Air, BlockState::OFF),
        "redstone_wire" => {
            let is_dot = (HEADINGS.iter()).all(|(side, _)| named.word(side) == Some("none"));
            let dust = if is_dot { Block::DustDot } else { Block::Dust };
            (dust, of.power()?)
        }
        name @ ("redstone_torch" | "redstone_wall_torch") => {
            let support = match name {
                "redstone_torch" => Facing::Down,
                _ => of.heading()?.opposite().into(),
            };
            let state = full_power_if(of.flag("lit", true)?);
            (Block::Torch { support }, state)
        }
        "repeater" => {
            let (output, delay) = (of.heading()?.opposite(), of.number("delay", 1..=4)?);
            let mut state = of.powered()?;
            state.locked = of.flag("locked", false)?;
            (Block::Repeater { output, delay }, state)
        }
        "comparator" => {
            let (output, mode) = (of.heading()?.opposite(), of.choice("mode", MODES)?);
            (Block::Comparator { output, mode }, of.powered()?)
        }
        "observer" => {
            let watches = match named.get("facing") {
                Some(_) => of.choice("facing", FACINGS)?,
                None => Facing::South,
            };
            (Block::Observer { watches }, of.powered()?)
        }
        "lever" => {
            let support = of.support()?;
            (Block::Lever { support }, of.powered()?)
        }
        "redstone_block" => (Block::RedstoneBlock, BlockState::ON),
        "target" => (Block::Target, of.power()?),
        "redstone_lamp" => (Block::Lamp, of.showing("lit")?),
        "note_block" => {
            let pitch = of.number("note", 0..=24)?;
            (Block::NoteBlock { pitch }, of.powered()?)
        }
        name @ ("piston" | "sticky_piston") => {
            let (facing, sticky) = (of.choice("facing", FACINGS)?, name == "sticky_piston");
            (Block::Piston { facing, sticky }, of.showing("extended")?)
        }
        "piston_head" => {
            let facing = of.choice("facing", FACINGS)?;
            let sticky = of.choice("type", STICKINESS)?;
            (Block::PistonHead { facing, sticky }, BlockState::OFF)
        }
        "light_weighted_pressure_plate" => (Block::Plate(PlateKind::Gold), of.power()?),
        "heavy_weighted_pressure_plate" => (Block::Plate(PlateKind::Iron), of.power()?),
        SOURCE => (Block::Source, of.power()?),
        SINK => (Block::Sink, of.power()?),
        name if name.contains(':') => return Ok(None),
        _ => return read_family(named),
    };
    Ok(Some(BlockCell::from(block).with_state(state)))
}

/// The components that come in many materials.
fn read_family(named: &NamedState) -> Result<Option<BlockCell>, BadProperty> {
    let (of, name) = (Properties(named), named.name());
    let is_stone = is_among(name, "stone_* polished_blackstone_*");
    let (block, state) = if name.ends_with("_button") {
        let support = of.support()?;
        let kind = match is_stone {
            true => ButtonKind::Stone,
            false => ButtonKind::Wood,
        };
        (Block::Button { support, kind }, of.powered()?)
    } else if name.ends_with("_pressure_plate") {
        let kind = match is_stone {
            true => PlateKind::Stone,
            false => PlateKind::Wood,
        };
        (Block::Plate(kind), of.powered()?)
    } else if name.ends_with("copper_bulb") {
        (Block::CopperBulb, of.showing("lit")?)
    } else if name.ends_with("_door") {
        let (facing, half) = (of.heading()?, of.choice("half", DOOR_HALVES)?);
        (Block::Door { facing, half }, of.showing("open")?)
    } else if name.ends_with("_trapdoor") {
        let (facing, half) = (of.heading()?, of.choice("half", TRAPDOOR_HALVES)?);
        (Block::Trapdoor { facing, half }, of.showing("open")?)
    } else if name.ends_with("_fence_gate") {
        let facing = of.heading()?;
        (Block::Gate { facing }, of.showing("open")?)
    } else {
        return Ok(None);
    };
    Ok(Some(BlockCell::from(block).with_state(state)))
}

/// Whether the block comes in one material, and has no property that its cell lacks.
pub(super) fn has_one_spelling(block: Block) -> bool {
    block.is_dust()
        || matches!(
            block,
            Block::Air
                | Block::Torch { .. }
                | Block::Repeater { .. }
                | Block::Comparator { .. }
                | Block::Observer { .. }
                | Block::RedstoneBlock
                | Block::Target
                | Block::Lamp
                | Block::Piston { .. }
                | Block::PistonHead { .. }
                | Block::Source
                | Block::Sink
        )
}

/// The cell's state. Its material and cosmetic properties are those of `was`, if it is given.
pub(super) fn write(cell: BlockCell, was: Option<NamedState>) -> NamedState {
    let BlockState { power, active, .. } = cell.state;
    let (level, powered) = (i32::from(power), power > 0);
    let named = was.unwrap_or_else(|| materials::stand_in(cell.block));
    let heading = |heading: Heading| word_for(heading, HEADINGS);
    let mounted = |named: NamedState, support: Facing| match support.heading() {
        Some(wall) => (named.with("face", "wall")).with("facing", heading(wall.opposite())),
        None if named.get("facing").is_none() => {
            (named.with("face", word_for(Some(support), FACES))).with("facing", "north")
        }
        None => named.with("face", word_for(Some(support), FACES)),
    };
    let opening = |named: NamedState, facing| {
        let named = named.with("facing", heading(facing));
        named.with("open", active).with("powered", powered)
    };
    match cell.block {
        Block::Dust | Block::DustDot => named.renamed("redstone_wire").with("power", level),
        Block::Torch { support } => match support.heading() {
            Some(wall) => {
                (named.renamed("redstone_wall_torch")).with("facing", heading(wall.opposite()))
            }
            None => named.renamed("redstone_torch").without("facing"),
        }
        .with("lit", active),
        Block::Repeater { output, delay } => (named.renamed("repeater"))
            .with("facing", heading(output.opposite()))
            .with("delay", i32::from(delay.clamp(1, 4)))
            .with("locked", cell.state.locked)
            .with("powered", powered),
        Block::Comparator { output, mode } => (named.renamed("comparator"))
            .with("facing", heading(output.opposite()))
            .with("mode", word_for(mode, MODES))
            .with("powered", powered),
        Block::Observer { watches } => (named.renamed("observer"))
            .with("facing", word_for(watches, FACINGS))
            .with("powered", powered),
        Block::Lever { support } | Block::Button { support, .. } => {
            mounted(named, support).with("powered", powered)
        }
        Block::Plate(PlateKind::Gold | PlateKind::Iron) => named.with("power", level),
        Block::Plate(_) => named.with("powered", powered),
        Block::RedstoneBlock => named.renamed("redstone_block"),
        Block::Target => named.renamed("target").with("power", level),
        Block::Source => named.renamed(SOURCE).with("power", level),
        Block::Sink => named.renamed(SINK).with("power", level),
        Block::Lamp => named.renamed("redstone_lamp").with("lit", active),
        Block::CopperBulb => named.with("lit", active).with("powered", powered),
        Block::Door { facing, half } => {
            opening(named, facing).with("half", word_for(half, DOOR_HALVES))
        }
        Block::Trapdoor { facing, half } => {
            opening(named, facing).with("half", word_for(half, TRAPDOOR_HALVES))
        }
        Block::Gate { facing } => opening(named, facing),
        Block::NoteBlock { pitch } => (named.renamed("note_block"))
            .with("note", i32::from(pitch.min(24)))
            .with("powered", powered),
        Block::Piston { facing, sticky } => named
            .renamed(if sticky { "sticky_piston" } else { "piston" })
            .with("facing", word_for(facing, FACINGS))
            .with("extended", active),
        Block::PistonHead { facing, sticky } => (named.renamed("piston_head"))
            .with("facing", word_for(facing, FACINGS))
            .with("type", word_for(sticky, STICKINESS)),
        Block::Air | Block::Moving | Block::Inert(_) | Block::Container { .. } => named,
    }
}

/// Adds the sides, which Java stores although they follow from the neighbours.
pub(crate) fn with_dust_shape(dust: NamedState, shape: DustShape) -> NamedState {
    HEADINGS.iter().fold(dust, |dust, &(side, heading)| {
        let reach = match (shape.climbs(heading), shape.points(heading)) {
            (true, _) => "up",
            (false, true) => "side",
            (false, false) => "none",
        };
        dust.with(side, reach)
    })
}

/// Finds a misspelt property in a component that a person typed.
pub(crate) fn check_property_names(named: &NamedState) -> Result<(), BadProperty> {
    let Some(cell) = read(named)? else {
        return Ok(());
    };
    let complete = write(cell, None);
    let is_known = |key: &str| {
        complete.get(key).is_some()
            || is_among(key, COSMETIC)
            || (cell.block.is_dust() && value_of(key, HEADINGS).is_some())
    };
    match named.properties().find(|(key, _)| !is_known(key)) {
        Some((key, _)) => Err(BadProperty::Name {
            block: named.name().to_owned(),
            key: key.to_owned(),
        }),
        None => Ok(()),
    }
}
