//! What a player sends for each tick, and what the game does about it.

use bevy::prelude::*;
use bevy_ggrs::{GgrsConfig, PlayerInputs};
use bevy_tickwork::{prelude::*, snake::Heading};
use serde::{Deserialize, Serialize};

use super::story::Ready;

pub type Config = GgrsConfig<Input>;

#[derive(Serialize, Deserialize, Debug, Clone, Copy, PartialEq, Eq)]
pub enum Action {
    Steer(Heading),
    Ready,
}

/// A player's latest action, and its number.
///
/// GGRS predicts that an input stays as it was. In this form that means "nothing new", where a bare
/// action would be repeated on every tick that is predicted.
#[derive(Serialize, Deserialize, Debug, Default, Clone, Copy, PartialEq, Eq)]
pub struct Input {
    action: Option<Action>,
    number: u8,
}

impl Input {
    pub fn press(&mut self, action: Action) {
        self.action = Some(action);
        self.number = self.number.wrapping_add(1);
    }
}

/// The number of each player's latest action that has been carried out.
#[derive(Resource, Reflect, Default)]
pub struct Applied([u8; 2]);

pub fn plugin(app: &mut App) {
    app.init_resource::<Applied>().save_resource::<Applied>();
}

pub fn apply(
    mut commands: Commands,
    inputs: Res<PlayerInputs<Config>>,
    mut applied: ResMut<Applied>,
    mut ready: ResMut<Ready>,
) {
    for (snake, &(input, _)) in inputs.iter().enumerate() {
        if applied.0[snake] == input.number {
            continue;
        }
        applied.0[snake] = input.number;
        match input.action {
            Some(Action::Steer(heading)) => {
                commands.trigger(SnakeCommand::Steer { snake, heading });
            }
            Some(Action::Ready) => ready.0[snake] = true,
            None => {}
        }
    }
}
