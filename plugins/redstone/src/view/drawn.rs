//! The chunks that a view has drawn, which of them are out of date, and which cannot wait.

use bevy::{
    platform::collections::{HashMap, HashSet},
    prelude::*,
};

use super::{CircuitView, layers::Layers, mesher::Census, queue::ChunkQueue, slice::Slice};
use crate::{BlockBox, BlockPos, ChunkPos, Circuit, block::model::Detail};

#[derive(Component, Default)]
pub(crate) struct DrawnChunks {
    chunks: HashMap<ChunkPos, Chunk>,
    /// Those that the circuit had at the start, and that have yet to be drawn.
    loading: HashSet<ChunkPos>,
    pub(super) queue: ChunkQueue,
    /// What the view was set to. `None` at the start.
    filter: Option<Filter>,
    /// Where the user has edited in this frame and in the one before, since an edit can come too late
    /// in a frame for the circuit to report it.
    edited: [HashSet<ChunkPos>; 2],
}

#[derive(Default)]
struct Chunk {
    layers: Layers,
    /// `None` only while it is being drawn for the first time.
    drawn: Option<(Detail, Census)>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
struct Filter {
    slice: Option<Slice>,
    redstone_only: bool,
}

impl Filter {
    fn of(view: &CircuitView) -> Self {
        Self {
            slice: view.slice,
            redstone_only: view.redstone_only,
        }
    }

    /// Whether a chunk may look different through the two.
    fn differs(self, other: Self, chunk: ChunkPos) -> bool {
        let [kept, other_kept] = [self, other].map(|it| Slice::kept_around(it.slice, chunk));
        kept != other_kept || kept.is_some() && self.redstone_only != other.redstone_only
    }
}

impl DrawnChunks {
    /// Has what changes around these cells drawn before all else.
    pub(crate) fn note_edit(&mut self, cells: impl Iterator<Item = BlockPos>) {
        self.edited[0].extend(cells.map(BlockPos::chunk));
    }

    /// The signs that are shown, in the chunks that are `wanted`.
    pub(crate) fn signs(
        &self,
        wanted: impl Fn(BlockBox) -> bool,
    ) -> impl Iterator<Item = BlockPos> {
        let near = self
            .censuses()
            .filter(move |it| !it.signs.is_empty() && wanted(it.bounds));
        near.flat_map(|census| census.signs.iter().copied())
    }

    pub(super) fn is_up_to_date(&self, view: &CircuitView) -> bool {
        self.queue.is_empty() && self.edited[0].is_empty() && self.filter == Some(Filter::of(view))
    }

    pub(super) fn progress(&self) -> f32 {
        let unseen = self.queue.iter().filter(|it| !self.chunks.contains_key(it));
        match unseen.count() {
            0 => 1.0,
            left => self.chunks.len() as f32 / (self.chunks.len() + left) as f32,
        }
    }

    pub(super) fn bounds(&self) -> Option<BlockBox> {
        self.censuses().map(|it| it.bounds).reduce(BlockBox::union)
    }

    /// Queues all chunks at the start, and later those that a change to the view's settings affects.
    pub(super) fn follow_view(
        &mut self,
        circuit: &Circuit,
        view: &CircuitView,
        distance: impl Fn(ChunkPos) -> f32,
    ) {
        let new = Filter::of(view);
        let Some(old) = self.filter.replace(new) else {
            let mut chunks = circuit.chunks();
            chunks.sort_by_key(|chunk| chunk.origin().y);
            self.loading.extend(&chunks);
            self.queue.extend(chunks);
            return;
        };
        if old != new {
            let chunks = self.chunks.keys().copied();
            let mut affected: Vec<_> = chunks.filter(|&pos| old.differs(new, pos)).collect();
            affected.sort_by_cached_key(|&pos| distance(pos) as u32);
            self.queue.hurry(affected);
        }
    }

    /// Queues the chunks that have changed in this frame. While the circuit is paused, each change is
    /// the user's doing: an edit, a step or a step back.
    pub(super) fn follow_changes(
        &mut self,
        changed: impl Iterator<Item = ChunkPos>,
        is_paused: bool,
        distance: impl Fn(ChunkPos) -> f32,
    ) {
        let has_edits = self.edited.iter().any(|it| !it.is_empty());
        let is_edited = |chunk| self.edited.iter().any(|it| it.contains(&chunk));
        let is_by_edit = |chunk| has_edits && around(chunk).any(is_edited);
        let (mut awaited, others): (Vec<_>, Vec<_>) = changed
            .partition(|&chunk| is_paused && !self.loading.contains(&chunk) || is_by_edit(chunk));
        awaited.sort_by_cached_key(|&it| (!is_edited(it), !is_by_edit(it), distance(it) as u32));
        self.queue.hurry(awaited);
        self.queue.extend(others);
        self.edited.swap(0, 1);
        self.edited[0] = HashSet::new();
    }

    /// Queues the chunks whose detail is `wrong`.
    pub(super) fn refresh_where(&mut self, wrong: impl Fn(ChunkPos, Detail) -> bool) {
        let details = self.chunks.iter();
        let details = details.filter_map(|(&pos, chunk)| Some((pos, chunk.drawn.as_ref()?.0)));
        let wrong = details.filter(|&(pos, detail)| wrong(pos, detail));
        self.queue.extend(wrong.map(|(pos, _)| pos));
    }

    pub(super) fn layers_mut(&mut self, pos: ChunkPos) -> &mut Layers {
        &mut self.chunks.entry(pos).or_default().layers
    }

    /// `census` is `None` for an empty chunk, which has no layers left.
    pub(super) fn note_drawn(&mut self, pos: ChunkPos, detail: Detail, census: Option<Census>) {
        let chunk = self.chunks.entry(pos).or_default();
        let old = chunk.drawn.as_ref().map(|(_, census)| census.fingerprint);
        let new = census.as_ref().map(|census| census.fingerprint);
        chunk.drawn = census.map(|census| (detail, census));
        if chunk.drawn.is_none() {
            self.chunks.remove(&pos);
        }
        let is_rebuilt = !self.loading.remove(&pos) && old != new;
        // A block's involvement depends on more than the neighbours that the circuit reports.
        if is_rebuilt && self.filter.is_some_and(|filter| filter.redstone_only) {
            for other in around(pos).filter(|it| *it != pos && self.chunks.contains_key(it)) {
                self.queue.push_awaited(other);
            }
        }
    }

    pub(super) fn despawn(self, commands: &mut Commands) {
        for chunk in self.chunks.into_values() {
            chunk.layers.despawn(commands);
        }
    }

    fn censuses(&self) -> impl Iterator<Item = &Census> {
        let drawn = self.chunks.values().filter_map(|it| it.drawn.as_ref());
        drawn.map(|(_, census)| census)
    }
}

/// The chunk itself, and the 26 that touch it.
fn around(chunk: ChunkPos) -> impl Iterator<Item = ChunkPos> {
    let offsets = (0..27).map(|index| IVec3::new(index / 9, index / 3 % 3, index % 3) - 1);
    offsets.map(move |offset| (chunk.origin() + offset * ChunkPos::SIZE).chunk())
}
