//! Our compiler and VM beside the `yarnspinner` crate's, on the same Yarn 2 scripts.

#[path = "../tests/script/peer.rs"]
mod peer;

use std::{hint::black_box, time::Duration};

use bench_harness::{medians, report, time, time_with_result};
use bevy_tickwork_script::{Script, ScriptVariables, ScriptVm, VmStatus};
use yarnspinner::prelude::{DialogueEvent, YarnLibrary};

const ROUNDS: usize = 9;
const TURNS: u32 = 20_000;

fn main() {
    bench_harness::run(&[("compile", compile), ("run", run), ("scaling", scaling)]);
}

/// A conversation of 21 lines to the node.
fn conversation(nodes: usize) -> String {
    let node = |n| {
        let next = (n + 1) % nodes;
        format!(
            "title: Stall{n}
---
<<declare $price{n} = {n}>>
Seller: Morning! Everything on stall {n} was picked before sunrise.
Mira: You said that yesterday, and it was raining.
<<if $price{n} * 2 > 10 and not visited(\"Stall{next}\")>>
    Seller: For you, [b]{{$price{n} - 1}}[/b] coins. #cheerful
<<else>>
    Seller: The price is on the board.
<<endif>>
-> Buy a basket <<if $price{n} < 30>>
    <<set $price{n} to $price{n} + 1>>
    <<play_sound coins 0.5>>
    Mira: I will take the small one.
-> Haggle
    Seller: Not today. Try next door.
-> Walk on
// The stalls stand in a ring.
Mira: Good day to you.
<<jump Stall{next}>>
===
"
        )
    };
    (0..nodes).map(node).collect()
}

fn compile_ours(name: &str, text: &str) -> Duration {
    let (took, script) = time_with_result(|| Script::compile([(name, text)]));
    assert_eq!(script.diagnostics(), []);
    took
}

fn compile(name: &str) {
    let text = conversation(40);
    let times = medians(ROUNDS, || {
        let peer = time(|| peer::compile([("a.yarn", &*text)], YarnLibrary::standard_library()));
        [compile_ours("a.yarn", &text), peer]
    });
    report(name, times, &format!("{} lines", text.lines().count()));
}

/// Each turn has arithmetic, a branch, a line with a value and two options. Both sides produce
/// the final text of every line and option.
fn run(name: &str) {
    let text = format!(
        "title: Start
---
<<declare $turn = 0>>
<<declare $sum = 0>>
<<set $turn to $turn + 1>>
<<if $turn % 3 == 0>>
    <<set $sum to $sum + 2 * 3>>
<<else>>
    <<set $sum to $sum - 1>>
<<endif>>
Mira: The sum is {{$sum}}.
-> Go on
-> Go on slowly
<<if $turn < {TURNS}>>
    <<jump Start>>
<<endif>>
===
"
    );
    let script = Script::compile([("a.yarn", &text)]);
    let compiled = peer::compile([("a.yarn", &*text)], YarnLibrary::standard_library());
    let times = medians(ROUNDS, || {
        let (ours, our_bytes) = time_with_result(|| run_ours(&script));
        let mut dialogue = peer::start(&compiled, YarnLibrary::new(), "Start");
        let (peer, peer_bytes) = time_with_result(|| run_peer(&mut dialogue));
        assert_eq!(our_bytes, peer_bytes);
        [ours / TURNS, peer / TURNS]
    });
    report(name, times, "per turn, with our rollback history on");
}

fn run_ours(script: &Script) -> usize {
    let mut vm = ScriptVm::new(script.program().expect("it should compile").clone());
    let mut variables = ScriptVariables::default();
    let mut bytes = 0;
    loop {
        let mut budget = u32::MAX;
        match vm.run(&mut variables, &mut budget) {
            VmStatus::Line => {
                bytes += vm
                    .line()
                    .map_or(0, |line| black_box(line.full_text()).len());
                vm.advance();
            }
            VmStatus::Menu => {
                for item in vm.menu() {
                    bytes += black_box(item.line().full_text()).len();
                }
                vm.choose(Some(0)).expect("the option should be available");
            }
            _ => return bytes,
        }
    }
}

fn run_peer(dialogue: &mut yarnspinner::prelude::Dialogue) -> usize {
    let mut bytes = 0;
    loop {
        for event in dialogue.continue_().expect("it should run") {
            match event {
                DialogueEvent::Line(line) => bytes += black_box(&line.text).len(),
                DialogueEvent::Options(options) => {
                    for option in &options {
                        bytes += black_box(&option.line.text).len();
                    }
                    dialogue
                        .set_selected_option(options[0].id)
                        .expect("a menu should be open");
                }
                DialogueEvent::DialogueComplete => return bytes,
                _ => {}
            }
        }
    }
}

/// The time per line should not grow with the script. The small one stands in for the peer.
fn scaling(name: &str) {
    let labels = |lines: usize| -> String {
        let count = lines / 2;
        (0..count)
            .map(|n| format!("*l{n}\nif x > {n} goto l{}\n", (n * 7919 + 1) % count))
            .collect()
    };
    let yarn = |lines: usize| conversation(lines / 21);
    for (language, write) in [
        ("adv", &labels as &dyn Fn(usize) -> String),
        ("yarn", &yarn),
    ] {
        let texts = [write(200_000), write(2_000)];
        let file = format!("a.{language}");
        let per_line = |text: &String| compile_ours(&file, text) / text.lines().count() as u32;
        let times = medians(ROUNDS, || texts.each_ref().map(per_line));
        report(
            &format!("{name}_{language}"),
            times,
            "per line, of 200,000 and of 2,000",
        );
    }
}
