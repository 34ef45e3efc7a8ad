//! Keeps sounds and other effects from being repeated when ticks are replayed.

use std::{
    collections::BTreeMap,
    hash::{Hash, Hasher},
    sync::Mutex,
};

use bevy::{ecs::system::SystemParam, prelude::*};

use super::wake::lock;
use crate::{Checksummer, GameTick};

/// For how many ticks an effect is remembered, which is more than any rollback.
const MEMORY: u64 = 256;

/// Says whether to play a sound, shake the screen or do anything else that is not part of the game.
///
/// Under rollback a tick runs several times. An effect is admitted the first time that its tick calls
/// for it, which may be in a replay, if a late input has changed what happens.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_tickwork_core::prelude::*;
/// # #[derive(Event)]
/// # struct Scored { player: u8 }
/// fn cheer(scored: On<Scored>, effects: Effects) {
///     if effects.admit(("cheer", scored.player)) {
///         info!("hooray!");
///     }
/// }
/// # App::new().add_observer(cheer);
/// ```
#[derive(SystemParam)]
pub struct Effects<'w> {
    tick: Res<'w, GameTick>,
    log: Res<'w, EffectLog>,
}

impl Effects<'_> {
    /// Whether to go ahead with the effect that `key` names. An [`Entity`] makes a poor key, as a
    /// replay spawns other ones.
    ///
    /// Outside ticks every effect is admitted, except while the game is
    /// [being restored](GameTick::is_restoring).
    pub fn admit(&self, key: impl Hash) -> bool {
        if !self.tick.is_under_way() {
            return !self.tick.is_restoring();
        }
        let mut sum = Checksummer::default();
        key.hash(&mut sum);
        let now = self.tick.get();
        let mut log = lock(&self.log.0);
        while let Some(oldest) = log.first_entry().filter(|it| it.key().0 + MEMORY < now) {
            oldest.remove();
        }
        let count = log.entry((now, sum.finish())).or_default();
        count.asked += 1;
        let is_new = count.asked > count.admitted;
        count.admitted = count.admitted.max(count.asked);
        is_new
    }
}

/// By tick and key.
#[derive(Resource, Default)]
pub(super) struct EffectLog(Mutex<BTreeMap<(u64, u64), Count>>);

#[derive(Default)]
struct Count {
    /// In the latest run of the tick.
    asked: u32,
    /// In all its runs.
    admitted: u32,
}

/// For when the [`GameTick`] has been set.
pub(super) fn go_back(world: &World) {
    let tick = world.resource::<GameTick>();
    let mut log = lock(&world.resource::<EffectLog>().0);
    if tick.is_replay() {
        for (_, count) in log.range_mut((tick.get() + 1, 0)..) {
            count.asked = 0;
        }
    } else {
        log.clear();
    }
}
