//! The breakpoints.

use bevy::prelude::*;
use bevy_egui::egui::{ComboBox, Key, RichText, Sides, TextEdit, Ui};
use bevy_tickwork_redstone::{
    Breakpoint, DebugAction, Debugger, Signal, SignalError, SignalId, Signals,
};
use egui_phosphor::regular as icon;

use super::icon_button::icon_button;
use crate::theme;

/// The breakpoint that the user is about to add in the [`breakpoints_panel`].
#[derive(Debug, Default)]
pub struct NewBreakpoint {
    signal: Option<SignalId>,
    value: String,
    problem: Option<SignalError>,
}

/// Lists the [`Debugger`]'s breakpoints, and adds more. It shows nothing until a signal is named.
pub fn breakpoints_panel(
    InMut(ui): InMut<Ui>,
    mut commands: Commands,
    editor: Single<(&Debugger, &Signals)>,
    mut new: Local<NewBreakpoint>,
) {
    let (debugger, signals) = *editor;
    let chosen = new.signal.and_then(|id| Some((id, signals.by_id(id)?)));
    let Some(chosen) = chosen.or_else(|| signals.iter().next()) else {
        return;
    };
    ui.separator();
    ui.strong("Breakpoints");
    for (breakpoint, is_enabled) in debugger.breakpoints() {
        let is_hit = debugger.hit() == Some(breakpoint);
        if let Some(signal) = signals.by_id(breakpoint.signal)
            && let Some(action) = row(ui, breakpoint, signal, is_enabled, is_hit)
        {
            commands.trigger(action);
        }
    }
    if let Some(action) = ui.horizontal(|ui| new.form(ui, signals, chosen)).inner {
        commands.trigger(action);
    }
    if let Some(problem) = &new.problem {
        ui.colored_label(theme::RED, problem.to_string());
    }
}

fn row(
    ui: &mut Ui,
    breakpoint: Breakpoint,
    signal: &Signal,
    mut is_enabled: bool,
    is_hit: bool,
) -> Option<DebugAction> {
    let text = RichText::new(match breakpoint.value {
        Some(value) => format!("{} becomes {}", signal.name(), signal.format(value)),
        None => format!("{} changes", signal.name()),
    });
    let text = if is_hit { text.color(theme::RED) } else { text };
    let (is_toggled, is_removed) = Sides::new().shrink_left().truncate().show(
        ui,
        |ui| ui.checkbox(&mut is_enabled, text).changed(),
        |ui| {
            let remove = icon_button(ui, icon::X, "Remove the breakpoint", true);
            if is_hit {
                ui.colored_label(theme::RED, "hit");
            }
            remove.clicked()
        },
    );
    if is_removed {
        return Some(DebugAction::RemoveBreakpoint(breakpoint));
    }
    is_toggled.then_some(DebugAction::EnableBreakpoint(breakpoint, is_enabled))
}

impl NewBreakpoint {
    fn form(
        &mut self,
        ui: &mut Ui,
        signals: &Signals,
        (id, signal): (SignalId, &Signal),
    ) -> Option<DebugAction> {
        self.signal = Some(id);
        let choice = ComboBox::from_id_salt("signal to break on").selected_text(signal.name());
        ui.scope(|ui| {
            ui.set_max_width(96.0);
            choice.width(96.0).truncate().show_ui(ui, |ui| {
                for (id, signal) in signals.iter() {
                    ui.selectable_value(&mut self.signal, Some(id), signal.name());
                }
            });
        });
        let label = ui.label("becomes");
        let field = TextEdit::singleline(&mut self.value).hint_text("anything");
        let field = ui.add(field.desired_width(70.0)).labelled_by(label.id);
        let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        if !icon_button(ui, icon::PLUS, "Add the breakpoint", true).clicked() && !is_entered {
            return None;
        }
        let value = (!self.value.trim().is_empty()).then(|| signal.parse(&self.value));
        // What is refused stays, to be corrected.
        self.problem = value.clone().and_then(Result::err);
        let value = value.transpose().ok()?.map(i128::from);
        self.value.clear();
        let signal = signal.name().to_owned();
        Some(DebugAction::Break { signal, value })
    }
}
