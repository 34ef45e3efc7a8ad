//! Plays the [`SnakeSound`]s.

use std::time::Duration;

use bevy::{
    audio::{AddAudioSource, AudioPlugin, ChannelCount, SampleRate, Source, Volume},
    prelude::*,
};

use super::shown::Shown;
use crate::{
    SnakeAte, SnakeDied, SnakeLeveledUp, SnakeSession, SnakeSound, SnakeSystems, SnakeView,
    SnakeWon,
};

const SAMPLE_RATE: SampleRate = SampleRate::new(44_100).unwrap();

pub(super) fn plugin(app: &mut App) {
    if !app.is_plugin_added::<AudioPlugin>() {
        warn!("snake is silent, because the app has no `AudioPlugin`");
        return;
    }
    app.add_audio_source::<SoundSource>()
        .init_resource::<NextSound>()
        .add_observer(|_: On<Shown<SnakeAte>>, mut next: ResMut<NextSound>| {
            next.0.get_or_insert(SnakeSound::Meal);
        })
        .add_observer(
            |_: On<Shown<SnakeLeveledUp>>, mut next: ResMut<NextSound>| {
                next.0 = Some(SnakeSound::LevelUp);
            },
        )
        .add_observer(on_game_over::<SnakeDied>)
        .add_observer(on_game_over::<SnakeWon>)
        .add_systems(Update, play.in_set(SnakeSystems::Draw));
}

/// One sound a frame at most, so that a level-up takes the place of its meal.
#[derive(Resource, Default)]
struct NextSound(Option<SnakeSound>);

fn on_game_over<E: Event>(
    _: On<Shown<E>>,
    session: Option<Res<SnakeSession>>,
    mut next: ResMut<NextSound>,
) {
    if session.is_some_and(|session| session.board().outcome().is_some()) {
        next.0 = Some(SnakeSound::GameOver);
    }
}

fn play(
    mut commands: Commands,
    mut next: ResMut<NextSound>,
    mut sources: ResMut<Assets<SoundSource>>,
    views: Query<&SnakeView>,
) {
    let volume = views.iter().map(|view| view.volume).fold(0.0, f32::max);
    if let Some(sound) = next.0.take()
        && volume > 0.0
    {
        commands.spawn((
            AudioPlayer(sources.add(SoundSource(sound))),
            PlaybackSettings::DESPAWN.with_volume(Volume::Linear(volume)),
        ));
    }
}

#[derive(Asset, TypePath)]
struct SoundSource(SnakeSound);

impl Decodable for SoundSource {
    type Decoder = Samples;

    fn decoder(&self) -> Samples {
        Samples(Box::new(self.0.samples(SAMPLE_RATE.get())))
    }
}

struct Samples(Box<dyn Iterator<Item = f32> + Send>);

impl Iterator for Samples {
    type Item = f32;

    fn next(&mut self) -> Option<f32> {
        self.0.next()
    }
}

impl Source for Samples {
    fn current_span_len(&self) -> Option<usize> {
        None
    }

    fn channels(&self) -> ChannelCount {
        ChannelCount::MIN
    }

    fn sample_rate(&self) -> SampleRate {
        SAMPLE_RATE
    }

    fn total_duration(&self) -> Option<Duration> {
        None
    }
}
