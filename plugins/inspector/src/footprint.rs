//! Tells the inspector's part of egui from the app's own.

use bevy::prelude::*;
use bevy_egui::egui::{self, Context, FocusDirection, Key, LayerId, Order, Pos2};

/// Where the window and the panels were last drawn. Only input that goes there is ours.
#[derive(Resource, Debug, Default)]
pub(crate) struct Footprint {
    areas: Vec<(LayerId, egui::Rect)>,
    /// The latest click was on it, so an open popup is taken to be its own.
    pub was_clicked: bool,
    /// It had the keyboard when the frame began.
    pub had_focus: bool,
    /// It takes all keys, with or without the focus, as an open menu does.
    pub takes_keys: bool,
}

impl Footprint {
    pub fn add(&mut self, layer: LayerId, rect: egui::Rect) {
        self.areas.push((layer, rect));
    }

    pub fn clear(&mut self) {
        self.areas.clear();
        self.takes_keys = false;
    }

    /// Whether it is on top at `position`, in logical pixels.
    pub fn covers(&self, context: &Context, position: Vec2) -> bool {
        let position = Pos2::from(position.to_array()) / context.zoom_factor();
        self.covers_point(context, position)
    }

    /// Whether a dialog of ours is up that lets nothing else be done.
    pub fn has_modal(&self, context: &Context) -> bool {
        let modal = context.memory(egui::Memory::top_modal_layer);
        modal.is_some_and(|modal| self.areas.iter().any(|&(own, _)| own == modal))
    }

    pub fn has_focus(&self, context: &Context) -> bool {
        let focused = context.memory(egui::Memory::focused);
        focused
            .and_then(|id| context.read_response(id))
            .is_some_and(|widget| self.touches(widget.layer_id, widget.rect))
    }

    /// Hands on the focus that a Tab for the game or for the app's own egui has just given to us.
    pub fn pass_on_tab(&self, context: &Context) {
        let (is_tab, is_shifted, pointer) = context.input(|input| {
            let pointer = input.pointer.hover_pos();
            (input.key_pressed(Key::Tab), input.modifiers.shift, pointer)
        });
        let is_for_us = self.had_focus || pointer.is_some_and(|at| self.covers_point(context, at));
        if is_tab && !is_for_us && self.has_focus(context) {
            context.memory_mut(|memory| {
                if let Some(id) = memory.focused() {
                    memory.surrender_focus(id);
                }
                if !is_shifted {
                    memory.move_focus(FocusDirection::Next);
                }
            });
        }
    }

    fn covers_point(&self, context: &Context, point: Pos2) -> bool {
        let layer = context.layer_id_at(point).unwrap_or(LayerId::background());
        self.touches(layer, egui::Rect::from_pos(point))
    }

    fn touches(&self, layer: LayerId, rect: egui::Rect) -> bool {
        self.areas.iter().any(|&(own, area)| match layer.order {
            Order::Foreground if self.was_clicked => true,
            // An app's docked panels are on layers that egui does not tell apart.
            Order::Background => own.order == Order::Background && area.intersects(rect),
            _ => own == layer && area.intersects(rect),
        })
    }
}
