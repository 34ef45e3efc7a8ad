//! Minecraft-style redstone circuits for Bevy, editable while they run.
//!
//! # Blocks as entities
//!
//! Add [`RedstonePlugin`] and spawn a [`Block`] with a [`BlockPos`]. Changing, moving or despawning
//! the entity edits the circuit, and its [`BlockState`] follows the simulation.
//!
//! ```
//! use bevy::{prelude::*, time::TimeUpdateStrategy};
//! use bevy_tickwork_redstone::{GAME_TICK, prelude::*};
//!
//! let mut app = App::new();
//! app.add_plugins((MinimalPlugins, AssetPlugin::default(), RedstonePlugin::default()))
//!     .insert_resource(TimeUpdateStrategy::ManualDuration(GAME_TICK));
//!
//! let world = app.world_mut();
//! let lever = world.spawn((Block::Lever { support: Facing::Down }, BlockPos::new(0, 0, 0))).id();
//! world.spawn((Block::Dust, BlockPos::new(1, 0, 0)));
//! let lamp = world.spawn((Block::Lamp, BlockPos::new(2, 0, 0))).id();
//! world.trigger(UseBlock { entity: lever });
//!
//! for _ in 0..5 {
//!     app.update();
//! }
//! assert!(app.world().get::<BlockState>(lamp).unwrap().active);
//! ```
//!
//! A game's own sensor is a [`Block::Source`], and its own door a [`Block::Sink`], which triggers
//! [`PowerChanged`]. A [`BlockInventory`] gives a container its items, and follows them.
//!
//! # Blocks in bulk
//!
//! Each dimension is an entity with a [`Circuit`], which holds millions of blocks with no entity
//! for each, and also works with no app at all. Its [`Rules`] are those of Bedrock or Java Edition.
//! The [`RedstoneClock`] beside it pauses, steps and speeds it up, and a [`CircuitSnapshot`] saves
//! it in mid-pulse. A [`SavedGame`](bevy_tickwork_core::SavedGame) holds all dimensions with their
//! block entities. A [`CircuitCheckpoint`] is cheap enough to take after every tick, and to rewind to.
//!
//! # Files
//!
//! A [`Build`] is a structure file from either edition of the game. [`OpenBuild`] loads one into a
//! dimension in the background, and a [`Scenario`] tests one.
//!
//! This crate is not affiliated with Mojang or Microsoft.

mod block;
mod building;
mod ecs;
mod edit;
#[cfg(feature = "view")]
mod editor;
mod files;
mod item;
mod scenario;
mod signal;
mod sim;
#[cfg(feature = "view")]
mod view;

pub use block::{
    Block, BlockBox, BlockCell, BlockClass, BlockPos, BlockState, ButtonKind, ChunkPos,
    ComparatorMode, DyeColor, Facing, Half, Heading, MAX_POWER, Orientation, PlateKind, RailKind,
    RailShape, Rules, Substance,
};
pub use building::{Aim, BlockPalette, BlockProperty, LooseBlock, PaletteGroup};
pub use ecs::clock::{GAME_TICK, RedstoneClock, RedstonePace};
pub use ecs::dimension::{DimensionBlocks, InDimension, MainDimension};
pub use ecs::events::{
    BlockBroken, BlockFell, BlockLanded, BuildFailed, BuildOpened, ChunkChanged, ContainerBroken,
    ItemDispensed, ItemUsed, NotePlayed, PistonMoved, PowerChanged, UseBlock,
};
pub use ecs::inventory::BlockInventory;
pub use ecs::open_build::{OpenBuild, OpenStage};
pub use ecs::plugin::{RedstonePlugin, RedstoneSystems};
pub use edit::{
    AppliedEdit, BlockChange, BlockFilter, BlockMove, BlockPattern, BulkEdit, Clipboard,
    CommandUsage, EditCommand, EditDirection, EditError, EditHistory, EditOutcome,
    ParseCommandError, PasteAir, PastePlace, Selection, Transfer, Viewpoint,
};
#[cfg(feature = "view")]
pub use editor::{
    Notice, RedstoneEditor, Tool,
    actions::EditAction,
    adjusting::{Adjustment, BlockAction},
    camera::{CameraAction, EditorCamera},
    debugger::{Debugger, action::DebugAction},
    files::{
        Answer, CustomFileDialogs, EditorFile, EditorStorage, FileAction, FilePrompt, FileQuestion,
        Recoverable,
    },
    guides::EditorGuides,
    hand::{EditorHand, HandAction, SignPlaced},
    hud::EditorHud,
    keys::EditorShortcut,
    plugin::RedstoneViewPlugin,
    recorder::{Recorder, RecorderStage},
    selection::{EditorSelection, SelectionAction},
    signals::{SignalAction, SignalNaming},
    slicing::ViewAction,
    warnings::EditorWarnings,
};
pub use files::build::{Build, BuildExport};
pub use files::catalog::{BlockCatalog, ParseBlockError};
pub use files::format::{BuildError, BuildFormat, Omission, OmissionKind};
pub use files::mapping::SignText;
pub use files::survey::WarningSurvey;
pub use files::warning::{BuildWarning, WarningKind};
pub use item::{Inventory, ItemStack};
pub use scenario::{
    Recording, RecordingError, Scenario, ScenarioError, ScenarioFailure, ScenarioPort,
    ScenarioReport,
};
pub use signal::{
    Breakpoint, ParseNumberError, Radix, Signal, SignalError, SignalId, SignalParts, Signals,
    Trace, VcdWriter,
};
pub use sim::action::Projectile;
pub use sim::circuit::{
    Circuit, CircuitCheckpoint, CircuitSnapshot, CircuitStats, EditCounts, Feed, FeedKind,
    Involvement, PowerLink,
};
pub use sim::delay::Delay;
pub use sim::event::{CircuitEvent, CircuitEventKind};
pub use sim::falling::FallingBlock;
pub use sim::moving::MovingBlock;
pub use sim::wiring::DustShape;
pub use sim::world::PasteMode;
#[cfg(feature = "view")]
pub use view::{BlockClicked, BlockHit, CircuitView, ParseSliceError, Slice, SliceAxis, SliceMode};

/// The items that most users need.
pub mod prelude {
    pub use crate::{
        Block, BlockPos, BlockState, Build, Circuit, Facing, Heading, InDimension, MainDimension,
        OpenBuild, PowerChanged, RedstoneClock, RedstonePlugin, RedstoneSystems, UseBlock,
    };
    #[cfg(feature = "view")]
    pub use crate::{CircuitView, RedstoneViewPlugin};
}
