//! Random edits, of the kinds that a writer makes.

use rand::{
    RngExt,
    seq::{IndexedRandom, SliceRandom},
};

use similar::TextDiff;

use super::story::{FIRST_SECTION, Kind, Part, Story};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Edit {
    Insert,
    FixTypo,
    AddWord,
    ToggleLineId,
    RenameSection,
    Shuffle,
    AddAlternative,
    Move,
    Delete,
    Rewrite,
    Duplicate,
}

impl Edit {
    pub const ALL: [Self; 11] = [
        Self::Insert,
        Self::FixTypo,
        Self::AddWord,
        Self::ToggleLineId,
        Self::RenameSection,
        Self::Shuffle,
        Self::AddAlternative,
        Self::Move,
        Self::Delete,
        Self::Rewrite,
        Self::Duplicate,
    ];

    /// Whether it leaves no doubt of what is what, in a story that repeats nothing.
    pub fn is_plain(self) -> bool {
        self < Self::Move
    }

    fn applies_to(self, part: &Part) -> bool {
        match self {
            Self::Insert => part.is_sequence(),
            Self::FixTypo | Self::AddWord | Self::ToggleLineId | Self::Rewrite => part.has_text(),
            Self::RenameSection => part.kind == Kind::Section,
            Self::Shuffle | Self::AddAlternative => matches!(part.kind, Kind::Menu | Kind::Story),
            Self::Move | Self::Duplicate => !part.is_sequence(),
            Self::Delete => part.kind != Kind::Branch,
        }
    }
}

/// An edit that was made.
#[derive(Debug, Clone, Copy)]
pub struct Change {
    pub edit: Edit,
    /// Whether it added, removed, moved or reworded something that has a duplicate.
    pub touches_duplicates: bool,
}

impl Change {
    /// Whether the edits may look just like others, so that no reader of the two texts could know
    /// better: one duplicate was cut and another written, a block was copied and the old one changed, or the text is the same.
    pub fn are_ambiguous(changes: &[Self], before: &Story, after: &Story) -> bool {
        let is_structural =
            |change: &&Self| !matches!(change.edit, Edit::ToggleLineId | Edit::RenameSection);
        let changes = changes.iter().filter(is_structural);
        changes.filter(|change| change.touches_duplicates).count() > 1
            || before.print().text == after.print().text
    }

    /// The message for a failure that concerns `part`.
    pub fn explain(
        case: String,
        changes: &[Self],
        before: &Story,
        after: &Story,
        part: u32,
    ) -> String {
        let [before, after] = [before, after].map(|story| {
            let printed = story.print();
            let lines = (1..).zip(printed.text.lines()).map(|(number, line)| {
                let id = printed.parts.get(&number).copied().unwrap_or_default();
                format!("{}{id:4} {line}\n", if id == part { '@' } else { ' ' })
            });
            lines.collect::<String>()
        });
        let diff = TextDiff::from_lines(&before, &after);
        format!(
            "{case}\n{changes:?}\n{}",
            diff.unified_diff().context_radius(6)
        )
    }
}

impl Story {
    /// Makes one of `edits`. Half are close to the part `near`, where they matter most.
    pub fn edit(&mut self, edits: &[Edit], near: u32) -> Change {
        let before = self.clone();
        let path = before.root.path(near);
        loop {
            let edit = *edits.choose(&mut self.rng).unwrap();
            let scope = path.choose(&mut self.rng).copied();
            let scope = scope.filter(|_| self.rng.random_bool(0.5));
            let mut targets = scope.unwrap_or(&before.root).all();
            targets.retain(|target| edit.applies_to(target));
            let Some(target) = targets.choose(&mut self.rng) else {
                continue;
            };
            if let Some(touched) = self.apply(edit, target)
                && self.is_valid()
                && (edit != Edit::Move || self.shape() != before.shape())
            {
                return Change {
                    edit,
                    touches_duplicates: before.has_duplicates(touched)
                        || self.has_duplicates(touched),
                };
            }
            self.root.clone_from(&before.root);
        }
    }

    /// All that a reader could see of it. To move a line past its duplicate does not change that.
    fn shape(&self) -> Vec<(Kind, &str, usize)> {
        let parts = self.root.all().into_iter();
        parts
            .map(|part| (part.kind, &*part.words, part.children.len()))
            .collect()
    }

