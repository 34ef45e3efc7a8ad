//! The signs of other people's builds.

use bevy_tickwork_redstone::{BlockPos, Build};

use super::every_build;
use crate::keeping::pasted;

#[test]
#[ignore = "needs TICKWORK_CORPUS"]
fn every_sign_is_read_and_takes_a_new_line() {
    let mut with_words = 0;
    for (name, build) in every_build() {
        let signs = build.cells();
        let signs = signs.filter_map(|(pos, cell)| Some((pos, build.catalog().sign(cell)?)));
        let mut signs: Vec<_> = signs.collect();
        if signs.is_empty() {
            continue;
        }
        let (mut circuit, mut catalog) = pasted(&build, BlockPos::default());
        for (pos, text) in &mut signs {
            assert!(!text.to_string().contains("\"text\""), "{name}: {text}");
            with_words += usize::from(!text.is_blank());
            text.front[2] = format!("\"{pos}\" \\ é");
            circuit.set(*pos, catalog.write_sign(circuit.get(*pos), text));
        }
        let bytes = Build::capture_all(&circuit, &catalog).to_bytes(build.format().unwrap());
        let again = Build::from_bytes(&bytes.unwrap()).unwrap();
        for (pos, text) in signs {
            assert_eq!(again.catalog().sign(again.get(pos)), Some(text), "{name}");
        }
    }
    assert!(with_words >= 20, "only {with_words} signs have words");
}
