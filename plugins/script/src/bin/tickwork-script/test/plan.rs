//! Yarn Spinner 3's `.testplan` format.

use std::mem;

use bevy_tickwork_script::{Saliency, ScriptValue};

pub enum Step {
    Line(Expected),
    Menu {
        options: Vec<ExpectedOption>,
        /// The number of the one to choose, from 1. With 0, none is.
        select: usize,
    },
    Command(Expected),
    Stop,
    Set(String, ScriptValue),
    Saliency(Saliency),
    Node(String),
    NewRun,
}

/// A text, or `None` for any.
pub type Expected = Option<String>;

pub struct ExpectedOption {
    pub text: Expected,
    pub is_available: bool,
}

/// Each step with its line number.
pub fn parse(text: &str) -> Result<Vec<(usize, Step)>, PlanError> {
    let mut parser = PlanParser {
        rest: text,
        line: 1,
        options: Vec::new(),
    };
    let mut steps = Vec::new();
    while parser.skip_blanks() {
        let line = parser.line;
        if let Some(step) = parser.step().map_err(|cause| PlanError { line, cause })? {
            steps.push((line, step));
        }
    }

    if !parser.options.is_empty() {
        return Err(PlanError {
            line: parser.line,
            cause: "the last options have no `select`".into(),
        });
    }
    if steps.is_empty() {
        return Err(PlanError {
            line: 1,
            cause: "the plan has no steps".into(),
        });
    }
    Ok(steps)
}

pub struct PlanError {
    pub line: usize,
    pub cause: String,
}

struct PlanParser<'a> {
    rest: &'a str,
    line: usize,
    /// Those that wait for their `select`.
    options: Vec<ExpectedOption>,
}

impl<'a> PlanParser<'a> {
    fn step(&mut self) -> Result<Option<Step>, String> {
        let keyword = self.word().to_lowercase();
        self.eat(":");
        if !self.options.is_empty() && !matches!(&*keyword, "option" | "select") {
            return Err("expected `select` after the options".into());
        }
        Ok(Some(match &*keyword {
            "line" => Step::Line(self.expected()?),
            "command" => Step::Command(self.expected()?),
            "option" => {
                let text = self.expected()?;
                let is_available = !self.eat("[disabled]");
                self.options.push(ExpectedOption { text, is_available });
                return Ok(None);
            }
            "select" => {
                let select = self
                    .word()
                    .parse()
                    .map_err(|_| "expected the number of an option")?;
                Step::Menu {
                    options: mem::take(&mut self.options),
                    select,
                }
            }
            "stop" => Step::Stop,
            "set" => self.assignment()?,
            "saliency" => Step::Saliency(match self.word() {
                "first" => Saliency::First,
                "best" => Saliency::Best,
                "best_least_recently_seen" => Saliency::BestLeastSeen,
                _ => return Err("expected `first`, `best` or `best_least_recently_seen`".into()),
            }),
            "node" => Step::Node(self.word().to_owned()),
            "---" => Step::NewRun,
            _ => {
                return Err(format!(
                    "expected `line`, `option`, `select`, `command`, `stop`, `set`, `saliency`, `node` or `---`, found `{keyword}`"
                ));
            }
        }))
    }

    fn assignment(&mut self) -> Result<Step, String> {
        let name = self.word().to_owned();
        if !self.eat("=") {
            return Err(format!("expected `=` after `{name}`"));
        }
        Ok(Step::Set(name, self.value()?))
    }

    fn value(&mut self) -> Result<ScriptValue, String> {
        if let Some(text) = self.backticked()? {
            return Ok(text.into());
        }
        let word = self.word().to_lowercase();
        if let Ok(boolean) = word.parse::<bool>() {
            return Ok(boolean.into());
        }
        match word.parse::<f64>() {
            Ok(number) => Ok(number.into()),
            Err(_) => Err("expected `true`, `false`, a number, or text in backticks".into()),
        }
    }

    fn expected(&mut self) -> Result<Expected, String> {
        match self.backticked()? {
            Some(text) => Ok(Some(text.to_owned())),
            None if self.eat("*") => Ok(None),
            None => Err("expected text in backticks, or `*`".into()),
        }
    }

    fn backticked(&mut self) -> Result<Option<&'a str>, String> {
        if !self.eat("`") {
            return Ok(None);
        }
        let text = self.take(self.rest.find('`').ok_or("a backtick is never closed")?);
        self.take(1);
        Ok(Some(text))
    }

    fn word(&mut self) -> &'a str {
        self.skip_blanks();
        let end = self
            .rest
            .find(|c: char| c.is_whitespace() || ":=#`".contains(c));
        self.take(end.unwrap_or(self.rest.len()))
    }

    fn eat(&mut self, symbol: &str) -> bool {
        self.skip_blanks();
        let is_next = self
            .rest
            .get(..symbol.len())
            .is_some_and(|next| next.eq_ignore_ascii_case(symbol));
        if is_next {
            self.take(symbol.len());
        }
        is_next
    }

    /// Passes blanks and comments, and says whether anything follows.
    fn skip_blanks(&mut self) -> bool {
        loop {
            self.take(self.rest.len() - self.rest.trim_start().len());
            if !self.rest.starts_with('#') {
                return !self.rest.is_empty();
            }
            self.take(self.rest.find('\n').unwrap_or(self.rest.len()));
        }
    }

    fn take(&mut self, bytes: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(bytes);
        self.rest = rest;
        self.line += taken.matches('\n').count();
        taken
    }
}
