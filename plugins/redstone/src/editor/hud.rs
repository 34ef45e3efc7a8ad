//! The editor's buttons, palette and messages.

mod button;
mod dialog;
mod layout;
mod slots;

use std::fmt::Write;

use bevy::{picking::hover::Hovered, prelude::*};

use self::{
    button::{Action, ActionButton},
    layout::{ACCENT, BORDER, GREEN, MUTED, RED, SURFACE},
    slots::Slot,
};
use super::{
    EditorSystems, Notice, PALETTE, RedstoneEditor, Tool, files::Answer, hand::EditorHand,
};
use crate::{
    Block, BlockCatalog, BlockCell, Circuit, CircuitView, EditorFile, EditorWarnings, Inventory,
    OpenBuild, OpenStage, RedstoneClock,
};

/// The rest are in the log.
const MAX_WARNINGS: usize = 4;
/// A click on the container shows the rest.
const MAX_ITEMS: usize = 3;

pub(super) fn plugin(app: &mut App) {
    app.register_type::<EditorHud>()
        .add_plugins((button::plugin, slots::plugin))
        .add_observer(layout::spawn)
        .add_systems(
            Update,
            (
                write_lines,
                show_progress,
                (dialog::show, tint_buttons).chain(),
            )
                .in_set(EditorSystems::Show),
        );
}

/// A UI node that holds the [`RedstoneEditor`]'s palette, buttons and messages. It fills the
/// window unless it is given another `Node`.
#[derive(Component, Reflect, Debug, Default)]
#[reflect(Component, Default)]
#[require(Node = layout::root(), Pickable::IGNORE)]
#[non_exhaustive]
pub struct EditorHud {}

/// A text that follows the editor's state.
#[derive(Component, Clone, Copy, PartialEq, Eq)]
enum Line {
    Title,
    Summary,
    Warnings,
    Status,
    Layer,
    Pause,
}

#[derive(Component)]
struct ProgressBar;

/// Holds the slots of the picked container.
#[derive(Component)]
struct SlotPanel;

fn write_lines(
    dimension: Single<(
        (
            &RedstoneEditor,
            &EditorHand,
            &CircuitView,
            Option<&OpenBuild>,
        ),
        (&Circuit, &BlockCatalog, &RedstoneClock),
        (&EditorFile, &EditorWarnings),
    )>,
    buttons: Query<(&ActionButton, &Hovered)>,
    slots: Query<(&Slot, &Hovered)>,
    mut lines: Query<(&Line, &mut Text, &mut TextColor, &mut Visibility)>,
) {
    let ((editor, hand, view, open), (circuit, catalog, clock), (file, found)) = *dimension;
    let hovered_button = buttons.iter().find(|(_, hovered)| hovered.get());
    let over_button = hovered_button.map(|(button, _)| hint(button.action));
    let hovered_slot = slots.iter().find(|(_, hovered)| hovered.get());
    let hint = over_button.or(hovered_slot.map(|(slot, _)| slot.hint(circuit, view)));
    for (line, mut text, mut colour, mut visibility) in &mut lines {
        let words = match line {
            Line::Title => title(file),
            Line::Summary => match progress(open, view) {
                Some((stage, _)) => stage,
                None => summary(file, circuit),
            },
            Line::Warnings => warnings(found),
            Line::Status => {
                let (words, tint) = match (&editor.notice, &hint, view.hovered) {
                    _ if file.is_asking() => (String::new(), MUTED),
                    (Some(Notice::Problem(words)), ..) => (words.clone(), RED),
                    (Some(Notice::Done(words)), ..) => (words.clone(), GREEN),
                    (_, Some(hint), _) => (hint.clone(), MUTED),
                    (.., Some(hit)) if circuit.block(hit.pos) != Block::Air => {
                        let block = describe(circuit.get(hit.pos), catalog);
                        let stacks = circuit.inventory(hit.pos).map_or_else(String::new, list);
                        (format!("{}  {block}{stacks}", hit.pos), MUTED)
                    }
                    _ if editor.tool == Tool::Build => (format!("Holding {}", hand.block()), MUTED),
                    _ if clock.is_paused() => ("Paused. Space runs it.".to_owned(), ACCENT),
                    _ => (String::new(), MUTED),
                };
                colour.set_if_neq(TextColor(tint));
                words
            }
            Line::Layer => view.slice.map_or("All layers".into(), |it| it.to_string()),
            Line::Pause => (if clock.is_paused() { "Run" } else { "Pause" }).to_owned(),
        };
        visibility.set_if_neq(if words.is_empty() {
            Visibility::Hidden
        } else {
            Visibility::Inherited
        });
        text.set_if_neq(Text(words));
    }
}

fn title(file: &EditorFile) -> String {
    let mark = if file.has_unsaved_edits() { " *" } else { "" };
    format!("{}{mark}", file.name())
}