    /// Whether the part `id` has something that other parts may have, or is all that sets its block
    /// apart from others.
    fn has_duplicates(&self, id: u32) -> bool {
        let [.., block, part] = self.root.path(id)[..] else {
            return false;
        };
        let is_common = |part: &&Part| match part.kind {
            Kind::Pay(_) | Kind::Call(_) => true,
            Kind::Line | Kind::Item => part.is_stock() || !self.has_own_words(part),
            _ => false,
        };
        let others = block.children.iter().filter(|other| other.id != id);
        let mut others = others
            .flat_map(Part::all)
            .filter(|part| part.has_text())
            .peekable();
        part.all().iter().any(is_common)
            || (others.peek().is_some() && others.all(|other| is_common(&other)))
    }

    /// Whether it has its start and no empty menu or block, and every call leads onward.
    fn is_valid(&self) -> bool {
        let is_valid = |section: &Part, part: &Part| match part.kind {
            Kind::Call(callee) => callee > section.id && self.root.find(callee).is_some(),
            Kind::Menu | Kind::Group | Kind::Once => !part.children.is_empty(),
            _ => true,
        };
        let mut sections = self.root.children.iter();
        self.root.find(FIRST_SECTION).is_some()
            && sections.all(|section| section.all().iter().all(|part| is_valid(section, part)))
    }

    /// Returns the part that it changed, unless `target` cannot be taken from its place.
    fn apply(&mut self, edit: Edit, target: &Part) -> Option<u32> {
        let path = self.root.path(target.id);
        let parent = path
            .iter()
            .rev()
            .nth(1)
            .map(|part| (part.id, part.is_sequence()));
        let is_statement = parent.is_some_and(|(_, is_sequence)| is_sequence);
        let mut edited = target.clone();
        match (edit, target.kind) {
            (Edit::Insert, _) => {
                let new = self.statement(1);
                return Some(self.insert(target.id, new));
            }
            (Edit::AddAlternative, Kind::Menu) => {
                let new = self.container(Kind::Item, 0);
                return Some(self.insert(target.id, new));
            }
            (Edit::AddAlternative, Kind::Story) => {
                let new = self.container(Kind::Section, 1);
                return Some(self.insert(target.id, new));
            }
            (Edit::Move | Edit::Duplicate, _) if is_statement => {
                if edit == Edit::Move {
                    self.remove(parent?.0, target.id);
                } else {
                    self.renumber(&mut edited);
                }
                let blocks = self
                    .root
                    .all()
                    .into_iter()
                    .filter(|part| part.is_sequence());
                let blocks: Vec<_> = blocks.map(|part| part.id).collect();
                let elsewhere = *blocks.choose(&mut self.rng)?;
                let block = *[parent?.0, elsewhere].choose(&mut self.rng)?;
                return Some(self.insert(block, edited));
            }
            (Edit::Delete, _) => {
                self.remove(parent?.0, target.id);
                return Some(target.id);
            }
            (Edit::Shuffle, _) => edited.children.shuffle(&mut self.rng),
            (Edit::RenameSection, _) => edited.words = format!("n{}", self.word()),
            (Edit::FixTypo, _) => {
                let at = self.rng.random_range(1..target.words.len());
                edited.words.insert(at, self.rng.random_range('a'..='z'));
            }
            (Edit::AddWord, _) => edited.words += &format!(" {}", self.word()),
            (Edit::Rewrite, _) => edited.words = self.sentence(),
            (Edit::ToggleLineId, _) => edited.has_line_id ^= true,
            _ => return None,
        }
        *self.root.find_mut(target.id)? = edited;
        Some(target.id)
    }

    fn insert(&mut self, parent: u32, part: Part) -> u32 {
        let siblings = &mut self.root.find_mut(parent).unwrap().children;
        let id = part.id;
        siblings.insert(self.rng.random_range(0..=siblings.len()), part);
        id
    }

    fn remove(&mut self, parent: u32, id: u32) {
        let siblings = &mut self.root.find_mut(parent).unwrap().children;
        siblings.retain(|part| part.id != id);
    }

    fn renumber(&mut self, copy: &mut Part) {
        copy.id = self.next_id();
        copy.has_line_id = false;
        for child in &mut copy.children {
            self.renumber(child);
        }
    }
}
