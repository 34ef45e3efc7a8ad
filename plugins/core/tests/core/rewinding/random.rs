//! Random changes to a world, between which random snapshots are restored.

use bevy::ecs::entity_disabling::Disabled;
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus, seq::IndexedRandom};

use super::*;

/// Tells an entity from all others, also when it has been spawned anew.
#[derive(Component, Reflect)]
struct Serial(u32);

#[derive(Component, Reflect)]
#[relationship(relationship_target = Followers)]
struct Follows(Entity);

#[derive(Component)]
#[relationship_target(relationship = Follows)]
struct Followers(Vec<Entity>);

/// In the order of their serials.
fn entities(world: &mut World) -> Vec<Entity> {
    let mut query = world.query_filtered::<(&Serial, Entity), Allow<Disabled>>();
    let mut all: Vec<_> = query.iter(world).map(|(it, id)| (it.0, id)).collect();
    all.sort_unstable();
    all.into_iter().map(|(_, entity)| entity).collect()
}

/// The world as text, read with no help from a snapshot.
fn describe(world: &mut World) -> Vec<String> {
    let entities = entities(world);
    let serial = |entity| world.get::<Serial>(entity).map(|it| it.0);
    let serials = |all: &[Entity]| all.iter().map(|&it| serial(it)).collect::<Vec<_>>();
    let describe = |entity: EntityRef| {
        let values = (
            entity.get::<Health>(),
            entity.get::<Name>(),
            entity.get::<Transform>().map(|it| it.translation),
            entity.contains::<Disabled>(),
        );
        let ties = (
            entity.get::<Grudges>().map(|it| it.worst.and_then(serial)),
            entity.get::<Children>().map(|it| serials(it)),
            entity.get::<Followers>().map(|it| serials(&it.0)),
        );
        format!("{:?} {values:?} {ties:?}", serial(entity.id()))
    };
    let lines = entities.into_iter().map(|it| describe(world.entity(it)));
    let purse = format!("{:?}", world.get_resource::<Purse>());
    lines.chain([purse]).collect()
}

fn is_ancestor(world: &World, ancestor: Entity, entity: Entity) -> bool {
    let parent = |&entity: &Entity| world.get::<ChildOf>(entity).map(ChildOf::parent);
    std::iter::successors(Some(entity), parent).any(|it| it == ancestor)
}

fn change(world: &mut World, random: &mut Xoshiro256PlusPlus, step: u32) {
    let all = entities(world);
    let (Some(&one), Some(&other)) = (all.choose(random), all.choose(random)) else {
        world.spawn(Serial(step));
        return;
    };
    let may_adopt = !is_ancestor(world, one, other);
    let mut entity = world.entity_mut(one);
    match random.random_range(0..18) {
        0 | 1 => _ = world.spawn((Serial(step), Health(step))),
        2 => _ = world.spawn((Serial(step), SaveId::new(step.to_string()))),
        3 => {
            let id = entity.get::<SaveId>().cloned();
            entity.despawn();
            world.spawn_batch(id.map(|id| (Serial(step), id)));
        }
        4 => _ = entity.insert(Health(step)),
        5 => _ = entity.get_mut::<Health>().map(|mut it| it.0 += 1),
        6 => _ = entity.remove::<(Health, Name, Disabled)>(),
        7 => _ = entity.insert((Name::new(step.to_string()), Disabled)),
        8 => _ = entity.insert(Transform::from_xyz(step as f32, 0.0, 0.0)),
        9 | 10 if may_adopt => _ = entity.insert(ChildOf(other)),
        11 => _ = entity.remove_with_requires::<(ChildOf, Follows, Transform)>(),
        12 | 13 if one != other => _ = entity.insert(Follows(other)),
        14 | 15 => {
            let (worst, all) = (Some(other), default());
            entity.insert(Grudges { worst, all });
        }
        16 => _ = world.remove_resource::<Purse>(),
        _ => world.insert_resource(Purse(step)),
    }
}

#[test]
fn any_snapshot_can_follow_any_other() {
    for seed in 0..60 {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut app = game();
        app.save_component::<Serial>()
            .save_relationship::<Follows>();
        let mut kept = Vec::new();
        for step in 0..250 {
            match random.random_range(0..10) {
                0 | 1 => kept.push((capture(&mut app), describe(app.world_mut()))),
                2 if !kept.is_empty() => {
                    let (snapshot, expected) = kept.choose(&mut random).unwrap();
                    snapshot.restore(app.world_mut()).unwrap();
                    let found = describe(app.world_mut());
                    assert_eq!(&found, expected, "seed {seed}, step {step}");
                    if random.random() {
                        assert_eq!(capture(&mut app).checksum(), snapshot.checksum());
                    }
                }
                _ => change(app.world_mut(), &mut random, step),
            }
        }
    }
}
