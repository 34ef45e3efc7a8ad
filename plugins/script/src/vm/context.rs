//! The VM as the [`builtins`](crate::builtins) see it.

use smallvec::SmallVec;

use super::{
    interpreter::Interpreter,
    state::VmState,
    variables::{BoundVariables, ScriptVariables},
};
use crate::{
    builtins::{BuiltinFunction, EffectContext, FunctionCall, Returned},
    program::Program,
    stage::StageState,
    value::{Precision, ScriptValue},
};

/// What a built-in command acts on.
pub(super) struct CommandContext<'a> {
    pub state: &'a mut VmState,
    pub variables: &'a mut ScriptVariables,
}

impl EffectContext for CommandContext<'_> {
    fn stage(&self) -> &StageState {
        &self.state.shared.stage
    }

    fn stage_mut(&mut self) -> &mut StageState {
        self.state.stage_mut()
    }

    fn clear_line(&mut self) {
        self.state.line = None;
    }

    fn reset_variables(&mut self) {
        self.variables.clear();
    }
}

impl Interpreter {
    /// Replaces the function's arguments on the stack with its result.
    #[inline(never)]
    pub(super) fn call_builtin(
        &mut self,
        function: BuiltinFunction,
        precision: Precision,
        program: &Program,
        variables: &BoundVariables,
    ) -> Result<(), String> {
        let count = function.parameters().len() as u8;
        let arguments: SmallVec<_> = self.pop_many(count).collect();
        for text in arguments.iter().filter_map(ScriptValue::as_text) {
            self.fuel.charge_scan(text);
        }

        let returned = function.call(&mut FunctionContext {
            function,
            arguments,
            precision,
            interpreter: self,
            program,
            variables,
        })?;
        match returned {
            Returned::Value(ScriptValue::Number(number)) => {
                self.stack.push(precision.round(number).into());
            }
            Returned::Value(value) => self.stack.push(value),
            Returned::Pending => {}
        }
        Ok(())
    }
}

struct FunctionContext<'a> {
    function: BuiltinFunction,
    arguments: SmallVec<[ScriptValue; 2]>,
    precision: Precision,
    interpreter: &'a mut Interpreter,
    program: &'a Program,
    variables: &'a BoundVariables<'a>,
}

impl FunctionCall for FunctionContext<'_> {
    fn name(&self) -> &'static str {
        self.function.name()
    }

    fn argument(&self, index: usize) -> &ScriptValue {
        &self.arguments[index]
    }

    fn precision(&self) -> Precision {
        self.precision
    }

    fn random_fraction(&mut self, bits: u32) -> f64 {
        self.interpreter.state.random_fraction(bits)
    }

    fn visit_count(&self, node: &str) -> f64 {
        let visits = self
            .program
            .section_named(node)
            .and_then(|node| node.visits);
        visits.map_or(0.0, |visits| self.variables.count(visits))
    }

    fn has_any_content(&mut self, node: &str) -> Result<Returned, String> {
        let Some(section) = self.program.section_named(node) else {
            return Ok(false.into());
        };
        let Some(formula) = section.any_content else {
            return Ok(true.into());
        };
        self.interpreter.begin_formula(formula)?;
        Ok(Returned::Pending)
    }

    fn charge(&mut self, instructions: usize) {
        self.interpreter.fuel.charge(instructions);
    }

    fn charge_conversion(&mut self, index: usize) {
        self.interpreter
            .fuel
            .charge_conversion(&self.arguments[index]);
    }
}
