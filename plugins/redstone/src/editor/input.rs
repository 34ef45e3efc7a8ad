//! What clicks on the circuit do. They follow the game's: the left button breaks, and the right
//! one places or uses.

use bevy::{
    input::{keyboard::Key, mouse::AccumulatedMouseScroll},
    prelude::*,
};

use super::EditorSystems;
use crate::{
    Block, BlockCatalog, BlockCell, BlockClicked, BlockHit, Circuit, CircuitView, EditAction,
    EditorCamera, EditorFile, EditorHand, EditorSelection, HandAction, RedstoneEditor,
    SelectionAction, Tool,
};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(read_click)
        .add_systems(Update, read_mouse_in_flight.in_set(EditorSystems::Input));
}

/// In a slow frame a modifier can go down and up again around the key that it modifies.
pub(super) fn is_held(keys: &ButtonInput<Key>, modifier: Key) -> bool {
    keys.pressed(modifier.clone()) || keys.just_released(modifier)
}

fn read_click(
    click: On<BlockClicked>,
    mut commands: Commands,
    editors: Query<(), With<RedstoneEditor>>,
    cameras: Query<&EditorCamera>,
) {
    if editors.contains(click.entity) && !cameras.iter().any(EditorCamera::is_flying) {
        commands.run_system_cached_with(obey, (click.button, click.hit));
    }
}

/// The mouse is always moving then, so a press counts at once, and is never a drag.
fn read_mouse_in_flight(
    mut commands: Commands,
    camera: Single<&EditorCamera>,
    editor: Single<(&CircuitView, &EditorHand)>,
    buttons: Res<ButtonInput<MouseButton>>,
    scroll: Res<AccumulatedMouseScroll>,
) {
    let (view, hand) = *editor;
    if !camera.is_flying() {
        return;
    }
    for (button, pointer_button) in [
        (MouseButton::Left, PointerButton::Primary),
        (MouseButton::Right, PointerButton::Secondary),
        (MouseButton::Middle, PointerButton::Middle),
    ] {
        if let Some(hit) = view.hovered.filter(|_| buttons.just_pressed(button)) {
            commands.run_system_cached_with(obey, (pointer_button, hit));
        }
    }
    if scroll.delta.y != 0.0 {
        let step = if scroll.delta.y < 0.0 {
            1
        } else {
            EditorHand::SLOTS - 1
        };
        commands.trigger(HandAction::Select(
            (hand.selected() + step) % EditorHand::SLOTS,
        ));
    }
}

fn obey(
    In((button, hit)): In<(PointerButton, BlockHit)>,
    mut commands: Commands,
    editor: Single<(
        (&RedstoneEditor, &EditorFile, &EditorSelection),
        (&Circuit, &BlockCatalog),
    )>,
    keys: Res<ButtonInput<Key>>,
) {
    use PointerButton::{Middle, Primary, Secondary};

    let ((editor, file, selection), (circuit, catalog)) = *editor;
    if file.is_asking() {
        return;
    }
    let (pos, is_sneaking) = (hit.pos, is_held(&keys, Key::Shift));
    let cell = circuit.get(pos);
    // As in the game, these open, which here is to show them in a panel.
    let opens = circuit.slot_count(pos) > 0 || catalog.sign(cell).is_some();
    // A corner that is set on the floor is the cell that stands on it.
    let corner = match cell.block {
        Block::Air => pos.step(hit.side),
        _ => pos,
    };
    match (button, editor.tool) {
        (Primary | Secondary, _) if selection.is_pasting() => {
            commands.trigger(SelectionAction::ConfirmPaste);
        }
        (Middle, _) => commands.trigger(HandAction::Take(pos)),
        (Primary, Tool::Wand) => commands.trigger(SelectionAction::SetFirst(corner)),
        (Secondary, Tool::Wand) => commands.trigger(SelectionAction::SetSecond(corner)),
        (Primary, _) if is_sneaking => commands.trigger(EditAction::Pick(pos)),
        (Primary, Tool::Build) => commands.trigger(EditAction::Break(pos)),
        (Primary, Tool::Point) => {
            commands.trigger(EditAction::Pick(pos));
            if is_input(cell.block) {
                commands.trigger(EditAction::Use(pos));
            }
        }
        (Secondary, Tool::Build) if is_sneaking || !(opens || answers_a_click(cell)) => {
            commands.trigger(HandAction::Place(hit));
        }
        (Secondary, _) if opens => commands.trigger(EditAction::Pick(pos)),
        (Secondary, _) => commands.trigger(EditAction::Use(pos)),
    }
}

fn is_input(block: Block) -> bool {
    matches!(
        block,
        Block::Lever { .. } | Block::Button { .. } | Block::Plate(_)
    )
}

/// Whether the game uses it when it is clicked with a block in hand.
fn answers_a_click(cell: BlockCell) -> bool {
    use Block::{Button, Comparator, Lever, NoteBlock, Repeater};

    cell.opens_by_hand()
        || matches!(
            cell.block,
            Lever { .. } | Button { .. } | Repeater { .. } | Comparator { .. } | NoteBlock { .. }
        )
}
