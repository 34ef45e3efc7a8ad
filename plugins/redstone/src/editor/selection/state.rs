//! What is selected and copied, and how that keeps up with the pointer and the circuit.

use bevy::{
    prelude::*,
    tasks::{Task, futures::check_ready},
};
use bevy_tickwork_core::{Wake, WakeRequests, WakeSystems};

use crate::{
    BlockBox, BlockHit, BlockMove, BlockPos, Circuit, CircuitView, Clipboard, Facing, Notice,
    PasteAir, RedstoneEditor, Selection,
    editor::{
        EditorSystems,
        editing::{BlocksMoved, Deed, Edited},
        file_events::Started,
    },
};

/// Up to this many selected blocks are counted in every frame, and more only after an edit.
const LIVE_COUNT: usize = 2048;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(follow_blocks)
        .add_observer(forget_count)
        .add_observer(start_over)
        .add_systems(
            Update,
            (take_file, follow_pointer, count)
                .chain()
                .after(EditorSystems::Input)
                .before(EditorSystems::Show),
        )
        .add_systems(Last, stay_awake.in_set(WakeSystems::Request));
}

/// The [`RedstoneEditor`]'s selection and clipboard. [`SelectionAction`](crate::SelectionAction)s
/// work it. The clipboard stays when another build is opened.
#[derive(Component, Debug, Default)]
pub struct EditorSelection {
    pub(super) selection: Selection,
    pub(super) preview: Option<Preview>,
    /// A file on its way to the clipboard.
    pub(super) reading: Option<Task<Result<Clipboard, String>>>,
    counted: Option<(BlockBox, usize)>,
}

/// Where the clipboard would be pasted.
#[derive(Debug, Default, Clone, Copy, PartialEq)]
pub(super) struct Preview {
    pub air: PasteAir,
    /// What was last pointed at. It stays while the pointer is on a panel.
    pub anchor: Option<BlockHit>,
    pub nudge: IVec3,
}

impl EditorSelection {
    /// In which the first corner and the second are drawn.
    pub const CORNER_COLORS: [Color; 2] = [
        Color::srgb_u8(0xf5, 0x4f, 0xb0),
        Color::srgb_u8(0x4a, 0x8c, 0xff),
    ];

    /// The selected box, which is one cell while only one corner is set.
    pub fn region(&self) -> Option<BlockBox> {
        self.selection.region()
    }

    /// The corner that the wand's left button sets.
    pub fn first(&self) -> Option<BlockPos> {
        self.selection.first
    }

    /// The corner that its right button sets.
    pub fn second(&self) -> Option<BlockPos> {
        self.selection.second
    }

    /// How many blocks were in the box when they were last counted, which is after each edit.
    pub fn block_count(&self) -> usize {
        self.counted.map_or(0, |(_, count)| count)
    }

    /// What was last copied.
    pub fn clipboard(&self) -> Option<&Clipboard> {
        self.selection.clipboard.as_ref()
    }

    /// Whether a preview of the clipboard follows the pointer.
    pub fn is_pasting(&self) -> bool {
        self.preview.is_some()
    }

    /// Whether a file is being read, to be pasted.
    pub fn is_reading(&self) -> bool {
        self.reading.is_some()
    }

    /// What the empty cells of the preview will do, if there is one.
    pub fn paste_air(&self) -> Option<PasteAir> {
        Some(self.preview?.air)
    }

    /// The box that the preview is in, unless there is none or it is beyond the edge of the world.
    pub fn paste_target(&self) -> Option<BlockBox> {
        let (preview, clipboard) = self.preview.zip(self.clipboard())?;
        let (source, size) = (clipboard.source(), clipboard.size().as_ivec3());
        let low = preview
            .anchor
            .map_or(source.low(), |hit| low_corner(hit, size));
        let way = BlockMove::new(source, clipboard.orientation(), low + preview.nudge);
        way.ok().map(BlockMove::target)
    }

    pub(super) fn start_preview(&mut self, air: PasteAir) -> Notice {
        self.preview = Some(Preview { air, ..default() });
        Notice::Done("Point at where it goes, and click to paste it.".to_owned())
    }
}

/// Of a box of that `size` which stands against the side that was hit, with its middle there.
/// Against a wall, it has its bottom there.
fn low_corner(hit: BlockHit, size: IVec3) -> BlockPos {
    let last = size.wrapping_sub(IVec3::ONE);
    let middle = (last / 2).with_y(0);
    let inside = match hit.side {
        Facing::Up => middle,
        Facing::Down => middle.with_y(last.y),
        Facing::East => middle.with_x(0),
        Facing::West => middle.with_x(last.x),
        Facing::South => middle.with_z(0),
        Facing::North => middle.with_z(last.z),
    };
    (hit.pos.step(hit.side) - inside.into()).into()
}

fn follow_pointer(mut editors: Query<(&mut EditorSelection, &CircuitView)>) {
    for (mut state, view) in &mut editors {
        if let Some(preview) = state.preview
            && let anchor @ Some(_) = view.hovered()
            && anchor != preview.anchor
        {
            state.preview = Some(Preview { anchor, ..preview });
        }
    }
}

fn take_file(mut editors: Query<(&mut EditorSelection, &mut RedstoneEditor)>) {
    for (mut state, mut editor) in &mut editors {
        let reading = &mut state.bypass_change_detection().reading;
        let Some(read) = reading.as_mut().and_then(check_ready) else {
            continue;
        };
        state.reading = None;
        editor.report(match read {
            Ok(clipboard) => {
                state.selection.clipboard = Some(clipboard);
                state.start_preview(PasteAir::default())
            }
            Err(cause) => Notice::Problem(cause),
        });
    }
}

fn count(mut editors: Query<(&mut EditorSelection, Ref<Circuit>)>) {
    for (state, circuit) in &mut editors {
        let is_known = state.counted.map(|(region, _)| region) == state.region();
        if !is_known || circuit.is_changed() && state.block_count() <= LIVE_COUNT {
            let counted = state
                .region()
                .map(|it| (it, state.selection.block_count(&circuit)));
            state
                .map_unchanged(|it| &mut it.counted)
                .set_if_neq(counted);
        }
    }
}

fn forget_count(edited: On<Edited>, mut editors: Query<&mut EditorSelection>) {
    if let Ok(mut state) = editors.get_mut(edited.entity)
        && let Deed::Changed(changes) = &edited.deed
        && let Some(region) = state.region()
        && changes.iter().any(|it| region.contains(it.pos))
    {
        state.counted = None;
    }
}

/// A box that went with its blocks comes back with them.
fn follow_blocks(moved: On<BlocksMoved>, mut editors: Query<&mut EditorSelection>) {
    if let Ok(mut state) = editors.get_mut(moved.entity)
        && moved.is_from_history
        && state.region() == Some(moved.way.source())
    {
        state.selection.select(moved.way.target());
    }
}

fn start_over(started: On<Started>, mut editors: Query<&mut EditorSelection>) {
    if let Ok(mut state) = editors.get_mut(started.entity) {
        (state.selection.first, state.selection.second) = (None, None);
        (state.preview, state.counted) = (None, None);
    }
}

fn stay_awake(editors: Query<&EditorSelection>, requests: Res<WakeRequests>) {
    let is_busy = |it: &EditorSelection| {
        it.is_reading() || it.counted.map(|(region, _)| region) != it.region()
    };
    if editors.iter().any(is_busy) {
        requests.request("updating the redstone selection", Wake::NextFrame);
    }
}
