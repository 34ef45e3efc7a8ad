//! The sounds, as notes and as samples.

use std::time::Duration;

use bevy::reflect::Reflect;

/// The game's three sounds, which are `WormGame`'s. The feature `audio` plays them.
#[derive(Reflect, Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SnakeSound {
    /// Food is eaten.
    Meal,
    /// Instead of [`Meal`](Self::Meal), when that completes a level.
    LevelUp,
    /// The game ends.
    GameOver,
}

impl SnakeSound {
    /// Each note in turn: its MIDI number, where 69 is 440 Hz, and its length.
    pub fn notes(self) -> impl Iterator<Item = (u8, Duration)> + Send {
        let (notes, millis) = match self {
            Self::Meal => (69..=69, 50),
            Self::LevelUp => (64..=66, 125),
            Self::GameOver => (60..=60, 400),
        };
        notes.map(move |note| (note, Duration::from_millis(millis)))
    }

    /// The sound as mono samples from -1 to 1, at `sample_rate` a second.
    pub fn samples(self, sample_rate: u32) -> impl Iterator<Item = f32> + Send {
        /// Fading in and out over this many seconds keeps a note from clicking.
        const FADE: f32 = 0.004;
        let rate = sample_rate as f32;
        self.notes().flat_map(move |(note, length)| {
            let hertz = 440.0 * ((f32::from(note) - 69.0) / 12.0).exp2();
            let length = length.as_secs_f32();
            (0..(length * rate).round() as u32).map(move |sample| {
                let time = sample as f32 / rate;
                let envelope = (time.min(length - time) / FADE).min(1.0);
                envelope * (std::f32::consts::TAU * hertz * time).sin()
            })
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tones_have_the_classic_pitch_and_length() {
        // Cycles are hertz times seconds: 440 × 0.05, (329.6 + 349.2 + 370) × 0.125, 261.6 × 0.4.
        for (sound, millis, cycles) in [
            (SnakeSound::Meal, 50, 22),
            (SnakeSound::LevelUp, 375, 131),
            (SnakeSound::GameOver, 400, 104),
        ] {
            let samples: Vec<_> = sound.samples(48_000).collect();
            assert_eq!(samples.len(), millis * 48);
            let falls = samples
                .windows(2)
                .filter(|pair| pair[0] > 0.0 && pair[1] <= 0.0);
            assert!(falls.count().abs_diff(cycles) <= 1, "{sound:?}");
            assert!(
                samples
                    .windows(2)
                    .all(|pair| (pair[0] - pair[1]).abs() < 0.07),
                "it clicks"
            );
        }
    }
}
