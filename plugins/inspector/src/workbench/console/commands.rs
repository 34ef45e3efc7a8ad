//! What each typed command triggers.

use std::path::PathBuf;

use bevy::prelude::*;
use bevy_tickwork_redstone::{
    BlockPos, CameraAction, DebugAction, EditAction, EditCommand, FileAction, FilePrompt,
    GAME_TICK, Notice, Radix, RedstoneEditor, RedstonePace, SelectionAction, SignalAction, Signals,
    Slice, Tool, ViewAction,
};

/// The game's own limit, in ticks a second.
const MAX_RATE: f32 = 10_000.0;

/// How a command is typed.
#[derive(Debug, Clone, Copy)]
pub struct Usage {
    pub name: &'static str,
    arguments: &'static str,
    pub summary: &'static str,
}

impl Usage {
    pub fn synopsis(self) -> String {
        format!("{} {}", self.name, self.arguments)
            .trim_end()
            .to_owned()
    }
}

/// Takes what follows the name, and gives `None` if that is not what the usage says.
type Handler = fn(&str, &mut Commands) -> Option<()>;

/// Those that are not an [`EditCommand`].
#[rustfmt::skip]
const OWN: &[(&str, &str, &str, Handler)] = &[
    ("//wand", "", "Takes the wand.", |rest, to| bare(rest, to, EditAction::ChooseTool(Tool::Wand))),
    ("/tp", "X Y Z", "Goes to a block, and picks it.", teleport),
    ("/slice", "AXIS [from, or only] N, or off", "Cuts the build open.", slice),
    ("/name", "[NAME]", "Names the selection, or the picked block.", name),
    ("/unname", "NAME", "Forgets a name.", |rest, to| with_text(rest, to, SignalAction::Remove)),
    ("/signs", "", "Takes names from all signs.", |rest, to| bare(rest, to, SignalAction::NameFromSigns)),
    ("/set", "NAME VALUE", "Flips a signal's levers.", set),
    ("/break", "NAME [VALUE]", "Stops when it changes, or has that value.", add_breakpoint),
    ("/unbreak", "[NAME]", "Removes its breakpoints, or all.", remove_breakpoints),
    ("/tick", "step [N], back [N], rate N, freeze or unfreeze", "Works the clock.", tick),
    ("/reset", "", "Starts over, and keeps the edits.", |rest, to| bare(rest, to, DebugAction::Reset)),
    ("/record", "[stop [FILE]]", "Records a scenario; stops, and saves it.", record),
    ("/expect", "", "Records the signals' present values.", |rest, to| bare(rest, to, SignalAction::Expect)),
    ("/vcd", "FILE", "Exports the waveforms.", |rest, to| with_text(rest, to, DebugAction::ExportVcd)),
    ("/open", "FILE", "Opens a build.", |rest, to| with_text(rest, to, FileAction::Open)),
    ("/save", "[FILE]", "Saves, or saves as.", save),
];

/// Every command, with `WorldEdit`'s first.
pub fn usages() -> impl Iterator<Item = Usage> {
    let edits = EditCommand::USAGES.iter();
    let edits = edits.map(|it| (it.name, it.arguments, it.summary));
    let own = OWN.iter().map(|it| (it.0, it.1, it.2));
    edits.chain(own).map(|(name, arguments, summary)| Usage {
        name,
        arguments,
        summary,
    })
}

/// The commands that `text` is the beginning of, with any that has as many slashes first.
pub fn matching(text: &str) -> impl Iterator<Item = Usage> {
    let typed = first_word(text).0.to_lowercase();
    let word = typed.trim_start_matches('/');
    let is_whole = text.trim_start().contains(' ');
    let mut found: Vec<_> = usages()
        .filter(|usage| match usage.name.trim_start_matches('/') {
            name if is_whole => name == word,
            name => name.starts_with(word),
        })
        .collect();
    found.sort_by_key(|usage| usage.name.starts_with("//") != typed.starts_with("//"));
    found.into_iter()
}

