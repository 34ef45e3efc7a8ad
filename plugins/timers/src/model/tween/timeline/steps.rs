//! A timeline as the flat list of steps that builds it. These names are the file format.
//!
//! Building it again makes every length and start agree, whatever a file says. A flat list also
//! meets no format's limit on nesting.

use bevy::math::curve::EaseFunction;
use serde::{Deserialize, Serialize};
use thiserror::Error;

use super::{Kind, Timeline};
use crate::{
    Seconds,
    model::tween::position::{self, ENDLESS},
};

/// Playing recurses, so a file must not choose how deep.
const MAX_DEPTH: usize = 256;

/// Makes a part, or combines the latest ones. Durations are in nanoseconds.
#[derive(Serialize, Deserialize, Debug)]
pub(crate) enum Step<T, E> {
    Wait(i64),
    Track(
        T,
        i64,
        #[serde(default, skip_serializing_if = "Option::is_none")] Option<EaseFunction>,
    ),
    Event(E),
    /// Of that many parts.
    Sequence(usize),
    Parallel(usize),
    Yoyo,
    /// That many times, or forever.
    Repeat(Option<u64>),
}

#[derive(Error, Debug, Clone, Copy)]
pub(crate) enum StepError {
    #[error("its parts are nested more than {MAX_DEPTH} deep. Use `sequence` or `parallel`")]
    TooDeep,
    #[error("its parts do not make one whole")]
    Unbalanced,
}

impl<T, E> Timeline<T, E> {
    /// Its steps, with each track and event as `track` and `event` store them.
    pub(crate) fn to_steps<A, B, Error: From<StepError>>(
        &self,
        mut track: impl FnMut(&T) -> Result<A, Error>,
        mut event: impl FnMut(&E) -> Result<B, Error>,
    ) -> Result<Vec<Step<A, B>>, Error> {
        let mut steps = Vec::with_capacity(1);
        self.push_steps(0, &mut steps, &mut track, &mut event)?;
        Ok(steps)
    }

    /// Undoes [`to_steps`](Self::to_steps).
    pub(crate) fn from_steps<A, B, Error: From<StepError>>(
        steps: &[Step<A, B>],
        mut track: impl FnMut(&A, Seconds) -> Result<Self, Error>,
        mut event: impl FnMut(&B) -> Result<E, Error>,
    ) -> Result<Self, Error> {
        let mut stack = Stack(Vec::with_capacity(1));
        for step in steps {
            let built = match *step {
                Step::Wait(nanos) => (Self::wait(Seconds(nanos)), 0),
                Step::Track(ref stored, nanos, ease) => {
                    let mut part = track(stored, Seconds(nanos))?;
                    if let Some(curve) = ease {
                        part.ease(curve);
                    }
                    (part, 0)
                }
                Step::Event(ref stored) => (Self::event(event(stored)?), 0),
                Step::Sequence(count) => stack.join(count, Self::then)?,
                Step::Parallel(count) => stack.join(count, Self::with)?,
                Step::Yoyo => stack.wrap(Self::yoyo)?,
                Step::Repeat(times) => stack.wrap(|part| part.repeat(times))?,
            };
            if built.1 > MAX_DEPTH {
                return Err(StepError::TooDeep.into());
            }
            stack.0.push(built);
        }
        match stack.0.pop() {
            Some((whole, _)) if stack.0.is_empty() => Ok(whole),
            _ => Err(StepError::Unbalanced.into()),
        }
    }

    fn push_steps<A, B, Error: From<StepError>>(
        &self,
        depth: usize,
        steps: &mut Vec<Step<A, B>>,
        track: &mut impl FnMut(&T) -> Result<A, Error>,
        event: &mut impl FnMut(&E) -> Result<B, Error>,
    ) -> Result<(), Error> {
        if depth > MAX_DEPTH {
            return Err(StepError::TooDeep.into());
        }
        for part in self.parts() {
            part.push_steps(depth + 1, steps, track, event)?;
        }
        let nanos = position::nanos(self.length);
        steps.push(match &self.kind {
            Kind::Wait => Step::Wait(nanos),
            Kind::Track(playing, ease) => Step::Track(track(playing)?, nanos, *ease),
            Kind::Event(action) => Step::Event(event(action)?),
            Kind::Sequence(parts) => Step::Sequence(parts.len()),
            Kind::Parallel(parts) => Step::Parallel(parts.len()),
            Kind::Yoyo(_) => Step::Yoyo,
            Kind::Repeat(_) if self.length == ENDLESS => Step::Repeat(None),
            Kind::Repeat(part) => Step::Repeat((self.length / part.length).try_into().ok()),
        });
        Ok(())
    }
}

/// The parts that are yet to be combined, each with how deep it goes.
struct Stack<P>(Vec<(P, usize)>);

impl<P> Stack<P> {
    fn join(&mut self, count: usize, join: fn(P, P) -> P) -> Result<(P, usize), StepError> {
        let first = self.0.len().checked_sub(count);
        let parts = self.0.drain(first.ok_or(StepError::Unbalanced)?..);
        let (whole, depth) = parts
            .reduce(|(whole, deepest), (part, depth)| (join(whole, part), deepest.max(depth)))
            .ok_or(StepError::Unbalanced)?;
        Ok((whole, depth + 1))
    }

    fn wrap(&mut self, wrap: impl FnOnce(P) -> P) -> Result<(P, usize), StepError> {
        let (part, depth) = self.0.pop().ok_or(StepError::Unbalanced)?;
        Ok((wrap(part), depth + 1))
    }
}
