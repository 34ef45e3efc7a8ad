//! Picking one of several pieces of content.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use super::{state::VmState, variables::BoundVariables};
use crate::program::{CandidateId, Program, SaliencyCandidate};

/// How Yarn's line groups and node groups choose among the content whose conditions hold.
#[derive(Serialize, Deserialize, Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Saliency {
    /// The first in the source.
    First,
    /// The one with the most conditions, then the first.
    Best,
    /// The one picked least often, then as [`Best`](Self::Best).
    BestLeastSeen,
    /// As [`BestLeastSeen`](Self::BestLeastSeen), but ties are broken at random.
    #[default]
    RandomBestLeastSeen,
}

impl Saliency {
    /// Goes to one of `candidates`, and empties the list. If there is none, the next instruction
    /// runs.
    pub(super) fn select(
        self,
        candidates: &mut Vec<CandidateId>,
        state: &mut VmState,
        program: &Program,
        variables: &mut BoundVariables,
    ) {
        let rank = |&id: &CandidateId| self.rank(&program.candidates[id], variables);
        let Some(best) = candidates.iter().map(rank).min() else {
            return;
        };
        candidates.retain(|id| rank(id) == best);

        let tied = candidates.len();
        let index = if self == Self::RandomBestLeastSeen && tied > 1 {
            (state.random_fraction(f64::MANTISSA_DIGITS) * tied as f64) as usize
        } else {
            0
        };
        let selected = &program.candidates[candidates[index]];
        if self.counts_picks() {
            variables.increment(selected.picks);
        }
        state.address = selected.address;
        candidates.clear();
    }

    fn counts_picks(self) -> bool {
        matches!(self, Self::BestLeastSeen | Self::RandomBestLeastSeen)
    }

    /// The lowest rank is the best.
    fn rank(
        self,
        candidate: &SaliencyCandidate,
        variables: &BoundVariables,
    ) -> (u64, Reverse<u32>) {
        match self {
            Self::First => (0, Reverse(0)),
            Self::Best => (0, Reverse(candidate.complexity)),
            Self::BestLeastSeen | Self::RandomBestLeastSeen => {
                let picks = variables.count(candidate.picks) as u64;
                (picks, Reverse(candidate.complexity))
            }
        }
    }
}
