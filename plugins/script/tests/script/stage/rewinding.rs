//! The stage when the whole game is rewound or rolled back, and when it only shows its runner.

use std::time::Duration;

use bevy::{
    picking::{hover::HoverMap, pointer::PointerId},
    prelude::{
        KeyCode::{Digit1, KeyA, KeyB, Space},
        *,
    },
};
use bevy_ggrs::GgrsSchedule;
use bevy_tickwork_core::prelude::*;
use bevy_tickwork_script::{StageSettings, StageTheme, prelude::*};

use super::test_app::{FRAME, StageApp};
use crate::game::network_plugin;

const STORY: &str = "Mira: First.\nmenu pick\nFish\nBread\nend\nMira: Second.\nMira: Third.";

#[test]
fn it_shows_the_chosen_tick_while_the_game_is_paused() {
    let mut stage = StageApp::new(STORY);
    let world = stage.app.world_mut();
    world.resource_mut::<Timeline>().start_recording();
    let ticks = [Space, Digit1, KeyB].map(|key| {
        stage.settle();
        let tick = stage.app.world().resource::<GameTick>().get();
        let texts = stage.texts();
        stage.press([key]);
        (tick, texts)
    });
    stage
        .app
        .world_mut()
        .resource_mut::<Time<Virtual>>()
        .pause();
    for index in [1, 0, 2, 1] {
        let (tick, texts) = &ticks[index];
        stage.app.world_mut().resource_mut::<Timeline>().seek(*tick);
        stage.settle();
        assert_eq!(&stage.texts(), texts);
    }
    stage.assert_shows(&["First.", "Fish", "Bread"]);
}

#[test]
fn a_rewind_stops_auto_and_leaves_the_settings() {
    let mut stage = StageApp::new("Mira: First.\nMira: Second.\nMira: Third.");
    let before = Snapshot::capture(stage.app.world_mut()).unwrap();
    stage.get_mut::<StageSettings>().auto_delay = 9 * FRAME;
    stage.press([KeyA]);
    before.restore(stage.app.world_mut()).unwrap();
    stage.run_for(Duration::from_secs(1));
    assert!(stage.shows("First."));
    assert_eq!(stage.get_mut::<StageSettings>().auto_delay, 9 * FRAME);
}

#[test]
fn one_that_was_despawned_comes_back_with_its_theme() {
    let mut stage = StageApp::new(STORY);
    let _first = Snapshot::capture(stage.app.world_mut()).unwrap();
    stage.get_mut::<StageTheme>().text_size = 31.0;
    let world = stage.app.world_mut();
    let before = Snapshot::capture(world).unwrap();
    world.despawn(stage.entity);
    before.restore(world).unwrap();
    let mut stages = world.query_filtered::<Entity, With<ScriptStage>>();
    stage.entity = stages.single(world).unwrap();
    stage.settle();
    assert!(stage.shows("First."));
    assert_eq!(stage.get_mut::<StageTheme>().text_size, 31.0);
}

#[test]
fn captions_take_no_keys_and_no_pointer() {
    let mut stage = StageApp::new(STORY);
    let world = stage.app.world_mut();
    world.entity_mut(stage.entity).insert(ScriptStage::Captions);
    stage.settle();
    stage.press([Space, KeyB]);
    stage.click("First.");
    assert_eq!(stage.texts(), ["Mira", "First."]);

    stage.get_mut::<ScriptRunner>().advance();
    stage.settle();
    stage.press([Digit1]);
    stage.click("Fish");
    assert_eq!(stage.runner().wait(), ScriptWait::Menu);
    let world = stage.app.world();
    let hovered = &world.resource::<HoverMap>()[&PointerId::Mouse];
    assert!(hovered.keys().all(|&it| world.get::<Node>(it).is_none()));
}

#[test]
fn under_rollback_it_takes_no_input_and_types_each_line_once() {
    const LINE: &str = "abcdefghijklmnopqrstuvwxyz";
    let source = format!("Mira: First.\nMira: {LINE}");
    let mut stage =
        StageApp::between_plugins(&[("main.adv", source.as_bytes())], network_plugin, ());
    stage.get_mut::<StageSettings>().typing_interval = FRAME;
    stage.press([Space]);
    assert_eq!(stage.texts(), ["Mira", "First."]);

    let due = stage.app.world().resource::<GameTick>().get() + 1;
    let advance = move |mut runner: Single<&mut ScriptRunner>, tick: Res<GameTick>| {
        if tick.get() == due {
            runner.advance();
        }
    };
    stage
        .app
        .add_systems(GgrsSchedule, advance.before(ScriptSystems::Run));
    for typed in 1..10 {
        stage.app.update();
        assert_eq!(stage.texts(), ["Mira", &LINE[..typed]]);
    }
}

#[cfg(feature = "audio")]
#[test]
fn under_rollback_music_and_sounds_start_once() {
    /// One silent sample.
    const WAV: &[u8] = b"RIFF\x26\0\0\0WAVEfmt \x10\0\0\0\x01\0\x01\0\x40\x1f\0\0\x80\x3e\0\0\x02\0\x10\0data\x02\0\0\0\0\0";

    #[derive(Resource, Default)]
    struct Started(u32);

    let source = b"wait 0.3\nmusic theme\nsound ping\nwait 0.3\nsound ping\nMira: Done.";
    let files: [(_, &[u8]); 3] = [("main.adv", source), ("theme.wav", WAV), ("ping.wav", WAV)];
    let plugins = (bevy::audio::AudioPlugin::default(), network_plugin);
    let mut stage = StageApp::between_plugins(&files, plugins, ());
    stage
        .app
        .init_resource::<Started>()
        .add_observer(|_: On<Add, AudioPlayer>, mut started: ResMut<Started>| started.0 += 1);
    let started = |stage: &StageApp| stage.app.world().resource::<Started>().0;
    stage.run_until(|stage| stage.runner().line().is_some() && started(stage) >= 3);
    stage.run_for(50 * FRAME);
    assert_eq!(started(&stage), 3);
}
