//! Naming cells, by hand and from signs, and reading and setting them as numbers.

use std::{fs, path::Path};

use bevy_tickwork_redstone::{
    BlockCatalog, Radix, Rules, Scenario, SignText, Signal, SignalError, SignalParts, Signals,
    VcdWriter, prelude::*,
};

const LEVER: &str = "lever[face=floor]";
const LAMP: &str = "redstone_lamp";

pub fn at(x: i32, y: i32, z: i32) -> BlockPos {
    BlockPos::new(x, y, z)
}

/// `width` cells towards the east, two apart.
pub fn row(name: &str, first: BlockPos, width: i32) -> Signal {
    let cells = (0..width).map(|bit| at(first.x + 2 * bit, first.y, first.z));
    Signal::new(name, cells).unwrap()
}

#[derive(Default)]
struct Bench {
    circuit: Circuit,
    catalog: BlockCatalog,
}

impl Bench {
    fn put(&mut self, pos: BlockPos, block: &str) {
        self.circuit.set(pos, self.catalog.parse(block).unwrap());
    }

    /// On the north side of the block to its south.
    fn sign(&mut self, pos: BlockPos, text: &str) {
        let blank = self.catalog.parse("oak_wall_sign[facing=north]").unwrap();
        let text = SignText::new(text.lines());
        self.circuit.set(pos, self.catalog.write_sign(blank, &text));
    }

    /// A row of lamps, each with a sign.
    fn lamps(&mut self, z: i32, texts: &[&str]) {
        for (x, text) in (0..).step_by(3).zip(texts) {
            self.put(at(x, 0, z), LAMP);
            self.sign(at(x, 0, z - 1), text);
        }
    }

    /// Each name that the signs give, with its cells.
    fn named(&self) -> Vec<String> {
        let describe = |signal: &Signal| {
            let cells: Vec<_> = signal.cells().iter().map(ToString::to_string).collect();
            format!("{}: {}", signal.name(), cells.join(" "))
        };
        let signals = self.catalog.signals_on_signs(&self.circuit);
        signals.values().map(describe).collect()
    }
}

