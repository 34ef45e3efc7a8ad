//! Colours, rows and fonts.

use bevy::{
    prelude::{KeyCode::*, *},
    text::ComputedTextBlock,
};

use super::theatre::Theatre;

/// How many characters on the stage are drawn as boxes.
fn boxes(theatre: &mut Theatre) -> usize {
    let world = theatre.app.world_mut();
    let mut count = 0;
    for block in world.query::<&ComputedTextBlock>().iter(world) {
        for run in block.buffer().lines().flat_map(|line| line.runs()) {
            let glyphs = run.clusters().flat_map(|cluster| cluster.glyphs());
            count += glyphs.filter(|glyph| glyph.id == 0).count();
        }
    }
    count
}

fn font_notice(theatre: &mut Theatre) -> Option<String> {
    let mut texts = theatre.texts().into_iter();
    texts.find(|text| text.starts_with("No font"))
}

#[test]
fn colours_go_by_name_or_number() {
    let colours = ["red", "SkyBlue", "008000", "\"#12e456\"", "123"];
    let line = colours.map(|colour| format!("[color={colour}]x[/color]"));
    let mut theatre = Theatre::new(&format!("say {}", line.concat()));
    let world = theatre.app.world_mut();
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
    let mut theatre = Theatre::new("say One.\nsay One.[br/]Two.");
    let one_row = theatre.place_of("One.").height();
    theatre.press([Space]);
    assert!(theatre.place_of("One.\nTwo.").height() > 1.9 * one_row);
}

#[test]
fn a_speakers_name_adds_no_rows_to_the_backlog() {
    let distances = ["Al", "Bartholome"].map(|name| {
        let filler = format!("{name}: Again.\n").repeat(20);
        let mut theatre = Theatre::new(&format!("{filler}{name}: One.\n{name}: Two.\nsay End."));
        (0..22).for_each(|_| theatre.strike(Space));
        theatre.press([KeyB]);
        let (one, two) = (theatre.place_of("One."), theatre.place_of("Two."));
        (two.min.y - one.min.y, two.min.y)
    });
    assert_eq!(distances[0], distances[1]);
    assert!(distances[0].0 < 70.0, "{distances:?}");
}

#[test]
fn characters_that_no_font_has_are_named_once() {
    let mut theatre = Theatre::new("say Plain.[br/]Text.\nsay 猫 and م\nsay 猫 again");
    assert_eq!(font_notice(&mut theatre), None);
    theatre.press([Space]);
    let notice = font_notice(&mut theatre).unwrap();
    assert!(notice.contains("U+0645, U+732B. Install"), "{notice}");
    theatre.press([Space]);
    assert_eq!(font_notice(&mut theatre), None);
    assert_eq!(theatre.wake_reasons(), [""; 0]);
}

#[test]
fn any_font_supplies_what_the_themes_font_lacks() {
    let mut theatre = Theatre::new("say Plain.\nsay Grüße, Ода");
    let font = Font::from_bytes(epaint_default_fonts::UBUNTU_LIGHT.to_vec());
    let _font = theatre.app.world_mut().add_asset::<Font>(font);
    theatre.press([Space]);
    theatre.expect(&["Grüße, Ода"]);
    assert_eq!((boxes(&mut theatre), font_notice(&mut theatre)), (0, None));
    assert_eq!(theatre.wake_reasons(), [""; 0]);
}
