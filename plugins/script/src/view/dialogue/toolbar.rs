//! The row of buttons under the message window.

use bevy::prelude::*;

use crate::view::{
    StageAction, StageLanguages,
    input::actions::{Reader, is_offered},
    stage::DialogueNodes,
    stage::theme::{Drawn, Look, TextRole},
    ui::button::{Purpose, StageButton},
};
use crate::{SaveSlots, ScriptRunner};

const HEIGHT: f32 = 50.0;

pub(crate) type DrawnToolbar = Drawn<Vec<Tool>>;

#[derive(PartialEq)]
pub(crate) struct Tool {
    action: StageAction,
    label: String,
    color: Color,
}

pub(crate) fn draw_toolbar(
    mut commands: Commands,
    mut stages: Query<(
        Entity,
        &ScriptRunner,
        &Reader,
        &StageLanguages,
        &DialogueNodes,
        Ref<Look>,
        &mut DrawnToolbar,
    )>,
    slots: Option<Res<SaveSlots>>,
) {
    for (stage, runner, reader, languages, nodes, look, mut drawn) in &mut stages {
        let has_text = runner.line().is_some() || !runner.menu().is_empty();
        let wanted = (has_text && reader.sees_text()).then(|| {
            tools(
                runner,
                reader,
                &look,
                slots.is_some(),
                !languages.is_empty(),
            )
        });
        let Some(tools) = drawn.refresh(&mut commands, nodes.toolbar, &look, wanted) else {
            continue;
        };
        let bar = Node {
            height: look.px(HEIGHT),
            column_gap: look.px(6.0),
            align_items: AlignItems::Center,
            ..default()
        };
        let bar = commands.spawn((bar, ChildOf(nodes.toolbar))).id();
        for tool in tools {
            commands.spawn((
                StageButton::new(stage, Purpose::Act(tool.action)),
                look.window(Node {
                    padding: look.padding(18.0, 5.0),
                    ..default()
                }),
                children![look.label(&tool.label, TextRole::Caption, tool.color)],
                ChildOf(bar),
            ));
        }
    }
}

fn tools(
    runner: &ScriptRunner,
    reader: &Reader,
    look: &Look,
    has_slots: bool,
    has_languages: bool,
) -> Vec<Tool> {
    let (labels, in_story) = (&look.labels, runner.stage().allows_saving());
    let all = [
        (StageAction::RollBack, &labels.roll_back, in_story),
        (StageAction::Backlog, &labels.backlog, in_story),
        (StageAction::Auto, &labels.auto, in_story),
        (StageAction::Skip, &labels.skip, in_story),
        (StageAction::Save, &labels.save, in_story && has_slots),
        (StageAction::Load, &labels.load, in_story && has_slots),
        (StageAction::NextLanguage, &labels.language, has_languages),
    ];
    (all.into_iter())
        .filter(|&(.., is_shown)| is_shown)
        .map(|(action, label, _)| Tool {
            action,
            label: label.clone(),
            color: match action {
                StageAction::Auto if reader.pace.is_auto() => look.accent,
                StageAction::Skip if reader.pace.is_skip() => look.accent,
                _ if is_offered(action, runner, has_slots) => look.text,
                _ => look.muted,
            },
        })
        .collect()
}
