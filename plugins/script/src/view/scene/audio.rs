//! The stage's music and sounds.
//!
//! A cue is no child of its stage, so that it plays on when a rollback spawns the stage anew.

use std::{io::Cursor, time::Duration};

use bevy::{
    asset::AssetPath,
    audio::Volume,
    ecs::{schedule::ScheduleConfigs, system::ScheduleSystem},
    prelude::*,
};
use bevy_tickwork_core::{Effects, GameRestored, GameTick, Wake, WakeRequests};

use super::missing_media::{MediaError, report_missing};
use crate::{
    AwaitsSounds, MediaKind, Script, ScriptRunner, ScriptStage, ScriptWait, SoundRequested,
    StageSettings, ecs::Pace, view::ui::StageFrame,
};

/// Nothing announces the end of a sound, so it is looked for this often.
const POLL_INTERVAL: Duration = Duration::from_millis(50);

pub(super) fn plugin(app: &mut App) {
    // With Bevy's `AudioPlugin` disabled, the stage is silent and waits for no sound.
    if app.world().contains_resource::<Assets<AudioSource>>() {
        app.add_observer(await_sounds)
            .add_observer(stop_awaiting_sounds)
            .add_observer(stop_sounds_on_restore)
            .add_observer(request_sound);
    }
}

pub(crate) fn audio_systems() -> ScheduleConfigs<ScheduleSystem> {
    (request_music, resume_sounds, play_cues)
        .chain()
        .run_if(resource_exists::<Assets<AudioSource>>)
}

/// A piece of music or a sound that a stage has been asked for.
#[derive(Component)]
struct Cue {
    stage: Entity,
    kind: MediaKind,
    name: String,
    script: AssetId<Script>,
    /// Whether it is a sound that the script waits for. Any other plays to its end.
    is_awaited: bool,
    state: CueState,
}

enum CueState {
    New,
    Loading(Handle<AudioSource>),
    Playing,
    Finished,
}

impl Cue {
    fn new(stage: Entity, runner: &ScriptRunner, kind: MediaKind, name: &str) -> Self {
        Self {
            stage,
            kind,
            name: name.to_owned(),
            script: runner.script().id(),
            is_awaited: kind == MediaKind::Sound && runner.wait() == ScriptWait::Sound,
            state: CueState::New,
        }
    }

    fn fail(&mut self, commands: &mut Commands, error: MediaError) {
        report_missing(commands, self.stage, self.kind, &self.name, error);
        self.state = CueState::Finished;
    }
}

fn await_sounds(
    insert: On<Insert, ScriptStage>,
    mut commands: Commands,
    kinds: Query<&ScriptStage>,
    pace: Res<Pace>,
) {
    match kinds.get(insert.entity) {
        Ok(kind) if kind.is_passive(*pace) => {}
        _ => _ = commands.entity(insert.entity).insert(AwaitsSounds),
    }
}

fn stop_awaiting_sounds(
    discard: On<Discard, ScriptStage>,
    mut commands: Commands,
    mut stages: Query<(&ScriptStage, Option<&mut ScriptRunner>)>,
    pace: Res<Pace>,
    tick: Res<GameTick>,
) {
    let Ok((kind, runner)) = stages.get_mut(discard.entity) else {
        return;
    };
    // A restore puts both the marker and the runner as they were.
    if kind.is_passive(*pace) || tick.is_restoring() {
        return;
    }
    commands.entity(discard.entity).try_remove::<AwaitsSounds>();
    if let Some(mut runner) = runner {
        runner.finish_sound();
    }
}

fn stop_sounds_on_restore(
    _: On<GameRestored>,
    mut commands: Commands,
    cues: Query<(Entity, &Cue)>,
    tick: Res<GameTick>,
) {
    for (entity, cue) in &cues {
        if cue.kind == MediaKind::Sound && !tick.is_replay() {
            commands.entity(entity).try_despawn();
        }
    }
}

fn request_sound(
    requested: On<SoundRequested>,
    mut commands: Commands,
    runners: Query<&ScriptRunner, With<StageFrame>>,
    cues: Query<(Entity, &Cue)>,
    effects: Effects,
) {
    let (stage, name) = (requested.entity, &requested.name);
    let Ok(runner) = runners.get(stage) else {
        return;
    };
    if !effects.admit(("script sound", name)) {
        return;
    }
    // A sound that was skipped must not end the wait for this one.
    for (entity, cue) in &cues {
        if cue.stage == stage && cue.is_awaited {
            commands.entity(entity).try_despawn();
        }
    }
    commands.spawn(Cue::new(stage, runner, MediaKind::Sound, name));
}

