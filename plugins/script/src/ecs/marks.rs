//! What scripts put on the timeline.

use bevy::prelude::*;
use bevy_tickwork_core::TimelineAppExt;

use super::events::{ItemChosen, LineShown};
use crate::vm::ScriptLine;

const TRACK: &str = "Script";

/// How many characters of a line a mark has.
const MAX_LENGTH: usize = 40;

pub(super) fn marks_plugin(app: &mut App) {
    app.mark_event(TRACK, |shown: &LineShown, _| Some(excerpt(&shown.line)))
        .mark_event(TRACK, |ItemChosen(item): &ItemChosen, _| {
            Some(format!("Chose: {}", excerpt(item)))
        });
}

fn excerpt(line: &ScriptLine) -> String {
    let mut excerpt = line
        .speaker()
        .map_or_else(String::new, |it| format!("{it}: "));
    let mut characters = line.text().chars();
    let start = characters.by_ref().take(MAX_LENGTH);
    excerpt.extend(start.map(|it| if it == '\n' { ' ' } else { it }));
    excerpt.extend(characters.next().map(|_| '…'));
    excerpt
}
