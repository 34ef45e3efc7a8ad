//! The part of a block's state that is neither its [`Block`] nor its power: the sides of a fence,
//! the sound of a note block, the colour of a shulker box.

mod java;

use serde::{Deserialize, Serialize};

use super::{
    Block, Facing, Half, Heading,
    instrument::Instrument,
    java::{Words, value_of},
    storage::Storage,
};

/// Leaves that are further from a log than this have this distance too.
pub(super) const MAX_LEAF_DISTANCE: u8 = 7;

/// Which [`Form`] the blocks of a row have.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Family {
    Plain,
    Fence,
    WoodFence,
    Pane,
    Wall,
    Stairs,
    Leaves,
    Water,
    Lava,
    PowderSnow,
    Chest,
    Barrel,
    ShulkerBox,
    Furnace,
    Brewing,
    Pot,
    Composter,
    Jukebox,
    Bookshelf,
    Door,
    Trapdoor,
    Gate,
    NoteBlock,
    Crafter,
    Rail,
}

#[derive(Serialize, Deserialize, Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Form {
    Plain,
    /// Fences of wood join each other, and so do the rest.
    Fence {
        sides: Sides,
        is_wood: bool,
    },
    /// A pane of glass, or bars.
    Pane {
        sides: Sides,
    },
    Wall(Wall),
    Stairs(Stairs),
    Leaves {
        distance: u8,
    },
    /// A source.
    Fluid(Fluid),
    /// `half` is what Java calls its `type`: the other half is on its other hand.
    Chest {
        facing: Heading,
        half: Option<Hand>,
    },
    ShulkerBox {
        color: Option<DyeColor>,
        facing: Facing,
    },
    /// Any other building block that holds items.
    Holder(Storage),
    Door {
        hinge: Hand,
    },
    Trapdoor,
    Gate {
        is_in_wall: bool,
    },
    NoteBlock(Instrument),
    Crafter {
        is_crafting: bool,
    },
    Rail,
    Moving {
        facing: Facing,
        sticky: bool,
    },
}

/// Some of the four sides.
#[derive(Serialize, Deserialize, Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[serde(transparent)]
pub(super) struct Sides(u8);

impl Sides {
    const NONE: Self = Self(0);

    pub fn where_true(mut is_in: impl FnMut(Heading) -> bool) -> Self {
        Heading::ALL
            .into_iter()
            .fold(Self::NONE, |sides, side| sides.with(side, is_in(side)))
    }

    pub fn with(self, side: Heading, is_in: bool) -> Self {
        Self(self.0 & !(1 << side as u8) | u8::from(is_in) << side as u8)
    }

    pub fn has(self, side: Heading) -> bool {
        self.0 >> side as u8 & 1 == 1
    }

    pub fn is_empty(self) -> bool {
        self == Self::NONE
    }
}

#[derive(Serialize, Deserialize, Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Wall {
    pub sides: Sides,
    /// Those of the sides that reach the block above.
    pub tall: Sides,
    pub has_post: bool,
}

#[derive(Serialize, Deserialize, Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Stairs {
    /// The side that is high.
    pub facing: Heading,
    pub half: Half,
    pub corner: Corner,
}

#[derive(Serialize, Deserialize, Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Corner {
    Straight,
    InnerLeft,
    InnerRight,
    OuterLeft,
    OuterRight,
}

#[derive(Serialize, Deserialize, Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Hand {
    Left,
    Right,
}

impl Hand {
    /// The side on this hand of one who looks towards `facing`.
    pub fn of(self, facing: Heading) -> Heading {
        match self {
            Self::Left => facing.clockwise().opposite(),
            Self::Right => facing.clockwise(),
        }
    }

    pub fn other(self) -> Self {
        match self {
            Self::Left => Self::Right,
            Self::Right => Self::Left,
        }
    }
}

/// What a bucket can hold.
#[derive(Serialize, Deserialize, Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Fluid {
    Water,
    Lava,
    PowderSnow,
}

/// One of the sixteen colours that wool, concrete and the like come in.
#[derive(Serialize, Deserialize, Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum DyeColor {
    White,
    Orange,
    Magenta,
    LightBlue,
    Yellow,
    Lime,
    Pink,
    Gray,
    LightGray,
    Cyan,
    Purple,
    Blue,
    Brown,
    Green,
    Red,
    Black,
}

const DYES: Words<DyeColor> = &[
    ("white", DyeColor::White),
    ("orange", DyeColor::Orange),
    ("magenta", DyeColor::Magenta),
    ("light_blue", DyeColor::LightBlue),
    ("yellow", DyeColor::Yellow),
    ("lime", DyeColor::Lime),
    ("pink", DyeColor::Pink),
    ("gray", DyeColor::Gray),
    ("light_gray", DyeColor::LightGray),
    ("cyan", DyeColor::Cyan),
    ("purple", DyeColor::Purple),
    ("blue", DyeColor::Blue),
    ("brown", DyeColor::Brown),
    ("green", DyeColor::Green),
    ("red", DyeColor::Red),
    ("black", DyeColor::Black),
];

impl DyeColor {
    /// All of them, in the game's order.
    pub fn all() -> impl ExactSizeIterator<Item = Self> {
        DYES.iter().map(|&(_, color)| color)
    }

    /// Java's name for it, such as `light_blue`.
    pub fn name(self) -> &'static str {
        DYES[self as usize].0
    }

    /// The colour that a name begins with, and the rest of it.
    pub(crate) fn split(name: &str) -> Option<(Self, &str)> {
        let rest = |dye: &str| name.strip_prefix(dye)?.strip_prefix('_');
        DYES.iter().find_map(|&(dye, it)| Some((it, rest(dye)?)))
    }

    /// The colour of a shulker box, by the name of its block or item.
    pub(crate) fn of_shulker_box(name: &str) -> Option<Self> {
        value_of(name.strip_suffix("_shulker_box")?, DYES)
    }
}

impl Family {
    /// The form of a component of which no more is known.
    pub const fn bare_form(self) -> Form {
        match self {
            Self::Door => Form::Door { hinge: Hand::Left },
            Self::Trapdoor => Form::Trapdoor,
            Self::Gate => Form::Gate { is_in_wall: false },
            Self::NoteBlock => Form::NoteBlock(Instrument::Harp),
            Self::Crafter => Form::Crafter { is_crafting: false },
            Self::Rail => Form::Rail,
            _ => Form::Plain,
        }
    }
}

impl Form {
    pub fn suits(self, block: Block) -> bool {
        match self {
            Self::Plain => block.substance().is_some(),
            Self::Fence { .. }
            | Self::Pane { .. }
            | Self::Wall(_)
            | Self::Stairs(_)
            | Self::Leaves { .. }
            | Self::Fluid(_) => matches!(block, Block::Inert(_)),
            Self::Chest { .. } | Self::ShulkerBox { .. } => {
                matches!(block, Block::Container { .. })
            }
            Self::Holder(storage) => matches!(block, Block::Container { .. }) && storage.is_plain(),
            Self::Door { .. } => matches!(block, Block::Door { .. }),
            Self::Trapdoor => matches!(block, Block::Trapdoor { .. }),
            Self::Gate { .. } => matches!(block, Block::Gate { .. }),
            Self::NoteBlock(_) => matches!(block, Block::NoteBlock { .. }),
            Self::Crafter { .. } => matches!(block, Block::Crafter { .. }),
            Self::Rail => matches!(block, Block::Rail { .. }),
            Self::Moving { .. } => block == Block::Moving,
        }
    }
}
