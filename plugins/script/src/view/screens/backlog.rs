//! The list of past lines and choices. Pressing one goes back to it.

use bevy::prelude::*;

use crate::ScriptRunner;
use crate::view::{
    screens::navigation::{Page, Screen},
    stage::theme::TextRole,
    ui::button::{Focusable, Purpose, StageButton, scrolling_list},
    ui::markup,
};

pub(crate) fn draw(page: &mut Page, runner: &ScriptRunner) {
    let look = page.look;
    page.heading(&look.labels.backlog);
    let list = scrolling_list(Node {
        width: percent(100),
        flex_grow: 1.0,
        flex_basis: px(0),
        row_gap: look.px(6.0),
        ..default()
    });
    // Layout holds this to the end of the list, where the newest line is.
    let at_end = ScrollPosition(Vec2::new(0.0, f32::MAX));
    let list = page.commands.spawn((list, at_end, ChildOf(page.node))).id();

    for (index, entry) in runner.history().enumerate() {
        let Some(line) = entry.line() else {
            continue;
        };
        let (lead, prefix, color) = if entry.is_choice() {
            (">", markup::item_prefix(&line), look.accent)
        } else {
            (line.speaker().unwrap_or_default(), "", look.text)
        };
        let row = look.window(Node {
            padding: look.padding(20.0, 10.0),
            column_gap: look.px(16.0),
            flex_shrink: 0.0,
            ..default()
        });
        let margin = Node {
            // With a `width`, layout would take the height of the name wrapped at every letter.
            flex_basis: look.px(150.0),
            flex_shrink: 0.0,
            min_width: px(0),
            overflow: Overflow::clip(),
            ..default()
        };
        let button = StageButton::new(page.stage, Purpose::Open(Screen::AskRollBack(index)));
        let row = (page.commands)
            .spawn((row, button, Focusable::in_list(index), ChildOf(list)))
            .with_child((look.label(lead, TextRole::Item, look.accent), margin))
            .id();
        markup::spawn_item_text(&mut page.commands, row, prefix, &line, look, color);
    }
}
