//! `once` flags, picks and visits after an edit.

use bevy_tickwork_script::{
    ResumePlace::{self, Exact, Guessed, Reworded},
    Saliency, Script, ScriptVm,
};

use crate::reader::{END, Reader, node, program};

const AGAIN: &str = "[Again]";

const PURSE: &str = "\
<<once>>
King: Take this purse, freind.
<<set $gold += 100>>
<<endonce>>";

/// A node that runs `body`, shows the gold and offers to do it again.
fn looping(body: &str) -> String {
    node(&format!(
        "<<declare $gold = 0>>\n{body}\nGold {{$gold}}.\n-> Again\n    <<jump Start>>"
    ))
}

fn script(text: &str) -> Script {
    Script::compile([("main.yarn", text)])
}

/// What is shown from the menu at the end to that menu again.
fn next_round(reader: &mut Reader) -> Vec<String> {
    assert_eq!(reader.look(), AGAIN);
    let shown = reader.read(&[0]);
    shown[1..shown.len() - 1].to_vec()
}

/// Plays `before` once and goes on in `after`, which a save and a hot reload must do alike.
#[track_caller]
fn resume(before: &str, after: &str) -> (ResumePlace, Vec<String>) {
    let mut reloaded = Reader::yarn(before).until(AGAIN, &[]);
    let mut loaded = Reader::yarn(after);
    let outcome = (loaded.load(&reloaded.save()), next_round(&mut loaded));
    let Reader { vm, variables, .. } = &mut reloaded;
    let place = vm.reload(program(&script(after)), variables).unwrap();
    assert_eq!((place, next_round(&mut reloaded)), outcome, "{after}");
    outcome
}

#[track_caller]
fn expect(before: &str, after: &str, place: ResumePlace, shown: &[&str]) {
    let outcome = resume(&looping(before), &looping(after));
    assert_eq!(outcome.1, shown, "{after}");
    assert_eq!(outcome.0, place, "{after}");
}

#[test]
fn a_block_stays_spent_when_it_is_touched_up() {
    let tagged = PURSE.replace("freind.", "freind. #line:purse");
    for (before, after) in [
        (PURSE, PURSE.replace("freind", "friend")),
        (&tagged, tagged.replace("freind", "friend")),
        (&tagged, tagged.replace("Take this purse, freind", "Here")),
        (PURSE, tagged.clone()),
        (&tagged, PURSE.into()),
        (PURSE, PURSE.replace("King:", "King: Wait!\nQueen:")),
        (PURSE, PURSE.replace("<<once>>", "<<once if $gold >= 0>>")),
        (PURSE, format!("<<if true>>\n{PURSE}\n<<endif>>")),
        (
            "<<once>>\n<<set $gold += 100>>\n<<endonce>>",
            "<<once>>\n<<set $gold += 150>>\n<<endonce>>".into(),
        ),
    ] {
        expect(before, &after, Exact, &["Gold 100."]);
    }
}

#[test]
fn a_line_stays_used_when_its_typo_is_fixed() {
    let line = "Oda: Take this lantren, stranger. <<once>>";
    let fixed = line.replace("lantren", "lantern");
    expect(line, &fixed, Exact, &["Gold 0."]);
    expect("Hlat! <<once>>", "Halt! <<once>>", Exact, &["Gold 0."]);
}

#[test]
fn an_option_stays_taken_when_its_typo_is_fixed() {
    let before = node(
        "<<declare $gold = 0>>\nYou have {$gold} gold.\n\
         -> Take teh purse <<once>>\n    <<set $gold += 100>>\n-> Wait\n<<jump Start>>",
    );
    let save = Reader::yarn(&before).until("[~Take teh purse|Wait]", &[0]);
    let mut loaded = Reader::yarn(&before.replace("teh", "the"));
    assert_eq!(loaded.load(&save.save()), Reworded);
    assert_eq!(loaded.look(), "[~Take the purse|Wait]");
}

#[test]
fn a_new_block_does_not_take_the_flag_of_an_old_one() {
    let old = "<<once>>\nGuard: Halt!\nThe old scene.\n<<endonce>>";
    let new = old.replace("old", "new");
    let shown = ["Guard: Halt!", "The new scene.", "Gold 0."];
    expect(old, &format!("{new}\n{old}"), Exact, &shown);
    expect(old, &format!("{old}\n{new}"), Exact, &shown);
    let other = "<<once>>\nA dragon lands.\n<<endonce>>";
    expect(old, other, Guessed, &["A dragon lands.", "Gold 0."]);
}

#[test]
fn nested_blocks_and_else_keep_their_own_flags() {
    let before = "<<once>>\nFirst, a knock at the door.\n<<else>>\n\
                  <<once>>\nSecond, a face at the window.\n<<endonce>>\n<<endonce>>";
    let after = before.replace("knock", "knocks").replace("face", "faces");
    let shown = ["Second, a faces at the window.", "Gold 0."];
    expect(before, &after, Exact, &shown);
}

#[test]
fn a_block_stays_spent_in_another_node() {
    let after = looping("<<detour Hall>>") + &node(PURSE).replace("Start", "Hall");
    assert_eq!(
        resume(&looping(PURSE), &after),
        (Exact, vec!["Gold 100.".into()])
    );
}

