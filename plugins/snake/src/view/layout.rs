//! Fits the board and its text into the room that a view has.

use bevy::prelude::*;

use crate::{SnakeSession, SnakeView};

/// The child of a [`SnakeView`] that holds all that is drawn, which leaves the view's own node to
/// the app.
#[derive(Component, Default, Clone, PartialEq)]
pub(super) struct ViewLayout {
    pub view: SnakeView,
    /// In logical pixels, like the rest.
    pub size: Vec2,
    pub board: Rect,
    pub square: f32,
    /// The size of ordinary text, by which the HUD and menus are measured.
    pub em: f32,
}

impl ViewLayout {
    pub const HUD_EMS: f32 = 2.4;
    const MARGIN_EMS: f32 = 0.6;

    fn new(view: &SnakeView, size: Vec2, squares: Vec2) -> Self {
        let em = (size / Vec2::new(32.0, 30.0))
            .min_element()
            .round()
            .max(6.0);
        let hud_height = if view.show_hud {
            Self::HUD_EMS * em
        } else {
            0.0
        };
        let hud = Vec2::Y * hud_height;
        let room = (size - hud - 2.0 * Self::MARGIN_EMS * em).max(Vec2::ZERO);
        let exact = (room / squares).min_element();
        // Whole pixels keep the grid even, unless that would waste much of a small view.
        let square = if exact >= 6.0 { exact.floor() } else { exact };
        let corner = ((size + hud - square * squares) / 2.0).round();
        Self {
            view: view.clone(),
            size,
            board: Rect::from_corners(corner, corner + square * squares),
            square,
            em,
        }
    }
}

pub(super) fn logical_size(node: &ComputedNode) -> Vec2 {
    node.size() * node.inverse_scale_factor()
}

pub(super) fn fit(
    session: Option<Res<SnakeSession>>,
    views: Query<&SnakeView>,
    mut layouts: Query<(&mut ViewLayout, &mut Node, &ComputedNode, &ChildOf)>,
) {
    for (mut layout, node, computed, child_of) in &mut layouts {
        let display = if session.is_some() {
            Display::Flex
        } else {
            Display::None
        };
        node.map_unchanged(|node| &mut node.display)
            .set_if_neq(display);
        if let (Some(session), Ok(view)) = (&session, views.get(child_of.parent())) {
            let map = &session.board().rules().map;
            let squares = Vec2::new(map.width().into(), map.height().into());
            layout.set_if_neq(ViewLayout::new(view, logical_size(computed), squares));
        }
    }
}
