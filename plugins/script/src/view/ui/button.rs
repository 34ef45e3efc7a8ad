//! Buttons, the one highlight that mouse and keyboard share, and lists that scroll.

use bevy::{
    ecs::system::SystemParam, input::mouse::MouseScrollUnit, math::CompassQuadrant,
    picking::hover::Hovered, prelude::*,
};

use crate::view::{StageAction, StageInput, screens::navigation::Screen, stage::theme::Look};

/// How far a notch of the wheel scrolls a list, in logical pixels.
const WHEEL_STEP: f32 = 60.0;

pub(crate) fn plugin(app: &mut App) {
    app.add_observer(click_button)
        .add_observer(focus_under_pointer)
        .add_observer(unfocus_on_leaving)
        .add_observer(scroll_list);
}

/// What a button is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    Act(StageAction),
    Open(Screen),
    Choose(usize),
    RollBackTo(usize),
    SaveTo(u32),
    Overwrite(u32),
    LoadFrom(u32),
    Restart,
    Quit,
}

/// A button other than an [`Act`](Purpose::Act) was pressed on the stage `entity`.
#[derive(EntityEvent)]
pub(crate) struct ButtonPressed {
    pub entity: Entity,
    pub purpose: Purpose,
}

#[derive(Component)]
#[require(Hovered)]
pub(crate) struct StageButton {
    stage: Entity,
    purpose: Purpose,
}

impl StageButton {
    pub fn new(stage: Entity, purpose: Purpose) -> Self {
        Self { stage, purpose }
    }

    fn press(&self, commands: &mut Commands) {
        let (entity, purpose) = (self.stage, self.purpose);
        match purpose {
            Purpose::Act(action) => commands.trigger(StageInput::new(entity, action)),
            _ => commands.trigger(ButtonPressed { entity, purpose }),
        }
    }
}

/// Lets the keyboard reach a button. A stage shows one group of these at a time.
#[derive(Component, Clone, Copy)]
pub(crate) struct Focusable {
    pub position: usize,
    /// How many buttons of the group make a row.
    pub columns: usize,
}

impl Focusable {
    pub fn in_list(position: usize) -> Self {
        Self {
            position,
            columns: 1,
        }
    }
}

/// The highlighted button. There is none at first, so a key held for the text chooses nothing.
#[derive(Component, Default)]
pub(crate) struct Focus(pub Option<Entity>);

/// A column that scrolls when its children do not fit.
#[derive(Component)]
pub(crate) struct ScrollingList;

pub(crate) fn scrolling_list(node: Node) -> impl Bundle {
    let node = Node {
        flex_direction: FlexDirection::Column,
        overflow: Overflow::scroll_y(),
        min_height: px(0),
        ..node
    };
    (ScrollingList, node)
}

/// The buttons as the keyboard sees them.
#[derive(SystemParam)]
pub(crate) struct Buttons<'w, 's> {
    commands: Commands<'w, 's>,
    group: Query<'w, 's, (Entity, &'static StageButton, &'static Focusable)>,
    boxes: Query<'w, 's, (&'static ComputedNode, &'static UiGlobalTransform)>,
    parents: Query<'w, 's, &'static ChildOf>,
    lists: Query<'w, 's, &'static mut ScrollPosition, With<ScrollingList>>,
}

impl Buttons<'_, '_> {
    /// Returns whether there was a button to press.
    pub fn press_focused(&mut self, focus: &Focus) -> bool {
        let focused = focus.0.and_then(|button| self.group.get(button).ok());
        focused
            .map(|(_, button, _)| button.press(&mut self.commands))
            .is_some()
    }

    pub fn press_at(&mut self, stage: Entity, position: usize) {
        for (_, button, place) in &self.group {
            if button.stage == stage && place.position == position {
                button.press(&mut self.commands);
            }
        }
    }

    pub fn move_focus(&mut self, stage: Entity, focus: &mut Focus, direction: CompassQuadrant) {
        let mut group: Vec<_> = (self.group.iter())
            .filter(|(_, button, _)| button.stage == stage)
            .map(|(entity, _, &place)| (entity, place))
            .collect();
        group.sort_unstable_by_key(|(_, place)| place.position);
        let Some(&(_, Focusable { columns, .. })) = group.first() else {
            return;
        };
        let from = group
            .iter()
            .position(|&(entity, _)| Some(entity) == focus.0);
        let (target, _) = group[neighbour(from, direction, group.len(), columns)];
        focus.0 = Some(target);
        self.scroll_into_view(target);
    }

