//! What each typed command triggers.

use bevy::prelude::*;
use bevy_tickwork_redstone::{
    BlockPos, CameraAction, DebugAction, EditAction, EditCommand, FileAction, FilePrompt,
    GAME_TICK, Notice, Radix, RedstoneEditor, RedstonePace, SelectionAction, Signal, SignalAction,
    Signals, Slice, Tool, ViewAction,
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
    ("/record", "[stop]", "Records a scenario, which the Signals tab saves.", record),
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
pub fn run(text: &str, commands: &mut Commands) -> Result<(), String> {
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

/// A file manager puts quotes around a path that it copies.
fn with_text<'a, T: From<&'a str>, A: Action>(
    rest: &'a str,
    commands: &mut Commands,
    action: fn(T) -> A,
) -> Option<()> {
    let text = rest.trim_matches(['"', '\'']);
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
    let slice = match rest.to_lowercase().as_str() {
        "off" => None,
        text => Some(text.parse::<Slice>().ok()?),
    };
    commands.trigger(ViewAction::SetSlice(slice));
    Some(())
}

fn name(rest: &str, commands: &mut Commands) -> Option<()> {
    let from_sign = SignalAction::Name(String::new());
    bare(rest, commands, from_sign).or_else(|| with_text(rest, commands, SignalAction::Name))
}

/// Takes `a 9`, `a=9` and `a = 9`.
fn name_and_value(rest: &str) -> Option<(String, Option<String>)> {
    let text = rest.replace('=', " ");
    let (name, value) = first_word(&text);
    let value = (!value.is_empty()).then(|| value.to_owned());
    (!name.is_empty()).then(|| (name.to_owned(), value))
}

fn set(rest: &str, commands: &mut Commands) -> Option<()> {
    let (name, value) = name_and_value(rest)?;
    commands.run_system_cached_with(set_as_shown, (name, value?));
    Some(())
}

/// A number with no prefix is in the radix that its signal is shown in.
fn set_as_shown(
    In((name, text)): In<(String, String)>,
    mut commands: Commands,
    editor: Single<(&mut RedstoneEditor, &Signals)>,
) {
    let (mut editor, signals) = editor.into_inner();
    let radix = signals.get(&name).map_or(Radix::Decimal, Signal::radix);
    match radix.parse(&text) {
        Ok(value) => commands.trigger(SignalAction::Set { name, value }),
        Err(cause) => editor.report(Notice::Problem(cause.to_string())),
    }
}

fn record(rest: &str, commands: &mut Commands) -> Option<()> {
    commands.trigger(match rest.to_lowercase().as_str() {
        "" => SignalAction::Record,
        "stop" => SignalAction::StopRecording,
        _ => return None,
    });
    Some(())
}

fn add_breakpoint(rest: &str, commands: &mut Commands) -> Option<()> {
    let (signal, value) = name_and_value(rest)?;
    commands.trigger(DebugAction::Break { signal, value });
    Some(())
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
