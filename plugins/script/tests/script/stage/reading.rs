//! Lines, menus, auto and skip.

use std::time::Duration;

use bevy::{
    prelude::{
        KeyCode::{
            ArrowDown, ArrowRight, ArrowUp, Backspace, Digit2, Digit3, Enter, KeyB, KeyK, KeyS,
            Space,
        },
        *,
    },
    ui_widgets::ButtonPlugin,
};
use bevy_tickwork_script::{ScriptWait, StageSettings};

use super::test_app::{FRAME, StageApp};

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

fn at_menu() -> StageApp {
    let mut stage = StageApp::new(MENU);
    stage.press([Space]);
    stage
}

#[test]
fn a_line_is_typed_and_then_lets_the_app_sleep() {
    let mut stage = StageApp::new("say First.\nMira: Good [b]morning[/b].");
    stage.get_mut::<StageSettings>().typing_interval = FRAME;
    stage.press_for_one_frame(Space);
    stage.assert_shows(&["Mira", "G"]);
    stage.run_for(6 * FRAME);
    stage.assert_shows(&["Good mo"]);
    assert_eq!(stage.wake_reasons(), ["typing a line"]);

    stage.run_for(6 * FRAME);
    stage.assert_shows(&["Good morning."]);
    assert_eq!(stage.wake_reasons(), [""; 0]);
}

#[test]
fn a_key_finishes_typing_before_it_turns_the_page() {
    let mut stage = StageApp::new("say First.\nsay Second.\nsay Third.");
    stage.get_mut::<StageSettings>().typing_interval = Duration::from_secs(9);
    for shown in ["S", "Second.", "T"] {
        stage.press_for_one_frame(Enter);
        stage.assert_shows(&[shown]);
    }
}

#[test]
fn a_click_goes_on_and_a_right_click_hides_the_text() {
    let mut stage = StageApp::new("say First.\nsay Second.\nsay Third.");
    stage.click("First.");
    stage.click_at(Vec2::splat(50.0), PointerButton::Secondary);
    assert_eq!(stage.texts(), [""; 0]);
    for shown in ["Second.", "Third."] {
        stage.click_at(Vec2::splat(50.0), PointerButton::Primary);
        stage.assert_shows(&[shown]);
    }
}

#[test]
fn a_key_meant_for_the_text_chooses_nothing() {
    let mut stage = at_menu();
    stage.press([Space, Enter]);
    assert_eq!(stage.runner().wait(), ScriptWait::Menu);
    assert_eq!(stage.wake_reasons(), [""; 0]);
}

#[test]
fn a_menu_is_answered_by_arrows_digit_or_click() {
    let mut stage = at_menu();
    assert!(!stage.shows("Down"));
    for (keys, answer) in [
        (&[ArrowDown, Enter][..], "Snow."),
        (&[ArrowUp, Space], "Sand."),
        (&[Digit3, Digit2], "Sand."),
    ] {
        stage.press(keys.iter().copied());
        stage.assert_shows(&[answer]);
        stage.press([Backspace]);
    }
    stage.click("North");
    stage.assert_shows(&["Snow."]);
}

#[test]
fn only_the_primary_button_chooses_a_menu_item() {
    let mut stage = at_menu();
    let item = stage.rect_of("North").center();
    stage.click_at(item, PointerButton::Middle);
    stage.assert_shows(&["North"]);
    stage.click_at(item, PointerButton::Secondary);
    assert_eq!(stage.texts(), [""; 0]);
    assert_eq!(stage.runner().wait(), ScriptWait::Menu);
}

#[test]
fn the_wheel_opens_the_backlog_over_a_menu_that_fits() {
    let mut stage = at_menu();
    stage.wheel_up_over("North");
    stage.assert_shows(&["Close", "Which way?"]);
}

#[test]
fn a_button_acts_once_in_an_app_that_adds_the_widget_itself() {
    let mut stage = StageApp::with_plugins(&[("main.adv", MENU.as_bytes())], ButtonPlugin);
    stage.click("Backlog");
    stage.assert_shows(&["Close"]);
}

#[test]
fn an_unavailable_item_can_be_shown_but_not_chosen() {
    let mut stage = at_menu();
    stage.get_mut::<StageSettings>().show_unavailable = true;
    stage.settle();
    stage.click("Down");
    stage.press([ArrowDown, ArrowDown, Enter]);
    stage.assert_shows(&["Sand."]);
}

#[test]
fn a_long_menu_scrolls_to_the_highlight() {
    let items: String = (1..=40).map(|n| format!("-> Door {n}\n")).collect();
    let mut stage = StageApp::new(&format!("choose\n{items}endchoose"));
    assert!(stage.rect_of("Door 40").min.y > 720.0);
    stage.press([ArrowUp]);
    let place = stage.rect_of("Door 40");
    assert!(place.min.y > 0.0 && place.max.y < 720.0, "{place:?}");
}

#[test]
fn auto_gives_time_to_read_and_waits_at_a_menu() {
    let mut stage = StageApp::new(MENU);
    stage.click("Auto");
    stage.run_for(Duration::from_secs(1));
    assert_eq!(stage.runner().wait(), ScriptWait::Line);
    stage.run_for(Duration::from_millis(400));
    assert_eq!(stage.runner().wait(), ScriptWait::Menu);
    assert_eq!(stage.wake_reasons(), [""; 0]);
}

#[test]
fn skip_passes_read_lines_and_waits_and_stops_at_an_unread_line() {
    let mut stage = StageApp::new("say One.\nsay Two.\nwait 600\nfadein\nsay Three.\nsay Four.");
    stage.press([Space, Backspace, KeyK]);
    stage.run_for(25 * FRAME);
    stage.assert_shows(&["Three.", "Skip stops at text that you have not read."]);
}

#[test]
fn the_end_offers_a_fresh_start() {
    let mut stage = StageApp::new("set plays += 1\nsay Play {plays}.");
    stage.press([Space]);
    stage.assert_shows(&["The end"]);
    stage.click("Start again");
    stage.assert_shows(&["Play 1."]);
}

#[test]
fn a_title_screen_has_no_toolbar_and_asks_before_quitting() {
    let mut stage =
        StageApp::new("mode system\n*title\nmenu item\nQuit\nend\nsystem exit\ngoto title");
    stage.press([KeyS, KeyB]);
    assert_eq!(stage.texts(), ["Quit", "1"]);
    for (answer, exit) in [("No", None), ("Yes", Some(AppExit::Success))] {
        stage.click("Quit");
        stage.assert_shows(&["Quit the game?"]);
        stage.press([if answer == "No" { Digit2 } else { ArrowRight }]);
        stage.press_for_one_frame(Enter);
        assert_eq!(stage.app.should_exit(), exit);
    }
}
