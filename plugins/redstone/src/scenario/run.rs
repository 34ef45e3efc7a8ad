//! Runs a scenario on a new circuit.

mod expect;

use std::{collections::BTreeSet, fmt::Display, path::Path};

use bevy::platform::{
    collections::{HashMap, HashSet},
    time::Instant,
};
use bevy_tickwork_core::SaveFile;

use super::{
    Command, PortId, Scenario, ScenarioError, ScenarioReport, StepId, Unwritten, moment::Moment,
    survey::Survey,
};
use crate::{
    BlockCell, BlockChange, BlockPos, Build, BulkEdit, Circuit, EditHistory, Inventory, MAX_POWER,
    Rules,
    files::warning::Tally,
    sim::{
        LAST_TICK,
        cost::{Cost, TooCostly},
    },
};

/// Game ticks between two clearings of the circuit's events, which would otherwise pile up.
const TICKS_PER_BATCH: u64 = 1 << 16;

type Trace<'a> = &'a mut dyn FnMut(u64, &[u64]);

pub(super) fn run<'a>(
    scenario: &'a Scenario,
    files: &'a Unwritten,
    trace: Option<Trace<'a>>,
) -> Result<ScenarioReport, ScenarioError> {
    let started_at = Instant::now();
    let (builds, rules) = open_builds(scenario, files)?;
    let mut circuit = Circuit::new(scenario.rules.or(rules).unwrap_or_default());
    if scenario.paste.is_some() && circuit.rules() != Rules::Java {
        let cause = "`paste` needs Java's rules: add `rules java`";
        return Err(ScenarioError::new(&scenario.path, None, cause.to_owned()));
    }
    circuit.set_burnout(scenario.burnout.unwrap_or(true));
    let mut commands = scenario.steps.iter().map(|step| &step.command);
    let counts_changes = commands.any(|it| matches!(it, Command::Changed(_)));
    let mut runner = Runner {
        scenario,
        files,
        builds,
        tags: Vec::new(),
        report: ScenarioReport {
            circuit,
            catalog: scenario.catalog.clone(),
            ..Default::default()
        },
        tally: scenario.tally.clone(),
        rounds_left: Vec::new(),
        blocks_added: 0,
        next_cost_check: 1,
        loaded_at: None,
        trace,
        last_traced: None,
        survey: counts_changes.then(Survey::default),
        changed: None,
    };

    let mut index = 0;
    while let Some(step) = scenario.steps.get(index) {
        let flow = runner
            .execute(&step.command, step.line)
            .map_err(|cause| ScenarioError::new(&scenario.path, Some(step.line), cause))?;
        index = match flow {
            Flow::Next => index + 1,
            Flow::After(StepId(step)) => step + 1,
        };
    }
    runner
        .check_cost()
        .map_err(|cause| ScenarioError::new(&scenario.path, None, cause))?;
    let loaded_at = runner.finish_loading();

    let mut report = runner.report;
    report.load_time = loaded_at - started_at;
    report.run_time = loaded_at.elapsed();
    report.warnings = runner.tally.warnings();
    Ok(report)
}

/// Every file, read once however often it is pasted, and the rules of the first.
///
/// All the copies together are held to the limits of one build.
fn open_builds<'a>(
    scenario: &'a Scenario,
    files: &Unwritten,
) -> Result<(HashMap<&'a Path, Build>, Option<Rules>), ScenarioError> {
    let mut builds = HashMap::new();
    let mut rules = None;
    let mut copies = HashSet::new();
    let mut cost = Cost::default();
    for step in &scenario.steps {
        let Command::Load { file, at } = &step.command else {
            continue;
        };
        let error = |cause: &dyn Display| {
            let cause = format!("cannot load `{}`: {cause}", file.display());
            ScenarioError::new(&scenario.path, Some(step.line), cause)
        };
        if !builds.contains_key(file.as_path()) {
            let build = files.get(file).map(|bytes| Build::from_bytes(bytes));
            let build = build.unwrap_or_else(|| Build::open(file));
            let build = build.map_err(|cause| error(&cause))?;
            rules.get_or_insert(build.rules());
            builds.insert(file.as_path(), build);
        }
        if copies.insert((file, at)) {
            let added = cost.plus(builds[file.as_path()].cost());
            cost = added.map_err(|cause| error(&too_large(cause)))?;
        }
    }
    Ok((builds, rules))
}

fn too_large(cause: TooCostly) -> String {
    format!("the circuit is too large: {cause}")
}

/// Where a run goes on after a step.
enum Flow {
    Next,
    After(StepId),
}

