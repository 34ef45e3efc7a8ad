//! The snake panel.

mod files;
mod keys;
mod rules;

use bevy::{ecs::system::SystemId, prelude::*};
use bevy_egui::egui::{Button, CollapsingHeader, ComboBox, Grid, Slider, SliderClamping, Ui};
use bevy_tickwork_snake::{Death, Pilot, Snake, SnakeBots, prelude::*};

use crate::InspectorAppExt;

/// A collapsing part of the panel.
struct Section {
    title: &'static str,
    system: SystemId<InMut<'static, Ui>>,
    starts_open: bool,
}

impl Section {
    fn open(title: &'static str, system: SystemId<InMut<'static, Ui>>) -> Self {
        Self {
            title,
            system,
            starts_open: true,
        }
    }

    fn closed(title: &'static str, system: SystemId<InMut<'static, Ui>>) -> Self {
        Self {
            title,
            system,
            starts_open: false,
        }
    }

    fn show(&self, ui: &mut Ui, world: &mut World) {
        CollapsingHeader::new(self.title)
            .default_open(self.starts_open)
            .show(ui, |ui| {
                if world.run_system_with(self.system, ui).is_err() {
                    ui.weak("Nothing to show.");
                }
            });
    }
}

pub(super) fn plugin(app: &mut App) {
    if !app.is_plugin_added::<SnakePlugin>() {
        return;
    }
    keys::plugin(app);
    let world = app.world_mut();
    let sections = [
        Section::open("Game", world.register_system(game)),
        Section::open("Snakes", world.register_system(snakes)),
        Section::open("Replay", world.register_system(replay)),
        Section::closed("Rules", world.register_system(rules::edit)),
        Section::closed("High scores", world.register_system(high_scores)),
        Section::closed("Files", world.register_system(files::save_and_load)),
        Section::closed("Keys", world.register_system(keys::rebind)),
    ];
    app.add_inspector_panel("Snake", move |InMut(ui): InMut<Ui>, world: &mut World| {
        for section in &sections {
            section.show(ui, world);
        }
    });
}

fn game(
    InMut(ui): InMut<Ui>,
    mut commands: Commands,
    state: Res<State<SnakeState>>,
    mut settings: ResMut<SnakeSettings>,
    mut views: Query<&mut SnakeView>,
) {
    use SnakeState::{Off, Paused, Playing, Title};

    let state = **state;
    ui.horizontal(|ui| {
        let (label, command) = match state {
            Playing => ("Pause", SnakeCommand::Pause),
            Paused => ("Resume", SnakeCommand::Resume),
            _ => ("Play", SnakeCommand::Start),
        };
        if ui
            .add(Button::new(label).min_size([58.0, 0.0].into()))
            .clicked()
        {
            commands.trigger(command);
        }
        let can_step = matches!(state, Title | Playing | Paused);
        if ui.add_enabled(can_step, Button::new("One move")).clicked() {
            if state == Title {
                commands.trigger(SnakeCommand::Start);
            }
            commands.trigger(SnakeCommand::Pause);
            commands.trigger(SnakeCommand::Step);
        }
        for (label, command, is_enabled) in [
            (
                "Restart",
                SnakeCommand::Start,
                !matches!(state, Off | Title),
            ),
            ("Title", SnakeCommand::ShowTitle, state != Title),
            ("Stop", SnakeCommand::Stop, state != Off),
        ] {
            if ui.add_enabled(is_enabled, Button::new(label)).clicked() {
                commands.trigger(command);
            }
        }
    });

    ui.horizontal(|ui| {
        let mut speed = settings.speed_percent;
        let slider = Slider::new(&mut speed, 10..=20_000)
            .logarithmic(true)
            .suffix("%");
        let slider = slider.clamping(SliderClamping::Edits).text("speed");
        if ui.add(slider).changed() {
            settings.speed_percent = speed;
        }
        if ui.add_enabled(speed != 100, Button::new("100%")).clicked() {
            settings.speed_percent = 100;
        }
    });
    let mut show_plans = views.iter().any(|view| view.show_plans);
    if ui
        .checkbox(&mut show_plans, "Draw the bots' plans")
        .changed()
    {
        for mut view in &mut views {
            view.show_plans = show_plans;
        }
    }
}

