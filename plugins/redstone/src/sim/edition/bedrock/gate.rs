//! How a gate reads its inputs in a step. A repeater remembers its recent ones, in one byte.

use crate::{
    block::BlockState,
    sim::island::{
        node::{Node, OUTPUT, STEADILY_ON},
        signal_counts::SignalCounts,
    },
};

/// A repeater's samples are four bits of queue, whose lowest is the output; then the latest input;
/// then how many steps running that has flipped.
const QUEUE: u8 = 0x0f;
const LATEST: u8 = 0x10;
const FLIP: u8 = 0x20;

const _: () = assert!(STEADILY_ON == QUEUE | LATEST);

/// Gives a torch, repeater or comparator its new output. Returns whether the next step would move
/// its samples.
#[inline(always)]
pub(super) fn read_gate(node: &mut Node) -> bool {
    if node.table.is_analog() {
        node.state = node.evaluate();
        return false;
    }
    let [is_powered, is_locked] = node.inputs.map(|counts| counts != SignalCounts::NONE);
    let steps = usize::from(node.next_tick.game_ticks() / 2);
    if steps < 2 && !is_locked {
        let unpowered_mask = u8::from(is_powered).wrapping_sub(1);
        node.state = unpowered_mask & OUTPUT ^ node.repeater_mask;
        node.samples = !unpowered_mask & STEADILY_ON;
        return false;
    }
    let next = TRANSITIONS[(steps - 1) % 4][usize::from(node.samples)][usize::from(is_locked)]
        [usize::from(is_powered)];
    node.samples = next.samples;
    node.state = BlockState::on_if(next.samples & 1 != 0).power;
    next.is_still_due
}

const fn next_samples(delay: u8, samples: u8, input: bool, is_locked: bool) -> u8 {
    let output = samples & 1 != 0;
    let latest = input as u8 * LATEST;
    if is_locked {
        return (output as u8 * QUEUE) | latest;
    }
    let flips = match samples / FLIP {
        _ if samples & LATEST == latest || delay == 1 => 0,
        flips if flips < delay => flips + 1,
        _ => delay,
    };
    // An input that keeps flipping becomes a square wave.
    let is_alternating = flips == delay;
    let newest = if is_alternating { !output } else { input };
    // The bits beyond the delay repeat the newest sample, ready for a click that lengthens it.
    let unused = QUEUE << (delay - 1) & QUEUE;
    let mut queue = (samples & QUEUE) >> 1 & !unused | (newest as u8 * unused);
    if (queue & 1 != 0) != output {
        let is_on = if is_alternating { !output } else { queue != 0 };
        queue = is_on as u8 * QUEUE;
    }
    queue | latest | (flips * FLIP)
}

#[derive(Clone, Copy)]
struct Transition {
    samples: u8,
    is_still_due: bool,
}

/// By delay, samples, lock and input.
static TRANSITIONS: [[[[Transition; 2]; 2]; 256]; 4] = {
    let rest = Transition {
        samples: 0,
        is_still_due: false,
    };
    let mut table = [[[[rest; 2]; 2]; 256]; 4];
    let mut index = 0;
    while index < 4 * 256 * 4 {
        let (row, before, lock, input) = (index / 1024, index / 4 % 256, index / 2 % 2, index % 2);
        let (delay, is_powered, is_locked) = (row as u8 + 1, input == 1, lock == 1);
        let samples = next_samples(delay, before as u8, is_powered, is_locked);
        table[row][before][lock][input] = Transition {
            samples,
            is_still_due: next_samples(delay, samples, is_powered, is_locked) != samples,
        };
        index += 1;
    }
    table
};
