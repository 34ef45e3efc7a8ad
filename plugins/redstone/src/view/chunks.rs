//! Keeps a mesh for each chunk. What the user is waiting for is rebuilt at once, and all else within
//! a time budget.

use std::time::Duration;

use bevy::{
    asset::AssetEventSystems,
    camera::visibility::VisibilitySystems,
    ecs::{entity_disabling::Disabled, system::SystemParam},
    platform::time::Instant,
    prelude::*,
};
use bevy_tickwork_core::{SaveAppExt, Wake, WakeRequests, WakeSystems};

use super::{
    CircuitView, corner,
    drawn::DrawnChunks,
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
/// Chunks that the user is waiting for are rebuilt whatever the budget, until they have had this many
/// blocks in one frame. That is the eight chunks that one block can touch, when all are full.
const BLOCKS_AT_ONCE: usize = 8 * ChunkPos::SIZE.pow(3) as usize;
/// A chunk takes as long as this many blocks, however few it has.
const LEAST_BLOCKS: usize = 64;

/// In blocks. Between the two a chunk stays as it is, so that orbiting does not flip it to and fro.
const FULL_DETAIL_WITHIN: f32 = 130.0;
const COARSE_BEYOND: f32 = 160.0;

/// How many frames an idle app still runs after a mesh was written. Bevy draws it with the frame that
/// wrote it, but presents that frame only during a later one.
const FRAMES_TO_SCREEN: u8 = 3;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<BlockMaterials>()
        .register_required_components::<CircuitView, DrawnChunks>()
        .register_required_components::<CircuitView, Drawing>()
        .save_view_component::<CircuitView>()
        .add_observer(despawn_meshes::<Insert, Circuit>)
        .add_observer(despawn_meshes::<Remove, CircuitView>)
        .add_systems(
            PostUpdate,
            (queue_changes, rebuild, show_moving_blocks)
                .chain()
                .after(RedstoneSystems::Publish)
                .before(AssetEventSystems)
                .before(TransformSystems::Propagate)
                .before(VisibilitySystems::VisibilityPropagate),
        )
        .add_systems(Last, request_wake.in_set(WakeSystems::Request));
}

/// What a view keeps from frame to frame, beside its chunks.
#[derive(Component, Default)]
struct Drawing {
    moving: Layers,
    /// The circuit's latest tick.
    latest_tick: u64,
    /// The game time at which that tick was first seen.
    latest_tick_at: Duration,
    skins: SkinCache,
    frames_to_screen: u8,
}

