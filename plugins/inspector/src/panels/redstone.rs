//! The redstone panel: a dimension's clock, graph and queues, its picked block, and an oscilloscope.

mod picked;
mod scope;

use std::time::Duration;

use bevy::{ecs::query::QueryData, prelude::*};
use bevy_egui::egui::{Button, ComboBox, DragValue, Ui};
use bevy_tickwork_redstone::{
    BlockCatalog, BlockPos, Circuit, CircuitView, RedstoneClock, RedstonePace, RedstonePlugin,
    Rules,
};

use self::scope::Scope;
use super::chosen::{self, Chosen};
use crate::InspectorAppExt;

/// Half a frame at 60 Hz.
const FLAT_OUT: RedstonePace = RedstonePace::FlatOut(Duration::from_millis(8));

pub(super) fn plugin(app: &mut App) {
    if !app.is_plugin_added::<RedstonePlugin>() {
        return;
    }
    app.add_plugins((chosen::plugin::<Circuit>, scope::plugin))
        .add_inspector_panel("Redstone", panel);
}

#[derive(QueryData)]
#[query_data(mutable)]
struct Dimension {
    entity: Entity,
    name: NameOrEntity,
    circuit: &'static mut Circuit,
    clock: &'static mut RedstoneClock,
    catalog: Option<&'static BlockCatalog>,
    view: Option<&'static mut CircuitView>,
    visibility: Option<&'static InheritedVisibility>,
}

fn panel(
    InMut(ui): InMut<Ui>,
    mut dimensions: Query<Dimension>,
    mut scope: ResMut<Scope>,
    mut chosen: ResMut<Chosen<Circuit>>,
    // For a dimension that has no view to keep it in.
    mut own_pick: Local<Option<BlockPos>>,
) {
    let shown = choose_dimension(ui, &dimensions, &mut chosen);
    let Some(mut dimension) = shown.and_then(|entity| dimensions.get_mut(entity).ok()) else {
        ui.weak("No entity has a circuit.");
        return;
    };
    show_clock(ui, &mut dimension.clock);
    show_graph(ui, &dimension.circuit, &dimension.clock);

    ui.separator();
    let empty = BlockCatalog::default();
    let catalog = dimension.catalog.unwrap_or(&empty);
    let mut picked = dimension
        .view
        .as_ref()
        .map_or(*own_pick, |view| view.selected);
    picked::show(ui, &dimension.circuit, catalog, &mut picked);

    ui.separator();
    scope.show(ui, dimension.entity, &mut dimension.circuit, &mut picked);
    match &mut dimension.view {
        Some(view) if view.selected != picked => view.selected = picked,
        Some(_) => {}
        None => *own_pick = picked,
    }
}

/// The one that the user chose, or else the one that is on screen, or else the largest.
fn choose_dimension(
    ui: &mut Ui,
    dimensions: &Query<Dimension>,
    chosen: &mut Option<Entity>,
) -> Option<Entity> {
    let shown = dimensions.iter().max_by_key(|dimension| {
        let is_chosen = Some(dimension.entity) == *chosen;
        let is_on_screen = dimension.visibility.is_some_and(|visible| visible.get());
        (is_chosen, is_on_screen, dimension.circuit.len())
    })?;
    ui.horizontal(|ui| {
        let choice = ComboBox::from_id_salt("dimension").selected_text(shown.name.to_string());
        choice.show_ui(ui, |ui| {
            for dimension in dimensions {
                ui.selectable_value(chosen, Some(dimension.entity), dimension.name.to_string());
            }
        });
        let (rules, now) = (shown.circuit.rules(), shown.circuit.now());
        ui.weak(format!("{rules:?} rules, tick {now}"));
    });
    Some(shown.entity)
}

fn show_clock(ui: &mut Ui, clock: &mut Mut<RedstoneClock>) {
    ui.horizontal(|ui| {
        let hold = ui.add(Button::new("Hold").selected(clock.is_paused()));
        if hold.on_hover_text("Pause this dimension alone").clicked() {
            if clock.is_paused() {
                clock.resume();
            } else {
                clock.pause();
            }
        }
        if ui
            .button("Tick")
            .on_hover_text("Run one game tick")
            .clicked()
        {
            clock.pause();
            clock.step(1);
        }
        let is_flat_out = matches!(clock.pace(), RedstonePace::FlatOut(_));
        if ui
            .add(Button::new("Flat out").selected(is_flat_out))
            .clicked()
        {
            clock.set_pace(if is_flat_out { default() } else { FLAT_OUT });
        }
        if let RedstonePace::Scaled(mut speed) = clock.pace() {
            let step = 0.02 * speed.max(0.5);
            let field = DragValue::new(&mut speed).speed(step).suffix("× speed");
            if ui.add(field).changed() {
                clock.set_pace(RedstonePace::Scaled(speed));
            }
        }
    });
}

