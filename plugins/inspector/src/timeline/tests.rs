use bevy::time::TimeUpdateStrategy;
use bevy_egui::egui::{
    self, Key, Modifiers, MouseWheelUnit, PointerButton, Pos2, Shape, TouchPhase, accesskit::Role,
    pos2, vec2,
};
use bevy_tickwork_core::prelude::*;
use egui_kittest::{Harness, kittest::Queryable};

use super::{
    strip::{INSET, LANE_HEIGHT, RULER_HEIGHT},
    *,
};
use crate::{clock, clock_controls};

/// It grows by one in each tick.
#[derive(Resource, Reflect, Default)]
struct Gold(u64);

#[derive(Component, Reflect)]
struct Chest;

#[derive(Event)]
struct Rang(u64);

struct Session(Harness<'static, App>);

impl Session {
    /// Has recorded the ticks from 0 to `last`, with a mark on each multiple of `period`.
    fn new(last: u64, period: u64) -> Self {
        let earn = move |mut gold: ResMut<Gold>, mut commands: Commands| {
            gold.0 += 1;
            if gold.0.is_multiple_of(period) {
                commands.trigger(Rang(gold.0 / period));
            }
        };
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, clock::plugin))
            .insert_resource(TimeUpdateStrategy::FixedTimesteps(1))
            .init_resource::<Gold>()
            .save_resource::<Gold>()
            .save_component::<Chest>()
            .mark_event("Bell", |rang: &Rang, _| Some(format!("Ring {}", rang.0)))
            .add_systems(FixedUpdate, earn);
        app.world_mut().resource_mut::<Timeline>().start_recording();
        for _ in 0..=last {
            app.update();
        }
        app.world_mut().resource_mut::<Time<Virtual>>().pause();

        let draw = |ui: &mut Ui, app: &mut App| {
            let world = app.world_mut();
            world.run_system_cached_with(clock_controls, ui).unwrap();
            world.run_system_cached_with(timeline_controls, ui).unwrap();
            // As in an app, where egui is drawn before the frame's end.
            world.run_schedule(Last);
            app.update();
        };
        let harness = Harness::builder().with_size([360.0, 300.0]);
        Self(harness.with_step_dt(0.02).build_ui_state(draw, app))
    }

    fn world(&mut self) -> &mut World {
        self.0.state_mut().world_mut()
    }

    fn timeline(&self) -> &Timeline {
        self.0.state().world().resource()
    }

    /// The game's tick, its gold, and the latest tick that is recorded.
    fn state(&self) -> (u64, u64, u64) {
        let world = self.0.state().world();
        (
            world.resource::<GameTick>().get(),
            world.resource::<Gold>().0,
            *self.timeline().ticks().unwrap().end(),
        )
    }

    fn click(&mut self, label: &str) {
        self.0.get_by_label(label).click();
        self.0.run_steps(3);
    }

    /// A point that far along the lane of marks.
    fn on_lane(&self, share: f32) -> Pos2 {
        let rect = self.0.get_by_label("Timeline").rect();
        let x = egui::lerp(rect.x_range().shrink(INSET), share);
        pos2(x, rect.top() + RULER_HEIGHT + LANE_HEIGHT / 2.0)
    }

    fn on_ruler(&self, share: f32) -> Pos2 {
        self.on_lane(share) - vec2(0.0, LANE_HEIGHT)
    }

    fn hover(&mut self, at: Pos2) {
        self.0.hover_at(at);
        self.0.run_steps(3);
    }

    fn press(&mut self, pos: Pos2, pressed: bool) {
        self.0.hover_at(pos);
        self.0.event(egui::Event::PointerButton {
            pos,
            button: PointerButton::Primary,
            pressed,
            modifiers: Modifiers::NONE,
        });
        self.0.run_steps(3);
    }

    fn click_at(&mut self, at: Pos2) {
        self.press(at, true);
        self.press(at, false);
    }

    /// The tick that a click that far along the ruler leads to.
    fn tick_at(&mut self, share: f32) -> u64 {
        self.click_at(self.on_ruler(share));
        self.state().0
    }
}

#[test]
fn steps_go_through_what_is_recorded_and_then_run_one_tick_each() {
    let mut session = Session::new(10, 100);
    for (button, tick, latest) in [
        ("Back", 9, 10),
        ("Back", 8, 10),
        ("Step", 9, 10),
        ("Latest", 10, 10),
        ("Step", 11, 11),
        ("Step", 12, 12),
    ] {
        session.click(button);
        assert_eq!(session.state(), (tick, tick, latest), "after {button}");
        session.0.get_by_label_contains(&format!("Tick {tick},"));
    }
}

#[test]
fn a_drag_pauses_and_follows_the_pointer_and_resume_goes_on_from_there() {
    let mut session = Session::new(1000, 5000);
    session.click("Resume");
    session.press(session.on_ruler(0.9), true);
    let (_, _, latest) = session.state();
    assert!(latest > 1000);

    session.hover(session.on_ruler(-0.1));
    assert_eq!(session.state(), (0, 0, latest));
    session.hover(session.on_ruler(1.1));
    assert_eq!(session.state(), (latest, latest, latest));
    session.press(session.on_ruler(500.0 / latest as f32), false);
    session.hover(session.on_ruler(0.1));
    assert_eq!(session.state(), (500, 500, latest));

    session.click("Resume");
    let (tick, gold, latest) = session.state();
    assert!((501..510).contains(&tick));
    assert_eq!((gold, latest), (tick, tick));
}

