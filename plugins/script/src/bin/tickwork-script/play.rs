//! `tickwork-script play`.

use std::{
    collections::HashSet,
    io::{self, IsTerminal, Write},
    path::{Path, PathBuf},
    slice,
};

use bevy_tickwork_core::SaveFile;
use bevy_tickwork_script::{
    HostCall, MenuItem, ScriptCompiler, ScriptSave, ScriptValue, ScriptVariables, ScriptVm,
    ValueType, VmStatus,
};
use clap::Args;
use rand::{Rng, rngs::Xoshiro256PlusPlus};

use crate::{
    Outcome, Result, loop_guard::LoopGuard, print, print_error, program_or_report, strings,
};

const HELP: &str = "Enter goes on, a number chooses. Also: back, save FILE, load FILE, quit.";

#[derive(Args)]
pub struct PlayOptions {
    /// A script, a .yarnproject, or a folder
    path: PathBuf,
    /// The node, file or label to start at
    #[arg(long, value_name = "NAME")]
    start: Option<String>,
    /// Play unattended with these menu items, counted from 1, until they run out
    #[arg(long, value_name = "1,2,…", value_delimiter = ',', num_args = 0..=1)]
    choose: Option<Vec<usize>>,
    /// Seeds the random numbers, so that the play repeats [default: a new seed each time]
    #[arg(long)]
    seed: Option<u64>,
    /// Show the lines from this string table
    #[arg(long, value_name = "CSV")]
    table: Option<PathBuf>,
    /// What a host function returns, in place of 0, "" or false; may be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = function_result)]
    function: Vec<FunctionResult>,
    /// Go on from a save
    #[arg(long, value_name = "FILE", conflicts_with = "start")]
    load: Option<PathBuf>,
    /// Save where the play stops
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
}

#[derive(Clone)]
struct FunctionResult {
    name: String,
    value: String,
}

fn function_result(argument: &str) -> Result<FunctionResult, &'static str> {
    let (name, value) = argument.split_once('=').ok_or("expected NAME=VALUE")?;
    Ok(FunctionResult {
        name: name.to_owned(),
        value: value.to_owned(),
    })
}

pub fn run(options: &PlayOptions) -> Result {
    let script = ScriptCompiler::default().read([&options.path])?;
    let Some(program) = program_or_report(&script) else {
        return Ok(Outcome::ScriptErrors);
    };
    let mut player = Player {
        options,
        vm: ScriptVm::new(program.clone()),
        variables: ScriptVariables::default(),
        choices: options.choose.as_ref().map(|choices| choices.iter()),
        guessed_functions: HashSet::new(),
        guard: LoopGuard::default(),
    };
    let new_seed = || rand::make_rng::<Xoshiro256PlusPlus>().next_u64();
    player.vm.seed(options.seed.unwrap_or_else(new_seed));
    if let Some(language) = script.source_language() {
        player.vm.set_source_language(language);
    }
    if let Some(path) = &options.table {
        player.vm.set_translation(Some(strings::read(path)?));
    }
    if let Some(start) = &options.start {
        player.vm.jump_to(start)?;
    }
    if let Some(path) = &options.load {
        player.load(path)?;
    }
    if player.pauses_at_lines() {
        print_error(HELP);
    }
    let outcome = player.play()?;
    if let Some(path) = &options.save {
        player.save(path)?;
    }
    Ok(outcome)
}

/// Whether the play goes on after a line or a menu.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Flow {
    Continue,
    Stop,
}

struct Player<'a> {
    options: &'a PlayOptions,
    vm: ScriptVm,
    variables: ScriptVariables,
    /// `None` if the reader is asked.
    choices: Option<slice::Iter<'a, usize>>,
    guessed_functions: HashSet<String>,
    guard: LoopGuard,
}

