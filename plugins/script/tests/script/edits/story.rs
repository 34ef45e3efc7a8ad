//! Random branching stories whose parts keep their identity through edits.

use std::collections::HashMap;

use bevy_tickwork_script::Script;
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

/// Real stories repeat lines like these in many branches.
const STOCK_LINES: [&str; 3] = ["Yes.", "...", "I see."];
const STOCK_ITEMS: [&str; 2] = ["Sure", "Never"];

/// Where every story starts.
pub const FIRST_SECTION: u32 = 1;

/// A node that shows the visits to all the others.
pub const REPORT: &str = "Report";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Language {
    Adv,
    Yarn,
}

#[derive(Debug, Clone, Copy)]
pub struct Style {
    pub language: Language,
    /// The chance that a line or a menu has stock words.
    pub repetition: f64,
    /// Whether there is more than lines and menus in one section.
    pub is_rich: bool,
    /// How many sections, and rounds of statements in each. From 5 up a save holds only a pruned outline.
    pub size: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Story,
    Section,
    Line,
    Menu,
    Item,
    /// Holds a branch for the first time, and perhaps one for later times.
    Once,
    Branch,
    /// Holds lines, and shows the one that it has shown least.
    Group,
    Pay(u32),
    Call(u32),
}

#[derive(Debug, Clone)]
pub struct Part {
    pub id: u32,
    pub kind: Kind,
    pub words: String,
    pub is_once: bool,
    pub has_line_id: bool,
    pub children: Vec<Part>,
}

impl Part {
    /// It and all that is inside it.
    pub fn all(&self) -> Vec<&Self> {
        let mut all = Vec::new();
        let mut to_do = vec![self];
        while let Some(part) = to_do.pop() {
            all.push(part);
            to_do.extend(part.children.iter().rev());
        }
        all
    }

    /// The parts from this one down to `id`. Empty if that is not inside.
    pub fn path(&self, id: u32) -> Vec<&Self> {
        let mut below = self.children.iter().map(|child| child.path(id));
        match below.find(|path| !path.is_empty()) {
            None if self.id != id => Vec::new(),
            path => [vec![self], path.unwrap_or_default()].concat(),
        }
    }

    pub fn find(&self, id: u32) -> Option<&Self> {
        self.path(id).pop()
    }

    pub fn find_mut(&mut self, id: u32) -> Option<&mut Self> {
        if self.id == id {
            return Some(self);
        }
        self.children.iter_mut().find_map(|part| part.find_mut(id))
    }

    pub fn is_sequence(&self) -> bool {
        matches!(self.kind, Kind::Section | Kind::Item | Kind::Branch)
    }

    pub fn is_stock(&self) -> bool {
        STOCK_LINES.contains(&&*self.words) || STOCK_ITEMS.contains(&&*self.words)
    }

    pub fn has_text(&self) -> bool {
        matches!(self.kind, Kind::Line | Kind::Item)
    }
}

#[derive(Clone)]
pub struct Story {
    pub rng: Xoshiro256PlusPlus,
    pub style: Style,
    pub root: Part,
    last_id: u32,
}

impl Story {
    pub fn new(seed: u64, style: Style) -> Self {
        let mut story = Self {
            rng: SeedableRng::seed_from_u64(seed),
            style,
            root: empty_part(0, Kind::Story),
            last_id: 0,
        };
        let count = if style.is_rich { style.size } else { 1 };
        story.root.children = (0..count).map(|_| story.part(Kind::Section)).collect();
        for (index, id) in (FIRST_SECTION..=count).enumerate() {
            let mut parts: Vec<_> = (0..style.size).flat_map(|_| story.block(2)).collect();
            for callee in id + 1..=count.min(id + 2) {
                let at = story.rng.random_range(0..=parts.len());
                parts.insert(at, story.part(Kind::Call(callee)));
            }
            story.root.children[index].children = parts;
        }
        story
    }

    pub fn next_id(&mut self) -> u32 {
        self.last_id += 1;
        self.last_id
    }

    pub fn word(&mut self) -> String {
        (0..5).map(|_| self.rng.random_range('a'..='z')).collect()
    }

    pub fn sentence(&mut self) -> String {
        (0..5).map(|_| self.word()).collect::<Vec<_>>().join(" ")
    }

    pub fn has_own_words(&self, part: &Part) -> bool {
        let is_duplicate = |other: &&&Part| other.has_text() && other.words == part.words;
        part.has_text() && self.root.all().iter().filter(is_duplicate).count() == 1
    }

    /// A part with nothing inside it.
    pub fn part(&mut self, kind: Kind) -> Part {
        let mut part = empty_part(self.next_id(), kind);
        let Style {
            language, is_rich, ..
        } = self.style;
        if kind == Kind::Section {
            part.words = format!("n{}", self.word());
        } else if part.has_text() {
            part.words = self.sentence();
            part.is_once = is_rich && language == Language::Yarn && self.rng.random_bool(0.2);
            part.has_line_id = is_rich && self.rng.random_bool(0.1);
        }
        part
    }

    pub fn line(&mut self) -> Part {
        let mut line = self.part(Kind::Line);
        if self.rng.random_bool(self.style.repetition) {
            line.words = STOCK_LINES[self.rng.random_range(0..STOCK_LINES.len())].into();
        }
        line
    }

    /// A section, an item or a branch.
    pub fn container(&mut self, kind: Kind, depth: u32) -> Part {
        Part {
            children: self.block(depth),
            ..self.part(kind)
        }
    }

