//! The properties of a block that a builder chooses, such as its direction or its delay.

use std::iter::successors;

use crate::{
    Block, BlockCatalog, BlockCell, Facing, ParseBlockError,
    block::{
        PropertyError, Storage,
        named_state::{NamedState, Property},
        pattern::matches_any,
    },
    files::mapping::choices,
};

/// For some blocks, the properties that follow from power, from use or from the neighbours.
const DERIVED: &[(&str, &str)] = &[
    (
        "*",
        "power powered locked extended triggered enabled crafting instrument open north south \
         east west up down distance in_wall attached occupied part has_* slot_* side_chain",
    ),
    ("redstone_*", "lit"),
    ("piston_head", "*"),
    ("*chest", "type"),
    ("*_door", "half"),
    ("*_stairs", "shape"),
    ("cauldron", "level"),
    ("jigsaw", "facing"),
];

/// A property of a block that can be [set](BlockCatalog::with_property), in Java's words.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct BlockProperty {
    /// Such as `facing`.
    pub name: &'static str,
    /// Such as `north`.
    pub value: String,
    /// The values that it can have. Numbers are in order.
    pub choices: Vec<String>,
}

impl BlockCatalog {
    /// The properties of the cell that are up to a builder, and not to the circuit.
    ///
    /// ```
    /// # use bevy_tickwork_redstone::BlockCatalog;
    /// let mut catalog = BlockCatalog::default();
    /// let repeater = catalog.parse("repeater")?;
    /// let slow = catalog.with_property(repeater, "delay", "4")?;
    /// let delay = &catalog.properties(slow)[1];
    /// assert_eq!((delay.name, delay.value.as_str()), ("delay", "4"));
    /// # Ok::<(), bevy_tickwork_redstone::ParseBlockError>(())
    /// ```
    pub fn properties(&self, cell: BlockCell) -> Vec<BlockProperty> {
        let java = self.java_state(cell);
        let describe = |(name, mut values): (&'static str, Vec<&Property>)| {
            let value = java.get(name).unwrap_or(values[0]).to_string();
            values.sort_by_key(|it| number_of(it));
            let choices = values.iter().map(ToString::to_string).collect();
            BlockProperty {
                name,
                value,
                choices,
            }
        };
        settings(java.name()).map(describe).collect()
    }

    /// The same block with one of its [properties](Self::properties) changed. It keeps its power, its
    /// colour and what is written on it. Half of a double chest that is turned becomes a single one.
    pub fn with_property(
        &mut self,
        cell: BlockCell,
        name: &str,
        value: &str,
    ) -> Result<BlockCell, ParseBlockError> {
        let mut java = self.java_state(cell);
        let value = Property::from_java(value);
        let Some((_, values)) = settings(java.name()).find(|(key, _)| *key == name) else {
            let (block, key) = (java.name().to_owned(), name.to_owned());
            return Err(PropertyError::Name { block, key }.into());
        };
        if *java.get(name).unwrap_or(values[0]) == value {
            return Ok(cell);
        }
        java.set(name, value);
        check_value(&java, name, &values)?;
        if name == "facing" && matches!(cell.storage(), Some(Storage::Chest { .. })) {
            java.set("type", "single");
        }

        let origin = self.origin_of(cell).cloned();
        let mut new = self.admit_state(java, origin.as_ref())?;
        let is_lit = new.state.active;
        new.state = cell.state;
        if name == "lit" {
            new.state.active = is_lit;
        }
        if cell.storage().is_some_and(|it| it.usable_slots() > 0)
            && cell.block.substance().is_some()
        {
            // Its level follows from what the circuit has in it, and not from what its file had.
            new.block = cell.block;
        }
        Ok(new)
    }

    /// The cell in its next direction, as the editor turns it. A slab changes halves.
    pub(crate) fn turned(&mut self, cell: BlockCell) -> BlockCell {
        let turns_itself = matches!(
            cell.storage(),
            Some(Storage::Chest { .. } | Storage::ShulkerBox)
        );
        let is_bare = matches!(cell.block, Block::Container { .. }) && cell.tag == 0;
        if turns_itself || is_bare || cell.block.substance().is_none() {
            return cell.turned();
        }
        let next = self.properties(cell).into_iter().find_map(|it| {
            let value = next_value(&it)?;
            Some((it.name, value))
        });
        next.and_then(|(name, value)| self.with_property(cell, name, &value).ok())
            .unwrap_or(cell)
    }
}

fn next_value(property: &BlockProperty) -> Option<String> {
    let BlockProperty { value, choices, .. } = property;
    let after = |steps: usize| {
        let index = choices.iter().position(|it| it == value)?;
        Some(choices[(index + steps) % choices.len()].clone())
    };
    match (property.name, value.as_str()) {
        ("facing", _) => {
            let now = Facing::ALL.into_iter().find(|it| it.word() == value)?;
            let turns = successors(Some(now.turned()), |it| Some(it.turned()));
            let mut words = turns.take(Facing::ALL.len()).map(|it| it.word().to_owned());
            words.find(|it| choices.contains(it))
        }
        ("rotation", _) => after(choices.len() / 4),
        ("axis", _) => after(1),
        ("type", "top") => Some("bottom".to_owned()),
        ("type", "bottom") => Some("top".to_owned()),
        _ => None,
    }
}

/// The properties of that block which a builder chooses, each with its values and its default first.
pub(super) fn settings(
    block: &str,
) -> impl Iterator<Item = (&'static str, Vec<&'static Property>)> + use<> {
    let is_derived = |key| {
        let mut rows = DERIVED.iter();
        rows.any(|(blocks, keys)| matches_any(block, blocks) && matches_any(key, keys))
    };
    let mut all = choices(block);
    all.retain(|(key, values)| values.len() > 1 && !is_derived(key));
    all.into_iter()
}

/// Finds a misspelt property or value in a building block that a person typed.
pub(super) fn check_typed(java: &NamedState) -> Result<(), PropertyError> {
    let known = choices(java.name());
    let is_unknown = |key: &&str| {
        known.iter().all(|(it, _)| it != key) && !matches_any(key, "shape north south east west up")
    };
    let mut keys = java.properties().map(|(key, _)| key);
    if let Some(key) = keys.find(is_unknown).filter(|_| !known.is_empty()) {
        let (block, key) = (java.name().to_owned(), key.to_owned());
        return Err(PropertyError::Name { block, key });
    }
    settings(java.name()).try_for_each(|(key, values)| check_value(java, key, &values))
}

fn check_value(java: &NamedState, key: &str, values: &[&Property]) -> Result<(), PropertyError> {
    let Some(found) = java.get(key).filter(|found| !values.contains(found)) else {
        return Ok(());
    };
    let values: Vec<_> = values.iter().map(ToString::to_string).collect();
    Err(PropertyError::Value {
        block: java.name().to_owned(),
        key: key.to_owned(),
        allowed: format!("one of {}", values.join(", ")),
        found: found.to_string(),
    })
}

fn number_of(value: &Property) -> Option<i32> {
    match value {
        Property::Number(number) => Some(*number),
        _ => None,
    }
}
