use super::{encode::EncodedBlock, name_table::BLOCKS, untranslated::Untranslated, *};
use crate::{ButtonKind, ComparatorMode, Facing, Half, Heading, files::nbt::Nbt};

fn origin(edition: Rules, state: &str, data: Option<Compound>) -> Origin {
    let data = data.map(|data| Origin::encode_data(&data).unwrap());
    Origin::new(edition, state.parse().unwrap(), None, data)
}

fn block(edition: Rules, state: &str) -> Block {
    origin(edition, state, None).meaning().unwrap().cell.block
}

#[test]
fn both_editions_old_and_new_name_the_same_blocks() {
    use {Facing::*, Heading as H};
    #[rustfmt::skip]
    let table = [
        (Block::Torch { support: West }, "redstone_wall_torch[facing=east]",
         "redstone_torch[torch_facing_direction=west]"),
        (Block::Torch { support: Down }, "redstone_torch",
         "redstone_torch[torch_facing_direction=top] unlit_redstone_torch[torch_facing_direction=unknown]"),
        (Block::Repeater { output: H::South, delay: 3 }, "repeater[facing=north,delay=3]",
         "powered_repeater[minecraft:cardinal_direction=north,repeater_delay=2] \
          unpowered_repeater[direction=2,repeater_delay=2]"),
        (Block::Comparator { output: H::East, mode: ComparatorMode::Subtract },
         "comparator[facing=west,mode=subtract]",
         "unpowered_comparator[direction=1,output_subtract_bit=true]"),
        (Block::Observer { watches: West }, "observer[facing=west]",
         "observer[minecraft:facing_direction=west] observer[facing_direction=4]"),
        (Block::Piston { facing: North, sticky: true }, "sticky_piston[facing=north]",
         "sticky_piston[facing_direction=3]"),
        (Block::PistonHead { facing: East, sticky: true }, "piston_head[facing=east,type=sticky]",
         "sticky_piston_arm_collision[facing_direction=4] stickyPistonArmCollision[facing_direction=4]"),
        (Block::Lever { support: South }, "lever[face=wall,facing=north]", "lever[lever_direction=north]"),
        (Block::Lever { support: Up }, "lever[face=ceiling]", "lever[lever_direction=down_east_west]"),
        (Block::Button { support: Down, kind: ButtonKind::Wood }, "oak_button[face=floor]",
         "wooden_button[facing_direction=1]"),
        (Block::Trapdoor { facing: H::South, half: Half::Upper }, "oak_trapdoor[facing=south,half=top]",
         "trapdoor[direction=2,upside_down_bit=true]"),
        (Block::SOLID, "smooth_stone_slab[type=double]",
         "smooth_stone_double_slab double_stone_slab[stone_slab_type=smooth_stone] wool[color=silver]"),
        (Block::SLAB, "smooth_stone_slab[type=top]",
         "stone_slab[stone_slab_type=smooth_stone,top_slot_bit=true] glowstone"),
        (Block::GLASS, "red_stained_glass", "stained_glass[color=red]"),
        (Block::Inert(Substance::Slime), "slime_block", "slime"),
    ];
    for (wanted, java, bedrock) in table {
        assert_eq!(block(Rules::Java, java), wanted, "{java}");
        for state in bedrock.split_whitespace() {
            assert_eq!(block(Rules::Bedrock, state), wanted, "{state}");
        }
    }
}

#[test]
fn containers_go_by_stack_limits() {
    for (container, item, count, slots, wanted) in [
        ("barrel", "redstone", 0, 0, 0),
        ("barrel", "redstone", 1, 1, 1),
        ("barrel", "redstone", 64, 2, 2),
        ("barrel", "totem_of_undying", 1, 2, 2),
        ("barrel", "totem_of_undying", 1, 27, 15),
        ("hopper", "redstone", 22, 1, 1),
        ("hopper", "redstone", 23, 1, 2),
        ("hopper", "snowball", 16, 1, 3),
        ("hopper", "zombie_spawn_egg", 16, 1, 1),
        ("dropper", "iron_sword", 1, 3, 5),
        ("furnace", "coal", 64, 2, 10),
    ] {
        let name = Nbt::Text(format!("minecraft:{item}"));
        for (edition, stack) in [
            (
                Rules::Java,
                [("id", name.clone()), ("count", Nbt::Int(count.into()))],
            ),
            (
                Rules::Java,
                [("id", name.clone()), ("Count", Nbt::Byte(count))],
            ),
            (
                Rules::Bedrock,
                [("Name", name.clone()), ("Count", Nbt::Byte(count))],
            ),
        ] {
            let data = Compound::from([("Items", Nbt::List(vec![stack.into(); slots]))]);
            let meaning = origin(edition, container, Some(data)).meaning().unwrap();
            let (storage, contents) = meaning
                .cell
                .storage()
                .zip(meaning.contents.clone())
                .unwrap();
            assert_eq!(
                contents.inventory.reading(storage, None, edition),
                wanted,
                "{slots} x {count} {item} in a {container}: {meaning:?}"
            );
        }
    }
}

