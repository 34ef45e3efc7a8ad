//! Where the cells of a box go when it is moved, turned or mirrored.

use bevy::math::{I64Vec3, IVec3, Vec3Swizzles};

use super::error::EditError;
use crate::{BlockBox, BlockPos, Facing, Heading, Orientation};

/// Takes the cells of one box to those of another.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct BlockMove {
    source: BlockBox,
    orientation: Orientation,
    target: BlockBox,
}

impl BlockMove {
    /// Turns the box, and puts the corner that is then its lowest at `low`.
    pub fn new(
        source: BlockBox,
        orientation: Orientation,
        low: BlockPos,
    ) -> Result<Self, EditError> {
        Self::to_low(source, orientation, wide(low))
    }

    /// Moves the box that many cells, which may be fewer than none.
    pub fn along(source: BlockBox, side: Facing, distance: i64) -> Result<Self, EditError> {
        let low = wide(source.low()).saturating_add(offset(side, distance));
        Self::to_low(source, Orientation::IDENTITY, low)
    }

    /// Turns the box about its middle, so that four quarters bring it back.
    pub fn in_place(source: BlockBox, orientation: Orientation) -> Result<Self, EditError> {
        let slack = source.size().as_i64vec3() - turned_size(source, orientation);
        Self::to_low(source, orientation, wide(source.low()) + slack / 2)
    }

    fn to_low(source: BlockBox, orientation: Orientation, low: I64Vec3) -> Result<Self, EditError> {
        let high = low.saturating_add(turned_size(source, orientation) - 1);
        Ok(Self {
            source,
            orientation,
            target: checked_box(low, high)?,
        })
    }

    /// Where the blocks were.
    pub fn source(self) -> BlockBox {
        self.source
    }

    /// Where they go.
    pub fn target(self) -> BlockBox {
        self.target
    }

    /// How they are turned on the way.
    pub fn orientation(self) -> Orientation {
        self.orientation
    }

    /// Where the cell at `pos` goes. One outside the source keeps its place relative to it.
    pub fn apply(self, pos: BlockPos) -> BlockPos {
        let is_reversed = self.orientation.offset(IVec3::ONE).cmplt(IVec3::ZERO);
        let (low, high) = (self.target.low(), self.target.high());
        let origin = BlockPos::from(IVec3::select(is_reversed, high.into(), low.into()));
        origin + self.orientation.offset(pos - self.source.low())
    }

    /// What takes it back.
    #[must_use]
    pub fn inverse(self) -> Self {
        Self {
            source: self.target,
            orientation: self.orientation.inverse(),
            target: self.source,
        }
    }
}

pub(super) fn turned_size(region: BlockBox, orientation: Orientation) -> I64Vec3 {
    let size = region.size().as_i64vec3();
    match orientation.heading(Heading::North) {
        Heading::North | Heading::South => size,
        Heading::East | Heading::West => size.zyx(),
    }
}

/// How many cells it spans towards that side.
pub(crate) fn length(region: BlockBox, side: Facing) -> i64 {
    region.size().as_i64vec3().dot(offset(side, 1).abs())
}

/// The box with its face on that side moved outwards, or else inwards.
pub(crate) fn grown(region: BlockBox, side: Facing, distance: i64) -> Result<BlockBox, EditError> {
    let (mut low, mut high) = (wide(region.low()), wide(region.high()));
    let is_high = side.offset().element_sum() > 0;
    let face = if is_high { &mut high } else { &mut low };
    *face = face.saturating_add(offset(side, distance));
    if low.cmpgt(high).any() {
        return Err(EditError::TooThin);
    }
    checked_box(low, high)
}

fn offset(side: Facing, distance: i64) -> I64Vec3 {
    let unit = side.offset().as_i64vec3();
    unit.saturating_mul(I64Vec3::splat(distance))
}

fn wide(pos: BlockPos) -> I64Vec3 {
    IVec3::from(pos).as_i64vec3()
}

fn checked_box(low: I64Vec3, high: I64Vec3) -> Result<BlockBox, EditError> {
    match [low, high].map(IVec3::try_from) {
        [Ok(low), Ok(high)] => Ok(BlockBox::between(low.into(), high.into())),
        _ => Err(EditError::OutOfWorld),
    }
}
