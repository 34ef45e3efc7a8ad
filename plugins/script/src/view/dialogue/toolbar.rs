//! The row of buttons under the message window.

use bevy::prelude::*;

use crate::{
    SaveSlots, ScriptRunner, StageAction, StageLanguages,
    view::{
        reader::{AdvanceMode, ReaderState, has_text, is_enabled},
        ui::{ButtonAction, DialogueNodes, Drawn, ScaledTheme, StageButton, StageFrame, TextRole},
    },
};

const HEIGHT: f32 = 50.0;

pub(crate) type DrawnToolbar = Drawn<Vec<ToolbarItem>>;

#[derive(PartialEq)]
pub(crate) struct ToolbarItem {
    action: StageAction,
    label: String,
    color: Color,
}

pub(crate) fn draw_toolbar(
    mut commands: Commands,
    mut stages: Query<(
        Entity,
        &ScriptRunner,
        &ReaderState,
        &StageLanguages,
        &StageFrame,
        &DialogueNodes,
        Ref<ScaledTheme>,
        &mut DrawnToolbar,
    )>,
    slots: Option<Res<SaveSlots>>,
) {
    for (stage, runner, reader, languages, frame, nodes, theme, mut drawn) in &mut stages {
        let wanted = if has_text(runner) && reader.sees_text() && !frame.is_passive {
            Some(toolbar_items(
                runner,
                reader,
                &theme,
                slots.as_deref(),
                languages,
            ))
        } else {
            None
        };
        let Some(items) = drawn.refresh(&mut commands, nodes.toolbar, &theme, wanted) else {
            continue;
        };
        let bar = Node {
            height: theme.px(HEIGHT),
            column_gap: theme.px(6.0),
            align_items: AlignItems::Center,
            ..default()
        };
        let bar = commands.spawn((bar, ChildOf(nodes.toolbar))).id();
        for item in items {
            commands.spawn((
                StageButton::new(stage, ButtonAction::Input(item.action)),
                theme.window(Node {
                    padding: theme.padding(18.0, 5.0),
                    ..default()
                }),
                children![theme.label(&item.label, TextRole::Caption, item.color)],
                ChildOf(bar),
            ));
        }
    }
}

fn toolbar_items(
    runner: &ScriptRunner,
    reader: &ReaderState,
    theme: &ScaledTheme,
    slots: Option<&SaveSlots>,
    languages: &StageLanguages,
) -> Vec<ToolbarItem> {
    let labels = &theme.labels;
    let in_story = runner.stage().allows_saving();
    let has_slots = slots.is_some();
    let has_languages = !languages.is_empty();
    let all = [
        (StageAction::RollBack, &labels.roll_back, in_story),
        (StageAction::Backlog, &labels.backlog, in_story),
        (StageAction::Auto, &labels.auto, in_story),
        (StageAction::Skip, &labels.skip, in_story),
        (StageAction::Save, &labels.save, in_story && has_slots),
        (StageAction::Load, &labels.load, in_story && has_slots),
        (StageAction::NextLanguage, &labels.language, has_languages),
    ];
    all.into_iter()
        .filter(|&(.., is_shown)| is_shown)
        .map(|(action, label, _)| ToolbarItem {
            action,
            label: label.clone(),
            color: match action {
                StageAction::Auto if reader.advance_mode == AdvanceMode::Auto => theme.accent,
                StageAction::Skip if reader.advance_mode == AdvanceMode::Skip => theme.accent,
                _ if is_enabled(action, runner, slots) => theme.text,
                _ => theme.muted,
            },
        })
        .collect()
}
