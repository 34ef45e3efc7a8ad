//! Makes the world like an image, by changing only what differs from the mirror.

use std::{collections::BTreeMap, sync::Arc};

use bevy::{platform::collections::HashMap, prelude::*};

use super::{
    basics::Copied,
    error::SnapshotError,
    image::{Image, Row},
    members::{Instant, Life, MemberKey, Restoration, RestoreKind},
    registry::{Stage, State},
    tracker::Tracker,
    watch::KindId,
};
use crate::{
    Checksum, SaveId,
    ecs::membership::{roles::ComponentRoles, selector},
};

/// How often a restore puts back what observers have changed in answer to it.
const MAX_ROUNDS: usize = 8;

pub(super) struct Restore<'a> {
    pub tracker: &'a mut Tracker,
    pub target: &'a Image,
    pub captured_at: Instant,
    pub kind: RestoreKind,
    /// The members that have been spawned anew, since those that refer to them were last restored.
    pub revived: Vec<MemberKey>,
    pub spawned: Vec<Entity>,
}

/// How a round tells two states apart.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Comparison {
    /// Any two captures may differ.
    Identity,
    /// What the round before has restored has been captured anew, and is right if it looks right.
    Checksum,
}

/// A member's row in the mirror, and the one that it should have.
struct Difference {
    key: MemberKey,
    present: Option<Arc<Row>>,
    wanted: Option<Arc<Row>>,
}

/// A state to write to an entity, or to take off it. They are sorted into the order of writing.
type Writes = BTreeMap<(KindId, MemberKey), (Entity, Option<Arc<State>>)>;

