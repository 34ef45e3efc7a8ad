//! The picked block.

mod container;
mod feeds;
mod properties;
mod sign;

use bevy::prelude::*;
use bevy_egui::egui::{self, Id, Label, Response, RichText, Sense, Ui};
use bevy_tickwork_redstone::{
    Adjustment, Block, BlockAction, BlockCatalog, BlockPos, CameraAction, Circuit, CircuitView,
    EditAction, HandAction, LooseBlock, RedstoneEditor, SignPlaced,
};
use egui_phosphor::regular as icon;

use self::container::SlotEditor;
use super::pictures::{Pictures, paint_slot};
use crate::theme;

const PICTURE_SIZE: f32 = 42.0;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<BlockForm>().add_observer(
        |placed: On<SignPlaced>, mut form: ResMut<BlockForm>| {
            form.new_sign = Some(placed.pos);
        },
    );
}

/// What the user is in the middle of in the [`block_panel`].
#[derive(Resource, Debug, Default)]
pub struct BlockForm {
    /// A sign that has just been placed, and is to get the keyboard.
    new_sign: Option<BlockPos>,
    /// The widget that has made a change, for as long as it is typed in or dragged.
    gesture: Option<Id>,
    slots: SlotEditor,
}

/// Sends each change of a widget at once, so that nothing waits in the panel to be lost.
struct Changes<'a, 'w, 's> {
    pos: BlockPos,
    gesture: &'a mut Option<Id>,
    commands: &'a mut Commands<'w, 's>,
}

impl Changes<'_, '_, '_> {
    /// All that one widget changes in one go is one step of the history.
    fn send(&mut self, widget: &Response, adjustment: Adjustment) {
        let goes_on = self.gesture.replace(widget.id) == Some(widget.id);
        self.commands.trigger(if goes_on {
            BlockAction::Amend(self.pos, adjustment)
        } else {
            BlockAction::Adjust(self.pos, adjustment)
        });
    }
}

/// The picked block: its properties, text and stacks to change, and what it is wired to.
pub fn block_panel(
    InMut(ui): InMut<Ui>,
    mut commands: Commands,
    editor: Single<(&CircuitView, &Circuit, &BlockCatalog), With<RedstoneEditor>>,
    mut form: ResMut<BlockForm>,
    mut pictures: ResMut<Pictures>,
) {
    let (view, circuit, catalog) = *editor;
    let (form, commands) = (&mut *form, &mut commands);
    // The click that has placed the sign would take the focus away again.
    let is_clicking = ui.input(|input| input.pointer.any_click());
    let new_sign = form.new_sign.take_if(|_| !is_clicking);
    let Some(pos) = view
        .selected
        .filter(|&pos| circuit.block(pos) != Block::Air)
    else {
        ui.weak("Click a block with an empty hand to see and change it here.");
        return;
    };
    // A field's cursor belongs to one block.
    ui.push_id(pos, |ui| {
        show_heading(ui, circuit, catalog, pos, &mut pictures);
        show_buttons(ui, circuit.block(pos), pos, commands);
        let (cell, gesture) = (circuit.get(pos), &mut form.gesture);
        let changes = &mut Changes {
            pos,
            gesture,
            commands,
        };
        properties::show(ui, &catalog.properties(cell), changes);
        if let Some(text) = catalog.sign(cell) {
            sign::show(ui, text, new_sign == Some(pos), changes);
        }
        form.slots.show(ui, circuit, &mut pictures, changes);
        if let Some(other) = feeds::show(ui, circuit, catalog, pos) {
            commands.trigger(EditAction::Pick(other));
        }
    });
    let is_busy = |id| ui.memory(|memory| memory.has_focus(id)) || ui.ctx().is_being_dragged(id);
    form.gesture = form.gesture.filter(|&id| is_busy(id));
}

fn show_heading(
    ui: &mut Ui,
    circuit: &Circuit,
    catalog: &BlockCatalog,
    pos: BlockPos,
    pictures: &mut Pictures,
) {
    let cell = circuit.get(pos);
    ui.horizontal(|ui| {
        let (rect, frame) = ui.allocate_exact_size(egui::Vec2::splat(PICTURE_SIZE), Sense::hover());
        paint_slot(ui, &frame, "Picture", false);
        if let Some(block) = LooseBlock::copy_of(circuit, catalog, pos) {
            pictures.paint_block(ui, rect, &block);
        }
        ui.vertical(|ui| {
            let name = RichText::new(catalog.label(cell)).size(15.0).strong();
            ui.add(Label::new(name).truncate())
                .on_hover_text(catalog.describe(cell));
            ui.horizontal_wrapped(|ui| {
                ui.spacing_mut().item_spacing.x = 10.0;
                ui.weak(pos.to_string());
                if !matches!(cell.block, Block::Inert(_) | Block::Container { .. }) {
                    let power = cell.state.power;
                    let color = if power > 0 { theme::RED } else { theme::MUTED };
                    let locked = if cell.state.locked { ", locked" } else { "" };
                    ui.colored_label(color, format!("power {power}{locked}"));
                }
                if let Some(delay) = circuit.delay(pos) {
                    ui.weak(format!("delay {delay}"))
                        .on_hover_text("How many game ticks it takes to answer");
                }
            });
        });
    });
}

fn show_buttons(ui: &mut Ui, block: Block, pos: BlockPos, commands: &mut Commands) {
    let is_worked = matches!(
        block,
        Block::Lever { .. }
            | Block::Button { .. }
            | Block::Plate(_)
            | Block::Door { .. }
            | Block::Trapdoor { .. }
            | Block::Gate { .. }
            | Block::Source
    );
    ui.horizontal(|ui| {
        let mut button = |icon: &str, label: &str, hint: &str| {
            let button = ui.button(format!("{icon} {label}"));
            button.on_hover_text(hint).clicked()
        };
        if is_worked && button(icon::HAND_TAP, "Use", "Work it, as a player does") {
            commands.trigger(EditAction::Use(pos));
        }
        if button(icon::EYEDROPPER, "Take", "Hold a copy of it (middle click)") {
            commands.trigger(HandAction::Take(pos));
        }
        if button(icon::CROSSHAIR, "Go to", "Look at it from close by") {
            commands.trigger(CameraAction::GoTo(pos));
        }
        if button(icon::HAMMER, "Break", "Remove it") {
            commands.trigger(EditAction::Break(pos));
        }
    });
}
