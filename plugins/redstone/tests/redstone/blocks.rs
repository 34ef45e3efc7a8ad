//! What a block's name tells a circuit, and how that is kept.

use bevy_tickwork_core::SaveFile;
use bevy_tickwork_redstone::{
    Block, BlockCatalog, BlockCell, BlockPos, Build, BuildFormat, Circuit, CircuitSnapshot, Facing,
    Rules, Scenario, Substance,
};
use fastnbt::{ByteArray, IntArray, nbt};

use crate::{
    board::at,
    keeping::{pasted, written},
    samples::open,
    trees::{FORMATS, assert_same, fields, schem_cells},
    writing::build_of,
};

const EDITIONS: [Rules; 2] = [Rules::Bedrock, Rules::Java];

/// The blocks in a row along x.
fn row_of(rules: Rules, blocks: &[&str]) -> (Circuit, BlockCatalog) {
    let (mut circuit, mut catalog) = (Circuit::new(rules), BlockCatalog::default());
    for (x, block) in (0..).zip(blocks) {
        circuit.set(at(x), catalog.parse(block).unwrap());
    }
    circuit.run(4);
    (circuit, catalog)
}

#[test]
fn iron_takes_no_click_but_opens_to_power() {
    for rules in EDITIONS {
        for (name, takes_click) in [
            ("iron_door", false),
            ("iron_trapdoor", false),
            ("copper_door", true),
            ("oak_trapdoor", true),
        ] {
            let (mut circuit, _) = row_of(rules, &[name, "tickwork:source"]);
            assert_eq!(circuit.use_block(at(0)), takes_click, "{name}");
            circuit.run(4);
            assert_eq!(circuit.get(at(0)).state.active, takes_click, "{name}");
            circuit.set_power(at(1), 15);
            circuit.run(4);
            assert!(circuit.get(at(0)).state.active, "{name}");
        }
    }
}

#[test]
fn a_snapshot_and_a_checkpoint_keep_what_a_name_said() {
    let names = ["iron_trapdoor", "lever", "oak_fence[east=true]", "sand"];
    let cells = |circuit: &Circuit| [0, 1, 2, 3].map(|x| circuit.get(at(x)));
    for rules in EDITIONS {
        let (mut circuit, _) = row_of(rules, &names);
        let before = cells(&circuit);
        let text = circuit.snapshot().to_text().unwrap();
        let mut restored = Circuit::restore(&CircuitSnapshot::from_text(&text).unwrap());
        assert_eq!(cells(&restored), before);
        assert!(!restored.use_block(at(0)));

        let checkpoint = circuit.checkpoint();
        for (x, cell) in (0..).zip(before) {
            circuit.set(at(x), BlockCell::from(cell.block).with_tag(cell.tag));
        }
        assert!(circuit.use_block(at(0)));
        circuit.rewind(&checkpoint);
        assert_eq!(cells(&circuit), before);
    }
}

#[test]
fn dust_turns_towards_all_that_can_give_power() {
    let sources = "detector_rail daylight_detector tripwire_hook lightning_rod jukebox lectern \
        trapped_chest sculk_sensor";
    for rules in EDITIONS {
        for (names, turns) in [(sources, true), ("rail chest hopper dropper", false)] {
            for name in names.split_whitespace() {
                let (circuit, _) = row_of(rules, &["redstone_wire", name]);
                let east = Facing::East.heading().unwrap();
                assert_eq!(circuit.dust_shape(at(0)).connects(east), turns, "{name}");
            }
        }
    }
}

