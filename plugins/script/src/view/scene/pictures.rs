//! Loads a scene's pictures, background and characters, and shows them as one node.

use bevy::{asset::AssetPath, prelude::*};
use bevy_tickwork_core::{Wake, WakeRequests};

use super::{
    bit_depth::reduce_to_8_bits,
    material::{LAYERS, SceneEffect, SceneMaterial, place_layers},
    missing_media::{MediaError, report_missing},
};
use crate::{Blank, MediaKind, Script, ScriptRunner, StageScene, view::ui::ScaledTheme};

/// A node that shows `scene`. Until its pictures have loaded, it shows what it did before.
#[derive(Component)]
#[require(Pickable::IGNORE)]
pub(crate) struct SceneView {
    stage: Entity,
    pub(super) scene: StageScene,
    pub(super) effect: SceneEffect,
    pictures: [Option<Picture>; LAYERS],
    /// How much of the transition passed while loading. The whole effect then plays in the rest.
    progress_at_load: f32,
}

struct Picture {
    path: AssetPath<'static>,
    image: Handle<Image>,
}

impl Picture {
    /// In a character that is a BMP, pure green is transparent.
    fn has_color_key(&self) -> bool {
        let extension = self.path.path().extension();
        extension.is_some_and(|extension| extension.eq_ignore_ascii_case("bmp"))
    }
}

impl SceneView {
    pub fn new(stage: Entity, scene: StageScene) -> Self {
        Self {
            stage,
            scene,
            effect: SceneEffect::NONE,
            pictures: default(),
            progress_at_load: 0.0,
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
        let names = [background, left, right, center, overlap];

        let mut is_loading = false;
        for (name, picture) in names.into_iter().zip(&mut self.pictures) {
            let Some(name) = name else {
                *picture = None;
                continue;
            };
            let mut report =
                |error| report_missing(commands, self.stage, MediaKind::Picture, name, error);
            let Some(path) = script.media_path(MediaKind::Picture, name) else {
                *picture = None;
                report(MediaError::not_found(script, MediaKind::Picture, name));
                continue;
            };
            if picture.as_ref().is_some_and(|picture| picture.path != path) {
                *picture = None;
            }
            let picture = picture.get_or_insert_with(|| Picture {
                image: server.load(&path),
                path,
            });
            let state = server.load_state(&picture.image);
            if state.is_failed() {
                report(MediaError::Undecodable);
            }
            is_loading |= state.is_loading();
        }
        is_loading
    }

    fn material(&self, images: &Assets<Image>, stage_size: Vec2) -> SceneMaterial {
        let loaded = self.pictures.each_ref().map(|picture| {
            picture
                .as_ref()
                .filter(|picture| images.contains(&picture.image))
        });
        let sizes = loaded.map(|picture| images.get(&picture?.image).map(Image::size_f32));
        let [background, left, right, center, overlap] =
            loaded.map(|picture| picture.map(|picture| picture.image.clone()));

        let mut keyed_layers = 0;
        for (layer, picture) in loaded.iter().enumerate().skip(1) {
            if picture.is_some_and(Picture::has_color_key) {
                keyed_layers |= 1 << layer;
            }
        }

        let progress = match self.effect.progress {
            1.0.. => 1.0,
            progress => (progress - self.progress_at_load) / (1.0 - self.progress_at_load),
        };
        SceneMaterial {
            layer_rects: place_layers(sizes, stage_size)
                .map(|place| Vec4::new(place.min.x, place.min.y, place.max.x, place.max.y)),
            blank: f32::from(self.scene.blank == Blank::White),
            keyed_layers,
            pattern: self.effect.pattern as u32,
            progress,
            offset_y: self.effect.offset_y,
            background,
            left,
            right,
            center,
            overlap,
        }
    }
}

pub(crate) fn update_materials(
    mut commands: Commands,
    mut views: Query<(Entity, &mut SceneView, Option<&MaterialNode<SceneMaterial>>)>,
    stages: Query<(&ScriptRunner, &ScaledTheme)>,
    scripts: Res<Assets<Script>>,
    mut images: ResMut<Assets<Image>>,
    mut image_events: MessageReader<AssetEvent<Image>>,
    mut materials: ResMut<Assets<SceneMaterial>>,
    server: Res<AssetServer>,
    requests: Res<WakeRequests>,
) {
    let image_events: Vec<_> = image_events.read().collect();
    for (entity, mut view, node) in &mut views {
        let Ok((runner, theme)) = stages.get(view.stage) else {
            continue;
        };
        let Some(script) = scripts.get(runner.script()) else {
            continue;
        };
        let is_loading = view.load(script, &server, &mut commands);
        for picture in view.pictures.iter().flatten() {
            reduce_to_8_bits(&mut images, &picture.image);
        }
        if is_loading {
            view.progress_at_load = view.effect.progress;
            requests.request("loading pictures", Wake::NextFrame);
            continue;
        }
        if view.effect.progress < view.progress_at_load || view.effect == SceneEffect::NONE {
            view.progress_at_load = 0.0;
        }

        let material = view.material(&images, theme.size);
        // A material goes on drawing the old texture of a picture that was edited.
        let was_edited = view.pictures.iter().flatten().any(|picture| {
            image_events
                .iter()
                .any(|event| event.is_modified(&picture.image))
        });
        let Some(node) = node else {
            let node = MaterialNode(materials.add(material));
            commands.entity(entity).try_insert(node);
            continue;
        };
        if let Some(mut current) = materials.get_mut(node)
            && (was_edited || *current != material)
        {
            *current = material;
        }
    }
}
