//! A lever, some dust and a lamp, spawned as entities. Click the lever.

use bevy::{core_pipeline::tonemapping::Tonemapping, prelude::*};
use bevy_tickwork::{AutoScreenshotPlugin, prelude::*, redstone::BlockClicked};

fn main() -> AppExit {
    App::new()
        .add_plugins(DefaultPlugins)
        .add_plugins((RedstonePlugin::default(), RedstoneViewPlugin::default()))
        .add_systems(Startup, build_circuit)
        .add_observer(use_clicked_block)
        // Optional: lets `--screenshot FILE` save a picture and exit.
        .add_plugins(AutoScreenshotPlugin::from_args())
        .run()
}

fn build_circuit(mut commands: Commands, dimension: Single<Entity, With<MainDimension>>) {
    let support = Facing::Down;
    for x in 0..8 {
        let block = match x {
            0 => Block::Lever { support },
            7 => Block::Lamp,
            _ => Block::Dust,
        };
        commands.spawn((block, BlockPos::new(x, 1, 0)));
        commands.spawn((Block::SOLID, BlockPos::new(x, 0, 0)));
    }

    commands.entity(*dimension).insert(CircuitView::default());
    commands.spawn((
        Camera3d::default(),
        Tonemapping::None,
        Transform::from_xyz(4.0, 6.0, 8.0).looking_at(Vec3::new(4.0, 1.0, 0.5), Vec3::Y),
    ));
}

fn use_clicked_block(click: On<BlockClicked>, mut circuit: Single<&mut Circuit>) {
    circuit.use_block(click.hit.pos);
}
