//! The story's line, and the keys that count now.

use bevy::prelude::*;
use bevy_tickwork::prelude::*;
use example_common::palette;

use super::style;
use crate::{game::story::Ready, network::Connection, players::Keyboard};

#[derive(Component)]
pub struct Dialogue;

pub fn card() -> impl Bundle {
    let node = Node {
        grid_column: GridPlacement::span(2),
        ..style::column()
    };
    let parts = [
        (21.0, palette::ACCENT),
        (21.0, palette::TEXT),
        (15.0, palette::MUTED),
    ];
    (
        style::card(node),
        children![(Dialogue, style::spans(Justify::Center, parts))],
    )
}

pub fn show(
    root: Single<Entity, With<Dialogue>>,
    story: Single<&ScriptRunner>,
    ready: Res<Ready>,
    connection: Res<Connection>,
    keyboard: Option<Res<Keyboard>>,
    mut writer: TextUiWriter,
) {
    let line = story.line().filter(|_| story.wait() == ScriptWait::Line);
    let speaker = line.and_then(|line| Some(format!("{}:  ", line.speaker()?)));
    let text = line.map(|line| format!("{}\n", line.text()));

    let hint = match keyboard.map(|keyboard| keyboard.side) {
        None => "A bot is playing for you.".into(),
        Some(side) => {
            let keys = keys(*connection, story.wait(), ready.0[side as usize]);
            format!("You are {}. {keys}", side.name())
        }
    };
    let texts = [speaker.unwrap_or_default(), text.unwrap_or_default(), hint];
    style::write(&mut writer, *root, texts);
}

fn keys(connection: Connection, wait: ScriptWait, is_ready: bool) -> &'static str {
    match wait {
        _ if !matches!(connection, Connection::Local | Connection::Playing) => "",
        ScriptWait::Line | ScriptWait::Menu if is_ready => "The other player is not ready yet.",
        ScriptWait::Line => "Space goes on.",
        ScriptWait::Menu => "Space asks for a rematch.",
        _ => "Steer with the arrows or WASD. The edges wrap around.",
    }
}
