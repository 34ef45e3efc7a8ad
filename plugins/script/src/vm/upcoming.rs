//! Which lines may be shown next, found by following every branch without running any.

use bevy::platform::collections::HashSet;
use smallvec::SmallVec;

use super::{
    ScriptVm,
    line::{RawLine, ScriptLine},
    status::VmStatus,
};
use crate::program::{Address, Op, Program, TextId};

/// How many calls deeper than the script's own are followed, which ends a recursion.
const MAX_EXTRA_CALLS: usize = 16;

/// Calls that branch can multiply the ways to one place, so the search ends after this many.
const MAX_STEPS: usize = 100_000;

impl ScriptVm {
    /// The lines and menu items that may be shown within the next `steps` lines or menus, nearest
    /// first.
    ///
    /// Every condition is taken to go either way, and a jump to a computed name is not followed.
    /// No value is known yet, so the text has `{0}`, `{1}` and so on for them.
    pub fn upcoming_lines(&self, steps: usize) -> Vec<ScriptLine> {
        let mut search = Search {
            program: &self.program,
            max_calls: self.interpreter.state.calls.len() + MAX_EXTRA_CALLS,
            seen: HashSet::default(),
            texts: Vec::new(),
        };
        let mut paths = self.ways_on();
        for _ in 0..steps {
            if paths.is_empty() {
                break;
            }
            paths = search.step(paths);
        }

        let mut listed = HashSet::<TextId>::default();
        let texts = search.texts.into_iter().filter(|&text| listed.insert(text));
        texts.map(|text| self.render_unfilled(text)).collect()
    }

    fn ways_on(&self) -> Vec<Path> {
        let interpreter = &self.interpreter;
        let here = Path {
            // A formula shows nothing, and leads back to the statement that uses it.
            address: *interpreter
                .formulas
                .first()
                .unwrap_or(&interpreter.state.address),
            calls: interpreter.state.calls.clone(),
        };
        match self.status {
            VmStatus::Finished | VmStatus::Failed(_) => Vec::new(),
            VmStatus::Menu => {
                let options = interpreter.options.iter();
                let open = options.filter(|option| option.is_available);
                let items = open.map(|option| here.to(body_of(&self.program, option.line.text)));
                let items: Vec<_> = items.collect();
                if items.is_empty() { vec![here] } else { items }
            }
            _ => vec![here],
        }
    }

    fn render_unfilled(&self, text: TextId) -> ScriptLine {
        let values = 0..self.program.text(text).values;
        let values = values.map(|index| format!("{{{index}}}").into()).collect();
        self.render(&RawLine { text, values })
    }
}

/// A place that the script may come to, and the calls that it would then return from.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Path {
    address: Address,
    calls: SmallVec<[Address; 4]>,
}

impl Path {
    fn to(&self, address: Address) -> Self {
        Self {
            address,
            calls: self.calls.clone(),
        }
    }
}

struct Search<'a> {
    program: &'a Program,
    max_calls: usize,
    seen: HashSet<Path>,
    texts: Vec<TextId>,
}

impl Search<'_> {
    /// Follows each of `paths` to its next line or menu, and returns the paths beyond those.
    fn step(&mut self, mut paths: Vec<Path>) -> Vec<Path> {
        let mut beyond = Vec::new();
        // The last is followed first, and lines are to come in the order of the source.
        paths.reverse();
        while let Some(mut path) = paths.pop() {
            if self.seen.len() == MAX_STEPS || !self.seen.insert(path.clone()) {
                continue;
            }
            let next = path.address.next();
            match self.program.code[path.address] {
                Op::ShowLine(text) => {
                    self.texts.push(text);
                    beyond.push(path.to(next));
                }
                Op::AddOption(text) => {
                    self.texts.push(text);
                    beyond.push(path.to(body_of(self.program, text)));
                    paths.push(path.to(next));
                }
                Op::Jump(target) => paths.push(path.to(target)),
                Op::JumpIfFalse(target) => paths.extend([path.to(target), path.to(next)]),
                Op::AddCandidate(candidate) => {
                    let target = self.program.candidates[candidate].address;
                    paths.extend([path.to(next), path.to(target)]);
                }
                Op::Call(target) if path.calls.len() < self.max_calls => {
                    path.calls.push(next);
                    paths.push(path.to(target));
                }
                Op::Return => paths.extend(path.calls.pop().map(|caller| path.to(caller))),
                Op::Unwind => {
                    path.calls.clear();
                    paths.push(path.to(next));
                }
                Op::ShowOptions | Op::JumpNamed | Op::Stop | Op::MissingSection(_) => {}
                _ => paths.push(path.to(next)),
            }
        }
        beyond
    }
}

/// Where choosing the item with this text leads.
fn body_of(program: &Program, item: TextId) -> Address {
    program.statement(program.text(item).statement).body
}
