//! Counting the interpreter's work in instructions, whatever kind of work it is.

use std::mem;

use crate::value::ScriptValue;

/// How far past its budget the interpreter goes to reach the start of a statement, where it can be
/// saved.
const MAX_OVERRUN: u64 = 10_000;

/// The bytes that can be copied or compared in about the time of an instruction.
const BYTES_COPIED_PER_INSTRUCTION: usize = 64;

/// What it counts for to make a string, however short.
const ALLOCATION_COST: usize = 10;

/// What it counts for to turn a number into text.
const NUMBER_COST: usize = 20;

/// What it counts for to turn to the host or the stage.
const HOST_COST: usize = 100;

#[derive(Debug, Clone, Default)]
pub(crate) struct Fuel {
    granted: u32,
    /// Below zero once the budget is overrun.
    left: i64,
    /// By earlier runs on the same budget, which the host's functions came between.
    overrun: u64,
}

impl Fuel {
    /// Begins a run, which also pays for what has been charged since the last one.
    pub fn grant(&mut self, budget: u32) {
        if budget > 0 {
            self.overrun = 0;
        }
        self.granted = budget;
        self.left += i64::from(budget);
    }

    /// Ends a run, and returns what it cost. That may be more than was granted.
    pub fn settle(&mut self) -> u64 {
        self.overrun += self.left.min(0).unsigned_abs();
        i64::from(self.granted).abs_diff(mem::take(&mut self.left))
    }

    #[inline]
    pub fn left(&self) -> i64 {
        self.left
    }

    /// Whether the interpreter has to stop even in the middle of a statement.
    pub fn is_overrun(&self) -> bool {
        self.overrun + self.left.min(0).unsigned_abs() >= MAX_OVERRUN
    }

    #[inline]
    pub fn charge(&mut self, instructions: usize) {
        self.left -= instructions as i64;
    }

    pub fn charge_comparison(&mut self, left: &str, right: &str) {
        self.charge(left.len().min(right.len()) / BYTES_COPIED_PER_INSTRUCTION);
    }

    pub fn charge_copy(&mut self, text: &str) {
        self.charge(ALLOCATION_COST + text.len() / BYTES_COPIED_PER_INSTRUCTION);
    }

    /// For text that is read or written a character at a time.
    #[inline]
    pub fn charge_scan(&mut self, text: &str) {
        self.charge(text.len());
    }

    /// For a value that is shown, converted or handed to the host.
    #[inline]
    pub fn charge_conversion(&mut self, value: &ScriptValue) {
        self.charge(value.as_text().map_or(NUMBER_COST, str::len));
    }

    pub fn charge_host_call(&mut self) {
        self.charge(HOST_COST);
    }
}