#[test]
fn a_mark_tells_what_happened_and_even_a_slow_click_goes_there() {
    let mut session = Session::new(1000, 300);
    let near = session.on_lane(0.608);
    session.hover(near);
    session.0.get_by_label("Ring 2");
    session.0.get_by_label("Tick 600, at 0:09.38");

    session.press(near, true);
    session.0.run_steps(100);
    session.press(near, false);
    assert_eq!(session.state(), (600, 600, 1000));
    assert_eq!(session.tick_at(0.608), 608);
}

#[test]
fn the_buttons_zoom_about_the_position_and_the_wheel_about_the_pointer() {
    let mut session = Session::new(1000, 5000);
    assert_eq!(session.tick_at(0.5), 500);
    session.click("+");
    assert_eq!(session.tick_at(0.1), 300);
    session.click("−");
    assert_eq!(session.tick_at(0.1), 100);

    session.hover(session.on_ruler(0.8));
    session.0.event(egui::Event::MouseWheel {
        unit: MouseWheelUnit::Point,
        delta: vec2(0.0, 2000.0),
        phase: TouchPhase::Move,
        modifiers: Modifiers::NONE,
    });
    session.0.run_steps(60);
    assert_eq!([0.8, 0.55].map(|share| session.tick_at(share)), [800, 796]);
}

#[test]
fn a_change_in_the_past_is_undone_by_a_seek_and_kept_by_a_step() {
    let mut session = Session::new(10, 100);
    for (button, expected) in [("Latest", (10, 10, 10)), ("Step", (9, 51, 9))] {
        session.click("Back");
        session.click("Back");
        session.0.get_by_label_contains("0.03 s ago");
        assert!(session.world().resource::<GameTick>().is_held());

        session.world().resource_mut::<Gold>().0 = 50;
        session.0.run_steps(2);
        session.0.get_by_label_contains("Changed");
        assert!(!session.world().resource::<GameTick>().is_held());
        session.click(button);
        assert_eq!(session.state(), expected);
    }
}

#[test]
fn a_change_at_the_latest_tick_is_there_again_after_a_seek() {
    let mut session = Session::new(10, 100);
    session.click("Back");
    session.click("Step");
    session.world().resource_mut::<Gold>().0 = 50;
    session.0.run_steps(2);
    session.click("Back");
    assert_eq!(session.state(), (9, 9, 10));
    session.click("Step");
    assert_eq!(session.state(), (10, 50, 10));
}

#[test]
fn a_refused_seek_shows_its_reason() {
    #[derive(Component)]
    struct Unregistered;

    let mut session = Session::new(10, 100);
    let entity = session.world().spawn((Chest, Unregistered)).id();
    session.click("Step");
    session.world().despawn(entity);
    session.click("Step");
    session.click("Back");
    session.0.get_by_label_contains("cannot be brought back");
    assert_eq!(session.state(), (12, 12, 12));
}

#[test]
fn a_typed_limit_drops_the_oldest_ticks_and_their_marks() {
    let mut session = Session::new(100, 10);
    session.0.get_by_label_contains("of 256 MiB").click();
    session.0.run_steps(3);
    for (label, text) in [("Memory", "64"), ("Length", "25")] {
        session
            .0
            .get_by_role_and_label(Role::SpinButton, label)
            .focus();
        session.0.run_steps(2);
        session.0.event(egui::Event::Text(text.into()));
        session.0.key_press(Key::Enter);
        session.0.run_steps(2);
    }
    session.0.get_by_label_contains("of 64 MiB");
    session.click("Step");
    assert_eq!(session.timeline().ticks(), Some(77..=101));
    assert!(
        session
            .timeline()
            .marked_ticks("Bell", 0..=999)
            .eq([80, 90, 100])
    );

    session.click("Back");
    session.click("Back");
    session.world().resource_mut::<Gold>().0 = 0;
    session.0.run_steps(2);
    session.click("Step");
    assert!(
        session
            .timeline()
            .marked_ticks("Bell", 0..=999)
            .eq([80, 90])
    );
}

#[test]
fn recording_stops_and_starts_and_an_app_may_have_no_timeline() {
    let mut session = Session::new(10, 100);
    session.click("Back");
    session.click("⏺ Recording");
    assert_eq!(session.timeline().ticks(), None);
    assert!(!session.world().resource::<GameTick>().is_held());
    session.click("⏺ Record");
    assert_eq!(session.state(), (9, 9, 9));

    session.click("⏺ Recording");
    session.world().remove_resource::<Timeline>();
    session.0.run_steps(2);
    session.click("Step");
    assert_eq!(session.world().resource::<Gold>().0, 10);
    assert!(session.0.query_by_label("Back").is_none());
    assert!(session.0.query_by_label_contains("Record").is_none());
}

#[test]
fn it_draws_no_more_marks_than_pixels_and_then_rests() {
    let mut session = Session::new(3000, 1);
    session.hover(session.on_lane(0.5));
    // This fails if egui keeps asking for frames.
    session.0.run();
    let shapes = session.0.output().shapes.iter();
    let marks = shapes.filter_map(|clipped| match &clipped.shape {
        Shape::Mesh(mesh) => Some(mesh.vertices.len() / 4),
        _ => None,
    });
    assert!((140..300).contains(&marks.sum::<usize>()));
}
