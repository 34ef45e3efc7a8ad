//! The `redstone` tab: the editor, with a choice of our own circuits.

use std::path::{Path, PathBuf};

use bevy::{prelude::*, ui_widgets::Activate};
use bevy_tickwork::{
    SceneLoading,
    prelude::*,
    redstone::{
        BlockCell, BlockClass, BuildFormat, BuildOpened, EditorCamera, EditorFile, EditorHud,
        RedstoneEditor,
    },
};
use example_common::{
    palette,
    widgets::{ButtonStyle, Chosen, button, label},
};

use crate::{OpenFile, Tab, shell::FillsContent};

pub const CONTROLS: &str = "Right-click  use or place    Click  pick, or break if holding    \
    R  turn    Drag  orbit    Right-drag  pan    Wheel  zoom    V  fly    Up, Down  layers    Drop a build to open it";

/// One of our own circuits.
#[derive(Clone, Copy)]
struct Demo {
    name: &'static str,
    /// Its extension decides whose rules it runs by.
    file: &'static str,
    hint: &'static str,
}

const DEMOS: [Demo; 8] = [
    Demo::new("Counter", "counter.mcstructure"),
    Demo::new("Adder", "adder.mcstructure"),
    Demo::new("Gates", "gates.mcstructure"),
    Demo::new("Clock", "clock.mcstructure"),
    Demo::new("Latch", "latch.mcstructure"),
    Demo::new("Door", "door.mcstructure"),
    Demo {
        hint: "Click the lever: a hopper clock then works the two double extenders.",
        ..Demo::new("Vault", "vault.schem")
    },
    Demo {
        hint: "Each slice takes one kind of item. Click a chest or a hopper to look inside.",
        ..Demo::new("Sorter", "sorter.schem")
    },
];

impl Demo {
    const fn new(name: &'static str, file: &'static str) -> Self {
        let hint = "";
        Self { name, file, hint }
    }

    fn path(self) -> PathBuf {
        Path::new("circuits").join(self.file)
    }
}

#[derive(Component)]
struct DemoButton(Demo);

#[derive(Component)]
struct DemoHint;

/// The circuit was running when its tab was left.
#[derive(Component)]
struct Suspended;

pub fn plugin(app: &mut App) {
    app.add_systems(OnEnter(Tab::Redstone), (show_editor, spawn_controls))
        .add_systems(OnExit(Tab::Redstone), hide_editor)
        .add_systems(
            Update,
            (
                open_dropped_build,
                (mark_open_demo, report_loading).run_if(in_state(Tab::Redstone)),
            ),
        );
}

/// The editor outlives its tab, so that switching loses no edits.
fn show_editor(
    mut commands: Commands,
    editor: Option<Single<(Entity, &mut RedstoneClock, Has<Suspended>), With<RedstoneEditor>>>,
    file: Option<Res<OpenFile>>,
    assets: Res<AssetServer>,
) {
    if let Some((entity, mut clock, was_running)) = editor.map(Single::into_inner) {
        if was_running {
            clock.resume();
        }
        commands
            .entity(entity)
            .remove::<(Suspended, Unsaved)>()
            .insert(Visibility::Inherited);
        return;
    }
    let open = match file.filter(|file| file.tab == Tab::Redstone) {
        Some(file) => OpenBuild::file(&file.path),
        None => OpenBuild::asset(assets.load(DEMOS[0].path())),
    };
    commands
        .spawn((
            Name::new("Editor"),
            SaveId::new("editor"),
            RedstoneEditor::default(),
            open,
        ))
        .observe(run_demo);
}

/// The editor opens a build paused, but our own circuits are here to be watched.
fn run_demo(
    opened: On<BuildOpened>,
    mut commands: Commands,
    open: Single<&OpenBuild, With<RedstoneEditor>>,
    tab: Res<State<Tab>>,
) {
    let is_demo = |path| DEMOS.iter().any(|demo| path == demo.path());
    if !open.path().is_some_and(is_demo) {
        return;
    }
    // As commands, these come after the editor's own observer.
    let mut editor = commands.entity(opened.entity);
    editor.entry::<Circuit>().and_modify(watch_outputs);
    if **tab == Tab::Redstone {
        editor
            .entry::<RedstoneClock>()
            .and_modify(|mut clock| clock.resume());
    } else {
        editor.insert(Suspended);
    }
}

