//! The named signals: naming them, their list, and the recorder.

mod naming;
mod recorder;
mod row;

use bevy::prelude::*;
use bevy_egui::egui::{ScrollArea, Ui};
use bevy_tickwork_redstone::{Circuit, EditorFile, Recorder, SignalNaming, Signals};

use super::FilePicker;

/// A longer list scrolls by itself, so that what is under it stays in reach. In points.
const LIST_HEIGHT: f32 = 260.0;

/// What the user is typing into a [`signals_panel`].
#[derive(Debug, Default)]
pub struct Typing {
    name: naming::NameField,
    row: Option<row::Entry>,
}

/// The named signals with their values, the field that names more, and the recorder.
pub fn signals_panel(
    InMut(ui): InMut<Ui>,
    mut commands: Commands,
    editor: Single<(&Circuit, &Signals, &SignalNaming, &Recorder, &EditorFile)>,
    mut picker: ResMut<FilePicker>,
    mut typing: Local<Typing>,
) {
    let (circuit, signals, naming, recorder, file) = *editor;
    typing.name.show(ui, naming, &mut commands);
    naming::sources(ui, naming, signals, &mut picker, &mut commands);
    ui.separator();

    if signals.is_empty() {
        ui.weak("Nothing is named yet. A name shows its value here, and gets a waveform.");
    } else {
        let list = ScrollArea::vertical().id_salt("signals");
        list.max_height(LIST_HEIGHT).show(ui, |ui| {
            for (id, signal) in signals.iter() {
                let row = row::Row {
                    id,
                    signal,
                    circuit,
                };
                row.show(ui, &mut typing.row, &mut commands);
            }
        });
    }
    naming::put_back(ui, naming.former(), &mut commands);
    ui.separator();

    let build = file.suggested_path(circuit.rules());
    recorder::show(ui, recorder, &build, &mut picker, &mut commands);
}
