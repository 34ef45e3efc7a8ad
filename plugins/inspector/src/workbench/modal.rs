//! A dialog that has to be answered before anything else is done.

use bevy_egui::egui::{
    Align, Button, Color32, Context, Event, Id, Key, KeyboardShortcut, LayerId, Layout, Memory,
    Modal, Modifiers, RichText, ScrollArea, Ui, vec2,
};

use crate::theme;

/// Dims the window behind a dialog.
pub(super) const SHADE: Color32 = Color32::from_black_alpha(150);
const WIDTH: f32 = 440.0;
const ENTER: KeyboardShortcut = KeyboardShortcut::new(Modifiers::NONE, Key::Enter);

/// A button of a dialog.
pub(super) struct Choice<T> {
    value: T,
    label: &'static str,
    keys: Option<KeyboardShortcut>,
    loses_work: bool,
}

impl<T> Choice<T> {
    pub fn new(value: T, label: &'static str) -> Self {
        Self {
            value,
            label,
            keys: None,
            loses_work: false,
        }
    }

    pub fn cancel(value: T, label: &'static str) -> Self {
        Self::new(value, label).with_key(Key::Escape)
    }

    /// D alone moves the camera, and a dialog may come up while the user flies about.
    pub fn discard(value: T, label: &'static str) -> Self {
        Self {
            keys: Some(KeyboardShortcut::new(Modifiers::ALT, Key::D)),
            loses_work: true,
            ..Self::new(value, label)
        }
    }

    pub fn with_key(self, key: Key) -> Self {
        let keys = Some(KeyboardShortcut::new(Modifiers::NONE, key));
        Self { keys, ..self }
    }
}

/// Shows the dialog, and returns what is chosen. The last choice is the usual one, for Enter.
pub(super) fn ask<T>(
    context: &Context,
    title: &str,
    choices: impl IntoIterator<Item = Choice<T>, IntoIter: DoubleEndedIterator>,
    body: impl FnOnce(&mut Ui),
) -> Option<T> {
    let frame = theme::frame().inner_margin(18).corner_radius(8);
    let modal = Modal::new(Id::new(title)).frame(frame);
    let shown = modal.backdrop_color(SHADE).show(context, |ui| {
        theme::apply(ui);
        ui.set_width(WIDTH);
        ui.label(RichText::new(title).size(17.0).strong());
        ui.add_space(6.0);
        let height = context.content_rect().height() / 2.0;
        ScrollArea::vertical().max_height(height).show(ui, body);
        ui.add_space(12.0);
        let row = Layout::right_to_left(Align::Center);
        ui.allocate_ui_with_layout(vec2(WIDTH, 28.0), row, |ui| buttons(ui, choices))
            .inner
    });
    if shown.inner.is_some() {
        context.request_repaint();
    }
    shown.inner
}

fn buttons<T>(
    ui: &mut Ui,
    choices: impl IntoIterator<Item = Choice<T>, IntoIter: DoubleEndedIterator>,
) -> Option<T> {
    // Enter is for the button that Tab has reached, if there is one.
    let has_focus = ui.memory(|memory| memory.focused().is_some());
    let mut chosen = None;
    for (index, choice) in choices.into_iter().rev().enumerate() {
        let label = RichText::new(choice.label);
        let button = match index {
            0 => Button::new(label.color(theme::BACKGROUND)).fill(theme::ACCENT),
            _ if choice.loses_work => Button::new(label.color(theme::RED)),
            _ => Button::new(label),
        };
        let mut response = ui.add(button.min_size(vec2(88.0, 28.0)));
        let enter = (index == 0 && !has_focus).then_some(ENTER);
        if let Some(keys) = enter.or(choice.keys) {
            response = response.on_hover_text(ui.ctx().format_shortcut(&keys));
        }
        let mut keys = [enter, choice.keys].into_iter().flatten();
        if response.clicked() || keys.any(|key| take_press(ui, key)) {
            chosen = Some(choice.value);
        }
    }
    chosen
}

/// In a dialog's first frame, the keys are still those that brought it up.
pub(super) fn was_up(context: &Context, layer: LayerId) -> bool {
    context.memory(Memory::top_modal_layer) == Some(layer)
}

/// A key that was already held when the dialog came up does not answer it.
fn take_press(ui: &Ui, wanted: KeyboardShortcut) -> bool {
    let is_press = |event: &mut Event| match *event {
        Event::Key {
            key,
            pressed,
            repeat,
            modifiers,
            ..
        } => {
            pressed && !repeat && key == wanted.logical_key && modifiers.contains(wanted.modifiers)
        }
        _ => false,
    };
    was_up(ui.ctx(), ui.layer_id())
        && ui.input_mut(|it| it.events.extract_if(.., is_press).count() > 0)
}
