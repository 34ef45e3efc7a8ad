//! Inventories in structure files.

use bevy_tickwork_redstone::{
    BlockCatalog, BuildFormat, Inventory, ItemStack, Rules, Scenario, prelude::*,
};
use fastnbt::{IntArray, Value, nbt};

use super::check;
use crate::{
    board::at as cell,
    keeping::{fixture, pasted, written},
    samples::open,
    trees::{FORMATS, assert_same, at, decode, find},
};

const STRUCTURE: BuildFormat = BuildFormat::JavaStructure;
/// Java 1.20.1, 1.21.4 and 1.21.8.
const WITH_TAGS: i32 = 3465;
const WITH_JSON: i32 = 4189;
const WITH_PLAIN_TEXT: i32 = 4440;

/// A file with one block.
pub fn file_of(version: i32, block: &str, data: Value) -> Value {
    nbt!({
        "DataVersion": version,
        "size": [1, 1, 1],
        "palette": [{ "Name": format!("minecraft:{block}") }],
        "blocks": [{ "pos": [0, 0, 0], "state": 0, "nbt": data }],
        "entities": [],
    })
}

fn barrel_of(version: i32, items: Value) -> Value {
    let data = nbt!({ "id": "minecraft:barrel", "Lock": "key", "Items": items });
    file_of(version, "barrel", data)
}

/// The build after `change` has been done to a circuit that holds it.
fn after(build: &Build, change: impl FnOnce(&mut Circuit)) -> Build {
    let (mut circuit, catalog) = pasted(build, cell(0));
    change(&mut circuit);
    circuit.run(4);
    Build::capture_all(&circuit, &catalog)
}

fn reopened(build: &Build, format: BuildFormat) -> Build {
    Build::from_bytes(&build.to_bytes(format).unwrap()).unwrap()
}

#[test]
fn comparators_read_crafters_and_bedrocks_stack_limits() {
    for name in ["crafter.scenario", "stack_limits.scenario"] {
        let report = Scenario::open(fixture(name)).unwrap().run().unwrap();
        assert_eq!(report.failures(), [], "{name}");
    }
}

