//! The commands that check something: `expect`, `holds` and `changed`.

use super::Runner;
use crate::{
    BlockCell, BlockPos, Circuit, Inventory,
    block::named_state::{NamedState, Property},
    scenario::{PortId, ScenarioFailure, ScenarioReport, slots::matches_slots, survey::java_state},
    sim::edition::EditTiming,
};

/// How many of the cells that changed a failure names.
const MAX_NAMED: usize = 24;

impl Runner<'_> {
    pub(super) fn expect_port(&mut self, port: PortId, wanted: u64, line: usize) {
        let port = self.scenario.port(port);
        let found = port.read(as_seen(&mut self.report.circuit));
        if found == wanted {
            self.report.met += 1;
        } else {
            self.fail(line, &port.name(), &wanted, &found);
        }
    }

    pub(super) fn expect_block(&mut self, at: BlockPos, wanted: &NamedState, line: usize) {
        let circuit = as_seen(&mut self.report.circuit);
        let found = java_state(circuit, &self.report.catalog, at);
        let found = with_defaults(found, circuit.get(at), wanted);
        if matches_state(&found, wanted) {
            self.report.met += 1;
        } else {
            self.fail(line, &at, wanted, &found);
        }
    }

    pub(super) fn expect_slots(&mut self, at: BlockPos, wanted: &Inventory, line: usize) {
        match as_seen(&mut self.report.circuit).inventory(at).cloned() {
            Some(found) if matches_slots(&found, wanted) => self.report.met += 1,
            Some(found) => self.fail(line, &at, wanted, &found),
            None => {
                let found = format!("{}, which holds no items", self.block_name(at));
                self.fail(line, &at, wanted, &found);
            }
        }
    }

    pub(super) fn expect_changes(&mut self, wanted: u64, line: usize) -> Result<(), String> {
        let changed = self.changed.as_ref();
        let changed = changed.ok_or("`changed` needs a `tick` before it")?;
        if changed.len() as u64 == wanted {
            self.report.met += 1;
            return Ok(());
        }
        let mut found = changed.len().to_string();
        if !changed.is_empty() {
            let named = changed.iter().take(MAX_NAMED).map(ToString::to_string);
            let more = if changed.len() > MAX_NAMED {
                " ..."
            } else {
                ""
            };
            found = format!("{found}: {}{more}", named.collect::<Vec<_>>().join(" "));
        }
        self.fail(line, &"changed", &wanted, &found);
        Ok(())
    }

    fn fail(
        &mut self,
        line: usize,
        subject: &dyn ToString,
        wanted: &dyn ToString,
        found: &dyn ToString,
    ) {
        self.report.unmet += 1;
        if self.report.failures.len() < ScenarioReport::MAX_FAILURES {
            self.report.failures.push(ScenarioFailure {
                line,
                tick: self.report.circuit.now(),
                subject: subject.to_string(),
                wanted: wanted.to_string(),
                found: found.to_string(),
            });
        }
    }
}

/// Adds those `wanted` properties that were left out because they have their defaults.
fn with_defaults(mut found: NamedState, cell: BlockCell, wanted: &NamedState) -> NamedState {
    for (key, _) in wanted.properties() {
        if found.get(key).is_none() {
            // A cell writes each property of its own that is there already.
            let blank = Property::from("");
            let written = cell
                .spelt_out()
                .to_java(Some(found.clone().with(key, blank.clone())));
            if let Some(value) = written.get(key).filter(|&it| *it != blank) {
                found = found.with(key, value.clone());
            }
        }
    }
    found
}

/// Whether `found` is the `wanted` block, and has each property that it gives.
fn matches_state(found: &NamedState, wanted: &NamedState) -> bool {
    let is_same_block = found.name() == wanted.name() || (found.is_air() && wanted.is_air());
    is_same_block
        && wanted
            .properties()
            .all(|(key, value)| match found.get(key) {
                Some(own) => own == value,
                // Bedrock stores nothing for a flag such as `waterlogged` while it is clear.
                None => *value == false.into(),
            })
}

/// The circuit as a player would see it now.
fn as_seen(circuit: &mut Circuit) -> &Circuit {
    if circuit.edit_timing() == EditTiming::AtOnce {
        circuit.apply_edits();
    }
    circuit
}