fn despawn_meshes<E: EntityEvent, C: Component>(
    event: On<E, C>,
    mut commands: Commands,
    mut views: Query<(&mut CircuitView, &mut DrawnChunks, &mut Drawing), Allow<Disabled>>,
) {
    if let Ok((mut view, mut chunks, mut drawing)) = views.get_mut(event.event_target()) {
        (view.progress, view.bounds) = (0.0, None);
        std::mem::take(&mut *chunks).despawn(&mut commands);
        std::mem::take(&mut *drawing).moving.despawn(&mut commands);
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

fn queue_changes(
    mut changes: MessageReader<ChunkChanged>,
    cameras: Cameras,
    mut views: Query<
        (
            Entity,
            (&Circuit, Ref<BlockCatalog>, &RedstoneClock),
            (&CircuitView, &mut DrawnChunks, &mut Drawing),
            &GlobalTransform,
        ),
        Allow<Disabled>,
    >,
    game: Res<Time<Virtual>>,
) {
    let changes: Vec<_> = changes.read().collect();
    for (entity, (circuit, catalog, clock), (view, mut chunks, mut drawing), transform) in
        &mut views
    {
        if catalog.is_changed() {
            drawing.skins = SkinCache::default();
        }
        let distance = cameras.distances(transform);
        chunks.follow_view(circuit, view, &distance);

        let own = changes.iter().filter(|change| change.dimension == entity);
        let is_paused = clock.is_paused() || game.is_paused();
        chunks.follow_changes(own.map(|change| change.chunk), is_paused, &distance);
        chunks.refresh_where(|pos, detail| match detail {
            Detail::Coarse => distance(pos) < FULL_DETAIL_WITHIN,
            Detail::Full => distance(pos) > COARSE_BEYOND,
        });
    }
}

fn rebuild(
    mut writer: LayerWriter,
    cameras: Cameras,
    mut views: Query<(
        Entity,
        (&Circuit, &BlockCatalog),
        (&mut CircuitView, &mut DrawnChunks, &mut Drawing),
        &GlobalTransform,
    )>,
    real: Res<Time<Real>>,
) {
    let deadline = Instant::now() + (real.delta() / 2).clamp(MIN_BUDGET, MAX_BUDGET);
    for (entity, (circuit, catalog), (mut view, mut chunks, mut drawing), transform) in &mut views {
        let distance = cameras.distances(transform);
        let mut mesher = Mesher {
            circuit,
            catalog,
            view: &view,
            skins: &mut drawing.skins,
        };
        let (start, mut rebuilt, mut blocks) = (Instant::now(), 0, 0);
        loop {
            let has_time = rebuilt == 0 || Instant::now() < deadline;
            let next = match (has_time, blocks < BLOCKS_AT_ONCE) {
                (true, _) => chunks.queue.pop(),
                (false, true) => chunks.queue.pop_awaited(),
                (false, false) => None,
            };
            let Some(pos) = next else {
                break;
            };
            let detail = if distance(pos) > COARSE_BEYOND {
                Detail::Coarse
            } else {
                Detail::Full
            };
            let (quads, census) = mesher.chunk(pos, detail).unzip();
            blocks += census.as_ref().map_or(0, |it| it.count).max(LEAST_BLOCKS);
            rebuilt += 1;
            let origin = corner(pos.origin());
            writer.show(entity, origin, chunks.layers_mut(pos), quads.as_ref());
            chunks.note_drawn(pos, detail, census);
        }

        drawing.frames_to_screen = drawing.frames_to_screen.saturating_sub(1);
        if rebuilt > 0 {
            debug!("meshed {rebuilt} chunks in {:?}", start.elapsed());
            drawing.frames_to_screen = FRAMES_TO_SCREEN;
        }
        // A load of the game puts other values into the view.
        if rebuilt > 0 || view.is_changed() {
            let measures = (chunks.progress(), chunks.bounds());
            if (view.progress, view.bounds) != measures {
                (view.progress, view.bounds) = measures;
            }
        }
    }
}

fn show_moving_blocks(
    mut writer: LayerWriter,
    mut views: Query<(
        Entity,
        (&Circuit, &BlockCatalog, &RedstoneClock),
        (&CircuitView, &mut Drawing),
    )>,
    game: Res<Time<Virtual>>,
) {
    for (entity, (circuit, catalog, clock), (view, drawing)) in &mut views {
        let drawing = drawing.into_inner();
        if drawing.latest_tick != circuit.now() || clock.is_paused() {
            drawing.latest_tick = circuit.now();
            drawing.latest_tick_at = game.elapsed();
        }
        let ahead = (game.elapsed() - drawing.latest_tick_at).div_duration_f32(GAME_TICK);
        let mut mesher = Mesher {
            circuit,
            catalog,
            view,
            skins: &mut drawing.skins,
        };
        let moving = mesher.moving_blocks(ahead.min(1.0));
        writer.show(entity, Vec3::ZERO, &mut drawing.moving, Some(&moving));
        let is_moving = !moving.opaque.is_empty() || !moving.translucent.is_empty();
        if is_moving && !clock.is_paused() && !game.is_paused() {
            drawing.frames_to_screen = FRAMES_TO_SCREEN;
        }
    }
}

fn request_wake(views: Query<(&CircuitView, &DrawnChunks, &Drawing)>, requests: Res<WakeRequests>) {
    let has_work = |(view, chunks, drawing): (_, &DrawnChunks, &Drawing)| {
        drawing.frames_to_screen > 0 || !chunks.is_up_to_date(view)
    };
    if views.iter().any(has_work) {
        requests.request("drawing redstone", Wake::NextFrame);
    }
}

#[cfg(test)]
mod tests;
