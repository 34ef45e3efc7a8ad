//! Lines, menus, auto and skip.

use std::time::Duration;

use bevy::prelude::{KeyCode::*, *};
use bevy_tickwork_script::{ScriptWait, StageSettings};

use super::theatre::{FRAME, Theatre};

const MENU: &str = "\
say Which way?
choose
-> North
    say Snow.
-> Down <<if false>>
    say Rock.
-> South
    say Sand.
endchoose";

fn at_menu() -> Theatre {
    let mut theatre = Theatre::new(MENU);
    theatre.press([Space]);
    theatre
}

#[test]
fn a_line_is_typed_and_then_lets_the_app_sleep() {
    let mut theatre = Theatre::new("say First.\nMira: Good [b]morning[/b].");
    theatre.get_mut::<StageSettings>().typing_interval = FRAME;
    theatre.strike(Space);
    theatre.expect(&["Mira", "G"]);
    theatre.run_for(6 * FRAME);
    theatre.expect(&["Good mo"]);
    assert_eq!(theatre.wake_reasons(), ["typing a line"]);

    theatre.run_for(6 * FRAME);
    theatre.expect(&["Good morning."]);
    assert_eq!(theatre.wake_reasons(), [""; 0]);
}

#[test]
fn a_key_finishes_typing_before_it_turns_the_page() {
    let mut theatre = Theatre::new("say First.\nsay Second.\nsay Third.");
    theatre.get_mut::<StageSettings>().typing_interval = Duration::from_secs(9);
    for shown in ["S", "Second.", "T"] {
        theatre.strike(Enter);
        theatre.expect(&[shown]);
    }
}

#[test]
fn a_click_goes_on_and_a_right_click_hides_the_text() {
    let mut theatre = Theatre::new("say First.\nsay Second.\nsay Third.");
    theatre.click("First.");
    theatre.click_at(Vec2::splat(50.0), PointerButton::Secondary);
    assert_eq!(theatre.texts(), [""; 0]);
    for shown in ["Second.", "Third."] {
        theatre.click_at(Vec2::splat(50.0), PointerButton::Primary);
        theatre.expect(&[shown]);
    }
}

#[test]
fn a_key_meant_for_the_text_chooses_nothing() {
    let mut theatre = at_menu();
    theatre.press([Space, Enter]);
    assert_eq!(theatre.runner().wait(), ScriptWait::Menu);
    assert_eq!(theatre.wake_reasons(), [""; 0]);
}

#[test]
fn a_menu_is_answered_by_arrows_digit_or_click() {
    let mut theatre = at_menu();
    assert!(!theatre.shows("Down"));
    for (keys, answer) in [
        (&[ArrowDown, Enter][..], "Snow."),
        (&[ArrowUp, Space], "Sand."),
        (&[Digit3, Digit2], "Sand."),
    ] {
        theatre.press(keys.iter().copied());
        theatre.expect(&[answer]);
        theatre.press([Backspace]);
    }
    theatre.click("North");
    theatre.expect(&["Snow."]);
}

#[test]
fn an_unavailable_item_can_be_shown_but_not_chosen() {
    let mut theatre = at_menu();
    theatre.get_mut::<StageSettings>().show_unavailable = true;
    theatre.settle();
    theatre.click("Down");
    theatre.press([ArrowDown, ArrowDown, Enter]);
    theatre.expect(&["Sand."]);
}

#[test]
fn a_long_menu_scrolls_to_the_highlight() {
    let items: String = (1..=40).map(|n| format!("-> Door {n}\n")).collect();
    let mut theatre = Theatre::new(&format!("choose\n{items}endchoose"));
    assert!(theatre.place_of("Door 40").min.y > 720.0);
    theatre.press([ArrowUp]);
    let place = theatre.place_of("Door 40");
    assert!(place.min.y > 0.0 && place.max.y < 720.0, "{place:?}");
}

#[test]
fn auto_gives_time_to_read_and_waits_at_a_menu() {
    let mut theatre = Theatre::new(MENU);
    theatre.click("Auto");
    theatre.run_for(Duration::from_secs(1));
    assert_eq!(theatre.runner().wait(), ScriptWait::Line);
    theatre.run_for(Duration::from_millis(400));
    assert_eq!(theatre.runner().wait(), ScriptWait::Menu);
    assert_eq!(theatre.wake_reasons(), [""; 0]);
}

#[test]
fn skip_passes_read_lines_and_waits_and_stops_at_an_unread_line() {
    let mut theatre = Theatre::new("say One.\nsay Two.\nwait 600\nfadein\nsay Three.\nsay Four.");
    theatre.press([Space, Backspace, KeyK]);
    theatre.run_for(25 * FRAME);
    theatre.expect(&["Three.", "Skip stops at text that you have not read."]);
}

#[test]
fn the_end_offers_a_fresh_start() {
    let mut theatre = Theatre::new("set plays += 1\nsay Play {plays}.");
    theatre.press([Space]);
    theatre.expect(&["The end"]);
    theatre.click("Start again");
    theatre.expect(&["Play 1."]);
}

#[test]
fn a_title_screen_has_no_toolbar_and_asks_before_quitting() {
    let mut theatre =
        Theatre::new("mode system\n*title\nmenu item\nQuit\nend\nsystem exit\ngoto title");
    theatre.press([KeyS, KeyB]);
    assert_eq!(theatre.texts(), ["Quit", "1"]);
    for (answer, exit) in [("No", None), ("Yes", Some(AppExit::Success))] {
        theatre.click("Quit");
        theatre.expect(&["Quit the game?"]);
        theatre.press([if answer == "No" { Digit2 } else { ArrowRight }]);
        theatre.strike(Enter);
        assert_eq!(theatre.app.should_exit(), exit);
    }
}
