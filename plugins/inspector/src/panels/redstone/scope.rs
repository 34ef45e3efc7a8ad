//! An oscilloscope: the level of probed blocks, tick by tick.

use std::collections::VecDeque;

use bevy::prelude::*;
use bevy_egui::egui::{self, Button, Color32, DragValue, Sense, Stroke, Ui, pos2, remap};
use bevy_tickwork_redstone::{
    Block, BlockClass, BlockPos, BlockState, Circuit, MAX_POWER, PowerChanged,
};

const TRACE: Color32 = Color32::from_rgb(0xef, 0x64, 0x61);
const LANE_HEIGHT: f32 = 22.0;
const LABEL_WIDTH: f32 = 74.0;

/// In game ticks.
const MAX_SPAN: u64 = 2_000;

pub(super) fn plugin(app: &mut App) {
    app.insert_resource(Scope {
        probes: Vec::new(),
        span: 80,
    })
    .add_observer(record)
    .add_observer(forget_replaced_circuit);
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
    /// Oldest first, and never empty.
    pub changes: VecDeque<Change>,
}

/// A level, and the game tick from which it held.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Change {
    pub tick: u64,
    pub level: u8,
}

/// A consumer shows whether it is lit or open, which need not follow its power.
fn level(block: Block, state: BlockState) -> u8 {
    match block.class() {
        Some(BlockClass::Consumer) => u8::from(state.active) * MAX_POWER,
        _ => state.power,
    }
}

fn record(change: On<PowerChanged>, mut scope: ResMut<Scope>, circuits: Query<&Circuit>) {
    let Ok(circuit) = circuits.get(change.dimension) else {
        return;
    };
    let level = level(circuit.block(change.pos), change.new);
    for probe in &mut scope.probes {
        if probe.dimension == change.dimension && probe.pos == change.pos {
            probe.record(change.tick, level);
        }
    }
}

fn forget_replaced_circuit(gone: On<Discard, Circuit>, mut scope: ResMut<Scope>) {
    scope.probes.retain(|probe| probe.dimension != gone.entity);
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
            .filter_map(|probe| probe.changes.back())
            .map(|change| change.tick)
            .max();
        let end = last_change.map_or(0, |tick| circuit.now().min(tick + self.span / 4));

        ui.horizontal(|ui| {
            ui.strong("Scope");
            let button = ui.add_enabled(unprobed.is_some(), Button::new("Probe picked block"));
            if let Some(pos) = unprobed.filter(|_| button.clicked()) {
                circuit.watch(pos);
                let first = Change {
                    tick: circuit.now(),
                    level: level(circuit.block(pos), circuit.get(pos).state),
                };
                self.probes.push(Probe {
                    dimension,
                    pos,
                    changes: VecDeque::from([first]),
                });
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
    fn record(&mut self, tick: u64, level: u8) {
        if self.changes.back().is_some_and(|last| last.level == level) {
            return;
        }
        if self.changes.len() as u64 > MAX_SPAN {
            self.changes.pop_front();
        }
        self.changes.push_back(Change { tick, level });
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
            let ends = self
                .changes
                .iter()
                .skip(1)
                .map(|next| next.tick)
                .chain([end]);
            let steps = self
                .changes
                .iter()
                .zip(ends)
                .filter(|&(_, until)| until + span > end)
                .flat_map(|(&Change { tick, level }, until)| {
                    [point(tick, level), point(until, level)]
                });
            painter.line(steps.collect(), Stroke::new(1.5, TRACE));

            if let Some(pointer) = response.hover_pos() {
                let age = remap(pointer.x, area.x_range(), span as f32..=0.0);
                let tick = end.saturating_sub(age.ceil() as u64);
                if let Some(change) = self.changes.iter().rfind(|change| change.tick <= tick) {
                    let (level, from) = (change.level, change.tick);
                    let reading = format!("Tick {tick}: level {level}, since tick {from}");
                    response.on_hover_text_at_pointer(reading);
                }
            }
            is_removed
        });
        row.inner
    }
}
