//! A scenario's ports as a value change dump.

use std::{
    error::Error,
    io::{self, BufWriter},
    path::Path,
};

use bevy_tickwork_core::AtomicFile;
use bevy_tickwork_redstone::{Scenario, ScenarioPort, ScenarioReport, VcdWriter};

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

    let file = BufWriter::new(AtomicFile::create(path).map_err(cannot_write)?);
    let signals = scenario.ports().iter().map(ScenarioPort::signal);
    let mut vcd = VcdWriter::new(file, signals).map_err(cannot_write)?;
    let mut written = Ok(());
    let report = scenario.run_traced(|tick, values| {
        if written.is_ok() {
            let mut values = values.iter().enumerate();
            written = values.try_for_each(|(index, &value)| vcd.change(tick, index, value));
        }
    })?;
    written
        .and_then(|()| vcd.finish(report.ticks())?.into_inner()?.commit())
        .map_err(cannot_write)?;
    Ok(report)
}
