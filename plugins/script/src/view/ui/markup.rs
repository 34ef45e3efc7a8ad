//! The markup that the stage understands: `b`, `i`, `u`, `s`, `color` and `pause`.

use std::{cmp::Reverse, ops::Range, time::Duration};

use bevy::{
    prelude::*,
    text::{FontStyle, FontWeight},
};

use super::scaled_theme::{ScaledTheme, TextRole};
use crate::{MarkupSpan, ScriptLine, ScriptValue};

/// A `[pause/]` that names no length.
const DEFAULT_PAUSE: Duration = Duration::from_secs(1);

/// A stretch of a line in one style.
#[derive(Debug, Default, Clone, PartialEq)]
pub(crate) struct StyledRun {
    pub range: Range<usize>,
    bold: bool,
    italic: bool,
    underline: bool,
    strikethrough: bool,
    color: Option<Color>,
}

impl StyledRun {
    /// Spawns a span of `text` in this style, under the [`Text`] entity `parent`.
    pub fn spawn(
        &self,
        commands: &mut Commands,
        parent: Entity,
        text: &str,
        theme: &ScaledTheme,
        role: TextRole,
        default_color: Color,
    ) -> Entity {
        let mut font = theme.font(role);
        if self.bold {
            font.weight = FontWeight::BOLD;
        }
        if self.italic {
            font.style = FontStyle::Italic;
        }
        // Most font files hold one weight and slant, so emphasis needs a colour to be seen.
        let emphasis = (self.bold || self.italic).then_some(theme.accent);
        let color = self.color.or(emphasis).unwrap_or(default_color);
        commands
            .spawn((TextSpan::new(text), font, TextColor(color), ChildOf(parent)))
            .insert_if(Underline, || self.underline)
            .insert_if(Strikethrough, || self.strikethrough)
            .id()
    }

    fn apply(&mut self, span: &MarkupSpan) {
        match &*span.name {
            "b" => self.bold = true,
            "i" => self.italic = true,
            "u" => self.underline = true,
            "s" => self.strikethrough = true,
            "color" => {
                self.color = span.color().map(|rgba| Srgba::from_u8_array(rgba).into());
            }
            _ => {}
        }
    }
}

/// The line's text, cut wherever a span starts or ends.
pub(crate) fn runs(line: &ScriptLine) -> Vec<StyledRun> {
    let edges = line
        .markup()
        .iter()
        .flat_map(|span| [span.range.start, span.range.end]);
    let mut cuts: Vec<_> = edges.chain([0, line.text().len()]).collect();
    cuts.sort_unstable();
    cuts.dedup();
    let mut runs: Vec<_> = cuts
        .windows(2)
        .map(|ends| StyledRun {
            range: ends[0]..ends[1],
            ..default()
        })
        .collect();

    // Widest first, so that the innermost colour wins.
    let mut spans: Vec<_> = line.markup().iter().collect();
    spans.sort_by_key(|span| Reverse(span.range.len()));
    for span in spans {
        let first = cuts.partition_point(|&cut| cut < span.range.start);
        let end = cuts.partition_point(|&cut| cut < span.range.end);
        for run in &mut runs[first..end] {
            run.apply(span);
        }
    }
    runs
}

/// A `[pause/]`: typing stops for a while before the byte `at`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Pause {
    pub at: usize,
    pub duration: Duration,
}

/// The line's pauses, in order. `[pause=500/]` counts milliseconds.
pub(crate) fn pauses(line: &ScriptLine) -> Vec<Pause> {
    let mut pauses = Vec::new();
    for span in line.markup().iter().filter(|span| &*span.name == "pause") {
        let duration = match span.property("pause") {
            Some(&ScriptValue::Number(millis)) => Duration::from_millis(millis as u64),
            _ => DEFAULT_PAUSE,
        };
        pauses.push(Pause {
            at: span.range.start,
            duration,
        });
    }
    pauses.sort_unstable();
    pauses
}

/// What precedes the text of a menu item. There, a colon is seldom meant to name a speaker.
pub(crate) fn item_prefix(item: &ScriptLine) -> &str {
    item.full_text()
        .strip_suffix(item.text())
        .unwrap_or_default()
}

/// Spawns `prefix` and the whole of `line`'s text, styled, as a child of `parent`.
pub(crate) fn spawn_item_text(
    commands: &mut Commands,
    parent: Entity,
    prefix: &str,
    line: &ScriptLine,
    theme: &ScaledTheme,
    color: Color,
) {
    let node = Node {
        flex_grow: 1.0,
        flex_basis: px(0),
        min_width: px(0),
        // Layout also measures the text at no width, and a list would scroll by that height.
        overflow: Overflow::clip(),
        ..default()
    };
    let label = theme.label(prefix, TextRole::Item, color);
    let text = commands.spawn((label, node, ChildOf(parent))).id();
    for run in runs(line) {
        let run_text = &line.text()[run.range.clone()];
        run.spawn(commands, text, run_text, theme, TextRole::Item, color);
    }
}
