//! The palette, blocks in the hand, and their properties.

use bevy_tickwork_redstone::{
    Aim, Block, BlockCatalog, BlockPalette, BlockPos, Build, BuildFormat, Circuit, ComparatorMode,
    DyeColor, EditHistory,
    Facing::{self, Down, East, North, South, Up, West},
    Half, Heading, ItemStack, LooseBlock, Rules, SignText,
};

use crate::{keeping::pasted, trees::FORMATS};

const HERE: BlockPos = BlockPos::new(0, 0, 0);

fn held(text: &str) -> LooseBlock {
    text.parse().unwrap()
}

/// Looking east, and also `look`.
fn aim(side: Facing, look: Facing) -> Aim {
    let mut aim = Aim::new(side, Heading::East);
    aim.look = look;
    aim
}

#[track_caller]
fn assert_lies(block: &LooseBlock, aim: Aim, wanted: &str) {
    let mut catalog = BlockCatalog::default();
    let cell = block.to_cell(&mut catalog, aim).unwrap();
    let state = catalog.describe(cell);
    let parts: Vec<_> = state.split(['[', ',', ']']).collect();
    let has_all = wanted.split(' ').all(|it| parts.contains(&it));
    assert!(has_all, "{block} became {state}, not {wanted}, by {aim:?}");
}

/// One block, as it is after it was saved in that format and opened again.
fn through_file(block: &str, format: BuildFormat) -> (Circuit, BlockCatalog) {
    let (mut circuit, mut catalog) = (Circuit::new(format.rules()), BlockCatalog::default());
    let cell = catalog.parse(block).unwrap();
    circuit.set(HERE, catalog.write_sign(cell, &SignText::new(["\"sum\""])));
    circuit.set_slot(HERE, 2, ItemStack::new("egg", 3));
    saved(&circuit, &catalog, format)
}

fn saved(circuit: &Circuit, names: &BlockCatalog, format: BuildFormat) -> (Circuit, BlockCatalog) {
    let bytes = Build::capture_all(circuit, names).to_bytes(format).unwrap();
    pasted(&Build::from_bytes(&bytes).unwrap(), HERE)
}

#[test]
fn blocks_face_as_in_the_game() {
    for (block, side, look, wanted) in [
        ("repeater", Up, Down, "facing=west"),
        ("comparator", North, East, "facing=west"),
        ("repeater[facing=north]", Up, East, "facing=north"),
        ("piston", Up, East, "facing=west"),
        ("sticky_piston", Up, Down, "facing=up"),
        ("dropper", Down, Up, "facing=down"),
        ("observer", Up, East, "facing=east"),
        ("observer", Up, Down, "facing=down"),
        ("crafter", Up, East, "orientation=west_up"),
        ("crafter", Up, Down, "orientation=up_east"),
        ("hopper", North, East, "facing=south"),
        ("hopper", Down, Up, "facing=down"),
        ("chest", Up, Down, "facing=west"),
        ("red_shulker_box", South, East, "facing=south"),
        ("iron_door", Up, Down, "facing=east half=lower"),
        ("oak_trapdoor", South, East, "facing=south half=bottom"),
        ("oak_trapdoor", Down, East, "facing=west half=top"),
        ("oak_stairs", Up, Down, "facing=east half=bottom"),
        ("oak_slab", Down, Up, "type=top"),
        ("oak_slab[type=top]", Up, Down, "type=top"),
        ("oak_log", West, East, "axis=x"),
        ("powered_rail", Up, Down, "shape=east_west"),
        ("lever", Up, Down, "face=floor facing=east"),
        ("stone_button", North, East, "face=wall facing=north"),
        (
            "redstone_torch",
            West,
            East,
            "redstone_wall_torch facing=west",
        ),
        ("oak_sign", Up, Down, "oak_sign rotation=4"),
        ("oak_sign", South, East, "oak_wall_sign facing=south"),
        ("oak_hanging_sign", Down, Up, "oak_hanging_sign rotation=4"),
        (
            "oak_hanging_sign",
            North,
            East,
            "oak_wall_hanging_sign facing=west",
        ),
    ] {
        assert_lies(&held(block), aim(side, look), wanted);
    }
    let mut high = aim(West, East);
    high.half = Half::Upper;
    assert_lies(&held("stone_slab"), high, "type=top");

    for (block, side) in [
        ("torch", Down),
        ("oak_sign", Down),
        ("oak_hanging_sign", Up),
    ] {
        let cell = held(block).to_cell(&mut BlockCatalog::default(), aim(side, East));
        assert_eq!(cell, None, "{block}");
    }
}

