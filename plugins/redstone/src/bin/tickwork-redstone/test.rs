//! The `test` command.

use std::{
    error::Error,
    io::{self, Write},
    path::{Path, PathBuf},
};

use bevy_tickwork_redstone::{Build, BuildFormat, Scenario, ScenarioReport};

use crate::{Outcome, convert, report_error, waveform};

#[derive(clap::Args)]
pub struct Options {
    /// Also print the seconds spent loading and running, and the game ticks run
    #[arg(long)]
    time: bool,
    /// Write the ports of one scenario to FILE, as a waveform for GTKWave or Surfer
    #[arg(long, value_name = "FILE")]
    #[expect(clippy::doc_markdown, reason = "this is also the text of --help")]
    vcd: Option<PathBuf>,
    /// Write the circuit as one scenario leaves it to FILE, in the format that its extension names
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// The scenarios to run
    #[arg(required = true, value_name = "SCENARIO")]
    files: Vec<PathBuf>,
}

pub fn run(options: &Options, out: &mut impl Write) -> io::Result<Outcome> {
    if (options.vcd.is_some() || options.save.is_some()) && options.files.len() > 1 {
        return Ok(report_error(
            "`--vcd` and `--save` take one scenario at a time",
        ));
    }
    let mut worst = Outcome::Success;
    for file in &options.files {
        let report = match run_file(file, options.vcd.as_deref()) {
            Ok(report) => report,
            Err(cause) => {
                worst = worst.max(report_error(cause));
                continue;
            }
        };
        worst = worst.max(print_report(file, &report, out)?);
        if options.time {
            print_times(&report, out)?;
        }
        if let Some(path) = &options.save {
            worst = worst.max(save(report, path, out)?);
        }
    }
    Ok(worst)
}

fn save(report: ScenarioReport, path: &Path, out: &mut impl Write) -> io::Result<Outcome> {
    let (circuit, catalog) = report.into_circuit();
    convert::save(&Build::capture_all(&circuit, &catalog), path, out)
}

fn run_file(file: &Path, vcd: Option<&Path>) -> Result<ScenarioReport, Box<dyn Error>> {
    if BuildFormat::of_path(file).is_some() {
        let file = file.display();
        return Err(format!("{file}: this is a build; write a scenario that loads it").into());
    }
    let scenario = Scenario::open(file)?;
    match vcd {
        Some(vcd) => waveform::record(&scenario, vcd),
        None => Ok(scenario.run()?),
    }
}

fn print_report(file: &Path, report: &ScenarioReport, out: &mut impl Write) -> io::Result<Outcome> {
    let file = file.display();
    for warning in report.warnings() {
        writeln!(out, "{file}: warning: {warning}")?;
    }
    for failure in report.failures() {
        writeln!(out, "{file}:{}: {failure}", failure.line)?;
    }
    let (verdict, outcome) = if report.passed() {
        ("ok", Outcome::Success)
    } else {
        ("FAILED", Outcome::Failure)
    };
    let met = report.met();
    let all = met + report.unmet();
    writeln!(out, "{file}: {verdict}, {met} of {all} expectations met")?;
    Ok(outcome)
}

fn print_times(report: &ScenarioReport, out: &mut impl Write) -> io::Result<()> {
    let load = report.load_time().as_secs_f64();
    let run = report.run_time().as_secs_f64();
    let ticks = report.ticks();
    writeln!(out, "load_s={load:.6} run_s={run:.6} ticks={ticks}")
}
