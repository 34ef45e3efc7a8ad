//! A tween in a snapshot.
//!
//! First, [`display`] takes off the values all that is only for the eye. What tweens keep of a
//! [`target`], and of the resources and assets that are [`shared`], are states of their own.

mod display;
mod shape;
mod shared;
mod target;

use std::{hash::Hasher, sync::Arc};

use bevy::{ecs::change_detection::Tick, prelude::*};
use bevy_tickwork_core::{Checksummer, EntityState, Restoration, SnapshotAppExt, Watch};

use self::{display::TakenOff, shape::Shape, shared::SharedSnapshot, target::TargetSnapshot};
use super::{
    Tween, TweenOf, TweenTimeline, is_of_game, start::StartOrders, target::Target, target_of,
};
use crate::{
    ClockSource, Timers,
    ecs::holders::entities_with,
    model::{
        span::Unit,
        tween::{
            player::{Start, playhead::Playhead},
            timeline::Kind,
        },
    },
};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<TakenOff>()
        .add_global_state::<SharedSnapshot>()
        .add_entity_state::<TweenSnapshot>()
        .add_entity_state::<TargetSnapshot>()
        .add_relationship_state::<TweenOf>();
}

struct TweenSnapshot {
    /// Shared for as long as only the playhead moves.
    tween: Arc<Tween>,
    shape: Arc<Shape>,
    /// When anything but playing last changed the component, and so perhaps its shape.
    version: Tick,
    playhead: Playhead,
    /// Counted from the clock's reading, so that it does not change while the tween is paused.
    start: Option<Start>,
    heap_size: usize,
}

impl EntityState for TweenSnapshot {
    fn name() -> &'static str {
        "tweens"
    }

    fn watch(watch: &mut Watch) {
        watch.insertions::<Tween>().exempt::<Tween>(|entity| {
            let tween = entity.get::<Tween>();
            tween.is_some_and(|tween| tween.clock.source() == ClockSource::Real)
        });
    }

    fn set_tracking(world: &mut World, is_tracking: bool) {
        shared::set_tracking(world, is_tracking);
        if is_tracking {
            note_moved_fields(world);
        } else {
            target::forget_moved_fields(world);
        }
    }

    /// Every tween is played on every tick, without change detection.
    fn drain_changes(world: &mut World, changed: &mut Vec<Entity>) {
        changed.extend(entities_with::<Tween>(world));
    }

    fn is_current(&self, world: &World, entity: Entity) -> bool {
        find(world, entity).is_some_and(|(tween, version)| {
            version == self.version
                && tween.player.playhead() == self.playhead
                && relative_start(tween, world) == self.start
        })
    }

    fn capture(world: &mut World, entity: Entity, earlier: Option<&Self>) -> Option<Self> {
        let (tween, version) = find(world, entity)?;
        if tween.clock.source() == ClockSource::Real {
            return None;
        }
        let timeline = &tween.player.timeline;
        let earlier = earlier.filter(|earlier| earlier.version == version);
        let mut heap_size = 0;
        let shape = if let Some(earlier) = earlier {
            earlier.shape.clone()
        } else {
            let shape = Shape::new(tween, world);
            heap_size += size_of::<Shape>() + shape.actions.heap_size();
            Arc::new(shape)
        };
        let earlier = earlier.filter(|it| has_same_tracks(&it.tween.player.timeline, timeline));
        let copy = if let Some(earlier) = earlier {
            earlier.tween.clone()
        } else {
            heap_size += size_of::<Tween>() + shape.timeline_size;
            Arc::new(tween.clone())
        };
        Some(Self {
            tween: copy,
            shape,
            version,
            playhead: tween.player.playhead(),
            start: relative_start(tween, world),
            heap_size,
        })
    }

    fn restore(&self, world: &mut World, entity: Entity, restoration: &Restoration) {
        let mut tween = Tween::clone(&self.tween);
        tween.segment = None;
        let has_new_actions = self.replace_actions(&mut tween.player.timeline, restoration);
        let is_same_shape = find(world, entity).is_some_and(|(_, it)| it == self.version);
        match world.get_mut::<Tween>(entity) {
            Some(mut present) if is_same_shape && !has_new_actions => {
                *present.bypass_change_detection() = tween;
            }
            Some(mut present) => *present = tween,
            None => _ = world.entity_mut(entity).insert(tween),
        }

        let clocks = &world.resource::<Timers>().clocks;
        let start = self.start.map(|start| Start {
            counted: clocks[start.clock]
                .now(Unit::Nanos)
                .saturating_add(start.counted),
            ..start
        });
        if let Some(start) = start {
            world.resource_mut::<StartOrders>().set(entity, start.order);
        }
        // Last, since an insertion starts it afresh.
        if let Some(mut tween) = world.get_mut::<Tween>(entity) {
            let player = &mut tween.bypass_change_detection().player;
            player.set_playhead(self.playhead);
            player.start = start;
        }
    }

    fn remove(world: &mut World, entity: Entity) {
        world.entity_mut(entity).remove::<Tween>();
    }

    fn checksum(&self, sum: &mut Checksummer) {
        sum.write_u64(self.shape.checksum.0);
        self.playhead.checksum(sum);
        sum.write_i64(self.start.map_or(0, |start| start.counted));
        shape::write_starts(&self.tween.player.timeline, self.playhead.applied, sum);
    }

    fn heap_size(&self) -> usize {
        self.heap_size
    }

    fn entities(&self, entities: &mut Vec<Entity>) {
        entities.extend(self.shape.actions.entities());
    }
}

