//! The stage's component, and the frame that its parts are laid out in.

pub(super) mod languages;
pub(super) mod theme;

use std::time::Duration;

use bevy::prelude::*;
use bevy_tickwork_core::{Wake, WakeRequests, WakeSystems};

use crate::view::{
    StageKeys, StageLanguages, StageTheme, dialogue::menu::DrawnMenu, dialogue::message::Message,
    dialogue::notice::DrawnNotice, dialogue::toolbar::DrawnToolbar, fonts::ReportedCharacters,
    input::actions::Reader, scene::missing_media::ReportedMedia, scene::pictures::SceneView,
    screens::navigation::DrawnScreen, stage::theme::Look, ui::button::Focus,
};

pub(crate) fn plugin(app: &mut App) {
    app.register_type::<ScriptStage>()
        .register_type::<StageLanguages>()
        .register_type::<StageSettings>()
        .register_type::<StageTheme>()
        .add_observer(build_stage)
        .add_observer(strike_stage)
        .add_systems(Last, wake_to_refit.in_set(WakeSystems::Request));
}

/// Shows the [`ScriptRunner`](crate::ScriptRunner) on the same entity.
///
/// The entity is a UI node that fills its parent, or the window; give it a [`Node`] to place it
/// elsewhere. [`StageTheme`], [`StageSettings`], [`StageKeys`] and [`StageLanguages`] come with it,
/// and may be changed at any time. Saving and loading are offered when there is a
/// [`SaveSlots`](crate::SaveSlots) resource.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_tickwork_script::prelude::*;
/// fn start_story(mut commands: Commands, assets: Res<AssetServer>) {
///     commands.spawn(Camera2d);
///     commands.spawn((ScriptRunner::new(assets.load("story/main.adv")), ScriptStage::Full));
/// }
/// ```
#[derive(Component, Reflect, Debug, Default, Clone, Copy, PartialEq, Eq)]
#[component(immutable)]
#[reflect(Component, Default)]
#[require(
    Node { width: percent(100), height: percent(100), ..default() },
    Pickable::IGNORE,
    StageTheme,
    StageSettings,
    StageKeys,
    StageLanguages
)]
#[non_exhaustive]
pub enum ScriptStage {
    /// A whole visual novel.
    #[default]
    Full,
    /// Text, menus and controls over your game. The script's pictures are not drawn.
    Dialogue,
    /// Pictures and sound, under text and menus of your own. It takes no input.
    Scenery,
}

impl ScriptStage {
    pub(crate) fn has_scenery(self) -> bool {
        self != Self::Dialogue
    }

    fn has_dialogue(self) -> bool {
        self != Self::Scenery
    }
}

/// A reader's preferences for a [`ScriptStage`].
#[derive(Component, Reflect, Debug, Clone, PartialEq)]
#[reflect(Component, Default)]
#[non_exhaustive]
pub struct StageSettings {
    /// How long each character takes to type: 20 ms. Zero shows a line at once.
    pub typing_interval: Duration,
    /// How long auto leaves any line up once it is typed: 1 s.
    pub auto_delay: Duration,
    /// What each character of the line adds to that: 30 ms.
    pub auto_delay_per_character: Duration,
    /// Whether skip goes on through lines that have never been read. Off by default.
    pub skip_unread: bool,
    /// Whether menu items whose condition fails are greyed out, rather than left out as by default.
    pub show_unavailable: bool,
    /// The loudness of music, where 1 is as recorded: 0.6.
    pub music_volume: f32,
    /// The loudness of sounds: 1.
    pub sound_volume: f32,
}

impl Default for StageSettings {
    fn default() -> Self {
        Self {
            typing_interval: Duration::from_millis(20),
            auto_delay: Duration::from_secs(1),
            auto_delay_per_character: Duration::from_millis(30),
            skip_unread: false,
            show_unavailable: false,
            music_volume: 0.6,
            sound_volume: 1.0,
        }
    }
}

/// The stage's own nodes, all under one child, so that the user's children are left alone.
#[derive(Component)]
pub(crate) struct Frame {
    /// Fills the stage; what shows of it are the bars around the frame.
    pub root: Entity,
    node: Entity,
    /// The size of the stage that the frame was last fitted to.
    fitted_to: Vec2,
}

/// The two scenes of a transition. At rest only `front` is drawn.
#[derive(Component)]
pub(crate) struct SceneryNodes {
    pub behind: Entity,
    pub front: Entity,
}

