//! The `.adv` language.

mod speakers;

use std::time::Duration;

use bevy_tickwork_script::{Blank, Script, SystemRequest, TransitionKind, VmStatus};

use crate::reader::{END, Reader};

fn read(text: &str, choices: &[usize]) -> Vec<String> {
    Reader::adv(text).read(choices)
}

/// The first thing that the script waits for.
fn first_wait(text: &str) -> (VmStatus, Reader) {
    let mut reader = Reader::adv(text);
    let status = reader.vm.run(&mut reader.variables, &mut 100_000).clone();
    (status, reader)
}

const FIRST_VERSION: &str = "\
; Only what the first engine had.
SET 金 = 5
Calc 金 + 4
金 - -1
*again
menu pick
Spend; all of it
Leave {now}
END
if pick == 2 goto out
金 - 6
IF 金 > 0 THEN
text
Keeper
  Some is left.
.
else if 金 == 0 then
text
Nothing.
.
else
text
You owe me.
.
ENDIF
goto again
*out
end
";

#[test]
fn scripts_for_the_first_version_run_however_they_are_saved() {
    let menu = "[Spend; all of it|Leave {now}]";
    let expected = [
        menu,
        "Keeper\n  Some is left.",
        menu,
        "You owe me.",
        menu,
        END,
    ];
    for text in [
        FIRST_VERSION.to_owned(),
        format!("\u{feff}{}", FIRST_VERSION.replace('\n', "\r\n")),
        FIRST_VERSION.replace('\n', " \t\n"),
        FIRST_VERSION.replace("金 ", "金\u{3000}"),
    ] {
        assert_eq!(read(&text, &[0, 0, 1]), expected);
    }
}

#[test]
fn newer_keywords_are_still_names_in_old_scripts() {
    let text = "say = 2\nsay + 3\nseed = 1\ntrue = 7\nnot = 1\nif not == 1 then\nsay {say} {seed} {true}\nendif";
    assert_eq!(read(text, &[]), ["5 1 7", END]);
}

#[test]
fn there_are_no_size_limits_to_speak_of() {
    let variables: String = (0..500).map(|n| format!("v{n} = {n}\n")).collect();
    let items: String = (0..40).map(|n| format!("item {n}\n")).collect();
    let text = format!("{variables}menu m\n{items}end\nsay {{m}} {{v499}}");
    assert_eq!(read(&text, &[39])[1], "40 499");
}

#[test]
fn expressions() {
    for (expression, value) in [
        ("1 + 2 * 3 - -4", "11"),
        ("(1 + 2) * 3 % 5", "4"),
        ("7 / 2", "3.5"),
        ("2147483647 + 1", "2147483648"),
        ("\"a\" + 1 + \"b\"", "a1b"),
        ("\"a\" < \"b\"", "True"),
        ("true or false and false", "True"),
        ("not 1 == 2", "True"),
        ("unset == false", "True"),
        ("false and 1 / 0", "False"),
        ("max(2, floor(3.9))", "3"),
    ] {
        assert_eq!(
            read(&format!("say {{{expression}}}"), &[])[0],
            value,
            "{expression}"
        );
    }
}

#[test]
fn values_stay_text() {
    let mut reader = Reader::adv("name = \"[b]Al: {1}\"\nMira: Hello, {name}.");
    reader.look();
    let line = reader.vm.line().unwrap();
    assert_eq!(
        (line.speaker(), line.text()),
        (Some("Mira"), "Hello, [b]Al: {1}.")
    );
    assert_eq!(line.markup(), []);
}

#[test]
fn items_and_lines_have_conditions() {
    let text = "choose\n-> Pay <<if coins > 0>>\nsay Paid.\n-> Beg\ncoins += 1\nendchoose\n\
                say Rich. <<if coins > 5>>\nsay {coins}";
    assert_eq!(read(text, &[1]), ["[~Pay|Beg]", "1", END]);
    assert!(
        Reader::adv(text)
            .until("[~Pay|Beg]", &[])
            .vm
            .choose(Some(0))
            .is_err()
    );
}

#[test]
fn calls_return_and_exec_does_not() {
    let script = Script::compile([
        (
            "main.adv",
            "call lib.greet\ndo wave 1 + 1, \"x\"\nexec Next\nsay Never.",
        ),
        ("lib.adv", "*greet\nsay Hello.\nreturn"),
        ("next.adv", "say Next."),
    ]);
    assert_eq!(
        Reader::of(&script).read(&[]),
        ["Hello.", "<<wave 2 x>>", "Next.", END]
    );
}

