//! The workbench's two cameras: one for the viewport, and one over it for the panels.

use bevy::{
    camera::{CameraOutputMode, Viewport, visibility::RenderLayers},
    prelude::*,
    render::render_resource::BlendState,
    window::PrimaryWindow,
};
use bevy_egui::{
    EguiContext, EguiGlobalSettings, EguiPreUpdateSet, EguiSchedule, PrimaryEguiContext, egui,
};
use bevy_tickwork_redstone::EditorCamera;

use super::Workbench;
use crate::theme;

/// Above those of a game that opens the workbench.
const ORDER: isize = 1000;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(spawn_cameras)
        .add_observer(despawn_cameras)
        .add_systems(
            PreUpdate,
            set_style
                .after(EguiPreUpdateSet::InitContexts)
                .before(EguiPreUpdateSet::BeginPass),
        );
}

#[derive(Component)]
pub(super) struct WorkbenchCamera;

/// There can be only one primary context, so the app's own waits until the workbench has gone.
#[derive(Component)]
struct Displaced;

fn spawn_cameras(
    _: On<Add, Workbench>,
    mut commands: Commands,
    mut settings: ResMut<EguiGlobalSettings>,
    primary: Query<Entity, With<PrimaryEguiContext>>,
) {
    settings.auto_create_primary_context = false;
    for camera in &primary {
        commands
            .entity(camera)
            .remove::<(PrimaryEguiContext, EguiSchedule, EguiContext)>()
            .insert(Displaced);
    }
    let scene = Camera {
        order: ORDER,
        ..default()
    };
    let panels = Camera {
        order: ORDER + 1,
        output_mode: CameraOutputMode::Write {
            blend_state: Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING),
            clear_color: ClearColorConfig::None,
        },
        clear_color: ClearColorConfig::Custom(Color::NONE),
        ..default()
    };
    commands.spawn((WorkbenchCamera, EditorCamera::default(), scene));
    commands.spawn((
        (WorkbenchCamera, PrimaryEguiContext),
        (Camera2d, panels, Msaa::Off, RenderLayers::none()),
    ));
}

fn despawn_cameras(
    _: On<Remove, Workbench>,
    mut commands: Commands,
    own: Query<Entity, With<WorkbenchCamera>>,
    displaced: Query<Entity, With<Displaced>>,
) {
    for camera in &own {
        commands.entity(camera).try_despawn();
    }
    for camera in &displaced {
        commands
            .entity(camera)
            .try_remove::<Displaced>()
            .try_insert(PrimaryEguiContext);
    }
}

/// The context is the workbench's alone, so menus and dialogs can have its look too.
fn set_style(mut contexts: Query<&mut EguiContext, Added<WorkbenchCamera>>) {
    for mut context in &mut contexts {
        let context = context.get_mut();
        context.set_theme(egui::Theme::Dark);
        context.global_style_mut(theme::restyle);
    }
}

/// `area` is in physical pixels.
pub(super) fn fit_viewport(
    In(area): In<egui::Rect>,
    window: Single<&Window, With<PrimaryWindow>>,
    mut cameras: Query<&mut Camera, (With<EditorCamera>, With<WorkbenchCamera>)>,
) {
    let [min, max] = [area.min, area.max].map(|it| Vec2::new(it.x, it.y).round().as_uvec2());
    let mut viewport = Viewport {
        physical_position: min,
        physical_size: max.saturating_sub(min).max(UVec2::ONE),
        ..default()
    };
    viewport.clamp_to_size(window.physical_size());
    for mut camera in &mut cameras {
        camera.viewport = Some(viewport.clone());
    }
}
