//! The parts that screens share: a backdrop, a heading, and a question with its answers.

use bevy::prelude::*;

use crate::{
    StageAction,
    view::ui::{ButtonAction, Focusable, ScaledTheme, StageButton, TextRole, column, cover},
};

/// A screen that is being drawn.
pub(super) struct Page<'a> {
    pub commands: Commands<'a, 'a>,
    pub node: Entity,
    pub stage: Entity,
    pub theme: &'a ScaledTheme,
}

impl<'a> Page<'a> {
    /// Spawns the backdrop under `parent`.
    pub fn spawn(
        mut commands: Commands<'a, 'a>,
        stage: Entity,
        parent: Entity,
        theme: &'a ScaledTheme,
    ) -> Self {
        let backdrop = Node {
            padding: theme.padding(56.0, 28.0),
            row_gap: theme.px(20.0),
            ..cover()
        };
        let node = commands
            .spawn((backdrop, BackgroundColor(theme.backdrop), ChildOf(parent)))
            .id();
        Self {
            commands,
            node,
            stage,
            theme,
        }
    }

    /// A title, and the button that closes the screen.
    pub fn heading(&mut self, title: &str) {
        let theme = self.theme;
        let row = Node {
            width: percent(100),
            justify_content: JustifyContent::SpaceBetween,
            align_items: AlignItems::Center,
            ..default()
        };
        let close = self.button(
            &theme.labels.close,
            ButtonAction::Input(StageAction::Cancel),
        );
        self.commands
            .spawn((row, ChildOf(self.node)))
            .with_child(theme.label(title, TextRole::Heading, theme.accent))
            .add_child(close);
    }

    /// A question that is answered yes or no.
    pub fn confirm(&mut self, question: &str, if_yes: ButtonAction) {
        let labels = &self.theme.labels;
        let no = (&*labels.no, ButtonAction::Input(StageAction::Cancel));
        self.prompt(question, &[(&*labels.yes, if_yes), no]);
    }

    /// A title over a row of labelled buttons.
    pub fn prompt(&mut self, title: &str, answers: &[(&str, ButtonAction)]) {
        let theme = self.theme;
        let title = theme.label(title, TextRole::Heading, theme.text);
        self.commands.spawn((title, ChildOf(self.node)));
        let row = Node {
            column_gap: theme.px(16.0),
            margin: UiRect::top(theme.px(12.0)),
            ..default()
        };
        let row = self.commands.spawn((row, ChildOf(self.node))).id();
        for (position, &(label, action)) in answers.iter().enumerate() {
            let button = self.button(label, action);
            self.commands
                .entity(button)
                .insert((Focusable::in_list(position), ChildOf(row)));
        }
    }

    fn button(&mut self, label: &str, action: ButtonAction) -> Entity {
        let theme = self.theme;
        let node = Node {
            min_width: theme.px(140.0),
            padding: theme.padding(24.0, 10.0),
            ..column()
        };
        self.commands
            .spawn((StageButton::new(self.stage, action), theme.window(node)))
            .with_child(theme.label(label, TextRole::Item, theme.text))
            .id()
    }
}
