//! Picks, times and reports the workloads of each plugin's `compare` benchmark.
//!
//! A workload measures ours and its peer in one process, and prints `NAME ours=… peer=… ratio=…`.
//! Less of any measure is better, so a ratio above 1 is in our favour.

use std::{
    array, fmt,
    hint::black_box,
    time::{Duration, Instant},
};

use clap::Parser;

/// A name, and the function that measures and reports under that name.
pub type Workload = (&'static str, fn(&str));

/// Runs those of `workloads` that the command line picks.
pub fn run(workloads: &[Workload]) {
    let filter = Filter::parse();
    for (name, workload) in workloads {
        if filter.picks(name) {
            workload(name);
        }
    }
}

/// The command line of a benchmark. One with options of its own flattens this into them.
#[derive(Parser, Debug)]
#[command(about = None, long_about = None)]
pub struct Filter {
    /// Run only the workloads whose names contain one of these
    words: Vec<String>,
    /// Cargo passes this to every benchmark
    #[arg(long, hide = true)]
    bench: bool,
}

impl Filter {
    /// Whether to run the workload called `name`.
    pub fn picks(&self, name: &str) -> bool {
        self.words.is_empty() || self.words.iter().any(|word| name.contains(word))
    }
}

/// How long `work` takes, and its result.
pub fn time_with_result<T>(work: impl FnOnce() -> T) -> (Duration, T) {
    let start = Instant::now();
    let result = black_box(work());
    (start.elapsed(), result)
}

/// How long `work` takes, not counting the dropping of its result.
pub fn time<T>(work: impl FnOnce() -> T) -> Duration {
    time_with_result(work).0
}

/// Each side's median time over `rounds` calls of `round`, which times every side once.
///
/// The sides take turns so that a busy moment on the machine slows them alike.
pub fn medians<const SIDES: usize>(
    rounds: usize,
    mut round: impl FnMut() -> [Duration; SIDES],
) -> [Duration; SIDES] {
    let results: Vec<_> = (0..rounds).map(|_| round()).collect();
    array::from_fn(|side| {
        let mut times: Vec<_> = results.iter().map(|times| times[side]).collect();
        times.sort();
        times[rounds / 2]
    })
}

/// What one side of a workload cost.
#[derive(Debug, Clone, Copy)]
pub enum Cost {
    /// A span of time.
    Time(Duration),
    /// Any other amount, with its unit.
    Amount(f64, &'static str),
}

impl Cost {
    fn value(self) -> f64 {
        match self {
            Self::Time(time) => time.as_secs_f64(),
            Self::Amount(amount, _) => amount,
        }
    }
}

impl From<Duration> for Cost {
    fn from(time: Duration) -> Self {
        Self::Time(time)
    }
}

impl fmt::Display for Cost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Time(time) => write!(f, "{time:.2?}"),
            Self::Amount(amount, unit) => write!(f, "{amount:.2}{unit}"),
        }
    }
}

/// Prints a workload's line. `costs` are ours and then the peer's, and `note` says what they are of.
#[expect(clippy::print_stdout, reason = "the figures are the output")]
pub fn report(name: &str, costs: [impl Into<Cost>; 2], note: &str) {
    println!("{}", format_line(name, costs.map(Into::into), note));
}

fn format_line(name: &str, [ours, peer]: [Cost; 2], note: &str) -> String {
    let ratio = peer.value() / ours.value();
    format!("{name} ours={ours} peer={peer} ratio={ratio:.2} ({note})")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_side_has_its_own_median() {
        let mut rounds = [[9, 1], [2, 5], [3, 7]].into_iter();
        let times = medians(3, || rounds.next().unwrap().map(Duration::from_secs));
        assert_eq!(times, [3, 5].map(Duration::from_secs));
    }

    #[test]
    fn a_ratio_above_one_is_in_our_favour() {
        let costs = [2, 5].map(|millis| Duration::from_millis(millis).into());
        assert_eq!(
            format_line("tick", costs, "per tick"),
            "tick ours=2.00ms peer=5.00ms ratio=2.50 (per tick)"
        );
    }
}
