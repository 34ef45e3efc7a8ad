use std::time::Duration;

use bevy::time::TimeUpdateStrategy;
use bevy_egui::egui::accesskit::Role;
use bevy_tickwork_core::{Timeline, WakeRequests};
use bevy_tickwork_timers::prelude::*;
use egui_kittest::{Harness, kittest::Queryable};

use super::*;
use crate::InspectorPanels;

fn harness(setup: impl FnOnce(&mut World)) -> Harness<'static, App> {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, TimersPlugin::default(), plugin))
        .insert_resource(TimeUpdateStrategy::FixedTimesteps(1))
        .update();
    setup(app.world_mut());
    let draw = |ui: &mut Ui, app: &mut App| InspectorPanels::show(app.world_mut(), "Timers", ui);
    Harness::builder()
        .with_size([340.0, 700.0])
        .build_ui_state(draw, app)
}

fn click(harness: &mut Harness<App>, label: &str) {
    harness.get_by_label_contains(label).click();
    harness.run_steps(2);
}

fn timers<'a>(harness: &'a Harness<App>) -> &'a Timers {
    harness.state().world().resource()
}

#[test]
fn buttons_control_the_selected_timer() {
    let mut fuse = Entity::PLACEHOLDER;
    let mut harness = harness(|world| {
        fuse = world
            .spawn((Name::new("fuse"), TimedEvent::every(10.0)))
            .id();
    });
    for _ in 0..64 {
        harness.state_mut().update();
    }
    click(&mut harness, "fuse");
    harness.get_by_label("fuse: 10.00 s on game, fired 0");

    click(&mut harness, "Hold it");
    harness.state_mut().update();
    assert_eq!(
        timers(&harness).remaining(fuse),
        Some(Duration::from_secs(9))
    );
    click(&mut harness, "Reset");
    assert_eq!(
        timers(&harness).remaining(fuse),
        Some(Duration::from_secs(10))
    );

    click(&mut harness, "Fire");
    harness.state_mut().update();
    harness.step();
    harness.get_by_label("1 now, 1 at most");

    click(&mut harness, "Cancel");
    assert!(timers(&harness).is_empty());
}

#[test]
fn the_chart_and_the_selection_follow_a_seek() {
    let mut harness = harness(|world| {
        let fuse = TimedEvent::after(1.0).despawn_when_done();
        world.spawn((Name::new("fuse"), fuse));
        world.resource_mut::<Timeline>().start_recording();
    });
    let run = |harness: &mut Harness<App>, seek: Option<u64>, ticks| {
        let app = harness.state_mut();
        app.world_mut().resource_mut::<Time<Virtual>>().unpause();
        (0..ticks).for_each(|_| app.update());
        app.world_mut().resource_mut::<Time<Virtual>>().pause();
        if let Some(tick) = seek {
            app.world_mut().resource_mut::<Timeline>().seek(tick);
            app.update();
        }
        harness.run_steps(2);
    };
    click(&mut harness, "fuse");
    run(&mut harness, None, 300);
    harness.get_by_label("0 found");

    run(&mut harness, Some(64), 0);
    harness.get_by_label("1 now, 1 at most");
    run(&mut harness, Some(32), 0);
    harness.get_by_label("0 now, 0 at most");
    harness.get_by_label("1 timers, 0 tweens, 0 firings");
    harness.get_by_label("fuse: 1.00 s on game, fired 0 of 1");

    // In the new future it never fires.
    click(&mut harness, "Cancel");
    run(&mut harness, Some(70), 50);
    harness.get_by_label("0 now, 0 at most");
}

#[test]
fn a_clock_can_be_held() {
    let mut harness = harness(|_| {});
    harness.get_all_by_label("Hold").next().unwrap().click();
    harness.run_steps(2);
    let paused: Vec<_> = timers(&harness)
        .clocks()
        .map(ClockState::is_paused)
        .collect();
    assert_eq!(paused, [true, false]);
}

#[test]
fn a_long_search_is_spread_over_frames_and_then_rests() {
    let mut harness = harness(|world| {
        world.spawn_batch((0..5 * list::SCAN_BUDGET).map(|_| TimedEvent::after(f64::INFINITY)));
        let troll = world.spawn(Name::new("Cave Troll")).id();
        world.spawn((
            Name::new("burn"),
            TimedEvent::after(f64::INFINITY),
            TimerOf(troll),
        ));
    });
    let is_awake = |harness: &mut Harness<App>| {
        harness.state_mut().update();
        let requests = harness.state().world().resource::<WakeRequests>().to_vec();
        requests
            .iter()
            .any(|request| request.reason == "timer search")
    };
    harness.get_by_label("The first 500 found");

    harness.get_by_role(Role::TextInput).focus();
    harness.step();
    harness.get_by_role(Role::TextInput).type_text(" TROLL");
    harness.step();
    harness.get_by_label_contains("Searching");
    assert!(is_awake(&mut harness));

    harness.run_steps(6);
    harness.get_by_label("1 found");
    harness.get_by_label_contains("burn of Cave Troll");
    assert!(!is_awake(&mut harness));
}

#[test]
fn thousands_are_grouped() {
    assert_eq!(
        [999, 1000, 1_002_030].map(with_commas),
        ["999", "1,000", "1,002,030"]
    );
}
