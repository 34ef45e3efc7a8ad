//! Sparks, flashes and shakes. Each is a function of its age, so it needs no entity.

use std::{f32::consts::TAU, time::Duration};

use bevy::prelude::*;
use bevy_tickwork_core::{GameRestored, GameTick};

use super::{
    shapes::{Shape, center, food_shapes},
    shown::Shown,
};
use crate::{
    Board, SnakeAte, SnakeDied, SnakeLeveledUp, SnakeSession, SnakeSettings, SnakeTheme, SnakeView,
    SnakeWon, Square,
};

/// A bot at high speed would otherwise bury the board.
const MAX_MEAL_EFFECTS: usize = 6;
const MAX_BODY_PIECES: usize = 48;
/// The part of a move after which a gliding head touches its food.
const CONTACT_FRACTION: f32 = 0.55;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Effects>()
        .add_observer(on_restore)
        .add_observer(on_meal)
        .add_observer(on_death)
        .add_observer(
            |_: On<Shown<SnakeLeveledUp>>, mut effects: ResMut<Effects>| {
                effects.begin(EffectKind::LevelUp, 0.0);
            },
        )
        .add_observer(|won: On<Shown<SnakeWon>>, mut effects: ResMut<Effects>| {
            effects.begin(EffectKind::Win { snake: won.snake }, 0.0);
        });
}

#[derive(Resource, Default)]
pub(super) struct Effects {
    running: Vec<Effect>,
    /// The rivals as last drawn: one that dies is gone from the board by the time that is heard of.
    bodies: Vec<Vec<Square>>,
}

struct Effect {
    kind: EffectKind,
    /// In real time, from the first frame that shows it.
    began: Option<Duration>,
    delay: f32,
    /// From 0 to 1, and below 0 during the delay.
    age: f32,
}

enum EffectKind {
    Meal {
        at: Square,
    },
    Death {
        snake: usize,
        body: Vec<Square>,
        ends_game: bool,
    },
    LevelUp,
    Win {
        snake: usize,
    },
}

impl EffectKind {
    fn seconds(&self) -> f32 {
        match self {
            Self::Meal { .. } => 0.45,
            Self::LevelUp => 0.6,
            Self::Death { .. } => 0.8,
            Self::Win { .. } => 1.2,
        }
    }

    /// Whether `board` bears it out, which it does not after a wrong prediction.
    fn is_true_of(&self, board: &Board) -> bool {
        match *self {
            Self::Death { snake, .. } => board.snakes().get(snake).is_some_and(|it| !it.is_alive()),
            Self::Win { .. } => board.outcome().is_some(),
            Self::Meal { .. } | Self::LevelUp => true,
        }
    }
}

impl Effects {
    fn begin(&mut self, kind: EffectKind, delay: f32) {
        self.running.push(Effect {
            kind,
            began: None,
            delay,
            age: 0.0,
        });
    }

    pub fn are_running(&self) -> bool {
        !self.running.is_empty()
    }

    /// Whether the game has only just ended. Keys pressed now were meant for the snake.
    pub fn delays_menus(&self) -> bool {
        self.running.iter().any(|effect| {
            matches!(
                effect.kind,
                EffectKind::Death {
                    ends_game: true,
                    ..
                } | EffectKind::Win { .. }
            )
        })
    }

    /// How far the board is thrown, in squares.
    pub fn shake(&self) -> Vec2 {
        let deaths = self
            .running
            .iter()
            .filter(|effect| matches!(effect.kind, EffectKind::Death { .. }));
        let strength = |age: f32| 0.22 * (1.0 - 2.0 * age).max(0.0);
        deaths
            .map(|effect| Vec2::from_angle(effect.age * 70.0) * strength(effect.age))
            .sum()
    }

    /// Food that is eaten by the rules, but that the head has yet to glide onto.
    pub fn paint_food_being_eaten(&self, theme: &SnakeTheme, shapes: &mut Vec<Shape>) {
        for effect in self.running.iter().filter(|effect| effect.age < 0.0) {
            if let EffectKind::Meal { at } = effect.kind {
                shapes.extend(food_shapes(at, theme));
            }
        }
    }

