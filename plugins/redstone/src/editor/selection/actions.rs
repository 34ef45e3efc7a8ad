//! What keys, buttons and typed commands do with the selection.

use std::path::{Path, PathBuf};

use bevy::{prelude::*, tasks::AsyncComputeTaskPool};

use super::state::EditorSelection;
use crate::{
    AppliedEdit, BlockBox, BlockPattern, BlockPos, Build, CircuitView, Clipboard, EditCommand,
    EditDirection, EditError, EditOutcome, EditorCamera, Facing, Heading, Notice, Orientation,
    PasteAir, PastePlace, Viewpoint,
    editor::{editing::Editing, name_of},
};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(act);
}

/// Trigger it to work the [`EditorSelection`]. Each one that changes blocks is one step of the
/// history, and each tells the user what it has done.
#[derive(Event, Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum SelectionAction {
    /// Sets one corner.
    SetFirst(BlockPos),
    /// Sets the other.
    SetSecond(BlockPos),
    /// Selects a box.
    Select(BlockBox),
    /// Selects the box around all blocks.
    SelectAll,
    /// Selects nothing.
    Clear,
    /// Puts the selected blocks on the clipboard.
    Copy,
    /// Also takes them away.
    Cut,
    /// Only takes them away.
    Delete,
    /// Has a preview of the clipboard follow the pointer.
    StartPaste,
    /// Decides what the empty cells of the preview will do.
    SetPasteAir(PasteAir),
    /// Pastes where the preview is, and selects that.
    ConfirmPaste,
    /// Ends the preview, or the reading of a file.
    CancelPaste,
    /// Reads a build into the clipboard in the background, and then starts its preview.
    PasteFile(PathBuf),
    /// Turns the preview, or else the selected blocks, by that many quarters clockwise.
    Rotate(i32),
    /// Mirrors the preview, or else the selected blocks: this side and its opposite change places.
    Mirror(Heading),
    /// Moves the preview one cell, or else the box without its blocks.
    Nudge(Facing),
    /// Runs a command, such as one that was typed.
    Run(EditCommand),
}

fn act(
    action: On<SelectionAction>,
    mut editing: Editing,
    editor: Single<(&mut EditorSelection, &CircuitView)>,
    camera: Option<Single<&EditorCamera>>,
) {
    let (mut state, view) = editor.into_inner();
    let mut viewpoint = Viewpoint {
        pointed: view.hovered().map(|hit| hit.pos),
        ..default()
    };
    if let Some(camera) = camera {
        (viewpoint.facing, viewpoint.heading) = (camera.facing(), camera.heading());
    }
    let before = (state.selection.clone(), state.preview);
    let mut outcome = state.act(&action, &mut editing, viewpoint);
    // An edit in the past brings the later ones along, and has to be worked out again with those.
    if matches!(outcome, Ok(Some(EditOutcome::Edit(_)))) && editing.leave_past() {
        (state.selection, state.preview) = before.clone();
        outcome = state.act(&action, &mut editing, viewpoint);
    }
    if let Ok(Some(EditOutcome::Edit(edit))) = &outcome
        && let Err(error) = edit.check_fits_a_file(editing.circuit())
    {
        (state.selection, state.preview) = before;
        outcome = Err(error);
    }
    let notice = match outcome {
        Ok(None) => return,
        Ok(Some(EditOutcome::Said(text))) => Notice::Done(text),
        Ok(Some(EditOutcome::Edit(edit))) => Notice::Done(match editing.rewrite(edit) {
            Some(applied) => format!("{applied}."),
            None => "0 blocks changed.".to_owned(),
        }),
        Ok(Some(EditOutcome::Preview(air))) => state.start_preview(air),
        Ok(Some(EditOutcome::Undo(times))) => retrace(times, "undo", || editing.undo()),
        Ok(Some(EditOutcome::Redo(times))) => retrace(times, "redo", || editing.redo()),
        Err(error) => Notice::Problem(error.to_string()),
    };
    editing.report(notice);
}

