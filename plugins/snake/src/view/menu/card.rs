use bevy::prelude::*;

use crate::{Heading, SnakeAction, view::Stage};

/// What a menu shows, from top to bottom. Parts that are empty are left out.
#[derive(Default, PartialEq)]
pub(super) struct Card {
    pub heading: &'static str,
    pub caption: String,
    pub level: Option<u8>,
    pub scores: Vec<ScoreLine>,
    pub warning: Option<String>,
    /// Label, key and action.
    pub buttons: Vec<(&'static str, String, SnakeAction)>,
}

#[derive(PartialEq)]
pub(super) struct ScoreLine {
    pub name: String,
    pub score: u32,
    pub is_new: bool,
}

impl Card {
    pub fn build(&self, stage: &Stage, parent: &mut ChildSpawnerCommands) {
        let theme = &stage.view.theme;
        let node = Node {
            flex_direction: FlexDirection::Column,
            flex_shrink: 0.0,
            align_items: AlignItems::Center,
            min_width: stage.ems(15.0),
            row_gap: stage.ems(0.7),
            padding: UiRect::all(stage.ems(1.1)),
            border: UiRect::all(px(1)),
            border_radius: stage.rounding(0.6),
            ..default()
        };
        let colors = (BackgroundColor(theme.panel), BorderColor::all(theme.wall));
        parent.spawn((node, colors)).with_children(|card| {
            card.spawn(stage.text(self.heading, 2.2, theme.accent));
            if !self.caption.is_empty() {
                card.spawn(stage.text(self.caption.clone(), 0.9, theme.muted()));
            }
            if let Some(level) = self.level {
                card.spawn(stage.row(0.8)).with_children(|row| {
                    let choose = |heading| SnakeAction::Steer { player: 0, heading };
                    stage.button(row, ("<", ""), choose(Heading::Left));
                    row.spawn(stage.text(format!("Level {level}"), 1.1, theme.text));
                    stage.button(row, (">", ""), choose(Heading::Right));
                });
            }
            if !self.scores.is_empty() {
                self.build_scores(stage, card);
            }
            if let Some(warning) = &self.warning {
                let narrow = Node {
                    max_width: stage.ems(18.0),
                    ..default()
                };
                card.spawn((stage.text(warning.clone(), 0.7, theme.accent), narrow));
            }
            card.spawn(stage.row(0.5)).with_children(|row| {
                for (label, key, action) in &self.buttons {
                    stage.button(row, (label, key), *action);
                }
            });
        });
    }

    fn build_scores(&self, stage: &Stage, card: &mut ChildSpawnerCommands) {
        let theme = &stage.view.theme;
        let grid = Node {
            display: Display::Grid,
            width: stage.ems(13.0),
            grid_template_columns: vec![GridTrack::auto(), GridTrack::flex(1.0), GridTrack::auto()],
            column_gap: stage.ems(0.7),
            row_gap: stage.ems(0.15),
            ..default()
        };
        card.spawn(grid).with_children(|grid| {
            for (rank, line) in (1..).zip(&self.scores) {
                let color = if line.is_new {
                    theme.accent
                } else {
                    theme.text
                };
                let right = Node {
                    justify_self: JustifySelf::End,
                    ..default()
                };
                grid.spawn(stage.text(format!("{rank}"), 0.9, theme.muted()));
                grid.spawn((
                    stage.text(line.name.clone(), 0.9, color),
                    TextLayout::no_wrap(),
                ));
                grid.spawn((stage.text(line.score.to_string(), 0.9, color), right));
            }
        });
    }
}
