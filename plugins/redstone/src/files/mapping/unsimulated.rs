//! What blocks do in the game that they do not do here, by their Java names.

use crate::{
    WarningKind,
    block::{
        named_state::NamedState,
        pattern::{look_up, matches_any},
    },
    files::warning::Concern,
};

const NOT_SIMULATED: &[(&str, &str)] = &[
    ("hopper", "it moves no items, so its level stays as saved"),
    (
        "dispenser dropper crafter",
        "it does nothing when powered, and its level stays as saved",
    ),
    ("*command_block", "it runs no command"),
    (
        "tnt bell structure_block big_dripleaf *_shelf",
        "it does nothing when powered",
    ),
    ("powered_rail activator_rail", "it carries no power"),
    (
        "daylight_detector detector_rail tripwire* *sculk_sensor *lightning_rod trapped_chest \
         creaking_heart *_statue",
        "it gives no power",
    ),
    (
        "jukebox lectern",
        "a comparator reads it, but it gives no power of its own",
    ),
    ("water lava bubble_column", "it does not flow"),
    (
        "moving_piston",
        "it was saved in the middle of a push, which never ends",
    ),
];

const FALLING: &str = "*sand *gravel *_concrete_powder *anvil scaffolding dragon_egg";

pub(super) fn concern(java: &NamedState) -> Option<Concern> {
    let name = java.name();
    let (kind, effect) = if matches_any(name, "piston sticky_piston") {
        let effect = "Java's piston timing and quasi-connectivity are not simulated";
        (WarningKind::JavaPiston, effect)
    } else if matches_any(name, FALLING) {
        let effect = "it does not fall when a piston moves it or its support";
        (WarningKind::Gravity, effect)
    } else if matches_any(name, "*furnace smoker") && java.is("lit") {
        let effect = "it smelts nothing, so its level stays as saved";
        (WarningKind::NotSimulated, effect)
    } else {
        (WarningKind::NotSimulated, look_up(name, NOT_SIMULATED)?)
    };
    Some(Concern::new(kind, name, effect))
}
