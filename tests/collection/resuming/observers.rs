//! How the game reacts to the plugins' events, and the transcript of those and of its state.

use bevy::{ecs::entity_disabling::Disabled, prelude::*};
use bevy_tickwork::prelude::*;

use super::game::{Bullet, Burn, Burning, Coins, Opens};

/// A line for each event, and one for the state after each tick. It is not saved.
#[derive(Resource, Default, Clone)]
pub struct Transcript(Vec<(u64, String)>);

impl Transcript {
    pub fn add(world: &mut World, line: impl Into<String>) {
        let tick = world.resource::<GameTick>().get();
        world.resource_mut::<Self>().0.push((tick, line.into()));
    }

    pub fn forget_after(&mut self, tick: u64) {
        self.0.retain(|line| line.0 <= tick);
    }

    /// The lines of the ticks after `start`, up to and with `end`.
    pub fn between(&self, start: u64, end: u64) -> Vec<(u64, String)> {
        let lines = self.0.iter().filter(|line| start < line.0 && line.0 <= end);
        lines.cloned().collect()
    }
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Transcript>()
        .add_systems(FixedPostUpdate, record_state)
        .add_observer(move_gate)
        .add_observer(pay_for_meal)
        .add_observer(|_: On<SnakeDied>, mut commands: Commands| {
            commands.trigger(SnakeCommand::Start);
        });
    record(app, |it: &TimerFired| format!("fired {}", it.count));
    record(app, |_: &TweenFinished| "tween ended".to_owned());
    record(app, |_: &Burn| "burnt".to_owned());
    record(app, |it: &LineShown| {
        format!("said {}", it.line.full_text())
    });
}

fn record<E: Event>(app: &mut App, describe: fn(&E) -> String) {
    app.add_observer(move |event: On<E>, mut commands: Commands| {
        let line = describe(&event);
        commands.queue(|world: &mut World| Transcript::add(world, line));
    });
}

fn move_gate(changed: On<PowerChanged>, mut commands: Commands, sinks: Query<&Opens>) {
    let line = format!("power {} at {}", changed.new.power, changed.pos);
    commands.queue(|world: &mut World| Transcript::add(world, line));
    let height = if changed.new.active { 3.0 } else { 0.0 };
    let Ok(&Opens(gate)) = sinks.get(changed.entity) else {
        return;
    };
    let slide = Tween::translation().to(Vec3::Y * height, 0.4);
    commands.entity(gate).insert(slide);
}

fn pay_for_meal(_: On<SnakeAte>, mut commands: Commands, mut coins: ResMut<Coins>) {
    coins.0 += 3;
    commands.queue(|world: &mut World| Transcript::add(world, "ate"));
}

fn record_state(
    mut commands: Commands,
    things: Query<(&SaveId, Option<&Transform>, Has<Disabled>), Allow<Disabled>>,
    bullets: Query<(&Bullet, &Transform, Option<&Burning>)>,
    blocks: Query<(&BlockPos, &BlockState)>,
    circuit: Single<&Circuit>,
    keeper: Single<(&ScriptRunner, &ScriptVariables)>,
    snake: Option<Res<SnakeSession>>,
    timers: Res<Timers>,
    coins: Res<Coins>,
) {
    let mut facts = Vec::new();
    for (id, transform, is_disabled) in &things {
        facts.push(format!("{id} {transform:?} {is_disabled}"));
    }
    for (bullet, transform, burning) in &bullets {
        let (place, heat) = (transform.translation, burning.map(|burning| burning.0));
        facts.push(format!("bullet {} {place} {heat:?}", bullet.0));
    }
    for (pos, state) in &blocks {
        facts.push(format!("block {pos} {}", state.power));
    }
    for timer in timers.iter() {
        facts.push(format!("timer {:?} {:?}", timer.state(), timer.remaining()));
    }
    facts.sort_unstable();

    let (runner, variables) = *keeper;
    let [price, swords] = ["price", "swords"].map(|name| variables.get(name));
    facts.push(format!("keeper {:?} {price:?} {swords:?}", runner.wait()));
    let snake = snake.map(|game| (game.board().snakes()[0].head(), game.replay().end()));
    facts.push(format!("snake {snake:?}"));
    facts.push(format!("circuit {}, coins {}", circuit.now(), coins.0));
    commands.queue(move |world: &mut World| Transcript::add(world, facts.join("; ")));
}
