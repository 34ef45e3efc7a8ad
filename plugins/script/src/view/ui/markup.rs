//! The markup that the stage understands: `b`, `i`, `u`, `s`, `color` and `pause`.

use std::{ops::Range, time::Duration};

use bevy::{
    prelude::*,
    text::{FontStyle, FontWeight},
};

use crate::view::stage::theme::{Look, TextRole};
use crate::{MarkupSpan, ScriptLine, ScriptValue};

/// A `[pause/]` that names no length.
const DEFAULT_PAUSE: Duration = Duration::from_secs(1);

/// A stretch of a line in one style.
#[derive(Debug, Default, Clone, PartialEq)]
pub(crate) struct Run {
    pub range: Range<usize>,
    bold: bool,
    italic: bool,
    underlined: bool,
    struck: bool,
    color: Option<Color>,
}

impl Run {
    /// Spawns a span of `text` in this style, under the [`Text`] entity `parent`.
    pub fn spawn(
        &self,
        commands: &mut Commands,
        parent: Entity,
        text: &str,
        look: &Look,
        role: TextRole,
        plain: Color,
    ) -> Entity {
        let mut font = look.font(role);
        if self.bold {
            font.weight = FontWeight::BOLD;
        }
        if self.italic {
            font.style = FontStyle::Italic;
        }
        // Most font files hold one weight and slant, so emphasis needs a colour to be seen.
        let emphasis = (self.bold || self.italic).then_some(look.accent);
        let color = self.color.or(emphasis).unwrap_or(plain);
        commands
            .spawn((TextSpan::new(text), font, TextColor(color), ChildOf(parent)))
            .insert_if(Underline, || self.underlined)
            .insert_if(Strikethrough, || self.struck)
            .id()
    }

    fn apply(&mut self, span: &MarkupSpan) {
        match &*span.name {
            "b" => self.bold = true,
            "i" => self.italic = true,
            "u" => self.underlined = true,
            "s" => self.struck = true,
            "color" => {
                self.color = span.color().map(|rgba| Srgba::from_u8_array(rgba).into());
            }
            _ => {}
        }
    }
}

/// The line's text, cut wherever a span starts or ends.
pub(crate) fn runs(line: &ScriptLine) -> Vec<Run> {
    let edges = (line.markup().iter()).flat_map(|span| [span.range.start, span.range.end]);
    let mut cuts: Vec<_> = edges.chain([0, line.text().len()]).collect();
    cuts.sort_unstable();
    cuts.dedup();
    let mut runs: Vec<_> = (cuts.windows(2))
        .map(|ends| Run {
            range: ends[0]..ends[1],
            ..default()
        })
        .collect();
    // Widest first, so that the innermost colour wins.
    let mut spans: Vec<_> = line.markup().iter().collect();
    spans.sort_by_key(|span| std::cmp::Reverse(span.range.len()));
    for span in spans {
        let [first, end] =
            [span.range.start, span.range.end].map(|edge| cuts.partition_point(|&cut| cut < edge));
        runs[first..end].iter_mut().for_each(|run| run.apply(span));
    }
    runs
}

/// Where typing stops for a while, in order. `[pause=500/]` counts milliseconds.
pub(crate) fn pauses(line: &ScriptLine) -> Vec<(usize, Duration)> {
    let mut pauses: Vec<_> = (line.markup().iter())
        .filter(|span| &*span.name == "pause")
        .map(|span| match span.property("pause") {
            Some(&ScriptValue::Number(ms)) => (span.range.start, Duration::from_millis(ms as u64)),
            _ => (span.range.start, DEFAULT_PAUSE),
        })
        .collect();
    pauses.sort_unstable();
    pauses
}

/// What precedes the text of a menu item. There, a colon is seldom meant to name a speaker.
pub(crate) fn item_prefix(item: &ScriptLine) -> &str {
    (item.full_text().strip_suffix(item.text())).unwrap_or_default()
}

/// Spawns `prefix` and the whole of `line`'s text, styled, as a child of `parent`.
pub(crate) fn spawn_item_text(
    commands: &mut Commands,
    parent: Entity,
    prefix: &str,
    line: &ScriptLine,
    look: &Look,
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
    let label = look.label(prefix, TextRole::Item, color);
    let text = commands.spawn((label, node, ChildOf(parent))).id();
    for run in runs(line) {
        let words = &line.text()[run.range.clone()];
        run.spawn(commands, text, words, look, TextRole::Item, color);
    }
}
