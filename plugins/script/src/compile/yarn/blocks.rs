//! What holds other statements: `if` and `once` by their closing words, groups by indentation.

use super::{
    YarnParser, at_end,
    condition::{Clause, Condition},
    indentation::Indent,
};
use crate::{
    compile::{alternatives::Alternatives, builder::Builder},
    program::{Op, StatementId, StatementKind},
    source::{Cursor, Problem, Span},
};

/// How many lines below `<<once>>` its first statement is looked for.
const ONCE_LOOKAHEAD: usize = 20;

#[derive(Default)]
pub(super) struct Blocks {
    open: Vec<YarnBlock>,
    /// The indentation of the previous line, if that began with an arrow.
    arrow_width: Option<usize>,
}

struct YarnBlock {
    kind: BlockKind,
    head: Span,
    alternatives: Alternatives,
    /// The indentation of the current item's body, while that is open.
    body_width: Option<usize>,
    has_else: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum BlockKind {
    If,
    Once,
    Group(GroupKind),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum GroupKind {
    Options,
    Lines,
}

/// What ends a block that has no closing word.
#[derive(Clone, Copy, PartialEq, Eq)]
enum BlockEnd {
    /// A line that is indented less than the body of the option that it is in.
    Dedent,
    Other,
}

impl BlockKind {
    fn keyword(self) -> &'static str {
        if self == Self::Once { "once" } else { "if" }
    }
}

impl Blocks {
    /// How many items have their body open.
    pub fn body_count(&self) -> usize {
        self.open
            .iter()
            .filter_map(|block| block.body_width)
            .count()
    }

    fn innermost_body(&self) -> Option<(usize, usize)> {
        let mut blocks = self.open.iter().enumerate().rev();
        blocks.find_map(|(index, block)| Some((index, block.body_width?)))
    }
}

impl<'a> YarnParser<'_, 'a> {
    /// Opens and closes bodies for this line, whatever is on it.
    pub(super) fn follow_indentation(&mut self, indent: Indent, line: &Cursor<'a>) {
        let width = indent.width();
        let is_blank = line.rest().is_empty();
        let arrow_width = self.blocks.arrow_width.take();
        if arrow_width.is_some_and(|arrow| width > arrow) {
            if is_blank {
                let problem =
                    Problem::error(indent.span, "this indented line under an option is blank")
                        .help("write the option's body here, or remove the blanks");
                self.builder.report(problem);
            } else if let Some(group) = self.blocks.open.last_mut() {
                group.body_width = Some(width);
            }
        }
        let mut has_closed = false;
        while let Some((index, body_width)) = self.blocks.innermost_body()
            && width < body_width
        {
            self.close_blocks_down_to(index + 1, BlockEnd::Dedent);
            self.blocks.open[index].body_width = None;
            has_closed = true;
            self.last_line = None;
        }
        if is_blank
            && (arrow_width.is_some() || (has_closed && self.blocks.innermost_body().is_none()))
        {
            self.end_finished_group();
        }
    }

    /// Ends the innermost block if it is a group that only another item could continue.
    pub(super) fn end_finished_group(&mut self) {
        if self.open_group().is_some() {
            self.close_blocks_down_to(self.blocks.open.len() - 1, BlockEnd::Other);
        }
    }

    pub(super) fn close_all_blocks(&mut self) {
        self.close_blocks_down_to(0, BlockEnd::Other);
    }

    /// Begins an item of the group that is waiting for one, or of a new group.
    pub(super) fn begin_item(
        &mut self,
        kind: GroupKind,
        span: Span,
        width: usize,
    ) -> Result<StatementId, Problem> {
        let (whole, item) = match kind {
            GroupKind::Options => (StatementKind::Menu, StatementKind::Item),
            GroupKind::Lines => (StatementKind::Fork, StatementKind::Branch),
        };
        if self.open_group() != Some(kind) {
            self.end_finished_group();
            self.open_block(BlockKind::Group(kind), whole, span)?;
        }
        self.blocks.arrow_width = Some(width);
        let group = self.blocks.open.last_mut().expect("a group is open");
        Ok(group.alternatives.begin(self.builder, item, span))
    }

    pub(super) fn begin_item_body(&mut self, span: Span) {
        let group = self.blocks.open.last_mut().expect("a group is open");
        group.alternatives.begin_body(self.builder, Op::Jump, span);
    }

    /// Compiles the rest of `<<if …>>` or `<<once …>>`.
    pub(super) fn open_fork(
        &mut self,
        kind: BlockKind,
        keyword: Span,
        line: &mut Cursor<'a>,
    ) -> Result<(), Problem> {
        self.open_block(kind, StatementKind::Fork, keyword)?;
        self.conditional_branch(kind, keyword, line);
        Ok(())
    }

    pub(super) fn else_if(&mut self, keyword: Span, line: &mut Cursor<'a>) -> Result<(), Problem> {
        self.continued_block(&[BlockKind::If], keyword, line)?;
        self.conditional_branch(BlockKind::If, keyword, line);
        Ok(())
    }

