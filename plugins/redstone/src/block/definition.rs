//! What each kind of block has to say about itself.

use super::{
    Block, BlockCell, BlockState, Facing,
    java::{JavaState, PropertyError},
    model::{Model, Outline},
    named_state::NamedState,
    properties::Properties,
};

/// One kind of block. It is implemented by a struct with the fields of its variant of [`Block`].
pub(super) trait Definition: Sized {
    const PROPERTIES: Properties;

    /// Its names in Java Edition, separated by spaces. `*_door` matches a whole family.
    const JAVA_NAMES: &str;

    /// Whether files say more about it than its cell holds, such as the wood of a door. The catalog
    /// then remembers each one as it was read.
    const HAS_VARIANTS: bool;

    /// How its Java states pair up with Bedrock's, in the notation of
    /// `files/mapping/name_table.rs`.
    const BEDROCK_STATES: &str;

    const MODEL: Model<Self>;

    /// Its slots in the editor's palette.
    const PALETTE: &[PaletteEntry];

    /// Reads a state that has one of its [names](Self::JAVA_NAMES).
    fn from_java(java: JavaState) -> Result<BlockCell, PropertyError>;

    /// Sets the properties of `java`, which is the state that it was read from or its
    /// [default](Self::default_java).
    fn to_java(&self, state: BlockState, java: NamedState) -> NamedState;

    /// What it is written as if it came from no file. By default, the first of its names.
    fn default_java(&self) -> NamedState {
        let name = Self::JAVA_NAMES.split(' ').next().unwrap_or_default();
        NamedState::new(name)
    }

    /// The box that can be clicked.
    fn outline(&self) -> Option<Outline> {
        Some(Outline::FULL)
    }

    /// The side on which the block that it is mounted on is.
    fn support(&self) -> Option<Facing> {
        None
    }

    /// The rest of a block that can take two cells, and the side that it is on.
    fn other_part(&self) -> Option<(Facing, Block)> {
        None
    }

    /// What it becomes when it is turned in the editor, if it can be.
    fn turned(&self) -> Option<Block> {
        None
    }

    /// What Java's notation leaves out, for the editor to show.
    fn detail(&self, _state: BlockState) -> Option<String> {
        None
    }
}

/// A slot in the editor's palette.
#[derive(Debug, Clone, Copy)]
pub(crate) struct PaletteEntry {
    /// Slots are sorted by this, and the first nine have number keys.
    pub order: u8,
    pub label: &'static str,
    /// The block in Java's notation. With no direction, it faces as it does in the game.
    pub state: &'static str,
}

impl PaletteEntry {
    pub(super) const fn new(order: u8, label: &'static str, state: &'static str) -> Self {
        Self {
            order,
            label,
            state,
        }
    }
}
