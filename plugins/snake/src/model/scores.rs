//! High-score tables. Their names are the file format.

use std::collections::BTreeMap;

use bevy::{
    reflect::{Reflect, ReflectDeserialize, ReflectSerialize},
    utils::default,
};
use bevy_tickwork_core::SaveFile;
use serde::{Deserialize, Serialize};

/// The most lines in a table.
pub(crate) const TABLE_LENGTH: usize = 5;

/// One line of a high-score table.
#[derive(Reflect, Serialize, Deserialize, Debug, Clone, PartialEq, Eq)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct HighScore {
    /// Who made it.
    pub name: String,
    /// The points.
    pub score: u32,
}

/// Where in [`SnakeScores`](crate::SnakeScores) a game ended up.
#[derive(Reflect, Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Placing {
    /// The [name](crate::SnakeRules::name) of its rules.
    pub rules: String,
    /// The level that it [counts as](crate::LevelCredit).
    pub level: u8,
    /// Its index in that [table](crate::SnakeScores::table); 0 is the best.
    pub rank: usize,
}

/// A table for each level of each set of rules.
#[derive(Reflect, Serialize, Deserialize, Debug, Clone)]
// Opaque, as a scene that is applied field by field cannot shorten a list.
#[reflect(opaque, Clone, Serialize, Deserialize)]
#[serde(rename = "Tables", deny_unknown_fields)]
pub(crate) struct ScoreTables {
    /// The name last entered, which new scores get at first.
    player: String,
    tables: BTreeMap<String, BTreeMap<u8, Vec<HighScore>>>,
}

impl Default for ScoreTables {
    fn default() -> Self {
        Self {
            player: "me".into(),
            tables: default(),
        }
    }
}

impl SaveFile for ScoreTables {
    const KIND: &str = "snake-scores";
    const VERSION: u32 = 1;
}

impl ScoreTables {
    pub(crate) fn table(&self, rules: &str, level: u8) -> &[HighScore] {
        let table = self.tables.get(rules).and_then(|levels| levels.get(&level));
        table.map_or(&[], Vec::as_slice)
    }

    fn table_mut(&mut self, rules: &str, level: u8) -> &mut Vec<HighScore> {
        self.tables
            .entry(rules.into())
            .or_default()
            .entry(level)
            .or_default()
    }

    /// Says what became of the line that was entered or signed, if it is in its table.
    pub(crate) fn apply(&mut self, change: &ScoreChange) -> Option<Placed> {
        match change {
            &ScoreChange::Record {
                ref rules,
                level,
                score,
                ref replaces,
            } => {
                let name = self.player.clone();
                let table = self.table_mut(rules, level);
                let replaced = replaces.as_ref().and_then(|line| remove(table, line));
                let placed = insert(table, HighScore { name, score })?;
                let ousted = replaced.or(placed.ousted);
                Some(Placed { ousted, ..placed })
            }
            ScoreChange::TakeBack(entry) => {
                let table = self.table_mut(&entry.rules, entry.level);
                remove(table, &entry.line)?;
                insert(table, entry.ousted.clone()?)
            }
            ScoreChange::Sign { name, line } => {
                self.player.clone_from(name);
                let (placing, unsigned) = line.as_ref()?;
                let table = self.table_mut(&placing.rules, placing.level);
                // Another copy of the app may have moved it down meanwhile.
                let rank = table.iter().rposition(|line| line == unsigned)?;
                table[rank].name.clone_from(name);
                Some(Placed { rank, ousted: None })
            }
        }
    }
}

fn insert(table: &mut Vec<HighScore>, line: HighScore) -> Option<Placed> {
    let rank = table.iter().take_while(|it| it.score >= line.score).count();
    table.insert(rank, line);
    let ousted = table.get(TABLE_LENGTH).cloned();
    table.truncate(TABLE_LENGTH);
    (rank < table.len()).then_some(Placed { rank, ousted })
}

fn remove(table: &mut Vec<HighScore>, line: &HighScore) -> Option<HighScore> {
    let rank = table.iter().rposition(|it| it == line)?;
    Some(table.remove(rank))
}

/// Where a line has gone.
pub(crate) struct Placed {
    pub rank: usize,
    /// The line that left the table for it.
    pub ousted: Option<HighScore>,
}

/// A game's serial number in its app, and its seed.
pub(crate) type GameId = (u64, u64);

/// A line that a game has put in a table, with what it takes to undo that.
#[derive(Debug, Clone)]
pub(crate) struct Entry {
    pub game: GameId,
    pub rules: String,
    pub level: u8,
    pub line: HighScore,
    pub ousted: Option<HighScore>,
}

impl Entry {
    pub fn is_in(&self, rules: &str, level: u8) -> bool {
        self.rules == rules && self.level == level
    }
}

/// A change that can be made to the tables as other copies of the app have left them.
#[derive(Debug)]
pub(crate) enum ScoreChange {
    Record {
        rules: String,
        level: u8,
        score: u32,
        /// A lower line of the same game.
        replaces: Option<HighScore>,
    },
    TakeBack(Entry),
    Sign {
        name: String,
        /// The line to put the name on, as it was and where it was.
        line: Option<(Placing, HighScore)>,
    },
}
