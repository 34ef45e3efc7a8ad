//! Shows a picture of the board through a pool of UI nodes.

use bevy::{ecs::system::SystemParam, prelude::*, ui::LayoutConfig};

use super::{
    Stage,
    effects::Effects,
    picture::{self, Shape},
    widgets,
};
use crate::{Edges, SnakeSession, SnakeSettings, SnakeState, state::Phase};

/// The board's node. Each child shows one [`Shape`].
#[derive(Component)]
#[require(Node, Outline)]
pub(super) struct Canvas;

#[derive(SystemParam)]
pub(super) struct Glide<'w> {
    phase: Phase<'w>,
    settings: Res<'w, SnakeSettings>,
    fixed: Res<'w, Time<Fixed>>,
}

impl Glide<'_> {
    /// How much of the last move to show. The head arrives just as the next one is made.
    fn progress(&self, session: &SnakeSession) -> f32 {
        let board = session.board();
        if board.moves() == 0 || board.outcome().is_some() {
            return 1.0;
        }
        let mut left = session.time_to_move().as_secs_f32();
        if self.phase.get() == SnakeState::Playing {
            let speed = self.settings.speed_percent as f32 / SnakeSettings::NORMAL_SPEED as f32;
            left -= self.fixed.overstep().as_secs_f32() * speed;
        }
        (1.0 - left / board.level().move_time().as_secs_f32()).clamp(0.0, 1.0)
    }
}

pub(super) fn draw(
    mut commands: Commands,
    session: If<Res<SnakeSession>>,
    effects: Res<Effects>,
    glide: Glide,
    stages: Query<Ref<Stage>>,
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
    let is_moving =
        session.is_changed() || effects.is_changed() || glide.phase.get() == SnakeState::Playing;
    for (canvas, child_of, children, mut node, mut ground, mut outline) in &mut canvases {
        let Some(stage) =
            (stages.get(child_of.parent()).ok()).filter(|stage| is_moving || stage.is_changed())
        else {
            continue;
        };
        let theme = &stage.view.theme;
        let shake = if theme.animated {
            effects.shake() * stage.square
        } else {
            Vec2::ZERO
        };
        node.set_if_neq(Node {
            overflow: Overflow::clip(),
            ..widgets::placed(stage.board.translate(shake.round()))
        });
        ground.set_if_neq(BackgroundColor(theme.ground));
        let edge = match session.board().rules().edges {
            Edges::Walls => theme.wall,
            Edges::Wrap => theme.grid,
        };
        outline.set_if_neq(Outline::new(px((stage.em / 7.0).ceil()), px(0), edge));

        shapes.clear();
        paint(
            &session,
            &stage,
            &effects,
            glide.progress(&session),
            &mut shapes,
        );
        let children = children.map_or(&[][..], |children| children);
        for (index, shape) in shapes.iter().enumerate() {
            let look = (
                shape_node(shape, stage.square),
                BackgroundColor(shape.color),
            );
            if let Some((mut node, mut color)) = children
                .get(index)
                .and_then(|&child| pool.get_mut(child).ok())
            {
                node.set_if_neq(look.0);
                color.set_if_neq(look.1);
            } else {
                let smooth = LayoutConfig {
                    use_rounding: false,
                };
                commands.spawn((look, smooth, Pickable::IGNORE, ChildOf(canvas)));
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
    stage: &Stage,
    effects: &Effects,
    progress: f32,
    shapes: &mut Vec<Shape>,
) {
    let (board, theme) = (session.board(), &stage.view.theme);
    picture::paint_ground(board, theme, stage.square.recip(), shapes);
    shapes.extend(
        board
            .food()
            .flat_map(|food| picture::food_shapes(food, theme)),
    );
    if theme.animated {
        effects.paint_last_bites(theme, shapes);
    }
    for snake in 0..board.snakes().len() {
        picture::paint_snake(board, snake, progress, theme, shapes);
    }
    for (index, snake) in board
        .snakes()
        .iter()
        .enumerate()
        .filter(|_| stage.view.show_plans)
    {
        picture::paint_plan(snake.head(), session.plan(index), theme.accent, shapes);
    }
    if theme.animated {
        effects.paint(board, theme, shapes);
    }
}
