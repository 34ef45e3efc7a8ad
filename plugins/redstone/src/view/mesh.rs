//! Turns quads into a Bevy mesh.

use bevy::{
    asset::RenderAssetUsages,
    mesh::{Indices, MeshVertexAttribute, PrimitiveTopology, VertexAttributeValues, VertexFormat},
    prelude::*,
};

use super::atlas;
use crate::block::model::Quad;

pub(crate) fn to_mesh(quads: &[Quad]) -> Mesh {
    // Large builds have millions of vertices, and half of the usual precision is plenty.
    const UV: MeshVertexAttribute = MeshVertexAttribute {
        format: VertexFormat::Unorm16x2,
        ..Mesh::ATTRIBUTE_UV_0
    };
    const COLOR: MeshVertexAttribute = MeshVertexAttribute {
        format: VertexFormat::Unorm16x4,
        ..Mesh::ATTRIBUTE_COLOR
    };
    let unit = f32::from(u16::MAX);
    let positions: Vec<Vec3> = quads.iter().flat_map(|quad| quad.corners).collect();
    let uvs = quads
        .iter()
        .flat_map(|quad| quad.uvs.map(|uv| atlas::uv(quad.tile, uv)))
        .map(|uv| (uv * unit).as_u16vec2().to_array());
    let colors = quads
        .iter()
        .flat_map(|quad| quad.colors)
        .map(|color| (color * unit).as_u16vec4().to_array());
    let indices = (0..quads.len() as u32).flat_map(|i| [0, 1, 2, 0, 2, 3].map(|j| 4 * i + j));

    Mesh::new(
        PrimitiveTopology::TriangleList,
        RenderAssetUsages::RENDER_WORLD,
    )
    .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions)
    .with_inserted_attribute(UV, VertexAttributeValues::Unorm16x2(uvs.collect()))
    .with_inserted_attribute(COLOR, VertexAttributeValues::Unorm16x4(colors.collect()))
    .with_inserted_indices(Indices::U32(indices.collect()))
}
