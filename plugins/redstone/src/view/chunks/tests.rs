use bevy::platform::collections::HashSet;
use bevy_tickwork_core::{SavedGame, Snapshot};

use super::*;
use crate::{Block, BlockPos, Facing, ItemStack, RedstonePlugin};

/// Each in the middle of a chunk of its own.
const NEAR: BlockPos = BlockPos::new(8, 8, 8);
const FAR: BlockPos = BlockPos::new(40, 24, 8);

struct Scene {
    app: App,
    view: Entity,
}

impl Scene {
    fn new() -> Self {
        let mut app = App::new();
        app.add_plugins((
            MinimalPlugins,
            AssetPlugin::default(),
            RedstonePlugin::default(),
        ))
        .init_asset::<Mesh>()
        .init_asset::<Image>()
        .init_asset::<StandardMaterial>()
        .add_plugins(plugin);
        let mut circuit = Circuit::default();
        circuit.paste([NEAR, FAR].map(|pos| (pos, Block::SOLID.into())));
        let view = app
            .world_mut()
            .spawn((circuit, CircuitView::default()))
            .id();
        let mut scene = Self { app, view };
        assert_eq!(scene.settle(), 2);
        scene
    }

    fn view(&mut self) -> EntityWorldMut<'_> {
        self.app.world_mut().entity_mut(self.view)
    }

    fn circuit(&mut self) -> Mut<'_, Circuit> {
        self.app.world_mut().get_mut(self.view).unwrap()
    }

    /// Runs until no frame is asked for, and returns how many meshes were written meanwhile.
    fn settle(&mut self) -> usize {
        let mut written = HashSet::new();
        for _ in 0..100 {
            self.app.update();
            let world = self.app.world_mut();
            for event in world.resource_mut::<Messages<AssetEvent<Mesh>>>().drain() {
                if let AssetEvent::Added { id } | AssetEvent::Modified { id } = event {
                    written.insert(id);
                }
            }
            let requests = world.resource::<WakeRequests>().to_vec();
            if requests
                .iter()
                .all(|request| request.reason != "drawing redstone")
            {
                return written.len();
            }
        }
        panic!("the view should come to rest");
    }

    fn quads(&mut self) -> usize {
        let world = self.app.world_mut();
        let mut shown = world.query::<&Mesh3d>();
        let meshes = world.resource::<Assets<Mesh>>();
        let vertices = |mesh: &Mesh3d| meshes.get(mesh).unwrap().count_vertices();
        shown.iter(world).map(vertices).sum::<usize>() / 4
    }
}

#[test]
fn an_edit_rebuilds_its_own_chunk_without_the_faces_that_it_hides() {
    let mut scene = Scene::new();
    assert_eq!((scene.settle(), scene.quads()), (0, 12));
    scene
        .view()
        .get_mut::<Circuit>()
        .unwrap()
        .set(NEAR + IVec3::X, Block::Lamp);
    assert_eq!((scene.settle(), scene.quads()), (1, 16));
}

#[test]
fn a_hopper_shows_an_item_while_it_has_one() {
    let mut scene = Scene::new();
    let (pos, output) = (NEAR + IVec3::X * 2, Facing::Down);
    scene.circuit().set(pos, Block::Hopper { output });
    scene.settle();
    let empty = scene.quads();
    for (stack, more) in [(Some(ItemStack::new("egg", 1)), 5), (None, 0)] {
        scene.circuit().set_slot(pos, 3, stack);
        assert_eq!((scene.settle(), scene.quads()), (1, empty + more));
    }
}

#[test]
fn fences_join_and_water_has_no_face_within() {
    for (name, quads) in [("oak_fence", 2 * 3 * 6), ("water", 10)] {
        let mut scene = Scene::new();
        let cell = scene.view().get_mut::<BlockCatalog>().unwrap().parse(name);
        for x in [2, 3] {
            scene
                .circuit()
                .set(NEAR + IVec3::X * x, cell.clone().unwrap());
        }
        scene.settle();
        assert_eq!(scene.quads(), 12 + quads, "{name}");
    }
}

#[test]
fn sand_is_drawn_in_the_air() {
    let mut scene = Scene::new();
    scene.view().get_mut::<RedstoneClock>().unwrap().pause();
    let sand = BlockCatalog::default().parse("sand").unwrap();
    scene.circuit().set(NEAR + IVec3::Y * 6, Block::SOLID);
    scene.circuit().set(NEAR + IVec3::Y * 7, sand);
    scene.circuit().run(4);
    scene.circuit().remove(NEAR + IVec3::Y * 6);
    scene.circuit().run(8);
    scene.settle();
    assert_eq!((scene.circuit().len(), scene.quads()), (2, 18));
}

#[test]
fn a_circuit_that_is_replaced_leaves_nothing_behind() {
    let mut other = Circuit::default();
    other.paste([(NEAR + IVec3::splat(64), Block::SOLID.into())]);

    let mut inserted = Scene::new();
    inserted.view().insert(other.clone());
    let mut assigned = Scene::new();
    *assigned.view().get_mut::<Circuit>().unwrap() = other;
    for mut scene in [inserted, assigned] {
        scene.settle();
        assert_eq!(scene.quads(), 6);
        assert_eq!(scene.view().get::<CircuitView>().unwrap().progress(), 1.0);
    }
}

#[test]
fn a_view_is_saved_without_its_meshes_and_draws_the_loaded_circuit() {
    let mut scene = Scene::new();
    let saved = SavedGame::capture(scene.app.world_mut()).unwrap();
    scene.view().get_mut::<Circuit>().unwrap().remove(FAR);
    scene.settle();
    saved.restore(scene.app.world_mut()).unwrap();
    assert_eq!(scene.settle(), 2);
    assert_eq!(scene.view().get::<Children>().unwrap().len(), 2);
}

#[test]
fn a_rewind_redraws_what_it_changes_and_leaves_the_view_as_it_is_set() {
    let mut scene = Scene::new();
    let before = Snapshot::capture(scene.app.world_mut()).unwrap();
    scene.view().get_mut::<CircuitView>().unwrap().selected = Some(NEAR);
    let selected = Snapshot::capture(scene.app.world_mut()).unwrap();
    assert_eq!(selected.checksum(), before.checksum());

    let world = scene.app.world_mut();
    world.resource_mut::<Time<Virtual>>().pause();
    scene.view().get_mut::<Circuit>().unwrap().remove(FAR);
    scene.settle();
    before.restore(scene.app.world_mut()).unwrap();
    assert_eq!((scene.settle(), scene.quads()), (1, 12));
    let view = scene.view();
    assert_eq!(view.get::<CircuitView>().unwrap().selected, Some(NEAR));
}
