//! What the compiler knows of the host's functions.

use std::{collections::BTreeMap, ops::RangeInclusive, sync::Arc};

use crate::value::ValueType;

/// By the function's name.
pub(crate) type Signatures = BTreeMap<Arc<str>, Signature>;

/// The types of a host function, as far as the host has told them.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Signature {
    pub parameters: ScriptParameters,
    pub result: Option<ValueType>,
}

/// What a host function takes, for Yarn's type checker. See
/// [`ScriptArgument::describe`](crate::ScriptArgument::describe).
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct ScriptParameters {
    /// `None` takes any type.
    pub(crate) types: Vec<Option<ValueType>>,
    required: usize,
    /// Whether any arguments at all may follow.
    is_open: bool,
}

impl ScriptParameters {
    /// Adds a parameter of this type, or with `None` of any type.
    pub fn push(&mut self, value_type: Option<ValueType>) {
        if !self.is_open {
            self.types.push(value_type);
            self.required = self.types.len();
        }
    }

    /// Leaves the arguments from here on to be checked when the function is called.
    pub fn allow_rest(&mut self) {
        self.is_open = true;
    }

    /// Adds parameters that a call may leave out.
    pub(crate) fn push_optional(&mut self, describe: fn(&mut Self)) {
        let required = self.required;
        describe(self);
        self.required = required;
    }

    /// How many arguments a call may have.
    pub(crate) fn counts(&self) -> RangeInclusive<usize> {
        let most = if self.is_open {
            usize::MAX
        } else {
            self.types.len()
        };
        self.required..=most
    }
}

pub(crate) fn argument_count_error(
    function: &str,
    expected: RangeInclusive<usize>,
    found: usize,
) -> String {
    let (least, most) = expected.into_inner();
    let (bound, count) = if least == most {
        ("", least)
    } else if found < least {
        ("at least ", least)
    } else {
        ("at most ", most)
    };
    let plural = if count == 1 { "" } else { "s" };
    format!("`{function}` takes {bound}{count} argument{plural}, but is given {found}")
}
