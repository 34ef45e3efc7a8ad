//! A runner's variables, each with an editor for its type.

use bevy::prelude::*;
use bevy_egui::egui::{DragValue, Grid, TextEdit, Ui};
use bevy_tickwork_script::{ScriptValue, ScriptVariables};

/// With more variables than this, a filter is offered.
const MAX_UNFILTERED: usize = 8;
const MAX_ROWS: usize = 200;

pub(super) fn show(ui: &mut Ui, variables: &mut Mut<ScriptVariables>, filter: &mut String) {
    if variables.iter().count() > MAX_UNFILTERED || !filter.is_empty() {
        ui.add(TextEdit::singleline(filter).hint_text("Filter"));
    }
    let wanted = filter.trim().to_lowercase();
    let mut rows: Vec<_> = variables
        .iter()
        .filter(|(name, _)| name.to_lowercase().contains(&wanted))
        .collect();
    rows.sort_unstable_by_key(|&(name, _)| name);
    if rows.is_empty() {
        ui.weak("None");
    }

    let mut edit = None;
    Grid::new("variables").num_columns(2).show(ui, |ui| {
        for &(name, value) in rows.iter().take(MAX_ROWS) {
            ui.monospace(name);
            if let Some(value) = ui.push_id(name, |ui| edit_value(ui, value)).inner {
                edit = Some((name.to_owned(), value));
            }
            ui.end_row();
        }
    });
    if rows.len() > MAX_ROWS {
        ui.weak(format!("and {} more", rows.len() - MAX_ROWS));
    }
    if let Some((name, value)) = edit {
        variables.set(&name, value);
    }
}

/// Returns the new value, if the user changed it.
fn edit_value(ui: &mut Ui, value: &ScriptValue) -> Option<ScriptValue> {
    match *value {
        ScriptValue::Number(mut number) => {
            // Dragging a count should not leave it at 2.37.
            let decimals = if number.fract() == 0.0 { 0 } else { 6 };
            let editor = DragValue::new(&mut number).speed(0.1);
            let changed = ui.add(editor.max_decimals(decimals)).changed();
            changed.then(|| number.into())
        }
        ScriptValue::Bool(mut is_set) => {
            let changed = ui.checkbox(&mut is_set, value.to_string()).changed();
            changed.then(|| is_set.into())
        }
        _ => {
            let mut text = value.to_string();
            let changed = ui.text_edit_singleline(&mut text).changed();
            changed.then(|| text.as_str().into())
        }
    }
}
