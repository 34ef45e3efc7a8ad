//! News and errors, along the top of the stage.

use bevy::prelude::*;

use crate::view::{
    dialogue::advance::Pace,
    input::actions::Reader,
    stage::DialogueNodes,
    stage::theme::{Drawn, Look, TextRole},
};
use crate::{ResumePlace, ScriptResumed, ScriptRunner};

/// The log and the inspector have the rest.
const ERRORS_SHOWN: usize = 5;

pub(crate) type DrawnNotice = Drawn<Vec<(String, Color)>>;

pub(crate) fn plugin(app: &mut App) {
    app.add_observer(tell_where_resumed);
}

fn tell_where_resumed(resumed: On<ScriptResumed>, mut stages: Query<&mut Reader>) {
    if let Ok(mut reader) = stages.get_mut(resumed.entity) {
        // Otherwise auto or skip would undo a rollback at once.
        reader.pace = Pace::Manual;
        reader.notice = (resumed.place != ResumePlace::Exact).then(|| resumed.place.to_string());
    }
}

pub(crate) fn draw_notice(
    mut commands: Commands,
    mut stages: Query<(
        &ScriptRunner,
        &Reader,
        &DialogueNodes,
        Ref<Look>,
        &mut DrawnNotice,
    )>,
) {
    for (runner, reader, nodes, look, mut drawn) in &mut stages {
        let errors = (runner.errors().iter().take(ERRORS_SHOWN))
            .map(|error| format!("{}:{}: {}", error.file(), error.line(), error.message()))
            .chain(runner.fault().map(ToString::to_string))
            .map(|error| (error, look.error));
        let news = reader.notice.clone().map(|news| (news, look.text));
        let rows: Vec<_> = errors.chain(news).collect();
        let wanted = (!rows.is_empty()).then_some(rows);
        let Some(rows) = drawn.refresh(&mut commands, nodes.notice, &look, wanted) else {
            continue;
        };
        let window = look.window(Node {
            max_width: percent(72),
            margin: UiRect::top(look.px(16.0)),
            padding: look.padding(20.0, 10.0),
            row_gap: look.px(6.0),
            flex_direction: FlexDirection::Column,
            ..default()
        });
        let mut window = commands.spawn((window, Pickable::IGNORE, ChildOf(nodes.notice)));
        for (text, color) in rows {
            window.with_child(look.label(text, TextRole::Caption, *color));
        }
    }
}
