//! A short story on the built-in stage, with a command of the game's own.

use bevy::prelude::*;
use bevy_tickwork::{AutoScreenshotPlugin, script::prelude::*};

const STORY: &str = r#"
Pim: The boat's late. Shall we rename the window while we wait?
choose
-> Call it The Jetty
    do title "The Jetty"
    Pim: Much better.
-> Leave it alone
    Pim: You're no fun.
endchoose
"#;

fn main() -> AppExit {
    App::new()
        .add_plugins((
            DefaultPlugins,
            ScriptPlugin::default(),
            ScriptViewPlugin::default(),
        ))
        .add_script_command("title", set_title)
        .add_systems(Startup, start_story)
        // Optional: lets `--screenshot FILE` save a picture and exit.
        .add_plugins(AutoScreenshotPlugin::from_args())
        .run()
}

fn start_story(mut commands: Commands, mut scripts: ResMut<Assets<Script>>) {
    // For a file in your `assets` folder, use `asset_server.load("story.adv")`.
    let story = scripts.add(Script::compile([("story.adv", STORY)]));
    commands.spawn(Camera2d);
    commands
        .spawn((ScriptRunner::new(story), ScriptStage::Full))
        .observe(|_: On<ScriptFinished>| info!("the story is over"));
}

/// The script calls this with `do title "…"`.
fn set_title(In(title): In<String>, mut window: Single<&mut Window>) {
    window.title = title;
}
