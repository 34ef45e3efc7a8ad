//! Running and stepping.

use std::time::Duration;

use bevy::prelude::*;
use bevy_egui::egui::{Button, DragValue, RichText, Ui};
use bevy_tickwork_redstone::{
    Circuit, DebugAction, Debugger, GAME_TICK, RedstoneClock, RedstoneEditor, RedstonePace,
};
use egui_phosphor::regular as icon;

use super::icon_button::icon_button;
use crate::theme;

const SPEEDS: [f32; 10] = [0.05, 0.1, 0.25, 0.5, 1.0, 2.0, 5.0, 20.0, 100.0, 1000.0];
const FLAT_OUT: RedstonePace = RedstonePace::FlatOut(Duration::from_millis(8));

/// Reset, steps, run and pause, the tick and the speed, for a row. An editor with no [`Debugger`]
/// gets only what goes forwards.
pub fn transport_bar(
    InMut(ui): InMut<Ui>,
    mut commands: Commands,
    editor: Single<(&Circuit, &RedstoneClock, Option<&Debugger>), With<RedstoneEditor>>,
) {
    let (circuit, clock, debugger) = *editor;
    let mut button = |ui: &mut Ui, icon, label, hint: &str, is_enabled, action: DebugAction| {
        let response = icon_button(ui, icon, label, is_enabled);
        if response.on_hover_text(hint).clicked() {
            commands.trigger(action);
        }
    };
    if let Some(debugger) = debugger {
        let has_past = debugger.tick() > *debugger.ticks().start();
        let hint = "Begin anew as it was opened or last saved, with your edits kept (Ctrl+R)";
        button(
            ui,
            icon::ARROW_COUNTER_CLOCKWISE,
            "Reset",
            hint,
            true,
            DebugAction::Reset,
        );
        let hint = "To where a breakpoint was last hit, or to the first tick";
        button(
            ui,
            icon::REWIND,
            "Run back",
            hint,
            has_past,
            DebugAction::RunBack,
        );
        let hint = "By one game tick (,)";
        button(
            ui,
            icon::SKIP_BACK,
            "Step back",
            hint,
            has_past,
            DebugAction::StepBack(1),
        );
    }
    let is_toggled = run_button(ui, clock.is_paused());
    let hint = "By one game tick (.)";
    button(
        ui,
        icon::SKIP_FORWARD,
        "Step",
        hint,
        true,
        DebugAction::Step(1),
    );

    let actions = [
        is_toggled.then_some(DebugAction::TogglePause),
        speed_menu(ui, clock.pace()).map(DebugAction::SetSpeed),
        tick_field(ui, circuit.now(), debugger).map(DebugAction::GoTo),
        debugger.and_then(|debugger| way_back(ui, debugger.ticks_back())),
    ];
    for action in actions.into_iter().flatten() {
        commands.trigger(action);
    }
}

fn run_button(ui: &mut Ui, is_paused: bool) -> bool {
    let (icon, label) = if is_paused {
        (icon::PLAY, "Run")
    } else {
        (icon::PAUSE, "Pause")
    };
    let button = Button::new(format!("{icon} {label}")).selected(!is_paused);
    let response = ui.add(button.min_size([66.0, 0.0].into()));
    response.on_hover_text("Space").clicked()
}

fn speed_menu(ui: &mut Ui, pace: RedstonePace) -> Option<RedstonePace> {
    let name = |pace| match pace {
        RedstonePace::Scaled(speed) => format!("{speed}×"),
        _ => "Flat out".to_owned(),
    };
    let mut chosen = None;
    let menu = ui.menu_button(format!("{} {}", icon::GAUGE, name(pace)), |ui| {
        for choice in SPEEDS
            .map(RedstonePace::Scaled)
            .into_iter()
            .chain([FLAT_OUT])
        {
            let rate = match choice {
                RedstonePace::Scaled(speed) => {
                    format!("{:.0} a second", speed / GAME_TICK.as_secs_f32())
                }
                _ => "as many as fit".to_owned(),
            };
            let button = Button::selectable(choice == pace, name(choice));
            if ui
                .add(button.right_text(RichText::new(rate).weak()))
                .clicked()
            {
                chosen = Some(choice);
            }
        }
    });
    menu.response
        .on_hover_text("Speed, and game ticks a second");
    chosen
}

/// Returns the tick that the user has typed or dragged to.
fn tick_field(ui: &mut Ui, mut tick: u64, debugger: Option<&Debugger>) -> Option<u64> {
    let Some(debugger) = debugger else {
        ui.label(format!("Tick {tick}"));
        return None;
    };
    let field = DragValue::new(&mut tick)
        .prefix("Tick ")
        .speed(0.2)
        .range(debugger.ticks())
        .clamp_existing_to_range(false)
        .update_while_editing(false);
    let usual_width = std::mem::replace(&mut ui.spacing_mut().interact_size.x, 84.0);
    let response = ui.add(field);
    ui.spacing_mut().interact_size.x = usual_width;
    let response = response.on_hover_text("The game tick. Type or drag to go to another.");
    response.changed().then_some(tick)
}

/// Says how far in the past the circuit is, if it is.
fn way_back(ui: &mut Ui, ticks: u64) -> Option<DebugAction> {
    let text = match ticks {
        0 => return None,
        1 => "1 tick back".to_owned(),
        _ => format!("{ticks} ticks back"),
    };
    let latest = ui.button(format!("{} Latest", icon::FAST_FORWARD));
    ui.colored_label(theme::ACCENT, text).on_hover_text(
        "Run and Step play the later ticks. A change here drops them, but keeps all your edits.",
    );
    latest.clicked().then_some(DebugAction::Latest)
}
