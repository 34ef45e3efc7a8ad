//! Naming the editor's cells, and setting them as numbers.
//!
//! [`naming`] knows what would be named, [`keeping`] has the names follow the file and the blocks,
//! and [`tags`] says what the scene shows of them.

mod keeping;
mod naming;
pub(super) mod tags;

use std::{
    convert::Infallible,
    path::{Path, PathBuf},
};

use bevy::prelude::*;

use self::naming::Namer;
pub use self::naming::SignalNaming;
use super::{Notice, RedstoneEditor, editing::Editing, files::EditorFile};
use crate::{
    Block, BlockChange, BlockPos, Radix, Scenario, Signal, SignalError, SignalParts, Signals,
};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(act)
        .add_plugins((keeping::plugin, naming::plugin));
}

/// Trigger it to work on the [`RedstoneEditor`]'s [`Signals`], or its [`Recorder`](crate::Recorder).
///
/// Letter case does not matter in the name of a signal that is there. The editor's
/// [notice](RedstoneEditor::notice) says what was done, or why it was not.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_tickwork_redstone::SignalAction;
/// fn add_nine_and_seven(mut commands: Commands) {
///     for (name, value) in [("a", 9), ("b", 7)] {
///         commands.trigger(SignalAction::Set { name: name.to_owned(), value });
///     }
/// }
/// # bevy::ecs::system::assert_is_system(add_nine_and_seven);
/// ```
#[derive(Event, Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum SignalAction {
    /// Names the selection or the picked block, whichever was chosen last. A blank name stands for
    /// the one on its sign. A signal that has the name already gets these cells.
    ///
    /// Names with commas between, such as `a, b`, take the cells of a row in turn.
    Name(String),
    /// Adds a signal, in place of any that has its name.
    Add(Signal),
    /// Names all that the circuit's signs name, but for what has a name already.
    NameFromSigns,
    /// Takes the ports of a scenario. Where it places their levers and lamps itself, so does this, as
    /// one edit.
    NameFromScenario(PathBuf),
    /// Gives a signal another name.
    Rename {
        /// The name that it has.
        name: String,
        /// The name that it is to have.
        to: String,
    },
    /// Makes a signal's highest bit its lowest.
    Reverse(String),
    /// Shows a signal in another radix.
    SetRadix {
        /// The signal's name.
        name: String,
        /// The radix.
        radix: Radix,
    },
    /// Takes a name away, and keeps it among the [former](SignalNaming::former) ones. The blocks stay.
    Remove(String),
    /// Flips those levers of a signal that differ from a value, lowest bit first.
    Set {
        /// The signal's name.
        name: String,
        /// The value, such as from [`Radix::parse`]. A negative one is in two's complement.
        value: i128,
    },
    /// Shows the names in the scene, or hides them.
    ToggleTags,
    /// Begins a recording, with the circuit as it is.
    Record,
    /// Has the recording expect what the outputs read now.
    Expect,
    /// Says whether recordings also expect that before each new input, and at their end.
    SetExpectsOutputs(bool),
    /// Ends the recording, which is kept until it is saved or discarded.
    StopRecording,
    /// Ends the recording, and [saves](crate::Recording::save) it in place of any file there. A name
    /// that does not end in `.scenario` is refused.
    SaveRecording(PathBuf),
    /// Throws the recording away.
    DiscardRecording,
}

