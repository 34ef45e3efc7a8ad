//! The steps by which an island becomes what an image shows. None of them sets anything off.

use super::IslandImage;
use crate::{
    block::Behavior,
    sim::{
        ids::NodeId,
        island::{Island, edge::PowerChange, record::Record},
    },
};

impl Island {
    /// Forgets all work that waits.
    pub fn drop_agenda(&mut self) {
        self.scheduler.clear(&mut self.nodes);
    }

    /// Takes up the work that waited in `image`, whose nodes it must have.
    pub fn resume_agenda(&mut self, image: &IslandImage) {
        image.agenda.resume_in(self);
    }

    /// Gives a node its state back, and its targets the signals that go with that.
    pub fn rewind_node(&mut self, id: NodeId, record: &Record) {
        let edges = self.nodes[id].edges();
        for &edge in &self.edges[edges] {
            let signal = self.engine.signal(&self.nodes, id, edge);
            self.nodes.deliver(edge, PowerChange::new(signal, 0));
        }
        self.nodes.write_record(id, record);
        self.changes.mark(id);
        self.accept_state(id);
        for index in edges.indices() {
            let edge = self.edges.as_slice()[index];
            let signal = self.engine.signal(&self.nodes, id, edge);
            self.nodes.deliver(edge, PowerChange::new(0, signal));
            self.accept_state(edge.target);
        }

        let level = self.nodes.details(id).reading();
        for listener in self.nodes.details(id).listeners().to_vec() {
            if self.nodes.behavior(listener) == Behavior::Comparator {
                let table = &mut self.nodes[listener].table;
                *table = table.with_container_level(level);
                self.accept_state(listener);
            }
        }
    }

    /// Puts a node, with no edges, in a slot that is vacant or beyond the last. Call
    /// [`tidy_slots`](Self::tidy_slots) afterwards.
    pub fn revive_node(&mut self, id: NodeId, record: &Record) {
        self.nodes
            .insert_at(id, record.site.pos, record.site.cell());
        self.nodes.write_record(id, record);
        self.adopt(id);
    }

    /// For when nodes have been removed or revived, and no agenda has been resumed yet.
    pub fn tidy_slots(&mut self) {
        self.nodes.tidy();
        self.make_room();
    }

    /// Takes a node's state and inputs to be no news.
    fn accept_state(&mut self, id: NodeId) {
        let node = &mut self.nodes[id];
        node.next_output = node.evaluate();
        if !self.nodes.details(id).listeners().is_empty() {
            self.nodes.details_mut(id).last_observed = self.observed_state(id);
        }
    }
}
