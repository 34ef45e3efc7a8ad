mod shapes;

use crate::block::{
    Block, BlockCell, Facing, Firmness, PushReaction, Row, Rules, Storage, Substance,
    named_state::NamedState,
};

/// The cell that a state in Java's notation stands for.
fn cell(state: &str) -> BlockCell {
    let java: NamedState = state.parse().unwrap();
    BlockCell::from_java(&java).unwrap().unwrap_or_else(|| {
        let row = Row::of(&java).unwrap();
        let holds_items = !row.traits(&java).form.suits(Block::Inert(row.body));
        BlockCell::building(row, &java, holds_items.then_some(0))
    })
}

#[test]
fn conductors() {
    let conductors = "stone slime_block soul_sand dropper crafter barrel jukebox target melon \
        note_block oak_slab[type=double]";
    let others = "redstone_block observer piston hopper honey_block oak_leaves glass composter \
        oak_slab sea_lantern tnt chest waxed_copper_bulb";
    for (names, conducts) in [(conductors, true), (others, false)] {
        for name in names.split_whitespace() {
            assert_eq!(cell(name).block.is_conductor(), conducts, "{name}");
        }
    }
}

#[test]
fn pistons_differ_by_edition() {
    use PushReaction::{Breaks, Moves, PushOnly, Stays};
    for (names, java, bedrock) in [
        ("stone composter rail oak_trapdoor piston", Moves, Moves),
        ("chest barrel hopper dropper anvil", Stays, Moves),
        ("oak_sign red_banner campfire", Stays, Breaks),
        ("obsidian lodestone piston[extended=true]", Stays, Stays),
        (
            "melon moss_block red_shulker_box comparator",
            Breaks,
            Breaks,
        ),
        ("red_glazed_terracotta", PushOnly, PushOnly),
    ] {
        for name in names.split(' ') {
            let found = [Rules::Java, Rules::Bedrock].map(|it| cell(name).push_reaction(it));
            assert_eq!(found, [java, bedrock], "{name}");
        }
    }
}

#[test]
fn firm_faces_follow_the_state() {
    // Down, up, north, south, west, east: Full, Centre or Rim.
    for (state, wanted) in [
        ("soul_sand", "FFFFFF"),
        ("honey_block", "C-----"),
        ("oak_leaves", "------"),
        ("hopper", "CR----"),
        ("hopper[facing=east]", "-R----"),
        ("composter", "FRFFFF"),
        ("oak_fence", "CC----"),
        ("oak_slab", "F-----"),
        ("oak_slab[type=top]", "-F----"),
        ("oak_stairs[facing=east,half=top]", "-F---F"),
        ("oak_stairs[facing=east,shape=inner_left]", "F-F--F"),
        ("oak_stairs[facing=east,shape=outer_left]", "F-----"),
        ("oak_trapdoor[half=top]", "-F----"),
        ("oak_trapdoor[facing=east,open=true]", "----F-"),
        ("oak_door[facing=east]", "----F-"),
        ("oak_door[facing=east,hinge=right,open=true]", "---F--"),
        ("piston[facing=east]", "FFFFFF"),
        ("piston[facing=east,extended=true]", "CC--F-"),
        ("piston[facing=up,extended=true]", "F-----"),
        ("piston_head[facing=up]", "CF----"),
        ("iron_chain", "CC----"),
        ("iron_chain[axis=x]", "------"),
    ] {
        let marks = [
            (Firmness::Full, 'F'),
            (Firmness::Centre, 'C'),
            (Firmness::Rim, 'R'),
        ];
        let mark = |face| marks.iter().find(|it| cell(state).holds(face, it.0));
        let found = Facing::ALL.map(|face| mark(face).map_or('-', |it| it.1));
        assert_eq!(String::from_iter(found), wanted, "{state}");
    }
}

#[test]
fn each_block_needs_its_own_sort_of_support() {
    use Facing::{Down, Up, West};
    for (state, side, enough, too_little) in [
        ("redstone_wire", Down, "hopper", "composter"),
        ("repeater", Down, "composter", "oak_fence"),
        ("powered_rail", Down, "hopper", "honey_block"),
        ("redstone_torch", Down, "oak_fence", "hopper"),
        (
            "redstone_wall_torch[facing=east]",
            West,
            "glass",
            "oak_fence",
        ),
        ("lever[face=ceiling]", Up, "oak_slab", "oak_leaves"),
        ("stone_pressure_plate", Down, "oak_fence", "oak_slab"),
        ("oak_door", Down, "glass", "hopper"),
        ("ladder[facing=east]", West, "stone", "chest"),
        ("oak_wall_sign[facing=east]", West, "chest", "lever"),
        ("red_carpet", Down, "water", "air"),
        ("poppy", Down, "dirt", "water"),
    ] {
        let block = cell(state);
        assert_eq!(block.needs_support(Rules::Java), Some(side), "{state}");
        let held = [enough, too_little].map(|it| block.is_held_by(cell(it), Rules::Java));
        assert_eq!(held, [true, false], "{state}");
    }
    let (dust, piston) = (cell("redstone_wire"), cell("piston[extended=true]"));
    assert!(dust.is_held_by(piston, Rules::Bedrock) && !dust.is_held_by(piston, Rules::Java));
}

#[test]
fn traits_go_when_the_block_is_changed() {
    for (state, block) in [
        ("sand", Block::GLASS),
        ("iron_door", Block::Lamp),
        ("oak_fence", Block::SOLID),
        ("barrel", Block::SOLID),
        ("melon", Block::Target),
    ] {
        let changed = BlockCell {
            block,
            ..cell(state)
        };
        assert_eq!(changed.within_range(), block.into(), "{state}");
        assert_eq!(cell(state).within_range(), cell(state), "{state}");
    }
}

#[test]
fn only_a_named_container_holds_items() {
    let (level, body) = (3, Substance::Solid);
    let bare = BlockCell::from(Block::Container { level, body });
    assert_eq!(bare.storage(), None);
    assert_eq!(bare.push_reaction(Rules::Java), PushReaction::Stays);
    assert_eq!(cell("barrel").storage(), Some(Storage::Barrel));
}
