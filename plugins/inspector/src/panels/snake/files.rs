//! Saves and loads games and replays.

use std::path::Path;

use bevy::prelude::*;
use bevy_egui::egui::{Button, TextEdit, Ui};
use bevy_tickwork_core::{SaveError, SaveFile};
use bevy_tickwork_snake::{Replay, SnakeSave, prelude::*};

pub(super) struct Files {
    game: String,
    replay: String,
    outcome: Result<String, String>,
}

impl Default for Files {
    fn default() -> Self {
        Self {
            game: "snake-game.ron".into(),
            replay: "snake-replay.ron".into(),
            outcome: Ok(String::new()),
        }
    }
}

pub(super) fn save_and_load(
    InMut(ui): InMut<Ui>,
    mut commands: Commands,
    session: Option<Res<SnakeSession>>,
    mut files: Local<Files>,
) {
    let session = session.as_deref();
    let game = file_row(
        ui,
        &mut files.game,
        ["Save game", "Load"],
        session.map(|session| |path: &Path| session.save().save(path)),
        |save: SnakeSave| commands.trigger(SnakeCommand::Load(save.into())),
    );
    let replay = file_row(
        ui,
        &mut files.replay,
        ["Save replay", "Watch"],
        session.map(|session| |path: &Path| session.replay().save(path)),
        |replay: Replay| commands.trigger(SnakeCommand::Watch(replay.into())),
    );
    if let Some(outcome) = game.or(replay) {
        files.outcome = outcome;
    }
    match &files.outcome {
        Ok(message) => ui.weak(message),
        Err(message) => ui.colored_label(ui.visuals().error_fg_color, message),
    };
}

/// A path with its two buttons. Gives the outcome if one was clicked.
fn file_row<T: SaveFile>(
    ui: &mut Ui,
    path: &mut String,
    [save_label, load_label]: [&str; 2],
    save: Option<impl FnOnce(&Path) -> Result<(), SaveError>>,
    on_load: impl FnOnce(T),
) -> Option<Result<String, String>> {
    let row = ui.horizontal(|ui| {
        ui.add(TextEdit::singleline(path).desired_width(150.0));
        let wants_save = ui
            .add_enabled(save.is_some(), Button::new(save_label))
            .clicked();
        (wants_save, ui.button(load_label).clicked())
    });
    let path = Path::new(path.trim());
    let (wants_save, wants_load) = row.inner;
    let (verb, result) = if wants_save {
        ("Saved", save?(path))
    } else if wants_load {
        ("Read", T::load(path).map(on_load))
    } else {
        return None;
    };
    let path = path.display();
    Some(match result {
        Ok(()) => Ok(format!("{verb} {path}")),
        Err(error) => Err(format!("{path}: {error}")),
    })
}