#[test]
fn a_block_is_turned_from_where_it_would_face() {
    for (block, side, turns, wanted) in [
        ("repeater", Up, 1, "facing=north"),
        ("repeater", Up, 6, "facing=east"),
        ("piston", Up, 1, "facing=up"),
        ("hopper", Up, 1, "facing=north"),
        ("oak_stairs", Up, 1, "facing=south"),
        ("oak_slab", Up, 1, "type=top"),
        ("oak_sign", Up, 3, "rotation=0"),
        ("oak_sign", North, 1, "facing=north"),
        ("redstone_torch", Up, 1, "redstone_torch"),
    ] {
        let mut aim = aim(side, East);
        aim.turns = turns;
        assert_lies(&held(block), aim, wanted);
    }
}

#[test]
fn every_listed_block_is_placed_and_taken_again() {
    let palette = BlockPalette::default();
    let blocks: Vec<_> = palette.groups().iter().flat_map(|it| &it.blocks).collect();
    assert!(blocks.len() > 1000, "{}", blocks.len());
    let (mut circuit, mut catalog) = (Circuit::new(Rules::Java), BlockCatalog::default());
    for block in blocks.into_iter().filter(|it| it.stacks().is_empty()) {
        assert_eq!(held(&block.to_string()), *block);
        circuit.set(HERE, block.to_cell(&mut catalog, aim(West, Down)).unwrap());
        let copy = LooseBlock::copy_of(&circuit, &catalog, HERE);
        assert_eq!(copy, Some(held(block.name())));
    }
    for title in ["Concrete", "Wool", "Terracotta", "Stained glass"] {
        let group = palette.groups().iter().find(|it| it.title == title);
        let colors = group.unwrap().blocks.iter().map(LooseBlock::color);
        assert!(colors.eq(DyeColor::all().map(Some)), "{title}");
    }
}

#[test]
fn a_search_takes_what_people_type() {
    let palette = BlockPalette::default();
    for (text, wanted) in [
        ("dust", "Redstone dust"),
        ("minecraft:redstone_wire", "Redstone dust"),
        ("torch", "Redstone torch"),
        ("rep", "Repeater"),
        ("comp", "Comparator"),
        ("  WOOL   Grey ", "Gray wool"),
        ("light_blue conc", "Light blue concrete"),
        ("blue concrete", "Blue concrete"),
        ("red glass", "Red stained glass"),
        ("noteblock", "Note block"),
        ("pistons", "Sticky piston"),
        ("piston", "Piston"),
        ("stone", "Stone"),
        ("sign", "Oak sign"),
        ("top slab", "Smooth stone slab, top"),
        ("barrel", "Barrel"),
        ("barrel 1", "Barrel, strength 1"),
        ("ss12", "Barrel, strength 12"),
        ("Repeater [delay = 3]", "Repeater, delay 3"),
        ("comp[mode=subtract", "Comparator, subtract"),
        ("oak_wall_sign[facing=east]", "Oak wall sign, facing east"),
        ("gears:cog", "Gears:cog"),
    ] {
        assert_eq!(palette.search(text).unwrap()[0].label(), wanted, "{text}");
    }
    for text in ["xyzzy", "größe", "plaid wool", "xyzzy[a=1]"] {
        assert_eq!(palette.search(text), Ok(Vec::new()), "{text}");
    }
    for (text, cause) in [
        ("repeater[delay=9]", "1 to 4"),
        ("oak_stairs[facing=up]", "one of north"),
        ("oak_stairs[fcing=east]", "no property `fcing`"),
    ] {
        let error = palette.search(text).unwrap_err().to_string();
        assert!(error.contains(cause), "{text}: {error}");
    }
    for (text, wanted) in [
        ("dust", "redstone"),
        ("Pearl", "ender_pearl"),
        ("shovel wood", "wooden_shovel"),
        ("iron ing", "iron_ingot"),
        ("hopper", "hopper"),
    ] {
        assert_eq!(palette.search_items(text)[0], wanted, "{text}");
    }
}

#[test]
fn only_what_comes_in_all_colours_is_dyed() {
    let dyed = |block| held(block).dyed(DyeColor::Lime).map(|it| it.to_string());
    assert_eq!(dyed("light_blue_wool").unwrap(), "lime_wool");
    assert_eq!(dyed("glass").unwrap(), "lime_stained_glass");
    assert_eq!(dyed("terracotta").unwrap(), "lime_terracotta");
    assert_eq!([dyed("red_sand"), dyed("repeater")], [None, None]);
    assert_eq!(held("blue_ice").color(), None);
}

