//! What a checkpoint keeps of a node. Its edges and inputs follow from the blocks.

use super::nodes::Nodes;
use crate::{
    block::{Behavior, Block, BlockCell, BlockPos, Traits},
    sim::ids::NodeId,
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Record {
    pub site: Site,
    pub state: NodeState,
    /// See [`Extra::turn_offs`](super::details::Extra::turn_offs).
    pub turn_offs: (u64, u64),
}

/// The part of a record that only an edit changes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Site {
    pub pos: BlockPos,
    pub block: Block,
    pub tag: u32,
    pub traits: Option<Traits>,
}

/// The fields of a node and of its device state that change as it runs.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub(crate) struct NodeState {
    pub output: u8,
    pub previous_output: u8,
    pub samples: u8,
    pub level: u8,
    pub is_active: bool,
    pub count: u8,
}

impl Site {
    pub fn cell(self) -> BlockCell {
        BlockCell {
            tag: self.tag,
            traits: self.traits,
            ..self.block.into()
        }
    }
}

impl NodeState {
    /// Clears what no engine reads for that block. Those fields keep whatever the node began with.
    pub fn without_unused(mut self, block: Block) -> Self {
        let behavior = block.behavior();
        if !block.is_consumer() {
            self.is_active &= behavior == Behavior::Observer;
            if behavior != Behavior::Plate {
                self.level = 0;
            } else if self.output == 0 {
                self.count = 0;
            }
        }
        if behavior != Behavior::Repeater {
            self.samples = 0;
        }
        self
    }

    pub fn to_bits(self) -> u64 {
        u64::from_le_bytes([
            self.output,
            self.previous_output,
            self.samples,
            self.level,
            self.is_active.into(),
            self.count,
            0,
            0,
        ])
    }
}

impl Nodes {
    /// `None` if the slot is vacant.
    #[inline]
    pub(super) fn record(&self, id: NodeId) -> Option<Record> {
        let (node, details) = (&self[id], self.details(id));
        (details.block != Block::Air).then(|| Record {
            site: Site {
                pos: details.pos,
                block: details.block,
                tag: details.tag,
                traits: details.traits,
            },
            state: NodeState {
                output: node.output(),
                previous_output: node.previous_output,
                samples: node.samples,
                level: details.device.level,
                is_active: details.device.is_active,
                count: details.device.count,
            },
            turn_offs: details.turn_offs(),
        })
    }

    /// Gives a node its state back. The targets of its edges are not told.
    pub(super) fn write_record(&mut self, id: NodeId, record: &Record) {
        let (node, details) = self.with_details_mut(id);
        let state = record.state;
        if (node.output() > 0) != (state.output > 0) {
            node.next_tick ^= node.next_tick_flip;
        }
        node.set_output(state.output);
        node.previous_output = state.previous_output;
        node.samples = state.samples;
        details.device.level = state.level;
        details.device.is_active = state.is_active;
        details.device.count = state.count;
        details.set_turn_offs(record.turn_offs);
        node.takes_slow_path |= details.need_slow_path();
    }
}
