//! The `if` and `once` clauses of lines, options, blocks and nodes.

use crate::{
    compile::{Language, builder::Builder},
    program::{BinaryOp, CounterKind, Op, VariableId},
    source::{Cursor, Problem, Span},
    value::Precision,
};

const AND: Op = Op::Binary(BinaryOp::And, Precision::Single);

/// The keywords that begin a part of a [`Condition`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Clause {
    If,
    Once,
    OnceIf,
}

impl Clause {
    /// Reads what may follow the keyword `once`.
    pub fn after_once(line: &mut Cursor) -> Self {
        if line.eat_keyword("if") {
            Self::OnceIf
        } else {
            Self::Once
        }
    }
}

/// When a piece of content may be used: `if`, `once`, both or neither.
#[derive(Default)]
pub(super) struct Condition {
    /// Whether code has been emitted that leaves a boolean.
    pub has_test: bool,
    pub is_once: bool,
    /// How many tests it has, for saliency.
    pub complexity: u32,
}

impl Condition {
    /// Adds a clause whose keywords have been read. `close` reads what has to follow it.
    pub fn add(
        &mut self,
        builder: &mut Builder,
        clause: Clause,
        line: &mut Cursor,
        close: fn(&mut Cursor) -> Result<(), Problem>,
    ) {
        if clause != Clause::If {
            self.is_once = true;
            self.complexity += 1;
        }

        let start = builder.next_address();
        let span = line.rest_span();
        let has_test = clause != Clause::Once;
        let compiled = if has_test {
            builder.expression(Language::Yarn, line)
        } else {
            Ok(())
        };
        if let Err(problem) = compiled.and_then(|()| close(line)) {
            line.skip_rest();
            builder.recover(Err(problem));
        }

        if has_test {
            let is_logical =
                |op: &&Op| matches!(op, Op::Binary(operator, _) if operator.is_logical());
            let operators = builder.program.code.tail(start).iter().filter(is_logical);
            self.complexity += 1 + operators.count() as u32;
            self.and_with_previous(builder, span);
        }
    }

    /// Leaves its result on the stack, and returns the `once` flag, which `key` names.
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

    /// Sets the flag that [`finish`](Self::finish) returned, if any.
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
