//! The names that real builders have put on signs, and in scenarios.

use bevy_tickwork_redstone::{Block, BlockPos, Scenario};

use super::{corpus, open};

#[test]
#[ignore = "needs TICKWORK_CORPUS"]
fn the_signs_of_the_cpu_name_its_buses_and_flags() {
    let build = open("cpu/cpu_fib.schem");
    let circuit = build.to_circuit();
    let signals = build.catalog().signals_on_signs(&circuit);
    let column = |x, y, z| (0..8).map(move |bit| BlockPos::new(x, y + 2 * bit, z));
    let cells = |name| signals.get(name).expect(name).cells().iter().copied();
    assert!(cells("pc").eq(column(72, 9, 46)));
    assert!(cells("bus").eq(column(89, 8, 30)));
    for name in ["V", "C", "Z", "N", "Write Enable", "SELC"] {
        let blocks: Vec<_> = cells(name).map(|pos| circuit.block(pos)).collect();
        assert!(matches!(blocks[..], [Block::Repeater { .. }]), "{name}");
    }
}

#[test]
#[ignore = "needs TICKWORK_CORPUS"]
fn the_scenarios_of_the_cpu_give_ports_and_the_blocks_for_them() {
    let build = corpus("builds/cpu/cpu_fib.schem");
    let files = Scenario::find_for(&build);
    assert_eq!(files.len(), 3);
    for file in files {
        let scenario = Scenario::open(file).unwrap();
        let bits: usize = scenario.signals_for(&build).map(|it| it.width()).sum();
        assert_eq!((bits, scenario.probes_for(&build).count()), (20, 20));
    }
}
