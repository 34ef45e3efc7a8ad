//! The dust that one source reaches, and all else that decides how a change passes through it.

use super::{
    Layout, Link, Search,
    trace::{Flow, flows_around, for_each_feeder, spread},
};
use crate::block::{BlockPos, MAX_POWER};

/// Pieces of dust go by their indices. Those that the source reaches come first, and then the dust
/// through which other sources could reach them.
#[derive(Debug)]
pub(crate) struct Net {
    /// The pieces that the source reaches.
    pub dust: Vec<Link>,
    /// How many pieces there are in all.
    pub pieces: usize,
    pub flows: Vec<Flow>,
    /// Each input, with a piece that powers it, or `None` where the source does so itself.
    pub taps: Vec<(Link, Option<usize>)>,
    /// The other sources that reach its dust, each with a piece that it feeds, in order of position.
    pub sharers: Vec<(BlockPos, usize)>,
}

impl Net {
    pub fn of(layout: &impl Layout, source: BlockPos) -> Self {
        let mut search = Search::default();
        let mut taps = Vec::new();
        search.run_with(layout, source, |piece, inputs| {
            taps.extend(inputs.iter().map(|&input| (input, piece)));
        });
        let dust = search.dust;
        let (pieces, flows) = flows_around(layout, dust.iter().map(|link| link.pos));

        // A signal that went against the flow would light the pieces from which one can arrive.
        let backflows: Vec<_> = flows.iter().map(Flow::reversed).collect();
        let mut levels = vec![0; pieces.len()];
        levels[..dust.len()].fill(MAX_POWER);
        spread(&mut levels, &backflows);

        let mut sharers = Vec::new();
        for (piece, &pos) in pieces.iter().enumerate() {
            if levels[piece] > 0 {
                for_each_feeder(layout, pos, |feeder| {
                    sharers.extend((feeder != source).then_some((feeder, piece)));
                });
            }
        }
        sharers.sort_unstable();
        Self {
            dust,
            pieces: pieces.len(),
            flows,
            taps,
            sharers,
        }
    }
}
