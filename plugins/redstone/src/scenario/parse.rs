use std::path::Path;

use bevy::platform::collections::HashMap;

use super::{Command, Scenario, ScenarioError, ScenarioPort, Step};
use crate::{BlockCatalog, BlockPos, Rules, files::build::Tally, files::catalog::parse_typed};

const COMMANDS: &str =
    "rules, burnout, load, port, set, use, place, break, tick, expect, repeat, end";
const MAX_PORT_BITS: usize = 64;

pub(super) fn parse(text: &str, path: &Path) -> Result<Scenario, ScenarioError> {
    let mut parser = Parser {
        scenario: Scenario {
            path: path.to_owned(),
            rules: None,
            burnout: None,
            ports: Vec::new(),
            steps: Vec::new(),
            catalog: BlockCatalog::default(),
            tally: Tally::default(),
        },
        port_by_name: HashMap::new(),
        open_repeats: Vec::new(),
        has_started: false,
    };
    for (line, text) in (1..).zip(text.lines()) {
        let code = text.split('#').next().unwrap_or_default().trim();
        if code.is_empty() {
            continue;
        }
        let command =
            (parser.command(code)).map_err(|e| ScenarioError::new(path, Some(line), e))?;
        (parser.scenario.steps).extend(command.map(|command| Step { line, command }));
    }

    let scenario = parser.scenario;
    if let Some(&start) = parser.open_repeats.last() {
        let line = Some(scenario.steps[start].line);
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
    port_by_name: HashMap<String, usize>,
    open_repeats: Vec<usize>,
    has_started: bool,
}

impl Parser {
    /// Reads one line. Settings and ports hold for the whole run, and so give no command.
    fn command(&mut self, code: &str) -> Result<Option<Command>, String> {
        let (verb, rest) = first_word(code);
        let verb = verb.to_ascii_lowercase();
        if verb == "load" {
            return self.load(rest).map(Some);
        }
        let rest = close_up(rest);
        let words = Vec::from_iter(rest.split_whitespace());
        let command = match (verb.as_str(), words.as_slice()) {
            ("rules", &[edition]) => {
                let options = [("bedrock", Rules::Bedrock), ("java", Rules::Java)];
                let rules = &mut self.scenario.rules;
                return setting(rules, edition, options, self.has_started).map(|()| None);
            }
            ("burnout", &[switch]) => {
                let options = [("on", true), ("off", false)];
                let burnout = &mut self.scenario.burnout;
                return setting(burnout, switch, options, self.has_started).map(|()| None);
            }
            ("port", &[name, ref bits @ ..]) if !bits.is_empty() => {
                return self.declare_port(name, bits).map(|()| None);
            }
            ("set", &[name, value]) => {
                let (port, value) = self.port_value(name, value)?;
                Command::Set { port, value }
            }
            ("use", &[at]) => Command::Use(position(at)?),
            ("place", &[at, block]) => self.place(position(at)?, block)?,
            ("break", &[at]) => Command::Break(position(at)?),
            ("tick", &[ticks]) => Command::Tick(number(ticks)?),
            ("expect", &[at, block]) if at.contains(',') => {
                let (_, meaning) = parse_typed(block).map_err(|error| error.to_string())?;
                Command::ExpectBlock(position(at)?, Box::new(meaning.java))
            }
            ("expect", &[name, value]) => {
                let (port, value) = self.port_value(name, value)?;
                Command::ExpectPort { port, value }
            }
            ("repeat", &[times]) => {
                self.open_repeats.push(self.scenario.steps.len());
                let times = number(times)?;
                Command::Repeat { times, end: 0 }
            }
            ("end", []) => self.end()?,
            _ => return Err(misuse(&verb)),
        };
        self.has_started |= matches!(verb.as_str(), "set" | "use" | "tick");
        Ok(Some(command))
    }

    /// The file's name may have blanks in it, and quotes around it.
    fn load(&self, rest: &str) -> Result<Command, String> {
        let lower_case = rest.to_ascii_lowercase().replace('\t', " ");
        let (file, at) = match lower_case.rfind(" at ") {
            Some(split) if !rest[split..].contains('.') => {
                (&rest[..split], position(&close_up(&rest[split + 4..]))?)
            }
            _ => (rest, BlockPos::default()),
        };
        let file = file.trim().trim_matches('"').replace('\\', "/");
        if file.is_empty() {
            return Err(misuse("load"));
        }
        let file = self.scenario.path.with_file_name("").join(file);
        Ok(Command::Load { file, at })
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
        if name.contains(',') {
            return Err(misuse("port"));
        }
        if bits.len() > MAX_PORT_BITS {
            let count = bits.len();
            return Err(format!(
                "a port has up to {MAX_PORT_BITS} blocks, not {count}"
            ));
        }
        let index = self.scenario.ports.len();
        if (self.port_by_name.insert(name.to_lowercase(), index)).is_some() {
            return Err(format!("there is already a port called {}", quoted(name)));
        }
        self.scenario.ports.push(ScenarioPort {
            name: name.to_owned(),
            bits: Result::from_iter(bits.iter().copied().map(position))?,
        });
        Ok(())
    }

    fn port_value(&self, name: &str, value: &str) -> Result<(usize, u64), String> {
        let &port = (self.port_by_name.get(&name.to_lowercase()))
            .ok_or_else(|| format!("no port called {} is declared above", quoted(name)))?;
        let largest = u64::MAX >> (MAX_PORT_BITS - self.scenario.ports[port].bits.len());
        match number(value)? {
            value if value <= largest => Ok((port, value)),
            value => Err(format!(
                "{} holds 0 to {largest}, not {value}",
                quoted(name)
            )),
        }
    }

    fn end(&mut self) -> Result<Command, String> {
        let start = (self.open_repeats.pop()).ok_or("this `end` has no `repeat`")?;
        let index = self.scenario.steps.len();
        if let Command::Repeat { end, .. } = &mut self.scenario.steps[start].command {
            *end = index;
        }
        Ok(Command::End { start })
    }
}

fn setting<T: Copy + PartialEq>(
    setting: &mut Option<T>,
    word: &str,
    options: [(&str, T); 2],
    has_started: bool,
) -> Result<(), String> {
    let [(first, _), (second, _)] = options;
    let (_, value) = (options.into_iter())
        .find(|(option, _)| option.eq_ignore_ascii_case(word))
        .ok_or_else(|| format!("{} should be `{first}` or `{second}`", quoted(word)))?;
    if has_started {
        Err("this holds for the whole run: put it before any `set`, `use` or `tick`".to_owned())
    } else if setting.replace(value).is_some_and(|before| before != value) {
        Err("this contradicts an earlier line".to_owned())
    } else {
        Ok(())
    }
}

fn misuse(verb: &str) -> String {
    let form = match verb {
        "rules" => "`rules bedrock` or `rules java`",
        "burnout" => "`burnout off` or `burnout on`",
        "load" => "`load FILE` or `load FILE at x,y,z`",
        "port" => "`port NAME x,y,z ...`",
        "set" => "`set NAME N`",
        "use" => "`use x,y,z`",
        "place" => "`place x,y,z BLOCK`",
        "break" => "`break x,y,z`",
        "tick" => "`tick N`",
        "expect" => "`expect NAME N` or `expect x,y,z BLOCK`",
        "repeat" => "`repeat N`",
        "end" => "`end` alone",
        _ => return format!("{} is not one of {COMMANDS}", quoted(verb)),
    };
    format!("this should be {form}")
}

fn first_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    (word, rest.trim())
}

