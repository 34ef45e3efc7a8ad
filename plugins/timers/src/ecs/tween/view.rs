//! Ready-made fields of sprites, text and UI.

use std::any::{Any, type_name};

use bevy::{ecs::component::Mutable, prelude::*};

use super::{
    Tween, TweenField,
    place::{Edit, Field, FieldId, Missing},
};

/// # Sprites, text and UI
///
/// These need the feature `view`.
impl Tween {
    /// The target's [`Sprite::color`].
    pub fn sprite_color() -> TweenField<Color> {
        TweenField::new(Field::View(ViewField::SpriteColor))
    }

    /// The opacity of the target's [`Sprite`].
    pub fn sprite_alpha() -> TweenField<f32> {
        TweenField::new(Field::View(ViewField::SpriteAlpha))
    }

    /// The target's [`TextColor`].
    pub fn text_color() -> TweenField<Color> {
        TweenField::new(Field::View(ViewField::TextColor))
    }

    /// The opacity of the target's [`TextColor`].
    pub fn text_alpha() -> TweenField<f32> {
        TweenField::new(Field::View(ViewField::TextAlpha))
    }

    /// The target's [`BackgroundColor`].
    pub fn background_color() -> TweenField<Color> {
        TweenField::new(Field::View(ViewField::BackgroundColor))
    }

    /// The target's [`Node::width`]. Both ends should be in the same unit.
    pub fn ui_width() -> TweenField<Val> {
        TweenField::new(Field::View(ViewField::UiWidth))
    }

    /// The target's [`Node::height`]. Both ends should be in the same unit.
    pub fn ui_height() -> TweenField<Val> {
        TweenField::new(Field::View(ViewField::UiHeight))
    }

    /// The target's [`UiTransform::translation`] in logical pixels, which moves it without
    /// changing the layout.
    pub fn ui_offset() -> TweenField<Vec2> {
        TweenField::new(Field::View(ViewField::UiOffset))
    }

    /// The target's [`UiTransform::scale`].
    pub fn ui_scale() -> TweenField<Vec2> {
        TweenField::new(Field::View(ViewField::UiScale))
    }

    /// The target's [`UiTransform::rotation`].
    pub fn ui_rotation() -> TweenField<Rot2> {
        TweenField::new(Field::View(ViewField::UiRotation))
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum ViewField {
    SpriteColor,
    SpriteAlpha,
    TextColor,
    TextAlpha,
    BackgroundColor,
    UiWidth,
    UiHeight,
    UiOffset,
    UiScale,
    UiRotation,
}

impl ViewField {
    pub(super) fn lend(self, world: &mut World, target: Entity, edit: Edit) -> Result<(), Missing> {
        let mut edit = |value: &mut dyn Any| edit(value, FieldId::View(self));
        match self {
            Self::SpriteColor => edit(&mut get::<Sprite>(world, target)?.color),
            Self::SpriteAlpha => lend_alpha(&mut get::<Sprite>(world, target)?.color, edit),
            Self::TextColor => edit(&mut get::<TextColor>(world, target)?.0),
            Self::TextAlpha => lend_alpha(&mut get::<TextColor>(world, target)?.0, edit),
            Self::BackgroundColor => edit(&mut get::<BackgroundColor>(world, target)?.0),
            Self::UiWidth => edit(&mut get::<Node>(world, target)?.width),
            Self::UiHeight => edit(&mut get::<Node>(world, target)?.height),
            Self::UiOffset => {
                lend_pixels(&mut get::<UiTransform>(world, target)?.translation, edit);
            }
            Self::UiScale => edit(&mut get::<UiTransform>(world, target)?.scale),
            Self::UiRotation => edit(&mut get::<UiTransform>(world, target)?.rotation),
        }
        Ok(())
    }
}

fn get<C: Component<Mutability = Mutable>>(
    world: &mut World,
    target: Entity,
) -> Result<&mut C, Missing> {
    world
        .get_mut::<C>(target)
        .map(Mut::into_inner)
        .ok_or_else(type_name::<C>)
}

fn lend_alpha(color: &mut Color, edit: impl FnOnce(&mut dyn Any)) {
    let mut alpha = color.alpha();
    edit(&mut alpha);
    color.set_alpha(alpha);
}

fn lend_pixels(translation: &mut Val2, edit: impl FnOnce(&mut dyn Any)) {
    let pixels = |length| match length {
        Val::Px(pixels) => pixels,
        _ => 0.0,
    };
    let mut offset = vec2(pixels(translation.x), pixels(translation.y));
    edit(&mut offset);
    *translation = Val2::px(offset.x, offset.y);
}
