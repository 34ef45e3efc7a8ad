//! The instruction set of the stack machine.

use super::ids::{
    Address, CandidateId, ConstantId, EffectId, FunctionId, SectionId, TextId, VariableId,
};
use crate::value::ValueType;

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
    /// Counts a visit to a section.
    CountVisit(SectionId),
    /// Abandons every call, counting a visit to each caller.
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
    /// Enters a candidate for the coming [`Op::SelectCandidate`], if the value on the stack is true.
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

/// The width of the floats that an operator works in.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Precision {
    Single,
    Double,
}

impl Precision {
    /// The nearest number of this width.
    #[inline(always)]
    pub fn round(self, number: f64) -> f64 {
        match self {
            Self::Single => f64::from(number as f32),
            Self::Double => number,
        }
    }
}

macro_rules! builtins {
    ($($variant:ident $name:literal ($($parameter:expr),*) -> $result:ident;)*) => {
        /// A function that every script can call.
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub(crate) enum BuiltinFunction {
            $($variant,)*
        }

        impl BuiltinFunction {
            pub fn named(name: &str) -> Option<Self> {
                match name {
                    $($name => Some(Self::$variant),)*
                    _ => None,
                }
            }

            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }

            /// The type of each parameter; `None` takes any.
            pub fn parameters(self) -> &'static [Option<ValueType>] {
                match self {
                    $(Self::$variant => &[$($parameter),*],)*
                }
            }

            pub fn result(self) -> ValueType {
                match self {
                    $(Self::$variant => ValueType::$result,)*
                }
            }
        }
    };
}

const NUMBER: Option<ValueType> = Some(ValueType::Number);
const TEXT: Option<ValueType> = Some(ValueType::Text);
const ANY: Option<ValueType> = None;

builtins! {
    Visited "visited" (TEXT) -> Bool;
    VisitedCount "visited_count" (TEXT) -> Number;
    HasAnyContent "has_any_content" (TEXT) -> Bool;
    ToText "string" (ANY) -> Text;
    ToNumber "number" (ANY) -> Number;
    ToBool "bool" (ANY) -> Bool;
    Min "min" (NUMBER, NUMBER) -> Number;
    Max "max" (NUMBER, NUMBER) -> Number;
    Random "random" () -> Number;
    Dice "dice" (NUMBER) -> Number;
    RandomRange "random_range" (NUMBER, NUMBER) -> Number;
    RandomRangeFloat "random_range_float" (NUMBER, NUMBER) -> Number;
    Round "round" (NUMBER) -> Number;
    RoundPlaces "round_places" (NUMBER, NUMBER) -> Number;
    Floor "floor" (NUMBER) -> Number;
    Ceil "ceil" (NUMBER) -> Number;
    Int "int" (NUMBER) -> Number;
    Decimal "decimal" (NUMBER) -> Number;
    Inc "inc" (NUMBER) -> Number;
    Dec "dec" (NUMBER) -> Number;
    FormatInvariant "format_invariant" (NUMBER) -> Text;
    Format "format" (TEXT, ANY) -> Text;
}
