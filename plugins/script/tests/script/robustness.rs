//! No text and no damaged save makes the compiler or the VM panic or hang.

mod limits;

use bevy_tickwork_core::SaveFile;
use bevy_tickwork_script::{Script, ScriptSave, StringTable, VmStatus};
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus, seq::IndexedRandom};

use crate::reader::Reader;

const ADV: &str = include_str!("fixtures/everything.adv");
const YARN: &str = include_str!("fixtures/everything.yarn");
const SAMPLES: [(&str, &str); 2] = [("main.adv", ADV), ("main.yarn", YARN)];

const FRAGMENTS: [&str; 24] = [
    "<<",
    ">>",
    "{",
    "}",
    "[",
    "]",
    "\"",
    "\\",
    "(",
    ")",
    "->",
    "=>",
    "#line:",
    "*",
    "\n",
    "    ",
    "é",
    "語",
    "\u{3000}",
    "-",
    "0",
    "99999999999999999999",
    ".",
    "$",
];

/// Mistakes of the kind that an editor or a bad disk makes.
fn damage(text: &str, rng: &mut Xoshiro256PlusPlus) -> String {
    let mut lines: Vec<_> = text.lines().map(str::to_owned).collect();
    for _ in 0..rng.random_range(1..4) {
        let [one, other] = [(); 2].map(|()| rng.random_range(0..lines.len()));
        let line = &mut lines[one];
        let at = line.floor_char_boundary(rng.random_range(0..=line.len()));
        match rng.random_range(0..7) {
            0 => line.insert_str(at, FRAGMENTS.choose(rng).unwrap()),
            1 => line.replace_range(at..line.ceil_char_boundary(at + 2), ""),
            2 => line.truncate(at),
            3 => {
                if let Some(digit) = line[at..].find(|c: char| c.is_ascii_digit()) {
                    let number = rng.random_range(0..12).to_string();
                    line.replace_range(at + digit..=at + digit, &number);
                }
            }
            4 => lines.swap(one, other),
            5 => lines.insert(other, lines[one].clone()),
            _ => {
                lines.remove(one);
            }
        }
    }
    lines.join("\n")
}

/// Does all that a player can, with a budget as a frame has.
fn play_randomly(reader: &mut Reader, steps: usize, rng: &mut Xoshiro256PlusPlus) {
    for _ in 0..steps {
        if let VmStatus::Function(_) = reader.vm.run(&mut reader.variables, &mut 300) {
            reader.vm.answer(1.into());
        }
        reader.vm.line();
        reader.vm.call_stack();
        match rng.random_range(0..12) {
            0 => {
                let index = rng.random_range(0..8);
                reader.vm.roll_back_to(index, &mut reader.variables);
            }
            1 if let Ok(save) = reader.vm.save(&reader.variables) => {
                reader.vm.load(&save, &mut reader.variables);
            }
            roll => reader.pass(roll),
        }
    }
}

#[test]
fn any_source_text_runs_or_is_explained() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    for (name, text) in SAMPLES {
        let original = Reader::of(&Script::compile([(name, text)]));
        let mut compiled = 0;
        for _ in 0..1500 {
            let script = Script::compile([(name, damage(text, &mut rng))]);
            let messages: String = script.lint().iter().map(ToString::to_string).collect();
            let Some(program) = script.program() else {
                assert!(messages.contains("error"));
                continue;
            };
            compiled += 1;
            let table = StringTable::new("de").updated(program).to_csv();
            StringTable::from_csv(&table).unwrap();

            let mut reader = original.clone();
            play_randomly(&mut reader, rng.random_range(0..25), &mut rng);
            // It is refused in the middle of a statement, which is as good a case.
            reader
                .vm
                .reload(program.clone(), &mut reader.variables)
                .ok();
            play_randomly(&mut reader, 30, &mut rng);
        }
        assert!(compiled > 200, "only {compiled} of `{name}` compiled");
    }
}

#[test]
fn any_damaged_save_loads_or_is_refused() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(2);
    for (name, text) in SAMPLES {
        let original = Reader::of(&Script::compile([(name, text)]));
        let mut loaded = 0;
        for _ in 0..60 {
            let mut reader = original.clone();
            play_randomly(&mut reader, rng.random_range(0..20), &mut rng);
            reader.look();
            // One field to a line, so that damage reaches all of them.
            let save = reader.save().replace(", ", ",\n");
            for _ in 0..20 {
                if let Ok(save) = ScriptSave::from_text(&damage(&save, &mut rng)) {
                    loaded += 1;
                    save.section();
                    reader.vm.load(&save, &mut reader.variables);
                    play_randomly(&mut reader, 12, &mut rng);
                }
            }
        }
        assert!(loaded > 50, "only {loaded} saves of `{name}` loaded");
    }
}
