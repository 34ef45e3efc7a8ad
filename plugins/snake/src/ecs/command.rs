use std::hash::{BuildHasher, RandomState};

use bevy::{ecs::system::SystemParam, prelude::*};
use thiserror::Error;

use crate::{
    Heading, Pilot, Replay, RulesError, SnakeBots, SnakeSave, SnakeScores, SnakeSession,
    SnakeSettings, SnakeState, SnakeSystems, clock, state::Phase,
};

pub(crate) fn plugin(app: &mut App) {
    app.add_observer(obey)
        .add_systems(OnEnter(SnakeState::Off), follow_state)
        .add_systems(OnEnter(SnakeState::Title), follow_state)
        .add_systems(OnEnter(SnakeState::Playing), follow_state)
        .add_systems(Last, follow_settings.in_set(SnakeSystems::Preview));
}

/// Tells the game what to do: `commands.trigger(SnakeCommand::Start)`.
///
/// A command takes effect at once, though [`State<SnakeState>`] only shows it after the next
/// transition. One that makes no sense in the current state is ignored. One that cannot be carried
/// out changes nothing, and is logged and answered by [`SnakeRefused`].
#[derive(Event, Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum SnakeCommand {
    /// Shows the title screen, ending any game.
    ShowTitle,
    /// Begins a new game by the [`SnakeSettings`], ending any other.
    Start,
    /// Holds the game still.
    Pause,
    /// Carries on with a paused game.
    Resume,
    /// Ends any game, and hides it.
    Stop,
    /// Turns a player's snake, as the rules' [`Steering`](crate::Steering) allows.
    Steer {
        /// The snake's index.
        snake: usize,
        /// Its new direction.
        heading: Heading,
    },
    /// Hands a snake of the current game to someone else.
    SetPilot {
        /// The snake's index.
        snake: usize,
        /// Who steers from now on.
        pilot: Pilot,
    },
    /// Makes one move now, in a game that is playing or paused.
    Step,
    /// Pauses on the position after that many moves. Resuming replays from there.
    Seek(usize),
    /// Plays a replay from its beginning. An unfinished one pauses at its end, and can be carried
    /// on by the pilots in the [`SnakeSettings`].
    Watch(Box<Replay>),
    /// Brings back a saved game, paused.
    Load(Box<SnakeSave>),
}

/// A [`SnakeCommand`] could not be carried out.
#[derive(Event, Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct SnakeRefused {
    /// Why not.
    pub reason: Refusal,
}

/// Why a [`SnakeCommand`] could not be carried out.
#[derive(Error, Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Refusal {
    /// The rules in the [`SnakeSettings`] are impossible.
    #[error(transparent)]
    Rules(#[from] RulesError),
    /// A [`Pilot`] names a bot that is not in [`SnakeBots`].
    #[error("there is no bot called `{0}`; add it with `add_snake_bot`")]
    UnknownBot(String),
    /// The game has no snake with this index.
    #[error("there is no snake {0}")]
    NoSuchSnake(usize),
    /// A save contradicts itself.
    #[error("the save is damaged: it has {pilots} pilots for {snakes} snakes")]
    PilotCount {
        /// How many pilots it lists.
        pilots: usize,
        /// How many snakes its game has.
        snakes: usize,
    },
}

#[derive(SystemParam)]
struct Game<'w, 's> {
    commands: Commands<'w, 's>,
    phase: Phase<'w>,
    session: Option<ResMut<'w, SnakeSession>>,
    settings: ResMut<'w, SnakeSettings>,
    scores: ResMut<'w, SnakeScores>,
    bots: Res<'w, SnakeBots>,
}

fn obey(command: On<SnakeCommand>, mut game: Game) {
    if let Err(reason) = game.obey(&command) {
        warn!("snake cannot do that: {reason}");
        if game.session.is_none() {
            game.commands.set_state_if_neq(SnakeState::Off);
        }
        game.commands.trigger(SnakeRefused { reason });
    }
}

