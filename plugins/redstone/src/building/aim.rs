//! How a block comes to lie, by where the player looks and what they click.

use crate::{
    Facing, Half, Heading,
    block::{
        named_state::{NamedState, Property},
        pattern::{look_up, matches_any},
    },
    files::mapping::choices,
};

/// The endings of the names of blocks that have another name on a wall.
const WALL_KINDS: [&str; 7] = [
    "hanging_sign",
    "sign",
    "banner",
    "torch",
    "head",
    "skull",
    "fan",
];
/// Blocks that face away from the wall which holds them.
const MOUNTED: &str = "*wall_sign *wall_torch *_wall_banner *_wall_head *_wall_skull *_wall_fan \
    ladder tripwire_hook lever *_button grindstone";

/// Which way the `facing` of a block points, unless a wall decides it.
#[derive(Debug, Clone, Copy)]
enum Rule {
    AtPlayer,
    FromPlayer,
    ToTheRight,
    OutOfSide,
    IntoSide,
}

/// The rest face the player. That includes diodes, whose `facing` is their input.
const RULES: &[(&str, Rule)] = &[
    (
        "observer *_stairs *_door *_fence_gate *_bed *campfire bell calibrated_sculk_sensor \
         decorated_pot lever *_button grindstone",
        Rule::FromPlayer,
    ),
    ("*anvil", Rule::ToTheRight),
    (
        "*shulker_box *_rod *_amethyst_bud amethyst_cluster",
        Rule::OutOfSide,
    ),
    ("hopper", Rule::IntoSide),
];

/// What decides how a [`LooseBlock`](crate::LooseBlock) lies when it is placed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Aim {
    /// The side of the block that it is placed against.
    pub side: Facing,
    /// Where on that side, if it is a wall.
    pub half: Half,
    /// The point of the compass that the player looks towards.
    pub heading: Heading,
    /// The same, unless they look further up or down than ahead.
    pub look: Facing,
    /// How often it is turned from there. What hangs on a wall does not turn.
    pub turns: u8,
}

impl Aim {
    /// At the lower half of that side, looking straight ahead.
    pub fn new(side: Facing, heading: Heading) -> Self {
        Self {
            side,
            half: Half::Lower,
            heading,
            look: heading.into(),
            turns: 0,
        }
    }

    /// Sets the directions that `java` leaves open. `None` if it cannot go on that side.
    pub(super) fn apply(self, mut java: NamedState) -> Option<NamedState> {
        let on_wall = wall_name(java.name()).filter(|_| java.get("rotation").is_none());
        let hangs = java.name().ends_with("hanging_sign");
        match (self.side, on_wall) {
            (Facing::Up, Some(_)) if hangs => return None,
            (Facing::Down, Some(_)) if !hangs => return None,
            (Facing::Up | Facing::Down, _) | (_, None) => {}
            (_, Some(name)) => java = java.renamed(name),
        }
        for (key, values) in choices(java.name()) {
            let can_tilt = values.contains(&&Property::from("down"));
            if java.get(key).is_none()
                && let Some(value) = self.value(java.name(), key, can_tilt)
                && values.contains(&&value)
            {
                java.set(key, value);
            }
        }
        Some(java)
    }

    fn value(self, block: &str, key: &str, can_tilt: bool) -> Option<Property> {
        let is_high = match self.side {
            Facing::Down => true,
            Facing::Up => false,
            _ => self.half == Half::Upper,
        };
        let word = match (key, self.side) {
            ("facing", _) => self.facing(block, can_tilt).word(),
            ("orientation", _) => return Some(self.orientation().as_str().into()),
            ("rotation", _) => {
                // At 0 a sign faces south, and a head north.
                let is_head = matches_any(block, "*_head *_skull");
                return Some(((4 * self.heading as i32 + 8 * i32::from(is_head)) % 16).into());
            }
            ("hanging", side) => return Some((side == Facing::Down).into()),
            ("persistent", _) => return Some(true.into()),
            ("type" | "half", _) if is_high => "top",
            ("type" | "half", _) => "bottom",
            ("face", Facing::Up) => "floor",
            ("face", Facing::Down) => "ceiling",
            ("face", _) => "wall",
            ("axis", Facing::East | Facing::West) => "x",
            ("axis", Facing::Up | Facing::Down) => "y",
            ("axis", _) => "z",
            ("shape", _) if matches!(self.heading, Heading::East | Heading::West) => "east_west",
            _ => return None,
        };
        Some(word.into())
    }

    fn facing(self, block: &str, can_tilt: bool) -> Facing {
        let ahead = if can_tilt {
            self.look
        } else {
            self.heading.into()
        };
        let rule = look_up(block, RULES).unwrap_or(Rule::AtPlayer);
        match (self.side.heading(), rule) {
            // It sticks out of the wall, and is read from beside it.
            (Some(wall), _) if block.ends_with("wall_hanging_sign") => match wall.clockwise() {
                away if away == self.heading => away.opposite().into(),
                towards => towards.into(),
            },
            (Some(_), _) if is_mounted(block) || block.ends_with("trapdoor") => self.side,
            (_, Rule::AtPlayer) => ahead.opposite(),
            (_, Rule::FromPlayer) => ahead,
            (_, Rule::ToTheRight) => self.heading.clockwise().into(),
            (_, Rule::OutOfSide) => self.side,
            (Some(_), Rule::IntoSide) => self.side.opposite(),
            (None, Rule::IntoSide) => Facing::Down,
        }
    }

    /// The front of a crafter, and then its top.
    fn orientation(self) -> String {
        let top = match self.look {
            Facing::Up => self.heading.opposite().into(),
            Facing::Down => self.heading.into(),
            _ => Facing::Up,
        };
        format!("{}_{}", self.look.opposite().word(), top.word())
    }
}

/// Whether the side that was clicked holds the block, so that it cannot be turned in the hand.
pub(super) fn is_mounted(block: &str) -> bool {
    matches_any(block, MOUNTED) || block.ends_with("torch")
}

fn wall_name(block: &str) -> Option<String> {
    let kind = WALL_KINDS.into_iter().find(|it| block.ends_with(it))?;
    let name = format!("{}wall_{kind}", block.strip_suffix(kind)?);
    (!choices(&name).is_empty()).then_some(name)
}

/// The name that a block has in the hand, where it is on no wall.
pub(super) fn standing_name(block: &str) -> String {
    let name = block.replace("wall_", "");
    let is_variant = wall_name(&name).is_some_and(|it| it == block);
    if is_variant { name } else { block.to_owned() }
}
