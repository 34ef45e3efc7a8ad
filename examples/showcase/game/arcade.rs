//! `do arcade`: a game of snake in a cabinet. It sets the script's `score`.

use bevy::prelude::*;
use bevy_tickwork::{
    prelude::*,
    snake::{Level, SnakeAction, SnakeMap},
};
use example_common::{palette, widgets::label};

use super::{GameScript, MiniGame, SceneryOf, pulse};

const PAINT: Color = Color::srgb_u8(0xb0, 0x41, 0x3e);
const TRIM: Color = Color::srgb_u8(0x3a, 0x1a, 0x1c);

#[derive(Component, Reflect)]
#[type_path = "left_luggage"]
pub struct Arcade;

#[derive(Component)]
struct Cabinet;

#[derive(Component)]
struct Marquee;

pub fn plugin(app: &mut App) {
    app.add_script_command("arcade", open_arcade)
        .save_component::<Arcade>()
        .add_observer(show_arcade)
        .add_observer(start_on_first_turn)
        .add_observer(pulse_marquee)
        .add_systems(
            Update,
            end_when_over
                .before(ScriptSystems::Run)
                .run_if(not(game_is_held)),
        );
}

fn open_arcade(In(token): In<CommandToken>, mut commands: Commands) -> CommandProgress {
    let mut rules = SnakeRules::modern();
    rules.name = "Adder".into();
    rules.map = SnakeMap::open(14, 10);
    rules.levels = vec![Level::new(1, 220)];
    commands.insert_resource(SnakeSettings::new(rules));
    commands.trigger(SnakeCommand::Start);
    // Until the player is ready.
    commands.trigger(SnakeCommand::Pause);
    commands.spawn((MiniGame::new(token), Arcade));
    CommandProgress::Running
}

fn show_arcade(
    added: On<Add, Arcade>,
    mut commands: Commands,
    mut inspector: ResMut<Inspector>,
    assets: Res<AssetServer>,
) {
    let room = ImageNode::new(assets.load("game/waiting_room.jpg"));
    commands.spawn((
        SceneryOf(added.entity),
        room.with_color(Color::srgb(0.35, 0.35, 0.35)),
        BackgroundColor(Color::BLACK),
        children![cabinet()],
    ));
    inspector.select("Snake");
}

fn cabinet() -> impl Bundle {
    let body = Node {
        height: percent(96),
        aspect_ratio: Some(1.0),
        margin: UiRect::AUTO,
        padding: UiRect::axes(px(22), px(14)),
        row_gap: px(12),
        flex_direction: FlexDirection::Column,
        border_radius: BorderRadius::all(px(14)),
        ..default()
    };
    let panel = |color| {
        let node = Node {
            padding: UiRect::all(px(8)),
            justify_content: JustifyContent::Center,
            border_radius: BorderRadius::all(px(8)),
            ..default()
        };
        (node, BackgroundColor(color))
    };
    let screen = Node {
        flex_grow: 1.0,
        border: UiRect::all(px(8)),
        border_radius: BorderRadius::all(px(8)),
        ..default()
    };
    let hint = label(
        "Press an arrow key to start, and to steer",
        15.0,
        palette::TEXT,
    );
    (
        Cabinet,
        body,
        BackgroundColor(PAINT),
        children![
            (
                panel(palette::ACCENT),
                children![(Marquee, label("A D D E R", 34.0, TRIM))]
            ),
            (
                screen,
                BorderColor::all(TRIM),
                BackgroundColor(palette::BACKGROUND),
                children![SnakeView::default().without_menus()]
            ),
            (panel(TRIM), children![hint]),
        ],
    )
}

fn start_on_first_turn(
    action: On<SnakeAction>,
    mut commands: Commands,
    _: Single<(), With<Cabinet>>,
) {
    if let SnakeAction::Steer { heading, .. } = *action {
        commands.trigger(SnakeCommand::Resume);
        commands.trigger(SnakeCommand::Steer { snake: 0, heading });
    }
}

fn pulse_marquee(_: On<SnakeAte>, mut commands: Commands, marquee: Single<Entity, With<Marquee>>) {
    commands.entity(*marquee).insert(pulse());
}

fn end_when_over(
    mut commands: Commands,
    session: If<Res<SnakeSession>>,
    arcade: Single<(Entity, &mut MiniGame), With<Arcade>>,
    cabinet: Single<Entity, With<Cabinet>>,
    mut variables: Single<&mut ScriptVariables, With<GameScript>>,
) {
    let (arcade, mut game) = arcade.into_inner();
    if !game.is_over && session.board().outcome().is_some() {
        variables.set("score", session.board().snakes()[0].score());
        commands.entity(arcade).insert(game.end_after(1.3));
        let scale = Tween::component(|transform: &mut UiTransform| &mut transform.scale);
        let shake = scale.shake(Vec2::splat(0.02), 0.5, 1);
        commands.entity(*cabinet).insert(shake);
    }
}
