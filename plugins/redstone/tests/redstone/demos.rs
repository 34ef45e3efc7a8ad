//! The circuits in the repository's `assets/circuits`.

use std::path::Path;

use bevy_tickwork_redstone::Scenario;

#[test]
fn each_demo_passes_its_scenario() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../assets/circuits");
    for name in [
        "gates", "clock", "latch", "adder", "counter", "door", "vault", "sorter",
    ] {
        let scenario = Scenario::open(folder.join(name).with_extension("scenario")).unwrap();
        let report = scenario.run().unwrap();
        assert_eq!(report.failures(), [], "{name}");
        assert_eq!(report.warnings(), [], "{name}");
        assert!(report.met() >= 4, "{name}");
    }
}
