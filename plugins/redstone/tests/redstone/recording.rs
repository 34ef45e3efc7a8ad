//! Sessions that are recorded as scenarios.

mod random;

use std::{fs, path::Path};

use bevy_tickwork_redstone::{
    BlockCatalog, BlockChange, BulkEdit, CircuitCheckpoint, EditHistory, Inventory, ItemStack,
    Radix, Recording, RecordingError, Rules, Scenario, ScenarioReport, Signal, Signals, prelude::*,
};

use crate::signals::{at, row};

/// What an editor keeps, and does for each action.
struct Session {
    circuit: Circuit,
    catalog: BlockCatalog,
    history: EditHistory,
    signals: Signals,
    recording: Recording,
    past: Vec<(CircuitCheckpoint, EditHistory)>,
}

impl Session {
    fn start(mut circuit: Circuit, catalog: BlockCatalog, signals: Signals) -> Self {
        Self {
            recording: Recording::start(&mut circuit, &signals),
            circuit,
            catalog,
            history: EditHistory::default(),
            signals,
            past: Vec::new(),
        }
    }

    /// Two levers `a`, each with a lamp of `out` behind a repeater of two steps.
    fn two_lamps(rules: Rules) -> Self {
        let (mut circuit, mut catalog) = (Circuit::new(rules), BlockCatalog::default());
        let blocks = ["lever[face=floor]", "repeater[delay=2]", "redstone_lamp"];
        for (z, block) in (-1..).zip(blocks) {
            for x in [0, 2] {
                circuit.set(at(x, 0, z), catalog.parse(block).unwrap());
            }
        }
        circuit.run(10);
        let mut signals = Signals::default();
        signals.add(row("a", at(0, 0, -1), 2)).unwrap();
        signals.add(row("out", at(0, 0, 1), 2)).unwrap();
        Self::start(circuit, catalog, signals)
    }

    fn restart(&mut self) {
        self.recording = Recording::start(&mut self.circuit, &self.signals);
    }

    fn use_block(&mut self, pos: BlockPos) {
        self.recording.look(&self.circuit);
        if self.history.use_block(&mut self.circuit, pos) {
            self.recording.used(&self.circuit, pos);
        }
    }

    fn set(&mut self, name: &str, value: u64) {
        let signal = self.signals.get(name);
        let levers = signal.and_then(|it| it.levers_to_flip(&self.circuit, value).ok());
        for pos in levers.unwrap_or_default() {
            self.use_block(pos);
        }
    }

    fn edit(&mut self, changes: Vec<BlockChange>) {
        self.recording.look(&self.circuit);
        if let Some(applied) = self.history.apply(&mut self.circuit, changes) {
            self.recording.edited(&mut self.circuit, &applied);
        }
    }

    fn rewrite(&mut self, changes: &[BlockChange]) {
        self.recording.look(&self.circuit);
        let edit = BulkEdit::from_changes(&self.circuit, changes);
        if let Some(applied) = self.history.rewrite(&mut self.circuit, edit) {
            self.recording.edited(&mut self.circuit, &applied);
        }
    }

    fn place(&mut self, pos: BlockPos, block: &str) {
        let cell = self.catalog.parse(block).unwrap();
        self.edit(vec![BlockChange::cell(pos, cell)]);
    }

    fn undo(&mut self) {
        self.recording.look(&self.circuit);
        if let Some(applied) = self.history.undo(&mut self.circuit) {
            self.recording.edited(&mut self.circuit, &applied);
        }
    }

    fn name(&mut self, signal: Signal) {
        let name = signal.name().to_owned();
        let replaced = self.signals.replace(&name, signal.clone());
        replaced.or_else(|_| self.signals.add(signal)).unwrap();
        self.recording.set_signals(&self.signals);
    }

    fn run(&mut self, ticks: u64) {
        self.past
            .push((self.circuit.checkpoint(), self.history.clone()));
        self.circuit.run(ticks);
    }

    /// To before the last run.
    fn go_back(&mut self) {
        if let Some((checkpoint, history)) = self.past.pop() {
            self.circuit.rewind(&checkpoint);
            self.history = history;
            self.recording.look(&self.circuit);
        }
    }

