//! Snake in the save of a whole game.

use bevy::prelude::*;
use bevy_tickwork_core::{GameSaveError, prelude::*};
use bevy_tickwork_snake::{prelude::*, *};
use proptest::{collection::vec, prelude::*};

use crate::{TestApp, corridor, modern_on, seeded};

const SAVED_GAME: &str = include_str!("fixtures/saved-game-v1.ron");

impl TestApp {
    pub fn capture(&mut self) -> SavedGame {
        let text = SavedGame::capture(self.world_mut()).unwrap().to_text();
        SavedGame::from_text(&text.unwrap()).unwrap()
    }

    pub fn restore(&mut self, saved: &SavedGame) {
        saved.restore(self.world_mut()).unwrap();
    }

    fn play(&mut self, steps: &[(SnakeCommand, usize)]) -> Vec<(SnakeState, Option<SnakeSave>)> {
        let step = |(command, ticks): &(SnakeCommand, usize)| {
            self.tick(*ticks);
            let session = self.world().get_resource().map(SnakeSession::save);
            let state = self.state();
            self.command(command.clone());
            (state, session)
        };
        steps.iter().map(step).collect()
    }
}

/// Turns after every third move of its own, which the board does not show.
#[derive(Default)]
pub struct Counter(usize);

impl SnakeBot for Counter {
    fn choose(&mut self, _: &Board, _: usize) -> Heading {
        self.0 += 1;
        Heading::ALL[self.0 / 3 % 4]
    }

    fn memory(&self) -> Option<usize> {
        Some(self.0)
    }
}

pub fn any_pilot() -> impl Strategy<Value = Pilot> {
    let bots = ["Greedy", "Cycle", "Champion", "Champion", "Counter"].map(Pilot::bot);
    prop::sample::select([&bots[..], &[Pilot::Player]].concat())
}

pub fn any_steps() -> impl Strategy<Value = Vec<(SnakeCommand, usize)>> {
    use SnakeCommand::{Pause, Resume, Seek, SetPilot, ShowTitle, Start, Steer, Step, Stop};
    let command = prop_oneof![
        3 => prop::sample::select(vec![Start, Start, Pause, Step, ShowTitle, Stop]),
        3 => Just(Resume),
        1 => (0..9_usize).prop_map(Seek),
        3 => (0..4_usize).prop_map(|way| Steer { snake: 0, heading: Heading::ALL[way] }),
        4 => any_pilot().prop_map(|pilot| SetPilot { snake: 0, pilot }),
    ];
    vec((command, 1..9_usize), 1..6)
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn a_loaded_game_goes_on_as_if_it_had_not_been_interrupted(
        (seed, pilot, food) in (any::<u64>(), any_pilot(), 1..4_u8),
        rules in prop::sample::select(vec![
            modern_on(10, 8),
            SnakeRules::classic(),
            SnakeRules::battlesnake_wrapped(3),
        ]),
        (before, gap, after) in (any_steps(), 0..9_usize, any_steps()),
    ) {
        let mut settings = SnakeSettings::new(rules).with_pilots([pilot]).with_seed(seed);
        (settings.speed_percent, settings.rules.food) = (1700, food.into());
        let (mut app, mut fresh) = (TestApp::new(settings), TestApp::new(default()));
        app.add_snake_bot("Counter", Counter::default);
        fresh.add_snake_bot("Counter", Counter::default);
        app.command(SnakeCommand::Start);
        app.play(&before);
        app.tick(gap);

        let saved = app.capture();
        let expected = app.play(&after);
        for app in [&mut fresh, &mut app] {
            app.restore(&saved);
            app.restore(&saved);
            prop_assert_eq!(&app.play(&after), &expected);
        }
    }
}

#[test]
fn a_save_without_a_game_ends_the_one_under_way_and_keeps_the_high_scores() {
    let mut app = TestApp::new(corridor());
    let saved = app.capture();
    app.command(SnakeCommand::Start);
    app.tick_until(|app| app.state() == SnakeState::Over);
    app.restore(&saved);
    assert!(!app.world().contains_resource::<SnakeSession>());
    app.tick(1);
    assert_eq!(app.state(), SnakeState::Off);
    assert_eq!(app.scores().table("Modern", 1).len(), 1);
}

#[test]
fn a_title_screen_keeps_the_game_that_it_shows() {
    let mut app = TestApp::new(SnakeSettings::new(SnakeRules::classic()));
    app.command(SnakeCommand::ShowTitle);
    let mut fresh = TestApp::new(default());
    fresh.restore(&app.capture());
    fresh.tick(3);
    assert_eq!(fresh.session().save(), app.session().save());
}

#[test]
fn a_load_that_needs_a_missing_bot_changes_nothing() {
    let mut app = TestApp::new(corridor().with_pilots([Pilot::bot("Counter")]));
    app.add_snake_bot("Counter", Counter::default);
    app.command(SnakeCommand::Start);

    let mut other = TestApp::started(default());
    let before = other.session().save();
    let error = app.capture().restore(other.world_mut()).unwrap_err();
    assert!(matches!(error, GameSaveError::Missing(cause) if cause.contains("`Counter`")));
    assert_eq!(other.session().save(), before);
}

#[test]
fn version_1_goes_on_with_its_queued_turns() {
    let mut app = TestApp::new(corridor());
    app.restore(&SavedGame::from_text(SAVED_GAME).unwrap());
    assert_eq!(app.session().time_to_move().as_millis(), 130);
    let moves = [(); 2].map(|()| app.next_move());
    assert_eq!(moves, [Heading::Up, Heading::Left]);
}

#[test]
fn a_save_that_contradicts_itself_is_refused() {
    let text = SAVED_GAME.replace("seats:[", "seats:[(Player,[]),");
    let mut app = TestApp::new(default());
    let saved = SavedGame::from_text(&text).unwrap();
    let message = saved.restore(app.world_mut()).unwrap_err().to_string();
    assert!(message.contains("2 pilots for 1 snakes"), "{message}");
}
