//! The operations that need more than a click: move, stack, fill and replace.

use bevy_egui::egui::{Button, DragValue, Grid, TextEdit, Ui};
use bevy_tickwork_redstone::{
    EditCommand, EditDirection, Facing, ParseBlockError, PasteAir, Transfer,
};

use crate::theme;

const DIRECTIONS: [(Facing, &str, &str); 6] = [
    (Facing::North, "N", "North, towards -Z"),
    (Facing::East, "E", "East, towards +X"),
    (Facing::South, "S", "South, towards +Z"),
    (Facing::West, "W", "West, towards -X"),
    (Facing::Up, "Up", "Up, towards +Y"),
    (Facing::Down, "Down", "Down, towards -Y"),
];

/// What has been typed and chosen.
pub struct Forms {
    direction: Facing,
    amount: u16,
    air: PasteAir,
    block: String,
    only: String,
    /// What was wrong with the last two, until they are edited.
    problem: Option<ParseBlockError>,
}

impl Default for Forms {
    fn default() -> Self {
        Self {
            direction: Facing::East,
            amount: 1,
            air: PasteAir::default(),
            block: "stone".to_owned(),
            only: String::new(),
            problem: None,
        }
    }
}

impl Forms {
    /// Returns the command that the user has asked for.
    pub(super) fn show(&mut self, ui: &mut Ui) -> Option<EditCommand> {
        ui.horizontal(|ui| {
            ui.strong("Move and stack");
            let chosen = DIRECTIONS.iter().find(|it| it.0 == self.direction);
            ui.weak(chosen.map_or("", |it| it.2));
        });
        let transfer = self.transfer(ui);
        ui.separator();
        ui.strong("Fill and replace");
        transfer.or(self.fill(ui))
    }

    fn transfer(&mut self, ui: &mut Ui) -> Option<EditCommand> {
        ui.horizontal(|ui| {
            for (side, label, hint) in DIRECTIONS {
                let choice = Button::selectable(self.direction == side, label);
                let choice = ui.add(choice.frame_when_inactive(true));
                if choice.on_hover_text(hint).clicked() {
                    self.direction = side;
                }
            }
        });
        let row = ui.horizontal(|ui| {
            let amount = ui.add(
                DragValue::new(&mut self.amount)
                    .range(1..=u16::MAX)
                    .speed(0.1),
            );
            ui.ctx()
                .accesskit_node_builder(amount.id, |node| node.set_label("Amount"));
            amount.on_hover_text("How far to move, or how many copies to stack");
            let moves = ui
                .button("Move")
                .on_hover_text("Moves the blocks and the box");
            let stacks = ui
                .button("Stack")
                .on_hover_text("Repeats the box, each copy touching the last");
            edit_air(ui, &mut self.air);
            let transfer = Transfer {
                direction: EditDirection::Towards(self.direction),
                air: self.air,
                selects: moves.clicked(),
            };
            if moves.clicked() {
                return Some(EditCommand::Move(self.amount.into(), transfer));
            }
            stacks
                .clicked()
                .then(|| EditCommand::Stack(self.amount.into(), transfer))
        });
        row.inner
    }

    fn fill(&mut self, ui: &mut Ui) -> Option<EditCommand> {
        let rows = Grid::new("fill").num_columns(2).show(ui, |ui| {
            [
                (
                    &mut self.block,
                    "Fill",
                    "Block",
                    "such as red_wool",
                    "Puts this block in every cell",
                ),
                (
                    &mut self.only,
                    "Replace",
                    "Blocks to replace",
                    "all but air",
                    "Puts the block above in place of these",
                ),
            ]
            .map(|(text, verb, label, example, hint)| {
                let button = ui.add(Button::new(verb).min_size([60.0, 0.0].into()));
                let field = ui.add(TextEdit::singleline(text).hint_text(example));
                ui.ctx()
                    .accesskit_node_builder(field.id, |node| node.set_label(label));
                self.problem.take_if(|_| field.changed());
                ui.end_row();
                button.on_hover_text(hint).clicked()
            })
        });
        let [fills, replaces] = rows.inner;
        let mut command = None;
        if fills || replaces {
            let parsed = self.fill_command(replaces);
            (command, self.problem) = (parsed.clone().ok(), parsed.err());
        }
        if let Some(problem) = &self.problem {
            ui.colored_label(theme::RED, format!("Not done: {problem}."));
        }
        command
    }

    fn fill_command(&self, replaces: bool) -> Result<EditCommand, ParseBlockError> {
        Ok(EditCommand::Fill {
            region: None,
            only: replaces.then(|| self.only.parse()).transpose()?,
            block: self.block.parse()?,
        })
    }
}

/// Returns whether the user has changed it.
pub(super) fn edit_air(ui: &mut Ui, air: &mut PasteAir) -> bool {
    let mut is_skipped = *air == PasteAir::Skipped;
    let hint = "Empty cells leave the blocks that they land on, instead of erasing them";
    let checkbox = ui.checkbox(&mut is_skipped, "Skip air").on_hover_text(hint);
    *air = PasteAir::skipped_if(is_skipped);
    checkbox.changed()
}
