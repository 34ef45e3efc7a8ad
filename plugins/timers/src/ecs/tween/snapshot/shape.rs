//! What a snapshot knows of a tween that playing does not change.

use std::hash::{Hash, Hasher};

use bevy::prelude::*;
use bevy_tickwork_core::{Checksum, Checksummer};

use crate::{
    Tween,
    ecs::{
        action::snapshot::KeptActions,
        tween::{TweenTimeline, lens::Field, track::Track, value::Value},
    },
    model::tween::{motion::Motion, position::Position, timeline::Kind},
};

pub(super) struct Shape {
    /// It is the same after a save and a load.
    pub(super) checksum: Checksum,
    pub(super) actions: KeptActions,
    /// The bytes that a copy of the timeline takes on the heap.
    pub(super) timeline_size: usize,
}

impl Shape {
    pub(super) fn new(tween: &Tween, world: &World) -> Self {
        let (mut sum, mut actions, mut timeline_size) = (Checksummer::default(), Vec::new(), 0);
        tween.player.timeline.visit(0, &mut |part, start| {
            timeline_size += size_of::<(Position, TweenTimeline)>();
            let kind = match &part.kind {
                // The starts of their parts tell all of them.
                Kind::Sequence(_) | Kind::Parallel(_) => return,
                Kind::Wait => "wait",
                Kind::Yoyo(_) => "yoyo",
                Kind::Repeat(_) => "repeat",
                Kind::Event(action) => {
                    actions.push(action);
                    "event"
                }
                Kind::Track(track, ease) => {
                    timeline_size += size_of::<Track>() + track.motion.heap_size();
                    write_track(track, &mut sum);
                    sum.write_serde(ease);
                    "track"
                }
            };
            (kind, start, part.length()).hash(&mut sum);
        });

        let actions = KeptActions::new(actions, world);
        (
            tween.clock.name(),
            tween.despawns_target,
            actions.checksum(),
        )
            .hash(&mut sum);
        Self {
            checksum: sum.checksum(),
            actions,
            timeline_size,
        }
    }
}

fn write_track(track: &Track, sum: &mut Checksummer) {
    match &track.lens.field {
        Field::Transform(field) => sum.write_u8(*field as u8),
        Field::Named(field) => field.name.hash(sum),
        Field::Path(field) => (field.component, field.path).hash(sum),
        // Neither the name of a type nor its layout is the same on every platform.
        Field::Custom(_) => "custom".hash(sum),
    }
    track.lens.axes.indices().hash(sum);
    match &track.motion {
        Motion::To(to) => sum.write_serde(&(0, Value::read(to.erased_ends().1))),
        Motion::By(by) => sum.write_serde(&(1, by.distance)),
        Motion::Rotate(turn) => sum.write_serde(&(2, turn.scaled_axis())),
        Motion::Shake(shake) => sum.write_serde(&(3, shake.amplitude, shake.seed)),
    }
}

/// Writes the values that the tracks before `at` have started from. Whether a later one knows its
/// start depends on how far a frame has looked ahead.
pub(super) fn write_starts(timeline: &TweenTimeline, at: Position, sum: &mut Checksummer) {
    timeline.visit(0, &mut |part, start| {
        if let Kind::Track(track, _) = &part.kind
            && let Motion::To(to) = &track.motion
            && start < at
        {
            sum.write_serde(&to.erased_ends().0.and_then(Value::read));
        }
    });
}