fn snakes(
    InMut(ui): InMut<Ui>,
    mut commands: Commands,
    session: Res<SnakeSession>,
    bots: Res<SnakeBots>,
    mut settings: ResMut<SnakeSettings>,
) {
    Grid::new("snakes").striped(true).show(ui, |ui| {
        for heading in ["Pilot", "Length", "Score", "Health"] {
            ui.weak(heading);
        }
        ui.end_row();
        let snakes = session.board().snakes();
        for (index, (snake, current)) in snakes.iter().zip(session.pilots()).enumerate() {
            let mut pilot = current.clone();
            ComboBox::from_id_salt(index)
                .selected_text(current.to_string())
                .show_ui(ui, |ui| {
                    for choice in [Pilot::Player].into_iter().chain(bots.pilots()) {
                        ui.selectable_value(&mut pilot, choice.clone(), choice.to_string());
                    }
                });
            if pilot != *current {
                settings.pilots = session.pilots().cloned().collect();
                settings.pilots[index] = pilot.clone();
                commands.trigger(SnakeCommand::SetPilot {
                    snake: index,
                    pilot,
                });
            }
            ui.label(snake.length().to_string());
            ui.label(snake.score().to_string());
            ui.label(health_or_death(snake));
            ui.end_row();
        }
    });
}

fn health_or_death(snake: &Snake) -> String {
    match snake.death() {
        None => snake.health().to_string(),
        Some(Death::Wall) => "hit a wall".into(),
        Some(Death::OwnBody) => "bit itself".into(),
        Some(Death::Body { of }) => format!("hit snake {}", of + 1),
        Some(Death::HeadOn { with }) => format!("met snake {}", with + 1),
        Some(Death::Starved) => "starved".into(),
        Some(_) => "hazard".into(),
    }
}

fn replay(InMut(ui): InMut<Ui>, mut commands: Commands, session: Res<SnakeSession>) {
    let replay = session.replay();
    let mut cursor = replay.cursor();
    ui.spacing_mut().slider_width = 190.0;
    let slider = Slider::new(&mut cursor, 0..=replay.end()).text("move");
    if ui.add_enabled(replay.end() > 0, slider).changed() {
        commands.trigger(SnakeCommand::Seek(cursor));
    }
    let ranking = if session.is_ranked() {
        "ranked"
    } else {
        "not ranked"
    };
    ui.weak(format!(
        "{} moves, {ranking}\nSeed {}",
        replay.end(),
        replay.seed()
    ));
}

fn high_scores(InMut(ui): InMut<Ui>, scores: Res<SnakeScores>, settings: Res<SnakeSettings>) {
    if let Some(problem) = scores.problem() {
        ui.colored_label(
            ui.visuals().error_fg_color,
            format!("Not being saved: {problem}"),
        );
    }
    let rules = &settings.rules;
    let table = |level| scores.table(&rules.name, level);
    if rules
        .levels
        .iter()
        .all(|level| table(level.number).is_empty())
    {
        ui.weak(format!("None yet for {}.", rules.name));
    }
    Grid::new("scores").striped(true).show(ui, |ui| {
        for level in &rules.levels {
            for (rank, line) in table(level.number).iter().enumerate() {
                ui.weak(if rank == 0 {
                    format!("Level {}", level.number)
                } else {
                    String::new()
                });
                ui.label(&line.name);
                ui.label(line.score.to_string());
                ui.end_row();
            }
        }
    });
}

#[cfg(test)]
mod tests {
    use bevy_tickwork_snake::{Edges, SnakeMap};
    use egui_kittest::{Harness, kittest::Queryable};

    use super::*;
    use crate::InspectorPanels;

    fn harness() -> Harness<'static, App> {
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, SnakePlugin::default(), plugin));
        // Only the panel moves the snake.
        app.world_mut()
            .resource_mut::<SnakeSettings>()
            .speed_percent = 0;
        app.world_mut().trigger(SnakeCommand::ShowTitle);
        let draw = |ui: &mut Ui, app: &mut App| {
            app.update();
            InspectorPanels::show(app.world_mut(), "Snake", ui);
        };
        Harness::builder()
            .with_size([340.0, 1200.0])
            .build_ui_state(draw, app)
    }

    fn click(harness: &mut Harness<App>, label: &str) {
        harness.get_by_label(label).click();
        harness.run_steps(3);
    }

    fn session<'a>(harness: &'a Harness<App>) -> &'a SnakeSession {
        harness.state().world().resource()
    }

    #[test]
    fn steps_by_one_move() {
        let mut harness = harness();
        click(&mut harness, "One move");
        click(&mut harness, "One move");
        assert_eq!(session(&harness).board().moves(), 2);
        click(&mut harness, "Restart");
        assert_eq!(session(&harness).board().moves(), 0);
    }

    #[test]
    fn rules_apply_at_once_unless_impossible() {
        let mut harness = harness();
        click(&mut harness, "Rules");
        click(&mut harness, "Wrap around");
        let rules = session(&harness).board().rules();
        assert_eq!((rules.edges, &*rules.name), (Edges::Wrap, "Custom"));

        let mut settings = harness
            .state_mut()
            .world_mut()
            .resource_mut::<SnakeSettings>();
        settings.rules.map = SnakeMap::open(2, 9);
        harness.run_steps(3);
        harness.get_by_label("the width is 2, but must be from 4 to 128");
        assert_eq!(session(&harness).board().rules().map.width(), 24);
    }
}
