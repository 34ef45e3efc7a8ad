//! The theme at the stage's present size, and the nodes that are styled by it.

use bevy::prelude::*;

use crate::StageTheme;

/// The sizes of text, as fractions of [`StageTheme::text_size`].
#[derive(Clone, Copy)]
pub(crate) enum TextRole {
    Heading,
    Dialogue,
    Item,
    Caption,
}

/// The theme at the stage's present size. Whatever is drawn with it is redrawn when it changes.
#[derive(Component, Default, Deref)]
pub(crate) struct ScaledTheme {
    #[deref]
    theme: StageTheme,
    scale: f32,
}

impl ScaledTheme {
    pub fn new(theme: StageTheme, scale: f32) -> Self {
        Self { theme, scale }
    }

    pub fn px(&self, length: f32) -> Val {
        px(length * self.scale)
    }

    pub fn padding(&self, horizontal: f32, vertical: f32) -> UiRect {
        UiRect::axes(self.px(horizontal), self.px(vertical))
    }

    pub fn font(&self, role: TextRole) -> TextFont {
        let proportion = match role {
            TextRole::Heading => 1.35,
            TextRole::Dialogue => 1.0,
            TextRole::Item => 0.88,
            TextRole::Caption => 0.66,
        };
        // Bevy keeps an atlas for each size, so dragging the window's edge must not make hundreds.
        let size = (self.text_size * proportion * self.scale).round().max(1.0);
        TextFont {
            font: self.theme.font.clone(),
            ..TextFont::from_font_size(size)
        }
    }

    pub fn label(&self, text: impl Into<String>, role: TextRole, color: Color) -> LabelBundle {
        (
            Text::new(text),
            self.font(role),
            TextColor(color),
            TextLayout::linebreak(LineBreak::WordOrCharacter),
            Pickable::IGNORE,
        )
    }

    /// `node` as a filled and outlined box.
    pub fn window(&self, node: Node) -> (Node, BackgroundColor, BorderColor) {
        let node = Node {
            border: UiRect::all(px(1)),
            border_radius: BorderRadius::all(self.px(self.corner_radius)),
            ..node
        };
        (
            node,
            BackgroundColor(self.surface),
            BorderColor::all(self.border),
        )
    }
}

type LabelBundle = (Text, TextFont, TextColor, TextLayout, Pickable);