/// Plays the sound that a rewind has brought a script back to, once the game goes on from there.
fn resume_sounds(
    mut commands: Commands,
    stages: Query<(Entity, &ScriptRunner, &StageFrame)>,
    cues: Query<&Cue>,
    tick: Res<GameTick>,
) {
    for (stage, runner, frame) in &stages {
        if let Some(name) = runner.awaited_sound()
            && !frame.is_passive
            && !tick.is_held()
            && !cues.iter().any(|cue| cue.stage == stage && cue.is_awaited)
        {
            commands.spawn(Cue::new(stage, runner, MediaKind::Sound, name));
        }
    }
}

fn request_music(
    mut commands: Commands,
    stages: Query<(Entity, &ScriptRunner), With<StageFrame>>,
    mut cues: Query<&mut Cue>,
) {
    for (stage, runner) in &stages {
        let Some(name) = runner.stage().music() else {
            continue;
        };
        let is_wanted = |cue: &Cue| cue.kind == MediaKind::Music && cue.name == name;
        if cues.iter().any(|cue| cue.stage == stage && is_wanted(cue)) {
            continue;
        }
        let left_behind = cues.iter_mut().find(|cue| {
            is_wanted(cue) && cue.script == runner.script().id() && !stages.contains(cue.stage)
        });
        match left_behind {
            Some(mut cue) => cue.stage = stage,
            None => _ = commands.spawn(Cue::new(stage, runner, MediaKind::Music, name)),
        }
    }
}

fn play_cues(
    mut commands: Commands,
    mut cues: Query<(Entity, &mut Cue, Option<&mut AudioSink>)>,
    mut stages: Query<(&mut ScriptRunner, Ref<StageSettings>, &StageFrame)>,
    scripts: Res<Assets<Script>>,
    sources: Res<Assets<AudioSource>>,
    server: Res<AssetServer>,
    master: Res<GlobalVolume>,
    requests: Res<WakeRequests>,
) {
    for (entity, mut cue, sink) in &mut cues {
        let is_music = cue.kind == MediaKind::Music;
        let Ok((mut runner, settings, frame)) = stages.get_mut(cue.stage) else {
            if is_music || cue.is_awaited || sink.is_none_or(|sink| sink.empty()) {
                commands.entity(entity).despawn();
            }
            continue;
        };
        let (is_wanted, playback, volume) = if is_music {
            let is_current = runner.stage().music() == Some(&cue.name);
            (is_current, PlaybackSettings::LOOP, settings.music_volume)
        } else {
            let is_due = !cue.is_awaited || runner.wait() == ScriptWait::Sound;
            (is_due, PlaybackSettings::ONCE, settings.sound_volume)
        };
        if !is_wanted {
            commands.entity(entity).despawn();
            continue;
        }
        let volume = Volume::Linear(volume);

        match (&cue.state, sink) {
            (CueState::New, _) => match find_file(scripts.get(runner.script()), &cue) {
                Ok(path) => cue.state = CueState::Loading(server.load(path)),
                Err(error) => cue.fail(&mut commands, error),
            },
            (CueState::Loading(handle), _) => match sources.get(handle) {
                Some(source) if is_decodable(source) => {
                    let player = (AudioPlayer(handle.clone()), playback.with_volume(volume));
                    commands.entity(entity).insert(player);
                    cue.state = CueState::Playing;
                }
                None if !server.load_state(handle).is_failed() => {}
                _ => cue.fail(&mut commands, MediaError::Undecodable),
            },
            (CueState::Playing, Some(mut sink)) if !sink.empty() => {
                if settings.is_changed() || master.is_changed() {
                    sink.set_volume(volume * master.volume);
                }
            }
            // With no audio device, a player is never given a sink.
            (CueState::Playing | CueState::Finished, _) => cue.state = CueState::Finished,
        }

        match cue.state {
            CueState::Loading(_) => requests.request("loading audio", Wake::NextFrame),
            _ if is_music => {}
            CueState::Finished if cue.is_awaited && !frame.is_passive => runner.finish_sound(),
            CueState::Finished => commands.entity(entity).despawn(),
            _ => requests.request("playing a sound", Wake::AfterRealTime(POLL_INTERVAL)),
        }
    }
}

fn find_file(script: Option<&Script>, cue: &Cue) -> Result<AssetPath<'static>, MediaError> {
    let script = script.ok_or(MediaError::NoFile)?;
    script
        .media_path(cue.kind, &cue.name)
        .ok_or_else(|| MediaError::not_found(script, cue.kind, &cue.name))
}

/// Bevy panics on playing a file that cannot be decoded.
fn is_decodable(source: &AudioSource) -> bool {
    rodio::Decoder::new(Cursor::new(source.clone())).is_ok()
}
