//! Lays an app's own nodes over squares of the board.

use bevy::prelude::*;

use super::layout::ViewLayout;
use crate::Square;

/// Keeps a child of a [`SnakeView`](crate::SnakeView) on one square of its board, by setting the
/// place and size of its [`Node`]. Use it for things of your own that lie on the board.
#[derive(Component, Reflect, Debug, Default, Clone, Copy, PartialEq, Eq)]
#[reflect(Component, Default)]
#[require(Node, ZIndex(1))]
pub struct OnSquare(pub Square);

pub(super) fn place(
    layouts: Query<(&ViewLayout, &ChildOf)>,
    mut overlays: Query<(&OnSquare, &ChildOf, &mut Node)>,
) {
    for (&OnSquare(square), child_of, mut node) in &mut overlays {
        let Some((layout, _)) = layouts.iter().find(|&(_, view)| view == child_of) else {
            continue;
        };
        let corner = layout.board.min + vec2(square.x.into(), square.y.into()) * layout.square;
        node.set_if_neq(Node {
            position_type: PositionType::Absolute,
            left: px(corner.x),
            top: px(corner.y),
            width: px(layout.square),
            height: px(layout.square),
            ..node.clone()
        });
    }
}
