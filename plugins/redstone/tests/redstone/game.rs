//! A headless app at the default 64 Hz, which writes down the events that it hears.

use std::time::Duration;

use bevy::{ecs::entity_disabling::Disabled, prelude::*, time::TimeUpdateStrategy};
use bevy_tickwork_core::prelude::*;
use bevy_tickwork_redstone::{
    BlockBroken, BlockCatalog, BlockFell, BlockLanded, ContainerBroken, ItemDispensed, ItemStack,
    ItemUsed, NotePlayed, PistonMoved, Rules, prelude::*,
};

use crate::board::at;

pub const TIMESTEP: Duration = Duration::from_micros(15_625);

/// Stands for all that a game puts on a block and no save holds. It tells the level's blocks apart.
#[derive(Component, Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Sprite(pub usize);

#[derive(Debug, Clone, PartialEq)]
pub struct Heard {
    pub tick: u64,
    pub sprite: Option<Sprite>,
    pub what: What,
}

#[derive(Debug, Clone, PartialEq)]
pub enum What {
    Power(BlockPos, u8, u8),
    Note(BlockPos),
    Piston(BlockPos, bool),
    Broken(BlockPos),
    Fell(BlockPos),
    Landed(BlockPos),
    Dispensed(ItemStack),
    Used(ItemStack),
    Dropped(Vec<ItemStack>),
}

#[derive(Resource, Default)]
pub struct Log(pub Vec<Heard>);

#[derive(Deref, DerefMut)]
pub struct Game(pub App);

impl Game {
    /// Each update is one tick.
    pub fn new(rules: Rules) -> Self {
        Self::with(RedstonePlugin::default().with_rules(rules))
    }

    pub fn with(plugin: RedstonePlugin) -> Self {
        let mut game = Self(App::new());
        game.add_plugins((MinimalPlugins, AssetPlugin::default(), plugin))
            .insert_resource(TimeUpdateStrategy::ManualDuration(TIMESTEP))
            .init_resource::<Log>();
        game.listen(|it: &PowerChanged| What::Power(it.pos, it.old.power, it.new.power));
        game.listen(|it: &NotePlayed| What::Note(it.pos));
        game.listen(|it: &PistonMoved| What::Piston(it.pos, it.extending));
        game.listen(|it: &BlockBroken| What::Broken(it.pos));
        game.listen(|it: &BlockFell| What::Fell(it.pos));
        game.listen(|it: &BlockLanded| What::Landed(it.pos));
        game.listen(|it: &ItemDispensed| What::Dispensed(it.stack.clone()));
        game.listen(|it: &ItemUsed| What::Used(it.stack.clone()));
        game.listen(|it: &ContainerBroken| What::Dropped(it.drops.clone()));
        game.update();
        game
    }

    fn listen<E: EntityEvent>(&mut self, describe: fn(&E) -> What) {
        self.add_observer(
            move |event: On<E>,
                  sprites: Query<&Sprite, Allow<Disabled>>,
                  tick: Res<GameTick>,
                  mut log: ResMut<Log>| {
                log.0.push(Heard {
                    tick: tick.get(),
                    sprite: sprites.get(event.event_target()).ok().copied(),
                    what: describe(&event),
                });
            },
        );
    }

    pub fn run(&mut self, frames: u32) {
        for _ in 0..frames {
            self.update();
        }
    }

    pub fn spawn_row<const N: usize>(&mut self, blocks: [Block; N]) -> [Entity; N] {
        let world = self.world_mut();
        std::array::from_fn(|x| world.spawn((blocks[x], at(x as i32), Sprite(x))).id())
    }

    /// Places a block by its name, and spawns an entity that stands for it.
    pub fn spawn_named(&mut self, sprite: usize, pos: BlockPos, name: &str) -> Entity {
        let cell = BlockCatalog::default().parse(name).unwrap();
        self.circuit().set(pos, cell);
        self.world_mut()
            .spawn((cell.block, pos, Sprite(sprite)))
            .id()
    }

    pub fn click(&mut self, entity: Entity) {
        self.world_mut().trigger(UseBlock { entity });
    }

    pub fn main(&mut self) -> Entity {
        let world = self.world_mut();
        let mut main = world.query_filtered::<Entity, (With<MainDimension>, Allow<Disabled>)>();
        main.single(world).unwrap()
    }

    pub fn circuit(&mut self) -> Mut<'_, Circuit> {
        let main = self.main();
        self.world_mut().get_mut(main).unwrap()
    }

    pub fn power(&self, entity: Entity) -> u8 {
        self.world().get::<BlockState>(entity).unwrap().power
    }

    /// Every block entity, in an order that does not depend on their numbers.
    pub fn blocks(&mut self) -> Vec<String> {
        let world = self.world_mut();
        let mut query = world.query::<(&BlockPos, &Block, &BlockState)>();
        let mut blocks: Vec<_> = query.iter(world).map(|it| format!("{it:?}")).collect();
        blocks.sort_unstable();
        blocks
    }

    pub fn take_log(&mut self) -> Vec<Heard> {
        std::mem::take(&mut self.world_mut().resource_mut::<Log>().0)
    }

    /// What was heard since the last call, and by which sprite.
    pub fn heard(&mut self) -> Vec<(Option<usize>, What)> {
        let log = self.take_log().into_iter();
        log.map(|it| (it.sprite.map(|it| it.0), it.what)).collect()
    }

    /// By way of its file's text.
    pub fn capture(&mut self) -> SavedGame {
        let text = SavedGame::capture(self.world_mut()).unwrap().to_text();
        SavedGame::from_text(&text.unwrap()).unwrap()
    }

    pub fn snapshot(&mut self) -> Snapshot {
        Snapshot::capture(self.world_mut()).unwrap()
    }

    /// Restores it, and checks that a new snapshot then finds the same game.
    #[track_caller]
    pub fn rewind(&mut self, snapshot: &Snapshot) {
        snapshot.restore(self.world_mut()).unwrap();
        assert_eq!(self.snapshot().checksums(), snapshot.checksums());
    }

    pub fn restore(&mut self, saved: &SavedGame) {
        saved.restore(self.world_mut()).unwrap();
    }
}