/// Triggers the command, or says what is wrong with it. Its slashes may be left out.
pub fn run(text: &str, commands: &mut Commands) {
    if let Err(cause) = attempt(text, commands) {
        commands.run_system_cached_with(complain, cause);
    }
}

fn complain(In(cause): In<String>, mut editor: Single<&mut RedstoneEditor>) {
    editor.report(Notice::Problem(cause));
}

fn attempt(text: &str, commands: &mut Commands) -> Result<(), String> {
    let (word, rest) = first_word(text);
    if let Some(usage) = matching(&format!("{word} ")).next()
        && let Some((.., handler)) = OWN.iter().find(|it| it.0 == usage.name)
    {
        return handler(rest, commands).ok_or_else(|| format!("Usage: {}", usage.synopsis()));
    }
    let command = text.parse::<EditCommand>().map_err(|it| it.to_string())?;
    commands.trigger(SelectionAction::Run(command));
    Ok(())
}

fn first_word(text: &str) -> (&str, &str) {
    let text = text.trim();
    let (word, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    (word, rest.trim_start())
}

trait Action: for<'a> Event<Trigger<'a>: Default> {}

impl<E: for<'a> Event<Trigger<'a>: Default>> Action for E {}

fn bare(rest: &str, commands: &mut Commands, action: impl Action) -> Option<()> {
    rest.is_empty().then(|| commands.trigger(action))
}

/// A file manager puts quotes around a path that it copies. A lone one is part of a name, as in `Q'`.
fn unquoted(text: &str) -> &str {
    let inside = |quote| text.strip_prefix(quote)?.strip_suffix(quote);
    inside('"').or_else(|| inside('\'')).unwrap_or(text)
}

fn with_text<'a, T: From<&'a str>, A: Action>(
    rest: &'a str,
    commands: &mut Commands,
    action: fn(T) -> A,
) -> Option<()> {
    let text = unquoted(rest);
    (!text.is_empty()).then(|| commands.trigger(action(text.into())))
}

fn teleport(rest: &str, commands: &mut Commands) -> Option<()> {
    // The game's own position has fractions.
    let number = |word: &str| {
        word.parse::<f64>()
            .ok()
            .filter(|it| it.abs() < i32::MAX.into())
    };
    let words = rest.split([',', ' ']).filter(|it| !it.is_empty());
    let numbers: Option<Vec<_>> = words.map(number).collect();
    let [x, y, z] = <[f64; 3]>::try_from(numbers?)
        .ok()?
        .map(|it| it.floor() as i32);
    commands.trigger(CameraAction::GoTo(BlockPos::new(x, y, z)));
    commands.trigger(EditAction::Pick(BlockPos::new(x, y, z)));
    Some(())
}

fn slice(rest: &str, commands: &mut Commands) -> Option<()> {
    let is_off = rest.eq_ignore_ascii_case("off");
    match (!is_off).then(|| rest.parse::<Slice>()).transpose() {
        Ok(slice) => commands.trigger(ViewAction::SetSlice(slice)),
        Err(cause) => commands.run_system_cached_with(complain, cause.to_string()),
    }
    Some(())
}

fn name(rest: &str, commands: &mut Commands) -> Option<()> {
    let from_sign = SignalAction::Name(String::new());
    bare(rest, commands, from_sign).or_else(|| with_text(rest, commands, SignalAction::Name))
}

/// Parts `a 9`, `a=9` or `carry in = 1`. A name may have blanks, so the longest one counts.
fn name_and_value<'a>(text: &'a str, signals: &Signals) -> (&'a str, &'a str) {
    let is_gap = |c: char| c == '=' || c.is_whitespace();
    let part_at = |at| {
        let (name, value) = text.split_at(at);
        (unquoted(name), value.trim_start_matches(is_gap))
    };
    let gaps = text.match_indices(is_gap).map(|(at, _)| at);
    let mut ways = gaps.chain([text.len()]).map(part_at);
    let known = ways.clone().rfind(|(name, _)| signals.get(name).is_some());
    known.or(ways.next()).unwrap_or_default()
}

