//! Tweens in one of Bevy's scene files.

use super::*;
use crate::scenes::{read, write};

#[test]
fn a_tween_works_on_in_another_app() {
    for ticks in [0, 3, 5, 17] {
        let mut app = game();
        let actors @ [hero, bell] = ["hero", "bell"]
            .map(|id| app.spawn((SaveId::new(id), Transform::default(), Shield::default())));
        let there_and_on = Tween::sequence([
            slide(0.03),
            ring(Some(bell)),
            Tween::translation()
                .to(Vec3::ONE, 0.1)
                .with(charge().by(2.0, 0.2)),
            ring(Some(bell)),
        ]);
        app.world_mut().entity_mut(hero).insert(there_and_on);
        let bob = Tween::translation().y().by(0.7, 0.033).yoyo();
        let bob = app.start_tween(hero, bob.repeat_forever().on_clock(Clock::game("sea")));
        let swing = app.start_tween(bell, Tween::angle().to(20.0, 0.3).then_despawn());
        app.ticks(ticks);
        let text = write(&app, &[hero, bell, bob, swing], false).unwrap();

        let (mut other, _) = stage();
        other.ticks(7);
        let entities = read(&mut other, &text);
        assert_eq!(
            future(&mut other, &actors.map(|actor| entities[&actor]), 40),
            future(&mut app, &actors, 40)
        );
    }
}

#[test]
fn a_closure_is_refused() {
    let mut app = game();
    let holder = app.spawn(Tween::run(|_, _| {}));
    let refusal = write(&app, &[holder], false).unwrap_err().to_string();
    assert!(refusal.contains("it runs a closure"), "{refusal}");
}
