//! How the graph differs between the editions of the game.
//!
//! It reads an [`Edition`], and leaves timing to that edition's [`Engine`]. So [`bedrock`] and
//! [`java`] each hold their own rules for power.

mod bedrock;
pub(super) mod java;

use super::{island::Engine, wiring::WiringRules};
use crate::block::Rules;

#[derive(Debug)]
pub(crate) struct Edition {
    pub rules: Rules,
    pub wiring: WiringRules,
    pub edit_timing: EditTiming,
    /// Dust near an edit keeps its strength until the time is a multiple of this. If there is none,
    /// it follows at once.
    pub dust_period: Option<u64>,
    pub(super) engine: &'static dyn Engine,
}

impl Edition {
    pub fn of(rules: Rules) -> &'static Self {
        match rules {
            Rules::Bedrock => &bedrock::EDITION,
            Rules::Java => &java::EDITION,
        }
    }
}

/// When a circuit reacts to an edit or a click.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum EditTiming {
    /// Before any more time passes.
    AtOnce,
    /// At the end of the next game tick.
    AfterTick,
}

impl EditTiming {
    /// How many game ticks have passed by then.
    pub fn lag(self) -> u64 {
        match self {
            Self::AtOnce => 0,
            Self::AfterTick => 1,
        }
    }
}
