//! The script panel: a debugger for any runner.

mod listing;
mod variables;

use bevy::prelude::*;
use bevy_egui::egui::{Button, CollapsingHeader, ComboBox, RichText, Ui};
use bevy_tickwork_script::{RunnerVariables, ScriptPlugin, ScriptRunner, ScriptWait};
use listing::{Disassembly, SourceView};

use super::chosen::{self, Chosen};
use crate::InspectorAppExt;

pub(super) fn plugin(app: &mut App) {
    if !app.is_plugin_added::<ScriptPlugin>() {
        return;
    }
    app.add_plugins(chosen::plugin::<ScriptRunner>)
        .add_inspector_panel("Script", panel);
}

#[derive(Default)]
struct Debugger {
    source: SourceView,
    disassembly: Disassembly,
    variable_filter: String,
}

fn panel(
    InMut(ui): InMut<Ui>,
    mut runners: Query<(NameOrEntity, &mut ScriptRunner)>,
    mut variables: RunnerVariables,
    mut chosen: ResMut<Chosen<ScriptRunner>>,
    mut debugger: Local<Debugger>,
) {
    let names = runners.iter().map(|(name, runner)| {
        let script = runner.place().map(|place| format!(" in {}", place.section));
        (name.entity, format!("{name}{}", script.unwrap_or_default()))
    });
    let shown = choose_runner(ui, names.collect(), &mut chosen);
    let Some((name, mut runner)) = shown.and_then(|entity| runners.get_mut(entity).ok()) else {
        ui.weak("No entity has a ScriptRunner.");
        return;
    };

    show_status(ui, &runner);
    show_controls(ui, &mut runner);
    open_section(ui, "Source", |ui| {
        debugger.source.show(ui, &mut runner);
    });
    open_section(ui, "Variables", |ui| {
        if let Some(mut variables) = variables.get_mut(name.entity) {
            variables::show(ui, &mut variables, &mut debugger.variable_filter);
        } else {
            ui.weak("The entity that holds them is gone.");
        }
    });
    open_section(ui, "Call stack", |ui| {
        for place in runner.call_stack() {
            let text = format!("{}  {}:{}", place.section, place.file, place.line);
            if ui.link(text).clicked() {
                debugger.source.go_to(place);
            }
        }
    });
    CollapsingHeader::new("Disassembly").show_unindented(ui, |ui| {
        debugger.disassembly.show(ui, &runner);
    });
}

fn open_section(ui: &mut Ui, title: &str, contents: impl FnOnce(&mut Ui)) {
    CollapsingHeader::new(title)
        .default_open(true)
        .show_unindented(ui, contents);
}

fn choose_runner(
    ui: &mut Ui,
    mut names: Vec<(Entity, String)>,
    chosen: &mut Option<Entity>,
) -> Option<Entity> {
    names.sort_unstable_by_key(|(entity, _)| entity.index());
    let mut position = names
        .iter()
        .position(|&(entity, _)| Some(entity) == *chosen)
        .unwrap_or(0);
    let is_picked = names.len() > 1
        && ComboBox::from_label("Runner")
            .show_index(ui, &mut position, names.len(), |index| &names[index].1)
            .changed();
    let shown = names.get(position).map(|&(entity, _)| entity);
    if is_picked || chosen.is_none() {
        *chosen = shown;
    }
    shown
}

fn show_status(ui: &mut Ui, runner: &ScriptRunner) {
    ui.strong(match runner.wait() {
        ScriptWait::Loading => "Waiting for the script to load",
        ScriptWait::Frame => "Waiting for the next frame",
        ScriptWait::Line => "Waiting for the reader to go on",
        ScriptWait::Menu => "Waiting for a choice",
        ScriptWait::Time => "Waiting for time to pass",
        ScriptWait::Transition => "Waiting for a transition",
        ScriptWait::Sound => "Waiting for a sound to end",
        ScriptWait::Host => "Waiting for a command of the game",
        ScriptWait::Debugger => "Paused",
        ScriptWait::Finished => "Finished",
        ScriptWait::Failed => "Stopped by an error",
        _ => "Running",
    });
    let errors = runner.errors().iter().map(ToString::to_string);
    let fault = runner.fault().map(ToString::to_string);
    for error in errors.chain(fault) {
        let color = ui.visuals().error_fg_color;
        ui.label(RichText::new(error).monospace().color(color));
    }
}

fn show_controls(ui: &mut Ui, runner: &mut Mut<ScriptRunner>) {
    ui.horizontal_wrapped(|ui| {
        if runner.is_paused() {
            if ui.button("Continue").clicked() {
                runner.resume();
            }
        } else if ui.button("Break").clicked() {
            runner.pause();
        }
        let step = ui.button("Step in");
        if step.on_hover_text("Run one statement").clicked() {
            runner.advance();
            runner.step();
        }
        let back = Button::new("Back");
        if ui.add_enabled(runner.can_roll_back(), back).clicked() {
            runner.roll_back();
        }
        if ui.button("Restart").clicked() {
            runner.restart();
        }
        let Some(program) = runner.program().cloned() else {
            return;
        };
        let labels = ComboBox::from_id_salt("jump").selected_text("Jump to");
        labels.width(0.0).show_ui(ui, |ui| {
            for label in program.sections() {
                if ui.selectable_label(false, label).clicked()
                    && let Err(error) = runner.jump_to(label)
                {
                    warn!("cannot jump: {error}");
                }
            }
        });
    });

    // These answer for a runner that has no interface yet.
    match runner.wait() {
        ScriptWait::Line if ui.button("Next line").clicked() => runner.advance(),
        ScriptWait::Host if ui.button("Finish the command").clicked() => runner.skip_command(),
        ScriptWait::Menu => show_menu(ui, runner),
        _ => {}
    }
}

