//! A reader who knows which part of a story is which, and so cannot be misled by an edit.

use std::collections::{HashMap, HashSet};

use super::story::{Kind, Part};
use crate::reader::END;

#[derive(Debug, Clone, Default)]
pub struct Oracle {
    /// The line or menu that is shown. `None` at the end.
    pub at: Option<u32>,
    pub calls: Vec<u32>,
    spent: HashSet<u32>,
    /// Visits to sections, and picks of lines.
    counts: HashMap<u32, u32>,
    gold: u32,
}

enum Step {
    Enter(u32),
    Leave(u32),
}

impl Oracle {
    /// The line or menu, and the calls that led to it.
    pub fn places(&self) -> impl Iterator<Item = u32> {
        self.at.into_iter().chain(self.calls.iter().copied())
    }

    pub fn jump_to(&mut self, story: &Part, section: u32) {
        self.calls.clear();
        self.run(story, Step::Enter(section));
    }

    /// As `Reader::look`.
    pub fn look(&self, story: &Part) -> String {
        let Some(part) = self.at.and_then(|at| story.find(at)) else {
            return END.into();
        };
        if part.kind == Kind::Line {
            return part.words.clone();
        }
        let items = part.children.iter().map(|item| {
            let mark = if self.is_open(item) { "" } else { "~" };
            format!("{mark}{}", item.words)
        });
        format!("[{}]", items.collect::<Vec<_>>().join("|"))
    }

    /// As `Reader::pass`.
    pub fn pass(&mut self, story: &Part, roll: usize) {
        let Some(part) = self.at.and_then(|at| story.find(at)) else {
            return;
        };
        let open: Vec<_> = part
            .children
            .iter()
            .filter(|item| self.is_open(item))
            .collect();
        let step = open.get(roll % open.len().max(1)).map(|item| {
            self.spent.insert(item.id);
            Step::Enter(item.id)
        });
        self.run(story, step.unwrap_or(Step::Leave(part.id)));
    }

    /// What the story's report says.
    pub fn report(&self, story: &Part) -> String {
        let sections = story.children.iter();
        let counts: String = sections
            .map(|section| format!(" {}", self.count(section)))
            .collect();
        format!("<<report{counts} gold {}>>", self.gold)
    }

    fn is_open(&self, part: &Part) -> bool {
        !(part.is_once && self.spent.contains(&part.id))
    }

    fn count(&self, part: &Part) -> u32 {
        self.counts.get(&part.id).copied().unwrap_or(0)
    }

    fn run(&mut self, story: &Part, first: Step) {
        self.at = None;
        let mut next = Some(first);
        while let Some(step) = next {
            next = match step {
                Step::Enter(id) => self.enter(story.find(id).unwrap()),
                Step::Leave(id) => self.leave(&story.path(id)),
            };
        }
    }

    fn enter(&mut self, part: &Part) -> Option<Step> {
        let inside = match part.kind {
            Kind::Line | Kind::Menu if self.is_open(part) => {
                self.spent.insert(part.id);
                self.at = Some(part.id);
                return None;
            }
            Kind::Call(section) => {
                self.calls.push(part.id);
                return Some(Step::Enter(section));
            }
            Kind::Pay(coins) => {
                self.gold += coins;
                None
            }
            Kind::Once => part.children.get(usize::from(!self.spent.insert(part.id))),
            Kind::Group => {
                let line = part.children.iter().min_by_key(|line| self.count(line))?;
                *self.counts.entry(line.id).or_default() += 1;
                Some(line)
            }
            _ => part.children.first(),
        };
        Some(inside.map_or(Step::Leave(part.id), |inside| Step::Enter(inside.id)))
    }

    fn leave(&mut self, path: &[&Part]) -> Option<Step> {
        let [.., parent, part] = path else {
            unreachable!("the story itself is never entered");
        };
        if part.kind == Kind::Section {
            *self.counts.entry(part.id).or_default() += 1;
            return self.calls.pop().map(Step::Leave);
        }
        let mut rest = parent
            .children
            .iter()
            .skip_while(|sibling| sibling.id != part.id);
        let next = rest.nth(1).filter(|_| parent.is_sequence());
        Some(next.map_or(Step::Leave(parent.id), |next| Step::Enter(next.id)))
    }
}
