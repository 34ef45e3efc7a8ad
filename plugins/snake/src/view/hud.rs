//! The strip above the board.

use bevy::prelude::*;

use super::{
    layout::ViewLayout,
    widgets::{self, ButtonSpec},
};
use crate::{
    SnakeAction, SnakeRules, SnakeScores, SnakeSession, SnakeState, ecs::state::PendingState,
};

/// The strip's node, and what it shows now.
#[derive(Component, Default, PartialEq)]
#[require(Node)]
pub(super) struct Hud {
    snakes: Vec<SnakeLine>,
    status: String,
    best: Option<u32>,
    button: Option<&'static str>,
}

#[derive(PartialEq)]
struct SnakeLine {
    score: u32,
    is_alive: bool,
    /// Only where it can run out.
    health: Option<u8>,
}

impl Hud {
    fn describe(session: &SnakeSession, scores: &SnakeScores, state: SnakeState) -> Self {
        let (board, replay) = (session.board(), session.replay());
        let (rules, level) = (board.rules(), board.level());
        let snakes = board.snakes().iter().map(|snake| SnakeLine {
            score: snake.score(),
            is_alive: snake.is_alive(),
            health: Some(snake.health())
                .filter(|&health| rules.hunger > 0 || health < SnakeRules::FULL_HEALTH),
        });
        let status = match level.meals {
            _ if session.is_replaying() => {
                format!("Replay  {} / {}", replay.cursor(), replay.end())
            }
            _ if rules.levels.len() == 1 => format!("Move {}", board.moves()),
            Some(meals) => format!(
                "Level {}   {} / {meals}",
                level.number,
                board.meals_on_level()
            ),
            None => format!("Level {}", level.number),
        };
        let best = scores.table(&rules.name, session.credited_level()).first();
        Self {
            snakes: snakes.collect(),
            status,
            best: match best {
                Some(line) if rules.snakes == 1 => Some(line.score),
                _ => None,
            },
            button: match state {
                SnakeState::Playing => Some("Pause"),
                SnakeState::Paused => Some("Resume"),
                _ => None,
            },
        }
    }

    fn build(&self, layout: &ViewLayout, strip: &mut ChildSpawnerCommands) {
        let theme = &layout.view.theme;
        let is_crowded = self.snakes.len() > 4;
        strip
            .spawn(layout.row(if is_crowded { 0.4 } else { 0.9 }))
            .with_children(|row| {
                for (line, &color) in self.snakes.iter().zip(&theme.snakes) {
                    let color = if line.is_alive || self.snakes.len() == 1 {
                        color
                    } else {
                        theme.shade(0.3)
                    };
                    line.build(layout, color, if is_crowded { 0.9 } else { 1.3 }, row);
                }
            });
        strip.spawn(layout.row(0.9)).with_children(|row| {
            row.spawn(layout.text(self.status.clone(), 0.85, theme.text));
            if let Some(best) = self.best {
                row.spawn(layout.text(format!("Best {best}"), 0.85, theme.muted()));
            }
            if let Some(label) = self.button.filter(|_| !layout.view.read_only) {
                layout.button(row, &ButtonSpec::new(label, SnakeAction::Pause));
            }
        });
    }
}

impl SnakeLine {
    fn build(&self, layout: &ViewLayout, color: Color, ems: f32, row: &mut ChildSpawnerCommands) {
        let mut column = row.spawn(Node {
            flex_direction: FlexDirection::Column,
            min_width: layout.ems(ems * 1.4),
            ..default()
        });
        column.with_child(layout.text(self.score.to_string(), ems, color));
        if let Some(health) = self.health {
            let bar = Node {
                width: percent(if self.is_alive { health } else { 0 }),
                height: layout.ems(0.15),
                ..default()
            };
            column.with_child((bar, BackgroundColor(color)));
        }
    }
}

pub(super) fn draw(
    mut commands: Commands,
    session: If<Res<SnakeSession>>,
    scores: Res<SnakeScores>,
    state: PendingState,
    layouts: Query<Ref<ViewLayout>>,
    mut huds: Query<(Entity, &mut Hud, &ChildOf)>,
) {
    for (entity, mut hud, child_of) in &mut huds {
        let Ok(layout) = layouts.get(child_of.parent()) else {
            continue;
        };
        if !hud.set_if_neq(Hud::describe(&session, &scores, state.get())) && !layout.is_changed() {
            continue;
        }
        // Wide enough for its text, even over a narrow board.
        let width = layout
            .board
            .width()
            .max(24.0 * layout.em)
            .min(layout.size.x);
        let size = Vec2::new(width, (ViewLayout::HUD_EMS - 0.3) * layout.em);
        let corner = Vec2::new(
            (layout.size.x - width) / 2.0,
            layout.board.min.y - ViewLayout::HUD_EMS * layout.em,
        );
        let node = Node {
            display: if layout.view.show_hud {
                Display::Flex
            } else {
                Display::None
            },
            justify_content: JustifyContent::SpaceBetween,
            padding: UiRect::new(layout.ems(0.6), layout.ems(0.4), px(0), px(0)),
            border_radius: layout.rounding(0.3),
            ..widgets::placed(Rect::from_corners(corner, corner + size))
        };
        commands
            .entity(entity)
            .despawn_children()
            .insert((node, BackgroundColor(layout.view.theme.panel)))
            .with_children(|strip| hud.build(&layout, strip));
    }
}
