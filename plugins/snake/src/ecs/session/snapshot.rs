//! What a snapshot needs of a session, beyond a clone.

use std::{hash::Hasher, iter, sync::Arc};

use bevy_tickwork_core::Checksummer;

use super::SnakeSession;
use crate::model::controller::Controller;

impl SnakeSession {
    /// Whether it is a clone of `other`, and neither has changed since.
    pub(crate) fn is_copy_of(&self, other: &Self) -> bool {
        let moves = self.replay.end();
        Arc::ptr_eq(&self.replay, &other.replay)
            && (self.waited, self.ranked) == (other.waited, other.ranked)
            && iter::zip(&self.controllers, &other.controllers)
                .all(|(one, other)| one.turns == other.turns && one.has_same_pilot(other, moves))
    }

    /// Spares making the bots anew, if `other` has not moved since this was cloned from it.
    pub(crate) fn take_bots_from(&mut self, other: &mut Self) {
        if Arc::ptr_eq(&self.replay, &other.replay) {
            for (one, other) in iter::zip(&mut self.controllers, &mut other.controllers) {
                if one.has_same_pilot(other, self.replay.end()) {
                    one.swap_bots(other);
                }
            }
        }
    }

    pub(crate) fn checksum(&self, sum: &mut Checksummer) {
        self.replay.checksum(sum);
        sum.write_u128(self.waited.as_nanos());
        sum.write_u8(self.ranked.into());
        for controller in &self.controllers {
            let memory = controller.memory(self.replay.end());
            sum.write_serde(&(&controller.pilot, &controller.turns, memory));
        }
    }

    /// The bytes on the heap that a clone would not share with `earlier`.
    pub(crate) fn unshared_size(&self, earlier: Option<&Self>) -> usize {
        let replay = match earlier {
            Some(earlier) if Arc::ptr_eq(&self.replay, &earlier.replay) => 0,
            _ => self.replay.unshared_size(earlier.map(Self::replay)),
        };
        replay + self.controllers.len() * size_of::<Controller>()
    }
}
