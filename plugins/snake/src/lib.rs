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

pub use ecs::{
    bots::{SnakeAppExt, SnakeBots},
    commands::SnakeCommand,
    events::{Replayed, SnakeAte, SnakeDied, SnakeLeveledUp, SnakeMoved, SnakeRefused, SnakeWon},
    plugin::{SnakePlugin, SnakeSystems},
    refusal::Refusal,
    scores::SnakeScores,
    session::{SnakeSave, SnakeSession},
    settings::SnakeSettings,
    state::SnakeState,
};
pub use model::{
    board::{Board, Death, Occupant, Outcome, Snake, StepReport},
    bot::{ChampionBot, CycleBot, GreedyBot, SnakeBot},
    controller::Pilot,
    game::SnakeGame,
    geometry::{Edges, Heading, Square},
    map::{MapError, SnakeMap, Tile},
    replay::Replay,
    rules::{Growth, Level, LevelCredit, RulesError, SnakeRules, Start, Steering, TailChase},
    scores::{HighScore, Placing},
    sound::SnakeSound,
};
#[cfg(feature = "view")]
pub use view::{
    component::SnakeView,
    controls::{SnakeAction, SnakeControls},
    overlay::OnSquare,
    plugin::SnakeViewPlugin,
    theme::SnakeTheme,
};

/// The items that most users need.
pub mod prelude {
    pub use crate::{
        SnakeAppExt, SnakeAte, SnakeCommand, SnakeDied, SnakeLeveledUp, SnakeMoved, SnakePlugin,
        SnakeRules, SnakeScores, SnakeSession, SnakeSettings, SnakeState, SnakeSystems, SnakeWon,
    };
    #[cfg(feature = "view")]
    pub use crate::{SnakeControls, SnakeTheme, SnakeView, SnakeViewPlugin};
}