#[test]
fn a_sign_is_written_back_as_it_came() {
    let text = Compound::from([("id", "Sign".into()), ("Text", "carry → in".into())]);
    let sign = origin(
        Rules::Bedrock,
        "wall_sign[facing_direction=3,future=7]",
        Some(text.clone()),
    );
    let encoded = encode(sign.meaning().unwrap().cell, Some(&sign), Rules::Bedrock);
    assert_eq!((encoded.state, encoded.data), (sign.state, Some(text)));
}

#[test]
fn an_impossible_value_is_named() {
    let error = origin(Rules::Bedrock, "unpowered_repeater[direction=9]", None).meaning();
    let message = error.unwrap_err().to_string();
    assert_eq!(
        message,
        "`direction` of `unpowered_repeater` should be one of 0, 1, 2, 3, not `9`"
    );
}

/// The block as the edition that it is not from has it.
fn crossed(from: Rules, state: &str, data: Option<Compound>) -> EncodedBlock {
    let to = match from {
        Rules::Java => Rules::Bedrock,
        Rules::Bedrock => Rules::Java,
    };
    let origin = origin(from, state, data);
    encode(origin.meaning().unwrap().cell, Some(&origin), to)
}

#[test]
fn blocks_cross_with_their_names_and_states() {
    #[rustfmt::skip]
    let pairs = [
        ("melon", "melon_block"),
        ("end_stone_bricks", "end_bricks"),
        ("nether_quartz_ore", "quartz_ore"),
        ("rooted_dirt", "dirt_with_roots"),
        ("cobblestone_stairs[facing=west,half=top,shape=straight,waterlogged=false]",
         "stone_stairs[upside_down_bit=true,weirdo_direction=1]"),
        ("stone_stairs[facing=north,half=bottom,shape=straight,waterlogged=true]",
         "normal_stone_stairs[upside_down_bit=false,waterlogged=true,weirdo_direction=3]"),
        ("waxed_cut_copper_slab[type=double,waterlogged=false]",
         "waxed_double_cut_copper_slab[minecraft:vertical_half=bottom]"),
        ("cauldron", "cauldron[cauldron_liquid=water,fill_level=0]"),
        ("lava_cauldron", "cauldron[cauldron_liquid=lava,fill_level=6]"),
        ("powder_snow_cauldron[level=2]", "cauldron[cauldron_liquid=powder_snow,fill_level=4]"),
        ("soul_wall_torch[facing=east]", "soul_torch[torch_facing_direction=west]"),
        ("hopper[enabled=false,facing=south]", "hopper[facing_direction=3,toggle_bit=true]"),
        ("dropper[facing=up,triggered=true]", "dropper[facing_direction=1,triggered_bit=true]"),
        ("powered_rail[powered=true,shape=ascending_north,waterlogged=false]",
         "golden_rail[rail_data_bit=true,rail_direction=4]"),
        ("vine[east=true,north=false,south=true,up=false,west=false]", "vine[vine_direction_bits=9]"),
        ("tall_seagrass[half=upper]", "seagrass[sea_grass_type=double_top,waterlogged=true]"),
        ("light[level=7,waterlogged=false]", "light_block_7"),
        ("lime_bed[facing=west,occupied=false,part=head]",
         "bed[direction=1,head_piece_bit=true,occupied_bit=false]"),
        ("red_wall_banner[facing=south]", "wall_banner[facing_direction=3]"),
        ("creeper_head[powered=false,rotation=5]", "creeper_head[facing_direction=1]"),
        ("potted_dead_bush", "flower_pot[update_bit=false]"),
        ("shulker_box[facing=west]", "undyed_shulker_box"),
        ("note_block[instrument=harp,note=9,powered=false]", "noteblock"),
    ];
    for (java, bedrock) in pairs {
        let there = crossed(Rules::Java, java, None);
        assert_eq!(there.state.to_string(), bedrock);
        let back = crossed(Rules::Bedrock, bedrock, there.data);
        assert_eq!(back.state.to_string(), java);
        assert_eq!([there.untranslated, back.untranslated], [[], []], "{java}");
    }
}

#[test]
fn older_names_are_written_as_todays() {
    #[rustfmt::skip]
    let table = [
        (Rules::Java, "grass_path", "grass_path"),
        (Rules::Java, "grass", "short_grass"),
        (Rules::Java, "cauldron[level=3]", "cauldron[cauldron_liquid=water,fill_level=6]"),
        (Rules::Bedrock, "stone[stone_type=diorite_smooth]", "polished_diorite"),
        (Rules::Bedrock, "concretePowder[color=silver]", "light_gray_concrete_powder"),
        (Rules::Bedrock, "stone_slab4[stone_slab_type_4=stone,top_slot_bit=true]",
         "stone_slab[type=top,waterlogged=false]"),
        (Rules::Bedrock, "wood[pillar_axis=x,stripped_bit=true,wood_type=birch]",
         "stripped_birch_wood[axis=x]"),
        (Rules::Bedrock, "red_flower[flower_type=houstonia]", "azure_bluet"),
    ];
    for (edition, old, new) in table {
        assert_eq!(crossed(edition, old, None).state.to_string(), new);
    }
}

