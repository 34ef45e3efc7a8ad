//! Slices, hidden blocks, labels, and how soon an edit is drawn.

use bevy::{
    camera::{primitives::Aabb, visibility::NoAutoAabb},
    prelude::*,
};
use bevy_tickwork_inspector::workbench::{compass, view_panel};
use bevy_tickwork_redstone::{
    Block, BlockCatalog, BlockChange, BlockPos, CameraAction, ChunkPos, Circuit, CircuitView,
    DebugAction, EditAction, EditorCamera, EditorGuides, RedstoneClock, SignText, Slice, SliceAxis,
    SliceMode, ViewAction,
};
use egui_kittest::{Harness, kittest::Queryable};

use crate::app::Bench;

const ORIGIN: BlockPos = BlockPos::new(0, 0, 0);

/// The editor's other meshes have no bounds, or those that Bevy gives them.
type OfChunk = (With<Aabb>, With<NoAutoAabb>);

fn cube(side: i32) -> impl Iterator<Item = BlockPos> {
    (0..side.pow(3)).map(move |it| BlockPos::new(it % side, it / side % side, it / side / side))
}

impl Bench {
    fn fill(&mut self, cells: impl Iterator<Item = BlockPos>) {
        let changes = cells.map(|pos| BlockChange::cell(pos, Block::SOLID));
        self.act(EditAction::Apply(changes.collect()));
    }

    /// The opaque and the translucent mesh of the chunk with that cell, where it has them.
    fn meshes_at(&mut self, pos: BlockPos) -> Vec<AssetId<Mesh>> {
        let corner = Transform::from_translation(IVec3::from(pos.chunk().origin()).as_vec3());
        let world = self.world_mut();
        let mut drawn = world.query_filtered::<(&Mesh3d, &Transform), OfChunk>();
        let here = drawn.iter(world).filter(|it| *it.1 == corner);
        here.map(|it| it.0.id()).collect()
    }

    fn faces_at(&mut self, pos: BlockPos) -> usize {
        let ids = self.meshes_at(pos).into_iter();
        let meshes = self.world().resource::<Assets<Mesh>>();
        ids.map(|id| meshes.get(id).unwrap().count_vertices() / 4)
            .sum()
    }

    /// The meshes that were written since the last call, in order.
    fn written_meshes(&mut self) -> Vec<AssetId<Mesh>> {
        let mut events = self
            .world_mut()
            .resource_mut::<Messages<AssetEvent<Mesh>>>();
        let id = |event| match event {
            AssetEvent::Added { id } | AssetEvent::Modified { id } => Some(id),
            _ => None,
        };
        events.drain().filter_map(id).collect()
    }

    fn labels(&mut self) -> Vec<String> {
        let world = self.world_mut();
        let mut texts = world.query::<&Text>();
        let mut labels: Vec<_> = texts.iter(world).map(|text| text.0.clone()).collect();
        labels.sort();
        labels
    }

    fn look_closely_at(&mut self, pos: BlockPos) {
        self.act(CameraAction::GoTo(pos));
        for _ in 0..40 {
            self.update();
        }
    }

    fn slice(&self) -> Option<String> {
        self.get::<CircuitView>().slice.map(|it| it.to_string())
    }
}

