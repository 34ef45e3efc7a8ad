//! The tabs of the two side panels, which follow what the user takes up.

use bevy::prelude::*;
use bevy_egui::egui::{Button, ScrollArea, Ui};
use bevy_tickwork_redstone::{
    BlockPos, CircuitView, EditorWarnings, RedstoneEditor, SignPlaced, Signals, Tool,
};

use super::{Workbench, show};
use crate::workbench::{
    block_panel, breakpoints_panel, camera_controls, keys_panel, palette_panel, selection_panel,
    signals_panel, view_panel, warnings_panel,
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, follow_user).add_observer(show_sign);
}

/// What the user types next is its text.
fn show_sign(_: On<SignPlaced>, mut workbench: Single<&mut Workbench>) {
    (workbench.right, workbench.shows_right) = (RightTab::Block, true);
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum LeftTab {
    Blocks,
    Selection,
    View,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum RightTab {
    Block,
    Signals,
    Warnings,
    Keys,
}

pub(super) fn left(world: &mut World, ui: &mut Ui, tab: LeftTab) {
    show(world, ui, left_headings);
    match tab {
        LeftTab::Blocks => show(world, ui, palette_panel),
        LeftTab::Selection => scrolled(ui, "selection", |ui| show(world, ui, selection_panel)),
        LeftTab::View => scrolled(ui, "view", |ui| {
            show(world, ui, view_panel);
            ui.separator();
            show(world, ui, camera_controls);
        }),
    }
}

pub(super) fn right(world: &mut World, ui: &mut Ui, tab: RightTab) {
    show(world, ui, right_headings);
    match tab {
        RightTab::Block => scrolled(ui, "block", |ui| show(world, ui, block_panel)),
        RightTab::Signals => scrolled(ui, "signals", |ui| {
            show(world, ui, signals_panel);
            show(world, ui, breakpoints_panel);
        }),
        RightTab::Warnings => scrolled(ui, "warnings", |ui| show(world, ui, warnings_panel)),
        RightTab::Keys => scrolled(ui, "keys", |ui| show(world, ui, keys_panel)),
    }
}

fn left_headings(InMut(ui): InMut<Ui>, mut workbench: Single<&mut Workbench>) {
    let tabs = [
        (LeftTab::Blocks, "Palette"),
        (LeftTab::Selection, "Selection"),
        (LeftTab::View, "View"),
    ];
    headings(ui, &mut workbench.left, &tabs);
}

fn right_headings(InMut(ui): InMut<Ui>, editor: Single<(&mut Workbench, &EditorWarnings)>) {
    let (mut workbench, warnings) = editor.into_inner();
    let warnings = match warnings.iter().count() {
        0 => "Warnings".to_owned(),
        count => format!("Warnings ({count})"),
    };
    let tabs = [
        (RightTab::Block, "Block"),
        (RightTab::Signals, "Signals"),
        (RightTab::Warnings, &warnings),
        (RightTab::Keys, "Keys"),
    ];
    headings(ui, &mut workbench.right, &tabs);
}

fn headings<T: Copy + PartialEq>(ui: &mut Ui, chosen: &mut T, tabs: &[(T, &str)]) {
    ui.horizontal(|ui| {
        for &(tab, name) in tabs {
            if ui.add(Button::selectable(*chosen == tab, name)).clicked() {
                *chosen = tab;
            }
        }
    });
    ui.separator();
}

fn scrolled(ui: &mut Ui, name: &str, contents: impl FnOnce(&mut Ui)) {
    ScrollArea::vertical()
        .id_salt(name)
        .auto_shrink(false)
        .show(ui, contents);
}

/// What the tabs last followed.
#[derive(Default)]
struct Followed {
    tool: Tool,
    picked: Option<BlockPos>,
    signals: usize,
}

fn follow_user(
    editor: Single<(&mut Workbench, &RedstoneEditor, &CircuitView, &Signals)>,
    mut before: Local<Followed>,
) {
    let (mut workbench, editor, view, signals) = editor.into_inner();
    let now = Followed {
        tool: editor.tool(),
        picked: view.selected,
        signals: signals.iter().count(),
    };
    match now.tool {
        tool if tool == before.tool => {}
        _ if workbench.left == LeftTab::View => {}
        Tool::Build => workbench.left = LeftTab::Blocks,
        Tool::Wand => workbench.left = LeftTab::Selection,
        _ => {}
    }
    // The other tabs pick blocks themselves, or work on the picked one.
    if now.picked != before.picked && now.picked.is_some() && workbench.right == RightTab::Keys {
        workbench.right = RightTab::Block;
    }
    if now.signals > before.signals {
        workbench.right = RightTab::Signals;
    }
    *before = now;
}
