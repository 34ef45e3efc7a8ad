//! The part of the VM that is saved and rolled back.

use std::sync::Arc;

use rand::{Rng, SeedableRng, rngs::Xoshiro256PlusPlus};
use smallvec::SmallVec;

use super::line::RawLine;
use crate::{
    program::{Address, StatementId, VariableId},
    stage::StageState,
};

/// All that a rollback restores, but for the variables.
#[derive(Debug, Clone)]
pub(crate) struct VmState {
    /// Of the next instruction.
    pub address: Address,
    /// Return addresses.
    pub calls: SmallVec<[Address; 4]>,
    pub random: Xoshiro256PlusPlus,
    /// What the message window holds.
    pub line: Option<RawLine>,
    pub shared: Arc<SharedState>,
}

impl Default for VmState {
    fn default() -> Self {
        Self {
            address: Address::default(),
            calls: SmallVec::new(),
            random: Xoshiro256PlusPlus::seed_from_u64(0),
            line: None,
            shared: Arc::default(),
        }
    }
}

impl VmState {
    pub fn stage_mut(&mut self) -> &mut StageState {
        &mut Arc::make_mut(&mut self.shared).stage
    }

    /// From 0 to below 1. Derived here from the raw stream, so that saves replay alike in every
    /// release.
    pub fn random_fraction(&mut self, bits: u32) -> f64 {
        let numerator = self.random.next_u64() >> (u64::BITS - bits);
        numerator as f64 / (1_u64 << bits) as f64
    }
}

/// What changes seldom enough for checkpoints to share.
#[derive(Debug, Clone, Default)]
pub(crate) struct SharedState {
    pub stage: StageState,
    pub choices: Vec<NumberedChoice>,
}

/// A variable that holds the number of a menu item. If an edit renumbers the item, it follows.
#[derive(Debug, Clone)]
pub(crate) struct NumberedChoice {
    pub variable: VariableId,
    pub number: f64,
    /// `None` if an edit has removed it.
    pub item: Option<StatementId>,
}

/// An item of the menu that is being put together, or is shown.
#[derive(Debug, Clone)]
pub(crate) struct MenuOption {
    pub line: RawLine,
    pub is_available: bool,
}
