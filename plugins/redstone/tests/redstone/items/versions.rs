//! Containers in a file that blocks of another version of Java Edition were pasted into.

use bevy_tickwork_redstone::{
    BuildFormat::{JavaStructure, Litematic, Schem},
    BulkEdit, Clipboard, ItemStack, Omission, OmissionKind, PasteAir, Rules,
    prelude::*,
};
use fastnbt::{Value, nbt};

use super::files::file_of;
use crate::{
    board::at as cell,
    keeping::written,
    samples::open,
    selections::Desk,
    trees::{at, decode, find},
};

/// Java 1.16.5, 1.21 and 1.21.5.
const TAGS: i32 = 2586;
const JSON: i32 = 3955;
const PLAIN: i32 = 4325;
const VERSIONS: [i32; 3] = [TAGS, JSON, PLAIN];

fn block(version: i32, name: &str) -> Build {
    let tree = nbt!({
        "DataVersion": version, "size": [1, 1, 1],
        "palette": [{ "Name": name }], "blocks": [{ "pos": [0, 0, 0], "state": 0 }],
    });
    open(&tree, JavaStructure)
}

fn chest_data(version: i32, item: Value) -> Value {
    let name = if version == PLAIN { "in" } else { "\"in\"" };
    nbt!({ "id": "minecraft:chest", "CustomName": name, "Items": [item] })
}

fn chest(version: i32, item: Value) -> Build {
    let data = chest_data(version, item);
    open(&file_of(version, "chest", data), JavaStructure)
}

/// A worn bow with a name in bold.
fn bow(version: i32) -> Value {
    let json = r#"{"bold":true,"text":"filter"}"#;
    let name = match version {
        TAGS => {
            let tag = nbt!({ "Damage": 9, "display": { "Name": json } });
            return nbt!({ "Slot": 0_i8, "id": "minecraft:bow", "Count": 1_i8, "tag": tag });
        }
        JSON => nbt!(json),
        _ => nbt!({ "bold": 1_i8, "text": "filter" }),
    };
    let components = nbt!({ "minecraft:damage": 9, "minecraft:custom_name": name });
    nbt!({ "Slot": 0_i8, "id": "minecraft:bow", "count": 1, "components": components })
}

/// An item that only the game can take to another version.
fn heirloom(version: i32) -> Value {
    let lore = nbt!([if version == PLAIN { "old" } else { "\"old\"" }]);
    if version == TAGS {
        let tag = nbt!({ "display": { "Lore": lore } });
        return nbt!({ "Slot": 0_i8, "id": "minecraft:bow", "Count": 1_i8, "tag": tag });
    }
    let components = nbt!({ "minecraft:lore": lore });
    nbt!({ "Slot": 0_i8, "id": "minecraft:bow", "count": 1, "components": components })
}

fn paste(desk: &mut Desk, build: &Build, x: i32) {
    let (clipboard, air) = (Clipboard::from(build), PasteAir::Erases);
    let edit = BulkEdit::paste(&desk.circuit, &mut desk.catalog, &clipboard, cell(x), air);
    desk.history.rewrite(&mut desk.circuit, edit.unwrap());
}

fn joined(file: &Build, pasted: &Build) -> Desk {
    let mut desk = Desk::with(file);
    paste(&mut desk, pasted, 1);
    desk
}

fn captured(desk: &Desk) -> Build {
    Build::capture_all(&desk.circuit, &desk.catalog)
}

/// The block entity at `x`.
fn data_at(file: &Value, x: i32) -> &Value {
    let mut blocks = (0..).map_while(|index| find(file, &format!("blocks/{index}")));
    at(blocks.find(|it| at(it, "pos/0") == x).unwrap(), "nbt")
}

#[test]
fn an_item_named_in_a_new_circuit_keeps_its_name_whatever_was_pasted() {
    for version in VERSIONS {
        let mut desk = Desk::new(Rules::Java);
        paste(&mut desk, &chest(version, bow(version)), 0);
        let stack = ItemStack::new("stick", 18).with_custom_name("filter");
        assert!(desk.circuit.set_slot(cell(0), 1, stack.clone()));
        for format in [JavaStructure, Litematic, Schem] {
            let again = Build::from_bytes(&captured(&desk).to_bytes(format).unwrap()).unwrap();
            let found = again.inventory(cell(0)).unwrap().get(1);
            assert_eq!(found, Some(&stack), "{version} as {format}");
        }
    }
}

