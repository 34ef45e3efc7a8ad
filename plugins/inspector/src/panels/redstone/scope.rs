//! An oscilloscope: the level of probed blocks, tick by tick.

use bevy::{ecs::entity_disabling::Disabled, prelude::*};
use bevy_egui::egui::{self, Button, DragValue, Sense, Stroke, Ui, pos2, remap};
use bevy_tickwork_core::{GameLoaded, GameRestored, GameTick, TickEnded, Timeline, present_entity};
use bevy_tickwork_redstone::{
    Block, BlockClass, BlockPos, BlockState, Circuit, MAX_POWER, PowerChanged,
};

use crate::{panels::tick_log::TickLog, theme};

const LANE_HEIGHT: f32 = 22.0;
const LABEL_WIDTH: f32 = 74.0;

/// In game ticks.
const MAX_SPAN: u64 = 2_000;

pub(super) fn plugin(app: &mut App) {
    app.insert_resource(Scope {
        probes: Vec::new(),
        span: 80,
    })
    .add_systems(TickEnded, go_on)
    .add_observer(record)
    .add_observer(forget_replaced_circuit)
    .add_observer(follow_restore)
    .add_observer(forget_traces);
}

#[derive(Resource)]
pub(super) struct Scope {
    pub probes: Vec<Probe>,
    /// How many game ticks are shown.
    span: u64,
}

pub(super) struct Probe {
    dimension: Entity,
    pos: BlockPos,
    /// Each level, by the game tick from which it held.
    pub levels: TickLog<u8>,
}

/// A consumer shows whether it is lit or open, which need not follow its power.
fn level(block: Block, state: BlockState) -> u8 {
    match block.class() {
        Some(BlockClass::Consumer) => u8::from(state.active) * MAX_POWER,
        _ => state.power,
    }
}

fn level_at(circuit: &Circuit, pos: BlockPos) -> u8 {
    level(circuit.block(pos), circuit.get(pos).state)
}

fn record(
    change: On<PowerChanged>,
    mut scope: ResMut<Scope>,
    circuits: Query<&Circuit>,
    tick: Res<GameTick>,
    timeline: Option<Res<Timeline>>,
) {
    let circuit = circuits.get(change.dimension).ok();
    let Some(circuit) = circuit.filter(|_| !tick.is_restoring()) else {
        return;
    };
    let level = level(circuit.block(change.pos), change.new);
    for probe in &mut scope.probes {
        if probe.dimension == change.dimension && probe.pos == change.pos {
            probe.record(change.tick, level, timeline.as_deref());
        }
    }
}

fn forget_replaced_circuit(
    gone: On<Discard, Circuit>,
    mut scope: ResMut<Scope>,
    tick: Res<GameTick>,
) {
    if !tick.is_restoring() {
        scope.probes.retain(|probe| probe.dimension != gone.entity);
    }
}

/// Probes are the user's and not the game's, so they stay at a tick before they were placed.
fn follow_restore(_: On<GameRestored>, mut commands: Commands) {
    commands.queue(|world: &mut World| {
        world.resource_scope(|world, mut scope: Mut<Scope>| {
            for probe in &mut scope.probes {
                probe.dimension = present_entity(world, probe.dimension);
                if let Some(mut circuit) = world.get_mut::<Circuit>(probe.dimension) {
                    circuit.watch(probe.pos);
                    probe.seek(&circuit);
                }
            }
        });
    });
}

/// A save is another game, so the traces begin anew.
fn forget_traces(_: On<GameLoaded>, mut scope: ResMut<Scope>) {
    for probe in &mut scope.probes {
        probe.levels = default();
    }
}

/// After a seek, the traces go on from the tick that it led to.
fn go_on(
    mut scope: ResMut<Scope>,
    circuits: Query<&Circuit, Allow<Disabled>>,
    timeline: Option<Res<Timeline>>,
) {
    scope.probes.retain_mut(|probe| {
        let Ok(circuit) = circuits.get(probe.dimension) else {
            return false;
        };
        probe.levels.drop_future();
        if probe.levels.past().len() == 0 {
            let level = level_at(circuit, probe.pos);
            probe.record(circuit.now(), level, timeline.as_deref());
        }
        true
    });
}

