//! Block states by name, as files and scenarios spell them.

use std::{collections::BTreeMap, fmt, str::FromStr};

use serde::{Deserialize, Serialize};
use thiserror::Error;

const NAMESPACE: &str = "minecraft:";

/// A block's name and properties, such as `repeater[delay=2,facing=north]`, in either edition's
/// vocabulary.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct NamedState {
    /// Without the game's own namespace.
    name: String,
    properties: BTreeMap<String, Property>,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Property {
    Flag(bool),
    Number(i32),
    Word(String),
}

impl NamedState {
    pub(crate) fn new(name: &str) -> Self {
        Self {
            name: plain(name).to_owned(),
            properties: BTreeMap::new(),
        }
    }

    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn namespaced_name(&self) -> String {
        namespaced(&self.name)
    }

    pub(crate) fn is_air(&self) -> bool {
        matches!(
            self.name(),
            "air" | "cave_air" | "void_air" | "structure_void"
        )
    }

    pub(crate) fn renamed(mut self, name: impl Into<String>) -> Self {
        self.name = name.into();
        self
    }

    pub(crate) fn with(mut self, key: &str, value: impl Into<Property>) -> Self {
        self.set(key, value);
        self
    }

    pub(crate) fn set(&mut self, key: &str, value: impl Into<Property>) {
        self.properties.insert(key.to_owned(), value.into());
    }

    /// Sets a property, but does not add one that has its `default`.
    pub(crate) fn update<T: Into<Property> + PartialEq>(
        &mut self,
        key: &str,
        value: T,
        default: T,
    ) {
        if value != default || self.properties.contains_key(key) {
            self.set(key, value);
        }
    }

    pub(crate) fn without(mut self, key: &str) -> Self {
        self.properties.remove(key);
        self
    }

    /// Adds the properties of `other` that it lacks, if that is the same block.
    pub(crate) fn or(mut self, other: Option<&Self>) -> Self {
        if let Some(other) = other.filter(|other| other.name == self.name) {
            for (key, value) in &other.properties {
                self.properties
                    .entry(key.clone())
                    .or_insert_with(|| value.clone());
            }
        }
        self
    }

    pub(crate) fn get(&self, key: &str) -> Option<&Property> {
        self.properties.get(key)
    }

    /// Whether the flag is there and set.
    pub(crate) fn is(&self, key: &str) -> bool {
        matches!(
            self.get(key),
            Some(Property::Flag(true) | Property::Number(1))
        )
    }

    pub(crate) fn number(&self, key: &str) -> Option<i32> {
        match self.get(key)? {
            Property::Flag(flag) => Some(i32::from(*flag)),
            Property::Number(number) => Some(*number),
            Property::Word(_) => None,
        }
    }

    pub(crate) fn word(&self, key: &str) -> Option<&str> {
        match self.get(key)? {
            Property::Word(word) => Some(word),
            _ => None,
        }
    }

    pub(crate) fn properties(&self) -> impl Iterator<Item = (&str, &Property)> {
        self.properties
            .iter()
            .map(|(key, value)| (key.as_str(), value))
    }
}

/// The name of a block or an item as files hold it.
pub(crate) fn namespaced(name: &str) -> String {
    let namespace = if name.contains(':') { "" } else { NAMESPACE };
    format!("{namespace}{name}")
}

/// The name of a block or an item as it is matched and shown.
pub(crate) fn plain(name: &str) -> &str {
    name.strip_prefix(NAMESPACE).unwrap_or(name)
}

#[derive(Error, Debug, PartialEq)]
#[error("`{0}` is not a block state such as `repeater[delay=2,facing=north]`")]
pub(crate) struct MalformedState(String);

impl NamedState {
    /// Reads Java's notation in a file. Mods spell their blocks as they like, so any text is a
    /// block: what is not in the notation is all name.
    pub(crate) fn from_file(text: &str) -> Self {
        Self::parse(text, |_| true).unwrap_or_else(|| Self::new(text))
    }

    fn parse(text: &str, is_allowed: fn(char) -> bool) -> Option<Self> {
        let (name, properties) = match text.split_once('[') {
            Some((name, rest)) => (name, rest.strip_suffix(']')?),
            None => (text, ""),
        };
        let word = |text: &str| {
            let word = text.trim();
            let is_valid = !word.is_empty() && word.chars().all(is_allowed);
            is_valid.then(|| word.to_owned())
        };
        let mut state = Self::new(&word(name)?);
        for property in properties.split(',').filter(|text| !text.trim().is_empty()) {
            let (key, value) = property.split_once('=')?;
            let value = Property::from_java(&word(value)?);
            if state.properties.insert(word(key)?, value).is_some() {
                return None;
            }
        }
        Some(state)
    }
}

/// Java's notation, as a person types it.
impl FromStr for NamedState {
    type Err = MalformedState;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Self::parse(text, |c| c.is_ascii_alphanumeric() || "_-.:/".contains(c))
            .ok_or_else(|| MalformedState(text.chars().take(80).collect()))
    }
}

/// Java's notation. The alternate form has the namespace.
impl fmt::Display for NamedState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if f.alternate() {
            f.write_str(&self.namespaced_name())?;
        } else {
            f.write_str(&self.name)?;
        }
        if self.properties.is_empty() {
            return Ok(());
        }
        let pairs: Vec<_> = self
            .properties()
            .map(|(key, value)| format!("{key}={value}"))
            .collect();
        write!(f, "[{}]", pairs.join(","))
    }
}

impl Property {
    /// Java files hold every value as text.
    pub(crate) fn from_java(text: &str) -> Self {
        match (text.parse(), text.parse::<i32>()) {
            (Ok(flag), _) => Self::Flag(flag),
            // `007` would not be written back as it came.
            (_, Ok(number)) if number.to_string() == text => Self::Number(number),
            _ => text.into(),
        }
    }
}

impl From<bool> for Property {
    fn from(flag: bool) -> Self {
        Self::Flag(flag)
    }
}

impl From<i32> for Property {
    fn from(number: i32) -> Self {
        Self::Number(number)
    }
}

impl From<&str> for Property {
    fn from(word: &str) -> Self {
        Self::Word(word.to_owned())
    }
}

impl fmt::Display for Property {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Flag(flag) => flag.fmt(f),
            Self::Number(number) => number.fmt(f),
            Self::Word(word) => word.fmt(f),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn notation() {
        let state: NamedState = "minecraft:repeater[locked=false, facing=north,delay=2]"
            .parse()
            .unwrap();
        assert_eq!(state.number("delay"), Some(2));
        assert_eq!(
            state.to_string(),
            "repeater[delay=2,facing=north,locked=false]"
        );
        assert_eq!(format!("{:#}", NamedState::new("stone")), "minecraft:stone");
        assert_eq!(format!("{:#}", NamedState::new("mod:gear")), "mod:gear");
    }

    #[test]
    fn malformed() {
        for text in ["", "a b", "a[", "a[b]", "a[b=]", "a[b=1]c", "a[b=1,b=2]"] {
            assert!(text.parse::<NamedState>().is_err(), "{text}");
        }
    }
}
