//! What an island leaves to the edition of the game.

use std::fmt::Debug;

use super::{
    Island,
    edge::{Edge, PowerChange},
    node::Node,
    nodes::Nodes,
    record::NodeState,
    saved::SavedNode,
    tick_queue::Priority,
};
use crate::{
    block::{Behavior, BlockPos},
    sim::{ids::NodeId, wiring::Net},
};

/// The blocks around an island, which stay as they are while it runs.
pub(crate) trait Terrain: Sync {
    fn net_of(&self, source: BlockPos) -> Net;

    /// The node at `pos`, in whichever island it is.
    fn node_at(&self, pos: BlockPos) -> Option<NodeId>;
}

/// How changes pass through an island in time. An engine has no state of its own.
///
/// Views and checkpoints look only at the nodes that it has [marked](super::changes::Changes::mark).
pub(crate) trait Engine: Debug + Sync {
    /// Runs game ticks until the island's time is `end`.
    fn run_until(&self, island: &mut Island, end: u64, terrain: &dyn Terrain);

    /// Has a node react to its inputs. Doing so when they have not changed has no effect.
    fn update(&self, island: &mut Island, id: NodeId);

    /// Passes on a change that was made to a source's output from outside.
    fn propagate(
        &self,
        island: &mut Island,
        source: NodeId,
        change: PowerChange,
        terrain: &dyn Terrain,
    );

    /// Tells a node that a block beside it was replaced or adjusted.
    fn neighbor_changed(&self, island: &mut Island, id: NodeId);

    /// What an edge carries now, before its loss.
    fn signal(&self, nodes: &Nodes, source: NodeId, edge: Edge) -> u8;

    /// The strength that dust beside the node shows.
    fn shown_output(&self, node: &Node) -> u8;

    /// Whether gates wait in the queue of scheduled ticks.
    fn schedules_gates(&self) -> bool;

    /// The priorities of the ticks in which a gate turns on and off.
    fn priorities(&self, gate: Behavior, faces_diode: bool) -> [Priority; 2];

    /// Whether a torch with these edges is one that could burn out.
    fn can_burn_out(&self, torch: NodeId, edges: &[Edge]) -> bool;

    /// In how many game ticks an observer reacts to a change that is made `now`.
    fn observer_delay(&self, now: u64) -> u64;

    /// Gives a node the saved state that only this engine uses, within the possible ranges.
    fn restore_node(&self, island: &mut Island, id: NodeId, saved: &SavedNode);

    /// Clears the fields that this engine never reads, so that a checksum leaves them out.
    fn used_state(&self, state: NodeState) -> NodeState;

    /// Whether the engine would run a tick of that priority, if a saved file held one.
    fn runs_tick(&self, behavior: Behavior, priority: Priority) -> bool;

    /// Whether a node is known to need no [`update`](Self::update).
    fn is_at_rest(&self, island: &Island, id: NodeId) -> bool;
}
