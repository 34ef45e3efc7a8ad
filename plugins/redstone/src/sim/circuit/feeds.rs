//! What feeds a block and what it feeds, as a builder would ask it: by any means, and how soon.

use bevy::reflect::Reflect;

use super::Circuit;
use crate::{
    block::{Behavior, Block, BlockClass, BlockPos, Facing, Heading, Rules},
    sim::{
        delay::Delay,
        java_delays::{GATE_DELAY, LAMP_OFF_DELAY, OBSERVER_DELAY},
        wiring::{Layout, Link, Port, Route, Routes, Surroundings},
    },
};

/// One block's effect on another, from [`Circuit::feeds_into`] or [`Circuit::feeds_from`].
#[derive(Reflect, Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Feed {
    /// The block that feeds.
    pub from: BlockPos,
    /// The block that is fed.
    pub to: BlockPos,
    /// How it is fed.
    pub kind: FeedKind,
    /// How much strength is lost on the way.
    pub loss: u8,
    /// How long the block that is fed takes to answer.
    pub delay: Delay,
    /// The cells on the shortest way, with both ends.
    pub path: Vec<BlockPos>,
}

/// The ways in which one block can feed another.
#[derive(Reflect, Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum FeedKind {
    /// With power, at the rear if it is a repeater or a comparator.
    Power,
    /// With power at the side of a comparator.
    Side,
    /// With power at the side of a repeater. The delay counts from when the lock is released.
    Lock,
    /// Under Java's rules, with power in the cell above a piston, dropper or dispenser. The delay
    /// counts from the update that tells it so.
    Quasi,
    /// An observer watches it, or dust that it powers.
    Watched,
    /// A comparator reads its contents, or whether it is lit.
    Read,
}

impl FeedKind {
    /// A word for it in a label. Plain power needs none.
    pub const fn label(self) -> Option<&'static str> {
        match self {
            Self::Power => None,
            Self::Side => Some("side"),
            Self::Lock => Some("lock"),
            Self::Quasi => Some("quasi"),
            Self::Watched => Some("watched"),
            Self::Read => Some("read"),
        }
    }
}

impl Circuit {
    /// The components that the block at `pos` feeds, in order of position. It may be dust or a
    /// conductor too. Unlike [`targets`](Self::targets), this sees edits that are still queued.
    ///
    /// ```
    /// # use bevy_tickwork_redstone::{Delay, prelude::*};
    /// let at = |x| BlockPos::new(x, 0, 0);
    /// let mut circuit = Circuit::default();
    /// circuit.set(at(0), Block::Lever { support: Facing::Down });
    /// circuit.set(at(1), Block::Dust);
    /// circuit.set(at(2), Block::Repeater { output: Heading::East, delay: 3 });
    ///
    /// let feeds = circuit.feeds_from(at(0));
    /// assert_eq!((feeds[0].to, feeds[0].delay), (at(2), Delay::Exactly(6)));
    /// ```
    pub fn feeds_from(&self, pos: BlockPos) -> Vec<Feed> {
        self.feeds_along(&Routes::from(&self.layout(), pos), pos, |_| true)
    }

    /// What feeds the block at `pos`, in order of position: the sources that can power it, the block
    /// that an observer watches and the one that a comparator reads. It may be dust or a conductor
    /// too. Unlike [`sources`](Self::sources), this sees edits that are still queued.
    pub fn feeds_into(&self, pos: BlockPos) -> Vec<Feed> {
        let (layout, block) = (self.layout(), self.block(pos));
        let mut cells = vec![pos];
        cells.extend(block.powered_through(pos));
        cells.extend(self.takes_quasi_power(block).then(|| pos.step(Facing::Up)));
        let mut feeders = Surroundings::of(&layout, &cells).nodes;
        feeders.retain(|&it| self.block(it).is_source());
        let looked_at = match block {
            Block::Observer { watches } => Some(pos.step(watches)),
            Block::Comparator { output, .. } => layout.container_behind(pos, output),
            _ => None,
        };
        feeders.extend(looked_at);
        feeders.sort_unstable();
        feeders.dedup();

        let mut feeds = Vec::new();
        for from in feeders {
            let routes = Routes::from(&layout, from);
            let mut found = self.feeds_along(&routes, from, |to| to == pos);
            if !self.block(from).is_source() {
                found.retain(|it| matches!(it.kind, FeedKind::Watched | FeedKind::Read));
            } else if found.is_empty() && !block.is_consumer() {
                let mut carriers = routes.dust.iter().chain(&routes.conductors);
                found.extend(carriers.find(|it| it.link.pos == pos).map(|&route| {
                    self.feed(from, FeedKind::Power, route.link, routes.path(route))
                }));
            }
            feeds.extend(found);
        }
        feeds
    }

