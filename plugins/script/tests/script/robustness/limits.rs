//! Each stated limit holds, at its boundary.

use bevy_tickwork_script::{Script, VmStatus};

use crate::reader::{Reader, node};

fn nest(open: &str, inside: &str, close: &str, depth: usize) -> String {
    format!("{}{inside}{}", open.repeat(depth), close.repeat(depth))
}

#[test]
fn nesting_and_counts_are_accepted_up_to_their_limits() {
    let options = |n| {
        (0..n)
            .map(|level| "  ".repeat(level) + "-> A\n")
            .collect::<String>()
    };
    let cases: [(&str, usize, &dyn Fn(usize) -> String); 11] = [
        ("a.adv", 100, &|n| format!("x = {}", nest("(", "1", ")", n))),
        ("a.adv", 100, &|n| {
            format!("x = {}", nest("-(", "1", ")", n))
        }),
        ("a.adv", 100, &|n| {
            format!("x = {}", nest("max(1, ", "1", ")", n))
        }),
        ("a.adv", 100, &|n| {
            let every_level = "1 or 1 and 1 == 1 < 1 + 1 * not 1 == 1 < 1 + 1 * f(";
            format!("x = {}", nest(every_level, "1", ")", n))
        }),
        ("a.adv", 100, &|n| nest("if x then\n", "", "endif\n", n)),
        ("a.adv", 255, &|n| {
            format!("do f {}", vec!["1"; n].join(","))
        }),
        ("a.adv", 255, &|n| format!("say {}", "{1}".repeat(n))),
        ("a.yarn", 100, &|n| {
            node(&format!("{{{}}}", nest("(1 + ", "1", ")", n)))
        }),
        ("a.yarn", 100, &|n| {
            node(&nest("<<if true>>\n", "", "<<endif>>\n", n))
        }),
        ("a.yarn", 100, &|n| node(&options(n))),
        ("a.yarn", 100, &|n| node(&nest("[b]", "A", "[/b]", n))),
    ];
    for (name, limit, write) in cases {
        let findings = |n| {
            let mut found = Script::compile([(name, write(n))]).lint();
            found.retain(|diagnostic| !diagnostic.message().contains("never set"));
            found
        };
        assert_eq!(findings(limit), [], "{}", write(2));
        let refusal = format!("more than {limit}");
        let found = findings(limit + 1);
        assert!(found[0].message().contains(&refusal), "{found:?}");
    }
}

#[test]
fn calls_and_strings_are_accepted_up_to_their_limits() {
    let calls = |n| {
        Reader::adv(&format!(
            "*a\nif n < {n} then\nn += 1\ncall a\nendif\nsay Deep."
        ))
    };
    assert_eq!(calls(1000).look(), "Deep.");
    assert!(calls(1001).look().contains("more than 1000 calls"));

    let mebibyte = format!("s = \"x\"\n{}", "s += s\n".repeat(20));
    for grow in ["s + {}", "format(\"{0}\" + {}, s)"] {
        let grown = |more| {
            Reader::adv(&format!(
                "{mebibyte}t = {}\nsay Long.",
                grow.replace("{}", more)
            ))
        };
        assert_eq!(grown("\"\"").look(), "Long.");
        assert!(grown("\"y\"").look().contains("has grown past 1 MiB"));
    }
}

/// How often a loop round `work`, on two strings of 512 KiB, goes round within `budget`.
fn rounds(work: &str, mut budget: u32) -> (f64, Reader) {
    let mut reader = Reader::adv(&format!("*a\nn += 1\n{work}\ngoto a"));
    for name in ["s", "t"] {
        reader.variables.set(name, " ".repeat(1 << 19) + "1");
    }
    loop {
        match reader.vm.run(&mut reader.variables, &mut budget) {
            VmStatus::Function(call) if call.name() == "long" => {
                reader.vm.answer("x".repeat(1 << 19).into());
            }
            VmStatus::Function(_) => reader.vm.answer(1.into()),
            VmStatus::Line | VmStatus::Command(_) => reader.vm.advance(),
            _ => break,
        }
    }
    let count = reader.variables.get("n").unwrap().as_number().unwrap();
    (count, reader)
}

const STRING_WORK: [&str; 11] = [
    "x = s + \"a\"",
    "x = 1 + s",
    "x = s == t",
    "x = s < t",
    "x = string(s)",
    "x = number(s)",
    "x = visited(s)",
    "x = format(\"{0}\", s)",
    "x = format(\"{0,500000}\", 1)",
    "x = f(s)",
    "x = long()",
];

#[test]
fn string_work_is_paid_from_the_budget() {
    for work in STRING_WORK.into_iter().chain(["do f s", "say {s}"]) {
        let (count, reader) = rounds(work, 100_000);
        assert_eq!(reader.vm.status(), &VmStatus::Ready, "{work}");
        assert!(count <= 14.0, "`{work}` ran {count} times");
    }
}

#[test]
fn string_work_counts_towards_an_endless_loop() {
    for work in STRING_WORK {
        let (count, mut reader) = rounds(work, u32::MAX);
        assert!(reader.look().contains("endless loop"), "{work}");
        assert!(count <= 2500.0, "`{work}` ran {count} times");
    }
    let mut appending = Reader::adv("s = \"\"\n*a\ns = s + \"x\"\ngoto a");
    assert!(appending.look().contains("endless loop"));
}

#[test]
fn one_heavy_statement_is_spread_over_frames_and_still_ends() {
    let sum = vec!["(s == t)"; 200].join(" + ");
    let mut reader = Reader::adv(&format!("say {{{sum}}}"));
    for name in ["s", "t"] {
        reader.variables.set(name, "x".repeat(1 << 19));
    }
    let mut frames = 1;
    while reader.vm.run(&mut reader.variables, &mut 100_000) == &VmStatus::Ready {
        frames += 1;
    }
    assert!((10..20).contains(&frames), "{frames} frames");
    assert_eq!(reader.look(), "200");
}

#[test]
fn a_long_text_can_be_built_piece_by_piece() {
    let text = "s = \"\"\n*a\ns += \"ten bytes.\"\nn += 1\nif n < 10000 goto a\nsay Done.";
    assert_eq!(Reader::adv(text).look(), "Done.");
}
