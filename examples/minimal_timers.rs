//! A repeating timer drops squares, which bounce, fade and are despawned.

use bevy::prelude::*;
use bevy_tickwork::{AutoScreenshotPlugin, timers::prelude::*};

fn main() -> AppExit {
    App::new()
        .add_plugins((DefaultPlugins, TimersPlugin::default()))
        .add_systems(Startup, setup)
        // Optional: lets `--screenshot FILE` save a picture and exit.
        .add_plugins(AutoScreenshotPlugin::from_args())
        .run()
}

fn setup(mut commands: Commands) {
    commands.spawn(Camera2d);
    commands.spawn(TimedEvent::every(0.2)).observe(drop_square);

    let greeting = (
        Text2d::new("Gone in five seconds"),
        Transform::from_xyz(0.0, 280.0, 0.0),
    );
    commands.spawn(greeting).despawn_after(5.0);
}

fn drop_square(fired: On<TimerFired>, mut commands: Commands) {
    let column = (fired.count % 12) as f32;
    let fall = Tween::translation().by(Vec3::NEG_Y * 400.0, 1.5);
    let fade = Tween::sprite_alpha().to(0.0, 0.6);
    commands.spawn((
        Sprite::from_color(Color::hsl(column * 30.0, 0.7, 0.6), Vec2::splat(56.0)),
        Transform::from_xyz(column * 80.0 - 440.0, 200.0, 0.0),
        fall.ease(EaseFunction::BounceOut).then(fade).then_despawn(),
    ));
}
