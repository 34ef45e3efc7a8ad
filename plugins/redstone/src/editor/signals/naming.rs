//! What the editor would name next, and what it can suggest for that.

use std::path::{Path, PathBuf};

use bevy::{ecs::query::QueryData, prelude::*};

use crate::{
    BlockBox, BlockCatalog, BlockPos, Circuit, CircuitView, Scenario, Signal, SignalParts, Signals,
    editor::{
        EditorSystems, editing::Edited, file_events::Started, files::EditorFile,
        selection::EditorSelection,
    },
};

/// A larger box is searched only when it is named, and not as its corner is dragged.
const MAX_PREVIEWED: u64 = 1 << 15;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(start_afresh)
        .add_observer(forget_preview)
        .add_systems(Update, preview.in_set(EditorSystems::Show));
}

type Corners = (BlockPos, BlockPos);

/// What [`SignalAction::Name`](crate::SignalAction::Name) would name, and where else names could
/// come from. It is part of a [`RedstoneEditor`](crate::RedstoneEditor).
#[derive(Component, Debug, Default)]
pub struct SignalNaming {
    selected: Option<Corners>,
    picked: Option<BlockPos>,
    was_picked_last: bool,
    /// The box that `parts` and `suggestion` are up to date for.
    previewed: Option<Corners>,
    parts: Option<SignalParts>,
    suggestion: Option<String>,
    scenario: Option<PathBuf>,
    former: Vec<Signal>,
    pub(super) hides_tags: bool,
}

impl SignalNaming {
    /// The corners of what would be named, the one with the lowest bit first. That is the selection or
    /// the picked block, whichever was chosen last.
    pub fn corners(&self) -> Option<(BlockPos, BlockPos)> {
        let picked = self.picked.map(|pos| (pos, pos));
        let last = picked.filter(|_| self.was_picked_last);
        last.or(self.selected).or(picked)
    }

    /// The components that would be taken, unless there are none or the box is too large to tell at
    /// once.
    pub fn parts(&self) -> Option<&SignalParts> {
        self.parts.as_ref()
    }

    /// The name that signs give to those.
    pub fn suggestion(&self) -> Option<&str> {
        self.suggestion.as_deref()
    }

    /// A scenario that [goes with](Scenario::find_for) the build's file.
    pub fn scenario(&self) -> Option<&Path> {
        self.scenario.as_deref()
    }

    /// Whether the names are shown in the scene. They are by default.
    pub fn shows_tags(&self) -> bool {
        !self.hides_tags
    }

    /// The signals that were removed or given other cells since the build was opened, the latest
    /// last. [`SignalAction::Add`](crate::SignalAction::Add) puts one back.
    pub fn former(&self) -> &[Signal] {
        &self.former
    }

    pub(super) fn note_losses(&mut self, before: &Signals, after: &Signals) {
        let is_lost = |old: &Signal| {
            after
                .get(old.name())
                .is_none_or(|it| it.cells() != old.cells())
        };
        self.former.retain(is_lost);
        self.former
            .extend(before.values().filter(|it| is_lost(it)).cloned());
    }
}

#[derive(QueryData)]
#[query_data(mutable)]
pub(super) struct Namer {
    pub naming: &'static mut SignalNaming,
    selection: &'static EditorSelection,
    view: &'static CircuitView,
}

impl NamerItem<'_, '_> {
    /// Notices which of the two the user has chosen last. A click on a building block is no choice.
    pub fn follow(&mut self, circuit: &Circuit) {
        let (first, second) = (self.selection.first(), self.selection.second());
        let selected = first.or(second).zip(second.or(first));
        let is_component = |&pos: &BlockPos| SignalParts::can_name(circuit.block(pos));
        let picked = self.view.selected.filter(is_component);
        if picked != self.naming.picked {
            (self.naming.picked, self.naming.was_picked_last) = (picked, true);
        }
        if selected != self.naming.selected {
            (self.naming.selected, self.naming.was_picked_last) = (selected, false);
        }
    }
}

fn preview(editor: Single<(Namer, &Circuit, &BlockCatalog)>) {
    let (mut namer, circuit, catalog) = editor.into_inner();
    namer.follow(circuit);
    let corners = namer.naming.corners();
    if corners.is_some() && corners == namer.naming.previewed {
        return;
    }
    let is_small = |&corners: &Corners| {
        let sides = BlockBox::from(corners).size().to_array();
        sides.into_iter().fold(1, u64::saturating_mul) <= MAX_PREVIEWED
    };
    let parts = corners.filter(is_small);
    let parts = parts.and_then(|(first, second)| SignalParts::in_box(circuit, first, second));
    let cells = parts.as_ref().map(SignalParts::cells);
    let cells = cells.filter(|cells| cells.len() <= Signal::MAX_WIDTH);
    let naming = &mut *namer.naming;
    naming.suggestion = cells.and_then(|cells| catalog.name_on_signs(circuit, cells));
    (naming.previewed, naming.parts) = (corners, parts);
}

fn forget_preview(edited: On<Edited>, mut editors: Query<&mut SignalNaming>) {
    if let Ok(mut naming) = editors.get_mut(edited.entity) {
        naming.previewed = None;
    }
}

fn start_afresh(started: On<Started>, mut editors: Query<(&mut SignalNaming, &EditorFile)>) {
    if let Ok((mut naming, file)) = editors.get_mut(started.entity) {
        let mut scenarios = file.path().into_iter().flat_map(Scenario::find_for);
        (naming.scenario, naming.previewed) = (scenarios.next(), None);
        naming.former.clear();
    }
}
