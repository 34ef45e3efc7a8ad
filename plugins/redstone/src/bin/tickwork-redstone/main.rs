//! Describes and converts redstone builds, and runs scenarios on them.

mod convert;
mod info;
mod test;
mod waveform;

use std::{
    fmt::Display,
    io::{self, Write},
    path::PathBuf,
    process::ExitCode,
};

use bevy::tasks::{ComputeTaskPool, TaskPool};
use clap::Parser;

/// Describes and converts redstone builds, and runs scenarios on them
#[derive(Parser)]
#[command(name = "tickwork-redstone", version)]
enum Command {
    /// Print a build's size, its blocks, its graph, and what in it is not simulated
    Info {
        /// A .mcstructure, .schem, .litematic or structure .nbt
        file: PathBuf,
    },
    /// Write a build in the format that OUT's extension names, and print what that cannot hold
    Convert {
        /// A .mcstructure, .schem, .litematic or structure .nbt
        #[arg(value_name = "IN")]
        input: PathBuf,
        /// The file to write, in any of those formats
        #[arg(value_name = "OUT")]
        output: PathBuf,
    },
    /// Run scenarios. Exits 0 if all expectations are met, 1 if some are not, 2 on unusable input
    Test(test::Options),
}

/// From best to worst. The number is the exit code.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Outcome {
    Success = 0,
    /// An expectation was not met.
    Failure = 1,
    /// The input could not be used.
    Error = 2,
}

fn main() -> ExitCode {
    let command = Command::parse();
    ComputeTaskPool::get_or_init(TaskPool::default);
    let out = &mut io::stdout().lock();
    let outcome = match command {
        Command::Info { file } => info::run(&file, out),
        Command::Convert { input, output } => convert::run(&input, &output, out),
        Command::Test(options) => test::run(&options, out),
    };
    let outcome = outcome.unwrap_or_else(|error| match error.kind() {
        io::ErrorKind::BrokenPipe => Outcome::Error,
        _ => report_error(error),
    });
    ExitCode::from(outcome as u8)
}

fn report_error(cause: impl Display) -> Outcome {
    // With standard error closed, the exit code is all that is left to say it with.
    let _ = writeln!(io::stderr(), "error: {cause}");
    Outcome::Error
}
