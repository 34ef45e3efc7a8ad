//! The title, pause and game-over screens.

mod dialog;

use bevy::{ecs::system::SystemParam, prelude::*};

use self::dialog::{Dialog, ScoreLine};
use super::{
    effects::Effects,
    input::NameEntry,
    layout::ViewLayout,
    widgets::{self, ButtonSpec},
};
use crate::{
    Death, Outcome, Pilot, SnakeAction, SnakeControls, SnakeScores, SnakeSession, SnakeState,
    ecs::state::PendingState,
};

/// The node that covers the board, and the dialog on it, if any.
#[derive(Component, Default, PartialEq)]
#[require(Node, Pickable::IGNORE)]
pub(super) struct Menu(Option<Dialog>);

#[derive(SystemParam)]
pub(super) struct Screens<'w> {
    session: If<Res<'w, SnakeSession>>,
    scores: Res<'w, SnakeScores>,
    controls: Res<'w, SnakeControls>,
    entry: Res<'w, NameEntry>,
    effects: Res<'w, Effects>,
    state: PendingState<'w>,
}

impl Screens<'_> {
    fn dialog(&self) -> Option<Dialog> {
        // Someone who is stepping or scrubbing wants to see the board.
        let is_stepping = self.session.time_to_move().is_zero();
        match self.state.get() {
            SnakeState::Title => Some(self.title()),
            SnakeState::Paused if !is_stepping => Some(self.pause()),
            SnakeState::Over if !self.effects.delays_menus() => Some(self.game_over()),
            _ => None,
        }
    }

    fn title(&self) -> Dialog {
        let rules = self.session.board().rules();
        Dialog {
            heading: "Snake",
            caption: rules.name.clone(),
            level: (rules.levels.len() > 1).then_some(rules.start_level),
            buttons: self.buttons(&[("Play", SnakeAction::Confirm)]),
            ..self.with_scores()
        }
    }

    fn pause(&self) -> Dialog {
        Dialog {
            heading: "Paused",
            buttons: self.buttons(&[
                ("Resume", SnakeAction::Confirm),
                ("Restart", SnakeAction::Restart),
                ("Title", SnakeAction::Back),
            ]),
            ..default()
        }
    }

    fn game_over(&self) -> Dialog {
        let (heading, caption) = self.result();
        if self.entry.0.is_some() {
            return Dialog {
                heading: "High score",
                caption: format!("{caption} Type your name."),
                buttons: self.buttons(&[("Done", SnakeAction::Confirm)]),
                ..self.with_scores()
            };
        }
        Dialog {
            heading,
            caption,
            buttons: self.buttons(&[
                ("Again", SnakeAction::Confirm),
                ("Replay", SnakeAction::Replay),
                ("Title", SnakeAction::Back),
            ]),
            ..self.with_scores()
        }
    }

    fn result(&self) -> (&'static str, String) {
        let board = self.session.board();
        let moves = board.moves();
        let pilot = |snake| self.session.pilots().nth(snake).unwrap_or(&Pilot::Player);
        match (board.outcome(), board.snakes()) {
            (Some(Outcome::Won { .. }), [_]) => ("Victory", format!("Won in {moves} moves.")),
            (Some(Outcome::Won { snake }), _) => {
                let heading = if *pilot(snake) == Pilot::Player {
                    "Victory"
                } else {
                    "Game over"
                };
                (
                    heading,
                    format!("Snake {} ({}) wins.", snake + 1, pilot(snake)),
                )
            }
            (_, [snake]) => {
                let cause = match snake.death() {
                    Some(Death::Wall) => "Hit a wall.",
                    Some(Death::Starved) => "Starved.",
                    Some(Death::Hazard) => "Lost in a hazard.",
                    _ => "Bit itself.",
                };
                ("Game over", cause.into())
            }
            _ => ("Draw", format!("No winner after {moves} moves.")),
        }
    }

    /// A dialog with nothing but the high scores, which only a player alone can make.
    fn with_scores(&self) -> Dialog {
        if !self.session.pilots().eq([&Pilot::Player]) {
            return default();
        }
        let rules = self.session.board().rules();
        let newest = self.scores.newest().map(|placing| placing.rank);
        let table = self
            .scores
            .table(&rules.name, self.session.credited_level());
        let lines = table
            .iter()
            .take(SnakeScores::TABLE_LENGTH)
            .enumerate()
            .map(|(rank, line)| {
                let is_new = newest == Some(rank);
                let name = match self.entry.0.as_deref() {
                    Some("") if is_new => format!("_  ({})", line.name),
                    Some(typed) if is_new => format!("{typed}_"),
                    _ => line.name.chars().take(SnakeScores::NAME_LENGTH).collect(),
                };
                ScoreLine {
                    name,
                    score: line.score,
                    is_new,
                }
            });
        Dialog {
            scores: lines.collect(),
            warning: self
                .scores
                .problem()
                .map(|error| format!("Scores are not being saved: {error}")),
            ..default()
        }
    }

    fn buttons(&self, buttons: &[(&'static str, SnakeAction)]) -> Vec<ButtonSpec> {
        let key_name = |key: KeyCode| format!("{key:?}").replace("Key", "").replace("Digit", "");
        buttons
            .iter()
            .map(|&(label, action)| ButtonSpec {
                label,
                key: self.controls.key_for(action).map(key_name),
                action,
            })
            .collect()
    }
}

pub(super) fn draw(
    mut commands: Commands,
    screens: Screens,
    layouts: Query<Ref<ViewLayout>>,
    mut menus: Query<(Entity, &mut Menu, &ChildOf)>,
) {
    for (entity, mut menu, child_of) in &mut menus {
        let Ok(layout) = layouts.get(child_of.parent()) else {
            continue;
        };
        let mut dialog = if layout.view.show_menus {
            screens.dialog()
        } else {
            None
        };
        if let Some(dialog) = dialog.as_mut().filter(|_| layout.view.read_only) {
            dialog.buttons.clear();
            dialog.level = None;
        }
        if !menu.set_if_neq(Menu(dialog)) && !layout.is_changed() {
            continue;
        }
        let mut overlay = commands.entity(entity);
        overlay.despawn_children().insert(Node {
            display: if menu.0.is_some() {
                Display::Flex
            } else {
                Display::None
            },
            align_items: AlignItems::Center,
            justify_content: JustifyContent::Center,
            ..widgets::placed(layout.board)
        });
        if let Some(dialog) = &menu.0 {
            overlay
                .insert(BackgroundColor(layout.view.theme.ground.with_alpha(0.5)))
                .with_children(|overlay| dialog.build(&layout, overlay));
        }
    }
}
