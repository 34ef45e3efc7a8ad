//! Scripts in snapshots, and on the timeline.

use std::collections::HashSet;

use bevy_tickwork_script::{AwaitsSounds, CommandToken, FinishCommand, ResumeCause};

use super::*;

const TALE: &str = "Mira: Good morning. #line:hi\n<<give gem>>\n-> Stay\n-> Go\nDone.";

fn on_the_tick() -> Game {
    let mut game = Game::with(ScriptPlugin::default().in_schedule(FixedUpdate), default());
    game.insert_resource(Time::<Fixed>::from_duration(FRAME));
    game
}

fn timeline(game: &mut Game) -> Mut<'_, Timeline> {
    game.world_mut().resource_mut()
}

#[test]
fn a_restore_tells_of_itself_and_of_nothing_else() {
    let mut game = on_the_tick();
    game.add_script_command_resume("walk", || CommandProgress::Done)
        .add_observer(|it: On<ScriptResumed>, mut log: ResMut<Log>| {
            assert_eq!(it.cause, ResumeCause::Snapshot);
            log.push("resumed".into());
        });
    let story = game.start("One.\n<<walk home>>\nTwo.");
    let at_line = game.snapshot();
    game.advance(story);
    let walking = game.snapshot();
    game.runner(story).finish_command();
    game.update();
    assert_eq!(game.take_log(), ["One.", "walk home", "Two."]);

    for (snapshot, wait) in [(at_line, ScriptWait::Line), (walking, ScriptWait::Host)] {
        game.restore(&snapshot);
        assert_eq!(game.after(3, story), wait);
        assert_eq!(game.take_log(), ["resumed"]);
    }
}

#[test]
fn the_language_stays_and_is_no_part_of_the_checksum() {
    let [mut english, mut german] = [on_the_tick(), on_the_tick()];
    english.start(TALE);
    let story = german.start(TALE);
    let before = german.snapshot();
    german.translate(story);
    english.update();
    german.update();
    assert_eq!(german.checksum(), english.checksum());

    german.advance(story);
    german.take_log();
    german.restore(&before);
    assert_eq!(german.line(story), "Mira: Guten Morgen.");
    german.after(2, story);
    assert_eq!(german.take_log(), [""; 0]);
}

#[test]
fn a_snapshot_from_before_an_edit_goes_on_in_the_edited_script() {
    let mut game = on_the_tick();
    let story = game.start("Gift. <<once>>\nTwo.\nThree.\n<<jump Start>>");
    game.advance(story);
    let before = game.snapshot();
    let edited = node("New.\nGift. <<once>>\nTwo.\nFour.\n<<jump Start>>");
    let handle = game.runner(story).script().clone();
    let mut scripts = game.world_mut().resource_mut::<Assets<Script>>();
    *scripts.get_mut(&handle).unwrap() = Script::compile([("main.yarn", edited)]);
    game.after(2, story);
    game.advance(story);

    game.restore(&before);
    assert_eq!(game.line(story), "Two.");
    game.update();
    game.take_log();
    for _ in 0..3 {
        game.advance(story);
    }
    assert_eq!(game.take_log(), ["Four.", "New.", "Two."]);
}

#[test]
fn breakpoints_stay() {
    let mut game = on_the_tick();
    let story = game.start(TALE);
    let before = game.snapshot();
    game.runner(story).set_breakpoint("main.yarn", 4, true);
    game.restore(&before);
    game.advance(story);
    assert_eq!(game.runner(story).wait(), ScriptWait::Debugger);
}

#[test]
fn whatever_decides_the_game_changes_the_checksum() {
    const STORY: &str = "<<declare $n = 0>>\nOne.\n<<wait 1>>\n-> Stay\n-> Go\nDone.";
    let changes: [fn(&mut Game, Entity); 11] = [
        |_, _| {},
        |game, story| game.runner(story).advance(),
        |game, story| game.runner(story).stop(),
        |game, story| game.variables(story).set("$n", 1),
        |game, story| game.variables(story).set("$m", 1),
        |game, _| {
            game.world_mut()
                .resource_mut::<GlobalVariables>()
                .set("$n", 1);
        },
        |game, story| _ = game.world_mut().entity_mut(story).insert(AwaitsSounds),
        |game, story| {
            _ = game
                .world_mut()
                .entity_mut(story)
                .insert(UsesGlobalVariables);
        },
        |game, story| *game.runner(story) = game.compile("main.yarn", &node(STORY)).with_seed(2),
        |game, story| *game.runner(story) = game.compile("main.yarn", &node("One.")),
        // The same wait, begun a tick later.
        |game, story| {
            game.update();
            game.runner(story).advance();
        },
    ];
    let checksums = changes.map(|change| {
        let mut game = on_the_tick();
        let story = game.start(STORY);
        let _before = game.snapshot();
        change(&mut game, story);
        while game.tick() < 4 {
            game.update();
        }
        game.checksum()
    });
    let distinct: HashSet<Checksum> = checksums.into();
    assert_eq!(distinct.len(), changes.len());
}

#[test]
fn scripts_that_run_once_a_frame_leave_the_frame_rate_out_of_the_checksum() {
    let [slow, fast] = [7, 150].map(|rate| {
        let mut game = Game::new();
        game.insert_resource(Time::<Fixed>::from_seconds(0.5))
            .insert_resource(TimeUpdateStrategy::ManualDuration(
                Duration::from_secs(1) / rate,
            ));
        game.start(TALE);
        game.until(|game| game.tick() == 2);
        game.checksum()
    });
    assert_eq!(slow, fast);
}

