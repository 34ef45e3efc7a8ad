//! Keeps an idle app awake while a tween moves, and wakes it at the end of a tween's wait.

use std::{mem, time::Duration};

use bevy::prelude::*;
use bevy_tickwork_core::{Wake, WakeRequests};

use super::{
    Tween, TweenOf,
    playback::{Enabled, PassState, will_tick},
};
use crate::{
    ClockSource, ClockState, Timers,
    model::{span::Unit, tween::player::Mode},
};

pub(crate) fn request_wakes(
    tweens: Query<(&Tween, Option<&TweenOf>)>,
    enabled: Enabled,
    timers: Res<Timers>,
    game: Res<Time<Virtual>>,
    requests: Res<WakeRequests>,
    mut passes: ResMut<PassState>,
) {
    // A missed tick alone does not tell: the hold may have ended since, and no tick would come.
    let is_held = !mem::take(&mut passes.has_ended_frame);
    let will_tick = will_tick(&game);
    let timestep = timers.timestep().as_nanos() as f64;
    let (mut game_idle, mut real_idle) = (f64::INFINITY, f64::INFINITY);
    for (tween, owner) in &tweens {
        if owner.is_some_and(|owner| !enabled.contains(owner.0)) {
            continue;
        }
        let clock = tween.player.start.map(|start| &timers.clocks[start.clock]);
        if is_held && clock.is_some_and(|clock| tween.player.has_missed(clock.now(Unit::Nanos))) {
            continue;
        }
        let rate = clock.map_or(1.0, ClockState::rate);
        let is_game = tween.clock.source() == ClockSource::Game;
        let idle = match tween.player.idle_nanos() {
            _ if tween.player.mode == Mode::Finishing => 0.0,
            Some(idle) if rate > 0.0 && (will_tick || !is_game) => idle / rate,
            _ => continue,
        };
        // On a game clock, motion that starts before the next tick is drawn before it too.
        if idle == 0.0 || (is_game && idle < timestep) {
            requests.request("tween", Wake::NextFrame);
            return;
        }
        let soonest = if is_game {
            &mut game_idle
        } else {
            &mut real_idle
        };
        *soonest = soonest.min(idle);
    }
    if game_idle.is_finite() {
        requests.request("tween", Wake::AfterTicks((game_idle / timestep) as u64));
    }
    if real_idle.is_finite() {
        let delay = Duration::from_nanos(real_idle.ceil() as u64);
        requests.request("tween", Wake::AfterRealTime(delay));
    }
}
