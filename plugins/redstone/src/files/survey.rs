//! The warnings of a circuit, kept up to date as it changes.

use std::{
    collections::{BTreeMap, BTreeSet},
    mem,
};

use bevy::{math::IVec3, platform::collections::HashMap};

use super::{
    build::needs::{Blocks, Site},
    mapping,
    warning::Concern,
};
use crate::{
    Block, BlockCatalog, BlockCell, BlockPos, BlockState, Build, BuildWarning, ChunkPos, Circuit,
    Inventory,
};

/// What looking at an empty chunk counts for, in blocks.
const LEAST_COST: usize = 128;

type Places = BTreeMap<Concern, Vec<BlockPos>>;

/// The [warnings](Build::warnings) of a circuit as it is now, with every block that each is about.
///
/// Only chunks that have changed are looked at again, a few at a time.
///
/// ```
/// # use bevy_tickwork_redstone::{BlockCatalog, WarningSurvey, prelude::*};
/// let (mut circuit, mut catalog) = (Circuit::default(), BlockCatalog::default());
/// let (mut survey, pos) = (WarningSurvey::default(), BlockPos::new(1, 2, 3));
/// circuit.set(pos, catalog.parse("tnt")?);
/// survey.mark_changed([pos.chunk()]);
/// survey.advance(&circuit, &catalog, usize::MAX);
///
/// let (warning, places) = survey.iter().next().unwrap();
/// assert_eq!((warning.subject(), places), ("tnt", &[pos][..]));
/// # Ok::<(), bevy_tickwork_redstone::ParseBlockError>(())
/// ```
#[derive(Debug, Default, Clone)]
pub struct WarningSurvey {
    warnings: Vec<(BuildWarning, Vec<BlockPos>)>,
    beside_blocks: Places,
    /// By the chunk's origin, and only for one that has any.
    chunks: BTreeMap<BlockPos, Places>,
    /// The origins of the chunks that are yet to be looked at.
    stale: BTreeSet<BlockPos>,
    /// The list lacks something that has been found.
    has_news: bool,
    /// Working them out is slow.
    own_concerns: HashMap<BlockCell, Vec<Concern>>,
}

impl WarningSurvey {
    /// Begins to survey a whole circuit.
    pub fn of(circuit: &Circuit) -> Self {
        let chunks = circuit.chunks().into_iter();
        Self {
            stale: chunks.map(ChunkPos::origin).collect(),
            ..Self::default()
        }
    }

    /// Adds the entities and scheduled ticks of the build that the circuit was made from, as the
    /// circuit has none of those.
    pub fn add_file(&mut self, build: &Build) {
        for (concern, pos) in &build.tally().beside_blocks {
            let places = self.beside_blocks.entry(concern.clone());
            places.or_default().push(*pos);
            self.has_news = true;
        }
    }

    /// Has the chunks looked at again, with those around them: a piston or a hopper there can make
    /// a difference.
    pub fn mark_changed(&mut self, chunks: impl IntoIterator<Item = ChunkPos>) {
        let around = (0..27).map(|it| (IVec3::new(it / 9, it / 3, it) % 3 - 1) * ChunkPos::SIZE);
        for chunk in chunks {
            let origins = around.clone().map(|offset| chunk.origin() + offset);
            self.stale.extend(origins);
        }
    }

    /// Whether the list is that of the circuit, as far as changes have been marked.
    pub fn is_complete(&self) -> bool {
        self.stale.is_empty() && !self.has_news
    }

    /// Looks at about that many blocks. The list changes only when all have been looked at.
    pub fn advance(&mut self, circuit: &Circuit, catalog: &BlockCatalog, mut blocks: usize) {
        while blocks > 0
            && let Some(origin) = self.stale.pop_first()
        {
            let cells = circuit.cells_in(origin.chunk());
            blocks = blocks.saturating_sub(cells.len().max(LEAST_COST));
            let found = self.look_at(&cells, circuit, catalog);
            let before = self.chunks.remove(&origin).unwrap_or_default();
            self.has_news |= found != before;
            if !found.is_empty() {
                self.chunks.insert(origin, found);
            }
        }
        if self.stale.is_empty() && mem::take(&mut self.has_news) {
            self.gather();
        }
    }

    /// Each warning, with where its blocks are. Those in one chunk come together.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&BuildWarning, &[BlockPos])> {
        self.warnings.iter().map(|(it, places)| (it, &places[..]))
    }

    fn look_at(
        &mut self,
        cells: &[(BlockPos, BlockCell)],
        circuit: &Circuit,
        catalog: &BlockCatalog,
    ) -> Places {
        let mut found = Places::new();
        let mut report = |concern, pos| found.entry(concern).or_default().push(pos);
        // A push that the circuit itself has begun does end, unlike one from a file.
        for &(pos, cell) in cells.iter().filter(|(_, cell)| cell.block != Block::Moving) {
            let concerns = self.own_concerns.entry(cell.with_state(BlockState::OFF));
            let concerns =
                concerns.or_insert_with(|| mapping::concerns_of(cell, catalog.origin(cell.tag)));
            for concern in concerns {
                report(concern.clone(), pos);
            }
        }
        let site = Site {
            blocks: circuit,
            rules: circuit.rules(),
            has_pistons: true,
        };
        site.find(cells, catalog, report);
        found
    }

    fn gather(&mut self) {
        let mut all = self.beside_blocks.clone();
        for (concern, places) in self.chunks.values().flatten() {
            all.entry(concern.clone()).or_default().extend(places);
        }
        let warning = |(concern, places): (_, Vec<_>)| {
            (BuildWarning::new(concern, places.len(), places[0]), places)
        };
        self.warnings = all.into_iter().map(warning).collect();
    }
}

impl Blocks for Circuit {
    fn cell(&self, pos: BlockPos) -> BlockCell {
        // Tracing the power of dust would be wasted.
        match self.block(pos) {
            dust if dust.is_dust() => dust.into(),
            _ => self.get(pos),
        }
    }

    fn stacks(&self, pos: BlockPos) -> Option<&Inventory> {
        self.inventory(pos)
    }
}
