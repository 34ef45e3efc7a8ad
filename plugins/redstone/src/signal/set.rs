//! All the signals of one circuit.

use std::collections::BTreeMap;

use bevy::platform::collections::{HashMap, HashSet};

use super::named::{Signal, SignalError, tidy_name};

/// Stands for one of a set of [`Signals`], whatever becomes of its name and its cells. It is never
/// given to another.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SignalId(u64);

/// The named signals of a circuit, in the order in which they were named.
///
/// No two have the same name, and letter case does not tell names apart. As a component it belongs
/// to an editor, which keeps it in the build's file. It is in no snapshot, so rewinding leaves it
/// alone.
///
/// ```
/// # use bevy_tickwork_redstone::{BlockPos, Signal, Signals};
/// let mut signals = Signals::default();
/// let id = signals.add(Signal::new("Carry", [BlockPos::new(4, 1, 0)])?)?;
/// assert_eq!(signals.id("carry"), Ok(id));
/// # Ok::<(), bevy_tickwork_redstone::SignalError>(())
/// ```
#[derive(Debug, Default, Clone)]
pub struct Signals {
    by_id: BTreeMap<SignalId, Signal>,
    /// By the [`key`] of each name.
    ids: HashMap<String, SignalId>,
    next_id: u64,
}

impl Signals {
    /// The most signals that there can be.
    pub const MAX: usize = 10_000;

    /// Each signal with its id.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (SignalId, &Signal)> + Clone {
        self.by_id.iter().map(|(&id, signal)| (id, signal))
    }

    /// Each signal.
    pub fn values(&self) -> impl ExactSizeIterator<Item = &Signal> + Clone {
        self.by_id.values()
    }

    /// How many there are.
    pub fn len(&self) -> usize {
        self.by_id.len()
    }

    /// Whether nothing is named.
    pub fn is_empty(&self) -> bool {
        self.by_id.is_empty()
    }

    /// The signal of that name.
    pub fn get(&self, name: &str) -> Option<&Signal> {
        self.by_id(*self.ids.get(&key(name))?)
    }

    /// The id of the signal of that name.
    pub fn id(&self, name: &str) -> Result<SignalId, SignalError> {
        let id = self.ids.get(&key(name)).copied();
        id.ok_or_else(|| SignalError::Unknown(tidy_name(name)))
    }

    /// The signal with that id, unless it has been removed.
    pub fn by_id(&self, id: SignalId) -> Option<&Signal> {
        self.by_id.get(&id)
    }

    /// Adds a signal whose name is not taken.
    pub fn add(&mut self, signal: Signal) -> Result<SignalId, SignalError> {
        if self.len() == Self::MAX {
            return Err(SignalError::TooMany(Self::MAX));
        }
        let id = SignalId(self.next_id);
        self.put(id, &signal)?;
        self.next_id += 1;
        Ok(id)
    }

    /// Adds those whose names are not taken and whose cells are not a signal already, and returns how
    /// many that is. After an error, none has been added.
    pub fn add_new(
        &mut self,
        signals: impl IntoIterator<Item = Signal>,
    ) -> Result<usize, SignalError> {
        let mut all = self.clone();
        let named: HashSet<_> = self.values().map(Signal::cells).collect();
        for signal in signals {
            if all.get(signal.name()).is_none() && !named.contains(signal.cells()) {
                all.add(signal)?;
            }
        }
        let added = all.len() - self.len();
        drop(named);
        *self = all;
        Ok(added)
    }

    /// Adds those that fit, with a number after each name that is taken.
    pub(crate) fn add_numbered(&mut self, signals: impl IntoIterator<Item = Signal>) {
        let mut copies = HashMap::<String, u32>::new();
        for signal in signals.into_iter().take(Self::MAX - self.len()) {
            let stem: String = signal.name().chars().take(Signal::MAX_NAME - 10).collect();
            let mut added = self.add(signal.clone());
            while let Err(SignalError::NameTaken(_)) = added {
                let copy = copies.entry(key(&stem)).or_insert(1);
                *copy += 1;
                let name = format!("{stem} ({copy})");
                added = self.add(signal.with_name(name));
            }
        }
    }

    /// Puts `signal` in place of the one called `name`, whose id it takes over.
    pub fn replace(&mut self, name: &str, signal: Signal) -> Result<SignalId, SignalError> {
        let id = self.id(name)?;
        self.put(id, &signal)?;
        Ok(id)
    }

    /// Takes out the signal of that name.
    pub fn remove(&mut self, name: &str) -> Result<Signal, SignalError> {
        let id = self.ids.remove(&key(name));
        let signal = id.and_then(|id| self.by_id.remove(&id));
        signal.ok_or_else(|| SignalError::Unknown(tidy_name(name)))
    }

    /// Removes them all.
    pub fn clear(&mut self) {
        self.by_id.clear();
        self.ids.clear();
    }

    fn put(&mut self, id: SignalId, signal: &Signal) -> Result<(), SignalError> {
        // A scenario's port has not been held to the rules of a signal.
        let signal = signal.renamed(signal.name())?;
        let name = key(signal.name());
        if self.ids.get(&name).is_some_and(|&owner| owner != id) {
            return Err(SignalError::NameTaken(signal.name().to_owned()));
        }
        if let Some(old) = self.by_id.insert(id, signal) {
            self.ids.remove(&key(old.name()));
        }
        self.ids.insert(name, id);
        Ok(())
    }
}

/// The same signals in the same order, whatever their ids.
impl PartialEq for Signals {
    fn eq(&self, other: &Self) -> bool {
        self.values().eq(other.values())
    }
}

fn key(name: &str) -> String {
    tidy_name(name).to_lowercase()
}
