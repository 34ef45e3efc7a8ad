//! Keeps the [`Mirror`] up to date, by capturing only what has changed.

use std::{mem, ops::Range, sync::Arc};

use bevy::{
    ecs::{archetype::Archetype, component::ComponentId, entity::EntityHashSet},
    platform::collections::HashSet,
    prelude::*,
};

use super::{
    image::{self, Row, States},
    members::Member,
    mirror::Mirror,
    registry::{Registry, Stage},
    watch::{Changes, KindId, Watch, Watched},
};
use crate::{
    Checksum, allocation_of,
    ecs::membership::{roles::ComponentRoles, selector},
};

/// It exists from the first snapshot until the last is dropped.
pub(super) struct Tracker {
    /// Each snapshot holds this too.
    pub registry: Arc<Registry>,
    pub mirror: Mirror,
    /// For each kind of entity state.
    watched: Vec<Watched>,
    /// For each kind of entity state, whether it makes no entity a member.
    is_passive: Vec<bool>,
    /// The components that make an entity a member.
    joining: HashSet<ComponentId>,
    observers: Vec<Entity>,
}

impl Tracker {
    pub fn start(world: &mut World) -> Self {
        let registry = Arc::new(world.resource::<Registry>().clone());
        world.init_resource::<Changes>();
        let mut joining = world.resource::<ComponentRoles>().state.clone();
        let (mut all_watched, mut observers) = (Vec::new(), Vec::new());
        for (id, kind) in registry.entity_kinds.iter().enumerate() {
            let watched = default();
            let mut watch = Watch { world, watched };
            (kind.watch)(&mut watch);
            let mut watched = watch.watched;
            (kind.set_tracking)(world, true);
            observers.extend(watched.observe(world, id));
            // A first scan finds everything.
            watched.scan(world, &mut Vec::new());
            joining.extend(&watched.joining);
            all_watched.push(watched);
        }
        world.flush();

        let is_passive = |it: &Watched| !it.components.iter().any(|id| joining.contains(id));
        let mut mirror = Mirror::default();
        let bare = all_watched.iter().flat_map(|it| &it.bare);
        mirror.selector.bare = bare.copied().collect();
        mirror.now.advance_to(world.increment_change_tick());
        let mut tracker = Self {
            registry,
            mirror,
            is_passive: all_watched.iter().map(is_passive).collect(),
            watched: all_watched,
            joining,
            observers,
        };
        for entity in selector::entities_with_any(world, &tracker.joining) {
            tracker.review(world, entity);
        }
        tracker
    }

    pub fn stop(self, world: &mut World) {
        for observer in self.observers {
            world.despawn(observer);
        }
        for kind in &self.registry.entity_kinds {
            (kind.set_tracking)(world, false);
        }
        world.flush();
        world.remove_resource::<Changes>();
    }

    /// Lays on again what [`update`](Self::update) has had the plugins take off.
    pub fn resume(&self, world: &mut World) {
        for kind in &self.registry.global_kinds {
            (kind.resume)(world);
        }
    }

    pub fn update(&mut self, world: &mut World) {
        world.flush();
        for kind in &self.registry.global_kinds {
            (kind.settle)(world);
        }
        world.flush();
        self.mirror.now.advance_to(world.increment_change_tick());
        self.mirror.selector.forget_hierarchy();

        let mut changes = Changes::take(world);
        let grown = mem::take(&mut changes.grown);
        let touched = self.take_changes(world, changes);
        self.review_membership(world, &touched);
        for kinds in touched.chunk_by(|one, other| one.0 == other.0) {
            let member = self.mirror.members.get(kinds[0].0).cloned();
            // One that has no row yet is joining.
            if let Some(member) = member.filter(|it| self.mirror.image.rows.get(it.key).is_some()) {
                self.capture_row(world, member, kinds.iter().map(|&(_, kind)| kind));
            }
        }
        self.capture_globals(world);
        while !self.mirror.joining.is_empty() {
            for member in mem::take(&mut self.mirror.joining) {
                if let Some(entity) = member.entity().and_then(|it| world.get_entity(it).ok()) {
                    let kinds: Vec<_> = self.kinds_in(entity.archetype()).collect();
                    self.capture_row(world, member, kinds.into_iter());
                }
            }
        }
        let mirror = &mut self.mirror;
        for (entity, moved) in grown {
            if mirror.members.get(entity).is_some() {
                mirror.required.note(world, entity, moved, mirror.now);
            }
        }
    }