/// Makes an action of a signal's name and a value, if it has what it needs.
type WithValue = fn(String, Option<i128>, &mut Commands) -> Result<(), String>;

fn with_value(rest: &str, commands: &mut Commands, then: WithValue) -> Option<()> {
    let input = (rest.to_owned(), then);
    (!rest.is_empty()).then(|| commands.run_system_cached_with(read_value, input))
}

fn read_value(
    In((text, then)): In<(String, WithValue)>,
    mut commands: Commands,
    editor: Single<(&mut RedstoneEditor, &Signals)>,
) {
    let (mut editor, signals) = editor.into_inner();
    let (name, value) = name_and_value(&text, signals);
    let value = (!value.is_empty()).then(|| Radix::Decimal.parse(value));
    let value = value.transpose().map_err(|it| it.to_string());
    let known = signals.id(name).map_err(|it| it.to_string());
    if let Err(cause) = known
        .and(value)
        .and_then(|it| then(name.into(), it, &mut commands))
    {
        editor.report(Notice::Problem(cause));
    }
}

fn set(rest: &str, commands: &mut Commands) -> Option<()> {
    with_value(rest, commands, |name, value, commands| {
        let value = value.ok_or_else(|| format!("Give a value too, as in /set {name} 1"))?;
        commands.trigger(SignalAction::Set { name, value });
        Ok(())
    })
}

fn record(rest: &str, commands: &mut Commands) -> Option<()> {
    let (verb, file) = first_word(rest);
    match (verb.to_lowercase().as_str(), unquoted(file)) {
        ("", _) => commands.trigger(SignalAction::Record),
        ("stop", "") => commands.trigger(SignalAction::StopRecording),
        ("stop", file) => save_recording(file.into(), commands),
        _ => return None,
    }
    Some(())
}

fn save_recording(mut path: PathBuf, commands: &mut Commands) {
    let extension = path.extension().unwrap_or_default();
    if !extension.eq_ignore_ascii_case("scenario") {
        path.add_extension("scenario");
    }
    if path.exists() {
        let path = path.display();
        let cause =
            format!("{path} is there already. Give another name, or save in the Signals tab");
        commands.run_system_cached_with(complain, cause);
    } else {
        commands.trigger(SignalAction::SaveRecording(path));
    }
}

fn add_breakpoint(rest: &str, commands: &mut Commands) -> Option<()> {
    with_value(rest, commands, |signal, value, commands| {
        commands.trigger(DebugAction::Break { signal, value });
        Ok(())
    })
}

fn remove_breakpoints(rest: &str, commands: &mut Commands) -> Option<()> {
    let name = |name| DebugAction::Unbreak(Some(name));
    bare(rest, commands, DebugAction::Unbreak(None)).or_else(|| with_text(rest, commands, name))
}

fn tick(rest: &str, commands: &mut Commands) -> Option<()> {
    let rest = rest.to_lowercase();
    let (verb, number) = first_word(&rest);
    let ticks = || match number.trim_end_matches('t') {
        "" => Some(1),
        number => number.parse().ok(),
    };
    commands.trigger(match (verb, number) {
        ("step", _) => DebugAction::Step(ticks()?),
        ("back", _) => DebugAction::StepBack(ticks()?),
        ("freeze", "") => DebugAction::Pause,
        ("unfreeze", "") => DebugAction::Run,
        ("rate", _) => {
            let rate = number
                .parse()
                .ok()
                .filter(|&it: &f32| it > 0.0 && it <= MAX_RATE)?;
            DebugAction::SetSpeed(RedstonePace::Scaled(rate * GAME_TICK.as_secs_f32()))
        }
        _ => return None,
    });
    Some(())
}

fn save(rest: &str, commands: &mut Commands) -> Option<()> {
    bare(rest, commands, FilePrompt::Save).or_else(|| with_text(rest, commands, FileAction::SaveAs))
}
