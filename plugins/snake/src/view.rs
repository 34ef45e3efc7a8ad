#[cfg(feature = "audio")]
mod audio;
mod canvas;
mod controls;
mod effects;
mod hud;
mod input;
mod menu;
mod picture;
mod theme;
mod widgets;

use bevy::{
    ecs::{change_detection::Tick, system::SystemChangeTick},
    prelude::*,
};
use bevy_tickwork_core::{Wake, WakeRequests, WakeSystems};
pub use controls::{SnakeAction, SnakeControls};
pub use theme::SnakeTheme;

use crate::{SnakePlugin, SnakeSession, SnakeSettings, SnakeState, SnakeSystems, state::Phase};

/// Draws the game in every [`SnakeView`], and reads the [`SnakeControls`] while there is one.
///
/// It needs [`SnakePlugin`] and Bevy UI.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct SnakeViewPlugin {}

impl Plugin for SnakeViewPlugin {
    fn build(&self, app: &mut App) {
        app.register_type::<SnakeView>()
            .init_resource::<LastDrawn>()
            .add_plugins((input::plugin, effects::plugin))
            .add_observer(build_stage)
            .add_observer(strike_stage)
            .add_systems(
                Update,
                (
                    fit_stage,
                    effects::expire,
                    canvas::draw,
                    hud::draw,
                    menu::draw,
                )
                    .chain()
                    .in_set(SnakeSystems::Draw),
            )
            .add_systems(Last, request_wake.in_set(WakeSystems::Request));
    }

    fn finish(&self, app: &mut App) {
        assert!(
            app.is_plugin_added::<SnakePlugin>(),
            "`SnakeViewPlugin` needs `SnakePlugin`: add both to the app"
        );
        #[cfg(feature = "audio")]
        audio::plugin(app);
    }
}

/// Shows the game inside this UI node, as large as fits, whenever it is not
/// [`Off`](SnakeState::Off).
///
/// The node fills its parent unless you give it a [`Node`] of your own. For a texture, add a
/// [`UiTargetCamera`] whose camera renders to an image. Any number of views can show the game.
#[derive(Component, Reflect, Debug, Clone, PartialEq)]
#[reflect(Component, Default)]
#[require(Node { width: percent(100), height: percent(100), ..default() })]
#[non_exhaustive]
pub struct SnakeView {
    /// Colours and style.
    pub theme: SnakeTheme,
    /// Whether score and level are shown above the board.
    pub show_hud: bool,
    /// Whether there are title, pause and game-over screens. If no view has them, only the
    /// steering and pause controls work, and the rest is up to the app.
    pub show_menus: bool,
    /// Whether the bots' [plans](crate::SnakeBot::plan) are drawn. Off by default.
    pub show_plans: bool,
    /// How loud the sounds are, from 0 to 1, with the feature `audio`. The loudest view counts.
    pub volume: f32,
}

impl SnakeView {
    /// A view in this style.
    pub fn new(theme: SnakeTheme) -> Self {
        Self {
            theme,
            show_hud: true,
            show_menus: true,
            show_plans: false,
            volume: 0.25,
        }
    }

    /// Turns off [`show_menus`](Self::show_menus).
    #[must_use]
    pub fn without_menus(mut self) -> Self {
        self.show_menus = false;
        self
    }
}

impl Default for SnakeView {
    fn default() -> Self {
        Self::new(default())
    }
}

/// The child of a [`SnakeView`] that holds all that is drawn, which leaves the view's own node to
/// the app.
#[derive(Component, Default, Clone, PartialEq)]
struct Stage {
    view: SnakeView,
    /// In logical pixels, like the rest.
    size: Vec2,
    board: Rect,
    square: f32,
    /// The size of ordinary text, by which the HUD and menus are measured.
    em: f32,
}

impl Stage {
    const HUD_EMS: f32 = 2.4;
    const MARGIN_EMS: f32 = 0.6;

