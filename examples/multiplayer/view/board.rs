//! The snakes' board, with the gates and the gold laid over it.

use bevy::prelude::*;
use bevy_tickwork::{prelude::*, snake::OnSquare};

use super::style;
use crate::game::{arena::Gate, clockwork::GateState, round::Gold};

#[derive(Component)]
pub struct GateNode(Gate);

/// It is there all the time, so that the game's own [`Gold`] needs nothing to be drawn with.
#[derive(Component)]
pub struct GoldNode;

pub fn board() -> impl Bundle {
    let mut view = SnakeView::default().without_menus();
    view.show_hud = false;
    let framed = |border, radius| Node {
        border: UiRect::all(px(border)),
        border_radius: BorderRadius::all(percent(radius)),
        ..default()
    };
    let gates = Gate::BOTH.into_iter().flat_map(move |gate| {
        let squares = gate.squares();
        squares.map(move |square| (GateNode(gate), OnSquare(square), framed(2, 15)))
    });
    let gold = (
        GoldNode,
        OnSquare::default(),
        framed(3, 50),
        BackgroundColor(style::GOLD),
        BorderColor::all(style::GOLD.darker(0.25)),
        BoxShadow::new(style::GOLD.with_alpha(0.5), px(0), px(0), px(2), px(8)),
    );
    (view, Children::spawn((SpawnIter(gates), Spawn(gold))))
}

pub fn show_gates(
    circuit: Single<&Circuit>,
    tick: Res<GameTick>,
    mut nodes: Query<(&GateNode, &mut BackgroundColor, &mut BorderColor)>,
) {
    let flickers = (tick.get() / 8).is_multiple_of(2);
    for (&GateNode(gate), mut background, mut border) in &mut nodes {
        let (fill, edge) = match GateState::of(gate, &circuit) {
            GateState::Shut => (1.0, 1.0),
            GateState::AboutToShut if flickers => (0.3, 1.0),
            GateState::AboutToShut => (0.0, 1.0),
            GateState::Open => (0.0, 0.12),
        };
        let color = style::gate_color(gate);
        background.set_if_neq(BackgroundColor(color.with_alpha(fill)));
        border.set_if_neq(BorderColor::all(color.lighter(0.1).with_alpha(edge)));
    }
}

/// It shrinks as its time runs out.
pub fn show_gold(
    gold: Option<Single<(Entity, &Gold)>>,
    timers: Res<Timers>,
    node: Single<(&mut OnSquare, &mut UiTransform, &mut Visibility), With<GoldNode>>,
) {
    let (mut place, mut transform, mut visibility) = node.into_inner();
    visibility.set_if_neq(style::shown_if(gold.is_some()));
    if let Some(&(entity, &Gold(square))) = gold.as_deref() {
        place.set_if_neq(OnSquare(square));
        let age = timers.progress(entity).unwrap_or_default();
        transform.scale = Vec2::splat(1.0 - 0.55 * age);
    }
}
