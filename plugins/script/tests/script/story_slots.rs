//! Whose slots are whose, as stories are moved, copied, edited and replaced.

use std::{
    fs,
    path::{Component, PathBuf},
};

use bevy_tickwork_script::SaveSlots;
use tempfile::TempDir;

use crate::reader::Reader;

const HARBOUR: &str = "say The tide is out.\nsay Gulls walk on the mud.\nsay Yes.\nsay Oda waits.";
const FOREST: &str = "say The wood is dark.\nsay An owl calls twice.\nsay Yes.\nsay Ivo runs.";

struct Disk(TempDir);

impl Disk {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, story: &str, text: &str) {
        fs::create_dir_all(self.path(story)).unwrap();
        fs::write(self.path(story).join("main.adv"), text).unwrap();
    }

    fn rename(&self, from: &str, to: &str) {
        fs::rename(self.path(from), self.path(to)).unwrap();
    }

    fn slots(&self, story: &str) -> SaveSlots {
        SaveSlots::for_story(&self.path("data"), &self.path(story))
    }

    /// Where version 0.1 kept a story's slots.
    fn mirrored_slots(&self, story: &str) -> SaveSlots {
        let mut folder = self.path("data");
        let story = self.path(story);
        folder.extend(
            story
                .components()
                .filter(|part| matches!(part, Component::Normal(_))),
        );
        SaveSlots::new(folder)
    }

    fn write_and_save(&self, story: &str, text: &str) {
        self.write(story, text);
        save(&self.slots(story), text);
    }

    /// The line that the first slot was saved at, if it is in use.
    fn saved(&self, story: &str) -> Option<String> {
        Some(self.slots(story).read(1).ok()?.preview().to_owned())
    }
}

fn save(slots: &SaveSlots, text: &str) {
    let mut reader = Reader::adv(text);
    reader.look();
    slots
        .write(1, &reader.vm.save(&reader.variables).unwrap())
        .unwrap();
}

fn tide() -> Option<String> {
    Some("The tide is out.".into())
}

#[test]
fn saves_follow_a_story_that_is_moved_and_edited() {
    let disk = Disk::new();
    disk.write_and_save("draft", HARBOUR);
    disk.rename("draft", "harbour");
    assert_eq!(disk.saved("harbour"), tide());
    disk.rename("harbour", "final");
    disk.write(
        "final",
        &format!("{}\n{FOREST}", HARBOUR.replace("out", "in")),
    );
    assert_eq!(disk.saved("final"), tide());
}

#[test]
fn saves_follow_a_single_script_that_is_renamed() {
    let disk = Disk::new();
    disk.write("a", HARBOUR);
    save(&disk.slots("a/main.adv"), HARBOUR);
    disk.rename("a/main.adv", "a/harbour.adv");
    assert_eq!(disk.saved("a/harbour.adv"), tide());
}

#[test]
fn another_story_does_not_get_the_saves_of_one_that_is_gone() {
    let disk = Disk::new();
    disk.write_and_save("old/story", HARBOUR);
    fs::remove_dir_all(disk.path("old")).unwrap();
    disk.write("new/story", FOREST);
    assert_eq!(disk.saved("new/story"), None);
}

#[test]
fn a_copy_has_its_own_slots_until_the_original_is_gone() {
    let disk = Disk::new();
    disk.write_and_save("original", HARBOUR);
    disk.write("copy", HARBOUR);
    assert_eq!((disk.saved("copy"), disk.saved("original")), (None, tide()));
    fs::remove_dir_all(disk.path("original")).unwrap();
    assert_eq!(disk.saved("copy"), tide());
}

#[test]
fn a_story_that_takes_anothers_path_does_not_take_its_saves() {
    for is_moved_story_played_first in [false, true] {
        let disk = Disk::new();
        disk.write_and_save("story", HARBOUR);
        disk.rename("story", "harbour");
        disk.write("story", FOREST);
        if is_moved_story_played_first {
            assert_eq!(disk.saved("harbour"), tide());
        }
        assert_eq!(disk.saved("story"), None);
        save(&disk.slots("story"), FOREST);
        assert_eq!(disk.saved("harbour"), tide());
        assert_eq!(disk.saved("story").unwrap(), "The wood is dark.");
    }
}

#[test]
fn a_story_keeps_its_saves_while_it_is_broken_or_rewritten_bit_by_bit() {
    let disk = Disk::new();
    disk.write_and_save("story", HARBOUR);
    for text in ["fadien", &format!("say Oda waits.\n{FOREST}"), FOREST] {
        disk.write("story", text);
        assert_eq!(disk.saved("story"), tide(), "{text}");
    }
}

#[test]
fn saves_of_version_0_1_are_found_in_place_and_after_a_move() {
    let disk = Disk::new();
    for (story, text) in [("harbour", HARBOUR), ("forest", FOREST)] {
        disk.write(story, text);
        save(&disk.mirrored_slots(story), text);
    }
    disk.rename("harbour", "moved");
    disk.write("other", "say Something else.");
    assert_eq!(disk.saved("other"), None);
    assert_eq!(disk.slots("forest"), disk.mirrored_slots("forest"));
    assert_eq!(disk.saved("moved"), tide());
}

#[test]
fn a_damaged_index_is_left_alone_and_saves_are_found_by_path() {
    let disk = Disk::new();
    disk.write_and_save("story", HARBOUR);
    let index = disk.path("data/story-index.ron");
    fs::write(&index, "damaged").unwrap();
    assert_eq!(disk.saved("story"), tide());
    assert_eq!(fs::read_to_string(index).unwrap(), "damaged");
}

#[test]
fn a_version_1_index_still_knows_its_story() {
    let disk = Disk::new();
    let slots = SaveSlots::new(disk.path("data/gone/harbour"));
    save(&slots, FOREST);
    let index = include_str!("fixtures/story-index-v1.ron");
    fs::write(disk.path("data/story-index.ron"), index).unwrap();
    disk.write("story", HARBOUR);
    assert_eq!(disk.slots("story"), slots);
}
