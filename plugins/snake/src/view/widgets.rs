//! The pieces that the HUD and menus are made of, sized by the [`ViewLayout`].

use bevy::{
    prelude::*,
    ui::Pressed,
    ui_widgets::{Activate, ActivateOnPress, Button},
};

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

/// A button that triggers an action. It acts on the press, because the HUD is rebuilt as the game
/// goes on, and the button may be gone by the release.
#[derive(Component)]
#[require(Button, ActivateOnPress)]
struct ActionButton {
    action: SnakeAction,
    /// Whether the press that is about to activate it was not of the primary button.
    ignores_press: bool,
}

/// Bevy's [`Button`] is activated by any button of the mouse, and does not say which.
fn ignore_other_pointer_buttons(
    press: On<Pointer<Press>>,
    mut commands: Commands,
    mut buttons: Query<&mut ActionButton>,
) {
    let Ok(mut button) = buttons.get_mut(press.entity) else {
        return;
    };
    button.ignores_press = press.button != PointerButton::Primary;
    if button.ignores_press {
        commands.entity(press.entity).try_remove::<Pressed>();
    }
}

fn trigger_action(
    activate: On<Activate>,
    mut commands: Commands,
    mut buttons: Query<&mut ActionButton>,
) {
    let Ok(mut button) = buttons.get_mut(activate.entity) else {
        return;
    };
    if button.ignores_press {
        button.ignores_press = false;
    } else {
        commands.trigger(button.action);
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
        let theme = &self.view.theme;
        let (fill, label_color, key_color) = match spec.action {
            SnakeAction::Confirm => (theme.accent, theme.panel, theme.panel),
            _ => (theme.shade(0.12), theme.text, theme.muted()),
        };
        let node = Node {
            padding: UiRect::axes(self.ems(0.65), self.ems(0.28)),
            border_radius: self.rounding(0.3),
            ..self.row(0.4)
        };
        let behavior = ActionButton {
            action: spec.action,
            ignores_press: false,
        };
        let mut button = parent.spawn((behavior, node, BackgroundColor(fill)));
        button.with_child(self.text(spec.label, 0.9, label_color));
        if let Some(key) = &spec.key {
            button.with_child(self.text(key.clone(), 0.65, key_color));
        }
        button
            .observe(ignore_other_pointer_buttons)
            .observe(trigger_action);
    }

    pub(super) fn rounding(&self, ems: f32) -> BorderRadius {
        BorderRadius::all(self.ems(if self.view.theme.animated { ems } else { 0.0 }))
    }
}
