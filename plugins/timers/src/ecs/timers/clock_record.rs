//! The stored form of clocks. These names are the file format.

use bevy::{ecs::intern::Interner, platform::collections::HashSet};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Timers;
use crate::{Clock, ClockSource, ClockState, model::clock::ClockSet};

/// The most clocks that a save may hold.
pub(crate) const MAX_CLOCKS: usize = 4096;

/// A clock's name lives as long as the program, so each that is read is kept once.
fn clock_named(name: &str, source: ClockSource) -> Clock {
    static NAMES: Interner<str> = Interner::new();
    Clock::new(NAMES.intern(name).0, source)
}

#[derive(Serialize, Deserialize)]
enum ClockName<T> {
    Game(T),
    Real(T),
}

impl Serialize for Clock {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.source() {
            ClockSource::Game => ClockName::Game(self.name()),
            ClockSource::Real => ClockName::Real(self.name()),
        }
        .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Clock {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(match ClockName::<String>::deserialize(deserializer)? {
            ClockName::Game(name) => clock_named(&name, ClockSource::Game),
            ClockName::Real(name) => clock_named(&name, ClockSource::Real),
        })
    }
}

#[derive(Serialize, Deserialize, Debug, Clone, PartialEq)]
#[serde(deny_unknown_fields)]
struct ClockRecord {
    name: String,
    source: ClockSource,
    paused: bool,
    speed: f64,
    /// Version 1 of `timers` lacks it.
    #[serde(default)]
    past: Option<Past>,
}

#[derive(Serialize, Deserialize, Debug, Clone, Copy, PartialEq)]
#[serde(deny_unknown_fields)]
struct Past {
    /// In nanoseconds.
    elapsed: u64,
    /// What scaling has left over of a nanosecond, and of a fraction of a tick.
    carries: [f64; 2],
}

impl ClockRecord {
    fn clock(&self) -> Clock {
        clock_named(&self.name, self.source)
    }

    fn fault(&self) -> Option<String> {
        let mut carries = self.past.iter().flat_map(|past| past.carries);
        if (0.0..=ClockState::MAX_SPEED).contains(&self.speed) {
            let carry = carries.find(|carry| !(0.0..1.0).contains(carry))?;
            Some(format!("the clock `{}` carries {carry}", self.name))
        } else {
            Some(format!(
                "the clock `{}` has the speed {}",
                self.name, self.speed
            ))
        }
    }
}

/// In the order of first use.
#[derive(Serialize, Deserialize, Debug, Default, Clone, PartialEq)]
#[serde(try_from = "Vec<ClockRecord>", into = "Vec<ClockRecord>")]
pub(crate) struct ClockRecords(Vec<ClockRecord>);

impl TryFrom<Vec<ClockRecord>> for ClockRecords {
    type Error = String;

    fn try_from(records: Vec<ClockRecord>) -> Result<Self, String> {
        if records.len() > MAX_CLOCKS {
            return Err(format!("there are more than {MAX_CLOCKS} clocks"));
        }
        match records.iter().find_map(ClockRecord::fault) {
            Some(fault) => Err(fault),
            None => Ok(Self(records)),
        }
    }
}

impl From<ClockRecords> for Vec<ClockRecord> {
    fn from(records: ClockRecords) -> Self {
        records.0
    }
}

impl ClockRecords {
    pub(crate) fn new(timers: &Timers) -> Self {
        let record = |state: &ClockState| ClockRecord {
            name: state.clock().name().to_owned(),
            source: state.clock().source(),
            paused: state.is_paused(),
            speed: state.speed(),
            past: Some(Past {
                elapsed: state.elapsed_nanos().unsigned_abs(),
                carries: state.carries(),
            }),
        };
        Self(timers.clocks().map(record).collect())
    }

    pub(crate) fn iter(&self) -> impl ExactSizeIterator<Item = Clock> {
        self.0.iter().map(ClockRecord::clock)
    }

    /// Whether `timers` can take those that it lacks.
    pub(crate) fn fit_in(&self, timers: &Timers) -> bool {
        let known: HashSet<_> = timers.clocks.iter().map(|(_, it)| it.clock()).collect();
        let added = self.iter().filter(|clock| !known.contains(clock)).count();
        timers.clocks.len() + added <= ClockSet::MAX_LEN
    }

    /// Sets these clocks, and leaves the others as they are.
    pub(crate) fn apply(&self, timers: &mut Timers) {
        for record in &self.0 {
            let state = timers.clock_mut(record.clock());
            state.set_speed(record.speed);
            if record.paused {
                state.pause();
            } else {
                state.resume();
            }
            if let Some(Past { elapsed, carries }) = record.past {
                state.set_past(elapsed.try_into().unwrap_or(i64::MAX), carries);
            }
        }
    }

    /// Sets these clocks in their order, and makes the others as if they had never been used.
    pub(crate) fn replace(&self, timers: &mut Timers) {
        timers.clocks.forget_use();
        timers.clock_id(Clock::GAME);
        timers.clock_id(Clock::REAL);
        self.apply(timers);
    }
}
