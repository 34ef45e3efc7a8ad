//! Keeps a mesh for each chunk, rebuilding those that change within a time budget.

use std::{collections::VecDeque, time::Duration};

use bevy::{
    asset::AssetEventSystems,
    camera::visibility::VisibilitySystems,
    ecs::{entity_disabling::Disabled, system::SystemParam},
    platform::{
        collections::{HashMap, HashSet},
        time::Instant,
    },
    prelude::*,
};
use bevy_tickwork_core::{SaveAppExt, Wake, WakeRequests, WakeSystems};

use super::{
    CircuitView, corner,
    layers::{BlockMaterials, LayerWriter, Layers},
    mesher::{Mesher, SkinCache},
};
use crate::{
    BlockCatalog, ChunkChanged, ChunkPos, Circuit, GAME_TICK, RedstoneClock, RedstoneSystems,
    block::model::Detail,
};

/// Meshing gets half as long as the last frame took, within these bounds: a slow renderer should
/// not also have to draw more frames before a build is whole.
const MIN_BUDGET: Duration = Duration::from_millis(6);
const MAX_BUDGET: Duration = Duration::from_millis(250);

/// In blocks. Between the two a chunk stays as it is, so that orbiting does not flip it to and fro.
const FULL_DETAIL_WITHIN: f32 = 130.0;
const COARSE_BEYOND: f32 = 160.0;

/// A new mesh reaches the screen this many frames later at most.
const FRAMES_TO_SCREEN: u8 = 3;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<BlockMaterials>()
        .register_required_components::<CircuitView, ChunkMeshes>()
        .save_view_component::<CircuitView>()
        .add_observer(despawn_meshes::<Insert, Circuit>)
        .add_observer(despawn_meshes::<Remove, CircuitView>)
        .add_systems(
            PostUpdate,
            (queue_changes, queue_detail_changes, rebuild)
                .chain()
                .after(RedstoneSystems::Publish)
                .before(AssetEventSystems)
                .before(TransformSystems::Propagate)
                .before(VisibilitySystems::VisibilityPropagate),
        )
        .add_systems(Last, request_wake.in_set(WakeSystems::Request));
}

/// What a view has drawn, and what it has yet to.
#[derive(Component, Default)]
struct ChunkMeshes {
    chunks: HashMap<ChunkPos, Chunk>,
    /// How many of them have been drawn at least once.
    drawn: usize,
    /// Oldest first, so that a busy clock cannot keep the rest waiting.
    queue: VecDeque<ChunkPos>,
    moving: Layers,
    /// The circuit's latest tick.
    latest_tick: u64,
    /// The game time at which that tick was first seen.
    latest_tick_at: Duration,
    skins: SkinCache,
    top_layer: Option<i32>,
    block_count: Option<usize>,
    frames_to_screen: u8,
}

#[derive(Default)]
struct Chunk {
    layers: Layers,
    /// `None` until it is drawn.
    detail: Option<Detail>,
    is_queued: bool,
}

impl ChunkMeshes {
    fn enqueue(&mut self, pos: ChunkPos) {
        let chunk = self.chunks.entry(pos).or_default();
        if !std::mem::replace(&mut chunk.is_queued, true) {
            self.queue.push_back(pos);
        }
    }

    fn enqueue_where(&mut self, wanted: impl Fn(ChunkPos, &Chunk) -> bool) {
        for (&pos, chunk) in &mut self.chunks {
            if !chunk.is_queued && wanted(pos, chunk) {
                chunk.is_queued = true;
                self.queue.push_back(pos);
            }
        }
    }
}

fn despawn_meshes<E: EntityEvent, C: Component>(
    event: On<E, C>,
    mut commands: Commands,
    mut views: Query<(&mut CircuitView, &mut ChunkMeshes), Allow<Disabled>>,
) {
    let Ok((mut view, mut meshes)) = views.get_mut(event.event_target()) else {
        return;
    };
    view.progress = 0.0;
    let ChunkMeshes { chunks, moving, .. } = std::mem::take(&mut *meshes);
    for chunk in chunks.into_values() {
        chunk.layers.despawn(&mut commands);
    }
    moving.despawn(&mut commands);
}

fn queue_changes(
    mut changes: MessageReader<ChunkChanged>,
    mut views: Query<
        (&Circuit, Ref<BlockCatalog>, &CircuitView, &mut ChunkMeshes),
        Allow<Disabled>,
    >,
) {
    for (circuit, catalog, view, mut meshes) in &mut views {
        if catalog.is_changed() {
            meshes.skins = SkinCache::default();
        }
        match meshes.block_count.replace(circuit.len()) {
            None => {
                let mut chunks = circuit.chunks();
                chunks.sort_by_key(|chunk| chunk.origin().y);
                for chunk in chunks {
                    meshes.enqueue(chunk);
                }
            }
            // A circuit that is overwritten in place does not report the chunks that it had.
            Some(before) if before != circuit.len() => {
                let built: HashSet<_> = circuit.chunks().into_iter().collect();
                meshes.enqueue_where(|pos, _| !built.contains(&pos));
            }
            Some(_) => {}
        }
        if meshes.top_layer != view.top_layer {
            let [old, new] = [meshes.top_layer, view.top_layer].map(|top| top.unwrap_or(i32::MAX));
            meshes.top_layer = view.top_layer;
            meshes.enqueue_where(|pos, _| {
                let bottom = pos.origin().y;
                bottom + (ChunkPos::SIZE - 1) >= old.min(new) && bottom <= old.max(new)
            });
        }
    }
    for change in changes.read() {
        if let Ok((.., mut meshes)) = views.get_mut(change.dimension) {
            meshes.enqueue(change.chunk);
        }
    }
}

