//! Forms in Java's notation.

use super::{
    Corner, DYES, DyeColor, Family, Fluid, Form, Hand, MAX_LEAF_DISTANCE, Sides, Stairs, Wall,
};
use crate::block::{
    Block, BlockCell, Facing, Half, Heading,
    instrument::INSTRUMENTS,
    java::{FACINGS, HEAD_TYPES, HEADINGS, JavaState, Words, value_of, with_facing, word_for},
    named_state::{NamedState, Property},
    storage::Storage,
    traits::Flags,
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
                facing: (java.word("facing").and_then(|it| value_of(it, FACINGS)))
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
}

impl BlockCell {
    /// Sets the properties that its traits hold. Those that have their defaults are not added.
    pub(in crate::block) fn write_form(self, mut java: NamedState) -> NamedState {
        let Some(traits) = self.traits else {
            return java;
        };
        if let Form::Moving { facing, sticky } = traits.form {
            return with_facing(java, facing).with("type", word_for(sticky, HEAD_TYPES));
        }
        let mut set = |key: &str, value: Property, default: Property| {
            if value != default || java.get(key).is_some() {
                java.set(key, value);
            }
        };
        let mut set_word = |key, word: &str, default: &str| set(key, word.into(), default.into());
        match traits.form {
            Form::Wall(wall) => {
                for &(key, side) in HEADINGS {
                    let height = if wall.tall.has(side) { "tall" } else { "low" };
                    set_word(
                        key,
                        if wall.sides.has(side) { height } else { "none" },
                        "none",
                    );
                }
                set("up", wall.has_post.into(), true.into());
            }
            Form::Fence { sides, .. } | Form::Pane { sides } => {
                for &(key, side) in HEADINGS {
                    set(key, sides.has(side).into(), false.into());
                }
            }
            Form::Stairs(stairs) => set_word("shape", word_for(stairs.corner, CORNERS), "straight"),
            Form::Chest { half, .. } => set_word("type", word_for(half, CHEST_TYPES), "single"),
            Form::NoteBlock(sound) => set_word("instrument", word_for(sound, INSTRUMENTS), "harp"),
            Form::Leaves { distance } => {
                let [distance, most] = [distance, MAX_LEAF_DISTANCE].map(i32::from);
                set("distance", distance.into(), most.into());
            }
            Form::Holder(Storage::Composter) => {
                if let Block::Container { level, .. } = self.block {
                    set("level", i32::from(level.min(8)).into(), 0.into());
                }
            }
            Form::Gate { is_in_wall } => set("in_wall", is_in_wall.into(), false.into()),
            Form::Crafter { is_crafting } => set("crafting", is_crafting.into(), false.into()),
            _ => {}
        }
        if traits.flags.has(Flags::WET) {
            set("waterlogged", self.is_waterlogged().into(), false.into());
        }
        java
    }
}
