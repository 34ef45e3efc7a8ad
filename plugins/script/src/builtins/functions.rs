//! The built-in functions, such as `dice(6)` and `visited("Start")`.
//!
//! To add one, write it in the file for its topic, and add a line to the list in this file. It
//! takes a [`FunctionCall`], and returns anything that converts to a
//! [`ScriptValue`](crate::ScriptValue).

mod call;
mod convert;
mod math;
mod nodes;
mod random;

pub(crate) use self::call::{FunctionCall, Returned};
use crate::value::ValueType;

/// Makes an enum of the list, so that an instruction stays small and a call is one jump.
macro_rules! builtin_functions {
    ($($variant:ident $name:literal ($($parameter:expr),*) -> $result:ident = $body:path;)*) => {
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

            #[inline]
            pub fn call(self, call: &mut impl FunctionCall) -> Result<Returned, String> {
                match self {
                    $(Self::$variant => $body(call).map(Returned::from),)*
                }
            }
        }
    };
}

const NUMBER: Option<ValueType> = Some(ValueType::Number);
const TEXT: Option<ValueType> = Some(ValueType::Text);
const ANY: Option<ValueType> = None;

builtin_functions! {
    Visited "visited" (TEXT) -> Bool = nodes::visited;
    VisitedCount "visited_count" (TEXT) -> Number = nodes::visited_count;
    HasAnyContent "has_any_content" (TEXT) -> Bool = nodes::has_any_content;
    ToText "string" (ANY) -> Text = convert::string;
    ToNumber "number" (ANY) -> Number = convert::number;
    ToBool "bool" (ANY) -> Bool = convert::boolean;
    FormatInvariant "format_invariant" (NUMBER) -> Text = convert::string;
    Format "format" (TEXT, ANY) -> Text = convert::format;
    Random "random" () -> Number = random::random;
    Dice "dice" (NUMBER) -> Number = random::dice;
    RandomRange "random_range" (NUMBER, NUMBER) -> Number = random::random_range;
    RandomRangeFloat "random_range_float" (NUMBER, NUMBER) -> Number = random::random_range_float;
    Min "min" (NUMBER, NUMBER) -> Number = math::min;
    Max "max" (NUMBER, NUMBER) -> Number = math::max;
    Round "round" (NUMBER) -> Number = math::round;
    RoundPlaces "round_places" (NUMBER, NUMBER) -> Number = math::round_places;
    Floor "floor" (NUMBER) -> Number = math::floor;
    Ceil "ceil" (NUMBER) -> Number = math::ceil;
    Int "int" (NUMBER) -> Number = math::int;
    Decimal "decimal" (NUMBER) -> Number = math::decimal;
    Inc "inc" (NUMBER) -> Number = math::inc;
    Dec "dec" (NUMBER) -> Number = math::dec;
}
