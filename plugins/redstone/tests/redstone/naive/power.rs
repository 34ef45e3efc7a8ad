//! How much power arrives where, found from each block's neighbours alone.

use bevy::platform::collections::HashMap;
use bevy_tickwork_redstone::{Block, BlockClass, BlockPos, Facing, Heading};

use super::{Naive, full_if, is_consumer, other_half};

pub struct Power<'a> {
    world: &'a Naive,
    /// Sources that are taken to give something other than what they do.
    overrides: &'a [(BlockPos, u8)],
    dust: HashMap<BlockPos, u8>,
}

fn is_source(block: Block) -> bool {
    let class = block.class();
    matches!(class, Some(BlockClass::Producer | BlockClass::Capacitor))
}

pub fn is_diode(block: Block) -> bool {
    matches!(block, Block::Repeater { .. } | Block::Comparator { .. })
}

/// The container or bulb that a comparator at `pos` reads.
pub fn read_by(world: &Naive, pos: BlockPos) -> Option<BlockPos> {
    let Block::Comparator { output, .. } = world.block(pos) else {
        return None;
    };
    let near = pos.step(output.opposite());
    let far = world
        .block(near)
        .is_conductor()
        .then(|| near.step(output.opposite()));
    [near].into_iter().chain(far).find(|&it| {
        matches!(
            world.block(it),
            Block::Container { .. }
                | Block::CopperBulb
                | Block::Hopper { .. }
                | Block::Dropper { .. }
                | Block::Dispenser { .. }
                | Block::Crafter { .. }
        )
    })
}

/// The level of what a comparator at `pos` reads. No block holds any items.
pub fn reading(world: &Naive, pos: BlockPos) -> Option<u8> {
    let part = &world.parts[&read_by(world, pos)?];
    Some(match part.block {
        Block::Container { level, .. } => level,
        block => full_if(block == Block::CopperBulb && part.is_active),
    })
}

impl<'a> Power<'a> {
    pub fn new(world: &'a Naive) -> Self {
        Self::supposing(world, &[])
    }

    pub fn supposing(world: &'a Naive, overrides: &'a [(BlockPos, u8)]) -> Self {
        let mut power = Self {
            world,
            overrides,
            dust: HashMap::new(),
        };
        let mut rising = Vec::new();
        for &pos in world
            .cells
            .iter()
            .filter(|&&pos| world.block(pos).is_dust())
        {
            let sides = Facing::ALL.into_iter();
            let feeds = sides.map(|side| power.given(pos, side).max(power.strong(pos.step(side))));
            rising.push((pos, feeds.max().unwrap()));
        }
        while let Some((pos, level)) = rising.pop() {
            if level <= power.dust_at(pos) {
                continue;
            }
            power.dust.insert(pos, level);
            let support = world.block(pos.step(Facing::Down));
            let can_descend = support.is_conductor() || support == Block::GLASS;
            let joined = Heading::ALL
                .into_iter()
                .flat_map(|it| power.joined(pos, it));
            let reached = joined.filter(|next| next.y >= pos.y || can_descend);
            rising.extend(reached.map(|next| (next, level - 1)));
        }
        power
    }

    /// What arrives at a block, or at its rear.
    pub fn main(&self, pos: BlockPos) -> u8 {
        let world = self.world;
        match world.block(pos) {
            Block::Dust | Block::DustDot => self.dust_at(pos),
            Block::Torch { support } => match world.block(pos.step(support)) {
                Block::Piston { .. } => self.main(pos.step(support)),
                Block::RedstoneBlock | Block::Source => self.given(pos, support),
                block if block.is_conductor() => self.arriving(pos, support),
                _ => 0,
            },
            Block::Repeater { output, .. } | Block::Comparator { output, .. } => {
                let signal = self.arriving(pos, output.opposite().into());
                let seen = world.readings.get(&pos).copied();
                seen.unwrap_or_else(|| reading(world, pos))
                    .unwrap_or(signal)
            }
            block if is_consumer(block) => {
                let is_open =
                    |side| !matches!(block, Block::Piston { facing, .. } if facing == side);
                let halves = other_half(pos, |it| world.block(it))
                    .into_iter()
                    .chain([pos])
                    .chain(self.track(pos));
                halves
                    .flat_map(|half| Facing::ALL.map(|side| (half, side)))
                    .filter(|&(_, side)| is_open(side))
                    .fold(0, |most, (half, side)| self.arriving(half, side).max(most))
            }
            _ => 0,
        }
    }

    pub fn side(&self, pos: BlockPos) -> u8 {
        let block = self.world.block(pos);
        let (Block::Repeater { output, .. } | Block::Comparator { output, .. }) = block else {
            return 0;
        };
        let is_comparator = matches!(block, Block::Comparator { .. });
        let counts = |side: &Heading| match self.world.block(pos.step(*side)) {
            Block::Dust | Block::DustDot => is_comparator,
            other => is_diode(other),
        };
        let sides = [output.clockwise(), output.clockwise().opposite()];
        sides
            .into_iter()
            .filter(counts)
            .fold(0, |most, side| self.arriving(pos, side.into()).max(most))
    }

