//! Draws the game as it is in each frame. It observes no event and changes nothing, so a rollback
//! cannot put it out of step.

mod board;
mod clockwork;
mod dialogue;
mod scoreboard;
mod status;
mod style;

use bevy::prelude::*;
use bevy_tickwork::prelude::*;

pub fn plugin(app: &mut App) {
    app.add_plugins((
        PacingViewPlugin::default(),
        RedstoneViewPlugin::default(),
        SnakeViewPlugin::default(),
    ))
    .add_systems(Startup, spawn_screen)
    .add_systems(
        Update,
        (
            (board::show_gates, board::show_gold).before(SnakeSystems::Draw),
            dialogue::show,
            scoreboard::show_sides,
            scoreboard::show_clock,
            status::show_banner,
            status::show_statistics,
        ),
    );
}

fn spawn_screen(
    mut commands: Commands,
    mut images: ResMut<Assets<Image>>,
    dimension: Single<Entity, With<MainDimension>>,
) {
    commands.spawn((Camera2d, IsDefaultUiCamera, Msaa::Off));
    commands.entity(*dimension).insert(CircuitView::default());
    let camera = commands.spawn(clockwork::camera(&mut images)).id();

    let screen = Node {
        width: percent(100),
        height: percent(100),
        display: Display::Grid,
        grid_template_columns: vec![GridTrack::flex(2.0), GridTrack::flex(1.0)],
        grid_template_rows: vec![
            GridTrack::px(76.0),
            GridTrack::flex(1.0),
            GridTrack::px(92.0),
        ],
        row_gap: px(10),
        column_gap: px(10),
        padding: UiRect::all(px(12)),
        ..default()
    };
    commands.spawn((
        Unsaved,
        screen,
        children![
            scoreboard::bar(),
            status::card(),
            (Node::default(), children![board::board(), status::banner()]),
            clockwork::card(camera),
            dialogue::card(),
        ],
    ));
}
