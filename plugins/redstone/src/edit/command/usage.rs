//! The list of commands, for help and for completion.

use super::EditCommand;

/// How one command is typed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct CommandUsage {
    /// With its slashes.
    pub name: &'static str,
    /// What follows the name. Brackets mark what may be left out.
    pub arguments: &'static str,
    /// What it does, in a sentence.
    pub summary: &'static str,
}

const fn usage(name: &'static str, arguments: &'static str, summary: &'static str) -> CommandUsage {
    CommandUsage {
        name,
        arguments,
        summary,
    }
}

impl EditCommand {
    /// Every command that can be typed.
    #[rustfmt::skip]
    pub const USAGES: &[CommandUsage] = &[
        usage("//pos1", "[X,Y,Z]", "Sets the first corner."),
        usage("//pos2", "[X,Y,Z]", "Sets the second corner."),
        usage("//sel", "", "Selects nothing."),
        usage("//expand", "N [BACK] [DIRECTION], or vert", "Makes the selection larger."),
        usage("//contract", "N [BACK] [DIRECTION]", "Makes the selection smaller."),
        usage("//shift", "N [DIRECTION]", "Moves the selection, and no block."),
        usage("//size", "", "Tells the size of the selection."),
        usage("//count", "[BLOCKS]", "Counts the selected blocks."),
        usage("//copy", "", "Copies the selected blocks."),
        usage("//cut", "", "Copies the selected blocks, and takes them away."),
        usage("//paste", "[-a] [-o] [-s] [X,Y,Z]", "Pastes there, or shows a preview."),
        usage("//set", "BLOCK", "Fills the selection."),
        usage("//replace", "[BLOCKS] BLOCK", "Replaces some of the selected blocks."),
        usage("//move", "[-a] [-s] [N] [DIRECTION]", "Moves the selected blocks."),
        usage("//stack", "[-a] [-s] [N] [DIRECTION]", "Repeats the selected blocks."),
        usage("//rotate", "DEGREES", "Turns the clipboard clockwise."),
        usage("//flip", "[DIRECTION]", "Mirrors the clipboard."),
        usage("//undo", "[N]", "Takes back the last edit."),
        usage("//redo", "[N]", "Makes it again."),
        usage("/setblock", "[X Y Z] BLOCK", "Places one block."),
        usage("/fill", "X Y Z X Y Z BLOCK [keep, or replace BLOCKS]", "Fills a box."),
    ];
}