impl EditorSelection {
    fn act(
        &mut self,
        action: &SelectionAction,
        editing: &mut Editing,
        viewpoint: Viewpoint,
    ) -> Result<Option<EditOutcome>, EditError> {
        let (circuit, catalog) = editing.blocks();
        let paste = |place, air| EditCommand::Paste {
            place,
            air,
            selects: true,
        };
        let said = |text| Ok(Some(EditOutcome::Said(text)));
        let command = match (action, &mut self.preview) {
            (&SelectionAction::SetFirst(pos), _) => EditCommand::First(Some(pos)),
            (&SelectionAction::SetSecond(pos), _) => EditCommand::Second(Some(pos)),
            (&SelectionAction::Select(region), _) => {
                self.selection.select(region);
                return said(self.selection.describe()?);
            }
            (SelectionAction::SelectAll, _) => {
                let bounds = circuit.bounds().ok_or(EditError::NoBlocks)?;
                self.selection.select(bounds.into());
                EditCommand::Size
            }
            (SelectionAction::Clear, _) => EditCommand::Deselect,
            (SelectionAction::Copy, _) => EditCommand::Copy,
            (SelectionAction::Cut, _) => EditCommand::Cut,
            (SelectionAction::Delete, _) => EditCommand::Fill {
                region: None,
                only: None,
                block: BlockPattern::air(),
            },
            (SelectionAction::StartPaste, _) => paste(PastePlace::Preview, PasteAir::default()),
            (&SelectionAction::SetPasteAir(air), Some(preview)) => {
                preview.air = air;
                return Ok(None);
            }
            (SelectionAction::ConfirmPaste, &mut Some(preview)) => {
                let target = self.paste_target().ok_or(EditError::OutOfWorld)?;
                paste(PastePlace::At(target.low()), preview.air)
            }
            (SelectionAction::SetPasteAir(_) | SelectionAction::ConfirmPaste, None) => {
                return Ok(None);
            }
            (SelectionAction::CancelPaste, _) => {
                let was_pasting = self.preview.take().is_some() | self.reading.take().is_some();
                return Ok(was_pasting.then(|| EditOutcome::Said("Nothing was pasted.".into())));
            }
            (SelectionAction::PasteFile(path), _) => {
                let (name, path) = (name_of(path), path.clone());
                let task = AsyncComputeTaskPool::get().spawn(async move { read(&path) });
                (self.preview, self.reading) = (None, Some(task));
                return said(format!("Reading {name}…"));
            }
            (&SelectionAction::Rotate(quarters), Some(_)) => EditCommand::Rotate(quarters),
            (&SelectionAction::Mirror(side), Some(_)) => {
                EditCommand::Flip(EditDirection::Towards(side.into()))
            }
            (&SelectionAction::Rotate(quarters), None) => {
                let turn = Orientation::turns(quarters);
                return self
                    .selection
                    .orient_blocks(turn, circuit, catalog)
                    .map(Some);
            }
            (&SelectionAction::Mirror(side), None) => {
                let mirror = Orientation::mirror(side);
                return self
                    .selection
                    .orient_blocks(mirror, circuit, catalog)
                    .map(Some);
            }
            (SelectionAction::Nudge(side), Some(preview)) => {
                preview.nudge = preview.nudge.wrapping_add(side.offset());
                return Ok(None);
            }
            (&SelectionAction::Nudge(side), None) => {
                EditCommand::Shift(1, EditDirection::Towards(side))
            }
            (SelectionAction::Run(command), _) => command.clone(),
        };
        let outcome = self.selection.run(&command, circuit, catalog, viewpoint)?;
        if let EditCommand::Paste { .. } = command {
            self.preview = None;
        }
        Ok(Some(outcome))
    }
}

/// Takes up to that many steps through the history.
fn retrace(times: u32, verb: &str, mut step: impl FnMut() -> Option<AppliedEdit>) -> Notice {
    match (0..times).map_while(|_| step()).enumerate().last() {
        None => Notice::Problem(format!("There is nothing to {verb}.")),
        Some((0, edit)) => Notice::Done(format!("1 edit {verb}ne: {edit}.")),
        Some((index, _)) => Notice::Done(format!("{} edits {verb}ne.", index + 1)),
    }
}

fn read(path: &Path) -> Result<Clipboard, String> {
    let name = name_of(path);
    match Build::open(path) {
        Ok(build) if build.cells().len() == 0 => Err(format!("{name} has no blocks.")),
        Ok(build) => Ok(Clipboard::from(&build)),
        Err(error) => Err(format!("Cannot paste {name}: {error}.")),
    }
}