#[test]
fn random_numbers_follow_the_seed() {
    let rolls = |seed| {
        read(
            &format!("seed {seed}\n{}", "say {dice(6)}\n".repeat(60)),
            &[],
        )
    };
    assert_eq!(rolls(1), rolls(1));
    assert_ne!(rolls(1), rolls(2));
    let mut faces = rolls(1);
    faces.sort();
    faces.dedup();
    assert_eq!(faces, [END, "1", "2", "3", "4", "5", "6"]);
}

#[test]
fn each_transition_has_its_look_and_length() {
    use TransitionKind::{Blinds, Cascade, Dissolve, Fade, Flash, Shake};
    for (command, kind, millis) in [
        ("update over", Dissolve, 1000),
        ("update w", Blinds, 1000),
        ("wipein 1", Blinds, 1000),
        ("wipeout 2", Cascade, 1100),
        ("fadein", Fade, 992),
        ("fadeout", Fade, 992),
        ("whitein", Fade, 992),
        ("whiteout", Fade, 992),
        ("flash", Flash, 82),
        ("shake", Shake, 205),
    ] {
        let VmStatus::Transition(found) = first_wait(&format!("load bg a\n{command}")).0 else {
            panic!("`{command}` starts no transition");
        };
        assert_eq!(
            (found.kind, found.kind.duration().as_millis()),
            (kind, millis)
        );
    }
    assert_eq!(
        first_wait("whiteout").1.vm.stage().scene().blank,
        Blank::White
    );
}

#[test]
fn each_other_command_waits_as_it_should() {
    for (command, status) in [
        ("load bg a\nupdate cut", VmStatus::Frame),
        ("update overlap", VmStatus::Finished),
        ("cutin", VmStatus::Frame),
        ("cutout", VmStatus::Frame),
        ("clear text", VmStatus::Frame),
        ("wait 3", VmStatus::Time(Duration::from_secs(3))),
        ("sound bell", VmStatus::Sound("bell".into())),
        ("system load", VmStatus::System(SystemRequest::Load)),
        ("system exit", VmStatus::System(SystemRequest::Exit)),
    ] {
        assert_eq!(first_wait(command).0, status, "{command}");
    }
    assert_eq!(first_wait("music 2\ncutin").1.vm.stage().music(), Some("2"));
    assert_eq!(
        first_wait("music 2\nstopm\ncutin").1.vm.stage().music(),
        None
    );
    assert!(
        !first_wait("mode system\ncutin")
            .1
            .vm
            .stage()
            .allows_saving()
    );
    assert!(
        first_wait("mode system\nmode scenario\ncutin")
            .1
            .vm
            .stage()
            .allows_saving()
    );
    assert_eq!(read("a = 4\nsystem clear\nsay {a}", &[])[0], "0");
}

#[test]
fn layers_displace_each_other() {
    for (commands, expected) in [
        ("load l x\nload r y", "- x - y"),
        ("load l x\nload r y\nload c z", "- - z -"),
        ("load c z\nload r y", "- - - y"),
        ("load l x\nload b hall", "hall - - -"),
        ("load l x\nload bgo hall", "hall x - -"),
        ("load l x\nload r y\nclear left", "- - - y"),
    ] {
        let (_, reader) = first_wait(&format!("{commands}\ncutin"));
        let scene = reader.vm.stage().scene();
        let layers = [&scene.background, &scene.left, &scene.center, &scene.right];
        assert_eq!(
            layers
                .map(|picture| picture.as_deref().unwrap_or("-"))
                .join(" "),
            expected
        );
    }
}

#[test]
fn faults_name_their_line() {
    for (text, fault) in [
        ("a = 1\nb = a / 0", "main.adv:2: division by zero"),
        (
            "*spin\ngoto spin",
            "main.adv:2: this looks like an endless loop",
        ),
        ("*deep\ncall deep", "main.adv:2: more than 1000 calls"),
        (
            "s = \"x\"\n*grow\ns += s\ngoto grow",
            "main.adv:3: a string has grown past",
        ),
        (
            "exec lost",
            "main.adv:1: there is no node, script or label `lost`",
        ),
    ] {
        let found = read(text, &[]).pop().unwrap();
        assert!(found.contains(fault), "{found}");
    }
}
