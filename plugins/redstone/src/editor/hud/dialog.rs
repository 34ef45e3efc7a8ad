//! The question about unsaved changes. It needs no [`EditorHud`](super::EditorHud), as the editor
//! may be out of sight when the window is closed.

use bevy::prelude::*;

use super::{
    Action,
    layout::{self, BORDER, MUTED, RED, SURFACE, TEXT},
    name,
};
use crate::{
    Circuit, OpenBuild,
    editor::{Notice, RedstoneEditor, files::Answer, unsaved::Request},
};

/// Dims the window behind the dialog.
const SHADE: Color = Color::srgba_u8(0x08, 0x0a, 0x0e, 0xb8);

#[derive(Component, PartialEq)]
pub(super) struct Dialog {
    request: Request,
    /// Why the save that was asked for has failed.
    problem: Option<String>,
}

pub(super) fn show(
    mut commands: Commands,
    editor: Query<(&RedstoneEditor, &Circuit, Option<&OpenBuild>)>,
    shown: Query<(Entity, &Dialog)>,
) {
    let editor = editor.single().ok();
    let wanted = editor.and_then(|(editor, ..)| {
        let request = editor.question?.request;
        let problem = match &editor.notice {
            Some(Notice::Problem(words)) => Some(words.clone()),
            _ => None,
        };
        Some(Dialog { request, problem })
    });
    if let Ok((entity, dialog)) = shown.single() {
        if wanted.as_ref() == Some(dialog) {
            return;
        }
        commands.entity(entity).despawn();
    }
    let (Some(dialog), Some((editor, circuit, open))) = (wanted, editor) else {
        return;
    };

    let next = open.and_then(|open| open.path()?.file_name());
    let threat = match (dialog.request, next) {
        (Request::Close { .. }, _) => "Closing the window".to_owned(),
        (Request::Open, Some(next)) => format!("Opening {}", next.display()),
        (Request::Open, None) => "Opening another build".to_owned(),
    };
    let question = format!("Save the changes to {}?", name(editor));
    let target = editor.saving.next_target(circuit.rules());
    let (detail, tint) = match &dialog.problem {
        Some(problem) => (problem.clone(), RED),
        None => (format!("Save writes {}", target.display()), MUTED),
    };
    let panel = (
        panel(),
        children![
            paragraph(&question, 18.0, TEXT),
            paragraph(&format!("{threat} would lose them."), 14.0, TEXT),
            paragraph(&detail, 13.0, tint),
            buttons(),
        ],
    );
    commands.spawn((dialog, backdrop(), children![panel]));
}

fn backdrop() -> impl Bundle {
    let node = Node {
        position_type: PositionType::Absolute,
        width: percent(100),
        height: percent(100),
        align_items: AlignItems::Center,
        justify_content: JustifyContent::Center,
        ..default()
    };
    (node, BackgroundColor(SHADE), GlobalZIndex(i32::MAX))
}

fn panel() -> impl Bundle {
    let node = Node {
        width: px(460),
        max_width: percent(100),
        flex_direction: FlexDirection::Column,
        row_gap: px(8),
        padding: UiRect::all(px(20)),
        border: UiRect::all(px(1)),
        border_radius: BorderRadius::all(px(8)),
        ..default()
    };
    (node, BackgroundColor(SURFACE), BorderColor::all(BORDER))
}

/// A path has no blanks to wrap at.
fn paragraph(text: &str, size: f32, colour: Color) -> impl Bundle + use<> {
    (
        layout::label(text, size, colour),
        TextLayout::linebreak(LineBreak::WordOrCharacter),
    )
}

fn buttons() -> impl Bundle {
    let button = |answer, name, colour| {
        (
            layout::button(Action::Answer(answer), 124.0),
            children![layout::label(name, 14.0, colour)],
        )
    };
    let row = Node {
        justify_content: JustifyContent::End,
        column_gap: px(8),
        margin: UiRect::top(px(12)),
        ..default()
    };
    (
        row,
        children![
            button(Answer::Discard, "Discard (D)", RED),
            button(Answer::Cancel, "Cancel (Esc)", TEXT),
            button(Answer::Save, "Save (Enter)", TEXT),
        ],
    )
}
