//! Timers that stand still while they are disabled, or while a run condition holds them.

use bevy::{ecs::entity_disabling::Disabled, prelude::*};
use bevy_tickwork_core::{TickSystems, Wake};
use bevy_tickwork_timers::prelude::*;

use crate::test_app::{MS, TestApp, slide};

#[derive(Resource)]
struct Held;

fn is_free(held: Option<Res<Held>>) -> bool {
    held.is_none()
}

fn set_disabled(app: &mut TestApp, entity: Entity, is_disabled: bool) {
    let mut entity = app.world_mut().entity_mut(entity);
    if is_disabled {
        entity.insert(Disabled);
    } else {
        entity.remove::<Disabled>();
    }
}

#[test]
fn a_disabled_timer_or_owner_goes_on_where_it_was() {
    for disables_owner in [false, true] {
        let mut app = TestApp::new();
        let owner = app.spawn(());
        let timer = app.spawn((TimedEvent::every(0.5), TimerOf(owner)));
        let held = if disables_owner { owner } else { timer };
        app.ticks(20);
        set_disabled(&mut app, held, true);
        app.ticks(400);
        assert_eq!(app.timers().remaining(timer), Some(300 * MS));
        assert_eq!(app.wakes(), []);
        set_disabled(&mut app, held, false);
        app.ticks(80);
        assert_eq!(app.fired_ticks(), [450, 500]);
    }
}

#[test]
fn a_timer_waits_for_itself_its_owner_and_its_pause() {
    let mut app = TestApp::new();
    let owner = app.spawn(Disabled);
    let timer = app.spawn((TimedEvent::after(0.05), Disabled, TimerOf(owner)));
    set_disabled(&mut app, timer, false);
    app.ticks(10);
    app.timers().pause(timer);
    app.timers().resume(timer);
    app.timers().reset(timer);
    app.ticks(10);
    app.timers().pause(timer);
    set_disabled(&mut app, owner, false);
    app.ticks(10);
    app.timers().resume(timer);
    app.ticks(10);
    assert_eq!(app.fired_ticks(), [35]);
}

#[test]
fn a_timer_follows_a_change_of_owner() {
    let mut app = TestApp::new();
    let [pooled, active] = [app.spawn(Disabled), app.spawn(())];
    let timer = app.spawn(TimedEvent::every(0.1));
    for owner in [Some(pooled), Some(active), Some(pooled), None] {
        let mut entity = app.world_mut().entity_mut(timer);
        match owner {
            Some(owner) => entity.insert(TimerOf(owner)),
            None => entity.remove::<TimerOf>(),
        };
        app.ticks(10);
    }
    assert_eq!(app.fired_ticks(), [20, 40]);
}

#[test]
fn disabling_stops_a_timer_that_is_due_in_the_same_tick() {
    let mut app = TestApp::new();
    let late = app.spawn(TimedEvent::after(9 * MS));
    let early = app.spawn(TimedEvent::after(MS).run(move |world, _| {
        world.entity_mut(late).insert(Disabled);
    }));
    app.ticks(5);
    set_disabled(&mut app, late, false);
    app.ticks(5);
    assert_eq!(app.fired(), [(1, early), (6, late)]);
}

#[test]
fn an_apps_own_disabling_component_holds_too() {
    #[derive(Component)]
    struct Pooled;

    let mut app = TestApp::new();
    app.register_disabling_component::<Pooled>();
    let timer = app.spawn((TimedEvent::after(0.05), Pooled));
    app.finish();
    app.ticks(10);
    app.world_mut().entity_mut(timer).remove::<Pooled>();
    app.ticks(10);
    assert_eq!(app.fired_ticks(), [15]);
}

#[test]
fn a_run_condition_holds_timers_with_no_burst() {
    for set in [TimerSystems::Fire.intern(), TickSystems::Timers.intern()] {
        let mut app = TestApp::new();
        app.configure_sets(FixedUpdate, set.run_if(is_free));
        let seconds = app.spawn(TimedEvent::every(0.5));
        let ticks = app.spawn(TimedEvent::after(Ticks(25)));
        app.ticks(20);
        app.insert_resource(Held);
        app.ticks(300);
        let meanwhile = app.spawn(TimedEvent::after(0.1));
        let mover = app.spawn((Transform::default(), slide(0.1)));
        app.sleep(290);
        app.ticks(10);
        app.assert_x(mover, 100.0);
        assert_eq!(app.timers().remaining(seconds), Some(300 * MS));
        assert_eq!(app.wakes(), [Wake::AfterTicks(100)]);

        app.world_mut().remove_resource::<Held>();
        app.ticks(80);
        assert_eq!(
            app.fired(),
            [
                (625, ticks),
                (630, meanwhile),
                (650, seconds),
                (700, seconds)
            ]
        );
    }
}

#[test]
fn a_run_condition_holds_real_timers_apart_from_the_game() {
    let mut app = TestApp::new();
    app.configure_sets(First, TimerSystems::Fire.run_if(is_free));
    let real = app.spawn(TimedEvent::after(0.05).on_clock(Clock::REAL));
    let game = app.spawn(TimedEvent::after(0.05));
    app.insert_resource(Held);
    app.ticks(100);
    app.world_mut().remove_resource::<Held>();
    app.ticks(10);
    assert_eq!(app.fired(), [(5, game), (104, real)]);
}
