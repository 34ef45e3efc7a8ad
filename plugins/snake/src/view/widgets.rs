//! The pieces that the HUD and menus are made of, sized by the [`ViewLayout`].

use bevy::prelude::*;

use super::layout::ViewLayout;
use crate::SnakeAction;

/// What a button says and does.
#[derive(PartialEq)]
pub(super) struct ButtonSpec {
    pub label: &'static str,
    /// The name of its key, which is shown in small print.
    pub key: Option<String>,
    pub action: SnakeAction,
}

impl ButtonSpec {
    pub fn new(label: &'static str, action: SnakeAction) -> Self {
        Self {
            label,
            key: None,
            action,
        }
    }
}

/// A node at `rect` within its parent.
pub(super) fn placed(rect: Rect) -> Node {
    Node {
        position_type: PositionType::Absolute,
        left: px(rect.min.x),
        top: px(rect.min.y),
        width: px(rect.width()),
        height: px(rect.height()),
        ..default()
    }
}

impl ViewLayout {
    pub(super) fn ems(&self, count: f32) -> Val {
        px((self.em * count).round())
    }

    pub(super) fn row(&self, gap: f32) -> Node {
        Node {
            align_items: AlignItems::Center,
            column_gap: self.ems(gap),
            ..default()
        }
    }

    pub(super) fn text(&self, text: impl Into<String>, ems: f32, color: Color) -> impl Bundle {
        (
            Text::new(text),
            TextFont::from_font_size((self.em * ems).round().max(1.0))
                .with_font(self.view.theme.font.clone()),
            TextColor(color),
            Pickable::IGNORE,
        )
    }

    pub(super) fn button(&self, parent: &mut ChildSpawnerCommands, spec: &ButtonSpec) {
        let action = spec.action;
        let theme = &self.view.theme;
        let (fill, label_color, key_color) = match action {
            SnakeAction::Confirm => (theme.accent, theme.panel, theme.panel),
            _ => (theme.shade(0.12), theme.text, theme.muted()),
        };
        let node = Node {
            padding: UiRect::axes(self.ems(0.65), self.ems(0.28)),
            border_radius: self.rounding(0.3),
            ..self.row(0.4)
        };
        let mut button = parent.spawn((node, BackgroundColor(fill)));
        button.with_child(self.text(spec.label, 0.9, label_color));
        if let Some(key) = &spec.key {
            button.with_child(self.text(key.clone(), 0.65, key_color));
        }
        button.observe(move |press: On<Pointer<Press>>, mut commands: Commands| {
            if press.button == PointerButton::Primary {
                commands.trigger(action);
            }
        });
    }

    pub(super) fn rounding(&self, ems: f32) -> BorderRadius {
        BorderRadius::all(self.ems(if self.view.theme.animated { ems } else { 0.0 }))
    }
}
