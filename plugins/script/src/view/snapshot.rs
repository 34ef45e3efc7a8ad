//! The stage in a snapshot of the whole game. It is no part of the checksum, as a server has none.

use bevy::{
    ecs::{entity_disabling::Disabled, system::SystemState},
    prelude::*,
};
use bevy_tickwork_core::{Checksummer, EntityState, Restoration, SnapshotAppExt, Watch};

use super::{ScriptStage, StageKeys, StageLanguages, StageSettings, StageTheme};

pub(super) fn plugin(app: &mut App) {
    let changes = SetupChanges(SystemState::new(app.world_mut()));
    app.insert_resource(changes)
        .add_entity_state::<CapturedStage>();
}

/// What the app and the reader have set. A rewind leaves it as it is, unless the stage is gone.
type Setup = (Node, StageTheme, StageSettings, StageKeys, StageLanguages);

type HasNewSetup = Or<(
    Changed<Node>,
    Changed<StageTheme>,
    Changed<StageSettings>,
    Changed<StageKeys>,
    Changed<StageLanguages>,
)>;

/// Looks at the stages alone, where watching [`Node`] would look at all of the UI.
#[derive(Resource)]
struct SetupChanges(
    SystemState<Query<'static, 'static, Entity, (With<ScriptStage>, HasNewSetup, Allow<Disabled>)>>,
);

struct CapturedStage {
    kind: ScriptStage,
    setup: Option<Setup>,
}

impl EntityState for CapturedStage {
    fn name() -> &'static str {
        "script-stages"
    }

    fn watch(watch: &mut Watch) {
        watch.changes::<ScriptStage>();
    }

    fn drain_changes(world: &mut World, changed: &mut Vec<Entity>) {
        world.resource_scope(|world, mut changes: Mut<SetupChanges>| {
            changed.extend(changes.0.get(world).iter().flatten());
        });
    }

    fn capture(world: &mut World, entity: Entity, _: Option<&Self>) -> Option<Self> {
        let entity = world.entity(entity);
        let setup = || {
            Some((
                entity.get::<Node>()?.clone(),
                entity.get::<StageTheme>()?.clone(),
                entity.get::<StageSettings>()?.clone(),
                entity.get::<StageKeys>()?.clone(),
                entity.get::<StageLanguages>()?.clone(),
            ))
        };
        Some(Self {
            kind: *entity.get()?,
            setup: setup(),
        })
    }

    fn restore(&self, world: &mut World, entity: Entity, _: &Restoration) {
        let mut entity = world.entity_mut(entity);
        if entity.get() == Some(&self.kind) {
            return;
        }
        if let Some(setup) = &self.setup {
            entity.insert_if_new(setup.clone());
        }
        entity.insert(self.kind);
    }

    fn remove(world: &mut World, entity: Entity) {
        world.entity_mut(entity).remove::<ScriptStage>();
    }

    fn checksum(&self, _: &mut Checksummer) {}

    fn heap_size(&self) -> usize {
        let setup = self.setup.as_ref();
        setup.map_or(0, |(.., keys, languages)| {
            size_of_val(keys.as_slice()) + size_of_val(languages.as_slice())
        })
    }
}
