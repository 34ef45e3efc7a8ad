//! Which effects are admitted when ticks run again.

use super::*;

/// The sounds that each tick calls for, and those that were played.
#[derive(Resource, Default)]
struct Sounds {
    called: Vec<&'static str>,
    played: Vec<(u64, &'static str)>,
}

fn noisy_game() -> App {
    let mut app = game();
    app.init_resource::<Sounds>().add_systems(
        FixedUpdate,
        |effects: Effects, sounds: ResMut<Sounds>, tick: Res<GameTick>| {
            let Sounds { called, played } = sounds.into_inner();
            let admitted = called.iter().filter(|&sound| effects.admit(sound));
            played.extend(admitted.map(|&sound| (tick.get(), sound)));
        },
    );
    app
}

fn play(app: &mut App, sounds: &[&'static str], ticks: u32) -> Vec<(u64, &'static str)> {
    app.insert_resource(Sounds {
        called: sounds.to_vec(),
        played: Vec::new(),
    });
    run(app, ticks);
    app.world().resource::<Sounds>().played.clone()
}

#[test]
fn a_replay_plays_only_what_its_tick_has_not_played_before() {
    let mut app = noisy_game();
    let start = capture(&mut app);
    assert_eq!(play(&mut app, &["step"], 2), [(1, "step"), (2, "step")]);

    start.roll_back(app.world_mut()).unwrap();
    let played = play(&mut app, &["step", "step", "bang"], 1);
    assert_eq!(played, [(1, "step"), (1, "bang")]);

    start.roll_back(app.world_mut()).unwrap();
    assert_eq!(play(&mut app, &["step"], 3), [(3, "step")]);
}

#[test]
fn after_a_rewind_the_ticks_are_new() {
    let mut app = noisy_game();
    let start = capture(&mut app);
    let first = play(&mut app, &["step"], 2);
    start.restore(app.world_mut()).unwrap();
    assert_eq!(play(&mut app, &["step"], 2), first);
}

#[test]
fn a_restore_itself_is_silent() {
    let mut app = noisy_game();
    app.add_observer(
        |_: On<Add, Health>, effects: Effects, mut sounds: ResMut<Sounds>| {
            if effects.admit("squeak") {
                sounds.played.push((0, "squeak"));
            }
        },
    );
    let rat = spawn(&mut app, Health(1));
    let before = capture(&mut app);
    app.world_mut().despawn(rat);
    restore(&mut app, &before);
    assert_eq!(app.world().resource::<Sounds>().played, [(0, "squeak")]);
}
