//! One round: its clock, the gold that comes and goes, and who wins.

use bevy::prelude::*;
use bevy_tickwork::{
    prelude::*,
    snake::{Death, Square},
};

use super::{
    Side,
    arena::{self, Gate},
    clockwork::GateState,
};

const SECONDS: u32 = 30;
const GOLD_POINTS: u32 = 5;
const GOLD_EVERY_SECONDS: f32 = 9.0;
const GOLD_LASTS_SECONDS: f32 = 7.0;

/// The round that is being played, or else the last one.
#[derive(Resource, Reflect, Default)]
pub struct Round {
    gold: [u32; 2],
    crashes: [Option<Crash>; 2],
    seconds_played: u32,
}

impl Round {
    pub fn seconds_left(&self) -> u32 {
        SECONDS - self.seconds_played
    }

    pub fn points(&self, side: Side, session: &SnakeSession) -> u32 {
        let apples = session.board().snakes()[side as usize].score();
        apples + GOLD_POINTS * self.gold[side as usize]
    }

    /// Once the round is over: who has won it, if anyone, and why.
    fn verdict(&self, session: &SnakeSession) -> Option<(Option<Side>, String)> {
        let loses = |side: Side, crash: Crash| {
            let reason = format!("{} {}.", side.name(), crash.describe());
            (Some(side.other()), reason)
        };
        let [green, blue] = Side::BOTH.map(|side| self.points(side, session));
        let on_points = |cause| {
            let leader = if green > blue {
                Side::Green
            } else {
                Side::Blue
            };
            let reason = format!("{cause}, at {green} points to {blue}.");
            ((green != blue).then_some(leader), reason)
        };
        match self.crashes {
            [Some(crash), None] => Some(loses(Side::Green, crash)),
            [None, Some(crash)] => Some(loses(Side::Blue, crash)),
            [Some(_), Some(_)] => Some(on_points("Both have crashed")),
            [None, None] => (self.seconds_left() == 0).then(|| on_points("Time is up")),
        }
    }
}

#[derive(Reflect, Clone, Copy)]
enum Crash {
    Gate,
    Other(Death),
}

impl Crash {
    fn describe(self) -> &'static str {
        match self {
            Self::Gate => "ran into a shut gate",
            Self::Other(Death::Wall) => "hit a wall",
            Self::Other(Death::OwnBody) => "got tied in a knot",
            Self::Other(_) => "ran into the other snake",
        }
    }
}

/// The timer that counts the round's seconds. It owns the gold and its timer, and holds the story.
#[derive(Component, Reflect)]
pub struct RoundClock(CommandToken);

/// A rollback may have to spawn it anew, so it has nothing that is not saved. The view draws it.
#[derive(Component, Reflect)]
pub struct Gold(pub Square);

pub fn plugin(app: &mut App) {
    app.init_resource::<Round>()
        .save_resource::<Round>()
        .save_component::<RoundClock>()
        .save_component::<Gold>()
        .add_script_command("line_up", line_up)
        .add_script_command("play_round", play)
        .add_timer_action("count_second", |_: In<Entity>, mut round: ResMut<Round>| {
            round.seconds_played += 1;
        })
        .add_timer_action("drop_gold", drop_gold)
        .add_observer(take_gold)
        .add_observer(crash_into_gate)
        .add_observer(|died: On<SnakeDied>, mut round: ResMut<Round>| {
            round.crashes[died.snake] = Some(Crash::Other(died.cause));
        });
}

fn line_up(mut commands: Commands, mut round: ResMut<Round>) {
    *round = default();
    commands.trigger(SnakeCommand::Start);
    commands.trigger(SnakeCommand::Pause);
}

fn play(In(token): In<CommandToken>, mut commands: Commands) -> CommandProgress {
    let seconds = TimedEvent::every(1.0).times(SECONDS);
    let gold = TimedEvent::every(GOLD_EVERY_SECONDS).first_after(2.0);
    commands
        .spawn((RoundClock(token), seconds.run_named("count_second")))
        .start_timer(gold.run_named("drop_gold"));
    commands.trigger(SnakeCommand::Resume);
    CommandProgress::Running
}

fn drop_gold(In(clock): In<Entity>, mut commands: Commands, session: Res<SnakeSession>) {
    // Chance must come from the game's own state, as both machines have to draw the same.
    let draw = session
        .replay()
        .seed()
        .wrapping_add(session.board().moves());
    let pedestals: Vec<_> = arena::pedestals().collect();
    let square = pedestals[(draw % pedestals.len() as u64) as usize];
    let fades = TimedEvent::after(GOLD_LASTS_SECONDS).despawn_when_done();
    commands.spawn((Gold(square), fades, ChildOf(clock)));
}

fn take_gold(
    moved: On<SnakeMoved>,
    mut commands: Commands,
    gold: Single<(Entity, &Gold)>,
    mut round: ResMut<Round>,
) {
    let (entity, &Gold(square)) = *gold;
    if moved.head == square {
        round.gold[moved.snake] += 1;
        commands.entity(entity).despawn();
    }
}

fn crash_into_gate(moved: On<SnakeMoved>, circuit: Single<&Circuit>, mut round: ResMut<Round>) {
    let is_shut = |&gate: &Gate| GateState::of(gate, &circuit) == GateState::Shut;
    let mut barred = Gate::BOTH
        .into_iter()
        .filter(is_shut)
        .flat_map(Gate::squares);
    if barred.any(|square| square == moved.head) {
        round.crashes[moved.snake] = Some(Crash::Gate);
    }
}

/// Ends a round that is decided, and tells the story how.
pub fn judge(
    mut commands: Commands,
    clock: Single<(Entity, &RoundClock)>,
    round: Res<Round>,
    session: Res<SnakeSession>,
    mut variables: Single<&mut ScriptVariables>,
) {
    let (entity, &RoundClock(token)) = *clock;
    if let Some((winner, reason)) = round.verdict(&session) {
        variables.set("winner", winner.map_or("", Side::name));
        variables.set("reason", reason);
        commands.entity(entity).despawn();
        commands.trigger(SnakeCommand::Pause);
        commands.trigger(FinishCommand(token));
    }
}
