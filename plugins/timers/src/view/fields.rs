//! Ready-made fields of sprites, text and UI.

use std::any::Any;

use bevy::{ecs::component::Mutable, math::TryStableInterpolate, prelude::*};

use crate::{Tween, TweenField, Tweenable, ecs::tween::lens::Missing};

/// # Sprites, text and UI
///
/// These need the feature `view`.
impl Tween {
    /// The target's [`Sprite::color`].
    pub fn sprite_color() -> TweenField<Color> {
        TweenField::named("sprite_color", |world, target, edit| {
            edit(&mut get::<Sprite>(world, target)?.color);
            Ok(())
        })
    }

    /// The opacity of the target's [`Sprite`].
    pub fn sprite_alpha() -> TweenField<f32> {
        TweenField::named("sprite_alpha", |world, target, edit| {
            edit_alpha(&mut get::<Sprite>(world, target)?.color, edit);
            Ok(())
        })
    }

    /// The target's [`TextColor`].
    pub fn text_color() -> TweenField<Color> {
        TweenField::named("text_color", |world, target, edit| {
            edit(&mut get::<TextColor>(world, target)?.0);
            Ok(())
        })
    }

    /// The opacity of the target's [`TextColor`].
    pub fn text_alpha() -> TweenField<f32> {
        TweenField::named("text_alpha", |world, target, edit| {
            edit_alpha(&mut get::<TextColor>(world, target)?.0, edit);
            Ok(())
        })
    }

    /// The target's [`BackgroundColor`].
    pub fn background_color() -> TweenField<Color> {
        TweenField::named("background_color", |world, target, edit| {
            edit(&mut get::<BackgroundColor>(world, target)?.0);
            Ok(())
        })
    }

    /// The target's [`Node::width`]. Both ends should be in the same unit.
    pub fn ui_width() -> TweenField<Val> {
        TweenField::named("ui_width", |world, target, edit| {
            edit(&mut get::<Node>(world, target)?.width);
            Ok(())
        })
    }

    /// The target's [`Node::height`]. Both ends should be in the same unit.
    pub fn ui_height() -> TweenField<Val> {
        TweenField::named("ui_height", |world, target, edit| {
            edit(&mut get::<Node>(world, target)?.height);
            Ok(())
        })
    }

    /// The target's [`UiTransform::translation`] in logical pixels, which moves it without
    /// changing the layout.
    pub fn ui_offset() -> TweenField<Vec2> {
        TweenField::named("ui_offset", |world, target, edit| {
            edit_pixels(&mut get::<UiTransform>(world, target)?.translation, edit);
            Ok(())
        })
    }

    /// The target's [`UiTransform::scale`].
    pub fn ui_scale() -> TweenField<Vec2> {
        TweenField::named("ui_scale", |world, target, edit| {
            edit(&mut get::<UiTransform>(world, target)?.scale);
            Ok(())
        })
    }

    /// The target's [`UiTransform::rotation`].
    pub fn ui_rotation() -> TweenField<Rot2> {
        TweenField::named("ui_rotation", |world, target, edit| {
            edit(&mut get::<UiTransform>(world, target)?.rotation);
            Ok(())
        })
    }
}

impl Tweenable for Val {
    #[inline]
    fn tween_to(&self, end: &Self, t: f32) -> Self {
        // There is no way between different units, so then the value jumps.
        self.try_interpolate_stable(end, t).unwrap_or(*end)
    }
}

fn get<C: Component<Mutability = Mutable>>(
    world: &mut World,
    target: Entity,
) -> Result<&mut C, Missing> {
    world
        .get_mut::<C>(target)
        .map(Mut::into_inner)
        .ok_or_else(Missing::of::<C>)
}

fn edit_alpha(color: &mut Color, edit: impl FnOnce(&mut dyn Any)) {
    let mut alpha = color.alpha();
    edit(&mut alpha);
    color.set_alpha(alpha);
}

fn edit_pixels(translation: &mut Val2, edit: impl FnOnce(&mut dyn Any)) {
    let pixels = |length| match length {
        Val::Px(pixels) => pixels,
        _ => 0.0,
    };
    let mut offset = vec2(pixels(translation.x), pixels(translation.y));
    edit(&mut offset);
    *translation = Val2::px(offset.x, offset.y);
}
