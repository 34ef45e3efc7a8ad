//! Input, menus and waking, with the view's nodes but no window.

use bevy::{
    camera::NormalizedRenderTarget,
    input::{
        ButtonState,
        keyboard::{Key, KeyboardInput, NativeKey},
    },
    picking::{
        backend::HitData,
        pointer::{Location, PointerId},
    },
    prelude::*,
    ui_widgets::ButtonPlugin,
    window::WindowFocused,
};
use bevy_tickwork_core::{SaveAppExt, Wake};
use bevy_tickwork_snake::{
    Heading::{Down, Left, Right, Up},
    prelude::*,
    *,
};

use crate::{TestApp, corridor};

fn location(position: Vec2) -> Location {
    Location {
        target: NormalizedRenderTarget::None {
            width: 9,
            height: 9,
        },
        position,
    }
}

impl TestApp {
    fn showing(view: SnakeView, settings: SnakeSettings, command: SnakeCommand) -> Self {
        let mut app = Self::with(settings, SnakeViewPlugin::default());
        app.world_mut().spawn(view);
        app.command(command);
        app.tick(1);
        app
    }

    fn in_play(settings: SnakeSettings) -> Self {
        Self::showing(default(), settings, SnakeCommand::Start)
    }

    /// Presses all the keys within one frame. Letters type themselves.
    fn press(&mut self, keys: &[KeyCode]) {
        for &key_code in keys {
            let logical_key = match format!("{key_code:?}").strip_prefix("Key") {
                Some(letter) => Key::Character(letter.into()),
                None if key_code == KeyCode::Backspace => Key::Backspace,
                None => Key::Unidentified(NativeKey::Unidentified),
            };
            self.world_mut().write_message(KeyboardInput {
                key_code,
                logical_key,
                state: ButtonState::Pressed,
                text: None,
                repeat: false,
                window: Entity::PLACEHOLDER,
            });
        }
        self.tick(2);
    }

    /// Presses the mouse on the button with this label, as picking would report it, and holds it.
    fn press_button(&mut self, label: &str, button: PointerButton) {
        let mut texts = self.world_mut().query::<(&Text, &ChildOf)>();
        let (_, child_of) = texts
            .iter(self.world())
            .find(|(text, _)| text.0 == label)
            .expect("the button should be on show");
        let entity = child_of.parent();

        let press = Press {
            button,
            hit: HitData::new(Entity::PLACEHOLDER, 0.0, None, None),
            count: 1,
        };
        let pointer = Pointer::new(PointerId::Mouse, location(Vec2::ZERO), press, entity);
        self.world_mut().trigger(pointer);
        self.world_mut().flush();
        self.tick(2);
    }

    fn shows(&mut self, wanted: &str) -> bool {
        let mut texts = self.world_mut().query::<&Text>();
        texts.iter(self.world()).any(|text| text.0 == wanted)
    }

    fn controls(&mut self) -> Mut<'_, SnakeControls> {
        self.world_mut().resource_mut()
    }
}

#[test]
fn from_the_title_to_a_signed_high_score() {
    use KeyCode::{ArrowLeft, ArrowRight, Backspace, Enter, KeyA, KeyP, KeyR, KeyV};

    let mut app = TestApp::showing(default(), corridor(), SnakeCommand::ShowTitle);
    app.press(&[ArrowRight, ArrowRight, ArrowLeft]);
    assert!(app.shows("Level 2"));
    app.press(&[Enter]);
    app.tick_until(|app| app.state() == SnakeState::Over);
    app.press(&[Enter]);
    assert_eq!(
        app.state(),
        SnakeState::Over,
        "a late key should not dismiss the result"
    );

    app.tick(130);
    assert!(app.shows("High score"));
    app.press(&[KeyR, KeyV, Backspace, KeyA, KeyP, Enter]);
    let best = &app.scores().table("Modern", 2)[0];
    assert_eq!((best.name.as_str(), best.score), ("RAP", 10));
    assert!(app.shows("Victory"));
    assert_eq!(app.wakes(), []);
    app.press(&[KeyR]);
    assert_eq!((app.state(), app.board().moves()), (SnakeState::Playing, 0));
}

#[test]
fn a_button_acts_once_on_the_press_whoever_adds_the_widget() {
    let view = SnakeViewPlugin::default;
    for mut app in [
        TestApp::with(default(), view()),
        TestApp::with(default(), (ButtonPlugin, view())),
        TestApp::with(default(), (view(), ButtonPlugin)),
    ] {
        app.world_mut().spawn(SnakeView::default());
        app.command(SnakeCommand::ShowTitle);
        app.tick(1);

        app.press_button(">", PointerButton::Primary);
        assert!(app.shows("Level 2"));
        app.press_button("Play", PointerButton::Primary);
        assert_eq!(app.state(), SnakeState::Playing);
        app.press_button("Pause", PointerButton::Primary);
        assert_eq!(app.state(), SnakeState::Paused);
    }
}

