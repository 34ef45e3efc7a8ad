//! An app with one stage, and the means to read and work it.

use std::{
    fs,
    time::{Duration, Instant},
};

use bevy::{
    a11y::AccessibilityPlugin,
    app::Plugins,
    camera::{CameraPlugin, RenderTarget},
    ecs::component::Mutable,
    image::TextureAtlasPlugin,
    input::{
        ButtonState, InputPlugin,
        keyboard::{Key, KeyboardInput},
        mouse::MouseScrollUnit,
        touch::TouchPhase,
    },
    mesh::MeshPlugin,
    picking::pointer::{Location, PointerAction, PointerId, PointerInput},
    prelude::*,
    render::{RenderPlugin, settings::WgpuSettings},
    text::{ComputedTextBlock, TextPlugin},
    time::TimeUpdateStrategy,
    ui::UiPlugin,
    ui_render::UiRenderPlugin,
    window::{PrimaryWindow, WindowRef},
};
use bevy_tickwork_core::WakeRequests;
use bevy_tickwork_script::{StageSettings, prelude::*};
use tempfile::TempDir;

pub const FRAME: Duration = Duration::from_millis(20);

/// Assets load on other threads, so only a hang takes this long.
const TIMEOUT: Duration = Duration::from_secs(60);

pub struct StageApp {
    pub app: App,
    /// Has the runner and the stage.
    pub entity: Entity,
    window: Entity,
    pub folder: TempDir,
}

impl StageApp {
    /// Plays `source` as `main.adv`, with no typing.
    pub fn new(source: &str) -> Self {
        Self::with_files(&[("main.adv", source.as_bytes())])
    }

    /// Plays the first of `files`, with no typing.
    pub fn with_files(files: &[(&str, &[u8])]) -> Self {
        Self::with_plugins(files, ())
    }

    /// The same, with more `plugins` after ours.
    pub fn with_plugins<M>(files: &[(&str, &[u8])], plugins: impl Plugins<M>) -> Self {
        Self::between_plugins(files, (), plugins)
    }

