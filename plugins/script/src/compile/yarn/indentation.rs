//! Indentation as Yarn measures it, and a warning wherever that differs from how it looks.

use super::at_end;
use crate::source::{Cursor, Problem, Span};

const TAB_WIDTH: usize = 8;

/// What most editors show a tab as.
const SHOWN_TAB_WIDTH: usize = 4;

const IDEOGRAPHIC_SPACE: char = '\u{3000}';

/// The blanks that a line begins with.
#[derive(Debug, Clone, Copy)]
pub(super) struct Indent<'a> {
    blanks: &'a str,
    pub span: Span,
}

impl<'a> Indent<'a> {
    pub fn read(line: &mut Cursor<'a>) -> Self {
        let start = line.at;
        line.skip_blanks();
        // A writer may use an invisible character as the text of an empty line.
        let mut ahead = *line;
        ahead.skip_invisible();
        if ["->", "=>", "<<", "//", "==="]
            .iter()
            .any(|symbol| ahead.sees(symbol))
        {
            *line = ahead;
        }
        let span = Span::new(start, line.at);
        Self {
            blanks: line.slice(span),
            span,
        }
    }

    /// Only spaces and tabs indent, up to the first blank of another kind.
    pub fn width(self) -> usize {
        let widths = self.blanks.chars().map_while(|c| match c {
            ' ' => Some(1),
            '\t' => Some(TAB_WIDTH),
            _ => None,
        });
        widths.sum()
    }

    fn shown_width(self) -> usize {
        let widths = self.blanks.chars().map(|c| match c {
            '\t' => SHOWN_TAB_WIDTH,
            IDEOGRAPHIC_SPACE => 2,
            _ => usize::from(c.is_whitespace()),
        });
        widths.sum()
    }

    fn other_blank(self) -> Option<char> {
        self.blanks.chars().find(|c| !matches!(c, ' ' | '\t'))
    }
}

#[derive(Clone, Copy)]
struct Arrow<'a> {
    indent: Indent<'a>,
    /// Whether it is its menu's only option so far, and has no condition.
    is_certain: bool,
}

/// The options that the lines so far seem to stand under, to the writer's eye.
#[derive(Default)]
pub(super) struct IndentChecker<'a> {
    /// Outermost first.
    arrows: Vec<Arrow<'a>>,
    is_after_arrow: bool,
    /// Whether an empty line or a comment stands between the last statement and the next.
    is_after_gap: bool,
    /// One warning serves for a run of misplaced lines.
    has_warned: bool,
    /// About a line that has fallen out of an option which is certain to be chosen. That changes
    /// nothing unless another option follows at this indentation.
    deferred: Option<(Indent<'a>, Problem)>,
}

impl<'a> IndentChecker<'a> {
    /// Takes in a line which Yarn puts inside the bodies of `depth` options.
    pub fn check(&mut self, indent: Indent<'a>, mut line: Cursor, depth: usize) -> Option<Problem> {
        if at_end(&mut line) {
            self.is_after_gap = true;
            return None;
        }
        if line.sees("===") {
            *self = Self::default();
            return None;
        }
        let is_arrow = line.sees("->") || line.sees("=>");
        let mut problem = self
            .deferred
            .take_if(|(arrow, _)| indent.shown_width() <= arrow.shown_width())
            .filter(|_| is_arrow)
            .map(|(_, problem)| problem);

        let apparent_depth = self.apparent_depth(indent, is_arrow, depth);
        if apparent_depth != depth && !self.has_warned {
            let span = Span::new(indent.span.range().start, line.rest_span().range().end);
            let found = self.explain(indent, span, is_arrow, depth);
            match self.arrows.get(depth..apparent_depth) {
                Some([left]) if left.is_certain && self.deferred.is_none() => {
                    self.deferred = Some((left.indent, found));
                }
                _ => problem = problem.or(Some(found)),
            }
        }
        let is_certain = self.arrows.len() <= depth && !line.rest().contains("<<");
        self.arrows.truncate(depth);
        if is_arrow {
            self.arrows.push(Arrow { indent, is_certain });
        }
        self.is_after_arrow = is_arrow;
        self.is_after_gap = false;
        self.has_warned = apparent_depth != depth;
        problem
    }

    fn apparent_depth(&self, indent: Indent, is_arrow: bool, depth: usize) -> usize {
        let width = indent.shown_width();
        let is_under = |(level, arrow): &(usize, &Arrow)| {
            // An option that is out of line by one column still looks like the next of its menu.
            let may_be_next = is_arrow && (*level >= depth || self.is_last_arrow(*level));
            width > arrow.indent.shown_width() + usize::from(may_be_next)
        };
        self.arrows.iter().enumerate().take_while(is_under).count()
    }

    /// Whether the arrow at this level is on the line before.
    fn is_last_arrow(&self, level: usize) -> bool {
        self.is_after_arrow && level + 1 == self.arrows.len()
    }

    fn explain(&self, indent: Indent, span: Span, is_arrow: bool, depth: usize) -> Problem {
        let effect = if self.apparent_depth(indent, is_arrow, depth) < depth {
            "is part of the option above it"
        } else if is_arrow {
            "is not part of the option above it"
        } else {
            "ends the menu above it, and runs after any option"
        };
        let mut indents = [indent]
            .into_iter()
            .chain(self.arrows.iter().map(|arrow| arrow.indent));
        let has = |blank| indents.clone().any(|indent| indent.blanks.contains(blank));
        let mixes_tabs = has('\t') && has(' ');
        let (cause, help) = if let Some(blank) = indents.find_map(Indent::other_blank) {
            (
                format!("the blank U+{:04X} does not indent", u32::from(blank)),
                "indent with spaces or tabs",
            )
        } else if self.is_after_gap {
            (
                "the empty line or comment before it is not indented".into(),
                "remove that, or indent it as the option's other lines",
            )
        } else if mixes_tabs {
            (
                format!("a tab counts as {TAB_WIDTH} spaces"),
                "indent with only spaces or only tabs",
            )
        } else {
            (
                "its indentation is uneven".into(),
                "indent the options of a menu alike, and the lines under an option alike",
            )
        };
        Problem::warning(span, format!("this line {effect}, as {cause}")).help(help)
    }
}
