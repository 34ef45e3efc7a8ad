//! Builds a stage's nodes when it gets a [`ScriptStage`], and despawns them when it loses that.

use bevy::prelude::*;
use bevy_tickwork_core::Unsaved;

use super::{
    ScriptStage,
    dialogue::{DrawnMenu, DrawnNotice, DrawnToolbar, MessageWindow},
    fonts::ReportedCharacters,
    reader::ReaderState,
    scene::{ReportedMedia, SceneView, SceneryNodes},
    screens::DrawnScreen,
    ui::{DialogueNodes, Focus, ScaledTheme, StageFrame, column, cover},
};
use crate::ecs::Pace;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(spawn_nodes).add_observer(despawn_nodes);
}

/// What a stage has if it shows text.
type DialogueState = (
    ReaderState,
    Focus,
    MessageWindow,
    DrawnMenu,
    DrawnToolbar,
    DrawnScreen,
    DrawnNotice,
    ReportedCharacters,
);

fn spawn_nodes(
    insert: On<Insert, ScriptStage>,
    mut commands: Commands,
    kinds: Query<&ScriptStage>,
    pace: Res<Pace>,
) {
    let stage = insert.entity;
    let Ok(&kind) = kinds.get(stage) else {
        return;
    };
    let root = commands.spawn((cover(), Unsaved, ChildOf(stage))).id();
    let content = commands
        .spawn((column(), Pickable::IGNORE, ChildOf(root)))
        .id();
    commands.entity(stage).insert((
        StageFrame::new(root, content, kind.is_passive(*pace)),
        ScaledTheme::default(),
        ReportedMedia::default(),
    ));

    if kind.has_scenery() {
        commands.entity(root).insert(BackgroundColor(Color::BLACK));
        let nodes = spawn_scenery_nodes(&mut commands, stage, content);
        commands.entity(stage).insert(nodes);
    } else {
        commands.entity(root).insert(Pickable::IGNORE);
    }

    if kind.has_dialogue() {
        let nodes = spawn_dialogue_nodes(&mut commands, content);
        commands
            .entity(stage)
            .insert((nodes, DialogueState::default()));
    }
}

fn spawn_scenery_nodes(commands: &mut Commands, stage: Entity, parent: Entity) -> SceneryNodes {
    let mut spawn_view = || {
        let view = SceneView::new(stage, default());
        commands.spawn((view, cover(), ChildOf(parent))).id()
    };
    SceneryNodes {
        behind: spawn_view(),
        front: spawn_view(),
    }
}

fn spawn_dialogue_nodes(commands: &mut Commands, parent: Entity) -> DialogueNodes {
    let mut spawn = |node: Node| {
        commands
            .spawn((node, Pickable::IGNORE, ChildOf(parent)))
            .id()
    };
    let row = Node {
        width: percent(100),
        flex_shrink: 0.0,
        ..column()
    };
    DialogueNodes {
        menu: spawn(Node {
            flex_grow: 1.0,
            flex_basis: px(0),
            min_height: px(0),
            // Just above the message, where it hides no faces.
            justify_content: JustifyContent::End,
            ..row.clone()
        }),
        message: spawn(row.clone()),
        toolbar: spawn(row),
        screen: spawn(cover()),
        notice: spawn(Node {
            justify_content: JustifyContent::Start,
            ..cover()
        }),
    }
}

fn despawn_nodes(
    discard: On<Discard, ScriptStage>,
    mut commands: Commands,
    frames: Query<&StageFrame>,
) {
    if let Ok(frame) = frames.get(discard.entity) {
        commands.entity(frame.root).try_despawn();
        commands
            .entity(discard.entity)
            .try_remove::<(StageFrame, SceneryNodes, DialogueNodes, DialogueState)>();
    }
}
