//! The script's menus.

use bevy::prelude::*;

use crate::view::{
    StageSettings,
    input::actions::Reader,
    stage::DialogueNodes,
    stage::theme::{Drawn, Look, TextRole},
    ui::button::{Focusable, Purpose, StageButton, scrolling_list},
    ui::markup,
};
use crate::{ScriptLine, ScriptRunner};

pub(crate) type DrawnMenu = Drawn<Vec<ShownItem>>;

#[derive(PartialEq)]
pub(crate) struct ShownItem {
    line: ScriptLine,
    /// The item's index in the runner's menu, if it can be chosen.
    choice: Option<usize>,
}

pub(crate) fn draw_menu(
    mut commands: Commands,
    mut stages: Query<(
        Entity,
        &ScriptRunner,
        &Reader,
        &StageSettings,
        &DialogueNodes,
        Ref<Look>,
        &mut DrawnMenu,
    )>,
) {
    for (stage, runner, reader, settings, nodes, look, mut drawn) in &mut stages {
        let items: Vec<_> = (runner.menu().iter().enumerate())
            .filter(|(_, item)| item.is_available() || settings.show_unavailable)
            .map(|(index, item)| ShownItem {
                line: item.line().clone(),
                choice: item.is_available().then_some(index),
            })
            .collect();
        let wanted = (reader.sees_text() && !items.is_empty()).then_some(items);
        let Some(items) = drawn.refresh(&mut commands, nodes.menu, &look, wanted) else {
            continue;
        };

        // Single words, as on a title screen, need not hide so much of the picture.
        let is_brief = (items.iter()).all(|item| item.line.full_text().chars().count() <= 12);
        let list = scrolling_list(Node {
            width: look.px(look.size.x * if is_brief { 0.32 } else { 0.6 }),
            row_gap: look.px(10.0),
            margin: UiRect::vertical(look.px(12.0)),
            ..default()
        });
        let list = commands.spawn((list, ChildOf(nodes.menu))).id();
        let mut position = 0;
        for item in items {
            let row = look.window(Node {
                padding: look.padding(22.0, 13.0),
                column_gap: look.px(16.0),
                align_items: AlignItems::Center,
                flex_shrink: 0.0,
                ..default()
            });
            let mut row = commands.spawn((row, ChildOf(list)));
            let (number, color) = if let Some(index) = item.choice {
                let button = StageButton::new(stage, Purpose::Choose(index));
                row.insert((button, Focusable::in_list(position)));
                position += 1;
                (position.to_string(), look.text)
            } else {
                ("-".into(), look.muted)
            };
            row.with_child(look.label(number, TextRole::Caption, look.muted));
            let (row, prefix) = (row.id(), markup::item_prefix(&item.line));
            markup::spawn_item_text(&mut commands, row, prefix, &item.line, &look, color);
        }
    }
}
