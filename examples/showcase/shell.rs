//! The frame around the tabs: tab bar, line of controls, and the inspector's place.

use bevy::{
    camera::{CameraOutputMode, CameraUpdateSystems, Viewport, visibility::RenderLayers},
    prelude::*,
    render::render_resource::BlendState,
    ui::UiSystems,
    ui_widgets::Activate,
    window::PrimaryWindow,
};
use bevy_tickwork::inspector::{
    Inspector,
    bevy_egui::{EguiGlobalSettings, PrimaryEguiContext},
};
use clap::ValueEnum;
use example_common::{
    palette,
    widgets::{ButtonStyle, Chosen, button, label},
};

use crate::Tab;

const BAR_HEIGHT: f32 = 44.0;
const FOOTER_HEIGHT: f32 = 40.0;
const INSPECTOR_WIDTH: f32 = 364.0;
const TAB_KEYS: [KeyCode; 6] = [
    KeyCode::F1,
    KeyCode::F2,
    KeyCode::F3,
    KeyCode::F4,
    KeyCode::F5,
    KeyCode::F6,
];

/// Keeps a root UI node, or a camera's viewport, fitted to the space that the shell leaves.
///
/// UI needs no camera of its own. A tab's camera keeps the default order, 0.
#[derive(Component, Default)]
pub struct FillsContent;

#[derive(Component)]
struct TabButton(Tab);

#[derive(Component)]
struct ControlsLine;

pub fn plugin(app: &mut App) {
    let mut egui_settings = app.world_mut().resource_mut::<EguiGlobalSettings>();
    egui_settings.auto_create_primary_context = false;

    app.add_systems(Startup, (spawn_overlay_camera, spawn_bar, spawn_footer))
        .add_systems(
            Update,
            (switch_by_key, follow_tab.run_if(state_changed::<Tab>)),
        )
        .add_systems(
            PostUpdate,
            (fit_content, blend_overlay)
                .before(CameraUpdateSystems)
                .before(UiSystems::Prepare),
        );
}

fn spawn_overlay_camera(mut commands: Commands) {
    commands.spawn((
        Camera2d,
        Camera {
            order: 10,
            ..default()
        },
        Msaa::Off,
        RenderLayers::none(),
        IsDefaultUiCamera,
        PrimaryEguiContext,
    ));
}

/// The UI is drawn over a tab's camera when there is one, and on the background otherwise.
fn blend_overlay(
    mut overlay: Single<&mut Camera, With<IsDefaultUiCamera>>,
    scenes: Query<(), (With<Camera>, With<FillsContent>)>,
) {
    if scenes.is_empty() {
        overlay.clear_color = ClearColorConfig::Default;
        overlay.output_mode = CameraOutputMode::default();
    } else {
        overlay.clear_color = ClearColorConfig::Custom(Color::NONE);
        overlay.output_mode = CameraOutputMode::Write {
            blend_state: Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING),
            clear_color: ClearColorConfig::None,
        };
    }
}

/// A bar across the whole window.
fn full_width_bar(node: Node) -> impl Bundle {
    (
        Node {
            position_type: PositionType::Absolute,
            width: percent(100),
            align_items: AlignItems::Center,
            padding: UiRect::horizontal(px(16)),
            ..node
        },
        BackgroundColor(palette::SURFACE),
        BorderColor::all(palette::BORDER),
        GlobalZIndex(100),
    )
}

fn spawn_bar(mut commands: Commands) {
    let bar = Node {
        height: px(BAR_HEIGHT),
        border: UiRect::bottom(px(1)),
        ..default()
    };
    commands.spawn(full_width_bar(bar)).with_children(|bar| {
        bar.spawn((
            label("bevy_tickwork", 18.0, palette::ACCENT),
            Node {
                width: px(134),
                ..default()
            },
        ));
        for (index, &tab) in Tab::value_variants().iter().enumerate() {
            bar.spawn(tab_button(tab, index + 1)).observe(
                move |_: On<Activate>, next: ResMut<NextState<Tab>>| {
                    next.into_inner().set_if_neq(tab);
                },
            );
        }
        bar.spawn((
            label("F12 inspector", 13.0, palette::MUTED),
            Node {
                margin: UiRect::left(Val::Auto),
                ..default()
            },
        ));
    });
}

fn tab_button(tab: Tab, key_number: usize) -> impl Bundle {
    (
        TabButton(tab),
        button(
            ButtonStyle::Tab,
            Node {
                width: px(104),
                height: percent(100),
                column_gap: px(6),
                align_items: AlignItems::Center,
                justify_content: JustifyContent::Center,
                border: UiRect::bottom(px(2)),
                ..default()
            },
        ),
        children![
            label(tab.title(), 16.0, palette::TEXT),
            label(&format!("F{key_number}"), 11.0, palette::MUTED),
        ],
    )
}

fn spawn_footer(mut commands: Commands) {
    let footer = Node {
        bottom: px(0),
        height: px(FOOTER_HEIGHT),
        border: UiRect::top(px(1)),
        ..default()
    };
    commands.spawn((
        full_width_bar(footer),
        children![(ControlsLine, label("", 14.0, palette::TEXT))],
    ));
}

fn switch_by_key(keys: Res<ButtonInput<KeyCode>>, mut next: ResMut<NextState<Tab>>) {
    for (key, &tab) in TAB_KEYS.into_iter().zip(Tab::value_variants()) {
        if keys.just_pressed(key) {
            next.as_mut().set_if_neq(tab);
        }
    }
}

fn follow_tab(
    tab: Res<State<Tab>>,
    mut controls: Single<&mut Text, With<ControlsLine>>,
    mut buttons: Query<(&TabButton, &mut Chosen)>,
    mut inspector: ResMut<Inspector>,
) {
    controls.0 = tab.controls().into();
    inspector.select(tab.panel());
    for (button, mut chosen) in &mut buttons {
        chosen.0 = button.0 == **tab;
    }
}

fn fit_content(
    window: Single<&Window, With<PrimaryWindow>>,
    mut inspector: ResMut<Inspector>,
    mut nodes: Query<&mut Node, With<FillsContent>>,
    mut cameras: Query<&mut Camera, With<FillsContent>>,
) {
    let inspector_width = if inspector.visible {
        INSPECTOR_WIDTH
    } else {
        0.0
    };
    let corner = window.size() - Vec2::new(inspector_width, FOOTER_HEIGHT);
    let content = Rect::from_corners(Vec2::new(0.0, BAR_HEIGHT), corner);
    inspector.dock = Some(Rect::new(corner.x, BAR_HEIGHT, window.width(), corner.y));

    for mut node in &mut nodes {
        let fitted = Node {
            position_type: PositionType::Absolute,
            left: px(content.min.x),
            top: px(content.min.y),
            width: px(content.width()),
            height: px(content.height()),
            ..node.clone()
        };
        node.set_if_neq(fitted);
    }
    for mut camera in &mut cameras {
        let mut viewport = Viewport {
            physical_position: (content.min * window.scale_factor()).as_uvec2(),
            physical_size: (content.size() * window.scale_factor()).as_uvec2(),
            ..default()
        };
        viewport.clamp_to_size(window.physical_size());
        camera.viewport = Some(viewport);
    }
}
