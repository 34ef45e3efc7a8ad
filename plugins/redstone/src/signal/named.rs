//! One named row of cells.

use thiserror::Error;

use super::radix::{ParseNumberError, Radix};
use crate::{
    block::{Behavior, BlockClass, BlockPos},
    sim::circuit::Circuit,
};

/// A cell with a name, or a row of them that is read as one number: a bus.
///
/// ```
/// # use bevy_tickwork_redstone::{Signal, prelude::*};
/// let levers = [BlockPos::new(0, 0, 0), BlockPos::new(2, 0, 0)];
/// let mut circuit = Circuit::default();
/// for pos in levers {
///     circuit.set(pos, Block::Lever { support: Facing::Down });
/// }
/// circuit.use_block(levers[1]);
/// assert_eq!(Signal::new("a", levers)?.read(&circuit), 2);
/// # Ok::<(), bevy_tickwork_redstone::SignalError>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Signal {
    name: String,
    cells: Vec<BlockPos>,
    radix: Radix,
}

/// Why a [`Signal`] cannot be named, found or set.
#[derive(Error, Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum SignalError {
    /// The name is blank.
    #[error("a signal needs a name")]
    NoName,
    /// The name is longer than [`Signal::MAX_NAME`].
    #[error("a name has up to {} characters", Signal::MAX_NAME)]
    NameTooLong,
    /// Another signal has this name.
    #[error("there is already a signal called `{0}`")]
    NameTaken(String),
    /// No signal has this name.
    #[error("there is no signal called `{0}`")]
    Unknown(String),
    /// So many cells were given: none, or more than [`Signal::MAX_WIDTH`].
    #[error("a signal has 1 to {max} cells, not {0}", max = Signal::MAX_WIDTH)]
    Width(usize),
    /// This cell was given twice.
    #[error("{0} is in the signal twice")]
    RepeatedCell(BlockPos),
    /// There are so many signals already, which is the most that there can be.
    #[error("a build has up to {0} signals")]
    TooMany(usize),
    /// The text is no number.
    #[error(transparent)]
    NotANumber(#[from] ParseNumberError),
    /// The value has more bits than the signal.
    #[error("`{name}` holds 0 to {largest}, or {} to -1, not {value}", lowest(*.largest))]
    OutOfRange {
        /// The signal's name.
        name: String,
        /// The most that it holds.
        largest: u64,
        /// What it was to hold.
        value: i128,
    },
    /// A signal that was to be set has a cell with no lever.
    #[error("`{name}` cannot be set, as its bit {bit}, at {pos}, is not a lever")]
    NoLever {
        /// The signal's name.
        name: String,
        /// The lowest such bit.
        bit: usize,
        /// Its cell.
        pos: BlockPos,
    },
}

impl Signal {
    /// The most cells that a signal can have.
    pub const MAX_WIDTH: usize = 64;
    /// The most characters that its name can have.
    pub const MAX_NAME: usize = 200;

    /// Names `cells`, lowest bit first. The name is any text, of which a run of blanks becomes one.
    pub fn new(name: &str, cells: impl IntoIterator<Item = BlockPos>) -> Result<Self, SignalError> {
        let name = tidy_name(name);
        let cells: Vec<_> = cells.into_iter().collect();
        if name.is_empty() {
            return Err(SignalError::NoName);
        }
        if name.chars().count() > Self::MAX_NAME {
            return Err(SignalError::NameTooLong);
        }
        if !(1..=Self::MAX_WIDTH).contains(&cells.len()) {
            return Err(SignalError::Width(cells.len()));
        }
        match (1..cells.len()).find(|&bit| cells[..bit].contains(&cells[bit])) {
            Some(bit) => Err(SignalError::RepeatedCell(cells[bit])),
            None => Ok(Self::unchecked(name, cells)),
        }
    }

    /// For a scenario's port, which may have any word for a name, and a cell twice.
    pub(crate) fn unchecked(name: String, cells: Vec<BlockPos>) -> Self {
        let radix = Radix::default();
        Self { name, cells, radix }
    }

    /// The same signal, shown in another radix.
    #[must_use]
    pub fn with_radix(self, radix: Radix) -> Self {
        Self { radix, ..self }
    }

    /// The same signal with its highest bit as the lowest.
    #[must_use]
    pub fn reversed(mut self) -> Self {
        self.cells.reverse();
        self
    }