    /// The same, with more plugins `before` and `after` ours.
    pub fn between_plugins<M, N>(
        files: &[(&str, &[u8])],
        before: impl Plugins<M>,
        after: impl Plugins<N>,
    ) -> Self {
        let folder = tempfile::tempdir().unwrap();
        for (name, contents) in files {
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, contents).unwrap();
        }
        let mut app = app(&folder);
        app.add_plugins(before)
            .add_plugins((ScriptPlugin::default(), ScriptViewPlugin::default()))
            .add_plugins(after);
        app.finish();
        app.cleanup();
        let world = app.world_mut();
        let window = world
            .query_filtered::<Entity, With<PrimaryWindow>>()
            .single(world)
            .unwrap();
        world.spawn(Camera2d);
        let runner = ScriptRunner::new(world.load_asset(files[0].0.to_owned()));
        let mut settings = StageSettings::default();
        settings.typing_interval = Duration::ZERO;
        let entity = world.spawn((runner, ScriptStage::Full, settings)).id();
        let mut stage = Self {
            app,
            entity,
            window,
            folder,
        };
        stage.run_until(|stage| stage.runner().wait() != ScriptWait::Loading);
        stage
    }

    pub fn runner(&self) -> &ScriptRunner {
        self.app.world().get(self.entity).unwrap()
    }

    pub fn get_mut<C: Component<Mutability = Mutable>>(&mut self) -> Mut<'_, C> {
        self.app.world_mut().get_mut(self.entity).unwrap()
    }

    pub fn resize(&mut self, width: f32, height: f32) {
        let world = self.app.world_mut();
        let mut window = world.get_mut::<Window>(self.window).unwrap();
        window.resolution.set(width, height);
        world.write_message(bevy::window::WindowResized {
            window: self.window,
            width,
            height,
        });
        self.settle();
    }

    pub fn run_for(&mut self, time: Duration) {
        for _ in 0..time.as_millis() / FRAME.as_millis() {
            self.app.update();
        }
    }

    /// Runs the few frames that layout and picking take to catch up.
    pub fn settle(&mut self) {
        self.run_for(3 * FRAME);
    }

    #[track_caller]
    pub fn run_until(&mut self, is_done: impl Fn(&mut Self) -> bool) {
        let start = Instant::now();
        while !is_done(self) {
            assert!(start.elapsed() < TIMEOUT, "stuck at {:?}", self.texts());
            self.app.update();
        }
        self.settle();
    }

    /// Replaces a script, as its writer would.
    pub fn edit(&mut self, name: &str, source: &str) {
        fs::write(self.folder.path().join(name), source).unwrap();
        self.app
            .world()
            .resource::<AssetServer>()
            .reload(name.to_owned());
    }

    /// Presses `key` and runs a single frame.
    pub fn press_for_one_frame(&mut self, key_code: KeyCode) {
        for state in [ButtonState::Pressed, ButtonState::Released] {
            self.app.world_mut().write_message(KeyboardInput {
                key_code,
                logical_key: Key::Dead(None),
                state,
                text: None,
                repeat: false,
                window: self.window,
            });
        }
        self.app.update();
    }

    pub fn press(&mut self, keys: impl IntoIterator<Item = KeyCode>) {
        for key in keys {
            self.press_for_one_frame(key);
            self.settle();
        }
    }

    pub fn click_at(&mut self, position: Vec2, button: PointerButton) {
        self.use_pointer(
            position,
            &[PointerAction::Press(button), PointerAction::Release(button)],
        );
    }

    /// Turns the wheel up one notch over the text `label`.
    #[track_caller]
    pub fn wheel_up_over(&mut self, label: &str) {
        let scroll = PointerAction::Scroll {
            unit: MouseScrollUnit::Line,
            x: 0.0,
            y: 1.0,
            phase: TouchPhase::Moved,
        };
        let position = self.rect_of(label).center();
        self.use_pointer(position, &[scroll]);
    }

    /// Moves the mouse to `position`, then does each of `actions` in a frame of its own.
    fn use_pointer(&mut self, position: Vec2, actions: &[PointerAction]) {
        let target = RenderTarget::Window(WindowRef::Entity(self.window));
        let location = Location {
            target: target.normalize(None).unwrap(),
            position,
        };
        let arrive = PointerAction::Move { delta: Vec2::ONE };
        for &action in [arrive].iter().chain(actions) {
            let input = PointerInput::new(PointerId::Mouse, location.clone(), action);
            self.app.world_mut().write_message(input);
            self.app.update();
        }
        self.settle();
    }

    /// Clicks the middle of the text `label`.
    #[track_caller]
    pub fn click(&mut self, label: &str) {
        let position = self.rect_of(label).center();
        self.click_at(position, PointerButton::Primary);
    }

    #[track_caller]
    pub fn rect_of(&mut self, label: &str) -> Rect {
        let texts = self.texts_with_rects();
        match texts.iter().find(|(text, _)| text == label) {
            Some(&(_, rect)) => rect,
            None => panic!("`{label}` is not among {:?}", self.texts()),
        }
    }

    /// The text that can be seen, from top to bottom and left to right.
    pub fn texts(&mut self) -> Vec<String> {
        let texts = self.texts_with_rects().into_iter();
        texts.map(|(text, _)| text).collect()
    }

    pub fn shows(&mut self, label: &str) -> bool {
        self.texts().iter().any(|text| text == label)
    }

    /// Checks that each of `labels` can be seen.
    #[track_caller]
    pub fn assert_shows(&mut self, labels: &[&str]) {
        for label in labels {
            self.rect_of(label);
        }
    }

    /// Why the app would not go to sleep.
    pub fn wake_reasons(&self) -> Vec<&'static str> {
        let requests = self.app.world().resource::<WakeRequests>().to_vec();
        requests.iter().map(|request| request.reason).collect()
    }

    fn texts_with_rects(&mut self) -> Vec<(String, Rect)> {
        let world = self.app.world_mut();
        let mut blocks = world.query::<(&ComputedTextBlock, &ComputedNode, &UiGlobalTransform)>();
        let visible_text = |entity: Entity| {
            let part = world.entity(entity);
            let text = part
                .get::<Text>()
                .map(|text| &*text.0)
                .or(part.get::<TextSpan>().map(|span| &*span.0));
            text.filter(|_| part.get::<TextColor>().unwrap().alpha() > 0.0)
        };
        let mut texts: Vec<_> = blocks
            .iter(world)
            .map(|(block, node, at)| {
                let parts = block.entities().iter();
                let text: String = parts.filter_map(|part| visible_text(part.entity)).collect();
                (text, Rect::from_center_size(at.translation, node.size()))
            })
            .filter(|(text, _)| !text.is_empty())
            .collect();
        texts.sort_by_key(|(_, rect)| (rect.center().y as i32, rect.min.x as i32));
        texts
    }
}

fn app(folder: &TempDir) -> App {
    let no_gpu = WgpuSettings {
        backends: None,
        ..default()
    };
    let mut app = App::new();
    app.add_plugins((
        MinimalPlugins,
        TransformPlugin,
        InputPlugin,
        WindowPlugin::default(),
        AccessibilityPlugin,
        AssetPlugin {
            file_path: folder.path().to_string_lossy().into_owned(),
            watch_for_changes_override: Some(false),
            ..default()
        },
        RenderPlugin {
            render_creation: no_gpu.into(),
            ..default()
        },
        ImagePlugin::default(),
        TextureAtlasPlugin,
        MeshPlugin,
        CameraPlugin,
    ))
    .add_plugins((TextPlugin, UiPlugin, UiRenderPlugin, DefaultPickingPlugins))
    .insert_resource(SaveSlots::new(folder.path().join("saves")))
    .insert_resource(TimeUpdateStrategy::ManualDuration(FRAME));
    app
}
