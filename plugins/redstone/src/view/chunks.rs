//! Keeps a mesh for each chunk, rebuilding those that change within a time budget.

use std::{collections::VecDeque, time::Duration};

use bevy::{
    asset::AssetEventSystems,
    camera::{
        primitives::Aabb,
        visibility::{NoAutoAabb, RenderLayers, VisibilitySystems},
    },
    ecs::system::SystemParam,
    light::{NotShadowCaster, NotShadowReceiver},
    platform::{
        collections::{HashMap, HashSet},
        time::Instant,
    },
    prelude::*,
};
use bevy_tickwork_core::{Wake, WakeRequests, WakeSystems};

use super::{
    CircuitView, atlas, corner,
    mesher::Mesher,
    models::Detail,
    quads::{self, Quad, Quads},
    skin::Skins,
};
use crate::{BlockCatalog, ChunkChanged, ChunkPos, Circuit, RedstoneClock, RedstoneSystems};

/// Meshing gets half as long as the last frame took, within these bounds: a slow renderer should
/// not also have to draw more frames before a build is whole.
const LEAST_BUDGET: Duration = Duration::from_millis(6);
const MOST_BUDGET: Duration = Duration::from_millis(250);

/// In blocks. Between the two a chunk stays as it is, so that orbiting does not flip it to and fro.
const FULL_DETAIL_WITHIN: f32 = 130.0;
const COARSE_BEYOND: f32 = 160.0;

/// A push takes two game ticks of 50 ms.
const PUSH_SECONDS: f32 = 0.1;
const PUSH_PER_TICK: f32 = 0.5;

/// A new mesh reaches the screen this many frames later at most.
const FRAMES_TO_SCREEN: u8 = 3;

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<BlockMaterials>()
        .add_observer(forget_meshes::<Insert, Circuit>)
        .add_observer(forget_meshes::<Remove, CircuitView>)
        .add_systems(
            PostUpdate,
            (queue_changes, queue_detail, rebuild)
                .chain()
                .after(RedstoneSystems::Publish)
                .before(AssetEventSystems)
                .before(TransformSystems::Propagate)
                .before(VisibilitySystems::VisibilityPropagate),
        )
        .add_systems(Last, stay_awake.in_set(WakeSystems::Request));
}

#[derive(Resource)]
pub(crate) struct BlockMaterials {
    opaque: Handle<StandardMaterial>,
    translucent: Handle<StandardMaterial>,
    pub ghost: Handle<StandardMaterial>,
}

impl FromWorld for BlockMaterials {
    fn from_world(world: &mut World) -> Self {
        let atlas = world.add_asset(atlas::image());
        let mut material = |alpha_mode, alpha| {
            world.add_asset(StandardMaterial {
                base_color: Color::WHITE.with_alpha(alpha),
                base_color_texture: Some(atlas.clone()),
                unlit: true,
                alpha_mode,
                ..default()
            })
        };
        Self {
            opaque: material(AlphaMode::Opaque, 1.0),
            translucent: material(AlphaMode::Blend, 1.0),
            ghost: material(AlphaMode::Blend, 0.7),
        }
    }
}

