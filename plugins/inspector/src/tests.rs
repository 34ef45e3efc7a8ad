//! The inspector as a guest in a whole app, which has an egui window of its own.

use bevy::{
    camera::{RenderTarget, RenderTargetInfo},
    input::{
        ButtonState, InputPlugin,
        keyboard::{Key, KeyboardInput},
        mouse::{AccumulatedMouseScroll, MouseButtonInput, MouseScrollUnit, MouseWheel},
        touch::TouchPhase,
    },
    picking::{
        PickingPlugin,
        backend::PointerHits,
        pointer::{Location, PointerId, PointerLocation},
    },
    prelude::*,
    window::WindowEvent,
};
use bevy_egui::{EguiContext, EguiContexts, EguiPlugin, EguiPrimaryContextPass, egui};
use bevy_tickwork_core::{SavePlugin, SavedGame};

use crate::{Inspector, InspectorAppExt, InspectorPanels, InspectorPlugin};

const ON_GAME: Vec2 = Vec2::new(500.0, 690.0);

/// A text field, and where it was drawn.
#[derive(Default)]
struct Field {
    text: String,
    center: Vec2,
}

impl Field {
    fn show(&mut self, ui: &mut egui::Ui) {
        let center = ui.text_edit_singleline(&mut self.text).rect.center();
        self.center = Vec2::new(center.x, center.y);
    }
}

#[derive(Resource, Default)]
struct Fields {
    in_panel: Field,
    in_own_window: Field,
}

struct Game {
    app: App,
    window: Entity,
}

impl Game {
    fn new(add_plugins: fn(&mut App)) -> Self {
        let mut app = App::new();
        let assets = AssetPlugin {
            watch_for_changes_override: Some(false),
            ..default()
        };
        app.add_plugins((MinimalPlugins, assets, InputPlugin, PickingPlugin))
            .add_plugins((WindowPlugin::default(), SavePlugin))
            .init_asset::<Shader>()
            .init_asset::<Image>()
            .init_resource::<Fields>()
            .add_inspector_panel(
                "Field",
                |InMut(ui): InMut<egui::Ui>, mut fields: ResMut<Fields>| fields.in_panel.show(ui),
            );
        add_plugins(&mut app);
        app.finish();
        app.cleanup();

        let world = app.world_mut();
        let mut camera = Camera::default();
        camera.computed.target_info = Some(RenderTargetInfo {
            physical_size: UVec2::new(1280, 720),
            scale_factor: 1.0,
        });
        world.spawn(camera);
        let mut windows = world.query_filtered::<Entity, With<Window>>();
        let window = windows.single(world).unwrap();
        let mut game = Self { app, window };
        game.settle();
        game
    }

    fn with_own_window() -> Self {
        Self::new(|app| {
            app.add_plugins((
                InspectorPlugin::default(),
                EguiPlugin::default(),
                own_window,
            ));
        })
    }

    fn settle(&mut self) {
        for _ in 0..4 {
            self.app.update();
        }
    }

    fn fields(&self) -> &Fields {
        self.app.world().resource()
    }

    fn send<M: Message + Clone + Into<WindowEvent>>(&mut self, message: M) {
        self.app.world_mut().write_message(message.clone());
        self.app.world_mut().write_message(message.into());
    }

    /// Returns whether the game saw it.
    fn press(&mut self, key_code: KeyCode, logical_key: Key) -> bool {
        let window = self.window;
        let input = |state| KeyboardInput {
            key_code,
            logical_key: logical_key.clone(),
            state,
            text: None,
            repeat: false,
            window,
        };
        self.send(input(ButtonState::Pressed));
        self.app.update();
        let keys = self.app.world().resource::<ButtonInput<KeyCode>>();
        let was_seen = keys.just_pressed(key_code);
        self.send(input(ButtonState::Released));
        self.settle();
        was_seen
    }

    fn type_w(&mut self) -> bool {
        self.press(KeyCode::KeyW, Key::Character("w".into()))
    }

    /// Moves there, scrolls and presses in one frame. Returns whether the game saw it.
    fn click(&mut self, position: Vec2) -> bool {
        let (window, button) = (self.window, MouseButton::Left);
        let mut own = self.app.world_mut().get_mut::<Window>(window).unwrap();
        own.set_cursor_position(Some(position));
        self.send(CursorMoved {
            window,
            position,
            delta: None,
        });
        self.send(MouseWheel {
            unit: MouseScrollUnit::Pixel,
            x: 0.0,
            y: 1.0,
            window,
            phase: TouchPhase::Moved,
        });
        let input = |state| MouseButtonInput {
            button,
            state,
            window,
        };
        self.send(input(ButtonState::Pressed));
        self.app.update();
        let world = self.app.world();
        let was_seen = world.resource::<ButtonInput<MouseButton>>().pressed(button);
        let scroll = world.resource::<AccumulatedMouseScroll>().delta;
        assert_eq!(scroll == Vec2::Y, was_seen);
        self.send(input(ButtonState::Released));
        self.settle();
        was_seen
    }

    fn egui_wants_keys(&mut self) -> bool {
        let world = self.app.world_mut();
        let mut context = world.query::<&mut EguiContext>().single_mut(world).unwrap();
        context.get_mut().egui_wants_keyboard_input()
    }
}

fn own_window(app: &mut App) {
    let draw = |mut contexts: EguiContexts, mut fields: ResMut<Fields>| {
        egui::Window::new("Inspector")
            .title_bar(false)
            .fixed_pos([20.0, 20.0])
            .show(contexts.ctx_mut().unwrap(), |ui| {
                fields.in_own_window.show(ui);
            });
    };
    app.add_systems(EguiPrimaryContextPass, draw);
}

