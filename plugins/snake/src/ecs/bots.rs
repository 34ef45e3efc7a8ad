//! The bots that an app knows by name.

use std::{collections::BTreeMap, fmt};

use bevy::prelude::*;

use crate::{
    ChampionBot, CycleBot, GreedyBot, Pilot, Refusal, SnakeBot, model::controller::Controller,
};

type BotFactory = Box<dyn Fn() -> Box<dyn SnakeBot> + Send + Sync>;

/// The bots that can be named as a [`Pilot`]: the three built in, and any that were
/// [added](SnakeAppExt::add_snake_bot).
#[derive(Resource, Reflect)]
#[reflect(Resource, Default)]
pub struct SnakeBots(#[reflect(ignore)] BTreeMap<String, BotFactory>);

impl SnakeBots {
    /// A pilot for each bot, in order of name.
    pub fn pilots(&self) -> impl Iterator<Item = Pilot> + '_ {
        self.0.keys().map(|name| Pilot::Bot(name.clone().into()))
    }

    fn insert<B: SnakeBot>(&mut self, name: String, make: impl Fn() -> B + Send + Sync + 'static) {
        self.0.insert(name, Box::new(move || Box::new(make())));
    }

    /// A new bot for `pilot`, unless that is a player.
    pub(crate) fn make(&self, pilot: &Pilot) -> Result<Option<Box<dyn SnakeBot>>, Refusal> {
        Ok(self.factory(pilot)?.map(|make| make()))
    }

    pub(crate) fn check(&self, pilot: &Pilot) -> Result<(), Refusal> {
        self.factory(pilot).map(drop)
    }

    pub(crate) fn controller(&self, pilot: Pilot) -> Result<Controller, Refusal> {
        let bot = self.make(&pilot)?;
        Ok(Controller::new(pilot, bot))
    }

    fn factory(&self, pilot: &Pilot) -> Result<Option<&BotFactory>, Refusal> {
        let Pilot::Bot(name) = pilot else {
            return Ok(None);
        };
        let unknown = || Refusal::UnknownBot(name.to_string());
        self.0.get(name.as_ref()).map(Some).ok_or_else(unknown)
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
        self.world_mut()
            .get_resource_or_init::<SnakeBots>()
            .insert(name.into(), make);
        self
    }
}
