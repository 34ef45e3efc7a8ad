//! A picking backend that walks the grid, so that its cost does not grow with the meshes.

use bevy::{
    camera::visibility::RenderLayers,
    math::bounding::{Aabb3d, RayCast3d},
    picking::{
        PickingSystems,
        backend::{HitData, PointerHits, ray::RayMap},
        hover::HoverMap,
        pointer::PointerId,
    },
    prelude::*,
};

use super::{BlockHit, CircuitView, center, circuit_view::Look, corner};
use crate::{Block, BlockPos, Circuit, Facing};

/// How many cells a ray may cross.
const MAX_STEPS: usize = 4096;
/// In logical pixels. A press that moves further is a drag.
pub(crate) const DRAG_THRESHOLD: f32 = 5.0;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(record_press)
        .add_observer(trigger_click)
        .add_systems(
            PreUpdate,
            (
                cast_rays.in_set(PickingSystems::Backend),
                update_hovered.in_set(PickingSystems::PostHover),
            )
                .run_if(any_with_component::<CircuitView>),
        );
}

/// A block in a [`CircuitView`] was clicked, and not dragged across.
#[derive(EntityEvent, Debug, Clone, Copy)]
#[non_exhaustive]
pub struct BlockClicked {
    /// The dimension.
    pub entity: Entity,
    /// The block and its side.
    pub hit: BlockHit,
    /// The button that clicked.
    pub button: PointerButton,
}

impl BlockHit {
    /// Undoes what [`cast_rays`] did to report a hit.
    fn from_data(data: &HitData, view: &GlobalTransform) -> Option<Self> {
        let to_view = view.affine().inverse();
        let normal = to_view.transform_vector3(data.normal?).normalize_or_zero();
        let inside = to_view.transform_point3(data.position?) - normal * 0.01;
        let side = Facing::ALL
            .into_iter()
            .find(|side| side.offset() == normal.round().as_ivec3())?;
        let pos = inside.floor().as_ivec3().into();
        let half = if inside.y.rem_euclid(1.0) > 0.5 {
            crate::Half::Upper
        } else {
            crate::Half::Lower
        };
        Some(Self { pos, side, half })
    }
}

fn cast_rays(
    rays: Res<RayMap>,
    cameras: Query<(&Camera, Option<&RenderLayers>), With<Camera3d>>,
    views: Query<(
        Entity,
        (&Circuit, &CircuitView),
        (
            &GlobalTransform,
            &InheritedVisibility,
            Option<&RenderLayers>,
        ),
    )>,
    mut hits: MessageWriter<PointerHits>,
) {
    for (id, ray) in rays.iter() {
        let Ok((camera, camera_layers)) = cameras.get(id.camera) else {
            continue;
        };
        for (entity, (circuit, view), (transform, visible, layers)) in &views {
            let shares_a_layer = camera_layers
                .unwrap_or_default()
                .intersects(layers.unwrap_or_default());
            if !visible.get() || !shares_a_layer {
                continue;
            }
            if let Some(hit) = hit_along(*ray, id.camera, (circuit, view), transform) {
                let order = camera.order as f32;
                hits.write(PointerHits::new(id.pointer, vec![(entity, hit)], order));
            }
        }
    }
}

/// `ray` is in the world's space.
fn hit_along(
    ray: Ray3d,
    camera: Entity,
    (circuit, view): (&Circuit, &CircuitView),
    transform: &GlobalTransform,
) -> Option<HitData> {
    let (to_world, to_view) = (transform.affine(), transform.affine().inverse());
    let direction = Dir3::new(to_view.transform_vector3(*ray.direction)).ok()?;
    let local = Ray3d::new(to_view.transform_point3(ray.origin), direction);
    let (point, side) = cast(circuit, view, local)?;
    let point = to_world.transform_point3(point);
    let normal = to_world.transform_vector3(side.offset().as_vec3());
    let depth = point.distance(ray.origin);
    Some(HitData::new(
        camera,
        depth,
        Some(point),
        normal.try_normalize(),
    ))
}

