//! The slots of the picked container.

use bevy_egui::egui::{
    self, Align, Align2, Button, DragValue, FontId, Label, Layout, Response, Sense, TextEdit, Ui,
    WidgetInfo, WidgetType, vec2,
};
use bevy_tickwork_redstone::{Adjustment, Block, Circuit, Inventory, ItemStack, MAX_POWER, Rules};
use egui_phosphor::regular as icon;

use super::Changes;
use crate::{
    theme,
    workbench::{
        palette::PALETTE,
        pictures::{Pictures, paint_slot, result_row},
        search_field::SearchField,
    },
};

const COLUMNS: u8 = 9;
const GAP: f32 = 2.0;
const MAX_CELL: f32 = 36.0;
const MAX_RESULTS: usize = 6;
/// What an anvil accepts.
const MAX_NAME: usize = 50;

#[derive(Debug, Default)]
pub(super) struct SlotEditor {
    slot: u8,
    search: SearchField,
}

impl SlotEditor {
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        circuit: &Circuit,
        pictures: &mut Pictures,
        changes: &mut Changes,
    ) {
        let (pos, rules) = (changes.pos, circuit.rules());
        let Some(before) = circuit.inventory(pos) else {
            return;
        };
        let (mut stacks, count) = (before.clone(), circuit.slot_count(pos));
        self.slot = self.slot.min(count - 1);
        let is_crafter = matches!(circuit.block(pos), Block::Crafter { .. });

        ui.separator();
        let widgets = [
            show_title(ui, &mut stacks),
            self.show_grid(ui, &mut stacks, count, pictures),
            self.show_stack(ui, &mut stacks, rules, is_crafter),
            self.show_search(ui, &mut stacks, rules, pictures),
        ];
        if let Some(widget) = widgets.into_iter().flatten().next() {
            changes.send(&widget, Adjustment::Stacks(stacks));
        }
        show_levels(ui, circuit, changes);
    }

    /// This and the next ones return the widget that has changed the `stacks`.
    fn show_grid(
        &mut self,
        ui: &mut Ui,
        stacks: &mut Inventory,
        count: u8,
        pictures: &mut Pictures,
    ) -> Option<Response> {
        // Droppers and crafters are square, and a bookshelf has two rows.
        let columns = if matches!(count, 6 | 9) { 3 } else { COLUMNS };
        let step = ((ui.available_width() + GAP) / f32::from(COLUMNS)).min(MAX_CELL);
        let size = vec2(columns.into(), count.div_ceil(columns).into()) * step;
        let (id, grid) = ui.allocate_space(size - vec2(GAP, GAP));
        let mut changed = None;
        for slot in 0..count {
            let corner = grid.min + vec2((slot % columns).into(), (slot / columns).into()) * step;
            let rect = egui::Rect::from_min_size(corner, egui::Vec2::splat(step - GAP));
            let cell = ui.interact(rect, id.with(slot), Sense::click());
            let label = format!("Slot {slot}: {}", content(stacks, slot));
            paint_slot(ui, &cell, &label, slot == self.slot);
            if let Some(stack) = stacks.get(slot) {
                pictures.paint_stack(ui, rect, stack);
            } else if stacks.is_disabled(slot) {
                let (middle, font) = (rect.center(), FontId::proportional(18.0));
                ui.painter()
                    .text(middle, Align2::CENTER_CENTER, icon::X, font, theme::RED);
            }
            let cell = cell.on_hover_ui(|ui| {
                ui.label(label);
                ui.weak("Right-click: copy the marked slot here, or empty this one");
            });
            if cell.clicked() {
                self.slot = slot;
            } else if cell.secondary_clicked() {
                let copy = stacks.get(self.slot).filter(|_| stacks.get(slot).is_none());
                stacks.set(slot, copy.cloned());
                changed = Some(cell);
            }
        }
        changed
    }

    fn show_stack(
        &self,
        ui: &mut Ui,
        stacks: &mut Inventory,
        rules: Rules,
        is_crafter: bool,
    ) -> Option<Response> {
        let slot = self.slot;
        let Some(stack) = stacks.get(slot).cloned() else {
            let row = ui.horizontal(|ui| {
                ui.weak(format!("Slot {slot} is empty."));
                let mut is_disabled = stacks.is_disabled(slot);
                let checkbox = is_crafter.then(|| ui.checkbox(&mut is_disabled, "Disabled"));
                stacks.set_disabled(slot, is_disabled);
                checkbox.filter(Response::changed)
            });
            return row.inner;
        };
        let (mut count, mut name) = (stack.count(), stack.custom_name().unwrap_or("").to_owned());
        let limit = stack.stack_limit(rules);
        let row = ui.horizontal(|ui| {
            let number = DragValue::new(&mut count).range(1..=limit).speed(0.25);
            let number = ui.add(number.clamp_existing_to_range(false));
            number.widget_info(|| WidgetInfo::labeled(WidgetType::DragValue, true, "Count"));
            let rest = ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let remove = ui.button(icon::TRASH).on_hover_text("Empty the slot");
                remove.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, "Empty slot"));
                let field = TextEdit::singleline(&mut name).id_salt(slot);
                let field = field.hint_text("Custom name").char_limit(MAX_NAME);
                let field = ui.add(field.desired_width(90.0));
                field
                    .widget_info(|| WidgetInfo::labeled(WidgetType::TextEdit, true, "Custom name"));
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    ui.add(Label::new(words(stack.name())).truncate());
                });
                (field, remove)
            });
            (number.on_hover_text(format!("Up to {limit}")), rest.inner)
        });
        let (widget, stack) = match row.inner {
            (number, _) if number.changed() => (number, Some(stack.with_count(count))),
            (_, (_, remove)) if remove.clicked() => (remove, None),
            (_, (field, _)) if !field.changed() => return None,
            (_, (field, _)) if name.is_empty() => (field, Some(stack.without_custom_name())),
            (_, (field, _)) => (field, Some(stack.with_custom_name(name))),
        };
        stacks.set(slot, stack);
        Some(widget)
    }

    fn show_search(
        &mut self,
        ui: &mut Ui,
        stacks: &mut Inventory,
        rules: Rules,
        pictures: &mut Pictures,
    ) -> Option<Response> {
        let field = self.search.show(ui, "Search items");
        if self.search.is_blank() {
            return None;
        }
        let mut results = PALETTE.search_items(&self.search.text);
        let more = results.len().saturating_sub(MAX_RESULTS);
        results.truncate(MAX_RESULTS);
        let mut chosen = self.search.entered(&field, &results).copied();
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = GAP;
            for (index, &name) in results.iter().enumerate() {
                let (row, picture) = result_row(ui, &words(name), index == self.search.marked);
                pictures.paint_stack(ui, picture, &ItemStack::new(name, 1));
                chosen = chosen.or(row.clicked().then_some(name));
            }
        });
        if results.is_empty() {
            ui.weak("No item has such a name.");
        } else if more > 0 {
            ui.weak(format!("and {more} more"));
        }
        let item = ItemStack::new(chosen?, 1);
        let count = stacks.get(self.slot).map_or(1, ItemStack::count);
        let count = count.min(item.stack_limit(rules));
        stacks.set(self.slot, item.with_count(count));
        self.search.clear();
        Some(field)
    }
}