    /// The same signal under another name.
    pub fn renamed(&self, name: &str) -> Result<Self, SignalError> {
        Ok(Self::new(name, self.cells.iter().copied())?.with_radix(self.radix))
    }

    /// The same signal on other cells, such as after its blocks were moved.
    pub(crate) fn moved(&self, to: impl Fn(BlockPos) -> BlockPos) -> Self {
        let cells = self.cells.iter().copied().map(to).collect();
        Self::unchecked(self.name.clone(), cells).with_radix(self.radix)
    }

    pub(super) fn with_name(&self, name: String) -> Self {
        Self::unchecked(name, self.cells.clone()).with_radix(self.radix)
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its cells, lowest bit first.
    pub fn cells(&self) -> &[BlockPos] {
        &self.cells
    }

    /// How many bits it has.
    pub fn width(&self) -> usize {
        self.cells.len()
    }

    /// How its value is shown.
    pub fn radix(&self) -> Radix {
        self.radix
    }

    /// Its value. A cell is 1 if it has a component that is lit, on, open, extended or gives power.
    pub fn read(&self, circuit: &Circuit) -> u64 {
        self.cells.iter().rev().fold(0, |value, &pos| {
            value << 1 | u64::from(is_readable(circuit, pos) && circuit.get(pos).state.active)
        })
    }

    /// A value of it, in its radix.
    pub fn format(&self, value: u64) -> String {
        self.radix.format(value, self.width())
    }

    /// [Reads](Radix::parse) a value in its radix, and [fits](Self::fit) it.
    pub fn parse(&self, text: &str) -> Result<u64, SignalError> {
        self.fit(self.radix.parse(text)?)
    }

    /// The bits that stand for `value`. A negative one is in two's complement.
    pub fn fit(&self, value: i128) -> Result<u64, SignalError> {
        let largest = self.largest();
        if (lowest(largest)..=largest.into()).contains(&value) {
            return Ok(value as u64 & largest);
        }
        Err(SignalError::OutOfRange {
            name: self.name.clone(),
            largest,
            value,
        })
    }

    /// Whether it can be set: every cell has a lever, or a [`Block::Source`](crate::Block::Source).
    pub fn is_settable(&self, circuit: &Circuit) -> bool {
        self.cells.iter().all(|&pos| is_switch(circuit, pos))
    }

    /// The levers to [use](Circuit::use_block) for it to read `value`, lowest bit first.
    pub fn levers_to_flip(
        &self,
        circuit: &Circuit,
        value: u64,
    ) -> Result<Vec<BlockPos>, SignalError> {
        if let Some(bit) = self.cells.iter().position(|&it| !is_switch(circuit, it)) {
            let (name, pos) = (self.name.clone(), self.cells[bit]);
            return Err(SignalError::NoLever { name, bit, pos });
        }
        let differing = self.read(circuit) ^ self.fit(value.into())?;
        let bits = (0..self.width()).filter(|bit| differing >> bit & 1 == 1);
        Ok(bits.map(|bit| self.cells[bit]).collect())
    }

    /// Its cells that have no component, and so read as 0 whatever happens.
    pub fn missing_cells(&self, circuit: &Circuit) -> impl Iterator<Item = BlockPos> {
        let cells = self.cells.iter().copied();
        cells.filter(|&pos| !is_readable(circuit, pos))
    }

    /// Whether it is worked by hand: every cell has a lever, a button, a plate or a source.
    pub fn is_input(&self, circuit: &Circuit) -> bool {
        self.cells.iter().all(|&pos| {
            let behavior = circuit.block(pos).behavior();
            is_switch(circuit, pos) || matches!(behavior, Behavior::Button | Behavior::Plate)
        })
    }

    pub(crate) fn largest(&self) -> u64 {
        u64::MAX >> (Self::MAX_WIDTH - self.width())
    }
}

/// The lowest number in two's complement that has as many bits as `largest`.
fn lowest(largest: u64) -> i128 {
    -i128::from(largest / 2) - 1
}

pub(super) fn tidy_name(name: &str) -> String {
    let words = name.split(|it: char| it.is_whitespace() || it.is_control());
    let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
    words.join(" ")
}

fn is_readable(circuit: &Circuit, pos: BlockPos) -> bool {
    let class = circuit.block(pos).class();
    class.is_some_and(|class| class != BlockClass::Conductor)
}

fn is_switch(circuit: &Circuit, pos: BlockPos) -> bool {
    let behavior = circuit.block(pos).behavior();
    matches!(behavior, Behavior::Lever | Behavior::Source)
}
