//! What an app can tell the game to do, and how each command is carried out.

use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_tickwork_core::GameTick;
use serde::{Deserialize, Serialize};

use super::{clock::MoveContext, state::PendingState};
use crate::{Heading, Pilot, Refusal, Replay, SnakeSave, SnakeSession, SnakeSettings, SnakeState};

/// Tells the game what to do: `commands.trigger(SnakeCommand::Start)`.
///
/// Commands take effect at once and in order, though [`State<SnakeState>`] only shows it after the next
/// transition. One that makes no sense in the current state is ignored. One that cannot be carried
/// out changes nothing, and is logged and answered by [`SnakeRefused`](crate::SnakeRefused).
#[derive(Event, Reflect, Serialize, Deserialize, Debug, Default, Clone, PartialEq, Eq)]
#[reflect(
    opaque,
    Event,
    Default,
    Clone,
    Debug,
    PartialEq,
    Serialize,
    Deserialize
)]
#[non_exhaustive]
pub enum SnakeCommand {
    /// Shows the title screen, ending any game.
    #[default]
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
    /// Hands a snake of the current game to someone else. On the title screen, which shows the game
    /// to come, this changes the [`SnakeSettings`] too.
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

/// Whether a command has inserted or removed the session, and the world has yet to be flushed.
#[derive(Resource, Default)]
pub(super) struct AwaitsFlush(bool);

#[derive(SystemParam)]
pub(super) struct CommandContext<'w, 's> {
    game: MoveContext<'w, 's>,
    session: Option<ResMut<'w, SnakeSession>>,
    settings: ResMut<'w, SnakeSettings>,
    awaits_flush: ResMut<'w, AwaitsFlush>,
    tick: Res<'w, GameTick>,
}

pub(super) fn on_command(command: On<SnakeCommand>, mut context: CommandContext) {
    // `World::trigger` does not flush, so this one would not see what the last one did.
    if context.awaits_flush.0 {
        let commands = &mut context.game.commands;
        commands.run_system_cached_with(run_after_flush, command.clone());
    } else {
        context.run(&command);
    }
}

fn run_after_flush(In(command): In<SnakeCommand>, mut context: CommandContext) {
    context.run(&command);
}

impl CommandContext<'_, '_> {
    fn run(&mut self, command: &SnakeCommand) {
        if let Err(reason) = self.execute(command) {
            if self.session.is_none() {
                self.game.state.set(SnakeState::Off);
            }
            self.game.refuse(reason);
        }
    }

    fn execute(&mut self, command: &SnakeCommand) -> Result<(), Refusal> {
        use SnakeState::{Off, Over, Paused, Playing, Title};

        match (command, self.game.state.get(), &mut self.session) {
            (SnakeCommand::ShowTitle, ..) => self.new_game(Title)?,
            (SnakeCommand::Start, ..) => self.new_game(Playing)?,
            (SnakeCommand::Pause, Playing, _) => self.game.state.set(Paused),
            (SnakeCommand::Resume, Paused, _) => self.game.state.set(Playing),
            (SnakeCommand::Stop, ..) => {
                self.set_session(None);
                self.game.state.set(Off);
            }
            (&SnakeCommand::Steer { snake, heading }, Playing, Some(session)) => {
                session.steer(snake, heading);
            }
            (SnakeCommand::SetPilot { snake, pilot }, state, Some(session)) => {
                session.set_pilot(*snake, pilot.clone(), &self.game.bots)?;
                if state == Title {
                    self.settings.pilots = session.pilots().cloned().collect();
                }
            }
            (SnakeCommand::Step, Playing | Paused, Some(session)) => {
                if !session.is_replaying() {
                    session.mark_unranked();
                }
                self.game.make_move(session);
                session.make_move_due();
            }
            (&SnakeCommand::Seek(moves), Playing | Paused | Over, Some(session)) => {
                session.seek(moves);
                self.game.state.set(stopped_state(session));
            }
            (SnakeCommand::Watch(replay), ..) => {
                let mut replay = Replay::clone(replay);
                replay.seek(0);
                self.replace_session(
                    SnakeSession::new(replay, &self.settings, &self.game.bots)?,
                    Playing,
                );
            }
            (SnakeCommand::Load(save), ..) => {
                let session = SnakeSession::load(save, &self.game.bots)?;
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
        let is_previewed =
            (self.game.state.get(), state) == (SnakeState::Title, SnakeState::Playing);
        let preview = self.session.as_ref().filter(|_| is_previewed);
        let seed = self
            .settings
            .seed
            .or(preview.map(|preview| preview.replay().seed()))
            .unwrap_or_else(|| self.game.serial.next_seed(self.tick.get()));
        let replay = Replay::new(self.settings.rules.clone(), seed)?;
        self.replace_session(
            SnakeSession::new(replay, &self.settings, &self.game.bots)?,
            state,
        );
        Ok(())
    }

    fn replace_session(&mut self, session: SnakeSession, state: SnakeState) {
        debug!(
            "snake game with seed `{}` is `{state:?}`",
            session.replay().seed()
        );
        self.game.scores.forget_newest();
        self.game.serial.count += 1;
        self.set_session(Some(session));
        self.game.state.set(state);
    }

    fn set_session(&mut self, session: Option<SnakeSession>) {
        self.awaits_flush.0 = true;
        self.game.commands.queue(|world: &mut World| {
            world.resource_mut::<AwaitsFlush>().0 = false;
            match session {
                Some(session) => world.insert_resource(session),
                None => drop(world.remove_resource::<SnakeSession>()),
            }
        });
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
    awaits_flush: Res<AwaitsFlush>,
) {
    if !state.was_set() || awaits_flush.0 {
        return;
    }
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
    session: Option<Res<SnakeSession>>,
) {
    if settings.is_changed()
        && state.get() == SnakeState::Title
        && session.is_none_or(|session| !session.follows(&settings))
    {
        commands.trigger(SnakeCommand::ShowTitle);
    }
}