    fn block(&mut self, depth: u32) -> Vec<Part> {
        let count = self.rng.random_range(1..4);
        (0..count).map(|_| self.statement(depth)).collect()
    }

    pub fn statement(&mut self, depth: u32) -> Part {
        let Style {
            language,
            is_rich,
            repetition,
            ..
        } = self.style;
        let (kind, children) = match self.rng.random_range(0..12) {
            0..3 if depth > 0 => {
                let count = self.rng.random_range(2..4);
                let items = (0..count).map(|_| self.container(Kind::Item, depth - 1));
                let mut items: Vec<_> = items.collect();
                if is_rich && self.rng.random_bool(repetition) {
                    items.truncate(STOCK_ITEMS.len());
                    for (item, words) in items.iter_mut().zip(STOCK_ITEMS) {
                        item.words = words.into();
                        item.children.truncate(self.rng.random_range(0..2));
                    }
                }
                (Kind::Menu, items)
            }
            3..5 if is_rich && depth > 0 => {
                let count = self.rng.random_range(1..3);
                let branches = (0..count).map(|_| self.container(Kind::Branch, depth - 1));
                (Kind::Once, branches.collect())
            }
            5 if is_rich && repetition > 0.0 => (Kind::Pay(self.rng.random_range(1..4)), vec![]),
            6 if is_rich && depth > 0 && language == Language::Yarn => {
                let lines = (0..2).map(|_| Part {
                    is_once: false,
                    ..self.line()
                });
                (Kind::Group, lines.collect())
            }
            _ => return self.line(),
        };
        Part {
            children,
            ..self.part(kind)
        }
    }

    pub fn print(&self) -> Printed {
        let mut printed = Printed {
            text: String::new(),
            parts: HashMap::new(),
            language: self.style.language,
            lines: 0,
        };
        printed.part(&self.root, &self.root, 0);
        if self.style.language == Language::Yarn {
            let sections = self.root.children.iter();
            let counts = sections.map(|part| format!(" {{visited_count(\"{}\")}}", part.words));
            let counts: String = counts.collect();
            let report = format!("<<report{counts} gold {{$gold + 0}}>>");
            printed.text += &format!("title: {REPORT}\n---\n{report}\n===\n");
        }
        printed
    }
}

fn empty_part(id: u32, kind: Kind) -> Part {
    Part {
        id,
        kind,
        words: String::new(),
        is_once: false,
        has_line_id: false,
        children: Vec::new(),
    }
}

pub struct Printed {
    pub text: String,
    /// The part that each line of the text belongs to, by number.
    pub parts: HashMap<u32, u32>,
    language: Language,
    lines: u32,
}

impl Printed {
    pub fn compile(&self) -> Script {
        match self.language {
            Language::Adv => Script::compile([("main.adv", &self.text)]),
            Language::Yarn => Script::compile([("main.yarn", &self.text)]),
        }
    }

    fn push(&mut self, part: &Part, depth: usize, adv: &str, yarn: &str) {
        let line = match self.language {
            Language::Adv => adv,
            Language::Yarn => yarn,
        };
        self.text += &format!("{}{line}\n", "    ".repeat(depth));
        self.lines += 1;
        self.parts.insert(self.lines, part.id);
    }

    fn children(&mut self, root: &Part, part: &Part, depth: usize) {
        for child in &part.children {
            self.part(root, child, depth);
        }
    }

    fn part(&mut self, root: &Part, part: &Part, depth: usize) {
        let id = part.id;
        let words = text_of(part);
        // In Yarn, the command keeps two groups in a row from running together.
        let opener = "<<set $groups += 1>>";
        let closer = "// It ends.";
        match part.kind {
            Kind::Story | Kind::Branch => self.children(root, part, depth),
            Kind::Section => {
                self.push(part, 0, &format!("*{words}"), &format!("title: {words}"));
                self.push(part, 0, "", "---");
                self.children(root, part, 0);
                self.push(part, 0, "return", "===");
            }
            Kind::Line => self.push(part, depth, &format!("say {words}"), &words),
            Kind::Menu => {
                self.push(part, depth, "choose", opener);
                self.children(root, part, depth);
                self.push(part, depth, "endchoose", closer);
            }
            Kind::Item => {
                self.push(part, depth, &format!("-> {words}"), &format!("-> {words}"));
                self.children(root, part, depth + 1);
            }
            Kind::Once => {
                self.push(part, depth, &format!("if seen{id} == 0 then"), "<<once>>");
                self.push(part, depth, &format!("seen{id} = 1"), "// The first time.");
                for (index, branch) in part.children.iter().enumerate() {
                    if index > 0 {
                        self.push(part, depth, "else", "<<else>>");
                    }
                    self.part(root, branch, depth);
                }
                self.push(part, depth, "endif", "<<endonce>>");
            }
            Kind::Group => {
                self.push(part, depth, "", opener);
                for line in &part.children {
                    self.push(line, depth, "", &format!("=> {}", text_of(line)));
                }
            }
            Kind::Pay(coins) => {
                let adv = format!("gold += {coins}");
                self.push(part, depth, &adv, &format!("<<set ${adv}>>"));
            }
            Kind::Call(section) => {
                let name = &root.find(section).unwrap().words;
                self.push(
                    part,
                    depth,
                    &format!("call {name}"),
                    &format!("<<detour {name}>>"),
                );
            }
        }
    }
}

fn text_of(part: &Part) -> String {
    let mut text = part.words.clone();
    if part.is_once {
        text += " <<once>>";
    }
    if part.has_line_id {
        text += &format!(" #line:p{}", part.id);
    }
    text
}
