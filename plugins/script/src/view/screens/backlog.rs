//! The list of past lines and choices. Pressing one goes back to it, if the story can.

use bevy::prelude::*;

use super::page::Page;
use crate::{
    ScriptRunner,
    view::{
        reader::Screen,
        ui::{ButtonAction, Focusable, StageButton, TextRole, markup, scrolling_list},
    },
};

pub(super) fn draw(page: &mut Page, runner: &ScriptRunner) {
    let theme = page.theme;
    page.heading(&theme.labels.backlog);
    let list = scrolling_list(Node {
        width: percent(100),
        flex_grow: 1.0,
        flex_basis: px(0),
        row_gap: theme.px(6.0),
        ..default()
    });
    // Layout holds this to the end of the list, where the newest line is.
    let at_end = ScrollPosition(Vec2::new(0.0, f32::MAX));
    let list = page.commands.spawn((list, at_end, ChildOf(page.node))).id();

    for (index, entry) in runner.history().enumerate() {
        let Some(line) = entry.line() else {
            continue;
        };
        let (speaker, prefix, color) = if entry.is_choice() {
            (">", markup::item_prefix(&line), theme.accent)
        } else {
            (line.speaker().unwrap_or_default(), "", theme.text)
        };
        let can_return = runner.can_roll_back_to(index);
        let color = if can_return { color } else { theme.muted };
        let row = theme.window(Node {
            padding: theme.padding(20.0, 10.0),
            column_gap: theme.px(16.0),
            flex_shrink: 0.0,
            ..default()
        });
        let speaker_column = Node {
            // With a `width`, layout would take the height of the name wrapped at every letter.
            flex_basis: theme.px(150.0),
            flex_shrink: 0.0,
            min_width: px(0),
            overflow: Overflow::clip(),
            ..default()
        };
        let confirm = Screen::ConfirmRollBack {
            history_index: index,
        };
        let action = if can_return {
            ButtonAction::Open(confirm)
        } else {
            // The row still takes the focus, as that is how keys scroll the list.
            ButtonAction::Open(Screen::Backlog)
        };
        let button = StageButton::new(page.stage, action);
        let row = page
            .commands
            .spawn((row, button, Focusable::in_list(index), ChildOf(list)))
            .with_child((
                theme.label(speaker, TextRole::Item, theme.accent),
                speaker_column,
            ))
            .id();
        markup::spawn_item_text(&mut page.commands, row, prefix, &line, theme, color);
    }
}
