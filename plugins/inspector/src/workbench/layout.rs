//! Docks the panels around the viewport, so that nothing covers anything.

mod bars;
mod cameras;
mod shortcuts;
mod tabs;
mod typing;

use bevy::{ecs::system::SystemState, prelude::*};
use bevy_egui::{
    EguiContexts, EguiPrimaryContextPass,
    egui::{self, Frame, LayerId, Margin, Order, Panel, Ui, UiBuilder},
};
use bevy_tickwork_redstone::{CustomFileDialogs, Debugger, RedstoneEditor, Signals};

use self::tabs::{LeftTab, RightTab};
use super::{compass, file_dialogs, hotbar, viewport_hints, waveforms_panel};
use crate::{footprint::Footprint, theme};

/// In points.
const LEFT_WIDTH: f32 = 250.0;
const RIGHT_WIDTH: f32 = 300.0;
const WAVEFORMS_HEIGHT: f32 = 170.0;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((
        cameras::plugin,
        shortcuts::plugin,
        tabs::plugin,
        typing::plugin,
    ))
    .add_systems(
        EguiPrimaryContextPass,
        draw.run_if(any_with_component::<Workbench>),
    );
}

/// Makes this entity the editor of the workbench, which then fills the window. It brings its own
/// cameras, and they go when it does.
#[derive(Component, Debug, Clone, Copy)]
#[require(RedstoneEditor, Debugger, CustomFileDialogs)]
pub struct Workbench {
    left: LeftTab,
    right: RightTab,
    shows_left: bool,
    shows_right: bool,
    /// Until the user decides, they show if there are signals.
    shows_waveforms: Option<bool>,
}

impl Default for Workbench {
    fn default() -> Self {
        Self {
            left: LeftTab::Blocks,
            right: RightTab::Keys,
            shows_left: true,
            shows_right: true,
            shows_waveforms: None,
        }
    }
}

fn show<M, S>(world: &mut World, ui: &mut Ui, panel: S)
where
    S: IntoSystem<InMut<'static, Ui>, (), M> + 'static,
{
    if let Err(error) = world.run_system_cached_with(panel, ui) {
        debug!("a panel of the workbench has nothing to show: {error}");
    }
}

fn draw(world: &mut World, contexts: &mut SystemState<EguiContexts>) -> Result {
    let context = contexts.get_mut(world)?.ctx_mut()?.clone();
    let window = UiBuilder::new()
        .layer_id(LayerId::background())
        .max_rect(context.viewport_rect());
    let ui = &mut Ui::new(context.clone(), "workbench".into(), window);
    let viewport = dock(world, ui)?;

    let over_viewport = || UiBuilder::new().max_rect(viewport);
    show(world, &mut ui.new_child(over_viewport()), viewport_hints);
    show(world, &mut ui.new_child(over_viewport()), compass);
    show(world, &mut ui.new_child(over_viewport()), file_dialogs);

    claim_input(&mut world.resource_mut::<Footprint>(), &context, viewport);
    world.run_system_cached_with(cameras::fit_viewport, viewport * context.pixels_per_point())?;
    Ok(())
}

/// Draws the bars and the side panels, and returns the area that they leave.
fn dock(world: &mut World, ui: &mut Ui) -> Result<egui::Rect> {
    let (&state, signals) = world.query::<(&Workbench, &Signals)>().single(world)?;
    let shows_waveforms = state.shows_waveforms.unwrap_or(!signals.is_empty());
    let frame = |margin| Frame::new().fill(theme::SURFACE).inner_margin(margin);
    let (bar, side) = (
        frame(Margin::symmetric(8, 4)),
        frame(Margin::symmetric(8, 6)),
    );

    Panel::top("menus")
        .frame(bar.fill(theme::BACKGROUND))
        .show(ui, |ui| bars::menus(world, ui));
    Panel::top("tools")
        .frame(bar)
        .show(ui, |ui| bars::tools(world, ui));
    Panel::bottom("status")
        .frame(bar.fill(theme::BACKGROUND))
        .show(ui, |ui| bars::status(world, ui));
    if state.shows_left {
        Panel::left("left")
            .frame(side)
            .default_size(LEFT_WIDTH)
            .size_range(LEFT_WIDTH..=1.4 * LEFT_WIDTH)
            .show(ui, |ui| tabs::left(world, ui, state.left));
    }
    if state.shows_right {
        Panel::right("right")
            .frame(side)
            .default_size(RIGHT_WIDTH)
            .size_range(RIGHT_WIDTH..=1.4 * RIGHT_WIDTH)
            .show(ui, |ui| tabs::right(world, ui, state.right));
    }
    if shows_waveforms {
        let most = 0.6 * ui.available_height();
        Panel::bottom("waveforms")
            .frame(bar)
            .resizable(true)
            .default_size(WAVEFORMS_HEIGHT)
            .size_range(0.6 * WAVEFORMS_HEIGHT..=most)
            .show(ui, |ui| {
                ui.take_available_space();
                show(world, ui, waveforms_panel);
            });
    }
    Panel::bottom("hotbar")
        .frame(bar)
        .show(ui, |ui| show(world, ui, hotbar));
    Ok(ui.available_rect_before_wrap())
}

/// All but the viewport is ours. So is that too while a click on it would close a menu.
fn claim_input(footprint: &mut Footprint, context: &egui::Context, viewport: egui::Rect) {
    use egui::Rect;

    // The edges of panels can be dragged from a little way off.
    let free = viewport.shrink(context.global_style().interaction.resize_grab_radius_side);
    for outside in [
        Rect::everything_left_of(free.left()),
        Rect::everything_right_of(free.right()),
        Rect::everything_above(free.top()),
        Rect::everything_below(free.bottom()),
    ] {
        footprint.add(LayerId::background(), outside);
    }
    let layers = context.memory(|memory| memory.areas().visible_layer_ids());
    for layer in layers
        .into_iter()
        .filter(|it| it.order != Order::Background)
    {
        footprint.add(layer, Rect::EVERYTHING);
    }
    if egui::Popup::is_any_open(context) {
        footprint.add(LayerId::background(), Rect::EVERYTHING);
        footprint.takes_keys = true;
    }
}