#[test]
fn a_snapshot_shares_the_history_and_the_variables_that_have_not_changed() {
    let mut game = on_the_tick();
    let story = game.start("<<declare $n = 0>>\nLine {$n}.\n<<set $n += 1>>\n<<jump Start>>");
    for index in 0..2000 {
        game.variables(story).set(&format!("$v{index}"), index);
    }
    for _ in 0..510 {
        game.advance(story);
    }
    let whole = game.snapshot();
    game.advance(story);
    let changed = game.snapshot();
    game.update();
    let unchanged = game.snapshot();
    assert!(whole.size() > 250_000, "{}", whole.size());
    assert!(changed.size() < 5000, "{}", changed.size());
    assert!(unchanged.size() < 500, "{}", unchanged.size());

    // The runner's own rollback goes back through lines that the snapshots share.
    assert!(game.runner(story).roll_back_to(0));
    game.update();
    assert_eq!(game.line(story), "Line 12.");
    game.restore(&whole);
    assert!(game.roll_back(story));
    assert_eq!(game.line(story), "Line 509.");
}

#[test]
fn runners_that_wait_add_nothing_to_a_snapshot() {
    let mut game = on_the_tick();
    let runner = game.compile("main.adv", "wait 3");
    game.world_mut().spawn_batch(vec![runner; 200]);
    // News of their script gives each a second update.
    game.update();
    game.update();
    let _first = game.snapshot();
    game.update();
    let size = game.snapshot().size();
    assert!(size < 500, "{size}");
}

#[test]
fn a_runner_with_no_seed_rolls_the_same_dice_when_it_is_spawned_again() {
    let mut game = on_the_tick();
    let script = game.compile("main.adv", "Mira: {dice(1000000000)}");
    let roll = |game: &mut Game| {
        let runner = ScriptRunner::new(script.script().clone());
        let story = game.world_mut().spawn(runner).id();
        game.update();
        game.line(story)
    };
    let before = game.snapshot();
    let rolls = [roll(&mut game), roll(&mut game)];
    assert_ne!(rolls[0], rolls[1]);
    game.restore(&before);
    assert_eq!([roll(&mut game), roll(&mut game)], rolls);
}

#[test]
fn an_unsaved_runner_keeps_its_time_and_stays_out_of_the_checksum() {
    let [mut game, mut other] = [on_the_tick(), on_the_tick()];
    let script = game.compile("main.adv", "wait 3").script().clone();
    let local = game.world_mut().spawn((ScriptRunner::new(script), Unsaved));
    let local = local.id();
    game.update();
    other.update();
    let before = game.snapshot();
    assert_eq!(before.checksum(), other.checksum());
    game.after(10, local);
    game.restore(&before);
    assert_eq!(game.frames_left(local), 20);
}

#[test]
fn a_token_that_no_restore_can_reach_finishes_a_runner_that_was_spawned_anew() {
    #[derive(Resource)]
    struct Kept(CommandToken);

    let mut game = on_the_tick();
    game.add_script_command(
        "fly",
        |In(token): In<CommandToken>, mut commands: Commands| {
            commands.insert_resource(Kept(token));
            CommandProgress::Running
        },
    );
    let story = game.start("<<fly>>\nLanded.");
    let flying = game.snapshot();
    game.world_mut().despawn(story);
    game.restore(&flying);
    let token = game.world().resource::<Kept>().0;
    game.world_mut().trigger(FinishCommand(token));
    game.update();
    assert_eq!(game.take_log(), ["Landed."]);
}

#[test]
fn a_script_that_runs_once_a_frame_stands_still_at_an_earlier_tick_of_a_paused_game() {
    let mut game = Game::new();
    game.insert_resource(Time::<Fixed>::from_duration(FRAME));
    timeline(&mut game).start_recording();
    let story = game.start(TALE);
    // The tick comes before the scripts, and so records a runner that is about to go on.
    game.advance(story);
    let answered = game.tick();
    game.after(2, story);
    game.take_log();

    game.world_mut().resource_mut::<Time<Virtual>>().pause();
    timeline(&mut game).seek(answered);
    assert_eq!(game.after(5, story), ScriptWait::Frame);
    assert_eq!(game.take_log(), [""; 0]);
    assert!(!game.wakes().contains(&Wake::NextFrame));
    game.world_mut().resource_mut::<Time<Virtual>>().unpause();
    game.after(2, story);
    assert_eq!(game.take_log(), ["give gem", "menu"]);
}

#[test]
fn lines_and_choices_are_marked() {
    let mut game = on_the_tick();
    timeline(&mut game).start_recording();
    game.update();
    let story = game.start(&format!("Mira: {}\n-> Stay\n-> Go\nDone.", "é".repeat(41)));
    game.advance(story);
    game.runner(story).choose(1).unwrap();
    game.update();

    let timeline = timeline(&mut game);
    let marks = timeline
        .marks(0..=9)
        .map(|it| (it.track, it.tick, &*it.text));
    let first = format!("Mira: {}…", "é".repeat(40));
    assert_eq!(
        marks.collect::<Vec<_>>(),
        [
            ("Script", 2, &*first),
            ("Script", 4, "Chose: Go"),
            ("Script", 4, "Done.")
        ]
    );
}

#[test]
fn a_line_with_a_duration_keeps_its_time_through_a_change_of_language() {
    let mut game = on_the_tick();
    let runner = game.compile("main.yarn", &node(TALE));
    let story = game.world_mut().spawn(runner.with_line_duration(5 * FRAME));
    let story = story.id();
    game.after(3, story);
    game.translate(story);
    assert_eq!(game.after(2, story), ScriptWait::Line);
    assert_eq!(game.after(1, story), ScriptWait::Menu);
    assert_eq!(game.after(20, story), ScriptWait::Menu);
}
