//! Random games give the same events at any frame rate, and when they are loaded or rewound.

use std::{sync::Arc, time::Duration};

use bevy::{ecs::system::SystemParam, prelude::*, time::TimeUpdateStrategy};
use bevy_tickwork_core::prelude::*;
use bevy_tickwork_redstone::{CircuitSnapshot, Rules, prelude::*};
use proptest::{
    collection::vec,
    prelude::*,
    sample::{Index, select},
};

use crate::{
    board::{BOTH, LEVER, piston, repeater},
    game::{Game, Heard, Sprite, What},
    soup::cases,
};

const LAST_TICK: u64 = 70;

#[derive(Debug, Clone, Copy)]
enum Deed {
    Click,
    Place(Block),
    Break,
    Set(Block),
    Paste(Block),
    Watch,
    Step,
}

#[derive(Debug)]
struct Plan {
    rules: Rules,
    level: Vec<(BlockPos, Block)>,
    /// In which tick, and whether after redstone has had its turn there.
    deeds: Vec<(u64, bool, BlockPos, Deed)>,
    /// An observer clicks here whenever a sink changes.
    echo: BlockPos,
}

#[derive(Resource, Deref)]
struct Script(Arc<Plan>);

#[derive(SystemParam)]
struct Player<'w, 's> {
    commands: Commands<'w, 's>,
    blocks: Query<'w, 's, (Entity, &'static Block, &'static BlockPos)>,
    main: Single<'w, 's, (&'static mut Circuit, &'static mut RedstoneClock)>,
}

impl Player<'_, '_> {
    fn act(&mut self, pos: BlockPos, deed: Deed) {
        let here = self
            .blocks
            .iter()
            .filter(|it| *it.1 != Block::Air && *it.2 == pos);
        match deed {
            Deed::Click => here.for_each(|(entity, ..)| self.commands.trigger(UseBlock { entity })),
            Deed::Place(block) => _ = self.commands.spawn((block, pos)),
            Deed::Break => here.for_each(|(entity, ..)| self.commands.entity(entity).try_despawn()),
            Deed::Set(block) => self.main.0.set(pos, block),
            Deed::Paste(block) => self.main.0.paste([(pos, block.into())]),
            Deed::Watch => self.main.0.watch(pos),
            Deed::Step => self.main.1.step(1),
        }
    }
}

fn play<const IS_LATE: bool>(mut player: Player, script: Res<Script>, tick: Res<GameTick>) {
    for &(when, is_late, pos, deed) in &script.deeds {
        if (when, is_late) == (tick.get(), IS_LATE) {
            player.act(pos, deed);
        }
    }
}

/// The circuit and its entities after the last tick.
#[derive(Resource, Default)]
struct Outcome(Option<(String, Vec<String>)>);

fn spawn_level(plan: &Arc<Plan>, frames_a_second: u32) -> Game {
    let mut game = Game::new(plan.rules);
    let frame = Duration::from_secs(1) / frames_a_second;
    game.insert_resource(TimeUpdateStrategy::ManualDuration(frame))
        .insert_resource(Script(plan.clone()))
        .init_resource::<Outcome>()
        .add_systems(FixedPreUpdate, play::<false>)
        .add_systems(FixedLast, play::<true>)
        .add_systems(FixedFirst, note_end)
        .add_observer(
            |_: On<PowerChanged>, mut player: Player, script: Res<Script>| {
                player.act(script.echo, Deed::Click);
            },
        );
    for (index, &(pos, block)) in plan.level.iter().enumerate() {
        game.world_mut().spawn((block, pos, Sprite(index)));
    }
    game
}

/// As in an app's first frame, which has no tick, the level is taken in before any deed is done.
fn start(plan: &Arc<Plan>, frames_a_second: u32) -> Game {
    let mut game = spawn_level(plan, frames_a_second);
    game.world_mut().run_schedule(PostUpdate);
    game
}

fn note_end(
    tick: Res<GameTick>,
    circuit: Single<&Circuit>,
    blocks: Query<(&BlockPos, &Block, &BlockState)>,
    mut outcome: ResMut<Outcome>,
) {
    if tick.get() == LAST_TICK + 1 {
        let mut blocks: Vec<_> = blocks.iter().map(|it| format!("{it:?}")).collect();
        blocks.sort_unstable();
        let cells: Vec<_> = circuit.cells().collect();
        outcome.0 = Some((format!("{} {cells:?}", circuit.now()), blocks));
    }
}

fn finish(game: &mut Game, after: u64) -> (Vec<Heard>, (String, Vec<String>)) {
    loop {
        game.run(1);
        if let Some(end) = game.world_mut().resource_mut::<Outcome>().0.take() {
            let mut log = game.take_log();
            log.retain(|it| (after + 1..=LAST_TICK).contains(&it.tick));
            return (log, end);
        }
    }
}

