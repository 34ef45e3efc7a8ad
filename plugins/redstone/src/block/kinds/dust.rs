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
    draw_line(brush, connections, Paint::signal(power));
    if detail == Detail::Coarse && connections != [Connection::None; 4] {
        return;
    }
    if power > 0 {
        draw_glow(brush, connections, Paint::halo(power));
    }

    let [north, east, south, west] = connections.map(|side| side != Connection::None);
    let is_straight = north == south && east == west && north != east;
    if !is_straight {
        brush.decal(rect(5.0, 5.0, 11.0, 11.0), 0.7, Paint::signal(power));
    }
}

/// From the middle of a line to its edge.
const RADIUS: f32 = 1.75;
/// Off the ground, and off a wall.
const HEIGHT: f32 = 0.6;

fn draw_line(brush: &mut Brush, connections: [Connection; 4], paint: Paint) {
    let (near, far) = (8.0 - RADIUS, 8.0 + RADIUS);
    each_strip(brush, connections, |brush, [north, south]| {
        let ends = [north.unwrap_or(near), south.unwrap_or(far)];
        brush.strip(RADIUS, ends, HEIGHT, paint);
    });
}

fn draw_glow(brush: &mut Brush, connections: [Connection; 4], paint: Paint) {
    each_strip(brush, connections, |brush, [north, south]| {
        let ends = [north.unwrap_or(4.0), south.unwrap_or(12.0)];
        brush.strip(8.0, ends, HEIGHT / 2.0, paint);
    });
}

/// Turns the brush so that each straight piece runs from north to south, and gives the piece's ends.
/// One that stops in the middle is `None`.
fn each_strip(
    brush: &mut Brush,
    connections: [Connection; 4],
    mut draw: impl FnMut(&mut Brush, [Option<f32>; 2]),
) {
    let end = |way: Heading, at| (connections[way as usize] != Connection::None).then_some(at);
    for way in [Heading::North, Heading::East] {
        let ends = [end(way, 0.0), end(way.opposite(), 16.0)];
        if ends != [None; 2] {
            draw(&mut brush.facing(way), ends);
        }
    }
    for (heading, connection) in Heading::ALL.into_iter().zip(connections) {
        if connection == Connection::Up {
            let mut turned = brush.facing(heading);
            draw(
                &mut turned.standing_on(Facing::North),
                [Some(-HEIGHT), Some(16.0)],
            );
        }
    }
}