    /// The rails whose power a rail at `pos` shares.
    fn track(&self, pos: BlockPos) -> Vec<BlockPos> {
        let world = self.world;
        let Block::Rail { kind, shape } = world.block(pos) else {
            return Vec::new();
        };
        // The height of that end, if a rail of this kind has one there.
        let end = |pos: BlockPos, way| match world.block(pos) {
            Block::Rail { kind: own, shape } if own == kind && shape.ends().contains(&way) => {
                Some(pos.y + i32::from(shape.ascent() == Some(way)))
            }
            _ => None,
        };
        let mut track = Vec::new();
        let mut open = shape.ends().map(|way| (pos, way, 8)).to_vec();
        while let Some((from, way, range)) = open.pop() {
            let next = from.step(way);
            for to in [next, next.step(Facing::Up), next.step(Facing::Down)] {
                if range > 0 && end(to, way.opposite()) == end(from, way) {
                    track.push(to);
                    open.push((to, way, range - 1));
                }
            }
        }
        track
    }

    fn dust_at(&self, pos: BlockPos) -> u8 {
        self.dust.get(&pos).copied().unwrap_or(0)
    }

    /// What comes into `pos` from whatever is on that side.
    fn arriving(&self, pos: BlockPos, side: Facing) -> u8 {
        let next = pos.step(side);
        let mut most = self.given(pos, side).max(self.weak(pos, side));
        if self.world.block(next).is_conductor() {
            let weak = Facing::ALL.map(|side| self.weak(next, side));
            most = weak.into_iter().fold(most.max(self.strong(next)), u8::max);
        }
        most
    }

    /// What a source on that side gives to `pos`.
    fn given(&self, pos: BlockPos, side: Facing) -> u8 {
        let (source, towards) = (pos.step(side), side.opposite());
        let feeds = match self.world.block(source) {
            Block::Torch { support } => support != towards,
            Block::Repeater { output, .. } | Block::Comparator { output, .. } => {
                Facing::from(output) == towards
            }
            Block::Observer { watches } => watches == side,
            block => is_source(block),
        };
        if !feeds {
            return 0;
        }
        let supposed = self.overrides.iter().find(|it| it.0 == source);
        supposed.map_or(self.world.parts[&source].power, |it| it.1)
    }

    /// What dust on that side gives to `pos`.
    fn weak(&self, pos: BlockPos, side: Facing) -> u8 {
        let (dust, level) = (pos.step(side), self.dust_at(pos.step(side)));
        let way = side.opposite().heading();
        let reaches = level > 0 && way.map_or(side == Facing::Up, |way| self.points(dust, way));
        if reaches { level } else { 0 }
    }

    fn strong(&self, pos: BlockPos) -> u8 {
        if !self.world.block(pos).is_conductor() {
            return 0;
        }
        let charges = |side: &Facing| match self.world.block(pos.step(*side)) {
            Block::Torch { .. } => *side == Facing::Down,
            Block::Plate(_) => *side == Facing::Up,
            Block::Lever { support } | Block::Button { support, .. } => support == side.opposite(),
            block => is_diode(block) || matches!(block, Block::Observer { .. }),
        };
        Facing::ALL
            .into_iter()
            .filter(charges)
            .fold(0, |most, it| self.given(pos, it).max(most))
    }

    /// The dust that this piece runs into in that direction.
    fn joined(&self, pos: BlockPos, way: Heading) -> impl Iterator<Item = BlockPos> {
        let (world, next) = (self.world, pos.step(way));
        let is_clear = |pos| !world.block(pos).is_conductor();
        let above = is_clear(pos.step(Facing::Up)).then(|| next.step(Facing::Up));
        let below = is_clear(next).then(|| next.step(Facing::Down));
        [Some(next), above, below]
            .into_iter()
            .flatten()
            .filter(|&it| world.block(it).is_dust())
    }

    fn points(&self, pos: BlockPos, way: Heading) -> bool {
        let connects = |way: &Heading| {
            self.joined(pos, *way).next().is_some()
                || match self.world.block(pos.step(*way)) {
                    Block::Repeater { output, .. } => [*way, way.opposite()].contains(&output),
                    Block::Observer { watches } => watches == (*way).into(),
                    Block::Piston { facing, .. } => facing != way.opposite().into(),
                    block => is_source(block) || block == Block::Sink,
                }
        };
        match Heading::ALL
            .into_iter()
            .filter(connects)
            .collect::<Vec<_>>()[..]
        {
            [] => true,
            [only] => only == way || only == way.opposite(),
            ref several => several.contains(&way),
        }
    }
}
