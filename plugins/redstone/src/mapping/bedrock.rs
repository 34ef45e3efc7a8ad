//! Bedrock's block states, old and new, to and from Java's notation.

use super::{heading_of, is_among, look_up};
use crate::{
    Block, BlockCell, Facing,
    format::PAIR_OFFSET,
    named::{NamedState, Property},
    nbt::{Compound, Nbt},
};

/// Java's name, then Bedrock's. Where a Java name comes twice, the first is written.
const RENAMED: &[(&str, &str)] = &[
    ("oak_button", "wooden_button"),
    ("oak_pressure_plate", "wooden_pressure_plate"),
    ("oak_door", "wooden_door"),
    ("oak_trapdoor", "trapdoor"),
    ("oak_fence_gate", "fence_gate"),
    ("oak_sign", "standing_sign"),
    ("oak_wall_sign", "wall_sign"),
    ("note_block", "noteblock"),
    ("slime_block", "slime"),
    ("moving_piston", "moving_block"),
    ("item_frame", "frame"),
    ("glow_item_frame", "glow_frame"),
    ("powered_rail", "golden_rail"),
    ("tripwire", "trip_wire"),
    ("daylight_detector", "daylight_detector"),
    ("daylight_detector", "daylight_detector_inverted"),
    ("water", "water"),
    ("water", "flowing_water"),
    ("lava", "lava"),
    ("lava", "flowing_lava"),
    ("water_cauldron", "cauldron"),
    ("shulker_box", "undyed_shulker_box"),
    ("spawner", "mob_spawner"),
    ("cobweb", "web"),
    ("stone_slab", "normal_stone_slab"),
    ("terracotta", "hardened_clay"),
    ("light_gray_glazed_terracotta", "silver_glazed_terracotta"),
    ("bricks", "brick_block"),
    ("stone_bricks", "stone_bricks"),
    ("stone_bricks", "stonebrick"),
    ("nether_bricks", "nether_brick"),
    ("red_nether_bricks", "red_nether_brick"),
    ("magma_block", "magma"),
    ("snow_block", "snow"),
    ("snow", "snow_layer"),
    ("grass_block", "grass_block"),
    ("grass_block", "grass"),
    ("dirt_path", "grass_path"),
    ("jack_o_lantern", "lit_pumpkin"),
    ("waxed_copper_block", "waxed_copper"),
    ("stonecutter", "stonecutter_block"),
];

/// Blocks that Bedrock names differently while a flag is set: Java's name, the flag, and the names
/// with it clear and set.
const TWO_NAMES: &[(&str, &str, [&str; 2])] = &[
    (
        "redstone_lamp",
        "lit",
        ["redstone_lamp", "lit_redstone_lamp"],
    ),
    (
        "redstone_torch",
        "lit",
        ["unlit_redstone_torch", "redstone_torch"],
    ),
    (
        "repeater",
        "powered",
        ["unpowered_repeater", "powered_repeater"],
    ),
    (
        "comparator",
        "powered",
        ["unpowered_comparator", "powered_comparator"],
    ),
    ("furnace", "lit", ["furnace", "lit_furnace"]),
    (
        "blast_furnace",
        "lit",
        ["blast_furnace", "lit_blast_furnace"],
    ),
    ("smoker", "lit", ["smoker", "lit_smoker"]),
];
const HEADS: [&str; 2] = ["piston_arm_collision", "sticky_piston_arm_collision"];

/// One property in both editions: Java's key, Bedrock's key, and how the values correspond.
#[derive(Clone, Copy)]
struct Link(&'static str, &'static str, Values);

