//! Labels and buttons in the examples' colours.

use bevy::{
    picking::hover::Hovered,
    prelude::*,
    ui_widgets::{ActivateOnPress, Button},
};

use crate::palette;

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(PostUpdate, color_buttons);
}

/// Text that lets clicks through to whatever is behind it.
pub fn label(text: &str, size: f32, color: Color) -> impl Bundle + use<> {
    (
        Text::new(text),
        TextFont::from_font_size(size),
        TextColor(color),
        Pickable::IGNORE,
    )
}

/// One of Bevy's buttons, in the shape of `node`. Observe its `Activate` to act on a press.
pub fn button(style: ButtonStyle, node: Node) -> impl Bundle {
    (
        Button,
        ActivateOnPress,
        Hovered::default(),
        Chosen(false),
        style,
        node,
    )
}

/// How a [`button`] is coloured.
#[derive(Component, Debug, Clone, Copy, PartialEq, Eq)]
pub enum ButtonStyle {
    /// Transparent, until it is hovered or chosen.
    Tab,
    /// Outlined, and lighter under the pointer.
    Outlined,
    /// Outlined, and the same under the pointer.
    Card,
}

/// Whether a [`button`] stands for the current choice, which gives it a border in the accent colour.
#[derive(Component, Debug, Clone, Copy, PartialEq, Eq)]
pub struct Chosen(pub bool);

fn color_buttons(
    mut buttons: Query<(
        &ButtonStyle,
        &Chosen,
        &Hovered,
        &mut BackgroundColor,
        &mut BorderColor,
    )>,
) {
    for (style, &Chosen(is_chosen), hovered, mut background, mut border) in &mut buttons {
        let fill = match style {
            ButtonStyle::Tab if is_chosen || hovered.get() => palette::BORDER,
            ButtonStyle::Tab => Color::NONE,
            ButtonStyle::Outlined if hovered.get() => palette::BORDER,
            ButtonStyle::Outlined | ButtonStyle::Card => palette::SURFACE,
        };
        let outline = match style {
            _ if is_chosen => palette::ACCENT,
            ButtonStyle::Tab => Color::NONE,
            ButtonStyle::Outlined | ButtonStyle::Card => palette::BORDER,
        };
        background.set_if_neq(BackgroundColor(fill));
        border.set_if_neq(BorderColor::all(outline));
    }
}
