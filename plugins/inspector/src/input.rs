//! Keeps what is typed and clicked in the inspector away from the game.
//!
//! `bevy_egui` can do some of this, but it judges by the previous frame, so a click that comes with
//! its own pointer move (a tap, or any quick click in a slow frame) would get through.

use bevy::{
    input::{
        ButtonState,
        keyboard::{Key, KeyboardInput},
        mouse::{AccumulatedMouseScroll, MouseButtonInput, MouseWheel},
    },
    picking::{
        PickingSystems,
        backend::{HitData, PointerHits},
        pointer::{PointerId, PointerLocation},
    },
    prelude::*,
    window::PrimaryWindow,
};
use bevy_egui::{EguiContext, EguiPostUpdateSet, EguiPreUpdateSet, PrimaryEguiContext};

use crate::{Inspector, footprint::Footprint};

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Footprint>()
        .add_systems(
            PreUpdate,
            (
                (block_keyboard, block_mouse)
                    .chain()
                    .after(EguiPreUpdateSet::ProcessInput)
                    .before(EguiPreUpdateSet::BeginPass),
                block_picking.in_set(PickingSystems::Backend),
            ),
        )
        .add_systems(
            PostUpdate,
            clear_footprint.before(EguiPostUpdateSet::EndPass),
        );
}

fn clear_footprint(mut footprint: ResMut<Footprint>) {
    footprint.clear();
}

pub(crate) fn block_keyboard(
    mut context: Single<&mut EguiContext, With<PrimaryEguiContext>>,
    inspector: Option<Res<Inspector>>,
    mut footprint: ResMut<Footprint>,
    mut codes: ResMut<ButtonInput<KeyCode>>,
    mut keys: ResMut<ButtonInput<Key>>,
    mut messages: ResMut<Messages<KeyboardInput>>,
) {
    footprint.had_focus = footprint.has_focus(context.get_mut());
    if footprint.had_focus || footprint.takes_keys || footprint.has_modal(context.get_mut()) {
        let toggle = inspector.and_then(|it| it.toggle_key);
        let toggle = toggle.filter(|&key| codes.just_pressed(key));
        // Keys that the game saw go down are released, so that none sticks.
        withhold_presses(&mut codes, toggle.as_ref());
        withhold_presses(&mut keys, None);
        codes.release_all();
        keys.release_all();
        messages.clear();
    }
}

fn block_mouse(
    mut context: Single<&mut EguiContext, With<PrimaryEguiContext>>,
    window: Single<&Window, With<PrimaryWindow>>,
    mut footprint: ResMut<Footprint>,
    mut buttons: ResMut<ButtonInput<MouseButton>>,
    mut scroll: ResMut<AccumulatedMouseScroll>,
    mut button_messages: ResMut<Messages<MouseButtonInput>>,
    mut wheel_messages: ResMut<Messages<MouseWheel>>,
) {
    let is_covered = window
        .cursor_position()
        .is_some_and(|position| footprint.covers(context.get_mut(), position));
    if buttons.get_just_pressed().len() > 0 {
        footprint.was_clicked = is_covered;
    }
    if !is_covered {
        return;
    }
    // Releases get through, so that a drag that began in the game can end over the panel.
    withhold_presses(&mut buttons, None);
    let pressed = |input: &MouseButtonInput| input.state == ButtonState::Pressed;
    if button_messages.iter_current_update_messages().any(pressed) {
        button_messages.clear();
    }
    wheel_messages.clear();
    scroll.delta = Vec2::ZERO;
}

fn withhold_presses<T>(input: &mut ButtonInput<T>, except: Option<&T>)
where
    T: Clone + Eq + std::hash::Hash + Send + Sync,
{
    let presses: Vec<_> = input
        .get_just_pressed()
        .filter(|&press| Some(press) != except)
        .cloned()
        .collect();
    for press in presses {
        input.reset(press);
    }
}

/// Reports the inspector as the topmost thing under any pointer that it covers.
fn block_picking(
    egui: Single<(Entity, &mut EguiContext), With<PrimaryEguiContext>>,
    footprint: Res<Footprint>,
    pointers: Query<(&PointerId, &PointerLocation)>,
    mut hits: MessageMutator<PointerHits>,
    mut covered: Local<Vec<PointerId>>,
) {
    let (camera, mut context) = egui.into_inner();
    // `bevy_egui` still reports the inspector under a pointer that has just left it.
    for hits in hits.read().filter(|hits| covered.contains(&hits.pointer)) {
        hits.picks.retain(|&(entity, _)| entity != camera);
    }
    covered.clear();
    for (&pointer, location) in &pointers {
        let position = location
            .location()
            .filter(|_| !pointer.is_custom())
            .map(|at| at.position);
        if position.is_some_and(|position| footprint.covers(context.get_mut(), position)) {
            let hit = HitData::new(camera, 0.0, None, None);
            hits.write(PointerHits::new(pointer, vec![(camera, hit)], f32::MAX));
            covered.push(pointer);
        }
    }
}
