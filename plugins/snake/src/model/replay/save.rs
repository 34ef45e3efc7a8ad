//! The form that a [`Replay`] takes in a file.

use std::iter;

use bevy_tickwork_core::SaveFile;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

use super::Replay;
use crate::{Heading, Snake, SnakeRules};

/// In the order of [`Heading::ALL`].
const LETTERS: [char; 4] = ['U', 'R', 'D', 'L'];

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredReplay {
    rules: SnakeRules,
    seed: u64,
    /// For each snake, such as `R12UL3`: right twelve times, up once, left three times.
    moves: Vec<String>,
    /// What the moves must lead to, which shows up most damage that still parses.
    scores: Vec<u32>,
}

impl SaveFile for Replay {
    const KIND: &str = "snake-replay";
    const VERSION: u32 = 1;
}

impl Serialize for Replay {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.end() > Self::MAX_STORED_MOVES {
            return Err(ser::Error::custom(too_long()));
        }
        let mut finished = self.clone();
        finished.seek(self.end());
        let moves_of = |snake| encode(self.headings.iter().skip(snake).step_by(self.snakes()));
        StoredReplay {
            rules: self.board().rules().clone(),
            seed: self.seed,
            moves: (0..self.snakes()).map(moves_of).collect(),
            scores: finished.scores(),
        }
        .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Replay {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::play_through(StoredReplay::deserialize(deserializer)?).map_err(de::Error::custom)
    }
}

impl Replay {
    fn scores(&self) -> Vec<u32> {
        self.board().snakes().iter().map(Snake::score).collect()
    }

    fn play_through(stored: StoredReplay) -> Result<Self, String> {
        let mut replay = Self::new(stored.rules, stored.seed).map_err(|error| error.to_string())?;
        if stored.moves.len() != replay.snakes() {
            let (found, expected) = (stored.moves.len(), replay.snakes());
            return Err(format!(
                "there are moves for {found} snakes, not {expected}"
            ));
        }
        let tracks = stored.moves.iter().map(|track| decode(track));
        let tracks = tracks.collect::<Result<Vec<_>, _>>()?;
        if tracks.iter().any(|track| track.len() != tracks[0].len()) {
            return Err("the snakes have different numbers of moves".into());
        }

        let mut moves = Vec::new();
        for index in 0..tracks[0].len() {
            if replay.board().outcome().is_some() {
                return Err(format!(
                    "the game is over after {index} moves, but more follow"
                ));
            }
            moves.clear();
            moves.extend(tracks.iter().map(|track| track[index]));
            replay.record(&moves);
        }
        if replay.scores() != stored.scores {
            return Err("the moves do not lead to the recorded scores".into());
        }
        Ok(replay)
    }
}

fn too_long() -> String {
    format!("a replay holds at most {} moves", Replay::MAX_STORED_MOVES)
}

fn encode<'a>(headings: impl Iterator<Item = &'a Heading>) -> String {
    let mut text = String::new();
    let mut headings = headings.peekable();
    while let Some(heading) = headings.next() {
        text.push(LETTERS[*heading as usize]);
        let mut count = 1;
        while headings.next_if_eq(&heading).is_some() {
            count += 1;
        }
        if count > 1 {
            text += &count.to_string();
        }
    }
    text
}

fn decode(text: &str) -> Result<Vec<Heading>, String> {
    let mut headings = Vec::new();
    let mut symbols = text.chars().filter(|c| !c.is_whitespace()).peekable();
    while let Some(letter) = symbols.next() {
        let index = LETTERS
            .iter()
            .position(|known| known.eq_ignore_ascii_case(&letter))
            .ok_or_else(|| format!("{letter:?} is not a move: those are U, R, D and L"))?;
        let count = iter::from_fn(|| symbols.next_if(char::is_ascii_digit)?.to_digit(10))
            .map(|digit| digit as usize)
            .reduce(|count, digit| count.saturating_mul(10).saturating_add(digit))
            .unwrap_or(1);
        if count > Replay::MAX_STORED_MOVES - headings.len() {
            return Err(too_long());
        }
        headings.extend(iter::repeat_n(Heading::ALL[index], count));
    }
    Ok(headings)
}