fn act(
    action: On<SignalAction>,
    mut commands: Commands,
    mut editing: Editing,
    editor: Single<(&mut Signals, Namer, &EditorFile), With<RedstoneEditor>>,
) {
    let (mut signals, mut namer, file) = editor.into_inner();
    let signals = &mut signals;
    let can_lose = matches!(
        *action,
        SignalAction::Name(_) | SignalAction::Add(_) | SignalAction::Remove(_)
    );
    let before = can_lose.then(|| Signals::clone(signals));
    let outcome = match &*action {
        SignalAction::Name(name) => {
            namer.follow(editing.circuit());
            name_target(&editing, signals, &namer.naming, name)
        }
        SignalAction::Add(signal) => {
            let named = format!("Named `{}`", signal.name());
            put(signals, signal.clone()).map(|()| named)
        }
        SignalAction::NameFromSigns => name_from_signs(&editing, signals),
        SignalAction::NameFromScenario(path) => {
            let build = file.suggested_path(editing.circuit().rules());
            name_from_scenario(&mut editing, signals, path, &build)
        }
        SignalAction::Rename { name, to } => change(signals, name, |it| it.renamed(to))
            .map(|new| format!("`{}` is now called `{new}`", name.trim())),
        SignalAction::Reverse(name) => change(signals, name, |it| Ok(it.reversed()))
            .map(|name| format!("Reversed the bits of `{name}`")),
        SignalAction::SetRadix { name, radix } => {
            change(signals, name, |it| Ok(it.with_radix(*radix)))
                .map(|name| format!("`{name}` is shown in {radix}"))
        }
        SignalAction::Remove(name) => signals
            .remove(name)
            .map(|signal| format!("Removed the name `{}`", signal.name()))
            .map_err(Refusal::from),
        SignalAction::Set { name, value } => set(&mut editing, signals, name, *value),
        SignalAction::ToggleTags => return namer.naming.hides_tags ^= true,
        _ => return,
    };
    if let Some(before) = before {
        namer.naming.note_losses(&before, signals);
    }
    editing.report(outcome.map_or_else(|Refusal(cause)| Notice::Problem(cause), Notice::Done));
    commands.run_system_cached(keeping::note_change);
}

/// Why an action was not carried out, as a sentence.
struct Refusal(String);

impl From<SignalError> for Refusal {
    fn from(error: SignalError) -> Self {
        let mut cause = error.to_string();
        if let Some(first) = cause.get_mut(..1) {
            first.make_ascii_uppercase();
        }
        Self(cause)
    }
}

/// What an action has done.
type Outcome = Result<String, Refusal>;

fn find(signals: &Signals, name: &str) -> Result<Signal, SignalError> {
    let signal = signals.get(name).cloned();
    signal.ok_or_else(|| SignalError::Unknown(name.trim().to_owned()))
}

fn put(signals: &mut Signals, signal: Signal) -> Result<(), Refusal> {
    let name = signal.name().to_owned();
    match signals.get(&name) {
        Some(_) => signals.replace(&name, signal)?,
        None => signals.add(signal)?,
    };
    Ok(())
}

/// Returns the name that the signal then has.
fn change(
    signals: &mut Signals,
    name: &str,
    changed: impl FnOnce(Signal) -> Result<Signal, SignalError>,
) -> Result<String, Refusal> {
    let signal = changed(find(signals, name)?)?;
    let new_name = signal.name().to_owned();
    signals.replace(name, signal)?;
    Ok(new_name)
}

fn name_target(
    editing: &Editing,
    signals: &mut Signals,
    naming: &SignalNaming,
    name: &str,
) -> Outcome {
    let refusal = |cause: &str| Refusal(cause.to_owned());
    let (first, second) = naming
        .corners()
        .ok_or_else(|| refusal("Pick a component to name, or select a row of them"))?;
    let circuit = editing.circuit();
    let parts = SignalParts::in_box(circuit, first, second)
        .ok_or_else(|| refusal("There is no component to name there"))?;
    let cells = parts.cells();
    let is_list = cells.len() > 1 && name.contains(',');
    let count = if is_list { name.split(',').count() } else { 1 };
    if cells.len() > count * Signal::MAX_WIDTH {
        let most = Signal::MAX_WIDTH;
        let cause = format!("The selection has {parts}, and a signal has up to {most} bits");
        return Err(Refusal(cause));
    }
    if is_list {
        return name_in_turn(signals, &parts, name);
    }
    let on_sign = || editing.catalog().name_on_signs(circuit, cells);
    let name = match name.trim() {
        "" => on_sign().ok_or_else(|| refusal("No sign names that, so give it a name"))?,
        name => name.to_owned(),
    };
    let signal = with_cells(signals, &name, cells.iter().copied())?;
    let place = match cells {
        [only] => format!(" at {only}"),
        _ => format!(", with the lowest bit at {}", cells[0]),
    };
    let done = match signals.get(&name) {
        Some(_) => format!("`{}` is now {parts}{place}", signal.name()),
        None => format!("Named `{}`: {parts}{place}", signal.name()),
    };
    put(signals, signal).map(|()| done)
}

