//! Random branching stories whose parts keep their identity through random edits.

use std::collections::HashMap;

use bevy_tickwork_script::Script;
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus, seq::SliceRandom};

/// Real stories repeat lines like these in many branches.
const STOCK_LINES: [&str; 3] = ["Yes.", "...", "I see."];

#[derive(Clone)]
enum Part {
    Line(u32, String),
    Menu(u32, Vec<Item>),
}

#[derive(Clone)]
struct Item {
    id: u32,
    words: String,
    body: Vec<Part>,
}

/// A line or menu, as the story was printed.
#[derive(Debug, Clone, PartialEq)]
pub struct Spot {
    pub id: u32,
    /// `None` for a menu.
    pub words: Option<String>,
    /// The menu and item of each branch around it.
    pub path: Vec<(u32, u32)>,
}

#[derive(Clone, Copy)]
pub enum Language {
    Adv,
    Yarn,
}

pub struct Printed {
    pub text: String,
    /// By line number.
    pub spots: HashMap<u32, Spot>,
    language: Language,
    lines: u32,
}

pub struct Story {
    pub rng: Xoshiro256PlusPlus,
    parts: Vec<Part>,
    ids: u32,
}

impl Story {
    pub fn new(seed: u64) -> Self {
        let mut story = Self {
            rng: SeedableRng::seed_from_u64(seed),
            parts: Vec::new(),
            ids: 0,
        };
        story.parts = (0..3).flat_map(|_| story.block(2)).collect();
        story
    }

    fn id(&mut self) -> u32 {
        self.ids += 1;
        self.ids
    }

    fn word(&mut self) -> String {
        (0..5).map(|_| self.rng.random_range('a'..='z')).collect()
    }

    fn sentence(&mut self) -> String {
        (0..5).map(|_| self.word()).collect::<Vec<_>>().join(" ")
    }

    fn line(&mut self) -> Part {
        let stock = STOCK_LINES.get(self.rng.random_range(0..12));
        let words = stock.map_or_else(|| self.sentence(), |&words| words.to_owned());
        Part::Line(self.id(), words)
    }

    fn item(&mut self, depth: u32) -> Item {
        Item {
            id: self.id(),
            words: self.sentence(),
            body: self.block(depth),
        }
    }

    fn block(&mut self, depth: u32) -> Vec<Part> {
        let parts = (0..self.rng.random_range(1..5)).map(|_| {
            if depth == 0 || self.rng.random_bool(0.65) {
                return self.line();
            }
            let items = (0..self.rng.random_range(2..4))
                .map(|_| self.item(depth - 1))
                .collect();
            Part::Menu(self.id(), items)
        });
        parts.collect()
    }

    /// Inserts, deletes, rewords or moves something, or reorders a menu.
    pub fn edit(&mut self) {
        let (line, item, word) = (self.line(), self.item(0), self.word());
        let Self { rng, parts, .. } = self;
        let block = some_block(parts, rng);
        let (kind, at) = (rng.random_range(0..4), rng.random_range(0..=block.len()));
        match (kind, block.get_mut(at)) {
            (0, _) | (_, None) => block.insert(at, line),
            (1, Some(Part::Line(_, words))) => *words += &format!(" {word}"),
            (1, Some(Part::Menu(_, items))) => {
                let index = rng.random_range(0..items.len());
                match rng.random_range(0..4) {
                    0 => items.shuffle(rng),
                    1 => items[index].words += &format!(" {word}"),
                    2 if items.len() > 1 => drop(items.remove(index)),
                    _ => items.insert(index, item),
                }
            }
            (2, _) => drop(block.remove(at)),
            _ => {
                let moved = block.remove(at);
                let block = some_block(parts, rng);
                block.insert(rng.random_range(0..=block.len()), moved);
            }
        }
    }

    pub fn print(&self, language: Language) -> Printed {
        let mut printed = Printed {
            text: String::new(),
            spots: HashMap::new(),
            language,
            lines: 0,
        };
        printed.push(0, "", "title: Start");
        printed.push(0, "", "---");
        printed.block(&self.parts, &[]);
        printed.push(0, "", "===");
        printed
    }
}

fn some_block<'a>(parts: &'a mut Vec<Part>, rng: &mut Xoshiro256PlusPlus) -> &'a mut Vec<Part> {
    let menus = (0..parts.len()).filter(|&index| matches!(parts[index], Part::Menu(..)));
    let menus: Vec<_> = menus.collect();
    if menus.is_empty() || rng.random_bool(0.35) {
        return parts;
    }
    let Part::Menu(_, items) = &mut parts[menus[rng.random_range(0..menus.len())]] else {
        unreachable!("only menus were listed");
    };
    let index = rng.random_range(0..items.len());
    some_block(&mut items[index].body, rng)
}

impl Printed {
    pub fn compile(&self) -> Script {
        match self.language {
            Language::Adv => Script::compile([("main.adv", &self.text)]),
            Language::Yarn => Script::compile([("main.yarn", &self.text)]),
        }
    }

    fn push(&mut self, depth: usize, adv: &str, yarn: &str) -> u32 {
        let line = match self.language {
            Language::Adv => adv,
            Language::Yarn => yarn,
        };
        self.text += &format!("{}{line}\n", "    ".repeat(depth));
        self.lines += 1;
        self.lines
    }

    fn block(&mut self, parts: &[Part], path: &[(u32, u32)]) {
        let spot = |id, words| Spot {
            id,
            words,
            path: path.to_vec(),
        };
        let depth = path.len();
        for part in parts {
            match part {
                Part::Line(id, words) => {
                    let line = self.push(depth, &format!("say {words}"), words);
                    self.spots.insert(line, spot(*id, Some(words.clone())));
                }
                Part::Menu(menu, items) => {
                    // In Yarn, the command keeps two menus in a row from running together.
                    let line = self.push(depth, "choose", "<<set $menus += 1>>");
                    self.spots.insert(line, spot(*menu, None));
                    self.spots.insert(line + 1, spot(*menu, None));
                    for Item { id, words, body } in items {
                        let head = format!("-> {words}");
                        self.push(depth, &head, &head);
                        self.block(body, &[path, &[(*menu, *id)]].concat());
                    }
                    self.push(depth, "endchoose", "// The menu ends.");
                }
            }
        }
    }
}