#[test]
fn numbers_are_read_as_people_type_them() {
    for (radix, text, value) in [
        (Radix::Decimal, " 1 000 ", 1000),
        (Radix::Decimal, "0XfF", 255),
        (Radix::Decimal, "-3", -3),
        (Radix::Binary, "1111_0000", 240),
        (Radix::Binary, "0x10", 16),
        (Radix::Hex, "10", 16),
        (Radix::Hex, "0b", 11),
        (Radix::Hex, "0bad", 0xbad),
        (Radix::Hex, "0b11", 3),
    ] {
        assert_eq!(radix.parse(text), Ok(value), "{text}");
    }
    for (text, cause) in [
        ("", "the number is missing"),
        ("12", "`12` is not a binary number"),
        ("0xg", "`0xg` is not a hex number"),
        ("größe", "`größe` is not a binary number"),
        (&"1".repeat(65), "has more than 64 bits"),
    ] {
        let error = Radix::Binary.parse(text).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn every_value_that_is_shown_is_read_back() {
    for (radix, width) in Radix::ALL
        .into_iter()
        .flat_map(|it| [(it, 1), (it, 12), (it, 64)])
    {
        let signal = row("a", at(0, 0, 0), width).with_radix(radix);
        for value in [0, 1, 0xb1, 0xb11, u64::MAX] {
            let value = value & u64::MAX >> (64 - width);
            assert_eq!(signal.parse(&signal.format(value)), Ok(value));
        }
    }
    assert_eq!(Radix::Hex.format(10, 5), "0x0A");
}

#[test]
fn a_negative_value_is_in_twos_complement() {
    let [nibble, word] = [4, 64].map(|width| row("a", at(0, 0, 0), width));
    assert_eq!([-1, -8, 15].map(|it| nibble.fit(it)), [15, 8, 15].map(Ok));
    assert_eq!(word.fit(i64::MIN.into()), Ok(1 << 63));
    for value in [-9, 16] {
        let error = nibble.fit(value).unwrap_err().to_string();
        assert_eq!(
            error,
            format!("`a` holds 0 to 15, or -8 to -1, not {value}")
        );
    }
}

#[test]
fn a_bus_is_set_by_the_levers_that_differ() {
    for rules in [Rules::Bedrock, Rules::Java] {
        let (mut circuit, a) = (Circuit::new(rules), row("a", at(0, 0, 0), 4));
        for &pos in a.cells() {
            let support = Facing::Down;
            circuit.set(pos, Block::Lever { support });
        }
        for (value, flips) in [(9, 2), (8, 1), (7, 4), (7, 0)] {
            let levers = a.levers_to_flip(&circuit, value).unwrap();
            assert_eq!(levers.len(), flips);
            for pos in levers {
                circuit.use_block(pos);
            }
            assert_eq!(a.read(&circuit), value);
        }

        circuit.remove(at(2, 0, 0));
        assert_eq!(a.read(&circuit), 5);
        assert!(a.missing_cells(&circuit).eq([at(2, 0, 0)]));
        let error = a.levers_to_flip(&circuit, 0).unwrap_err().to_string();
        assert_eq!(
            error,
            "`a` cannot be set, as its bit 1, at 2,0,0, is not a lever"
        );
    }
}

#[test]
fn names_are_one_of_a_kind_and_ids_outlast_them() {
    let mut signals = Signals::default();
    let carry = signals.add(row(" Carry \t in\n", at(0, 0, 0), 1)).unwrap();
    signals.add(row("sum", at(0, 0, 2), 2)).unwrap();
    assert_eq!(signals.get("carry  IN").unwrap().name(), "Carry in");
    let taken = Err(SignalError::NameTaken("SUM".to_owned()));
    assert_eq!(signals.add(row("SUM", at(0, 0, 4), 1)), taken);
    assert_eq!(
        signals.replace("carry in", row("SUM", at(0, 0, 0), 1)),
        taken
    );

    assert_eq!(
        signals.replace("carry in", row("c", at(0, 0, 0), 1)),
        Ok(carry)
    );
    assert_eq!(
        (signals.get("carry in"), signals.id("C")),
        (None, Ok(carry))
    );
    signals.clear();
    assert_ne!(signals.add(row("c", at(0, 0, 0), 1)), Ok(carry));

    let here = at(1, 2, 3);
    assert_eq!(Signal::new(" ", [here]), Err(SignalError::NoName));
    assert_eq!(Signal::new("a", []), Err(SignalError::Width(0)));
    assert_eq!(
        Signal::new("a", [here; 2]),
        Err(SignalError::RepeatedCell(here))
    );
}

#[test]
fn a_box_gives_the_sort_that_a_builder_means() {
    let mut bench = Bench::default();
    let taken = |bench: &Bench| {
        let far = at(i32::MAX, i32::MAX, i32::MAX);
        SignalParts::in_box(&bench.circuit, at(0, 0, 0), far).map(|it| it.to_string())
    };
    bench.put(at(0, 0, 0), "stone");
    bench.put(at(-1, 0, 0), LEVER);
    assert_eq!(taken(&bench), None);
    for (z, (block, words)) in (2..).step_by(20).zip([
        ("redstone_wire", "2 pieces of dust"),
        ("redstone_torch", "2 torches"),
        ("repeater", "2 diodes"),
        ("oak_door", "2 outputs"),
        (LAMP, "2 lamps"),
        (LEVER, "2 levers"),
    ]) {
        for x in [0, 40] {
            bench.put(at(x, 0, z), block);
            if block == "oak_door" {
                bench.put(at(x, 1, z), "oak_door[half=upper]");
            }
        }
        assert_eq!(taken(&bench).as_deref(), Some(words));
    }
}

#[test]
fn bits_count_from_the_first_corner() {
    let staggered = [at(0, 0, 0), at(2, 0, 1), at(4, 0, 0), at(6, 0, 1)];
    let two_rows = [0, 2].map(|z| [0, 2, 4].map(|y| at(0, y, z))).concat();
    for mut cells in [staggered.to_vec(), two_rows] {
        let mut bench = Bench::default();
        for &pos in &cells {
            bench.put(pos, LAMP);
        }
        for _ in 0..2 {
            let parts = SignalParts::in_box(&bench.circuit, cells[0], cells[cells.len() - 1]);
            assert_eq!(parts.unwrap().cells(), cells);
            cells.reverse();
        }
    }
}

#[test]
fn a_sign_names_what_it_is_on_or_beside() {
    let mut bench = Bench::default();
    bench.lamps(1, &["-----\nWrite\nEnable\n00 = never, 01 = always"]);
    bench.put(at(0, 1, 1), LEVER);

    bench.put(at(10, 0, 1), "stone");
    bench.put(at(10, 1, 1), LEVER);
    bench.put(at(10, 0, 2), LAMP);
    bench.sign(at(10, 0, 0), "reset");

    bench.put(at(20, 0, 1), "stone");
    bench.put(at(20, 1, 1), "redstone_wire");
    bench.put(at(21, 0, 0), "stone_button[face=floor]");
    bench.sign(at(20, 0, 0), "Reset");

    bench.sign(at(30, 0, 0), "by a builder");
    let all = ["reset: 10,1,1", "Reset (2): 21,0,0", "Write Enable: 0,0,1"];
    assert_eq!(bench.named(), all);
}

#[test]
fn numbered_signs_gather_into_buses() {
    let mut bench = Bench::default();
    bench.lamps(0, &["a2", "A 1", "a_0"]);
    bench.lamps(10, &["sum[0]", "sum[1]", "sum[3]", "sum[4]", "sum[6]"]);
    bench.lamps(20, &["w1", "w2", "w4"]);
    bench.lamps(30, &["a0", "a1"]);
    bench.lamps(40, &["1", "0", "x4294967295"]);
    let all = [
        "bus: 3,0,40 0,0,40",
        "a: 0,0,30 3,0,30",
        "a (2): 6,0,0 3,0,0 0,0,0",
        "sum: 0,0,10 3,0,10",
        "sum 3-4: 6,0,10 9,0,10",
        "w: 0,0,20 3,0,20 6,0,20",
        "sum[6]: 12,0,10",
        "x4294967295: 6,0,40",
    ];
    assert_eq!(bench.named(), all);

    let name = |cells: &[BlockPos]| bench.catalog.name_on_signs(&bench.circuit, cells);
    assert_eq!(name(&[at(3, 0, 10)]).as_deref(), Some("sum[1]"));
    assert_eq!(name(&[at(0, 0, 10), at(3, 0, 10)]).as_deref(), Some("sum"));
    assert_eq!(name(&[at(0, 0, 50)]), None);
}

#[test]
fn signs_between_levers_are_all_read_the_same_way() {
    for above in [1, -1] {
        let mut bench = Bench::default();
        for bit in 0..3 {
            bench.put(at(0, 2 * bit, 0), "lever[face=wall,facing=north]");
            bench.sign(at(0, 2 * bit + above, 0), &format!("b{bit}"));
        }
        assert_eq!(bench.named(), ["b: 0,0,0 0,2,0 0,4,0"]);
    }
}

#[test]
fn a_scenario_gives_its_ports_to_the_build_that_it_loads() {
    let text = "
        load cpu.schem at 10,0,0
        place 11,0,0 redstone_lamp
        place 19,0,0 stone
        port \"carry, \"\"out\"\" #1\" 11,0,0 12,0,0  # A comment.
        tick 1
        place 12,0,0 redstone_lamp
    ";
    let scenario = Scenario::parse(text, "cpu.scenario").unwrap();
    let port = Signal::new("carry, \"out\" #1", [at(1, 0, 0), at(2, 0, 0)]).unwrap();
    let build = Path::new("builds/cpu.schem");
    assert_eq!(scenario.signals_for(build).collect::<Vec<_>>(), [port]);
    let probes: Vec<_> = scenario.probes_for(build).collect();
    assert_eq!(
        probes,
        [(at(1, 0, 0), "redstone_lamp[lit=false]".to_owned())]
    );
}

#[test]
fn the_scenarios_of_a_build_are_found_by_its_name() {
    let folder = tempfile::tempdir().unwrap();
    let files = [
        "builds/alu v1.2.scenario",
        "builds/alu v1.2.timing.scenario",
        "scenarios/alu v1.2.truth.scenario",
        "builds/alu v1.scenario",
        "builds/alu v1.2.txt",
    ];
    let files = files.map(|name| folder.path().join(name));
    for file in &files {
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, "").unwrap();
    }
    let found = Scenario::find_for(folder.path().join("builds/alu v1.2.schem"));
    assert_eq!(found, files[..3]);
}

#[test]
fn a_dump_has_only_changes_and_never_goes_back() {
    let signals = [row("carry in", at(0, 0, 0), 1), row("sum", at(0, 0, 2), 3)];
    let mut vcd = VcdWriter::new(Vec::new(), &signals).unwrap();
    for (tick, index, value) in [(2, 0, 1), (2, 1, 5), (3, 1, 5), (4, 0, 0)] {
        vcd.change(tick, index, value).unwrap();
    }
    assert!(vcd.change(4, 2, 0).is_err());
    let text = String::from_utf8(vcd.finish(9).unwrap()).unwrap();
    assert!(text.contains("$var wire 1 ! carry_in $end"), "{text}");
    assert!(text.ends_with("#10\n1!\nb101 \"\n#20\n0!\n#45\n"), "{text}");

    let mut vcd = VcdWriter::new(Vec::new(), &signals).unwrap();
    vcd.change(5, 0, 1).unwrap();
    assert!(vcd.change(4, 0, 0).is_err());
}
