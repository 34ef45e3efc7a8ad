//! Runs a debugged circuit in place of its clock, and takes it to the tick that was asked for.

use std::time::Duration;

use bevy::{
    app::FixedMain, ecs::message::signal_message_update_system, gizmos::GizmoMeshSystems,
    prelude::*,
};
use bevy_tickwork_core::{
    GameRestored, SaveSystems, Snapshot, TickTime, Timeline, Wake, WakeRequests, WakeSystems,
};

use super::{Debugger, session::Session};
use crate::{
    Circuit, GAME_TICK, Notice, RedstonePace, RedstoneSystems, Signals,
    ecs::{
        changes,
        clock::{self, Debugged, LastRun},
    },
    editor::{
        editing::{BlocksMoved, Edited},
        file_events::Saved,
        past::Past,
    },
};

/// A step of up to so many ticks is done in one frame, however slow the machine.
const STEP_IN_ONE_FRAME: u64 = 1_000;
/// What a longer step takes of each frame.
const STEP_BUDGET: Duration = Duration::from_millis(12);
/// A frame that took longer than this counts as this long, as for [`Virtual`] time.
const MAX_DELTA: Duration = Duration::from_millis(250);

pub(super) fn plugin(app: &mut App) {
    app.add_observer(start)
        .add_observer(stop)
        .add_observer(begin_with_new_circuit)
        .add_observer(note_deed)
        .add_observer(note_save)
        .add_observer(follow_move)
        .add_observer(follow_restore)
        .add_systems(
            FixedUpdate,
            run_due_ticks
                .in_set(RedstoneSystems::Tick)
                .after(clock::run_due_ticks),
        )
        .add_systems(
            PostUpdate,
            run_flat_out
                .in_set(RedstoneSystems::Tick)
                .after(clock::run_steps)
                .before(clock::run_frame_ticks),
        )
        .add_systems(
            Last,
            (
                // A fixed tick takes the gizmos that are waiting for its own, and repeats them.
                head_for_goal
                    .after(GizmoMeshSystems)
                    .before(SaveSystems::Requests),
                // Bevy keeps all messages until the next fixed tick, which may be hours away.
                (end_frame, signal_message_update_system.run_if(pauses_game))
                    .chain()
                    .after(SaveSystems::Requests)
                    .before(WakeSystems::Request),
            ),
        );
}

fn pauses_game(debugger: Single<&Debugger>) -> bool {
    debugger.pauses_game
}

fn start(_: On<Insert, Debugger>, mut session: Session) {
    if !session.timeline.is_recording() {
        // A circuit at rest takes many ticks and little memory, so memory alone is the limit.
        session.timeline.limits.ticks = usize::MAX;
        session.timeline.start_recording();
        session.parts.debugger.started_recording = true;
    }
    session.parts.follow_signals();
    session.begin();
}

fn stop(
    removed: On<Discard, Debugger>,
    mut commands: Commands,
    mut editors: Query<(&Debugger, &mut Past, &mut Circuit)>,
    mut timeline: ResMut<Timeline>,
    mut time: ResMut<Time<Virtual>>,
) {
    let Ok((debugger, mut past, mut circuit)) = editors.get_mut(removed.entity) else {
        return;
    };
    // The user's work is all at the latest tick.
    if !past.is_at_latest() {
        past.go_to(&mut circuit, u64::MAX);
    }
    if debugger.pauses_game {
        time.unpause();
    }
    if debugger.started_recording {
        timeline.stop_recording();
        timeline.limits.ticks = Timeline::default().limits.ticks;
    }
    commands
        .entity(removed.entity)
        .queue_silenced(|mut editor: EntityWorldMut| {
            if !editor.contains::<Debugger>() {
                editor.remove::<(Past, Debugged)>();
            }
        });
}

fn begin_with_new_circuit(
    inserted: On<Insert, Circuit>,
    mut session: Session,
    debugged: Query<(), With<Debugged>>,
) {
    if debugged.contains(inserted.entity) {
        session.parts.debugger.traces.breakpoints.clear();
        session.begin();
    }
}

fn note_deed(_: On<Edited>, mut session: Session) {
    let was_in_past = session.parts.debugger.ticks_back() > 0;
    session.catch_up();
    session.hold_game();
    let it = &mut *session.parts;
    let now = it.past.now();
    it.debugger.edited_ticks.insert(now);
    it.outbox.was_rewound |= was_in_past;
    if was_in_past && it.editor.notice().is_none() {
        let message =
            format!("Going on from tick {now}. The later ticks are gone, but none of your edits");
        it.editor.report(Notice::Done(message));
    }
}

fn note_save(saved: On<Saved>, mut pasts: Query<&mut Past>) {
    if let Ok(mut past) = pasts.get_mut(saved.entity) {
        past.finish_saving();
    }
}

/// It waits until the names have followed their blocks.
fn follow_move(_: On<BlocksMoved>, mut commands: Commands) {
    commands.run_system_cached(|mut editors: Query<(&mut Debugger, &Signals)>| {
        for (mut debugger, signals) in &mut editors {
            debugger.traces.follow_move(signals);
        }
    });
}

/// The timeline has brought the game back, at the debugger's request or another's.
fn follow_restore(_: On<GameRestored>, mut commands: Commands, mut session: Session) {
    let it = &mut *session.parts;
    // A load has put another circuit there, whose past has just begun.
    if it.past.is_behind(&it.circuit) || it.debugger.arriving.is_some() {
        let tick = it.debugger.arriving.unwrap_or(it.circuit.now());
        it.go_to(tick);
        // Events would otherwise wait for as long as the timeline holds the game.
        commands.run_system_cached(changes::collect);
        commands.run_system_cached(changes::trigger_in_frame);
    }
}

