//! Keeps what is typed and clicked in egui away from the game.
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
use bevy_egui::{EguiContext, EguiInput, EguiPreUpdateSet, PrimaryEguiContext, egui};

use crate::Inspector;

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(
        PreUpdate,
        (
            (block_keyboard, block_mouse)
                .after(EguiPreUpdateSet::ProcessInput)
                .before(EguiPreUpdateSet::BeginPass),
            block_picking.in_set(PickingSystems::Backend),
        ),
    );
}

/// Whether an egui window or popup lies at `position`, in logical pixels.
fn covers(context: &egui::Context, position: Vec2) -> bool {
    let position = egui::Pos2::from(position.to_array()) / context.zoom_factor();
    context
        .layer_id_at(position)
        .is_some_and(|layer| layer.order != egui::Order::Background)
}

fn block_keyboard(
    egui: Single<(&mut EguiContext, &mut EguiInput), With<PrimaryEguiContext>>,
    inspector: Res<Inspector>,
    mut codes: ResMut<ButtonInput<KeyCode>>,
    mut keys: ResMut<ButtonInput<Key>>,
    mut messages: ResMut<Messages<KeyboardInput>>,
) {
    let (mut context, mut input) = egui.into_inner();
    let context = context.get_mut();
    if context.egui_wants_keyboard_input() {
        let toggle = inspector.toggle_key.filter(|&key| codes.just_pressed(key));
        // Keys that the game saw go down are released, so that none sticks.
        withhold_presses(&mut codes, toggle.as_ref());
        withhold_presses(&mut keys, None);
        codes.release_all();
        keys.release_all();
        messages.clear();
    } else if inspector.visible && !context.is_pointer_over_egui() {
        // Otherwise a Tab meant for the game would hand the keyboard to the panel.
        input.events.retain(|event| !is_tab(event));
    }
}

fn is_tab(event: &egui::Event) -> bool {
    matches!(event, egui::Event::Key { key, .. } if *key == egui::Key::Tab)
}

fn block_mouse(
    mut context: Single<&mut EguiContext, With<PrimaryEguiContext>>,
    window: Single<&Window, With<PrimaryWindow>>,
    mut buttons: ResMut<ButtonInput<MouseButton>>,
    mut scroll: ResMut<AccumulatedMouseScroll>,
    mut button_messages: ResMut<Messages<MouseButtonInput>>,
    mut wheel_messages: ResMut<Messages<MouseWheel>>,
) {
    if !window
        .cursor_position()
        .is_some_and(|position| covers(context.get_mut(), position))
    {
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

/// Reports egui as the topmost thing under any pointer that it covers.
fn block_picking(
    egui: Single<(Entity, &mut EguiContext), With<PrimaryEguiContext>>,
    pointers: Query<(&PointerId, &PointerLocation)>,
    mut hits: MessageWriter<PointerHits>,
) {
    let (camera, mut context) = egui.into_inner();
    for (&pointer, location) in &pointers {
        let position = location
            .location()
            .filter(|_| !pointer.is_custom())
            .map(|at| at.position);
        if position.is_some_and(|position| covers(context.get_mut(), position)) {
            let hit = HitData::new(camera, 0.0, None, None);
            hits.write(PointerHits::new(pointer, vec![(camera, hit)], f32::MAX));
        }
    }
}

#[cfg(test)]
mod tests {
    use bevy::ecs::system::RunSystemOnce;

    use super::*;

    const ON_PANEL: Vec2 = Vec2::new(120.0, 120.0);
    const ON_GAME: Vec2 = Vec2::new(600.0, 500.0);

    /// A world whose egui shows a window at (100, 100) with a text field in it.
    fn world_with_panel(typing: bool) -> World {
        let mut context = EguiContext::default();
        for _ in 0..3 {
            let mut output = context.get_mut().run_ui(default(), |ui| {
                egui::Window::new("Panel")
                    .fixed_pos([100.0, 100.0])
                    .show(ui.ctx(), |ui| {
                        let field = ui.text_edit_singleline(&mut String::new());
                        if typing {
                            field.request_focus();
                        }
                    });
            });
            output.textures_delta.clear();
        }
        let mut app = App::new();
        app.add_plugins(bevy::input::InputPlugin)
            .init_resource::<Inspector>();
        let mut world = std::mem::take(app.world_mut());
        world.spawn((context, PrimaryEguiContext));
        world.spawn((Window::default(), PrimaryWindow));
        world
    }

    #[test]
    fn clicks_and_scrolls_on_a_panel_are_withheld() {
        for (position, reaches_game) in [(ON_PANEL, false), (ON_GAME, true)] {
            let mut world = world_with_panel(false);
            let mut window = world.query::<&mut Window>().single_mut(&mut world).unwrap();
            window.set_cursor_position(Some(position));
            world
                .resource_mut::<ButtonInput<MouseButton>>()
                .press(MouseButton::Left);
            world.resource_mut::<AccumulatedMouseScroll>().delta = Vec2::Y;
            world.run_system_once(block_mouse).unwrap();

            let buttons = world.resource::<ButtonInput<MouseButton>>();
            assert_eq!(buttons.just_pressed(MouseButton::Left), reaches_game);
            assert_eq!(
                world.resource::<AccumulatedMouseScroll>().delta == Vec2::Y,
                reaches_game
            );
        }
    }

    #[test]
    fn typing_is_withheld_except_for_the_toggle_key() {
        for typing in [true, false] {
            let mut world = world_with_panel(typing);
            let mut keys = world.resource_mut::<ButtonInput<KeyCode>>();
            keys.press(KeyCode::KeyW);
            keys.press(KeyCode::F12);
            world.run_system_once(block_keyboard).unwrap();

            let keys = world.resource::<ButtonInput<KeyCode>>();
            assert_eq!(keys.just_pressed(KeyCode::KeyW), !typing);
            assert!(keys.just_pressed(KeyCode::F12));
        }
    }
}
