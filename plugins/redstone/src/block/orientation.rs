//! Turning and mirroring.

mod notation;

use bevy::{math::IVec3, reflect::Reflect};

use super::{Facing, Heading};

/// One of the eight ways to turn and mirror a build that keep it upright.
///
/// ```
/// # use bevy_tickwork_redstone::{Heading, Orientation};
/// let both = Orientation::turns(1).then(Orientation::mirror(Heading::East));
/// assert_eq!(both.heading(Heading::North), Heading::West);
/// assert_eq!(both.then(both.inverse()), Orientation::IDENTITY);
/// ```
#[derive(Reflect, Debug, Default, Clone, Copy, PartialEq, Eq, Hash)]
#[reflect(opaque, Clone)]
pub struct Orientation {
    /// East and west change places before it is turned.
    is_mirrored: bool,
    /// Clockwise quarters, 0 to 3.
    turns: u8,
}

impl Orientation {
    /// Leaves everything as it is.
    pub const IDENTITY: Self = Self::turns(0);

    /// That many quarter turns, clockwise as seen from above.
    pub const fn turns(quarters: i32) -> Self {
        Self {
            is_mirrored: false,
            turns: quarters.rem_euclid(4) as u8,
        }
    }

    /// Has that side change places with the opposite one.
    pub const fn mirror(side: Heading) -> Self {
        let turns = match side {
            Heading::East | Heading::West => 0,
            Heading::North | Heading::South => 2,
        };
        Self {
            is_mirrored: true,
            turns,
        }
    }

    /// This, and after it `next`.
    #[must_use]
    pub const fn then(self, next: Self) -> Self {
        Self {
            is_mirrored: self.is_mirrored != next.is_mirrored,
            turns: next.angle(self.turns as i32, 4) as u8,
        }
    }

    /// What takes it back.
    #[must_use]
    pub const fn inverse(self) -> Self {
        if self.is_mirrored {
            self
        } else {
            Self::turns(-(self.turns as i32))
        }
    }

    /// Whether left and right change places.
    pub const fn is_mirrored(self) -> bool {
        self.is_mirrored
    }

    /// What becomes of a horizontal direction.
    pub const fn heading(self, heading: Heading) -> Heading {
        Heading::ALL[self.angle(heading as i32, 4) as usize]
    }

    /// What becomes of a direction.
    pub fn facing(self, facing: Facing) -> Facing {
        let heading = facing.heading();
        heading.map_or(facing, |it| self.heading(it).into())
    }

    /// What becomes of the way from one cell to another. It wraps around as positions do.
    pub fn offset(self, offset: IVec3) -> IVec3 {
        let along = |way: Heading, length| {
            let unit = self.facing(way.into()).offset();
            unit.wrapping_mul(IVec3::splat(length))
        };
        along(Heading::East, offset.x) + along(Heading::South, offset.z) + IVec3::Y * offset.y
    }

    /// What becomes of a clockwise angle from north or south, in a circle of that many `steps`.
    const fn angle(self, angle: i32, steps: i32) -> i32 {
        let angle = if self.is_mirrored { -angle } else { angle };
        (angle + self.turns as i32 * steps / 4).rem_euclid(steps)
    }
}
