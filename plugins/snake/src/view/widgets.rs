//! The pieces that the HUD and menus are made of, sized by the [`Stage`].

use bevy::prelude::*;

use super::Stage;
use crate::SnakeAction;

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

impl Stage {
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

    /// A button for `action`, with the name of its key, if any, in small print.
    pub(super) fn button(
        &self,
        parent: &mut ChildSpawnerCommands,
        (label, key): (&str, &str),
        action: SnakeAction,
    ) {
        let theme = &self.view.theme;
        let (fill, ink, small_print) = match action {
            SnakeAction::Confirm => (theme.accent, theme.panel, theme.panel),
            _ => (theme.shade(0.12), theme.text, theme.muted()),
        };
        let node = Node {
            padding: UiRect::axes(self.ems(0.65), self.ems(0.28)),
            border_radius: self.rounding(0.3),
            ..self.row(0.4)
        };
        let mut button = parent.spawn((node, BackgroundColor(fill)));
        button.with_child(self.text(label.to_owned(), 0.9, ink));
        if !key.is_empty() {
            button.with_child(self.text(key.to_owned(), 0.65, small_print));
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
