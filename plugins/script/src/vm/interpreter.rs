//! The instruction loop.

use std::{sync::Arc, time::Duration};

use rand::{SeedableRng, rngs::Xoshiro256PlusPlus};
use smallvec::SmallVec;

use super::{
    crossings::{Crossing, Crossings},
    debug::Debugger,
    fuel::Fuel,
    line::RawLine,
    operators,
    saliency::Saliency,
    state::{MenuOption, NumberedChoice, VmState},
    status::{HostCall, VmStatus},
    variables::BoundVariables,
};
use crate::{
    builtins::CommandEffect,
    program::{Address, CandidateId, Function, Op, Program, SectionId, TextId, VariableId},
    text::{TextStyle, fill},
    value::{DisplayValue, Precision, ScriptValue},
};

/// The most calls, and the most formulas, that can be under way at once.
pub(crate) const MAX_CALL_DEPTH: usize = 1000;

/// Why the loop returned.
pub(crate) enum Exit {
    Line,
    Menu,
    CommandEffect(CommandEffect),
    Host(Box<VmStatus>),
    /// A section has begun, and the host wants to know.
    Entered,
    Paused,
    OutOfBudget,
    Finished,
}

/// The stack machine. It knows nothing of waits, history or saves.
#[derive(Debug, Clone, Default)]
pub(crate) struct Interpreter {
    pub state: VmState,
    pub stack: Vec<ScriptValue>,
    /// Return addresses of formulas.
    pub formulas: Vec<Address>,
    pub options: Vec<MenuOption>,
    pub candidates: Vec<CandidateId>,
    pub saliency: Saliency,
    pub debugger: Debugger,
    pub fuel: Fuel,
    pub crossings: Crossings,
    /// Whether it stopped after running the instruction before `state.address`, rather than before
    /// running the one there.
    pub is_past_instruction: bool,
}

impl Interpreter {
    /// Drops everything that is half done.
    pub fn clear(&mut self) {
        self.state.calls.clear();
        self.stack.clear();
        self.formulas.clear();
        self.options.clear();
        self.candidates.clear();
        self.debugger.forget_stop();
        self.is_past_instruction = false;
    }

    pub fn is_between_statements(&self, program: &Program) -> bool {
        self.stack.is_empty()
            && self.formulas.is_empty()
            && program.statement_starting_at(self.state.address).is_some()
    }

    /// Whether nothing is half done, so that the address says all there is to say.
    pub fn is_at_rest(&self) -> bool {
        self.stack.is_empty()
            && self.formulas.is_empty()
            && self.options.is_empty()
            && self.candidates.is_empty()
    }

    /// Whether a whole statement comes next, and not the rest of a menu or a fork.
    fn is_before_whole_statement(&self, program: &Program) -> bool {
        let address = self.state.address;
        let next = program.statement_starting_at(address);
        self.is_at_rest()
            && next.is_some_and(|next| program.statement(program.whole_of(next)).start == address)
    }

    pub fn run(
        &mut self,
        program: &Program,
        variables: &mut BoundVariables,
    ) -> Result<Exit, String> {
        // One comparison serves both the budget and the debugger, which looks at every instruction.
        let interrupt_at = if self.debugger.is_active() {
            i64::MAX
        } else {
            0
        };
        loop {
            if self.fuel.left() <= interrupt_at
                && let Some(exit) = self.check_interrupt(program)
            {
                self.is_past_instruction = false;
                return Ok(exit);
            }
            self.fuel.charge(1);
            let op = program.code[self.state.address];
            self.state.address = self.state.address.next();
            match self.execute(op, program, variables) {
                Ok(None) => {}
                Ok(Some(exit)) => {
                    self.is_past_instruction = true;
                    return Ok(exit);
                }
                // An instruction that fails has not run.
                Err(message) => {
                    self.is_past_instruction = false;
                    self.state.address = self.state.address.previous();
                    return Err(message);
                }
            }
        }
    }

    #[cold]
    fn check_interrupt(&mut self, program: &Program) -> Option<Exit> {
        if self.fuel.left() <= 0
            && (self.is_before_whole_statement(program) || self.fuel.is_overrun())
        {
            return Some(Exit::OutOfBudget);
        }
        if self.is_between_statements(program)
            && self.debugger.stops_at(program, self.state.address)
        {
            return Some(Exit::Paused);
        }
        None
    }