/// Says too whether a save would now write anything else than the file has.
fn summary(file: &EditorFile, circuit: &Circuit) -> String {
    let state = match file.saved_at() {
        Some(_) if file.has_unsaved_edits() => ", changed since saved",
        Some(tick) if tick == circuit.now() => ", as saved",
        Some(_) => ", run since saved",
        None => "",
    };
    format!(
        "{} blocks, {:?} rules{state}",
        circuit.len(),
        circuit.rules()
    )
}

fn warnings(all: &EditorWarnings) -> String {
    let shown = all.iter().take(MAX_WARNINGS);
    let shown: Vec<_> = shown.map(|(warning, _)| warning.to_string()).collect();
    let mut text = shown.join("\n");
    if let Some(more @ 1..) = all.iter().len().checked_sub(MAX_WARNINGS) {
        // Writing to a `String` cannot fail.
        let _ = write!(text, "\nand {more} more in the log");
    }
    text
}

/// Java's notation, and the number that it leaves out.
fn describe(cell: BlockCell, catalog: &BlockCatalog) -> String {
    let state = catalog.describe(cell);
    match cell.detail() {
        Some(detail) => format!("{state}, {detail}"),
        None => state,
    }
}

/// The first few kinds of item, each with its total.
fn list(stacks: &Inventory) -> String {
    let mut names = Vec::new();
    for (_, stack) in stacks.iter() {
        if !names.contains(&stack.name()) {
            names.push(stack.name());
        }
    }
    let totals = names.iter().take(MAX_ITEMS);
    let totals: Vec<_> = totals
        .map(|name| format!("{} {name}", stacks.count(name)))
        .collect();
    match names.len() {
        0 => String::new(),
        1..=MAX_ITEMS => format!(", holds {}", totals.join(", ")),
        _ => format!(", holds {} and more", totals.join(", ")),
    }
}

fn hint(action: Action) -> String {
    let hint = match action {
        Action::Hold(Some(slot @ ..9)) => return format!("{} ({})", PALETTE[slot].label, slot + 1),
        Action::Hold(Some(slot)) => PALETTE[slot].label,
        Action::Hold(None) => "Empty hand: click to use and select (Esc)",
        Action::Undo => "Undo (Ctrl+Z)",
        Action::Redo => "Redo (Ctrl+Y)",
        Action::Layer(..0) => "Hide the top layer (Down)",
        Action::Layer(_) => "Show one more layer (Up)",
        Action::Pause => "Pause or run (Space)",
        Action::Step => "Run one game tick (.)",
        Action::Frame => "Fit the circuit in view (F)",
        Action::Save => "Save a copy beside the file that was opened (Ctrl+S)",
        _ => "",
    };
    hint.to_owned()
}

/// What is being done to open a build, and how much of the whole is done.
fn progress(open: Option<&OpenBuild>, view: &CircuitView) -> Option<(String, f32)> {
    match (open.map(OpenBuild::stage), open.and_then(OpenBuild::build)) {
        (Some(OpenStage::Reading), _) => Some(("Reading the file...".to_owned(), 0.05)),
        (Some(OpenStage::Wiring), Some(build)) => {
            Some((format!("Wiring {} blocks...", build.cells().len()), 0.2))
        }
        _ if view.progress() < 1.0 => {
            let words = format!("Drawing, {:.0}%", 100.0 * view.progress());
            Some((words, 0.4 + 0.6 * view.progress()))
        }
        _ => None,
    }
}

fn show_progress(
    dimension: Single<(&CircuitView, Option<&OpenBuild>), With<RedstoneEditor>>,
    mut bars: Query<&mut Node, With<ProgressBar>>,
) {
    let done = progress(dimension.1, dimension.0).map_or(0.0, |(_, done)| done);
    for bar in &mut bars {
        bar.map_unchanged(|node| &mut node.width)
            .set_if_neq(percent(100.0 * done));
    }
}

fn tint_buttons(
    dimension: Single<(&RedstoneEditor, &EditorHand, &RedstoneClock)>,
    mut buttons: Query<(
        &ActionButton,
        &Hovered,
        &mut BackgroundColor,
        &mut BorderColor,
    )>,
) {
    let (editor, hand, clock) = *dimension;
    let held = (editor.tool == Tool::Build).then(|| hand.block().to_string());
    for (button, hovered, mut background, mut border) in &mut buttons {
        let is_chosen = match button.action {
            Action::Hold(None) => held.is_none(),
            Action::Hold(Some(slot)) => held.as_deref() == Some(PALETTE[slot].state),
            Action::Pause => clock.is_paused(),
            Action::Answer(answer) => answer == Answer::Save,
            _ => false,
        };
        let fill = if is_chosen || hovered.get() {
            BORDER
        } else {
            SURFACE
        };
        background.set_if_neq(BackgroundColor(fill));
        border.set_if_neq(BorderColor::all(if is_chosen { ACCENT } else { BORDER }));
    }
}
