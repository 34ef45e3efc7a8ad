//! Which block powers which: the rules that depend only on where blocks are.

mod conductor;
mod net;
mod rails;
mod reach;
mod search;
mod trace;

pub(crate) use conductor::{Charge, feeds_component};
pub(crate) use net::Net;
pub(crate) use reach::Reach;
pub(crate) use search::{Link, Route, Routes, Search};
pub(crate) use trace::{Flow, Surroundings, dust_levels, joined_dust, spread};

use crate::block::{
    Behavior, Block, BlockCell, BlockPos, Facing, Firmness, Half, Heading, MAX_POWER,
    dust::{Connection, DustSides},
};

/// The most that a signal can lose and still arrive.
const MAX_LOSS: u8 = MAX_POWER - 1;

/// Which input of a component a signal arrives at. Only repeaters and comparators have sides.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Port {
    Main,
    Side,
}

/// Where the editions wire blocks differently.
#[derive(Debug)]
pub(crate) struct WiringRules {
    /// Dust on glass passes power down as well as up.
    pub dust_descends_from_glass: bool,
    /// A dot of dust powers nothing beside it.
    pub dust_dots_point_nowhere: bool,
    pub pistons_attract_dust: bool,
    /// A torch on a piston goes out while the piston is powered.
    pub pistons_put_out_torches: bool,
    /// A comparator takes a redstone block as a side input.
    pub power_blocks_feed_comparator_sides: bool,
    /// A conductor at full power hides the container behind it from a comparator.
    pub full_signal_hides_container: bool,
    /// Dust changes piece by piece and updates the blocks near it. The order in which a source's
    /// targets are updated then depends on the other sources that reach its dust.
    pub dust_sends_updates: bool,
}

/// Blocks in space.
pub(crate) trait Layout {
    fn wiring_rules(&self) -> &WiringRules;

    fn block(&self, pos: BlockPos) -> Block;

    /// The observers that face `pos`, in order of position.
    fn observers_of(&self, pos: BlockPos) -> impl Iterator<Item = BlockPos> {
        use Facing::{Down, East, North, South, Up, West};
        [West, Down, North, South, Up, East]
            .into_iter()
            .filter(move |side| {
                let watches = side.opposite();
                self.block(pos.step(*side)) == Block::Observer { watches }
            })
            .map(move |side| pos.step(side))
    }

    /// The block whose contents a comparator reads: the one behind it, or behind a conductor there.
    fn container_behind(&self, comparator: BlockPos, output: Heading) -> Option<BlockPos> {
        let is_readable = |block: Block| {
            matches!(block, Block::Container { .. }) || block.is_readable_component()
        };
        let near = comparator.step(output.opposite());
        let (behind, far) = (self.block(near), near.step(output.opposite()));
        if is_readable(behind) {
            Some(near)
        } else {
            (behind.is_conductor() && is_readable(self.block(far))).then_some(far)
        }
    }

    /// Where the rest of the door at `pos` is, if it is whole.
    fn other_half(&self, pos: BlockPos, half: Half) -> Option<BlockPos> {
        let other = pos.step(half.towards_other());
        matches!(self.block(other), Block::Door { half: found, .. } if found != half)
            .then_some(other)
    }

    /// Whether dust that lies on `support` passes power to dust one level down.
    fn lets_dust_descend(&self, support: Block) -> bool {
        support.is_conductor()
            || support == Block::GLASS && self.wiring_rules().dust_descends_from_glass
    }
}

impl Half {
    fn towards_other(self) -> Facing {
        match self {
            Self::Lower => Facing::Up,
            Self::Upper => Facing::Down,
        }
    }
}

impl Block {
    pub(crate) fn is_diode(self) -> bool {
        matches!(self, Self::Repeater { .. } | Self::Comparator { .. })
    }

    /// Whether it is a repeater or a comparator with its output that way.
    #[inline]
    pub(super) fn is_diode_towards(self, way: Heading) -> bool {
        matches!(self, Self::Repeater { output, .. } | Self::Comparator { output, .. } if output == way)
    }

    /// Whether it is a component that holds items.
    #[inline]
    pub(crate) fn moves_items(self) -> bool {
        use Behavior::{Crafter, Dispenser, Dropper, Hopper};
        matches!(self.behavior(), Hopper | Dropper | Dispenser | Crafter)
    }

    /// Whether it is a component that comparators read, and so always has a node for them to follow.
    #[inline]
    pub(crate) fn is_readable_component(self) -> bool {
        self.behavior() == Behavior::Bulb || self.moves_items()
    }

    /// Whether its power makes it do something that the graph cannot carry out. A hopper's
    /// need not: many only hold a number.
    #[inline]
    pub(crate) fn is_machine(self) -> bool {
        use Behavior::{Crafter, Dispenser, Dropper, Piston};
        matches!(self.behavior(), Piston | Dropper | Dispenser | Crafter)
    }

    /// Whether this block powers the dust or component on that side of it.
    #[inline]
    pub(super) fn feeds(self, side: Facing) -> bool {
        match self {
            Self::Torch { support } => side != support,
            Self::Repeater { .. } | Self::Comparator { .. } | Self::Observer { .. } => {
                self.strongly_powered_side() == Some(side)
            }
            _ => self.is_source(),
        }
    }

    /// The side on which this block powers a conductor strongly.
    #[inline]
    pub(super) fn strongly_powered_side(self) -> Option<Facing> {
        match self {
            Self::Torch { support } => (support != Facing::Up).then_some(Facing::Up),
            Self::Repeater { output, .. } | Self::Comparator { output, .. } => Some(output.into()),
            Self::Observer { watches } => Some(watches.opposite()),
            _ => match self.behavior() {
                Behavior::Lever | Behavior::Button => self.support(),
                Behavior::Plate => Some(Facing::Down),
                _ => None,
            },
        }
    }

