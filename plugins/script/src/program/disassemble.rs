//! Bytecode as text.

use std::ops::Range;

use super::{
    Program,
    ids::{Address, ConstantId, Id, VariableId},
    op::Op,
};

impl Program {
    /// One line of text for each instruction at `addresses`. The wording may change.
    pub fn disassemble(&self, addresses: Range<usize>) -> impl Iterator<Item = String> {
        let end = addresses.end.min(self.code.len());
        (addresses.start..end)
            .map(Address::new)
            .map(|address| format!("{address} {}", self.describe(self.code[address])))
    }

    fn describe(&self, op: Op) -> String {
        let variable = |id: VariableId| &self.variables[id].name;
        let constant = |id: ConstantId| self.constants[id].quoted();
        match op {
            Op::Constant(id) => format!("push {}", constant(id)),
            Op::Load(id) => format!("load {}", variable(id)),
            Op::Store(id) => format!("store {}", variable(id)),
            Op::StoreChoice(id) => format!("store choice {}", variable(id)),
            Op::Pop => "pop".into(),
            Op::Negate => "negate".into(),
            Op::Not => "not".into(),
            Op::Binary(operator, _) => operator.symbol().into(),
            Op::BuiltinFunction(builtin, _) => format!("builtin {}", builtin.name()),
            Op::HostFunction {
                function,
                arguments,
            } => format!("function {}/{arguments}", self.functions[function].name),
            Op::Formula(to) => format!("formula {to}"),
            Op::EndFormula => "end formula".into(),
            Op::Jump(to) => format!("jump {to}"),
            Op::JumpIfFalse(to) => format!("jump if false {to}"),
            Op::Call(to) => format!("call {to}"),
            Op::JumpNamed => "jump by name".into(),
            Op::CallNamed => "call by name".into(),
            Op::Enter(section) => format!("enter {}", self.section(section).name),
            Op::Leave(section) => format!("leave {}", self.section(section).name),
            Op::Unwind => "unwind".into(),
            Op::Return => "return".into(),
            Op::Stop => "stop".into(),
            Op::MissingSection(name) => format!("missing {}", constant(name)),
            Op::ShowLine(text) => format!("line {:?}", self.template(text)),
            Op::AddOption(text) => format!("offer {:?}", self.template(text)),
            Op::ShowOptions => "menu".into(),
            Op::AddCandidate(id) => {
                format!("candidate {}", self.candidates[id].address)
            }
            Op::SelectCandidate => "pick".into(),
            Op::BuiltinCommand(id) => format!("stage {:?}", self.effects[id]),
            Op::Wait => "wait".into(),
            Op::Seed => "seed".into(),
            Op::HostCommand { arguments } => format!("command/{arguments}"),
            Op::TextCommand(text) => format!("command {:?}", self.template(text)),
        }
    }
}
