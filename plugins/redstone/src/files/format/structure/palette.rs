//! The block states that a region's cells refer to.

use std::ops::Index;

use bevy::platform::collections::HashMap;

use crate::{
    BuildError,
    block::named_state::NamedState,
    files::{format::limits, nbt::Nbt},
};

/// A block state with the game version that wrote it, from which the game upgrades old names.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct SavedState {
    pub state: NamedState,
    /// Bedrock's only: a Java file has one version for all its states.
    pub version: Option<i32>,
}

impl From<NamedState> for SavedState {
    fn from(state: NamedState) -> Self {
        let version = None;
        Self { state, version }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct PaletteIndex(u16);

impl From<PaletteIndex> for usize {
    fn from(index: PaletteIndex) -> Self {
        index.0.into()
    }
}

impl From<PaletteIndex> for i32 {
    fn from(index: PaletteIndex) -> Self {
        index.0.into()
    }
}

/// A file's entries keep their places, because other palettes in the file may run alongside.
#[derive(Debug, Clone, Default)]
pub(crate) struct Palette {
    entries: Vec<Entry>,
    /// The entries that a new block may use.
    shared: HashMap<SavedState, PaletteIndex>,
}

#[derive(Debug, Clone)]
struct Entry {
    saved: SavedState,
    /// The entry as the file had it.
    original: Option<Nbt>,
}

impl Palette {
    /// Reads a file's list of entries.
    pub(crate) fn read(
        entries: Vec<Nbt>,
        read_entry: impl Fn(&Nbt) -> Result<SavedState, BuildError>,
    ) -> Result<Self, BuildError> {
        let mut palette = Self::default();
        for entry in entries {
            palette.push(read_entry(&entry)?, Some(entry))?;
        }
        Ok(palette)
    }

    /// The list of entries for a file. Those that were read are written as they came.
    pub(crate) fn write(&self, write_entry: impl Fn(&SavedState) -> Nbt) -> Vec<Nbt> {
        let write = |entry: &Entry| match &entry.original {
            Some(original) => original.clone(),
            None => write_entry(&entry.saved),
        };
        self.entries.iter().map(write).collect()
    }

    /// The state's entry, which is added if there is none.
    pub(crate) fn intern(&mut self, saved: &SavedState) -> Result<PaletteIndex, BuildError> {
        match self.shared.get(saved) {
            Some(&index) => Ok(index),
            None => self.push(saved.clone(), None),
        }
    }

    /// Keeps new blocks off the present entries, which mean other blocks in other palettes.
    pub(crate) fn stop_sharing(&mut self) {
        self.shared.clear();
    }

    /// Has every entry spelled anew when it is written.
    pub(crate) fn forget_originals(&mut self) {
        for entry in &mut self.entries {
            entry.original = None;
        }
    }

    fn push(
        &mut self,
        saved: SavedState,
        original: Option<Nbt>,
    ) -> Result<PaletteIndex, BuildError> {
        limits::STATE_BYTES.check(saved.state.to_string().len())?;
        limits::STATES.check(self.entries.len() + 1)?;
        let index = PaletteIndex(self.entries.len() as u16);
        self.shared.entry(saved.clone()).or_insert(index);
        self.entries.push(Entry { saved, original });
        Ok(index)
    }

    /// The entry that a cell's number in a file stands for.
    pub(crate) fn look_up(&self, number: i64) -> Result<PaletteIndex, BuildError> {
        match u16::try_from(number) {
            Ok(index) if usize::from(index) < self.entries.len() => Ok(PaletteIndex(index)),
            _ => Err(not_in_palette(number)),
        }
    }

    pub(crate) fn states(&self) -> impl ExactSizeIterator<Item = &SavedState> {
        self.entries.iter().map(|entry| &entry.saved)
    }

    pub(crate) fn len(&self) -> usize {
        self.entries.len()
    }
}

impl Index<PaletteIndex> for Palette {
    type Output = SavedState;

    fn index(&self, index: PaletteIndex) -> &SavedState {
        &self.entries[usize::from(index)].saved
    }
}

pub(crate) fn not_in_palette(number: i64) -> BuildError {
    BuildError::damaged(format!("block number {number} is not in the palette"))
}
