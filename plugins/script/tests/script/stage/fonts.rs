//! Characters that the theme's font lacks.

use bevy::{
    prelude::{KeyCode::Space, *},
    text::ComputedTextBlock,
};
use epaint_default_fonts::{HACK_REGULAR, UBUNTU_LIGHT};

use super::test_app::StageApp;

/// The font file that draws `character`, or `None` if it is drawn as a box.
#[track_caller]
fn font_of(stage: &mut StageApp, character: char) -> Option<Vec<u8>> {
    let world = stage.app.world_mut();
    for block in world.query::<&ComputedTextBlock>().iter(world) {
        for run in block.buffer().lines().flat_map(|line| line.runs()) {
            let mut clusters = run.clusters();
            if let Some(cluster) = clusters.find(|cluster| cluster.source_char() == character) {
                let is_box = cluster.glyphs().any(|glyph| glyph.id == 0);
                return (!is_box).then(|| run.font().data.as_ref().to_vec());
            }
        }
    }
    panic!("`{character}` is not on the stage");
}

#[track_caller]
fn assert_drawn_in(stage: &mut StageApp, characters: &str, font: &[u8]) {
    for character in characters.chars() {
        let is_in_font = font_of(stage, character).is_some_and(|found| found == font);
        assert!(is_in_font, "`{character}` is in another font, or none");
    }
}

fn font_notice(stage: &mut StageApp) -> Option<String> {
    let mut texts = stage.texts().into_iter();
    texts.find(|text| text.starts_with("No font"))
}

fn add_font(stage: &mut StageApp, file: &[u8]) -> Handle<Font> {
    let font = Font::from_bytes(file.to_vec());
    stage.app.world_mut().add_asset(font)
}

#[test]
fn characters_that_no_font_has_are_named_once() {
    // Unicode assigns nothing to these, so no installed font has them.
    let source = "say Plain.[br/]Text.\nsay \u{50001} and \u{50000}\nsay \u{50001} again";
    let mut stage = StageApp::new(source);
    assert_eq!(font_notice(&mut stage), None);
    stage.press([Space]);
    let notice = font_notice(&mut stage).unwrap();
    assert!(notice.contains("U+50000, U+50001. Install"), "{notice}");
    stage.press([Space]);
    assert_eq!(font_notice(&mut stage), None);
    assert_eq!(stage.wake_reasons(), [""; 0]);
}

#[test]
fn the_apps_other_fonts_supply_what_the_themes_font_lacks() {
    let mut stage = StageApp::new("say Plain.\nsay Grüße, Ода");
    let _font = add_font(&mut stage, UBUNTU_LIGHT);
    stage.press([Space]);
    stage.assert_shows(&["Grüße, Ода"]);
    assert_drawn_in(&mut stage, "üßОда", UBUNTU_LIGHT);
    assert_eq!(font_notice(&mut stage), None);
    assert_eq!(stage.wake_reasons(), [""; 0]);
}

/// On Linux, an environment variable says where the system's fonts are.
#[cfg(target_os = "linux")]
mod installed {
    use std::{env, fs, process::Command, thread};

    use super::*;

    /// Runs `test` where only `fonts` are installed, by running the calling test again in a process
    /// of its own.
    fn with_fonts(fonts: &[&[u8]], test: impl FnOnce()) {
        const IN_CHILD: &str = "TICKWORK_TEST_FONTS";
        if env::var_os(IN_CHILD).is_some() {
            test();
            return;
        }

        let folder = tempfile::tempdir().unwrap();
        for (index, font) in fonts.iter().enumerate() {
            fs::write(folder.path().join(format!("{index}.ttf")), font).unwrap();
        }
        let config = folder.path().join("fonts.conf");
        let path = folder.path().display();
        fs::write(
            &config,
            format!("<fontconfig><dir>{path}</dir></fontconfig>"),
        )
        .unwrap();

        let output = Command::new(env::current_exe().unwrap())
            .args(["--exact", thread::current().name().unwrap()])
            .env(IN_CHILD, "1")
            .env("FONTCONFIG_FILE", config)
            .output()
            .unwrap();
        let report = String::from_utf8_lossy(&output.stdout);
        assert!(report.contains("ok. 1 passed"), "{report}");
    }

    #[test]
    fn with_no_usable_font_the_characters_are_named() {
        with_fonts(&[b"not a font"], || {
            let mut stage = StageApp::new("say 猫 and م");
            let notice = font_notice(&mut stage).unwrap();
            assert!(notice.contains("U+0645, U+732B. Install"), "{notice}");
            assert_eq!(stage.wake_reasons(), [""; 0]);
        });
    }

    #[test]
    fn a_proportional_font_is_preferred_unless_another_has_more_of_the_script() {
        with_fonts(&[HACK_REGULAR, UBUNTU_LIGHT], || {
            let mut stage = StageApp::new("say Grüße, Ода\nsay Grüße, Ỹ, Ода");
            assert_drawn_in(&mut stage, "üßОда", UBUNTU_LIGHT);
            stage.press([Space]);
            assert_drawn_in(&mut stage, "üßỸ", HACK_REGULAR);
            assert_drawn_in(&mut stage, "Ода", UBUNTU_LIGHT);
            assert_eq!(font_notice(&mut stage), None);
            assert_eq!(stage.wake_reasons(), [""; 0]);
        });
    }

    #[test]
    fn fallbacks_last_through_the_removal_of_a_font_asset() {
        with_fonts(&[UBUNTU_LIGHT], || {
            let mut stage = StageApp::new("say Grüße — Ода");
            let other = add_font(&mut stage, HACK_REGULAR);
            stage.settle();
            let world = stage.app.world_mut();
            world.resource_mut::<Assets<Font>>().remove(&other);
            for _ in 0..3 {
                stage.app.update();
                assert_drawn_in(&mut stage, "üß—Ода", UBUNTU_LIGHT);
            }
        });
    }
}
