use std::collections::BTreeMap;

use super::{FromNbt, Nbt, NbtError};

/// Named values, sorted by name so that equal compounds are written as equal bytes.
///
/// A file may hold millions of tiny ones, which a map's nodes would make ten times the size.
#[derive(Debug, Clone, PartialEq, Default)]
pub(crate) struct Compound(Vec<(String, Nbt)>);

impl Compound {
    /// The field, if it is there and has that type.
    pub(crate) fn get<'a, T: FromNbt<'a>>(&'a self, name: &str) -> Option<T> {
        self.field(name)?.get()
    }

    pub(crate) fn require<'a, T: FromNbt<'a>>(&'a self, name: &str) -> Result<T, NbtError> {
        self.field(name).ok_or_else(|| missing(name))?.require(name)
    }

    pub(crate) fn field(&self, name: &str) -> Option<&Nbt> {
        self.search(name).ok().map(|index| &self.0[index].1)
    }

    pub(crate) fn insert(&mut self, name: &str, value: Nbt) {
        match self.search(name) {
            Ok(index) => self.0[index].1 = value,
            Err(index) => self.0.insert(index, (name.to_owned(), value)),
        }
    }

    pub(crate) fn remove(&mut self, name: &str) -> Option<Nbt> {
        self.search(name).ok().map(|index| self.0.remove(index).1)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (&str, &Nbt)> {
        self.0.iter().map(|(name, value)| (name.as_str(), value))
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Removes a field that must be there.
    pub(crate) fn take(&mut self, name: &str) -> Result<Nbt, NbtError> {
        self.remove(name).ok_or_else(|| missing(name))
    }

    /// Removes the field if it is a compound.
    pub(crate) fn take_compound(&mut self, name: &str) -> Option<Self> {
        self.get::<&Self>(name)?;
        self.remove(name)?.into_compound(name).ok()
    }

    /// Removes the field if it is a list of compounds. An empty list stays.
    pub(crate) fn take_compounds(
        &mut self,
        name: &str,
    ) -> impl ExactSizeIterator<Item = Self> + use<> {
        let list = match self.get::<&[Nbt]>(name) {
            Some([Nbt::Compound(_), ..]) => self.remove(name),
            _ => None,
        };
        let values = list.and_then(|list| list.into_list(name).ok());
        let values = values.unwrap_or_default().into_iter();
        values.map(|value| value.into_compound("").unwrap_or_default())
    }

    /// Adds the list, unless it is empty.
    pub(crate) fn insert_compounds(&mut self, name: &str, list: impl IntoIterator<Item = Self>) {
        let values: Vec<_> = list.into_iter().map(Nbt::Compound).collect();
        if !values.is_empty() {
            self.insert(name, Nbt::List(values));
        }
    }

    /// Moves the fields with these names into a compound of their own.
    pub(crate) fn split_off(&mut self, names: &[&str]) -> Self {
        names
            .iter()
            .filter_map(|&name| Some((name, self.remove(name)?)))
            .collect()
    }

    /// Adds the fields of `fallback` that it lacks, also inside the compounds that both have.
    pub(crate) fn or(self, fallback: Self) -> Self {
        if fallback.is_empty() {
            return self;
        }
        let mut fields: BTreeMap<_, _> = fallback.into_iter().collect();
        for (name, value) in self {
            let value = match (value, fields.remove(&name)) {
                (Nbt::Compound(own), Some(Nbt::Compound(other))) => own.or(other).into(),
                (value, _) => value,
            };
            fields.insert(name, value);
        }
        Self(fields.into_iter().collect())
    }

    /// The bytes that it holds outside itself, as the reader counts them.
    pub(crate) fn memory(&self) -> usize {
        let contents = self.iter().map(|(name, value)| name.len() + value.memory());
        size_of_val(self.0.as_slice()) + contents.sum::<usize>()
    }

    fn search(&self, name: &str) -> Result<usize, usize> {
        self.0.binary_search_by(|(key, _)| key.as_str().cmp(name))
    }
}

impl IntoIterator for Compound {
    type Item = (String, Nbt);
    type IntoIter = std::vec::IntoIter<Self::Item>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl<const N: usize> From<[(&str, Nbt); N]> for Compound {
    fn from(fields: [(&str, Nbt); N]) -> Self {
        fields.into_iter().collect()
    }
}

/// Of two fields with one name, the later is kept, as in the game.
impl<Name: Into<String>> FromIterator<(Name, Nbt)> for Compound {
    fn from_iter<I: IntoIterator<Item = (Name, Nbt)>>(fields: I) -> Self {
        let named = fields.into_iter().map(|(name, value)| (name.into(), value));
        Self(named.collect::<BTreeMap<_, _>>().into_iter().collect())
    }
}

fn missing(name: &str) -> NbtError {
    NbtError::Damaged(format!("`{name}` is missing"))
}