#[test]
fn an_old_block_leaves_a_file_its_version_and_its_items() {
    for (old, new) in [("stone", "stone"), ("grass_path", "dirt_path")] {
        let desk = joined(&chest(JSON, bow(JSON)), &block(TAGS, old));
        let file = written(&captured(&desk), JavaStructure);
        assert_eq!(at(&file, "DataVersion"), JSON);
        assert_eq!(data_at(&file, 0), &chest_data(JSON, bow(JSON)));
        let again = open(&file, JavaStructure);
        assert_eq!(again.catalog().describe(again.get(cell(1))), new);
    }
}

#[test]
fn a_pasted_chest_takes_the_form_of_the_file() {
    for own in VERSIONS {
        for other in VERSIONS {
            let desk = joined(&block(own, "stone"), &chest(other, bow(other)));
            let file = written(&captured(&desk), JavaStructure);
            assert_eq!(at(&file, "DataVersion"), own);
            let wanted = chest_data(own, bow(own));
            assert_eq!(data_at(&file, 1), &wanted, "{other} in {own}");
        }
    }
}

#[test]
fn a_file_changes_its_version_if_only_that_keeps_everything() {
    for own in VERSIONS {
        for other in VERSIONS {
            let desk = joined(&chest(own, bow(own)), &chest(other, heirloom(other)));
            let export = captured(&desk).export(JavaStructure).unwrap();
            let subjects: Vec<_> = export.omissions.iter().map(Omission::subject).collect();
            let lowered = (other < own).then(|| format!("data version {own}"));
            assert_eq!(subjects, lowered.as_slice());
            let file = decode(&export.bytes, JavaStructure);
            assert_eq!(at(&file, "DataVersion"), other);
            assert_eq!(data_at(&file, 0), &chest_data(other, bow(other)));
            assert_eq!(data_at(&file, 1), &chest_data(other, heirloom(other)));
        }
    }
}

#[test]
fn what_no_version_can_keep_is_reported_also_after_it_has_moved() {
    for (own, other) in [(JSON, TAGS), (TAGS, PLAIN), (PLAIN, JSON), (JSON, PLAIN)] {
        for is_moved in [false, true] {
            let mut desk = joined(&chest(own, heirloom(own)), &chest(other, heirloom(other)));
            if is_moved {
                let stack = desk.circuit.inventory(cell(1)).unwrap().get(0).unwrap();
                assert!(desk.circuit.set_slot(cell(0), 1, stack.clone()));
                desk.circuit.set(cell(1), Block::Air);
            }
            let export = captured(&desk).export(JavaStructure).unwrap();
            let omissions = export.omissions.iter();
            let found: Vec<_> = omissions.map(|it| (it.kind(), it.subject())).collect();
            let wanted = [(OmissionKind::GameVersion, "`Items` of chest")];
            assert_eq!(found, wanted, "{other} in {own}, moved: {is_moved}");
            let file = decode(&export.bytes, JavaStructure);
            assert_eq!(at(&file, "DataVersion"), own);
            assert_eq!(at(data_at(&file, 0), "Items/0"), &heirloom(own));
        }
    }
}

#[test]
fn a_disc_and_a_renamed_item_are_brought_up_to_date() {
    for (block, field, old, new) in [
        ("jukebox", "RecordItem", "music_disc_cat", "music_disc_cat"),
        ("decorated_pot", "item", "grass", "short_grass"),
    ] {
        let item = nbt!({ "id": old, "Count": 1_i8 });
        let data = Value::Compound([(field.to_owned(), item)].into());
        let pasted = open(&file_of(3465, block, data), JavaStructure);
        let desk = joined(&chest(JSON, bow(JSON)), &pasted);
        let file = written(&captured(&desk), JavaStructure);
        let wanted = nbt!({ "id": format!("minecraft:{new}"), "count": 1 });
        assert_eq!(at(data_at(&file, 1), field), &wanted);
    }
}

#[test]
fn the_chests_of_whole_builds_take_the_form_of_the_oldest() {
    let mut desk = Desk::with(&chest(PLAIN, bow(PLAIN)));
    chest(TAGS, bow(TAGS)).paste(&mut desk.circuit, &mut desk.catalog, cell(1));
    let bytes = captured(&desk).to_bytes(JavaStructure).unwrap();
    let file = decode(&bytes, JavaStructure);
    assert_eq!(at(&file, "DataVersion"), TAGS);
    for x in [0, 1] {
        assert_eq!(data_at(&file, x), &chest_data(TAGS, bow(TAGS)));
    }
}
