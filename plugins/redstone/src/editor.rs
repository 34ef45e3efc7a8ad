//! The editor: a palette, undo, a layer cut and saving, on top of a [`CircuitView`].

mod camera;
mod cursor;
mod files;
mod history;
mod hud;
mod icons;
mod input;
mod palette;
mod placing;
mod plugin;
mod rewinding;
mod stacks;
mod unsaved;

use std::{path::Path, sync::Arc};

use bevy::prelude::*;
pub use camera::EditorCamera;
pub use hud::EditorHud;
pub use plugin::RedstoneViewPlugin;

use self::{
    history::History,
    stacks::SlotClick,
    unsaved::{Answer, Question},
};
use crate::{
    Block, BlockCatalog, BlockCell, BlockHit, BlockPos, Circuit, CircuitView, Inventory,
    RedstoneClock, block::PALETTE, ecs::open_build::NeedsConfirmation,
};

fn plugin(app: &mut App) {
    app.register_type::<RedstoneEditor>()
        .configure_sets(Update, (EditorSystems::Input, EditorSystems::Show).chain())
        .add_observer(act)
        .add_plugins((
            camera::plugin,
            cursor::plugin,
            files::plugin,
            hud::plugin,
            input::plugin,
            rewinding::plugin,
            unsaved::plugin,
        ));
}

#[derive(SystemSet, Debug, Clone, Copy, PartialEq, Eq, Hash)]
enum EditorSystems {
    Input,
    Show,
}

/// Lets the user edit the circuit on this entity while it runs.
///
/// There can be one at a time. It takes keys and dropped files only while there is an
/// [`EditorCamera`], and [`EditorHud`] shows its palette and buttons.
///
/// A build opens paused, as it was saved. With unsaved changes, the editor asks before the window
/// closes and before an [`OpenBuild`](crate::OpenBuild) replaces the circuit.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_tickwork_redstone::{EditorCamera, EditorHud, OpenBuild, RedstoneEditor};
/// fn open_editor(mut commands: Commands) {
///     commands.spawn((RedstoneEditor::default(), OpenBuild::file("door.mcstructure")));
///     commands.spawn(EditorCamera::default());
///     commands.spawn(EditorHud::default());
/// }
/// # bevy::ecs::system::assert_is_system(open_editor);
/// ```
#[derive(Component, Reflect, Debug, Default)]
#[reflect(Component, Default)]
#[require(CircuitView, NeedsConfirmation)]
pub struct RedstoneEditor {
    /// What a click places. With nothing, a click uses.
    held: Option<BlockCell>,
    /// What is in the held block, if it is a container.
    held_stacks: Option<Inventory>,
    /// The palette's slot that it came from.
    slot: Option<usize>,
    #[reflect(ignore)]
    history: Arc<History>,
    #[reflect(ignore)]
    saving: files::Saving,
    differs_from_saved: bool,
    /// The user has agreed to lose the changes, and has done nothing since.
    may_discard: bool,
    #[reflect(ignore)]
    question: Option<Question>,
    notice: Option<Notice>,
}

/// A message for the user, which stays until their next action.
#[derive(Reflect, Debug, Clone, PartialEq, Eq)]
enum Notice {
    Done(String),
    Problem(String),
}

impl RedstoneEditor {
    /// Whether the blocks differ from those that were opened or last saved: by an edit, a flipped
    /// lever, a piston or the app's own code. Signals do not count, nor do items that the circuit
    /// itself moves.
    pub fn has_unsaved_edits(&self) -> bool {
        self.differs_from_saved || self.saving.is_behind
    }

    /// The file that the circuit was opened from. For an asset, this is only its name.
    pub fn path(&self) -> Option<&Path> {
        Some(&self.saving.opened.as_ref()?.path)
    }

    /// Whether to go ahead and replace the circuit with one of your own. With unsaved edits, the
    /// first call warns the user and says no, and a second with no action between says yes.
    ///
    /// An [`OpenBuild`](crate::OpenBuild) needs no such call, as the editor asks about it.
    pub fn confirm_discard(&mut self) -> bool {
        let warning = "There are unsaved edits. Save them, or do that again to lose them.";
        let warning = Notice::Problem(warning.to_owned());
        if !self.has_unsaved_edits() {
            return true;
        }
        self.may_discard = self.notice.replace(warning.clone()) == Some(warning);
        self.may_discard
    }
}

