//! The colours and shapes that the parts of the screen share.

use bevy::prelude::*;
use example_common::palette;

use crate::game::{Side, arena::Gate};

pub const GOLD: Color = Color::srgb_u8(0xff, 0xd8, 0x4a);

pub fn side_color(side: Side) -> Color {
    match side {
        Side::Green => palette::GREEN,
        Side::Blue => palette::BLUE,
    }
}

pub fn gate_color(gate: Gate) -> Color {
    match gate {
        Gate::Orange => Color::srgb_u8(0xf0, 0x8a, 0x2c),
        Gate::Violet => Color::srgb_u8(0xa8, 0x6c, 0xf0),
    }
}

pub fn column() -> Node {
    Node {
        flex_direction: FlexDirection::Column,
        justify_content: JustifyContent::Center,
        row_gap: px(2),
        ..default()
    }
}

/// A raised surface, in the shape of `node`.
pub fn card(node: Node) -> impl Bundle {
    let node = Node {
        padding: UiRect::axes(px(20), px(10)),
        border_radius: BorderRadius::all(px(10)),
        ..node
    };
    (node, BackgroundColor(palette::SURFACE))
}

pub fn shown_if(is_shown: bool) -> Visibility {
    if is_shown {
        Visibility::Inherited
    } else {
        Visibility::Hidden
    }
}

/// Writes the texts under `root`, in order.
pub fn write<const N: usize>(writer: &mut TextUiWriter, root: Entity, texts: [String; N]) {
    for (index, text) in texts.into_iter().enumerate() {
        writer.text(root, index).set_if_neq(text);
    }
}

/// A text of several parts, each with its size and colour, for [`write`].
pub fn spans<const N: usize>(justify: Justify, parts: [(f32, Color); N]) -> impl Bundle {
    let style = |(size, color)| (TextFont::from_font_size(size), TextColor(color));
    let first = style(parts[0]);
    let rest = parts.into_iter().skip(1);
    (
        Text::default(),
        TextLayout::justify(justify),
        first,
        Children::spawn(SpawnIter(
            rest.map(move |it| (TextSpan::default(), style(it))),
        )),
    )
}
