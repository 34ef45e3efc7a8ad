//! Draws a scene, background and characters together, as one node.
//!
//! A scene is opaque, so any transition is the new scene masked over the old one.

use bevy::{
    asset::{AssetPath, load_internal_asset, uuid_handle},
    prelude::*,
    render::render_resource::AsBindGroup,
    shader::ShaderRef,
};
use bevy_tickwork_core::{Wake, WakeRequests};

use crate::view::{
    scene::bit_depth::reduce_to_8_bits,
    scene::missing_media::{self as media, Trouble},
    stage::theme::Look,
};
use crate::{Blank, MediaKind, Script, ScriptRunner, StageScene};

const SHADER: Handle<Shader> = uuid_handle!("6f1d0c52-8a4e-4b39-9c57-3e2b7d41a0f8");

/// Background, left, right, centre and overlap: the order of drawing.
const LAYERS: usize = 5;
/// Where the middle of each layer stands, as a fraction of the background's width.
const STANDS_AT: [f32; LAYERS] = [0.5, 0.25, 0.75, 0.5, 0.5];

pub(crate) fn plugin(app: &mut App) {
    load_internal_asset!(app, SHADER, "material.wgsl", Shader::from_wgsl);
    app.add_plugins(UiMaterialPlugin::<SceneMaterial>::default());
}

/// The shapes of a mask. The shader knows them by number.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Pattern {
    Blend = 0,
    Dither = 1,
    Blinds = 2,
    Cascade = 3,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Effect {
    pub pattern: Pattern,
    /// How much of the scene shows, from 0 to 1.
    pub progress: f32,
    /// How far the scene is moved down, as a fraction of its height.
    pub drop: f32,
}

impl Effect {
    pub const NONE: Self = Self {
        pattern: Pattern::Blend,
        progress: 1.0,
        drop: 0.0,
    };
}

