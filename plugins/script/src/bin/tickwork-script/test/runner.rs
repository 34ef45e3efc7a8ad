//! Following a plan, with the host functions that Yarn Spinner's own plans call.

use std::sync::Arc;

use bevy_tickwork_script::{
    HostCall, Program, Saliency, ScriptCompiler, ScriptValue, ScriptVariables, ScriptVm,
    ValueType::{Bool, Number, Text},
    VmStatus,
};

use super::plan::{Expected, ExpectedOption, Step};
use crate::{Result, loop_guard::LoopGuard};

/// The `dummy_…` functions are left out, for the plans to see their types inferred.
pub fn compiler() -> ScriptCompiler {
    ScriptCompiler::default()
        .with_function("assert", &[Bool], Bool)
        .with_function("add_three_operands", &[Number; 3], Number)
        .with_function("set_objective_complete", &[Text], Bool)
        .with_function("is_objective_active", &[Text], Bool)
        .with_function("get_quest_status", &[Text], Text)
}

fn result_of(call: &HostCall) -> Result<ScriptValue, String> {
    let arguments = call.arguments().iter();
    Ok(match call.name() {
        "assert" if !arguments.clone().all(ScriptValue::is_true) => {
            return Err("the assertion is false".into());
        }
        "assert" | "set_objective_complete" | "is_objective_active" | "dummy_bool" => true.into(),
        "add_three_operands" => arguments
            .filter_map(ScriptValue::as_number)
            .map(f64::trunc)
            .sum::<f64>()
            .into(),
        "get_quest_status" => "InProgress".into(),
        "dummy_number" => 1.into(),
        "dummy_string" => "string".into(),
        name => return Err(format!("there is no function `{name}` in a test")),
    })
}

pub struct PlanRunner {
    vm: ScriptVm,
    variables: ScriptVariables,
}

impl PlanRunner {
    pub fn new(program: Arc<Program>, language: Option<&str>) -> Self {
        let mut runner = Self {
            vm: ScriptVm::new(program),
            variables: ScriptVariables::default(),
        };
        runner.vm.set_saliency(Saliency::BestLeastSeen);
        if let Some(language) = language {
            runner.vm.set_source_language(language);
        }
        runner.variables.declare_from(runner.vm.program());
        runner
    }

    pub fn follow(&mut self, step: Step) -> Result<()> {
        match step {
            Step::Line(text) => {
                let is_line = self.next_event()? == VmStatus::Line;
                let is_met = is_line
                    && self
                        .vm
                        .line()
                        .is_some_and(|line| matches_text(&text, line.full_text()));
                self.expect(is_met, &format!("the line {}", describe_text(&text)))?;
                self.vm.advance();
            }
            Step::Command(text) => {
                let is_met = match self.next_event()? {
                    VmStatus::Command(call) => matches_text(&text, &call.to_string()),
                    _ => false,
                };
                self.expect(is_met, &format!("the command {}", describe_text(&text)))?;
                self.vm.advance();
            }
            Step::Menu { options, select } => {
                let is_met = self.next_event()? == VmStatus::Menu && self.offers(&options);
                let listed = options
                    .iter()
                    .map(|option| describe_option(&option.text, option.is_available));
                self.expect(is_met, &describe_options(listed))?;
                self.vm
                    .choose(select.checked_sub(1))
                    .map_err(|error| format!("cannot select {select}: {error}"))?;
            }
            Step::Stop => {
                let is_met = self.next_event()? == VmStatus::Finished;
                self.expect(is_met, "the end")?;
            }
            Step::Set(name, _) if self.variables.get(&name).is_none() => {
                return Err(format!("the script has no variable `{name}`").into());
            }
            Step::Set(name, value) => self.variables.set(&name, value),
            Step::Saliency(saliency) => self.vm.set_saliency(saliency),
            Step::Node(name) => self.vm.jump_to(&name)?,
            Step::NewRun => self.vm.restart(),
        }
        Ok(())
    }

    /// Runs up to a line, a menu, a command or the end.
    fn next_event(&mut self) -> Result<VmStatus> {
        let mut guard = LoopGuard::default();
        loop {
            match guard.run(&mut self.vm, &mut self.variables) {
                event @ (VmStatus::Line
                | VmStatus::Menu
                | VmStatus::Command(_)
                | VmStatus::Finished) => return Ok(event),
                VmStatus::Failed(fault) => return Err(fault.into()),
                VmStatus::Function(call) => match result_of(&call) {
                    Ok(result) => self.vm.answer(result),
                    Err(message) => self.vm.fail(message),
                },
                _ => self.vm.advance(),
            }
        }
    }

    fn offers(&self, options: &[ExpectedOption]) -> bool {
        self.vm.menu().len() == options.len()
            && self.vm.menu().zip(options).all(|(item, option)| {
                matches_text(&option.text, item.line().full_text())
                    && item.is_available() == option.is_available
            })
    }

    fn expect(&self, is_met: bool, expected: &str) -> Result<()> {
        if is_met {
            return Ok(());
        }
        let found = match (self.vm.status(), self.vm.line()) {
            (VmStatus::Line, Some(line)) => format!("the line `{}`", line.full_text()),
            (VmStatus::Command(call), _) => format!("the command `{call}`"),
            (VmStatus::Menu, _) => describe_options(self.vm.menu().map(|item| {
                describe_option(
                    &Some(item.line().full_text().to_owned()),
                    item.is_available(),
                )
            })),
            _ => "the end".into(),
        };
        Err(format!(
            "the script does not follow the plan\n  expected {expected}\n     found {found}{}",
            self.place_suffix()
        )
        .into())
    }

    fn place_suffix(&self) -> String {
        match self.vm.place() {
            Some(place) => format!(" at {}:{}", place.file, place.line),
            None => String::new(),
        }
    }
}

fn matches_text(expected: &Expected, text: &str) -> bool {
    expected.as_ref().is_none_or(|expected| expected == text)
}

fn describe_text(expected: &Expected) -> String {
    match expected {
        Some(text) => format!("`{text}`"),
        None => "*".into(),
    }
}

fn describe_option(text: &Expected, is_available: bool) -> String {
    describe_text(text) + if is_available { "" } else { " [disabled]" }
}

fn describe_options(options: impl Iterator<Item = String>) -> String {
    format!("the options {}", options.collect::<Vec<_>>().join(", "))
}