fn show_graph(ui: &mut Ui, circuit: &Circuit, clock: &RedstoneClock) {
    let stats = circuit.stats();
    ui.label(format!(
        "Blocks {}   Nodes {}   Edges {}   Islands {}",
        stats.blocks, stats.nodes, stats.edges, stats.islands
    ));
    if circuit.rules() == Rules::Java {
        ui.label(format!("On the plain engine {}", stats.plain_blocks))
            .on_hover_text(
                "Blocks near pistons, hoppers and the like, which the graph does not run",
            );
    }
    if circuit.is_settled() {
        ui.weak("Settled");
    } else if let RedstonePace::FlatOut(_) = clock.pace() {
        ui.weak(format!("{} ticks a frame", clock.ticks_last_frame()));
    } else {
        ui.weak("Unsettled");
    }

    let rows = [
        ("Waiting", stats.pending),
        ("Last taken", stats.last_applied),
    ];
    ui.columns_const(|[queue, additions, removals, updates]| {
        queue.weak("Queue");
        additions.weak("Add");
        removals.weak("Remove");
        updates.weak("Update");
        for (name, counts) in rows {
            queue.label(name);
            additions.label(counts.additions.to_string());
            removals.label(counts.removals.to_string());
            updates.label(counts.updates.to_string());
        }
    });
}

#[cfg(test)]
mod tests {
    use bevy_tickwork_core::Snapshot;
    use bevy_tickwork_redstone::{Block, Facing, ItemStack, Scenario};
    use egui_kittest::{Harness, kittest::Queryable};

    use super::*;

    const LEVER: BlockPos = BlockPos::new(0, 0, 0);
    const LAMP: BlockPos = BlockPos::new(4, 0, 0);

    /// A lever, three dust and a lamp, with the lamp picked.
    fn harness() -> (Harness<'static, App>, Entity) {
        let line = "rules java
            place 0,0,0 lever[face=floor]
            place 1,0,0 redstone_wire
            place 2,0,0 redstone_wire
            place 3,0,0 redstone_wire
            place 4,0,0 redstone_lamp
            tick 2";
        let report = Scenario::parse(line, "").unwrap().run().unwrap();
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, RedstonePlugin::default(), plugin));
        app.world_mut().resource_mut::<Time<Virtual>>().pause();
        let mut view = CircuitView::default();
        view.selected = Some(LAMP);
        let dimension = app.world_mut().spawn((report.into_circuit(), view)).id();
        let draw = |ui: &mut Ui, app: &mut App| {
            app.update();
            app.world_mut().run_system_cached_with(panel, ui).unwrap();
        };
        (Harness::new_ui_state(draw, app), dimension)
    }

    fn click(harness: &mut Harness<App>, label: &str) {
        harness.get_by_label(label).click();
        harness.run_steps(3);
    }

    #[test]
    fn a_source_is_listed_with_its_loss_and_can_be_picked() {
        let (mut harness, dimension) = harness();
        harness.get_by_label_contains("Blocks 5 ");
        harness.get_by_label("On the plain engine 0");
        harness.get_by_label_contains("Consumer");
        click(&mut harness, "lever at 0,0,0, loss 2");
        let view = harness.state().world().get::<CircuitView>(dimension);
        assert_eq!(view.unwrap().selected, Some(LEVER));
        harness.get_by_label_contains("Producer");
        harness.get_by_label("redstone_lamp at 4,0,0, loss 2");
    }

    #[test]
    fn the_stacks_of_a_picked_container_are_listed() {
        let (mut harness, dimension) = harness();
        let world = harness.state_mut().world_mut();
        let mut circuit = world.get_mut::<Circuit>(dimension).unwrap();
        circuit.set(
            LAMP,
            Block::Hopper {
                output: Facing::Down,
            },
        );
        circuit.set_slot(LAMP, 3, ItemStack::new("egg", 12));
        harness.run_steps(2);
        harness.get_by_label("Stacks: 1 in 5 slots");
        harness.get_by_label("3: egg*12");
    }

    fn flip_and_run(harness: &mut Harness<App>, dimension: Entity, ticks: u32) {
        let world = harness.state_mut().world_mut();
        world
            .get_mut::<Circuit>(dimension)
            .unwrap()
            .use_block(LEVER);
        for _ in 0..ticks {
            click(harness, "Tick");
        }
    }

    fn trace(harness: &Harness<App>) -> Vec<(u64, u8)> {
        let scope = harness.state().world().resource::<Scope>();
        scope.probes[0].levels.past().copied().collect()
    }

    #[test]
    fn a_trace_ends_at_the_restored_tick_and_goes_on_from_there() {
        let (mut harness, dimension) = harness();
        let capture = |it: &mut Harness<App>| Snapshot::capture(it.state_mut().world_mut());
        let unprobed = capture(&mut harness).unwrap();
        click(&mut harness, "Probe picked block");
        flip_and_run(&mut harness, dimension, 3);
        let lit = capture(&mut harness).unwrap();
        flip_and_run(&mut harness, dimension, 6);
        let dark = capture(&mut harness).unwrap();

        let whole = [(2, 0), (3, 15), (9, 0)];
        for (snapshot, changes) in [(lit, 2), (dark, 3), (unprobed, 1)] {
            snapshot.restore(harness.state_mut().world_mut()).unwrap();
            harness.run_steps(2);
            assert_eq!(trace(&harness), whole[..changes]);
        }
        click(&mut harness, "Tick");
        flip_and_run(&mut harness, dimension, 9);
        assert_eq!(trace(&harness), [(2, 0), (4, 15)]);
    }

    #[test]
    fn a_probe_records_each_change_at_its_tick() {
        let (mut harness, dimension) = harness();
        click(&mut harness, "Probe picked block");
        for ticks in [3, 6] {
            flip_and_run(&mut harness, dimension, ticks);
        }
        assert_eq!(trace(&harness), [(2, 0), (3, 15), (9, 0)]);

        click(&mut harness, "×");
        assert!(
            harness
                .state()
                .world()
                .resource::<Scope>()
                .probes
                .is_empty()
        );
    }
}
