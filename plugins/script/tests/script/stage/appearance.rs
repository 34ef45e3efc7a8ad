//! Size, theme, kinds of stage, and pictures.

use std::time::Duration;

use bevy::prelude::{
    KeyCode::{KeyL, Space},
    *,
};
use bevy_tickwork_script::{MediaMissing, StageTheme, prelude::*};

use super::test_app::StageApp;

#[test]
fn the_stage_scales_with_the_window_and_keeps_its_shape() {
    let mut stage = StageApp::new("say A line.");
    let large = stage.rect_of("A line.");
    stage.resize(640.0, 600.0);
    let small = stage.rect_of("A line.");
    let bar = Vec2::new(0.0, 120.0);
    let error = small.min - (large.min / 2.0 + bar);
    assert!(error.length() < 3.0, "{large:?} became {small:?}");
    assert!((small.height() - large.height() / 2.0).abs() < 2.0);
    assert_eq!(stage.wake_reasons(), [""; 0]);
}

#[test]
fn text_with_no_spaces_wraps_inside_the_stage() {
    let line = "時計は十一分遅れています。".repeat(10);
    let mut stage = StageApp::new(&format!("say Short.\nsay {line}"));
    let one_row = stage.rect_of("Short.");
    stage.press([Space]);
    let wrapped = stage.rect_of(&line);
    assert!(wrapped.max.x < 1280.0 && wrapped.height() > 1.5 * one_row.height());
}

#[test]
fn the_theme_can_change_while_a_line_is_up() {
    let mut stage = StageApp::new("say A line.");
    stage.get_mut::<StageTheme>().labels.save = "Sichern".into();
    stage.settle();
    stage.assert_shows(&["A line.", "Sichern"]);
}

#[test]
fn missing_and_damaged_pictures_are_reported_once_and_the_story_goes_on() {
    #[derive(Resource, Default)]
    struct Reported(Vec<String>);

    let source = "say Before.\nload bg nowhere\nload left torn\nfadein\nsay After.";
    let mut stage = StageApp::with_files(&[
        ("main.adv", source.as_bytes()),
        ("pictures/torn.png", b"not a picture"),
    ]);
    stage.app.init_resource::<Reported>().add_observer(
        |missing: On<MediaMissing>, mut names: ResMut<Reported>| names.0.push(missing.name.clone()),
    );
    stage.press([Space]);
    stage.run_until(|stage| stage.shows("After.") && stage.wake_reasons().is_empty());
    let reported = stage.app.world().resource::<Reported>();
    assert_eq!(reported.0, ["nowhere", "torn"]);
}

#[test]
fn a_transition_asks_for_frames_only_while_it_lasts() {
    let mut stage = StageApp::new("say Before.\nwhiteout\nsay After.");
    stage.press([Space]);
    stage.run_for(Duration::from_millis(800));
    assert!(stage.wake_reasons().contains(&"stage transition"));
    assert_eq!(stage.texts(), [""; 0]);
    stage.run_for(Duration::from_millis(200));
    stage.assert_shows(&["After."]);
    assert_eq!(stage.wake_reasons(), [""; 0]);
}

#[test]
fn a_dialogue_stage_leaves_the_rest_of_the_window_to_the_game() {
    let mut stage = StageApp::new("say One.\nsay Two.");
    stage
        .app
        .world_mut()
        .entity_mut(stage.entity)
        .insert(ScriptStage::Dialogue);
    stage.settle();
    stage.click_at(Vec2::splat(50.0), PointerButton::Primary);
    stage.click("One.");
    stage.click("Two.");
    stage.press([KeyL]);
    assert_eq!(stage.texts(), [""; 0]);
}

#[test]
fn a_scenery_stage_has_no_text_and_takes_no_input() {
    let mut stage = StageApp::new("say One.\nsay Two.");
    stage
        .app
        .world_mut()
        .entity_mut(stage.entity)
        .insert(ScriptStage::Scenery);
    stage.press([Space]);
    stage.click_at(Vec2::splat(50.0), PointerButton::Primary);
    assert_eq!(stage.texts(), [""; 0]);
    assert_eq!(stage.runner().line().unwrap().text(), "One.");
}

#[test]
fn removing_the_stage_leaves_only_the_users_children() {
    let mut stage = StageApp::new("say One.");
    let world = stage.app.world_mut();
    world.spawn((Text::new("Mine"), ChildOf(stage.entity)));
    world.entity_mut(stage.entity).remove::<ScriptStage>();
    stage.settle();
    assert_eq!(stage.texts(), ["Mine"]);
}
