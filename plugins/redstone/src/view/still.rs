//! One mesh for a whole circuit that never changes, such as a clipboard's.

use std::cmp::Reverse;

use bevy::prelude::*;

use super::{
    CircuitView, corner,
    mesh::to_mesh,
    mesher::{Mesher, SkinCache},
};
use crate::{
    BlockCatalog, Circuit,
    block::model::{Detail, Quad},
};

/// More blocks than this get the simple models.
const MAX_DETAILED: usize = 20_000;
/// Once it has this many quads, the lower chunks are left out.
const MAX_QUADS: usize = 300_000;

pub(crate) fn still_mesh(circuit: &Circuit, catalog: &BlockCatalog) -> Mesh {
    let detail = match circuit.len() {
        ..=MAX_DETAILED => Detail::Full,
        _ => Detail::Coarse,
    };
    let mut mesher = Mesher {
        circuit,
        catalog,
        view: &CircuitView::default(),
        skins: &mut SkinCache::default(),
    };
    let mut chunks = circuit.chunks();
    chunks.sort_by_key(|chunk| Reverse(chunk.origin().y));
    let mut all = Vec::new();
    for chunk in chunks {
        if all.len() < MAX_QUADS
            && let Some((quads, _)) = mesher.chunk(chunk, detail)
        {
            for mut quad in quads.opaque.into_iter().chain(quads.translucent) {
                quad.corners = quad.corners.map(|it| it + corner(chunk.origin()));
                all.push(quad);
            }
        }
    }
    // Translucent quads hide nothing, so the higher ones are drawn last.
    all.sort_by(|a, b| height(a).total_cmp(&height(b)));
    to_mesh(&all)
}

fn height(quad: &Quad) -> f32 {
    quad.corners.iter().map(|it| it.y).sum()
}
