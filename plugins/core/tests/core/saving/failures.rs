//! Values that cannot be saved, and saves that cannot be loaded.

use super::*;

#[test]
fn a_value_that_could_not_be_read_back_is_refused_at_once() {
    #[derive(Reflect, Clone)]
    #[reflect(opaque)]
    struct Socket;

    #[derive(Component, Reflect)]
    struct Link(Socket);

    let mut app = game();
    app.save_component::<Link>();
    spawn(&mut app, (Name::new("Modem"), Link(Socket)));
    let message = refusal(&mut app);
    assert!(message.contains("`Modem`") && message.contains("`Link`"));
}

#[test]
fn a_value_of_any_depth_is_either_refused_or_loads() {
    #[derive(Resource, Reflect, Default)]
    #[reflect(no_field_bounds)]
    struct Tree(Vec<Tree>);

    let mut app = game();
    app.save_resource::<Tree>();
    let mut loaded = Vec::new();
    for depth in 0..200 {
        app.insert_resource((0..depth).fold(Tree::default(), |tree, _| Tree(vec![tree])));
        if SavedGame::capture(app.world_mut()).is_ok() {
            capture(&mut app).restore(app.world_mut()).unwrap();
            loaded.push(depth);
        }
    }
    assert!(loaded.contains(&20) && !loaded.contains(&199), "{loaded:?}");
}

#[test]
fn a_failed_load_says_why_and_changes_nothing() {
    let mut app = game();
    let parent = spawn(&mut app, (Health(1), children![Health(22)]));
    let child = with_health(&mut app, 22);
    app.insert_resource(Purse(9));
    let text = capture(&mut app).to_text().unwrap();
    spawn(&mut app, Health(3));
    app.insert_resource(Purse(0));

    let [parent, child] = [parent, child].map(|entity| entity.to_bits().to_string());
    let cases = [
        ("::Health", "::Mana", "Mana`, which this app has not"),
        ("\"(22)\"", "\"(-1)\"", "damaged: `Health`"),
        (
            "parts: {}",
            "parts: {\"weather\": (version: 1, state: \"()\")}",
            "`weather`, whose plugin this app lacks",
        ),
        (
            &format!("entity: {child}"),
            &format!("entity: {parent}"),
            "is there twice",
        ),
        (
            &format!("children: [{child}]"),
            &format!("children: [{parent}]"),
            "is its own ancestor",
        ),
    ];
    for (from, to, cause) in cases {
        let saved = SavedGame::from_text(&text.replace(from, to)).unwrap();
        let message = saved.restore(app.world_mut()).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
        assert_eq!(healths(&mut app), [1, 3, 22]);
        assert_eq!(app.world().resource::<Purse>(), &Purse(0));
    }
}
