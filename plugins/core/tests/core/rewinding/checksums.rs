//! What a game's checksum depends on.

use super::*;

fn populate(app: &mut App, order: [u32; 3]) {
    let place = Transform::from_xyz(0.0, 0.1, 2.0);
    let [a, b, c] = order.map(|health| spawn(app, (Health(health), place)));
    let all = [(a, order[0]), (b, order[1]), (c, order[2])].into();
    let worst = Some(with_health(app, 1));
    spawn(app, (SaveId::new("hero"), Grudges { worst, all }));
    app.insert_resource(Purse(7)).update();
}

#[test]
fn it_depends_on_neither_entity_numbers_nor_the_order_of_spawning() {
    let (mut one, mut other) = (game(), game());
    populate(&mut one, [1, 2, 3]);
    spawn(&mut other, Sprite);
    let _earlier = capture(&mut other);
    populate(&mut other, [3, 1, 2]);
    assert_eq!(capture(&mut one).checksum(), capture(&mut other).checksum());
}

#[test]
fn it_does_not_show_the_transform_that_a_view_requires() {
    let (mut server, mut window) = (game(), game());
    spawn(&mut server, SaveId::new("hero"));
    spawn(&mut window, (SaveId::new("hero"), Transform::default()));
    assert_eq!(
        capture(&mut server).checksum(),
        capture(&mut window).checksum()
    );
}

#[test]
fn it_is_the_same_on_every_platform() {
    let mut app = game();
    populate(&mut app, [1, 2, 3]);
    assert_eq!(capture(&mut app).checksum().to_string(), "c282480583d7dbf6");
}

#[test]
fn each_change_shows_under_the_name_of_its_state() {
    let changes: [(&str, fn(EntityWorldMut)); 4] = [
        (Health::type_path(), |mut it| _ = it.insert(Health(4))),
        (Purse::type_path(), |it| {
            it.into_world_mut().insert_resource(Purse(8));
        }),
        ("Transform", |mut it| {
            it.insert(Transform::from_xyz(-0.0, 0.1, 2.0));
        }),
        ("SaveId", |mut it| _ = it.insert(SaveId::new("rat"))),
    ];
    for (name, change) in changes {
        let mut app = game();
        populate(&mut app, [1, 2, 3]);
        let before = capture(&mut app);
        let rat = with_health(&mut app, 2);
        change(app.world_mut().entity_mut(rat));
        let after = capture(&mut app);

        assert_ne!(after.checksum(), before.checksum(), "{name}");
        let (before, mut differing) = (before.checksums(), after.checksums());
        differing.retain(|name, checksum| before.get(name) != Some(checksum));
        assert!(differing.keys().eq([&name]), "{name}: {differing:?}");
    }
}

#[test]
fn it_shows_when_two_entities_have_swapped_a_value() {
    let [one, other] = [[1, 2], [2, 1]].map(|[first, second]| {
        let mut app = game();
        spawn(&mut app, (SaveId::new("first"), Health(first)));
        spawn(&mut app, (SaveId::new("second"), Health(second)));
        capture(&mut app).checksum()
    });
    assert_ne!(one, other);
}
