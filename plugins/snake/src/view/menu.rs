//! The title, pause and game-over screens.

mod card;

use bevy::{ecs::system::SystemParam, prelude::*};

use self::card::{Card, ScoreLine};
use super::{Stage, effects::Effects, input::NameEntry, widgets};
use crate::{
    Death, Outcome, Pilot, SnakeAction, SnakeControls, SnakeScores, SnakeSession, SnakeState,
    state::Phase,
};

/// The node that covers the board, and the card on it, if any.
#[derive(Component, Default, PartialEq)]
#[require(Node, Pickable::IGNORE)]
pub(super) struct Menu(Option<Card>);

#[derive(SystemParam)]
pub(super) struct Screens<'w> {
    session: If<Res<'w, SnakeSession>>,
    scores: Res<'w, SnakeScores>,
    controls: Res<'w, SnakeControls>,
    entry: Res<'w, NameEntry>,
    effects: Res<'w, Effects>,
    phase: Phase<'w>,
}

impl Screens<'_> {
    fn card(&self) -> Option<Card> {
        // Someone who is stepping or scrubbing wants to see the board.
        let is_studying = self.session.time_to_move().is_zero();
        match self.phase.get() {
            SnakeState::Title => Some(self.title()),
            SnakeState::Paused if !is_studying => Some(self.pause()),
            SnakeState::Over if !self.effects.hold_menus() => Some(self.game_over()),
            _ => None,
        }
    }

    fn title(&self) -> Card {
        let rules = self.session.board().rules();
        Card {
            heading: "Snake",
            caption: rules.name.clone(),
            level: (rules.levels.len() > 1).then_some(rules.start_level),
            buttons: self.buttons(&[("Play", SnakeAction::Confirm)]),
            ..self.table()
        }
    }

    fn pause(&self) -> Card {
        Card {
            heading: "Paused",
            buttons: self.buttons(&[
                ("Resume", SnakeAction::Confirm),
                ("Restart", SnakeAction::Restart),
                ("Title", SnakeAction::Back),
            ]),
            ..default()
        }
    }

    fn game_over(&self) -> Card {
        let (heading, caption) = self.verdict();
        if self.entry.0.is_some() {
            return Card {
                heading: "High score",
                caption: format!("{caption} Type your name."),
                buttons: self.buttons(&[("Done", SnakeAction::Confirm)]),
                ..self.table()
            };
        }
        Card {
            heading,
            caption,
            buttons: self.buttons(&[
                ("Again", SnakeAction::Confirm),
                ("Replay", SnakeAction::Replay),
                ("Title", SnakeAction::Back),
            ]),
            ..self.table()
        }
    }

    fn verdict(&self) -> (&'static str, String) {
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

    /// A card with nothing but the high scores, which only a player alone can make.
    fn table(&self) -> Card {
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
                let name = match self.entry.0.as_deref().filter(|_| is_new) {
                    Some("") => format!("_  ({})", line.name),
                    Some(typed) => format!("{typed}_"),
                    None => line.name.chars().take(SnakeScores::NAME_LENGTH).collect(),
                };
                ScoreLine {
                    name,
                    score: line.score,
                    is_new,
                }
            });
        Card {
            scores: lines.collect(),
            warning: (self.scores.problem())
                .map(|error| format!("Scores are not being saved: {error}")),
            ..default()
        }
    }

    fn buttons(
        &self,
        buttons: &[(&'static str, SnakeAction)],
    ) -> Vec<(&'static str, String, SnakeAction)> {
        let key_name = |key: KeyCode| format!("{key:?}").replace("Key", "").replace("Digit", "");
        let key = |action| {
            self.controls
                .key_for(action)
                .map(key_name)
                .unwrap_or_default()
        };
        buttons
            .iter()
            .map(|&(label, action)| (label, key(action), action))
            .collect()
    }
}

pub(super) fn draw(
    mut commands: Commands,
    screens: Screens,
    stages: Query<Ref<Stage>>,
    mut menus: Query<(Entity, &mut Menu, &ChildOf)>,
) {
    for (entity, mut menu, child_of) in &mut menus {
        let Ok(stage) = stages.get(child_of.parent()) else {
            continue;
        };
        let card = stage.view.show_menus.then(|| screens.card()).flatten();
        if !menu.set_if_neq(Menu(card)) && !stage.is_changed() {
            continue;
        }
        let mut cover = commands.entity(entity);
        cover.despawn_children().insert(Node {
            display: menu.0.as_ref().map_or(Display::None, |_| Display::Flex),
            align_items: AlignItems::Center,
            justify_content: JustifyContent::Center,
            ..widgets::placed(stage.board)
        });
        if let Some(card) = &menu.0 {
            cover
                .insert(BackgroundColor(stage.view.theme.ground.with_alpha(0.5)))
                .with_children(|cover| card.build(&stage, cover));
        }
    }
}
