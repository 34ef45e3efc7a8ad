//! Ready-made fields of sprites, text and UI.

use bevy::{math::TryStableInterpolate, prelude::*};

use crate::{Tween, TweenField, Tweenable, ecs::tween::lens::drawn};

/// # Sprites, text and UI
///
/// These need the feature `view`.
impl Tween {
    /// The target's [`Sprite::color`].
    pub fn sprite_color() -> TweenField<Color> {
        TweenField::named(&drawn::SPRITE_COLOR)
    }

    /// The opacity of the target's [`Sprite`].
    pub fn sprite_alpha() -> TweenField<f32> {
        TweenField::named(&drawn::SPRITE_ALPHA)
    }

    /// The target's [`TextColor`].
    pub fn text_color() -> TweenField<Color> {
        TweenField::named(&drawn::TEXT_COLOR)
    }

    /// The opacity of the target's [`TextColor`].
    pub fn text_alpha() -> TweenField<f32> {
        TweenField::named(&drawn::TEXT_ALPHA)
    }

    /// The target's [`BackgroundColor`].
    pub fn background_color() -> TweenField<Color> {
        TweenField::named(&drawn::BACKGROUND_COLOR)
    }

    /// The target's [`Node::width`]. Both ends should be in the same unit.
    pub fn ui_width() -> TweenField<Val> {
        TweenField::named(&drawn::UI_WIDTH)
    }

    /// The target's [`Node::height`]. Both ends should be in the same unit.
    pub fn ui_height() -> TweenField<Val> {
        TweenField::named(&drawn::UI_HEIGHT)
    }

    /// The target's [`UiTransform::translation`] in logical pixels, which moves it without
    /// changing the layout.
    pub fn ui_offset() -> TweenField<Vec2> {
        TweenField::named(&drawn::UI_OFFSET)
    }

    /// The target's [`UiTransform::scale`].
    pub fn ui_scale() -> TweenField<Vec2> {
        TweenField::named(&drawn::UI_SCALE)
    }

    /// The target's [`UiTransform::rotation`].
    pub fn ui_rotation() -> TweenField<Rot2> {
        TweenField::named(&drawn::UI_ROTATION)
    }
}

impl Tweenable for Val {
    #[inline]
    fn tween_to(&self, end: &Self, t: f32) -> Self {
        // There is no way between different units, so then the value jumps.
        self.try_interpolate_stable(end, t).unwrap_or(*end)
    }
}
