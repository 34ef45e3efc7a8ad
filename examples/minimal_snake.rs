//! Snake as a mini-game in a corner of an app that pays a coin for every meal.

use bevy::prelude::*;
use bevy_tickwork::{AutoScreenshotPlugin, prelude::*, snake::SnakeMap};

#[derive(Component, Default)]
struct Coins(u32);

fn main() -> AppExit {
    App::new()
        .add_plugins(DefaultPlugins)
        .add_plugins((SnakePlugin::default(), SnakeViewPlugin::default()))
        .add_systems(Startup, set_up)
        .add_observer(pay_for_meal)
        // Optional: lets `--screenshot FILE` save a picture and exit.
        .add_plugins(AutoScreenshotPlugin::from_args())
        .run()
}

fn set_up(mut commands: Commands, mut settings: ResMut<SnakeSettings>) {
    commands.spawn(Camera2d);
    commands.spawn((Coins::default(), Text::new("Eat to earn coins")));

    let corner = Node {
        width: percent(50),
        height: percent(70),
        margin: UiRect::new(Val::Auto, px(0), Val::Auto, px(0)),
        ..default()
    };
    commands.spawn((SnakeView::default(), corner));

    settings.rules.map = SnakeMap::open(16, 12);
    commands.trigger(SnakeCommand::ShowTitle);
}

fn pay_for_meal(_: On<SnakeAte>, purse: Single<(&mut Coins, &mut Text)>) {
    let (mut coins, mut text) = purse.into_inner();
    coins.0 += 1;
    text.0 = format!("Coins: {}", coins.0);
}
