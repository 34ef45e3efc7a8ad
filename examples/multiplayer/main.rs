//! The Gatehouse: a snake match for two players, over a network, with rollback by GGRS.
//!
//! The [`game`] is all that runs in ticks, and is the same on both machines. The [`players`] give
//! it their input, the [`network`] carries that across, and the [`view`] only looks on. The
//! [`checks`] show that the two games cannot drift apart.

mod checks;
mod game;
mod network;
mod players;
mod view;

use std::time::Duration;

use bevy::{log::LogPlugin, prelude::*};
use bevy_ggrs::prelude::*;
use bevy_tickwork::{HeadlessTickworkPlugins, pacing::SimulatedClock, prelude::*};
use clap::{Parser, error::ErrorKind, value_parser};
use example_common::ExamplePlugins;

use crate::{
    checks::{leave_out::LeftOut, sync_test},
    game::{Side, input::Config},
    network::{BadLine, Connection, Peer},
    players::Keyboard,
};

/// A snake match for two players. Without arguments, you play against a bot
#[derive(Parser)]
#[command(after_help = "Two players on one machine:
  multiplayer --port 7000 --peer 127.0.0.1:7001
  multiplayer --port 7001 --peer 127.0.0.1:7000")]
struct Arguments {
    /// The UDP port to listen on
    #[arg(long, requires = "peer", value_parser = value_parser!(u16).range(1..))]
    port: Option<u16>,
    /// Where the other player listens
    #[arg(long, value_name = "HOST:PORT", requires = "port", group = "rollbacks")]
    peer: Option<Peer>,
    /// Has a bot play in your place
    #[arg(long)]
    bot: bool,
    /// Holds back each packet that arrives for so many milliseconds
    #[arg(long, value_name = "MS", requires = "peer", default_value_t = 0)]
    delay: u16,
    /// Drops this share of the packets that arrive
    #[arg(long, value_name = "PERCENT", requires = "peer", default_value_t = 0)]
    #[arg(value_parser = value_parser!(u8).range(0..100))]
    loss: u8,
    /// Has a bot play the peer with no window, and prints the checksum after so many ticks
    #[arg(
        long,
        value_name = "TICKS",
        requires = "peer",
        conflicts_with = "screenshot"
    )]
    #[arg(value_parser = value_parser!(i32).range(1..))]
    headless: Option<i32>,
    /// Runs the sync test of GGRS for so many ticks, with no window
    #[arg(
        long,
        value_name = "TICKS",
        group = "rollbacks",
        conflicts_with = "screenshot"
    )]
    #[arg(value_parser = value_parser!(i32).range(i64::from(sync_test::MIN_TICKS)..))]
    synctest: Option<i32>,
    /// Leaves one plugin's state out of each rollback, to see that caught
    #[arg(long, value_name = "PLUGIN", requires = "rollbacks")]
    leave_out: Option<LeftOut>,
    #[command(flatten)]
    window: ExamplePlugins,
}

fn main() -> AppExit {
    let arguments = Arguments::parse();
    let (session, side) = start_session(&arguments)
        .unwrap_or_else(|error| clap::Error::raw(ErrorKind::Io, format!("{error}\n")).exit());
    let has_window = arguments.synctest.is_none() && arguments.headless.is_none();

    let mut app = App::new();
    if has_window {
        app.add_plugins(arguments.window);
    } else {
        app.add_plugins((MinimalPlugins, AssetPlugin::default(), LogPlugin::default()));
    }
    let pacing = match arguments.synctest {
        // Frames have one tick or two, and the waits between them take no time.
        Some(_) => PacingPlugin::at(FrameRate::hz(45.0)).with_clock(SimulatedClock::default()),
        None => PacingPlugin::default(),
    };
    // With `TickworkGgrsPlugin` before them, the plugins run in the rollback schedule.
    app.add_plugins((GgrsPlugin::<Config>::default(), TickworkGgrsPlugin))
        .add_plugins(HeadlessTickworkPlugins.set(pacing))
        .add_plugins((game::plugin, players::plugin, network::plugin))
        .insert_resource(session)
        .insert_resource(
            arguments
                .peer
                .map_or(Connection::Local, Connection::Waiting),
        );

    if has_window {
        app.add_plugins(view::plugin);
    }
    if has_window && !arguments.bot {
        app.insert_resource(Keyboard::new(side));
    }
    if let Some(ticks) = arguments.synctest {
        app.add_plugins(sync_test::SyncTest { ticks });
    }
    if let Some(ticks) = arguments.headless {
        app.add_plugins(checks::duel::Duel { ticks });
    }
    if let Some(left_out) = arguments.leave_out {
        app.add_plugins(left_out);
    }
    app.run()
}

/// Also gives the side that is played at this machine.
fn start_session(arguments: &Arguments) -> Result<(Session<Config>, Side), network::Error> {
    let Some((port, peer)) = arguments.port.zip(arguments.peer) else {
        let depth = arguments.synctest.map_or(0, |_| sync_test::DEPTH);
        return Ok((network::local_session(depth)?, Side::Green));
    };
    let line = BadLine {
        delay: Duration::from_millis(arguments.delay.into()),
        loss_percent: arguments.loss,
    };
    network::online_session(port, peer, line)
}
