//! The plugin, and the nodes that it gives each view.

use bevy::{prelude::*, ui_widgets::ButtonPlugin};
use bevy_tickwork_core::{Unsaved, WakeSystems};

use super::{
    canvas, effects, hud, input,
    layout::{self, ViewLayout},
    menu, overlay, shown,
    wake::{self, LastDrawn},
};
use crate::{OnSquare, SnakePlugin, SnakeSystems, SnakeView, ecs::clock::Driver};

/// Draws the game in every [`SnakeView`], and reads the
/// [`SnakeControls`](crate::SnakeControls) while there is one.
///
/// It needs [`SnakePlugin`] and Bevy UI. It adds Bevy's [`ButtonPlugin`] if that is missing.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct SnakeViewPlugin {}

impl Plugin for SnakeViewPlugin {
    fn build(&self, app: &mut App) {
        app.register_type::<(SnakeView, OnSquare)>()
            .init_resource::<LastDrawn>()
            .add_plugins((input::plugin, shown::plugin, effects::plugin))
            .add_observer(keep_networked_view_read_only)
            .add_observer(spawn_nodes)
            .add_observer(despawn_nodes)
            .add_systems(
                Update,
                (
                    wake::mark_drawn,
                    layout::fit,
                    overlay::place,
                    effects::expire,
                    canvas::draw,
                    hud::draw,
                    menu::draw,
                )
                    .chain()
                    .in_set(SnakeSystems::Draw),
            )
            .add_systems(Last, wake::request_wake.in_set(WakeSystems::Request));
    }

    fn finish(&self, app: &mut App) {
        assert!(
            app.is_plugin_added::<SnakePlugin>(),
            "`SnakeViewPlugin` needs `SnakePlugin`: add both to the app"
        );
        // Not in `build`, as the app may add `UiWidgetsPlugins` after this plugin.
        if !app.is_plugin_added::<ButtonPlugin>() {
            app.add_plugins(ButtonPlugin);
        }
        #[cfg(feature = "audio")]
        super::audio::plugin(app);
    }
}

/// A command from one player's view would make the games differ.
fn keep_networked_view_read_only(
    insert: On<Insert, SnakeView>,
    driver: If<Res<Driver>>,
    mut views: Query<&mut SnakeView>,
) {
    if **driver == Driver::Network
        && let Ok(mut view) = views.get_mut(insert.entity)
    {
        view.read_only = true;
    }
}

fn spawn_nodes(add: On<Add, SnakeView>, mut commands: Commands) {
    commands
        .spawn((
            Name::new("Snake stage"),
            Unsaved,
            ChildOf(add.entity),
            ViewLayout::default(),
            Node {
                display: Display::None,
                position_type: PositionType::Absolute,
                width: percent(100),
                height: percent(100),
                ..default()
            },
            children![canvas::Canvas, hud::Hud::default(), menu::Menu::default()],
        ))
        .observe(input::swipe);
}

fn despawn_nodes(
    remove: On<Remove, SnakeView>,
    mut commands: Commands,
    layouts: Query<(Entity, &ChildOf), With<ViewLayout>>,
) {
    for (entity, child_of) in &layouts {
        if child_of.parent() == remove.entity {
            commands.entity(entity).try_despawn();
        }
    }
}
