//! Size, theme, kinds of stage, and pictures.

use std::time::Duration;

use bevy::prelude::{KeyCode::*, *};
use bevy_tickwork_script::{MediaMissing, StageTheme, prelude::*};

use super::theatre::Theatre;

#[test]
fn the_stage_scales_with_the_window_and_keeps_its_shape() {
    let mut theatre = Theatre::new("say A line.");
    let large = theatre.place_of("A line.");
    theatre.resize(640.0, 600.0);
    let small = theatre.place_of("A line.");
    let bar = Vec2::new(0.0, 120.0);
    let error = small.min - (large.min / 2.0 + bar);
    assert!(error.length() < 3.0, "{large:?} became {small:?}");
    assert!((small.height() - large.height() / 2.0).abs() < 2.0);
    assert_eq!(theatre.wake_reasons(), [""; 0]);
}

#[test]
fn text_with_no_spaces_wraps_inside_the_stage() {
    let line = "時計は十一分遅れています。".repeat(10);
    let mut theatre = Theatre::new(&format!("say Short.\nsay {line}"));
    let one_row = theatre.place_of("Short.");
    theatre.press([Space]);
    let wrapped = theatre.place_of(&line);
    assert!(wrapped.max.x < 1280.0 && wrapped.height() > 1.5 * one_row.height());
}

#[test]
fn the_theme_can_change_while_a_line_is_up() {
    let mut theatre = Theatre::new("say A line.");
    theatre.get_mut::<StageTheme>().labels.save = "Sichern".into();
    theatre.settle();
    theatre.expect(&["A line.", "Sichern"]);
}

#[test]
fn missing_and_damaged_pictures_are_reported_once_and_the_story_goes_on() {
    #[derive(Resource, Default)]
    struct Reported(Vec<String>);

    let source = "say Before.\nload bg nowhere\nload left torn\nfadein\nsay After.";
    let mut theatre = Theatre::with_files(&[
        ("main.adv", source.as_bytes()),
        ("pictures/torn.png", b"not a picture"),
    ]);
    theatre.app.init_resource::<Reported>().add_observer(
        |missing: On<MediaMissing>, mut names: ResMut<Reported>| names.0.push(missing.name.clone()),
    );
    theatre.press([Space]);
    theatre.run_until(|theatre| theatre.shows("After.") && theatre.wake_reasons().is_empty());
    let reported = theatre.app.world().resource::<Reported>();
    assert_eq!(reported.0, ["nowhere", "torn"]);
}

#[test]
fn a_transition_asks_for_frames_only_while_it_lasts() {
    let mut theatre = Theatre::new("say Before.\nwhiteout\nsay After.");
    theatre.press([Space]);
    theatre.run_for(Duration::from_millis(800));
    assert!(theatre.wake_reasons().contains(&"stage transition"));
    assert_eq!(theatre.texts(), [""; 0]);
    theatre.run_for(Duration::from_millis(200));
    theatre.expect(&["After."]);
    assert_eq!(theatre.wake_reasons(), [""; 0]);
}

#[test]
fn a_dialogue_stage_leaves_the_rest_of_the_window_to_the_game() {
    let mut theatre = Theatre::new("say One.\nsay Two.");
    (theatre.app.world_mut().entity_mut(theatre.stage)).insert(ScriptStage::Dialogue);
    theatre.settle();
    theatre.click_at(Vec2::splat(50.0), PointerButton::Primary);
    theatre.click("One.");
    theatre.click("Two.");
    theatre.press([KeyL]);
    assert_eq!(theatre.texts(), [""; 0]);
}

#[test]
fn a_scenery_stage_has_no_text_and_takes_no_input() {
    let mut theatre = Theatre::new("say One.\nsay Two.");
    (theatre.app.world_mut().entity_mut(theatre.stage)).insert(ScriptStage::Scenery);
    theatre.press([Space]);
    theatre.click_at(Vec2::splat(50.0), PointerButton::Primary);
    assert_eq!(theatre.texts(), [""; 0]);
    assert_eq!(theatre.runner().line().unwrap().text(), "One.");
}

#[test]
fn removing_the_stage_leaves_only_the_users_children() {
    let mut theatre = Theatre::new("say One.");
    let world = theatre.app.world_mut();
    world.spawn((Text::new("Mine"), ChildOf(theatre.stage)));
    world.entity_mut(theatre.stage).remove::<ScriptStage>();
    theatre.settle();
    assert_eq!(theatre.texts(), ["Mine"]);
}
