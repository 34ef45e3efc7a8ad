//! The one window that holds the clock, the timeline and the panels.

use bevy::{ecs::system::SystemState, prelude::*};
use bevy_egui::{
    EguiContexts, EguiPrimaryContextPass,
    egui::{self, ScrollArea, Ui},
};

use crate::{InspectorPanels, clock_controls, footprint::Footprint, theme, timeline_controls};

const FLOATING_SIZE: egui::Vec2 = egui::vec2(364.0, 560.0);
const FLOATING_MARGIN: f32 = 12.0;

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Inspector>()
        .register_type::<Inspector>()
        .add_systems(Update, toggle_by_key)
        .add_systems(
            EguiPrimaryContextPass,
            draw_window.run_if(|inspector: Res<Inspector>| inspector.visible),
        );
}

/// The state of the inspector's window.
#[derive(Resource, Reflect, Debug, Clone)]
#[reflect(Resource, Default)]
pub struct Inspector {
    /// Whether the window is shown. It is at first.
    pub visible: bool,
    /// The key that shows and hides it; F12 by default.
    pub toggle_key: Option<KeyCode>,
    /// A rectangle to pin the window to, in logical pixels. By default it floats.
    pub dock: Option<Rect>,
    selected: String,
}

impl Default for Inspector {
    fn default() -> Self {
        Self {
            visible: true,
            toggle_key: Some(KeyCode::F12),
            dock: None,
            selected: String::new(),
        }
    }
}

impl Inspector {
    /// Brings the panel called `title` to the front.
    pub fn select(&mut self, title: &str) {
        title.clone_into(&mut self.selected);
    }
}

fn toggle_by_key(keys: Res<ButtonInput<KeyCode>>, mut inspector: ResMut<Inspector>) {
    if inspector
        .toggle_key
        .is_some_and(|key| keys.just_pressed(key))
    {
        inspector.visible = !inspector.visible;
    }
}

fn draw_window(world: &mut World, contexts: &mut SystemState<EguiContexts>) -> Result {
    let context = contexts.get_mut(world)?.ctx_mut()?.clone();
    let window = match world.resource::<Inspector>().dock {
        Some(dock) => docked_window(&context, dock),
        None => floating_window(&context),
    };
    let window = window.fade_in(false);
    let Some(shown) = window.show(&context, |ui| draw_contents(world, ui)) else {
        return Ok(());
    };
    let mut footprint = world.resource_mut::<Footprint>();
    footprint.add(shown.response.layer_id, egui::Rect::EVERYTHING);
    footprint.pass_on_tab(&context);
    shown.inner.transpose()?;
    Ok(())
}

fn docked_window(context: &egui::Context, dock: Rect) -> egui::Window<'static> {
    let [min, max] = [dock.min, dock.max]
        .map(|corner| egui::Pos2::from(corner.to_array()) / context.zoom_factor());
    egui::Window::new("Docked inspector")
        .title_bar(false)
        .frame(theme::frame())
        .fixed_rect(egui::Rect::from_min_max(min, max))
}

fn floating_window(context: &egui::Context) -> egui::Window<'static> {
    let inset = egui::vec2(-FLOATING_SIZE.x - FLOATING_MARGIN, FLOATING_MARGIN);
    egui::Window::new("Inspector")
        // The app may have a window with the same title.
        .id(egui::Id::new(module_path!()))
        .frame(theme::frame().corner_radius(6))
        .default_size(FLOATING_SIZE)
        .default_pos(context.content_rect().right_top() + inset)
}

fn draw_contents(world: &mut World, ui: &mut Ui) -> Result {
    theme::apply(ui);
    world.run_system_cached_with(clock_controls, ui)?;
    world.run_system_cached_with(timeline_controls, ui)?;
    ui.separator();
    if let Some(title) = choose_panel(world, ui) {
        ui.separator();
        ScrollArea::vertical()
            .id_salt(title)
            .auto_shrink(false)
            .show(ui, |ui| InspectorPanels::show(world, title, ui));
    }
    Ok(())
}

fn choose_panel(world: &mut World, ui: &mut Ui) -> Option<&'static str> {
    let titles: Vec<_> = world.resource::<InspectorPanels>().titles().collect();
    let mut inspector = world.resource_mut::<Inspector>();
    let selected = titles.iter().find(|&&title| title == inspector.selected);
    let mut shown = *selected.or(titles.first())?;
    ui.horizontal_wrapped(|ui| {
        for title in titles {
            if ui.selectable_value(&mut shown, title, title).clicked() {
                inspector.select(title);
            }
        }
    });
    Some(shown)
}
