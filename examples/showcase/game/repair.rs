//! `do repair`: mend the lock against a countdown of the script's `seconds`. It sets `door_open`.

use bevy::{camera::ScalingMode, core_pipeline::tonemapping::Tonemapping, prelude::*};
use bevy_tickwork::{prelude::*, redstone::BlockClicked, script::ScriptValue};
use example_common::{palette, widgets::label};

use super::{GameScript, MiniGame, SceneryOf, lock, pulse};

const HINT: &str = "Press the button on the blue square, and follow the pulse.\n\
    Click a repeater to turn it round, a lever to flip it, or a gap to lay wire.";

/// The mini-game, with its circuit and its timer.
#[derive(Component, Reflect)]
#[type_path = "left_luggage"]
#[require(CircuitView)]
pub struct Lock;

/// The text that shows the time left.
#[derive(Component)]
struct Countdown;

pub fn plugin(app: &mut App) {
    app.add_script_command("repair", open_repair)
        .save_component::<Lock>()
        // A timer with a named action can be saved, unlike one with a closure.
        .add_timer_action("count_down", count_down)
        .add_observer(show_lock)
        .add_observer(click_lock)
        .add_systems(
            Update,
            (end_when_decided.run_if(not(game_is_held)), show_countdown)
                .chain()
                .before(ScriptSystems::Run),
        );
}

fn open_repair(In(token): In<CommandToken>, mut commands: Commands) -> CommandProgress {
    let (circuit, catalog) = lock::broken().expect("the plan should name real blocks");
    let countdown = TimedEvent::every(1.0).run_named("count_down");
    let game = (Name::new("Lock"), MiniGame::new(token), Lock);
    commands.spawn((game, circuit, catalog, countdown));
    CommandProgress::Running
}

fn show_lock(added: On<Add, Lock>, mut commands: Commands, mut inspector: ResMut<Inspector>) {
    commands.spawn((SceneryOf(added.entity), camera()));
    commands.spawn((SceneryOf(added.entity), hud()));
    inspector.select("Redstone");
}

fn click_lock(click: On<BlockClicked>, mut locks: Query<&mut Circuit, With<Lock>>) {
    if let Ok(mut circuit) = locks.get_mut(click.entity) {
        lock::click_block(&mut circuit, click.hit.pos);
    }
}

fn camera() -> impl Bundle {
    let eye = lock::CENTER + Vec3::new(2.5, 16.0, 14.0);
    (
        Camera3d::default(),
        Tonemapping::None,
        Transform::from_translation(eye).looking_at(lock::CENTER, Vec3::Y),
        Projection::from(OrthographicProjection {
            scaling_mode: ScalingMode::AutoMin {
                min_width: 17.0,
                min_height: 13.0,
            },
            ..OrthographicProjection::default_3d()
        }),
    )
}

fn hud() -> impl Bundle {
    let column = Node {
        flex_direction: FlexDirection::Column,
        align_items: AlignItems::Center,
        justify_content: JustifyContent::SpaceBetween,
        padding: UiRect::all(px(12)),
        ..default()
    };
    let countdown = (Countdown, label("", 40.0, palette::ACCENT));
    let hint = (
        label(HINT, 16.0, palette::TEXT),
        TextLayout::justify(Justify::Center),
    );
    (column, Pickable::IGNORE, children![countdown, hint])
}

fn seconds_left(variables: &ScriptVariables) -> u32 {
    let seconds = variables.get("seconds").and_then(ScriptValue::as_number);
    seconds.unwrap_or_default() as u32
}

fn count_down(
    _: In<Entity>,
    mut commands: Commands,
    countdown: Single<Entity, With<Countdown>>,
    mut variables: Single<&mut ScriptVariables, With<GameScript>>,
) {
    let seconds = seconds_left(&variables).saturating_sub(1);
    variables.set("seconds", seconds);
    if seconds <= 10 {
        commands.entity(*countdown).insert(pulse());
    }
}

/// Ends the game when the door opens, or no time is left.
fn end_when_decided(
    mut commands: Commands,
    lock: Single<(Entity, &mut MiniGame, &Circuit), With<Lock>>,
    countdown: Single<Entity, With<Countdown>>,
    mut variables: Single<&mut ScriptVariables, With<GameScript>>,
) {
    let (lock, mut game, circuit) = lock.into_inner();
    let is_open = circuit.get(lock::DOOR).state.active;
    if !game.is_over && (is_open || seconds_left(&variables) == 0) {
        variables.set("door_open", is_open);
        // In place of the timer that counts down.
        commands.entity(lock).insert(game.end_after(1.8));
        commands.entity(*countdown).insert(pulse().repeat(3));
    }
}

fn show_countdown(
    countdown: Single<(&mut Text, &mut TextColor), With<Countdown>>,
    game: Single<&MiniGame, With<Lock>>,
    variables: Single<&ScriptVariables, With<GameScript>>,
) {
    let seconds = seconds_left(&variables);
    let (words, tint) = if !game.is_over {
        let clock = format!("{}:{:02}", seconds / 60, seconds % 60);
        (clock, palette::ACCENT)
    } else if variables.get("door_open") == Some(&true.into()) {
        ("Open!".to_owned(), palette::GREEN)
    } else {
        ("Too late".to_owned(), palette::RED)
    };
    let (mut text, mut color) = countdown.into_inner();
    text.set_if_neq(Text(words));
    color.set_if_neq(TextColor(tint));
}