    #[inline(always)]
    fn execute(
        &mut self,
        op: Op,
        program: &Program,
        variables: &mut BoundVariables,
    ) -> Result<Option<Exit>, String> {
        match op {
            Op::Constant(constant) => self.stack.push(program.constants[constant].clone()),
            Op::Load(variable) => self.stack.push(variables.get(variable).clone()),
            Op::Store(variable) => {
                variables.set(variable, self.pop());
                self.forget_choice(variable);
            }
            Op::StoreChoice(variable) => self.store_choice(program, variables, variable),
            Op::Pop => drop(self.pop()),
            Op::Negate => {
                let number = self.pop().to_operand("-")?;
                self.stack.push(ScriptValue::Number(-number));
            }
            Op::Not => {
                let value = self.pop().is_true();
                self.stack.push(ScriptValue::Bool(!value));
            }
            Op::Binary(operator, precision) => {
                operators::apply(operator, precision, &mut self.stack, &mut self.fuel)?;
            }
            Op::BuiltinFunction(function, precision) => {
                self.call_builtin(function, precision, program, variables)?;
            }
            Op::HostFunction {
                function,
                arguments,
            } => {
                return Ok(Some(
                    self.host_function(&program.functions[function], arguments),
                ));
            }
            Op::Formula(address) => self.begin_formula(address)?,
            Op::EndFormula => {
                self.state.address = self.formulas.pop().expect("a formula has begun");
            }

            Op::Jump(address) => self.state.address = address,
            Op::JumpIfFalse(address) => {
                if !self.pop().is_true() {
                    self.state.address = address;
                }
            }
            Op::Call(address) => self.call(address)?,
            Op::JumpNamed => self.state.address = self.pop_section_address(program)?,
            Op::CallNamed => {
                let address = self.pop_section_address(program)?;
                self.call(address)?;
            }
            Op::Enter(section) if self.crossings.is_wanted => {
                self.crossings.note(Crossing::Start, program, section);
                return Ok(Some(Exit::Entered));
            }
            Op::Enter(_) => {}
            Op::Leave(section) => self.leave(program, variables, section),
            Op::Unwind => self.unwind(program, variables),
            Op::Return => match self.state.calls.pop() {
                Some(address) => self.state.address = address,
                None => return Ok(Some(Exit::Finished)),
            },
            Op::Stop => {
                self.crossings.note_callers(program, &self.state.calls);
                return Ok(Some(Exit::Finished));
            }
            Op::MissingSection(name) => return Err(no_section(&program.constants[name])),

            Op::ShowLine(text) => {
                self.state.line = Some(self.pop_line(program, text));
                return Ok(Some(Exit::Line));
            }
            Op::AddOption(text) => {
                let is_available = self.pop().is_true();
                let line = self.pop_line(program, text);
                self.options.push(MenuOption { line, is_available });
            }
            Op::ShowOptions => return Ok(Some(Exit::Menu)),
            Op::AddCandidate(candidate) => {
                if self.pop().is_true() {
                    self.candidates.push(candidate);
                }
            }
            Op::SelectCandidate => {
                let candidates = &mut self.candidates;
                self.saliency
                    .select(candidates, &mut self.state, program, variables);
            }

            Op::BuiltinCommand(effect) => {
                return Ok(Some(Exit::CommandEffect(program.effects[effect].clone())));
            }
            Op::Wait => {
                let seconds = self.pop().to_operand("wait")?;
                let time = Duration::try_from_secs_f64(seconds)
                    .map_err(|_| format!("cannot wait for {seconds} seconds"))?;
                return Ok(Some(Exit::CommandEffect(CommandEffect::Wait(time))));
            }
            Op::Seed => {
                let seed = self.pop().to_operand("seed")?;
                self.state.random = Xoshiro256PlusPlus::seed_from_u64(seed as i64 as u64);
            }
            Op::HostCommand { arguments } => return Ok(Some(self.host_command(arguments))),
            Op::TextCommand(text) => return self.text_command(program, text).map(Some),
        }
        Ok(None)
    }

    #[inline]
    fn leave(&mut self, program: &Program, variables: &mut BoundVariables, section: SectionId) {
        count_visit(program, variables, section);
        self.crossings.note(Crossing::End, program, section);
    }

    fn unwind(&mut self, program: &Program, variables: &mut BoundVariables) {
        while let Some(address) = self.state.calls.pop() {
            self.leave(program, variables, program.section_at(address));
        }
    }

    fn host_function(&mut self, function: &Function, arguments: u8) -> Exit {
        let arguments = self.pop_arguments(arguments);
        let call = HostCall::new(function.name.clone(), arguments, function.result);
        Exit::Host(Box::new(VmStatus::Function(call)))
    }