    /// Has `id` join at once, with the passive states that it has now.
    pub fn enlist(&mut self, world: &mut World, id: Entity) {
        self.mirror.now.advance_to(world.change_tick());
        self.mirror.selector.forget_hierarchy();
        self.mirror.include(world, id);
        if let Some(member) = self.mirror.members.get(id).cloned() {
            let entity = world.entity(id);
            let kinds = self.kinds_in(entity.archetype());
            let passive: Vec<_> = kinds.filter(|&kind| self.is_passive[kind]).collect();
            self.capture_row(world, member, passive.into_iter());
        }
    }

    /// Lets the members go that have been despawned, and returns the other changes, sorted.
    fn take_changes(&mut self, world: &mut World, changes: Changes) -> Vec<(Entity, KindId)> {
        let mut touched = changes.touched;
        let mirror = &mut self.mirror;
        // No observer sees the despawn of one that has just lost its last watched component.
        for (entity, archetype) in changes.shrunk.into_iter().rev() {
            if world.get_entity(entity).is_err() {
                let archetype = &world.archetypes()[archetype];
                let lost = mirror.selector.lost_component(world, archetype);
                mirror.exclude(entity, lost);
            }
        }
        let is_gone = |&entity: &Entity, _: &mut _| world.get_entity(entity).is_err();
        for (entity, lost) in mirror.unwatched.extract_if(is_gone).collect::<Vec<_>>() {
            mirror.exclude(entity, lost);
        }

        let mut changed = Vec::new();
        for (id, kind) in self.registry.entity_kinds.iter().enumerate() {
            self.watched[id].scan(world, &mut changed);
            (kind.drain_changes)(world, &mut changed);
            changed.retain(|&entity| mirror.members.get(entity).is_some());
            touched.extend(changed.drain(..).map(|entity| (entity, id)));
        }
        touched.sort_unstable();
        touched.dedup();
        touched
    }

    /// Lets entities join and leave. One that has moved may have taken a whole tree into or out of
    /// what is [`Unsaved`](crate::Unsaved).
    fn review_membership(&mut self, world: &World, touched: &[(Entity, KindId)]) {
        let mut moved = Vec::new();
        for &(entity, kind) in touched {
            if self.registry.entity_kinds[kind].stage == Stage::Links {
                moved.push(entity);
            } else if !self.is_passive[kind] && self.mirror.members.get(entity).is_none() {
                self.review(world, entity);
            }
        }
        let mut visited = EntityHashSet::new();
        while let Some(id) = moved.pop() {
            if let Ok(entity) = world.get_entity(id)
                && visited.insert(id)
            {
                self.review(world, id);
                for add_sources in &self.registry.sources {
                    add_sources(entity, &mut moved);
                }
            }
        }
    }

    fn review(&mut self, world: &World, id: Entity) {
        let Ok(entity) = world.get_entity(id) else {
            return;
        };
        let (mirror, archetype) = (&mut self.mirror, entity.archetype());
        if mirror.members.get(id).is_none() {
            let is_exempt = |component| {
                let mut exemptions = self.watched.iter().flat_map(|it| &it.exemptions);
                exemptions.any(|&(id, applies)| id == component && applies(entity))
            };
            let mut components = archetype.iter_components();
            if components.any(|it| self.joining.contains(&it) && !is_exempt(it))
                || mirror.members.absent(id).is_some()
            {
                mirror.include(world, id);
            }
        } else if mirror.selector.is_left_out(world, id) {
            let lost = mirror.selector.lost_component(world, archetype);
            mirror.exclude(id, lost);
        }
    }

    fn kinds_in(&self, archetype: &Archetype) -> impl Iterator<Item = KindId> {
        (0..self.watched.len()).filter(move |&kind| {
            let mut components = self.watched[kind].components.iter();
            components.any(|&id| archetype.contains(id))
        })
    }

