//! Reading a story through the VM, as text.

use std::sync::Arc;

use bevy_tickwork_core::SaveFile;
use bevy_tickwork_script::{
    Program, ResumePlace, Script, ScriptSave, ScriptValue, ScriptVariables, ScriptVm, ValueType,
    VmStatus,
};

pub const END: &str = "(end)";

#[track_caller]
pub fn program(script: &Script) -> Arc<Program> {
    let program = script.program();
    program
        .unwrap_or_else(|| panic!("{:#?}", script.diagnostics()))
        .clone()
}

#[derive(Clone)]
pub struct Reader {
    pub vm: ScriptVm,
    pub variables: ScriptVariables,
    /// What every host function that gives a string answers.
    pub host_text: ScriptValue,
}

impl Reader {
    #[track_caller]
    pub fn of(script: &Script) -> Self {
        Self {
            vm: ScriptVm::new(program(script)),
            variables: ScriptVariables::default(),
            host_text: "".into(),
        }
    }

    #[track_caller]
    pub fn adv(text: &str) -> Self {
        Self::of(&Script::compile([("main.adv", text)]))
    }

    #[track_caller]
    pub fn yarn(text: &str) -> Self {
        Self::of(&Script::compile([("main.yarn", text)]))
    }

    /// Runs up to a line, menu, command, fault or the end, and describes it.
    pub fn look(&mut self) -> String {
        loop {
            let mut budget = u32::MAX;
            match self.vm.run(&mut self.variables, &mut budget).clone() {
                VmStatus::Line => return self.vm.line().unwrap().full_text().to_owned(),
                VmStatus::Menu => {
                    let items = self.vm.menu().map(|item| {
                        let mark = if item.is_available() { "" } else { "~" };
                        format!("{mark}{}", item.line().full_text())
                    });
                    return format!("[{}]", items.collect::<Vec<_>>().join("|"));
                }
                VmStatus::Command(call) => return format!("<<{call}>>"),
                VmStatus::Failed(fault) => return format!("fault: {fault}"),
                VmStatus::Finished => return END.into(),
                VmStatus::Function(call) => self.vm.answer(match call.result_type() {
                    Some(ValueType::Text) => self.host_text.clone(),
                    other => other.unwrap_or(ValueType::Number).default_value(),
                }),
                _ => self.vm.advance(),
            }
        }
    }

    /// Reads on, with these menu indices, up to the end or a menu that there is no answer for.
    pub fn read(&mut self, choices: &[usize]) -> Vec<String> {
        let mut seen = Vec::new();
        let mut choices = choices.iter();
        loop {
            seen.push(self.look());
            match self.vm.status() {
                VmStatus::Line | VmStatus::Command(_) => self.vm.advance(),
                VmStatus::Menu if let Some(&index) = choices.next() => {
                    self.vm.choose(Some(index)).unwrap();
                }
                _ => return seen,
            }
        }
    }

    /// Reads on, with these menu indices, until `line` is shown.
    #[track_caller]
    pub fn until(mut self, line: &str, choices: &[usize]) -> Self {
        let mut choices = choices.iter();
        while self.look() != line {
            match self.vm.status() {
                VmStatus::Menu => self.vm.choose(choices.next().copied()).unwrap(),
                VmStatus::Finished | VmStatus::Failed(_) => panic!("`{line}` was not shown"),
                _ => self.vm.advance(),
            }
        }
        self
    }

    /// Passes what is shown. At a menu, `roll` picks among the available items.
    pub fn pass(&mut self, roll: usize) {
        if self.vm.status() != &VmStatus::Menu {
            return self.vm.advance();
        }
        let open = self
            .vm
            .menu()
            .enumerate()
            .filter(|(_, item)| item.is_available());
        let open: Vec<_> = open.map(|(index, _)| index).collect();
        let choice = open.get(roll % open.len().max(1)).copied();
        self.vm.choose(choice).unwrap();
    }

    pub fn is_over(&self) -> bool {
        matches!(self.vm.status(), VmStatus::Finished | VmStatus::Failed(_))
    }

    pub fn save(&self) -> String {
        self.vm.save(&self.variables).unwrap().to_text().unwrap()
    }

    pub fn load(&mut self, save: &str) -> ResumePlace {
        self.vm
            .load(&ScriptSave::from_text(save).unwrap(), &mut self.variables)
    }
}

/// One Yarn node called `Start`.
pub fn node(body: &str) -> String {
    format!("title: Start\n---\n{body}\n===\n")
}
