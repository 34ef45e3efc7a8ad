//! Snake in the snapshots of a whole game.

use bevy::{prelude::*, time::TimeUpdateStrategy};
use bevy_tickwork_core::{Checksum, prelude::*};
use bevy_tickwork_snake::{prelude::*, *};
use proptest::prelude::*;

use crate::{
    TICK, TestApp, corridor, modern_on,
    saving::{Counter, any_pilot, any_steps},
    seeded,
};

/// All that can be seen of the game after a tick.
type Seen = (Checksum, SnakeState, Option<SnakeSave>, Vec<SnakeMoved>);

impl TestApp {
    pub fn snapshot(&mut self) -> Snapshot {
        Snapshot::capture(self.world_mut()).unwrap()
    }

    fn watch(&mut self, steps: &[(SnakeCommand, usize)]) -> Vec<Seen> {
        let mut seen = Vec::new();
        for (command, ticks) in steps {
            let heard = self.events::<SnakeMoved>().len();
            self.command(command.clone());
            for _ in 0..*ticks {
                self.tick(1);
                seen.push((
                    self.snapshot().checksum(),
                    self.state(),
                    self.world().get_resource().map(SnakeSession::save),
                    self.events()[heard..].to_vec(),
                ));
            }
        }
        seen
    }

    fn play_out(&mut self) {
        self.tick_until(|app| app.board().outcome().is_some());
    }

    fn best_scores(&self) -> Vec<u32> {
        let table = self.scores().table("Modern", 1);
        table.iter().map(|line| line.score).collect()
    }
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn a_restored_game_goes_on_as_if_it_had_not_been_disturbed(
        (seed, pilot, speed) in (any::<Option<u64>>(), any_pilot(), 300..1700_u32),
        rules in prop::sample::select(vec![
            modern_on(10, 8),
            SnakeRules::classic(),
            SnakeRules::battlesnake_wrapped(3),
        ]),
        (before, after, detour) in (any_steps(), any_steps(), any_steps()),
    ) {
        let mut settings = SnakeSettings::new(rules).with_pilots([pilot]);
        (settings.seed, settings.speed_percent) = (seed, speed);
        let mut app = TestApp::new(settings);
        app.add_snake_bot("Counter", Counter::default);
        app.log_events::<SnakeMoved>();
        app.command(SnakeCommand::Start);
        app.watch(&before);

        let early = app.snapshot();
        let expected = app.watch(&after);
        let late = app.snapshot();
        let ending = app.watch(&detour);
        for restore in [Snapshot::restore, Snapshot::roll_back] {
            restore(&early, app.world_mut()).unwrap();
            prop_assert_eq!(app.snapshot().checksum(), early.checksum());
            app.watch(&detour);
            restore(&early, app.world_mut()).unwrap();
            restore(&early, app.world_mut()).unwrap();
            prop_assert_eq!(&app.watch(&after), &expected);

            restore(&early, app.world_mut()).unwrap();
            restore(&late, app.world_mut()).unwrap();
            prop_assert_eq!(&app.watch(&detour), &ending);
        }

        let mut fresh = TestApp::new(default());
        fresh.add_snake_bot("Counter", Counter::default);
        fresh.restore(&app.capture());
        prop_assert_eq!(fresh.snapshot().checksum(), app.snapshot().checksum());
    }
}

#[test]
fn whatever_decides_the_game_changes_the_checksum() {
    let changes: [fn(&mut TestApp); 7] = [
        |_| {},
        |app| app.steer(Heading::Up),
        |app| app.command(SnakeCommand::Pause),
        |app| app.command(SnakeCommand::Step),
        |app| app.command(SnakeCommand::Stop),
        |app| app.settings().rules.food = 2,
        |app| {
            let (snake, pilot) = (0, Pilot::GREEDY);
            app.command(SnakeCommand::SetPilot { snake, pilot });
        },
    ];
    let mut app = TestApp::started(SnakeSettings::default().with_seed(1));
    app.tick(25);
    let start = app.snapshot();
    let mut checksums = Vec::new();
    for change in changes {
        change(&mut app);
        let checksum = app.snapshot().checksum();
        assert!(!checksums.contains(&checksum), "{}", checksums.len());
        checksums.push(checksum);
        start.restore(app.world_mut()).unwrap();
    }
}

