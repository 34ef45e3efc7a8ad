//! Checks, plays, tests and translates story scripts.

mod check;
mod play;
mod strings;
mod test;
mod unattended;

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
    Check(check::Options),
    /// Play a story in the terminal
    Play(play::Options),
    /// Follow the .testplan beside each script
    Test(test::Options),
    /// Write a string table for translators, or bring one up to date
    Strings(strings::Options),
}

/// From best to worst. The number is the exit code.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Outcome {
    Success = 0,
    Faulty = 1,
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
    ExitCode::from(outcome.unwrap_or_else(|error| refuse(&*error)) as u8)
}

fn refuse(error: &(dyn Error + 'static)) -> Outcome {
    let kind = error.downcast_ref().map(io::Error::kind);
    if kind != Some(io::ErrorKind::BrokenPipe) {
        complain(format_args!("error: {error}"));
    }
    Outcome::CannotRun
}

/// The program, or else nothing, with the script's errors shown.
fn runnable(script: &Script) -> Option<&Arc<Program>> {
    for error in script.diagnostics().iter().filter(|found| found.is_error()) {
        complain(format_args!("{error}\n"));
    }
    script.program()
}

fn print(line: impl Display) -> io::Result<()> {
    writeln!(io::stdout(), "{}", harmless(line))
}

fn complain(line: impl Display) {
    // With standard error closed, the exit code is all that is left to say it with.
    let _ = writeln!(io::stderr(), "{}", harmless(line));
}

/// A script's text must not reach the terminal as control codes.
fn harmless(text: impl Display) -> String {
    let is_code = |c: char| c.is_control() && c != '\n' && c != '\t';
    text.to_string().replace(is_code, "\u{fffd}")
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
