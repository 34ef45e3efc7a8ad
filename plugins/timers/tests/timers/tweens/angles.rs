//! Angles, which count whole turns and keep a tilt.

use bevy::prelude::*;
use bevy_tickwork_core::Checksummer;
use bevy_tickwork_timers::{Tweenable, prelude::*};

use crate::test_app::TestApp;

fn to(degrees: f32) -> Tween {
    Tween::angle().to(degrees.to_radians(), 0.5)
}

fn by(degrees: f32) -> Tween {
    Tween::angle().by(degrees.to_radians(), 0.5)
}

fn at(degrees: f32) -> Quat {
    Quat::from_rotation_z(degrees.to_radians())
}

/// How far the entity turns about Z while `tween` plays, in whole degrees.
fn sweep(app: &mut TestApp, entity: Entity, tween: Tween) -> i32 {
    app.start_tween(entity, tween);
    let mut swept = 0.0;
    for _ in 0..55 {
        let before = app.transform(entity).rotation;
        app.ticks(1);
        let step = app.transform(entity).rotation * before.inverse();
        swept += step.to_euler(EulerRot::ZYX).0;
    }
    swept.to_degrees().round() as i32
}

fn sweeps<const N: usize>(start: Quat, tweens: [Tween; N]) -> [i32; N] {
    let mut app = TestApp::new();
    let hand = app.spawn(Transform::from_rotation(start));
    tweens.map(|tween| sweep(&mut app, hand, tween))
}

#[track_caller]
fn assert_same(found: Quat, expected: Quat) {
    let is_same = found.abs_diff_eq(expected, 1e-4) || found.abs_diff_eq(-expected, 1e-4);
    assert!(is_same, "{found} is not {expected}");
}

#[test]
fn each_tween_goes_on_from_the_last() {
    for tilt in [Quat::IDENTITY, Quat::from_rotation_y(0.8)] {
        let clock = [-120.0, -240.0, -360.0, -480.0, -840.0].map(to);
        assert_eq!(sweeps(tilt, clock), [-120, -120, -120, -120, -360]);
        assert_eq!(sweeps(tilt, [to(270.0), to(0.0)]), [270, -270]);
        assert_eq!(
            sweeps(tilt, [by(200.0), by(200.0), to(420.0)]),
            [200, 200, 20]
        );
    }
}

#[test]
fn an_angle_that_the_game_set_takes_the_nearer_reading() {
    assert_eq!(sweeps(at(200.0), [to(270.0)]), [70]);
    assert_eq!(sweeps(at(-200.0), [to(-270.0)]), [-70]);
    assert_eq!(sweeps(at(350.0), [to(0.0)]), [10]);
    assert_eq!(sweeps(at(10.0), [to(370.0)]), [360]);

    let mut app = TestApp::new();
    let hand = app.spawn(Transform::default());
    sweep(&mut app, hand, to(600.0));
    app.world_mut()
        .entity_mut(hand)
        .insert(Transform::default());
    assert_eq!(sweep(&mut app, hand, to(90.0)), 90);
}

#[test]
fn a_tilt_is_kept() {
    let tilts = [
        Quat::from_rotation_y(45_f32.to_radians()),
        Quat::from_rotation_y(90_f32.to_radians()),
        Quat::from_rotation_y(180_f32.to_radians()),
        Quat::from_euler(EulerRot::ZYX, 0.3, -0.6, 2.0),
    ];
    for tilt in tilts {
        let mut app = TestApp::new();
        let turret = app.spawn((Transform::from_rotation(tilt), by(60.0)));
        app.play(1.0, 144);
        assert_same(app.transform(turret).rotation, at(60.0) * tilt);
    }
}

#[test]
fn turns_add_to_each_other_and_to_the_games() {
    let tilt = Quat::from_rotation_x(0.7);
    let about_y = |degrees: f32| Quat::from_rotation_y(degrees.to_radians());
    let cases = [
        (by(100.0).with(by(150.0)), at(250.0)),
        (to(100.0).with(by(30.0).delayed(0.1)), at(130.0)),
        (
            Tween::rotation().to(tilt, 0.8).with(by(200.0)),
            at(200.0) * tilt,
        ),
        (
            Tween::rotation()
                .by(tilt, 0.3)
                .then(Tween::rotation().by(about_y(90.0), 0.3)),
            tilt * about_y(90.0),
        ),
        (
            Tween::rotation()
                .by(about_y(20.0), 0.3)
                .with(Tween::rotation().by(about_y(30.0), 0.4)),
            about_y(50.0),
        ),
    ];
    for (tween, end) in cases {
        let mut app = TestApp::new();
        let alone = app.spawn((Transform::default(), tween));
        app.play(1.0, 144);
        assert_same(app.transform(alone).rotation, end);
    }

    let mut app = TestApp::new();
    app.add_systems(FixedUpdate, |mut wheel: Single<&mut Transform>| {
        wheel.rotate_z(3_f32.to_radians());
    });
    let wheel = app.spawn((Transform::from_rotation(tilt), by(100.0)));
    app.play(1.0, 144);
    assert_same(app.transform(wheel).rotation, at(400.0) * tilt);
}

#[test]
fn rotations_have_the_same_bits_on_every_platform() {
    let mut sum = Checksummer::default();
    for step in 0..500_u16 {
        let [a, b, t] = [0.37, 0.11, 0.003].map(|scale| scale * f32::from(step));
        let start = Quat::from_euler(EulerRot::XYZ, a, b, 1.0);
        let end = Quat::from_euler(EulerRot::XYZ, b, -2.0, a);
        let [from, to] = [start, end].map(|it| Dir3::new(it.xyz()).unwrap());
        sum.write_serde(&(start.tween_to(&end, t), from.tween_to(&to, t)));
    }
    assert_eq!(sum.checksum().to_string(), "59a3fa60a56df302");
}
