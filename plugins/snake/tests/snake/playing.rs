//! The plugin in a headless app.

use std::time::Duration;

use bevy::{prelude::*, time::TimeUpdateStrategy};
use bevy_tickwork_core::Wake;
use bevy_tickwork_snake::{Heading::*, prelude::*, *};

use crate::{Arcade, corridor, modern_on};

fn play_to_the_end(arcade: &mut Arcade) {
    arcade.tick_until(|arcade| arcade.state() == SnakeState::Over);
}

#[test]
fn moves_keep_time_at_any_frame_rate() {
    let mut rules = SnakeRules::classic();
    (rules.start_level, rules.edges) = (9, Edges::Wrap);
    for frames in [&[4][..], &[25], &[200], &[1, 0, 93, 6]] {
        let mut arcade = Arcade::new(SnakeSettings::new(rules.clone()).with_seed(1));
        // 40 ms is no multiple of this tick.
        arcade.insert_resource(Time::<Fixed>::from_hz(64.0));
        arcade.command(SnakeCommand::Start);
        for &millis in frames.repeat(2000 / frames.iter().sum::<usize>()).iter() {
            let frame = Duration::from_millis(millis as u64);
            arcade
                .insert_resource(TimeUpdateStrategy::ManualDuration(frame))
                .update();
        }
        assert_eq!(arcade.board().moves(), 50, "{frames:?}");
    }
}

#[test]
fn quick_turns_queue_and_never_reverse() {
    let mut arcade = Arcade::started(SnakeSettings::default());
    for heading in [Left, Right, Up, Up, Down, Left, Down, Right] {
        arcade.steer(heading);
    }
    assert_eq!([(); 4].map(|()| arcade.next_move()), [Up, Left, Down, Down]);
}

#[test]
fn classic_takes_the_first_turn_only() {
    let mut arcade = Arcade::started(SnakeSettings::new(SnakeRules::classic()));
    for heading in [Left, Right, Up, Left] {
        arcade.steer(heading);
    }
    assert_eq!([(); 2].map(|()| arcade.next_move()), [Up, Up]);
}

#[test]
fn wakes_for_each_move_and_not_otherwise() {
    let mut arcade = Arcade::new(SnakeSettings::default());
    assert_eq!(arcade.wakes(), []);
    arcade.command(SnakeCommand::Start);
    arcade.tick(5);
    assert_eq!(arcade.wakes(), [Wake::AfterTicks(15)]);
    arcade.tick(14);
    assert_eq!(
        (arcade.board().moves(), arcade.wakes()),
        (0, vec![Wake::AfterTicks(1)])
    );
    arcade.tick(1);
    assert_eq!(arcade.board().moves(), 1);

    arcade.command(SnakeCommand::Pause);
    arcade.tick(50);
    assert_eq!((arcade.board().moves(), arcade.wakes()), (1, vec![]));
    arcade.command(SnakeCommand::Resume);
    play_to_the_end(&mut arcade);
    assert_eq!(arcade.wakes(), []);
}

#[test]
fn a_full_board_is_a_win_with_events_and_a_high_score() {
    let mut settings = corridor();
    settings.rules.levels[0].meals = Some(2);
    let mut arcade = Arcade::started(settings);
    arcade.listen::<SnakeMoved>();
    arcade.listen::<SnakeAte>();
    arcade.listen::<SnakeLeveledUp>();
    arcade.listen::<SnakeWon>();
    play_to_the_end(&mut arcade);

    assert!(
        arcade
            .heard::<SnakeMoved>()
            .iter()
            .map(|moved| moved.head.x)
            .eq(3..8)
    );
    assert!(
        arcade
            .heard::<SnakeAte>()
            .iter()
            .map(|ate| ate.score)
            .eq([1, 2, 4, 6, 8])
    );
    assert!(
        arcade
            .heard::<SnakeLeveledUp>()
            .iter()
            .map(|up| up.level)
            .eq([2])
    );
    assert_eq!(arcade.scores().table("Modern", 1)[0].score, 8);

    arcade.command(SnakeCommand::Seek(0));
    arcade.command(SnakeCommand::Resume);
    play_to_the_end(&mut arcade);
    assert!(
        arcade
            .heard::<SnakeWon>()
            .iter()
            .map(|won| won.replayed)
            .eq([false, true])
    );
    assert_eq!(arcade.scores().table("Modern", 1).len(), 1);
}

