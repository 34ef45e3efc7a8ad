//! Dimensions and block entities in the save of a whole game.

use bevy::prelude::*;
use bevy_tickwork_core::{SavePlugin, prelude::*};
use bevy_tickwork_redstone::{ChunkChanged, Rules, prelude::*};

use crate::{
    board::*,
    game::{Game, Sprite, What},
};

const SAVED_GAME: &str = include_str!("fixtures/saved-game-1.ron");

fn pusher() -> (Game, [Entity; 4]) {
    let mut game = Game::new(Rules::Bedrock);
    let level = game.spawn_row([Block::Sink, LEVER, piston(false), Block::GLASS]);
    (game, level)
}

fn refusal(game: &mut Game) -> String {
    let error = SavedGame::capture(game.world_mut()).unwrap_err();
    error.to_string()
}

#[test]
fn a_level_that_was_only_just_spawned_keeps_its_entities() {
    let (mut game, [_, lever, piston, _]) = pusher();
    game.click(lever);
    game.run(40);
    // The piston is broken, and another of its kind is put elsewhere.
    game.world_mut().despawn(piston);
    game.world_mut()
        .spawn((crate::board::piston(false), at(20)));
    let saved = game.capture();

    let (mut fresh, [sink, _, piston, glass]) = pusher();
    for expected in [vec![(Some(0), What::Power(at(0), 0, 15))], vec![], vec![]] {
        fresh.restore(&saved);
        assert_eq!(fresh.heard(), expected);
        assert_eq!(fresh.blocks(), game.blocks());
    }
    assert_eq!(fresh.power(sink), 15);
    assert_eq!(fresh.world().get(glass), Some(&at(4)));
    assert_eq!(fresh.world().get(glass), Some(&Sprite(3)));
    assert!(fresh.world().get_entity(piston).is_err());
    fresh.run(40);
    assert_eq!(fresh.heard(), []);
}

#[test]
fn a_load_takes_back_what_was_pushed_placed_and_broken_since() {
    let (mut game, [_, lever, piston, glass]) = pusher();
    game.run(9);
    let (saved, blocks) = (game.capture(), game.blocks());
    game.click(lever);
    let later = (Block::Sink, BlockPos::new(1, 0, 1), Sprite(9));
    let later = game.world_mut().spawn(later).id();
    let far = game.world_mut().spawn((Block::Lamp, at(500))).id();
    game.run(40);
    game.world_mut().despawn(piston);
    game.run(9);
    game.heard();

    game.restore(&saved);
    let falls = [(0, at(0)), (9, BlockPos::new(1, 0, 1))];
    let falls = falls.map(|(sprite, pos)| (Some(sprite), What::Power(pos, 15, 0)));
    assert_eq!(game.heard(), falls);
    assert_eq!(game.blocks(), blocks);
    assert_eq!(game.world().get(glass), Some(&at(3)));
    assert!(
        [later, far]
            .iter()
            .all(|&it| game.world().get_entity(it).is_err())
    );
    let redrawn = game.world().resource::<Messages<ChunkChanged>>();
    let mut redrawn = redrawn.iter_current_update_messages();
    assert!(redrawn.any(|it| it.chunk == at(500).chunk()));
}

#[test]
fn a_click_that_is_only_queued_is_saved_and_its_note_is_played_once() {
    let level = [Block::NoteBlock { pitch: 3 }, LEVER, Block::Sink];
    let mut game = Game::new(Rules::Java);
    let [bell, lever, _] = game.spawn_row(level);
    game.run(9);
    game.click(lever);
    game.click(bell);
    let saved = game.capture();
    game.run(9);
    let expected = game.heard();
    assert!(expected.contains(&(Some(0), What::Note(at(0)))));

    let mut fresh = Game::new(Rules::Java);
    fresh.spawn_row(level);
    fresh.restore(&saved);
    fresh.restore(&saved);
    fresh.run(9);
    assert_eq!(fresh.heard(), expected);
}

