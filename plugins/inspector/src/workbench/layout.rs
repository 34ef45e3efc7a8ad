//! Docks the panels around the viewport, so that nothing covers anything.

use bevy::{
    camera::{CameraOutputMode, Viewport, visibility::RenderLayers},
    ecs::system::SystemState,
    prelude::*,
    render::render_resource::BlendState,
    window::PrimaryWindow,
};
use bevy_egui::{
    EguiContexts, EguiGlobalSettings, EguiPrimaryContextPass, PrimaryEguiContext,
    egui::{self, Frame, LayerId, Margin, MenuBar, Panel, ScrollArea, Ui, UiBuilder},
};
use bevy_tickwork_redstone::{CustomFileDialogs, Debugger, EditorCamera, RedstoneEditor};

use super::{
    block_panel, breakpoints_panel, compass, edit_menu, file_dialogs, file_menu, hotbar,
    palette_panel, selection_panel, signals_panel, transport_bar, view_panel, warnings_panel,
    waveforms_panel,
};
use crate::{footprint::Footprint, theme};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(spawn_cameras).add_systems(
        EguiPrimaryContextPass,
        draw.run_if(any_with_component::<Workbench>),
    );
}

/// Makes this entity the editor of the workbench, which then fills the window.
#[derive(Component, Debug, Default)]
#[require(RedstoneEditor, CustomFileDialogs, Debugger)]
pub struct Workbench {
    left: LeftTab,
    right: RightTab,
}

#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
enum LeftTab {
    #[default]
    Blocks,
    Selection,
    View,
}

#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
enum RightTab {
    #[default]
    Block,
    Signals,
    Warnings,
}

fn spawn_cameras(
    _: On<Add, Workbench>,
    mut commands: Commands,
    mut settings: ResMut<EguiGlobalSettings>,
) {
    settings.auto_create_primary_context = false;
    commands.spawn(EditorCamera::default());
    let camera = Camera {
        order: 1,
        output_mode: CameraOutputMode::Write {
            blend_state: Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING),
            clear_color: ClearColorConfig::None,
        },
        clear_color: ClearColorConfig::Custom(Color::NONE),
        ..default()
    };
    commands.spawn((
        PrimaryEguiContext,
        Camera2d,
        camera,
        Msaa::Off,
        RenderLayers::none(),
    ));
}

fn show<M, S>(world: &mut World, ui: &mut Ui, panel: S)
where
    S: IntoSystem<InMut<'static, Ui>, (), M> + 'static,
{
    if let Err(error) = world.run_system_cached_with(panel, ui) {
        ui.weak(format!("Nothing to show: {error}"));
    }
}

fn draw(
    world: &mut World,
    contexts: &mut SystemState<EguiContexts>,
    mut has_fonts: Local<bool>,
) -> Result {
    let context = contexts.get_mut(world)?.ctx_mut()?.clone();
    let area = UiBuilder::new()
        .layer_id(LayerId::background())
        .max_rect(context.viewport_rect());
    let ui = &mut Ui::new(context.clone(), "workbench".into(), area);
    theme::apply(ui);
    if !std::mem::replace(&mut *has_fonts, true) {
        let mut fonts = egui::FontDefinitions::default();
        egui_phosphor::add_to_fonts(&mut fonts, egui_phosphor::Variant::Regular);
        context.set_fonts(fonts);
        context.set_theme(egui::Theme::Dark);
        context.set_global_style(ui.style().clone());
    }
    let mut workbenches = world.query::<&mut Workbench>();
    let Workbench {
        mut left,
        mut right,
    } = *workbenches.single(world)?;
    let frame = Frame::new()
        .fill(theme::SURFACE)
        .inner_margin(Margin::symmetric(8, 4));

    let top = Panel::top("menu").frame(frame).show(ui, |ui| {
        MenuBar::new().ui(ui, |ui| {
            ui.menu_button("File", |ui| show(world, ui, file_menu));
            ui.menu_button("Edit", |ui| show(world, ui, edit_menu));
        });
    });
    let bar = Panel::top("tools").frame(frame).show(ui, |ui| {
        ui.horizontal(|ui| show(world, ui, transport_bar));
    });
    let west = Panel::left("left")
        .frame(frame)
        .exact_size(250.0)
        .show(ui, |ui| {
            ui.horizontal(|ui| {
                for tab in [LeftTab::Blocks, LeftTab::Selection, LeftTab::View] {
                    ui.selectable_value(&mut left, tab, format!("{tab:?}"));
                }
            });
            match left {
                LeftTab::Blocks => show(world, ui, palette_panel),
                LeftTab::Selection => scrolled(ui, |ui| show(world, ui, selection_panel)),
                LeftTab::View => scrolled(ui, |ui| show(world, ui, view_panel)),
            }
        });
    let east = Panel::right("right")
        .frame(frame)
        .exact_size(300.0)
        .show(ui, |ui| {
            ui.horizontal(|ui| {
                for tab in [RightTab::Block, RightTab::Signals, RightTab::Warnings] {
                    ui.selectable_value(&mut right, tab, format!("{tab:?}"));
                }
            });
            scrolled(ui, |ui| match right {
                RightTab::Block => show(world, ui, block_panel),
                RightTab::Signals => {
                    show(world, ui, signals_panel);
                    show(world, ui, breakpoints_panel);
                }
                RightTab::Warnings => show(world, ui, warnings_panel),
            });
        });
    let waves = Panel::bottom("waveforms")
        .frame(frame)
        .exact_size(170.0)
        .show(ui, |ui| {
            show(world, ui, waveforms_panel);
        });
    let hand = Panel::bottom("hotbar").frame(frame).show(ui, |ui| {
        show(world, ui, hotbar);
        let mut editors = world.query::<&RedstoneEditor>();
        ui.label(format!(
            "{:?}",
            editors.single(world).map(RedstoneEditor::notice)
        ));
    });
    let viewport = ui.available_rect_before_wrap();
    show(world, ui, compass);
    show(world, ui, file_dialogs);

    *workbenches.single_mut(world)? = Workbench { left, right };
    let mut footprint = world.resource_mut::<Footprint>();
    for panel in [top, bar, west, east, waves, hand] {
        footprint.add(ui.layer_id(), panel.response.rect);
    }
    for layer in context.memory(|memory| memory.areas().visible_layer_ids()) {
        if layer.order != egui::Order::Background {
            footprint.add(layer, egui::Rect::EVERYTHING);
        }
    }
    world.run_system_cached_with(fit_viewport, viewport * context.pixels_per_point())?;
    Ok(())
}

fn scrolled(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    ScrollArea::vertical().auto_shrink(false).show(ui, contents);
}

fn fit_viewport(
    In(area): In<egui::Rect>,
    window: Single<&Window, With<PrimaryWindow>>,
    mut camera: Single<&mut Camera, With<EditorCamera>>,
) {
    let mut viewport = Viewport {
        physical_position: Vec2::new(area.min.x, area.min.y).as_uvec2(),
        physical_size: Vec2::new(area.width(), area.height())
            .as_uvec2()
            .max(UVec2::ONE),
        ..default()
    };
    viewport.clamp_to_size(window.physical_size());
    camera.viewport = Some(viewport);
}
