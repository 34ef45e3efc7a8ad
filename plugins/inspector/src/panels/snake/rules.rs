//! Edits the rules of the next game.

use std::{error::Error, ops::RangeInclusive};

use bevy::prelude::*;
use bevy_egui::egui::{DragValue, Grid, TextEdit, Ui, emath::Numeric};
use bevy_tickwork_snake::{Edges, Growth, Pilot, SnakeMap, TailChase, prelude::*};

const PRESETS: [fn() -> SnakeRules; 5] = [
    SnakeRules::modern,
    SnakeRules::classic,
    || SnakeRules::battlesnake_standard(4),
    || SnakeRules::battlesnake_wrapped(4),
    SnakeRules::autopilot_trial,
];

/// Rules as they are being edited, which may be impossible for a while.
#[derive(Default)]
pub(super) struct Draft {
    /// The settings that it was copied from, to notice changes made elsewhere.
    source: Option<SnakeRules>,
    rules: SnakeRules,
    map_text: String,
    problem: Option<String>,
}

impl Draft {
    fn new(rules: &SnakeRules) -> Self {
        Self {
            source: Some(rules.clone()),
            rules: rules.clone(),
            map_text: rules.map.to_string(),
            problem: rules.check().err().map(|error| error.to_string()),
        }
    }

    fn finish(&mut self) -> Result<SnakeRules, Box<dyn Error>> {
        self.rules.map = self.map_text.parse()?;
        self.rules.check()?;
        Ok(self.rules.clone())
    }
}

pub(super) fn edit(
    InMut(ui): InMut<Ui>,
    mut commands: Commands,
    mut settings: ResMut<SnakeSettings>,
    state: Res<State<SnakeState>>,
    mut draft: Local<Draft>,
) {
    if draft.source.as_ref() != Some(&settings.rules) {
        *draft = Draft::new(&settings.rules);
    }
    let mut is_preset_chosen = false;
    ui.horizontal_wrapped(|ui| {
        for preset in PRESETS.map(|preset| preset()) {
            if ui
                .selectable_label(preset.name == draft.rules.name, &preset.name)
                .clicked()
            {
                *draft = Draft {
                    source: draft.source.take(),
                    ..Draft::new(&preset)
                };
                is_preset_chosen = true;
            }
        }
    });

    let before = draft.rules.clone();
    let mut seed = settings.seed;
    Grid::new("numbers").show(ui, |ui| edit_numbers(ui, &mut draft.rules));
    edit_switches(ui, &mut draft.rules);
    ui.horizontal(|ui| {
        let mut is_fixed = seed.is_some();
        ui.checkbox(&mut is_fixed, "Fixed seed");
        seed = is_fixed.then(|| seed.unwrap_or(1));
        if let Some(seed) = &mut seed {
            ui.add(DragValue::new(seed));
        }
    });
    if draft.rules.map != before.map {
        draft.map_text = draft.rules.map.to_string();
    }
    if let Some(problem) = &draft.problem {
        ui.colored_label(ui.visuals().error_fg_color, problem);
    }
    let mut is_map_edited = false;
    ui.collapsing("Map: . floor, # wall, ~ hazard", |ui| {
        let editor = TextEdit::multiline(&mut draft.map_text)
            .code_editor()
            .id_salt("map");
        is_map_edited = ui
            .add(editor.lock_focus(false).desired_width(f32::INFINITY))
            .changed();
    });

    if is_map_edited || draft.rules != before {
        // Keeps a variant's scores out of the preset's tables.
        draft.rules.name = "Custom".into();
    } else if !is_preset_chosen && seed == settings.seed {
        return;
    }
    settings.seed = seed;
    match draft.finish() {
        Ok(rules) => {
            draft.source = Some(rules.clone());
            draft.problem = None;
            settings.rules = rules;
            let has_player =
                (0..settings.rules.snakes).any(|snake| settings.pilot(snake) == Pilot::Player);
            match **state {
                SnakeState::Off => {}
                SnakeState::Playing if !has_player => commands.trigger(SnakeCommand::Start),
                _ => commands.trigger(SnakeCommand::ShowTitle),
            }
        }
        Err(error) => draft.problem = Some(error.to_string()),
    }
}

fn edit_number<T: Numeric>(
    ui: &mut Ui,
    label: &str,
    value: &mut T,
    range: RangeInclusive<T>,
) -> bool {
    ui.label(label);
    let drag = DragValue::new(value)
        .range(range)
        .clamp_existing_to_range(false);
    ui.add(drag.speed(0.1).update_while_editing(false))
        .changed()
}

fn edit_numbers(ui: &mut Ui, rules: &mut SnakeRules) {
    let (mut width, mut height) = (rules.map.width(), rules.map.height());
    let sides = SnakeMap::MIN_SIDE..=SnakeMap::MAX_SIDE;
    if edit_number(ui, "Width", &mut width, sides.clone())
        | edit_number(ui, "Height", &mut height, sides)
    {
        rules.map = SnakeMap::open(width, height);
    }
    ui.end_row();
    edit_number(ui, "Snakes", &mut rules.snakes, 1..=SnakeRules::MAX_SNAKES);
    edit_number(ui, "Length", &mut rules.start_length, 1..=u16::MAX);
    ui.end_row();
    edit_number(ui, "Food", &mut rules.food, 1..=u16::MAX);
    edit_number(ui, "Extra food %", &mut rules.extra_food_percent, 0..=100);
    ui.end_row();
    edit_number(ui, "Hunger", &mut rules.hunger, 0..=99);
    edit_number(ui, "Hazard damage", &mut rules.hazard_damage, 0..=100);
    ui.end_row();
}

fn edit_switches(ui: &mut Ui, rules: &mut SnakeRules) {
    fn switch<T: PartialEq>(ui: &mut Ui, label: &str, value: &mut T, [off, on]: [T; 2]) {
        let mut is_on = *value == on;
        if ui.checkbox(&mut is_on, label).changed() {
            *value = if is_on { on } else { off };
        }
    }

    ui.horizontal_wrapped(|ui| {
        switch(
            ui,
            "Wrap around",
            &mut rules.edges,
            [Edges::Walls, Edges::Wrap],
        );
        switch(
            ui,
            "Grow late",
            &mut rules.growth,
            [Growth::SameMove, Growth::NextMove],
        );
        switch(
            ui,
            "Fatal tail",
            &mut rules.tail_chase,
            [TailChase::Safe, TailChase::Fatal],
        );
    });
}
