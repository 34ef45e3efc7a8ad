//! A model of one source's dust, which plays a change through it an update at a time.
//!
//! An edge delivers a change in one go. In the game it spreads piece by piece, and each piece that
//! changes updates the blocks near it, depth first. That decides when each target first sees the
//! change, and which strengths it sees on the way.

use std::{iter, mem, ops::Index};

use bevy::platform::collections::HashMap;

use super::{
    edge::{Edge, PowerChange},
    nodes::Nodes,
};
use crate::{
    block::{Behavior, BlockPos},
    sim::wiring::{Flow, Net, Port, spread},
};

/// A moment in a change at which a target is updated.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Sighting {
    /// Later sightings have higher turns.
    pub turn: u32,
    /// The index of the same target's next sighting, or 0.
    pub next: u32,
    /// What the source and its dust give each port at this moment.
    pub seen: [u8; 2],
    /// What the source gives each port once the change is over.
    pub delivered: [u8; 2],
}

impl Sighting {
    /// For a target that has none. It is later than any other.
    pub const NEVER: Self = Self {
        turn: u32::MAX - 1,
        next: 0,
        seen: [0; 2],
        delivered: [0; 2],
    };
}

/// Which of a target's updates are sightings.
#[derive(Debug, Clone, Copy)]
enum Interest {
    /// Those that show another strength.
    Strength,
    /// The one that shows that power has come or gone.
    Power,
    /// The first, whatever it shows.
    FirstUpdate,
}

#[derive(Debug, Clone, Copy)]
struct Target {
    interest: Interest,
    /// By port, the index and the loss of the edge that leads there.
    edges: [Option<(usize, u8)>; 2],
}

/// Its *cells* are the pieces of dust that the source reaches, then the source, then the targets.
#[derive(Debug, Clone)]
pub(crate) struct Cascade {
    /// Of each piece that the source reaches.
    losses: Vec<u8>,
    /// See [`Net`].
    pieces: usize,
    flows: Vec<Flow>,
    targets: Vec<Target>,
    /// For each piece, the pieces that it takes power from.
    upstream: Lists,
    /// For each edge, the cells that power the input that it leads to.
    taps: Lists,
    /// For each piece and for the source, the cells that it updates when it changes, in order.
    updates: Lists,
}

impl Cascade {
    /// `edges` are the source's, with those to one target side by side. `updated_by` lists the
    /// blocks that a piece of dust updates, or the source if it is given `None`.
    pub fn new(
        net: Net,
        edges: &[Edge],
        nodes: &Nodes,
        mut updated_by: impl FnMut(Option<BlockPos>, &mut Vec<BlockPos>),
    ) -> Self {
        let source = net.dust.len();
        let mut cells = HashMap::with_capacity(source + edges.len());
        cells.extend(net.dust.iter().map(|link| link.pos).zip(0..));
        let mut targets = Vec::<Target>::with_capacity(edges.len());
        for (index, edge) in edges.iter().enumerate() {
            let interest = match nodes.behavior(edge.target) {
                Behavior::Comparator => Interest::Strength,
                Behavior::Torch | Behavior::Repeater => Interest::Power,
                Behavior::Lamp => Interest::FirstUpdate,
                _ => continue,
            };
            let cell = *cells
                .entry(nodes.details(edge.target).pos)
                .or_insert_with(|| {
                    let edges = [None; 2];
                    targets.push(Target { interest, edges });
                    source + targets.len()
                });
            targets[cell - source - 1].edges[edge.port as usize] = Some((index, edge.loss()));
        }

        let taps = net.taps.iter().filter_map(|(input, piece)| {
            let target = &targets[cells.get(&input.pos)?.checked_sub(source + 1)?];
            let (edge, _) = target.edges[input.port as usize]?;
            Some((edge, piece.unwrap_or(source)))
        });
        let flows = net.flows.iter().map(|flow| (flow.to, flow.from));

        // A cell that is updated again by the same change of one piece has nothing new to see.
        let mut last_updater = vec![usize::MAX; source + 1 + targets.len()];
        let mut updates = Lists::with_capacity(source + 1, 8 * (source + 1));
        let mut updated = Vec::with_capacity(64);
        // Most of what is updated is no cell, which this tells sooner than the map.
        let mut sieve = [0_u16; 256];
        let place = |pos: &BlockPos| ((pos.x << 4 | pos.y & 15) as u8 as usize, 1 << (pos.z & 15));
        for (row, bit) in cells.keys().map(place) {
            sieve[row] |= bit;
        }
        let updaters = net.dust.iter().map(|link| Some(link.pos)).chain([None]);
        for (updater, pos) in updaters.enumerate() {
            updated.clear();
            updated_by(pos, &mut updated);
            let found = updated
                .iter()
                .filter(|&it| sieve[place(it).0] & place(it).1 != 0 && Some(*it) != pos)
                .filter_map(|pos| cells.get(pos).copied());
            updates.push(
                found.filter(|&cell| mem::replace(&mut last_updater[cell], updater) != updater),
            );
        }
        Self {
            losses: net.dust.iter().map(|link| link.loss).collect(),
            pieces: net.pieces,
            upstream: Lists::of(source, flows.filter(|&(to, from)| to.max(from) < source)),
            taps: Lists::of(edges.len(), taps),
            flows: net.flows,
            targets,
            updates,
        }
    }

