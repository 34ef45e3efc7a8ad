//! A search that remembers the way by which it came to each block.

use super::{Link, Search};
use crate::{
    block::{BlockPos, Facing},
    sim::wiring::{Charge, DustShape, Layout, Port},
};

/// Where a signal is before it goes a step further.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Stop {
    Origin,
    /// By its index in the search.
    Dust(usize),
}

/// One way in which a signal arrives somewhere.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Route {
    pub link: Link,
    after: Stop,
}

/// The shortest ways from one block to all that it can power.
#[derive(Debug)]
pub(crate) struct Routes {
    origin: BlockPos,
    /// Each of these is in order of loss, and only `dust` names no block twice.
    pub components: Vec<Route>,
    pub dust: Vec<Route>,
    pub conductors: Vec<Route>,
}

impl Routes {
    /// Starts at a source, at a piece of dust or at a conductor.
    pub fn from(layout: &impl Layout, origin: BlockPos) -> Self {
        let mut search = Search {
            origin,
            ..Search::default()
        };
        let block = layout.block(origin);
        if block.is_dust() {
            search.enter_dust(origin, 0);
        } else if block.is_source() {
            search.leave_source(layout);
        } else if block.is_conductor()
            && let Some(charge) = Charge::of(layout, origin)
        {
            search.cross_conductor(layout, origin, block, 0, charge == Charge::Strong);
        }

        let mut routes = Self {
            origin,
            components: Vec::new(),
            dust: Vec::new(),
            conductors: Vec::new(),
        };
        routes.note(&search, Stop::Origin);
        let mut next = 0;
        while let Some(&Link { pos, loss, .. }) = search.dust.get(next) {
            search.leave_dust(layout, pos, loss);
            routes.note(&search, Stop::Dust(next));
            next += 1;
        }
        routes
    }

    /// Takes what `search` has found since the last call to come `after` that stop.
    fn note(&mut self, search: &Search, after: Stop) {
        for (routes, links) in [
            (&mut self.components, &search.components),
            (&mut self.dust, &search.dust),
            (&mut self.conductors, &search.conductors),
        ] {
            let found = &links[routes.len()..];
            routes.extend(found.iter().map(|&link| Route { link, after }));
        }
    }

    /// Every cell in which a lamp would be lit, whatever is there, but for those lit from below.
    pub fn lit_cells(&self, layout: &impl Layout) -> Vec<Route> {
        let mut cells = Vec::new();
        let mut emit = |Link { pos, loss, .. }, after, emits: &dyn Fn(Facing) -> bool| {
            let sides = Facing::ALL.into_iter();
            for side in sides.filter(|&side| side != Facing::Up && emits(side)) {
                let (pos, port) = (pos.step(side), Port::Main);
                let link = Link { pos, port, loss };
                cells.push(Route { link, after });
            }
        };
        let (pos, port, loss) = (self.origin, Port::Main, 0);
        let source = layout.block(pos);
        emit(Link { pos, port, loss }, Stop::Origin, &|side| {
            source.feeds(side)
        });
        for (index, dust) in self.dust.iter().enumerate() {
            let shape = DustShape::at(layout, dust.link.pos);
            emit(dust.link, Stop::Dust(index), &|side| {
                side.heading().is_none_or(|way| shape.points(way))
            });
        }
        for conductor in &self.conductors {
            emit(conductor.link, conductor.after, &|_| true);
        }
        cells
    }

    /// The cells that the signal passes, from the origin to the end of `route`.
    pub fn path(&self, mut route: Route) -> Vec<BlockPos> {
        let mut path = vec![route.link.pos];
        loop {
            let before = match route.after {
                Stop::Origin => self.origin,
                Stop::Dust(index) => self.dust[index].link.pos,
            };
            path.extend(self.conductor_before(route));
            path.push(before);
            match route.after {
                Stop::Origin => break,
                Stop::Dust(index) => route = self.dust[index],
            }
        }
        path.reverse();
        path.dedup();
        path
    }

    /// The conductor that the last step of `route` goes through, if any.
    fn conductor_before(&self, Route { link, after }: Route) -> Option<BlockPos> {
        let crossed = self.conductors.iter().filter(|it| it.after == after);
        // Dust that comes after dust has lost strength, and has crossed nothing.
        let mut crossed = crossed.filter(|it| it.link.loss == link.loss);
        let conductor = crossed.find(|it| (it.link.pos - link.pos).abs().element_sum() == 1)?;
        Some(conductor.link.pos)
    }
}
