//! Reads a scenario, one command to a line.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use bevy::platform::collections::HashMap;

use super::{
    Command, PortId, Scenario, ScenarioError, ScenarioPort, Step, StepId,
    slots::parse_slots,
    words::{
        first_word, parse_number, parse_position, quoted, remove_inner_spaces, split_position,
        split_quoted, without_comment,
    },
};
use crate::{
    Block, BlockCatalog, BlockChange, BlockPos, Inventory, PasteMode, Rules, Signal,
    files::catalog::parse_typed, files::warning::Tally,
};

/// Each command, and how it is written.
const USAGES: [(&str, &str); 18] = [
    ("rules", "`rules bedrock` or `rules java`"),
    ("burnout", "`burnout off` or `burnout on`"),
    ("paste", "`paste saved`, `paste quiet` or `paste updated`"),
    ("load", "`load FILE` or `load FILE at x,y,z`"),
    ("resume", "`resume FILE`"),
    ("port", "`port NAME x,y,z ...`"),
    ("set", "`set NAME N`"),
    ("use", "`use x,y,z`"),
    ("place", "`place x,y,z BLOCK`"),
    ("break", "`break x,y,z`"),
    (
        "fill",
        "`fill x,y,z SLOT=ITEM*COUNT ...` or `fill x,y,z nothing`",
    ),
    ("together", "`together` alone"),
    ("tick", "`tick N`"),
    ("expect", "`expect NAME N` or `expect x,y,z BLOCK`"),
    (
        "holds",
        "`holds x,y,z SLOT=ITEM*COUNT ...` or `holds x,y,z nothing`",
    ),
    ("changed", "`changed N`"),
    ("repeat", "`repeat N`"),
    ("end", "`end` alone"),
];

pub(super) fn parse(text: &str, path: &Path) -> Result<Scenario, ScenarioError> {
    let mut parser = Parser {
        scenario: Scenario {
            path: path.to_owned(),
            rules: None,
            burnout: None,
            paste: None,
            ports: Vec::new(),
            steps: Vec::new(),
            catalog: BlockCatalog::default(),
            tally: Tally::default(),
        },
        port_by_name: HashMap::new(),
        open_repeats: Vec::new(),
        together: None,
        has_started: false,
    };
    for (line, text) in (1..).zip(text.lines()) {
        let code = without_comment(text).trim();
        if code.is_empty() {
            continue;
        }
        let error = |cause| ScenarioError::new(path, Some(line), cause);
        parser.line(line, code).map_err(error)?;
    }

    if let Some(Together { line, .. }) = parser.together {
        let cause = "this `together` has no `end`";
        return Err(ScenarioError::new(path, Some(line), cause));
    }
    let scenario = parser.scenario;
    if let Some(&start) = parser.open_repeats.last() {
        let line = Some(scenario.steps[start.0].line);
        return Err(ScenarioError::new(path, line, "this `repeat` has no `end`"));
    }
    if scenario.steps.is_empty() {
        return Err(ScenarioError::new(path, None, "there is nothing to run"));
    }
    Ok(scenario)
}

struct Parser {
    scenario: Scenario,
    /// By the name in lower case.
    port_by_name: HashMap<String, PortId>,
    /// The `repeat`s that have had no `end` yet, outermost first.
    open_repeats: Vec<StepId>,
    /// Whether there has been a `set`, `use` or `tick`.
    has_started: bool,
    /// The one that has had no `end` yet.
    together: Option<Together>,
}

/// The edits between a `together` and its `end`.
struct Together {
    line: usize,
    changes: BTreeMap<BlockPos, BlockChange>,
}

impl Together {
    fn add(&mut self, command: Option<Command>) -> Result<(), String> {
        let change = match command {
            Some(Command::Place(pos, cell)) => BlockChange::cell(pos, cell),
            Some(Command::Break(pos)) => BlockChange::cell(pos, Block::Air),
            Some(Command::Fill(pos, stacks)) => BlockChange {
                cell: self.changes.get(&pos).and_then(|it| it.cell),
                ..BlockChange::stacks(pos, stacks)
            },
            _ => return Err("only `place`, `break` and `fill` can go in together".to_owned()),
        };
        self.changes.insert(change.pos, change);
        Ok(())
    }
}

