//! The resource that keeps the high scores, in memory or in a file.

use std::path::PathBuf;

use bevy::prelude::*;
use bevy_tickwork_core::{SaveError, SaveFile};

use crate::{
    HighScore, Placing,
    model::scores::{Entry, GameId, Placed, ScoreChange, ScoreTables, TABLE_LENGTH},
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
    /// The lines that this app's games have entered, in order.
    #[reflect(ignore)]
    entries: Vec<Entry>,
    /// How many of those no rollback takes back, as the game has been rewound or loaded since.
    #[reflect(ignore)]
    final_entries: usize,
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
        Some(self.place(rules, level, score, None)?.rank)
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
        if let (Some((placing, line)), Some(entry)) = (&line, self.entries.last_mut())
            && entry.is_in(&placing.rules, placing.level)
            && entry.line == *line
        {
            entry.line.name.clone_from(&name);
        }
        let placing = line.as_ref().map(|(placing, _)| placing.clone());
        let placed = self.change(ScoreChange::Sign { name, line });
        if let (Some(placing), Some(Placed { rank, .. })) = (placing, placed) {
            self.newest = Some(Placing { rank, ..placing });
        }
    }

    pub(crate) fn forget_newest(&mut self) {
        self.newest = None;
    }

    /// Records the end of `game`. One that has been rewound and ends again keeps its best line.
    pub(crate) fn enter(&mut self, game: GameId, rules: &str, level: u8, score: u32) {
        let mut entries = self.entries.iter();
        let earlier = entries.rfind(|it| it.game == game && it.is_in(rules, level));
        let earlier = earlier.map(|entry| entry.line.clone());
        if earlier.as_ref().is_some_and(|line| line.score >= score) {
            return;
        }
        if let Some(Placed { rank, ousted }) = self.place(rules, level, score, earlier) {
            self.entries.push(Entry {
                game,
                rules: rules.into(),
                level,
                line: self.table(rules, level)[rank].clone(),
                ousted,
            });
        }
    }

    /// How many lines games have [entered](Self::enter).
    pub(crate) fn entered(&self) -> usize {
        self.entries.len()
    }

    /// Undoes all but that many entries, as the ends of those games were only predicted.
    pub(crate) fn take_back_to(&mut self, entered: usize) {
        while self.entries.len() > entered.max(self.final_entries)
            && let Some(entry) = self.entries.pop()
        {
            self.newest = None;
            self.change(ScoreChange::TakeBack(entry));
        }
    }

    /// For when the game is rewound or replaced. What it has earned stays.
    pub(crate) fn leave_game(&mut self) {
        self.newest = None;
        self.final_entries = self.entries.len();
    }

    fn place(
        &mut self,
        rules: &str,
        level: u8,
        score: u32,
        replaces: Option<HighScore>,
    ) -> Option<Placed> {
        self.newest = None;
        if score == 0 {
            return None;
        }
        let placed = self.change(ScoreChange::Record {
            rules: rules.into(),
            level,
            score,
            replaces,
        })?;
        let (rules, rank) = (rules.into(), placed.rank);
        self.newest = Some(Placing { rules, level, rank });
        Some(placed)
    }

    /// Makes the change in the file, taking in what other copies of the app have written there.
    fn change(&mut self, change: ScoreChange) -> Option<Placed> {
        let Some(path) = &self.path else {
            return self.tables.apply(&change);
        };
        let mut placed = None;
        let updated = ScoreTables::update(path, |tables| {
            for change in self.unsaved.iter().chain([&change]) {
                placed = tables.apply(change);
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
                placed = self.tables.apply(&change);
                self.unsaved.push(change);
                self.problem = Some(error);
            }
        }
        placed
    }
}
