//! What a node is told, or tells, as it passes between the graph and Java's plain engine.

use super::{
    Island,
    tick_queue::{Priority, ScheduledTick},
};
use crate::{
    block::{Behavior, Block, BlockState},
    sim::{
        ids::NodeId,
        java_delays::{GATE_DELAY, LAMP_OFF_DELAY},
        memory::{Memories, Occupancy, TurnOffs},
    },
};

impl Island {
    /// Adds what the node remembers to `memories`.
    pub fn recall(&self, id: NodeId, memories: &mut Memories) {
        let details = self.nodes.details(id);
        let (latest, history) = details.turn_offs();
        if history != 0 {
            memories
                .turn_offs
                .insert(details.pos, TurnOffs { latest, history });
        }
        if self.nodes.behavior(id) == Behavior::Plate && self.nodes[id].output() > 0 {
            let (level, phase) = (details.device.level, details.device.count);
            memories
                .plates
                .insert(details.pos, Occupancy { level, phase });
        }
    }

    /// Undoes [`recall`](Self::recall).
    pub fn remind(&mut self, id: NodeId, memories: &Memories) {
        let details = self.nodes.details_mut(id);
        match details.block.behavior() {
            Behavior::Torch => {
                let turn_offs = memories.turn_offs.get(&details.pos);
                details.set_turn_offs(turn_offs.map_or((0, 0), |it| (it.latest, it.history)));
            }
            Behavior::Plate => {
                if let Some(&Occupancy { level, phase }) = memories.plates.get(&details.pos) {
                    (details.device.level, details.device.count) = (level, phase);
                }
            }
            _ => {}
        }
        self.changes.mark(id);
    }

    /// For how many game ticks a tick of Java's waits in all.
    pub fn whole_delay(&self, tick: ScheduledTick) -> u8 {
        let details = self.nodes.details(tick.node);
        match details.block {
            _ if tick.priority == Priority::Timer => details.timer_length(),
            Block::Repeater { delay, .. } => 2 * delay,
            Block::Lamp => LAMP_OFF_DELAY,
            _ => GATE_DELAY,
        }
    }

    /// Schedules what is left of a tick that waits for that `delay` in all.
    pub fn resume_tick(&mut self, id: NodeId, ticks_left: u8, delay: u8, priority: Priority) {
        let details = self.nodes.details_mut(id);
        if details.block == Block::Target {
            details.device.count = delay;
        }
        self.restore_tick(id, ticks_left.into(), priority);
    }

    pub fn set_consumer_state(&mut self, id: NodeId, state: BlockState) {
        let device = &mut self.nodes.details_mut(id).device;
        (device.level, device.is_active) = (state.power, state.active);
        self.changes.mark(id);
    }
}
