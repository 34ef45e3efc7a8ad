//! The jumps between the branches of an `if`, and between the items of a menu or a group.

use std::mem;

use super::builder::{Builder, PatchList};
use crate::{
    program::{Address, Op, StatementId, StatementKind},
    source::Span,
};

/// The jumps of a construct whose alternatives follow one another: `if`, a menu, a group.
#[derive(Debug, Default)]
pub(super) struct Alternatives {
    /// To the next alternative's condition.
    to_next: PatchList,
    /// From the end of each alternative, past them all.
    to_end: PatchList,
    is_open: bool,
}

impl Alternatives {
    /// Ends the alternative before, if any, and begins another.
    pub fn begin(&mut self, builder: &mut Builder, kind: StatementKind, span: Span) -> StatementId {
        self.end_alternative(builder);
        self.is_open = true;
        builder.begin_statement(kind, span)
    }

    /// Ends the head of an alternative. `skip` is the jump that takes the VM past its body.
    pub fn begin_body(&mut self, builder: &mut Builder, skip: fn(Address) -> Op, span: Span) {
        builder.emit_forward(skip, &mut self.to_next, span);
        builder.begin_body();
    }

    /// Ends the last alternative. Code that follows runs if none was taken.
    pub fn end_alternative(&mut self, builder: &mut Builder) {
        if mem::take(&mut self.is_open) {
            builder.emit_forward(Op::Jump, &mut self.to_end, Span::default());
            builder.end_statement();
            builder.patch(&mut self.to_next);
        }
    }

    /// Ends the last alternative and lets the VM or the player choose among them all.
    pub fn decide(&mut self, builder: &mut Builder, decision: Op) {
        self.end_alternative(builder);
        builder.emit(decision, Span::default());
        builder.begin_body();
    }

    /// Ends the whole construct.
    pub fn end(mut self, builder: &mut Builder) {
        self.end_alternative(builder);
        builder.patch(&mut self.to_end);
        builder.end_statement();
    }
}
