//! The script's menus.

use bevy::prelude::*;

use crate::{
    ScriptLine, ScriptRunner, StageSettings,
    view::{
        reader::ReaderState,
        ui::{
            ButtonAction, ButtonPressed, DialogueNodes, Drawn, Focus, Focusable, ScaledTheme,
            StageButton, StageFrame, TextRole, markup, scrolling_list,
        },
    },
};

/// In characters.
const BRIEF_ITEM_LENGTH: usize = 12;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(choose_item);
}

pub(crate) type DrawnMenu = Drawn<Vec<ShownItem>>;

#[derive(PartialEq)]
pub(crate) struct ShownItem {
    line: ScriptLine,
    /// The item's index in the runner's menu, if it can be chosen.
    menu_index: Option<usize>,
}

pub(crate) fn draw_menu(
    mut commands: Commands,
    mut stages: Query<(
        Entity,
        &ScriptRunner,
        &ReaderState,
        &StageSettings,
        &StageFrame,
        &DialogueNodes,
        Ref<ScaledTheme>,
        &mut DrawnMenu,
    )>,
) {
    for (stage, runner, reader, settings, frame, nodes, theme, mut drawn) in &mut stages {
        let items: Vec<_> = runner
            .menu()
            .iter()
            .enumerate()
            .filter(|(_, item)| item.is_available() || settings.show_unavailable)
            .map(|(index, item)| ShownItem {
                line: item.line().clone(),
                menu_index: item.is_available().then_some(index),
            })
            .collect();
        let wanted = (reader.sees_text() && !items.is_empty()).then_some(items);
        let Some(items) = drawn.refresh(&mut commands, nodes.menu, &theme, wanted) else {
            continue;
        };

        // Single words, as on a title screen, need not hide so much of the picture.
        let is_brief = items
            .iter()
            .all(|item| item.line.full_text().chars().count() <= BRIEF_ITEM_LENGTH);
        let list = scrolling_list(Node {
            width: theme.px(theme.size.x * if is_brief { 0.32 } else { 0.6 }),
            row_gap: theme.px(10.0),
            margin: UiRect::vertical(theme.px(12.0)),
            ..default()
        });
        let list = commands.spawn((list, ChildOf(nodes.menu))).id();
        let mut position = 0;
        for item in items {
            let row = theme.window(Node {
                padding: theme.padding(22.0, 13.0),
                column_gap: theme.px(16.0),
                align_items: AlignItems::Center,
                flex_shrink: 0.0,
                ..default()
            });
            let mut row = commands.spawn((row, ChildOf(list)));
            let (number, color) = if let Some(menu_index) = item.menu_index {
                if !frame.is_passive {
                    let button = StageButton::new(stage, ButtonAction::Choose { menu_index });
                    row.insert((button, Focusable::in_list(position)));
                }
                position += 1;
                (position.to_string(), theme.text)
            } else {
                ("-".into(), theme.muted)
            };
            row.with_child(theme.label(number, TextRole::Caption, theme.muted));
            let row = row.id();
            let prefix = markup::item_prefix(&item.line);
            markup::spawn_item_text(&mut commands, row, prefix, &item.line, &theme, color);
        }
    }
}

fn choose_item(
    pressed: On<ButtonPressed>,
    mut stages: Query<(&mut ScriptRunner, &mut ReaderState, &mut Focus)>,
) {
    let ButtonAction::Choose { menu_index } = pressed.action else {
        return;
    };
    let Ok((mut runner, mut reader, mut focus)) = stages.get_mut(pressed.entity) else {
        return;
    };
    // The same menu may come straight back.
    focus.0 = None;
    reader.notice = None;
    if let Err(error) = runner.choose(menu_index) {
        debug!("ignored a press on a menu that is going: {error}");
    }
}
