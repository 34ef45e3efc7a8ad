//! Named rows of cells, which scenarios and the editor read and set as numbers.

mod named;
mod radix;
mod set;
mod vcd;

pub use self::{
    named::{Signal, SignalError},
    radix::{ParseNumberError, Radix},
    set::{SignalId, Signals},
    vcd::VcdWriter,
};
