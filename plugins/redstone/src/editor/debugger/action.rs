//! What the user can ask of the debugger.

use std::path::{Path, PathBuf};

use bevy::prelude::*;

use super::{
    Debugger, WasReset,
    session::{PartsItem, Session},
};
use crate::{
    Breakpoint, Notice, RedstoneClock, RedstoneEditor, RedstonePace, SignalError,
    ecs::clock::MAX_SPEED, editor::past::Reset,
};

/// The most ticks of one step, which is over a year and a half of the game.
const MAX_STEP: u64 = 1_000_000_000;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(act).add_observer(act_without_debugger);
}

/// Trigger it to run, pause or step the [`RedstoneEditor`]'s circuit. Ticks are game ticks.
///
/// An editor with no [`Debugger`] only pauses, runs, steps forward and changes its speed, by its own
/// [`RedstoneClock`].
#[derive(Event, Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum DebugAction {
    /// Pauses it if it runs, and runs it if it is paused.
    TogglePause,
    /// Pauses it.
    Pause,
    /// Runs it. In the past, it plays the recorded ticks first.
    Run,
    /// Pauses, and goes on by that many ticks, or up to a breakpoint. More than 10⁹ are refused.
    Step(u64),
    /// Pauses, and goes back by that many ticks.
    StepBack(u64),
    /// Pauses, and goes to the recorded tick that is nearest to this one.
    GoTo(u64),
    /// Pauses, and goes to the latest tick.
    Latest,
    /// Pauses, and goes back to where a breakpoint was last hit, or else to the first tick.
    RunBack,
    /// Pauses, and begins anew from the state in which the build was opened or last saved. Edits
    /// since then are kept: it goes back no further than one that depends on what the circuit had
    /// done. If it changes any block or item, it can be undone.
    Reset,
    /// Sets how fast it runs.
    SetSpeed(RedstonePace),
    /// Adds a breakpoint.
    Break {
        /// The signal's name.
        signal: String,
        /// The value to stop at. A negative one is in two's complement. With none, any change stops
        /// the circuit.
        value: Option<i128>,
    },
    /// Removes the breakpoints of the signal with this name, or else all of them.
    Unbreak(Option<String>),
    /// Enables or disables a breakpoint, which is added if it is new.
    EnableBreakpoint(Breakpoint, bool),
    /// Removes a breakpoint.
    RemoveBreakpoint(Breakpoint),
    /// Writes the traces of all signals to a file. `.vcd` is added to a name that lacks it.
    ExportVcd(PathBuf),
}

fn act_without_debugger(
    action: On<DebugAction>,
    editor: Single<(&mut RedstoneEditor, &mut RedstoneClock), Without<Debugger>>,
) {
    let (mut editor, mut clock) = editor.into_inner();
    editor.notice = match *action {
        DebugAction::TogglePause | DebugAction::Pause | DebugAction::Run => {
            run_or_pause(&mut clock, &action);
            None
        }
        DebugAction::Step(ticks) if ticks > MAX_STEP => Some(too_long_a_step()),
        DebugAction::Step(ticks) => {
            clock.pause();
            clock.step(ticks);
            None
        }
        DebugAction::SetSpeed(pace) => set_speed(&mut clock, pace),
        _ => Some(Notice::Problem("This editor has no debugger".to_owned())),
    };
}

fn act(action: On<DebugAction>, mut commands: Commands, mut session: Session) {
    session.catch_up();
    let it = &mut *session.parts;
    it.editor.notice = None;
    let notice = match *action {
        DebugAction::TogglePause | DebugAction::Pause | DebugAction::Run => {
            run_or_pause(&mut it.clock, &action);
            let latest = *it.past.ticks().end();
            it.debugger.goal.take_if(|goal| *goal > latest);
            if !it.clock.is_paused() {
                it.debugger.hit = None;
            }
            None
        }
        DebugAction::Step(ticks) if ticks > MAX_STEP => Some(too_long_a_step()),
        DebugAction::Step(ticks) => {
            it.clock.pause();
            it.step(ticks);
            None
        }
        DebugAction::StepBack(ticks) => step_back(it, ticks),
        DebugAction::GoTo(tick) => {
            head_for(it, tick);
            None
        }
        DebugAction::Latest => {
            head_for(it, u64::MAX);
            None
        }
        DebugAction::RunBack => run_back(it),
        DebugAction::Reset => {
            commands.trigger(WasReset);
            let reset = session.reset();
            Some(tell_of_reset(&reset, session.parts.past.now()))
        }
        DebugAction::SetSpeed(pace) => set_speed(&mut it.clock, pace),
        DebugAction::Break { ref signal, value } => {
            Some(outcome(add_breakpoint(it, signal, value)))
        }
        DebugAction::Unbreak(ref signal) => Some(outcome(unbreak(it, signal.as_deref()))),
        DebugAction::EnableBreakpoint(breakpoint, is_enabled) => {
            if it.signals.by_id(breakpoint.signal).is_some() {
                let breakpoints = &mut it.debugger.traces.breakpoints;
                breakpoints.insert(breakpoint, is_enabled);
            }
            None
        }
        DebugAction::RemoveBreakpoint(breakpoint) => {
            it.debugger.traces.breakpoints.remove(&breakpoint);
            None
        }
        DebugAction::ExportVcd(ref path) => Some(export_vcd(it, path)),
    };
    if let Some(notice) = notice {
        session.parts.editor.report(notice);
    }
    session.hold_game();
}

