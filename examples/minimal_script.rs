//! A visual novel from the text file `assets/minimal.adv`, with a command of the game's own.

use bevy::prelude::*;
use bevy_tickwork::script::prelude::*;
use example_common::ExamplePlugins;

fn main() -> AppExit {
    App::new()
        .add_plugins((
            ExamplePlugins::from_args(),
            ScriptPlugin::default(),
            ScriptViewPlugin::default(),
        ))
        .add_script_command("title", set_title)
        .add_systems(Startup, start_story)
        .run()
}

fn start_story(mut commands: Commands, assets: Res<AssetServer>) {
    commands.spawn(Camera2d);
    commands
        .spawn((
            ScriptRunner::new(assets.load("minimal.adv")),
            ScriptStage::Full,
        ))
        .observe(|_: On<ScriptFinished>| info!("the story is over"));
}

/// The script calls this with `do title "…"`.
fn set_title(In(title): In<String>, mut window: Single<&mut Window>) {
    window.title = title;
}
