//! The stage in the save of a whole game. Only its kind is saved: the rest follows the runner.

use bevy::{
    app::{Inherited, Propagate},
    ecs::entity::EntityHashMap,
    prelude::*,
    ui::{ComputedUiRenderTargetInfo, ComputedUiTargetCamera},
};
use bevy_tickwork_core::{
    GameSaveError, LoadedEntities, PartComponents, SaveAppExt, SaveFile, SavePart, SavedEntities,
};
use serde::{Deserialize, Serialize};

use super::{
    ScriptStage,
    dialogue::{DrawnMenu, DrawnNotice, DrawnToolbar, MessageWindow},
    fonts::ReportedCharacters,
    reader::ReaderState,
    scene::{ReportedMedia, SceneryNodes},
    screens::DrawnScreen,
    snapshot,
    ui::{DialogueNodes, Focus, ScaledTheme, StageFrame},
};

pub(super) fn plugin(app: &mut App) {
    app.add_save_part::<SavedStages>();
}

#[derive(Serialize, Deserialize)]
struct SavedStages(Vec<(Entity, ScriptStage)>);

impl SaveFile for SavedStages {
    const KIND: &str = "script-stages";
    const VERSION: u32 = 1;
}

impl SavePart for SavedStages {
    fn add_states(app: &mut App) {
        snapshot::plugin(app);
    }

    fn declare(components: &mut PartComponents) {
        components
            .restored::<ScriptStage>()
            .restored::<StageFrame>()
            .restored::<ScaledTheme>()
            .restored::<ReportedMedia>()
            .restored::<SceneryNodes>()
            .restored::<DialogueNodes>()
            .restored::<ReaderState>()
            .restored::<Focus>()
            .restored::<MessageWindow>()
            .restored::<DrawnMenu>()
            .restored::<DrawnToolbar>()
            .restored::<DrawnScreen>()
            .restored::<DrawnNotice>()
            .restored::<ReportedCharacters>()
            // Bevy puts these on every root of the UI.
            .restored::<Propagate<ComputedUiTargetCamera>>()
            .restored::<Inherited<ComputedUiTargetCamera>>()
            .restored::<Propagate<ComputedUiRenderTargetInfo>>()
            .restored::<Inherited<ComputedUiRenderTargetInfo>>();
    }

    fn capture(world: &World, entities: &mut SavedEntities) -> Result<Self, GameSaveError> {
        let stages = entities.iter().filter_map(|it| Some((it, *world.get(it)?)));
        Ok(Self(stages.collect()))
    }

    fn restore(self, world: &mut World, entities: &LoadedEntities) {
        let Self(stages) = self;
        let saved: EntityHashMap<_> = stages
            .into_iter()
            .filter_map(|(entity, stage)| Some((entities.get(entity)?, stage)))
            .collect();
        for id in entities.iter() {
            let wanted = saved.get(&id);
            if let Ok(mut entity) = world.get_entity_mut(id)
                && entity.get::<ScriptStage>() != wanted
            {
                match wanted {
                    Some(&stage) => entity.insert(stage),
                    None => entity.remove::<ScriptStage>(),
                };
            }
        }
    }
}
