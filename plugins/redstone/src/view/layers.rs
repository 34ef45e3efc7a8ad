//! The entities that show quads: one for the opaque ones, and one for the translucent.

use bevy::{
    camera::{
        primitives::Aabb,
        visibility::{NoAutoAabb, RenderLayers},
    },
    ecs::system::SystemParam,
    light::{NotShadowCaster, NotShadowReceiver},
    prelude::*,
};
use bevy_tickwork_core::Unsaved;

use super::{atlas, mesh::to_mesh};
use crate::block::model::{Quad, Quads};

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

/// The opaque mesh and the translucent one, where there is anything in them.
#[derive(Default)]
pub(super) struct Layers([Option<(Entity, Handle<Mesh>)>; 2]);

impl Layers {
    pub(super) fn despawn(self, commands: &mut Commands) {
        for (entity, _) in self.0.into_iter().flatten() {
            commands.entity(entity).try_despawn();
        }
    }
}

#[derive(SystemParam)]
pub(super) struct LayerWriter<'w, 's> {
    commands: Commands<'w, 's>,
    meshes: ResMut<'w, Assets<Mesh>>,
    materials: Res<'w, BlockMaterials>,
    render_layers: Query<'w, 's, &'static RenderLayers>,
}

impl LayerWriter<'_, '_> {
    /// Makes `layers`, which are children of `view`, show `quads` at `origin`.
    pub(super) fn show(
        &mut self,
        view: Entity,
        origin: Vec3,
        layers: &mut Layers,
        quads: Option<&Quads>,
    ) {
        let nothing = Quads::default();
        let quads = quads.unwrap_or(&nothing);
        let contents = [
            (&quads.opaque, &self.materials.opaque),
            (&quads.translucent, &self.materials.translucent),
        ];
        for (layer, (quads, material)) in layers.0.iter_mut().zip(contents) {
            let Some(bounds) = bounds(quads) else {
                if let Some((entity, _)) = layer.take() {
                    self.commands.entity(entity).try_despawn();
                }
                continue;
            };
            let (entity, mesh) = layer.get_or_insert_with(|| {
                let mesh = self.meshes.reserve_handle();
                let child = self.commands.spawn((
                    quad_mesh_bundle(mesh.clone(), material.clone()),
                    NoAutoAabb,
                    Transform::from_translation(origin),
                    self.render_layers.get(view).cloned().unwrap_or_default(),
                    ChildOf(view),
                ));
                (child.id(), mesh)
            });
            self.commands.entity(*entity).try_insert(bounds);
            self.meshes
                .insert(&*mesh, to_mesh(quads))
                .expect("the handle should keep its id alive");
        }
    }
}

/// A mesh of [`Quad`]s. Its data goes to the GPU only, so Bevy cannot pick it.
///
/// It must get an [`Aabb`]: the endless one that stands in for none is culled in a view along an axis.
pub(crate) fn quad_mesh_bundle(
    mesh: Handle<Mesh>,
    material: Handle<StandardMaterial>,
) -> impl Bundle {
    (
        Mesh3d(mesh),
        MeshMaterial3d(material),
        (Pickable::IGNORE, Unsaved),
        (NotShadowCaster, NotShadowReceiver),
    )
}

fn bounds(quads: &[Quad]) -> Option<Aabb> {
    Aabb::enclosing(quads.iter().flat_map(|quad| quad.corners))
}