    fn fit(view: &SnakeView, size: Vec2, squares: Vec2) -> Self {
        let em = (size / Vec2::new(32.0, 30.0))
            .min_element()
            .round()
            .max(6.0);
        let hud = Vec2::Y
            * if view.show_hud {
                Self::HUD_EMS * em
            } else {
                0.0
            };
        let room = (size - hud - 2.0 * Self::MARGIN_EMS * em).max(Vec2::ZERO);
        let exact = (room / squares).min_element();
        // Whole pixels keep the grid even, unless that would waste much of a small view.
        let square = if exact >= 6.0 { exact.floor() } else { exact };
        let corner = ((size + hud - square * squares) / 2.0).round();
        Self {
            view: view.clone(),
            size,
            board: Rect::from_corners(corner, corner + square * squares),
            square,
            em,
        }
    }
}

fn build_stage(add: On<Add, SnakeView>, mut commands: Commands) {
    commands
        .spawn((
            Name::new("Snake stage"),
            ChildOf(add.entity),
            Stage::default(),
            Node {
                display: Display::None,
                position_type: PositionType::Absolute,
                width: percent(100),
                height: percent(100),
                ..default()
            },
            children![canvas::Canvas, hud::Hud::default(), menu::Menu::default()],
        ))
        .observe(input::swipe);
}

fn strike_stage(
    remove: On<Remove, SnakeView>,
    mut commands: Commands,
    stages: Query<(Entity, &ChildOf), With<Stage>>,
) {
    for (stage, _) in stages.iter().filter(|(_, of)| of.parent() == remove.entity) {
        commands.entity(stage).try_despawn();
    }
}

fn logical_size(node: &ComputedNode) -> Vec2 {
    node.size() * node.inverse_scale_factor()
}

/// When the views were last brought up to date.
#[derive(Resource, Default)]
struct LastDrawn(Tick);

fn fit_stage(
    ticks: SystemChangeTick,
    mut drawn: ResMut<LastDrawn>,
    session: Option<Res<SnakeSession>>,
    views: Query<&SnakeView>,
    mut stages: Query<(&mut Stage, &mut Node, &ComputedNode, &ChildOf)>,
) {
    drawn.0 = ticks.this_run();
    for (mut stage, node, computed, child_of) in &mut stages {
        let display = session.as_ref().map_or(Display::None, |_| Display::Flex);
        node.map_unchanged(|node| &mut node.display)
            .set_if_neq(display);
        if let (Some(session), Ok(view)) = (&session, views.get(child_of.parent())) {
            let map = &session.board().rules().map;
            let squares = Vec2::new(map.width().into(), map.height().into());
            stage.set_if_neq(Stage::fit(view, logical_size(computed), squares));
        }
    }
}

fn request_wake(
    ticks: SystemChangeTick,
    drawn: Res<LastDrawn>,
    phase: Phase,
    session: Option<Res<SnakeSession>>,
    settings: Res<SnakeSettings>,
    effects: Res<effects::Effects>,
    time: Res<Time<Virtual>>,
    views: Query<Ref<SnakeView>>,
    stages: Query<(&Stage, &ComputedNode)>,
    requests: Res<WakeRequests>,
) {
    let Some(session) = session.filter(|_| !views.is_empty()) else {
        return;
    };
    let is_gliding = phase.get() == SnakeState::Playing
        && settings.speed_percent > 0
        && !time.is_paused()
        && views.iter().any(|view| view.theme.animated);
    let is_undrawn = |change: Tick| change.is_newer_than(drawn.0, ticks.this_run());
    let is_stale = is_undrawn(session.last_changed())
        || views.iter().any(|view| is_undrawn(view.last_changed()))
        || stages
            .iter()
            .any(|(stage, node)| stage.size != logical_size(node));
    if is_gliding || is_stale || effects.are_running() {
        requests.request("snake drawing", Wake::NextFrame);
    }
}
