//! Colours and rows.

use bevy::prelude::{
    KeyCode::{KeyB, Space},
    *,
};

use super::test_app::StageApp;

#[test]
fn colours_go_by_name_or_number() {
    let colours = ["red", "SkyBlue", "008000", "\"#12e456\"", "123"];
    let line = colours.map(|colour| format!("[color={colour}]x[/color]"));
    let mut stage = StageApp::new(&format!("say {}", line.concat()));
    let world = stage.app.world_mut();
    let mut spans = world.query::<(&TextSpan, &TextColor)>();
    let mut found: Vec<_> = spans
        .iter(world)
        .filter(|(span, _)| span.0 == "x")
        .map(|(_, colour)| colour.to_srgba().to_hex())
        .collect();
    found.sort();
    assert_eq!(
        found,
        ["#008000", "#112233", "#12E456", "#87CEEB", "#FF0000"]
    );
}

#[test]
fn br_starts_a_new_row() {
    let mut stage = StageApp::new("say One.\nsay One.[br/]Two.");
    let one_row = stage.rect_of("One.").height();
    stage.press([Space]);
    assert!(stage.rect_of("One.\nTwo.").height() > 1.9 * one_row);
}

#[test]
fn a_speakers_name_adds_no_rows_to_the_backlog() {
    let distances = ["Al", "Bartholome"].map(|name| {
        let filler = format!("{name}: Again.\n").repeat(20);
        let mut stage = StageApp::new(&format!("{filler}{name}: One.\n{name}: Two.\nsay End."));
        for _ in 0..22 {
            stage.press_for_one_frame(Space);
        }
        stage.press([KeyB]);
        let (one, two) = (stage.rect_of("One."), stage.rect_of("Two."));
        (two.min.y - one.min.y, two.min.y)
    });
    assert_eq!(distances[0], distances[1]);
    assert!(distances[0].0 < 70.0, "{distances:?}");
}