fn inspector_alone(app: &mut App) {
    app.add_plugins(InspectorPlugin::default());
}

#[test]
fn it_shares_egui_in_either_order_or_brings_it() {
    let orders: [fn(&mut App); 3] = [
        |app| _ = app.add_plugins((EguiPlugin::default(), inspector_alone, own_window)),
        |app| _ = app.add_plugins((inspector_alone, EguiPlugin::default(), own_window)),
        |app| _ = app.add_plugins((inspector_alone, own_window)),
    ];
    for add_plugins in orders {
        let mut game = Game::new(add_plugins);
        assert!(!game.click(game.fields().in_panel.center));
        assert!(!game.type_w());

        // What the game hears of the app's own windows is for the app to decide.
        assert!(game.click(game.fields().in_own_window.center));
        assert!(game.type_w());
        assert_eq!(game.fields().in_panel.text, "w");
        assert_eq!(game.fields().in_own_window.text, "w");
        assert!(game.click(ON_GAME));
    }
}

#[test]
fn hiding_it_gives_back_the_keyboard_and_the_mouse() {
    for mut game in [Game::new(inspector_alone), Game::with_own_window()] {
        let field = game.fields().in_panel.center;
        game.click(field);
        assert!(game.press(KeyCode::F12, Key::F12));
        assert!(!game.app.world().resource::<Inspector>().visible);

        for _ in 0..3 {
            assert!(game.press(KeyCode::Tab, Key::Tab));
            assert!(game.type_w());
        }
        assert!(game.click(field));
        assert_eq!(game.fields().in_panel.text, "");
    }
}

#[test]
fn tab_enters_it_only_from_under_the_pointer() {
    let mut game = Game::new(inspector_alone);
    game.click(ON_GAME);
    assert!(game.press(KeyCode::Tab, Key::Tab));
    assert!(game.type_w() && !game.egui_wants_keys());

    game.click(game.fields().in_panel.center + Vec2::Y * 100.0);
    game.press(KeyCode::Tab, Key::Tab);
    assert!(!game.type_w());
}

#[test]
fn tab_reaches_the_apps_own_window() {
    let mut game = Game::with_own_window();
    for _ in 0..3 {
        assert!(game.press(KeyCode::Tab, Key::Tab));
        assert!(game.type_w());
    }
    assert!(game.fields().in_own_window.text.contains('w'));
}

#[test]
fn a_click_in_its_popup_is_its_own() {
    fn menu(InMut(ui): InMut<egui::Ui>, mut fields: ResMut<Fields>) {
        let button = ui.menu_button("Menu", |ui| fields.in_panel.show(ui));
        if button.inner.is_none() {
            let center = button.response.rect.center();
            fields.in_panel.center = Vec2::new(center.x, center.y);
        }
    }
    let mut game = Game::new(|app| {
        app.add_plugins(inspector_alone)
            .add_inspector_panel("Field", menu);
    });
    let button = game.fields().in_panel.center;
    assert!(!game.click(button));
    assert_ne!(game.fields().in_panel.center, button);
    assert!(!game.click(game.fields().in_panel.center));
    assert!(game.click(ON_GAME));
}

#[test]
fn a_panel_in_the_apps_own_layout_keeps_its_input() {
    fn sidebar(world: &mut World) {
        let mut context = world.query::<&mut EguiContext>().single_mut(world).unwrap();
        let context = context.get_mut().clone();
        egui::Window::new("Tools").show(&context, |ui| InspectorPanels::show(world, "Field", ui));
    }
    let mut game = Game::new(|app| {
        app.add_plugins(inspector_alone)
            .add_systems(EguiPrimaryContextPass, sidebar);
        app.world_mut().resource_mut::<Inspector>().visible = false;
    });
    assert!(!game.click(game.fields().in_panel.center));
    assert!(!game.type_w());
    assert_eq!(game.fields().in_panel.text, "w");
}

#[test]
fn it_blocks_picking_from_the_very_frame_of_a_move_to_that_of_the_next() {
    #[derive(Resource, Default)]
    struct IsBlocked(bool);

    fn note(
        mut hits: MessageReader<PointerHits>,
        egui: Single<Entity, With<EguiContext>>,
        mut is_blocked: ResMut<IsBlocked>,
    ) {
        let picks = hits.read().flat_map(|hits| &hits.picks);
        is_blocked.0 = picks.filter(|(entity, _)| *entity == *egui).count() > 0;
    }

    let mut game = Game::new(|app| {
        app.add_plugins(inspector_alone)
            .init_resource::<IsBlocked>()
            .add_systems(Update, note);
    });
    let target = RenderTarget::default()
        .normalize(Some(game.window))
        .unwrap();
    let pointer = game.app.world_mut().spawn(PointerId::Mouse).id();
    for (position, is_blocked) in [(game.fields().in_panel.center, true), (ON_GAME, false)] {
        let target = target.clone();
        let location = PointerLocation::new(Location { target, position });
        game.app.world_mut().entity_mut(pointer).insert(location);
        game.app.update();
        assert_eq!(game.app.world().resource::<IsBlocked>().0, is_blocked);
        game.click(position);
    }
}

#[test]
fn a_save_neither_refuses_it_nor_disturbs_it() {
    let mut game = Game::with_own_window();
    let saved = SavedGame::capture(game.app.world_mut()).unwrap();
    saved.restore(game.app.world_mut()).unwrap();
    game.click(game.fields().in_panel.center);
    game.type_w();
    assert_eq!(game.fields().in_panel.text, "w");
}
