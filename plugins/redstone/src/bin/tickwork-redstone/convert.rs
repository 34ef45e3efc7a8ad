//! The `convert` command.

use std::{
    io::{self, Write},
    path::Path,
};

use bevy_tickwork_redstone::Build;

use crate::{Outcome, report_error};

pub fn run(input: &Path, output: &Path, out: &mut impl Write) -> io::Result<Outcome> {
    match Build::open(input) {
        Ok(build) => save(&build, output, out),
        Err(cause) => Ok(report_error(format!("{}: {cause}", input.display()))),
    }
}

/// Writes the build, and prints what the file does not hold.
pub fn save(build: &Build, path: &Path, out: &mut impl Write) -> io::Result<Outcome> {
    let omissions = match build.save_with_report(path) {
        Ok(omissions) => omissions,
        Err(cause) => {
            return Ok(report_error(format!(
                "cannot write `{}`: {cause}",
                path.display()
            )));
        }
    };
    for omission in omissions {
        writeln!(out, "{}: left out: {omission}", path.display())?;
    }
    Ok(Outcome::Success)
}