/// What a view has drawn, and what it has yet to.
#[derive(Component, Default)]
pub(crate) struct ChunkMeshes {
    chunks: HashMap<ChunkPos, Chunk>,
    /// How many of them have been drawn at least once.
    drawn: usize,
    /// Oldest first, so that a busy clock cannot keep the rest waiting.
    queue: VecDeque<ChunkPos>,
    moving: Layers,
    /// The circuit's latest tick, and the game time at which it was first seen.
    tick: (u64, Duration),
    skins: Skins,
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

/// The opaque mesh and the translucent one, where there is anything in them.
type Layers = [Option<(Entity, Handle<Mesh>)>; 2];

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

fn forget_meshes<E: EntityEvent, C: Component>(
    event: On<E, C>,
    mut commands: Commands,
    mut views: Query<(&mut CircuitView, &mut ChunkMeshes)>,
) {
    let Ok((mut view, mut meshes)) = views.get_mut(event.event_target()) else {
        return;
    };
    view.progress = 0.0;
    let ChunkMeshes { chunks, moving, .. } = std::mem::take(&mut *meshes);
    let layers = chunks.into_values().flat_map(|chunk| chunk.layers);
    for (entity, _) in layers.chain(moving).flatten() {
        commands.entity(entity).try_despawn();
    }
}

fn queue_changes(
    mut changes: MessageReader<ChunkChanged>,
    mut views: Query<(&Circuit, Ref<BlockCatalog>, &CircuitView, &mut ChunkMeshes)>,
) {
    for (circuit, catalog, view, mut meshes) in &mut views {
        if catalog.is_changed() {
            meshes.skins = Skins::default();
        }
        match meshes.block_count.replace(circuit.len()) {
            None => {
                let mut chunks = circuit.chunks();
                chunks.sort_by_key(|chunk| chunk.origin().y);
                chunks.into_iter().for_each(|chunk| meshes.enqueue(chunk));
            }
            // A circuit that is overwritten in place does not report the chunks that it had.
            Some(before) if before != circuit.len() => {
                let built = HashSet::<_>::from_iter(circuit.chunks());
                meshes.enqueue_where(|pos, _| !built.contains(&pos));
            }
            Some(_) => {}
        }
        if meshes.top_layer != view.top_layer {
            let [was, is] = [meshes.top_layer, view.top_layer].map(|top| top.unwrap_or(i32::MAX));
            meshes.top_layer = view.top_layer;
            meshes.enqueue_where(|pos, _| {
                let bottom = pos.origin().y;
                bottom + (ChunkPos::SIZE - 1) >= was.min(is) && bottom <= was.max(is)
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
struct Eyes<'w, 's>(Query<'w, 's, &'static GlobalTransform, With<Camera3d>>);

impl Eyes<'_, '_> {
    /// Gives the distance, in blocks, from a chunk of the view to the nearest camera.
    fn distances(&self, view: &GlobalTransform) -> impl Fn(ChunkPos) -> f32 + use<> {
        let to_view = view.affine().inverse();
        let eyes =
            Vec::from_iter((self.0.iter()).map(|eye| to_view.transform_point3(eye.translation())));
        move |chunk| {
            let middle = corner(chunk.origin()) + ChunkPos::SIZE as f32 / 2.0;
            let distances = eyes.iter().map(|eye| eye.distance(middle));
            distances.reduce(f32::min).unwrap_or(0.0)
        }
    }
}

fn queue_detail(
    eyes: Eyes,
    mut views: Query<(&GlobalTransform, &mut ChunkMeshes), With<CircuitView>>,
) {
    for (transform, mut meshes) in &mut views {
        let distance = eyes.distances(transform);
        meshes.enqueue_where(|pos, chunk| match chunk.detail {
            Some(Detail::Coarse) => distance(pos) < FULL_DETAIL_WITHIN,
            _ => distance(pos) > COARSE_BEYOND,
        });
    }
}

fn rebuild(
    mut canvas: Canvas,
    eyes: Eyes,
    mut views: Query<(
        Entity,
        (&Circuit, &BlockCatalog, &RedstoneClock),
        (&mut CircuitView, &mut ChunkMeshes),
        &GlobalTransform,
    )>,
    real: Res<Time<Real>>,
    game: Res<Time<Virtual>>,
) {
    let deadline = Instant::now() + (real.delta() / 2).clamp(LEAST_BUDGET, MOST_BUDGET);
    for (entity, (circuit, catalog, clock), (mut view, meshes), transform) in &mut views {
        let meshes = meshes.into_inner();
        let distance = eyes.distances(transform);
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
            let detail = match distance(pos) > COARSE_BEYOND {
                true => Detail::Coarse,
                false => Detail::Full,
            };
            let quads = mesher.chunk(pos, detail);
            canvas.show(
                entity,
                corner(pos.origin()),
                &mut chunk.layers,
                quads.as_ref(),
            );
            if quads.is_some() {
                (chunk.detail, chunk.is_queued) = (Some(detail), false);
                meshes.chunks.insert(pos, chunk);
                meshes.drawn += 1;
            }
            meshes.frames_to_screen = FRAMES_TO_SCREEN;
            if Instant::now() > deadline {
                break;
            }
        }

        if meshes.tick.0 != circuit.now() || clock.is_paused() {
            meshes.tick = (circuit.now(), game.elapsed());
        }
        let ahead = (game.elapsed() - meshes.tick.1).as_secs_f32() / PUSH_SECONDS;
        let moving = mesher.moving_blocks(ahead.min(PUSH_PER_TICK));
        canvas.show(entity, Vec3::ZERO, &mut meshes.moving, Some(&moving));
        if !moving.opaque.is_empty() && !clock.is_paused() && !game.is_paused() {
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

#[derive(SystemParam)]
struct Canvas<'w, 's> {
    commands: Commands<'w, 's>,
    meshes: ResMut<'w, Assets<Mesh>>,
    materials: Res<'w, BlockMaterials>,
    render_layers: Query<'w, 's, &'static RenderLayers>,
}

impl Canvas<'_, '_> {
    /// Makes `layers`, which are children of `view`, show `quads` at `origin`.
    fn show(&mut self, view: Entity, origin: Vec3, layers: &mut Layers, quads: Option<&Quads>) {
        let nothing = Quads::default();
        let quads = quads.unwrap_or(&nothing);
        let contents = [
            (&quads.opaque, &self.materials.opaque),
            (&quads.translucent, &self.materials.translucent),
        ];
        for (layer, (quads, material)) in layers.iter_mut().zip(contents) {
            let Some(bounds) = bounds(quads) else {
                if let Some((entity, _)) = layer.take() {
                    self.commands.entity(entity).try_despawn();
                }
                continue;
            };
            let (entity, mesh) = layer.get_or_insert_with(|| {
                let mesh = self.meshes.reserve_handle();
                let child = self.commands.spawn((
                    scenery(mesh.clone(), material.clone()),
                    Transform::from_translation(origin),
                    self.render_layers.get(view).cloned().unwrap_or_default(),
                    ChildOf(view),
                ));
                (child.id(), mesh)
            });
            self.commands.entity(*entity).try_insert(bounds);
            (self.meshes.insert(&*mesh, quads::to_mesh(quads)))
                .expect("the handle should keep its id alive");
        }
    }
}

/// A mesh of [`Quad`]s. Its data goes to the GPU only, so Bevy can neither pick nor measure it.
pub(crate) fn scenery(mesh: Handle<Mesh>, material: Handle<StandardMaterial>) -> impl Bundle {
    (
        Mesh3d(mesh),
        MeshMaterial3d(material),
        (NoAutoAabb, Pickable::IGNORE),
        (NotShadowCaster, NotShadowReceiver),
    )
}

fn bounds(quads: &[Quad]) -> Option<Aabb> {
    Aabb::enclosing(quads.iter().flat_map(|quad| quad.corners))
}

fn stay_awake(views: Query<&ChunkMeshes, With<CircuitView>>, requests: Res<WakeRequests>) {
    if (views.iter()).any(|meshes| meshes.frames_to_screen > 0 || !meshes.queue.is_empty()) {
        requests.request("drawing redstone", Wake::NextFrame);
    }
}

#[cfg(test)]
mod tests;
