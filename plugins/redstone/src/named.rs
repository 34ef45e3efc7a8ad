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
        self.properties.insert(key.to_owned(), value.into());
        self
    }

    pub(crate) fn without(mut self, key: &str) -> Self {
        self.properties.remove(key);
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
        (self.properties.iter()).map(|(key, value)| (key.as_str(), value))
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

impl FromStr for NamedState {
    type Err = MalformedState;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let malformed = || MalformedState(text.chars().take(80).collect());
        let (name, properties) = match text.split_once('[') {
            Some((name, rest)) => (name, rest.strip_suffix(']').ok_or_else(malformed)?),
            None => (text, ""),
        };
        let word = |text: &str| {
            let word = text.trim();
            let allowed = |c: char| c.is_ascii_alphanumeric() || "_-.:/".contains(c);
            (!word.is_empty() && word.chars().all(allowed))
                .then(|| word.to_owned())
                .ok_or_else(malformed)
        };
        let mut state = Self::new(&word(name)?);
        for property in properties.split(',').filter(|text| !text.trim().is_empty()) {
            let (key, value) = property.split_once('=').ok_or_else(malformed)?;
            let value = Property::from_java(&word(value)?);
            if state.properties.insert(word(key)?, value).is_some() {
                return Err(malformed());
            }
        }
        Ok(state)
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
        let pairs = Vec::from_iter(self.properties().map(|(key, to)| format!("{key}={to}")));
        write!(f, "[{}]", pairs.join(","))
    }
}

impl Property {
    /// Java files hold every value as text.
    pub(crate) fn from_java(text: &str) -> Self {
        (text.parse().map(Self::Flag).ok())
            .or_else(|| text.parse().map(Self::Number).ok())
            .unwrap_or_else(|| text.into())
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
