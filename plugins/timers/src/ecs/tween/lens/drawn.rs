//! The fields of sprites, text and UI, which a save knows by name.

use std::any::TypeId;

use bevy::prelude::*;

use super::{Missing, NamedField};
use crate::ecs::tween::value::{Value, ValueType};

/// Each is read by `$get` and written by `$set`.
macro_rules! fields {
    ($($constant:ident $name:literal: $type:ident in $component:ty,
        |$it:ident| $get:expr, |$value:ident| $set:expr;)+) => {
        $(pub(crate) static $constant: NamedField = NamedField {
            name: $name,
            value_type: ValueType::$type,
            holder: TypeId::of::<$component>(),
            read: |entity| entity.get::<$component>().map(|$it| Value::$type($get)),
            edit: |world, target, edit| {
                let component = world.get_mut::<$component>(target);
                let $it = component.ok_or_else(Missing::of::<$component>)?.into_inner();
                let mut $value = $get;
                edit(&mut $value);
                $set;
                Ok(())
            },
        };)+

        pub(super) static ALL: &[&NamedField] = &[$(&$constant),+];
    };
}

fields! {
    SPRITE_COLOR "sprite_color": Color in Sprite,
        |sprite| sprite.color, |color| sprite.color = color;
    SPRITE_ALPHA "sprite_alpha": F32 in Sprite,
        |sprite| sprite.color.alpha(), |alpha| sprite.color.set_alpha(alpha);
    TEXT_COLOR "text_color": Color in TextColor,
        |text| text.0, |color| text.0 = color;
    TEXT_ALPHA "text_alpha": F32 in TextColor,
        |text| text.0.alpha(), |alpha| text.0.set_alpha(alpha);
    BACKGROUND_COLOR "background_color": Color in BackgroundColor,
        |background| background.0, |color| background.0 = color;
    UI_WIDTH "ui_width": Val in Node,
        |node| node.width, |width| node.width = width;
    UI_HEIGHT "ui_height": Val in Node,
        |node| node.height, |height| node.height = height;
    UI_OFFSET "ui_offset": Vec2 in UiTransform,
        |ui| pixels(ui.translation), |offset| ui.translation = Val2::px(offset.x, offset.y);
    UI_SCALE "ui_scale": Vec2 in UiTransform,
        |ui| ui.scale, |scale| ui.scale = scale;
    UI_ROTATION "ui_rotation": Rot2 in UiTransform,
        |ui| ui.rotation, |rotation| ui.rotation = rotation;
}

fn pixels(translation: Val2) -> Vec2 {
    let lengths = [translation.x, translation.y];
    Vec2::from_array(lengths.map(|length| match length {
        Val::Px(pixels) => pixels,
        _ => 0.0,
    }))
}
