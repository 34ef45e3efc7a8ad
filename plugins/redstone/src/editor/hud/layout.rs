//! The nodes of the editor's UI.

use bevy::prelude::*;

use super::{Action, ActionButton, EditorHud, Line, ProgressBar, SlotPanel};
use crate::editor::PALETTE;

pub(super) const SURFACE: Color = Color::srgb_u8(0x1b, 0x20, 0x2b);
pub(super) const BORDER: Color = Color::srgb_u8(0x2c, 0x34, 0x44);
pub(super) const MUTED: Color = Color::srgb_u8(0xa9, 0xb1, 0xc2);
pub(super) const ACCENT: Color = Color::srgb_u8(0xf2, 0xb4, 0x41);
pub(super) const GREEN: Color = Color::srgb_u8(0x5f, 0xd3, 0x8d);
pub(super) const RED: Color = Color::srgb_u8(0xef, 0x64, 0x61);
pub(super) const TEXT: Color = Color::srgb_u8(0xe6, 0xe9, 0xef);
/// Behind text that lies over the scene.
const BACKING: Color = Color::srgba_u8(0x12, 0x15, 0x1c, 0xe0);

const BUTTON_HEIGHT: f32 = 32.0;
const SLOT_WIDTH: f32 = 32.0;
const HAND_WIDTH: f32 = 44.0;
const GAP: f32 = 2.0;

pub(super) fn root() -> Node {
    Node {
        width: percent(100),
        height: percent(100),
        flex_direction: FlexDirection::Column,
        padding: UiRect::all(px(8)),
        row_gap: px(4),
        ..default()
    }
}

pub(super) fn spawn(
    added: On<Add, EditorHud>,
    mut commands: Commands,
    mut images: ResMut<Assets<Image>>,
) {
    let slots: Vec<_> = PALETTE
        .iter()
        .enumerate()
        .map(|(index, slot)| {
            let icon = images.add(slot.block().icon());
            (
                button(Action::Hold(Some(index)), SLOT_WIDTH),
                children![picture(icon)],
            )
        })
        .collect();
    let hand = (
        button(Action::Hold(None), HAND_WIDTH),
        children![label("Use", 14.0, TEXT)],
    );

    commands.entity(added.entity).with_children(|hud| {
        hud.spawn(progress_bar());
        hud.spawn((
            row(JustifyContent::SpaceBetween),
            children![heading(), toolbar()],
        ));
        hud.spawn(banner(
            Line::Warnings,
            13.0,
            ACCENT,
            AlignSelf::Start,
            px(0),
        ));
        hud.spawn(slot_panel());
        hud.spawn(banner(
            Line::Status,
            14.0,
            MUTED,
            AlignSelf::Center,
            Val::Auto,
        ));
        hud.spawn((
            palette(),
            Children::spawn((Spawn(hand), SpawnIter(slots.into_iter()))),
        ));
    });
}

fn progress_bar() -> impl Bundle {
    let node = Node {
        position_type: PositionType::Absolute,
        left: px(0),
        top: px(0),
        height: px(3),
        ..default()
    };
    (ProgressBar, node, BackgroundColor(ACCENT))
}

fn heading() -> impl Bundle {
    (
        with_backing(Node {
            flex_direction: FlexDirection::Column,
            ..default()
        }),
        Pickable::IGNORE,
        children![
            (Line::Title, label("", 17.0, TEXT)),
            (Line::Summary, label("", 13.0, MUTED)),
        ],
    )
}

/// In two rows, or more in a narrow window.
fn palette() -> impl Bundle {
    let slots_in_row = PALETTE.len().div_ceil(2) as f32;
    let node = Node {
        align_self: AlignSelf::Center,
        width: percent(100),
        max_width: px(HAND_WIDTH + slots_in_row * (SLOT_WIDTH + GAP)),
        ..wrapping(JustifyContent::End)
    };
    (node, Pickable::IGNORE)
}

fn slot_panel() -> impl Bundle {
    let node = Node {
        display: Display::None,
        flex_direction: FlexDirection::Column,
        align_self: AlignSelf::Start,
        row_gap: px(2),
        ..default()
    };
    (SlotPanel, with_backing(node))
}

fn toolbar() -> impl Bundle {
    let named = |action, name, width| (button(action, width), children![label(name, 14.0, TEXT)]);
    let layer = Node {
        width: px(84),
        height: px(BUTTON_HEIGHT),
        align_items: AlignItems::Center,
        justify_content: JustifyContent::Center,
        ..default()
    };
    (
        row(JustifyContent::End),
        children![
            named(Action::Layer(-1), "-", 28.0),
            (layer, children![(Line::Layer, label("", 13.0, MUTED))]),
            named(Action::Layer(1), "+", 28.0),
            named(Action::Frame, "Fit", 40.0),
            (
                button(Action::Pause, 56.0),
                children![(Line::Pause, label("", 14.0, TEXT))]
            ),
            named(Action::Step, "Step", 48.0),
            named(Action::Undo, "Undo", 48.0),
            named(Action::Redo, "Redo", 48.0),
            named(Action::Save, "Save", 48.0),
        ],
    )
}

fn banner(line: Line, size: f32, colour: Color, align_self: AlignSelf, above: Val) -> impl Bundle {
    let node = Node {
        align_self,
        margin: UiRect::top(above),
        max_width: percent(100),
        ..default()
    };
    (line, label("", size, colour), with_backing(node))
}

fn with_backing(node: Node) -> impl Bundle {
    let node = Node {
        padding: UiRect::axes(px(6), px(2)),
        border_radius: BorderRadius::all(px(4)),
        ..node
    };
    (node, BackgroundColor(BACKING))
}

fn row(justify_content: JustifyContent) -> impl Bundle {
    (wrapping(justify_content), Pickable::IGNORE)
}

fn wrapping(justify_content: JustifyContent) -> Node {
    Node {
        justify_content,
        align_items: AlignItems::Start,
        flex_wrap: FlexWrap::Wrap,
        column_gap: px(GAP),
        row_gap: px(GAP),
        ..default()
    }
}

pub(super) fn button(action: Action, width: f32) -> impl Bundle {
    (ActionButton::new(action), frame(width, BUTTON_HEIGHT))
}

pub(super) fn frame(width: f32, height: f32) -> Node {
    Node {
        width: px(width),
        height: px(height),
        align_items: AlignItems::Center,
        justify_content: JustifyContent::Center,
        border: UiRect::all(px(1)),
        border_radius: BorderRadius::all(px(4)),
        ..default()
    }
}

pub(super) fn picture(image: Handle<Image>) -> impl Bundle {
    let node = Node {
        width: px(26),
        height: px(26),
        ..default()
    };
    (ImageNode::new(image), node, Pickable::IGNORE)
}

pub(super) fn label(text: &str, size: f32, colour: Color) -> impl Bundle + use<> {
    (
        Text::new(text),
        TextFont::from_font_size(size),
        TextColor(colour),
        Pickable::IGNORE,
    )
}
