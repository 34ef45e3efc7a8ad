//! A set of timers that is listed in the time that its size takes.

use std::mem;

use super::wheel::TimerKey;

#[derive(Debug, Default)]
pub(crate) struct KeySet {
    keys: Vec<TimerKey>,
    /// By key.
    is_listed: Vec<bool>,
}

impl KeySet {
    pub(crate) fn insert(&mut self, key: TimerKey) {
        if key.index() >= self.is_listed.len() {
            self.is_listed.resize(key.index() + 1, false);
        }
        if !mem::replace(&mut self.is_listed[key.index()], true) {
            self.keys.push(key);
        }
    }

    /// Empties it, and gives each key to `visit`.
    pub(crate) fn drain(&mut self, mut visit: impl FnMut(TimerKey)) {
        for key in self.keys.drain(..) {
            self.is_listed[key.index()] = false;
            visit(key);
        }
    }
}
