//! Nodes, their headers, and groups of nodes that share a title.

use bevy::platform::collections::HashMap;

use super::{YarnParser, at_end, condition::Condition, expect_end};
use crate::{
    compile::builder::{Builder, Location},
    program::{Address, BinaryOp, Candidate, CounterKind, Op, Section, SectionId},
    source::{Cursor, Problem, Span},
    value::Precision,
};

/// A node with a `when` header.
pub(super) struct GroupMember {
    title: String,
    location: Location,
    section: SectionId,
    /// The address of the formula that says whether it can be picked.
    formula: Address,
    complexity: u32,
}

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
        self.builder.emit(Op::CountVisit(self.section), opener);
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
            self.section = self.builder.begin_section(title, location, "node");
        } else {
            self.begin_member(title, location, headers);
        }
        let name = self.builder.program.section(self.section).name.clone();
        let visits =
            (!headers.is_untracked).then(|| self.builder.counter(CounterKind::Visits, &name));
        let section = &mut self.builder.program.sections[self.section];
        (section.headers, section.visits) = (headers.span, visits);
        self.last_line = None;
    }

    fn begin_member(&mut self, title: &str, location: Location, headers: &Headers<'a>) {
        let (name, name_location) = match headers.subtitle {
            Some((subtitle, span)) => {
                (format!("{title}.{subtitle}"), Location { span, ..location })
            }
            None => {
                let words: Vec<_> = headers.when.iter().map(Cursor::rest).collect();
                let key = self.project.names.generate(title, &words.join(" "));
                (format!("{title}.{key}"), location)
            }
        };
        let (formula, mut whole) = (self.builder.next_address(), Condition::default());
        for mut when in headers.when.iter().copied() {
            if at_end(&mut when) {
                self.builder
                    .report(when.expected("`always`, `once` or a condition"));
            } else if when.eat_keyword("always") {
                let end = expect_end(&mut when);
                self.report(end);
            } else {
                let is_once = when.eat_keyword("once");
                let has_test = !is_once || when.eat_keyword("if");
                whole.add(self.builder, is_once, has_test, &mut when, expect_end);
            }
        }
        let flag = whole.finish(self.builder, &name, location.span);
        self.builder.emit(Op::EndFormula, location.span);
        self.section = self.builder.begin_section(&name, name_location, "node");
        Condition::mark_used(self.builder, flag, location.span);
        self.project.members.push(GroupMember {
            title: title.to_owned(),
            location,
            section: self.section,
            formula,
            complexity: whole.complexity,
        });
    }
}

impl<'a> Headers<'a> {
    fn read(&mut self, mut line: Cursor<'a>) -> Result<(), Problem> {
        let whole = line.rest_span();
        let (key, key_span) = (line.word().filter(|_| line.eat(":"))).ok_or_else(|| {
            Problem::error(whole, "expected a header, such as `title: Start`, or `---`")
        })?;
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
        if slot
            .replace(name.clone().unwrap_or(("", key_span)))
            .is_some()
        {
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

/// Gives each group a section that picks one of its members.
pub(super) fn link_groups(builder: &mut Builder, members: &[GroupMember]) {
    let mut groups = HashMap::<&str, Vec<&GroupMember>>::default();
    for member in members {
        groups.entry(&member.title).or_default().push(member);
    }
    for members in members
        .iter()
        .filter_map(|member| groups.remove(&*member.title))
    {
        let GroupMember {
            title, location, ..
        } = members[0];
        if let Some(&plain) = builder.program.section_ids.get(&**title) {
            let Section { file, span, .. } = *builder.program.section(plain);
            let message = format!(
                "the node `{title}` needs a `when` header, as others of its title have one"
            );
            let help = format!("one is at {}", builder.describe(*location));
            builder.report_in(file, Problem::error(span, message).help(help));
        } else {
            link_group(builder, title, *location, &members);
        }
    }
}

fn link_group(builder: &mut Builder, title: &str, location: Location, members: &[&GroupMember]) {
    let (group, span) = (
        builder.begin_section(title, location, "node"),
        Span::default(),
    );
    for member in members {
        let section = &mut builder.program.sections[member.section];
        section.group = Some(group);
        let (name, address) = (section.name.clone(), section.address);
        let candidate = Candidate {
            complexity: member.complexity,
            picks: builder.counter(CounterKind::Picks, &name),
            address,
        };
        builder.emit(Op::Formula(member.formula), span);
        builder.emit(Op::AddCandidate(builder.program.candidates.next_id()), span);
        builder.program.candidates.push(candidate);
    }
    for op in [Op::SelectCandidate, Op::CountVisit(group), Op::Return] {
        builder.emit(op, span);
    }

    let any_content = builder.next_address();
    builder.emit_constant(false, span);
    for member in members {
        builder.emit(Op::Formula(member.formula), span);
        builder.emit(Op::Binary(BinaryOp::Or, Precision::Single), span);
    }
    builder.emit(Op::EndFormula, span);
    let visits = builder.counter(CounterKind::Visits, title);
    let section = &mut builder.program.sections[group];
    (section.any_content, section.visits) = (Some(any_content), Some(visits));
}
