//! The debugger inside a game, which has state, watches and a clock of its own.

use bevy::prelude::*;
use bevy_tickwork_core::{GameTick, SaveId, Timeline};
use bevy_tickwork_redstone::{
    Block, BlockChange, BlockPos, Circuit, DebugAction, Debugger, EditAction, Notice, PowerChanged,
    RedstonePace, Rules,
};

use super::{DELAY_LINE, LAMP, LEVER, SPARE, TORCH, cells};
use crate::app::Bench;

/// What the game was last told of a sink or a watched cell.
#[derive(Resource, Default)]
struct Gate(bool);

fn is_game_paused(bench: &Bench) -> bool {
    bench.world().resource::<Time<Virtual>>().is_paused()
}

#[test]
fn the_rest_of_the_game_goes_back_too() {
    let mut bench = Bench::ticking(Rules::Java).at_64_hz();
    let cart = (SaveId::new("cart"), Transform::default());
    let cart = bench.world_mut().spawn(cart).id();
    bench.add_systems(FixedUpdate, move |mut all: Query<&mut Transform>| {
        all.get_mut(cart).unwrap().translation.x += 1.0;
    });
    bench.act(DebugAction::Run);
    bench.pass_frames(50);
    let way = |bench: &Bench| bench.world().get::<Transform>(cart).unwrap().translation.x;
    assert_eq!((bench.now(), way(&bench)), (20, 65.0));
    bench.act(DebugAction::StepBack(10));
    // The last fixed tick before the eleventh game tick, which comes at 35.2.
    assert_eq!((bench.now(), way(&bench)), (10, 35.0));
    bench.act(DebugAction::Latest);
    assert_eq!(way(&bench), 65.0);
}

#[test]
fn it_follows_the_games_own_seeks_and_pauses() {
    let mut bench = Bench::ticking(Rules::Java);
    bench.act(DebugAction::Run);
    let first = bench.world().resource::<GameTick>().get();
    bench.pass_frames(9);
    bench.place(SPARE, "red_wool");
    bench.world_mut().resource_mut::<Time<Virtual>>().pause();
    bench.world_mut().resource_mut::<Timeline>().seek(first + 3);
    bench.update();
    assert_eq!((bench.now(), bench.debugger().ticks()), (4, 0..=11));
    assert!(bench.debugger().is_paused());

    bench.world_mut().resource_mut::<Time<Virtual>>().unpause();
    bench.pass_frames(10);
    assert_eq!(
        (bench.now(), bench.describe(SPARE).as_str()),
        (14, "red_wool")
    );
}

#[test]
fn sinks_and_watches_follow_steps_back_and_reset() {
    for block in [Block::Sink, Block::Lamp] {
        let mut bench = Bench::debugging(Rules::Java, DELAY_LINE);
        bench.init_resource::<Gate>().add_observer(
            |changed: On<PowerChanged>, mut gate: ResMut<Gate>| gate.0 = changed.new.active,
        );
        let change = BlockChange::cell(LAMP, block);
        bench.act(EditAction::Apply(vec![change]));
        bench.get_mut::<Circuit>().watch(LAMP);
        bench.act(EditAction::Use(LEVER));
        for (action, is_open) in [
            (DebugAction::Step(10), true),
            (DebugAction::GoTo(5), false),
            (DebugAction::GoTo(6), true),
            (DebugAction::Reset, false),
        ] {
            bench.act(action.clone());
            bench.pass_frames(2);
            assert_eq!(
                bench.world().resource::<Gate>().0,
                is_open,
                "{block:?} {action:?}"
            );
        }
        bench.act(EditAction::Use(LEVER));
        bench.act(DebugAction::Step(10));
        assert!(bench.world().resource::<Gate>().0);
    }
}

#[test]
fn traces_leave_the_checksum_alone() {
    let checksums = [&[][..], &[TORCH, BlockPos::new(2, 0, 1)]].map(|cells| {
        let mut bench = Bench::ticking(Rules::Java);
        for (index, &pos) in cells.iter().enumerate() {
            bench.name_cells(&index.to_string(), &[pos]);
        }
        bench.act(DebugAction::SetSpeed(RedstonePace::Scaled(7.0)));
        bench.act(DebugAction::Run);
        bench.pass_frames(5);
        bench.get_mut::<Circuit>().checkpoint().checksum()
    });
    assert_eq!(checksums[0], checksums[1]);
}

#[test]
fn without_a_debugger_only_the_circuits_own_clock_is_worked() {
    let mut bench = Bench::ticking(Rules::Java);
    bench.act(DebugAction::Step(9));
    bench.place(SPARE, "red_wool");
    let latest = cells(bench.get());
    bench.act(DebugAction::StepBack(5));
    assert!(is_game_paused(&bench));
    let editor = bench.editor;
    bench.world_mut().entity_mut(editor).remove::<Debugger>();
    bench.pass_frames(3);
    assert_eq!(cells(bench.get()), latest);

    bench.act(DebugAction::Step(2));
    bench.act(DebugAction::StepBack(1));
    assert!(matches!(bench.told(), Some(Notice::Problem(_))));
    bench.act(DebugAction::TogglePause);
    assert_eq!(bench.get::<Circuit>().now(), 12);
    assert!(!is_game_paused(&bench));
    assert!(!bench.world().resource::<Timeline>().is_recording());
}
