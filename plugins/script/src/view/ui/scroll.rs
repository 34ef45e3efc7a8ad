//! Lists that scroll.
//!
//! Bevy's `ScrollArea` takes the wheel even when it has nothing to scroll. Over a short menu, the
//! wheel has to reach the stage and open the backlog.

use bevy::{ecs::system::SystemParam, input::mouse::MouseScrollUnit, prelude::*};

/// How far a notch of the wheel scrolls a list, in logical pixels.
const WHEEL_STEP: f32 = 60.0;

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

#[derive(SystemParam)]
pub(super) struct ScrollingLists<'w, 's> {
    lists: Query<'w, 's, &'static mut ScrollPosition, With<ScrollingList>>,
    layouts: Query<'w, 's, (&'static ComputedNode, &'static UiGlobalTransform)>,
    parents: Query<'w, 's, &'static ChildOf>,
}

impl ScrollingLists<'_, '_> {
    /// Scrolls the list that `item` is in, if any, just far enough to show it.
    pub fn scroll_into_view(&mut self, item: Entity) {
        if let Ok(&ChildOf(list)) = self.parents.get(item)
            && let Ok(mut scroll) = self.lists.get_mut(list)
            && let Ok([(item, item_at), (list, list_at)]) = self.layouts.get_many([item, list])
        {
            let offset = item_at.translation.y - list_at.translation.y;
            let slack = ((list.size().y - item.size().y) / 2.0).max(0.0);
            let overhang = offset - offset.clamp(-slack, slack);
            scroll.y = (list.scroll_position.y + overhang) * list.inverse_scale_factor();
        }
    }
}

pub(super) fn scroll_by_wheel(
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
