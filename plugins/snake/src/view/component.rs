//! The component that shows the game in a UI node.

use bevy::prelude::*;

use crate::SnakeTheme;

/// Shows the game inside this UI node, as large as fits, whenever it is not
/// [`Off`](crate::SnakeState::Off).
///
/// The node fills its parent unless you give it a [`Node`] of your own. For a texture, add a
/// [`UiTargetCamera`] whose camera renders to an image. Any number of views can show the game.
#[derive(Component, Reflect, Debug, Clone, PartialEq)]
#[reflect(Component, Default)]
#[require(Node { width: percent(100), height: percent(100), ..default() })]
#[non_exhaustive]
pub struct SnakeView {
    /// Colours and style.
    pub theme: SnakeTheme,
    /// Whether score and level are shown above the board.
    pub show_hud: bool,
    /// Whether there are title, pause and game-over screens. If no view has them, only the
    /// steering and pause controls work, and the rest is up to the app.
    pub show_menus: bool,
    /// Whether it only shows the game. It then has no buttons, and if all views are so, no input is
    /// read. A view of a game under rollback networking always is.
    #[reflect(default)]
    pub read_only: bool,
    /// Whether the bots' [plans](crate::SnakeBot::plan) are drawn. Off by default.
    pub show_plans: bool,
    /// How loud the sounds are, from 0 to 1, with the feature `audio`. The loudest view counts.
    pub volume: f32,
}

impl SnakeView {
    /// A view in this style.
    pub fn new(theme: SnakeTheme) -> Self {
        Self {
            theme,
            show_hud: true,
            show_menus: true,
            read_only: false,
            show_plans: false,
            volume: 0.25,
        }
    }

    /// Turns off [`show_menus`](Self::show_menus).
    #[must_use]
    pub fn without_menus(mut self) -> Self {
        self.show_menus = false;
        self
    }

    /// Whether its menus can be used.
    pub(super) fn has_working_menus(&self) -> bool {
        self.show_menus && !self.read_only
    }
}

impl Default for SnakeView {
    fn default() -> Self {
        Self::new(default())
    }
}
