//! How each language writes its operators, and how tightly they bind.

use crate::{
    compile::Language,
    program::{BinaryOp, Op},
    source::Cursor,
    value::Precision,
};

/// Longer symbols come before those that they begin with.
pub(super) const SYMBOLS: [(&str, BinaryOp); 14] = [
    ("==", BinaryOp::Equal),
    ("!=", BinaryOp::NotEqual),
    ("<=", BinaryOp::LessOrEqual),
    (">=", BinaryOp::GreaterOrEqual),
    ("<", BinaryOp::Less),
    (">", BinaryOp::Greater),
    ("+", BinaryOp::Add),
    ("-", BinaryOp::Subtract),
    ("*", BinaryOp::Multiply),
    ("/", BinaryOp::Divide),
    ("%", BinaryOp::Remainder),
    ("&&", BinaryOp::And),
    ("||", BinaryOp::Or),
    ("^", BinaryOp::Xor),
];

const COMPOUND_ASSIGNMENTS: [(&str, BinaryOp); 5] = [
    ("+=", BinaryOp::Add),
    ("-=", BinaryOp::Subtract),
    ("*=", BinaryOp::Multiply),
    ("/=", BinaryOp::Divide),
    ("%=", BinaryOp::Remainder),
];

pub(super) const COMPARISON_PRECEDENCE: u8 = 4;

pub(super) const UNARY_PRECEDENCE: u8 = 8;

impl Language {
    pub(super) fn word_operator(self, word: &str) -> Option<BinaryOp> {
        match self {
            Self::Adv if word.eq_ignore_ascii_case("and") => Some(BinaryOp::And),
            Self::Adv if word.eq_ignore_ascii_case("or") => Some(BinaryOp::Or),
            Self::Adv => None,
            Self::Yarn => Some(match word {
                "and" => BinaryOp::And,
                "or" => BinaryOp::Or,
                "xor" => BinaryOp::Xor,
                "is" | "eq" => BinaryOp::Equal,
                "neq" => BinaryOp::NotEqual,
                "lt" => BinaryOp::Less,
                "lte" => BinaryOp::LessOrEqual,
                "gt" => BinaryOp::Greater,
                "gte" => BinaryOp::GreaterOrEqual,
                _ => return None,
            }),
        }
    }

    /// Higher binds tighter.
    pub(super) fn precedence(self, operator: BinaryOp) -> u8 {
        match operator {
            BinaryOp::And if self == Self::Adv => 2,
            BinaryOp::And | BinaryOp::Or | BinaryOp::Xor => 1,
            BinaryOp::Equal | BinaryOp::NotEqual => COMPARISON_PRECEDENCE,
            BinaryOp::Less
            | BinaryOp::LessOrEqual
            | BinaryOp::Greater
            | BinaryOp::GreaterOrEqual => 5,
            BinaryOp::Add | BinaryOp::Subtract => 6,
            BinaryOp::Multiply
            | BinaryOp::Divide
            | BinaryOp::Remainder
            | BinaryOp::WholeRemainder => 7,
        }
    }

    pub(super) fn precision(self) -> Precision {
        match self {
            Self::Adv => Precision::Double,
            Self::Yarn => Precision::Single,
        }
    }

    pub(super) fn binary(self, operator: BinaryOp) -> Op {
        let operator = match (self, operator) {
            (Self::Yarn, BinaryOp::Remainder) => BinaryOp::WholeRemainder,
            _ => operator,
        };
        Op::Binary(operator, self.precision())
    }
}

/// Takes `+=` or one of its kind.
pub(crate) fn compound_assignment(cursor: &mut Cursor) -> Option<BinaryOp> {
    eat_operator(cursor, &COMPOUND_ASSIGNMENTS)
}

pub(super) fn eat_operator(
    cursor: &mut Cursor,
    operators: &[(&str, BinaryOp)],
) -> Option<BinaryOp> {
    for &(symbol, operator) in operators {
        if cursor.eat(symbol) {
            return Some(operator);
        }
    }
    None
}
