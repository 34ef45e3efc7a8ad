//! A cell's [`Form`]: reading it, changing it, and the cells that have no file to come from.

use crate::block::{
    Block, BlockCell, DyeColor, Facing, Fluid, Row, Storage, Traits,
    form::{Form, Hand, MAX_LEAF_DISTANCE},
    named_state::NamedState,
    traits::Flags,
};

/// # Cells that the simulator makes
impl BlockCell {
    /// A source of the fluid.
    pub(crate) fn from_fluid(fluid: Fluid) -> Self {
        let row = match fluid {
            Fluid::Water => const { Row::listing("water") },
            Fluid::Lava => const { Row::listing("lava") },
            Fluid::PowderSnow => const { Row::listing("powder_snow") },
        };
        Self::formed(Block::Inert(row.body), row, Form::Fluid(fluid))
    }

    /// An empty shulker box that opens towards `facing`.
    pub(crate) fn shulker_box(color: Option<DyeColor>, facing: Facing) -> Self {
        let row = const { Row::listing("*shulker_box") };
        let (level, body) = (0, row.body);
        let form = Form::ShulkerBox { color, facing };
        Self::formed(Block::Container { level, body }, row, form)
    }

    /// A cell that a piston which faces that way is moving something into.
    #[inline]
    pub(crate) fn moving(facing: Facing, sticky: bool) -> Self {
        let row = const { Row::listing("moving_piston") };
        Self::formed(Block::Moving, row, Form::Moving { facing, sticky })
    }

    #[inline]
    fn formed(block: Block, row: &Row, form: Form) -> Self {
        let traits = Some(Traits {
            form,
            ..row.bare_traits()
        });
        Self {
            traits,
            ..block.into()
        }
    }
}

impl BlockCell {
    #[inline]
    pub(in crate::block) fn form(self) -> Form {
        self.traits().form
    }

    #[inline]
    pub(super) fn with_form(self, form: Form) -> Self {
        self.changed(|traits| traits.form = form)
    }

    /// The fluid that it is a source of.
    #[inline]
    pub(crate) fn fluid(self) -> Option<Fluid> {
        match self.traits?.form {
            Form::Fluid(fluid) => Some(fluid),
            _ => None,
        }
    }

    /// How far leaves are from a log, 1 to 7.
    #[inline]
    pub(crate) fn leaf_distance(self) -> Option<u8> {
        match self.traits?.form {
            Form::Leaves { distance } => Some(distance),
            _ => None,
        }
    }

    /// Leaves at that distance from a log. Any other cell stays as it is.
    pub(crate) fn with_leaf_distance(self, distance: u8) -> Self {
        let distance = distance.clamp(1, MAX_LEAF_DISTANCE);
        match self.form() {
            Form::Leaves { .. } => self.with_form(Form::Leaves { distance }),
            _ => self,
        }
    }

    /// A crafter that has just crafted, or has not. Any other cell stays as it is.
    pub(crate) fn with_crafting(self, is_crafting: bool) -> Self {
        match self.form() {
            Form::Crafter { .. } => self.with_form(Form::Crafter { is_crafting }),
            _ => self,
        }
    }

    /// What sort of holder of items it is. A bare [`Block::Container`] is only a level, and none.
    #[inline]
    pub(crate) fn storage(self) -> Option<Storage> {
        match self.block {
            Block::Hopper { .. } => Some(Storage::Hopper),
            Block::Dropper { .. } => Some(Storage::Dropper),
            Block::Dispenser { .. } => Some(Storage::Dispenser),
            Block::Crafter { .. } => Some(Storage::Crafter),
            _ => match self.traits?.form {
                Form::Chest { facing, half } => Some(Storage::Chest {
                    other_half: half.map(|it| it.other().of(facing)),
                    is_first: half != Some(Hand::Left),
                }),
                Form::ShulkerBox { .. } => Some(Storage::ShulkerBox),
                Form::Holder(storage) => Some(storage),
                _ => None,
            },
        }
    }

    /// The same cell with the traits that its block implies, so that it writes those too.
    pub(crate) fn spelt_out(mut self) -> Self {
        self.traits = Some(self.traits());
        self
    }

    /// Sets the properties that its traits hold.
    pub(in crate::block) fn write_form(self, java: NamedState) -> NamedState {
        let Some(traits) = self.traits else {
            return java;
        };
        let mut java = traits.form.write(self.block, java);
        if traits.flags.has(Flags::WET) {
            java.update("waterlogged", self.is_waterlogged(), false);
        }
        java
    }
}
