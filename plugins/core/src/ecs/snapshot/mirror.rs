//! The image that follows the world, and who is in it.

use std::{collections::BTreeSet, sync::Arc};

use bevy::{
    ecs::{component::ComponentId, entity::EntityHashMap},
    prelude::*,
};

use super::{
    image::{Image, Row},
    members::{Instant, Member, MemberKey, Members},
    registry::Capturing,
    required::Required,
};
use crate::ecs::membership::selector::Selector;

#[derive(Default)]
pub(super) struct Mirror {
    pub image: Image,
    pub members: Members,
    pub selector: Selector,
    /// When it was last brought up to date.
    pub now: Instant,
    /// Members whose states are all yet to be captured.
    pub joining: Vec<Arc<Member>>,
    /// Members that have no watched component, so that no observer would see them go. Each has the
    /// component that it would lose.
    pub unwatched: EntityHashMap<Option<ComponentId>>,
    pub required: Required,
    /// What has been allocated since the last snapshot.
    pub new_bytes: usize,
    /// What was allocated for all snapshots so far.
    pub allocated: u64,
    /// Each member that is referred to, and a member that refers to it.
    references: BTreeSet<(MemberKey, MemberKey)>,
}

impl Mirror {
    /// The key of `entity`, which joins the game unless it is gone or left out.
    pub fn include(&mut self, world: &World, entity: Entity) -> Option<MemberKey> {
        if let Some(member) = self.members.get(entity) {
            return Some(member.key);
        }
        let entity = world.get_entity(entity).ok()?;
        if self.selector.is_left_out(world, entity.id()) {
            return None;
        }
        let member = self.members.join(entity, self.now);
        let key = member.key;
        self.joining.push(member);
        Some(key)
    }

    pub fn exclude(&mut self, entity: Entity, lost: Option<ComponentId>) {
        if let Some(member) = self.members.leave(entity, lost, self.now) {
            self.unwatched.remove(&entity);
            self.required.forget(entity);
            self.set_row(member.key, None);
        }
    }

    /// Makes `new` the member that `former` was, and returns its key.
    pub fn adopt(&mut self, former: Entity, new: Entity) -> Option<MemberKey> {
        let member = self.members.find(former)?;
        if let Some(entity) = member.entity() {
            self.exclude(entity, None);
        }
        self.revive(&member, new);
        Some(member.key)
    }

    /// Makes `entity`, with the states that it has, a `member` that was gone.
    pub fn revive(&mut self, member: &Arc<Member>, entity: Entity) {
        self.members.revive(member, entity);
        self.joining.push(member.clone());
    }

    pub fn set_row(&mut self, key: MemberKey, row: Option<Arc<Row>>) {
        let before = self.image.set_row(key, row.clone());
        self.note_references(key, before.as_deref(), row.as_deref());
    }

    /// For when the row of `key` has been replaced.
    pub fn note_references(&mut self, key: MemberKey, before: Option<&Row>, after: Option<&Row>) {
        for target in before.into_iter().flat_map(Row::refers_to) {
            self.references.remove(&(target, key));
        }
        let targets = after.into_iter().flat_map(Row::refers_to);
        self.references.extend(targets.map(|target| (target, key)));
    }

    pub fn referrers(&self, target: MemberKey) -> impl Iterator<Item = MemberKey> {
        let range = (target, MemberKey::MIN)..=(target, MemberKey::MAX);
        self.references.range(range).map(|&(_, referrer)| referrer)
    }
}

impl Capturing for Mirror {
    fn refer_to(&mut self, world: &World, entities: Vec<Entity>) -> Box<[MemberKey]> {
        let entities = entities.into_iter();
        entities.filter_map(|it| self.include(world, it)).collect()
    }

    fn count_bytes(&mut self, bytes: usize) {
        self.new_bytes += bytes;
    }
}
