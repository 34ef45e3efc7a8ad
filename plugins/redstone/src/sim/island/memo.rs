//! The sightings of the changes that an island's sources have been through, so that none is played
//! twice.

use std::mem;

use bevy::platform::collections::HashMap;

use super::{
    cascade::{Cascade, Sighting},
    edge::PowerChange,
    node::Node,
    plan::Plan,
    prefetch,
};
use crate::sim::ids::{NodeId, PlanId};

/// The most sharers whose outputs fit in a [`Key`].
const MAX_KEYED_SHARERS: usize = 22;
/// A larger memo holds much that a run will not need, and is not worth reading ahead.
const MAX_PREFETCHED_SLOTS: usize = 2048;

/// Where the sightings of one change start.
#[derive(Debug, Default, Clone, Copy)]
pub(crate) struct Play(u32);

#[derive(Debug, Default, Clone)]
pub(crate) struct Memo {
    /// For each surveyed source, the others that reach its dust.
    sharers: Vec<NodeId>,
    /// A hash table that is never more than half full, so that a hit seldom reads a second line.
    slots: Vec<Slot>,
    filled_slots: usize,
    sightings: Vec<Sighting>,
    /// By plan.
    surveys: Vec<Option<Box<Survey>>>,
    /// Roughly what the surveys take.
    survey_bytes: usize,
}

/// What it takes to play the changes of one source.
#[derive(Debug, Clone)]
struct Survey {
    cascade: Cascade,
    /// Each piece of dust that a sharer feeds.
    feeds: Vec<(usize, NodeId)>,
    is_keyed: bool,
    /// By the [floors](Cascade::floors) and the change. That takes longer to work out than a
    /// [`Key`], but many keys come to the same.
    plays: HashMap<Vec<u8>, Play>,
}

#[derive(Debug, Default, Clone, Copy)]
struct Slot {
    key: Key,
    play: Play,
}

/// The outputs of a source's sharers, its change and its plan. The default stands for none.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
struct Key([u64; 2]);

impl Memo {
    pub(super) fn bytes(&self) -> usize {
        size_of_val(&*self.sharers)
            + size_of_val(&*self.slots)
            + size_of_val(&*self.sightings)
            + self.survey_bytes
    }

    /// The play of this change, if it can be found at once.
    #[inline(always)]
    pub fn find(
        &self,
        id: PlanId,
        plan: &Plan,
        change: PowerChange,
        nodes: &[Node],
    ) -> Option<Play> {
        let key = self.key(id, plan, change, nodes);
        let slot = self.slots.get(self.place_of(key))?;
        (slot.key == key).then_some(slot.play)
    }

    /// See [`Cascade::play`]. Those of other plays may follow.
    #[inline(always)]
    pub fn sightings(&self, play: Play) -> &[Sighting] {
        &self.sightings[play.0 as usize..]
    }

    pub fn has_surveyed(&self, id: PlanId) -> bool {
        self.surveys.get(id.index()).is_some_and(Option::is_some)
    }

    /// Whether other sources reach the dust of one that has been surveyed.
    pub fn is_shared(&self, id: PlanId) -> bool {
        let survey = self.surveys[id.index()].as_ref();
        survey.is_some_and(|survey| !survey.feeds.is_empty())
    }

    /// The `feeds` of one sharer must be side by side.
    pub fn add_survey(
        &mut self,
        id: PlanId,
        plan: &mut Plan,
        cascade: Cascade,
        feeds: Vec<(usize, NodeId)>,
    ) {
        let sharers = feeds.chunk_by(|a, b| a.1 == b.1).map(|feeds| feeds[0].1);
        let is_keyed = sharers.clone().count() <= MAX_KEYED_SHARERS;
        if is_keyed {
            let start = self.sharers.len() as u32;
            self.sharers.extend(sharers);
            plan.sharers = (start, self.sharers.len() as u32);
        }
        if self.surveys.len() <= id.index() {
            self.surveys.resize(id.index() + 1, None);
        }
        self.survey_bytes += size_of::<Survey>() + cascade.heap_size() + size_of_val(&*feeds);
        self.surveys[id.index()] = Some(Box::new(Survey {
            cascade,
            feeds,
            is_keyed,
            plays: HashMap::new(),
        }));
    }

    /// The play of a change that [`find`](Self::find) has missed, for a source that has been
    /// surveyed.
    pub fn learn(&mut self, id: PlanId, plan: &Plan, change: PowerChange, nodes: &[Node]) -> Play {
        let survey = self.surveys[id.index()].as_mut();
        let survey = survey.expect("the source should have been surveyed");
        let fed = |&(piece, sharer): &(usize, NodeId)| (piece, nodes[sharer.index()].output());
        let mut floors = survey.cascade.floors(change, survey.feeds.iter().map(fed));
        let pieces = floors.len();
        floors.extend([change.old, change.new]);
        let play = *survey.plays.entry(floors).or_insert_with_key(|floors| {
            let play = Play(self.sightings.len() as u32);
            self.sightings
                .extend(survey.cascade.play(change, &floors[..pieces]));
            self.survey_bytes += floors.capacity() + 2 * size_of::<(Vec<u8>, Play)>();
            play
        });
        if survey.is_keyed {
            let key = self.key(id, plan, change, nodes);
            self.insert(Slot { key, play });
        }
        play
    }

    pub(super) fn prefetch(&self) {
        if self.slots.len() <= MAX_PREFETCHED_SLOTS {
            prefetch(&self.sharers, |id| id.index() as u8);
            prefetch(&self.slots, |slot| slot.play.0 as u8);
            prefetch(&self.sightings, |sighting| sighting.seen[0]);
        }
    }

    #[inline(always)]
    fn key(&self, id: PlanId, plan: &Plan, change: PowerChange, nodes: &[Node]) -> Key {
        let sharers = &self.sharers[plan.sharers.0 as usize..plan.sharers.1 as usize];
        let mut outputs = 0;
        for id in sharers {
            outputs = outputs << 4 | u128::from(nodes[id.index()].output());
        }
        let rest = (id.index() as u64 + 1) << 8 | u64::from(change.old << 4 | change.new);
        Key([outputs as u64, ((outputs >> 64) as u64) << 40 | rest])
    }

    /// The index of the slot that has this key or would get it. It is no slot's if there are none.
    #[inline(always)]
    fn place_of(&self, key: Key) -> usize {
        const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
        let hash = (key.0[0].wrapping_mul(ODD) ^ key.0[1]).wrapping_mul(ODD);
        let mut index = ((u128::from(hash) * self.slots.len() as u128) >> 64) as usize;
        while let Some(slot) = self.slots.get(index)
            && slot.key != key
            && slot.key != Key::default()
        {
            index = (index + 1) & (self.slots.len() - 1);
        }
        index
    }

    fn insert(&mut self, slot: Slot) {
        self.filled_slots += 1;
        if 2 * self.filled_slots > self.slots.len() {
            let larger = vec![Slot::default(); (2 * self.slots.len()).max(8)];
            let old = mem::replace(&mut self.slots, larger);
            for slot in old.into_iter().filter(|slot| slot.key != Key::default()) {
                let index = self.place_of(slot.key);
                self.slots[index] = slot;
            }
        }
        let index = self.place_of(slot.key);
        self.slots[index] = slot;
    }
}
