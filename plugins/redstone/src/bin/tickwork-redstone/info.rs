//! The `info` command.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, HashMap},
    io::{self, Write},
    path::Path,
};

use bevy::math::UVec3;
use bevy_tickwork_redstone::Build;

use crate::{Outcome, report_error};

pub fn run(file: &Path, out: &mut impl Write) -> io::Result<Outcome> {
    let build = match Build::open(file) {
        Ok(build) => build,
        Err(cause) => return Ok(report_error(format!("{}: {cause}", file.display()))),
    };
    let mut circuit = build.to_circuit();
    circuit.apply_edits();
    let UVec3 { x, y, z } = build.size();
    let graph = circuit.stats();
    writeln!(out, "size    {x}x{y}x{z}")?;
    writeln!(out, "rules   {:?}", build.rules())?;
    writeln!(out, "graph   {} nodes, {} edges", graph.nodes, graph.edges)?;
    writeln!(out, "blocks  {}", build.cells().len())?;
    for (name, count) in count_by_name(&build) {
        writeln!(out, "{count:>9}  {}", name.escape_debug())?;
    }
    for signal in build.signals() {
        let cells: Vec<_> = signal.cells().iter().map(ToString::to_string).collect();
        writeln!(out, "signal  {}: {}", signal.name(), cells.join(" "))?;
    }
    if let Some(cause) = build.signals_error() {
        writeln!(out, "warning: its names cannot be read, as {cause}")?;
    }

    let warnings = build.warnings();
    if warnings.is_empty() {
        writeln!(out, "everything that affects redstone is simulated")?;
    }
    for warning in warnings {
        writeln!(out, "warning: {warning}")?;
    }
    Ok(Outcome::Success)
}

/// The commonest first.
fn count_by_name(build: &Build) -> Vec<(String, usize)> {
    let mut by_cell = HashMap::<_, usize>::new();
    for (_, cell) in build.cells() {
        *by_cell.entry(cell).or_default() += 1;
    }
    let mut by_name = BTreeMap::new();
    for (cell, count) in by_cell {
        let state = build.catalog().describe(cell);
        let name = state.split('[').next().unwrap_or_default();
        *by_name.entry(name.to_owned()).or_default() += count;
    }
    let mut counts: Vec<_> = by_name.into_iter().collect();
    counts.sort_by_key(|&(_, count)| Reverse(count));
    counts
}