/// For buses whose bits alternate in one row, as they do when a slice with two inputs is stacked.
fn name_in_turn(signals: &mut Signals, parts: &SignalParts, names: &str) -> Outcome {
    let (cells, count) = (parts.cells(), names.split(',').count());
    if !cells.len().is_multiple_of(count) {
        let cause = format!("The selection has {parts}, which {count} names cannot share evenly");
        return Err(Refusal(cause));
    }
    let (mut all, mut own) = (signals.clone(), Signals::default());
    let mut done = Vec::new();
    for (first, name) in names.split(',').enumerate() {
        let signal = with_cells(signals, name, cells[first..].iter().copied().step_by(count))?;
        done.push(format!("`{}` from {}", signal.name(), cells[first]));
        own.add(signal.clone())?;
        put(&mut all, signal)?;
    }
    *signals = all;
    Ok(format!("Named {parts} in turn: {}", done.join(", ")))
}

/// One that has the name already keeps its radix.
fn with_cells(
    signals: &Signals,
    name: &str,
    cells: impl Iterator<Item = BlockPos>,
) -> Result<Signal, SignalError> {
    let radix = signals.get(name).map(Signal::radix).unwrap_or_default();
    Ok(Signal::new(name, cells)?.with_radix(radix))
}

fn name_from_signs(editing: &Editing, signals: &mut Signals) -> Outcome {
    let found = editing.catalog().signals_on_signs(editing.circuit());
    if found.is_empty() {
        let cause = "No sign with words on it is on a component, or beside one";
        return Err(Refusal(cause.to_owned()));
    }
    let added = signals.add_new(found.values().cloned())?;
    Ok(report_added(added, found.len(), "signs"))
}

fn name_from_scenario(
    editing: &mut Editing,
    signals: &mut Signals,
    path: &Path,
    build: &Path,
) -> Outcome {
    let scenario = Scenario::open(path).map_err(|error| Refusal(format!("Cannot read {error}")))?;
    let file = path.file_name().unwrap_or_default().to_string_lossy();
    if scenario.ports().is_empty() {
        return Err(Refusal(format!("{file} has no ports")));
    }
    let added = signals.add_new(scenario.signals_for(build))?;
    let mut done = report_added(added, scenario.ports().len(), &file);

    let mut placed = 0;
    editing.attempt(|circuit, catalog| {
        let mut probes = Vec::new();
        for (pos, block) in scenario.probes_for(build) {
            if matches!(circuit.block(pos), Block::Air | Block::Inert(_))
                && let Ok(cell) = catalog.parse(&block)
            {
                probes.push(BlockChange::cell(pos, cell));
            }
        }
        placed = probes.len();
        Ok::<_, Infallible>(probes)
    });
    match placed {
        0 => {}
        1 => done += ". Placed the block that it puts in a port",
        count => done += &format!(". Placed the {count} blocks that it puts in its ports"),
    }
    Ok(done)
}

fn report_added(added: usize, offered: usize, source: &str) -> String {
    let signals = if added == 1 { "signal" } else { "signals" };
    match offered - added {
        0 => format!("Named {added} {signals} from {source}"),
        left => format!("Named {added} {signals} from {source}, besides {left} named already"),
    }
}

fn set(editing: &mut Editing, signals: &Signals, name: &str, value: i128) -> Outcome {
    let signal = find(signals, name)?;
    let value = signal.fit(value)?;
    let mut levers = signal.levers_to_flip(editing.circuit(), value)?;
    if !levers.is_empty() && editing.leave_past() {
        levers = signal.levers_to_flip(editing.circuit(), value)?;
    }
    for lever in levers {
        editing.use_block(lever);
    }
    Ok(format!(
        "Set `{}` to {}",
        signal.name(),
        signal.format(value)
    ))
}
