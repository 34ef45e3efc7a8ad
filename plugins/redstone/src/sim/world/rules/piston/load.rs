//! Which blocks a stroke moves and breaks, in the game's order.

use smallvec::SmallVec;

use crate::{
    block::{Block, Facing, PushReaction, Rules, Substance},
    sim::{
        moving::PUSH_LIMIT,
        world::{Engine, site::Site},
    },
};

pub(super) type List<T> = SmallVec<[T; PUSH_LIMIT]>;

#[derive(Debug, Default)]
pub(super) struct Load {
    pub moved: List<Site>,
    pub broken: List<Site>,
}

/// The stroke cannot be made.
struct Jam;

impl Load {
    /// What a push on the block at `first` takes along, unless it fails.
    pub fn of(engine: &mut Engine, piston: Site, first: Site, direction: Facing) -> Option<Self> {
        let mut load = Self::default();
        match engine.push_reaction(first) {
            PushReaction::Empty => {}
            PushReaction::Breaks => load.broken.push(first),
            PushReaction::Stays => return None,
            PushReaction::Moves | PushReaction::PushOnly => {
                return Self::of_pull(engine, piston, first, direction);
            }
        }
        Some(load)
    }

    /// Likewise, for a block that is known to be movable.
    pub fn of_pull(
        engine: &mut Engine,
        piston: Site,
        first: Site,
        direction: Facing,
    ) -> Option<Self> {
        let mut search = Search {
            engine,
            piston,
            direction,
            load: Self::default(),
        };
        search.run(first).ok().map(|()| search.load)
    }
}

struct Search<'a, 'w> {
    engine: &'a mut Engine<'w>,
    piston: Site,
    direction: Facing,
    load: Load,
}

impl Search<'_, '_> {
    fn run(&mut self, first: Site) -> Result<(), Jam> {
        self.add_line(first)?;
        let mut index = 0;
        while let Some(&site) = self.load.moved.get(index) {
            self.branch(site)?;
            index += 1;
        }
        Ok(())
    }

    /// Lists a movable block, what it drags behind it, and what it pushes.
    fn add_line(&mut self, first: Site) -> Result<(), Jam> {
        if first == self.piston || self.load.moved.contains(&first) {
            return Ok(());
        }
        let start = self.load.moved.len();
        let mut rearmost = first;
        self.add(first)?;
        loop {
            let behind = self.engine.step(rearmost, self.direction.opposite());
            if behind == self.piston || !self.drags(rearmost, behind) {
                break;
            }
            self.add(behind)?;
            rearmost = behind;
        }
        self.load.moved[start..].reverse();

        let mut site = first;
        loop {
            site = self.engine.step(site, self.direction);
            if let Some(met) = self.load.moved.iter().position(|&it| it == site) {
                let line = self.load.moved.len() - start;
                self.load.moved[met..].rotate_right(line);
                return (0..=met + line).try_for_each(|index| self.branch(self.load.moved[index]));
            }
            match self.engine.push_reaction(site) {
                PushReaction::Empty => return Ok(()),
                _ if site == self.piston => return Err(Jam),
                PushReaction::Stays => return Err(Jam),
                PushReaction::Breaks => {
                    self.load.broken.push(site);
                    return Ok(());
                }
                PushReaction::Moves | PushReaction::PushOnly => self.add(site)?,
            }
        }
    }

    /// Starts a line from each block that a sticky one holds at its sides.
    fn branch(&mut self, site: Site) -> Result<(), Jam> {
        if glue(self.engine.block(site)).is_none() {
            return Ok(());
        }
        for side in Facing::ALL {
            if side != self.direction && side != self.direction.opposite() {
                let next = self.engine.step(site, side);
                if self.drags(site, next) {
                    self.add_line(next)?;
                }
            }
        }
        Ok(())
    }

    fn add(&mut self, site: Site) -> Result<(), Jam> {
        if self.load.moved.len() == PUSH_LIMIT {
            return Err(Jam);
        }
        self.load.moved.push(site);
        Ok(())
    }

    /// Slime and honey hold anything movable but each other.
    fn drags(&self, sticky: Site, other: Site) -> bool {
        let other = self.engine.world.bricks.cell(other);
        glue(self.engine.block(sticky)).is_some_and(|own| {
            glue(other.block).is_none_or(|others| others == own)
                && other.push_reaction(Rules::Java) == PushReaction::Moves
        })
    }
}

#[inline]
fn glue(block: Block) -> Option<Substance> {
    let substance = block.substance();
    substance.filter(|it| matches!(it, Substance::Slime | Substance::Honey))
}
