//! A resume goes on as the oracle does, or says that it is approximate.

use std::collections::BTreeSet;

use bevy_tickwork_script::{ResumePlace, Saliency};
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

use super::{
    Tally, cases,
    mutation::{Change, Edit},
    oracle::Oracle,
    shown_part,
    story::{FIRST_SECTION, Language, Part, REPORT, Story, Style},
};
use crate::reader::{END, Reader, program};

const ROUNDS: usize = 3;

/// How far a story is read from each place, to see whether the two readers agree.
const COMPARED_STEPS: usize = 25;

/// The VM and the oracle, reading one story together.
#[derive(Clone)]
struct Readers {
    reader: Reader,
    oracle: Oracle,
}

impl Readers {
    fn jump_to(&mut self, story: &Part, section: u32) {
        let name = &story.find(section).unwrap().words;
        self.reader.vm.jump_to(name).unwrap();
        self.oracle.jump_to(story, section);
    }

    fn look(&mut self, story: &Part) -> Result<String, String> {
        agree(self.reader.look(), self.oracle.look(story))
    }

    fn pass(&mut self, story: &Part, roll: usize) {
        self.reader.pass(roll);
        self.oracle.pass(story, roll);
    }

    /// Reads on from here, then from the top of each section, then the report.
    fn compare_ahead(mut self, story: &Story) -> Result<(), String> {
        let root = &story.root;
        let mut rolls = Xoshiro256PlusPlus::seed_from_u64(0);
        for section in [None].into_iter().chain(root.children.iter().map(Some)) {
            if let Some(section) = section {
                self.jump_to(root, section.id);
            }
            for _ in 0..COMPARED_STEPS {
                self.look(root)?;
                self.pass(root, rolls.random_range(0..6));
            }
            self.look(root)?;
        }
        if story.style.language == Language::Yarn {
            self.reader.vm.jump_to(REPORT).unwrap();
            agree(self.reader.look(), self.oracle.report(root))?;
        }
        Ok(())
    }
}

fn agree(shown: String, right: String) -> Result<String, String> {
    if shown == right {
        Ok(shown)
    } else {
        Err(format!("`{shown}` was shown for `{right}`"))
    }
}

fn reader_of(story: &Story) -> Reader {
    let mut reader = Reader::of(&story.print().compile());
    reader.vm.set_saliency(Saliency::BestLeastSeen);
    reader
}

/// The parts around `id`, and the lines with words of their own that come before it in its blocks.
/// Only what `other` has in the same blocks is listed.
fn surroundings(story: &Story, other: &Story, id: u32) -> (Vec<u32>, BTreeSet<u32>) {
    let path = story.root.path(id);
    let earlier = path
        .windows(2)
        .filter(|pair| pair[0].is_sequence())
        .flat_map(|pair| {
            let block = pair[0];
            let inner = pair[1];
            let siblings = other
                .root
                .find(block.id)
                .map_or(&[][..], |part| &part.children);
            let earlier = block.children.iter().take_while(|part| part.id != inner.id);
            earlier.filter(|line| {
                let mut same = siblings
                    .iter()
                    .filter(|part| part.id == line.id && part.words == line.words);
                story.has_own_words(line) && same.any(|part| other.has_own_words(part))
            })
        });
    (
        path.iter().map(|part| part.id).collect(),
        earlier.map(|part| part.id).collect(),
    )
}

/// Checks what a resume that is not approximate has claimed.
fn check(
    (before, after): (&Story, &Story),
    readers: &Readers,
    past: &[Oracle],
    place: ResumePlace,
) -> Result<(), String> {
    for id in readers.oracle.places() {
        if after.root.find(id).is_none() {
            return Err(format!("part {id} is gone"));
        }
        if place != ResumePlace::Moved
            && surroundings(before, after, id) != surroundings(after, before, id)
        {
            return Err(format!("part {id} has moved"));
        }
    }
    let resumed =
        shown_part(&mut readers.reader.clone(), after, &after.print()).map(|part| part.id);
    if resumed != readers.oracle.at {
        return Err(format!("it is at part {resumed:?}"));
    }
    readers.clone().compare_ahead(after)?;

    // Lines that are gone are left out of the history, which then cannot be lined up with the past.
    let mut back = readers.clone();
    back.reader.look();
    let steps = past.len().min(5);
    let shown = back.reader.vm.history().len();
    let is_whole = |oracle: &Oracle| oracle.places().all(|id| after.root.find(id).is_some());
    if steps > 0 && shown == past.len() + 1 && past.iter().all(is_whole) {
        let Reader { vm, variables, .. } = &mut back.reader;
        assert!(vm.roll_back_to(past.len() - steps, variables));
        back.oracle = past[past.len() - steps].clone();
        back.compare_ahead(after)
            .map_err(|error| format!("rolled back, {error}"))?;
    }
    Ok(())
}

