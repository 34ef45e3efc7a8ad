//! When each character of a line appears.

use std::time::Duration;

use unicode_segmentation::UnicodeSegmentation;

use crate::view::ui::markup::Pause;

/// The timetable of one line.
#[derive(Debug, Default)]
pub(super) struct Typewriter {
    graphemes: Vec<Grapheme>,
}

/// A character as a reader sees one.
#[derive(Debug)]
struct Grapheme {
    appears_at: Duration,
    /// The byte at which it ends.
    end: usize,
}

impl Typewriter {
    /// `pauses` must be in order.
    pub fn new(text: &str, interval: Duration, pauses: &[Pause]) -> Self {
        let mut pauses = pauses.iter().peekable();
        let mut appears_at = Duration::ZERO;
        let mut graphemes = Vec::new();
        for (start, grapheme) in text.grapheme_indices(true) {
            while let Some(pause) = pauses.next_if(|pause| pause.at <= start) {
                appears_at = appears_at.saturating_add(pause.duration);
            }
            let end = start + grapheme.len();
            graphemes.push(Grapheme { appears_at, end });
            appears_at = appears_at.saturating_add(interval);
        }
        Self { graphemes }
    }

    pub fn character_count(&self) -> usize {
        self.graphemes.len()
    }

    /// How many bytes show after `elapsed`, and how long it is until more do.
    pub fn typed_after(&self, elapsed: Duration) -> (usize, Option<Duration>) {
        let count = self
            .graphemes
            .partition_point(|grapheme| grapheme.appears_at <= elapsed);
        let (typed, untyped) = self.graphemes.split_at(count);
        let bytes = typed.last().map_or(0, |grapheme| grapheme.end);
        let until_next = untyped.first().map(|next| next.appears_at - elapsed);
        (bytes, until_next)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MS: Duration = Duration::from_millis(1);

    #[test]
    fn types_whole_characters() {
        let text = "e\u{301}時👩‍🔧";
        let typewriter = Typewriter::new(text, 10 * MS, &[]);
        let shown = [0, 10, 20].map(|ms| &text[..typewriter.typed_after(ms * MS).0]);
        assert_eq!(shown, ["e\u{301}", "e\u{301}時", text]);
    }

    #[test]
    fn a_pause_holds_up_what_follows() {
        let typewriter = Typewriter::new(
            "abc",
            10 * MS,
            &[Pause {
                at: 1,
                duration: 500 * MS,
            }],
        );
        assert_eq!(typewriter.typed_after(10 * MS), (1, Some(500 * MS)));
        assert_eq!(typewriter.typed_after(510 * MS), (2, Some(10 * MS)));
        assert_eq!(typewriter.typed_after(520 * MS), (3, None));
    }

    #[test]
    fn an_empty_line_is_typed_at_once() {
        let typewriter = Typewriter::new(
            "",
            10 * MS,
            &[Pause {
                at: 0,
                duration: 500 * MS,
            }],
        );
        assert_eq!(typewriter.typed_after(Duration::ZERO), (0, None));
    }
}
