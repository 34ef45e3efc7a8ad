//! The commands that builders know from `WorldEdit` and from the game.

mod parse;
mod usage;

pub use self::{parse::ParseCommandError, usage::CommandUsage};
use super::{
    clipboard::PasteAir,
    pattern::{BlockFilter, BlockPattern},
};
use crate::{BlockBox, BlockPos, Facing};

/// Something for a [`Selection`](crate::Selection) to do. [`USAGES`](Self::USAGES) lists how each
/// is typed.
///
/// ```
/// # use bevy_tickwork_redstone::{EditCommand, EditDirection, Facing, Transfer};
/// let transfer = Transfer { direction: EditDirection::Towards(Facing::East), ..Transfer::default() };
/// assert_eq!("//stack 7 e".parse(), Ok(EditCommand::Stack(7, transfer)));
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum EditCommand {
    /// Sets the first corner, by default to the block under the pointer.
    First(Option<BlockPos>),
    /// Sets the second corner, likewise.
    Second(Option<BlockPos>),
    /// Selects nothing.
    Deselect,
    /// Moves the face on that side outwards by the first distance, and the opposite one by the second.
    Expand([i32; 2], EditDirection),
    /// Has the selection reach from the lowest block of the circuit to the highest.
    ExpandVertically,
    /// Moves the face behind that way by the first distance, and the one ahead back by the second.
    Contract([i32; 2], EditDirection),
    /// Moves the selection, and no block.
    Shift(i32, EditDirection),
    /// Tells the size of the selection.
    Size,
    /// Counts the selected blocks that match.
    Count(BlockFilter),
    /// Puts the selected blocks on the clipboard.
    Copy,
    /// Also takes them away.
    Cut,
    /// Puts the clipboard into the circuit.
    Paste {
        /// Where it goes.
        place: PastePlace,
        /// What its empty cells do.
        air: PasteAir,
        /// Whether its box is then selected.
        selects: bool,
    },
    /// Puts a block in every cell of a box.
    Fill {
        /// By default, the selection.
        region: Option<BlockBox>,
        /// Set if only these blocks are to be replaced.
        only: Option<BlockFilter>,
        /// What is put there.
        block: BlockPattern,
    },
    /// Puts a block in place of the one under the pointer.
    SetPointed(BlockPattern),
    /// Moves the selected blocks that far.
    Move(i32, Transfer),
    /// Repeats the selected blocks that many times.
    Stack(u32, Transfer),
    /// Turns the clipboard by that many quarters, clockwise as seen from above.
    Rotate(i32),
    /// Mirrors the clipboard, so that this side and the opposite one change places.
    Flip(EditDirection),
    /// Takes back that many edits.
    Undo(u32),
    /// Makes that many again.
    Redo(u32),
}

/// A direction as a command gives it.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub enum EditDirection {
    /// The way that the camera looks, which may be up or down.
    #[default]
    Me,
    /// That many quarter turns to the right of where the camera heads: 0 is forward, and 3 is left.
    Turned(u8),
    /// This way, wherever the camera looks.
    Towards(Facing),
}

/// How blocks are moved or stacked.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub struct Transfer {
    /// Which way they go.
    pub direction: EditDirection,
    /// What the empty cells among them do.
    pub air: PasteAir,
    /// Whether the selection goes to where they end, as with `WorldEdit`'s `-s`.
    pub selects: bool,
}

/// Where the clipboard is pasted.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PastePlace {
    /// Wherever the user then puts its preview.
    Preview,
    /// With its lowest corner here.
    At(BlockPos),
    /// Where it was copied from.
    Original,
}

impl EditCommand {
    /// Whether it leaves the box and all blocks as they are.
    pub(super) fn only_looks(&self) -> bool {
        matches!(self, Self::Size | Self::Count(_) | Self::Copy)
    }
}
