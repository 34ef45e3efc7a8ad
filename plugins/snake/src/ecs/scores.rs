use std::{collections::BTreeMap, path::PathBuf};

use bevy::prelude::*;
use bevy_tickwork_core::{SaveError, SaveFile};
use serde::{Deserialize, Serialize};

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

/// Where in [`SnakeScores`] a game ended up.
#[derive(Reflect, Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Placing {
    /// The [name](crate::SnakeRules::name) of its rules.
    pub rules: String,
    /// The level that it [counts as](crate::LevelCredit).
    pub level: u8,
    /// Its index in that [table](SnakeScores::table); 0 is the best.
    pub rank: usize,
}

#[derive(Reflect, Serialize, Deserialize, Debug, Clone)]
#[serde(deny_unknown_fields)]
struct Tables {
    /// The name last entered, which new scores get at first.
    player: String,
    tables: BTreeMap<String, BTreeMap<u8, Vec<HighScore>>>,
}

impl Default for Tables {
    fn default() -> Self {
        Self {
            player: "me".into(),
            tables: default(),
        }
    }
}

impl SaveFile for Tables {
    const KIND: &str = "snake-scores";
    const VERSION: u32 = 1;
}

impl Tables {
    fn table_mut(&mut self, rules: &str, level: u8) -> &mut Vec<HighScore> {
        self.tables
            .entry(rules.into())
            .or_default()
            .entry(level)
            .or_default()
    }

    /// Returns the rank of the line that was entered or signed.
    fn apply(&mut self, change: &Change) -> Option<usize> {
        match change {
            &Change::Record {
                ref rules,
                level,
                score,
            } => {
                let name = self.player.clone();
                let table = self.table_mut(rules, level);
                let rank = table.iter().take_while(|line| line.score >= score).count();
                table.insert(rank, HighScore { name, score });
                table.truncate(SnakeScores::TABLE_LENGTH);
                (rank < table.len()).then_some(rank)
            }
            Change::Sign { name, line } => {
                self.player.clone_from(name);
                let (placing, unsigned) = line.as_ref()?;
                let table = self.table_mut(&placing.rules, placing.level);
                // Another copy of the app may have moved it down meanwhile.
                let rank = table.iter().rposition(|line| line == unsigned)?;
                table[rank].name.clone_from(name);
                Some(rank)
            }
        }
    }
}

/// A change that can be made to the tables as other copies of the app have left them.
#[derive(Debug)]
enum Change {
    Record {
        rules: String,
        level: u8,
        score: u32,
    },
    Sign {
        name: String,
        line: Option<(Placing, HighScore)>,
    },
}

/// The best scores, with a table for each level of each set of rules.
///
/// By default they last as long as the app. To keep them on disk, insert [`SnakeScores::open`].
#[derive(Resource, Reflect, Debug, Default)]
#[reflect(Resource, Default)]
pub struct SnakeScores {
    tables: Tables,
    newest: Option<Placing>,
    #[reflect(ignore)]
    path: Option<PathBuf>,
    /// The changes that are in memory but not yet in the file.
    #[reflect(ignore)]
    unsaved: Vec<Change>,
    #[reflect(ignore)]
    problem: Option<SaveError>,
}

impl SnakeScores {
    /// The most lines in a table.
    pub const TABLE_LENGTH: usize = 5;
    /// The most characters in a name.
    pub const NAME_LENGTH: usize = 12;

    /// Reads the scores at `path`, if there are any yet, and writes every change there.
    ///
    /// A file that cannot be read is logged, reported as the [`problem`](Self::problem) and never
    /// written over. Scores are then kept in memory, and added to the file once that is possible.
    /// Several copies of an app can share one file.
    pub fn open(path: impl Into<PathBuf>) -> Self {
        let path = path.into();
        let mut scores = Self::default();
        match Tables::load(&path) {
            Ok(tables) => scores.tables = tables,
            Err(error) if error.is_missing_file() => {}
            Err(error) => {
                warn!(
                    "cannot read snake scores from `{}`: {error}",
                    path.display()
                );
                scores.problem = Some(error);
            }
        }
        scores.path = Some(path);
        scores
    }

    /// Why the file could not be read or written, the last time that was tried.
    pub fn problem(&self) -> Option<&SaveError> {
        self.problem.as_ref()
    }

    /// The table for a level of the rules with this [name](crate::SnakeRules::name), best first.
    pub fn table(&self, rules: &str, level: u8) -> &[HighScore] {
        let levels = self.tables.tables.get(rules);
        levels
            .and_then(|levels| levels.get(&level))
            .map_or(&[], Vec::as_slice)
    }

    /// Where the current game was placed, if it is over and made a table.
    pub fn newest(&self) -> Option<&Placing> {
        self.newest.as_ref()
    }

    /// Enters a score under the name last used, and gives its rank if it makes the table. An equal
    /// score that was there first stays ahead, and 0 never counts.
    pub fn record(&mut self, rules: &str, level: u8, score: u32) -> Option<usize> {
        self.newest = None;
        if score == 0 {
            return None;
        }
        let rank = self.change(Change::Record {
            rules: rules.into(),
            level,
            score,
        })?;
        let rules = rules.into();
        self.newest = Some(Placing { rules, level, rank });
        Some(rank)
    }

    /// Puts `name` on the [newest](Self::newest) score and on those to come. It is cut to
    /// [`NAME_LENGTH`](Self::NAME_LENGTH), and ignored if blank.
    pub fn sign(&mut self, name: &str) {
        let printable = name.trim().chars().filter(|c| !c.is_control());
        let name: String = printable.take(Self::NAME_LENGTH).collect();
        if name.is_empty() {
            return;
        }
        let line = self.newest.clone().and_then(|placing| {
            let line = self
                .table(&placing.rules, placing.level)
                .get(placing.rank)?
                .clone();
            Some((placing, line))
        });
        let rank = self.change(Change::Sign { name, line });
        self.newest = self
            .newest
            .take()
            .zip(rank)
            .map(|(placing, rank)| Placing { rank, ..placing });
    }

    pub(crate) fn forget_newest(&mut self) {
        self.newest = None;
    }

    /// Makes the change in the file, taking in what other copies of the app have written there.
    fn change(&mut self, change: Change) -> Option<usize> {
        let Some(path) = &self.path else {
            return self.tables.apply(&change);
        };
        let mut rank = None;
        let updated = Tables::update(path, |tables| {
            for change in self.unsaved.iter().chain([&change]) {
                rank = tables.apply(change);
            }
        });
        match updated {
            Ok(tables) => {
                self.tables = tables;
                self.unsaved.clear();
                self.problem = None;
            }
            Err(error) => {
                warn!("cannot write snake scores to `{}`: {error}", path.display());
                rank = self.tables.apply(&change);
                self.unsaved.push(change);
                self.problem = Some(error);
            }
        }
        rank
    }
}
