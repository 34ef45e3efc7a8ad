//! The entities of the game. Each stays the same member when a restore has to spawn it anew.

use std::{
    ops::Range,
    sync::{Arc, Mutex, Weak},
};

use bevy::{
    ecs::{
        change_detection::Tick,
        component::ComponentId,
        entity::{EntityHashMap, EntityMapper},
    },
    prelude::*,
};
use smallvec::SmallVec;

use crate::ecs::wake::lock;

/// Numbers the members in the order in which they joined.
pub(super) type MemberKey = u64;

/// A change tick of the world, which does not wrap around.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Instant(u64);

impl Instant {
    pub fn advance_to(&mut self, tick: Tick) {
        self.0 += u64::from(tick.get().wrapping_sub(self.0 as u32));
    }

    fn earlier_at(self, tick: Tick) -> Self {
        let age = (self.0 as u32).wrapping_sub(tick.get());
        Self(self.0.saturating_sub(age.into()))
    }
}

pub(super) struct Member {
    pub key: MemberKey,
    spawned: Instant,
    joined: Instant,
    life: Mutex<Life>,
    /// The times for which it was left out, before it came back as the same entity.
    absences: Mutex<Vec<Range<Instant>>>,
}

#[derive(Clone, Copy)]
pub(super) enum Life {
    Alive(Entity),
    Gone {
        entity: Entity,
        /// A component that it had, and that no restore would give back.
        lost: Option<ComponentId>,
        since: Instant,
    },
}

impl Member {
    pub fn life(&self) -> Life {
        *lock(&self.life)
    }

    pub fn entity(&self) -> Option<Entity> {
        match self.life() {
            Life::Alive(entity) => Some(entity),
            Life::Gone { .. } => None,
        }
    }

    /// Whether its entity existed at `instant`, but did not belong to the game then.
    pub fn was_bystander_at(&self, instant: Instant) -> bool {
        (self.spawned..self.joined).contains(&instant)
            || lock(&self.absences).iter().any(|it| it.contains(&instant))
    }
}

#[derive(Default)]
pub(super) struct Members {
    alive: EntityHashMap<Arc<Member>>,
    /// The entities that members have been, for as long as a snapshot holds the member. Members with
    /// one [`SaveId`](crate::SaveId) take turns at being one entity, and the latest comes last.
    former: EntityHashMap<SmallVec<[Weak<Member>; 1]>>,
    /// How many of those there were after the last pruning.
    former_kept: usize,
    next_key: MemberKey,
}

impl Members {
    pub fn get(&self, entity: Entity) -> Option<&Arc<Member>> {
        self.alive.get(&entity)
    }

    /// The member that `entity` is or was.
    pub fn find(&self, entity: Entity) -> Option<Arc<Member>> {
        let former = || self.former(entity).next();
        self.get(entity).cloned().or_else(former)
    }

    /// The members that `entity` was, from the latest.
    fn former(&self, entity: Entity) -> impl Iterator<Item = Arc<Member>> {
        let members = self.former.get(&entity).into_iter().flatten();
        members.rev().filter_map(Weak::upgrade)
    }

    /// The member that left the game as `entity` and has not been spawned anew, and when it left.
    pub fn absent(&self, entity: Entity) -> Option<(Arc<Member>, Instant)> {
        let member = self.former(entity).next()?;
        match member.life() {
            Life::Gone {
                entity: last,
                since,
                ..
            } if last == entity => Some((member, since)),
            _ => None,
        }
    }

    pub fn join(&mut self, entity: EntityRef, now: Instant) -> Arc<Member> {
        if let Some((member, since)) = self.absent(entity.id()) {
            lock(&member.absences).push(since..now);
            self.revive(&member, entity.id());
            return member;
        }
        let member = Arc::new(Member {
            key: self.next_key,
            spawned: now.earlier_at(entity.spawn_tick()),
            joined: now,
            life: Mutex::new(Life::Alive(entity.id())),
            absences: default(),
        });
        self.next_key += 1;
        self.alive.insert(entity.id(), member.clone());
        member
    }

    pub fn leave(
        &mut self,
        entity: Entity,
        lost: Option<ComponentId>,
        now: Instant,
    ) -> Option<Arc<Member>> {
        let member = self.alive.remove(&entity)?;
        *lock(&member.life) = Life::Gone {
            entity,
            lost,
            since: now,
        };
        if self.former.len() > 2 * self.former_kept {
            self.former
                .retain(|_, members| members.iter().any(|it| it.strong_count() > 0));
            self.former_kept = self.former.len();
        }
        let former = self.former.entry(entity).or_default();
        former.retain(|it| it.strong_count() > 0 && it.as_ptr() != Arc::as_ptr(&member));
        former.push(Arc::downgrade(&member));
        Some(member)
    }

    pub fn revive(&mut self, member: &Arc<Member>, entity: Entity) {
        *lock(&member.life) = Life::Alive(entity);
        self.alive.insert(entity, member.clone());
    }

    /// What `entity` has become, if it has been spawned anew.
    pub fn successor(&self, entity: Entity) -> Option<Entity> {
        self.former(entity).find_map(|member| member.entity())
    }

    #[cfg(feature = "ggrs")]
    pub fn successors(&self) -> impl Iterator<Item = (Entity, Entity)> {
        let former = self.former.keys();
        former.filter_map(|&entity| Some((entity, self.successor(entity)?)))
    }
}

/// Why a [`Snapshot`](crate::Snapshot) is restored.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum RestoreKind {
    /// The game goes on from there, and the ticks that follow are new.
    Rewind,
    /// The ticks since are about to be replayed at once, so no time has been lost or won.
    Rollback,
}

/// A restore that is under way. As an [`EntityMapper`] it leads from each entity that a state
/// refers to, to the one that stands for it now.
pub struct Restoration<'a> {
    pub(super) members: &'a Members,
    pub(super) kind: RestoreKind,
}

impl Restoration<'_> {
    /// The entity that `captured` has become. It is the same, unless it had to be spawned anew.
    pub fn get(&self, captured: Entity) -> Entity {
        self.members.successor(captured).unwrap_or(captured)
    }

    /// Whether `entity`, as it is now, belongs to the game.
    pub fn contains(&self, entity: Entity) -> bool {
        self.members.get(entity).is_some()
    }

    /// Why the snapshot is restored.
    pub fn kind(&self) -> RestoreKind {
        self.kind
    }
}

impl EntityMapper for &Restoration<'_> {
    fn get_mapped(&mut self, captured: Entity) -> Entity {
        self.get(captured)
    }

    fn set_mapped(&mut self, _: Entity, _: Entity) {}
}
