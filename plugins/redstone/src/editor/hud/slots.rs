//! The slots of the picked container.

use bevy::{
    input::keyboard::Key, picking::hover::Hovered, platform::collections::HashMap, prelude::*,
};

use super::{
    SlotPanel,
    layout::{ACCENT, BORDER, MUTED, RED, SURFACE, TEXT, frame, label, picture},
};
use crate::{
    BlockCatalog, Circuit, CircuitView, Inventory, ItemStack,
    editor::{EditorSystems, RedstoneEditor, input::is_held, stacks::SlotClick},
};

const SLOT_SIZE: f32 = 34.0;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(fill_panel)
        .add_observer(click)
        .add_systems(Update, (show_panel, show_slots).in_set(EditorSystems::Show));
}

#[derive(Component)]
struct Caption;

#[derive(Component)]
struct Grid;

/// Its children are a picture and a count.
#[derive(Component)]
#[require(Hovered)]
pub(super) struct Slot(u8);

impl Slot {
    /// What it holds, and what a click on it does.
    pub(super) fn hint(&self, circuit: &Circuit, view: &CircuitView) -> String {
        let stacks = view.selected.and_then(|pos| circuit.inventory(pos));
        let content = match stacks.map(|it| (it.get(self.0), it.is_disabled(self.0))) {
            Some((Some(stack), _)) => &stack.to_string(),
            Some((None, true)) => "Disabled",
            _ => "Empty",
        };
        format!("{content}. Click adds one, right-click takes one, and with Shift a stack")
    }
}

fn fill_panel(added: On<Add, SlotPanel>, mut commands: Commands) {
    let grid = Node {
        display: Display::Grid,
        row_gap: px(2),
        column_gap: px(2),
        margin: UiRect::bottom(px(4)),
        ..default()
    };
    let slots = Children::spawn(SpawnIter((0..Inventory::CHEST).map(slot)));
    let children = children![(Caption, label("", 13.0, MUTED)), (Grid, grid, slots)];
    commands.entity(added.entity).insert(children);
}

fn slot(number: u8) -> impl Bundle {
    let corner = Node {
        position_type: PositionType::Absolute,
        right: px(0),
        bottom: px(0),
        ..default()
    };
    let count = (label("", 12.0, TEXT), corner, BackgroundColor(SURFACE));
    (
        (
            Slot(number),
            frame(SLOT_SIZE, SLOT_SIZE),
            BackgroundColor(SURFACE),
        ),
        children![picture(default()), count],
    )
}

fn click(
    press: On<Pointer<Press>>,
    mut commands: Commands,
    slots: Query<&Slot>,
    keys: Res<ButtonInput<Key>>,
) {
    if let Ok(&Slot(slot)) = slots.get(press.entity)
        && press.button != PointerButton::Middle
    {
        commands.trigger(SlotClick {
            slot,
            puts: press.button == PointerButton::Primary,
            all: is_held(&keys, Key::Shift),
        });
    }
}

fn show_panel(
    dimension: Single<(&Circuit, &CircuitView, &BlockCatalog), With<RedstoneEditor>>,
    mut panels: Query<&mut Node, With<SlotPanel>>,
    mut grids: Query<&mut Node, (With<Grid>, Without<SlotPanel>)>,
    mut captions: Query<&mut Text, With<Caption>>,
) {
    let (circuit, view, catalog) = *dimension;
    let picked = view.selected.filter(|&pos| circuit.slot_count(pos) > 0);
    for panel in &mut panels {
        show_if(panel, picked.is_some());
    }
    let Some(pos) = picked else {
        return;
    };
    let columns = match circuit.slot_count(pos) {
        9 => 3,
        count => count.min(9),
    };
    for grid in &mut grids {
        grid.map_unchanged(|node| &mut node.grid_template_columns)
            .set_if_neq(RepeatedGridTrack::px(u16::from(columns), SLOT_SIZE));
    }
    let java = catalog.java_state(circuit.get(pos));
    for mut caption in &mut captions {
        caption.set_if_neq(Text(format!("{} at {pos}", java.name())));
    }
}

fn show_slots(
    dimension: Single<(&Circuit, &CircuitView), With<RedstoneEditor>>,
    mut slots: Query<(&Slot, &Hovered, &Children, &mut Node, &mut BorderColor)>,
    mut pictures: Query<(&mut ImageNode, &mut Visibility)>,
    mut counts: Query<&mut Text>,
    mut images: ResMut<Assets<Image>>,
    mut icons: Local<HashMap<String, Handle<Image>>>,
) {
    let (circuit, view) = *dimension;
    let Some((pos, stacks)) = view
        .selected
        .and_then(|pos| Some((pos, circuit.inventory(pos)?)))
    else {
        return;
    };
    for (&Slot(slot), hovered, children, node, mut border) in &mut slots {
        show_if(node, slot < circuit.slot_count(pos));
        border.set_if_neq(BorderColor::all(match hovered.get() {
            true => ACCENT,
            false if stacks.is_disabled(slot) => RED,
            false => BORDER,
        }));
        let stack = stacks.get(slot);
        if let Ok((picture, mut visibility)) = pictures.get_mut(children[0]) {
            visibility.set_if_neq(stack.map_or(Visibility::Hidden, |_| Visibility::Inherited));
            if let Some(stack) = stack {
                let icon = icons
                    .entry_ref(stack.name())
                    .or_insert_with(|| images.add(stack.icon()));
                picture
                    .map_unchanged(|it| &mut it.image)
                    .set_if_neq(icon.clone());
            }
        }
        if let Ok(mut text) = counts.get_mut(children[1]) {
            let count = stack.map(ItemStack::count).filter(|&count| count > 1);
            text.set_if_neq(Text(count.map_or_else(String::new, |it| it.to_string())));
        }
    }
}

fn show_if(node: Mut<Node>, is_shown: bool) {
    let display = if is_shown {
        Display::Flex
    } else {
        Display::None
    };
    node.map_unchanged(|node| &mut node.display)
        .set_if_neq(display);
}
