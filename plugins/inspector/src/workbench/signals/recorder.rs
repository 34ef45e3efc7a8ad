//! The recorder's buttons, and its script so far.

use std::path::Path;

use bevy::prelude::*;
use bevy_egui::egui::{Align, Button, Frame, Label, Layout, RichText, ScrollArea, TextStyle, Ui};
use bevy_tickwork_redstone::{Recorder, RecorderStage, Recording, SignalAction};
use egui_phosphor::regular as icon;

use super::naming::SCENARIOS;
use crate::{theme, workbench::FilePicker};

/// In points.
const SCRIPT_HEIGHT: f32 = 120.0;

/// `build` is the file after which the scenario is named.
pub(super) fn show(
    ui: &mut Ui,
    recorder: &Recorder,
    build: &Path,
    picker: &mut FilePicker,
    commands: &mut Commands,
) {
    let stage = recorder.stage();
    ui.horizontal(|ui| {
        ui.strong("Scenario");
        let ticks = recorder.recording().map_or(0, Recording::ticks);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| match stage {
            RecorderStage::Recording => {
                let text = format!("{} Recording, {ticks} ticks", icon::RECORD);
                ui.colored_label(theme::RED, text);
            }
            RecorderStage::Stopped => _ = ui.colored_label(theme::ACCENT, "Not saved"),
            RecorderStage::Saving => _ = ui.weak("Replaying it…"),
            _ => {
                let button = ui.button((RichText::new(icon::RECORD).color(theme::RED), "Record"));
                let hint = "Record what you do, as a test that tickwork-redstone replays (/record)";
                if button.on_hover_text(hint).clicked() {
                    commands.trigger(SignalAction::Record);
                }
            }
        });
    });
    if stage == RecorderStage::Idle {
        return;
    }
    ui.add_enabled_ui(stage != RecorderStage::Saving, |ui| {
        ui.horizontal(|ui| buttons(ui, stage, build, picker, commands));
        let mut expects = recorder.expects_outputs();
        let choice = ui.checkbox(&mut expects, "Expect automatically");
        if choice
            .on_hover_text("Before each new input, and at the end")
            .changed()
        {
            commands.trigger(SignalAction::SetExpectsOutputs(expects));
        }
    });
    // Last, so that no button moves as it grows.
    script(ui, recorder.script());
}

fn buttons(
    ui: &mut Ui,
    stage: RecorderStage,
    build: &Path,
    picker: &mut FilePicker,
    commands: &mut Commands,
) {
    let is_recording = stage == RecorderStage::Recording;
    let expect = ui.add_enabled(is_recording, Button::new((icon::CHECK, "Expect")));
    let hint = "Expect the outputs to read what they do now (/expect)";
    if expect.on_hover_text(hint).clicked() {
        commands.trigger(SignalAction::Expect);
    }
    let save = if is_recording {
        "Stop and save…"
    } else {
        "Save…"
    };
    if ui.button((icon::FLOPPY_DISK, save)).clicked() {
        if is_recording {
            commands.trigger(SignalAction::StopRecording);
        }
        let suggestion = build.with_extension("recorded.scenario");
        picker.save(
            "Save the scenario",
            &[SCENARIOS],
            suggestion,
            |path, commands| {
                commands.trigger(SignalAction::SaveRecording(path));
            },
        );
    }
    ui.menu_button("Discard", |ui| {
        if ui
            .button((icon::TRASH, "Throw the recording away"))
            .clicked()
        {
            commands.trigger(SignalAction::DiscardRecording);
        }
    });
}

fn script(ui: &mut Ui, text: &str) {
    let frame = Frame::new().fill(theme::BACKGROUND).corner_radius(4);
    frame.inner_margin(6).show(ui, |ui| {
        ui.set_width(ui.available_width());
        if text.is_empty() {
            ui.weak("Work the inputs, edit, and let it run.");
            return;
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        let lines: Vec<_> = text.lines().filter(|line| !line.is_empty()).collect();
        let height = ui.text_style_height(&TextStyle::Monospace);
        let area = ScrollArea::vertical()
            .id_salt("script")
            .stick_to_bottom(true);
        let area = area.max_height(SCRIPT_HEIGHT).auto_shrink([false, true]);
        area.show_rows(ui, height, lines.len(), |ui, shown| {
            for &line in &lines[shown] {
                let color = match line.split(' ').next() {
                    Some("expect") => theme::series_color(0),
                    Some("tick" | "#") => theme::MUTED,
                    _ => theme::TEXT,
                };
                ui.add(Label::new(RichText::new(line).monospace().color(color)).truncate());
            }
        });
    });
}