/// What a key, a button or a click asks for.
#[derive(Event, Debug, Clone, Copy, PartialEq, Eq)]
enum Action {
    /// Takes a slot of the palette, or empties the hand.
    Hold(Option<usize>),
    /// Takes a copy of a block in the circuit.
    Copy(BlockPos),
    /// Places what is held, or else uses the block.
    Apply(BlockHit),
    Select(BlockPos),
    Break(BlockPos),
    /// Puts items into the picked container, or takes them out.
    Slot(SlotClick),
    /// Turns what is held, or else the block under the pointer.
    Turn,
    Undo,
    Redo,
    /// Moves the layer cut up or down.
    Layer(i32),
    Pause,
    Step,
    Frame,
    Save,
    Answer(Answer),
}

fn act(
    action: On<Action>,
    dimension: Single<(
        &mut RedstoneEditor,
        &mut CircuitView,
        (&mut Circuit, &mut BlockCatalog, &mut RedstoneClock),
    )>,
) {
    let (editor, mut view, (mut circuit, mut catalog, mut clock)) = dimension.into_inner();
    let editor = editor.into_inner();
    (editor.notice, editor.may_discard) = (None, false);
    let mut edit = |circuit: &mut Circuit, plan| match plan {
        Ok(changes) => Arc::make_mut(&mut editor.history).apply(circuit, changes),
        Err(reason) => editor.notice = Some(Notice::Problem(String::from(reason))),
    };
    match *action {
        Action::Hold(slot) => {
            (editor.slot, editor.held_stacks) = (slot, None);
            editor.held = slot.map(|slot| PALETTE[slot].cell(&mut catalog));
        }
        Action::Copy(pos) => {
            let cell @ BlockCell { block, .. } = circuit.get(pos);
            if !matches!(block, Block::Air | Block::Moving | Block::PistonHead { .. }) {
                let as_placed = cell.with_state(BlockCell::from(block).state);
                (editor.held, editor.slot) = (Some(as_placed), None);
                editor.held_stacks = circuit.contents(pos).map(|it| it.inventory);
            }
        }
        Action::Apply(hit) => {
            if let Some(held) = editor.held {
                let plan = placing::place(&circuit, held, editor.held_stacks.as_ref(), hit);
                edit(&mut circuit, plan);
                // What was just placed should not be hidden by the cut.
                view.top_layer = view.top_layer.map(|top| top.max(hit.pos.step(hit.side).y));
            } else {
                select(&mut view, &circuit, hit.pos);
                Arc::make_mut(&mut editor.history).use_block(&mut circuit, hit.pos);
            }
        }
        Action::Select(pos) => select(&mut view, &circuit, pos),
        Action::Break(pos) => {
            let plan = placing::remove(&circuit, pos);
            edit(&mut circuit, plan);
            view.selected.take_if(|selected| *selected == pos);
        }
        Action::Slot(click) => {
            if let Some(pos) = view.selected {
                let item = editor.held.map(|held| stacks::item_of(held, &catalog));
                let plan = stacks::click(&circuit, pos, click, item);
                edit(&mut circuit, plan);
            }
        }
        Action::Turn => match (&mut editor.held, view.hovered.map(|hit| hit.pos)) {
            (Some(held), _) => {
                *held = held.turned();
                editor.held_stacks = stacks::for_level(*held).or(editor.held_stacks.take());
            }
            (None, Some(pos)) => {
                let plan = placing::turn(&circuit, pos);
                edit(&mut circuit, plan);
            }
            (None, None) => {}
        },
        Action::Undo => Arc::make_mut(&mut editor.history).undo(&mut circuit),
        Action::Redo => Arc::make_mut(&mut editor.history).redo(&mut circuit),
        Action::Layer(change) => {
            let (bottom, top) = circuit.bounds().unwrap_or_default();
            let layer = view.top_layer.unwrap_or(top.y).saturating_add(change);
            view.top_layer = (layer < top.y).then_some(layer.max(bottom.y));
        }
        Action::Pause if clock.is_paused() => clock.resume(),
        Action::Pause => clock.pause(),
        Action::Step => {
            clock.pause();
            clock.step(1);
        }
        // These have observers of their own.
        Action::Frame | Action::Save | Action::Answer(_) => {}
    }
}

fn select(view: &mut CircuitView, circuit: &Circuit, pos: BlockPos) {
    view.selected = (circuit.block(pos) != Block::Air).then_some(pos);
}