    fn scroll_into_view(&mut self, button: Entity) -> Option<()> {
        let list = self.parents.get(button).ok()?.parent();
        let mut scroll = self.lists.get_mut(list).ok()?;
        let [(item, item_at), (view, view_at)] = self.boxes.get_many([button, list]).ok()?;
        let offset = item_at.translation.y - view_at.translation.y;
        let slack = ((view.size().y - item.size().y) / 2.0).max(0.0);
        let overhang = offset - offset.clamp(-slack, slack);
        scroll.y = (view.scroll_position.y + overhang) * view.inverse_scale_factor();
        Some(())
    }
}

/// The position that a step leads to, in a grid of `count` buttons that wraps round.
fn neighbour(from: Option<usize>, step: CompassQuadrant, count: usize, columns: usize) -> usize {
    match (from, step) {
        (None, CompassQuadrant::South | CompassQuadrant::East) => 0,
        (None, _) => count - 1,
        (Some(from), CompassQuadrant::East) => (from + 1) % count,
        (Some(from), CompassQuadrant::West) => (from + count - 1) % count,
        (Some(from), CompassQuadrant::South) => (from + columns) % count,
        (Some(from), CompassQuadrant::North) => (from + count - columns % count) % count,
    }
}

fn click_button(
    mut press: On<Pointer<Press>>,
    mut commands: Commands,
    buttons: Query<&StageButton>,
) {
    if press.button == PointerButton::Primary
        && let Ok(button) = buttons.get(press.entity)
    {
        press.propagate(false);
        button.press(&mut commands);
    }
}

/// Only movement counts: a menu that opens under a resting pointer has no highlight.
fn focus_under_pointer(
    moved: On<Pointer<Move>>,
    buttons: Query<&StageButton, With<Focusable>>,
    mut stages: Query<&mut Focus>,
) {
    if let Ok(button) = buttons.get(moved.entity)
        && let Ok(mut focus) = stages.get_mut(button.stage)
    {
        focus.0 = Some(moved.entity);
    }
}

fn unfocus_on_leaving(out: On<Pointer<Out>>, mut stages: Query<&mut Focus>) {
    for mut focus in &mut stages {
        focus.0.take_if(|button| *button == out.entity);
    }
}

fn scroll_list(
    mut wheel: On<Pointer<Scroll>>,
    mut lists: Query<(&mut ScrollPosition, &ComputedNode), With<ScrollingList>>,
) {
    let Ok((mut scroll, list)) = lists.get_mut(wheel.entity) else {
        return;
    };
    let distance = match wheel.unit {
        MouseScrollUnit::Line => wheel.y * WHEEL_STEP,
        MouseScrollUnit::Pixel => wheel.y,
    };
    let end = (list.content_size().y - list.size().y).max(0.0) * list.inverse_scale_factor();
    scroll.y = (scroll.y.min(end) - distance).clamp(0.0, end);
    wheel.propagate(end == 0.0);
}

pub(crate) fn highlight_buttons(
    stages: Query<(&Focus, &Look)>,
    mut buttons: Query<(
        Entity,
        &StageButton,
        &Hovered,
        Has<Focusable>,
        &mut BackgroundColor,
        &mut BorderColor,
    )>,
) {
    for (entity, button, hovered, focusable, mut fill, mut outline) in &mut buttons {
        let Ok((focus, look)) = stages.get(button.stage) else {
            continue;
        };
        let colors = if focus.0 == Some(entity) || (hovered.get() && !focusable) {
            (look.border, look.accent)
        } else {
            (look.surface, look.border)
        };
        fill.set_if_neq(BackgroundColor(colors.0));
        outline.set_if_neq(BorderColor::all(colors.1));
    }
}

#[cfg(test)]
mod tests {
    use CompassQuadrant::*;

    use super::*;

    #[test]
    fn a_list_is_entered_at_either_end_and_wraps() {
        assert_eq!(neighbour(None, South, 3, 1), 0);
        assert_eq!(neighbour(None, North, 3, 1), 2);
        assert_eq!(neighbour(Some(2), South, 3, 1), 0);
        assert_eq!(neighbour(Some(0), North, 3, 1), 2);
        assert_eq!(neighbour(Some(0), North, 1, 1), 0);
    }

    #[test]
    fn a_grid_moves_by_rows() {
        assert_eq!(neighbour(Some(1), South, 10, 5), 6);
        assert_eq!(neighbour(Some(1), North, 10, 5), 6);
        assert_eq!(neighbour(Some(4), East, 10, 5), 5);
    }
}
