use std::{borrow::Cow, collections::BTreeMap, fmt};

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{ChampionBot, CycleBot, GreedyBot, Refusal, SnakeBot};

/// Who steers a snake.
#[derive(Reflect, Serialize, Deserialize, Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Pilot {
    /// A person, through [`SnakeCommand::Steer`](crate::SnakeCommand::Steer).
    Player,
    /// The bot of this name in [`SnakeBots`].
    Bot(Cow<'static, str>),
}

impl Pilot {
    /// [`GreedyBot`].
    pub const GREEDY: Self = Self::bot("Greedy");
    /// [`CycleBot`].
    pub const CYCLE: Self = Self::bot("Cycle");
    /// [`ChampionBot`].
    pub const CHAMPION: Self = Self::bot("Champion");

    /// The bot that was [added](SnakeAppExt::add_snake_bot) under `name`.
    pub const fn bot(name: &'static str) -> Self {
        Self::Bot(Cow::Borrowed(name))
    }
}

impl fmt::Display for Pilot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Player => "Player",
            Self::Bot(name) => name,
        })
    }
}

type MakeBot = Box<dyn Fn() -> Box<dyn SnakeBot> + Send + Sync>;

/// The bots that can be named as a [`Pilot`]: the three built in, and any that were
/// [added](SnakeAppExt::add_snake_bot).
#[derive(Resource, Reflect)]
#[reflect(Resource, Default)]
pub struct SnakeBots(#[reflect(ignore)] BTreeMap<String, MakeBot>);

impl SnakeBots {
    /// A pilot for each bot, in order of name.
    pub fn pilots(&self) -> impl Iterator<Item = Pilot> + '_ {
        self.0.keys().map(|name| Pilot::Bot(name.clone().into()))
    }

    fn insert<B: SnakeBot>(&mut self, name: String, make: impl Fn() -> B + Send + Sync + 'static) {
        self.0.insert(name, Box::new(move || Box::new(make())));
    }

    /// A new bot for `pilot`, or `None` for a player.
    pub(crate) fn make(&self, pilot: &Pilot) -> Result<Option<Box<dyn SnakeBot>>, Refusal> {
        let Pilot::Bot(name) = pilot else {
            return Ok(None);
        };
        let make = self
            .0
            .get(&**name)
            .ok_or_else(|| Refusal::UnknownBot(name.to_string()))?;
        Ok(Some(make()))
    }
}

impl Default for SnakeBots {
    fn default() -> Self {
        let mut bots = Self(default());
        bots.insert(Pilot::GREEDY.to_string(), GreedyBot::default);
        bots.insert(Pilot::CYCLE.to_string(), CycleBot::default);
        bots.insert(Pilot::CHAMPION.to_string(), ChampionBot::default);
        bots
    }
}

impl fmt::Debug for SnakeBots {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.0.keys()).finish()
    }
}

/// Adds snake bots to an app.
pub trait SnakeAppExt {
    /// Lets [`Pilot::bot`] name a bot, replacing one of that name. `make` is called for each snake
    /// that it is to steer.
    fn add_snake_bot<B: SnakeBot>(
        &mut self,
        name: impl Into<String>,
        make: impl Fn() -> B + Send + Sync + 'static,
    ) -> &mut Self;
}

impl SnakeAppExt for App {
    fn add_snake_bot<B: SnakeBot>(
        &mut self,
        name: impl Into<String>,
        make: impl Fn() -> B + Send + Sync + 'static,
    ) -> &mut Self {
        (self.world_mut().get_resource_or_init::<SnakeBots>()).insert(name.into(), make);
        self
    }
}
