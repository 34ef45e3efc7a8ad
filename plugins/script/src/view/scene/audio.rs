//! The stage's music and sounds.

use std::{io::Cursor, time::Duration};

use bevy::{
    asset::AssetPath,
    audio::Volume,
    ecs::{schedule::ScheduleConfigs, system::ScheduleSystem},
    prelude::*,
};
use bevy_tickwork_core::{Wake, WakeRequests};

use super::missing_media::{MediaError, report_missing};
use crate::{
    AwaitsSounds, MediaKind, Script, ScriptRunner, ScriptStage, ScriptWait, SoundRequested,
    StageSettings, view::ui::StageFrame,
};

/// Nothing announces the end of a sound, so it is looked for this often.
const POLL_INTERVAL: Duration = Duration::from_millis(50);

pub(super) fn plugin(app: &mut App) {
    // With Bevy's `AudioPlugin` disabled, the stage is silent and waits for no sound.
    if app.world().contains_resource::<Assets<AudioSource>>() {
        app.add_observer(await_sounds)
            .add_observer(stop_awaiting_sounds)
            .add_observer(request_sound);
    }
}

pub(crate) fn audio_systems() -> ScheduleConfigs<ScheduleSystem> {
    (request_music, play_cues)
        .chain()
        .run_if(resource_exists::<Assets<AudioSource>>)
}

/// A piece of music or a sound that a stage has been asked for.
#[derive(Component)]
struct Cue {
    stage: Entity,
    kind: MediaKind,
    name: String,
    state: CueState,
}

enum CueState {
    New,
    Loading(Handle<AudioSource>),
    Playing,
    Finished,
}

impl Cue {
    fn bundle(stage: Entity, frame: &StageFrame, kind: MediaKind, name: &str) -> impl Bundle {
        let cue = Self {
            stage,
            kind,
            name: name.to_owned(),
            state: CueState::New,
        };
        (cue, ChildOf(frame.root))
    }

    fn fail(&mut self, commands: &mut Commands, error: MediaError) {
        report_missing(commands, self.stage, self.kind, &self.name, error);
        self.state = CueState::Finished;
    }
}

fn await_sounds(add: On<Add, ScriptStage>, mut commands: Commands) {
    commands.entity(add.entity).insert(AwaitsSounds);
}

fn stop_awaiting_sounds(
    remove: On<Remove, ScriptStage>,
    mut commands: Commands,
    mut runners: Query<&mut ScriptRunner>,
) {
    commands.entity(remove.entity).try_remove::<AwaitsSounds>();
    if let Ok(mut runner) = runners.get_mut(remove.entity) {
        runner.finish_sound();
    }
}

fn request_sound(
    requested: On<SoundRequested>,
    mut commands: Commands,
    frames: Query<&StageFrame>,
    cues: Query<(Entity, &Cue)>,
) {
    let stage = requested.entity;
    let Ok(frame) = frames.get(stage) else {
        return;
    };
    // A sound that was skipped must not end the wait for this one.
    for (entity, cue) in &cues {
        if cue.stage == stage && cue.kind == MediaKind::Sound {
            commands.entity(entity).try_despawn();
        }
    }
    commands.spawn(Cue::bundle(stage, frame, MediaKind::Sound, &requested.name));
}

fn request_music(
    mut commands: Commands,
    stages: Query<(Entity, &ScriptRunner, &StageFrame)>,
    cues: Query<&Cue>,
) {
    for (stage, runner, frame) in &stages {
        let Some(name) = runner.stage().music() else {
            continue;
        };
        let has_cue = cues
            .iter()
            .any(|cue| cue.stage == stage && cue.kind == MediaKind::Music && cue.name == name);
        if !has_cue {
            commands.spawn(Cue::bundle(stage, frame, MediaKind::Music, name));
        }
    }
}

fn play_cues(
    mut commands: Commands,
    mut cues: Query<(Entity, &mut Cue, Option<&mut AudioSink>)>,
    mut stages: Query<(&mut ScriptRunner, Ref<StageSettings>)>,
    scripts: Res<Assets<Script>>,
    sources: Res<Assets<AudioSource>>,
    server: Res<AssetServer>,
    master: Res<GlobalVolume>,
    requests: Res<WakeRequests>,
) {
    for (entity, mut cue, sink) in &mut cues {
        let Ok((mut runner, settings)) = stages.get_mut(cue.stage) else {
            continue;
        };
        let is_music = cue.kind == MediaKind::Music;
        let (is_wanted, playback, volume) = if is_music {
            let is_current = runner.stage().music() == Some(&cue.name);
            (is_current, PlaybackSettings::LOOP, settings.music_volume)
        } else {
            let is_awaited = runner.wait() == ScriptWait::Sound;
            (is_awaited, PlaybackSettings::ONCE, settings.sound_volume)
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
            CueState::Finished => runner.finish_sound(),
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
