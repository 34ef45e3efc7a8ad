//! A game of a user's own types.

use bevy::platform::collections::HashMap;

use super::*;

#[derive(Component, Reflect, Debug, Clone, Copy, PartialEq)]
pub struct Health(pub u32);

/// Its fields are not marked `#[entities]`.
#[derive(Component, Reflect, Debug, Clone, PartialEq)]
pub struct Grudges {
    pub worst: Option<Entity>,
    pub all: HashMap<Entity, u32>,
}

#[derive(Resource, Reflect, Debug, Clone, PartialEq)]
pub struct Purse(pub u32);

/// Nothing saves it.
#[derive(Component, Default)]
pub struct Sprite;

pub fn game() -> App {
    let mut app = app();
    app.save_component::<Health>()
        .save_component::<Grudges>()
        .save_resource::<Purse>();
    app
}

pub fn spawn(app: &mut App, bundle: impl Bundle) -> Entity {
    app.world_mut().spawn(bundle).id()
}

pub fn healths(app: &mut App) -> Vec<u32> {
    let mut query = app.world_mut().query::<&Health>();
    let mut healths: Vec<_> = query.iter(app.world()).map(|health| health.0).collect();
    healths.sort_unstable();
    healths
}

pub fn with_health(app: &mut App, health: u32) -> Entity {
    let mut query = app.world_mut().query::<(Entity, &Health)>();
    let mut all = query.iter(app.world());
    all.find(|(_, own)| own.0 == health).unwrap().0
}
