//! Every build's NBT tree, before and after.

use std::fs;

use bevy_tickwork_redstone::{BlockCell, BlockPos, Build, BuildFormat, Rules};

use super::{corpus, files_under};
use crate::{
    keeping::{pasted, written},
    trees::{FORMATS, assert_same, decode},
};

/// The name, the format and the contents of each.
fn every_file() -> impl Iterator<Item = (String, BuildFormat, Vec<u8>)> {
    let mut files = [
        files_under(&corpus("")),
        files_under(&corpus("../faults/redstone")),
    ]
    .concat();
    files.retain(|path| {
        BuildFormat::of_path(path).is_some() && !path.ends_with("litematic_1_12.litematic")
    });
    assert!(files.len() >= 120, "only {} builds were found", files.len());
    files.into_iter().map(|path| {
        let format = BuildFormat::of_path(&path).unwrap();
        (path.display().to_string(), format, fs::read(path).unwrap())
    })
}

#[test]
#[ignore = "needs TICKWORK_CORPUS"]
fn every_tree_is_the_same_after_a_save_and_after_a_circuit() {
    for (name, format, bytes) in every_file() {
        let (before, build) = (decode(&bytes, format), Build::from_bytes(&bytes).unwrap());
        let after = written(&build, format);
        assert_same(&before, &after, &name);

        let (circuit, catalog) = pasted(&build, BlockPos::new(-5, 64, 9));
        let captured = written(&Build::capture_all(&circuit, &catalog), format);
        if captured != after {
            assert_same(&before, &captured, &format!("{name}, through a circuit,"));
        }
    }
}

#[test]
#[ignore = "needs TICKWORK_CORPUS"]
fn every_java_build_has_the_same_blocks_in_the_other_java_formats() {
    let untagged = |(pos, cell): (BlockPos, BlockCell)| (pos, cell.with_tag(0));
    for (name, own, bytes) in every_file().filter(|file| file.1.rules() == Rules::Java) {
        let build = Build::from_bytes(&bytes).unwrap();
        // The largest would take longer than all the others together.
        if build.cells().len() > 200_000 {
            continue;
        }
        for format in FORMATS
            .into_iter()
            .filter(|&it| it.rules() == Rules::Java && it != own)
        {
            let again = Build::from_bytes(&build.to_bytes(format).unwrap()).unwrap();
            assert_eq!(again.size(), build.size(), "{name} as {format}");
            let is_same = again.cells().map(untagged).eq(build.cells().map(untagged));
            assert!(is_same, "{name} as {format}");
        }
    }
}
