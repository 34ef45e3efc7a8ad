//! The card that an empty workbench starts with.

use bevy::prelude::*;
use bevy_egui::egui::{Align2, Area, Button, Event, Id, Key, RichText, ScrollArea, Ui, vec2};
use bevy_tickwork_redstone::{
    Circuit, EditorFile, EditorStorage, FileAction, FilePrompt, OpenBuild, Rules,
};
use egui_phosphor::regular as icon;

use super::{demos::DemoBuilds, recent};
use crate::theme;

const WIDTH: f32 = 424.0;
const PADDING: i8 = 14;
const MAX_RECENT: usize = 4;
const DROP_HINT: &str =
    "Drop a .litematic, .schem, .mcstructure or .nbt file on the window to open it.";

/// It stays within `ui`, and goes for good at the first key, or click beside it.
pub(super) fn card(
    InMut(ui): InMut<Ui>,
    mut commands: Commands,
    editor: Single<(&EditorFile, &Circuit, Option<&OpenBuild>)>,
    storage: Option<Res<EditorStorage>>,
    demos: Res<DemoBuilds>,
    mut is_dismissed: Local<bool>,
) {
    let (file, circuit, open) = *editor;
    *is_dismissed = *is_dismissed || file.has_started() || !circuit.is_empty();
    if *is_dismissed || open.is_some_and(OpenBuild::is_busy) {
        return;
    }
    let room = ui.available_rect_before_wrap().shrink(8.0);
    let inner = room.size() - vec2(2.0, 2.0) * (f32::from(PADDING) + 1.0);
    let area = Area::new(Id::new("welcome")).pivot(Align2::CENTER_CENTER);
    let area = area.fixed_pos(room.center()).constrain_to(room);
    let card = area.show(ui.ctx(), |ui| {
        theme::apply(ui);
        let frame = theme::frame().inner_margin(PADDING).corner_radius(8);
        frame.show(ui, |ui| {
            ui.set_width(WIDTH.min(inner.x).max(0.0));
            let scroll = ScrollArea::vertical().min_scrolled_height(inner.y);
            scroll.max_height(inner.y).show(ui, |ui| {
                contents(ui, &mut commands, storage.as_deref(), &demos);
            });
        });
    });
    let is_action = |event: &Event| match *event {
        Event::Key { key, pressed, .. } => pressed && !is_navigation(key),
        Event::PointerButton { pos, pressed, .. } => pressed && !card.response.rect.contains(pos),
        _ => false,
    };
    if ui.input(|input| input.events.iter().any(is_action)) {
        *is_dismissed = true;
        ui.ctx().request_repaint();
    }
}

/// These lead to the card's own buttons.
fn is_navigation(key: Key) -> bool {
    matches!(key, Key::Tab | Key::Enter)
}

fn contents(
    ui: &mut Ui,
    commands: &mut Commands,
    storage: Option<&EditorStorage>,
    demos: &DemoBuilds,
) {
    ui.label(RichText::new("Redstone workbench").size(19.0).strong());
    ui.add_space(4.0);
    ui.columns_const(|[start, recent]| {
        for rules in [Rules::Java, Rules::Bedrock] {
            if big_button(start, icon::FILE_PLUS, &format!("New {rules:?} circuit")) {
                commands.trigger(FileAction::New(rules));
            }
        }
        if big_button(start, icon::FOLDER_OPEN, "Open a build...") {
            commands.trigger(FilePrompt::Open);
        }
        match storage.map_or(&[][..], EditorStorage::recent) {
            [] => _ = recent.vertical(|ui| ui.weak(DROP_HINT)),
            paths => {
                recent.spacing_mut().item_spacing.y = 1.0;
                recent.weak("Recent files");
                recent::buttons(recent, commands, &paths[..paths.len().min(MAX_RECENT)]);
            }
        }
    });
    if !demos.0.is_empty() {
        ui.separator();
        ui.weak("Or try one of these");
        ui.horizontal_wrapped(|ui| {
            for demo in &demos.0 {
                demo.button(ui, commands);
            }
        });
    }
}

fn big_button(ui: &mut Ui, icon: &str, label: &str) -> bool {
    let button = Button::new((RichText::new(icon).color(theme::ACCENT), label));
    let size = vec2(ui.available_width() - 6.0, 27.0);
    ui.add(button.min_size(size)).clicked()
}