fn show_title(ui: &mut Ui, stacks: &mut Inventory) -> Option<Response> {
    let row = ui.horizontal(|ui| {
        ui.strong("Items");
        let layout = Layout::right_to_left(Align::Center);
        let has_any = *stacks != Inventory::default();
        ui.with_layout(layout, |ui| {
            ui.add_enabled(has_any, Button::new("Clear").small())
        })
    });
    let clear = Some(row.inner.inner).filter(Response::clicked)?;
    *stacks = Inventory::default();
    Some(clear)
}

/// A button for each strength, with the present one marked.
fn show_levels(ui: &mut Ui, circuit: &Circuit, changes: &mut Changes) {
    let now = circuit.container_level(changes.pos).unwrap_or(0);
    ui.weak(format!("A comparator reads {now}."));
    let Some(highest) = circuit.max_container_level(changes.pos) else {
        return;
    };
    let (id, row) = ui.allocate_space(vec2(ui.available_width(), 20.0));
    let step = (row.width() + 1.0) / f32::from(MAX_POWER + 1);
    for level in 0..=highest {
        let corner = row.min + vec2(f32::from(level) * step, 0.0);
        let rect = egui::Rect::from_min_size(corner, vec2(step - 1.0, row.height()));
        let button = ui.interact(rect, id.with(level), Sense::click());
        let label = format!("Fill to signal strength {level}");
        paint_slot(ui, &button, &label, level == now);
        let font = FontId::proportional(11.0);
        ui.painter().text(
            rect.center(),
            Align2::CENTER_CENTER,
            level,
            font,
            theme::TEXT,
        );
        let button = button.on_hover_text(label + ", in place of what it holds");
        if button.clicked() {
            changes.send(&button, Adjustment::Level(level));
        }
    }
}

fn content(stacks: &Inventory, slot: u8) -> String {
    let Some(stack) = stacks.get(slot) else {
        let state = if stacks.is_disabled(slot) {
            "disabled"
        } else {
            "empty"
        };
        return state.to_owned();
    };
    let name = stack.custom_name().map(|name| format!(" \"{name}\""));
    let (count, item) = (stack.count(), words(stack.name()));
    format!("{count} {item}{}", name.unwrap_or_default())
}

fn words(name: &str) -> String {
    name.replace('_', " ")
}
