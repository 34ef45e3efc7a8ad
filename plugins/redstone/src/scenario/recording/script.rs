//! A recording in the words of a scenario.

use std::{collections::BTreeMap, fmt};

use bevy::platform::collections::{HashMap, HashSet};

use super::{Deed, PortIndex, Reading, Recording};
use crate::{Block, BlockCatalog, BlockCell, BlockChange, Rules, scenario::words::as_word};

/// A preview has about so many deeds and expectations.
const PREVIEW_LINES: usize = 200;
const PREVIEW_CHANGES: usize = 6;

/// The text of a scenario.
pub(super) struct Script {
    pub text: String,
    /// For the start and each edit, the line at which it begins and the index of its entry.
    pub anchors: Vec<(usize, usize)>,
}

/// How a script gets the circuit that it begins with, and those after edits.
#[derive(Default)]
pub(super) struct Plan {
    /// The lines that stand for the start, unless it is resumed.
    pub opening: Vec<String>,
    /// The file from which the circuit is resumed, in place of the entry with that index.
    pub resumed: BTreeMap<usize, String>,
}

pub(super) fn write(recording: &Recording, catalog: &BlockCatalog, plan: &Plan) -> Script {
    let mut writer = Writer::new(recording, catalog, plan, 1, usize::MAX);
    writer.line("# Recorded in the redstone editor.");
    writer.anchors.push((writer.lines + 1, 0));
    match plan.resumed.get(&0) {
        Some(file) => writer.resume(file),
        None => plan.opening.iter().for_each(|line| writer.line(line)),
    }
    for (port, name) in writer.names.clone() {
        let cells = recording.ports[port].cells().iter();
        let cells: Vec<_> = cells.map(ToString::to_string).collect();
        writer.line(format_args!("port {name} {}", cells.join(" ")));
    }
    writer.line("");
    writer.has_started = plan.resumed.contains_key(&0);
    writer.entries_from(1);
    writer.expect(recording.final_readings());
    writer.start();
    Script {
        text: writer.text,
        anchors: writer.anchors,
    }
}

pub(super) fn preview(recording: &Recording, catalog: &BlockCatalog, ending: &[Reading]) -> String {
    let mut lines = 0;
    let first = recording.entries().iter().rposition(|entry| {
        lines += 1 + entry.expected.len();
        lines > PREVIEW_LINES
    });
    let first = first.unwrap_or(0).max(1);
    let plan = Plan::default();
    let mut writer = Writer::new(recording, catalog, &plan, first, PREVIEW_CHANGES);
    if first > 1 {
        writer.line("# ...");
    }
    writer.has_started = true;
    writer.entries_from(first);
    writer.expect(ending);
    writer.text
}

struct Writer<'a> {
    recording: &'a Recording,
    catalog: &'a BlockCatalog,
    plan: &'a Plan,
    /// Of the ports that are declared, as words.
    names: BTreeMap<PortIndex, String>,
    states: HashMap<BlockCell, String>,
    max_changes: usize,
    text: String,
    lines: usize,
    anchors: Vec<(usize, usize)>,
    /// Whether a line has ended the loading.
    has_started: bool,
    follows_expectation: bool,
}

impl<'a> Writer<'a> {
    /// One that can write the entries from `first` on.
    fn new(
        recording: &'a Recording,
        catalog: &'a BlockCatalog,
        plan: &'a Plan,
        first: usize,
        max_changes: usize,
    ) -> Self {
        Self {
            recording,
            catalog,
            plan,
            names: port_names(recording, first),
            states: HashMap::new(),
            max_changes,
            text: String::new(),
            lines: 0,
            anchors: Vec::new(),
            has_started: false,
            follows_expectation: false,
        }
    }

    /// Writes the entries from that index on, and the ticks that have run since.
    fn entries_from(&mut self, first: usize) {
        let entries = self.recording.entries();
        let mut now = entries[first - 1].tick;
        for (index, entry) in entries.iter().enumerate().skip(first) {
            self.tick(entry.tick.saturating_sub(now));
            now = entry.tick;
            self.expect(&entry.expected);
            match entry.deed {
                Deed::Start(_) | Deed::Nothing => {}
                Deed::Use(pos) => self.act(format_args!("use {pos}")),
                Deed::Flip { port, bit, value } => {
                    // `set` flips the levers from the lowest, so it stands for a run of such flips.
                    let goes_on = entries.get(index + 1).is_some_and(|next| {
                        next.tick == now
                            && matches!(next.deed, Deed::Flip { port: same, bit: higher, .. }
                                if same == port && higher > bit)
                    });
                    if !goes_on {
                        let reading = self.reading((port, value));
                        self.act(format_args!("set {reading}"));
                    }
                }
                Deed::Edit {
                    ref changes,
                    is_bulk,
                    ..
                } => self.edit(index, changes, is_bulk),
            }
        }
        self.tick(self.recording.now.saturating_sub(now));
    }

