//! The nine blocks at hand.

use bevy::prelude::*;
use bevy_egui::egui::{self, Align2, FontId, Label, RichText, Sense, Ui, vec2};
use bevy_tickwork_redstone::{EditorHand, HandAction, RedstoneEditor, Tool};

use super::{
    palette::with_tooltip,
    pictures::{Pictures, paint_slot},
};
use crate::theme;

const SLOT: f32 = 36.0;
const GAP: f32 = 3.0;
/// The slots leave the middle before the name beside them gets less than this.
const NAME_WIDTH: f32 = 150.0;

/// The nine blocks at hand in one row, 36 points high, and the name of the one that is held.
pub fn hotbar(
    InMut(ui): InMut<Ui>,
    mut commands: Commands,
    editor: Single<(&RedstoneEditor, &EditorHand)>,
    mut pictures: ResMut<Pictures>,
) {
    let (editor, hand) = *editor;
    let is_building = editor.tool() == Tool::Build;
    let spare = ui.available_width() - EditorHand::SLOTS as f32 * (SLOT + GAP);
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = GAP;
        ui.add_space((spare / 2.0).min(spare - NAME_WIDTH).max(0.0));
        for (index, block) in hand.slots().iter().enumerate() {
            let (rect, slot) = ui.allocate_exact_size(egui::Vec2::splat(SLOT), Sense::click());
            let (key, is_selected) = (index + 1, index == hand.selected());
            let is_held = is_building && is_selected;
            paint_slot(ui, &slot, &format!("{key}: {}", block.label()), is_held);
            pictures.paint_block(ui, rect.shrink(1.0), block);
            // The palette fills the selected slot even while the hand is empty.
            let color = if is_selected {
                theme::ACCENT
            } else {
                theme::MUTED
            };
            let (corner, font) = (rect.min + vec2(3.0, 1.0), FontId::proportional(10.0));
            ui.painter()
                .text(corner, Align2::LEFT_TOP, key, font, color);
            if with_tooltip(slot, block).clicked() {
                commands.trigger(if is_held {
                    HandAction::Empty
                } else {
                    HandAction::Select(index)
                });
            }
        }
        let name = if is_building {
            RichText::new(hand.block().label())
        } else {
            RichText::new("Empty hand").weak()
        };
        ui.add_space(6.0);
        ui.add(Label::new(name).truncate());
    });
}
