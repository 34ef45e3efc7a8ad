//! Tells the player how a save or a load went.

use bevy::prelude::*;
use bevy_tickwork::{GameLoadFailed, GameSaveFailed, GameSaved, prelude::*};
use example_common::{palette, widgets::label};

use crate::Tab;

#[derive(Event)]
pub enum Notice {
    Done(&'static str),
    Problem(String),
}

#[derive(Component)]
struct NoticeText;

pub fn plugin(app: &mut App) {
    app.add_observer(show_notice)
        .add_observer(|_: On<GameSaved>, mut commands: Commands| {
            commands.trigger(Notice::Done("Saved"));
        })
        .add_observer(|failed: On<GameSaveFailed>, mut commands: Commands| {
            commands.trigger(Notice::Problem(failed.error.to_string()));
        })
        .add_observer(report_load)
        .add_observer(|failed: On<GameLoadFailed>, mut commands: Commands| {
            if !failed.error.is_missing_file() {
                commands.trigger(Notice::Problem(failed.error.to_string()));
            }
        });
}

/// Coming back to the tab loads the game too, but silently.
fn report_load(_: On<GameLoaded>, mut commands: Commands, keys: Res<ButtonInput<KeyCode>>) {
    if keys.just_pressed(KeyCode::F9) {
        commands.trigger(Notice::Done("Loaded"));
    }
}

fn show_notice(notice: On<Notice>, mut commands: Commands, shown: Query<Entity, With<NoticeText>>) {
    let (text, color, seconds) = match &*notice {
        Notice::Done(text) => (*text, palette::GREEN, 1.5),
        Notice::Problem(text) => (text.as_str(), palette::RED, 8.0),
    };
    for entity in &shown {
        commands.entity(entity).despawn();
    }
    let fade = Tween::text_alpha().to(0.0, 0.3).delayed(seconds);
    commands.spawn((
        NoticeText,
        Unsaved,
        label(text, 18.0, color),
        TextBackgroundColor(palette::SURFACE),
        Node {
            left: px(16),
            top: px(56),
            max_width: percent(50),
            ..default()
        },
        GlobalZIndex(100),
        fade.then_despawn(),
        DespawnOnExit(Tab::Game),
    ));
}
