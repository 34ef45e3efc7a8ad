//! `do repair`: mend the lock against a countdown of the script's `seconds`. It sets `door_open`.

use bevy::{camera::ScalingMode, core_pipeline::tonemapping::Tonemapping, prelude::*};
use bevy_tickwork::{prelude::*, redstone::BlockClicked, script::ScriptValue};
use example_common::{palette, widgets::label};

use super::{GameScript, MiniGame, MiniGameSave, lock, pulse, return_to_story};
use crate::shell::FillsContent;

const HINT: &str = "Press the button on the blue square, and follow the pulse.\n\
    Click a repeater to turn it round, a lever to flip it, or a gap to lay wire.";

#[derive(Component)]
pub struct Lock;

/// The text that shows the time left, and the timer that counts it down.
#[derive(Component)]
pub struct Countdown;

pub fn plugin(app: &mut App) {
    app.add_script_command("repair", open_repair)
        .add_script_command_resume("repair", open_repair)
        // A timer with a named action can be saved, unlike one with a closure.
        .add_timer_action("count_down", count_down)
        .add_systems(Update, show_countdown.before(ScriptSystems::Run));
}

fn open_repair(
    mut commands: Commands,
    mut loaded: ResMut<MiniGameSave>,
    mut inspector: ResMut<Inspector>,
) -> CommandProgress {
    let (broken, catalog) = lock::broken().expect("the plan should name real blocks");
    let circuit = match loaded.circuit.take() {
        Some(snapshot) => Circuit::restore(&snapshot),
        None => broken,
    };
    commands
        .spawn((Name::new("Lock"), MiniGame, Lock, circuit, catalog))
        .insert(CircuitView::default())
        .observe(
            |click: On<BlockClicked>, mut circuit: Single<&mut Circuit, With<Lock>>| {
                lock::click_block(&mut circuit, click.hit.pos);
            },
        );
    commands.spawn((MiniGame, FillsContent, camera()));
    commands.spawn((MiniGame, FillsContent, hud()));

    // Restoring finds the countdown by its id, and replaces its fresh timer.
    if let Some(timers) = loaded.timers.take() {
        commands.queue(move |world: &mut World| timers.restore(world));
    }
    inspector.select("Redstone");
    CommandProgress::Running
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
    let countdown = (
        Name::new("Countdown"),
        SaveId::new("countdown"),
        Countdown,
        TimedEvent::every(1.0).run_named("count_down"),
        label("", 40.0, palette::ACCENT),
    );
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
    In(countdown): In<Entity>,
    mut commands: Commands,
    mut variables: Single<&mut ScriptVariables, With<GameScript>>,
) {
    let seconds = seconds_left(&variables).saturating_sub(1);
    variables.set("seconds", seconds);
    if seconds <= 10 {
        commands.entity(countdown).insert(pulse());
    }
}

/// Shows the time left, until the door opens or there is none.
fn show_countdown(
    mut commands: Commands,
    countdown: Single<(Entity, &mut Text, &mut TextColor), With<Countdown>>,
    circuit: Single<&Circuit, With<Lock>>,
    mut variables: Single<&mut ScriptVariables, With<GameScript>>,
) {
    let (entity, mut text, mut color) = countdown.into_inner();
    let seconds = seconds_left(&variables);
    text.set_if_neq(Text(format!("{}:{:02}", seconds / 60, seconds % 60)));

    let is_open = circuit.get(lock::DOOR).state.active;
    if is_open || seconds == 0 {
        variables.set("door_open", is_open);
        if is_open {
            text.0 = "Open!".into();
            color.0 = palette::GREEN;
        } else {
            text.0 = "Too late".into();
            color.0 = palette::RED;
        }
        commands
            .entity(entity)
            .remove::<(Countdown, TimedEvent)>()
            .insert(pulse().repeat(3).then(return_to_story().delayed(1.2)));
    }
}
