//! Checks, plays, tests and translates story scripts.
//!
//! Each subcommand is a module with its options and a `run`, and a variant of [`Command`].

mod check;
mod loop_guard;
mod play;
mod strings;
mod test;

use std::{
    error::Error,
    fmt::Display,
    io::{self, Write},
    process::ExitCode,
    sync::Arc,
};

use bevy_tickwork_script::{Program, Script};
use clap::Parser;

/// Checks, plays, tests and translates .adv and Yarn scripts
///
/// Exits with 0 if all is well, 1 for errors in the scripts, and 2 if it cannot run.
#[derive(Parser)]
#[command(name = "tickwork-script", version)]
enum Command {
    /// Compile files or folders as one project, and lint it
    Check(check::CheckOptions),
    /// Play a story in the terminal
    Play(play::PlayOptions),
    /// Follow the .testplan beside each script
    Test(test::TestOptions),
    /// Write a string table for translators, or bring one up to date
    Strings(strings::StringsOptions),
}

/// How a subcommand went, from best to worst. The number is the exit code.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Outcome {
    Success = 0,
    ScriptErrors = 1,
    CannotRun = 2,
}

type Result<T = Outcome, E = Box<dyn Error>> = std::result::Result<T, E>;

fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Check(options) => check::run(&options),
        Command::Play(options) => play::run(&options),
        Command::Test(options) => test::run(&options),
        Command::Strings(options) => strings::run(&options),
    };
    let outcome = outcome.unwrap_or_else(|error| report_error(&*error));
    ExitCode::from(outcome as u8)
}

fn report_error(error: &(dyn Error + 'static)) -> Outcome {
    let kind = error.downcast_ref().map(io::Error::kind);
    if kind != Some(io::ErrorKind::BrokenPipe) {
        print_error(format_args!("error: {error}"));
    }
    Outcome::CannotRun
}

/// The program, or else nothing, with the script's errors shown.
fn program_or_report(script: &Script) -> Option<&Arc<Program>> {
    for error in script.diagnostics().iter().filter(|found| found.is_error()) {
        print_error(format_args!("{error}\n"));
    }
    script.program()
}

fn print(line: impl Display) -> io::Result<()> {
    writeln!(io::stdout(), "{}", without_control_codes(line))
}

fn print_error(line: impl Display) {
    // With standard error closed, the exit code is all that is left to say it with.
    writeln!(io::stderr(), "{}", without_control_codes(line)).ok();
}

/// A script's text must not reach the terminal as control codes.
fn without_control_codes(text: impl Display) -> String {
    let is_code = |c: char| c.is_control() && c != '\n' && c != '\t';
    text.to_string().replace(is_code, "\u{fffd}")
}

fn count_of(count: usize, noun: &str) -> String {
    let plural = if count == 1 { "" } else { "s" };
    format!("{count} {noun}{plural}")
}
