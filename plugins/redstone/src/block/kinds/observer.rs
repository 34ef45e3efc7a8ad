//! The observer.

use crate::block::{
    Block, BlockCell, BlockState, Facing,
    definition::{Definition, PaletteEntry},
    java::{FACINGS, JavaState, PropertyError, with_facing},
    model::{Appearance, Brush, Model, Paint, Tile, rect},
    named_state::NamedState,
    properties::{Behavior, Properties},
};

pub(super) struct Observer {
    pub watches: Facing,
}

impl Definition for Observer {
    const PROPERTIES: Properties = Properties::of("observer", Behavior::Observer).opaque();
    const JAVA_NAMES: &str = "observer";
    const HAS_VARIANTS: bool = false;
    const BEDROCK_STATES: &str = "
observer
  facing={south,north,west,east,down,up} <->
      minecraft:facing_direction={south,north,west,east,down,up} |
      facing={down,up,$four} <- facing_direction={0..5}
  $powered
";
    const MODEL: Model<Self> = Model::Custom(Self::draw);
    const PALETTE: &[PaletteEntry] = &[PaletteEntry::new(9, "Observer", "observer")];

    fn from_java(java: JavaState) -> Result<BlockCell, PropertyError> {
        let watches = match java.0.get("facing") {
            Some(_) => java.choice("facing", FACINGS)?,
            None => Facing::South,
        };
        Ok(BlockCell::from(Block::Observer { watches }).with_state(java.powered()?))
    }

    fn to_java(&self, state: BlockState, java: NamedState) -> NamedState {
        with_facing(java, self.watches).with("powered", state.power > 0)
    }

    fn turned(&self) -> Option<Block> {
        let watches = self.watches.turned();
        Some(Block::Observer { watches })
    }
}

impl Observer {
    fn draw(&self, brush: &mut Brush, appearance: Appearance) {
        let power = appearance.state.power;
        let brush = &mut brush.facing(self.watches);

        let body = Paint::new(Tile::Block, 0x53565e);
        let others = [
            Facing::Down,
            Facing::Up,
            Facing::South,
            Facing::West,
            Facing::East,
        ];
        brush.sides([0; 3], [16; 3], &others, body);
        brush.sides(
            [0; 3],
            [16; 3],
            &[Facing::North],
            Paint::new(Tile::Face, 0xb4b7bd),
        );

        let mut back = brush.standing_on(Facing::North);
        back.decal(rect(5.0, 5.0, 11.0, 11.0), 16.2, Paint::signal(power));

        // On each flank, an arrow shows which way the pulse goes.
        let arrow = [[8.0, 14.0], [13.0, 4.0], [8.0, 7.0], [3.0, 4.0]];
        let paint = match power {
            0 => Paint::new(Tile::Flat, 0xb4b7bd),
            _ => Paint::signal(power),
        };
        brush.each_flank(|flank| flank.decal(arrow, 16.2, paint));
    }
}
