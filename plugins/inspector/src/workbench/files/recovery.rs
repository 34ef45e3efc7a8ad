//! Offers the work that an earlier run left unsaved.

use std::time::{Duration, SystemTime};

use bevy_egui::egui::{Align, Context, Label, Layout, RichText, Ui, vec2};
use bevy_tickwork_redstone::{FileAction, Recoverable};

use crate::{
    theme,
    workbench::modal::{self, Choice},
};

pub(super) enum Reply {
    Act(FileAction),
    Later,
}

pub(super) fn offer(context: &Context, all: &[Recoverable]) -> Option<Reply> {
    let recover = |work: &Recoverable| Reply::Act(FileAction::Recover(work.folder().to_owned()));
    let latest = all.iter().find(|it| it.problem().is_none());
    let usual = if all.len() == 1 {
        "Recover"
    } else {
        "Recover the latest"
    };
    let choices = [Choice::cancel(Reply::Later, "Not now")].into_iter();
    let choices = choices.chain(latest.map(|it| Choice::new(recover(it), usual)));

    let mut chosen = None;
    let answer = modal::ask(context, "Recover unsaved work?", choices, |ui| {
        ui.label("The workbench ended before this was saved. It is kept until you decide.");
        for work in all {
            ui.separator();
            let row = vec2(ui.available_width(), 36.0);
            ui.allocate_ui_with_layout(row, Layout::right_to_left(Align::Center), |ui| {
                if ui
                    .button(RichText::new("Delete").color(theme::RED))
                    .clicked()
                {
                    let folder = work.folder().to_owned();
                    chosen = Some(Reply::Act(FileAction::DiscardRecoverable(folder)));
                }
                if all.len() > 1 && work.problem().is_none() && ui.button("Recover").clicked() {
                    chosen = Some(recover(work));
                }
                ui.vertical(|ui| describe(ui, work));
            });
        }
    });
    answer.or(chosen)
}

fn describe(ui: &mut Ui, work: &Recoverable) {
    let unnamed = work.problem().map_or("New circuit", |_| "Damaged work");
    let name = work.name().unwrap_or(unnamed);
    let age = work
        .written_at()
        .map(|at| SystemTime::now().duration_since(at));
    let heading = match age {
        Some(age) => format!("{name}, {}", ago(age.unwrap_or_default())),
        None => name.to_owned(),
    };
    ui.add(Label::new(RichText::new(heading).strong()).truncate());
    let place = work.path().map(|it| it.display().to_string());
    if let Some(problem) = work.problem() {
        ui.add(Label::new(RichText::new(problem).color(theme::RED)).wrap());
    } else {
        let place = place.unwrap_or_else(|| "It has no file yet".to_owned());
        ui.add(Label::new(RichText::new(place).weak()).truncate());
    }
}

fn ago(age: Duration) -> String {
    let units = [("day", 86_400), ("hour", 3_600), ("minute", 60)];
    let counts = units.map(|(unit, seconds)| (unit, age.as_secs() / seconds));
    match counts.into_iter().find(|&(_, count)| count > 0) {
        Some((unit, 1)) => format!("1 {unit} ago"),
        Some((unit, count)) => format!("{count} {unit}s ago"),
        None => "moments ago".to_owned(),
    }
}
