//! The one highlight that mouse and keyboard share.
//!
//! It is not Bevy's `InputFocus`: each stage has its own, and a widget with Bevy's focus would
//! activate on Enter and Space whatever the [`StageKeys`](crate::StageKeys) say.

use bevy::{ecs::system::SystemParam, math::CompassQuadrant, picking::hover::Hovered, prelude::*};

use super::{button::StageButton, scaled_theme::ScaledTheme, scroll::ScrollingLists};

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

/// The buttons as the keyboard sees them.
#[derive(SystemParam)]
pub(crate) struct FocusNavigation<'w, 's> {
    commands: Commands<'w, 's>,
    buttons: Query<'w, 's, (Entity, &'static StageButton, &'static Focusable)>,
    lists: ScrollingLists<'w, 's>,
}

impl FocusNavigation<'_, '_> {
    /// The highlighted button, unless it has been despawned.
    pub fn focused(&self, focus: &Focus) -> Option<Entity> {
        focus.0.filter(|&button| self.buttons.contains(button))
    }

    pub fn button_at(&self, stage: Entity, position: usize) -> Option<Entity> {
        self.buttons_of(stage)
            .find(|(_, focusable)| focusable.position == position)
            .map(|(entity, _)| entity)
    }

    pub fn activate(&mut self, button: Entity) {
        if let Ok((_, button, _)) = self.buttons.get(button) {
            button.press(&mut self.commands);
        }
    }

    pub fn move_focus(&mut self, stage: Entity, focus: &mut Focus, direction: CompassQuadrant) {
        let mut group: Vec<_> = self.buttons_of(stage).collect();
        group.sort_unstable_by_key(|(_, focusable)| focusable.position);
        let Some(&(_, Focusable { columns, .. })) = group.first() else {
            return;
        };

        let from = group
            .iter()
            .position(|&(entity, _)| Some(entity) == focus.0);
        let (target, _) = group[neighbor(from, direction, group.len(), columns)];
        focus.0 = Some(target);
        self.lists.scroll_into_view(target);
    }

    fn buttons_of(&self, stage: Entity) -> impl Iterator<Item = (Entity, Focusable)> {
        self.buttons
            .iter()
            .filter(move |(_, button, _)| button.stage == stage)
            .map(|(entity, _, &focusable)| (entity, focusable))
    }
}

/// The position that a step leads to, in a grid of `count` buttons that wraps round.
fn neighbor(from: Option<usize>, step: CompassQuadrant, count: usize, columns: usize) -> usize {
    match (from, step) {
        (None, CompassQuadrant::South | CompassQuadrant::East) => 0,
        (None, _) => count - 1,
        (Some(from), CompassQuadrant::East) => (from + 1) % count,
        (Some(from), CompassQuadrant::West) => (from + count - 1) % count,
        (Some(from), CompassQuadrant::South) => (from + columns) % count,
        (Some(from), CompassQuadrant::North) => (from + count - columns % count) % count,
    }
}

/// Only movement counts: a menu that opens under a resting pointer has no highlight.
pub(super) fn focus_under_pointer(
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

pub(super) fn unfocus_on_leaving(out: On<Pointer<Out>>, mut stages: Query<&mut Focus>) {
    for mut focus in &mut stages {
        if focus.0 == Some(out.entity) {
            focus.0 = None;
        }
    }
}

pub(crate) fn highlight_buttons(
    stages: Query<(&Focus, &ScaledTheme)>,
    mut buttons: Query<(
        Entity,
        &StageButton,
        &Hovered,
        Has<Focusable>,
        &mut BackgroundColor,
        &mut BorderColor,
    )>,
) {
    for (entity, button, hovered, is_focusable, mut background, mut border) in &mut buttons {
        let Ok((focus, theme)) = stages.get(button.stage) else {
            continue;
        };
        let is_highlighted = focus.0 == Some(entity) || (hovered.get() && !is_focusable);
        let (fill, outline) = if is_highlighted {
            (theme.border, theme.accent)
        } else {
            (theme.surface, theme.border)
        };
        background.set_if_neq(BackgroundColor(fill));
        border.set_if_neq(BorderColor::all(outline));
    }
}

#[cfg(test)]
mod tests {
    use CompassQuadrant::{East, North, South};

    use super::*;

    #[test]
    fn a_list_is_entered_at_either_end_and_wraps() {
        assert_eq!(neighbor(None, South, 3, 1), 0);
        assert_eq!(neighbor(None, North, 3, 1), 2);
        assert_eq!(neighbor(Some(2), South, 3, 1), 0);
        assert_eq!(neighbor(Some(0), North, 3, 1), 2);
        assert_eq!(neighbor(Some(0), North, 1, 1), 0);
    }

    #[test]
    fn a_grid_moves_by_rows() {
        assert_eq!(neighbor(Some(1), South, 10, 5), 6);
        assert_eq!(neighbor(Some(1), North, 10, 5), 6);
        assert_eq!(neighbor(Some(4), East, 10, 5), 5);
    }
}
