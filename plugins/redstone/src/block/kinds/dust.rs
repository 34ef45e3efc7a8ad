//! Redstone dust.

use serde::{Deserialize, Serialize};

use crate::block::{
    Block, BlockCell, BlockState, Facing, Heading,
    definition::{Definition, PaletteEntry},
    java::{HEADINGS, JavaState, PropertyError, Words, value_of, word_for},
    model::{Appearance, Brush, Detail, Model, Outline, Paint, rect},
    named_state::NamedState,
    properties::{Behavior, Properties},
};

pub(super) struct Dust {
    pub is_dot: bool,
}

impl Definition for Dust {
    const PROPERTIES: Properties = Properties::of("redstone_wire", Behavior::Dust);
    const JAVA_NAMES: &str = "redstone_wire";
    const HAS_VARIANTS: bool = false;
    const BEDROCK_STATES: &str = "
redstone_wire
  $signal
";
    const MODEL: Model<Self> = Model::Custom(Self::draw);
    const PALETTE: &[PaletteEntry] = &[PaletteEntry::new(2, "Dust", "redstone_wire")];

    fn from_java(java: JavaState) -> Result<BlockCell, PropertyError> {
        let is_dot = HEADINGS
            .iter()
            .all(|(side, _)| java.0.word(side) == Some("none"));
        let block = if is_dot { Block::DustDot } else { Block::Dust };
        Ok(BlockCell::from(block).with_state(java.power()?))
    }

    fn to_java(&self, state: BlockState, java: NamedState) -> NamedState {
        java.with("power", i32::from(state.power))
    }

    fn outline(&self) -> Option<Outline> {
        Some(Outline::against(Facing::Down, 0.1, 0.0))
    }
}

impl Dust {
    fn draw(&self, brush: &mut Brush, appearance: Appearance) {
        let connection = if self.is_dot {
            Connection::None
        } else {
            Connection::Side
        };
        draw(
            brush,
            appearance.state.power,
            [connection; 4],
            appearance.detail,
        );
    }
}

/// How far dust goes towards one side.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Connection {
    None,
    Side,
    /// Up the side of the next block.
    Up,
}

/// The four [`Connection`]s that Java stores with dust.
#[derive(Serialize, Deserialize, Debug, Default, Clone, Copy, PartialEq, Eq, Hash)]
#[serde(transparent)]
pub(crate) struct DustSides(u8);

impl DustSides {
    pub const DOT: Self = Self(0);
    pub const CROSS: Self = Self(0x0f);

    #[inline]
    pub fn with(self, way: Heading, connection: Connection) -> Self {
        let bits = match connection {
            Connection::None => 0x00,
            Connection::Side => 0x01,
            Connection::Up => 0x11,
        };
        Self(self.0 & !(0x11 << way as u8) | bits << way as u8)
    }

    #[inline]
    pub fn connects(self, way: Heading) -> bool {
        self.0 >> way as u8 & 0x01 != 0
    }

    fn towards(self, way: Heading) -> Connection {
        match (self.connects(way), self.climbs(way)) {
            (true, true) => Connection::Up,
            (true, false) => Connection::Side,
            (false, _) => Connection::None,
        }
    }

    pub fn climbs(self, way: Heading) -> bool {
        self.0 >> way as u8 & 0x10 != 0
    }

    #[inline]
    pub fn is_cross(self) -> bool {
        self.0 & Self::CROSS.0 == Self::CROSS.0
    }
}

impl From<[Connection; 4]> for DustSides {
    /// In the order of [`Heading::ALL`].
    fn from(connections: [Connection; 4]) -> Self {
        let sides = Heading::ALL.into_iter().zip(connections);
        sides.fold(Self::DOT, |all, (way, connection)| {
            all.with(way, connection)
        })
    }
}

const CONNECTIONS: Words<Connection> = &[
    ("none", Connection::None),
    ("side", Connection::Side),
    ("up", Connection::Up),
];

/// The sides of dust in the order of [`Heading::ALL`], if the state has all four.
pub(crate) fn connections_of(java: &NamedState) -> Option<[Connection; 4]> {
    let side = |way| value_of(java.word(word_for(way, HEADINGS))?, CONNECTIONS);
    let [north, east, south, west] = Heading::ALL.map(side);
    Some([north?, east?, south?, west?])
}

/// Adds the sides, which Java stores although they follow from the neighbours.
pub(crate) fn with_connections(mut java: NamedState, sides: DustSides) -> NamedState {
    for &(side, heading) in HEADINGS {
        java.set(side, word_for(sides.towards(heading), CONNECTIONS));
    }
    java
}

/// `connections` are in the order of [`Heading::ALL`].
pub(crate) fn draw(brush: &mut Brush, power: u8, connections: [Connection; 4], detail: Detail) {
    draw_layer(brush, connections, 1.75, 0.6, Paint::signal(power));
    if detail == Detail::Coarse {
        return;
    }
    if power > 0 {
        draw_layer(brush, connections, 3.5, 0.3, Paint::halo(power));
    }

    let [north, east, south, west] = connections.map(|side| side != Connection::None);
    let is_straight = north == south && east == west && north != east;
    if !is_straight {
        brush.decal(rect(5.0, 5.0, 11.0, 11.0), 0.7, Paint::signal(power));
    }
}

/// Draws strips that are `radius` to either side of the middle, and `height` off the ground.
fn draw_layer(
    brush: &mut Brush,
    connections: [Connection; 4],
    radius: f32,
    height: f32,
    paint: Paint,
) {
    let [north, east, south, west] = connections.map(|side| side != Connection::None);
    let (near, far) = (8.0 - radius, 8.0 + radius);
    let top = if north { 0.0 } else { near };
    let bottom = if south { 16.0 } else { far };
    let left = if west { 0.0 } else { near };
    let right = if east { 16.0 } else { far };

    // The strips must not overlap, or a translucent layer would be darker where they do.
    if north || south {
        brush.decal(rect(near, top, far, bottom), height, paint);
        if west {
            brush.decal(rect(left, near, near, far), height, paint);
        }
        if east {
            brush.decal(rect(far, near, right, far), height, paint);
        }
    } else {
        brush.decal(rect(left, near, right, far), height, paint);
    }

    for (heading, connection) in Heading::ALL.into_iter().zip(connections) {
        if connection == Connection::Up {
            let mut turned = brush.facing(heading);
            let mut wall = turned.standing_on(Facing::North);
            wall.decal(rect(near, -height, far, 16.0), height, paint);
        }
    }
}
