//! What the parts of the stage are made of. Read `frame.rs` first, then `drawn.rs`.

mod button;
mod drawn;
mod focus;
mod frame;
pub(super) mod markup;
mod scaled_theme;
mod scroll;

use bevy::prelude::*;
use bevy_tickwork_core::WakeSystems;
pub(super) use button::{ButtonAction, ButtonPressed, StageButton};
pub(super) use drawn::Drawn;
pub(super) use focus::{Focus, FocusNavigation, Focusable, highlight_buttons};
pub(super) use frame::{DialogueNodes, StageFrame, column, cover, fit_frame};
pub(super) use scaled_theme::{ScaledTheme, TextRole};
pub(super) use scroll::scrolling_list;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(button::record_pointer_button)
        .add_observer(button::activate_button)
        .add_observer(focus::focus_under_pointer)
        .add_observer(focus::unfocus_on_leaving)
        .add_observer(scroll::scroll_by_wheel)
        .add_systems(Last, frame::wake_to_refit.in_set(WakeSystems::Request));
}