    fn edit(&mut self, index: usize, changes: &[BlockChange], is_bulk: bool) {
        if !is_bulk {
            self.start();
        }
        self.has_started = true;
        self.part();
        self.anchors.push((self.lines + 1, index));
        match self.plan.resumed.get(&index) {
            Some(file) => self.resume(file),
            None if is_bulk => {
                self.line("together");
                self.changes(changes, "    ");
                self.line("end");
            }
            None => self.changes(changes, ""),
        }
    }

    fn changes(&mut self, changes: &[BlockChange], indent: &str) {
        for BlockChange { pos, cell, stacks } in changes.iter().take(self.max_changes) {
            match *cell {
                Some(cell) if cell.block == Block::Air => {
                    self.line(format_args!("{indent}break {pos}"));
                }
                Some(cell) => {
                    let state = self.states.entry(cell);
                    let state = state.or_insert_with(|| self.catalog.describe(cell)).clone();
                    self.line(format_args!("{indent}place {pos} {state}"));
                }
                None => {}
            }
            if let Some(stacks) = stacks {
                self.line(format_args!("{indent}fill {pos} {stacks}"));
            }
        }
        if let more @ 1.. = changes.len().saturating_sub(self.max_changes) {
            self.line(format_args!("{indent}# and {more} more"));
        }
    }

    fn tick(&mut self, ticks: u64) {
        if ticks > 0 {
            self.act(format_args!("tick {ticks}"));
        }
    }

    fn expect(&mut self, readings: &[Reading]) {
        for &reading in readings {
            self.start();
            let reading = self.reading(reading);
            self.line(format_args!("expect {reading}"));
            self.follows_expectation = true;
        }
    }

    fn resume(&mut self, file: &str) {
        self.line(format_args!("resume {}", as_word(file)));
    }

    /// Until a scenario starts, its edits are part of the build, and that is not wired.
    fn start(&mut self) {
        if !self.has_started {
            self.act("tick 0  # The circuit is loaded.");
        }
    }

    fn reading(&self, (port, value): Reading) -> String {
        let value = self.recording.ports[port].format(value);
        format!("{} {value}", self.names[&port])
    }

    fn act(&mut self, line: impl fmt::Display) {
        self.has_started = true;
        self.part();
        self.line(line);
    }

    /// Leaves a line free after expectations.
    fn part(&mut self) {
        if self.follows_expectation {
            self.line("");
        }
    }

    fn line(&mut self, line: impl fmt::Display) {
        // The names of items and of mods' blocks come from files.
        self.text += &line.to_string().replace(char::is_control, " ");
        self.text.push('\n');
        self.lines += 1;
        self.follows_expectation = false;
    }
}

/// The signals that there are have their own names. One that is gone, or has other cells now, is
/// declared only if it was used from entry `first` on, and gets a number if its name is taken.
fn port_names(recording: &Recording, first: usize) -> BTreeMap<PortIndex, String> {
    let used = recording.entries()[first..].iter().flat_map(|entry| {
        let set = match entry.deed {
            Deed::Flip { port, .. } => Some(port),
            _ => None,
        };
        entry.expected.iter().map(|it| it.0).chain(set)
    });
    let used = used.chain(recording.seen.iter().map(|it| it.0));
    let (mut names, mut taken) = (BTreeMap::new(), HashSet::new());
    for port in recording.named.iter().map(|it| it.1).chain(used) {
        names.entry(port).or_insert_with(|| {
            let own = recording.ports[port].name();
            let (mut name, mut copy) = (own.to_owned(), 1);
            while !taken.insert(name.to_lowercase()) {
                copy += 1;
                name = format!("{own}_{copy}");
            }
            as_word(&name).into_owned()
        });
    }
    names
}

/// The line that gives a scenario with no build its rules.
pub(super) fn rules_line(rules: Rules) -> &'static str {
    match rules {
        Rules::Bedrock => "rules bedrock",
        Rules::Java => "rules java",
    }
}
