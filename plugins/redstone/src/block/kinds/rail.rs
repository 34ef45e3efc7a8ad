//! Rails of the four kinds.

use std::f32::consts::{FRAC_PI_4, FRAC_PI_8};

use bevy::{math::Quat, reflect::Reflect};
use serde::{Deserialize, Serialize};

use crate::block::{
    Block, BlockCell, BlockState, Facing, Heading, MAX_POWER,
    definition::{Definition, PaletteEntry},
    java::{JavaState, PropertyError, Words, value_of, word_for},
    model::{Appearance, Brush, Detail, Model, Outline, Paint, Tile, WOOD, rect},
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
    pub(super) fn all() -> impl Iterator<Item = Self> {
        SHAPES.iter().map(|&(_, shape)| shape)
    }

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
    const PALETTE: &[PaletteEntry] = &[
        PaletteEntry::new(30, "Powered rail", "powered_rail"),
        PaletteEntry::new(31, "Activator rail", "activator_rail"),
        PaletteEntry::new(32, "Detector rail", "detector_rail"),
        PaletteEntry::new(33, "Rail", "rail"),
    ];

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
        let [one, other] = self.shape.ends();
        if let Some(ascent) = self.shape.ascent() {
            let mut brush = brush.facing(ascent);
            let mut slope = brush.pivoted([8, 0, 16], Quat::from_rotation_x(FRAC_PI_4));
            // The diagonal of a cell is 23 pixels long.
            self.draw_straight(&mut slope, -7, appearance);
        } else if one == other.opposite() {
            self.draw_straight(&mut brush.facing(one), 0, appearance);
        } else {
            let first = if one.clockwise() == other { one } else { other };
            self.draw_bend(&mut brush.facing(first));
        }
    }

    /// From `north` to the south side of the cell.
    fn draw_straight(&self, brush: &mut Brush, north: i8, appearance: Appearance) {
        self.draw_bars(brush, [north, 16], [north, 16]);
        let [from, to] = [north, 16].map(f32::from);
        match self.kind {
            RailKind::Powered | RailKind::Activator => {
                let power = if appearance.state.active {
                    MAX_POWER
                } else {
                    0
                };
                brush.decal(rect(6.5, from, 9.5, to), 1.3, Paint::signal(power));
            }
            RailKind::Detector => {
                let middle = north.midpoint(16);
                let plate = Paint::new(Tile::Block, 0x85878c);
                brush.open_cuboid([5, 0, middle - 4], [11, 2, middle + 4], plate);
                let middle = f32::from(middle);
                brush.decal(
                    rect(7.0, middle - 2.0, 9.0, middle + 2.0),
                    2.3,
                    Paint::signal(0),
                );
            }
            RailKind::Plain => {}
        }
        if appearance.detail == Detail::Full {
            for z in (north..14).rev().step_by(4) {
                self.draw_tie(brush, z);
            }
        }
    }

    /// Between the north and the east, in four pieces around the corner that those share.
    fn draw_bend(&self, brush: &mut Brush) {
        let mut brush = brush.facing(Heading::West);
        for piece in [0.5, 1.5, 2.5, 3.5] {
            let mut piece = brush.pivoted([16, 0, 16], Quat::from_rotation_y(-piece * FRAC_PI_8));
            self.draw_bars(&mut piece, [13, 19], [15, 17]);
            self.draw_tie(&mut piece, 15);
        }
    }

    /// Each is given by where it starts and ends, from north to south.
    fn draw_bars(&self, brush: &mut Brush, west: [i8; 2], east: [i8; 2]) {
        let rgb = match self.kind {
            RailKind::Powered => 0xe0bb4a,
            _ => 0x8d929c,
        };
        for (x, [from, to]) in [(3, west), (11, east)] {
            brush.cuboid([x, 0, from], [x + 2, 2, to], Paint::new(Tile::Flat, rgb));
        }
    }

    fn draw_tie(&self, brush: &mut Brush, z: i8) {
        let rgb = match self.kind {
            RailKind::Activator => 0x484a50,
            _ => WOOD,
        };
        brush.open_cuboid(
            [1, 0, z],
            [15, 1, z + 2],
            Paint::new(Tile::Flat, rgb).shaded(0.7),
        );
    }
}
