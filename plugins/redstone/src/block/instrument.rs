//! The sounds of a note block.

use serde::{Deserialize, Serialize};

use super::{java::Words, pattern::look_up};

/// What a note block plays, which the block under it or a head on top decides.
#[derive(Serialize, Deserialize, Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Instrument {
    Harp,
    BassDrum,
    Snare,
    Hat,
    Bass,
    Flute,
    Bell,
    Guitar,
    Chime,
    Xylophone,
    Vibraphone,
    CowBell,
    Didgeridoo,
    Bit,
    Banjo,
    Pling,
    Trumpet,
    ExposedTrumpet,
    WeatheredTrumpet,
    OxidizedTrumpet,
    // The heads come last.
    CustomHead,
    Zombie,
    Skeleton,
    WitherSkeleton,
    Creeper,
    Dragon,
    Piglin,
}

pub(super) const INSTRUMENTS: Words<Instrument> = &[
    ("harp", Instrument::Harp),
    ("basedrum", Instrument::BassDrum),
    ("snare", Instrument::Snare),
    ("hat", Instrument::Hat),
    ("bass", Instrument::Bass),
    ("flute", Instrument::Flute),
    ("bell", Instrument::Bell),
    ("guitar", Instrument::Guitar),
    ("chime", Instrument::Chime),
    ("xylophone", Instrument::Xylophone),
    ("iron_xylophone", Instrument::Vibraphone),
    ("cow_bell", Instrument::CowBell),
    ("didgeridoo", Instrument::Didgeridoo),
    ("bit", Instrument::Bit),
    ("banjo", Instrument::Banjo),
    ("pling", Instrument::Pling),
    ("trumpet", Instrument::Trumpet),
    ("trumpet_exposed", Instrument::ExposedTrumpet),
    ("trumpet_weathered", Instrument::WeatheredTrumpet),
    ("trumpet_oxidized", Instrument::OxidizedTrumpet),
    ("custom_head", Instrument::CustomHead),
    ("zombie", Instrument::Zombie),
    ("skeleton", Instrument::Skeleton),
    ("wither_skeleton", Instrument::WitherSkeleton),
    ("creeper", Instrument::Creeper),
    ("dragon", Instrument::Dragon),
    ("piglin", Instrument::Piglin),
];

impl Instrument {
    /// Whether it sounds from on top of the note block, and not from under it.
    pub fn is_head(self) -> bool {
        self >= Self::CustomHead
    }

    /// The sound of one block of a family. Copper's goes by its age, and a head's by its mob.
    pub fn of_variant(self, name: &str) -> Self {
        let variants: &[_] = match self {
            Self::Trumpet => &[
                ("*exposed_*", Self::ExposedTrumpet),
                ("*weathered_*", Self::WeatheredTrumpet),
                ("*oxidized_*", Self::OxidizedTrumpet),
            ],
            Self::CustomHead => &[
                ("zombie_*", Self::Zombie),
                ("skeleton_*", Self::Skeleton),
                ("wither_*", Self::WitherSkeleton),
                ("creeper_*", Self::Creeper),
                ("dragon_*", Self::Dragon),
                ("piglin_*", Self::Piglin),
            ],
            _ => &[],
        };
        look_up(name, variants).unwrap_or(self)
    }
}
