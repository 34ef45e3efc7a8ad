//! The editor's keys, in one table that both answers them and lists them.

use std::fmt;

use bevy::{
    input::keyboard::{Key, KeyboardInput},
    prelude::*,
    reflect::enums::Enum,
};

use super::{EditorSystems, input::is_held};
use crate::{
    CameraAction, CircuitView, DebugAction, EditAction, EditorCamera, EditorFile, EditorSelection,
    Facing, FilePrompt, HandAction, Heading, RedstoneEditor, SelectionAction, Tool, ViewAction,
};

const DIGITS: [KeyCode; 9] = [
    KeyCode::Digit1,
    KeyCode::Digit2,
    KeyCode::Digit3,
    KeyCode::Digit4,
    KeyCode::Digit5,
    KeyCode::Digit6,
    KeyCode::Digit7,
    KeyCode::Digit8,
    KeyCode::Digit9,
];

/// They move the camera, whatever letters a layout prints on them.
const STEERING: [KeyCode; 4] = [KeyCode::KeyW, KeyCode::KeyA, KeyCode::KeyS, KeyCode::KeyD];

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, read_keys.in_set(EditorSystems::Input));
}

/// A line in a list of the [`RedstoneEditor`]'s keys.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct EditorShortcut {
    /// The heading that it comes under.
    pub topic: &'static str,
    /// Such as `Ctrl+Y, Ctrl+Shift+Z`.
    pub keys: String,
    /// What they do.
    pub effect: &'static str,
}

impl EditorShortcut {
    /// Every key that the editor answers, topic by topic.
    pub fn all() -> impl Iterator<Item = Self> {
        TOPICS.iter().flat_map(|&(topic, bindings)| {
            bindings.iter().map(move |&(chords, _, effect)| {
                let keys: Vec<_> = chords.iter().map(Chord::to_string).collect();
                let keys = keys.join(", ");
                Self {
                    topic,
                    keys,
                    effect,
                }
            })
        })
    }
}

#[derive(Debug, Clone, Copy)]
enum Chord {
    /// By what is printed on the key, so that it is right on any layout.
    Letter(char),
    Control(char),
    ControlShift(char),
    Named(KeyCode, &'static str),
    Digits,
    Arrows,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Intent {
    Hotbar,
    Tool(Tool),
    Turn,
    Mirror,
    Undo,
    Redo,
    LetGo,
    SelectAll,
    Copy,
    Cut,
    Paste,
    ConfirmPaste,
    Delete,
    Nudge,
    Slice(i32),
    RedstoneOnly,
    Fit,
    Fly,
    Pause,
    Step,
    StepBack,
    Latest,
    Reset,
    File(FilePrompt),
}

type Binding = (&'static [Chord], Intent, &'static str);

#[rustfmt::skip]
const TOPICS: &[(&str, &[Binding])] = {
    use Chord::{Arrows, Control, ControlShift, Digits, Letter, Named};
    &[
        ("Building", &[
            (&[Digits], Intent::Hotbar, "Hold a block"),
            (&[Letter('q')], Intent::Tool(Tool::Point), "Take the pointer"),
            (&[Letter('x')], Intent::Tool(Tool::Wand), "Take the wand"),
            (&[Letter('r')], Intent::Turn, "Turn; with Shift, a box back"),
            (&[Control('z')], Intent::Undo, "Undo"),
            (&[Control('y'), ControlShift('z')], Intent::Redo, "Redo"),
            (&[Named(KeyCode::Escape, "Esc")], Intent::LetGo, "Let go"),
        ]),
        ("Selection", &[
            (&[Control('a')], Intent::SelectAll, "Select all"),
            (&[Control('c')], Intent::Copy, "Copy"),
            (&[Control('x')], Intent::Cut, "Cut"),
            (&[Control('v')], Intent::Paste, "Preview a paste"),
            (&[Named(KeyCode::Enter, "Enter")], Intent::ConfirmPaste, "Paste there"),
            (&[Named(KeyCode::Delete, "Delete")], Intent::Delete, "Delete"),
            (&[Letter('m')], Intent::Mirror, "Mirror left and right"),
            (&[Arrows], Intent::Nudge, "Nudge; with Shift, in height"),
        ]),
        ("Seeing", &[
            (&[Letter('v')], Intent::Fly, "Fly, or orbit again"),
            (&[Letter('f')], Intent::Fit, "Fit in view"),
            (&[Named(KeyCode::PageDown, "Page Down")], Intent::Slice(-1), "Cut a layer away"),
            (&[Named(KeyCode::PageUp, "Page Up")], Intent::Slice(1), "Bring one back"),
            (&[Letter('h')], Intent::RedstoneOnly, "Show only redstone"),
        ]),
        ("Time", &[
            (&[Named(KeyCode::Space, "Space"), Letter('p')], Intent::Pause, "Run or pause"),
            (&[Letter('.')], Intent::Step, "One tick on"),
            (&[Letter(',')], Intent::StepBack, "One tick back"),
            (&[Named(KeyCode::End, "End")], Intent::Latest, "Back to the latest tick"),
            (&[Control('r')], Intent::Reset, "Reset"),
        ]),
        ("Files", &[
            (&[Control('n')], Intent::File(FilePrompt::New), "New"),
            (&[Control('o')], Intent::File(FilePrompt::Open), "Open"),
            (&[Control('s')], Intent::File(FilePrompt::Save), "Save"),
            (&[ControlShift('s')], Intent::File(FilePrompt::SaveAs), "Save as"),
        ]),
    ]
};

/// A key that went down, and the modifiers that were held.
struct Press {
    code: KeyCode,
    letter: Option<char>,
    control: bool,
    shift: bool,
}

impl Chord {
    fn matches(self, press: &Press) -> bool {
        use KeyCode::{ArrowDown, ArrowLeft, ArrowRight, ArrowUp};

        let is = |letter| press.letter == Some(letter);
        match self {
            Self::Control(letter) => press.control && !press.shift && is(letter),
            Self::ControlShift(letter) => press.control && press.shift && is(letter),
            _ if press.control => false,
            Self::Letter(letter) => is(letter),
            Self::Named(code, _) => press.code == code,
            Self::Digits => DIGITS.contains(&press.code),
            Self::Arrows => matches!(press.code, ArrowUp | ArrowDown | ArrowLeft | ArrowRight),
        }
    }
}

impl fmt::Display for Chord {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Letter('.') => f.write_str("Full stop"),
            Self::Letter(',') => f.write_str("Comma"),
            Self::Letter(letter) => write!(f, "{}", letter.to_uppercase()),
            Self::Control(letter) => write!(f, "Ctrl+{}", letter.to_uppercase()),
            Self::ControlShift(letter) => write!(f, "Ctrl+Shift+{}", letter.to_uppercase()),
            Self::Named(_, name) => f.write_str(name),
            Self::Digits => f.write_str("1 to 9"),
            Self::Arrows => f.write_str("Arrows"),
        }
    }
}

