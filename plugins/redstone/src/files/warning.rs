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
    /// What sort of thing it is about.
    pub fn kind(&self) -> WarningKind {
        self.concern.kind
    }

    /// The name of the block, item or entity.
    pub fn subject(&self) -> &str {
        &self.concern.subject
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
pub(crate) struct Tally(BTreeMap<Concern, (usize, BlockPos)>);

impl Tally {
    pub(crate) fn add(&mut self, concern: Concern, count: usize, first: BlockPos) {
        self.0.entry(concern).or_insert((0, first)).0 += count;
    }

    /// Adds those of a build that is pasted `at`.
    pub(crate) fn merge(&mut self, other: &Self, at: BlockPos) {
        for (concern, &(count, first)) in &other.0 {
            self.add(concern.clone(), count, at + first.into());
        }
    }

    pub(crate) fn warnings(&self) -> Vec<BuildWarning> {
        self.0
            .iter()
            .map(|(concern, &(count, first))| BuildWarning {
                concern: concern.clone(),
                count,
                first,
            })
            .collect()
    }
}
