//! How the connection is doing, and the banner across the board.

use bevy::prelude::*;
use bevy_tickwork::prelude::*;
use example_common::palette;

use super::{scoreboard::number, style};
use crate::network::{Connection, Statistics};

#[derive(Component)]
pub struct StatisticsText;

#[derive(Component)]
pub struct Banner;

pub fn card() -> impl Bundle {
    let parts = [(20.0, palette::TEXT), (15.0, palette::MUTED)];
    let text = (StatisticsText, style::spans(Justify::Left, parts));
    (style::card(style::column()), children![text])
}

pub fn banner() -> impl Bundle {
    let cover = Node {
        position_type: PositionType::Absolute,
        width: percent(100),
        height: percent(100),
        align_items: AlignItems::Center,
        ..style::column()
    };
    let parts = [(40.0, palette::ACCENT), (18.0, palette::TEXT)];
    let plate = (
        Banner,
        style::card(style::column()),
        Outline::new(px(2), px(0), palette::BORDER),
        children![style::spans(Justify::Center, parts)],
    );
    (cover, children![plate])
}

pub fn show_statistics(
    root: Single<Entity, With<StatisticsText>>,
    connection: Res<Connection>,
    statistics: Res<Statistics>,
    mut writer: TextUiWriter,
) {
    let (rollbacks, ticks) = (statistics.rollbacks, statistics.replayed_ticks);
    let counts = format!("rollbacks: {rollbacks}  ·  ticks replayed: {ticks}");
    let (heading, note) = match (*connection, statistics.ping_millis) {
        (Connection::Local, _) => {
            let note = "To play a friend, give --port and --peer.";
            ("Against a bot".into(), note.into())
        }
        (Connection::Waiting(_) | Connection::Left, _) => ("Not connected".into(), counts),
        (Connection::Silent, _) | (_, None) => ("Ping unknown".into(), counts),
        (_, Some(ping)) => (format!("Ping {ping} ms"), counts),
    };
    style::write(&mut writer, *root, [heading + "\n", note]);
}

pub fn show_banner(
    banner: Single<(&Children, &mut Visibility), With<Banner>>,
    connection: Res<Connection>,
    story: Single<(&ScriptRunner, &ScriptVariables)>,
    mut writer: TextUiWriter,
) {
    let (runner, variables) = *story;
    let (heading, note) = match *connection {
        Connection::Waiting(peer) => (
            "Waiting for the other player".into(),
            format!("\nat {}", peer.0),
        ),
        Connection::Silent => (
            "The other player is not answering".into(),
            "\nWaiting a little longer.".into(),
        ),
        Connection::Left => (
            "The other player has left".into(),
            "\nThe match is over.".into(),
        ),
        Connection::Differs(tick) => (
            "The two games differ".into(),
            format!("\nTheir checksums parted by tick {tick}, so this match is void."),
        ),
        Connection::Local | Connection::Playing => {
            match (runner.menu(), number(variables, "count")) {
                ([result], _) => (result.line().text().into(), String::new()),
                (_, 0) => default(),
                (_, count) => (format!("Starting in {count}"), String::new()),
            }
        }
    };
    let is_bad = matches!(*connection, Connection::Left | Connection::Differs(_));
    let color = if is_bad {
        palette::RED
    } else {
        palette::ACCENT
    };

    let (children, mut visibility) = banner.into_inner();
    visibility.set_if_neq(style::shown_if(!String::is_empty(&heading)));
    style::write(&mut writer, children[0], [heading, note]);
    writer.color(children[0], 0).set_if_neq(TextColor(color));
}
