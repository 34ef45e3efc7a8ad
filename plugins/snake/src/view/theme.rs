//! Colours and style.

use bevy::prelude::*;

use crate::SnakeRules;

/// The look of a [`SnakeView`](crate::SnakeView). Start from a preset and change what you like.
#[derive(Reflect, Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct SnakeTheme {
    /// Whether shapes are rounded, snakes glide and sparks fly. If not, squares jump.
    pub animated: bool,
    /// The board.
    pub ground: Color,
    /// The lines between squares.
    pub grid: Color,
    /// Obstacles, and the edge of a board that does not wrap.
    pub wall: Color,
    /// Laid over the ground on hazards.
    pub hazard: Color,
    /// The food.
    pub food: Color,
    /// Each snake.
    pub snakes: [Color; SnakeRules::MAX_SNAKES],
    /// Behind the HUD and menus.
    pub panel: Color,
    /// Text. Captions and buttons are fainter shades of it.
    pub text: Color,
    /// Headings, and whatever is selected.
    pub accent: Color,
    /// The font of all text.
    pub font: Handle<Font>,
}

impl SnakeTheme {
    /// The default: dark, rounded and animated.
    pub fn dark() -> Self {
        Self {
            animated: true,
            ground: Color::srgb_u8(0x17, 0x1c, 0x26),
            grid: Color::srgb_u8(0x1e, 0x25, 0x32),
            wall: Color::srgb_u8(0x47, 0x52, 0x69),
            hazard: Color::srgba_u8(0xb0, 0x62, 0xd8, 0x18),
            food: Color::srgb_u8(0xef, 0x64, 0x61),
            snakes: [
                Color::srgb_u8(0x5f, 0xd3, 0x8d),
                Color::srgb_u8(0x5a, 0xa9, 0xe6),
                Color::srgb_u8(0xf2, 0xb4, 0x41),
                Color::srgb_u8(0xc0, 0x8c, 0xf0),
                Color::srgb_u8(0x4f, 0xd6, 0xd2),
                Color::srgb_u8(0xf0, 0x8c, 0xc4),
                Color::srgb_u8(0xc4, 0xd6, 0x5a),
                Color::srgb_u8(0xc9, 0xcf, 0xdb),
            ],
            panel: Color::srgb_u8(0x1b, 0x20, 0x2b),
            text: Color::srgb_u8(0xe6, 0xe9, 0xef),
            accent: Color::srgb_u8(0xf2, 0xb4, 0x41),
            font: default(),
        }
    }

    /// As on an old phone: a black worm on white, green food, and no animation.
    pub fn classic() -> Self {
        let mut snakes = Self::dark().snakes.map(|color| color.darker(0.25));
        snakes[0] = Color::BLACK;
        Self {
            animated: false,
            ground: Color::WHITE,
            grid: Color::NONE,
            wall: Color::BLACK,
            hazard: Color::BLACK.with_alpha(0.3),
            food: Color::srgb_u8(0, 0xff, 0),
            snakes,
            panel: Color::WHITE,
            text: Color::BLACK,
            accent: Color::srgb_u8(0xff, 0, 0),
            font: default(),
        }
    }

    /// A shade between the panel, at 0, and the text, at 1.
    pub(super) fn shade(&self, amount: f32) -> Color {
        self.panel
            .to_srgba()
            .mix(&self.text.to_srgba(), amount)
            .into()
    }

    pub(super) fn muted(&self) -> Color {
        self.shade(0.6)
    }
}

impl Default for SnakeTheme {
    fn default() -> Self {
        Self::dark()
    }
}
