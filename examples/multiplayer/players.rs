//! Turns keys and bots into input. This is outside the game, so it may remember what it likes.

use std::collections::VecDeque;

use bevy::{ecs::system::SystemParam, input::keyboard::KeyboardInput, prelude::*};
use bevy_ggrs::{LocalInputs, LocalPlayers, ReadInputs, RunGgrsSystems};
use bevy_tickwork::{
    prelude::*,
    snake::{GreedyBot, Heading, SnakeBot},
};

use crate::game::{
    Side,
    arena::Gate,
    clockwork::GateState,
    input::{Action, Config, Input},
    round::{Gold, RoundClock},
    story::Ready,
};

/// A bot says that it is ready only once in so many ticks.
const BOT_READING_TICKS: u64 = 45;

/// The side that a person plays here. Bots play any other local one.
#[derive(Resource)]
pub struct Keyboard {
    pub side: Side,
    /// A tick takes one, so that two quick presses both count.
    presses: VecDeque<Action>,
}

impl Keyboard {
    pub fn new(side: Side) -> Self {
        let presses = VecDeque::new();
        Self { side, presses }
    }
}

pub fn plugin(app: &mut App) {
    app.add_systems(ReadInputs, give_inputs).add_systems(
        PreUpdate,
        read_keys
            .run_if(resource_exists::<Keyboard>)
            .before(RunGgrsSystems),
    );
}

fn read_keys(mut keys: MessageReader<KeyboardInput>, mut keyboard: ResMut<Keyboard>) {
    for key in keys.read().filter(|it| it.state.is_pressed() && !it.repeat) {
        keyboard.presses.push_back(match key.key_code {
            KeyCode::ArrowUp | KeyCode::KeyW => Action::Steer(Heading::Up),
            KeyCode::ArrowRight | KeyCode::KeyD => Action::Steer(Heading::Right),
            KeyCode::ArrowDown | KeyCode::KeyS => Action::Steer(Heading::Down),
            KeyCode::ArrowLeft | KeyCode::KeyA => Action::Steer(Heading::Left),
            KeyCode::Space | KeyCode::Enter => Action::Ready,
            _ => continue,
        });
    }
}

fn give_inputs(
    mut commands: Commands,
    players: Res<LocalPlayers>,
    tick: Res<GameTick>,
    mut keyboard: Option<ResMut<Keyboard>>,
    mut bots: Bots,
    mut inputs: Local<[Input; 2]>,
    mut last_tick: Local<Option<u64>>,
) {
    // While GGRS waits for the other side, it asks again for the same tick and drops the answer.
    if last_tick.replace(tick.get()) != Some(tick.get()) {
        for &handle in &players.0 {
            let action = match &mut keyboard {
                Some(keyboard) if keyboard.side as usize == handle => keyboard.presses.pop_front(),
                _ => bots.act(handle, tick.get()),
            };
            if let Some(action) = action {
                inputs[handle].press(action);
            }
        }
    }
    let local = players.0.iter().map(|&handle| (handle, inputs[handle]));
    commands.insert_resource(LocalInputs::<Config>(local.collect()));
}

/// What a bot sees. It plays through the same input as a person.
#[derive(SystemParam)]
struct Bots<'w, 's> {
    session: Res<'w, SnakeSession>,
    ready: Res<'w, Ready>,
    circuits: Query<'w, 's, &'static Circuit>,
    gold: Query<'w, 's, &'static Gold>,
    rounds: Query<'w, 's, (), With<RoundClock>>,
    /// The move after which each has last steered.
    steered_after: Local<'s, [u64; 2]>,
}

impl Bots<'_, '_> {
    fn act(&mut self, snake: usize, tick: u64) -> Option<Action> {
        if self.rounds.is_empty() {
            let has_read = !self.ready.0[snake] && tick.is_multiple_of(BOT_READING_TICKS);
            return has_read.then_some(Action::Ready);
        }
        let board = self.session.board();
        if self.steered_after[snake] == board.moves() {
            return None;
        }
        self.steered_after[snake] = board.moves();

        let mut board = board.clone();
        for &Gold(square) in &self.gold {
            board.place_food(square);
        }
        let circuit = self.circuits.single().ok()?;
        let is_risky = |&gate: &Gate| GateState::of(gate, circuit) != GateState::Open;
        for square in Gate::BOTH
            .into_iter()
            .filter(is_risky)
            .flat_map(Gate::squares)
        {
            board.set_hazards(square, 1);
        }
        let heading = GreedyBot::default().choose(&board, snake);
        (heading != board.snakes()[snake].heading()).then_some(Action::Steer(heading))
    }
}
