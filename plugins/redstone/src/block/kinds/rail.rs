//! Rails of the four kinds.

use bevy::reflect::Reflect;
use serde::{Deserialize, Serialize};

use crate::block::{
    Block, BlockCell, BlockState, Facing, Heading,
    definition::{Definition, PaletteEntry},
    java::{JavaState, PropertyError, Words, value_of, word_for},
    model::{Appearance, Brush, Model, Outline},
    named_state::NamedState,
    properties::{Behavior, Properties},
};

/// What a rail does.
#[derive(Reflect, Serialize, Deserialize, Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum RailKind {
    /// Takes no power. It is the only kind that bends.
    Plain,
    /// Lit by power, which it passes on to the next eight of its kind.
    Powered,
    /// Like a powered rail, but the two kinds do not light each other.
    Activator,
    /// Attracts dust. It gives no power, as there are no minecarts.
    Detector,
}

/// How a rail lies.
#[derive(Reflect, Serialize, Deserialize, Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum RailShape {
    /// Flat, along Z.
    NorthSouth,
    /// Flat, along X.
    EastWest,
    /// Rising towards the east.
    AscendingEast,
    /// Rising towards the west.
    AscendingWest,
    /// Rising towards the north.
    AscendingNorth,
    /// Rising towards the south.
    AscendingSouth,
    /// A bend between the south and the east.
    SouthEast,
    /// A bend between the south and the west.
    SouthWest,
    /// A bend between the north and the west.
    NorthWest,
    /// A bend between the north and the east.
    NorthEast,
}

const KINDS: Words<RailKind> = &[
    ("rail", RailKind::Plain),
    ("powered_rail", RailKind::Powered),
    ("activator_rail", RailKind::Activator),
    ("detector_rail", RailKind::Detector),
];

/// In the order of their declaration, which has the bends last.
const SHAPES: Words<RailShape> = &[
    ("north_south", RailShape::NorthSouth),
    ("east_west", RailShape::EastWest),
    ("ascending_east", RailShape::AscendingEast),
    ("ascending_west", RailShape::AscendingWest),
    ("ascending_north", RailShape::AscendingNorth),
    ("ascending_south", RailShape::AscendingSouth),
    ("south_east", RailShape::SouthEast),
    ("south_west", RailShape::SouthWest),
    ("north_west", RailShape::NorthWest),
    ("north_east", RailShape::NorthEast),
];

impl RailKind {
    #[inline]
    pub(super) const fn properties(self) -> Properties {
        match self {
            Self::Plain => Rail::PROPERTIES,
            Self::Powered | Self::Activator => {
                const { Properties::of("powered_rail", Behavior::Rail) }
            }
            Self::Detector => const { Properties::of("detector_rail", Behavior::None) },
        }
    }

    fn shapes(self) -> Words<RailShape> {
        match self {
            Self::Plain => SHAPES,
            _ => &SHAPES[..RailShape::SouthEast as usize],
        }
    }

    /// `shape`, or a straight one in place of a bend that this kind cannot take.
    pub(in crate::block) fn nearest(self, shape: RailShape) -> RailShape {
        let shapes = self.shapes();
        shapes.get(shape as usize).unwrap_or(&shapes[0]).1
    }
}

impl RailShape {
    /// The two sides that it joins.
    pub const fn ends(self) -> [Heading; 2] {
        use Heading::{East, North, South, West};
        match self {
            Self::NorthSouth | Self::AscendingNorth | Self::AscendingSouth => [North, South],
            Self::EastWest | Self::AscendingEast | Self::AscendingWest => [West, East],
            Self::SouthEast => [East, South],
            Self::SouthWest => [West, South],
            Self::NorthWest => [West, North],
            Self::NorthEast => [East, North],
        }
    }

    /// The side towards which it rises, if it does.
    pub const fn ascent(self) -> Option<Heading> {
        match self {
            Self::AscendingEast => Some(Heading::East),
            Self::AscendingWest => Some(Heading::West),
            Self::AscendingNorth => Some(Heading::North),
            Self::AscendingSouth => Some(Heading::South),
            _ => None,
        }
    }
}

pub(super) struct Rail {
    pub kind: RailKind,
    pub shape: RailShape,
}

impl Definition for Rail {
    const PROPERTIES: Properties = Properties::of("rail", Behavior::None);
    const JAVA_NAMES: &str = "rail powered_rail activator_rail detector_rail";
    const HAS_VARIANTS: bool = true;
    const BEDROCK_STATES: &str = "
rail
  shape={$rail,south_east,south_west,north_west,north_east} <-> rail_direction={0..9}; $water

powered_rail <-> golden_rail
{detector,activator}_rail
  shape={$rail} <-> rail_direction={0..5}; powered=$bool <-> rail_data_bit=$bool; $water
";
    const MODEL: Model<Self> = Model::Custom(Self::draw);
    const PALETTE: &[PaletteEntry] = &[];

    fn from_java(java: JavaState) -> Result<BlockCell, PropertyError> {
        let kind = value_of(java.name(), KINDS).unwrap_or(RailKind::Plain);
        let shape = java.choice("shape", kind.shapes())?;
        let cell = BlockCell::from(Block::Rail { kind, shape }).with_state(java.powered()?);
        Ok(cell.within_range())
    }

    fn to_java(&self, state: BlockState, java: NamedState) -> NamedState {
        let java = java.with("shape", word_for(self.kind.nearest(self.shape), SHAPES));
        match self.kind {
            RailKind::Plain => java,
            RailKind::Powered | RailKind::Activator => java.with("powered", state.active),
            // The minecart that it was saved with is kept too.
            RailKind::Detector if java.is("powered") => java,
            RailKind::Detector => java.with("powered", false),
        }
    }

    fn default_java(&self) -> NamedState {
        NamedState::new(word_for(self.kind, KINDS))
    }

    fn outline(&self) -> Option<Outline> {
        let height = if self.shape.ascent().is_some() {
            0.5
        } else {
            0.1
        };
        Some(Outline::against(Facing::Down, height, 0.0))
    }

    fn turned(&self) -> Option<Block> {
        let next = SHAPES[(self.shape as usize + 1) % SHAPES.len()].1;
        let (kind, shape) = (self.kind, self.kind.nearest(next));
        Some(Block::Rail { kind, shape })
    }
}

impl Rail {
    fn draw(&self, brush: &mut Brush, appearance: Appearance) {
        for end in self.shape.ends() {
            let mut brush = brush.facing(end);
            brush.cuboid([3, 0, 0], [13, 1, 8], appearance.skin.paint);
        }
    }
}
