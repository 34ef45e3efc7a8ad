//! The operations that take one click, as the panel and the menu both offer them.

use bevy_egui::egui::{Button, Ui};
use bevy_tickwork_redstone::{EditorSelection, Heading, SelectionAction};
use egui_phosphor::regular as icon;

use crate::workbench::icon_button::icon_button;

pub(super) struct Operation {
    label: &'static str,
    icon: &'static str,
    keys: &'static str,
    action: SelectionAction,
}

const fn operation(
    label: &'static str,
    icon: &'static str,
    keys: &'static str,
    action: SelectionAction,
) -> Operation {
    Operation {
        label,
        icon,
        keys,
        action,
    }
}

pub(super) static SELECTING: [Operation; 2] = [
    operation("Select all", "", "Ctrl+A", SelectionAction::SelectAll),
    operation("Deselect", "", "Esc", SelectionAction::Clear),
];
pub(super) static CLIPBOARD: [Operation; 4] = [
    operation("Copy", "", "Ctrl+C", SelectionAction::Copy),
    operation("Cut", "", "Ctrl+X", SelectionAction::Cut),
    operation("Paste", "", "Ctrl+V", SelectionAction::StartPaste),
    operation("Delete", "", "Delete", SelectionAction::Delete),
];
pub(super) static PASTING: [Operation; 2] = [
    operation("Place", "", "Enter", SelectionAction::ConfirmPaste),
    operation("Cancel", "", "Esc", SelectionAction::CancelPaste),
];
#[rustfmt::skip]
pub(super) static TURNING: [Operation; 4] = [
    operation("Rotate right", icon::ARROW_CLOCKWISE, "R", SelectionAction::Rotate(1)),
    operation("Rotate left", icon::ARROW_COUNTER_CLOCKWISE, "", SelectionAction::Rotate(-1)),
    operation("Mirror east and west", icon::FLIP_HORIZONTAL, "", SelectionAction::Mirror(Heading::East)),
    operation("Mirror north and south", icon::FLIP_VERTICAL, "", SelectionAction::Mirror(Heading::North)),
];

/// Each way of showing it returns its action when it is clicked.
impl Operation {
    pub fn button(&self, ui: &mut Ui, state: &EditorSelection) -> Option<SelectionAction> {
        let button = ui.add_enabled(self.is_possible(state), Button::new(self.label));
        self.action_if(button.on_hover_text(self.keys).clicked())
    }

    pub fn icon_button(&self, ui: &mut Ui, state: &EditorSelection) -> Option<SelectionAction> {
        self.action_if(icon_button(ui, self.icon, self.label, self.is_possible(state)).clicked())
    }

    pub fn menu_item(&self, ui: &mut Ui, state: &EditorSelection) -> Option<SelectionAction> {
        let mut item = Button::new(self.label);
        if !self.keys.is_empty() {
            item = item.shortcut_text(self.keys);
        }
        self.action_if(ui.add_enabled(self.is_possible(state), item).clicked())
    }

    fn action_if(&self, is_clicked: bool) -> Option<SelectionAction> {
        is_clicked.then(|| self.action.clone())
    }

    fn is_possible(&self, state: &EditorSelection) -> bool {
        use SelectionAction::{CancelPaste, ConfirmPaste, Mirror, Rotate, SelectAll, StartPaste};

        match self.action {
            SelectAll => true,
            StartPaste => state.clipboard().is_some(),
            ConfirmPaste | CancelPaste | Rotate(_) | Mirror(_) if state.is_pasting() => true,
            _ => state.region().is_some(),
        }
    }
}
