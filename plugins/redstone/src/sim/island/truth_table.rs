//! The tables that stand in for branching on the kind of a gate.

use crate::block::{ComparatorMode, MAX_POWER};

/// In a table's result, beside the output: the gate is a locked repeater.
pub(crate) const LOCKED: u8 = 0x10;

/// In a comparator's [`TruthTable`]: the level of the container that it reads.
const LEVEL: u8 = 0x0f;

/// What a container does to a comparator's rear signal.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum ContainerReading {
    None,
    Replaces(u8),
    ReplacesUnlessFull(u8),
}

/// A function from a gate's two inputs to its output: a row of [`TABLES`].
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub(crate) struct TruthTable(u8);

impl TruthTable {
    pub const TORCH: Self = Self(0);
    pub const REPEATER: Self = Self(1);

    /// Comparators have sixteen rows, one for each container level, for each mode and kind of
    /// reading.
    pub const fn comparator(mode: ComparatorMode, reading: ContainerReading) -> Self {
        let (kind, level) = match reading {
            ContainerReading::None => (1, 0),
            ContainerReading::Replaces(level) => (2, level),
            ContainerReading::ReplacesUnlessFull(level) => (3, level),
        };
        Self((mode as u8 * 3 + kind) << 4 | level & LEVEL)
    }

    #[inline]
    pub fn is_analog(self) -> bool {
        self.0 > Self::REPEATER.0
    }

    pub fn with_container_level(self, level: u8) -> Self {
        Self(self.0 & !LEVEL | level)
    }

    /// The output, perhaps with [`LOCKED`], for inputs that are so far below full strength.
    #[inline(always)]
    pub fn look_up(self, main_weakness: usize, side_weakness: usize) -> u8 {
        TABLES[usize::from(self.0) % TABLES.len()][main_weakness][side_weakness]
    }

    const fn compute(self, main: u8, side: u8) -> u8 {
        let (group, level) = (self.0 >> 4, self.0 & LEVEL);
        let on = if main > 0 { MAX_POWER } else { 0 };
        let rear = match group {
            2 | 5 => level,
            3 | 6 if main < MAX_POWER => level,
            _ => main,
        };
        match self {
            Self::TORCH => MAX_POWER - on,
            Self::REPEATER if side > 0 => LOCKED | on,
            Self::REPEATER => on,
            _ if side > rear => 0,
            _ if group > 3 => rear - side,
            _ => rear,
        }
    }
}

static TABLES: [[[u8; 16]; 16]; 128] = {
    let mut tables = [[[0; 16]; 16]; 128];
    let mut index = 0;
    while index < 128 * 256 {
        let (row, main, side) = (index / 256, index / 16 % 16, index % 16);
        tables[row][main][side] =
            TruthTable(row as u8).compute(MAX_POWER - main as u8, MAX_POWER - side as u8);
        index += 1;
    }
    tables
};
