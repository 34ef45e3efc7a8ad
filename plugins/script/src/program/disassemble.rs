//! Bytecode as text.

use std::ops::Range;

use super::{Program, op::Op};

impl Program {
    /// One line of text for each instruction at `addresses`. The wording may change.
    pub fn disassemble(&self, addresses: Range<usize>) -> impl Iterator<Item = String> {
        (addresses.start..addresses.end.min(self.code.len()))
            .map(|address| format!("{address:04} {}", self.describe(self.code[address])))
    }

    fn describe(&self, op: Op) -> String {
        let variable = |index: u32| &self.variables[index as usize].name;
        let constant = |index: u32| self.constants[index as usize].quoted();
        match op {
            Op::Constant(index) => format!("push {}", constant(index)),
            Op::Load(index) => format!("load {}", variable(index)),
            Op::Store(index) => format!("store {}", variable(index)),
            Op::StoreChoice(index) => format!("store choice {}", variable(index)),
            Op::Pop => "pop".into(),
            Op::Negate => "negate".into(),
            Op::Not => "not".into(),
            Op::Binary(operator, _) => operator.symbol().into(),
            Op::BuiltinFunction(builtin, _) => format!("builtin {}", builtin.name()),
            Op::HostFunction {
                function,
                arguments,
            } => format!(
                "function {}/{arguments}",
                self.functions[function as usize].name
            ),
            Op::Formula(to) => format!("formula {to:04}"),
            Op::EndFormula => "end formula".into(),
            Op::Jump(to) => format!("jump {to:04}"),
            Op::JumpIfFalse(to) => format!("jump if false {to:04}"),
            Op::Call(to) => format!("call {to:04}"),
            Op::JumpNamed => "jump by name".into(),
            Op::CallNamed => "call by name".into(),
            Op::CountVisit(section) => format!("leave {}", self.section(section).name),
            Op::Unwind => "unwind".into(),
            Op::Return => "return".into(),
            Op::Stop => "stop".into(),
            Op::MissingSection(name) => format!("missing {}", constant(name)),
            Op::ShowLine(text) => format!("line {:?}", self.template(text)),
            Op::AddOption(text) => format!("offer {:?}", self.template(text)),
            Op::ShowOptions => "menu".into(),
            Op::AddCandidate(index) => {
                format!("candidate {:04}", self.candidates[index as usize].address)
            }
            Op::SelectCandidate => "pick".into(),
            Op::BuiltinCommand(index) => format!("stage {:?}", self.effects[index as usize]),
            Op::Wait => "wait".into(),
            Op::Seed => "seed".into(),
            Op::HostCommand { arguments } => format!("command/{arguments}"),
            Op::TextCommand(text) => format!("command {:?}", self.template(text)),
        }
    }
}
