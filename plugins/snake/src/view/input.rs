//! From keys, gamepads and swipes to [`SnakeAction`]s.

mod actions;

use bevy::{
    ecs::entity::EntityHashMap,
    input::keyboard::{Key, KeyboardInput},
    picking::pointer::PointerId,
    platform::collections::HashMap,
    prelude::*,
    window::WindowFocused,
};

pub(super) use self::actions::NameEntry;
use super::{effects::Effects, layout::ViewLayout};
use crate::{
    Heading, Pilot, SnakeAction, SnakeCommand, SnakeControls, SnakeScores, SnakeSession,
    SnakeSystems, SnakeView,
};

/// A stick steers beyond the first tilt, and is at rest again within the second.
const STICK_ENGAGE: f32 = 0.6;
const STICK_RELEASE: f32 = 0.4;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<SnakeControls>()
        .register_type::<SnakeControls>()
        .add_message::<KeyboardInput>()
        .add_message::<WindowFocused>()
        .add_plugins(actions::plugin)
        .configure_sets(
            RunFixedMainLoop,
            SnakeSystems::Input.in_set(RunFixedMainLoopSystems::BeforeFixedMainLoop),
        )
        .add_systems(
            RunFixedMainLoop,
            (read_keys, read_gamepads, pause_when_unfocused)
                .chain()
                .in_set(SnakeSystems::Input),
        );
}

/// Reads messages rather than [`ButtonInput`], which forgets the order of a frame's presses.
fn read_keys(
    mut commands: Commands,
    mut inputs: MessageReader<KeyboardInput>,
    controls: Res<SnakeControls>,
    mut entry: ResMut<NameEntry>,
    effects: Res<Effects>,
) {
    if !controls.enabled || effects.delays_menus() {
        inputs.clear();
        return;
    }

    for press in inputs.read().filter(|input| input.state.is_pressed()) {
        if let Some(name) = &mut entry.0
            && type_into(name, press)
        {
            continue;
        }
        for &(key, action) in &controls.keys {
            if key == press.key_code && !press.repeat {
                commands.trigger(action);
            }
        }
    }
}

/// Says whether the key was one for typing.
fn type_into(name: &mut String, press: &KeyboardInput) -> bool {
    let typed = match &press.logical_key {
        Key::Backspace => {
            name.pop();
            ""
        }
        Key::Space if !name.is_empty() => " ",
        Key::Character(text) => press.text.as_ref().unwrap_or(text),
        _ => return false,
    };
    let room = SnakeScores::NAME_LENGTH - name.chars().count();
    name.extend(typed.chars().filter(|c| !c.is_control()).take(room));
    true
}

/// The nearest heading to a direction on screen, where `y` grows downward.
fn heading_of(direction: Vec2) -> Heading {
    match direction {
        Vec2 { x, y } if x.abs() > y.abs() && x > 0.0 => Heading::Right,
        Vec2 { x, y } if x.abs() > y.abs() => Heading::Left,
        Vec2 { y, .. } if y > 0.0 => Heading::Down,
        _ => Heading::Up,
    }
}

fn read_gamepads(
    mut commands: Commands,
    gamepads: Query<(Entity, &Gamepad)>,
    controls: Res<SnakeControls>,
    mut tilts: Local<EntityHashMap<Heading>>,
) {
    if !controls.enabled {
        return;
    }
    let gamepads = gamepads
        .iter()
        .sort_by_key::<Entity, _>(|entity| entity.index());
    for (number, (entity, gamepad)) in gamepads.enumerate() {
        for &(button, mut action) in &controls.buttons {
            if let SnakeAction::Steer { player, .. } = &mut action {
                *player += number;
            }
            if gamepad.just_pressed(button) {
                commands.trigger(action);
            }
        }

        let stick = gamepad.left_stick() * Vec2::new(1.0, -1.0);
        let heading = heading_of(stick);
        if stick.length() < STICK_RELEASE {
            tilts.remove(&entity);
        } else if stick.length() > STICK_ENGAGE && tilts.insert(entity, heading) != Some(heading) {
            commands.trigger(SnakeAction::Steer {
                player: number,
                heading,
            });
        }
    }
}

/// A drag under way.
#[derive(Default)]
pub(super) struct Stroke {
    /// Since it last went far enough to steer.
    travel: Vec2,
    /// Where it last steered.
    heading: Option<Heading>,
}

/// Steers each time that a drag has gone far enough, so one stroke can make several turns.
pub(super) fn swipe(
    drag: On<Pointer<Drag>>,
    mut commands: Commands,
    controls: Res<SnakeControls>,
    layouts: Query<&ViewLayout>,
    mut strokes: Local<HashMap<PointerId, Stroke>>,
) {
    let is_read_only = layouts.get(drag.entity).is_ok_and(|it| it.view.read_only);
    let Some(far_enough) = controls.swipe_distance.filter(|_| !is_read_only) else {
        return;
    };
    let is_new_stroke = drag.distance.abs_diff_eq(drag.delta, 0.01);
    if is_new_stroke {
        strokes.clear();
    }
    let stroke = strokes.entry(drag.pointer_id).or_default();
    stroke.travel += drag.delta;
    if stroke.travel.length() < far_enough {
        return;
    }

    let heading = heading_of(stroke.travel);
    stroke.travel = Vec2::ZERO;
    if stroke.heading != Some(heading) {
        stroke.heading = Some(heading);
        commands.trigger(SnakeAction::Steer { player: 0, heading });
    }
}

fn pause_when_unfocused(
    mut commands: Commands,
    mut changes: MessageReader<WindowFocused>,
    controls: Res<SnakeControls>,
    session: Option<Res<SnakeSession>>,
    views: Query<&SnakeView>,
) {
    let lost_focus = changes.read().any(|change| !change.focused);
    changes.clear();

    let is_played = session.is_some_and(|session| {
        !session.is_replaying() && session.pilots().any(|pilot| *pilot == Pilot::Player)
    });
    let takes_input = views.iter().any(|view| !view.read_only);
    if lost_focus && is_played && controls.pause_when_unfocused && takes_input {
        commands.trigger(SnakeCommand::Pause);
    }
}
