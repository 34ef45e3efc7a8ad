//! The repeater.

use super::diode;
use crate::block::{
    Block, BlockCell, BlockState, Facing, Heading,
    definition::{Definition, PaletteEntry},
    java::{JavaState, PropertyError, with_heading},
    model::{Appearance, Brush, Detail, Model, Outline, Paint, Tile, rect},
    named_state::NamedState,
    properties::{Behavior, Properties},
};

pub(super) struct Repeater {
    pub output: Heading,
    pub delay: u8,
}

impl Definition for Repeater {
    const PROPERTIES: Properties = Properties::of("repeater", Behavior::Repeater);
    const JAVA_NAMES: &str = "repeater";
    const HAS_VARIANTS: bool = false;
    const BEDROCK_STATES: &str = "
repeater[powered=$bool] <-> {un,}powered_repeater
  $cardinal; delay={1..4} <-> repeater_delay={0..3}; locked=false <-> -
";
    const MODEL: Model<Self> = Model::Custom(Self::draw);
    const PALETTE: &[PaletteEntry] = &[PaletteEntry::new(4, "Repeater", "repeater")];

    fn from_java(java: JavaState) -> Result<BlockCell, PropertyError> {
        let output = java.heading()?.opposite();
        let delay = java.number("delay", 1..=4)?;
        let mut state = java.powered()?;
        state.locked = java.flag("locked", false)?;
        Ok(BlockCell::from(Block::Repeater { output, delay }).with_state(state))
    }

    fn to_java(&self, state: BlockState, java: NamedState) -> NamedState {
        with_heading(java, self.output.opposite())
            .with("delay", i32::from(self.delay.clamp(1, 4)))
            .with("locked", state.locked)
            .with("powered", state.power > 0)
    }

    fn outline(&self) -> Option<Outline> {
        Some(Outline::against(Facing::Down, 0.25, 0.0))
    }

    fn turned(&self) -> Option<Block> {
        Some(Block::Repeater {
            output: self.output.clockwise(),
            delay: self.delay,
        })
    }
}

impl Repeater {
    fn draw(&self, brush: &mut Brush, appearance: Appearance) {
        let Appearance { state, detail, .. } = appearance;
        let brush = &mut brush.facing(self.output);
        diode::draw_base(brush, 0xb9bcc2, state.power, detail);
        if detail == Detail::Coarse {
            return;
        }
        brush.decal(rect(7.0, 5.0, 9.0, 16.0), 2.3, Paint::signal(state.power));
        // One rib for each step of delay.
        for z in (0..self.delay.min(4)).map(|step| 8.0 + 2.0 * f32::from(step)) {
            brush.decal(rect(3.5, z, 12.5, z + 1.1), 2.3, Paint::signal(state.power));
        }
        brush.open_cuboid([7, 2, 4], [9, 6, 6], Paint::signal(state.power));
        if state.locked {
            brush.open_cuboid([0, 2, 7], [16, 5, 10], Paint::new(Tile::Block, 0x30333a));
        }
    }
}
