//! Nodes and their headers.

use super::{
    YarnParser, at_end,
    condition::{Clause, Condition},
    expect_end,
    node_groups::GroupMember,
};
use crate::{
    compile::builder::Location,
    program::{CounterKind, Op},
    source::{Cursor, Problem, Span},
};

#[derive(Default)]
struct Headers<'a> {
    span: Span,
    title: Option<(&'a str, Span)>,
    subtitle: Option<(&'a str, Span)>,
    when: Vec<Cursor<'a>>,
    is_untracked: bool,
}

impl<'a> YarnParser<'_, 'a> {
    /// Compiles a node, and says whether another may follow.
    pub(super) fn node(&mut self) -> bool {
        let Some((headers, opener)) = self.headers() else {
            return false;
        };
        self.begin_node(&headers, opener);
        let is_closed = self.body();
        if !is_closed {
            self.builder
                .report(Problem::error(opener, "this node has no `===` to end it"));
        }
        self.builder.emit(Op::Leave(self.section), opener);
        self.builder.emit(Op::Return, opener);
        is_closed
    }

    /// Reads up to and including `---`, and returns where that is.
    fn headers(&mut self) -> Option<(Headers<'a>, Span)> {
        let mut headers = Headers::default();
        for (_, mut line) in self.lines.by_ref() {
            let span = line.rest_span();
            if at_end(&mut line) || (headers.span.is_empty() && line.sees("#")) {
                continue;
            }
            if line.eat("---") {
                let end = expect_end(&mut line);
                self.report(end);
                return Some((headers, span));
            }
            let start = if headers.span.is_empty() {
                span.start
            } else {
                headers.span.start
            };
            headers.span = Span { start, ..span };
            if let Err(problem) = headers.read(line) {
                self.builder.report(problem);
            }
        }
        if !headers.span.is_empty() {
            let problem = Problem::error(headers.span, "this node has no body")
                .help("after the headers come `---`, the body, and `===`");
            self.builder.report(problem);
        }
        None
    }

    fn begin_node(&mut self, headers: &Headers<'a>, opener: Span) {
        let (title, span) = headers.title.unwrap_or(("", opener));
        let location = self.builder.location(span);
        if headers.title.is_none() {
            self.builder
                .report(Problem::error(opener, "this node has no `title` header"));
        }
        if headers.when.is_empty() {
            self.section = self.builder.enter_section(title, location, "node");
        } else {
            self.begin_member(title, location, headers);
        }
        let name = self.builder.program.section(self.section).name.clone();
        let visits =
            (!headers.is_untracked).then(|| self.builder.counter(CounterKind::Visits, &name));
        let section = &mut self.builder.program.sections[self.section];
        section.headers = headers.span;
        section.visits = visits;
        self.last_line = None;
    }

    fn begin_member(&mut self, title: &str, location: Location, headers: &Headers<'a>) {
        let (name, name_location) = if let Some((subtitle, span)) = headers.subtitle {
            (format!("{title}.{subtitle}"), Location { span, ..location })
        } else {
            let words: Vec<_> = headers.when.iter().map(Cursor::rest).collect();
            let key = self.yarn.names.generate(title, &words.join(" "));
            (format!("{title}.{key}"), location)
        };
        let formula = self.builder.next_address();
        let mut condition = Condition::default();
        for mut when in headers.when.iter().copied() {
            if at_end(&mut when) {
                self.builder
                    .report(when.expected("`always`, `once` or a condition"));
            } else if when.eat_keyword("always") {
                let end = expect_end(&mut when);
                self.report(end);
            } else {
                let clause = if when.eat_keyword("once") {
                    Clause::after_once(&mut when)
                } else {
                    Clause::If
                };
                condition.add(self.builder, clause, &mut when, expect_end);
            }
        }
        let flag = condition.finish(self.builder, &name, location.span);
        self.builder.emit(Op::EndFormula, location.span);
        self.section = self.builder.enter_section(&name, name_location, "node");
        Condition::mark_used(self.builder, flag, location.span);
        self.yarn.members.push(GroupMember {
            title: title.to_owned(),
            location,
            section: self.section,
            formula,
            complexity: condition.complexity,
        });
    }
}

impl<'a> Headers<'a> {
    fn read(&mut self, mut line: Cursor<'a>) -> Result<(), Problem> {
        let whole = line.rest_span();
        let key = line.word();
        let Some((key, key_span)) = key.filter(|_| line.eat(":")) else {
            let message = "expected a header, such as `title: Start`, or `---`";
            return Err(Problem::error(whole, message));
        };
        let slot = match key {
            "title" => &mut self.title,
            "subtitle" => &mut self.subtitle,
            "when" => {
                self.when.push(line);
                return Ok(());
            }
            "tracking" => {
                self.is_untracked = line.eat_keyword("never");
                return Ok(());
            }
            _ => return Ok(()),
        };
        let name = node_name(&mut line);
        let earlier = slot.replace(name.clone().unwrap_or(("", key_span)));
        if earlier.is_some() {
            return Err(Problem::error(
                key_span,
                format!("this node has a `{key}` already"),
            ));
        }
        name?;
        expect_end(&mut line).map_err(|problem| problem.help("a node's name is one word"))
    }
}

/// Yarn 2 allowed more in a name than an identifier has.
pub(super) fn node_name<'a>(line: &mut Cursor<'a>) -> Result<(&'a str, Span), Problem> {
    let start = line.skip_blanks();
    match line.take_while(|c| !c.is_whitespace() && !"[]<>{}|:#$/\"".contains(c)) {
        "" => Err(line.expected("the name of a node")),
        name => Ok((name, line.since(start))),
    }
}