impl Scope {
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        dimension: Entity,
        circuit: &mut Mut<Circuit>,
        picked: &mut Option<BlockPos>,
    ) {
        let here = || {
            self.probes
                .iter()
                .filter(|probe| probe.dimension == dimension)
        };
        let unprobed = picked.filter(|&pos| here().all(|probe| probe.pos != pos));
        // The picture stops soon after the last change, so that there is time to read it.
        let last_change = here()
            .filter_map(|probe| probe.levels.past().next_back())
            .map(|&(tick, _)| tick)
            .max();
        let end = last_change.map_or(0, |tick| circuit.now().min(tick + self.span / 4));

        ui.horizontal(|ui| {
            ui.strong("Scope");
            let button = ui.add_enabled(unprobed.is_some(), Button::new("Probe picked block"));
            if let Some(pos) = unprobed.filter(|_| button.clicked()) {
                circuit.watch(pos);
                let mut probe = Probe {
                    dimension,
                    pos,
                    levels: default(),
                };
                probe.record(circuit.now(), level_at(circuit, pos), None);
                self.probes.push(probe);
            }
            ui.add(
                DragValue::new(&mut self.span)
                    .range(10..=MAX_SPAN)
                    .suffix(" ticks"),
            );
        });
        self.probes.retain(|probe| {
            let is_removed =
                probe.dimension == dimension && probe.show_lane(ui, end, self.span, picked);
            if is_removed {
                circuit.unwatch(probe.pos);
            }
            !is_removed
        });
    }
}

impl Probe {
    fn seek(&mut self, circuit: &Circuit) {
        self.levels.seek(circuit.now());
        // A game tick spans several of the app's, so its change may be yet to come.
        let last = self.levels.past().next_back();
        if last.is_some_and(|&(_, level)| level != level_at(circuit, self.pos)) {
            self.levels.seek(circuit.now().saturating_sub(1));
        }
    }

    fn record(&mut self, tick: u64, level: u8, timeline: Option<&Timeline>) {
        let last = self.levels.past().next_back();
        if last.is_none_or(|&(_, last)| last != level) {
            self.levels
                .push(tick, level, MAX_SPAN as usize + 1, timeline);
        }
    }

    /// Draws the `span` ticks up to `end`, and returns whether the user removed the probe.
    fn show_lane(&self, ui: &mut Ui, end: u64, span: u64, picked: &mut Option<BlockPos>) -> bool {
        let row = ui.horizontal(|ui| {
            let is_removed = ui.small_button("×").on_hover_text("Remove").clicked();
            let name = Button::selectable(*picked == Some(self.pos), self.pos.to_string());
            if ui
                .add_sized([LABEL_WIDTH, LANE_HEIGHT], name.truncate())
                .clicked()
            {
                *picked = Some(self.pos);
            }

            let size = egui::vec2(ui.available_width(), LANE_HEIGHT);
            let (response, painter) = ui.allocate_painter(size, Sense::hover());
            painter.rect_filled(response.rect, 2, ui.visuals().extreme_bg_color);
            let area = response.rect.shrink(2.0);
            let point = |tick: u64, level: u8| {
                let age = end.saturating_sub(tick).min(span) as f32 / span as f32;
                let height = f32::from(level) / f32::from(MAX_POWER);
                pos2(
                    area.right() - age * area.width(),
                    area.bottom() - height * area.height(),
                )
            };
            let newest_first = self.levels.past().rev();
            let ends = newest_first.clone().map(|&(tick, _)| tick);
            let steps = newest_first
                .zip([end].into_iter().chain(ends))
                .take_while(|&(_, until)| until + span > end)
                .flat_map(|(&(tick, level), until)| [point(until, level), point(tick, level)]);
            painter.line(steps.collect(), Stroke::new(1.5, theme::RED));

            if let Some(pointer) = response.hover_pos() {
                let age = remap(pointer.x, area.x_range(), span as f32..=0.0);
                let tick = end.saturating_sub(age.ceil() as u64);
                if let Some((from, level)) = self.levels.past().rfind(|&&(from, _)| from <= tick) {
                    let reading = format!("Tick {tick}: level {level}, since tick {from}");
                    response.on_hover_text_at_pointer(reading);
                }
            }
            is_removed
        });
        row.inner
    }
}