impl TweenSnapshot {
    /// Returns whether any had to be replaced.
    fn replace_actions(&self, timeline: &mut TweenTimeline, restoration: &Restoration) -> bool {
        let replacements = self.shape.actions.replacements(restoration);
        if replacements.is_empty() {
            return false;
        }
        let (mut replacements, mut index) = (replacements.into_iter().peekable(), 0);
        timeline.visit_mut(&mut |part| {
            if let Kind::Event(action) = part {
                if let Some((_, new)) = replacements.next_if(|&(place, _)| place == index) {
                    *action = new;
                }
                index += 1;
            }
        });
        true
    }
}

/// The tween on `entity`, and when it was last changed.
fn find(world: &World, entity: Entity) -> Option<(&Tween, Tick)> {
    let tween = world.get_entity(entity).ok()?.get_ref::<Tween>()?;
    let version = tween.last_changed();
    Some((tween.into_inner(), version))
}

/// It makes no difference for how long a tween has been held, so any such time counts as the least.
fn relative_start(tween: &Tween, world: &World) -> Option<Start> {
    let start = tween.player.start?;
    let now = world.resource::<Timers>().clocks[start.clock].now(Unit::Nanos);
    let counted = start.counted.saturating_sub(now).max(-1);
    Some(Start { counted, ..start })
}

/// For two timelines of one shape.
fn has_same_tracks(one: &TweenTimeline, other: &TweenTimeline) -> bool {
    if let (Kind::Track(one, _), Kind::Track(other, _)) = (&one.kind, &other.kind) {
        return one.has_same_progress(other);
    }
    let mut pairs = one.parts().zip(other.parts());
    pairs.all(|(one, other)| has_same_tracks(one, other))
}

/// Notes the fields of the tweens that began before the first snapshot.
fn note_moved_fields(world: &mut World) {
    for entity in entities_with::<Tween>(world) {
        let mut tracks = Vec::new();
        if let Some(tween) = world.get::<Tween>(entity)
            && tween.player.timeline.contents().needs_world
            && is_of_game(world, entity)
        {
            tween.player.timeline.visit(0, &mut |part, _| {
                if let Kind::Track(track, _) = &part.kind {
                    tracks.extend(track.has_played().then(|| track.clone()));
                }
            });
        }
        for track in tracks {
            Target::in_world(world, entity, target_of(world, entity), |target| {
                target.note_moved(&track.lens, &track.motion);
            });
        }
    }
}
