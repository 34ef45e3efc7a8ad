//! Snake's part in the snapshots of a whole game, and its marks on the timeline.

use std::hash::Hasher;

use bevy::prelude::*;
use bevy_tickwork_core::{
    Checksummer, GlobalState, Restoration, RestoreKind, SnapshotAppExt, TimelineAppExt,
};

use super::{serial::GameSerial, state::pending};
use crate::{SnakeAte, SnakeDied, SnakeScores, SnakeSession, SnakeSettings, SnakeState};

const TRACK: &str = "Snake";

pub(super) fn plugin(app: &mut App) {
    app.add_global_state::<Game>()
        .add_global_state::<Settings>()
        .mark_event(TRACK, |ate: &SnakeAte, _| {
            Some(format!("snake {} ate, score {}", ate.snake + 1, ate.score))
        })
        .mark_event(TRACK, |died: &SnakeDied, _| {
            Some(format!("snake {} died at {}", died.snake + 1, died.at))
        });
}

struct Game {
    state: SnakeState,
    /// Without its bots, which a restore makes anew.
    session: Option<SnakeSession>,
    /// This and the next tell of the app's past, so the checksum leaves them out.
    serial: u64,
    scores_entered: usize,
    heap_size: usize,
}

impl GlobalState for Game {
    fn name() -> &'static str {
        "snake game"
    }

    fn is_current(&self, world: &World) -> bool {
        let is_same_session = match (&self.session, world.get_resource()) {
            (Some(captured), Some(present)) => captured.is_copy_of(present),
            (captured, present) => captured.is_none() && present.is_none(),
        };
        is_same_session
            && self.state == pending(world.resource(), world.resource())
            && self.serial == world.resource::<GameSerial>().count
            && self.scores_entered == world.resource::<SnakeScores>().entered()
    }

    fn capture(world: &mut World, earlier: Option<&Self>) -> Self {
        let session = world.get_resource::<SnakeSession>();
        let earlier = earlier.and_then(|earlier| earlier.session.as_ref());
        Self {
            state: pending(world.resource(), world.resource()),
            session: session.cloned(),
            serial: world.resource::<GameSerial>().count,
            scores_entered: world.resource::<SnakeScores>().entered(),
            heap_size: session.map_or(0, |session| session.unshared_size(earlier)),
        }
    }

    fn restore(&self, world: &mut World, restoration: &Restoration) {
        *world.resource_mut() = NextState::PendingIfNeq(self.state);
        world.resource_mut::<GameSerial>().count = self.serial;
        if self.state == SnakeState::Title {
            // It may have been captured before it had taken them up.
            world.resource_mut::<SnakeSettings>().set_changed();
        }

        let mut scores = world.resource_mut::<SnakeScores>();
        if restoration.kind() == RestoreKind::Rollback {
            scores.take_back_to(self.scores_entered);
        } else {
            scores.leave_game();
        }

        let Some(mut session) = self.session.clone() else {
            world.remove_resource::<SnakeSession>();
            return;
        };
        if let Some(mut present) = world.get_resource_mut::<SnakeSession>() {
            session.take_bots_from(&mut present);
        }
        // A bot that the app lacks is reported when it is to move.
        _ = session.make_bots(world.resource());
        world.insert_resource(session);
    }

    fn checksum(&self, sum: &mut Checksummer) {
        sum.write_u8(self.state as u8);
        if let Some(session) = &self.session {
            session.checksum(sum);
        }
    }

    fn heap_size(&self) -> usize {
        self.heap_size
    }
}

struct Settings(SnakeSettings);

impl GlobalState for Settings {
    fn name() -> &'static str {
        "snake settings"
    }

    fn is_current(&self, world: &World) -> bool {
        self.0 == *world.resource::<SnakeSettings>()
    }

    fn capture(world: &mut World, _: Option<&Self>) -> Self {
        Self(world.resource::<SnakeSettings>().clone())
    }

    fn restore(&self, world: &mut World, _: &Restoration) {
        let mut settings = world.resource_mut::<SnakeSettings>();
        settings.set_if_neq(self.0.clone());
    }

    fn checksum(&self, sum: &mut Checksummer) {
        sum.write_serde(&self.0);
    }

    fn heap_size(&self) -> usize {
        self.0.rules.heap_size() + size_of_val(self.0.pilots.as_slice())
    }
}
