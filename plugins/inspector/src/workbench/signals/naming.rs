//! The ways to name signals.

use bevy::prelude::*;
use bevy_egui::egui::{
    Button, Key, Label, RichText, ScrollArea, TextEdit, Ui, WidgetInfo, WidgetType, vec2,
};
use bevy_tickwork_redstone::{Signal, SignalAction, SignalNaming, Signals};
use egui_phosphor::regular as icon;

use crate::workbench::{FileKind, FilePicker};

pub(super) const SCENARIOS: FileKind = FileKind::new("Scenarios", &["scenario"]);
const BUTTON_WIDTH: f32 = 66.0;
const MENU_HEIGHT: f32 = 240.0;

#[derive(Debug, Default)]
pub(super) struct NameField {
    text: String,
    /// What a sign last put into it.
    suggested: String,
}

impl NameField {
    pub fn show(&mut self, ui: &mut Ui, naming: &SignalNaming, commands: &mut Commands) {
        let suggestion = naming.suggestion().unwrap_or_default();
        if suggestion != self.suggested {
            if self.text.is_empty() || self.text == self.suggested {
                suggestion.clone_into(&mut self.text);
            }
            suggestion.clone_into(&mut self.suggested);
        }
        ui.horizontal(|ui| {
            let width = ui.available_width() - BUTTON_WIDTH - ui.spacing().item_spacing.x;
            let field = TextEdit::singleline(&mut self.text)
                .hint_text("A name, such as sum")
                .char_limit(Signal::MAX_NAME);
            let field = ui.add_sized(vec2(width, 20.0), field);
            field.widget_info(|| WidgetInfo::labeled(WidgetType::TextEdit, true, "New name"));
            let field = field.on_hover_text("For buses that alternate in one row, type: a, b");
            let is_entered = field.lost_focus() && ui.input(|it| it.key_pressed(Key::Enter));

            let button = Button::new((icon::TAG, "Name")).min_size(vec2(BUTTON_WIDTH, 20.0));
            let button = ui.add_enabled(naming.corners().is_some(), button);
            let button = button.on_hover_text("Name the selection or the picked block (/name)");
            if is_entered || button.clicked() {
                commands.trigger(SignalAction::Name(self.text.clone()));
                // What could not be named may only need another corner.
                if naming.parts().is_some() {
                    self.text.clear();
                }
            }
        });
        // On one line, so that the rows below stay where they are.
        ui.add(Label::new(RichText::new(describe_target(naming)).weak()).truncate());
    }
}

fn describe_target(naming: &SignalNaming) -> String {
    let Some(parts) = naming.parts() else {
        return "Pick a component, or select a row.".to_owned();
    };
    match parts.cells() {
        [only] => format!("{parts} at {only}"),
        cells if cells.len() > Signal::MAX_WIDTH => {
            format!("{parts}, of which one bus can have {}", Signal::MAX_WIDTH)
        }
        cells => format!("{parts}, the lowest bit at {}", cells[0]),
    }
}

/// The buttons that name many at once.
pub(super) fn sources(
    ui: &mut Ui,
    naming: &SignalNaming,
    signals: &Signals,
    picker: &mut FilePicker,
    commands: &mut Commands,
) {
    ui.horizontal(|ui| {
        let hint = "Name all that signs name. Signs such as a0 to a7 make a bus (/signs)";
        let signs = ui.button((icon::SIGNPOST, "From signs"));
        if signs.on_hover_text(hint).clicked() {
            commands.trigger(SignalAction::NameFromSigns);
        }
        let scenario = ui.button((icon::FILE_TEXT, "From scenario…"));
        if scenario.on_hover_text("Take a scenario's ports").clicked() {
            picker.open("Take ports from", &[SCENARIOS], |path, commands| {
                commands.trigger(SignalAction::NameFromScenario(path));
            });
        }
        let tags = ui.selectable_label(naming.shows_tags(), icon::EYE);
        tags.widget_info(|| {
            WidgetInfo::selected(WidgetType::Button, true, naming.shows_tags(), "Tags")
        });
        if tags.on_hover_text("Show the names in the scene").clicked() {
            commands.trigger(SignalAction::ToggleTags);
        }
    });
    if let Some(path) = naming.scenario().filter(|_| signals.is_empty()) {
        let name = path.file_name().unwrap_or_default().display();
        let offer = Button::selectable(true, format!("Take the ports of {name}")).truncate();
        if ui
            .add(offer)
            .on_hover_text(path.display().to_string())
            .clicked()
        {
            commands.trigger(SignalAction::NameFromScenario(path.to_owned()));
        }
    }
}

/// The menu of the names that were removed or given to other cells, if there are any.
pub(super) fn put_back(ui: &mut Ui, former: &[Signal], commands: &mut Commands) {
    if former.is_empty() {
        return;
    }
    let menu = ui.menu_button("Put back", |ui| {
        ScrollArea::vertical()
            .max_height(MENU_HEIGHT)
            .show(ui, |ui| {
                for signal in former.iter().rev() {
                    let (name, lowest) = (signal.name(), signal.cells()[0]);
                    let label = match signal.width() {
                        1 => format!("{name}, at {lowest}"),
                        bits => format!("{name}, {bits} bits from {lowest}"),
                    };
                    if ui.button(label).clicked() {
                        commands.trigger(SignalAction::Add(signal.clone()));
                    }
                }
            });
    });
    menu.response
        .on_hover_text("A name that was removed, or given to other cells");
}