impl Parser {
    fn line(&mut self, line: usize, code: &str) -> Result<(), String> {
        let is = |word| code.eq_ignore_ascii_case(word);
        let step = match self.together.take() {
            Some(Together { line, changes }) if is("end") => {
                let command = Command::Together(changes.into_values().collect());
                Some(Step { line, command })
            }
            Some(together) => {
                let command = self.command(code)?;
                return self.together.insert(together).add(command);
            }
            None if is("together") => {
                let changes = BTreeMap::new();
                self.together = Some(Together { line, changes });
                None
            }
            None => self.command(code)?.map(|command| Step { line, command }),
        };
        self.has_started |= step.as_ref().is_some_and(|it| it.command.starts_run());
        self.scenario.steps.extend(step);
        Ok(())
    }

    /// Reads one line. Settings and ports hold for the whole run, and so give no command.
    fn command(&mut self, code: &str) -> Result<Option<Command>, String> {
        let (verb, rest) = first_word(code);
        let verb = verb.to_ascii_lowercase();
        // Names of files and items may have blanks in them.
        match verb.as_str() {
            "load" => return self.load(rest).map(Some),
            "resume" => return Ok(Some(Command::Resume(self.file(&verb, rest)?))),
            "fill" => return container(&verb, rest, Command::Fill).map(Some),
            "holds" => return container(&verb, rest, Command::Holds).map(Some),
            _ => {}
        }
        let (name, rest) = match split_quoted(rest) {
            Some((name, rest)) if !name.is_empty() && rest.starts_with(char::is_whitespace) => {
                (Some(name), rest)
            }
            _ => (None, rest),
        };
        let is_position = |word: &str| name.is_none() && word.contains(',');
        let rest = remove_inner_spaces(rest);
        let words = name.as_deref().into_iter().chain(rest.split_whitespace());
        let words: Vec<_> = words.collect();
        let command = match (verb.as_str(), words.as_slice()) {
            ("rules", &[edition]) => {
                let options = [("bedrock", Rules::Bedrock), ("java", Rules::Java)];
                let rules = &mut self.scenario.rules;
                choose(rules, edition, options, self.has_started)?;
                return Ok(None);
            }
            ("burnout", &[switch]) => {
                let options = [("on", true), ("off", false)];
                let burnout = &mut self.scenario.burnout;
                choose(burnout, switch, options, self.has_started)?;
                return Ok(None);
            }
            ("paste", &[mode]) => {
                self.paste(mode)?;
                return Ok(None);
            }
            ("port", &[name, ref bits @ ..]) if !bits.is_empty() && !is_position(name) => {
                self.declare_port(name, bits)?;
                return Ok(None);
            }
            ("set", &[name, value]) => {
                let (port, value) = self.port_value(name, value)?;
                Command::Set { port, value }
            }
            ("use", &[at]) => Command::Use(parse_position(at)?),
            ("place", &[at, block]) => self.place(parse_position(at)?, block)?,
            ("break", &[at]) => Command::Break(parse_position(at)?),
            ("tick", &[ticks]) => Command::Tick(parse_number(ticks)?),
            ("expect", &[at, block]) if is_position(at) => {
                let (_, meaning) = parse_typed(block).map_err(|error| error.to_string())?;
                Command::ExpectBlock(parse_position(at)?, Box::new(meaning.java))
            }
            ("expect", &[name, value]) => {
                let (port, value) = self.port_value(name, value)?;
                Command::ExpectPort { port, value }
            }
            ("changed", &[cells]) => Command::Changed(parse_number(cells)?),
            ("repeat", &[times]) => {
                self.open_repeats.push(self.next_step());
                let times = parse_number(times)?;
                // The `end` fills this in.
                Command::Repeat {
                    times,
                    end: StepId(0),
                }
            }
            ("end", []) => self.end()?,
            _ => return Err(usage_error(&verb)),
        };
        Ok(Some(command))
    }

    fn paste(&mut self, mode: &str) -> Result<(), String> {
        let mut commands = self.scenario.steps.iter().map(|step| &step.command);
        if commands.any(|it| matches!(it, Command::Load { .. })) {
            return Err("this holds for every build: put it before the first `load`".to_owned());
        }
        let options = [
            ("saved", PasteMode::Saved),
            ("quiet", PasteMode::Quiet),
            ("updated", PasteMode::Updated),
        ];
        choose(&mut self.scenario.paste, mode, options, self.has_started)
    }

