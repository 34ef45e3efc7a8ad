//! The plugin in a headless app.

use std::time::Duration;

use bevy::{prelude::*, time::TimeUpdateStrategy};
use bevy_tickwork_core::Wake;
use bevy_tickwork_snake::{
    Heading::{Down, Left, Right, Up},
    prelude::*,
    *,
};

use crate::{TestApp, corridor, modern_on};

fn play_to_the_end(app: &mut TestApp) {
    app.tick_until(|app| app.state() == SnakeState::Over);
}

#[test]
fn moves_keep_time_at_any_frame_rate() {
    let mut rules = SnakeRules::classic();
    rules.start_level = 9;
    rules.edges = Edges::Wrap;
    for frames in [&[4][..], &[25], &[200], &[1, 0, 93, 6]] {
        let mut app = TestApp::new(SnakeSettings::new(rules.clone()).with_seed(1));
        // 40 ms is no multiple of this tick.
        app.insert_resource(Time::<Fixed>::from_hz(64.0));
        app.command(SnakeCommand::Start);
        for &millis in &frames.repeat(2000 / frames.iter().sum::<usize>()) {
            let frame = Duration::from_millis(millis as u64);
            app.insert_resource(TimeUpdateStrategy::ManualDuration(frame))
                .update();
        }
        assert_eq!(app.board().moves(), 50, "{frames:?}");
    }
}

#[test]
fn quick_turns_queue_and_never_reverse() {
    let mut app = TestApp::started(SnakeSettings::default());
    for heading in [Left, Right, Up, Up, Down, Left, Down, Right] {
        app.steer(heading);
    }
    assert_eq!([(); 4].map(|()| app.next_move()), [Up, Left, Down, Down]);
}

#[test]
fn classic_takes_the_first_turn_only() {
    let mut app = TestApp::started(SnakeSettings::new(SnakeRules::classic()));
    for heading in [Left, Right, Up, Left] {
        app.steer(heading);
    }
    assert_eq!([(); 2].map(|()| app.next_move()), [Up, Up]);
}

#[test]
fn wakes_for_each_move_and_not_otherwise() {
    let mut app = TestApp::new(SnakeSettings::default());
    assert_eq!(app.wakes(), []);
    app.command(SnakeCommand::Start);
    app.tick(5);
    assert_eq!(app.wakes(), [Wake::AfterTicks(15)]);
    app.tick(14);
    assert_eq!(
        (app.board().moves(), app.wakes()),
        (0, vec![Wake::AfterTicks(1)])
    );
    app.tick(1);
    assert_eq!(app.board().moves(), 1);

    app.command(SnakeCommand::Pause);
    app.tick(50);
    assert_eq!((app.board().moves(), app.wakes()), (1, vec![]));
    app.command(SnakeCommand::Resume);
    play_to_the_end(&mut app);
    assert_eq!(app.wakes(), []);
}

#[test]
fn a_full_board_is_a_win_with_events_and_a_high_score() {
    let mut settings = corridor();
    settings.rules.levels[0].meals = Some(2);
    let mut app = TestApp::started(settings);
    app.log_events::<SnakeMoved>();
    app.log_events::<SnakeAte>();
    app.log_events::<SnakeLeveledUp>();
    app.log_events::<SnakeWon>();
    play_to_the_end(&mut app);

    assert!(
        app.events::<SnakeMoved>()
            .iter()
            .map(|moved| moved.head.x)
            .eq(3..8)
    );
    assert!(
        app.events::<SnakeAte>()
            .iter()
            .map(|ate| ate.score)
            .eq([1, 2, 4, 6, 8])
    );
    assert!(
        app.events::<SnakeLeveledUp>()
            .iter()
            .map(|up| up.level)
            .eq([2])
    );
    assert_eq!(app.scores().table("Modern", 1)[0].score, 8);

    app.command(SnakeCommand::Seek(0));
    app.command(SnakeCommand::Resume);
    play_to_the_end(&mut app);
    assert_eq!(app.events::<SnakeWon>().len(), 1);
    assert_eq!(app.scores().table("Modern", 1).len(), 1);
}

