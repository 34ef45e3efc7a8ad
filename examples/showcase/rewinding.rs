//! Records the tab that is shown, so that the inspector's timeline can rewind it.
//!
//! The plugins' state is recorded as it is. A tab only registers its own, as it would for a save.

use bevy::prelude::*;
use bevy_tickwork::{prelude::*, redstone::BuildOpened};

use crate::Tab;

pub fn plugin(app: &mut App) {
    // What a seek brings back must still go with its tab.
    app.save_passive_component::<DespawnOnExit<Tab>>()
        .add_systems(Update, begin_anew.run_if(state_changed::<Tab>))
        .add_observer(forget_earlier_build);
}

/// The ticks of one tab would make no sense in the scene of another.
fn begin_anew(
    tab: Res<State<Tab>>,
    mut timeline: ResMut<Timeline>,
    mut time: ResMut<Time<Virtual>>,
) {
    time.unpause();
    timeline.clear();
    // Its thousand tweens change on every tick, and a dev build cannot record that at full speed.
    if **tab == Tab::Timers {
        timeline.stop_recording();
    } else {
        timeline.start_recording();
    }
}

/// Nor would one build under the name of another.
fn forget_earlier_build(_: On<BuildOpened>, tab: Res<State<Tab>>, mut timeline: ResMut<Timeline>) {
    if **tab == Tab::Redstone {
        timeline.clear();
    }
}