    pub fn paint(&self, board: &Board, theme: &SnakeTheme, shapes: &mut Vec<Shape>) {
        let size = Vec2::new(board.extent().width.into(), board.extent().height.into());
        for &Effect { ref kind, age, .. } in self.running.iter().filter(|effect| effect.age >= 0.0)
        {
            let flash = |color: Color| {
                Shape::rectangle(
                    Vec2::ZERO,
                    size,
                    color.with_alpha(0.1 * (1.0 - age).powi(3)),
                )
            };
            match kind {
                EffectKind::Meal { at } => {
                    shapes.extend(sparks(center(*at), 9, 1.5, age, theme.food));
                }
                EffectKind::LevelUp => shapes.push(flash(theme.accent)),
                EffectKind::Death { snake, body, .. } => {
                    shapes.push(flash(theme.food));
                    let color = theme.snakes[*snake];
                    let pieces = body
                        .iter()
                        .step_by(body.len().div_ceil(MAX_BODY_PIECES).max(1));
                    for (piece, &square) in pieces.enumerate() {
                        let (count, reach) = if piece == 0 { (14, 3.2) } else { (3, 1.3) };
                        shapes.extend(sparks(center(square), count, reach, age, color));
                    }
                }
                EffectKind::Win { snake } => {
                    let (middle, reach) = (size / 2.0, size.max_element() / 2.0);
                    shapes.push(flash(theme.snakes[*snake]));
                    shapes.extend(sparks(middle, 40, reach, age, theme.accent));
                    shapes.extend(sparks(middle, 25, reach / 2.0, age, theme.text));
                }
            }
        }
    }
}

fn sparks(
    from: Vec2,
    count: u8,
    reach: f32,
    age: f32,
    color: Color,
) -> impl Iterator<Item = Shape> {
    let flown = 1.0 - (1.0 - age).powi(3);
    (0..count).map(move |spark| {
        let spark = f32::from(spark);
        let angle = TAU * spark / f32::from(count) + from.x * 1.3 + from.y * 2.1;
        let speed = 0.55 + 0.45 * (spark * 0.618).fract();
        let at = from + Vec2::from_angle(angle) * reach * speed * flown;
        Shape::disc(at, (0.3 + 0.06 * reach) * (1.0 - age), color)
    })
}

/// A rollback goes unseen, so the effects fly on through it.
fn on_restore(_: On<GameRestored>, tick: Res<GameTick>, mut effects: ResMut<Effects>) {
    if !tick.is_replay() {
        effects.running.clear();
    }
}

fn on_meal(
    ate: On<Shown<SnakeAte>>,
    session: Option<Res<SnakeSession>>,
    settings: Res<SnakeSettings>,
    mut effects: ResMut<Effects>,
) {
    if let Some(session) = session
        && effects.running.len() < MAX_MEAL_EFFECTS
    {
        let speed = settings.speed();
        let delay = CONTACT_FRACTION * session.time_to_move().as_secs_f32() / speed.max(0.25);
        effects.begin(EffectKind::Meal { at: ate.at }, delay);
    }
}

fn on_death(
    died: On<Shown<SnakeDied>>,
    session: Option<Res<SnakeSession>>,
    mut effects: ResMut<Effects>,
) {
    let rest = effects
        .bodies
        .get(died.snake)
        .into_iter()
        .flatten()
        .copied();
    let kind = EffectKind::Death {
        snake: died.snake,
        body: [died.at].into_iter().chain(rest).collect(),
        ends_game: session.is_some_and(|session| session.board().outcome().is_some()),
    };
    effects.begin(kind, 0.0);
}

/// Ages the effects, and drops those that are done or that belong to a game now gone.
pub(super) fn expire(
    mut effects: ResMut<Effects>,
    session: Option<Res<SnakeSession>>,
    views: Query<(), With<SnakeView>>,
    time: Res<Time<Real>>,
) {
    let session = session.filter(|session| session.board().moves() > 0 && !views.is_empty());
    if effects.are_running() {
        effects.running.retain_mut(|effect| {
            let since = time.elapsed() - *effect.began.get_or_insert(time.elapsed());
            effect.age = (since.as_secs_f32() - effect.delay) / effect.kind.seconds();
            let board = session.as_deref().map(SnakeSession::board);
            effect.age < 1.0 && board.is_some_and(|board| effect.kind.is_true_of(board))
        });
    }
    if let Some(session) = session.filter(DetectChanges::is_changed) {
        let board = session.board();
        // A snake that plays alone stays on the board.
        let rivals = match board.snakes().len() {
            1 => 0,
            count => count,
        };
        effects.bodies = (0..rivals)
            .map(|snake| board.body(snake).collect())
            .collect();
    }
}