#[test]
fn what_an_observer_does_to_a_circuit_during_a_load_is_not_done_twice() {
    let level = || {
        let (mut game, [sink, lever, ..]) = pusher();
        let counter = game.world_mut().spawn((repeater(1), at(9))).id();
        let count = move |_: On<PowerChanged>, mut commands: Commands| {
            commands.trigger(UseBlock { entity: counter });
        };
        game.world_mut().entity_mut(sink).observe(count);
        (game, lever)
    };
    let (mut game, lever) = level();
    game.click(lever);
    game.run(40);
    let (mut fresh, _) = level();
    fresh.restore(&game.capture());
    fresh.run(9);
    assert_eq!(fresh.circuit().block(at(9)), repeater(2));
}

#[test]
fn blocks_of_other_dimensions_and_with_marks_of_their_own_come_back() {
    let level = || {
        let mut game = Game::new(Rules::Bedrock);
        let world = game.world_mut();
        let nether = (SaveId::new("nether"), Circuit::new(Rules::Java));
        let nether = InDimension(world.spawn(nether).id());
        let lever = world.spawn((LEVER, at(0), nether, Sprite(0))).id();
        let gate = (Block::Sink, at(1), nether, SaveId::new("gate"), Sprite(1));
        let gate = world.spawn(gate).id();
        let preview = world.spawn((Block::GLASS, at(7), Unsaved)).id();
        (game, [lever, gate, preview])
    };
    let (mut game, [lever, ..]) = level();
    game.click(lever);
    let bare = InDimension(game.world_mut().spawn(Circuit::default()).id());
    game.world_mut().spawn((Block::Dust, at(0), bare));
    game.world_mut()
        .spawn((Block::Lamp, at(0), Respawnable, Sprite(2)));
    game.run(9);

    let (mut fresh, [lever, gate, preview]) = level();
    fresh.restore(&game.capture());
    assert_eq!(fresh.blocks(), game.blocks());
    assert_eq!(fresh.heard(), [(Some(1), What::Power(at(1), 0, 15))]);
    assert_eq!(fresh.world().get(preview), Some(&Block::GLASS));
    fresh.click(lever);
    fresh.run(9);
    assert_eq!(fresh.power(gate), 0);
}

#[test]
fn a_dimension_whose_blocks_would_lose_their_sprites_is_refused() {
    let mut game = Game::new(Rules::Bedrock);
    let nether = (Name::new("Nether"), Circuit::default());
    let nether = game.world_mut().spawn(nether).id();
    let lamp = (Block::Lamp, at(0), InDimension(nether), Sprite(0));
    game.world_mut().spawn(lamp);
    assert!(refusal(&mut game).contains("`Nether`"));
    game.world_mut().entity_mut(nether).insert(Unsaved);
    game.capture();
}

#[test]
fn the_main_dimension_outlives_a_save_without_redstone() {
    let mut plain = App::new();
    plain.add_plugins(SavePlugin);
    let (mut game, [sink, lever, ..]) = pusher();
    game.restore(&SavedGame::capture(plain.world_mut()).unwrap());
    game.click(lever);
    game.run(20);
    assert_eq!(game.power(sink), 15);
}

#[test]
fn version_1_goes_on_in_mid_push() {
    let (mut game, [sink, .., glass]) = pusher();
    game.restore(&SavedGame::from_text(SAVED_GAME).unwrap());
    assert_eq!(game.circuit().moving_blocks().count(), 2);
    game.run(20);
    assert_eq!(
        (game.power(sink), game.circuit().block(at(4))),
        (15, Block::GLASS)
    );
    assert_eq!(game.world().get(glass), Some(&at(4)));
}

#[test]
fn a_save_with_any_number_changed_is_refused_or_runs() {
    let (mut game, _) = pusher();
    let start = SAVED_GAME.find("dimensions:").unwrap();
    let (mut refused, mut ran) = (0, 0);
    for (at, _) in SAVED_GAME.match_indices(|it: char| it.is_ascii_digit()) {
        let (before, rest) = SAVED_GAME.split_at(at);
        if at < start || before.ends_with(|it: char| it.is_ascii_digit()) {
            continue;
        }
        let rest = rest.trim_start_matches(|it: char| it.is_ascii_digit());
        for number in ["1", "255", "18446744073709551615"] {
            let saved = SavedGame::from_text(&format!("{before}{number}{rest}")).unwrap();
            match saved.restore(game.world_mut()) {
                Ok(()) => ran += 1,
                Err(_) => refused += 1,
            }
            game.run(4);
        }
    }
    assert!(refused > 0 && ran > 0);
}
