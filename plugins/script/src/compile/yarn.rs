//! The Yarn front end.
//!
//! Start at [`YarnParser::body`]. [`nodes`] reads headers, [`dialogue`] lines and options, and
//! [`statements`] what stands in `<< >>`. [`link`] runs once all files have been read.

mod blocks;
mod condition;
mod declarations;
mod dialogue;
mod enums;
mod indentation;
mod lost_text;
mod node_groups;
mod nodes;
mod statements;
mod types;

use std::{iter::Peekable, ops::Range};

pub(crate) use self::lost_text::find_link;
use self::{
    blocks::Blocks,
    declarations::Declarations,
    enums::Enums,
    indentation::{Indent, IndentChecker},
    node_groups::GroupMember,
};
use super::{builder::Builder, signature::Signatures};
use crate::{
    program::{Address, SectionId, TextId},
    source::{Cursor, GeneratedNames, Lines, Problem},
};

/// What the Yarn files of a project leave for the link step.
#[derive(Default)]
pub(super) struct YarnState {
    /// The code that came from them.
    code: Vec<Range<Address>>,
    declarations: Declarations,
    enums: Enums,
    members: Vec<GroupMember>,
    names: GeneratedNames,
}

pub(super) fn compile(builder: &mut Builder, yarn: &mut YarnState, text: &str) {
    let start = builder.next_address();
    let mut file = YarnParser {
        builder,
        yarn,
        lines: Lines::new(text).peekable(),
        section: SectionId::default(),
        blocks: Blocks::default(),
        indent_checker: IndentChecker::default(),
        last_line: None,
    };
    while file.node() {}
    yarn.code.push(start..builder.next_address());
}

pub(super) fn link(builder: &mut Builder, yarn: YarnState, signatures: &Signatures) {
    if yarn.code.is_empty() {
        return;
    }
    yarn.declarations.check_cycles(builder);
    types::check(builder, &yarn, signatures);
    yarn.declarations.apply(builder);
    node_groups::link_groups(builder, &yarn.members);
    lost_text::check_links(builder);
}

struct YarnParser<'f, 'a> {
    builder: &'f mut Builder,
    yarn: &'f mut YarnState,
    lines: Peekable<Lines<'a>>,
    /// The node being compiled.
    section: SectionId,
    blocks: Blocks,
    indent_checker: IndentChecker<'a>,
    /// The text of the previous statement, if that was a line.
    last_line: Option<TextId>,
}

impl<'a> YarnParser<'_, 'a> {
    /// Compiles up to and including `===`, and says whether there was one.
    fn body(&mut self) -> bool {
        while let Some((number, mut line)) = self.lines.next() {
            self.builder.line = number;
            let indent = Indent::read(&mut line);
            let width = indent.width();
            self.follow_indentation(indent, &line);
            if let Some(problem) = self
                .indent_checker
                .check(indent, line, self.blocks.body_count())
            {
                self.builder.report(problem);
            }
            if line.eat("===") {
                self.close_all_blocks();
                let end = expect_end(&mut line);
                self.report(end);
                return true;
            }
            // A command needs no line to itself.
            while !at_end(&mut line) {
                if let Err(problem) = self.statement(&mut line, width) {
                    self.builder.report(problem);
                    break;
                }
            }
        }
        self.close_all_blocks();
        false
    }

    fn statement(&mut self, line: &mut Cursor<'a>, width: usize) -> Result<(), Problem> {
        if line.eat("->") {
            return self.option(line, width);
        }
        if line.eat("=>") {
            return self.group_item(line, width);
        }
        self.end_finished_group();
        if line.sees("<<") {
            self.last_line = None;
            self.command(line)
        } else {
            self.dialogue(line)
        }
    }

    fn report(&mut self, outcome: Result<(), Problem>) {
        if let Err(problem) = outcome {
            self.builder.report(problem);
        }
    }

    /// A name for `words` within the current node, which edits to other words leave alone.
    fn name_in_node(&mut self, words: &str) -> String {
        let node = &self.builder.program.section(self.section).name;
        self.yarn.names.generate(node, words)
    }
}

fn at_end(line: &mut Cursor) -> bool {
    line.peek().is_none() || line.sees("//")
}

fn expect_end(line: &mut Cursor) -> Result<(), Problem> {
    if at_end(line) {
        return Ok(());
    }
    Err(line.expected("the end of the line"))
}
