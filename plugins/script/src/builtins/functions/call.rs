//! What a built-in function is given, and what it gives back.

use crate::value::{Precision, ScriptValue};

/// A call to a built-in function: its arguments, and what it can reach of the running script. The
/// VM implements it.
pub(crate) trait FunctionCall {
    /// The function's name, for errors.
    fn name(&self) -> &'static str;

    /// The compiler has checked that there are as many as the function has parameters.
    fn argument(&self, index: usize) -> &ScriptValue;

    /// That of the calling language. The VM rounds the result to it.
    fn precision(&self) -> Precision;

    /// A random number from 0 to below 1, made of this many `bits`.
    fn random_fraction(&mut self, bits: u32) -> f64;

    /// How often the script has left `node`.
    fn visit_count(&self, node: &str) -> f64;

    /// Whether `node` exists and, if it is a group, has a member that could be picked.
    fn has_any_content(&mut self, node: &str) -> Result<Returned, String>;

    /// Counts work that is worth this many instructions against the script's budget.
    fn charge(&mut self, instructions: usize);

    /// Counts the work of turning an argument into text.
    fn charge_conversion(&mut self, index: usize);

    /// An argument as a number of the calling language.
    #[inline]
    fn number(&self, index: usize) -> Result<f64, String> {
        let number = self.argument(index).to_operand(self.name())?;
        Ok(self.precision().round(number))
    }
}

/// The result of a built-in function.
pub(crate) enum Returned {
    Value(ScriptValue),
    /// The VM has begun on bytecode that will leave the value.
    Pending,
}

impl<T: Into<ScriptValue>> From<T> for Returned {
    fn from(value: T) -> Self {
        Self::Value(value.into())
    }
}
