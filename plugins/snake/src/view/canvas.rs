//! Shows a picture of the board through a pool of UI nodes.

use bevy::{ecs::system::SystemParam, prelude::*, ui::LayoutConfig};

use super::{
    effects::Effects,
    layout::ViewLayout,
    shapes::{self, Shape},
    widgets,
};
use crate::{
    Edges, SnakeSession, SnakeSettings, SnakeState,
    ecs::{clock::Driver, state::PendingState},
};

/// The board's node. Each child shows one [`Shape`].
#[derive(Component)]
#[require(Node, Outline)]
pub(super) struct Canvas;

/// What it takes to draw a snake between two moves.
#[derive(SystemParam)]
pub(super) struct Interpolation<'w> {
    state: PendingState<'w>,
    settings: Res<'w, SnakeSettings>,
    fixed: Res<'w, Time<Fixed>>,
    driver: Res<'w, Driver>,
}

impl Interpolation<'_> {
    /// How much of the last move to show. The head arrives just as the next one is made.
    fn progress(&self, session: &SnakeSession) -> f32 {
        let board = session.board();
        if board.moves() == 0 || board.outcome().is_some() {
            return 1.0;
        }
        let mut left = session.time_to_move().as_secs_f32();
        if self.state.get() == SnakeState::Playing && *self.driver == Driver::FixedTime {
            left -= self.fixed.overstep().as_secs_f32() * self.settings.speed();
        }
        (1.0 - left / board.level().move_time().as_secs_f32()).clamp(0.0, 1.0)
    }
}

pub(super) fn draw(
    mut commands: Commands,
    session: If<Res<SnakeSession>>,
    effects: Res<Effects>,
    interpolation: Interpolation,
    layouts: Query<Ref<ViewLayout>>,
    mut canvases: Query<
        (
            Entity,
            &ChildOf,
            Option<&Children>,
            &mut Node,
            &mut BackgroundColor,
            &mut Outline,
        ),
        With<Canvas>,
    >,
    mut pool: Query<(&mut Node, &mut BackgroundColor), Without<Canvas>>,
    mut shapes: Local<Vec<Shape>>,
) {
    let is_moving = session.is_changed()
        || effects.is_changed()
        || interpolation.state.get() == SnakeState::Playing;
    for (canvas, child_of, children, mut node, mut ground, mut outline) in &mut canvases {
        let Ok(layout) = layouts.get(child_of.parent()) else {
            continue;
        };
        if !is_moving && !layout.is_changed() {
            continue;
        }

        let theme = &layout.view.theme;
        let shake = if theme.animated {
            effects.shake() * layout.square
        } else {
            Vec2::ZERO
        };
        node.set_if_neq(Node {
            overflow: Overflow::clip(),
            ..widgets::placed(layout.board.translate(shake.round()))
        });
        ground.set_if_neq(BackgroundColor(theme.ground));
        let edge = match session.board().rules().edges {
            Edges::Walls => theme.wall,
            Edges::Wrap => theme.grid,
        };
        outline.set_if_neq(Outline::new(px((layout.em / 7.0).ceil()), px(0), edge));

        shapes.clear();
        paint(
            &session,
            &layout,
            &effects,
            interpolation.progress(&session),
            &mut shapes,
        );
        let children = children.map_or(&[][..], |children| children);
        for (index, shape) in shapes.iter().enumerate() {
            let new_node = shape_node(shape, layout.square);
            let new_color = BackgroundColor(shape.color);
            if let Some((mut node, mut color)) = children
                .get(index)
                .and_then(|&child| pool.get_mut(child).ok())
            {
                node.set_if_neq(new_node);
                color.set_if_neq(new_color);
            } else {
                let smooth = LayoutConfig {
                    use_rounding: false,
                };
                commands.spawn((
                    new_node,
                    new_color,
                    smooth,
                    Pickable::IGNORE,
                    ChildOf(canvas),
                ));
            }
        }
        for &spare in children.iter().skip(shapes.len()) {
            commands.entity(spare).despawn();
        }
    }
}

fn shape_node(shape: &Shape, square: f32) -> Node {
    Node {
        border_radius: BorderRadius::all(px(shape.radius * square)),
        ..widgets::placed(Rect::from_corners(
            shape.bounds.min * square,
            shape.bounds.max * square,
        ))
    }
}

/// What changes least comes first, so that most nodes keep their shape from frame to frame.
fn paint(
    session: &SnakeSession,
    layout: &ViewLayout,
    effects: &Effects,
    progress: f32,
    shapes: &mut Vec<Shape>,
) {
    let (board, theme) = (session.board(), &layout.view.theme);
    shapes::paint_ground(board, theme, layout.square.recip(), shapes);
    shapes.extend(
        board
            .food()
            .flat_map(|food| shapes::food_shapes(food, theme)),
    );
    if theme.animated {
        effects.paint_food_being_eaten(theme, shapes);
    }
    for snake in 0..board.snakes().len() {
        shapes::paint_snake(board, snake, progress, theme, shapes);
    }
    if layout.view.show_plans {
        for (index, snake) in board.snakes().iter().enumerate() {
            shapes::paint_plan(snake.head(), session.plan(index), theme.accent, shapes);
        }
    }
    if theme.animated {
        effects.paint(board, theme, shapes);
    }
}