/// A node that shows `scene`. Until its pictures have loaded, it shows what it did before.
#[derive(Component)]
#[require(Pickable::IGNORE)]
pub(crate) struct SceneView {
    stage: Entity,
    pub scene: StageScene,
    pub effect: Effect,
    pictures: [Option<(AssetPath<'static>, Handle<Image>)>; LAYERS],
    /// How much of the transition passed while loading. All of it is then shown in what is left.
    late_start: f32,
}

impl SceneView {
    pub fn new(stage: Entity, scene: StageScene) -> Self {
        Self {
            stage,
            scene,
            effect: Effect::NONE,
            pictures: default(),
            late_start: 0.0,
        }
    }

    /// Asks for the scene's pictures, and returns whether any is still on its way.
    fn load(&mut self, script: &Script, server: &AssetServer, commands: &mut Commands) -> bool {
        let StageScene {
            background,
            left,
            right,
            center,
            overlap,
            ..
        } = &self.scene;
        let mut is_loading = false;
        for (name, picture) in [background, left, right, center, overlap]
            .into_iter()
            .zip(&mut self.pictures)
        {
            let Some(name) = name else {
                *picture = None;
                continue;
            };
            let mut report =
                |why| media::report(commands, self.stage, MediaKind::Picture, name, why);
            let Some(path) = script.media_path(MediaKind::Picture, name) else {
                *picture = None;
                report(Trouble::not_found(script, MediaKind::Picture, name));
                continue;
            };
            picture.take_if(|(held, _)| *held != path);
            let (_, handle) = picture.get_or_insert_with(|| (path.clone(), server.load(path)));
            let state = server.load_state(&*handle);
            if state.is_failed() {
                report(Trouble::Undecodable);
            }
            is_loading |= state.is_loading();
        }
        is_loading
    }

    fn material(&self, images: &Assets<Image>, stage_size: Vec2) -> SceneMaterial {
        let loaded = (self.pictures.each_ref())
            .map(|picture| picture.as_ref().filter(|(_, image)| images.contains(image)));
        let sizes = loaded.map(|picture| Some(images.get(&picture?.1)?.size_f32()));
        let is_bitmap = |path: &AssetPath| {
            (path.path().extension()).is_some_and(|ending| ending.eq_ignore_ascii_case("bmp"))
        };
        let keyed_layers = (1..LAYERS)
            .filter(|&layer| loaded[layer].is_some_and(|(path, _)| is_bitmap(path)))
            .fold(0, |mask, layer| mask | 1 << layer);
        let [background, left, right, center, overlap] =
            loaded.map(|picture| picture.map(|(_, image)| image.clone()));
        let progress = match self.effect.progress {
            1.0.. => 1.0,
            progress => (progress - self.late_start) / (1.0 - self.late_start),
        };
        SceneMaterial {
            places: place_layers(sizes, stage_size)
                .map(|place| Vec4::new(place.min.x, place.min.y, place.max.x, place.max.y)),
            blank: f32::from(self.scene.blank == Blank::White),
            keyed_layers,
            pattern: self.effect.pattern as u32,
            progress,
            drop: self.effect.drop,
            background,
            left,
            right,
            center,
            overlap,
        }
    }
}

/// Where each layer goes, in fractions of the stage; an empty rectangle for an empty layer.
///
/// The background is fitted to the stage, and characters keep their size in proportion to it.
fn place_layers(sizes: [Option<Vec2>; LAYERS], stage: Vec2) -> [Rect; LAYERS] {
    let canvas = sizes[0].unwrap_or(stage);
    let fit = (stage / canvas).min_element();
    let area = Rect::from_center_size(stage / 2.0, canvas * fit);
    std::array::from_fn(|layer| {
        let Some(size) = sizes[layer] else {
            return Rect::default();
        };
        let size = size * fit * (canvas / size).min_element().min(1.0);
        let middle = area.min.x + area.width() * STANDS_AT[layer];
        let corner = Vec2::new(middle - size.x / 2.0, area.max.y - size.y);
        Rect::from_corners(corner / stage, (corner + size) / stage)
    })
}

#[derive(Asset, AsBindGroup, TypePath, Clone, PartialEq)]
pub(crate) struct SceneMaterial {
    #[uniform(0)]
    places: [Vec4; LAYERS],
    /// The grey level behind the pictures.
    #[uniform(0)]
    blank: f32,
    /// A bit for each layer in which pure green is transparent.
    #[uniform(0)]
    keyed_layers: u32,
    #[uniform(0)]
    pattern: u32,
    #[uniform(0)]
    progress: f32,
    #[uniform(0)]
    drop: f32,
    #[texture(1)]
    background: Option<Handle<Image>>,
    #[texture(2)]
    left: Option<Handle<Image>>,
    #[texture(3)]
    right: Option<Handle<Image>>,
    #[texture(4)]
    center: Option<Handle<Image>>,
    #[texture(5)]
    overlap: Option<Handle<Image>>,
}

impl UiMaterial for SceneMaterial {
    fn fragment_shader() -> ShaderRef {
        SHADER.into()
    }
}

pub(crate) fn paint_scenes(
    mut commands: Commands,
    mut views: Query<(Entity, &mut SceneView, Option<&MaterialNode<SceneMaterial>>)>,
    stages: Query<(&ScriptRunner, &Look)>,
    scripts: Res<Assets<Script>>,
    mut images: ResMut<Assets<Image>>,
    mut image_events: MessageReader<AssetEvent<Image>>,
    mut materials: ResMut<Assets<SceneMaterial>>,
    server: Res<AssetServer>,
    requests: Res<WakeRequests>,
) {
    let image_events: Vec<_> = image_events.read().collect();
    for (entity, mut view, node) in &mut views {
        let Ok((runner, look)) = stages.get(view.stage) else {
            continue;
        };
        let Some(script) = scripts.get(runner.script()) else {
            continue;
        };
        let is_loading = view.load(script, &server, &mut commands);
        for (_, picture) in view.pictures.iter().flatten() {
            reduce_to_8_bits(&mut images, picture);
        }
        if is_loading {
            view.late_start = view.effect.progress;
            requests.request("loading pictures", Wake::NextFrame);
            continue;
        }
        if view.effect.progress < view.late_start || view.effect == Effect::NONE {
            view.late_start = 0.0;
        }

        let material = view.material(&images, look.size);
        // A material goes on drawing the old texture of a picture that was edited.
        let was_edited = (view.pictures.iter().flatten())
            .any(|(_, image)| image_events.iter().any(|event| event.is_modified(image)));
        let Some(node) = node else {
            let node = MaterialNode(materials.add(material));
            commands.entity(entity).try_insert(node);
            continue;
        };
        if let Some(mut painted) = materials.get_mut(node)
            && (was_edited || *painted != material)
        {
            *painted = material;
        }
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