/// Removes the blanks that people leave inside positions and block states.
fn close_up(text: &str) -> String {
    let mut closed = String::with_capacity(text.len());
    for word in text.split_whitespace() {
        let joins = closed.ends_with([',', '[', '=']) || word.starts_with([',', '[', ']', '=']);
        if !joins && !closed.is_empty() {
            closed.push(' ');
        }
        closed.push_str(word);
    }
    closed
}

fn position(word: &str) -> Result<BlockPos, String> {
    match Vec::from_iter(word.splitn(4, ',').map(str::parse)).as_slice() {
        &[Ok(x), Ok(y), Ok(z)] => Ok(BlockPos::new(x, y, z)),
        _ => Err(format!(
            "{} is not a position such as `3,1,-2`",
            quoted(word)
        )),
    }
}

fn number(word: &str) -> Result<u64, String> {
    let lower_case = word.to_ascii_lowercase();
    let number = match lower_case.split_at_checked(2) {
        Some(("0x", digits)) => u64::from_str_radix(digits, 16),
        Some(("0b", digits)) => u64::from_str_radix(digits, 2),
        _ => word.parse(),
    };
    number.map_err(|_| format!("{} is not a whole number from 0 to 2^64 - 1", quoted(word)))
}

/// A word of the file, made short and printable for a message.
fn quoted(word: &str) -> String {
    let start = String::from_iter(word.chars().take(60));
    format!("`{}`", start.escape_debug())
}
