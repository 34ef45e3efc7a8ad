//! A block that is in no circuit.

use std::{fmt, iter::successors, str::FromStr, sync::Arc};

use super::{
    aim::{Aim, is_mounted, standing_name},
    properties::{check_typed, settings},
};
use crate::{
    Block, BlockCatalog, BlockCell, BlockPos, Circuit, DyeColor, Inventory, MAX_POWER,
    ParseBlockError, Rules, SignText,
    block::{
        named_state::{NamedState, Property},
        pattern::matches_any,
    },
    files::{
        catalog::parse_typed,
        mapping::{Origin, block_names, choices},
    },
};

/// The properties that depend on how a block is placed, and so are not copied with it.
const PLACED: &str = "facing face orientation rotation axis half hinge shape hanging waterlogged \
    attachment lit persistent";
/// No block takes more turns to come round.
const MAX_TURNS: usize = 16;

/// A block as it is held in the hand, with its colour, its contents and what is written on it.
///
/// Unlike a [`BlockCell`] it belongs to no catalog, so it can go from one circuit into another.
/// The directions that its state leaves out are decided when it is placed.
///
/// ```
/// # use bevy_tickwork_redstone::{Aim, BlockCatalog, LooseBlock, prelude::*};
/// let held: LooseBlock = "repeater[delay=3]".parse()?;
/// let on_the_floor = Aim::new(Facing::Up, Heading::East);
/// let cell = held.to_cell(&mut BlockCatalog::default(), on_the_floor).unwrap();
/// assert_eq!(cell.block, Block::Repeater { output: Heading::East, delay: 3 });
/// # Ok::<(), bevy_tickwork_redstone::ParseBlockError>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct LooseBlock {
    java: NamedState,
    /// Set if there is more to it than its state and its stacks.
    origin: Option<Arc<Origin>>,
    stacks: Inventory,
}

impl LooseBlock {
    /// The state has to be one that the game has.
    pub(crate) fn new(java: NamedState) -> Self {
        Self {
            java,
            origin: None,
            stacks: Inventory::default(),
        }
    }

    /// A barrel with the least redstone dust from which a comparator reads `level`.
    pub fn barrel(level: u8) -> Self {
        Self {
            stacks: Inventory::filled_to(level.min(MAX_POWER), Inventory::CHEST),
            ..Self::new(NamedState::new("barrel"))
        }
    }

    /// A copy of the block at `pos`, without its direction and its power. `None` for air, and for a
    /// block that a piston is moving.
    pub fn copy_of(circuit: &Circuit, catalog: &BlockCatalog, pos: BlockPos) -> Option<Self> {
        let mut cell = circuit.get(pos);
        match cell.block {
            Block::Air | Block::Moving => return None,
            Block::PistonHead { facing, sticky } => cell = Block::Piston { facing, sticky }.into(),
            Block::Container { level, .. } if cell.with_slots().is_some() => {
                return Some(Self::barrel(level));
            }
            _ => {}
        }
        let placed = catalog.java_state(cell);
        let mut java = NamedState::new(&standing_name(placed.name()));
        for (key, values) in settings(placed.name()) {
            let is_half = |it: &&Property| key == "type" && **it != Property::from("double");
            let value = placed
                .get(key)
                .filter(|it| *it != values[0] && !is_half(it));
            if let Some(value) = value.filter(|_| !matches_any(key, PLACED)) {
                java.set(key, value.clone());
            }
        }
        let origin = catalog.origin_of(cell).and_then(|it| it.for_copy(cell));
        // A lectern's book and a jukebox's disc come along in the origin.
        for key in ["has_book", "has_record"] {
            if origin.is_some() && placed.is(key) {
                java.set(key, true);
            }
        }
        // Nothing is known of how a mod's block is placed.
        if placed.name().contains(':') && choices(placed.name()).is_empty() {
            java = placed;
        }
        Some(Self {
            java,
            origin: origin.map(Arc::new),
            stacks: circuit.inventory(pos).cloned().unwrap_or_default(),
        })
    }

