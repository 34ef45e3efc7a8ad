//! When each character of a line appears.

use std::time::Duration;

use unicode_segmentation::UnicodeSegmentation;

/// The timetable of one line.
#[derive(Debug, Default)]
pub(crate) struct Typewriter {
    /// For each character as a reader sees one: when it appears, and the byte at which it ends.
    strokes: Vec<(Duration, usize)>,
}

impl Typewriter {
    /// Each of `pauses`, which are in order, holds up the text from that byte on.
    pub fn new(text: &str, interval: Duration, pauses: &[(usize, Duration)]) -> Self {
        let mut pauses = pauses.iter().peekable();
        let mut due = Duration::ZERO;
        let strokes = text.grapheme_indices(true).map(|(start, character)| {
            while let Some((_, pause)) = pauses.next_if(|(at, _)| *at <= start) {
                due = due.saturating_add(*pause);
            }
            let stroke = (due, start + character.len());
            due = due.saturating_add(interval);
            stroke
        });
        Self {
            strokes: strokes.collect(),
        }
    }

    pub fn characters(&self) -> usize {
        self.strokes.len()
    }

    /// How many bytes show after `elapsed`, and how long it is until more do.
    pub fn typed_after(&self, elapsed: Duration) -> (usize, Option<Duration>) {
        let count = self.strokes.partition_point(|&(due, _)| due <= elapsed);
        let typed = self.strokes[..count].last().map_or(0, |&(_, end)| end);
        let next = self.strokes.get(count).map(|&(due, _)| due - elapsed);
        (typed, next)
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
        let typewriter = Typewriter::new("abc", 10 * MS, &[(1, 500 * MS)]);
        assert_eq!(typewriter.typed_after(10 * MS), (1, Some(500 * MS)));
        assert_eq!(typewriter.typed_after(510 * MS), (2, Some(10 * MS)));
        assert_eq!(typewriter.typed_after(520 * MS), (3, None));
    }

    #[test]
    fn an_empty_line_is_typed_at_once() {
        let typewriter = Typewriter::new("", 10 * MS, &[(0, 500 * MS)]);
        assert_eq!(typewriter.typed_after(Duration::ZERO), (0, None));
    }
}