/// The changes of a watched block are marked on the timeline.
fn watch_outputs(mut circuit: Mut<Circuit>) {
    let is_output = |(_, cell): &(_, BlockCell)| cell.block.class() == Some(BlockClass::Consumer);
    for (pos, _) in circuit.cells().filter(is_output).collect::<Vec<_>>() {
        circuit.watch(pos);
    }
}

fn hide_editor(
    mut commands: Commands,
    editor: Single<(Entity, &mut RedstoneClock), With<RedstoneEditor>>,
) {
    let (entity, mut clock) = editor.into_inner();
    commands
        .entity(entity)
        .remove::<SceneLoading>()
        // Or the game's tab would save and load it.
        .insert((Visibility::Hidden, Unsaved))
        .insert_if(Suspended, || !clock.is_paused());
    clock.pause();
}

fn spawn_controls(mut commands: Commands) {
    let in_tab = || (FillsContent, DespawnOnExit(Tab::Redstone));
    commands.spawn((EditorCamera::default(), in_tab()));
    commands.spawn((EditorHud::default(), in_tab()));

    let column = Node {
        flex_direction: FlexDirection::Column,
        align_items: AlignItems::End,
        // Under the editor's toolbar, in the corner that a framed build leaves free.
        padding: UiRect::all(px(8)).with_top(px(48)),
        row_gap: px(2),
        ..default()
    };
    commands
        .spawn((column, Pickable::IGNORE, in_tab()))
        .with_children(|column| {
            for demo in DEMOS {
                column.spawn(demo_button(demo)).observe(open_demo);
            }
        });

    let row = Node {
        justify_content: JustifyContent::Center,
        // Under the build's name, and clear of a container's slots and the demos' buttons.
        padding: UiRect::new(px(352), px(88), px(52), px(0)),
        ..default()
    };
    let hint = (DemoHint, label("", 13.0, palette::MUTED));
    commands.spawn((row, Pickable::IGNORE, in_tab(), children![hint]));
}

fn demo_button(demo: Demo) -> impl Bundle {
    let node = Node {
        width: px(72),
        height: px(28),
        align_items: AlignItems::Center,
        justify_content: JustifyContent::Center,
        border: UiRect::all(px(1)),
        border_radius: BorderRadius::all(px(4)),
        ..default()
    };
    (
        DemoButton(demo),
        button(ButtonStyle::Outlined, node),
        children![label(demo.name, 14.0, palette::TEXT)],
    )
}

fn open_demo(
    activate: On<Activate>,
    mut commands: Commands,
    buttons: Query<&DemoButton>,
    editor: Single<Entity, With<RedstoneEditor>>,
    assets: Res<AssetServer>,
) {
    if let Ok(DemoButton(demo)) = buttons.get(activate.entity) {
        let open = OpenBuild::asset(assets.load(demo.path()));
        commands.entity(*editor).insert(open);
    }
}

/// On its own tab the editor does this itself.
fn open_dropped_build(
    mut commands: Commands,
    mut drops: MessageReader<FileDragAndDrop>,
    editor: Query<Entity, With<RedstoneEditor>>,
    tab: Res<State<Tab>>,
    mut next_tab: ResMut<NextState<Tab>>,
) {
    for drop in drops.read() {
        if let FileDragAndDrop::DroppedFile { path_buf: path, .. } = drop
            && BuildFormat::of_path(path).is_some()
            && **tab != Tab::Redstone
        {
            next_tab.set(Tab::Redstone);
            if let Ok(editor) = editor.single() {
                commands.entity(editor).insert(OpenBuild::file(path));
            } else {
                commands.insert_resource(OpenFile::new(path.clone()));
            }
        }
    }
}

fn mark_open_demo(
    file: Single<&EditorFile>,
    mut buttons: Query<(&DemoButton, &mut Chosen)>,
    mut hint: Single<&mut Text, With<DemoHint>>,
) {
    let is_open = |demo: &Demo| file.path().is_none() && file.name() == demo.file;
    for (DemoButton(demo), mut chosen) in &mut buttons {
        chosen.set_if_neq(Chosen(is_open(demo)));
    }
    let open = DEMOS.into_iter().find(is_open);
    hint.set_if_neq(Text::new(open.map_or("", |demo| demo.hint)));
}

/// Holds back `--screenshot` until the build is drawn.
fn report_loading(
    mut commands: Commands,
    editor: Single<(Entity, &OpenBuild, &CircuitView), With<RedstoneEditor>>,
) {
    let (entity, open, view) = *editor;
    if open.is_busy() || view.progress() < 1.0 {
        commands.entity(entity).insert(SceneLoading);
    } else {
        commands.entity(entity).remove::<SceneLoading>();
    }
}
