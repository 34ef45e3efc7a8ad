//! The picked block, with its sources and its targets.

use bevy_egui::egui::{Button, Color32, DragValue, Label, RichText, ScrollArea, Ui};
use bevy_tickwork_redstone::{BlockCatalog, BlockPos, Circuit, Inventory};

/// As they are outlined in the scene.
const SOURCES: Color32 = Color32::from_rgb(0x5a, 0xa9, 0xe6);
const TARGETS: Color32 = Color32::from_rgb(0x5f, 0xd3, 0x8d);

const LIST_HEIGHT: f32 = 58.0;

pub(super) fn show(
    ui: &mut Ui,
    circuit: &Circuit,
    catalog: &BlockCatalog,
    picked: &mut Option<BlockPos>,
) {
    ui.horizontal(|ui| {
        ui.strong("Picked block");
        let mut pos = picked.unwrap_or_default();
        let axes = [(&mut pos.x, "x "), (&mut pos.y, "y "), (&mut pos.z, "z ")];
        let fields = axes.map(|(value, axis)| DragValue::new(value).speed(0.1).prefix(axis));
        if fields.map(|field| ui.add(field).changed()).contains(&true) {
            *picked = Some(pos);
        }
        if picked.is_some() && ui.button("Clear").clicked() {
            *picked = None;
        }
    });
    let Some(pos) = *picked else {
        ui.weak("Click a block in the editor, or type its position.");
        return;
    };

    let cell = circuit.get(pos);
    let class = cell
        .block
        .class()
        .map_or("No part".to_owned(), |class| format!("{class:?}"));
    let name = name_at(circuit, catalog, pos);
    ui.label(format!("{class}: {name}, power {}", cell.state.power))
        .on_hover_text(catalog.describe(cell));

    if let Some(stacks) = circuit.inventory(pos) {
        show_stacks(ui, stacks, circuit.slot_count(pos));
    }

    let sources = ("Sources", SOURCES, circuit.sources(pos));
    let targets = ("Targets", TARGETS, circuit.targets(pos));
    for (title, colour, mut links) in [sources, targets] {
        ui.label(RichText::new(format!("{title}: {}", links.len())).color(colour));
        // The ends of the wires matter more than the wires.
        links.sort_by_key(|link| {
            let block = circuit.block(link.pos);
            (block.is_dust(), block.is_conductor(), link.loss)
        });
        list(title).show(ui, |ui| {
            for link in links {
                let (pos, loss) = (link.pos, link.loss);
                let name = name_at(circuit, catalog, pos);
                let side = if link.side { ", at the side" } else { "" };
                let row = Button::new(format!("{name} at {pos}, loss {loss}{side}"));
                if ui.add(row.small().frame(false).truncate()).clicked() {
                    *picked = Some(pos);
                }
            }
        });
    }
}

fn show_stacks(ui: &mut Ui, stacks: &Inventory, slots: u8) {
    ui.label(format!(
        "Stacks: {} in {slots} slots",
        stacks.iter().count()
    ));
    list("Stacks").show(ui, |ui| {
        for slot in 0..slots {
            let content = match stacks.get(slot) {
                Some(stack) => &stack.to_string(),
                None if stacks.is_disabled(slot) => "disabled",
                None => continue,
            };
            ui.add(Label::new(format!("{slot}: {content}")).truncate());
        }
    });
}

fn list(title: &str) -> ScrollArea {
    ScrollArea::vertical()
        .id_salt(title)
        .auto_shrink([false, true])
        .min_scrolled_height(LIST_HEIGHT)
        .max_height(LIST_HEIGHT)
}

fn name_at(circuit: &Circuit, catalog: &BlockCatalog, pos: BlockPos) -> String {
    let mut state = catalog.describe(circuit.get(pos));
    state.truncate(state.find('[').unwrap_or(state.len()));
    state
}
