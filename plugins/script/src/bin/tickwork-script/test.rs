//! `tickwork-script test`. [`plan`] reads a `.testplan`, and [`runner`] follows it.

mod plan;
mod runner;

use std::path::{Path, PathBuf};

use bevy_tickwork_core::read_text;
use clap::Args;
use plan::PlanError;
use runner::PlanRunner;

use crate::{Outcome, Result, print, print_error, program_or_report, report_error};

const MAX_PLAN_BYTES: u64 = 32 << 20;

#[derive(Args)]
pub struct TestOptions {
    /// Scripts or .yarnproject files, each with a .testplan of the same name beside it
    #[arg(required = true)]
    files: Vec<PathBuf>,
}

pub fn run(options: &TestOptions) -> Result {
    let mut outcomes = Vec::new();
    for file in &options.files {
        let outcome = test(file).unwrap_or_else(|error| report_error(&*error));
        let verdict = if outcome == Outcome::Success {
            "ok    "
        } else {
            "FAILED"
        };
        print(format_args!("{verdict} {}", file.display()))?;
        outcomes.push(outcome);
    }
    let passed = outcomes
        .iter()
        .filter(|&&outcome| outcome == Outcome::Success)
        .count();
    print(format_args!(
        "{passed} passed, {} failed",
        outcomes.len() - passed
    ))?;
    Ok(outcomes.into_iter().max().unwrap_or(Outcome::Success))
}

fn test(file: &Path) -> Result {
    let script = runner::compiler().read([file])?;
    let Some(program) = program_or_report(&script) else {
        return Ok(Outcome::ScriptErrors);
    };
    let path = file.with_extension("testplan");
    let shown = path.display();
    let text = read_text(&path, MAX_PLAN_BYTES)
        .map_err(|error| format!("cannot read `{shown}`: {error}"))?;
    let steps = plan::parse(&text)
        .map_err(|PlanError { line, cause }| format!("{shown}:{line}: {cause}"))?;

    let mut runner = PlanRunner::new(program.clone(), script.source_language());
    for (line, step) in steps {
        if let Err(cause) = runner.follow(step) {
            print_error(format_args!("error: {shown}:{line}: {cause}"));
            return Ok(Outcome::ScriptErrors);
        }
    }
    Ok(Outcome::Success)
}
