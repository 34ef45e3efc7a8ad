//! Picking one of several pieces of content.

use std::cmp::Reverse;

use super::{interpreter::Interpreter, variables::BoundVariables};
use crate::program::{CandidateId, Program};

/// How Yarn's line groups and node groups choose among the content whose conditions hold.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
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

impl Interpreter {
    /// Goes to one of the candidates. If there is none, the next instruction runs.
    pub(super) fn pick(&mut self, program: &Program, variables: &mut BoundVariables) {
        let saliency = self.saliency;
        let counts_picks = !matches!(saliency, Saliency::First | Saliency::Best);
        let rank = |index: CandidateId| {
            let candidate = &program.candidates[index];
            let picks = if counts_picks {
                variables.count(candidate.picks) as u64
            } else {
                0
            };
            (
                picks,
                Reverse(if saliency == Saliency::First {
                    0
                } else {
                    candidate.complexity
                }),
            )
        };
        let Some(best) = self.candidates.iter().map(|&index| rank(index)).min() else {
            return;
        };
        self.candidates.retain(|&index| rank(index) == best);
        let tied = self.candidates.len();
        let nth = match saliency {
            Saliency::RandomBestLeastSeen if tied > 1 => {
                (self.random_fraction(f64::MANTISSA_DIGITS) * tied as f64) as usize
            }
            _ => 0,
        };
        let picked = &program.candidates[self.candidates[nth]];
        if counts_picks {
            variables.increment(picked.picks);
        }
        self.state.address = picked.address;
        self.candidates.clear();
    }
}
