//! `tickwork-script check`.

use std::path::PathBuf;

use bevy_tickwork_script::ScriptCompiler;
use clap::Args;

use crate::{Outcome, Result, count_of, print, strings};

#[derive(Args)]
pub struct CheckOptions {
    /// Scripts, or folders of them
    #[arg(required = true)]
    paths: Vec<PathBuf>,
    /// Also report the lines that this string table lacks, or has outdated or broken; may be repeated
    #[arg(long, value_name = "CSV")]
    table: Vec<PathBuf>,
    /// Exit with 1 for warnings too
    #[arg(long)]
    deny_warnings: bool,
}

pub fn run(options: &CheckOptions) -> Result {
    let script = ScriptCompiler::default().read(&options.paths)?;
    let mut found = script.lint();
    for path in &options.table {
        let table = strings::read(path)?;
        if let Some(program) = script.program() {
            found.extend(table.check(program));
        }
    }
    for diagnostic in &found {
        print(format_args!("{diagnostic}\n"))?;
    }
    let errors = found.iter().filter(|found| found.is_error()).count();
    let warnings = found.len() - errors;
    print(format_args!(
        "{}, {}",
        count_of(errors, "error"),
        count_of(warnings, "warning")
    ))?;
    if errors > 0 || (options.deny_warnings && warnings > 0) {
        return Ok(Outcome::ScriptErrors);
    }
    Ok(Outcome::Success)
}
