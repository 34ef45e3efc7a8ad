use super::*;
use crate::{ButtonKind, ComparatorMode, Facing, Half};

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
            let data = Compound::from_iter([("Items", Nbt::List(vec![stack.into(); slots]))]);
            let meaning = origin(edition, container, Some(data)).meaning().unwrap();
            assert!(
                matches!(meaning.cell.block, Block::Container { level, .. } if level == wanted),
                "{slots} x {count} {item} in a {container}: {meaning:?}"
            );
        }
    }
}

#[test]
fn a_sign_is_written_back_as_it_came() {
    let text = Compound::from_iter([("id", "Sign".into()), ("Text", "carry → in".into())]);
    let sign = origin(
        Rules::Bedrock,
        "wall_sign[facing_direction=3,future=7]",
        Some(text.clone()),
    );
    let spelling = spell(sign.meaning().unwrap().cell, Some(&sign), Rules::Bedrock);
    assert_eq!((spelling.state, spelling.data), (sign.state, Some(text)));
}

#[test]
fn an_impossible_value_is_named() {
    let error = origin(Rules::Bedrock, "unpowered_repeater[direction=9]", None).meaning();
    let message = error.unwrap_err().to_string();
    assert_eq!(
        message,
        "`facing` of `repeater` should be one of north, east, south, west, not `9`"
    );
}