#[derive(Clone, Copy)]
enum Values {
    Same,
    /// Bedrock has an index into these.
    Numbered(&'static [&'static str]),
    /// Bedrock has a flag that picks the second of these.
    Flagged([&'static str; 2]),
    /// Java's word, then Bedrock's.
    Reworded(&'static [(&'static str, &'static str)]),
}

use Values::{Flagged, Numbered, Reworded, Same};

const SIX_WAYS: [&str; 6] = ["down", "up", "north", "south", "west", "east"];
const CARDINAL_KEY: &str = "minecraft:cardinal_direction";
const CARDINAL: Link = Link("facing", CARDINAL_KEY, Same);
const FOUR_WAY: Link = Link(
    "facing",
    "direction",
    Numbered(&["south", "west", "north", "east"]),
);
const SIX_WAY: Link = Link("facing", "facing_direction", Numbered(&SIX_WAYS));
const EAST_FIRST: Values = Numbered(&["east", "west", "south", "north"]);
const OPEN: Link = Link("open", "open_bit", Same);
const POWERED: Link = Link("powered", "powered_bit", Same);
const UPSIDE_DOWN: Link = Link("half", "upside_down_bit", Flagged(["bottom", "top"]));
const SIGNAL: Link = Link("power", "redstone_signal", Same);

/// The properties that are translated, by Java name. Where a Java key comes twice, the first link
/// is written and the second is an older spelling.
#[rustfmt::skip]
const LINKS: &[(&str, &[Link])] = &[
    ("redstone_wire *_pressure_plate", &[SIGNAL]),
    ("tickwork:*", &[Link("power", "power", Same)]),
    ("repeater", &[
        CARDINAL, FOUR_WAY,
        Link("delay", "repeater_delay", Numbered(&["1", "2", "3", "4"])),
    ]),
    ("comparator", &[
        CARDINAL, FOUR_WAY,
        Link("mode", "output_subtract_bit", Flagged(["compare", "subtract"])),
        Link("powered", "output_lit_bit", Same),
    ]),
    ("observer", &[Link("facing", "minecraft:facing_direction", Same), SIX_WAY, POWERED]),
    ("piston sticky_piston piston_head", &[
        Link("facing", "facing_direction", Numbered(&["down", "up", "south", "north", "east", "west"])),
    ]),
    // Bedrock names the side of the support, and Java the side away from it.
    ("redstone_torch", &[
        Link("facing", "torch_facing_direction", Reworded(&[
            ("up", "top"), ("up", "unknown"),
            ("east", "west"), ("west", "east"), ("south", "north"), ("north", "south"),
        ])),
    ]),
    ("lever", &[
        Link("facing", "lever_direction", Same), SIX_WAY,
        Link("powered", "open_bit", Same),
    ]),
    ("*_button", &[SIX_WAY, Link("powered", "button_pressed_bit", Same)]),
    ("*copper_bulb", &[Link("lit", "lit", Same), POWERED]),
    ("*_trapdoor", &[Link("facing", "direction", EAST_FIRST), OPEN, UPSIDE_DOWN]),
    ("*_door", &[
        Link("facing", CARDINAL_KEY, Reworded(&[
            ("east", "south"), ("south", "west"), ("west", "north"), ("north", "east"),
        ])),
        Link("facing", "direction", Numbered(&["east", "south", "west", "north"])),
        Link("half", "upper_block_bit", Flagged(["lower", "upper"])),
        Link("hinge", "door_hinge_bit", Flagged(["left", "right"])),
        OPEN,
    ]),
    ("*_fence_gate", &[CARDINAL, FOUR_WAY, OPEN, Link("in_wall", "in_wall_bit", Same)]),
    ("*_slab", &[
        Link("type", "minecraft:vertical_half", Same),
        Link("type", "top_slot_bit", Flagged(["bottom", "top"])),
    ]),
    ("*_stairs", &[Link("facing", "weirdo_direction", EAST_FIRST), UPSIDE_DOWN]),
    ("*chest *furnace smoker lectern", &[CARDINAL, SIX_WAY]),
    ("barrel", &[SIX_WAY, OPEN]),
    ("hopper dispenser dropper *_wall_sign ladder *command_block *_glazed_terracotta", &[SIX_WAY]),
    ("*_sign", &[Link("rotation", "ground_sign_direction", Same)]),
    ("*_log *_wood *_pillar", &[Link("axis", "pillar_axis", Same)]),
    ("cake", &[Link("bites", "bite_counter", Same)]),
    ("composter", &[Link("level", "composter_fill_level", Same)]),
    ("water_cauldron", &[Link("level", "fill_level", Numbered(&["0", "1", "1", "2", "2", "3", "3"]))]),
    ("beehive bee_nest", &[FOUR_WAY, Link("honey_level", "honey_level", Same)]),
    ("respawn_anchor", &[Link("charges", "respawn_anchor_charge", Same)]),
    ("end_portal_frame", &[CARDINAL, FOUR_WAY, Link("eye", "end_portal_eye_bit", Same)]),
];

/// Java's `face` and `facing` for each way of mounting that Bedrock has one word for.
const MOUNTS: &[(&str, &str, &str)] = &[
    ("floor", "north", "up_north_south"),
    ("floor", "south", "up_north_south"),
    ("floor", "east", "up_east_west"),
    ("floor", "west", "up_east_west"),
    ("ceiling", "north", "down_north_south"),
    ("ceiling", "south", "down_north_south"),
    ("ceiling", "east", "down_east_west"),
    ("ceiling", "west", "down_east_west"),
    ("floor", "north", "up"),
    ("ceiling", "north", "down"),
];

impl Values {
    /// A value that has no translation is passed on, to be refused if it matters.
    fn to_java(self, value: &Property) -> Property {
        let word = match (self, value) {
            (Numbered(words), &Property::Number(index)) => usize::try_from(index)
                .ok()
                .and_then(|i| words.get(i).copied()),
            (Flagged(words), &Property::Flag(flag)) => Some(words[usize::from(flag)]),
            (Reworded(pairs), Property::Word(word)) => {
                pairs.iter().find(|pair| pair.1 == word).map(|pair| pair.0)
            }
            _ => None,
        };
        word.map_or_else(|| value.clone(), Property::from_java)
    }

    fn to_bedrock(self, value: &Property) -> Option<Property> {
        let text = value.to_string();
        Some(match self {
            Same => value.clone(),
            Numbered(words) => (words.iter().rposition(|word| *word == text)? as i32).into(),
            Flagged([_, set]) => (set == text).into(),
            Reworded(pairs) => pairs.iter().find(|pair| pair.0 == text)?.1.into(),
        })
    }
}

/// Properties that have no link are left out: the other edition would refuse them.
pub(super) fn to_java(bedrock: &NamedState, data: &Compound) -> NamedState {
    let mut java = java_name(bedrock);
    let is_double = java.word("type") == Some("double");
    for link in look_up(java.name(), LINKS).unwrap_or_default().iter().rev() {
        if let Some(value) = bedrock.get(link.1).filter(|_| !is_double) {
            java = java.with(link.0, link.2.to_java(value));
        }
    }
    if bedrock.is("waterlogged") {
        java = java.with("waterlogged", true);
    }

    let facing = java.word("facing");
    match java.name() {
        "redstone_torch" if facing.is_none_or(|word| word == "up") => java.without("facing"),
        "redstone_torch" => java.renamed("redstone_wall_torch"),
        "note_block" => java.with("note", data.get::<i32>("note").unwrap_or(0)),
        name if is_among(name, "lever *_button") => {
            match MOUNTS.iter().find(|mount| Some(mount.2) == facing) {
                Some(&(face, facing, _)) => java.with("face", face).with("facing", facing),
                None => java.with("face", "wall"),
            }
        }
        name if name.ends_with("_pressure_plate") && !name.contains("weighted") => {
            let is_down = java.number("power").is_some_and(|power| power > 0);
            java.without("power").with("powered", is_down)
        }
        name if name.ends_with("chest") => match chest_type(&java, data) {
            Some(half) => java.with("type", half),
            None => java,
        },
        _ => java,
    }
}

/// The Java name, with the properties that Bedrock keeps in its name.
fn java_name(bedrock: &NamedState) -> NamedState {
    let name = flattened_name(bedrock);
    for &(java, flag, names) in TWO_NAMES {
        if names.contains(&name.as_str()) {
            return NamedState::new(java).with(flag, name == names[1]);
        }
    }
    if HEADS.contains(&name.as_str()) {
        let kind = if name == HEADS[1] { "sticky" } else { "normal" };
        return NamedState::new("piston_head").with("type", kind);
    }
    let single = match name.ends_with("_slab") {
        true => name.replace("double_", ""),
        false => name.replace("_standing_sign", "_sign"),
    };
    let renamed = RENAMED.iter().find(|pair| pair.1 == single);
    let java = NamedState::new(renamed.map_or(&single, |pair| pair.0));
    match name.ends_with("_slab") && name != single {
        true => java.with("type", "double"),
        false => java,
    }
}

/// Today's name for a block that was saved in camel case, or with its material as a property.
fn flattened_name(bedrock: &NamedState) -> String {
    let mut name = String::new();
    for letter in bedrock.name().chars() {
        name.extend(letter.is_ascii_uppercase().then_some('_'));
        name.push(letter.to_ascii_lowercase());
    }
    let word_for = |patterns| {
        let mut keys = bedrock.properties().map(|(key, _)| key);
        bedrock.word(keys.find(|key| is_among(key, patterns))?)
    };
    if let Some(colour) = bedrock.word("color") {
        let name = name.replace("stained_hardened_clay", "terracotta");
        format!("{}_{name}", colour.replace("silver", "light_gray"))
    } else if let Some(wood) = word_for("wood_type *_log_type *_leaf_type") {
        let name = name.replace("wooden_", "");
        format!("{wood}_{}", name.trim_end_matches('2'))
    } else if let Some(stone) = word_for("stone_slab_type*") {
        let double = if name.contains("double") {
            "double_"
        } else {
            ""
        };
        format!("{stone}_{double}slab")
    } else if let Some(stone) = bedrock.word("stone_type") {
        (stone.strip_suffix("_smooth")).map_or(stone.to_owned(), |it| format!("polished_{it}"))
    } else {
        name
    }
}

fn chest_type(java: &NamedState, data: &Compound) -> Option<&'static str> {
    let left = Facing::from(heading_of(java)?.clockwise()).offset();
    let pair = [data.get::<i32>(PAIR_OFFSET[0])?, data.get(PAIR_OFFSET[1])?];
    let halves = [(left, "left"), (-left, "right")];
    let half = halves.iter().find(|(side, _)| pair == [side.x, side.z]);
    half.map(|half| half.1)
}

pub(super) fn from_java(java: &NamedState) -> NamedState {
    let java = with_bedrock_values(java.clone());
    let mut bedrock = NamedState::new(&bedrock_name(&java));
    let links = look_up(java.name(), LINKS).unwrap_or_default();
    for (index, link) in links.iter().enumerate() {
        let is_older = links[..index].iter().any(|newer| newer.0 == link.0);
        let value = java.get(link.0).filter(|_| !is_older);
        if let Some(value) = value.and_then(|value| link.2.to_bedrock(value)) {
            bedrock = bedrock.with(link.1, value);
        }
    }
    if java.word("type") == Some("double") {
        bedrock = bedrock.with("minecraft:vertical_half", "bottom");
    }
    if java.is("waterlogged") {
        bedrock = bedrock.with("waterlogged", true);
    }
    bedrock
}

/// Folds what Java spreads over several names or properties into the one that has a link.
fn with_bedrock_values(java: NamedState) -> NamedState {
    let mount = (java.word("face"), java.word("facing"));
    match java.name() {
        "redstone_torch" => java.with("facing", "up"),
        "redstone_wall_torch" => java.renamed("redstone_torch"),
        "lever" => match MOUNTS.iter().find(|m| (Some(m.0), Some(m.1)) == mount) {
            Some(&(_, _, word)) => java.with("facing", word),
            None => java,
        },
        name if name.ends_with("_button") => match mount.0 {
            Some("floor") => java.with("facing", "up"),
            Some("ceiling") => java.with("facing", "down"),
            _ => java,
        },
        name if name.ends_with("_pressure_plate") && !name.contains("weighted") => {
            let power = if java.is("powered") { 15 } else { 0 };
            java.with("power", power)
        }
        _ => java,
    }
}

fn bedrock_name(java: &NamedState) -> String {
    let name = java.name();
    if let Some((_, flag, names)) = TWO_NAMES.iter().find(|row| row.0 == name) {
        return names[usize::from(java.is(flag))].to_owned();
    }
    let name = (RENAMED.iter().find(|pair| pair.0 == name)).map_or(name, |pair| pair.1);
    match (name, java.word("type")) {
        ("piston_head", kind) => HEADS[usize::from(kind == Some("sticky"))].to_owned(),
        (_, Some("double")) if name.ends_with("cut_copper_slab") => {
            name.replace("cut_copper", "double_cut_copper")
        }
        (_, Some("double")) => name.replace("_slab", "_double_slab"),
        _ if is_among(name, "*_sign") && !is_among(name, "*wall_* *hanging_* standing_*") => {
            name.replace("_sign", "_standing_sign")
        }
        _ => name.to_owned(),
    }
}

/// The block entity in which Bedrock keeps the rest of a component's state.
pub(super) fn component_data(cell: BlockCell) -> Option<Compound> {
    match cell.block {
        Block::NoteBlock { pitch } => Some(Compound::from_iter([
            ("id", "Music".into()),
            ("note", Nbt::Byte(pitch.min(24) as i8)),
        ])),
        Block::Piston { sticky, .. } => {
            let extended = cell.state.active;
            let (state, progress) = if extended { (2, 1.0) } else { (0, 0.0) };
            Some(Compound::from_iter([
                ("id", "PistonArm".into()),
                ("State", Nbt::Byte(state)),
                ("NewState", Nbt::Byte(state)),
                ("Progress", Nbt::Float(progress)),
                ("LastProgress", Nbt::Float(progress)),
                ("Sticky", Nbt::Byte(sticky.into())),
                ("isMovable", Nbt::Byte((!extended).into())),
                ("AttachedBlocks", Nbt::List(Vec::new())),
                ("BreakBlocks", Nbt::List(Vec::new())),
            ]))
        }
        _ => None,
    }
}