#[test]
fn dust_is_written_as_climbing_only_a_full_face() {
    let text = "rules java
        place 0,0,0 stone
        place 1,1,0 smooth_stone_slab[type=top]
        place -1,1,0 glowstone
        place 0,1,0 redstone_wire
        place 1,2,0 redstone_wire
        place -1,2,0 redstone_wire
        tick 2
        expect 0,1,0 redstone_wire[east=side,west=up]";
    let report = Scenario::parse(text, "").unwrap().run().unwrap();
    assert_eq!((report.met(), report.unmet()), (1, 0));
    let (circuit, catalog) = report.into_circuit();
    let file = written(&Build::capture_all(&circuit, &catalog), BuildFormat::Schem);
    let wanted = "redstone_wire[east=side,north=none,power=0,south=none,west=up]";
    assert_eq!(schem_cells(&file)[4], wanted);
}

#[test]
fn a_bedrock_hopper_that_points_up_passes_items_down() {
    let format = BuildFormat::Mcstructure;
    let mut tree = written(&build_of(&["hopper"]), format);
    let states = "structure/palette/default/block_palette/1/states";
    let saved = fields(&mut tree, states).insert("facing_direction".into(), nbt!(1));
    assert_eq!(saved, Some(nbt!(0)));
    let output = Facing::Down;
    assert_eq!(
        open(&tree, format).get(at(0)).block,
        Block::Hopper { output }
    );
}

#[test]
fn machines_keep_their_state_in_every_format() {
    let states = [
        "hopper[enabled=false,facing=west]",
        "dropper[facing=up,triggered=true]",
        "dispenser[facing=south,triggered=false]",
        "crafter[crafting=true,orientation=down_east,triggered=true]",
        "rail[shape=north_east,waterlogged=true]",
        "powered_rail[powered=true,shape=ascending_south,waterlogged=false]",
        "detector_rail[powered=true,shape=east_west,waterlogged=false]",
    ];
    for format in FORMATS {
        let build = Build::from_bytes(&build_of(&states).to_bytes(format).unwrap()).unwrap();
        let found = build.cells().map(|it| build.catalog().describe(it.1));
        assert_eq!(found.collect::<Vec<_>>(), states, "{format}");
    }
}

/// Saved games from before these were components have them as building blocks with tags.
#[test]
fn a_building_block_with_the_tag_of_a_machine_is_written_as_that_machine() {
    let container = |level, body| Block::Container { level, body };
    let items = nbt!([{ "Slot": 0_i8, "id": "minecraft:redstone", "count": 23 }]);
    for (state, block) in [
        ("hopper[facing=east]", container(2, Substance::Slab)),
        ("dropper[triggered=true]", container(1, Substance::Solid)),
        ("trapped_chest", container(1, Substance::Slab)),
        ("jukebox", container(0, Substance::Solid)),
        ("powered_rail[powered=true]", Block::SLAB),
        ("daylight_detector", Block::SLAB),
        ("tripwire_hook", Block::Inert(Substance::Fragile)),
        ("oak_fence[east=true,waterlogged=true]", Block::SLAB),
    ] {
        let source = nbt!({ "Schematic": {
            "Version": 3, "DataVersion": 4189, "Width": 1_i16, "Height": 1_i16, "Length": 1_i16,
            "Blocks": {
                "Palette": { (format!("minecraft:{state}")): 0 },
                "Data": ByteArray::new(vec![0]),
                "BlockEntities": [{
                    "Id": "minecraft:hopper", "Pos": IntArray::new(vec![0; 3]),
                    "Data": { "Items": items.clone() },
                }],
            },
        }});
        let build = Build::from_bytes(&fastnbt::to_bytes(&source).unwrap()).unwrap();
        let (circuit, catalog) = pasted(&build, BlockPos::default());
        let cell = BlockCell::from(block).with_tag(circuit.get(at(0)).tag);
        assert_eq!(catalog.describe(cell), state);

        let mut saved_game = Circuit::new(Rules::Java);
        saved_game.set(at(0), cell);
        let [before, after] = [build, Build::capture_all(&saved_game, &catalog)];
        let [before, after] = [before, after].map(|it| written(&it, BuildFormat::Schem));
        assert_same(&before, &after, state);
    }
}