#[test]
fn what_could_only_be_guessed_is_said_to_be() {
    let paid = ["King: Take this purse, freind.", "Gold 200."];
    expect(PURSE, &format!("{PURSE}\n{PURSE}"), Guessed, &paid);
    let rewritten = PURSE.replace("Take this purse, freind", "Buy a horse");
    expect(PURSE, &rewritten, Guessed, &["Gold 100."]);
    let split = PURSE.replace("<<set", "<<endonce>>\n<<once>>\n<<set");
    assert_eq!(resume(&looping(PURSE), &looping(&split)).0, Guessed);

    let line = "Hello. <<once>>";
    let block = "<<once>>\nHello.\n<<endonce>>";
    expect(line, block, Guessed, &["Gold 0."]);
    expect(block, line, Guessed, &["Gold 0."]);
}

#[test]
fn a_renamed_node_keeps_its_visits() {
    let before = looping("{visited_count(\"Cave\")} so far.\n<<detour Cave>>")
        + "title: Cave\n---\nDark.\n===\n";
    let (place, shown) = resume(&before, &before.replace("Cave", "Cavern"));
    assert_eq!((place, &*shown[0]), (Exact, "1 so far."));
}

#[test]
fn group_members_keep_their_picks_and_flags() {
    let member = |when: &str, line: &str| format!("title: Guest\nwhen: {when}\n---\n{line}\n===\n");
    let start = looping("=> The fire spits.\n=> The cat yawns.\n<<detour Guest>>");
    let members = member("once", "A pedlar comes in.") + &member("always", "Nobody comes.");
    let mut reader = Reader::yarn(&format!("{start}{members}"));
    reader.vm.set_saliency(Saliency::BestLeastSeen);
    let save = reader.until(AGAIN, &[]).save();

    let start = start.replace("spits", "splits");
    let newcomer = member("once", "A nun comes in.");
    let mut loaded = Reader::yarn(&format!("{start}{newcomer}{members}"));
    loaded.vm.set_saliency(Saliency::BestLeastSeen);
    assert_eq!(loaded.load(&save), Exact);
    assert_eq!(
        next_round(&mut loaded)[..2],
        ["The cat yawns.", "A nun comes in."]
    );
    assert_eq!(next_round(&mut loaded)[1], "Nobody comes.");
}

#[test]
fn a_flag_lasts_through_many_edits_and_through_a_cut_and_paste() {
    let fixed = PURSE.replace("freind", "friend");
    let longer = fixed.replace("friend", "old friend");
    let mut save = Reader::yarn(&looping(PURSE)).until(AGAIN, &[]).save();
    for body in [&fixed, "", "", &fixed, &longer] {
        let mut loaded = Reader::yarn(&looping(body));
        assert_eq!(loaded.load(&save), Exact, "{body}");
        assert_eq!(next_round(&mut loaded), ["Gold 100."], "{body}");
        save = loaded.save();
    }
}

#[test]
fn a_rollback_after_an_edit_unspends_the_block() {
    let before = looping(&format!("The gate opens.\n{PURSE}"));
    let mut loaded = Reader::yarn(&before.replace("freind", "friend"));
    loaded.load(&Reader::yarn(&before).until(AGAIN, &[]).save());
    assert!(loaded.vm.roll_back_to(0, &mut loaded.variables));
    let shown = [
        "The gate opens.",
        "King: Take this purse, friend.",
        "Gold 100.",
        AGAIN,
    ];
    assert_eq!(loaded.read(&[]), shown);
}

#[test]
fn variables_that_the_app_keeps_follow_an_edit() {
    let variables = Reader::yarn(&looping(PURSE)).until(AGAIN, &[]).variables;
    let mut edited = Reader {
        variables,
        ..Reader::yarn(&looping(&PURSE.replace("freind", "friend")))
    };
    assert_eq!(edited.read(&[]), ["Gold 100.", AGAIN]);
}

#[test]
fn runners_that_share_variables_take_up_an_edit_once() {
    let old = "<<once>>\nHalt!\nThe old scene.\n<<endonce>>";
    let edited = program(&script(&looping(&format!(
        "{}\n{old}",
        old.replace("old", "new")
    ))));
    let mut reader = Reader::yarn(&looping(old)).until(AGAIN, &[]);
    let mut other = reader.vm.clone();
    for vm in [&mut reader.vm, &mut other] {
        assert_eq!(vm.reload(edited.clone(), &mut reader.variables), Ok(Exact));
    }
    assert_eq!(
        next_round(&mut reader),
        ["Halt!", "The new scene.", "Gold 0."]
    );
    reader.vm = other;
    assert_eq!(next_round(&mut reader), ["Gold 0."]);
}

#[test]
fn a_save_holds_the_flags_of_other_scripts_that_share_its_variables() {
    let vm = |file: &str, line: &str| {
        let text = node(&format!("{line} <<once>>\nFarewell."));
        ScriptVm::new(program(&Script::compile([(file, text)])))
    };
    let mut reader = Reader::yarn(&node("Unused."));
    for (file, line) in [
        ("smith.yarn", "Smith: Good mornign."),
        ("guard.yarn", "Guard: Good mornign."),
    ] {
        reader.vm = vm(file, line);
        assert_eq!(reader.read(&[]), [line, "Farewell.", END]);
    }
    let mut loaded = Reader::yarn(&node("Unused."));
    loaded.vm = vm("guard.yarn", "Guard: Good mornign.");
    assert_eq!(loaded.load(&reader.save()), Exact);
    loaded.vm = vm("smith.yarn", "Smith: Good morning.");
    assert_eq!(loaded.read(&[]), ["Farewell.", END]);
}