struct Runner<'a> {
    scenario: &'a Scenario,
    files: &'a Unwritten,
    builds: HashMap<&'a Path, Build>,
    /// For each tag of the scenario's catalog, that in the catalog which `resume` has brought.
    tags: Vec<u32>,
    report: ScenarioReport,
    tally: Tally,
    /// For each `repeat` that is running, outermost first.
    rounds_left: Vec<u64>,
    /// By `load` and `place`, including those that replaced another.
    blocks_added: usize,
    next_cost_check: usize,
    loaded_at: Option<Instant>,
    trace: Option<Trace<'a>>,
    /// The values last given to `trace`.
    last_traced: Option<Vec<u64>>,
    /// Kept only if the scenario has a `changed`.
    survey: Option<Survey>,
    /// What the last `tick` found to differ.
    changed: Option<BTreeSet<BlockPos>>,
}

impl Runner<'_> {
    fn execute(&mut self, command: &Command, line: usize) -> Result<Flow, String> {
        let needs_no_graph = matches!(
            command,
            Command::Load { .. }
                | Command::Place(..)
                | Command::Break(_)
                | Command::Repeat { .. }
                | Command::End { .. }
        );
        if !needs_no_graph {
            self.check_cost()?;
        }
        match *command {
            Command::Load { ref file, at } => {
                let build = &self.builds[file.as_path()];
                let ScenarioReport {
                    circuit, catalog, ..
                } = &mut self.report;
                match self.scenario.paste {
                    Some(mode) => build.paste_as(circuit, catalog, at, mode),
                    None => build.paste(circuit, catalog, at),
                }
                self.tally.merge(build.tally(), at);
                self.blocks_added += build.cells().len();
                if self.survey.is_some() {
                    self.check_cost()?;
                    self.report.circuit.apply_edits();
                    self.update_survey();
                }
            }
            Command::Resume(ref file) => self.resume(file)?,
            Command::Place(at, cell) => {
                self.place(at, self.retagged(cell));
                self.blocks_added += 1;
            }
            Command::Break(at) => self.place(at, BlockCell::default()),
            Command::Fill(at, ref inventory) => self.fill(at, inventory)?,
            Command::Together(ref changes) => self.rewrite(changes)?,
            Command::Set { port, value } => self.set(port, value)?,
            Command::Use(at) => {
                self.finish_loading();
                if !self.report.circuit.use_block(at) {
                    return Err(format!("{} at {at} cannot be used", self.block_name(at)));
                }
            }
            Command::Tick(ticks) => self.tick(ticks)?,
            Command::ExpectPort { port, value } => self.expect_port(port, value, line),
            Command::ExpectBlock(at, ref wanted) => self.expect_block(at, wanted, line),
            Command::Holds(at, ref wanted) => self.expect_slots(at, wanted, line),
            Command::Changed(cells) => self.expect_changes(cells, line)?,
            Command::Repeat { times: 0, end } => return Ok(Flow::After(end)),
            Command::Repeat { times, .. } => self.rounds_left.push(times - 1),
            Command::End { start } => {
                if let Some(rounds @ 1..) = self.rounds_left.pop() {
                    self.rounds_left.push(rounds - 1);
                    return Ok(Flow::After(start));
                }
            }
        }
        self.sample();
        Ok(Flow::Next)
    }

    /// Builds that are cheap apart can be costly together, so the whole circuit is checked before it
    /// is first wired, and whenever it has grown by an eighth.
    fn check_cost(&mut self) -> Result<(), String> {
        if self.blocks_added < self.next_cost_check {
            return Ok(());
        }
        self.next_cost_check = self.blocks_added + self.blocks_added.div_ceil(8);
        self.report.circuit.check_cost().map_err(too_large)
    }

    /// Builds the graph, the first time only, and returns when that was done.
    fn finish_loading(&mut self) -> Instant {
        if let Some(loaded_at) = self.loaded_at {
            return loaded_at;
        }
        self.report.circuit.apply_edits();
        let loaded_at = *self.loaded_at.insert(Instant::now());
        self.sample();
        loaded_at
    }

    fn resume(&mut self, file: &Path) -> Result<(), String> {
        let moment = match self.files.get(file) {
            Some(bytes) => Moment::from_text(&String::from_utf8_lossy(bytes)),
            None => Moment::load(file),
        };
        let error = |cause| format!("cannot resume `{}`: {cause}", file.display());
        let Moment { circuit, catalog } = moment.map_err(error)?;
        (self.report.circuit, self.report.catalog) = (Circuit::restore(&circuit), catalog);
        self.tags = self.report.catalog.absorb(&self.scenario.catalog);
        self.finish_loading();
        if let Some(survey) = &mut self.survey {
            *survey = Survey::default();
            let chunks = self.report.circuit.chunks();
            self.report.circuit.mark_chunks(chunks.into_iter());
            self.update_survey();
        }
        Ok(())
    }

    fn retagged(&self, cell: BlockCell) -> BlockCell {
        let tag = self.tags.get(cell.tag as usize);
        tag.map_or(cell, |&tag| cell.with_tag(tag))
    }

    fn set(&mut self, port: PortId, value: u64) -> Result<(), String> {
        self.finish_loading();
        for (bit, &at) in self.scenario.port(port).cells().iter().enumerate() {
            let power = MAX_POWER * (value >> bit & 1) as u8;
            if !self.report.circuit.set_power(at, power) {
                let found = self.block_name(at);
                return Err(format!("bit {bit} at {at} is {found}, not a lever"));
            }
        }
        Ok(())
    }

    /// Until the circuit first runs, blocks are placed all together, as a build is.
    fn place(&mut self, at: BlockPos, cell: BlockCell) {
        let circuit = &mut self.report.circuit;
        if self.scenario.paste.is_some() {
            return circuit.set_block(at, cell);
        }
        circuit.set(at, cell);
        if self.loaded_at.is_some() {
            circuit.apply_edits();
        }
    }

    fn rewrite(&mut self, changes: &[BlockChange]) -> Result<(), String> {
        self.finish_loading();
        let retagged = changes.iter().map(|change| BlockChange {
            cell: change.cell.map(|cell| self.retagged(cell)),
            ..change.clone()
        });
        let edit = BulkEdit::from_changes(&self.report.circuit, &retagged.collect::<Vec<_>>());
        EditHistory::default().rewrite(&mut self.report.circuit, edit);
        self.blocks_added += changes.len();
        for BlockChange { pos, stacks, .. } in changes {
            // This has the words for why they did not go in.
            if let Some(stacks) = stacks
                && self.report.circuit.inventory(*pos) != Some(stacks)
            {
                self.fill(*pos, stacks)?;
            }
        }
        Ok(())
    }

    fn fill(&mut self, at: BlockPos, inventory: &Inventory) -> Result<(), String> {
        if self.report.circuit.set_inventory(at, inventory.clone()) {
            return Ok(());
        }
        let block = self.block_name(at);
        Err(match self.report.circuit.slot_count(at) {
            0 => format!("{block} at {at} holds no items"),
            slots if inventory.extent() > slots.into() => {
                format!("{block} at {at} has no slot after {}", slots - 1)
            }
            _ => format!("{block} at {at} is no crafter, and has no slot to disable"),
        })
    }

    fn tick(&mut self, mut ticks: u64) -> Result<(), String> {
        self.finish_loading();
        if self.report.circuit.now().saturating_add(ticks) > LAST_TICK {
            return Err(format!("a run can last {LAST_TICK} game ticks at most"));
        }
        let batch_size = if self.trace.is_some() {
            1
        } else {
            TICKS_PER_BATCH
        };
        while ticks > 0 {
            let circuit = &mut self.report.circuit;
            let is_last = ticks <= batch_size || circuit.is_settled();
            let batch = if is_last { ticks } else { batch_size };
            circuit.run(batch);
            circuit.drain_events().for_each(drop);
            self.sample();
            ticks -= batch;
        }
        self.changed = self.update_survey();
        Ok(())
    }

    /// Returns the cells that differ since the last call, if anything asks for those.
    #[inline]
    fn update_survey(&mut self) -> Option<BTreeSet<BlockPos>> {
        let ScenarioReport {
            circuit, catalog, ..
        } = &mut self.report;
        Some(self.survey.as_mut()?.update(circuit, catalog))
    }

    fn sample(&mut self) {
        let (Some(trace), Some(_)) = (&mut self.trace, self.loaded_at) else {
            return;
        };
        // Edits are left queued, so that tracing cannot change what happens.
        let circuit = &self.report.circuit;
        let values: Vec<_> = self
            .scenario
            .ports
            .iter()
            .map(|port| port.signal().read(circuit))
            .collect();
        if self.last_traced.as_ref() != Some(&values) {
            trace(circuit.now(), self.last_traced.insert(values));
        }
    }

    fn block_name(&self, at: BlockPos) -> String {
        let cell = self.report.circuit.get(at);
        format!("`{}`", self.report.catalog.java_state(cell).name())
    }
}