#[derive(SystemParam)]
struct Cameras<'w, 's>(Query<'w, 's, &'static GlobalTransform, With<Camera3d>>);

impl Cameras<'_, '_> {
    /// Gives the distance, in blocks, from a chunk of the view to the nearest camera.
    fn distances(&self, view: &GlobalTransform) -> impl Fn(ChunkPos) -> f32 + use<> {
        let to_view = view.affine().inverse();
        let positions: Vec<_> = self
            .0
            .iter()
            .map(|camera| to_view.transform_point3(camera.translation()))
            .collect();
        move |chunk| {
            let middle = corner(chunk.origin()) + ChunkPos::SIZE as f32 / 2.0;
            let distances = positions.iter().map(|camera| camera.distance(middle));
            distances.reduce(f32::min).unwrap_or(0.0)
        }
    }
}

fn queue_detail_changes(
    cameras: Cameras,
    mut views: Query<(&GlobalTransform, &mut ChunkMeshes), With<CircuitView>>,
) {
    for (transform, mut meshes) in &mut views {
        let distance = cameras.distances(transform);
        meshes.enqueue_where(|pos, chunk| match chunk.detail {
            Some(Detail::Coarse) => distance(pos) < FULL_DETAIL_WITHIN,
            _ => distance(pos) > COARSE_BEYOND,
        });
    }
}

fn rebuild(
    mut writer: LayerWriter,
    cameras: Cameras,
    mut views: Query<(
        Entity,
        (&Circuit, &BlockCatalog, &RedstoneClock),
        (&mut CircuitView, &mut ChunkMeshes),
        &GlobalTransform,
    )>,
    real: Res<Time<Real>>,
    game: Res<Time<Virtual>>,
) {
    let deadline = Instant::now() + (real.delta() / 2).clamp(MIN_BUDGET, MAX_BUDGET);
    for (entity, (circuit, catalog, clock), (mut view, meshes), transform) in &mut views {
        let meshes = meshes.into_inner();
        let distance = cameras.distances(transform);
        let mut mesher = Mesher {
            circuit,
            catalog,
            view: &view,
            skins: &mut meshes.skins,
        };
        meshes.frames_to_screen = meshes.frames_to_screen.saturating_sub(1);

        while let Some(pos) = meshes.queue.pop_front() {
            let mut chunk = meshes.chunks.remove(&pos).unwrap_or_default();
            meshes.drawn -= usize::from(chunk.detail.is_some());
            let detail = if distance(pos) > COARSE_BEYOND {
                Detail::Coarse
            } else {
                Detail::Full
            };
            let quads = mesher.chunk(pos, detail);
            writer.show(
                entity,
                corner(pos.origin()),
                &mut chunk.layers,
                quads.as_ref(),
            );
            if quads.is_some() {
                chunk.detail = Some(detail);
                chunk.is_queued = false;
                meshes.chunks.insert(pos, chunk);
                meshes.drawn += 1;
            }
            meshes.frames_to_screen = FRAMES_TO_SCREEN;
            if Instant::now() > deadline {
                break;
            }
        }

        if meshes.latest_tick != circuit.now() || clock.is_paused() {
            meshes.latest_tick = circuit.now();
            meshes.latest_tick_at = game.elapsed();
        }
        let ahead = (game.elapsed() - meshes.latest_tick_at).div_duration_f32(GAME_TICK);
        let moving = mesher.moving_blocks(ahead.min(1.0));
        writer.show(entity, Vec3::ZERO, &mut meshes.moving, Some(&moving));
        let is_moving = !moving.opaque.is_empty() || !moving.translucent.is_empty();
        if is_moving && !clock.is_paused() && !game.is_paused() {
            meshes.frames_to_screen = FRAMES_TO_SCREEN;
        }

        let progress = match meshes.chunks.len() {
            0 => 1.0,
            all => meshes.drawn as f32 / all as f32,
        };
        if view.progress != progress {
            view.progress = progress;
        }
    }
}

fn request_wake(views: Query<&ChunkMeshes, With<CircuitView>>, requests: Res<WakeRequests>) {
    if views
        .iter()
        .any(|meshes| meshes.frames_to_screen > 0 || !meshes.queue.is_empty())
    {
        requests.request("drawing redstone", Wake::NextFrame);
    }
}

#[cfg(test)]
mod tests;