    /// The input of this block that takes power which travels `towards` it out of `from`.
    fn port(self, from: Self, towards: Facing, rules: &WiringRules) -> Option<Port> {
        let is_power_block = || matches!(from.behavior(), Behavior::Constant | Behavior::Source);
        match self {
            Self::Repeater { output, .. } | Self::Comparator { output, .. } => {
                let towards = towards.heading().filter(|way| *way != output.opposite())?;
                if towards == output {
                    return Some(Port::Main);
                }
                let is_weighed = matches!(self, Self::Comparator { .. })
                    && (from.is_dust()
                        || rules.power_blocks_feed_comparator_sides && is_power_block());
                (from.is_diode() || is_weighed).then_some(Port::Side)
            }
            Self::Torch { support } => (support == towards.opposite()
                && (from.is_conductor() || is_power_block()))
            .then_some(Port::Main),
            Self::Piston { facing, .. } => (facing != towards.opposite()).then_some(Port::Main),
            _ => self.is_consumer().then_some(Port::Main),
        }
    }

    /// Whether dust turns towards this block, which lies in the direction `way` from it.
    #[inline]
    pub(super) fn attracts_dust(self, way: Heading, rules: &WiringRules) -> bool {
        match self {
            Self::Dust | Self::DustDot => true,
            Self::Repeater { output, .. } => output == way || output == way.opposite(),
            Self::Observer { watches } => watches == way.into(),
            Self::Piston { facing, .. } => {
                rules.pistons_attract_dust && facing != way.opposite().into()
            }
            _ => self.is_source() || self.is_sensor() || self.behavior() == Behavior::Sink,
        }
    }

    /// Another cell whose power this block, at `pos`, may take as its own: that of a piston that a
    /// torch is on, or of the rest of a door.
    pub(crate) fn powered_through(self, pos: BlockPos) -> Option<BlockPos> {
        match self {
            Self::Torch { support } => Some(pos.step(support)),
            Self::Door { half, .. } => Some(pos.step(half.towards_other())),
            _ => None,
        }
    }
}

/// How a piece of dust lies, which follows from its neighbours.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Hash)]
pub struct DustShape {
    connects: u8,
    climbs: u8,
    descends: u8,
    points: u8,
}

impl DustShape {
    /// Whether it joins something in that direction, on its own level or the next.
    pub fn connects(self, way: Heading) -> bool {
        self.connects & bit(way) != 0
    }

    /// Whether it runs up the side of the block in that direction, to dust on top.
    pub fn climbs(self, way: Heading) -> bool {
        self.climbs & bit(way) != 0
    }

    /// Whether it powers the block in that direction.
    pub fn points(self, way: Heading) -> bool {
        self.points & bit(way) != 0
    }

    /// The sides that Java stores for it, given the block `beside` it on any side.
    pub(crate) fn sides(self, beside: impl Fn(Facing) -> BlockCell) -> DustSides {
        let is_wall =
            |way: Heading| beside(way.into()).holds(way.opposite().into(), Firmness::Full);
        let connections = Heading::ALL.map(|way| match self.points(way) {
            true if self.climbs(way) && is_wall(way) => Connection::Up,
            true => Connection::Side,
            false => Connection::None,
        });
        connections.into()
    }

    /// The same dust, lying as these `sides` say.
    pub(crate) fn with_sides(self, sides: DustSides) -> Self {
        let bits = |is_set: fn(DustSides, Heading) -> bool| {
            let ways = Heading::ALL.into_iter().filter(|&way| is_set(sides, way));
            ways.map(bit).sum()
        };
        let points = bits(DustSides::connects);
        Self {
            connects: self.connects & points,
            climbs: bits(DustSides::climbs),
            points,
            ..self
        }
    }

    fn descends(self, way: Heading) -> bool {
        self.descends & bit(way) != 0
    }

    pub(crate) fn at(layout: &impl Layout, pos: BlockPos) -> Self {
        Self::between(layout, pos, &blocks_beside(layout, pos))
    }

    fn between(layout: &impl Layout, pos: BlockPos, beside: &[Block; 4]) -> Self {
        let rules = layout.wiring_rules();
        let mut shape = Self::default();
        let is_covered = layout.block(pos.step(Facing::Up)).is_conductor();
        for (way, neighbour) in Heading::ALL.into_iter().zip(beside) {
            let has_dust = |level| layout.block(pos.step(way).step(level)).is_dust();
            if !is_covered && has_dust(Facing::Up) {
                shape.climbs |= bit(way);
            }
            if !neighbour.is_conductor() && has_dust(Facing::Down) {
                shape.descends |= bit(way);
            }
            if neighbour.attracts_dust(way, rules) {
                shape.connects |= bit(way);
            }
        }
        shape.connects |= shape.climbs | shape.descends;
        shape.points = match shape.connects.count_ones() {
            0 if rules.dust_dots_point_nowhere && layout.block(pos) == Block::DustDot => 0,
            0 => 0b1111,
            1 => shape.connects | (shape.connects << 2 | shape.connects >> 2) & 0b1111,
            _ => shape.connects,
        };
        shape
    }
}

fn bit(way: Heading) -> u8 {
    1 << way as u8
}

#[inline]
fn blocks_beside(layout: &impl Layout, pos: BlockPos) -> [Block; 4] {
    let mut blocks = [Block::Air; 4];
    for way in Heading::ALL {
        blocks[way as usize] = layout.block(pos.step(way));
    }
    blocks
}
