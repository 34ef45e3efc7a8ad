//! Saves and string tables made in a random story, and used after random edits.

mod mutation;
mod oracle;
mod resuming;
mod story;
mod tables;
mod translating;

use std::collections::{BTreeMap, BTreeSet};

use bevy_tickwork_script::ResumePlace;
use mutation::{Change, Edit};
use rand::RngExt;
use story::{FIRST_SECTION, Kind, Language, Part, Printed, Story, Style};

use crate::reader::Reader;

const PLAIN_CASES: u64 = 1500;
const RICH_CASES: u64 = 240;

/// Seeds and styles for stories with all there is in them. A few are long.
fn cases(repetition: f64) -> impl Iterator<Item = (u64, Style)> {
    (0..RICH_CASES).map(move |seed| {
        let style = Style {
            language: [Language::Adv, Language::Yarn, Language::Yarn][seed as usize % 3],
            repetition,
            is_rich: true,
            size: if seed % 20 == 0 { 5 } else { 2 },
        };
        (seed, style)
    })
}

/// How a run of cases went. Never being certain would be a way never to be wrong.
#[derive(Default)]
struct Tally {
    /// For each kind of edit, how many outcomes were certain, and out of how many.
    by_edit: BTreeMap<Edit, (u32, u32)>,
    failures: Vec<String>,
}

impl Tally {
    fn count(&mut self, changes: &[Change], is_certain: bool) {
        for change in changes {
            let (certain, all) = self.by_edit.entry(change.edit).or_default();
            *certain += u32::from(is_certain);
            *all += 1;
        }
    }

    fn fail(&mut self, case: String) {
        self.failures.push(case);
    }

    /// Checks that no case failed, and that each kind of edit left no doubt in a share of its cases:
    /// `of_plain` for the plain ones, and `of_others` for those that can leave real doubt.
    #[track_caller]
    fn expect_certain(self, of_plain: f64, of_others: f64) {
        assert!(self.failures.is_empty(), "{}", self.failures.join("\n"));
        assert!(self.by_edit.len() >= 7, "{:?}", self.by_edit);
        for (edit, (certain, all)) in self.by_edit {
            let share = if edit.is_plain() { of_plain } else { of_others };
            let is_enough = f64::from(certain) >= share * f64::from(all);
            assert!(is_enough, "{edit:?}: only {certain} of {all} are certain");
        }
    }
}

/// The line or menu that is shown.
fn shown_part<'a>(reader: &mut Reader, story: &'a Story, printed: &Printed) -> Option<&'a Part> {
    reader.look();
    let id = *printed.parts.get(&reader.vm.place()?.line)?;
    let mut path = story.root.path(id).into_iter().rev();
    path.find(|part| part.kind != Kind::Item)
}

/// The menu and item of each branch around `part`.
fn branches(story: &Story, part: &Part) -> Vec<(u32, u32)> {
    let path = story.root.path(part.id);
    let pairs = path.windows(2).filter(|pair| pair[0].kind == Kind::Menu);
    pairs.map(|pair| (pair[0].id, pair[1].id)).collect()
}

fn check(seed: u64, language: Language) -> Option<ResumePlace> {
    let style = Style {
        language,
        repetition: 0.25,
        is_rich: false,
        size: 3,
    };
    let mut before = Story::new(seed, style);
    let printed = before.print();
    let mut reader = Reader::of(&printed.compile());
    let start = &before.root.find(FIRST_SECTION)?.words;
    reader.vm.jump_to(start).unwrap();
    for _ in 0..before.rng.random_range(0..10) {
        reader.look();
        reader.pass(before.rng.random_range(0..6));
    }
    let saved = shown_part(&mut reader, &before, &printed).filter(|_| !reader.is_over())?;
    let save = reader.save();

    let mut after = before.clone();
    let mut changes = Vec::new();
    for _ in 0..after.rng.random_range(1..8) {
        let edits = [
            Edit::Insert,
            Edit::AddWord,
            Edit::Shuffle,
            Edit::AddAlternative,
            Edit::Delete,
            Edit::Move,
        ];
        changes.push(after.edit(&edits, 0));
    }
    let printed = after.print();
    let mut reader = Reader::of(&printed.compile());
    let place = reader.load(&save);
    let resumed = shown_part(&mut reader, &after, &printed).filter(|_| !reader.is_over());
    let is_same = resumed.is_some_and(|resumed| resumed.id == saved.id);
    let case = || {
        let resumed = resumed.map(|part| part.id);
        let case = format!("seed {seed}: resumed {place:?} at {resumed:?}");
        Change::explain(case, &changes, &before, &after, saved.id)
    };

    let survivor = after.root.find(saved.id);
    if survivor.is_some_and(|part| part.words == saved.words && after.has_own_words(part))
        && before.has_own_words(saved)
    {
        assert!(
            is_same && place <= ResumePlace::Moved,
            "a line was lost:\n{}",
            case()
        );
    }
    if place <= ResumePlace::Moved && !is_same {
        // Nothing tells two lines with the same words apart.
        let is_duplicate = resumed.is_some_and(|part| part.has_text() && part.words == saved.words);
        assert!(
            is_duplicate,
            "another line passed for the same:\n{}",
            case()
        );
    }
    if place != ResumePlace::Moved
        && !is_same
        && let Some(resumed) = resumed
    {
        let then = branches(&before, saved);
        let now = branches(&after, resumed);
        let is_another_branch = then.iter().any(|(menu, item)| {
            now.iter()
                .any(|(other_menu, other_item)| other_menu == menu && other_item != item)
        });
        assert!(!is_another_branch, "another branch was taken:\n{}", case());
    }
    Some(place)
}

#[test]
fn a_save_finds_its_line_or_says_so_and_never_changes_branch() {
    use ResumePlace::{Exact, Moved, Nearby, Reworded};
    for language in [Language::Adv, Language::Yarn] {
        let places: BTreeSet<_> = (0..PLAIN_CASES)
            .filter_map(|seed| check(seed, language))
            .collect();
        assert!(
            places.is_superset(&[Exact, Reworded, Moved, Nearby].into()),
            "{places:?}"
        );
    }
}