#[test]
fn every_container_keeps_its_stacks_in_every_format() {
    let blocks = [
        ("chest", r#"0=red_bed 26=stick"a filter"*18"#),
        (
            "barrel",
            r#"3=lime_shulker_box"kit"{0=cobweb*64 26=oak_door"front"*2}"#,
        ),
        ("blue_shulker_box", "1=slime_block*3"),
        ("hopper[enabled=false]", "4=note_block*7"),
        ("dropper", "8=map"),
        ("dispenser", "0=water_bucket"),
        ("crafter", "0=gold_nugget*2 1=disabled 8=disabled"),
        ("smoker", "0=beef 1=coal*9 2=cooked_beef"),
        ("brewing_stand", "0=glass_bottle 3=sugar*2 4=blaze_powder*5"),
        ("decorated_pot", "0=wheat*40"),
        ("chiseled_bookshelf", "2=book 5=writable_book"),
    ];
    let mut text = String::new();
    for (x, (block, slots)) in (0..).step_by(2).zip(blocks) {
        text += &format!("place {x},0,0 {block}\nfill {x},0,0 {slots}\nholds {x},0,0 {slots}\n");
    }
    let (circuit, catalog) = check(&text).into_circuit();
    let build = Build::capture_all(&circuit, &catalog);
    for first in FORMATS {
        assert_eq!(build.export(first).unwrap().omissions, [], "{first:?}");
        for second in FORMATS {
            let read = reopened(&reopened(&build, first), second).to_circuit();
            for (pos, _) in circuit.cells() {
                let (found, wanted) = (read.inventory(pos), circuit.inventory(pos));
                assert_eq!(found, wanted, "{first:?}, {second:?}");
                assert_eq!(
                    read.block(pos),
                    build.get(pos).block,
                    "{first:?}, {second:?}"
                );
            }
        }
    }
}

#[test]
fn blocks_made_in_code_keep_their_stacks() {
    let mut circuit = Circuit::new(Rules::Java);
    circuit.set(cell(3), Block::Dropper { facing: Facing::Up });
    assert!(circuit.set_slot(
        cell(3),
        2,
        ItemStack::new("mygame:gem", 5).with_stack_limit(8)
    ));
    let build = Build::capture_all(&circuit, &BlockCatalog::default());
    assert_eq!(build.inventory(cell(0)), circuit.inventory(cell(3)));
    assert_eq!(
        reopened(&build, STRUCTURE).inventory(cell(0)),
        circuit.inventory(cell(3))
    );
}

#[test]
fn a_name_is_the_same_however_a_version_spells_it() {
    let tagged = |name| {
        nbt!({ "Slot": 0_i8, "id": "minecraft:stick", "Count": 2_i8, "tag": {
            "display": { "Name": name }, "RepairCost": 0,
        }})
    };
    let named = |name: Value| {
        nbt!({ "Slot": 0_i8, "id": "minecraft:stick", "count": 2, "components": {
            "minecraft:custom_name": name,
        }})
    };
    let spellings = [
        (WITH_TAGS, tagged(r#"{"text":"x"}"#), true),
        (WITH_TAGS, tagged(r#"{"text":"x","bold":true}"#), false),
        (WITH_JSON, named(nbt!(r#""x""#)), true),
        (WITH_PLAIN_TEXT, named(nbt!("x")), true),
        (
            WITH_PLAIN_TEXT,
            named(nbt!({ "text": "x", "color": "red" })),
            false,
        ),
    ];
    let plain = ItemStack::new("stick", 2).with_custom_name("x");
    for (version, item, is_plain) in spellings {
        let build = open(&barrel_of(version, nbt!([item])), STRUCTURE);
        let stack = build.inventory(cell(0)).unwrap().get(0).unwrap();
        assert_eq!(
            (stack.custom_name(), *stack == plain),
            (Some("x"), is_plain),
            "{stack:?}"
        );
    }
}

#[test]
fn an_item_that_moves_keeps_all_its_components() {
    let old = |slot: i8| {
        nbt!({ "Slot": slot, "id": "minecraft:shulker_box", "Count": 1_i8, "tag": {
            "display": { "Name": r#"{"text":"kit","italic":false}"#, "Lore": [r#""mine""#] },
            "BlockEntityTag": { "Items": [
                { "Slot": 5_i8, "id": "minecraft:bow", "Count": 1_i8, "tag": { "Damage": 9 } },
            ]},
        }})
    };
    let new = |slot: i8| {
        nbt!({ "Slot": slot, "id": "minecraft:shulker_box", "count": 1, "components": {
            "minecraft:custom_name": "kit",
            "minecraft:container": [{ "slot": 5, "item": {
                "id": "minecraft:firework_rocket", "count": 7, "components": {
                    "minecraft:fireworks": { "flight_duration": 3_i8 },
                    "minecraft:enchantments": { "minecraft:mending": 1 },
                },
            }}],
        }})
    };
    for (version, before, moved) in [
        (WITH_TAGS, old(0), old(9)),
        (WITH_PLAIN_TEXT, new(0), new(9)),
    ] {
        let build = open(&barrel_of(version, nbt!([before])), STRUCTURE);
        let build = after(&build, |circuit| {
            let stack = circuit.inventory(cell(0)).unwrap().get(0).unwrap().clone();
            assert_eq!(
                stack.contents().iter().map(|it| it.0).collect::<Vec<_>>(),
                [5]
            );
            assert!(circuit.set_inventory(cell(0), Inventory::from_iter([(9, stack)])));
        });
        let wanted = barrel_of(version, nbt!([moved]));
        assert_same(&wanted, &written(&build, STRUCTURE), "barrel");
    }
}

#[test]
fn a_container_that_is_as_it_was_is_written_as_it_was() {
    let odd = nbt!([{ "Slot": 3_i8, "id": "stick", "Count": 2_i16, "tag": { "RepairCost": 0 } }]);
    let tree = barrel_of(WITH_TAGS, odd);
    let build = after(&open(&tree, STRUCTURE), |circuit| {
        let inventory = circuit.inventory(cell(0)).unwrap().clone();
        assert!(circuit.set_inventory(cell(0), Inventory::default()));
        circuit.run(4);
        assert!(circuit.set_inventory(cell(0), inventory));
    });
    assert_same(&tree, &written(&build, STRUCTURE), "barrel");
}

#[test]
fn items_take_the_place_of_loot() {
    let data = nbt!({ "id": "minecraft:dropper", "LootTable": "minecraft:chests/igloo" });
    let build = open(&file_of(WITH_JSON, "dropper", data), STRUCTURE);
    let loot = |build: &Build| find(&written(build, STRUCTURE), "blocks/0/nbt/LootTable").is_some();
    assert!(loot(&after(&build, |_| {})));
    let fill = |it: &mut Circuit| assert!(it.set_slot(cell(0), 0, ItemStack::new("egg", 1)));
    assert!(!loot(&after(&build, fill)));
}

#[test]
fn what_the_other_edition_cannot_read_of_an_item_is_reported() {
    let items = nbt!([{ "Slot": 0_i8, "id": "minecraft:bow", "count": 1, "components": {
        "minecraft:damage": 3,
    }}]);
    let build = open(&barrel_of(WITH_JSON, items), STRUCTURE);
    let omissions = build.export(BuildFormat::Mcstructure).unwrap().omissions;
    let omissions: Vec<_> = omissions.iter().map(ToString::to_string).collect();
    assert!(
        omissions.iter().any(|it| it.contains("`Items` of barrel")),
        "{omissions:?}"
    );
}

#[test]
fn a_crafters_disabled_slots_are_written_as_java_has_them() {
    let text =
        "rules java\nplace 0,0,0 crafter\nfill 0,0,0 2=disabled 7=disabled\nholds 0,0,0 nothing";
    let (circuit, catalog) = check(text).into_circuit();
    let bytes = Build::capture_all(&circuit, &catalog)
        .to_bytes(STRUCTURE)
        .unwrap();
    let tree = decode(&bytes, STRUCTURE);
    let wanted = Value::IntArray(IntArray::new(vec![2, 7]));
    assert_eq!(*at(&tree, "blocks/0/nbt/disabled_slots"), wanted);
}
