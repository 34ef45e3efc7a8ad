//! The widgets for a block's direction, delay and the like.

use bevy_egui::egui::{Align, Checkbox, ComboBox, Layout, Response, Slider, Ui, vec2};
use bevy_tickwork_redstone::{Adjustment, BlockProperty};

use super::Changes;

const NAME_WIDTH: f32 = 48.0;
/// A property with more values has a slider or a menu.
const MAX_BUTTONS: usize = 6;
/// From the lowest note of a note block.
const NOTES: [&str; 12] = [
    "F#", "G", "G#", "A", "A#", "B", "C", "C#", "D", "D#", "E", "F",
];

pub(super) fn show(ui: &mut Ui, properties: &[BlockProperty], changes: &mut Changes) {
    if !properties.is_empty() {
        ui.separator();
    }
    for property in properties {
        let name = property.name.replace('_', " ");
        let row = ui.horizontal(|ui| {
            if let Ok(mut is_on) = property.value.parse::<bool>() {
                let checkbox = ui.add(Checkbox::new(&mut is_on, name));
                return checkbox.changed().then(|| (checkbox, is_on.to_string()));
            }
            let size = vec2(NAME_WIDTH, ui.spacing().interact_size.y);
            let label =
                ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), |ui| {
                    ui.set_min_size(size);
                    ui.weak(name)
                });
            match property.choices.first().map(|it| it.parse()) {
                _ if property.choices.len() <= MAX_BUTTONS => buttons(ui, property),
                Some(Ok(lowest)) => slider(ui, property, lowest, &label.inner),
                _ => menu(ui, property),
            }
        });
        if let Some((widget, value)) = row.inner {
            changes.send(&widget, Adjustment::Property(property.name, value));
        }
    }
}

/// The widget that has changed, and the value that it has now.
type Change = Option<(Response, String)>;

fn buttons(ui: &mut Ui, property: &BlockProperty) -> Change {
    let row = ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 1.0;
        if property.choices.len() == MAX_BUTTONS {
            ui.spacing_mut().button_padding.x = 4.0;
        }
        choices(ui, property)
    });
    row.inner
}

fn menu(ui: &mut Ui, property: &BlockProperty) -> Change {
    let menu =
        ComboBox::from_id_salt(property.name).selected_text(property.value.replace('_', " "));
    menu.show_ui(ui, |ui| choices(ui, property)).inner?
}

fn choices(ui: &mut Ui, property: &BlockProperty) -> Change {
    let mut change = None;
    for value in &property.choices {
        let button = ui.selectable_label(*value == property.value, value.replace('_', " "));
        if button.clicked() {
            change = Some((button, value.clone()));
        }
    }
    change
}

fn slider(ui: &mut Ui, property: &BlockProperty, lowest: usize, label: &Response) -> Change {
    let mut value = property.value.parse().unwrap_or(lowest);
    ui.spacing_mut().slider_width = (ui.available_width() - 56.0).max(40.0);
    let slider = Slider::new(&mut value, lowest..=lowest + property.choices.len() - 1);
    let slider = slider
        .show_value(false)
        .smart_aim(false)
        .trailing_fill(true);
    let slider = ui.add(slider).labelled_by(label.id);
    ui.label(match property.name {
        "note" => format!("{value}  {}", NOTES[value % NOTES.len()]),
        _ => value.to_string(),
    });
    slider.changed().then(|| (slider, value.to_string()))
}
