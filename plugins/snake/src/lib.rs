//! Snake for Bevy: a game, a drop-in mini-game, and a rules engine for bots.
//!
//! # In an app
//!
//! [`SnakePlugin`] runs the game and needs no window. It does nothing until it gets a
//! [`SnakeCommand`]. The next game is described by [`SnakeSettings`], the current one by
//! [`SnakeSession`] and [`SnakeState`], and what happens in it is triggered as events.
//!
//! ```
//! use bevy::prelude::*;
//! use bevy_tickwork_snake::prelude::*;
//!
//! App::new()
//!     .add_plugins((MinimalPlugins, SnakePlugin::default()))
//!     .insert_resource(SnakeSettings::new(SnakeRules::classic()))
//!     .add_systems(Startup, |mut commands: Commands| commands.trigger(SnakeCommand::Start))
//!     .add_observer(|died: On<SnakeDied>| info!("{} points", died.score))
//!     .update();
//! ```
//!
//! To see and play it, turn on the feature `view`, add `SnakeViewPlugin`, and put a `SnakeView` on
//! any UI node. The feature `audio` adds the [sounds](SnakeSound).
//!
//! # Without one
//!
//! The rules are plain Rust. A [`Board`] is a position, a [`SnakeGame`] adds seeded food, and a
//! [`Replay`] adds history. A [`SnakeBot`] chooses moves.
//!
//! ```
//! use bevy_tickwork_snake::{ChampionBot, Outcome, SnakeBot, SnakeGame, SnakeMap, SnakeRules};
//!
//! let mut rules = SnakeRules::modern();
//! rules.map = SnakeMap::open(10, 8);
//! let mut game = SnakeGame::new(rules, 42)?;
//! let mut bot = ChampionBot::default();
//! while game.board().outcome().is_none() {
//!     let heading = bot.choose(game.board(), 0);
//!     game.step(&[heading]);
//! }
//! assert_eq!(game.board().outcome(), Some(Outcome::Won { snake: 0 }));
//! # Ok::<(), bevy_tickwork_snake::RulesError>(())
//! ```

mod ecs;
mod model;
#[cfg(feature = "view")]
mod view;

use bevy::{prelude::*, state::app::StatesPlugin};
use bevy_tickwork_core::{WakePlugin, WakeSystems};
pub use board::{Board, Death, Occupant, Outcome, Snake, StepReport};
pub use bot::{ChampionBot, CycleBot, GreedyBot, SnakeBot};
pub use command::{Refusal, SnakeCommand, SnakeRefused};
use ecs::clock;
use ecs::command;
use ecs::events;
use ecs::pilot;
use ecs::scores;
use ecs::session;
use ecs::settings;
use ecs::state;
pub use events::{SnakeAte, SnakeDied, SnakeLeveledUp, SnakeMoved, SnakeWon};
pub use game::SnakeGame;
pub use geometry::{Edges, Heading, Square};
pub use map::{MapError, SnakeMap, Tile};
use model::board;
use model::bot;
use model::dice;
use model::game;
use model::geometry;
use model::map;
use model::replay;
use model::rules;
use model::sound;
use model::start;
use model::turns;
pub use pilot::{Pilot, SnakeAppExt, SnakeBots};
pub use replay::Replay;
pub use rules::{Growth, Level, LevelCredit, RulesError, SnakeRules, Start, Steering, TailChase};
pub use scores::{HighScore, Placing, SnakeScores};
pub use session::{SnakeSave, SnakeSession};
pub use settings::SnakeSettings;
pub use sound::SnakeSound;
pub use state::SnakeState;
#[cfg(feature = "view")]
pub use view::{SnakeAction, SnakeControls, SnakeTheme, SnakeView, SnakeViewPlugin};

/// The items that most users need.
pub mod prelude {
    pub use crate::{
        SnakeAppExt, SnakeAte, SnakeCommand, SnakeDied, SnakeLeveledUp, SnakeMoved, SnakePlugin,
        SnakeRules, SnakeScores, SnakeSession, SnakeSettings, SnakeState, SnakeSystems, SnakeWon,
    };
    #[cfg(feature = "view")]
    pub use crate::{SnakeControls, SnakeTheme, SnakeView, SnakeViewPlugin};
}

/// Runs the game, without drawing it or reading input.
///
/// Add it after `DefaultPlugins` or `MinimalPlugins`. It adds [`StatesPlugin`] if that is missing.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct SnakePlugin {}

impl Plugin for SnakePlugin {
    fn build(&self, app: &mut App) {
        if !app.is_plugin_added::<StatesPlugin>() {
            app.add_plugins(StatesPlugin);
        }
        app.init_state::<SnakeState>()
            .init_resource::<SnakeSettings>()
            .init_resource::<SnakeScores>()
            .init_resource::<SnakeBots>()
            .register_type::<SnakeState>()
            .register_type::<SnakeSettings>()
            .register_type::<SnakeSession>()
            .register_type::<SnakeScores>()
            .register_type::<SnakeBots>()
            .configure_sets(Last, SnakeSystems::Preview.before(WakeSystems::Request))
            .add_plugins((WakePlugin, command::plugin, clock::plugin));
    }
}

/// The snake systems, in the order that they run in a frame.
#[derive(SystemSet, Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SnakeSystems {
    /// The view turns keys and gamepads into commands. Runs in [`RunFixedMainLoop`], before the
    /// frame's ticks.
    Input,
    /// The snakes move, if it is time. Runs in [`FixedUpdate`].
    Move,
    /// The view brings its nodes up to date. Runs in [`Update`].
    Draw,
    /// The title screen takes up changed [`SnakeSettings`]. Runs in [`Last`].
    Preview,
}
