//! The resource that keeps the high scores, in memory or in a file.

use std::path::PathBuf;

use bevy::prelude::*;
use bevy_tickwork_core::{SaveError, SaveFile};

use crate::{
    HighScore, Placing,
    model::scores::{ScoreChange, ScoreTables, TABLE_LENGTH},
};

/// The best scores, with a table for each level of each set of rules.
///
/// By default they last as long as the app. To keep them on disk, insert [`SnakeScores::open`].
#[derive(Resource, Reflect, Debug, Default)]
#[reflect(Resource, Default)]
pub struct SnakeScores {
    tables: ScoreTables,
    newest: Option<Placing>,
    #[reflect(ignore)]
    path: Option<PathBuf>,
    /// The changes that are in memory but not yet in the file.
    #[reflect(ignore)]
    unsaved: Vec<ScoreChange>,
    #[reflect(ignore)]
    problem: Option<SaveError>,
}

impl SnakeScores {
    /// The most lines in a table.
    pub const TABLE_LENGTH: usize = TABLE_LENGTH;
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
        match ScoreTables::load(&path) {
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
        self.tables.table(rules, level)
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
        let rank = self.change(ScoreChange::Record {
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

        let line = self.newest.take().and_then(|placing| {
            let table = self.table(&placing.rules, placing.level);
            let line = table.get(placing.rank)?.clone();
            Some((placing, line))
        });
        let placing = line.as_ref().map(|(placing, _)| placing.clone());
        let rank = self.change(ScoreChange::Sign { name, line });
        if let (Some(placing), Some(rank)) = (placing, rank) {
            self.newest = Some(Placing { rank, ..placing });
        }
    }

    pub(crate) fn forget_newest(&mut self) {
        self.newest = None;
    }

    /// Makes the change in the file, taking in what other copies of the app have written there.
    fn change(&mut self, change: ScoreChange) -> Option<usize> {
        let Some(path) = &self.path else {
            return self.tables.apply(&change);
        };
        let mut rank = None;
        let updated = ScoreTables::update(path, |tables| {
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
