//! Labels and the jumps to them, within a file and across files.

use bevy::platform::collections::HashMap;

use super::{AdvParser, file_name, name};
use crate::{
    builtins::CommandEffect,
    compile::builder::PatchList,
    program::{Address, Op, SectionId},
    source::{Cursor, Problem, Span},
};

pub(super) type Labels<'a> = HashMap<&'a str, AdvLabel>;

#[derive(Default)]
pub(super) struct AdvLabel {
    section: Option<SectionId>,
    /// Jumps that were read before the label, and where each is written.
    forward_jumps: PatchList,
    early_uses: Vec<Span>,
}

impl<'a> AdvParser<'_, 'a> {
    pub(super) fn define_label(&mut self, (name, span): (&'a str, Span)) {
        let full_name = format!("{}.{name}", self.name);
        let label = self.labels.entry(name).or_default();
        self.builder.emit(Op::Leave(self.section), span);
        self.builder.patch(&mut label.forward_jumps);
        let location = self.builder.location(span);
        let section = self.builder.enter_section(&full_name, location, "label");
        self.section = section;
        self.builder.program.sections[section].is_unused = label.early_uses.is_empty();
        label.section = Some(section);
    }

    /// Ends the present label or file, and goes where `op` leads.
    pub(super) fn leave_by(&mut self, op: Op, span: Span) {
        self.builder.emit(Op::Leave(self.section), span);
        self.builder.emit(op, span);
    }

    /// Compiles what follows `goto`. A loop back to the present label does not leave it.
    pub(super) fn goto(&mut self, line: &mut Cursor<'a>) -> Result<(), Problem> {
        let mut rest = *line;
        let (target, span) = name(&mut rest, "a label")?;
        let label = self.labels.get(target).and_then(|label| label.section);
        if label != Some(self.section) || rest.eat(".") {
            self.builder.emit(Op::Leave(self.section), span);
            return self.jump(Op::Jump, line);
        }
        *line = rest;
        let section = &mut self.builder.program.sections[self.section];
        section.is_unused = false;
        let past_entry = section.address.next();
        self.builder.emit(Op::Jump(past_entry), span);
        Ok(())
    }

    /// Compiles the target of `goto` or `call`: `label` or `file.label`.
    pub(super) fn jump(
        &mut self,
        jump: fn(Address) -> Op,
        line: &mut Cursor<'a>,
    ) -> Result<(), Problem> {
        let (first, span) = name(line, "a label")?;
        if line.eat(".") {
            let (label, _) = name(line, "a label")?;
            let target = format!("{}.{label}", self.request_file(first));
            self.builder
                .emit_reference(jump, target, "label", line.since(span.start as usize));
            return Ok(());
        }
        let label = self.labels.entry(first).or_default();
        if let Some(section) = label.section {
            let section = &mut self.builder.program.sections[section];
            section.is_unused = false;
            let address = section.address;
            self.builder.emit(jump(address), span);
        } else {
            label.early_uses.push(span);
            self.builder
                .emit_forward(jump, &mut label.forward_jumps, span);
        }
        Ok(())
    }

    pub(super) fn exec(&mut self, line: &mut Cursor<'a>) -> Result<(), Problem> {
        let (file, span) = file_name(line)?;
        let target = self.request_file(file);
        self.builder
            .emit_effect(CommandEffect::SystemMode(false), span);
        self.leave_by(Op::Unwind, span);
        self.builder
            .emit_reference(Op::Jump, target, "script", span);
        Ok(())
    }

    /// Asks for the file that is written `path` in this one, and returns its section's name.
    fn request_file(&mut self, path: &str) -> String {
        let path = without_extension(path);
        let mut parts: Vec<_> = self.name.split('/').collect();
        parts.pop();
        for part in path.split(['/', '\\']) {
            match part {
                "" | "." => {}
                ".." if parts.last().is_some_and(|&last| last != "..") => {
                    parts.pop();
                }
                _ => parts.push(part),
            }
        }
        let path = parts.join("/");
        let section = path.to_lowercase();
        self.builder.wanted_files.push(path);
        section
    }

    pub(super) fn check_labels(&mut self) {
        let mut undefined: Vec<_> = self
            .labels
            .iter()
            .filter(|(_, label)| label.section.is_none())
            .collect();
        undefined.sort_by_key(|(_, label)| label.early_uses[0].start);
        for (name, label) in undefined {
            let defined = self
                .labels
                .iter()
                .filter_map(|(&name, label)| label.section.and(Some(name)));
            let suggestion = self.builder.suggester.closest_name(name, defined);
            for &span in &label.early_uses {
                let problem =
                    Problem::error(span, format!("there is no label `{name}` in this file"));
                self.builder.report(problem.suggest(suggestion));
            }
        }
    }
}

fn without_extension(path: &str) -> &str {
    let stem_len = path.len().saturating_sub(".adv".len());
    match path.split_at_checked(stem_len) {
        Some((stem, extension)) if extension.eq_ignore_ascii_case(".adv") => stem,
        _ => path,
    }
}