/// Reads, edits and resumes a few times over, by a save or a hot reload.
fn play(seed: u64, style: Style, edits: &[Edit], most: usize, tally: &mut Tally) {
    let mut story = Story::new(seed, style);
    let mut readers = Readers {
        reader: reader_of(&story),
        oracle: Oracle::default(),
    };
    readers.jump_to(&story.root, FIRST_SECTION);
    let mut past = Vec::new();
    let mut earlier = None;
    for _ in 0..ROUNDS {
        for _ in 0..story.rng.random_range(0..6 * style.size) {
            if let Err(error) = readers.look(&story.root) {
                // The last resume was wrong in a way that its probe did not reach.
                let (changes, before, at): (Vec<_>, _, _) = earlier.expect(&error);
                let case = format!("seed {seed}, {style:?}: later, {error}");
                return tally.fail(Change::explain(case, &changes, &before, &story, at));
            }
            if readers.oracle.at.is_some() {
                past.push(readers.oracle.clone());
                readers.pass(&story.root, story.rng.random_range(0..6));
            } else {
                readers.jump_to(&story.root, FIRST_SECTION);
            }
        }
        if readers.reader.look() == END {
            return;
        }

        let before = story.clone();
        let at = readers.oracle.at.unwrap();
        let count = story.rng.random_range(1..=most);
        let changes: Vec<_> = (0..count).map(|_| story.edit(edits, at)).collect();
        if Change::are_ambiguous(&changes, &before, &story) {
            return;
        }
        let place = if story.rng.random_bool(0.7) {
            let save = readers.reader.save();
            past.drain(..past.len().saturating_sub(20));
            readers.reader = reader_of(&story);
            readers.reader.load(&save)
        } else {
            let Reader { vm, variables, .. } = &mut readers.reader;
            vm.reload(program(&story.print().compile()), variables)
                .unwrap()
        };
        tally.count(&changes, !place.is_approximate());
        if place.is_approximate() {
            return;
        }
        if let Err(error) = check((&before, &story), &readers, &past, place) {
            let oracle = &readers.oracle;
            let case = format!("seed {seed}, {style:?}: {place:?}, but {error}\n{oracle:?}");
            return tally.fail(Change::explain(case, &changes, &before, &story, at));
        }
        earlier = Some((changes, before, at));
        readers.reader.look();
        if readers.reader.vm.history().len() != past.len() + 1 {
            past.clear();
            readers.reader.vm.set_history_limit(1);
            readers.reader.vm.set_history_limit(500);
        }
    }
}

fn run(repetition: f64, edits: &[Edit], most: usize) -> Tally {
    let mut tally = Tally::default();
    for (seed, style) in cases(repetition) {
        play(seed, style, edits, most, &mut tally);
    }
    tally
}

#[test]
fn after_one_edit_a_resume_is_right_or_says_so() {
    run(0.3, &Edit::ALL, 1).expect_certain(0.85, 0.5);
}

#[test]
fn after_several_edits_a_resume_is_right_or_says_so() {
    run(0.3, &Edit::ALL, 5).expect_certain(0.6, 0.4);
}

#[test]
fn plain_edits_to_a_story_that_repeats_nothing_are_never_approximate() {
    let edits: Vec<_> = Edit::ALL
        .into_iter()
        .filter(|edit| edit.is_plain())
        .collect();
    run(0.0, &edits, 2).expect_certain(1.0, 1.0);
}