fn too_long_a_step() -> Notice {
    Notice::Problem("A step can be of at most 1,000,000,000 ticks".to_owned())
}

fn tell_of_reset(reset: &Reset, tick: u64) -> Notice {
    let mut message = match (reset.is_at_edit, reset.has_edits) {
        (true, _) => format!("Reset to your edit at tick {tick}, which cannot be made any earlier"),
        (false, true) => "Reset, with your edits kept".to_owned(),
        (false, false) => "Reset".to_owned(),
    };
    if reset.is_step {
        message += ". Undo takes it back";
    }
    Notice::Done(message)
}

fn outcome(result: Result<String, SignalError>) -> Notice {
    result.map_or_else(|cause| Notice::Problem(cause.to_string()), Notice::Done)
}

fn run_or_pause(clock: &mut RedstoneClock, action: &DebugAction) {
    if *action == DebugAction::Run || *action == DebugAction::TogglePause && clock.is_paused() {
        clock.resume();
    } else {
        clock.pause();
    }
}

fn set_speed(clock: &mut RedstoneClock, pace: RedstonePace) -> Option<Notice> {
    if let RedstonePace::Scaled(speed) = pace
        && !(speed > 0.0 && speed <= MAX_SPEED)
    {
        let most = MAX_SPEED * 20.0;
        let cause = format!("The speed must be above 0, and at most {most} ticks a second");
        return Some(Notice::Problem(cause));
    }
    clock.set_pace(pace);
    None
}

fn head_for(it: &mut PartsItem, tick: u64) {
    let (first, latest) = it.past.ticks().into_inner();
    let tick = tick.clamp(first, latest);
    if tick != it.position() {
        it.debugger.hit = None;
    }
    it.debugger.goal = Some(tick);
    it.clock.pause();
}

fn step_back(it: &mut PartsItem, ticks: u64) -> Option<Notice> {
    let (from, first) = (it.position(), *it.past.ticks().start());
    head_for(it, from.saturating_sub(ticks));
    let message = || Notice::Done(format!("Tick {first} is the first that is recorded"));
    (ticks > from - first).then(message)
}

fn run_back(it: &mut PartsItem) -> Option<Notice> {
    let (from, first) = (it.position(), *it.past.ticks().start());
    let before = from.checked_sub(1);
    it.debugger.traces.finish_for_breakpoints();
    let Some((tick, hit)) = before.and_then(|before| it.debugger.traces.last_hit(first..=before))
    else {
        head_for(it, first);
        return None;
    };
    it.stop_at_recorded(tick, hit);
    None
}

fn add_breakpoint(
    it: &mut PartsItem,
    name: &str,
    value: Option<i128>,
) -> Result<String, SignalError> {
    let id = it.signals.id(name)?;
    let signal = it.signals.by_id(id).expect("a name should have a signal");
    let value = value.map(|value| signal.fit(value)).transpose()?;
    let breakpoint = Breakpoint { signal: id, value };
    it.debugger.traces.breakpoints.insert(breakpoint, true);
    let name = signal.name();
    Ok(match value {
        Some(value) => format!("Will stop when `{name}` becomes {}", signal.format(value)),
        None => format!("Will stop when `{name}` changes"),
    })
}

fn unbreak(it: &mut PartsItem, name: Option<&str>) -> Result<String, SignalError> {
    let id = name.map(|name| it.signals.id(name)).transpose()?;
    let breakpoints = &mut it.debugger.traces.breakpoints;
    let removed = breakpoints.extract_if(.., |it, _| id.is_none_or(|id| id == it.signal));
    Ok(match removed.count() {
        0 => "There was no breakpoint to remove".to_owned(),
        1 => "Removed 1 breakpoint".to_owned(),
        count => format!("Removed {count} breakpoints"),
    })
}

fn export_vcd(it: &mut PartsItem, path: &Path) -> Notice {
    if it.signals.is_empty() {
        return Notice::Problem("A waveform shows signals, and none is named".to_owned());
    }
    // So a slip cannot replace a build.
    let path = match path.extension() {
        Some(extension) if extension.eq_ignore_ascii_case("vcd") => path.to_owned(),
        _ => path.with_added_extension("vcd"),
    };
    let (first, latest) = it.past.ticks().into_inner();
    let name = path.display();
    match it.debugger.traces.write_vcd(&path, latest) {
        Ok(()) => Notice::Done(format!("Wrote ticks {first} to {latest} to {name}")),
        Err(cause) => Notice::Problem(format!("Cannot write {name}: {cause}")),
    }
}
