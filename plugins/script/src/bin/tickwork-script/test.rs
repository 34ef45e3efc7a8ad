//! `tickwork-script test`.

mod harness;
mod plan;

use std::path::{Path, PathBuf};

use bevy_tickwork_core::read_text;
use clap::Args;
use harness::Harness;

use crate::{Outcome, Result, print, refuse, runnable};

const MAX_PLAN_BYTES: u64 = 32 << 20;

#[derive(Args)]
pub struct Options {
    /// Scripts or .yarnproject files, each with a .testplan of the same name beside it
    #[arg(required = true)]
    files: Vec<PathBuf>,
}

pub fn run(options: &Options) -> Result {
    let mut outcomes = Vec::new();
    for file in &options.files {
        let outcome = test(file).unwrap_or_else(|error| refuse(&*error));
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
    let script = harness::compiler().read([file])?;
    let Some(program) = runnable(&script) else {
        return Ok(Outcome::Faulty);
    };
    let path = file.with_extension("testplan");
    let shown = path.display();
    let text = read_text(&path, MAX_PLAN_BYTES)
        .map_err(|error| format!("cannot read `{shown}`: {error}"))?;
    let steps = plan::parse(&text).map_err(|(line, cause)| format!("{shown}:{line}: {cause}"))?;

    let mut harness = Harness::new(program.clone(), script.source_language());
    for (line, step) in steps {
        if let Err(cause) = harness.follow(step) {
            crate::complain(format_args!("error: {shown}:{line}: {cause}"));
            return Ok(Outcome::Faulty);
        }
    }
    Ok(Outcome::Success)
}
