//! The file's questions, unless the app has dialogs of its own. They need no
//! [`EditorHud`](super::EditorHud), as the editor may be out of sight when the window is closed.

use bevy::{
    input::keyboard::{Key, KeyboardInput},
    prelude::*,
};

use super::{
    Action,
    layout::{self, BORDER, MUTED, RED, SURFACE, TEXT},
};
use crate::{
    Answer, Circuit, CustomFileDialogs, EditorFile, FileAction, FileQuestion, Notice,
    RedstoneEditor, editor::input::is_held,
};

/// Dims the window behind the dialog.
const SHADE: Color = Color::srgba_u8(0x08, 0x0a, 0x0e, 0xb8);
/// More would push the buttons out of a small window.
const MAX_DETAILS: usize = 8;

#[derive(Component, PartialEq)]
pub(super) struct Dialog {
    question: FileQuestion,
    /// Why the save that was asked for has failed.
    problem: Option<String>,
}

pub(super) fn show(
    mut commands: Commands,
    mut presses: MessageReader<KeyboardInput>,
    keys: Res<ButtonInput<Key>>,
    editor: Query<(&RedstoneEditor, &EditorFile, &Circuit), Without<CustomFileDialogs>>,
    shown: Query<(Entity, &Dialog)>,
) {
    let editor = editor.single().ok();
    let wanted = editor.and_then(|(editor, file, _)| {
        let question = file.question()?;
        let problem = match editor.notice() {
            Some(Notice::Problem(words)) => Some(words.clone()),
            _ => None,
        };
        Some(Dialog { question, problem })
    });
    if let Ok((entity, dialog)) = shown.single() {
        if wanted.as_ref() == Some(dialog) {
            let answers = presses
                .read()
                .filter_map(|it| answer_for(it, &keys, dialog));
            if let Some(answer) = answers.last() {
                commands.trigger(FileAction::Answer(answer));
            }
            return;
        }
        commands.entity(entity).despawn();
    }
    presses.clear();
    let (Some(dialog), Some((_, file, circuit))) = (wanted, editor) else {
        return;
    };

    let question = &dialog.question;
    let mut lines = vec![paragraph(question.title(), 18.0, TEXT)];
    let details = question.details().iter().take(MAX_DETAILS);
    lines.extend(details.map(|it| paragraph(it, 14.0, TEXT)));
    if let Some(more @ 1..) = question.details().len().checked_sub(MAX_DETAILS) {
        lines.push(paragraph(&format!("And {more} more."), 14.0, TEXT));
    }
    if let Some(problem) = &dialog.problem {
        lines.push(paragraph(problem, 13.0, RED));
    } else if question.answers().contains(&(Answer::Save, "Save")) {
        let copy = file.copy_path(circuit.rules());
        let words = format!("Save writes {}", copy.display());
        lines.push(paragraph(&words, 13.0, MUTED));
    }
    let contents = Children::spawn((SpawnIter(lines.into_iter()), Spawn(buttons(question))));
    commands.spawn((dialog, backdrop(), children![(panel(), contents)]));
}

/// A key that was already held when the question came up does not answer it. Nor does D alone,
/// which moves the camera.
fn answer_for(input: &KeyboardInput, keys: &ButtonInput<Key>, dialog: &Dialog) -> Option<Answer> {
    match &input.logical_key {
        _ if !input.state.is_pressed() || input.repeat => None,
        Key::Enter => Some(dialog.question.answers().last()?.0),
        Key::Escape => Some(Answer::Cancel),
        Key::Character(letter) if letter.eq_ignore_ascii_case("d") => {
            is_held(keys, Key::Alt).then_some(Answer::Discard)
        }
        _ => None,
    }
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

fn buttons(question: &FileQuestion) -> impl Bundle + use<> {
    let usual = question.answers().last().map(|it| it.0);
    let button = move |&(answer, name): &(Answer, &str)| {
        let (label, colour) = match answer {
            Answer::Discard => (format!("{name} (Alt+D)"), RED),
            Answer::Cancel => (format!("{name} (Esc)"), TEXT),
            _ if Some(answer) == usual => (format!("{name} (Enter)"), TEXT),
            _ => (name.to_owned(), TEXT),
        };
        let width = (label.len() as f32 * 8.5 + 16.0).max(100.0);
        (
            layout::button(Action::Answer(answer), width),
            children![layout::label(&label, 14.0, colour)],
        )
    };
    let row = Node {
        justify_content: JustifyContent::End,
        column_gap: px(8),
        margin: UiRect::top(px(12)),
        ..default()
    };
    let buttons: Vec<_> = question.answers().iter().map(button).collect();
    (row, Children::spawn(SpawnIter(buttons.into_iter())))
}
