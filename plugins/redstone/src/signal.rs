//! Named rows of cells, which scenarios and the editor read and set as numbers.

mod breakpoint;
pub(crate) mod labels;
mod named;
mod parts;
mod radix;
mod set;
mod trace;
mod vcd;

pub use self::{
    breakpoint::Breakpoint,
    named::{Signal, SignalError},
    parts::SignalParts,
    radix::{ParseNumberError, Radix},
    set::{SignalId, Signals},
    trace::Trace,
    vcd::VcdWriter,
};
