// One scene of the stage: five layers over a blank, masked by a transition.

struct Scene {
    layer_rects: array<vec4<f32>, 5>,
    blank: f32,
    keyed_layers: u32,
    pattern: u32,
    progress: f32,
    offset_y: f32,
}

@group(1) @binding(0) var<uniform> scene: Scene;
@group(1) @binding(1) var background: texture_2d<f32>;
@group(1) @binding(2) var left: texture_2d<f32>;
@group(1) @binding(3) var right: texture_2d<f32>;
@group(1) @binding(4) var center: texture_2d<f32>;
@group(1) @binding(5) var overlap: texture_2d<f32>;

// The patterns are defined on a screen of this height.
const ROWS: f32 = 480.0;

fn premultiplied(picture: texture_2d<f32>, at: vec2<i32>, keyed: bool) -> vec4<f32> {
    let last = vec2<i32>(textureDimensions(picture)) - 1;
    let color = textureLoad(picture, clamp(at, vec2(0), last), 0);
    let is_key = keyed && color.g > 0.995 && color.r + color.b < 0.0001;
    return select(vec4(color.rgb * color.a, color.a), vec4(0.0), is_key);
}

// Filters by hand, because a sampler would smear the colour of transparent pixels into the edges.
fn blend_layer(below: vec3<f32>, picture: texture_2d<f32>, layer: u32, uv: vec2<f32>) -> vec3<f32> {
    let place = scene.layer_rects[layer];
    if any(uv < place.xy) || any(uv >= place.zw) {
        return below;
    }
    let size = vec2<f32>(textureDimensions(picture));
    let position = (uv - place.xy) / (place.zw - place.xy) * size - 0.5;
    let at = vec2<i32>(floor(position));
    let weight = fract(position);
    let keyed = (scene.keyed_layers & (1u << layer)) != 0u;
    let upper = mix(premultiplied(picture, at, keyed), premultiplied(picture, at + vec2(1, 0), keyed), weight.x);
    let lower = mix(premultiplied(picture, at + vec2(0, 1), keyed), premultiplied(picture, at + 1, keyed), weight.x);
    let color = mix(upper, lower, weight.y);
    return below * (1.0 - color.a) + color.rgb;
}

// A cell's rank, from 0 to 15, in a 4 by 4 ordered dither.
fn dither_rank(cell: vec2<u32>) -> u32 {
    let diagonal = cell.x ^ cell.y;
    return (diagonal & 1u) * 8u + (cell.y & 1u) * 4u + (diagonal & 2u) + (cell.y & 2u) / 2u;
}

fn coverage(uv: vec2<f32>, size: vec2<f32>) -> f32 {
    // Cells are whole pixels, or the fine patterns would shimmer.
    let cell = vec2<u32>(uv * size / max(1.0, round(size.y / ROWS)));
    switch scene.pattern {
        case 1u: {
            return f32(f32(dither_rank(cell)) < scene.progress * 16.0);
        }
        case 2u: {
            return f32(f32(cell.y % 8u) < scene.progress * 8.0);
        }
        case 3u: {
            // 15 bands of 32 rows, filling 4 rows a step, each a step behind the last: 22 steps.
            let row = uv.y * ROWS;
            return f32(row % 32.0 < (scene.progress * 22.0 - floor(row / 32.0)) * 4.0);
        }
        default: {
            return scene.progress;
        }
    }
}

@fragment
fn fragment(
    @location(0) node_uv: vec2<f32>,
    @location(3) @interpolate(flat) node_size: vec2<f32>,
) -> @location(0) vec4<f32> {
    let uv = node_uv - vec2(0.0, scene.offset_y);
    var color = vec3(scene.blank);
    color = blend_layer(color, background, 0u, uv);
    color = blend_layer(color, left, 1u, uv);
    color = blend_layer(color, right, 2u, uv);
    color = blend_layer(color, center, 3u, uv);
    color = blend_layer(color, overlap, 4u, uv);
    return vec4(color, coverage(node_uv, node_size));
}
