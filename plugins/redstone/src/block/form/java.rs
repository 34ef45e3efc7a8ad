//! Forms in Java's notation.

use super::{
    Corner, DYES, DyeColor, Family, Fluid, Form, Hand, MAX_LEAF_DISTANCE, Sides, Stairs, Wall,
};
use crate::block::{
    Block, Facing, Half, Heading,
    instrument::INSTRUMENTS,
    java::{FACINGS, HEAD_TYPES, HEADINGS, JavaState, Words, value_of, with_facing, word_for},
    named_state::NamedState,
    storage::Storage,
};

const HALVES: Words<Half> = &[("bottom", Half::Lower), ("top", Half::Upper)];
const HINGES: Words<Hand> = &[("left", Hand::Left), ("right", Hand::Right)];
const CHEST_TYPES: Words<Option<Hand>> = &[
    ("single", None),
    ("left", Some(Hand::Left)),
    ("right", Some(Hand::Right)),
];
const CORNERS: Words<Corner> = &[
    ("straight", Corner::Straight),
    ("inner_left", Corner::InnerLeft),
    ("inner_right", Corner::InnerRight),
    ("outer_left", Corner::OuterLeft),
    ("outer_right", Corner::OuterRight),
];
const FLUIDS: Words<Fluid> = &[
    ("water", Fluid::Water),
    ("lava", Fluid::Lava),
    ("powder_snow", Fluid::PowderSnow),
];

/// A file is not refused for a building block's look, so what cannot be read has its default.
fn choice<T: Copy>(java: &NamedState, key: &'static str, words: Words<T>) -> T {
    JavaState(java).choice(key, words).unwrap_or(words[0].1)
}

fn update_word<T: PartialEq>(java: &mut NamedState, key: &str, value: T, words: Words<T>) {
    java.update(key, word_for(value, words), words[0].0);
}

impl Form {
    pub(in crate::block) fn read(family: Family, java: &NamedState) -> Self {
        let key = |side: Heading| word_for(side, HEADINGS);
        // Until 1.16 the sides of a wall were flags too.
        let sides = Sides::where_true(|side| {
            java.is(key(side)) || matches!(java.word(key(side)), Some("low" | "tall"))
        });
        let facing = choice(java, "facing", HEADINGS);
        let is_source = java.number("level").unwrap_or(0) == 0;
        match family {
            Family::Fence | Family::WoodFence => Self::Fence {
                sides,
                is_wood: family == Family::WoodFence,
            },
            Family::Pane => Self::Pane { sides },
            Family::Wall => Self::Wall(Wall {
                sides,
                tall: Sides::where_true(|side| java.word(key(side)) == Some("tall")),
                has_post: java.number("up") != Some(0),
            }),
            Family::Stairs => Self::Stairs(Stairs {
                facing,
                half: choice(java, "half", HALVES),
                corner: choice(java, "shape", CORNERS),
            }),
            Family::Leaves => {
                let distance = java.number("distance").and_then(|it| it.try_into().ok());
                let distance = distance.unwrap_or(MAX_LEAF_DISTANCE);
                Self::Leaves { distance }
            }
            Family::Water if is_source => Self::Fluid(Fluid::Water),
            Family::Lava if is_source => Self::Fluid(Fluid::Lava),
            Family::PowderSnow => Self::Fluid(Fluid::PowderSnow),
            Family::Chest => Self::Chest {
                facing,
                half: choice(java, "type", CHEST_TYPES),
            },
            Family::ShulkerBox => Self::ShulkerBox {
                color: DyeColor::of_shulker_box(java.name()),
                facing: java
                    .word("facing")
                    .and_then(|it| value_of(it, FACINGS))
                    .unwrap_or(Facing::Up),
            },
            Family::Barrel => Self::Holder(Storage::Barrel),
            Family::Furnace => Self::Holder(Storage::Furnace),
            Family::Brewing => Self::Holder(Storage::BrewingStand),
            Family::Pot => Self::Holder(Storage::Pot),
            Family::Composter => Self::Holder(Storage::Composter),
            Family::Jukebox => Self::Holder(Storage::Jukebox),
            Family::Bookshelf => Self::Holder(Storage::Bookshelf),
            Family::Door => Self::Door {
                hinge: choice(java, "hinge", HINGES),
            },
            Family::Gate => Self::Gate {
                is_in_wall: java.is("in_wall"),
            },
            Family::NoteBlock => Self::NoteBlock(choice(java, "instrument", INSTRUMENTS)),
            Family::Crafter => Self::Crafter {
                is_crafting: java.is("crafting"),
            },
            Family::Plain | Family::Water | Family::Lava | Family::Trapdoor | Family::Rail => {
                family.bare_form()
            }
        }
    }

    /// The state of a cell that the simulator has made, and that so has no tag.
    pub(in crate::block) fn own_java(self) -> Option<NamedState> {
        Some(match self {
            Self::Fluid(Fluid::PowderSnow) => NamedState::new(word_for(Fluid::PowderSnow, FLUIDS)),
            Self::Fluid(fluid) => NamedState::new(word_for(fluid, FLUIDS)).with("level", 0),
            Self::ShulkerBox { color, facing } => {
                let color = color.map(|it| format!("{}_", word_for(it, DYES)));
                let name = format!("{}shulker_box", color.unwrap_or_default());
                with_facing(NamedState::new(&name), facing)
            }
            _ => return None,
        })
    }

    /// Sets the properties that it holds. `block` is the one that it is the form of.
    pub(in crate::block) fn write(self, block: Block, mut java: NamedState) -> NamedState {
        match self {
            Self::Wall(wall) => {
                for &(key, side) in HEADINGS {
                    let height = match (wall.sides.has(side), wall.tall.has(side)) {
                        (false, _) => "none",
                        (true, false) => "low",
                        (true, true) => "tall",
                    };
                    java.update(key, height, "none");
                }
                java.update("up", wall.has_post, true);
            }
            Self::Fence { sides, .. } | Self::Pane { sides } => {
                for &(key, side) in HEADINGS {
                    java.update(key, sides.has(side), false);
                }
            }
            Self::Stairs(stairs) => update_word(&mut java, "shape", stairs.corner, CORNERS),
            Self::Chest { facing, half } => {
                update_word(&mut java, "facing", facing, HEADINGS);
                update_word(&mut java, "type", half, CHEST_TYPES);
            }
            Self::ShulkerBox { facing, .. } => {
                java.update("facing", word_for(facing, FACINGS), "up");
            }
            Self::NoteBlock(sound) => update_word(&mut java, "instrument", sound, INSTRUMENTS),
            Self::Leaves { distance } => {
                java.update("distance", i32::from(distance), MAX_LEAF_DISTANCE.into());
            }
            Self::Holder(Storage::Composter) => {
                if let Block::Container { level, .. } = block {
                    java.update("level", i32::from(level.min(8)), 0);
                }
            }
            Self::Door { hinge: Hand::Right } => java.set("hinge", word_for(Hand::Right, HINGES)),
            Self::Gate { is_in_wall } => java.update("in_wall", is_in_wall, false),
            Self::Crafter { is_crafting } => java.update("crafting", is_crafting, false),
            Self::Moving { facing, sticky } => {
                return with_facing(java, facing).with("type", word_for(sticky, HEAD_TYPES));
            }
            _ => {}
        }
        java
    }
}