impl Intent {
    fn of(press: &Press) -> Option<Self> {
        let mut bindings = TOPICS.iter().flat_map(|(_, bindings)| *bindings);
        let binding = bindings.find(|(chords, ..)| chords.iter().any(|it| it.matches(press)));
        binding.map(|&(_, intent, _)| intent)
    }

    /// Whether it is done again and again while its key is held.
    fn repeats(self) -> bool {
        use Intent::{Nudge, Redo, Slice, Step, StepBack, Undo};
        matches!(self, Undo | Redo | Nudge | Slice(_) | Step | StepBack)
    }
}

fn read_keys(
    mut commands: Commands,
    mut inputs: MessageReader<KeyboardInput>,
    keys: Res<ButtonInput<Key>>,
    codes: Res<ButtonInput<KeyCode>>,
    cameras: Query<&EditorCamera>,
    mut modifiers: Local<ButtonInput<Key>>,
) {
    for input in inputs.read() {
        // In the order of their events, as a slow frame can hold several chords.
        if !input.state.is_pressed() {
            modifiers.release(input.logical_key.clone());
            continue;
        }
        modifiers.press(input.logical_key.clone());
        let is_down = |key: Key| modifiers.pressed(key.clone()) && is_held(&keys, key);
        let code = input.key_code;
        let is_flying = cameras.iter().any(EditorCamera::is_flying);
        let is_sprinting = is_flying && (STEERING.contains(&code) || codes.any_pressed(STEERING));
        let press = Press {
            code,
            letter: letter_of(input),
            control: (is_down(Key::Control) || is_down(Key::Super)) && !is_sprinting,
            shift: is_down(Key::Shift),
        };
        let steers = STEERING.contains(&code) || is_flying && code == KeyCode::Space;
        if steers && !press.control {
            continue;
        }
        if let Some(intent) = Intent::of(&press).filter(|it| it.repeats() || !input.repeat) {
            // Each sees what the one before it has done.
            commands.run_system_cached_with(obey, (intent, press));
        }
    }
}

/// A layout in another script goes by the letters of an American keyboard, as in other programs.
fn letter_of(input: &KeyboardInput) -> Option<char> {
    let Key::Character(text) = &input.logical_key else {
        return None;
    };
    let american = input.key_code.variant_name().strip_prefix("Key");
    let text = american.filter(|_| !text.is_ascii()).unwrap_or(text);
    text.to_lowercase().chars().next()
}