/// The first point of a block, or else of the floor, that the ray meets, and the side that it is on.
fn cast(circuit: &Circuit, view: &CircuitView, ray: Ray3d) -> Option<(Vec3, Facing)> {
    if let Some((_, point, Aabb3d { min, max })) =
        blocks_along(circuit, view, ray, MAX_STEPS).next()
    {
        let (min, max) = (Vec3::from(min), Vec3::from(max));
        // A point on the very edge would be taken for the next cell.
        let inside = point.clamp(min + 0.002, max - 0.002);
        return Some((inside, nearest_side(point, min, max)?));
    }

    let floor = Vec3::Y * view.floor? as f32;
    let distance = ray.intersect_plane(floor, InfinitePlane3d::new(Dir3::Y))?;
    let point = ray.get_point(distance);
    let above = BlockPos::from((point + Vec3::Y * 0.5).floor().as_ivec3());
    // A click on the floor must neither reach a block that is hidden, nor build out of sight.
    let is_clear = view.shows(above) && circuit.block(above.step(Facing::Down)) == Block::Air;
    (is_clear && distance < MAX_STEPS as f32).then_some((point, Facing::Up))
}

/// The blocks that are drawn whole within that many cells, where the ray meets each, and its box.
fn blocks_along(
    circuit: &Circuit,
    view: &CircuitView,
    ray: Ray3d,
    steps: usize,
) -> impl Iterator<Item = (BlockPos, Vec3, Aabb3d)> {
    let caster = RayCast3d::from_ray(ray, f32::MAX);
    cells_along(ray).take(steps).filter_map(move |pos| {
        let outline = circuit.block(pos).outline()?;
        let bounds = Aabb3d::from_min_max(corner(pos) + outline.min, corner(pos) + outline.max);
        let point = ray.get_point(caster.aabb_intersection_at(&bounds)?);
        (view.look(circuit, pos) == Look::Whole).then_some((pos, point, bounds))
    })
}

/// Whether nothing opaque stands between `eye` and the block at `pos`.
pub(crate) fn is_in_sight(circuit: &Circuit, view: &CircuitView, eye: Vec3, pos: BlockPos) -> bool {
    let way = center(pos) - eye;
    let steps = way.abs().element_sum() as usize + 4;
    let Ok(direction) = Dir3::new(way) else {
        return false;
    };
    let mut met = blocks_along(circuit, view, Ray3d::new(eye, direction), steps).map(|hit| hit.0);
    met.find(|&other| other == pos || circuit.block(other).is_opaque()) == Some(pos)
}

/// The side of a box that `point` is closest to.
fn nearest_side(point: Vec3, min: Vec3, max: Vec3) -> Option<Facing> {
    let distance_to = |side: &Facing| {
        let outwards = side.offset().as_vec3();
        let plane = if outwards.element_sum() > 0.0 {
            max
        } else {
            min
        };
        (point - plane).dot(outwards).abs()
    };
    Facing::ALL
        .into_iter()
        .min_by(|a, b| distance_to(a).total_cmp(&distance_to(b)))
}

/// The cells that the ray passes through, nearest first.
fn cells_along(ray: Ray3d) -> impl Iterator<Item = BlockPos> {
    let mut cell = ray.origin.floor().as_ivec3();
    let step = ray.direction.signum().as_ivec3();
    let per_cell = ray.direction.recip().abs();
    let boundary = cell.as_vec3() + step.max(IVec3::ZERO).as_vec3();
    // Along an axis that the ray never crosses this is infinite, or not a number.
    let mut next = ((boundary - ray.origin).abs() * per_cell).map(|at| at.min(f32::INFINITY));
    let advance = move || {
        let (here, axis) = (cell, next.min_position());
        cell[axis] = cell[axis].wrapping_add(step[axis]);
        next[axis] += per_cell[axis];
        here.into()
    };
    std::iter::repeat_with(advance)
}

fn update_hovered(
    hovers: Res<HoverMap>,
    mut views: Query<(Entity, &mut CircuitView, &GlobalTransform)>,
) {
    for (entity, mut view, transform) in &mut views {
        let data = hovers
            .get(&PointerId::Mouse)
            .and_then(|hits| hits.get(&entity));
        let hovered = data.and_then(|data| BlockHit::from_data(data, transform));
        if view.hovered != hovered {
            view.hovered = hovered;
        }
    }
}