#[test]
fn a_slice_is_read_as_people_type_it() {
    let slice = |axis, mode, layer| Ok(Slice { axis, mode, layer });
    assert_eq!("3".parse(), slice(SliceAxis::Y, SliceMode::UpTo, 3));
    assert_eq!(
        " X  from -2".parse(),
        slice(SliceAxis::X, SliceMode::From, -2)
    );
    assert_eq!("only z=7".parse(), slice(SliceAxis::Z, SliceMode::Only, 7));
    assert_eq!(Slice::up_to(5).to_string().parse(), Ok(Slice::up_to(5)));
    for (text, cause) in [
        ("y", "missing"),
        ("w 3", "`w`"),
        ("x y 3", "`y` is one too many"),
    ] {
        let error = text.parse::<Slice>().unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_slice_draws_the_faces_that_it_lays_bare() {
    let mut bench = Bench::new();
    bench.fill(cube(4));
    let surface = |depth: usize| 2 * 16 + 4 * 4 * depth;
    for axis in ["x", "y", "z"] {
        for (mode, depth) in [("up to", 2), ("only", 1), ("from", 3)] {
            bench.act(ViewAction::SetSlice(
                format!("{axis} {mode} 1").parse().ok(),
            ));
            assert_eq!(bench.faces_at(ORIGIN), surface(depth), "{axis} {mode}");
        }
    }
    bench.act(ViewAction::SetSlice(None));
    assert_eq!(bench.faces_at(ORIGIN), surface(4));
}

#[test]
fn a_cut_between_chunks_lays_a_face_bare_too() {
    let mut bench = Bench::new();
    let [lower, upper] = [15, 16].map(|y| BlockPos::new(0, y, 0));
    bench.fill([lower, upper].into_iter());
    for (slice, faces) in [
        ("up to 15", [6, 0]),
        ("up to 16", [5, 5]),
        ("from 16", [0, 6]),
    ] {
        bench.act(ViewAction::SetSlice(slice.parse().ok()));
        assert_eq!(
            [lower, upper].map(|pos| bench.faces_at(pos)),
            faces,
            "{slice}"
        );
    }
}

#[test]
fn a_slice_moves_within_the_circuit() {
    let mut bench = Bench::new();
    bench.fill(cube(4));
    for (layers, slice) in [
        (-1, Some("Up to y = 2")),
        (-9, Some("Up to y = 0")),
        (3, None),
    ] {
        bench.act(ViewAction::MoveSlice(layers));
        assert_eq!(bench.slice().as_deref(), slice);
    }
    bench.act(ViewAction::SetSlice("x only 2".parse().ok()));
    bench.act(ViewAction::MoveSlice(i32::MAX));
    assert_eq!(bench.slice().unwrap(), "Only x = 3");
}

#[test]
fn what_is_placed_is_never_hidden() {
    let mut bench = Bench::new();
    bench.act(ViewAction::SetSlice(Some(Slice::up_to(-3))));
    bench.act(ViewAction::ToggleRedstoneOnly);
    bench.place(ORIGIN, "redstone_lamp");
    assert_eq!(
        (
            bench.faces_at(ORIGIN),
            bench.get::<CircuitView>().redstone_only
        ),
        (6, true)
    );
    bench.place(BlockPos::new(4, 0, 0), "stone");
    assert_eq!(bench.faces_at(ORIGIN), 12);
}

#[test]
fn a_block_appears_when_an_edit_in_another_chunk_gives_it_a_part() {
    let mut bench = Bench::new();
    let [piston, far] = [13, 16].map(|x| BlockPos::new(x, 0, 0));
    bench.fill((14..=16).map(|x| BlockPos::new(x, 0, 0)));
    bench.act(ViewAction::ToggleRedstoneOnly);
    assert_eq!(bench.faces_at(far), 0);
    bench.place(piston, "piston[facing=east]");
    assert_eq!(bench.faces_at(far), 5);
}

/// An editor that has just been given a block in each of a great many chunks, and the last of those.
fn still_loading() -> (Bench, BlockPos) {
    let spread = |pos| BlockPos::from(IVec3::from(pos) * ChunkPos::SIZE + 8);
    let mut circuit = Circuit::default();
    circuit.paste(cube(12).map(|pos| (spread(pos), Block::SOLID.into())));
    let mut bench = Bench::new();
    let editor = bench.editor;
    bench.world_mut().entity_mut(editor).insert(circuit);
    bench.update();
    (bench, spread(BlockPos::new(11, 11, 11)))
}

#[test]
fn an_edit_and_its_undoing_are_drawn_first_and_in_their_own_frame() {
    let (mut bench, last) = still_loading();
    let beside = BlockChange::cell(last + IVec3::X, Block::SOLID);
    for (clock_runs, game_runs) in [(true, true), (false, true), (true, false)] {
        let mut clock = bench.get_mut::<RedstoneClock>();
        if clock_runs {
            clock.resume();
        } else {
            clock.pause();
        }
        let mut time = bench.world_mut().resource_mut::<Time<Virtual>>();
        if game_runs {
            time.unpause();
        } else {
            time.pause();
        }
        for (action, faces) in [
            (EditAction::Apply(vec![beside.clone()]), 10),
            (EditAction::Undo, 6),
        ] {
            bench.written_meshes();
            bench.act(action);
            assert_eq!(bench.faces_at(last), faces);
            assert_eq!(bench.written_meshes()[0], bench.meshes_at(last)[0]);
        }
    }
}

#[test]
fn a_step_and_a_step_back_are_drawn_first_in_the_next_frame() {
    let (mut bench, last) = still_loading();
    bench.act(DebugAction::Pause);
    bench.place(last, "piston[facing=east]");
    bench.place(last + IVec3::NEG_X, "redstone_block");
    bench.update();
    let retracted = bench.faces_at(last);
    for (action, is_retracted) in [
        (DebugAction::Step(8), false),
        (DebugAction::StepBack(7), true),
    ] {
        // The debugger moves as a frame ends.
        bench.act(action);
        bench.written_meshes();
        bench.update();
        assert_eq!(bench.faces_at(last) == retracted, is_retracted);
        assert_eq!(bench.written_meshes()[0], bench.meshes_at(last)[0]);
    }
}

#[test]
fn a_large_edit_is_drawn_eight_full_chunks_at_a_time_or_more() {
    let mut bench = Bench::new();
    let corners: Vec<_> = (0..10).map(|it| BlockPos::new(it * 32, 0, 0)).collect();
    let chunk = |&corner| cube(ChunkPos::SIZE).map(move |pos| pos + IVec3::from(corner));
    bench.fill(corners.iter().flat_map(chunk));
    let whole = |bench: &mut Bench| {
        corners
            .iter()
            .filter(|&&it| bench.faces_at(it) == 6 * 256)
            .count()
    };
    assert!(whole(&mut bench) >= 8);
    bench.update();
    assert_eq!(whole(&mut bench), 10);
}

#[test]
fn a_new_mesh_is_visible_in_the_frame_of_its_edit() {
    let mut bench = Bench::new();
    bench.look_closely_at(ORIGIN);
    bench.place(ORIGIN, "stone");
    let world = bench.world_mut();
    let mut meshes = world.query_filtered::<&ViewVisibility, OfChunk>();
    assert!(meshes.single(world).unwrap().get());
}

#[test]
fn the_picked_block_and_what_it_feeds_are_labelled_with_their_delays() {
    let mut bench = Bench::new();
    let at = |x| BlockPos::new(x, 0, 0);
    bench.place(at(0), "repeater[facing=west,delay=3]");
    bench.place(at(1), "redstone_wire");
    bench.place(at(2), "redstone_wire");
    bench.place(at(3), "redstone_lamp");
    bench.look_closely_at(at(1));
    bench.act(EditAction::Pick(at(0)));
    assert_eq!(bench.labels(), ["0 gt, off 4 gt", "6 gt"]);
    bench.act(EditAction::Break(at(2)));
    assert_eq!(bench.labels(), ["6 gt"]);
}

#[test]
fn a_sign_shows_its_text_while_it_is_in_sight() {
    let mut bench = Bench::new();
    let mut catalog = bench.get_mut::<BlockCatalog>();
    let sign = catalog.parse("oak_sign").unwrap();
    let sign = catalog.write_sign(sign, &SignText::new(["Größe", "", "#1"]));
    let middle = BlockPos::new(1, 1, 1);
    bench.act(EditAction::Apply(vec![BlockChange::cell(middle, sign)]));
    bench.look_closely_at(middle);
    assert_eq!(bench.labels(), ["Größe\n#1"]);
    bench.fill(cube(3).filter(|&pos| pos != middle));
    assert_eq!(bench.labels(), [""; 0]);
    bench.act(ViewAction::ToggleRedstoneOnly);
    assert_eq!(bench.labels(), ["Größe\n#1"]);
    bench.act(ViewAction::ToggleSigns);
    assert_eq!(bench.labels(), [""; 0]);
}

fn click(harness: &mut Harness<Bench>, label: &str) {
    harness.get_by_label(label).click();
    harness.run();
}

#[test]
fn the_panel_sets_the_slice_and_what_is_shown() {
    let mut bench = Bench::new();
    bench.fill(cube(5));
    let mut harness = bench.showing(view_panel);
    for (label, slice) in [
        ("Previous layer", Some("Up to y = 3")),
        ("X", Some("Up to x = 2")),
        ("Only", Some("Only x = 2")),
        ("Next layer", Some("Only x = 3")),
        ("Off", None),
    ] {
        click(&mut harness, label);
        assert_eq!(harness.state().slice().as_deref(), slice, "after {label}");
    }
    for label in [
        "Only redstone",
        "Feeds under the pointer",
        "Text of signs",
        "Ground grid",
    ] {
        click(&mut harness, label);
    }
    let (view, guides) = (
        harness.state().get::<CircuitView>(),
        harness.state().get::<EditorGuides>(),
    );
    assert!(view.redstone_only && !guides.feeds && !guides.signs && !guides.grid);
}

#[test]
fn the_compass_tells_the_way_ahead() {
    let mut harness = Bench::new().showing(compass);
    for (ahead, words) in [
        (Vec3::X, "east, +x"),
        (Vec3::new(0.2, -3.0, 1.0), "south, +z"),
    ] {
        let world = harness.state_mut().world_mut();
        let mut cameras = world.query_filtered::<&mut GlobalTransform, With<EditorCamera>>();
        *cameras.single_mut(world).unwrap() =
            Transform::default().looking_to(ahead, Vec3::Y).into();
        harness.run();
        assert!(harness.query_by_label(&format!("Facing {words}")).is_some());
    }
}