/// Runs a frame with one tick, and gives its events, block entities and circuit.
fn next_tick(game: &mut Game) -> (Vec<What>, Vec<String>, CircuitSnapshot) {
    game.run(1);
    let events = game.take_log().into_iter().map(|it| it.what).collect();
    (events, game.blocks(), game.circuit().snapshot())
}

fn any_plan() -> impl Strategy<Value = Plan> {
    let pos = || (0..6, 0..3).prop_map(|(x, z)| BlockPos::new(x, 0, z));
    let block = || {
        let (bell, watches) = (Block::NoteBlock { pitch: 1 }, Facing::West);
        let others = [
            piston(true),
            piston(false),
            repeater(1),
            bell,
            Block::Observer { watches },
        ];
        let common = [LEVER, Block::Sink, Block::Dust];
        select(
            [
                &others[..],
                &common,
                &common,
                &[Block::RedstoneBlock, Block::SOLID],
            ]
            .concat(),
        )
    };
    let deed = prop_oneof![
        10 => Just(Deed::Click),
        3 => block().prop_map(Deed::Place),
        1 => block().prop_map(Deed::Set),
        1 => block().prop_map(Deed::Paste),
        4 => select(vec![Deed::Break, Deed::Break, Deed::Watch, Deed::Step]),
    ];
    let deeds = vec((1..LAST_TICK, any::<bool>(), pos(), deed), 0..90);
    let level = vec((pos(), block()), 5..25);
    (select(&BOTH), level, deeds, pos()).prop_map(|(rules, level, deeds, echo)| Plan {
        rules,
        level,
        deeds,
        echo,
    })
}

proptest! {
    #![proptest_config(cases(24))]

    #[test]
    fn neither_frames_nor_a_reload_change_what_happens(
        plan in any_plan().prop_map(Arc::new),
        save_at in 1..LAST_TICK - 5,
    ) {
        let expected = finish(&mut start(&plan, 64), 0);
        prop_assert_eq!(&finish(&mut start(&plan, 13), 0), &expected);
        let mut running = start(&plan, 144);
        while running.world().resource::<GameTick>().get() < save_at {
            running.run(1);
        }
        let saved = running.capture();
        prop_assert_eq!(&finish(&mut running, 0), &expected);

        let (mut log, end) = expected;
        log.retain(|it| it.tick > saved.tick());
        let mut fresh = spawn_level(&plan, 30);
        fresh.restore(&saved);
        let (mut resumed, resumed_end) = finish(&mut fresh, saved.tick());
        // A block that has replaced the same one of the level is taken for that one.
        for (heard, expected) in resumed.iter_mut().zip(&log) {
            heard.sprite = expected.sprite.and(heard.sprite);
        }
        prop_assert_eq!((&resumed, &resumed_end), (&log, &end));

        // A block that has been despawned since the save comes back without its sprite.
        running.restore(&saved);
        let (mut again, end_again) = finish(&mut running, saved.tick());
        for heard in again.iter_mut().chain(&mut log) {
            heard.sprite = None;
        }
        prop_assert_eq!((again, end_again), (log, end));
    }

    #[test]
    fn neither_a_rewind_nor_a_rollback_changes_what_happens(
        plan in any_plan().prop_map(Arc::new),
        jumps in vec((any::<Index>(), 0..12_usize, any::<bool>()), 1..8),
    ) {
        let mut undisturbed = start(&plan, 64);
        let expected: Vec<_> = (0..LAST_TICK).map(|_| next_tick(&mut undisturbed)).collect();

        let mut game = start(&plan, 64);
        let mut snapshots = Vec::new();
        for expected in &expected {
            prop_assert_eq!(&next_tick(&mut game), expected);
            snapshots.push(game.snapshot());
        }
        let saved = game.capture();
        let mut loaded = spawn_level(&plan, 64);
        loaded.restore(&saved);
        prop_assert_eq!(loaded.snapshot().checksums(), game.snapshot().checksums());

        for (target, len, is_rollback) in jumps {
            let target = target.index(snapshots.len());
            if is_rollback {
                snapshots[target].roll_back(game.world_mut()).unwrap();
            } else {
                game.rewind(&snapshots[target]);
            }
            prop_assert!(game.heard().iter().all(|(_, what)| matches!(what, What::Power(..))));
            prop_assert_eq!(&game.blocks(), &expected[target].1);
            for next in (target + 1..expected.len()).take(len) {
                prop_assert_eq!(&next_tick(&mut game), &expected[next]);
                let again = game.snapshot();
                prop_assert_eq!(again.checksums(), snapshots[next].checksums());
                snapshots[next] = again;
            }
        }
    }
}