#[test]
fn only_the_primary_mouse_button_presses_a_button() {
    let mut app = TestApp::showing(default(), default(), SnakeCommand::ShowTitle);
    for button in [PointerButton::Secondary, PointerButton::Middle] {
        app.press_button("Play", button);
        assert_eq!(app.state(), SnakeState::Title);
    }
    app.press_button("Play", PointerButton::Primary);
    assert_eq!(app.state(), SnakeState::Playing);
}

#[test]
fn two_players_share_the_keyboard() {
    let mut settings = SnakeSettings::default().with_pilots([Pilot::Player, Pilot::Player]);
    settings.rules.snakes = 2;
    let mut app = TestApp::in_play(settings);
    app.press(&[KeyCode::ArrowUp, KeyCode::KeyS, KeyCode::ArrowLeft]);
    assert_eq!([(); 2].map(|()| app.next_move()), [Up, Left]);
    assert_eq!(app.board().snakes()[1].heading(), Down);
}

#[test]
fn keys_can_be_rebound_and_turned_off() {
    let mut app = TestApp::in_play(default());
    let up = SnakeAction::Steer {
        player: 0,
        heading: Up,
    };
    app.controls().rebind(up, KeyCode::KeyP);
    app.press(&[KeyCode::ArrowUp]);
    assert_eq!(app.next_move(), Right);
    app.press(&[KeyCode::KeyP]);
    assert_eq!(app.next_move(), Up);
    app.controls().enabled = false;
    app.press(&[KeyCode::ArrowRight]);
    assert_eq!(app.next_move(), Up);
}

#[test]
fn a_gamepad_steers_by_stick_and_pad() {
    let mut app = TestApp::in_play(default());
    let mut gamepad = Gamepad::default();
    gamepad.analog_mut().set(GamepadAxis::LeftStickY, 0.9);
    let entity = app.world_mut().spawn(gamepad).id();
    assert_eq!(app.next_move(), Up);
    let mut gamepad = app.world_mut().get_mut::<Gamepad>(entity).unwrap();
    gamepad.digital_mut().press(GamepadButton::DPadRight);
    assert_eq!([(); 2].map(|()| app.next_move()), [Right, Right]);
}

#[test]
fn one_swipe_can_make_two_turns() {
    let mut app = TestApp::in_play(default());
    let mut views = app
        .world_mut()
        .query_filtered::<&Children, With<SnakeView>>();
    let layout = views.single(app.world()).unwrap()[0];
    let mut distance = Vec2::ZERO;
    for delta in [
        vec2(2.0, 15.0),
        vec2(2.0, 15.0),
        vec2(0.0, 30.0),
        vec2(30.0, 3.0),
    ] {
        distance += delta;
        let location = location(distance);
        let drag = Drag {
            button: PointerButton::Primary,
            distance,
            delta,
        };
        app.world_mut()
            .trigger(Pointer::new(PointerId::Touch(0), location, drag, layout));
        app.world_mut().flush();
    }
    assert_eq!([(); 2].map(|()| app.next_move()), [Down, Right]);
}

#[test]
fn losing_focus_pauses_a_player_but_not_a_bot() {
    for (pilot, state) in [
        (Pilot::Player, SnakeState::Paused),
        (Pilot::GREEDY, SnakeState::Playing),
    ] {
        let mut app = TestApp::in_play(SnakeSettings::default().with_pilots([pilot]));
        let window = Entity::PLACEHOLDER;
        app.world_mut().write_message(WindowFocused {
            window,
            focused: false,
        });
        app.tick(2);
        assert_eq!(app.state(), state);
        assert_eq!(app.shows("Paused"), state == SnakeState::Paused);
    }
}

#[test]
fn without_menus_the_app_decides() {
    let view = SnakeView::default().without_menus();
    let mut app = TestApp::showing(view, corridor(), SnakeCommand::Start);
    app.tick(300);
    app.press(&[KeyCode::Enter, KeyCode::KeyR, KeyCode::Escape]);
    assert_eq!(app.state(), SnakeState::Over);
    assert!(!app.shows("Victory"));
}

