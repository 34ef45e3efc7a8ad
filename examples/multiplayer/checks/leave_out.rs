//! `--leave-out`: breaks the rollback of one plugin on purpose, to show that the checks notice.
//!
//! The plugin's state is noted before each rollback, and put back after it.

use bevy::{ecs::component::Mutable, prelude::*};
use bevy_ggrs::{LoadWorld, LoadWorldSystems};
use bevy_tickwork::prelude::*;
use clap::ValueEnum;

#[derive(Resource, ValueEnum, Clone, Copy)]
pub enum LeftOut {
    Timers,
    Script,
    Snake,
    Redstone,
}

impl Plugin for LeftOut {
    fn build(&self, app: &mut App) {
        app.insert_resource(*self).add_systems(
            LoadWorld,
            (
                note.before(LoadWorldSystems::Entity),
                put_back.after(LoadWorldSystems::Mapping),
            ),
        );
    }
}

#[derive(Resource)]
struct PutBack(Box<dyn FnOnce(&mut World) -> Result + Send + Sync>);

impl PutBack {
    /// The one `C` that the game has.
    fn of<C: Component<Mutability = Mutable> + Clone>(world: &mut World) -> Result<Self> {
        let noted = world.query::<&C>().single(world)?.clone();
        Ok(Self(Box::new(|world| {
            *world.query::<&mut C>().single_mut(world)? = noted;
            Ok(())
        })))
    }
}

fn note(world: &mut World) -> Result {
    let put_back = match world.resource::<LeftOut>() {
        LeftOut::Timers => {
            let timers = SavedTimers::capture(world)?;
            PutBack(Box::new(move |world| Ok(timers.restore(world)?)))
        }
        LeftOut::Script => PutBack::of::<ScriptRunner>(world)?,
        LeftOut::Snake => PutBack::of::<SnakeSession>(world)?,
        LeftOut::Redstone => PutBack::of::<Circuit>(world)?,
    };
    world.insert_resource(put_back);
    Ok(())
}

fn put_back(world: &mut World) -> Result {
    let put_back = world.remove_resource::<PutBack>();
    put_back.map_or(Ok(()), |PutBack(put_back)| put_back(world))
}