fn show_menu(ui: &mut Ui, runner: &mut Mut<ScriptRunner>) {
    let mut choice = None;
    for (index, item) in runner.menu().iter().enumerate() {
        let button = Button::new(item.line().full_text()).truncate();
        if ui.add_enabled(item.is_available(), button).clicked() {
            choice = Some(index);
        }
    }
    if let Some(Err(error)) = choice.map(|index| runner.choose(index)) {
        warn!("cannot choose: {error}");
    }
}

#[cfg(test)]
mod tests {
    use bevy::time::TimeUpdateStrategy;
    use bevy_egui::egui::accesskit::Role;
    use bevy_tickwork_core::Timeline;
    use bevy_tickwork_script::{Script, ScriptVariables};
    use egui_kittest::{Harness, kittest::Queryable};

    use super::*;

    const ADV: &str = "\
set rich = false
say Welcome.
call till
say Goodbye.
end
*till
say One moment.
say Rich: {rich}.
return";

    const YARN: &str = "\
title: Start
---
<<declare $rich = false>>
Welcome.
<<detour Till>>
Goodbye.
===
title: Till
---
One moment.
Rich? {$rich}.
===";

    struct Session(Harness<'static, App>);

    impl Session {
        fn new(file: &str, source: &str) -> Self {
            let mut app = App::new();
            let assets = AssetPlugin {
                watch_for_changes_override: Some(false),
                ..default()
            };
            app.add_plugins((MinimalPlugins, assets, ScriptPlugin::default(), plugin));
            let script = app.world_mut().add_asset(Script::compile([(file, source)]));
            app.world_mut().spawn(ScriptRunner::new(script));
            let draw = |ui: &mut Ui, app: &mut App| {
                app.update();
                app.world_mut().run_system_cached_with(panel, ui).unwrap();
            };
            let harness = Harness::builder().with_size([340.0, 900.0]);
            Self(harness.build_ui_state(draw, app))
        }

        fn click(&mut self, label: &str) {
            self.0.get_by_label(label).click();
            self.0.run();
        }

        fn runner(&mut self) -> &ScriptRunner {
            let world = self.0.state_mut().world_mut();
            world.query::<&ScriptRunner>().single(world).unwrap()
        }

        fn count(&mut self) -> f64 {
            let world = self.0.state_mut().world_mut();
            let variables = world.query::<&ScriptVariables>().single(world).unwrap();
            variables.get("count").unwrap().as_number().unwrap()
        }

        fn line(&mut self) -> String {
            self.runner().line().unwrap().text().to_owned()
        }
    }

    #[test]
    fn breaks_in_a_call_edits_a_variable_and_steps() {
        for (file, source, breakpoint, caller) in [
            ("shop.adv", ADV, "8", "shop.adv:3"),
            ("shop.yarn", YARN, "11", "shop.yarn:5"),
        ] {
            let mut session = Session::new(file, source);
            for label in [breakpoint, "Next line", "Next line"] {
                session.click(label);
            }
            session.0.get_by_label("Paused");
            session.0.get_by_label_contains(caller);
            assert_eq!(session.line(), "One moment.");

            session.0.get_by_role(Role::CheckBox).click();
            session.0.run();
            session.click("Step in");
            assert!(session.line().to_lowercase().ends_with("true."));

            session.click("Continue");
            session.click("Next line");
            assert_eq!(session.line(), "Goodbye.");
        }
    }

    #[test]
    fn a_busy_script_stands_still_in_the_past_until_it_is_changed() {
        let mut session = Session::new("count.adv", "*again\nset count += 1\ngoto again");
        let app = session.0.state_mut();
        app.insert_resource(TimeUpdateStrategy::FixedTimesteps(1));
        app.world_mut().resource_mut::<Timeline>().start_recording();
        (0..5).for_each(|_| app.update());
        app.world_mut().resource_mut::<Time<Virtual>>().pause();
        assert!(app.world_mut().resource_mut::<Timeline>().step_back());
        app.update();

        let count = session.count();
        session.0.run_steps(5);
        assert_eq!(session.count(), count);
        session.0.get_by_label("Restart").click();
        session.0.run_steps(3);
        let count = session.count();
        session.0.run_steps(5);
        assert!(session.count() > count);
    }

    #[test]
    fn jumps_to_a_label_and_shows_its_code() {
        let mut session = Session::new("shop.adv", ADV);
        session.0.get_by_value("Jump to").click();
        session.0.run();
        session.click("shop.till");
        assert_eq!(session.line(), "One moment.");
        session.click("Disassembly");
        session.0.get_by_label_contains("line \"One moment.\"");
    }
}