    pub(super) fn else_branch(
        &mut self,
        keyword: Span,
        line: &mut Cursor<'a>,
    ) -> Result<(), Problem> {
        self.continued_block(&[BlockKind::If, BlockKind::Once], keyword, line)?;
        if line.eat_keyword("if") {
            return Err(
                Problem::error(line.since(keyword.start as usize), "this is one word")
                    .suggest(Some("elseif")),
            );
        }
        let block = self.blocks.open.last_mut().expect("a block is open");
        block.has_else = true;
        block
            .alternatives
            .begin(self.builder, StatementKind::Branch, keyword);
        line.expect(">>")
    }

    pub(super) fn close_fork(
        &mut self,
        kind: BlockKind,
        keyword: Span,
        line: &mut Cursor<'a>,
    ) -> Result<(), Problem> {
        let Some(block) = self.blocks.open.pop_if(|block| block.kind == kind) else {
            return Err(unmatched(kind, keyword, line));
        };
        block.alternatives.end(self.builder);
        line.expect(">>")
    }

    fn conditional_branch(&mut self, kind: BlockKind, keyword: Span, line: &mut Cursor<'a>) {
        let key = if kind == BlockKind::Once {
            self.once_block_name()
        } else {
            String::new()
        };
        let block = self.blocks.open.last_mut().expect("a block is open");
        block
            .alternatives
            .begin(self.builder, StatementKind::Branch, keyword);
        let mut condition = Condition::default();
        let clause = if kind == BlockKind::Once {
            Clause::after_once(line)
        } else {
            Clause::If
        };
        condition.add(self.builder, clause, line, |line| {
            let is_assignment = line.sees("=");
            line.expect(">>")
                .map_err(|problem| problem.suggest(is_assignment.then_some("==")))
        });
        let head = line.since(keyword.start as usize);
        let flag = condition.finish(self.builder, &key, head);
        self.builder.current_statement().span = head;
        block
            .alternatives
            .begin_body(self.builder, Op::JumpIfFalse, head);
        Condition::mark_used(self.builder, flag, head);
    }

    /// A `once` block has no words of its own, so its first line names its flag.
    fn once_block_name(&mut self) -> String {
        let mut below = self
            .lines
            .clone()
            .map(|(_, line)| line)
            .take(ONCE_LOOKAHEAD);
        let first_line = below.find(|line| !at_end(&mut line.clone()));
        self.name_in_node(first_line.map_or("", |line| line.rest()))
    }

    /// Checks that the innermost block is one of `kinds`, and can take another branch.
    fn continued_block(
        &self,
        kinds: &[BlockKind],
        keyword: Span,
        line: &Cursor,
    ) -> Result<(), Problem> {
        let innermost = self.blocks.open.last();
        match innermost.filter(|block| kinds.contains(&block.kind)) {
            None => Err(unmatched(BlockKind::If, keyword, line)),
            Some(block) if block.has_else => Err(Problem::error(
                keyword,
                format!("this `{}` already has an `else`", block.kind.keyword()),
            )),
            Some(_) => Ok(()),
        }
    }

    fn open_group(&self) -> Option<GroupKind> {
        match self.blocks.open.last()? {
            YarnBlock {
                kind: BlockKind::Group(kind),
                body_width: None,
                ..
            } => Some(*kind),
            _ => None,
        }
    }

    fn open_block(
        &mut self,
        kind: BlockKind,
        statement: StatementKind,
        head: Span,
    ) -> Result<(), Problem> {
        Builder::check_nesting(self.blocks.open.len(), head)?;
        self.builder.begin_statement(statement, head);
        self.blocks.open.push(YarnBlock {
            kind,
            head,
            alternatives: Alternatives::default(),
            body_width: None,
            has_else: false,
        });
        Ok(())
    }

    fn close_blocks_down_to(&mut self, depth: usize, end: BlockEnd) {
        for mut block in self.blocks.open.drain(depth..).rev() {
            match block.kind {
                BlockKind::Group(GroupKind::Options) => {
                    block.alternatives.decide(self.builder, Op::ShowOptions);
                }
                BlockKind::Group(GroupKind::Lines) => {
                    block.alternatives.decide(self.builder, Op::SelectCandidate);
                }
                kind => {
                    let mut problem = Problem::error(
                        block.head,
                        format!("this `{0}` has no `end{0}`", kind.keyword()),
                    );
                    if end == BlockEnd::Dedent {
                        let line = self.builder.line;
                        problem = problem.help(format!(
                            "its option's body ends at line {line}, which is empty or less indented"
                        ));
                    }
                    self.builder.report(problem);
                }
            }
            block.alternatives.end(self.builder);
        }
    }
}

fn unmatched(opener: BlockKind, keyword: Span, line: &Cursor) -> Problem {
    Problem::error(
        keyword,
        format!(
            "this `{}` belongs to no `{}`",
            line.slice(keyword),
            opener.keyword()
        ),
    )
}