    pub fn heap_size(&self) -> usize {
        let lists = [&self.upstream, &self.taps, &self.updates];
        size_of_val(&*self.losses)
            + size_of_val(&*self.flows)
            + size_of_val(&*self.targets)
            + lists.map(Lists::heap_size).iter().sum::<usize>()
    }

    /// The strength below which other sources do not let each piece fall, given the pieces that they
    /// feed and their outputs. It is kept within the range of the change, beyond which it does not
    /// matter.
    pub fn floors(&self, change: PowerChange, fed: impl Iterator<Item = (usize, u8)>) -> Vec<u8> {
        let mut floors = vec![0; self.pieces];
        for (piece, output) in fed {
            floors[piece] = output.max(floors[piece]);
        }
        spread(&mut floors, &self.flows);
        floors.truncate(self.losses.len());
        let (low, high) = (change.old.min(change.new), change.old.max(change.new));
        for (floor, &loss) in floors.iter_mut().zip(&self.losses) {
            *floor = (*floor).clamp(low.saturating_sub(loss), high.saturating_sub(loss));
        }
        floors
    }

    /// The sightings of a change. The first ones are those that come first for the target of each
    /// edge, in the order of the edges.
    pub fn play(&self, change: PowerChange, floors: &[u8]) -> Vec<Sighting> {
        let source = self.losses.len();
        let before = iter::zip(floors, &self.losses)
            .map(|(&floor, &loss)| change.old.saturating_sub(loss).max(floor));
        let mut levels: Vec<_> = before.chain([change.old]).collect();
        let mut log = Log {
            sightings: vec![Sighting::NEVER; self.taps.len()],
            latest: self
                .targets
                .iter()
                .map(|target| (self.seen_by(target, &levels), None))
                .collect(),
            turns: 0,
        };

        levels[source] = change.new;
        let mut stack = Vec::with_capacity(64);
        let mut updates = self.updates[source].iter();
        loop {
            let Some(&cell) = updates.next() else {
                match stack.pop() {
                    Some(older) => updates = older,
                    None => return log.sightings,
                }
                continue;
            };
            let cell = cell as usize;
            if let Some(index) = cell.checked_sub(source + 1) {
                let target = &self.targets[index];
                log.note(index, target, self.seen_by(target, &levels), change);
                continue;
            }
            let fed = if self.losses[cell] == 0 {
                change.new
            } else {
                0
            };
            let passed = strongest(&self.upstream[cell], &levels).saturating_sub(1);
            let level = fed.max(passed).max(floors[cell]);
            if level != levels[cell] {
                levels[cell] = level;
                stack.push(updates);
                updates = self.updates[cell].iter();
            }
        }
    }

