//! The instruction set of the stack machine.

use super::ids::{
    Address, CandidateId, ConstantId, EffectId, FunctionId, SectionId, TextId, VariableId,
};
use crate::{builtins::BuiltinFunction, value::Precision};

/// An instruction.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Op {
    Constant(ConstantId),
    Load(VariableId),
    Store(VariableId),
    /// Stores a menu item's number, and remembers which item that number stood for.
    StoreChoice(VariableId),
    Pop,
    Negate,
    Not,
    Binary(BinaryOp, Precision),
    BuiltinFunction(BuiltinFunction, Precision),
    /// Asks the host for a function's result.
    HostFunction {
        function: FunctionId,
        arguments: u8,
    },
    /// Evaluates the expression at an address, up to its [`Op::EndFormula`].
    Formula(Address),
    EndFormula,

    Jump(Address),
    JumpIfFalse(Address),
    Call(Address),
    /// Jumps to the section whose name is on the stack.
    JumpNamed,
    CallNamed,
    /// The first instruction of a section.
    Enter(SectionId),
    /// Ends a section, and counts a visit to it.
    Leave(SectionId),
    /// Abandons every call, and leaves each caller.
    Unwind,
    Return,
    Stop,
    /// Stands for a jump to a section that does not exist, whose name is this constant.
    MissingSection(ConstantId),

    /// Shows a text, whose values are on the stack.
    ShowLine(TextId),
    /// Adds a text to the coming menu. On the stack are its values and whether it is available.
    AddOption(TextId),
    ShowOptions,
    /// Enters a candidate for the coming [`Op::SelectCandidate`], if the value on the stack is
    /// true.
    AddCandidate(CandidateId),
    SelectCandidate,

    BuiltinCommand(EffectId),
    /// Waits for the seconds on the stack.
    Wait,
    Seed,
    /// A host command. On the stack are its name and arguments.
    HostCommand {
        arguments: u8,
    },
    /// A host command that is written as one text, whose values are on the stack.
    TextCommand(TextId),
}

impl Op {
    /// The address that this may go to.
    pub fn target_mut(&mut self) -> Option<&mut Address> {
        match self {
            Self::Jump(to) | Self::JumpIfFalse(to) | Self::Call(to) | Self::Formula(to) => Some(to),
            _ => None,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum BinaryOp {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    /// The remainder after rounding both sides to whole numbers.
    WholeRemainder,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Equal,
    NotEqual,
    And,
    Or,
    Xor,
}

impl BinaryOp {
    pub fn is_logical(self) -> bool {
        matches!(self, Self::And | Self::Or | Self::Xor)
    }

    pub fn is_comparison(self) -> bool {
        matches!(
            self,
            Self::Less
                | Self::LessOrEqual
                | Self::Greater
                | Self::GreaterOrEqual
                | Self::Equal
                | Self::NotEqual
        )
    }

    pub fn symbol(self) -> &'static str {
        match self {
            Self::Add => "+",
            Self::Subtract => "-",
            Self::Multiply => "*",
            Self::Divide => "/",
            Self::Remainder | Self::WholeRemainder => "%",
            Self::Less => "<",
            Self::LessOrEqual => "<=",
            Self::Greater => ">",
            Self::GreaterOrEqual => ">=",
            Self::Equal => "==",
            Self::NotEqual => "!=",
            Self::And => "and",
            Self::Or => "or",
            Self::Xor => "xor",
        }
    }
}
