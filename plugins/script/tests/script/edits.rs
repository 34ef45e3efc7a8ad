//! A save made anywhere in a random story, loaded after random edits.

mod story;

use std::collections::BTreeSet;

use bevy_tickwork_script::ResumePlace;
use rand::RngExt;
use story::{Language, Printed, Spot, Story};

use crate::reader::Reader;

const CASES: u64 = 1500;

fn spot(reader: &mut Reader, printed: &Printed) -> Option<Spot> {
    reader.look();
    Some(printed.spots[&reader.vm.place()?.line].clone())
}

fn has_own_words(spot: &Spot, printed: &Printed) -> bool {
    let twins = printed
        .spots
        .values()
        .filter(|other| other.words == spot.words);
    spot.words.is_some() && twins.count() == 1
}

/// Whether `now` is in an item that the reader passed over on the way to `then`.
fn is_another_branch(then: &Spot, now: &Spot) -> bool {
    (then.path.iter()).any(|(menu, item)| now.path.iter().any(|it| it.0 == *menu && it.1 != *item))
}

fn check(seed: u64, language: Language) -> Option<ResumePlace> {
    let mut story = Story::new(seed);
    let before = story.print(language);
    let mut reader = Reader::of(&before.compile());
    for _ in 0..story.rng.random_range(0..10) {
        reader.look();
        reader.pass(story.rng.random_range(0..6));
    }
    let saved = spot(&mut reader, &before)?;
    let save = reader.save();

    (0..story.rng.random_range(1..8)).for_each(|_| story.edit());
    let after = story.print(language);
    let mut reader = Reader::of(&after.compile());
    let place = reader.load(&save);
    let resumed = spot(&mut reader, &after);
    let is_same = resumed
        .as_ref()
        .is_some_and(|resumed| resumed.id == saved.id);
    let case = || {
        let texts = format!("{}\nbecame\n{}", before.text, after.text);
        format!("{texts}\nseed {seed}: {saved:?} resumed {place:?} at {resumed:?}")
    };

    let survivor = after.spots.values().find(|spot| spot.id == saved.id);
    if survivor.is_some_and(|spot| spot.words == saved.words && has_own_words(spot, &after))
        && has_own_words(&saved, &before)
    {
        assert!(
            is_same && place <= ResumePlace::Moved,
            "a line was lost:\n{}",
            case()
        );
    }
    if place <= ResumePlace::Moved && !is_same {
        // Nothing tells two lines with the same words apart.
        let is_twin = resumed.as_ref().is_some_and(|it| it.words == saved.words);
        assert!(is_twin, "another line passed for the same:\n{}", case());
    }
    if place != ResumePlace::Moved
        && !is_same
        && let Some(resumed) = &resumed
    {
        assert!(
            !is_another_branch(&saved, resumed),
            "another branch was taken:\n{}",
            case()
        );
    }
    Some(place)
}

#[test]
fn a_save_finds_its_line_or_says_so_and_never_changes_branch() {
    use ResumePlace::*;
    for language in [Language::Adv, Language::Yarn] {
        let places: BTreeSet<_> = (0..CASES)
            .filter_map(|seed| check(seed, language))
            .collect();
        assert!(
            places.is_superset(&[Exact, Reworded, Moved, Nearby].into()),
            "{places:?}"
        );
    }
}
