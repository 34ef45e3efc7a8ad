//! A scenario's ports as a value change dump.

use std::{
    collections::{HashMap, HashSet},
    error::Error,
    io::{self, BufWriter},
    path::Path,
};

use bevy_tickwork_core::AtomicFile;
use bevy_tickwork_redstone::{Scenario, ScenarioPort, ScenarioReport};
use vcd::{IdCode, TimescaleUnit, Value, Writer};

/// The format has no unit of 50 ms, so a game tick is five units of 10 ms.
const UNIT_MS: u32 = 10;
const UNITS_PER_TICK: u64 = 5;

/// Runs the scenario, writing its waveform to `path`.
pub fn record(scenario: &Scenario, path: &Path) -> Result<ScenarioReport, Box<dyn Error>> {
    let cannot_write = |cause: io::Error| format!("cannot write `{}`: {cause}", path.display());
    // `--vcd *.scenario` would otherwise replace the first scenario.
    let is_vcd = path
        .extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("vcd"));
    if !is_vcd && path.exists() {
        let path = path.display();
        return Err(format!("`{path}` is not replaced, as its name does not end in `.vcd`").into());
    }
    if scenario.ports().is_empty() {
        return Err("a waveform shows ports, and this scenario has none".into());
    }

    let mut waveform = Waveform::create(path, scenario.ports()).map_err(cannot_write)?;
    let mut written = Ok(());
    let report = scenario.run_traced(|tick, values| {
        if written.is_ok() {
            written = waveform.change(tick, values);
        }
    })?;
    written.map_err(cannot_write)?;
    waveform.finish(report.ticks()).map_err(cannot_write)?;
    Ok(report)
}

/// A different Verilog identifier for each port: ASCII letters, digits and `_`, with no digit first.
///
/// Escaped identifiers would keep more of a name, but viewers still take `[` in one for a range and
/// `.` for a scope.
fn identifiers(ports: &[ScenarioPort]) -> Vec<String> {
    // A name that is legal as it stands is never given to another port.
    let mut taken: HashSet<_> = ports.iter().map(|port| port.name().to_owned()).collect();
    let mut copies = HashMap::<String, u32>::new();
    let mut names = Vec::new();
    for port in ports {
        let stem = legal_name(port.name());
        let mut name = stem.clone();
        while stem != port.name() && !taken.insert(name.clone()) {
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

struct Waveform {
    file: BufWriter<AtomicFile>,
    wires: Vec<Wire>,
    tick: Option<u64>,
}

struct Wire {
    id: IdCode,
    width: u32,
    value: Option<u64>,
}

impl Waveform {
    fn create(path: &Path, ports: &[ScenarioPort]) -> io::Result<Self> {
        let mut file = BufWriter::new(AtomicFile::create(path)?);
        let mut writer = Writer::new(&mut file);
        writer.timescale(UNIT_MS, TimescaleUnit::MS)?;
        writer.add_module("circuit")?;
        let mut wires = Vec::new();
        for (port, name) in ports.iter().zip(identifiers(ports)) {
            let width = port.bits().len() as u32;
            let id = writer.add_wire(width, &name)?;
            wires.push(Wire {
                id,
                width,
                value: None,
            });
        }
        writer.upscope()?;
        writer.enddefinitions()?;
        Ok(Self {
            file,
            wires,
            tick: None,
        })
    }

    fn change(&mut self, tick: u64, values: &[u64]) -> io::Result<()> {
        let mut writer = Writer::new(&mut self.file);
        if self.tick.replace(tick) != Some(tick) {
            writer.timestamp(tick.saturating_mul(UNITS_PER_TICK))?;
        }
        for (wire, &value) in self.wires.iter_mut().zip(values) {
            if wire.value.replace(value) == Some(value) {
                continue;
            }
            let bit = |index: u32| Value::from(value >> index & 1 == 1);
            match wire.width {
                1 => writer.change_scalar(wire.id, bit(0))?,
                width => writer.change_vector(wire.id, (0..width).rev().map(bit))?,
            }
        }
        Ok(())
    }

    /// Ends on the last tick, so that a viewer shows how long the final values held.
    fn finish(mut self, tick: u64) -> io::Result<()> {
        self.change(tick, &[])?;
        self.file.into_inner()?.commit()
    }
}