impl Player<'_> {
    fn play(&mut self) -> Result {
        loop {
            let flow = match self.guard.run(&mut self.vm, &mut self.variables) {
                VmStatus::Line => self.line()?,
                VmStatus::Menu => self.menu()?,
                VmStatus::Finished => Flow::Stop,
                VmStatus::Failed(fault) => {
                    print_error(format_args!("error: {fault}"));
                    return Ok(Outcome::ScriptErrors);
                }
                VmStatus::Function(call) => {
                    let result = self.result_of(&call)?;
                    self.vm.answer(result);
                    Flow::Continue
                }
                status => {
                    if let VmStatus::Command(call) = status {
                        print(format_args!("<<{call}>>"))?;
                    }
                    if !self.vm.perform_command(&mut self.variables) {
                        self.vm.advance();
                    }
                    Flow::Continue
                }
            };
            if flow == Flow::Stop {
                return Ok(Outcome::Success);
            }
        }
    }

    fn pauses_at_lines(&self) -> bool {
        self.choices.is_none() && io::stdin().is_terminal()
    }

    fn line(&mut self) -> Result<Flow> {
        if let Some(line) = self.vm.line() {
            self.guard.charge(line.full_text());
            print(line.full_text())?;
        }
        if self.pauses_at_lines() {
            return self.ask();
        }
        self.vm.advance();
        Ok(Flow::Continue)
    }

    fn menu(&mut self) -> Result<Flow> {
        let items: Vec<_> = self.vm.menu().collect();
        for (number, item) in (1..).zip(&items) {
            self.guard.charge(item.line().full_text());
            let note = if item.is_available() {
                ""
            } else {
                " (unavailable)"
            };
            print(format_args!(
                "  {number}. {}{note}",
                item.line().full_text()
            ))?;
        }
        if !items.iter().any(MenuItem::is_available) {
            self.vm.choose(None)?;
            return Ok(Flow::Continue);
        }

        let Some(choices) = &mut self.choices else {
            return self.ask();
        };
        let Some(&number) = choices.next() else {
            return Ok(Flow::Stop);
        };
        self.choose(number)?;
        print(format_args!("> {number}"))?;
        Ok(Flow::Continue)
    }

    fn choose(&mut self, number: usize) -> Result<()> {
        self.guard = LoopGuard::default();
        self.vm
            .choose(Some(number.wrapping_sub(1)))
            .map_err(|error| format!("cannot choose {number}: {error}").into())
    }

    /// Asks until an answer moves the story, or there is no more input.
    fn ask(&mut self) -> Result<Flow> {
        self.guard = LoopGuard::default();
        loop {
            let is_menu = self.vm.status() == &VmStatus::Menu;
            if is_menu && io::stdin().is_terminal() {
                write!(io::stderr(), "> ")?;
            }
            let Some(answer) = io::stdin().lines().next().transpose()? else {
                return Ok(Flow::Stop);
            };
            let (word, file) = answer.trim().split_once(' ').unwrap_or((answer.trim(), ""));
            let outcome = match (&*word.to_lowercase(), file.trim()) {
                ("quit" | "q", "") => return Ok(Flow::Stop),
                ("", _) if !is_menu => {
                    self.vm.advance();
                    Ok(())
                }
                ("back" | "b", "") => self.roll_back(),
                ("load", file) if !file.is_empty() => self.load(file),
                ("save", file) if !file.is_empty() => {
                    match self.save(file) {
                        Ok(()) => print_error("Saved."),
                        Err(error) => print_error(error),
                    }
                    continue;
                }
                (word, "") if let Ok(number) = word.parse() => self.choose(number),
                _ => Err(HELP.into()),
            };
            match outcome {
                Ok(()) => return Ok(Flow::Continue),
                Err(error) => print_error(error),
            }
        }
    }

    /// Where lines do not pause, going back to one would only lead to the same menu again.
    fn roll_back(&mut self) -> Result<()> {
        let index = self
            .vm
            .history()
            .enumerate()
            .rev()
            .skip(1)
            .find(|(_, entry)| entry.is_choice() || self.pauses_at_lines())
            .map(|(index, _)| index)
            .ok_or("There is nothing to go back to.")?;
        self.vm.roll_back_to(index, &mut self.variables);
        Ok(())
    }

    fn save(&self, path: impl Into<PathBuf>) -> Result<()> {
        let path = path.into();
        let save = self.vm.save(&self.variables)?;
        save.save(&path)
            .map_err(|error| format!("cannot save to `{}`: {error}", path.display()).into())
    }

    fn load(&mut self, path: impl Into<PathBuf>) -> Result<()> {
        let path = path.into();
        let save = ScriptSave::load(&path)
            .map_err(|error| format!("cannot load `{}`: {error}", path.display()))?;
        print_error(self.vm.load(&save, &mut self.variables));
        Ok(())
    }

    fn result_of(&mut self, call: &HostCall) -> Result<ScriptValue> {
        let name = call.name();
        let mut results = self.options.function.iter();
        let Some(FunctionResult { value: given, .. }) = results.rfind(|result| result.name == name)
        else {
            let guess = call
                .result_type()
                .unwrap_or(ValueType::Number)
                .default_value();
            if self.guessed_functions.insert(name.to_owned()) {
                print_error(format_args!(
                    "note: taking `{name}` to return `{guess}`; `--function {name}=VALUE` says otherwise"
                ));
            }
            return Ok(guess);
        };
        let Some(needed) = call.result_type() else {
            return Ok(self.untyped(given));
        };
        convert(given, needed)
            .ok_or_else(|| format!("`{name}` has to return a {needed}, not `{given}`").into())
    }

    /// Yarn would know the type of a result that it computes with, so this one is only shown.
    /// `.adv` knows no types, and gets a boolean, or a number that is shown just as it was given.
    fn untyped(&self, given: &str) -> ScriptValue {
        let is_adv = self.vm.place().is_some_and(|place| {
            let extension = Path::new(&*place.file).extension();
            extension.is_some_and(|extension| extension.eq_ignore_ascii_case("adv"))
        });
        if !is_adv {
            return given.into();
        }
        convert(given, ValueType::Number)
            .filter(|number| number.to_string() == given)
            .or_else(|| convert(given, ValueType::Bool))
            .unwrap_or_else(|| given.into())
    }
}

fn convert(text: &str, needed: ValueType) -> Option<ScriptValue> {
    match needed {
        ValueType::Number => text
            .parse()
            .ok()
            .filter(|number: &f64| number.is_finite())
            .map(Into::into),
        ValueType::Bool => text.to_lowercase().parse::<bool>().ok().map(Into::into),
        _ => Some(text.into()),
    }
}