    fn load(&self, rest: &str) -> Result<Command, String> {
        let lower_case = rest.to_ascii_lowercase().replace('\t', " ");
        let (file, at) = match lower_case.rfind(" at ") {
            Some(split) if !rest[split..].contains('.') => (
                &rest[..split],
                parse_position(&remove_inner_spaces(&rest[split + 4..]))?,
            ),
            _ => (rest, BlockPos::default()),
        };
        let file = self.file("load", file)?;
        Ok(Command::Load { file, at })
    }

    /// The file's name may have blanks in it, and quotes around it.
    fn file(&self, verb: &str, name: &str) -> Result<PathBuf, String> {
        let name = name.trim().trim_matches('"').replace('\\', "/");
        if name.is_empty() {
            return Err(usage_error(verb));
        }
        Ok(self.scenario.path.with_file_name("").join(name))
    }

    fn place(&mut self, at: BlockPos, block: &str) -> Result<Command, String> {
        let (origin, meaning) = parse_typed(block).map_err(|error| error.to_string())?;
        let cell = self.scenario.catalog.admit(origin, &meaning);
        for concern in meaning.concerns {
            self.scenario.tally.add(concern, 1, at);
        }
        Ok(Command::Place(at, cell))
    }

    fn declare_port(&mut self, name: &str, bits: &[&str]) -> Result<(), String> {
        if bits.len() > Signal::MAX_WIDTH {
            let (most, count) = (Signal::MAX_WIDTH, bits.len());
            return Err(format!("a port has up to {most} blocks, not {count}"));
        }
        let id = PortId(self.scenario.ports.len());
        if self.port_by_name.insert(name.to_lowercase(), id).is_some() {
            return Err(format!("there is already a port called {}", quoted(name)));
        }
        let cells: Result<_, _> = bits.iter().copied().map(parse_position).collect();
        let signal = Signal::unchecked(name.to_owned(), cells?);
        self.scenario.ports.push(ScenarioPort(signal));
        Ok(())
    }

    fn port_value(&self, name: &str, value: &str) -> Result<(PortId, u64), String> {
        let Some(&port) = self.port_by_name.get(&name.to_lowercase()) else {
            return Err(format!("no port called {} is declared above", quoted(name)));
        };
        let value = parse_number(value)?;
        let largest = self.scenario.port(port).largest();
        if value > largest {
            let name = quoted(name);
            return Err(format!("{name} holds 0 to {largest}, not {value}"));
        }
        Ok((port, value))
    }

    fn end(&mut self) -> Result<Command, String> {
        let start = self
            .open_repeats
            .pop()
            .ok_or("this `end` has no `repeat`")?;
        let this_step = self.next_step();
        if let Command::Repeat { end, .. } = &mut self.scenario.steps[start.0].command {
            *end = this_step;
        }
        Ok(Command::End { start })
    }

    /// The step that the line being read will become.
    fn next_step(&self) -> StepId {
        StepId(self.scenario.steps.len())
    }
}

/// Reads a position and the slots of the container there.
fn container(
    verb: &str,
    rest: &str,
    command: fn(BlockPos, Inventory) -> Command,
) -> Result<Command, String> {
    let (at, slots) = split_position(rest);
    if slots.is_empty() {
        return Err(usage_error(verb));
    }
    let at = parse_position(&remove_inner_spaces(at))?;
    Ok(command(at, parse_slots(slots)?))
}

/// Sets `setting` to the one of `options` that `word` names.
fn choose<T: Copy + PartialEq, const N: usize>(
    setting: &mut Option<T>,
    word: &str,
    options: [(&str, T); N],
    has_started: bool,
) -> Result<(), String> {
    let chosen = options
        .iter()
        .find(|(name, _)| name.eq_ignore_ascii_case(word));
    let Some(&(_, value)) = chosen else {
        let names = options.map(|(name, _)| format!("`{name}`"));
        let (others, last) = (names[..N - 1].join(", "), &names[N - 1]);
        return Err(format!("{} should be {others} or {last}", quoted(word)));
    };
    if has_started {
        let cause = "this holds for the whole run: put it before any `set`, `use` or `tick`";
        return Err(cause.to_owned());
    }
    if setting.is_some_and(|earlier| earlier != value) {
        return Err("this contradicts an earlier line".to_owned());
    }
    *setting = Some(value);
    Ok(())
}

fn usage_error(verb: &str) -> String {
    if let Some((_, usage)) = USAGES.iter().find(|(name, _)| *name == verb) {
        return format!("this should be {usage}");
    }
    let names = USAGES.map(|(name, _)| name).join(", ");
    format!("{} is not one of {names}", quoted(verb))
}