fn obey(
    In((intent, press)): In<(Intent, Press)>,
    mut commands: Commands,
    editors: Query<(&RedstoneEditor, &EditorFile, &EditorSelection, &CircuitView)>,
    cameras: Query<&EditorCamera>,
) {
    let (Ok((editor, file, selection, view)), Ok(camera)) = (editors.single(), cameras.single())
    else {
        return;
    };
    if file.is_asking() {
        return;
    }
    let is_selecting = selection.is_pasting() || editor.tool == Tool::Wand;
    match intent {
        Intent::Hotbar => {
            let slot = DIGITS.iter().position(|&digit| digit == press.code);
            commands.trigger(HandAction::Select(slot.unwrap_or_default()));
        }
        Intent::Tool(tool) => commands.trigger(EditAction::ChooseTool(tool)),
        Intent::Turn if is_selecting => {
            commands.trigger(SelectionAction::Rotate(if press.shift { -1 } else { 1 }));
        }
        Intent::Turn => match (editor.tool, view.hovered) {
            (Tool::Build, _) => commands.trigger(HandAction::Turn),
            (_, Some(hit)) => commands.trigger(EditAction::Turn(hit.pos)),
            (_, None) => {}
        },
        Intent::Mirror => commands.trigger(SelectionAction::Mirror(camera.heading().clockwise())),
        Intent::Undo => commands.trigger(EditAction::Undo),
        Intent::Redo => commands.trigger(EditAction::Redo),
        Intent::LetGo if selection.is_pasting() => commands.trigger(SelectionAction::CancelPaste),
        Intent::LetGo | Intent::Fly if camera.is_flying() => commands.trigger(CameraAction::Orbit),
        Intent::LetGo if editor.tool != Tool::Point => {
            commands.trigger(EditAction::ChooseTool(Tool::Point));
        }
        Intent::LetGo => {
            commands.trigger(SelectionAction::Clear);
            commands.trigger(EditAction::Unpick);
        }
        Intent::SelectAll => commands.trigger(SelectionAction::SelectAll),
        Intent::Copy => commands.trigger(SelectionAction::Copy),
        Intent::Cut => commands.trigger(SelectionAction::Cut),
        Intent::Paste => commands.trigger(SelectionAction::StartPaste),
        Intent::ConfirmPaste if selection.is_pasting() => {
            commands.trigger(SelectionAction::ConfirmPaste);
        }
        Intent::ConfirmPaste => {}
        Intent::Delete => match (selection.region(), view.selected) {
            (None, Some(pos)) => commands.trigger(EditAction::Break(pos)),
            _ => commands.trigger(SelectionAction::Delete),
        },
        Intent::Nudge => match press.code {
            _ if is_selecting => {
                commands.trigger(SelectionAction::Nudge(way_of(&press, camera.heading())));
            }
            KeyCode::ArrowUp => commands.trigger(ViewAction::MoveSlice(1)),
            KeyCode::ArrowDown => commands.trigger(ViewAction::MoveSlice(-1)),
            _ => {}
        },
        Intent::Slice(change) => commands.trigger(ViewAction::MoveSlice(change)),
        Intent::RedstoneOnly => commands.trigger(ViewAction::ToggleRedstoneOnly),
        Intent::Fit => {
            let part = selection.region().filter(|_| is_selecting);
            commands.trigger(part.map_or(CameraAction::Fit, CameraAction::Frame));
        }
        Intent::Fly => commands.trigger(CameraAction::Fly),
        Intent::Pause => commands.trigger(DebugAction::TogglePause),
        Intent::Step => commands.trigger(DebugAction::Step(1)),
        Intent::StepBack => commands.trigger(DebugAction::StepBack(1)),
        Intent::Latest => commands.trigger(DebugAction::Latest),
        Intent::Reset => commands.trigger(DebugAction::Reset),
        Intent::File(prompt) => commands.trigger(prompt),
    }
}

/// Where an arrow key points, for a camera that looks `ahead`.
fn way_of(arrow: &Press, ahead: Heading) -> Facing {
    match (arrow.code, arrow.shift) {
        (KeyCode::ArrowUp, true) => Facing::Up,
        (KeyCode::ArrowDown, true) => Facing::Down,
        (KeyCode::ArrowUp, false) => ahead.into(),
        (KeyCode::ArrowDown, false) => ahead.opposite().into(),
        (KeyCode::ArrowRight, _) => ahead.clockwise().into(),
        _ => ahead.clockwise().opposite().into(),
    }
}
