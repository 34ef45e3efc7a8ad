//! The kinds of state that an app's snapshots hold, without their types.

use std::{
    any::Any,
    hash::{Hash, Hasher},
    sync::Arc,
};

use bevy::prelude::*;
use smallvec::SmallVec;

use super::{
    deadlines::ClockReading,
    members::{MemberKey, Restoration},
    state::{EntityState, GlobalState},
    watch::{KindId, Watch},
};
use crate::{Checksum, Checksummer, allocation_of};

/// When a kind of state is restored, in this order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Stage {
    /// What any entity may have, such as a name.
    Basics,
    /// The source of a relationship, or whatever else decides if an entity belongs to the game.
    Links,
    /// The order of a relationship's sources.
    Orders,
    /// The user's types. Entities that are too many are despawned before these.
    User,
    Plugins,
}

/// A captured state of any kind.
pub(super) struct State<T: ?Sized = dyn Any + Send + Sync> {
    pub kind: KindId,
    /// `None` if it does not count.
    pub checksum: Option<Checksum>,
    /// An entity's deadline, or the readings of a global state.
    pub times: SmallVec<[ClockReading; 1]>,
    pub refers_to: Box<[MemberKey]>,
    value: T,
}

impl State {
    pub fn value<T: Any>(&self) -> &T {
        self.try_value()
            .expect("a state should be passed to its own kind")
    }

    pub fn try_value<T: Any>(&self) -> Option<&T> {
        self.value.downcast_ref()
    }
}

/// What a capture needs from the snapshot that is being taken.
pub(super) trait Capturing {
    /// Has these entities join the game, and gives the keys of those that are in it.
    fn refer_to(&mut self, world: &World, entities: Vec<Entity>) -> Box<[MemberKey]>;
    fn count_bytes(&mut self, bytes: usize);
}

type Earlier<'a> = Option<&'a Arc<State>>;

#[derive(Clone)]
pub(super) struct EntityKind {
    pub name: &'static str,
    pub stage: Stage,
    pub watch: fn(&mut Watch),
    pub set_tracking: fn(&mut World, bool),
    pub drain_changes: fn(&mut World, &mut Vec<Entity>),
    pub capture: fn(&mut World, Entity, KindId, Earlier, &mut dyn Capturing) -> Option<Arc<State>>,
    pub obstacle: fn(&State) -> Option<String>,
    pub restore: fn(&State, &mut World, Entity, &Restoration),
    pub remove: fn(&mut World, Entity),
}

#[derive(Clone)]
pub(super) struct GlobalKind {
    pub name: &'static str,
    pub stage: Stage,
    pub settle: fn(&mut World),
    pub capture: fn(&mut World, KindId, Earlier, &mut dyn Capturing) -> Arc<State>,
    pub restore: fn(&State, &mut World, &Restoration),
    pub end_round: fn(&mut World, &Restoration),
    pub resume: fn(&mut World),
}

/// Both lists are sorted by stage and name, so that the order in which an app adds its plugins makes
/// no difference.
#[derive(Resource, Default, Clone)]
pub(super) struct Registry {
    pub entity_kinds: Vec<EntityKind>,
    pub global_kinds: Vec<GlobalKind>,
    /// For each relationship, adds the sources that lead to an entity.
    pub sources: Vec<fn(EntityRef, &mut Vec<Entity>)>,
}

impl Registry {
    /// Returns whether it is new.
    pub fn add_entity_kind<S: EntityState>(&mut self, stage: Stage) -> bool {
        let kinds = &mut self.entity_kinds;
        let place = kinds.binary_search_by_key(&(stage, S::name()), |it| (it.stage, it.name));
        if let Err(index) = place {
            let kind = EntityKind {
                name: S::name(),
                stage,
                watch: S::watch,
                set_tracking: S::set_tracking,
                drain_changes: S::drain_changes,
                capture: capture_entity::<S>,
                obstacle: |state| S::obstacle(state.value()),
                restore: |state, world, entity, it| S::restore(state.value(), world, entity, it),
                remove: S::remove,
            };
            kinds.insert(index, kind);
        }
        place.is_err()
    }

    pub fn add_global_kind<S: GlobalState>(&mut self, stage: Stage) {
        let kinds = &mut self.global_kinds;
        let place = kinds.binary_search_by_key(&(stage, S::name()), |it| (it.stage, it.name));
        if let Err(index) = place {
            let kind = GlobalKind {
                name: S::name(),
                stage,
                settle: S::settle,
                capture: capture_global::<S>,
                restore: |state, world, it| S::restore(state.value(), world, it),
                end_round: S::end_round,
                resume: S::resume,
            };
            kinds.insert(index, kind);
        }
    }
}

fn capture_entity<S: EntityState>(
    world: &mut World,
    entity: Entity,
    kind: KindId,
    earlier: Earlier,
    capturing: &mut dyn Capturing,
) -> Option<Arc<State>> {
    let earlier_value = earlier.map(|state| state.value::<S>());
    if earlier_value.is_some_and(|value| value.is_current(world, entity)) {
        return earlier.cloned();
    }
    let value = S::capture(world, entity, earlier_value)?;
    let mut entities = Vec::new();
    value.entities(&mut entities);
    capturing.count_bytes(allocation_of::<State<S>>() + value.heap_size());
    Some(Arc::new(State {
        kind,
        checksum: named_checksum(S::name(), |sum| value.checksum(sum)),
        times: value.deadline().into_iter().collect(),
        refers_to: capturing.refer_to(world, entities),
        value,
    }))
}

fn capture_global<S: GlobalState>(
    world: &mut World,
    kind: KindId,
    earlier: Earlier,
    capturing: &mut dyn Capturing,
) -> Arc<State> {
    if let Some(earlier) = earlier
        && earlier.value::<S>().is_current(world)
    {
        return earlier.clone();
    }
    let value = S::capture(world, earlier.map(|state| state.value()));
    let mut entities = Vec::new();
    value.entities(&mut entities);
    capturing.count_bytes(allocation_of::<State<S>>() + value.heap_size());
    Arc::new(State {
        kind,
        checksum: named_checksum(S::name(), |sum| value.checksum(sum)),
        times: value.readings().collect(),
        refers_to: capturing.refer_to(world, entities),
        value,
    })
}

fn named_checksum(name: &str, write: impl FnOnce(&mut Checksummer)) -> Option<Checksum> {
    let mut sum = Checksummer::default();
    write(&mut sum);
    (!sum.is_empty()).then(|| {
        name.hash(&mut sum);
        Checksum(sum.finish())
    })
}
