use super::cell;
use crate::block::{
    BlockCell, DyeColor,
    Facing::{self, Down, East, North, South, Up, West},
    Fluid,
};

/// The state after a shape update from each of `sides`, with these neighbours and air elsewhere.
fn updated(state: &str, sides: &[Facing], neighbors: &[(Facing, &str)]) -> String {
    let neighbor = |side| {
        let found = neighbors.iter().find(|it| it.0 == side);
        found.map_or_else(BlockCell::default, |it| cell(it.1))
    };
    let reshaped = sides
        .iter()
        .fold(cell(state), |it, &side| it.reshaped(side, neighbor));
    assert!(reshaped.can_reshape());
    reshaped.to_java(state.parse().ok()).to_string()
}

fn settled(state: &str, neighbors: &[(Facing, &str)]) -> String {
    updated(state, &Facing::ALL, neighbors)
}

#[test]
fn what_fences_panes_and_walls_join() {
    for (other, wanted) in [
        ("stone", [true; 3]),
        ("oak_trapdoor[facing=east,open=true]", [true; 3]),
        ("oak_stairs[facing=west]", [true; 3]),
        ("birch_fence", [true, false, false]),
        ("oak_fence_gate[facing=north]", [true, false, true]),
        ("glass_pane", [false, true, true]),
        ("brick_wall", [false, true, true]),
        ("nether_brick_fence", [false; 3]),
        ("oak_fence_gate[facing=east]", [false; 3]),
        ("oak_trapdoor[facing=east]", [false; 3]),
        ("pumpkin", [false; 3]),
        ("shulker_box", [false; 3]),
        ("oak_leaves", [false; 3]),
    ] {
        let joins = |it| settled(it, &[(East, other)]).contains("east=");
        let found = ["oak_fence", "iron_bars", "tuff_wall"].map(joins);
        assert_eq!(found, wanted, "{other}");
    }
}

#[test]
fn an_update_changes_only_its_own_side() {
    let found = updated(
        "oak_fence[north=true]",
        &[East],
        &[(East, "stone"), (West, "stone")],
    );
    assert_eq!(found, "oak_fence[east=true,north=true]");
}

#[test]
fn a_wall_takes_its_post_and_height_from_above() {
    for (above, wanted) in [
        ("air", "east=low,up=false,west=low"),
        ("stone", "east=tall,up=false,west=tall"),
        ("torch", "east=low,west=low"),
        ("redstone_torch", "east=low,west=low"),
        ("oak_fence[east=true]", "east=tall,west=low"),
        (
            "oak_fence_gate[facing=north]",
            "east=tall,up=false,west=tall",
        ),
        ("oak_fence_gate[open=true]", "east=low,up=false,west=low"),
        // These two are how a signal runs down a tower of walls.
        (
            "tuff_wall[east=low,west=low,up=false]",
            "east=tall,up=false,west=tall",
        ),
        (
            "tuff_wall[east=low,west=low,up=true]",
            "east=tall,west=tall",
        ),
    ] {
        let neighbors = [(East, "stone"), (West, "stone"), (Up, above)];
        let wanted = format!("tuff_wall[{wanted}]");
        assert_eq!(settled("tuff_wall", &neighbors), wanted, "{above}");
    }
    let corner = [(East, "stone"), (South, "stone"), (Up, "stone")];
    let wanted = "tuff_wall[east=tall,south=tall,up=true]";
    assert_eq!(settled("tuff_wall[up=false]", &corner), wanted);
    assert_eq!(
        updated("tuff_wall[up=false]", &[Down], &[]),
        "tuff_wall[up=false]"
    );
}

#[test]
fn a_gate_sinks_beside_a_wall() {
    let sinks = |side| settled("oak_fence_gate", &[(side, "tuff_wall")]).contains("in_wall=true");
    assert_eq!([East, West, North].map(sinks), [true, true, false]);
    assert!(settled("oak_fence_gate[in_wall=true]", &[]).contains("in_wall=false"));
}

#[test]
fn stairs_turn_corners() {
    let [north, east, west] =
        ["north", "east", "west"].map(|it| format!("oak_stairs[facing={it}]"));
    let cases: [(&[(Facing, &str)], _); 6] = [
        (&[(North, &west)], "outer_left"),
        (&[(North, &east)], "outer_right"),
        (&[(South, &west)], "inner_left"),
        (&[(South, &east)], "inner_right"),
        (&[(North, &west), (East, &north)], "straight"),
        (&[(North, "oak_stairs[facing=west,half=top]")], "straight"),
    ];
    for (neighbors, shape) in cases {
        let found = settled("oak_stairs[shape=inner_left]", neighbors);
        assert_eq!(found, format!("oak_stairs[shape={shape}]"), "{neighbors:?}");
    }
}

#[test]
fn a_note_block_listens_above_and_below() {
    for (above, below, sound) in [
        ("air", "red_wool", "guitar"),
        ("stone", "observer", "basedrum"),
        ("air", "redstone_block", "harp"),
        ("air", "waxed_exposed_copper", "trumpet_exposed"),
        ("zombie_head", "glass", "zombie"),
        ("air", "zombie_head", "harp"),
    ] {
        let found = settled("note_block[instrument=bit]", &[(Up, above), (Down, below)]);
        assert!(found.contains(&format!("instrument={sound},")), "{found}");
    }
    assert!(updated("note_block[instrument=bit]", &[East], &[]).contains("=bit"));
}

#[test]
fn a_chest_keeps_to_its_other_half() {
    for (own, other, wanted) in [
        ("left", "chest[type=right]", "left"),
        ("left", "air", "single"),
        ("left", "trapped_chest[type=right]", "single"),
        ("single", "chest[type=right]", "left"),
        ("single", "chest[type=left]", "single"),
        ("single", "chest", "single"),
    ] {
        let found = settled(&format!("chest[type={own}]"), &[(East, other)]);
        assert_eq!(found, format!("chest[type={wanted}]"), "{own}, {other}");
    }
}

#[test]
fn what_the_simulator_makes_needs_no_tag() {
    let red_box = BlockCell::shulker_box(Some(DyeColor::Red), East);
    for (made, state) in [
        (BlockCell::from_fluid(Fluid::Water), "water[level=0]"),
        (BlockCell::from_fluid(Fluid::Lava), "lava[level=0]"),
        (BlockCell::from_fluid(Fluid::PowderSnow), "powder_snow"),
        (BlockCell::shulker_box(None, Up), "shulker_box[facing=up]"),
        (red_box, "red_shulker_box[facing=east]"),
    ] {
        assert_eq!(made.to_java(None).to_string(), state);
        assert_eq!(made, cell(state));
    }
    let moving = BlockCell::moving(West, true).within_range().to_java(None);
    assert_eq!(moving.to_string(), "moving_piston[facing=west,type=sticky]");
}

#[test]
fn a_change_back_to_the_default_is_written() {
    let state = "oak_trapdoor[waterlogged=true]";
    let drained = cell(state).with_waterlogged(false).unwrap().within_range();
    assert!(!drained.to_java(state.parse().ok()).is("waterlogged"));
    assert_eq!(cell("stone").with_waterlogged(true), None);
}
