//! Layers, and the formats of files.

use std::fs;

use bevy::{prelude::*, render::render_resource::TextureFormat};
use bevy_tickwork_script::{MediaKind, ScriptCompiler, ScriptDiagnostic};

use super::test_app::StageApp;
use crate::reader::Reader;

macro_rules! picture {
    ($name:literal) => {
        (
            $name,
            &include_bytes!(concat!("../fixtures/pictures/", $name))[..],
        )
    };
}

#[test]
fn pictures_of_every_depth_reach_the_stage_as_srgb() {
    for ((name, file), pixel) in [
        (picture!("rgb16.png"), [0x20, 0x80, 0xc0, 0xff]),
        (picture!("rgba16.png"), [0x20, 0x80, 0xc0, 0x40]),
        (picture!("grey16.png"), [0x20, 0x20, 0x20, 0xff]),
        (picture!("grey-alpha16.png"), [0x20, 0x20, 0x20, 0x40]),
        (picture!("grey8.png"), [0x20, 0x20, 0x20, 0xff]),
        (picture!("rgb8.webp"), [0x20, 0x80, 0xc0, 0xff]),
    ] {
        let source = format!("load bg {name}\nupdate\nsay There.");
        let mut stage = StageApp::with_files(&[("main.adv", source.as_bytes()), (name, file)]);
        stage.run_until(|stage| stage.shows("There.") && stage.wake_reasons().is_empty());
        let world = stage.app.world();
        let handle = world.resource::<AssetServer>().get_handle(name).unwrap();
        let image = world.resource::<Assets<Image>>().get(&handle).unwrap();
        assert_eq!(
            image.texture_descriptor.format,
            TextureFormat::Rgba8UnormSrgb,
            "{name}"
        );
        assert_eq!(image.data.as_deref(), Some(&pixel[..]), "{name}");
    }
}

#[test]
fn webp_and_mp3_are_found_and_other_formats_are_named() {
    let folder = tempfile::tempdir().unwrap();
    let source = "load bg pier\nmusic tide\nload left oda\nsound bell.flac\nload right main";
    fs::write(folder.path().join("main.adv"), source).unwrap();
    for file in ["pier.webp", "pier.psd", "tide.MP3", "Oda.gif", "bell.flac"] {
        fs::write(folder.path().join(file), "").unwrap();
    }
    let script = ScriptCompiler::default().read([folder.path()]).unwrap();
    for (kind, name, file) in [
        (MediaKind::Picture, "pier", "pier.webp"),
        (MediaKind::Music, "tide", "tide.MP3"),
    ] {
        assert!(
            script
                .media_path(kind, name)
                .unwrap()
                .path()
                .ends_with(file)
        );
    }
    let found = script.lint();
    let found: Vec<_> = found.iter().map(ScriptDiagnostic::message).collect();
    assert_eq!(
        found,
        [
            "the picture `Oda.gif` is in a format that cannot be used",
            "the sound `bell.flac` is in a format that cannot be used",
            "there is no file for the picture `main`",
        ]
    );
}

#[test]
fn the_centre_and_the_sides_send_each_other_away() {
    let mut reader = Reader::adv(
        "load left oda\nload right ivo\nload center edda\nupdate\nsay One.\n\
         load right ivo\nupdate\nsay Two.",
    );
    for expected in [[None, Some("edda"), None], [None, None, Some("ivo")]] {
        reader.look();
        let scene = reader.vm.stage().scene();
        let places = [&scene.left, &scene.center, &scene.right];
        assert_eq!(places.map(Option::as_deref), expected);
        reader.vm.advance();
    }
}
