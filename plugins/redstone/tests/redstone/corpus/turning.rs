//! Other people's builds, turned and mirrored.

use std::collections::HashSet;

use bevy_tickwork_redstone::{Build, Heading, Orientation};

use super::every_build;
use crate::selections::Desk;

#[test]
#[ignore = "needs TICKWORK_CORPUS"]
fn four_turns_and_two_mirrors_change_no_block() {
    let [x, z] = [Heading::East, Heading::North].map(Orientation::mirror);
    for (name, build) in every_build() {
        let mut catalog = build.catalog().clone();
        let mut seen = HashSet::new();
        for (_, cell) in build.cells().filter(|it| seen.insert(it.1)) {
            for (orientation, times) in [(Orientation::turns(1), 4), (x, 2), (z, 2)] {
                let back = (0..times).fold(cell, |it, _| catalog.orient(it, orientation));
                assert_eq!(catalog.describe(back), catalog.describe(cell), "{name}");
                assert_eq!(back.with_tag(cell.tag), cell, "{name}");
            }
        }
    }
}

#[test]
#[ignore = "needs TICKWORK_CORPUS"]
fn a_build_that_is_turned_saved_and_turned_back_is_the_same() {
    let orientation = Orientation::mirror(Heading::East).then(Orientation::turns(1));
    for (name, build) in every_build().filter(|(_, build)| build.cells().len() < 50_000) {
        let through_file = |desk: &Desk| {
            let copy = Build::capture(&desk.circuit, &desk.catalog, desk.circuit.bounds().unwrap());
            let bytes = copy.to_bytes(build.format().unwrap()).unwrap();
            Desk::with(&Build::from_bytes(&bytes).unwrap())
        };
        let [mut turned, mut unturned] = [(); 2].map(|()| Desk::with(&build));
        // A move fits fences to their neighbors, which a file need not have done.
        unturned.run("//move 100 up");
        for orientation in [orientation, orientation.inverse()] {
            turned.orient(orientation);
            turned = through_file(&turned);
        }
        let (got, wanted) = (turned.picture(), through_file(&unturned).picture());
        assert_eq!(got.len(), wanted.len(), "{name}");
        for (got, wanted) in got.iter().zip(&wanted) {
            assert_eq!(got, wanted, "{name}");
        }
    }
}
