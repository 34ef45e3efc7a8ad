//! Input, menus and waking, with the view's nodes but no window.

use bevy::{
    camera::NormalizedRenderTarget,
    input::{
        ButtonState,
        keyboard::{Key, KeyboardInput, NativeKey},
    },
    picking::pointer::{Location, PointerId},
    prelude::*,
    window::WindowFocused,
};
use bevy_tickwork_core::Wake;
use bevy_tickwork_snake::{Heading::*, prelude::*, *};

use crate::{Arcade, corridor};

impl Arcade {
    fn showing(view: SnakeView, settings: SnakeSettings, command: SnakeCommand) -> Self {
        let mut arcade = Self::with(settings, SnakeViewPlugin::default());
        arcade.world_mut().spawn(view);
        arcade.command(command);
        arcade.tick(1);
        arcade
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
    use KeyCode::*;

    let mut arcade = Arcade::showing(default(), corridor(), SnakeCommand::ShowTitle);
    arcade.press(&[ArrowRight, ArrowRight, ArrowLeft]);
    assert!(arcade.shows("Level 2"));
    arcade.press(&[Enter]);
    arcade.tick_until(|arcade| arcade.state() == SnakeState::Over);
    arcade.press(&[Enter]);
    assert_eq!(
        arcade.state(),
        SnakeState::Over,
        "a late key should not dismiss the result"
    );

    arcade.tick(130);
    assert!(arcade.shows("High score"));
    arcade.press(&[KeyR, KeyV, Backspace, KeyA, KeyP, Enter]);
    let best = &arcade.scores().table("Modern", 2)[0];
    assert_eq!((best.name.as_str(), best.score), ("RAP", 10));
    assert!(arcade.shows("Victory"));
    assert_eq!(arcade.wakes(), []);
    arcade.press(&[KeyR]);
    assert_eq!(
        (arcade.state(), arcade.board().moves()),
        (SnakeState::Playing, 0)
    );
}

#[test]
fn two_players_share_the_keyboard() {
    let mut settings = SnakeSettings::default().with_pilots([Pilot::Player, Pilot::Player]);
    settings.rules.snakes = 2;
    let mut arcade = Arcade::in_play(settings);
    arcade.press(&[KeyCode::ArrowUp, KeyCode::KeyS, KeyCode::ArrowLeft]);
    assert_eq!([(); 2].map(|()| arcade.next_move()), [Up, Left]);
    assert_eq!(arcade.board().snakes()[1].heading(), Down);
}

#[test]
fn keys_can_be_rebound_and_turned_off() {
    let mut arcade = Arcade::in_play(default());
    let up = SnakeAction::Steer {
        player: 0,
        heading: Up,
    };
    arcade.controls().rebind(up, KeyCode::KeyP);
    arcade.press(&[KeyCode::ArrowUp]);
    assert_eq!(arcade.next_move(), Right);
    arcade.press(&[KeyCode::KeyP]);
    assert_eq!(arcade.next_move(), Up);
    arcade.controls().enabled = false;
    arcade.press(&[KeyCode::ArrowRight]);
    assert_eq!(arcade.next_move(), Up);
}

#[test]
fn a_gamepad_steers_by_stick_and_pad() {
    let mut arcade = Arcade::in_play(default());
    let mut gamepad = Gamepad::default();
    gamepad.analog_mut().set(GamepadAxis::LeftStickY, 0.9);
    let entity = arcade.world_mut().spawn(gamepad).id();
    assert_eq!(arcade.next_move(), Up);
    let mut gamepad = arcade.world_mut().get_mut::<Gamepad>(entity).unwrap();
    gamepad.digital_mut().press(GamepadButton::DPadRight);
    assert_eq!([(); 2].map(|()| arcade.next_move()), [Right, Right]);
}

#[test]
fn one_swipe_can_make_two_turns() {
    let mut arcade = Arcade::in_play(default());
    let mut views = arcade
        .world_mut()
        .query_filtered::<&Children, With<SnakeView>>();
    let stage = views.single(arcade.world()).unwrap()[0];
    let mut distance = Vec2::ZERO;
    for delta in [
        vec2(2.0, 15.0),
        vec2(2.0, 15.0),
        vec2(0.0, 30.0),
        vec2(30.0, 3.0),
    ] {
        distance += delta;
        let location = Location {
            target: NormalizedRenderTarget::None {
                width: 9,
                height: 9,
            },
            position: distance,
        };
        let drag = Drag {
            button: PointerButton::Primary,
            distance,
            delta,
        };
        arcade
            .world_mut()
            .trigger(Pointer::new(PointerId::Touch(0), location, drag, stage));
        arcade.world_mut().flush();
    }
    assert_eq!([(); 2].map(|()| arcade.next_move()), [Down, Right]);
}

#[test]
fn losing_focus_pauses_a_player_but_not_a_bot() {
    for (pilot, state) in [
        (Pilot::Player, SnakeState::Paused),
        (Pilot::GREEDY, SnakeState::Playing),
    ] {
        let mut arcade = Arcade::in_play(SnakeSettings::default().with_pilots([pilot]));
        let window = Entity::PLACEHOLDER;
        arcade.world_mut().write_message(WindowFocused {
            window,
            focused: false,
        });
        arcade.tick(2);
        assert_eq!(arcade.state(), state);
        assert_eq!(arcade.shows("Paused"), state == SnakeState::Paused);
    }
}

#[test]
fn without_menus_the_app_decides() {
    let view = SnakeView::default().without_menus();
    let mut arcade = Arcade::showing(view, corridor(), SnakeCommand::Start);
    arcade.tick(300);
    arcade.press(&[KeyCode::Enter, KeyCode::KeyR, KeyCode::Escape]);
    assert_eq!(arcade.state(), SnakeState::Over);
    assert!(!arcade.shows("Victory"));
}

#[test]
fn only_a_gliding_snake_needs_every_frame() {
    for (theme, glides) in [(SnakeTheme::dark(), true), (SnakeTheme::classic(), false)] {
        let mut arcade = Arcade::showing(SnakeView::new(theme), default(), SnakeCommand::Start);
        arcade.tick(5);
        assert_eq!(arcade.wakes().contains(&Wake::NextFrame), glides);
        arcade.press(&[KeyCode::KeyP]);
        assert_eq!(arcade.wakes(), []);
    }
}
