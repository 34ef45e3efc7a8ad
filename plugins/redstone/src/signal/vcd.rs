//! Signals as a value change dump.

use std::io::{self, Write};

use bevy::platform::collections::{HashMap, HashSet};
use vcd::{IdCode, TimescaleUnit, Value, Writer};

use super::named::Signal;

/// The format has no unit of 50 ms, so a game tick is five units of 10 ms.
const UNIT_MS: u32 = 10;
const UNITS_PER_TICK: u64 = 5;

/// Writes the values of signals as a `.vcd` file, which waveform viewers open.
///
/// ```
/// # use bevy_tickwork_redstone::{BlockPos, Signal, VcdWriter};
/// let lamp = Signal::new("lamp", [BlockPos::new(0, 0, 0)])?;
/// let mut vcd = VcdWriter::new(Vec::new(), [&lamp])?;
/// vcd.change(0, 0, 0)?;
/// vcd.change(4, 0, 1)?;
/// assert!(vcd.finish(10)?.ends_with(b"#20\n1!\n#50\n"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct VcdWriter<W> {
    out: W,
    wires: Vec<Wire>,
    tick: Option<u64>,
}

#[derive(Debug)]
struct Wire {
    id: IdCode,
    width: u32,
    value: Option<u64>,
}

impl<W: Write> VcdWriter<W> {
    /// Writes the header, in which each signal has a Verilog identifier of its own.
    pub fn new<'a>(mut out: W, signals: impl IntoIterator<Item = &'a Signal>) -> io::Result<Self> {
        let signals: Vec<_> = signals.into_iter().collect();
        let mut writer = Writer::new(&mut out);
        writer.timescale(UNIT_MS, TimescaleUnit::MS)?;
        writer.add_module("circuit")?;
        let mut wires = Vec::new();
        for (signal, name) in signals.iter().zip(identifiers(&signals)) {
            let (width, value) = (signal.width() as u32, None);
            let id = writer.add_wire(width, &name)?;
            wires.push(Wire { id, width, value });
        }
        writer.upscope()?;
        writer.enddefinitions()?;
        let tick = None;
        Ok(Self { out, wires, tick })
    }

    /// Says that the signal with this `index` in the header has `value` from game tick `tick` on.
    /// Until its first, viewers show it as unknown.
    ///
    /// A value that it has already is left out. A tick before the last one is an error, and so is an
    /// index that no signal has.
    pub fn change(&mut self, tick: u64, index: usize, value: u64) -> io::Result<()> {
        let wire = self.wires.get_mut(index);
        let wire = wire.ok_or_else(|| invalid(format!("there is no signal {index}")))?;
        if wire.value.replace(value) == Some(value) {
            return Ok(());
        }
        let Wire { id, width, .. } = *wire;
        self.go_to(tick)?;
        let bit = |index: u32| Value::from(value >> index & 1 == 1);
        let mut writer = Writer::new(&mut self.out);
        match width {
            1 => writer.change_scalar(id, bit(0)),
            _ => writer.change_vector(id, (0..width).rev().map(bit)),
        }
    }

    /// Ends on `tick`, so that a viewer shows how long the last values held, and gives back the
    /// output.
    pub fn finish(mut self, tick: u64) -> io::Result<W> {
        self.go_to(tick)?;
        Ok(self.out)
    }

    fn go_to(&mut self, tick: u64) -> io::Result<()> {
        match self.tick.replace(tick) {
            Some(last) if last == tick => Ok(()),
            Some(last) if last > tick => Err(invalid(format!("tick {tick} follows tick {last}"))),
            _ => Writer::new(&mut self.out).timestamp(tick.saturating_mul(UNITS_PER_TICK)),
        }
    }
}

fn invalid(cause: String) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidInput, cause)
}

/// A different Verilog identifier for each signal: ASCII letters, digits and `_`, with no digit first.
///
/// Escaped identifiers would keep more of a name, but viewers still take `[` in one for a range and
/// `.` for a scope.
fn identifiers(signals: &[&Signal]) -> Vec<String> {
    // A name that is legal as it stands is never given to another signal.
    let mut taken: HashSet<_> = signals
        .iter()
        .map(|signal| signal.name().to_owned())
        .collect();
    let mut copies = HashMap::<String, u32>::new();
    let mut names = Vec::new();
    for signal in signals {
        let stem = legal_name(signal.name());
        let mut name = stem.clone();
        while stem != signal.name() && !taken.insert(name.clone()) {
            let copy = copies.entry(stem.clone()).or_insert(1);
            *copy += 1;
            name = format!("{stem}_{copy}");
        }
        names.push(name);
    }
    names
}

/// Letters beyond ASCII become their code points, so that names in other scripts stay apart.
fn legal_name(name: &str) -> String {
    let mut legal = String::new();
    if name.starts_with(|first: char| first.is_ascii_digit()) {
        legal.push('_');
    }
    for character in name.chars() {
        if character.is_ascii_alphanumeric() {
            legal.push(character);
        } else if character.is_ascii() {
            legal.push('_');
        } else {
            legal.push_str(&format!("u{:04X}", u32::from(character)));
        }
    }
    legal
}
