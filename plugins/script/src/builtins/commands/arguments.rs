//! Reading the words after a command's name.

use std::{sync::Arc, time::Duration};

use crate::source::closest_name;

/// The words of a command. Quotes make one word of several, and inside them `\"` and `\\` escape.
pub(crate) fn split_command(text: &str) -> Vec<String> {
    let mut words = Vec::new();
    let mut word: Option<String> = None;
    let mut in_quotes = false;
    let mut chars = text.chars().peekable();
    while let Some(c) = chars.next() {
        if c.is_whitespace() && !in_quotes {
            words.extend(word.take());
            continue;
        }

        let word = word.get_or_insert_default();
        match c {
            '"' => in_quotes = !in_quotes,
            '\\' if in_quotes => {
                let escaped = chars.next_if(|next| matches!(next, '"' | '\\'));
                word.push(escaped.unwrap_or(c));
            }
            _ => word.push(c),
        }
    }
    words.extend(word);
    words
}

/// A wrong, missing or surplus argument.
#[derive(Debug)]
pub(crate) struct BadArgument {
    pub index: usize,
    pub message: String,
    pub suggestion: Option<&'static str>,
}

/// The words after a command's name, which are taken from the front.
pub(super) struct Arguments<'a> {
    words: &'a [&'a str],
    used: usize,
}

impl<'a> Arguments<'a> {
    pub fn new(words: &'a [&'a str]) -> Self {
        Self { words, used: 0 }
    }

    /// Whether every word has been taken.
    pub fn is_empty(&self) -> bool {
        self.used == self.words.len()
    }

    /// Takes the name of `what`, such as "a picture".
    pub fn name(&mut self, what: &str) -> Result<Arc<str>, BadArgument> {
        self.take(|word| Some(word.into()))
            .ok_or_else(|| self.error(format!("expected the name of {what}")))
    }

    pub fn seconds(&mut self) -> Result<Duration, BadArgument> {
        self.take(|word| Duration::try_from_secs_f64(word.parse().ok()?).ok())
            .ok_or_else(|| self.error("expected a number of seconds, 0 or more".into()))
    }

    /// Takes one of the keywords of `table`, and returns its value. A prefix stands for the first
    /// keyword that begins with it, so the order of the table matters.
    pub fn keyword<T: Clone>(&mut self, table: &[(&'static str, T)]) -> Result<T, BadArgument> {
        let found = self.take(|word| {
            let word = word.to_ascii_lowercase();
            table.iter().find(|(keyword, _)| keyword.starts_with(&word))
        });
        if let Some((_, value)) = found {
            return Ok(value.clone());
        }

        let keywords: Vec<_> = table.iter().map(|&(keyword, _)| keyword).collect();
        let written = self.words.get(self.used);
        Err(BadArgument {
            index: self.used,
            message: format!("expected one of `{}`", keywords.join("`, `")),
            suggestion: written.and_then(|word| closest_name(word, keywords)),
        })
    }

    pub fn expect_end(&self, command: &str) -> Result<(), BadArgument> {
        match self.words.get(self.used) {
            Some(extra) => Err(self.error(format!("`{command}` takes no `{extra}` here"))),
            None => Ok(()),
        }
    }

    fn take<T>(&mut self, read: impl FnOnce(&str) -> Option<T>) -> Option<T> {
        let word = self.words.get(self.used).filter(|word| !word.is_empty())?;
        let value = read(word)?;
        self.used += 1;
        Some(value)
    }

    fn error(&self, message: String) -> BadArgument {
        BadArgument {
            index: self.used,
            message,
            suggestion: None,
        }
    }
}
