//! `if` and `choose`, which hold other statements.

use super::{AdvParser, at_end, dialogue::begin_item, expect_end};
use crate::{
    compile::{
        Language,
        alternatives::Alternatives,
        builder::{Builder, PatchList},
    },
    program::{Op, StatementId, StatementKind},
    source::{Cursor, Problem, Span},
    text::TextStyle,
};

pub(super) struct AdvBlock {
    state: BlockState,
    keyword: Span,
    alternatives: Alternatives,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum BlockState {
    If,
    Else,
    /// A `choose` that has no item yet.
    Choose,
    Item,
}

impl<'a> AdvParser<'_, 'a> {
    /// Begins a statement, where one may stand.
    pub(super) fn begin_statement(&mut self, kind: StatementKind, span: Span) -> StatementId {
        if self
            .blocks
            .last()
            .is_some_and(|block| block.state == BlockState::Choose)
        {
            self.builder.report(Problem::error(
                span,
                "expected an item, `-> text`, after `choose`",
            ));
        }
        self.builder.begin_statement(kind, span)
    }

    pub(super) fn if_statement(
        &mut self,
        keyword: Span,
        mut line: Cursor<'a>,
    ) -> Result<(), Problem> {
        if ends_in_goto(line) {
            return self.action(keyword, line, |file, line| {
                file.builder.expression(Language::Adv, line)?;
                if !line.eat_keyword("goto") {
                    return Err(line.expected("`then` or `goto`"));
                }
                let mut skip = PatchList::default();
                file.builder
                    .emit_forward(Op::JumpIfFalse, &mut skip, keyword);
                file.goto(line)?;
                file.builder.patch(&mut skip);
                Ok(())
            });
        }
        self.open_block(BlockState::If, StatementKind::Fork, keyword)?;
        self.condition(keyword, &mut line)
    }

    pub(super) fn else_branch(
        &mut self,
        keyword: Span,
        mut line: Cursor<'a>,
    ) -> Result<(), Problem> {
        let block = match self.blocks.last_mut() {
            Some(block) if block.state == BlockState::If => block,
            Some(block) if block.state == BlockState::Else => {
                return Err(Problem::error(keyword, "this `if` already has an `else`"));
            }
            _ => return Err(Problem::error(keyword, "this `else` belongs to no `if`")),
        };
        if line.eat_keyword("if") {
            return self.condition(keyword, &mut line);
        }
        block.state = BlockState::Else;
        block
            .alternatives
            .begin(self.builder, StatementKind::Branch, keyword);
        expect_end(&mut line)
    }

    fn condition(&mut self, keyword: Span, line: &mut Cursor<'a>) -> Result<(), Problem> {
        let block = self.blocks.last_mut().expect("an `if` is open");
        block
            .alternatives
            .begin(self.builder, StatementKind::Branch, keyword);
        let compiled = self.builder.expression(Language::Adv, line);
        self.builder.current_statement().span = line.since(keyword.start as usize);
        block
            .alternatives
            .begin_body(self.builder, Op::JumpIfFalse, keyword);
        compiled?;
        if !line.eat_keyword("then") {
            let suggestion = line.sees("=").then_some("==");
            return Err(line.expected("`then`").suggest(suggestion));
        }
        expect_end(line)
    }

    pub(super) fn end_if(&mut self, keyword: Span, mut line: Cursor<'a>) -> Result<(), Problem> {
        let block = self
            .blocks
            .pop_if(|block| matches!(block.state, BlockState::If | BlockState::Else))
            .ok_or_else(|| Problem::error(keyword, "this `endif` belongs to no `if`"))?;
        block.alternatives.end(self.builder);
        expect_end(&mut line)
    }

    pub(super) fn choose(&mut self, keyword: Span, mut line: Cursor<'a>) -> Result<(), Problem> {
        self.open_block(BlockState::Choose, StatementKind::Menu, keyword)?;
        expect_end(&mut line)
    }

    /// Compiles what follows the `->` at `arrow`.
    pub(super) fn choice(&mut self, mut line: Cursor<'a>, arrow: usize) -> Result<(), Problem> {
        let block = self
            .blocks
            .last_mut()
            .filter(|block| matches!(block.state, BlockState::Choose | BlockState::Item))
            .ok_or_else(|| {
                Problem::error(
                    line.since(arrow),
                    "an item has to stand directly inside `choose`",
                )
            })?;
        block.state = BlockState::Item;
        let mut template = self
            .builder
            .begin_template(TextStyle::Narration, line.skip_blanks());
        self.builder
            .read_template(Language::Adv, &mut template, &mut line)?;
        if template.span.is_empty() {
            return Err(line.expected("the item's text"));
        }
        begin_item(self.builder, &mut block.alternatives, template, line)
    }

    pub(super) fn end_choose(
        &mut self,
        keyword: Span,
        mut line: Cursor<'a>,
    ) -> Result<(), Problem> {
        let mut block = self
            .blocks
            .pop_if(|block| matches!(block.state, BlockState::Choose | BlockState::Item))
            .ok_or_else(|| Problem::error(keyword, "this `endchoose` belongs to no `choose`"))?;
        block.alternatives.decide(self.builder, Op::ShowOptions);
        block.alternatives.end(self.builder);
        if block.state == BlockState::Choose {
            return Err(Problem::error(block.keyword, "this `choose` has no items"));
        }
        expect_end(&mut line)
    }

    fn open_block(
        &mut self,
        state: BlockState,
        kind: StatementKind,
        keyword: Span,
    ) -> Result<(), Problem> {
        Builder::check_nesting(self.blocks.len(), keyword)?;
        self.begin_statement(kind, keyword);
        self.blocks.push(AdvBlock {
            state,
            keyword,
            alternatives: Alternatives::default(),
        });
        Ok(())
    }

    pub(super) fn close_blocks_left_open(&mut self) {
        while let Some(block) = self.blocks.pop() {
            let message = match block.state {
                BlockState::If | BlockState::Else => "this `if` has no `endif`",
                BlockState::Choose | BlockState::Item => "this `choose` has no `endchoose`",
            };
            self.builder.report(Problem::error(block.keyword, message));
            block.alternatives.end(self.builder);
        }
    }
}

/// Whether the rest of an `if` is a condition and `goto label`, rather than the head of a block.
fn ends_in_goto(mut line: Cursor) -> bool {
    // The last two pieces tell: `goto` and `then` may also be a variable or a label.
    let mut has_goto = false;
    let mut last = "";
    let mut before_last = "";
    while !at_end(&mut line) {
        let start = line.at;
        if line.word().is_none() && matches!(line.quoted(), Ok(None)) {
            line.at += 1;
        }
        before_last = last;
        last = line.slice(line.since(start));
        has_goto |= last.eq_ignore_ascii_case("goto");
    }
    has_goto && (!last.eq_ignore_ascii_case("then") || before_last.eq_ignore_ascii_case("goto"))
}
