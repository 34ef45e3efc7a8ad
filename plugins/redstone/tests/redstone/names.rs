//! Named signals in the files of builds.

use std::io::Read;

use bevy_tickwork_redstone::{
    BlockCatalog, BuildFormat, Radix, Rules, Signal, Signals, prelude::*,
};
use fastnbt::{IntArray, Value, nbt};
use flate2::read::GzDecoder;

use crate::signals::{at, row};

const FORMATS: [BuildFormat; 4] = [
    BuildFormat::Mcstructure,
    BuildFormat::Schem,
    BuildFormat::Litematic,
    BuildFormat::JavaStructure,
];
const TAG: &str = "TickworkSignals";

/// Four lamps from `first` on.
fn lamps(first: BlockPos) -> Build {
    let mut circuit = Circuit::new(Rules::Java);
    for &pos in row("all", first, 4).cells() {
        circuit.set(pos, Block::Lamp);
    }
    Build::capture_all(&circuit, &BlockCatalog::default())
}

/// For [`lamps`].
fn names(first: BlockPos) -> Signals {
    let mut signals = Signals::default();
    let sum = row("sum", first, 4).reversed().with_radix(Radix::Hex);
    signals.add(sum).unwrap();
    signals.add(row("größe \"1\" # 🧱", first, 1)).unwrap();
    signals
}

fn reopened(build: &Build, format: BuildFormat) -> Build {
    Build::from_bytes(&build.to_bytes(format).unwrap()).unwrap()
}

#[track_caller]
fn assert_has(build: &Build, signals: &Signals) {
    let wanted: Vec<_> = signals.values().collect();
    assert_eq!(build.signals().collect::<Vec<_>>(), wanted);
    assert_eq!(build.signals_error(), None);
}

fn root_of(build: &Build) -> Value {
    let (packed, mut bytes) = (build.to_bytes(BuildFormat::Schem).unwrap(), Vec::new());
    GzDecoder::new(&packed[..]).read_to_end(&mut bytes).unwrap();
    fastnbt::from_bytes(&bytes).unwrap()
}

fn take_tag(root: &mut Value) -> Option<Value> {
    let Value::Compound(fields) = root else {
        panic!("the root should be a compound");
    };
    fields.remove(TAG)
}

fn with_tag(tag: &Value) -> Build {
    let mut root = root_of(&lamps(at(0, 0, 0)));
    if let Value::Compound(fields) = &mut root {
        fields.insert(TAG.to_owned(), tag.clone());
    }
    Build::from_bytes(&fastnbt::to_bytes(&root).unwrap()).unwrap()
}

#[test]
fn names_go_through_every_format_and_follow_the_corner() {
    let first = at(-7, -1, 3);
    let build = lamps(first).with_signals(&names(first));
    for (one, other) in FORMATS
        .into_iter()
        .flat_map(|it| FORMATS.map(|to| (it, to)))
    {
        let saved = reopened(&build, one);
        assert_has(&reopened(&saved, other), &names(at(0, 0, 0)));
        let omissions = saved.export(other).unwrap().omissions;
        assert!(omissions.iter().all(|it| !it.subject().contains(TAG)));
    }
}

#[test]
fn names_are_one_field_of_the_root_and_none_leave_no_trace() {
    let plain = lamps(at(0, 0, 0));
    let named = plain.clone().with_signals(&names(at(0, 0, 0)));
    let mut root = root_of(&named);
    assert!(take_tag(&mut root).is_some());
    assert_eq!(root, root_of(&plain));

    for format in FORMATS {
        let unnamed = reopened(&named, format).with_signals(&Signals::default());
        let bytes = reopened(&plain, format).to_bytes(format).unwrap();
        assert_eq!(unnamed.to_bytes(format).unwrap(), bytes, "{format}");
    }
}

#[test]
fn a_capture_has_the_names_of_what_was_pasted() {
    let named = lamps(at(0, 0, 0)).with_signals(&names(at(0, 0, 0)));
    let named = reopened(&named, BuildFormat::Litematic);
    let (mut circuit, mut catalog) = (Circuit::new(Rules::Java), BlockCatalog::default());
    for z in [-4, 1] {
        named.paste(&mut circuit, &mut catalog, at(9, 0, z));
    }
    let firsts = |build: Build| -> Vec<_> {
        let first = |signal: &Signal| format!("{} {}", &signal.name()[..2], signal.cells()[0]);
        let build = reopened(&build, BuildFormat::Schem);
        build.signals().map(first).collect()
    };
    let all = firsts(Build::capture_all(&circuit, &catalog));
    assert_eq!(all, ["su 6,0,0", "gr 0,0,0", "su 6,0,5", "gr 0,0,5"]);
    let part = Build::capture(&circuit, &catalog, (at(8, 0, 0), at(12, 0, 1)));
    assert_eq!(firsts(part), ["gr 1,0,1"]);
}

#[test]
fn names_that_cannot_be_read_are_told_of_and_kept() {
    let signal = |name: &str, cells: &[i32]| nbt!({"Name": name, "Radix": 2, "Cells": IntArray::new(cells.to_vec())});
    let tag = |signals: &[Value]| nbt!({"Version": 1, "Signals": signals});
    let twice = [signal("a", &[0, 0, 0]), signal("A", &[2, 0, 0])];
    for (tag, cause) in [
        (
            nbt!({"Version": 2, "Buses": "new"}),
            "they are in version 2",
        ),
        (nbt!("sum"), "`TickworkSignals` should be a compound"),
        (nbt!({"Version": 1}), "`Signals` is missing"),
        (tag(&[signal("a", &[0, 0])]), "three numbers for each cell"),
        (tag(&[signal("a", &[])]), "1 to 64 cells, not 0"),
        (tag(&twice), "already a signal called `A`"),
    ] {
        let build = with_tag(&tag);
        let error = build.signals_error().unwrap();
        assert!(error.contains(cause), "{error}");
        assert_eq!((build.cells().len(), build.signals().count()), (4, 0));

        let edited = Build::capture_all(&build.to_circuit(), build.catalog());
        let named = edited.clone().with_signals(&names(at(0, 0, 0)));
        let named = reopened(&named, BuildFormat::Mcstructure);
        assert_has(&named, &names(at(0, 0, 0)));
        for kept in [edited, named] {
            let mut root = root_of(&kept.with_signals(&Signals::default()));
            assert_eq!(take_tag(&mut root).as_ref(), Some(&tag));
        }
    }
}

#[test]
fn names_of_version_1_are_read() {
    let files: [&[u8]; 2] = [
        include_bytes!("fixtures/files/names-1.litematic"),
        include_bytes!("fixtures/files/names-1.mcstructure"),
    ];
    for bytes in files {
        assert_has(&Build::from_bytes(bytes).unwrap(), &names(at(0, 0, 0)));
    }
}
