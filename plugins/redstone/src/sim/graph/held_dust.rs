//! What dust near an edit goes on showing, in an edition whose dust lags.

use std::mem;

use bevy::platform::collections::HashMap;
use bevy_tickwork_core::Checksum;

use crate::{block::BlockPos, sim::kept::Keep};

#[derive(Debug, Default, Clone, PartialEq)]
pub(super) struct HeldDust(HashMap<BlockPos, u8>);

impl HeldDust {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn level(&self, pos: BlockPos) -> Option<u8> {
        self.0.get(&pos).copied()
    }

    pub fn cells(&self) -> impl Iterator<Item = BlockPos> {
        self.0.keys().copied()
    }

    pub fn hold(&mut self, levels: impl IntoIterator<Item = (BlockPos, u8)>) {
        self.0.extend(levels);
    }

    /// Lets all dust follow its sources again, and gives the pieces that were held.
    pub fn let_go(&mut self) -> impl Iterator<Item = BlockPos> {
        mem::take(&mut self.0).into_keys()
    }

    /// In order of position.
    pub fn to_vec(&self) -> Vec<(BlockPos, u8)> {
        let mut levels: Vec<_> = self.0.iter().map(|(&pos, &level)| (pos, level)).collect();
        levels.sort_unstable();
        levels
    }
}

impl Keep for HeldDust {
    fn checksum(&self) -> Checksum {
        self.0.checksum()
    }

    fn size_of_clone(&self, _: Option<&Self>) -> usize {
        self.0.allocation_size()
    }
}
