//! The material that draws a scene's layers and masks them.
//!
//! A scene is opaque, so any transition is the new scene masked over the old one.

use bevy::{
    asset::{load_internal_asset, uuid_handle},
    prelude::*,
    render::render_resource::AsBindGroup,
    shader::ShaderRef,
};

const SHADER: Handle<Shader> = uuid_handle!("6f1d0c52-8a4e-4b39-9c57-3e2b7d41a0f8");

/// Background, left, right, centre and overlap: the order of drawing.
pub(super) const LAYERS: usize = 5;
/// Where the middle of each layer stands, as a fraction of the background's width.
const LAYER_CENTERS: [f32; LAYERS] = [0.5, 0.25, 0.75, 0.5, 0.5];

pub(super) fn plugin(app: &mut App) {
    load_internal_asset!(app, SHADER, "material.wgsl", Shader::from_wgsl);
    app.add_plugins(UiMaterialPlugin::<SceneMaterial>::default());
}

/// The shapes of a mask. The shader knows them by number.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum MaskPattern {
    Blend = 0,
    Dither = 1,
    Blinds = 2,
    Cascade = 3,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct SceneEffect {
    pub pattern: MaskPattern,
    /// How much of the scene shows, from 0 to 1.
    pub progress: f32,
    /// How far the scene is moved down, as a fraction of its height.
    pub offset_y: f32,
}

impl SceneEffect {
    pub const NONE: Self = Self {
        pattern: MaskPattern::Blend,
        progress: 1.0,
        offset_y: 0.0,
    };
}

/// Where each layer goes, in fractions of the stage; an empty rectangle for an empty layer.
///
/// The background is fitted to the stage, and characters keep their size in proportion to it.
pub(super) fn place_layers(sizes: [Option<Vec2>; LAYERS], stage: Vec2) -> [Rect; LAYERS] {
    let canvas = sizes[0].unwrap_or(stage);
    let fit = (stage / canvas).min_element();
    let area = Rect::from_center_size(stage / 2.0, canvas * fit);
    std::array::from_fn(|layer| {
        let Some(size) = sizes[layer] else {
            return Rect::default();
        };
        let size = size * fit * (canvas / size).min_element().min(1.0);
        let middle = area.min.x + area.width() * LAYER_CENTERS[layer];
        let corner = Vec2::new(middle - size.x / 2.0, area.max.y - size.y);
        Rect::from_corners(corner / stage, (corner + size) / stage)
    })
}

#[derive(Asset, AsBindGroup, TypePath, Clone, PartialEq)]
pub(crate) struct SceneMaterial {
    #[uniform(0)]
    pub layer_rects: [Vec4; LAYERS],
    /// The grey level behind the pictures.
    #[uniform(0)]
    pub blank: f32,
    /// A bit for each layer in which pure green is transparent.
    #[uniform(0)]
    pub keyed_layers: u32,
    #[uniform(0)]
    pub pattern: u32,
    #[uniform(0)]
    pub progress: f32,
    #[uniform(0)]
    pub offset_y: f32,
    #[texture(1)]
    pub background: Option<Handle<Image>>,
    #[texture(2)]
    pub left: Option<Handle<Image>>,
    #[texture(3)]
    pub right: Option<Handle<Image>>,
    #[texture(4)]
    pub center: Option<Handle<Image>>,
    #[texture(5)]
    pub overlap: Option<Handle<Image>>,
}

impl UiMaterial for SceneMaterial {
    fn fragment_shader() -> ShaderRef {
        SHADER.into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const STAGE: Vec2 = Vec2::new(1280.0, 720.0);

    fn in_pixels(sizes: [Option<Vec2>; LAYERS]) -> [IRect; LAYERS] {
        place_layers(sizes, STAGE).map(|place| {
            Rect::from_corners((place.min * STAGE).round(), (place.max * STAGE).round()).as_irect()
        })
    }

    #[test]
    fn halves_of_a_narrow_background_meet_in_the_middle() {
        let (whole, half) = (Some(Vec2::new(640.0, 480.0)), Some(Vec2::new(320.0, 480.0)));
        let expected = [
            (160, 1120),
            (160, 640),
            (640, 1120),
            (400, 880),
            (160, 1120),
        ];
        assert_eq!(
            in_pixels([whole, half, half, half, whole]),
            expected.map(|(left, right)| IRect::new(left, 0, right, 720))
        );
    }

    #[test]
    fn characters_stand_on_the_bottom_edge_and_shrink_to_fit() {
        let (short, tall) = (Vec2::new(200.0, 300.0), Vec2::new(800.0, 1440.0));
        let [background, left, right, ..] = in_pixels([None, Some(short), Some(tall), None, None]);
        assert!(background.is_empty());
        assert_eq!(left, IRect::new(220, 420, 420, 720));
        assert_eq!(right, IRect::new(760, 0, 1160, 720));
    }
}
