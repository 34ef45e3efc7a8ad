//! Notices and errors, along the top of the stage.

use bevy::prelude::*;

use crate::{
    ResumePlace, ScriptResumed, ScriptRunner,
    view::{
        reader::ReaderState,
        ui::{DialogueNodes, Drawn, ScaledTheme, TextRole},
    },
};

/// The log and the inspector have the rest.
const ERRORS_SHOWN: usize = 5;

pub(crate) type DrawnNotice = Drawn<Vec<NoticeRow>>;

#[derive(PartialEq)]
pub(crate) struct NoticeRow {
    text: String,
    color: Color,
}

pub(super) fn plugin(app: &mut App) {
    app.add_observer(report_resume_place);
}

fn report_resume_place(resumed: On<ScriptResumed>, mut stages: Query<&mut ReaderState>) {
    if let Ok(mut reader) = stages.get_mut(resumed.entity) {
        reader.notice = match &resumed.place {
            ResumePlace::Exact => None,
            place => Some(place.to_string()),
        };
    }
}

pub(crate) fn draw_notice(
    mut commands: Commands,
    mut stages: Query<(
        &ScriptRunner,
        &ReaderState,
        &DialogueNodes,
        Ref<ScaledTheme>,
        &mut DrawnNotice,
    )>,
) {
    for (runner, reader, nodes, theme, mut drawn) in &mut stages {
        let errors = runner
            .errors()
            .iter()
            .take(ERRORS_SHOWN)
            .map(|error| format!("{}:{}: {}", error.file(), error.line(), error.message()))
            .chain(runner.fault().map(ToString::to_string))
            .map(|text| NoticeRow {
                text,
                color: theme.error,
            });
        let notice = reader.notice.clone().map(|text| NoticeRow {
            text,
            color: theme.text,
        });
        let rows: Vec<_> = errors.chain(notice).collect();
        let wanted = (!rows.is_empty()).then_some(rows);
        let Some(rows) = drawn.refresh(&mut commands, nodes.notice, &theme, wanted) else {
            continue;
        };
        let window = theme.window(Node {
            max_width: percent(72),
            margin: UiRect::top(theme.px(16.0)),
            padding: theme.padding(20.0, 10.0),
            row_gap: theme.px(6.0),
            flex_direction: FlexDirection::Column,
            ..default()
        });
        let mut window = commands.spawn((window, Pickable::IGNORE, ChildOf(nodes.notice)));
        for row in rows {
            window.with_child(theme.label(&row.text, TextRole::Caption, row.color));
        }
    }
}
