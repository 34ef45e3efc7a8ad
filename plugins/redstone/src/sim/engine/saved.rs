//! What an island remembers beyond its blocks and their states.

use serde::{Deserialize, Serialize};

use super::{Island, Priority, agenda::HORIZON, bedrock::COOLED, device::full_if};
use crate::{Block, BlockPos, MAX_POWER, Rules};

/// No timer runs for longer.
const LONGEST_TIMER: u64 = 160;

#[derive(Serialize, Deserialize, Debug, Clone, PartialEq, Eq)]
pub(crate) struct SavedIsland {
    pub nodes: Vec<SavedNode>,
    /// Position, delay and priority. Those that share the last two are in running order.
    pub ticks: Vec<(BlockPos, u64, Priority)>,
}

/// Fields that are 0 are left out of the file.
#[derive(Serialize, Deserialize, Debug, Default, Clone, PartialEq, Eq)]
#[serde(default)]
pub(crate) struct SavedNode {
    pub pos: BlockPos,
    #[serde(skip_serializing_if = "is_default")]
    output: u8,
    #[serde(skip_serializing_if = "is_default")]
    shown: u8,
    #[serde(skip_serializing_if = "is_default")]
    samples: u8,
    #[serde(skip_serializing_if = "is_default")]
    level: u8,
    #[serde(skip_serializing_if = "is_default")]
    count: u8,
    #[serde(skip_serializing_if = "is_default")]
    turn_offs: (u64, u64),
    #[serde(skip_serializing_if = "is_default")]
    due: bool,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl Island {
    pub fn save(&self) -> SavedIsland {
        let mut nodes = Vec::from_iter(self.members().map(|(index, pos)| {
            let (node, part) = (&self.nodes[index as usize], &self.parts[index as usize]);
            SavedNode {
                pos,
                output: node.output(),
                shown: self.shown_output(index),
                samples: if node.repeater_mask == 0 {
                    0
                } else {
                    node.samples
                },
                level: part.memory.level,
                count: part.memory.count,
                turn_offs: part.extra.as_ref().map_or((0, 0), |it| it.turn_offs),
                due: node.is_due || self.shown_output(index) != node.output(),
            }
        }));
        nodes.sort_unstable_by_key(|node| node.pos);
        let ticks = (self.agenda.entries(self.now).into_iter())
            .map(|(index, delay, priority)| (&self.parts[index as usize], delay, priority))
            .filter(|(part, ..)| part.block != Block::Air)
            .map(|(part, delay, priority)| (part.pos, delay, priority))
            .collect();
        SavedIsland { nodes, ticks }
    }

    /// Gives a node that has no edges yet its memory back, within the ranges that are possible.
    pub fn restore_node(&mut self, index: u32, saved: &SavedNode) {
        let (node, part) = (
            &mut self.nodes[index as usize],
            &mut self.parts[index as usize],
        );
        let is_bedrock = self.rules == Rules::Bedrock;
        // The output of anything else is in its block's state.
        match part.block {
            Block::Observer { .. } if is_bedrock => node.set_output(full_if(saved.output > 0)),
            Block::Dust | Block::DustDot => node.set_output(saved.output.min(MAX_POWER)),
            _ => {}
        }
        node.previous = saved.shown.min(MAX_POWER);
        node.samples = saved.samples;
        part.memory.level = saved.level.min(MAX_POWER);
        part.memory.count = match part.block {
            Block::Plate(_) => saved.count,
            Block::Torch { .. } | Block::Lamp if is_bedrock => saved.count.min(COOLED),
            _ => 0,
        };
        if !is_default(&saved.turn_offs) {
            part.extra.get_or_insert_default().turn_offs = saved.turn_offs;
        }
        if saved.due {
            self.mark_due(index);
        }
    }

    pub fn restore_tick(&mut self, index: u32, delay: u64, priority: Priority) {
        let block = self.parts[index as usize].block;
        let longest = match (self.rules, priority, block) {
            (Rules::Java, Priority::Timer, _)
            | (_, Priority::Timer, Block::Button { .. } | Block::Target | Block::Plate(_)) => {
                LONGEST_TIMER
            }
            (Rules::Java, ..) | (_, Priority::Normal, Block::Observer { .. }) => HORIZON.into(),
            // Bedrock's rules schedule nothing else, and would never take it off the agenda.
            (Rules::Bedrock, ..) => return,
        };
        self.schedule(index, delay.clamp(1, longest), priority);
    }

    /// Takes a node's new edges to have been there all along.
    pub fn resume(&mut self, index: u32) {
        self.parts[index as usize].is_stale = false;
        self.parts[index as usize].noticed = self.appearance(index);
    }

    /// Starts whatever a node's state calls for that is not under way. In a file that was not
    /// edited, that is nothing.
    pub fn catch_up(&mut self, index: u32) {
        let (node, part) = (&self.nodes[index as usize], &self.parts[index as usize]);
        if matches!(part.block, Block::Plate(_)) && node.output() != part.memory.level {
            self.start_timer(index, 1);
        } else if !node.is_pending() {
            self.start(index);
        }
        if self.rules == Rules::Java || !self.is_at_rest(index) {
            self.refresh(index);
            self.tell_listeners();
        }
    }
}