fn record_press(press: On<Pointer<Press>>, mut views: Query<&mut CircuitView>) {
    if let Ok(mut view) = views.get_mut(press.entity) {
        view.pressed_at = Some(press.pointer_location.position);
    }
}

fn trigger_click(
    click: On<Pointer<Click>>,
    mut commands: Commands,
    views: Query<(&Circuit, &CircuitView, &GlobalTransform)>,
    cameras: Query<(&Camera, &GlobalTransform)>,
) {
    if let Ok((circuit, view, transform)) = views.get(click.entity)
        && click.entity == click.original_event_target()
        && let Some(pressed_at) = view.pressed_at
        && pressed_at.distance(click.pointer_location.position) <= DRAG_THRESHOLD
        // The click's own hit is where the pointer was a frame ago, which may be another block.
        && let Ok((camera, eye)) = cameras.get(click.hit.camera)
        && let Ok(ray) = camera.viewport_to_world(eye, pressed_at)
        && let Some(data) = hit_along(ray, click.hit.camera, (circuit, view), transform)
        && let Some(hit) = BlockHit::from_data(&data, transform)
    {
        let (entity, button) = (click.entity, click.button);
        commands.trigger(BlockClicked {
            entity,
            hit,
            button,
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Slice;

    /// Goes through `HitData`, as a click does.
    fn hit(circuit: &Circuit, view: &CircuitView, from: Vec3, to: Vec3) -> Option<(IVec3, Facing)> {
        let (point, side) = cast(circuit, view, Ray3d::new(from, Dir3::new(to - from).ok()?))?;
        let normal = side.offset().as_vec3();
        let data = HitData::new(Entity::PLACEHOLDER, 0.0, Some(point), Some(normal));
        let hit = BlockHit::from_data(&data, &GlobalTransform::IDENTITY)?;
        Some((hit.pos.into(), hit.side))
    }

    #[test]
    fn finds_the_first_block_and_its_side() {
        let mut circuit = Circuit::default();
        circuit.set(BlockPos::new(-3, 0, 0), Block::SOLID);
        circuit.set(BlockPos::new(-1, 0, 0), Block::Dust);
        circuit.set(BlockPos::new(-1, 4, 0), Block::Lamp);
        let mut view = CircuitView::default();

        let (east, above) = (Vec3::new(5.0, 0.5, 0.5), Vec3::new(-0.5, 9.0, 0.5));
        let over_the_dust = hit(&circuit, &view, east, east - Vec3::X);
        assert_eq!(over_the_dust, Some((IVec3::new(-3, 0, 0), Facing::East)));
        let down = |view: &CircuitView| hit(&circuit, view, above, above - Vec3::Y);
        assert_eq!(down(&view), Some((IVec3::new(-1, 4, 0), Facing::Up)));
        view.slice = Some(Slice::up_to(3));
        assert_eq!(down(&view), Some((IVec3::new(-1, 0, 0), Facing::Up)));

        let ground = Vec3::new(7.5, 0.0, -2.5);
        assert_eq!(hit(&circuit, &view, above, ground), None);
        view.floor = Some(0);
        let below_the_floor = Some((IVec3::new(7, -1, -3), Facing::Up));
        assert_eq!(hit(&circuit, &view, above, ground), below_the_floor);
    }

    #[test]
    fn what_is_hidden_cannot_be_clicked() {
        let mut circuit = Circuit::default();
        for (y, block) in [(-1, Block::SOLID), (1, Block::Lamp), (2, Block::GLASS)] {
            circuit.set(BlockPos::new(0, y, 0), block);
        }
        let mut view = CircuitView {
            floor: Some(0),
            ..default()
        };
        let height = |view: &CircuitView, x| {
            let above = Vec3::new(x, 9.0, 0.5);
            hit(&circuit, view, above, above - Vec3::Y).map(|(pos, _)| pos.y)
        };
        assert_eq!(height(&view, 0.5), Some(2));
        view.redstone_only = true;
        assert_eq!(height(&view, 0.5), Some(1));
        view.slice = Some(Slice::up_to(0));
        assert_eq!((height(&view, 0.5), height(&view, 1.5)), (None, Some(-1)));
        view.slice = "x from 2".parse().ok();
        assert_eq!((height(&view, 1.5), height(&view, 2.5)), (None, Some(-1)));
    }
}
