//! Lets egui come to rest, so that an app with the inspector can idle.

use bevy::prelude::*;
use bevy_egui::{EguiContext, EguiInput, EguiPreUpdateSet, egui::Event};

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(
        PreUpdate,
        drop_unchanged_modifiers
            .after(EguiPreUpdateSet::ProcessInput)
            .before(EguiPreUpdateSet::BeginPass),
    );
}

/// `bevy_egui` 0.42 reports the modifier keys on every frame, and any event makes egui ask for
/// another frame.
fn drop_unchanged_modifiers(mut contexts: Query<(&mut EguiContext, &mut EguiInput)>) {
    for (mut context, mut input) in &mut contexts {
        let mut held = context.get_mut().input(|input| input.modifiers);
        input.events.retain(|event| match event {
            Event::ModifiersChanged(now) => std::mem::replace(&mut held, *now) != *now,
            _ => true,
        });
    }
}