    /// Returns the script, without its heading, and what comes of running it.
    fn save(&mut self, path: &Path) -> (String, ScenarioReport) {
        self.recording.look(&self.circuit);
        self.recording.save(path, &self.catalog).unwrap();
        let text = fs::read_to_string(path).unwrap();
        let report = Scenario::open(path).unwrap().run().unwrap();
        assert_eq!(report.failures(), [], "{text}");
        (text.split_once('\n').unwrap().1.to_owned(), report)
    }

    fn script(&mut self) -> String {
        let folder = tempfile::tempdir().unwrap();
        self.save(&folder.path().join("run.scenario")).0
    }
}

fn files_in(folder: &Path) -> Vec<String> {
    let files = fs::read_dir(folder)
        .unwrap()
        .map(|it| it.unwrap().file_name());
    let mut names: Vec<_> = files.map(|it| it.into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn a_script_reads_as_a_person_would_write_it() {
    for (rules, format) in [(Rules::Bedrock, "mcstructure"), (Rules::Java, "schem")] {
        let mut session = Session::two_lamps(rules);
        session.set("a", 3);
        session.run(8);
        session.run(12);
        session.recording.expect(&session.circuit);
        session.recording.expect(&session.circuit);
        session.use_block(at(2, 0, 0));
        session.place(at(0, 0, 0), "air");
        session.run(20);
        session.use_block(at(2, 0, -1));
        session.run(20);
        session.name(row("out", at(0, 0, 1), 2).with_radix(Radix::Binary));
        let script = format!(
            "load run.start.{format} at 0,0,-1\nport a 0,0,-1 2,0,-1\nport out 0,0,1 2,0,1\n\n\
            set a 3\ntick 20\nexpect out 0b11\n\n\
            use 2,0,0\nbreak 0,0,0\ntick 20\nexpect out 0b10\n\n\
            set a 1\ntick 20\nexpect out 0b00\n"
        );
        assert_eq!(session.script(), script);
    }
}

#[test]
fn going_back_takes_deeds_out_and_going_forward_brings_them_back() {
    let mut session = Session::two_lamps(Rules::Java);
    session.set("a", 1);
    session.run(10);
    session.recording.expect(&session.circuit);
    session.run(10);
    session.set("a", 2);
    let latest = session.circuit.checkpoint();
    let preview = |it: &Session| it.recording.preview(&it.catalog);
    let whole = preview(&session);

    session.go_back();
    assert_eq!(preview(&session), "set a 1\ntick 10\nexpect out 1\n");
    session.go_back();
    assert_eq!(preview(&session), "set a 1\n");
    session.recording.expect(&session.circuit);
    let first = session.circuit.checkpoint();
    session.circuit.rewind(&latest);
    session.recording.look(&session.circuit);
    assert_eq!(
        preview(&session),
        whole.replacen('\n', "\nexpect out 0\n\n", 1)
    );

    session.circuit.rewind(&first);
    session.set("a", 3);
    session.run(30);
    let end = "set a 1\nexpect out 0\n\nset a 3\ntick 30\nexpect out 3\n";
    assert!(session.script().ends_with(end));
}

#[test]
fn a_start_in_mid_pulse_is_resumed() {
    for rules in [Rules::Bedrock, Rules::Java] {
        let mut session = Session::two_lamps(rules);
        session.set("a", 1);
        session.run(1);
        session.restart();
        for _ in 0..6 {
            session.run(1);
            session.recording.expect(&session.circuit);
        }
        let folder = tempfile::tempdir().unwrap();
        let (script, report) = session.save(&folder.path().join("run.scenario"));
        assert!(script.starts_with("resume run.start.ron\n"), "{script}");
        assert!(script.contains("expect out 0") && script.ends_with("expect out 1\n"));
        assert_eq!(report.met(), 6);
        assert_eq!(files_in(folder.path()), ["run.scenario", "run.start.ron"]);
    }
}

#[test]
fn a_moment_of_version_1_is_resumed() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/redstone/fixtures/moment-1");
    let text = "resume run.start.ron\ntick 3\nexpect 0,0,1 redstone_lamp[lit=true]\nchanged 2";
    let report = Scenario::parse(text, folder.join("own.scenario"))
        .unwrap()
        .run();
    assert_eq!(report.unwrap().failures(), []);

    let missing = Scenario::parse("resume none.ron", folder.join("own.scenario")).unwrap();
    assert!(
        missing
            .run()
            .unwrap_err()
            .to_string()
            .contains(":1: cannot resume")
    );
}

#[test]
fn an_edit_that_words_cannot_say_is_resumed() {
    let mut session = Session::two_lamps(Rules::Java);
    session.place(at(9, 0, 0), "hopper");
    session.place(at(9, 0, 1), "comparator");
    session.place(at(9, 0, 3), "redstone_wire");
    session.place(at(9, 0, 2), "redstone_wire");
    session.name(row("half full", at(9, 0, 3), 1));
    let fill = |stack: ItemStack| {
        vec![BlockChange::stacks(
            at(9, 0, 0),
            Inventory::from_iter([(0, stack)]),
        )]
    };
    session.edit(fill(ItemStack::new("stick", 1).with_custom_name("6\" #2")));
    session.run(10);
    session.edit(fill(ItemStack::new("gem", 1).with_stack_limit(1)));
    session.run(10);
    let script = session.script();
    assert!(
        script.contains("\ntick 0  #") && script.contains("\nfill 9,0,0 0=stick\"6\"\" #2\"*1\n")
    );
    let end = "resume run.edited.ron\ntick 10\nexpect out 0\nexpect \"half full\" 1\n";
    assert!(
        script.starts_with("load ") && script.ends_with(end),
        "{script}"
    );
}

#[test]
fn a_paste_goes_in_together_and_sets_no_machine_off() {
    for rules in [Rules::Bedrock, Rules::Java] {
        let mut session = Session::two_lamps(rules);
        let blocks = ["barrel", "observer[facing=north]", "waxed_copper_bulb"];
        let place =
            |(z, block)| BlockChange::cell(at(9, 0, z), session.catalog.parse(block).unwrap());
        let mut changes: Vec<_> = (0..).zip(blocks).map(place).collect();
        changes[0].stacks = Some(Inventory::from_iter([(1, ItemStack::new("egg", 2))]));
        changes.reverse();
        session.rewrite(&changes);
        session.name(row("bulb", at(9, 0, 2), 1));
        session.run(10);
        let script = session.script();
        assert!(script.contains("\n\ntogether\n    place 9,0,"), "{script}");
        assert!(script.contains("\n    fill 9,0,0 1=egg*2\n"), "{script}");
        assert!(
            script.ends_with("\nend\ntick 10\nexpect out 0\nexpect bulb 0\n"),
            "{script}"
        );
    }
}

#[test]
fn no_other_file_is_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let file = |name: &str| folder.path().join(name);
    fs::write(file("look at #ü.start.schem"), "mine").unwrap();
    let mut session = Session::two_lamps(Rules::Java);
    for _ in 0..2 {
        session.save(&file("look at #ü.scenario"));
    }
    let all = [".scenario", ".start-2.schem", ".start.schem"].map(|it| format!("look at #ü{it}"));
    assert_eq!(files_in(folder.path()), all);
    assert_eq!(fs::read(file(&all[2])).unwrap(), b"mine");
    let start = Build::open(file(&all[1])).unwrap();
    assert!(start.signals().map(Signal::name).eq(["a", "out"]));
}

#[test]
fn a_change_that_was_not_recorded_is_refused() {
    let mut session = Session::two_lamps(Rules::Bedrock);
    session.circuit.use_block(at(0, 0, -1));
    session.run(10);
    session.recording.look(&session.circuit);
    let folder = tempfile::tempdir().unwrap();
    let saved = session
        .recording
        .save(folder.path().join("run.scenario"), &session.catalog);
    assert!(
        matches!(saved, Err(RecordingError::Unrecorded(it)) if it.contains("wanted 1, found 0"))
    );
    assert_eq!(files_in(folder.path()), [""; 0]);
}
