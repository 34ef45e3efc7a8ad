//! The `if` and `once` clauses of lines, options, blocks and nodes.

use crate::{
    compile::{Language, builder::Builder},
    program::{BinaryOp, CounterKind, Op, VariableId},
    source::{Cursor, Problem, Span},
    value::Precision,
};

const AND: Op = Op::Binary(BinaryOp::And, Precision::Single);

/// When a piece of content may be used: `if`, `once`, both or neither.
#[derive(Default)]
pub(super) struct Condition {
    /// Whether code has been emitted that leaves a boolean.
    pub has_test: bool,
    pub is_once: bool,
    pub complexity: u32,
}

impl Condition {
    /// Adds a clause whose keywords have been read. `close` reads what has to follow it.
    pub fn add(
        &mut self,
        builder: &mut Builder,
        is_once: bool,
        has_test: bool,
        line: &mut Cursor,
        close: fn(&mut Cursor) -> Result<(), Problem>,
    ) {
        self.is_once |= is_once;
        self.complexity += u32::from(is_once);
        let (start, span) = (builder.next_address(), line.rest_span());
        let compiled = if has_test {
            builder.expression(Language::Yarn, line)
        } else {
            Ok(())
        };
        if let Err(problem) = compiled.and_then(|()| close(line)) {
            line.take_while(|_| true);
            builder.recover(Err(problem));
        }
        if has_test {
            let is_logic = |op: &&Op| {
                matches!(
                    op,
                    Op::Binary(BinaryOp::And | BinaryOp::Or | BinaryOp::Xor, _)
                )
            };
            self.complexity += 1 + builder
                .program
                .code
                .tail(start)
                .iter()
                .filter(is_logic)
                .count() as u32;
            self.and_with_previous(builder, span);
        }
    }

    /// Leaves the verdict on the stack, and returns the `once` flag, which `key` names.
    pub fn finish(&mut self, builder: &mut Builder, key: &str, span: Span) -> Option<VariableId> {
        let flag = self
            .is_once
            .then(|| builder.counter(CounterKind::Once, key));
        if let Some(flag) = flag {
            builder.emit(Op::Load(flag), span);
            builder.emit(Op::Not, span);
            self.and_with_previous(builder, span);
        } else if !self.has_test {
            builder.emit_constant(true, span);
        }
        flag
    }

    pub fn mark_used(builder: &mut Builder, flag: Option<VariableId>, span: Span) {
        if let Some(flag) = flag {
            builder.emit_constant(true, span);
            builder.emit(Op::Store(flag), span);
        }
    }

    fn and_with_previous(&mut self, builder: &mut Builder, span: Span) {
        if self.has_test {
            builder.emit(AND, span);
        }
        self.has_test = true;
    }
}
