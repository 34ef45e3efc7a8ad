//! The part of a block's state that is neither its [`Block`] nor its power: the sides of a fence,
//! the sound of a note block, the colour of a shulker box.

mod java;
mod reshape;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};

use super::{
    Block, BlockCell, Facing, Half, Heading, instrument::Instrument, java::Words, storage::Storage,
    table::Row, traits::Traits,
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

    fn where_true(mut is_in: impl FnMut(Heading) -> bool) -> Self {
        (Heading::ALL.into_iter()).fold(Self::NONE, |sides, side| sides.with(side, is_in(side)))
    }

    fn with(self, side: Heading, is_in: bool) -> Self {
        Self(self.0 & !(1 << side as u8) | u8::from(is_in) << side as u8)
    }

    fn has(self, side: Heading) -> bool {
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
    tall: Sides,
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

#[derive(Serialize, Deserialize, Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum DyeColor {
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
    /// The colour of a shulker box, by the name of its block or item.
    pub fn of_shulker_box(name: &str) -> Option<Self> {
        super::java::value_of(name.strip_suffix("_shulker_box")?, DYES)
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

/// # Cells that the simulator makes
impl BlockCell {
    /// A source of the fluid.
    pub(crate) fn from_fluid(fluid: Fluid) -> Self {
        let row = match fluid {
            Fluid::Water => const { Row::listing("water") },
            Fluid::Lava => const { Row::listing("lava") },
            Fluid::PowderSnow => const { Row::listing("powder_snow") },
        };
        Self::formed(Block::Inert(row.body), row, Form::Fluid(fluid))
    }

    /// An empty shulker box that opens towards `facing`.
    pub(crate) fn shulker_box(color: Option<DyeColor>, facing: Facing) -> Self {
        let row = const { Row::listing("*shulker_box") };
        let (level, body) = (0, row.body);
        let form = Form::ShulkerBox { color, facing };
        Self::formed(Block::Container { level, body }, row, form)
    }

    /// A cell that a piston which faces that way is moving something into.
    #[inline]
    pub(crate) fn moving(facing: Facing, sticky: bool) -> Self {
        let row = const { Row::listing("moving_piston") };
        Self::formed(Block::Moving, row, Form::Moving { facing, sticky })
    }

    #[inline]
    fn formed(block: Block, row: &Row, form: Form) -> Self {
        let traits = Some(Traits {
            form,
            ..row.bare_traits()
        });
        Self {
            traits,
            ..block.into()
        }
    }
}

impl BlockCell {
    #[inline]
    pub(super) fn form(self) -> Form {
        self.traits().form
    }

    #[inline]
    fn with_form(self, form: Form) -> Self {
        self.changed(|traits| traits.form = form)
    }

    /// The fluid that it is a source of.
    #[inline]
    pub(crate) fn fluid(self) -> Option<Fluid> {
        match self.traits?.form {
            Form::Fluid(fluid) => Some(fluid),
            _ => None,
        }
    }

    /// How far leaves are from a log, 1 to 7.
    #[inline]
    pub(crate) fn leaf_distance(self) -> Option<u8> {
        match self.traits?.form {
            Form::Leaves { distance } => Some(distance),
            _ => None,
        }
    }

    /// Leaves at that distance from a log. Any other cell stays as it is.
    pub(crate) fn with_leaf_distance(self, distance: u8) -> Self {
        let distance = distance.clamp(1, MAX_LEAF_DISTANCE);
        match self.form() {
            Form::Leaves { .. } => self.with_form(Form::Leaves { distance }),
            _ => self,
        }
    }

    /// Whether it is a crafter that has just crafted.
    pub(crate) fn is_crafting(self) -> bool {
        self.form() == Form::Crafter { is_crafting: true }
    }

    /// A crafter that has just crafted, or has not. Any other cell stays as it is.
    pub(crate) fn with_crafting(self, is_crafting: bool) -> Self {
        match self.form() {
            Form::Crafter { .. } => self.with_form(Form::Crafter { is_crafting }),
            _ => self,
        }
    }
}
