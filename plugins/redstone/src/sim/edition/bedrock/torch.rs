//! Burnout. A torch that alone decides whether its support is powered flickers, and then goes dark.

use std::mem;

use crate::{
    block::{Behavior, MAX_POWER},
    sim::{
        ids::NodeId,
        island::{Island, details::Details, edge::PowerChange, nodes::Nodes},
        wiring::Port,
    },
};

/// The count of self-fed steps at which a torch goes dark.
const BURNT_OUT: u8 = 16;
/// The count from which a change beside it lights it again.
pub(super) const COOLED: u8 = 33;

/// Gives a torch its new output, and returns whether it needs the next step too.
///
/// Consumers are sent a flicker like everyone else. `corrections` gets the changes that undo that.
pub(super) fn read(
    island: &mut Island,
    id: NodeId,
    corrections: &mut Vec<(NodeId, PowerChange)>,
) -> bool {
    let steady_before = steady_output(&island.nodes, id);
    let is_self_fed = is_self_fed(island, id);
    let (node, details) = island.nodes.with_details_mut(id);
    let count = if is_self_fed {
        COOLED.min(details.device.count + 1)
    } else {
        0
    };
    let is_still_due = mem::replace(&mut details.device.count, count) != count;
    let new = if count < BURNT_OUT {
        node.evaluate()
    } else {
        0
    };
    node.set_output(new);

    let old = node.previous_output;
    let steady = steady_output(&island.nodes, id);
    if (steady_before, steady) != (old, new) {
        corrections.push((id, PowerChange::new(new, old)));
        corrections.push((id, PowerChange::new(steady_before, steady)));
    }
    is_still_due
}

#[inline]
pub(super) fn is_self_fed(island: &Island, torch: NodeId) -> bool {
    let node = &island.nodes[torch];
    let inputs = node.inputs[Port::Main as usize];
    island.nodes.details(torch).device.can_burn_out
        && island.edges[node.edges()]
            .iter()
            .find(|edge| edge.target == torch)
            .is_some_and(|&edge| inputs.are_only(edge, node.output()))
}

/// What a source gives to consumers, for whom a flickering torch is steadily on.
pub(super) fn steady_output(nodes: &Nodes, source: NodeId) -> u8 {
    let is_flickering = (1..BURNT_OUT).contains(&nodes.details(source).device.count)
        && nodes.behavior(source) == Behavior::Torch;
    if is_flickering {
        MAX_POWER
    } else {
        nodes[source].output()
    }
}

/// Lets a burnt-out torch try again if it has cooled, and returns whether it had.
pub(super) fn relight(details: &mut Details) -> bool {
    let has_cooled = details.block.behavior() == Behavior::Torch && details.device.count == COOLED;
    if has_cooled {
        details.device.count = 0;
    }
    has_cooled
}