#[test]
fn classic_files_the_score_and_restarts_under_the_level_reached() {
    let mut settings = corridor();
    let classic = SnakeRules::classic();
    settings.rules.levels = classic.levels;
    settings.rules.level_credit = classic.level_credit;
    let mut app = TestApp::started(settings);
    app.log_events::<SnakeDied>();
    app.tick_until(|app| app.board().moves() == 4);
    app.steer(Up);
    play_to_the_end(&mut app);
    let died = app.events::<SnakeDied>()[0];
    assert_eq!(
        (died.cause, died.at, died.score),
        (Death::Wall, Square::new(6, 2), 5)
    );
    assert_eq!(app.scores().table("Modern", 2)[0].score, 5);

    app.command(SnakeCommand::Start);
    assert_eq!(
        (app.board().level().number, app.board().snakes()[0].score()),
        (2, 0)
    );
}

#[test]
fn help_of_any_kind_keeps_a_game_out_of_the_high_scores() {
    let helps: [fn(&mut TestApp); 3] = [
        |app| app.command(SnakeCommand::Step),
        |app| app.settings().speed_percent = 50,
        |app| {
            app.command(SnakeCommand::SetPilot {
                snake: 0,
                pilot: Pilot::GREEDY,
            });
        },
    ];
    for help in helps {
        let mut app = TestApp::started(corridor());
        help(&mut app);
        play_to_the_end(&mut app);
        assert_eq!(app.board().snakes()[0].score(), 5);
        assert_eq!(app.scores().table("Modern", 1), []);
    }
}

#[test]
fn a_refused_command_leaves_the_game_alone() {
    let mut app = TestApp::started(SnakeSettings::default());
    app.log_events::<SnakeRefused>();
    app.next_move();
    app.settings().pilots = vec![Pilot::bot("Nobody")];
    app.command(SnakeCommand::Start);
    app.settings().rules.food = 0;
    app.command(SnakeCommand::ShowTitle);
    app.command(SnakeCommand::SetPilot {
        snake: 1,
        pilot: Pilot::Player,
    });
    app.next_move();

    assert_eq!(app.board().moves(), 2);
    let reasons: Vec<_> = app
        .events::<SnakeRefused>()
        .iter()
        .map(|refused| &refused.reason)
        .collect();
    assert!(matches!(
        reasons[..],
        [
            Refusal::UnknownBot(_),
            Refusal::Rules(_),
            Refusal::NoSuchSnake(1)
        ]
    ));
}

#[test]
fn the_title_follows_the_settings_and_shows_the_game_to_come() {
    let mut app = TestApp::new(SnakeSettings::default());
    app.command(SnakeCommand::ShowTitle);
    app.settings().rules = SnakeRules::battlesnake_standard(4);
    app.tick(30);
    let shown = app.board().clone();
    assert_eq!((shown.snakes().len(), shown.moves()), (4, 0));
    app.command(SnakeCommand::Start);
    assert_eq!(app.board(), &shown);
}

#[test]
fn setting_the_state_works_like_a_command() {
    let mut app = TestApp::new(SnakeSettings::default());
    for (state, moves) in [
        (SnakeState::Playing, Some(1)),
        (SnakeState::Title, Some(0)),
        (SnakeState::Off, None),
    ] {
        app.world_mut()
            .resource_mut::<NextState<SnakeState>>()
            .set(state);
        app.tick(25);
        let session = app.world().get_resource::<SnakeSession>();
        assert_eq!(
            (app.state(), session.map(|session| session.board().moves())),
            (state, moves)
        );
    }
}

#[test]
fn an_added_bot_steers() {
    struct Climber;

    impl SnakeBot for Climber {
        fn choose(&mut self, _: &Board, _: usize) -> Heading {
            Up
        }
    }

    let mut app = TestApp::new(SnakeSettings::default().with_pilots([Pilot::bot("Climber")]));
    app.add_snake_bot("Climber", || Climber);
    app.command(SnakeCommand::Start);
    app.steer(Down);
    assert_eq!(app.next_move(), Up);
}

#[test]
fn an_unfinished_replay_pauses_at_its_end_and_can_be_played_on() {
    let mut replay = Replay::new(modern_on(20, 20), 1).unwrap();
    for heading in [Up, Right, Down] {
        replay.record(&[heading]);
    }
    let mut app = TestApp::new(SnakeSettings::default());
    app.command(SnakeCommand::Watch(replay.clone().into()));
    app.steer(Down);
    app.tick(100);
    assert_eq!(
        (app.state(), app.board()),
        (SnakeState::Paused, replay.board())
    );
    app.command(SnakeCommand::Resume);
    app.steer(Right);
    assert_eq!(app.next_move(), Right);
}
