//! How an app adds a panel of its own, and shows any panel. Ours are listed in `panels.rs`.

use bevy::{ecs::system::SystemId, prelude::*};
use bevy_egui::egui::Ui;

use crate::footprint::Footprint;

/// Adds panels to the inspector.
pub trait InspectorAppExt {
    /// Adds a panel called `title`, replacing one of that name. It runs only while it is shown,
    /// and egui may run it twice in a frame.
    ///
    /// ```
    /// # use bevy::prelude::*;
    /// # use bevy_tickwork_inspector::{egui, prelude::*};
    /// #[derive(Resource)]
    /// struct Gold(u32);
    ///
    /// fn gold_panel(InMut(ui): InMut<egui::Ui>, mut gold: ResMut<Gold>) {
    ///     ui.add(egui::Slider::new(&mut gold.0, 0..=999).text("gold"));
    /// }
    ///
    /// App::new().add_inspector_panel("Gold", gold_panel);
    /// ```
    fn add_inspector_panel<M>(
        &mut self,
        title: &'static str,
        panel: impl IntoSystem<InMut<'static, Ui>, (), M> + 'static,
    ) -> &mut Self;
}

impl InspectorAppExt for App {
    fn add_inspector_panel<M>(
        &mut self,
        title: &'static str,
        panel: impl IntoSystem<InMut<'static, Ui>, (), M> + 'static,
    ) -> &mut Self {
        let system = self.world_mut().register_system(panel);
        let mut panels = self.world_mut().get_resource_or_init::<InspectorPanels>();
        panels.0.retain(|panel| panel.title != title);
        panels.0.push(Panel { title, system });
        self
    }
}

/// Every panel that has been added, for showing in an egui layout of your own.
#[derive(Resource, Debug, Default)]
pub struct InspectorPanels(Vec<Panel>);

#[derive(Debug)]
struct Panel {
    title: &'static str,
    system: SystemId<InMut<'static, Ui>>,
}

impl InspectorPanels {
    /// The panels' titles, in the order that they were added.
    pub fn titles(&self) -> impl Iterator<Item = &'static str> + '_ {
        self.0.iter().map(|panel| panel.title)
    }

    /// Draws the panel called `title` into `ui`, or the reason why it cannot be drawn.
    pub fn show(world: &mut World, title: &str, ui: &mut Ui) {
        let panel = world
            .get_resource::<Self>()
            .and_then(|panels| panels.0.iter().find(|panel| panel.title == title));
        let Some(system) = panel.map(|panel| panel.system) else {
            ui.weak(format!("There is no panel called {title}."));
            return;
        };
        let shown = ui.push_id(title, |ui| {
            if let Err(error) = world.run_system_with(system, ui) {
                ui.weak(format!("{title} has nothing to show: {error}"));
            }
        });
        if let Some(mut footprint) = world.get_resource_mut::<Footprint>() {
            footprint.add(ui.layer_id(), shown.response.rect.intersect(ui.clip_rect()));
        }
    }
}