    fn host_command(&mut self, arguments: u8) -> Exit {
        let arguments = self.pop_arguments(arguments);
        let call = HostCall::new(self.pop().to_text(), arguments, None);
        Exit::Host(Box::new(VmStatus::Command(call)))
    }

    fn text_command(&mut self, program: &Program, text: TextId) -> Result<Exit, String> {
        let values = self.pop_line(program, text).values;
        let texts = values.iter().filter_map(ScriptValue::as_text);
        operators::check_length(texts.map(str::len).sum())?;

        let command = fill(program.template(text), &values, TextStyle::Command);
        let call = HostCall::from_text(command);
        Ok(Exit::Host(Box::new(VmStatus::Command(call))))
    }

    #[inline]
    pub fn pop(&mut self) -> ScriptValue {
        self.stack
            .pop()
            .expect("the compiler pushes whatever is popped")
    }

    #[inline]
    pub fn pop_many(&mut self, count: u8) -> impl Iterator<Item = ScriptValue> {
        self.stack.drain(self.stack.len() - usize::from(count)..)
    }

    fn pop_arguments(&mut self, count: u8) -> Vec<ScriptValue> {
        let arguments: Vec<_> = self.pop_many(count).collect();
        for argument in &arguments {
            self.fuel.charge_conversion(argument);
        }
        arguments
    }

    /// Writes Yarn's numbers in their own way, as a value does not know its precision.
    ///
    /// Also pays for putting the values into the text, which is done when it is shown.
    #[inline(always)]
    fn pop_line(&mut self, program: &Program, id: TextId) -> RawLine {
        let text = program.text(id);
        let mut values: SmallVec<_> = match text.values {
            0 => SmallVec::new(),
            1 => SmallVec::from_buf([self.pop()]),
            count => self.pop_many(count).collect(),
        };
        self.fuel.charge(text.template.range().len());
        let precision = match text.style {
            TextStyle::Yarn | TextStyle::Command => Precision::Single,
            TextStyle::Verbatim | TextStyle::Narration | TextStyle::Speech => Precision::Double,
        };
        for value in &mut values {
            self.fuel.charge_conversion(value);
            if let Some(text) = DisplayValue(value, precision).special_text() {
                *value = text.into();
            }
        }
        RawLine { text: id, values }
    }

    fn pop_section_address(&mut self, program: &Program) -> Result<Address, String> {
        let name = self.pop();
        self.fuel.charge_conversion(&name);
        match program.section_named(&name.to_text()) {
            Some(section) => Ok(section.address),
            None => Err(no_section(&name)),
        }
    }

    fn call(&mut self, address: Address) -> Result<(), String> {
        check_depth(self.state.calls.len())?;
        self.state.calls.push(self.state.address);
        self.state.address = address;
        Ok(())
    }

    pub fn begin_formula(&mut self, address: Address) -> Result<(), String> {
        check_depth(self.formulas.len())?;
        self.formulas.push(self.state.address);
        self.state.address = address;
        Ok(())
    }

    fn store_choice(
        &mut self,
        program: &Program,
        variables: &mut BoundVariables,
        variable: VariableId,
    ) {
        let number = self.pop().as_number().expect("items are numbered");
        variables.set(variable, number.into());
        self.forget_choice(variable);
        let item = program.statement_at(self.state.address);
        Arc::make_mut(&mut self.state.shared)
            .choices
            .push(NumberedChoice {
                variable,
                number,
                item,
            });
    }

    #[inline]
    fn forget_choice(&mut self, variable: VariableId) {
        let choices = &self.state.shared.choices;
        if let Some(index) = choices
            .iter()
            .position(|choice| choice.variable == variable)
        {
            Arc::make_mut(&mut self.state.shared).choices.remove(index);
        }
    }
}

/// A visit to a member of a node group is one to the group too, unless the member is not tracked.
fn count_visit(program: &Program, variables: &mut BoundVariables, section: SectionId) {
    let section = program.section(section);
    let Some(visits) = section.visits else {
        return;
    };
    variables.increment(visits);

    if let Some(group) = section.group
        && let Some(group_visits) = program.section(group).visits
    {
        variables.increment(group_visits);
    }
}

fn check_depth(depth: usize) -> Result<(), String> {
    if depth < MAX_CALL_DEPTH {
        return Ok(());
    }
    Err(format!(
        "more than {MAX_CALL_DEPTH} calls are waiting to return"
    ))
}

fn no_section(name: &ScriptValue) -> String {
    format!("there is no node, script or label `{name}`")
}