fn run_due_ticks(mut session: Session, time: TickTime) {
    session.catch_up();
    let it = &mut *session.parts;
    let now = it.past.now();
    if it.past.is_at_latest() && it.position() == now {
        let before = session.tick.get().saturating_sub(1);
        let snapshot = session.timeline.snapshot(before);
        let snapshot = snapshot.filter(|_| !it.past.is_resting());
        let bytes = snapshot.map_or(0, Snapshot::size);
        it.debugger.fixed_ticks.note(now, before, bytes);
        let clock = it.clock.bypass_change_detection();
        let due = clock.advance(it.circuit.bypass_change_detection(), time.delta());
        let steps = it.debugger.goal.map_or(0, |goal| goal.saturating_sub(now));
        if due > 0 || steps > 0 {
            it.past.keep(&mut it.circuit);
            let mut left = steps.saturating_sub(STEP_IN_ONE_FRAME);
            if it.run(due.max(steps - left)) {
                clock::fill_budget(STEP_BUDGET, |batch| {
                    let ticks = if it.circuit.is_settled() {
                        left
                    } else {
                        batch.min(left)
                    };
                    left -= ticks;
                    ticks > 0 && it.run(ticks)
                });
            }
            let now = it.past.now();
            it.debugger.goal.take_if(|goal| *goal <= now);
        }
    }
    session.hold_game();
}

fn run_flat_out(mut session: Session, last_run: Res<LastRun>, mut kept_after: Local<u64>) {
    session.catch_up();
    let (it, fixed) = (&mut *session.parts, session.tick.get());
    if let RedstonePace::FlatOut(budget) = it.clock.pace()
        && !it.clock.is_paused()
        && it.past.is_at_latest()
        && !last_run.is_held(&session.tick, &session.time)
    {
        // Only just after a snapshot, so that the timeline has counted the memory.
        if std::mem::replace(&mut *kept_after, fixed) != fixed {
            it.past.keep(&mut it.circuit);
        }
        clock::fill_budget(budget, |batch| !it.circuit.is_settled() && it.run(batch));
    }
    session.hold_game();
}

/// It comes after all of the frame's input, so that no edit falls between a seek and its arrival.
fn head_for_goal(mut commands: Commands, mut session: Session, real: Res<Time<Real>>) {
    session.catch_up();
    let it = &mut *session.parts;
    if it.past.is_at_latest() {
        if it.clock.is_paused() {
            it.past.keep(&mut it.circuit);
        }
        it.past
            .differs_from_saved(it.circuit.bypass_change_detection());
        let now = it.past.now();
        let bytes = it.past.take_unpaid_bytes();
        it.debugger.fixed_ticks.note(now, session.tick.get(), bytes);
        session.trim();
    } else if !it.clock.is_paused() && it.debugger.goal.is_none() {
        play_recorded(&mut session, real.delta());
    }

    let it = &mut *session.parts;
    let (first, latest) = it.past.ticks().into_inner();
    if let Some(goal) = it.debugger.goal {
        let tick = goal.clamp(first, latest);
        it.debugger.goal.take_if(|goal| *goal <= latest);
        if tick != it.past.now() {
            it.debugger.arriving = Some(tick);
            session.timeline.seek(it.debugger.fixed_ticks.before(tick));
        } else if goal > latest {
            commands.queue(run_fixed_tick);
        }
    }
    session.hold_game();
}

/// Running in the past shows the ticks that were recorded, so that none is lost.
fn play_recorded(session: &mut Session, delta: Duration) {
    let it = &mut *session.parts;
    let ticks = match it.clock.pace() {
        RedstonePace::Scaled(speed) => {
            let passed = delta.min(MAX_DELTA).div_duration_f64(GAME_TICK) * f64::from(speed);
            let due = it.debugger.overstep + passed;
            it.debugger.overstep = due.fract();
            due as u64
        }
        RedstonePace::FlatOut(_) => u64::MAX,
    };
    it.step(ticks.min(it.debugger.ticks_back()));
}

/// A step is taken in a fixed tick, so that the timeline records it and the game takes part.
fn run_fixed_tick(world: &mut World) {
    let mut fixed = world.resource_mut::<Time<Fixed>>();
    let timestep = fixed.timestep();
    fixed.advance_by(timestep);
    let in_tick = fixed.as_generic();
    let in_frame = std::mem::replace(&mut *world.resource_mut::<Time>(), in_tick);
    world.run_schedule(FixedMain);
    world.insert_resource(in_frame);
    let wakes = world.resource::<WakeRequests>();
    wakes.request("showing a redstone step", Wake::NextFrame);
}

fn end_frame(mut session: Session, wakes: Res<WakeRequests>) {
    let it = &mut *session.parts;
    // The timeline has refused, which need not keep the circuit from going there.
    if let Some(tick) = it.debugger.arriving {
        it.go_to(tick);
        wakes.request("showing another redstone tick", Wake::NextFrame);
        if let Some(error) = session.timeline.error() {
            let message = format!("Only the circuit has gone to tick {tick}: {error}");
            it.editor.report(Notice::Problem(message));
        }
    }
    if it.debugger.goal.is_some() || !it.clock.is_paused() && !it.past.is_at_latest() {
        wakes.request("moving through redstone ticks", Wake::NextFrame);
    }
    if it.debugger.is_tracing_past() {
        wakes.request("tracing a redstone signal's past", Wake::NextFrame);
    }
    session.hold_game();
}