impl Game<'_, '_> {
    fn obey(&mut self, command: &SnakeCommand) -> Result<(), Refusal> {
        use SnakeState::{Off, Over, Paused, Playing, Title};

        match (command, self.phase.get(), &mut self.session) {
            (SnakeCommand::ShowTitle, ..) => self.set_up(Title)?,
            (SnakeCommand::Start, ..) => self.set_up(Playing)?,
            (SnakeCommand::Pause, Playing, _) => self.commands.set_state_if_neq(Paused),
            (SnakeCommand::Resume, Paused, _) => self.commands.set_state_if_neq(Playing),
            (SnakeCommand::Stop, ..) => {
                self.commands.remove_resource::<SnakeSession>();
                self.commands.set_state_if_neq(Off);
            }
            (&SnakeCommand::Steer { snake, heading }, Playing, Some(session)) => {
                session.steer(snake, heading);
            }
            (SnakeCommand::SetPilot { snake, pilot }, _, Some(session)) => {
                session.set_pilot(*snake, pilot.clone(), &self.bots)?;
            }
            (SnakeCommand::Step, Playing | Paused, Some(session)) => {
                if !session.is_replaying() {
                    session.unrank();
                }
                clock::make_move(&mut self.commands, session, &mut self.scores);
                session.make_move_due();
            }
            (&SnakeCommand::Seek(moves), Playing | Paused | Over, Some(session)) => {
                session.seek(moves);
                self.commands.set_state_if_neq(at_rest(session));
            }
            (SnakeCommand::Watch(replay), ..) => {
                let mut replay = Replay::clone(replay);
                replay.seek(0);
                self.show(
                    SnakeSession::new(replay, &self.settings, &self.bots)?,
                    Playing,
                );
            }
            (SnakeCommand::Load(save), ..) => {
                let session = SnakeSession::load(save, &self.bots)?;
                let state = at_rest(&session);
                self.show(session, state);
            }
            _ => {}
        }
        Ok(())
    }

    fn set_up(&mut self, state: SnakeState) -> Result<(), Refusal> {
        // Unless another level has been chosen meanwhile, the one that was earned is kept.
        if let Some(last) = &self.session
            && *last.board().rules() == self.settings.rules
            && last.credited_level() != self.settings.rules.start_level
        {
            self.settings.rules.start_level = last.credited_level();
        }
        // The title screen shows the very game that will begin.
        let is_previewed = (self.phase.get(), state) == (SnakeState::Title, SnakeState::Playing);
        let preview = self.session.as_ref().filter(|_| is_previewed);
        let seed = (self.settings.seed)
            .or(preview.map(|preview| preview.replay().seed()))
            .unwrap_or_else(|| RandomState::new().hash_one(()));
        let replay = Replay::new(self.settings.rules.clone(), seed)?;
        self.show(
            SnakeSession::new(replay, &self.settings, &self.bots)?,
            state,
        );
        Ok(())
    }

    fn show(&mut self, session: SnakeSession, state: SnakeState) {
        debug!(
            "snake game with seed `{}` is `{state:?}`",
            session.replay().seed()
        );
        self.scores.forget_newest();
        self.commands.insert_resource(session);
        self.commands.set_state_if_neq(state);
    }
}

fn at_rest(session: &SnakeSession) -> SnakeState {
    match session.board().outcome() {
        Some(_) => SnakeState::Over,
        None => SnakeState::Paused,
    }
}

/// Supplies the command that is missing when the app has set the state itself.
fn follow_state(mut commands: Commands, phase: Phase, session: Option<Res<SnakeSession>>) {
    let session = session.as_deref();
    commands.trigger(match phase.get() {
        SnakeState::Off if session.is_some() => SnakeCommand::Stop,
        SnakeState::Title if session.is_none_or(|session| session.replay().end() > 0) => {
            SnakeCommand::ShowTitle
        }
        SnakeState::Playing
            if session.is_none_or(|session| session.board().outcome().is_some()) =>
        {
            SnakeCommand::Start
        }
        _ => return,
    });
}

fn follow_settings(mut commands: Commands, phase: Phase, settings: Res<SnakeSettings>) {
    if settings.is_changed() && phase.get() == SnakeState::Title {
        commands.trigger(SnakeCommand::ShowTitle);
    }
}
