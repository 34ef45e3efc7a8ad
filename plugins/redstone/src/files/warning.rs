//! What a build holds that is not simulated.

use std::{collections::BTreeMap, fmt};

use crate::BlockPos;

/// Something in a build that can affect redstone in the game but does not here.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct BuildWarning {
    concern: Concern,
    count: usize,
    first: BlockPos,
}

/// What a [`BuildWarning`] is about.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum WarningKind {
    /// A block whose own behaviour is left out, such as TNT, or water that can flow.
    NotSimulated,
    /// No build has this warning, as Java's pistons are simulated.
    JavaPiston,
    /// A block that would fall in the game but does not here: scaffolding.
    Gravity,
    /// A block or an item whose name is not known.
    Unknown,
    /// A mob, a cart, a Java item frame that a comparator reads, or the like.
    Entity,
    /// A block update that the game had scheduled when the file was saved.
    PendingTick,
}

impl BuildWarning {
    pub(crate) fn new(concern: Concern, count: usize, first: BlockPos) -> Self {
        Self {
            concern,
            count,
            first,
        }
    }

    /// What sort of thing it is about.
    pub fn kind(&self) -> WarningKind {
        self.concern.kind
    }

    /// The name of the block, item or entity.
    pub fn subject(&self) -> &str {
        &self.concern.subject
    }

    /// What is left out, as a clause such as "it does not explode".
    pub fn effect(&self) -> &'static str {
        self.concern.effect
    }

    /// How many there are.
    pub fn count(&self) -> usize {
        self.count
    }

    /// Where the first one is.
    pub fn pos(&self) -> BlockPos {
        self.first
    }
}

impl fmt::Display for BuildWarning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // The name comes from a file, and may be shown in a terminal.
        let subject = self.subject().escape_debug();
        let (first, effect) = (self.first, self.concern.effect);
        match self.count {
            1 => write!(f, "{subject} (1, at {first}): {effect}"),
            count => write!(f, "{subject} ({count}, first at {first}): {effect}"),
        }
    }
}

/// A warning before it is counted.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Concern {
    pub kind: WarningKind,
    subject: String,
    pub effect: &'static str,
}

impl Concern {
    pub(crate) fn new(kind: WarningKind, subject: &str, effect: &'static str) -> Self {
        Self {
            kind,
            subject: subject.to_owned(),
            effect,
        }
    }
}

/// How often each concern occurs, and where first.
#[derive(Debug, Default, Clone)]
pub(crate) struct Tally {
    counts: BTreeMap<Concern, (usize, BlockPos)>,
    /// Each entity and scheduled tick, which only a file has.
    pub beside_blocks: Vec<(Concern, BlockPos)>,
}

impl Tally {
    pub(crate) fn add(&mut self, concern: Concern, count: usize, first: BlockPos) {
        self.counts.entry(concern).or_insert((0, first)).0 += count;
    }

    pub(crate) fn add_beside_blocks(&mut self, concern: Concern, pos: BlockPos) {
        self.add(concern.clone(), 1, pos);
        self.beside_blocks.push((concern, pos));
    }

    /// Adds the counts of a build that is pasted `at`.
    pub(crate) fn merge(&mut self, other: &Self, at: BlockPos) {
        for (concern, &(count, first)) in &other.counts {
            self.add(concern.clone(), count, at + first.into());
        }
    }

    pub(crate) fn warnings(&self) -> Vec<BuildWarning> {
        let counts = self.counts.iter();
        counts
            .map(|(concern, &(count, first))| BuildWarning::new(concern.clone(), count, first))
            .collect()
    }
}