#[test]
fn what_cannot_cross_is_named() {
    let property = |text: &str| Untranslated::Property(text.to_owned());
    #[rustfmt::skip]
    let table = [
        (Rules::Bedrock, "hard_red_stained_glass", "red_stained_glass", Untranslated::Block),
        (Rules::Bedrock, "frame[facing_direction=2]", "air", Untranslated::Block),
        (Rules::Bedrock, "cake[bite_counter=1,waterlogged=true]", "cake[bites=1]", property("waterlogged=true")),
        (Rules::Java, "cake[bites=9]", "cake[bite_counter=0]", property("bites=9")),
        (Rules::Java, "gears:clutch", "gears:clutch", Untranslated::Name),
        (Rules::Java, "maple_slab[type=double]", "maple_double_slab[minecraft:vertical_half=bottom]",
         Untranslated::Name),
    ];
    for (edition, state, written, loss) in table {
        let encoded = crossed(edition, state, None);
        assert_eq!(encoded.state.to_string(), written);
        assert_eq!(encoded.untranslated, [loss]);
    }

    let patterns = Nbt::List(vec![[("pattern", "minecraft:globe".into())].into()]);
    let banner = crossed(
        Rules::Java,
        "red_banner",
        Some(Compound::from([("patterns", patterns)])),
    );
    assert_eq!(
        banner.untranslated,
        [Untranslated::Field("patterns".to_owned())]
    );
}

#[test]
fn every_name_in_the_tables_is_known_and_can_be_read_back() {
    for (from, to) in [(Rules::Java, Rules::Bedrock), (Rules::Bedrock, Rules::Java)] {
        for name in BLOCKS.names(to).filter(|name| *name != "structure_void") {
            let concerns = origin(from, name, None).meaning().unwrap().concerns;
            assert!(
                concerns.iter().all(|it| it.kind != WarningKind::Unknown),
                "{name}"
            );

            let there = crossed(from, name, None);
            let back = crossed(to, &there.state.to_string(), there.data);
            let is_frame = name.ends_with("frame");
            assert!(back.untranslated.is_empty() || is_frame, "{name}: {back:?}");
        }
    }
}

#[test]
fn a_sign_keeps_its_words_colour_and_glow() {
    let lines = [
        r#"{"text":"carry ","extra":[{"text":"in","bold":true}]}"#,
        r#""""#,
        r#""\"B\"""#,
        r#""""#,
    ];
    let front = Nbt::from([
        ("messages", Nbt::List(lines.map(Nbt::from).into())),
        ("color", "lime".into()),
        ("has_glowing_text", Nbt::Byte(1)),
    ]);
    let data = Compound::from([("id", "minecraft:sign".into()), ("front_text", front)]);
    let there = crossed(Rules::Java, "oak_sign", Some(data));
    let data = there.data.unwrap();
    assert_eq!(data.get("id"), Some("Sign"));
    let front: &Compound = data.get("FrontText").unwrap();
    assert_eq!(front.get("Text"), Some("carry in\n\n\"B\""));

    let back = crossed(Rules::Bedrock, "standing_sign", Some(data));
    assert_eq!([there.untranslated, back.untranslated], [[], []]);
    let lines = [r#""carry in""#, lines[1], lines[2], lines[3]];
    let wanted = Nbt::from([
        ("messages", Nbt::List(lines.map(Nbt::from).into())),
        ("color", "lime".into()),
        ("has_glowing_text", Nbt::Byte(1)),
    ]);
    assert_eq!(back.data.unwrap().field("front_text"), Some(&wanted));
}

fn first_item(data: &Compound) -> &Compound {
    data.get::<&[Nbt]>("Items").unwrap()[0].get().unwrap()
}

#[test]
fn items_take_the_other_editions_names() {
    for (java, bedrock, damage) in [
        ("note_block", "noteblock", 0),
        ("red_bed", "bed", 14),
        ("bone", "bone", 0),
    ] {
        let item = Nbt::from([
            ("id", Nbt::Text(format!("minecraft:{java}"))),
            ("count", Nbt::Int(1)),
        ]);
        let data = Compound::from([("Items", Nbt::List(vec![item]))]);
        let there = crossed(Rules::Java, "barrel", Some(data)).data.unwrap();
        let item = first_item(&there);
        assert_eq!(
            (stacks::item_name(item), item.get("Damage")),
            (bedrock, Some(damage))
        );

        let back = crossed(Rules::Bedrock, "barrel", Some(there)).data.unwrap();
        assert_eq!(stacks::item_name(first_item(&back)), java);
    }
}
