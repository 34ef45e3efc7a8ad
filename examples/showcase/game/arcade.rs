//! `do arcade`: a game of snake in a cabinet. It sets the script's `score`.

use bevy::prelude::*;
use bevy_tickwork::{
    prelude::*,
    snake::{Level, SnakeAction, SnakeMap},
};
use example_common::{palette, widgets::label};

use super::{GameScript, MiniGame, MiniGameSave, pulse, return_to_story};
use crate::shell::FillsContent;

const PAINT: Color = Color::srgb_u8(0xb0, 0x41, 0x3e);
const TRIM: Color = Color::srgb_u8(0x3a, 0x1a, 0x1c);

#[derive(Component)]
struct Cabinet;

#[derive(Component)]
struct Marquee;

pub fn plugin(app: &mut App) {
    app.add_script_command("arcade", open_arcade)
        .add_script_command_resume("arcade", open_arcade)
        .add_observer(start_on_first_turn)
        .add_observer(pulse_marquee)
        .add_systems(Update, end_when_over.before(ScriptSystems::Run));
}

fn open_arcade(
    mut commands: Commands,
    mut loaded: ResMut<MiniGameSave>,
    mut inspector: ResMut<Inspector>,
    assets: Res<AssetServer>,
) -> CommandProgress {
    let mut rules = SnakeRules::modern();
    rules.name = "Adder".into();
    rules.map = SnakeMap::open(14, 10);
    rules.levels = vec![Level::new(1, 220)];
    commands.insert_resource(SnakeSettings::new(rules));

    // Either way the game is paused, until the player is ready.
    if let Some(save) = loaded.snake.take() {
        commands.trigger(SnakeCommand::Load(Box::new(save)));
    } else {
        commands.trigger(SnakeCommand::Start);
        commands.trigger(SnakeCommand::Pause);
    }

    let room = ImageNode::new(assets.load("game/waiting_room.jpg"));
    commands.spawn((
        MiniGame,
        FillsContent,
        room.with_color(Color::srgb(0.35, 0.35, 0.35)),
        BackgroundColor(Color::BLACK),
        children![cabinet()],
    ));
    inspector.select("Snake");
    CommandProgress::Running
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

/// Looks at the board, and not for an event, so that a game that was saved just after its end
/// closes too.
fn end_when_over(
    mut commands: Commands,
    session: If<Res<SnakeSession>>,
    cabinet: Single<Entity, (With<Cabinet>, Without<Tween>)>,
    mut variables: Single<&mut ScriptVariables, With<GameScript>>,
) {
    if session.board().outcome().is_some() {
        variables.set("score", session.board().snakes()[0].score());
        let shake = Tween::component(|transform: &mut UiTransform| &mut transform.scale);
        let shake = shake.shake(Vec2::splat(0.02), 0.5, 1);
        commands
            .entity(*cabinet)
            .insert(shake.then(return_to_story().delayed(0.8)));
    }
}