#[test]
fn classic_files_the_score_and_restarts_under_the_level_reached() {
    let mut settings = corridor();
    let classic = SnakeRules::classic();
    (settings.rules.levels, settings.rules.level_credit) = (classic.levels, classic.level_credit);
    let mut arcade = Arcade::started(settings);
    arcade.listen::<SnakeDied>();
    arcade.tick_until(|arcade| arcade.board().moves() == 4);
    arcade.steer(Up);
    play_to_the_end(&mut arcade);
    let died = arcade.heard::<SnakeDied>()[0];
    assert_eq!(
        (died.cause, died.at, died.score),
        (Death::Wall, Square::new(6, 2), 5)
    );
    assert_eq!(arcade.scores().table("Modern", 2)[0].score, 5);

    arcade.command(SnakeCommand::Start);
    assert_eq!(
        (
            arcade.board().level().number,
            arcade.board().snakes()[0].score()
        ),
        (2, 0)
    );
}

#[test]
fn help_of_any_kind_keeps_a_game_out_of_the_high_scores() {
    let helps: [fn(&mut Arcade); 3] = [
        |arcade| arcade.command(SnakeCommand::Step),
        |arcade| arcade.settings().speed_percent = 50,
        |arcade| {
            arcade.command(SnakeCommand::SetPilot {
                snake: 0,
                pilot: Pilot::GREEDY,
            });
        },
    ];
    for help in helps {
        let mut arcade = Arcade::started(corridor());
        help(&mut arcade);
        play_to_the_end(&mut arcade);
        assert_eq!(arcade.board().snakes()[0].score(), 5);
        assert_eq!(arcade.scores().table("Modern", 1), []);
    }
}

#[test]
fn a_refused_command_leaves_the_game_alone() {
    let mut arcade = Arcade::started(SnakeSettings::default());
    arcade.listen::<SnakeRefused>();
    arcade.next_move();
    arcade.settings().pilots = vec![Pilot::bot("Nobody")];
    arcade.command(SnakeCommand::Start);
    arcade.settings().rules.food = 0;
    arcade.command(SnakeCommand::ShowTitle);
    arcade.command(SnakeCommand::SetPilot {
        snake: 1,
        pilot: Pilot::Player,
    });
    arcade.next_move();

    assert_eq!(arcade.board().moves(), 2);
    let reasons: Vec<_> = arcade
        .heard::<SnakeRefused>()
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
    let mut arcade = Arcade::new(SnakeSettings::default());
    arcade.command(SnakeCommand::ShowTitle);
    arcade.settings().rules = SnakeRules::battlesnake_standard(4);
    arcade.tick(30);
    let shown = arcade.board().clone();
    assert_eq!((shown.snakes().len(), shown.moves()), (4, 0));
    arcade.command(SnakeCommand::Start);
    assert_eq!(arcade.board(), &shown);
}

#[test]
fn setting_the_state_works_like_a_command() {
    let mut arcade = Arcade::new(SnakeSettings::default());
    for (state, moves) in [
        (SnakeState::Playing, Some(1)),
        (SnakeState::Title, Some(0)),
        (SnakeState::Off, None),
    ] {
        arcade
            .world_mut()
            .resource_mut::<NextState<SnakeState>>()
            .set(state);
        arcade.tick(25);
        let session = arcade.world().get_resource::<SnakeSession>();
        assert_eq!(
            (
                arcade.state(),
                session.map(|session| session.board().moves())
            ),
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

    let mut arcade = Arcade::new(SnakeSettings::default().with_pilots([Pilot::bot("Climber")]));
    arcade.add_snake_bot("Climber", || Climber);
    arcade.command(SnakeCommand::Start);
    arcade.steer(Down);
    assert_eq!(arcade.next_move(), Up);
}

#[test]
fn an_unfinished_replay_pauses_at_its_end_and_can_be_played_on() {
    let mut replay = Replay::new(modern_on(20, 20), 1).unwrap();
    for heading in [Up, Right, Down] {
        replay.record(&[heading]);
    }
    let mut arcade = Arcade::new(SnakeSettings::default());
    arcade.command(SnakeCommand::Watch(replay.clone().into()));
    arcade.steer(Down);
    arcade.tick(100);
    assert_eq!(
        (arcade.state(), arcade.board()),
        (SnakeState::Paused, replay.board())
    );
    arcade.command(SnakeCommand::Resume);
    arcade.steer(Right);
    assert_eq!(arcade.next_move(), Right);
}