    /// How long the block at `pos` takes to answer its usual input, if it has one. A [`Feed`] can be
    /// more exact, as it knows where the input comes from.
    pub fn delay(&self, pos: BlockPos) -> Option<Delay> {
        let block = self.block(pos);
        let has_input = block.is_consumer() || block.class() == Some(BlockClass::Capacitor);
        has_input.then(|| delay(self.rules(), None, block, FeedKind::Power))
    }

    /// The feeds of the block at `from` that end at a cell that is `wanted`.
    fn feeds_along(
        &self,
        routes: &Routes,
        from: BlockPos,
        wanted: impl Fn(BlockPos) -> bool,
    ) -> Vec<Feed> {
        let layout = self.layout();
        let mut feeds = Vec::new();
        // The path is worked out only for the few that are wanted.
        let mut add = |kind, route: Option<Route>, link: Link| {
            if wanted(link.pos) {
                let mut path = route.map_or_else(|| vec![from], |it| routes.path(it));
                path.push(link.pos);
                path.dedup();
                feeds.push(self.feed(from, kind, link, path));
            }
        };
        for &route in &routes.components {
            if let Some(kind) = self.kind_of(route.link) {
                add(kind, Some(route), route.link);
            }
        }
        for &route in &routes.dust {
            for pos in layout.observers_of(route.link.pos) {
                add(FeedKind::Watched, Some(route), Link { pos, ..route.link });
            }
        }
        if self.rules() == Rules::Java {
            for route in routes.lit_cells(&layout) {
                let pos = route.link.pos.step(Facing::Down);
                if pos != from && self.takes_quasi_power(self.block(pos)) {
                    add(FeedKind::Quasi, Some(route), Link { pos, ..route.link });
                }
            }
        }
        for (kind, pos) in self.onlookers(from) {
            let (port, loss) = (Port::Main, 0);
            add(kind, None, Link { pos, port, loss });
        }

        feeds.sort_by_key(|feed| (feed.to, feed.kind, feed.loss));
        feeds.dedup_by(|later, first| {
            let is_outdone = (first.kind, later.kind) == (FeedKind::Power, FeedKind::Quasi);
            later.to == first.to && (later.kind == first.kind || is_outdone)
        });
        feeds
    }

    /// The blocks that answer to the one at `pos` with no wiring between.
    fn onlookers(&self, pos: BlockPos) -> Vec<(FeedKind, BlockPos)> {
        let layout = self.layout();
        let observers = layout.observers_of(pos).map(|it| (FeedKind::Watched, it));
        let readers = self.readers_of(pos).map(|it| (FeedKind::Read, it));
        let mut onlookers: Vec<_> = observers.chain(readers).collect();
        // Only Java's plain engine runs observers, so the wiring has no rule for this.
        if let (Rules::Java, Block::Observer { watches }) = (self.rules(), self.block(pos))
            && let Some(way) = watches.opposite().heading()
            && let Block::Comparator { output, .. } = self.block(pos.step(way))
            && output != way
            && output != way.opposite()
        {
            onlookers.push((FeedKind::Side, pos.step(way)));
        }
        onlookers
    }

