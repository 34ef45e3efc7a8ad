//! Runs the script of the match, at a pace that both players agree on.

use std::time::Duration;

use bevy::prelude::*;
use bevy_tickwork::prelude::*;

/// After this a line goes on, even if a player is not ready.
const READING_TIME: Duration = Duration::from_secs(6);

/// Which players have asked to go on from what the story shows.
#[derive(Resource, Reflect, Default)]
pub struct Ready(pub [bool; 2]);

pub fn plugin(app: &mut App) {
    app.init_resource::<Ready>()
        .save_resource::<Ready>()
        .add_systems(Startup, start)
        .add_observer(|_: On<LineShown>, mut ready: ResMut<Ready>| *ready = default())
        .add_observer(|_: On<MenuShown>, mut ready: ResMut<Ready>| *ready = default());
}

fn start(mut commands: Commands, mut scripts: ResMut<Assets<Script>>) {
    let script = scripts.add(Script::compile([("match.adv", include_str!("match.adv"))]));
    let runner = ScriptRunner::new(script).with_line_duration(READING_TIME);
    commands.spawn((SaveId::new("story"), runner));
}

pub fn go_on_when_ready(mut story: Single<&mut ScriptRunner>, mut ready: ResMut<Ready>) -> Result {
    if ready.0 == [true; 2] {
        *ready = default();
        match story.wait() {
            ScriptWait::Line => story.advance(),
            ScriptWait::Menu => story.choose(0)?,
            _ => {}
        }
    }
    Ok(())
}
