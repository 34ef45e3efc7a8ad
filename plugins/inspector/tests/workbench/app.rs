//! An app with the editor and the panels, and no renderer.

use bevy::{
    ecs::component::Mutable,
    log::LogPlugin,
    prelude::*,
    render::{RenderPlugin, settings::WgpuSettings},
    time::TimeUpdateStrategy,
    winit::WinitPlugin,
};
use bevy_tickwork_inspector::{
    egui::Ui,
    workbench::{Workbench, WorkbenchPanelsPlugin},
};
use bevy_tickwork_redstone::{
    BlockCatalog, BlockChange, BlockPos, Circuit, EditAction, EditorCamera, GAME_TICK,
    RedstonePlugin, RedstoneViewPlugin,
};
use egui_kittest::Harness;

#[derive(Deref, DerefMut)]
pub struct Bench {
    #[deref]
    pub app: App,
    pub editor: Entity,
}

impl Bench {
    /// Each update lasts one game tick.
    pub fn new() -> Self {
        let no_gpu = WgpuSettings {
            backends: None,
            ..default()
        };
        let plugins = DefaultPlugins
            .set(RenderPlugin {
                render_creation: no_gpu.into(),
                ..default()
            })
            .set(AssetPlugin {
                watch_for_changes_override: Some(false),
                ..default()
            })
            .disable::<WinitPlugin>()
            .disable::<LogPlugin>();
        let mut app = App::new();
        app.add_plugins(plugins)
            .add_plugins((RedstonePlugin::default(), RedstoneViewPlugin::default()))
            .add_plugins(WorkbenchPanelsPlugin::default())
            .insert_resource(TimeUpdateStrategy::ManualDuration(GAME_TICK));
        app.finish();
        app.cleanup();
        app.world_mut().spawn(EditorCamera::default());
        let editor = app.world_mut().spawn(Workbench::default()).id();
        app.update();
        Self { app, editor }
    }

    /// A component of the editor.
    pub fn get<C: Component>(&self) -> &C {
        self.app.world().get(self.editor).unwrap()
    }

    pub fn get_mut<C: Component<Mutability = Mutable>>(&mut self) -> Mut<'_, C> {
        self.app.world_mut().get_mut(self.editor).unwrap()
    }

    /// Triggers an action, and runs a frame.
    pub fn act(&mut self, action: impl for<'a> Event<Trigger<'a>: Default>) {
        self.app.world_mut().trigger(action);
        self.app.update();
    }

    /// Places a block, which is in Java's notation, as an edit.
    pub fn place(&mut self, pos: BlockPos, block: &str) {
        let cell = self.get_mut::<BlockCatalog>().parse(block).unwrap();
        self.act(EditAction::Apply(vec![BlockChange::cell(pos, cell)]));
    }

    /// The block in Java's notation.
    pub fn describe(&self, pos: BlockPos) -> String {
        let cell = self.get::<Circuit>().get(pos);
        self.get::<BlockCatalog>().describe(cell)
    }

    /// Shows a panel. The app does not update by itself.
    pub fn showing<M, S>(self, panel: S) -> Harness<'static, Self>
    where
        S: IntoSystem<InMut<'static, Ui>, (), M> + Copy + 'static,
    {
        let draw = move |ui: &mut Ui, bench: &mut Self| {
            bench.world_mut().run_system_cached_with(panel, ui).unwrap();
        };
        Harness::new_ui_state(draw, self)
    }
}