    fn capture_row(
        &mut self,
        world: &mut World,
        member: Arc<Member>,
        kinds: impl Iterator<Item = KindId>,
    ) {
        let Some(entity) = member.entity().filter(|&it| world.get_entity(it).is_ok()) else {
            return;
        };
        let earlier = self.mirror.image.rows.get(member.key).cloned();
        let mut states = earlier
            .as_ref()
            .map_or_else(States::new, |it| it.states.clone());
        let (mut has_changed, mut has_new_ties) = (earlier.is_none(), earlier.is_none());
        for id in kinds {
            let kind = &self.registry.entity_kinds[id];
            let before = earlier.as_ref().and_then(|row| row.get(id));
            let after = (kind.capture)(world, entity, id, before, &mut self.mirror);
            if before.map(Arc::as_ptr) != after.as_ref().map(Arc::as_ptr) {
                has_changed = true;
                has_new_ties |= matches!(kind.stage, Stage::Links | Stage::Orders);
                states.retain(|state| state.kind != id);
                states.extend(after);
            }
        }
        if has_new_ties {
            self.include_ties(world, world.entity(entity));
        }
        if states.is_empty() {
            let archetype = &world.archetypes()[world.entity(entity).location().archetype_id];
            let lost = self.mirror.selector.lost_component(world, archetype);
            self.mirror.unwatched.insert(entity, lost);
        } else if earlier.as_ref().is_some_and(|row| row.states.is_empty()) {
            self.mirror.unwatched.remove(&entity);
        }
        if !has_changed {
            return;
        }

        states.sort_unstable_by_key(|state| state.kind);
        let as_bystander = if let Some(earlier) = earlier {
            earlier.as_bystander.clone()
        } else {
            self.mirror.new_bytes += allocation_of::<Member>();
            let passive = states.iter().filter(|state| self.is_passive[state.kind]);
            let passive: States = passive.cloned().collect();
            (!passive.is_empty()).then(|| passive.as_slice().into())
        };
        let counted = self.counted(&states);
        let checksum = match &states[counted.clone()] {
            [] => Checksum::default(),
            states => image::checksum_of(states),
        };
        self.mirror.new_bytes += allocation_of::<Row>();
        if states.spilled() {
            self.mirror.new_bytes += size_of_val(states.as_slice());
        }
        let key = member.key;
        let row = Row {
            member,
            states,
            as_bystander,
            counted,
            checksum,
        };
        self.mirror.set_row(key, Some(Arc::new(row)));
    }

    /// Which of a member's `states` its checksum covers.
    fn counted(&self, states: &States) -> Range<usize> {
        let mut own = (0..states.len()).filter(|&index| !self.is_passive[states[index].kind]);
        match (own.next(), own.next()) {
            (None, _) => 0..0,
            (Some(only), None) if !self.watched[states[only].kind].bare.is_empty() => {
                only..only + 1
            }
            _ => 0..states.len(),
        }
    }

    /// Has those join that it would take to spawn `entity` again, as a save does.
    fn include_ties(&mut self, world: &World, entity: EntityRef) {
        let mirror = &mut self.mirror;
        let archetype = entity.archetype();
        let mut tied = Vec::new();
        let is_bare = mirror.selector.is_bare(archetype) && !selector::is_marked(world, archetype);
        if is_bare || mirror.selector.lost_component(world, archetype).is_some() {
            // It cannot be spawned again whole, so the tree around it, such as a whole screen, stays out.
            tied.extend(selector::owners(world, entity));
        } else {
            tied.extend(selector::needed_by(world, entity));
            if !selector::is_marked(world, archetype) {
                tied.extend(entity.get::<Children>().into_iter().flatten());
            }
        }
        for entity in tied {
            mirror.include(world, entity);
        }
    }

    fn capture_globals(&mut self, world: &mut World) {
        let earlier = self.mirror.image.globals.clone();
        let kinds = self.registry.global_kinds.iter().enumerate();
        let globals: Arc<[_]> = kinds
            .map(|(id, kind)| (kind.capture)(world, id, earlier.get(id), &mut self.mirror))
            .collect();
        if !globals
            .iter()
            .map(Arc::as_ptr)
            .eq(earlier.iter().map(Arc::as_ptr))
        {
            self.mirror.new_bytes += size_of_val(&*globals);
            self.mirror.image.globals = globals;
        }
    }
}