#[test]
fn a_snapshot_shares_the_history_of_a_long_game() {
    let mut settings = SnakeSettings::new(modern_on(30, 30)).with_pilots([Pilot::CYCLE]);
    settings.speed_percent = 400_000;
    let mut app = TestApp::started(settings.with_seed(1));
    app.tick_until(|app| app.board().moves() > 30_000);
    app.settings().speed_percent = 100;
    app.next_move();
    let first = app.snapshot();
    assert!(first.size() > 60_000, "{}", first.size());
    app.tick(1);
    assert!(app.snapshot().size() < 600);
    app.next_move();
    let board = 30 * 30 * 8;
    assert!((board..board + 2500).contains(&app.snapshot().size()));
}

#[test]
fn a_state_that_a_tick_sets_is_followed_within_that_tick() {
    let games = [1, 5].map(|ticks_per_frame| {
        let mut app = TestApp::new(SnakeSettings::default().with_seed(1));
        let at = |when| move |tick: Res<GameTick>| tick.get() == when;
        let start = |mut commands: Commands| commands.set_state(SnakeState::Playing);
        let (snake, heading) = (0, Heading::Up);
        let steer = move |mut commands: Commands| {
            commands.trigger(SnakeCommand::Steer { snake, heading });
        };
        app.insert_resource(TimeUpdateStrategy::ManualDuration(TICK * ticks_per_frame))
            .add_systems(FixedLast, start.run_if(at(2)))
            .add_systems(FixedFirst, steer.run_if(at(3)));
        app.tick(30 / ticks_per_frame as usize);
        assert_eq!(app.board().snakes()[0].heading(), heading);
        app.snapshot().checksum()
    });
    assert_eq!(games[0], games[1]);
}

#[test]
fn the_state_and_the_plans_follow_a_rewind_while_the_clock_stands() {
    let settings = SnakeSettings::default().with_pilots([Pilot::CHAMPION]);
    let mut app = TestApp::started(settings.with_seed(1));
    app.next_move();
    let (playing, plan) = (app.snapshot(), app.session().plan(0).to_vec());
    app.command(SnakeCommand::Stop);
    app.tick(2);
    app.world_mut().resource_mut::<Time<Virtual>>().pause();
    playing.restore(app.world_mut()).unwrap();
    app.tick(1);
    assert!(!plan.is_empty());
    assert_eq!(app.session().plan(0), plan);
    assert_eq!(app.state(), SnakeState::Playing);
}

#[test]
fn a_rewound_game_has_one_high_score_which_is_its_best() {
    let mut app = TestApp::started(corridor());
    app.next_move();
    let after_a_meal = app.snapshot();
    for (crashes, expected) in [(true, 1), (true, 1), (false, 5), (true, 5), (false, 5)] {
        if crashes {
            app.steer(Heading::Up);
        }
        app.play_out();
        after_a_meal.restore(app.world_mut()).unwrap();
        assert_eq!(app.best_scores(), [expected]);
    }
    app.command(SnakeCommand::Start);
    app.play_out();
    assert_eq!(app.best_scores(), [5, 5]);
}

#[test]
fn a_mispredicted_end_leaves_the_high_scores_as_they_were() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("scores.ron");
    let mut scores = SnakeScores::open(&path);
    for score in [9, 8, 7, 6, 1] {
        scores.record("Modern", 1, score);
    }
    let mut app = TestApp::started(corridor());
    app.insert_resource(scores);
    let start = app.snapshot();
    for _ in 0..2 {
        app.play_out();
        assert_eq!(app.best_scores(), [9, 8, 7, 6, 5]);
        app.world_mut().resource_mut::<SnakeScores>().sign("Ann");
        start.roll_back(app.world_mut()).unwrap();
        assert_eq!(app.best_scores(), [9, 8, 7, 6, 1]);
        assert_eq!(SnakeScores::open(&path).table("Modern", 1)[4].score, 1);
    }

    app.play_out();
    app.snapshot().roll_back(app.world_mut()).unwrap();
    start.restore(app.world_mut()).unwrap();
    app.tick(1);
    start.roll_back(app.world_mut()).unwrap();
    assert_eq!(app.best_scores(), [9, 8, 7, 6, 5], "this end was real");
}

#[test]
fn meals_and_deaths_are_marked() {
    let mut app = TestApp::started(corridor());
    app.world_mut().resource_mut::<Timeline>().start_recording();
    app.next_move();
    app.steer(Heading::Up);
    app.play_out();
    let marks = app.world().resource::<Timeline>().marks(0..=u64::MAX);
    let marks = marks.map(|mark| (mark.track, mark.tick, mark.text.as_str()));
    assert_eq!(
        marks.collect::<Vec<_>>(),
        [
            ("Snake", 20, "snake 1 ate, score 1"),
            ("Snake", 40, "snake 1 died at (3, 2)")
        ]
    );
}