#[test]
fn only_a_gliding_snake_needs_every_frame() {
    for (theme, glides) in [(SnakeTheme::dark(), true), (SnakeTheme::classic(), false)] {
        let mut app = TestApp::showing(SnakeView::new(theme), default(), SnakeCommand::Start);
        app.tick(5);
        assert_eq!(app.wakes().contains(&Wake::NextFrame), glides);
        app.press(&[KeyCode::KeyP]);
        assert_eq!(app.wakes(), []);
    }
}

#[test]
fn a_replay_has_the_effects_of_a_live_game() {
    let view = SnakeView::new(SnakeTheme::classic()).without_menus();
    let mut app = TestApp::showing(view, corridor(), SnakeCommand::Start);
    app.tick(300);
    assert_eq!((app.state(), app.wakes()), (SnakeState::Over, vec![]));
    app.command(SnakeCommand::Seek(0));
    app.command(SnakeCommand::Resume);
    app.tick_until(|app| app.state() == SnakeState::Over);
    app.tick(10);
    assert_eq!(
        app.wakes(),
        [Wake::NextFrame],
        "the sparks should be flying"
    );
}

#[test]
fn a_view_is_saved_without_its_nodes_and_draws_the_loaded_game() {
    let save_views = |app: &mut App| _ = app.save_component::<SnakeView>();
    let mut app = TestApp::with(default(), (SnakeViewPlugin::default(), save_views));
    app.world_mut().spawn(SnakeView::default());
    app.command(SnakeCommand::Start);
    app.command(SnakeCommand::Pause);
    app.tick(2);
    let saved = app.capture();
    app.press(&[KeyCode::KeyP]);
    assert!(!app.shows("Paused"));
    app.restore(&saved);
    app.tick(2);
    assert!(app.shows("Paused"));
}

#[test]
fn a_read_only_view_takes_no_input() {
    let mut view = SnakeView::default();
    view.read_only = true;
    let mut app = TestApp::showing(view, default(), SnakeCommand::Start);
    app.world_mut().write_message(WindowFocused {
        window: Entity::PLACEHOLDER,
        focused: false,
    });
    app.press(&[KeyCode::ArrowUp, KeyCode::KeyP]);
    assert_eq!(app.next_move(), Right);
    assert!(!app.shows("Pause"));
}

#[test]
fn a_rewind_is_drawn_while_the_clock_stands() {
    let mut app = TestApp::in_play(corridor());
    let start = app.snapshot();
    app.tick(300);
    assert!(app.shows("High score"));
    app.world_mut().resource_mut::<Time<Virtual>>().pause();
    start.restore(app.world_mut()).unwrap();
    app.tick(1);
    assert!(app.shows("Level 1   0 / 8") && !app.shows("High score"));
}

#[test]
fn sparks_fly_once_through_a_rollback_and_again_after_a_rewind() {
    let are_flying = |app: &TestApp| app.wakes().contains(&Wake::NextFrame);
    let view = SnakeView::new(SnakeTheme::classic()).without_menus();
    let mut app = TestApp::showing(view, corridor(), SnakeCommand::Start);
    let start = app.snapshot();
    app.tick(110);
    assert!(are_flying(&app));
    app.tick(200);

    start.roll_back(app.world_mut()).unwrap();
    app.tick(110);
    assert!(app.state() == SnakeState::Over && !are_flying(&app));
    start.restore(app.world_mut()).unwrap();
    app.tick(110);
    assert!(are_flying(&app));
}

#[test]
fn the_sparks_of_a_mispredicted_death_go_out() {
    let view = SnakeView::new(SnakeTheme::classic());
    let mut app = TestApp::showing(
        view,
        SnakeSettings::default().with_seed(1),
        SnakeCommand::Start,
    );
    app.next_move();
    let alive = app.snapshot();
    app.tick_until(|app| app.state() == SnakeState::Over);
    alive.roll_back(app.world_mut()).unwrap();
    app.tick(1);
    app.press(&[KeyCode::ArrowUp]);
    assert_eq!(
        app.next_move(),
        Up,
        "keys are ignored while a death is shown"
    );
}

#[test]
fn a_node_is_kept_on_its_square() {
    let mut app = TestApp::in_play(default());
    let world = app.world_mut();
    let mut views = world.query_filtered::<(Entity, &Children), With<SnakeView>>();
    let (view, children) = views.single(world).unwrap();
    let stage = children[0];
    world.get_mut::<ComputedNode>(stage).unwrap().size = vec2(640.0, 600.0);
    let node = world
        .spawn((OnSquare(Square::new(2, 1)), ChildOf(view)))
        .id();
    app.tick(1);
    let node = app.world().get::<Node>(node).unwrap();
    assert_eq!((node.left, node.top, node.width), (px(70), px(124), px(25)));
}
