//! The stage's music and sounds.

use std::{io::Cursor, time::Duration};

use bevy::{
    audio::Volume,
    ecs::{schedule::ScheduleConfigs, system::ScheduleSystem},
    prelude::*,
};
use bevy_tickwork_core::{Wake, WakeRequests};

use crate::view::{
    ScriptStage, StageSettings,
    scene::missing_media::{self as media, Trouble},
    stage::Frame,
};
use crate::{AwaitsSounds, MediaKind, Script, ScriptRunner, ScriptWait, SoundRequested};

/// Nothing announces the end of a sound, so it is looked for this often.
const POLL_INTERVAL: Duration = Duration::from_millis(50);

pub(crate) fn plugin(app: &mut App) {
    // With Bevy's `AudioPlugin` disabled, the stage is silent and waits for no sound.
    if app.world().contains_resource::<Assets<AudioSource>>() {
        app.add_observer(await_sounds)
            .add_observer(stop_awaiting_sounds)
            .add_observer(cue_sound);
    }
}

pub(crate) fn systems() -> ScheduleConfigs<ScheduleSystem> {
    (cue_music, play_cues)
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
    Over,
}

impl Cue {
    fn bundle(stage: Entity, frame: &Frame, kind: MediaKind, name: &str) -> impl Bundle {
        let cue = Self {
            stage,
            kind,
            name: name.to_owned(),
            state: CueState::New,
        };
        (cue, ChildOf(frame.root))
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

fn cue_sound(
    requested: On<SoundRequested>,
    mut commands: Commands,
    frames: Query<&Frame>,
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

fn cue_music(
    mut commands: Commands,
    stages: Query<(Entity, &ScriptRunner, &Frame)>,
    cues: Query<&Cue>,
) {
    for (stage, runner, frame) in &stages {
        if let Some(name) = runner.stage().music()
            && !(cues.iter())
                .any(|cue| cue.stage == stage && cue.kind == MediaKind::Music && cue.name == name)
        {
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

        let next = match (&cue.state, sink) {
            (CueState::New, _) => match scripts.get(runner.script()) {
                Some(script) => script
                    .media_path(cue.kind, &cue.name)
                    .map(|path| Some(CueState::Loading(server.load(path))))
                    .ok_or_else(|| Trouble::not_found(script, cue.kind, &cue.name)),
                None => Err(Trouble::NoFile),
            },
            (CueState::Loading(handle), _) => match sources.get(handle) {
                Some(source) if is_decodable(source) => {
                    let player = (AudioPlayer(handle.clone()), playback.with_volume(volume));
                    commands.entity(entity).insert(player);
                    Ok(Some(CueState::Playing))
                }
                None if !server.load_state(handle).is_failed() => Ok(None),
                _ => Err(Trouble::Undecodable),
            },
            (CueState::Playing, Some(mut sink)) if !sink.empty() => {
                if settings.is_changed() || master.is_changed() {
                    sink.set_volume(volume * master.volume);
                }
                Ok(None)
            }
            // With no audio device, a player is never given a sink.
            (CueState::Playing | CueState::Over, _) => Ok(Some(CueState::Over)),
        };
        match next {
            Ok(None) => {}
            Ok(Some(state)) => cue.state = state,
            Err(trouble) => {
                media::report(&mut commands, cue.stage, cue.kind, &cue.name, trouble);
                cue.state = CueState::Over;
            }
        }

        match cue.state {
            CueState::Loading(_) => requests.request("loading audio", Wake::NextFrame),
            _ if is_music => {}
            CueState::Over => runner.finish_sound(),
            _ => requests.request("playing a sound", Wake::AfterRealTime(POLL_INTERVAL)),
        }
    }
}

/// Bevy panics on playing a file that is not.
fn is_decodable(source: &AudioSource) -> bool {
    rodio::Decoder::new(Cursor::new(source.clone())).is_ok()
}