/// The empty nodes that the parts of the interface are drawn into.
#[derive(Component)]
pub(crate) struct DialogueNodes {
    pub menu: Entity,
    pub message: Entity,
    pub toolbar: Entity,
    pub screen: Entity,
    pub notice: Entity,
}

type DialogueState = (
    Reader,
    Focus,
    Message,
    DrawnMenu,
    DrawnToolbar,
    DrawnScreen,
    DrawnNotice,
    ReportedCharacters,
);

/// A node that covers its parent.
pub(crate) fn cover() -> Node {
    Node {
        position_type: PositionType::Absolute,
        width: percent(100),
        height: percent(100),
        ..column()
    }
}

/// A node that stacks its children down its middle.
pub(crate) fn column() -> Node {
    Node {
        flex_direction: FlexDirection::Column,
        align_items: AlignItems::Center,
        justify_content: JustifyContent::Center,
        ..default()
    }
}

fn build_stage(
    insert: On<Insert, ScriptStage>,
    mut commands: Commands,
    kinds: Query<&ScriptStage>,
) {
    let stage = insert.entity;
    let Ok(&kind) = kinds.get(stage) else {
        return;
    };
    let root = commands.spawn((cover(), ChildOf(stage))).id();
    let node = commands
        .spawn((column(), Pickable::IGNORE, ChildOf(root)))
        .id();
    let frame = Frame {
        root,
        node,
        fitted_to: Vec2::ZERO,
    };
    commands
        .entity(stage)
        .insert((frame, Look::default(), ReportedMedia::default()));

    if kind.has_scenery() {
        commands.entity(root).insert(BackgroundColor(Color::BLACK));
        let [behind, front] = [(); 2].map(|()| {
            let view = (SceneView::new(stage, default()), cover(), ChildOf(node));
            commands.spawn(view).id()
        });
        commands
            .entity(stage)
            .insert(SceneryNodes { behind, front });
    } else {
        commands.entity(root).insert(Pickable::IGNORE);
    }

    if kind.has_dialogue() {
        let mut part = |part: Node| commands.spawn((part, Pickable::IGNORE, ChildOf(node))).id();
        let row = Node {
            width: percent(100),
            flex_shrink: 0.0,
            ..column()
        };
        let nodes = DialogueNodes {
            menu: part(Node {
                flex_grow: 1.0,
                flex_basis: px(0),
                min_height: px(0),
                // Just above the message, where it hides no faces.
                justify_content: JustifyContent::End,
                ..row.clone()
            }),
            message: part(row.clone()),
            toolbar: part(row),
            screen: part(cover()),
            notice: part(Node {
                justify_content: JustifyContent::Start,
                ..cover()
            }),
        };
        commands
            .entity(stage)
            .insert((nodes, DialogueState::default()));
    }
}

fn strike_stage(discard: On<Discard, ScriptStage>, mut commands: Commands, frames: Query<&Frame>) {
    if let Ok(frame) = frames.get(discard.entity) {
        commands.entity(frame.root).try_despawn();
        commands
            .entity(discard.entity)
            .try_remove::<(Frame, SceneryNodes, DialogueNodes, DialogueState)>();
    }
}

fn logical_size(node: &ComputedNode) -> Vec2 {
    node.size() * node.inverse_scale_factor()
}

/// Scales the theme to the stage. Text is laid out afresh at the new size, so it stays sharp.
pub(crate) fn fit_frame(
    mut stages: Query<(
        &ScriptStage,
        Ref<StageTheme>,
        &ComputedNode,
        &mut Frame,
        &mut Look,
    )>,
    mut nodes: Query<&mut Node>,
) {
    for (kind, theme, computed, mut frame, mut look) in &mut stages {
        let room = logical_size(computed);
        if room == frame.fitted_to && !theme.is_changed() && !frame.is_added() {
            continue;
        }
        frame.fitted_to = room;
        let design = theme.size.max(Vec2::ONE);
        let scale = (room / design).min_element();
        *look = Look::new(StageTheme::clone(&theme), scale);
        let size = if kind.has_scenery() {
            design * scale
        } else {
            room
        };
        if let Ok(mut node) = nodes.get_mut(frame.node) {
            (node.width, node.height) = (px(size.x), px(size.y));
        }
    }
}

/// A new size is known only after layout, which is too late for the frame that brought it.
fn wake_to_refit(stages: Query<(&ComputedNode, &Frame)>, requests: Res<WakeRequests>) {
    if (stages.iter()).any(|(node, frame)| logical_size(node) != frame.fitted_to) {
        requests.request("stage resizing", Wake::NextFrame);
    }
}