impl Restore<'_> {
    /// Brings the mirror up to date, and refuses a restore that would lose something.
    pub fn check(&mut self, world: &mut World) -> Result<(), SnapshotError> {
        self.tracker.update(world);
        let mut result = Ok(());
        let rows = &self.tracker.mirror.image.rows;
        rows.diff(&self.target.rows, |_, _, wanted| {
            if let Some(row) = wanted.filter(|_| result.is_ok()) {
                result = self.check_row(world, row);
            }
        });
        result
    }

    fn check_row(&self, world: &World, row: &Row) -> Result<(), SnapshotError> {
        let (entity, lost) = match row.member.life() {
            Life::Alive(entity) => (entity, None),
            Life::Gone { entity, lost, .. } => (entity, lost),
        };
        let kinds = &self.tracker.registry.entity_kinds;
        let obstacle = || {
            row.states
                .iter()
                .find_map(|it| (kinds[it.kind].obstacle)(it))
        };
        let loss = lost.map(|lost| selector::describe_loss(world, lost));
        let Some(cause) = loss.or_else(obstacle) else {
            return Ok(());
        };
        let name = row.find::<Copied<Name>>();
        let subject = selector::describe_entity(entity, None, name.map(|it| &it.0));
        Err(SnapshotError::Lost { subject, cause })
    }

    pub fn apply(&mut self, world: &mut World) {
        self.match_save_ids(world);
        self.round(world, Comparison::Identity);
        for _ in 1..MAX_ROUNDS {
            self.tracker.update(world);
            if !self.round(world, Comparison::Checksum) {
                return;
            }
        }
        warn_once!("observers keep changing the game while a snapshot is restored");
    }

    /// Has a member that is gone take over the later entity with its [`SaveId`], as a load would.
    /// That one has the sprite which the game gave it.
    fn match_save_ids(&mut self, world: &mut World) {
        let (mut later, mut gone) = (HashMap::new(), Vec::new());
        let id_of = |row: &Row| row.find::<Copied<SaveId>>().map(|id| id.0.clone());
        let mirror = &mut self.tracker.mirror;
        let rows = &mirror.image.rows;
        rows.diff(&self.target.rows, |_, present, wanted| {
            match (present, wanted) {
                (Some(row), None) if !row.member.was_bystander_at(self.captured_at) => {
                    later.extend(id_of(row).zip(row.member.entity()));
                }
                (None, Some(row)) => gone.extend(id_of(row).map(|id| (id, row.member.clone()))),
                _ => {}
            }
        });
        for (id, member) in gone {
            if let Some(entity) = later.remove(&id) {
                // What refers to the later one must no longer lead to the entity.
                self.revived
                    .extend(mirror.members.get(entity).map(|it| it.key));
                mirror.exclude(entity, None);
                mirror.revive(&member, entity);
                self.revived.push(member.key);
            }
        }
        if !mirror.joining.is_empty() {
            self.tracker.update(world);
        }
    }

    /// Returns whether there was anything to do.
    fn round(&mut self, world: &mut World, comparison: Comparison) -> bool {
        let differences = self.differences(world);
        let present_globals = self.tracker.mirror.image.globals.clone();
        let doomed = self.take_target(world, &differences);
        let writes = self.writes(&differences, comparison);
        let globals = present_globals.iter().zip(&*self.target.globals);
        let globals: Vec<_> = globals
            .filter(|(present, wanted)| {
                comparison.differs(present, wanted) || self.refers_to_revived(wanted)
            })
            .map(|(_, wanted)| wanted)
            .collect();
        let has_work = !(writes.is_empty()
            && globals.is_empty()
            && doomed.is_empty()
            && self.revived.is_empty());
        self.revived.clear();
        if has_work || comparison == Comparison::Identity {
            self.write(world, writes, &globals, &doomed);
        }
        has_work
    }

    fn differences(&self, world: &World) -> Vec<Difference> {
        let mut differences = Vec::new();
        let rows = &self.tracker.mirror.image.rows;
        rows.diff(&self.target.rows, |key, present, wanted| {
            let spared = || self.spare(world, present?);
            differences.push(Difference {
                key,
                present: present.cloned(),
                wanted: wanted.cloned().or_else(spared),
            });
        });
        differences
    }

    /// The row of a member that the target lacks, if it is not to be despawned.
    fn spare(&self, world: &World, row: &Arc<Row>) -> Option<Arc<Row>> {
        let entity = world.get_entity(row.member.entity()?).ok()?;
        if world.resource::<ComponentRoles>().is_permanent(entity) {
            return Some(row.clone());
        }
        row.member.was_bystander_at(self.captured_at).then(|| {
            let states = row.as_bystander.as_deref().unwrap_or_default();
            Arc::new(Row {
                member: row.member.clone(),
                states: states.iter().cloned().collect(),
                as_bystander: row.as_bystander.clone(),
                counted: 0..0,
                checksum: Checksum::default(),
            })
        })
    }

    /// Makes the mirror what the world is to become, and spawns the members that are missing.
    /// Returns the entities that are too many.
    fn take_target(&mut self, world: &mut World, differences: &[Difference]) -> Vec<Entity> {
        let mirror = &mut self.tracker.mirror;
        mirror.image = self.target.clone();
        let mut doomed = Vec::new();
        for difference in differences {
            let (present, wanted) = (difference.present.as_ref(), difference.wanted.as_ref());
            let key = difference.key;
            mirror.note_references(key, present.map(Arc::as_ref), wanted.map(Arc::as_ref));
            let Some(row) = wanted else {
                let entity = present.and_then(|row| row.member.entity());
                if let Some(entity) = entity.and_then(|it| world.get_entity(it).ok()) {
                    let lost = mirror.selector.lost_component(world, entity.archetype());
                    mirror.exclude(entity.id(), lost);
                    doomed.push(entity.id());
                }
                continue;
            };
            if self.target.rows.get(key).is_none() {
                mirror.image.set_row(key, Some(row.clone()));
            }
            let entity = row.member.entity().unwrap_or_else(|| {
                let entity = world.spawn_empty().id();
                mirror.members.revive(&row.member, entity);
                self.revived.push(key);
                self.spawned.push(entity);
                entity
            });
            if row.states.is_empty() {
                let entity = world.entity(entity);
                let lost = mirror.selector.lost_component(world, entity.archetype());
                mirror.unwatched.insert(entity.id(), lost);
            } else {
                mirror.unwatched.remove(&entity);
            }
        }
        self.revived.sort_unstable();
        doomed
    }

    fn writes(&self, differences: &[Difference], comparison: Comparison) -> Writes {
        let kinds = &self.tracker.registry.entity_kinds;
        let mut writes = Writes::new();
        let mut write = |row: &Row, kind: KindId, state: Option<&Arc<State>>| {
            if let Some(entity) = row.member.entity() {
                writes.insert((kind, row.member.key), (entity, state.cloned()));
            }
        };
        // An order also follows entities that are not the game's, so it may never look right.
        let is_due = |state: &&Arc<State>| {
            comparison == Comparison::Identity || kinds[state.kind].stage != Stage::Orders
        };
        for difference in differences {
            let (present, Some(wanted)) = (&difference.present, &difference.wanted) else {
                continue;
            };
            for state in wanted.states.iter().filter(is_due) {
                let present = present.as_ref().and_then(|row| row.get(state.kind));
                if present.is_none_or(|present| comparison.differs(present, state)) {
                    write(wanted, state.kind, Some(state));
                }
            }
            for state in present.iter().flat_map(|row| &row.states).filter(is_due) {
                if wanted.get(state.kind).is_none() {
                    write(wanted, state.kind, None);
                }
            }
        }

        let mirror = &self.tracker.mirror;
        let referrers = self.revived.iter().flat_map(|&key| mirror.referrers(key));
        for row in referrers.filter_map(|key| mirror.image.rows.get(key)) {
            for state in row.states.iter().filter(|it| self.refers_to_revived(it)) {
                write(row, state.kind, Some(state));
            }
        }
        writes
    }

    fn refers_to_revived(&self, state: &State) -> bool {
        let mut targets = state.refers_to.iter();
        targets.any(|key| self.revived.binary_search(key).is_ok())
    }

    fn write(&self, world: &mut World, writes: Writes, globals: &[&Arc<State>], doomed: &[Entity]) {
        let registry = &self.tracker.registry;
        let restoration = Restoration {
            members: &self.tracker.mirror.members,
            kind: self.kind,
        };
        let removals = writes.values().filter(|(_, state)| state.is_none());
        let stripped: Vec<_> = removals.map(|&(entity, _)| entity).collect();
        let mut writes = writes.into_iter().peekable();
        let mut write_through = |world: &mut World, stage| {
            for state in globals {
                let kind = &registry.global_kinds[state.kind];
                if kind.stage == stage {
                    (kind.restore)(state, world, &restoration);
                }
            }
            let is_due =
                |((kind, _), _): &((KindId, _), _)| registry.entity_kinds[*kind].stage <= stage;
            while let Some(((kind, _), (entity, state))) = writes.next_if(is_due) {
                let kind = &registry.entity_kinds[kind];
                match state {
                    // An observer has despawned it, and the next round spawns it again.
                    _ if world.get_entity(entity).is_err() => {}
                    Some(state) => (kind.restore)(&state, world, entity, &restoration),
                    None => (kind.remove)(world, entity),
                }
            }
            world.flush();
        };

        // Links come first, so that what is despawned takes along nothing that is to stay.
        write_through(world, Stage::Orders);
        for &entity in doomed {
            if let Ok(entity) = world.get_entity_mut(entity) {
                entity.despawn();
            }
        }
        write_through(world, Stage::User);
        write_through(world, Stage::Plugins);
        for entity in stripped {
            let required = &self.tracker.mirror.required;
            required.remove_since(world, entity, self.captured_at);
        }
        for kind in &registry.global_kinds {
            (kind.end_round)(world, &restoration);
        }
    }
}

impl Comparison {
    fn differs(self, one: &Arc<State>, other: &Arc<State>) -> bool {
        match self {
            Self::Identity => !Arc::ptr_eq(one, other),
            Self::Checksum => one.checksum != other.checksum || one.times != other.times,
        }
    }
}
