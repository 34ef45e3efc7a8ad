//! Finding the events of a timeline.

use super::{Kind, Timeline, part_at};
use crate::model::tween::position::Position;

impl<T, E: Clone> Timeline<T, E> {
    /// The end of the first event that ends later than `at`.
    pub(crate) fn next_event(&self, at: Position) -> Option<Position> {
        if !self.contents.has_events || at >= self.length {
            return None;
        }
        match &self.kind {
            Kind::Wait | Kind::Track(..) => None,
            Kind::Event(_) => Some(self.length),
            Kind::Sequence(parts) => {
                parts[part_at(parts, at)..]
                    .iter()
                    .find_map(|(start, part)| {
                        start.checked_add(part.next_event(at.saturating_sub(*start))?)
                    })
            }
            Kind::Parallel(parts) => parts.iter().filter_map(|part| part.next_event(at)).min(),
            Kind::Yoyo(part) => part.next_event(at),
            Kind::Repeat(part) => {
                let within = at % part.length;
                let ahead = match part.next_event(within) {
                    Some(event) => event,
                    None => part.length.checked_add(part.next_event(0)?)?,
                };
                (at - within)
                    .checked_add(ahead)
                    .filter(|&event| event <= self.length)
            }
        }
    }

    /// Collects the events that end at `at`.
    pub(crate) fn events_at(&self, at: Position, events: &mut Vec<E>) {
        if !self.contents.has_events || at == 0 || at > self.length {
            return;
        }
        match &self.kind {
            Kind::Wait | Kind::Track(..) => {}
            Kind::Event(event) => events.push(event.clone()),
            Kind::Sequence(parts) => {
                let (start, part) = &parts[part_at(parts, at - 1)];
                part.events_at(at - start, events);
            }
            Kind::Parallel(parts) => {
                for part in parts {
                    part.events_at(at, events);
                }
            }
            Kind::Yoyo(part) => part.events_at(at, events),
            Kind::Repeat(part) => part.events_at(part.round_at(at).1, events),
        }
    }
}
