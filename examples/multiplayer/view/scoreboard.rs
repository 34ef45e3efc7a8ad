//! Each side's points and wins, and the round's clock between them.

use bevy::prelude::*;
use bevy_tickwork::{prelude::*, script::ScriptValue};
use example_common::palette;

use super::style;
use crate::{
    game::{Side, round::Round},
    players::Keyboard,
};

#[derive(Component)]
pub struct Score(Side);

#[derive(Component)]
pub struct TimeLeft;

pub fn bar() -> impl Bundle {
    let score = |side, justify| {
        let parts = [(32.0, style::side_color(side)), (15.0, palette::MUTED)];
        (Score(side), style::spans(justify, parts))
    };
    let clock = [(32.0, palette::TEXT), (15.0, palette::MUTED)];
    let row = Node {
        display: Display::Grid,
        grid_template_columns: RepeatedGridTrack::flex(3, 1.0),
        align_content: AlignContent::Center,
        ..default()
    };
    (
        style::card(row),
        children![
            score(Side::Green, Justify::Left),
            (TimeLeft, style::spans(Justify::Center, clock)),
            score(Side::Blue, Justify::Right),
        ],
    )
}

/// A variable of the story.
pub fn number(variables: &ScriptVariables, name: &str) -> u32 {
    let number = variables.get(name).and_then(ScriptValue::as_number);
    number.unwrap_or_default() as u32
}

pub fn show_sides(
    scores: Query<(Entity, &Score)>,
    round: Res<Round>,
    session: Res<SnakeSession>,
    variables: Single<&ScriptVariables>,
    keyboard: Option<Res<Keyboard>>,
    mut writer: TextUiWriter,
) {
    for (entity, &Score(side)) in &scores {
        let points = format!("{}  {}\n", side.name(), round.points(side, &session));
        let is_you = keyboard.as_ref().is_some_and(|it| it.side == side);
        let wins = number(&variables, &format!("{}_wins", side.name().to_lowercase()));
        let note = format!("{}rounds won: {wins}", if is_you { "you  ·  " } else { "" });
        style::write(&mut writer, entity, [points, note]);
    }
}

pub fn show_clock(
    root: Single<Entity, With<TimeLeft>>,
    round: Res<Round>,
    variables: Single<&ScriptVariables>,
    mut writer: TextUiWriter,
) {
    let (seconds, round) = (round.seconds_left(), number(&variables, "round").max(1));
    let texts = [format!("0:{seconds:02}\n"), format!("round {round}")];
    style::write(&mut writer, *root, texts);
    let color = match seconds {
        ..=10 => palette::RED,
        _ => palette::TEXT,
    };
    writer.color(*root, 0).set_if_neq(TextColor(color));
}
