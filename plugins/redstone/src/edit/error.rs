//! Why an edit is refused.

use thiserror::Error;

use super::count::Count;

/// The most blocks that a fill or a stack may place.
pub(super) const MAX_BLOCKS: usize = 1_000_000;

/// Why nothing was done.
#[derive(Error, Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum EditError {
    /// No corner has been set.
    #[error("Nothing is selected. Set two corners with the wand, or with //pos1 and //pos2.")]
    NoSelection,
    /// There is only air in the box.
    #[error("There are no blocks there.")]
    NoBlocks,
    /// Nothing has been copied.
    #[error("The clipboard is empty. Copy something first.")]
    EmptyClipboard,
    /// No position was typed, and the pointer is on no block.
    #[error("Point at a block, or type a position such as 3,1,-2.")]
    NoPosition,
    /// It would place that many blocks, which is over [`BulkEdit::MAX_BLOCKS`](crate::BulkEdit::MAX_BLOCKS).
    #[error("That would place {}, and the limit is {}.", Count::blocks(*.0), Count::blocks(MAX_BLOCKS))]
    TooMany(u128),
    /// The blocks are beyond one of the limits on what a build may cost to wire.
    #[error("That would be too much to simulate: {0}.")]
    TooCostly(String),
    /// The box around all blocks would be larger than any file holds.
    #[error("That is too far from the rest, and the build could not be saved: {0}.")]
    TooFarApart(String),
    /// A coordinate would be beyond the range of `i32`.
    #[error("That would reach beyond the edge of the world.")]
    OutOfWorld,
    /// Nothing would be left of the selection.
    #[error("The selection is too thin to contract that far.")]
    TooThin,
    /// A mirror was to swap up and down.
    #[error("Redstone does not work upside down. Flip it north, south, east or west.")]
    UpsideDown,
}
