//! Notes on the timeline of what has happened.

use std::sync::Arc;

use bevy::{ecs::world::DeferredWorld, prelude::*};

/// Something that happened in a tick, or in the frames just before it.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mark {
    /// The first recorded tick that shows it.
    pub tick: u64,
    /// The row of the timeline that it belongs in, such as `"Timers"`.
    pub track: &'static str,
    /// What it was, in a few words.
    pub text: String,
    /// How many more there were on its track in that tick, which have no mark of their own.
    pub others: u32,
}

/// How many marks a track keeps of one tick.
const MAX_PER_TICK: usize = 4;

/// The marks of the tick that is yet to be recorded.
#[derive(Resource, Debug, Default)]
pub(super) struct NewMarks(pub Vec<Mark>);

impl NewMarks {
    /// If `track` is full, counts one more there and returns `true`.
    fn count_if_full(&mut self, track: &str) -> bool {
        let mut marks = self.0.iter_mut().filter(|mark| mark.track == track);
        let last = marks.nth(MAX_PER_TICK - 1);
        last.map(|last| last.others += 1).is_some()
    }
}

/// Makes the observer of one kind of event. It is spawned only while the timeline records.
#[derive(Clone)]
pub(super) struct MarkSource {
    pub track: &'static str,
    pub observer: Arc<dyn Fn() -> Observer + Send + Sync>,
}

impl MarkSource {
    pub fn new<E: Event>(track: &'static str, describe: fn(&E, &World) -> Option<String>) -> Self {
        let observe = move |event: On<E>, mut world: DeferredWorld| {
            if world.resource::<crate::GameTick>().is_restoring()
                || world.resource_mut::<NewMarks>().count_if_full(track)
            {
                return;
            }
            if let Some(text) = describe(&event, &world) {
                world.resource_mut::<NewMarks>().0.push(Mark {
                    tick: 0,
                    track,
                    text,
                    others: 0,
                });
            }
        };
        Self {
            track,
            observer: Arc::new(move || Observer::new(observe)),
        }
    }
}