#[test]
fn a_copy_goes_into_a_build_of_either_edition() {
    for (from, to) in FORMATS.into_iter().zip(FORMATS.into_iter().rev()) {
        for (block, label) in [
            ("birch_wall_sign[facing=west]", "Birch sign, \"\"sum\"\""),
            ("repeater[delay=3,facing=east]", "Repeater, delay 3"),
            ("note_block[note=7]", "Note block, note 7"),
            ("lime_shulker_box", "Lime shulker box, with items"),
            ("oak_slab[type=double]", "Oak slab, double"),
        ] {
            let (circuit, catalog) = through_file(block, from);
            let copy = LooseBlock::copy_of(&circuit, &catalog, HERE).unwrap();
            assert_eq!(copy.label(), label, "{from}");

            let (mut circuit, mut catalog) = (Circuit::new(to.rules()), BlockCatalog::default());
            circuit.set(HERE, copy.to_cell(&mut catalog, aim(Up, East)).unwrap());
            circuit.set_inventory(HERE, copy.stacks().clone());
            let (circuit, catalog) = saved(&circuit, &catalog, to);
            let again = LooseBlock::copy_of(&circuit, &catalog, HERE).unwrap();
            assert_eq!(again.label(), label, "{from} to {to}");
        }
    }
}

#[test]
fn every_choice_of_a_property_is_kept_in_a_file() {
    for format in [BuildFormat::Schem, BuildFormat::Mcstructure] {
        for (block, names) in [
            ("repeater", "facing delay"),
            ("comparator", "facing mode"),
            ("note_block", "note"),
            ("copper_bulb", "lit"),
            ("spruce_wall_sign", "facing waterlogged"),
            ("oak_slab", "type waterlogged"),
            ("chest", "facing waterlogged"),
            ("hopper", "facing"),
            ("composter", "level"),
            ("redstone_lamp", ""),
        ] {
            let (circuit, mut catalog) = through_file(block, format);
            let cell = circuit.get(HERE);
            let properties = catalog.properties(cell);
            let found: Vec<_> = properties.iter().map(|it| it.name).collect();
            assert_eq!(found.join(" "), names, "{block}");
            for (index, property) in properties.iter().enumerate() {
                for value in property.choices.iter().take(6) {
                    let mut circuit = circuit.clone();
                    let new = catalog.with_property(cell, property.name, value);
                    circuit.set(HERE, new.unwrap());
                    let (again, names) = saved(&circuit, &catalog, format);
                    let new = again.get(HERE);
                    assert_eq!(names.properties(new)[index].value, *value, "{block}");
                    assert_eq!(names.sign(new), catalog.sign(cell), "{block}");
                    let eggs = again.inventory(HERE).map(|it| it.count("egg"));
                    assert!(matches!(eggs, None | Some(3)), "{block}");
                }
            }
            assert!(catalog.with_property(cell, "powered", "true").is_err());
            assert!(catalog.with_property(cell, "facing", "left").is_err());
        }
    }
}

#[test]
fn a_comparator_reads_the_strength_that_a_container_is_filled_to() {
    let (reader, other_half) = (HERE.step(East), HERE.step(North));
    let (output, mode) = (Heading::East, ComparatorMode::Compare);
    for rules in [Rules::Java, Rules::Bedrock] {
        for (block, highest) in [
            ("barrel", 15),
            ("hopper", 15),
            ("dropper", 15),
            ("furnace", 15),
            ("decorated_pot", 15),
            ("crafter", 9),
            ("chest[facing=west,type=left]", 15),
        ] {
            let (mut circuit, mut catalog) = (Circuit::new(rules), BlockCatalog::default());
            circuit.set(HERE, catalog.parse(block).unwrap());
            if block.starts_with("chest") {
                let right = catalog.parse("chest[facing=west,type=right]");
                circuit.set(other_half, right.unwrap());
            }
            circuit.set(reader, Block::Comparator { output, mode });
            for level in (0..=highest).rev() {
                let changes = circuit.fill_to_level(HERE, level).unwrap();
                EditHistory::default().apply(&mut circuit, changes);
                assert_eq!(circuit.container_level(HERE), Some(level), "{block}");
                circuit.run(8);
                assert_eq!(circuit.get(reader).state.power, level, "{block}, {rules:?}");
            }
            assert_eq!(circuit.fill_to_level(HERE, highest + 1), None);
        }
    }
}