    /// The comparators that read the block at `pos`.
    pub(super) fn readers_of(&self, pos: BlockPos) -> impl Iterator<Item = BlockPos> {
        let cells = move |way| [pos.step(way), pos.step(way).step(way)];
        let cells = Heading::ALL.into_iter().flat_map(cells);
        cells.filter(move |&reader| self.read_by(reader) == Some(pos))
    }

    /// The block that a comparator at `pos` reads.
    fn read_by(&self, pos: BlockPos) -> Option<BlockPos> {
        let Block::Comparator { output, .. } = self.block(pos) else {
            return None;
        };
        self.layout().container_behind(pos, output)
    }

    /// `None` if it has no effect, as a comparator goes by its container.
    fn kind_of(&self, link: Link) -> Option<FeedKind> {
        if link.port == Port::Side {
            return Some(match self.block(link.pos) {
                Block::Repeater { .. } => FeedKind::Lock,
                _ => FeedKind::Side,
            });
        }
        let hides = |container: BlockPos| {
            self.graph.wiring_rules().full_signal_hides_container
                && link.loss == 0
                && (container - link.pos).abs().max_element() > 1
        };
        let counts = self.read_by(link.pos).is_none_or(hides);
        counts.then_some(FeedKind::Power)
    }

    pub(super) fn takes_quasi_power(&self, block: Block) -> bool {
        use Behavior::{Dispenser, Dropper, Piston};
        self.rules() == Rules::Java && matches!(block.behavior(), Piston | Dropper | Dispenser)
    }

    fn feed(&self, from: BlockPos, kind: FeedKind, link: Link, path: Vec<BlockPos>) -> Feed {
        let (source, target) = (self.block(from), self.block(link.pos));
        // Bedrock's dust shows what a gate gives it a step late, and an observer goes by that.
        let sees_late = (self.rules(), kind) == (Rules::Bedrock, FeedKind::Watched)
            && source.class() == Some(BlockClass::Capacitor)
            && path.len() > 2;
        let delay = if sees_late {
            Delay::Exactly(6)
        } else {
            delay(self.rules(), Some(source), target, kind)
        };
        Feed {
            from,
            to: link.pos,
            kind,
            loss: link.loss,
            delay,
            path,
        }
    }
}

/// The engines come by these figures in many ways, so the tests measure each of them.
fn delay(rules: Rules, source: Option<Block>, target: Block, kind: FeedKind) -> Delay {
    use Delay::{Between, Exactly, ToTurnOff};
    use Rules::{Bedrock, Java};

    let class = source.and_then(Block::class);
    let source = source.map(Block::behavior);
    if let Block::Repeater { delay, .. } = target {
        return Exactly(delay * GATE_DELAY);
    }
    match (rules, target.behavior()) {
        (Bedrock, Behavior::Comparator)
            if kind == FeedKind::Read && source != Some(Behavior::Bulb) =>
        {
            Between(2, 4)
        }
        (_, Behavior::Torch | Behavior::Comparator) => Exactly(GATE_DELAY),
        (_, Behavior::Lamp) => ToTurnOff(LAMP_OFF_DELAY),
        (_, Behavior::Dropper | Behavior::Dispenser | Behavior::Crafter) => Exactly(4),
        (Java, Behavior::Observer) => Exactly(OBSERVER_DELAY),
        (Bedrock, Behavior::Observer) if source == Some(Behavior::Piston) => Exactly(2),
        (Bedrock, Behavior::Observer) => Between(3, 4),
        (Bedrock, Behavior::Piston) => Exactly(3),
        // A piston starts in the same tick only if its power comes before the pistons' turn.
        (Java, Behavior::Piston) if class == Some(BlockClass::Capacitor) => Exactly(2),
        (Java, Behavior::Piston) if source == Some(Behavior::Lever) => Exactly(3),
        (Java, Behavior::Piston) => Between(2, 3),
        _ => Delay::NONE,
    }
}
