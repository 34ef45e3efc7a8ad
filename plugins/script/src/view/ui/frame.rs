//! The frame that the parts of the stage are laid out in, and its fitting to the window.

use bevy::prelude::*;
use bevy_tickwork_core::{Wake, WakeRequests};

use super::scaled_theme::ScaledTheme;
use crate::{ScriptStage, StageTheme};

/// The stage's own nodes, all under one child, so that the user's children are left alone.
#[derive(Component)]
pub(crate) struct StageFrame {
    /// Fills the stage; what shows of it are the bars around the frame.
    pub root: Entity,
    /// See [`ScriptStage::is_passive`].
    pub is_passive: bool,
    /// Has the shape of the theme, if the stage has scenery.
    content: Entity,
    /// The size of the stage that the frame was last fitted to.
    fitted_to: Vec2,
}

impl StageFrame {
    pub fn new(root: Entity, content: Entity, is_passive: bool) -> Self {
        Self {
            root,
            is_passive,
            content,
            fitted_to: Vec2::ZERO,
        }
    }
}

/// The empty nodes that the parts of the interface are drawn into.
#[derive(Component)]
pub(crate) struct DialogueNodes {
    pub menu: Entity,
    pub message: Entity,
    pub toolbar: Entity,
    pub screen: Entity,
    pub notice: Entity,
}

/// A node that covers its parent.
pub(crate) fn cover() -> Node {
    Node {
        position_type: PositionType::Absolute,
        width: percent(100),
        height: percent(100),
        ..column()
    }
}

/// A node that stacks its children down its middle.
pub(crate) fn column() -> Node {
    Node {
        flex_direction: FlexDirection::Column,
        align_items: AlignItems::Center,
        justify_content: JustifyContent::Center,
        ..default()
    }
}

fn logical_size(node: &ComputedNode) -> Vec2 {
    node.size() * node.inverse_scale_factor()
}

/// Scales the theme to the stage. Text is laid out afresh at the new size, so it stays sharp.
pub(crate) fn fit_frame(
    mut stages: Query<(
        &ScriptStage,
        Ref<StageTheme>,
        &ComputedNode,
        &mut StageFrame,
        &mut ScaledTheme,
    )>,
    mut nodes: Query<&mut Node>,
) {
    for (kind, theme, computed, mut frame, mut scaled) in &mut stages {
        let room = logical_size(computed);
        if room == frame.fitted_to && !theme.is_changed() && !frame.is_added() {
            continue;
        }
        frame.fitted_to = room;
        let design = theme.size.max(Vec2::ONE);
        let scale = (room / design).min_element();
        *scaled = ScaledTheme::new(StageTheme::clone(&theme), scale);
        let size = if kind.has_scenery() {
            design * scale
        } else {
            room
        };
        if let Ok(mut node) = nodes.get_mut(frame.content) {
            node.width = px(size.x);
            node.height = px(size.y);
        }
    }
}

/// A new size is known only after layout, which is too late for the frame that brought it.
pub(super) fn wake_to_refit(
    stages: Query<(&ComputedNode, &StageFrame)>,
    requests: Res<WakeRequests>,
) {
    if stages
        .iter()
        .any(|(node, frame)| logical_size(node) != frame.fitted_to)
    {
        requests.request("stage resizing", Wake::NextFrame);
    }
}
