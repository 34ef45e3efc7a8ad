//! The file that `resume` reads.

use bevy_tickwork_core::SaveFile;
use serde::{Deserialize, Serialize};

use crate::{BlockCatalog, CircuitSnapshot};

/// A circuit with all that is under way in it, which no build can hold.
#[derive(Serialize, Deserialize)]
pub(super) struct Moment {
    pub circuit: CircuitSnapshot,
    pub catalog: BlockCatalog,
}

impl SaveFile for Moment {
    const KIND: &str = "redstone-moment";
    const VERSION: u32 = 1;
}