    /// Java's name for it, such as `red_wool`.
    pub fn name(&self) -> &str {
        self.java.name()
    }

    /// What to call it for a person, such as `Repeater, delay 3`.
    pub fn label(&self) -> String {
        let properties = self.java.properties();
        let mut parts = vec![label_of(self.name())];
        parts.extend(properties.map(|(key, value)| match (key, value) {
            ("type" | "mode" | "half", Property::Word(word)) => word.clone(),
            (_, Property::Flag(true)) => key.replace('_', " "),
            _ => format!("{key} {value}").replace('_', " "),
        }));
        parts.extend(match self.level() {
            _ if self.stacks.is_empty() => self.sign().map(|text| format!("\"{text}\"")),
            Some(level) => Some(format!("strength {level}")),
            None => Some("with items".to_owned()),
        });
        parts.join(", ")
    }

    /// What it holds.
    pub fn stacks(&self) -> &Inventory {
        &self.stacks
    }

    /// What a comparator will read from it, if it is a barrel.
    pub fn level(&self) -> Option<u8> {
        let level = || Inventory::fullness([&self.stacks], Inventory::CHEST, Rules::Java);
        (self.name() == "barrel").then(level)
    }

    /// What it says, if it is a sign that is not blank.
    pub fn sign(&self) -> Option<SignText> {
        let sign = self.origin.as_ref().filter(|it| it.is_sign())?;
        Some(sign.sign_text())
    }

    /// The colour of wool, concrete and the like.
    pub fn color(&self) -> Option<DyeColor> {
        let (color, _) = DyeColor::split(self.name())?;
        self.dyed(DyeColor::Pink).and(Some(color))
    }

    /// The same block in another colour, if it comes in all sixteen.
    pub fn dyed(&self, color: DyeColor) -> Option<Self> {
        let kind = match self.name() {
            "glass" => "stained_glass",
            "glass_pane" => "stained_glass_pane",
            name => DyeColor::split(name).map_or(name, |(_, kind)| kind),
        };
        // Pink and red are also the colours of flowers, but nothing else is light grey.
        let model = format!("{}_{kind}", DyeColor::LightGray.name());
        block_names().any(|it| it == model).then(|| Self {
            java: self
                .java
                .clone()
                .renamed(format!("{}_{kind}", color.name())),
            ..self.clone()
        })
    }

    /// The cell that it becomes, as in the game, or `None` if it cannot go on that side of a block.
    /// Its [stacks](Self::stacks) have to be put in afterwards.
    pub fn to_cell(&self, catalog: &mut BlockCatalog, aim: Aim) -> Option<BlockCell> {
        let java = aim.apply(self.java.clone())?;
        let is_fixed = aim.turns == 0 || is_mounted(java.name());
        let first = catalog.admit_state(java, self.origin.as_deref()).ok()?;
        if is_fixed {
            return Some(first);
        }
        let next = |&cell: &BlockCell| Some(catalog.turned(cell)).filter(|&it| it != first);
        let round: Vec<_> = successors(Some(first), next).take(MAX_TURNS).collect();
        Some(round[usize::from(aim.turns) % round.len()])
    }
}

/// Java's notation, such as `repeater[delay=3]`.
impl FromStr for LooseBlock {
    type Err = ParseBlockError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (_, meaning) = parse_typed(text)?;
        if meaning.cell.block.substance().is_some() {
            check_typed(&meaning.java)?;
        }
        Ok(Self::new(meaning.java))
    }
}

/// Its state in Java's notation.
impl fmt::Display for LooseBlock {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.java.fmt(f)
    }
}

impl BlockCatalog {
    /// What to call the cell for a person, such as `Sticky piston`.
    pub fn label(&self, cell: BlockCell) -> String {
        label_of(self.java_state(cell).name())
    }
}

fn label_of(name: &str) -> String {
    let words = match name {
        "redstone_wire" => "redstone dust",
        "tnt" => "TNT",
        _ => name.strip_prefix("tickwork:").unwrap_or(name),
    };
    let mut label = words.replace('_', " ");
    if let Some(first) = label.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    label
}
