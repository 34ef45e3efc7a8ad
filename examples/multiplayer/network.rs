//! Starts a session of GGRS, and keeps track of how it is doing.

mod bad_line;
mod peer;

use std::time::Duration;

use bevy::{
    ecs::schedule::{ScheduleLabel, SingleThreadedExecutor},
    prelude::*,
};
use bevy_ggrs::{
    LoadWorld, SaveWorld,
    ggrs::{DesyncDetection, UdpNonBlockingSocket},
    prelude::*,
};
use bevy_tickwork::{RollbackFailed, prelude::*};

pub use self::{bad_line::BadLine, peer::Peer};
use crate::game::{Side, input::Config};

/// For how many ticks the game may run ahead of the other side's input.
pub const MAX_PREDICTION: usize = 16;
/// Your own input takes effect so many ticks late, which makes rollbacks shorter.
pub const INPUT_DELAY: usize = 2;
const TICKS_BETWEEN_COMPARISONS: u32 = 10;
const SILENT_AFTER: Duration = Duration::from_secs(1);
const LEFT_AFTER: Duration = Duration::from_secs(10);

pub type Error = Box<dyn std::error::Error>;

#[derive(Resource, Debug, Clone, Copy, PartialEq, Eq)]
pub enum Connection {
    /// Both sides are played here.
    Local,
    Waiting(Peer),
    Playing,
    /// Nothing has arrived for a while.
    Silent,
    Left,
    /// The checksums of this tick differ.
    Differs(u64),
}

#[derive(Resource, Default)]
pub struct Statistics {
    pub ping_millis: Option<u128>,
    pub rollbacks: u64,
    pub replayed_ticks: u64,
}

pub fn plugin(app: &mut App) {
    // A rollback runs these many times in a frame, and they are too small to gain from threads.
    for label in [
        GgrsSchedule.intern(),
        SaveWorld.intern(),
        LoadWorld.intern(),
    ] {
        app.edit_schedule(label, |schedule| {
            schedule.set_executor(SingleThreadedExecutor::new());
        });
    }
    app.init_resource::<Statistics>()
        .add_systems(Update, follow_session)
        .add_systems(LoadWorld, |mut it: ResMut<Statistics>| it.rollbacks += 1)
        .add_systems(GgrsSchedule, count_replay.ambiguous_with_all())
        .add_observer(
            |_: On<RollbackFailed>, tick: Res<GameTick>, mut connection: ResMut<Connection>| {
                *connection = Connection::Differs(tick.get());
            },
        );
}

/// Both sides on this machine. After each tick it goes back `depth` ticks, and plays them again.
pub fn local_session(depth: usize) -> Result<Session<Config>, Error> {
    let builder = SessionBuilder::new().with_check_distance(depth);
    Ok(Session::SyncTest(builder.start_synctest_session()?))
}

/// Also gives the side that is played here.
pub fn online_session(
    port: u16,
    peer: Peer,
    line: BadLine,
) -> Result<(Session<Config>, Side), Error> {
    let side = peer.side_for(port)?;
    let socket = UdpNonBlockingSocket::bind_to_port(port)
        .map_err(|error| format!("cannot listen on port {port}: {error}"))?;
    let session = SessionBuilder::new()
        .with_max_prediction_window(MAX_PREDICTION)
        .with_input_delay(INPUT_DELAY)
        .with_disconnect_notify_delay(SILENT_AFTER)
        .with_disconnect_timeout(LEFT_AFTER)
        .with_desync_detection_mode(DesyncDetection::On {
            interval: TICKS_BETWEEN_COMPARISONS,
        })
        .add_player(PlayerType::Local, side as usize)?
        .add_player(PlayerType::Remote(peer.0), side.other() as usize)?
        .start_p2p_session(line.wrap(socket, side as u64))?;
    Ok((Session::P2P(session), side))
}

fn count_replay(tick: Res<GameTick>, mut statistics: ResMut<Statistics>) {
    statistics.replayed_ticks += u64::from(tick.is_replay());
}

pub fn follow_session(
    mut commands: Commands,
    mut session: If<ResMut<Session<Config>>>,
    mut connection: ResMut<Connection>,
    mut statistics: ResMut<Statistics>,
) {
    let Session::P2P(session) = &mut **session else {
        return;
    };
    let stats = session.network_stats(session.remote_player_handles()[0]);
    statistics.ping_millis = stats.ok().map(|stats| stats.ping);

    for event in session.events() {
        let news = match event {
            GgrsEvent::Synchronized { .. } | GgrsEvent::NetworkResumed { .. } => {
                Connection::Playing
            }
            GgrsEvent::NetworkInterrupted { .. } => Connection::Silent,
            GgrsEvent::Disconnected { .. } => {
                // GGRS would play on alone.
                commands.remove_resource::<Session<Config>>();
                statistics.ping_millis = None;
                Connection::Left
            }
            // The session goes on, so that the other side gets the checksum and finds out too.
            GgrsEvent::DesyncDetected { frame, .. } => Connection::Differs(frame as u64),
            _ => continue,
        };
        if !matches!(*connection, Connection::Differs(_)) {
            *connection = news;
        }
    }
}
