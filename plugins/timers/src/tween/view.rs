//! Ready-made fields of sprites, text and UI.

use bevy::prelude::*;

use super::{Tween, TweenField};

/// # Sprites, text and UI
///
/// These need the feature `view`.
impl Tween {
    /// The target's [`Sprite::color`].
    pub fn sprite_color() -> TweenField<Color> {
        Self::component(|sprite: &mut Sprite| &mut sprite.color)
    }

    /// The opacity of the target's [`Sprite`].
    pub fn sprite_alpha() -> TweenField<f32> {
        Self::property(
            |sprite: &Sprite| sprite.color.alpha(),
            |sprite, alpha| sprite.color.set_alpha(alpha),
        )
    }

    /// The target's [`TextColor`].
    pub fn text_color() -> TweenField<Color> {
        Self::component(|color: &mut TextColor| &mut color.0)
    }

    /// The opacity of the target's [`TextColor`].
    pub fn text_alpha() -> TweenField<f32> {
        Self::property(
            |color: &TextColor| color.alpha(),
            |color, alpha| color.set_alpha(alpha),
        )
    }

    /// The target's [`BackgroundColor`].
    pub fn background_color() -> TweenField<Color> {
        Self::component(|color: &mut BackgroundColor| &mut color.0)
    }

    /// The target's [`Node::width`]. Both ends should be in the same unit.
    pub fn ui_width() -> TweenField<Val> {
        Self::component(|node: &mut Node| &mut node.width)
    }

    /// The target's [`Node::height`]. Both ends should be in the same unit.
    pub fn ui_height() -> TweenField<Val> {
        Self::component(|node: &mut Node| &mut node.height)
    }

    /// The target's [`UiTransform::translation`] in logical pixels, which moves it without
    /// changing the layout.
    pub fn ui_offset() -> TweenField<Vec2> {
        let pixels = |length| {
            if let Val::Px(pixels) = length {
                pixels
            } else {
                0.0
            }
        };
        Self::property(
            move |ui: &UiTransform| vec2(pixels(ui.translation.x), pixels(ui.translation.y)),
            |ui, offset| ui.translation = Val2::px(offset.x, offset.y),
        )
    }

    /// The target's [`UiTransform::scale`].
    pub fn ui_scale() -> TweenField<Vec2> {
        Self::component(|ui: &mut UiTransform| &mut ui.scale)
    }

    /// The target's [`UiTransform::rotation`].
    pub fn ui_rotation() -> TweenField<Rot2> {
        Self::component(|ui: &mut UiTransform| &mut ui.rotation)
    }
}
