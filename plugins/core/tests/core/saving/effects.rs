//! A part that lays an effect over a saved value.

use bevy_tickwork_core::{GameSaveError, LoadedEntities, PartComponents, SavePart, SavedEntities};
use serde::{Deserialize, Serialize};

use super::*;

/// Shows 100 coins more than there are.
#[derive(Serialize, Deserialize)]
struct Boast;

impl SaveFile for Boast {
    const KIND: &str = "boast";
    const VERSION: u32 = 1;
}

impl SavePart for Boast {
    fn add_states(_: &mut App) {}

    fn declare(_: &mut PartComponents) {}

    fn settle(world: &mut World) {
        world.resource_mut::<Purse>().0 -= 100;
    }

    fn capture(_: &World, _: &mut SavedEntities) -> Result<Self, GameSaveError> {
        Ok(Self)
    }

    fn clear(world: &mut World, _: &LoadedEntities) {
        Self::settle(world);
    }

    fn restore(self, _: &mut World, _: &LoadedEntities) {}

    fn resume(world: &mut World) {
        world.resource_mut::<Purse>().0 += 100;
    }
}

#[test]
fn an_effect_is_off_only_while_the_game_is_captured_or_restored() {
    let shown = |app: &App| app.world().resource::<Purse>().0;
    let mut app = game();
    app.add_save_part::<Boast>().insert_resource(Purse(101));
    let saved = capture(&mut app);
    assert_eq!(shown(&app), 101);

    app.insert_resource(Purse(102));
    spawn(&mut app, (Health(1), Sprite));
    refusal(&mut app);
    assert_eq!(shown(&app), 102);

    app.add_observer(|_: On<GameLoaded>, purse: Res<Purse>| assert_eq!(purse.0, 1));
    saved.restore(app.world_mut()).unwrap();
    assert_eq!(shown(&app), 101);
}
