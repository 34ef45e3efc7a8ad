//! What an app can tell the game to do, and how each command is carried out.

use std::hash::{BuildHasher, RandomState};

use bevy::{ecs::system::SystemParam, prelude::*};

use super::{clock, state::PendingState};
use crate::{
    Heading, Pilot, Refusal, Replay, SnakeBots, SnakeRefused, SnakeSave, SnakeScores, SnakeSession,
    SnakeSettings, SnakeState,
};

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

#[derive(SystemParam)]
pub(super) struct CommandContext<'w, 's> {
    commands: Commands<'w, 's>,
    state: PendingState<'w>,
    session: Option<ResMut<'w, SnakeSession>>,
    settings: ResMut<'w, SnakeSettings>,
    scores: ResMut<'w, SnakeScores>,
    bots: Res<'w, SnakeBots>,
}

pub(super) fn on_command(command: On<SnakeCommand>, mut context: CommandContext) {
    if let Err(reason) = context.execute(&command) {
        warn!("snake cannot do that: {reason}");
        if context.session.is_none() {
            context.commands.set_state_if_neq(SnakeState::Off);
        }
        context.commands.trigger(SnakeRefused { reason });
    }
}

impl CommandContext<'_, '_> {
    fn execute(&mut self, command: &SnakeCommand) -> Result<(), Refusal> {
        use SnakeState::{Off, Over, Paused, Playing, Title};

        match (command, self.state.get(), &mut self.session) {
            (SnakeCommand::ShowTitle, ..) => self.new_game(Title)?,
            (SnakeCommand::Start, ..) => self.new_game(Playing)?,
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
                    session.mark_unranked();
                }
                clock::make_move(&mut self.commands, session, &mut self.scores);
                session.make_move_due();
            }
            (&SnakeCommand::Seek(moves), Playing | Paused | Over, Some(session)) => {
                session.seek(moves);
                self.commands.set_state_if_neq(stopped_state(session));
            }
            (SnakeCommand::Watch(replay), ..) => {
                let mut replay = Replay::clone(replay);
                replay.seek(0);
                self.replace_session(
                    SnakeSession::new(replay, &self.settings, &self.bots)?,
                    Playing,
                );
            }
            (SnakeCommand::Load(save), ..) => {
                let session = SnakeSession::load(save, &self.bots)?;
                let state = stopped_state(&session);
                self.replace_session(session, state);
            }
            _ => {}
        }
        Ok(())
    }

    fn new_game(&mut self, state: SnakeState) -> Result<(), Refusal> {
        // Unless another level has been chosen meanwhile, the one that was earned is kept.
        if let Some(last) = &self.session
            && *last.board().rules() == self.settings.rules
            && last.credited_level() != self.settings.rules.start_level
        {
            self.settings.rules.start_level = last.credited_level();
        }
        // The title screen shows the very game that will begin.
        let is_previewed = (self.state.get(), state) == (SnakeState::Title, SnakeState::Playing);
        let preview = self.session.as_ref().filter(|_| is_previewed);
        let seed = self
            .settings
            .seed
            .or(preview.map(|preview| preview.replay().seed()))
            .unwrap_or_else(|| RandomState::new().hash_one(()));
        let replay = Replay::new(self.settings.rules.clone(), seed)?;
        self.replace_session(
            SnakeSession::new(replay, &self.settings, &self.bots)?,
            state,
        );
        Ok(())
    }

    fn replace_session(&mut self, session: SnakeSession, state: SnakeState) {
        debug!(
            "snake game with seed `{}` is `{state:?}`",
            session.replay().seed()
        );
        self.scores.forget_newest();
        self.commands.insert_resource(session);
        self.commands.set_state_if_neq(state);
    }
}

/// The state for a game that is not to move yet.
fn stopped_state(session: &SnakeSession) -> SnakeState {
    match session.board().outcome() {
        Some(_) => SnakeState::Over,
        None => SnakeState::Paused,
    }
}

/// Supplies the command that is missing when the app has set the state itself.
pub(super) fn follow_state(
    mut commands: Commands,
    state: PendingState,
    session: Option<Res<SnakeSession>>,
) {
    let session = session.as_deref();
    let command = match state.get() {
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
    };
    commands.trigger(command);
}

/// Sets the title screen up again when the settings change.
pub(super) fn follow_settings(
    mut commands: Commands,
    state: PendingState,
    settings: Res<SnakeSettings>,
) {
    if settings.is_changed() && state.get() == SnakeState::Title {
        commands.trigger(SnakeCommand::ShowTitle);
    }
}