    #[inline]
    fn seen_by(&self, target: &Target, levels: &[u8]) -> [u8; 2] {
        let strength = |(edge, _)| strongest(&self.taps[edge], levels);
        target.edges.map(|edge| edge.map_or(0, strength))
    }
}

#[inline]
fn strongest(cells: &[u32], levels: &[u8]) -> u8 {
    cells
        .iter()
        .fold(0, |best, &cell| best.max(levels[cell as usize]))
}

/// The sightings of a change that is being played.
struct Log {
    sightings: Vec<Sighting>,
    /// For each target, what it saw last, and the index of its latest sighting.
    latest: Vec<([u8; 2], Option<usize>)>,
    turns: u32,
}

impl Log {
    #[inline]
    fn note(&mut self, index: usize, target: &Target, seen: [u8; 2], change: PowerChange) {
        let (last_seen, latest) = self.latest[index];
        let is_news = match target.interest {
            // An output that follows the rear down does so from the first step.
            Interest::Strength
                if target.edges[Port::Side as usize].is_none() && change.is_fall() =>
            {
                seen != last_seen && latest.is_none()
            }
            Interest::Strength => seen != last_seen,
            Interest::Power => seen.map(|it| it > 0) != last_seen.map(|it| it > 0),
            Interest::FirstUpdate => latest.is_none(),
        };
        if !is_news {
            return;
        }
        let delivered = |(_, loss)| change.new.saturating_sub(loss);
        let sighting = Sighting {
            turn: self.turns,
            next: 0,
            seen,
            delivered: target.edges.map(|edge| edge.map_or(0, delivered)),
        };
        self.turns += 1;

        let mut edges = target.edges.iter().flatten().map(|&(edge, _)| edge);
        let at = match latest {
            None => {
                edges
                    .clone()
                    .for_each(|edge| self.sightings[edge] = sighting);
                edges.next()
            }
            Some(latest) => {
                let next = self.sightings.len();
                self.sightings.push(sighting);
                self.sightings[latest].next = next as u32;
                // Both edges of a pair have a copy of the first.
                for edge in edges {
                    if self.sightings[edge].next == 0 {
                        self.sightings[edge].next = next as u32;
                    }
                }
                Some(next)
            }
        };
        self.latest[index] = (seen, at);
    }
}

/// Lists of indices that lie end to end.
#[derive(Debug, Clone)]
struct Lists {
    /// Where each starts, and where the last one ends.
    bounds: Vec<u32>,
    items: Vec<u32>,
}

impl Lists {
    fn with_capacity(lists: usize, items: usize) -> Self {
        let mut bounds = Vec::with_capacity(lists + 1);
        bounds.push(0);
        let items = Vec::with_capacity(items);
        Self { bounds, items }
    }

    /// So many lists, from items that each come after the index of theirs.
    fn of(len: usize, items: impl Iterator<Item = (usize, usize)>) -> Self {
        let mut items: Vec<_> = items.collect();
        items.sort_unstable();
        let mut lists = Self::with_capacity(len, items.len());
        let mut items = items.into_iter().peekable();
        for list in 0..len {
            lists.push(iter::from_fn(|| Some(items.next_if(|it| it.0 == list)?.1)));
        }
        lists
    }

    fn push(&mut self, list: impl Iterator<Item = usize>) {
        self.items.extend(list.map(|item| item as u32));
        self.bounds.push(self.items.len() as u32);
    }

    fn len(&self) -> usize {
        self.bounds.len() - 1
    }

    fn heap_size(&self) -> usize {
        size_of_val(&*self.bounds) + size_of_val(&*self.items)
    }
}

impl Index<usize> for Lists {
    type Output = [u32];

    #[inline]
    fn index(&self, list: usize) -> &[u32] {
        &self.items[self.bounds[list] as usize..self.bounds[list + 1] as usize]
    }
}
