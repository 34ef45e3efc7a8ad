//! The panel that a menu is shown on.

use bevy::prelude::*;

use crate::{
    Heading, SnakeAction,
    view::{layout::ViewLayout, widgets::ButtonSpec},
};

/// What a menu shows, from top to bottom. Parts that are empty are left out.
#[derive(Default, PartialEq)]
pub(super) struct Dialog {
    pub heading: &'static str,
    pub caption: String,
    pub level: Option<u8>,
    pub scores: Vec<ScoreLine>,
    pub warning: Option<String>,
    pub buttons: Vec<ButtonSpec>,
}

#[derive(PartialEq)]
pub(super) struct ScoreLine {
    pub name: String,
    pub score: u32,
    pub is_new: bool,
}

impl Dialog {
    pub fn build(&self, layout: &ViewLayout, parent: &mut ChildSpawnerCommands) {
        let theme = &layout.view.theme;
        let node = Node {
            flex_direction: FlexDirection::Column,
            flex_shrink: 0.0,
            align_items: AlignItems::Center,
            min_width: layout.ems(15.0),
            row_gap: layout.ems(0.7),
            padding: UiRect::all(layout.ems(1.1)),
            border: UiRect::all(px(1)),
            border_radius: layout.rounding(0.6),
            ..default()
        };
        let colors = (BackgroundColor(theme.panel), BorderColor::all(theme.wall));
        parent.spawn((node, colors)).with_children(|dialog| {
            dialog.spawn(layout.text(self.heading, 2.2, theme.accent));
            if !self.caption.is_empty() {
                dialog.spawn(layout.text(self.caption.clone(), 0.9, theme.muted()));
            }
            if let Some(level) = self.level {
                dialog.spawn(layout.row(0.8)).with_children(|row| {
                    let choose = |heading| SnakeAction::Steer { player: 0, heading };
                    layout.button(row, &ButtonSpec::new("<", choose(Heading::Left)));
                    row.spawn(layout.text(format!("Level {level}"), 1.1, theme.text));
                    layout.button(row, &ButtonSpec::new(">", choose(Heading::Right)));
                });
            }
            if !self.scores.is_empty() {
                self.build_scores(layout, dialog);
            }
            if let Some(warning) = &self.warning {
                let narrow = Node {
                    max_width: layout.ems(18.0),
                    ..default()
                };
                dialog.spawn((layout.text(warning.clone(), 0.7, theme.accent), narrow));
            }
            dialog.spawn(layout.row(0.5)).with_children(|row| {
                for button in &self.buttons {
                    layout.button(row, button);
                }
            });
        });
    }

    fn build_scores(&self, layout: &ViewLayout, dialog: &mut ChildSpawnerCommands) {
        let theme = &layout.view.theme;
        let grid = Node {
            display: Display::Grid,
            width: layout.ems(13.0),
            grid_template_columns: vec![GridTrack::auto(), GridTrack::flex(1.0), GridTrack::auto()],
            column_gap: layout.ems(0.7),
            row_gap: layout.ems(0.15),
            ..default()
        };
        dialog.spawn(grid).with_children(|grid| {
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
                grid.spawn(layout.text(format!("{rank}"), 0.9, theme.muted()));
                grid.spawn((
                    layout.text(line.name.clone(), 0.9, color),
                    TextLayout::no_wrap(),
                ));
                grid.spawn((layout.text(line.score.to_string(), 0.9, color), right));
            }
        });
    }
}
