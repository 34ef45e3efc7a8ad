//! A number of items that are all alike.

use std::{
    fmt,
    hash::{Hash, Hasher},
};

use bevy::reflect::{Reflect, ReflectDeserialize, ReflectSerialize};
use serde::{Deserialize, Serialize};

use super::{Components, Dispensing, Inventory, Trait, kind::ItemKind};
use crate::block::Rules;

/// What one slot holds: an item, and how many of it.
///
/// Items have Java's names under either edition's rules. A name that the game does not have is a
/// game's own item, which stacks to 64 unless it is given [a limit](Self::with_stack_limit). An item
/// from a file keeps its enchantments and all else, and stacks only with its like.
///
/// ```
/// # use bevy_tickwork_redstone::{ItemStack, Rules};
/// let pearls = ItemStack::new("ender_pearl", 3);
/// assert_eq!(pearls.stack_limit(Rules::Java), 16);
///
/// let filter = pearls.clone().with_custom_name("filter");
/// assert!(!filter.stacks_with(&pearls));
/// ```
#[derive(Reflect, Serialize, Deserialize, Clone, PartialEq, Eq)]
#[reflect(opaque, Clone, Debug, PartialEq, Hash, Serialize, Deserialize)]
#[serde(from = "SavedStack", into = "SavedStack")]
pub struct ItemStack {
    kind: ItemKind,
    count: u8,
    /// Those of its kind in Java and in Bedrock, where a search through slots finds them at once.
    limits: (u8, u8),
}

#[derive(Serialize, Deserialize)]
struct SavedStack(String, u8, Option<Components>);

impl ItemStack {
    /// So many of the item called `name`, such as `redstone`. The game's namespace may be left out.
    pub fn new(name: &str, count: u8) -> Self {
        Self::from_parts(name, count, Components::default())
    }

    pub(crate) fn from_parts(name: &str, count: u8, components: Components) -> Self {
        let kind = ItemKind::new(name, components);
        let limit = |rules| kind.traits().stack_limit(rules);
        let limits = (limit(Rules::Java), limit(Rules::Bedrock));
        Self {
            kind,
            count,
            limits,
        }
    }

    /// The item's name, without the game's namespace.
    pub fn name(&self) -> &str {
        self.kind.name()
    }

    /// How many there are.
    #[inline]
    pub fn count(&self) -> u8 {
        self.count
    }

    /// The name that it was given, as on an anvil.
    pub fn custom_name(&self) -> Option<&str> {
        self.components().custom_name.as_deref()
    }

    /// What a shulker box holds. For any other item it is empty.
    pub fn contents(&self) -> &Inventory {
        &self.components().contents
    }

    /// The most that hoppers and droppers put into one slot.
    #[inline]
    pub fn stack_limit(&self, rules: Rules) -> u8 {
        match rules {
            Rules::Java => self.limits.0,
            Rules::Bedrock => self.limits.1,
        }
    }

    /// Whether the two are alike in all but their counts.
    #[inline]
    pub fn stacks_with(&self, other: &Self) -> bool {
        self.kind == other.kind
    }

    /// Another number of the same item.
    #[must_use]
    pub fn with_count(self, count: u8) -> Self {
        Self { count, ..self }
    }

    /// The same items, renamed as on an anvil.
    #[must_use]
    pub fn with_custom_name(self, name: impl Into<String>) -> Self {
        self.with_components(|it| it.custom_name = Some(name.into()))
    }

    /// The same items under their usual name.
    #[must_use]
    pub fn without_custom_name(self) -> Self {
        self.with_components(|it| it.custom_name = None)
    }

    /// The same shulker box with other contents.
    #[must_use]
    pub fn with_contents(self, contents: Inventory) -> Self {
        self.with_components(|it| it.contents = contents)
    }

    /// The same items with a stack limit of their own, of at least 1.
    #[must_use]
    pub fn with_stack_limit(self, limit: u8) -> Self {
        self.with_components(|it| it.stack_limit = Some(limit))
    }

    fn with_components(self, change: impl FnOnce(&mut Components)) -> Self {
        let mut components = self.components().clone();
        change(&mut components);
        Self::from_parts(self.name(), self.count, components)
    }

    pub(crate) fn components(&self) -> &Components {
        self.kind.components()
    }

    #[inline]
    pub(crate) fn is(&self, wanted: Trait) -> bool {
        self.kind.traits().has(wanted)
    }

    pub(crate) fn dispensing(&self) -> Dispensing {
        self.kind.traits().dispensing
    }

    /// How likely one is to raise a composter's level, in percent.
    pub(crate) fn compost_chance(&self) -> u8 {
        self.kind.traits().compost_chance
    }

    #[inline]
    pub(super) fn count_mut(&mut self) -> &mut u8 {
        &mut self.count
    }
}

impl Hash for ItemStack {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.kind, self.count).hash(state);
    }
}

/// As in a scenario: `redstone*41`, `stick"filter"*1` or `shulker_box{0=diamond*2}*1`.
impl fmt::Display for ItemStack {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())?;
        if let Some(name) = self.custom_name() {
            write!(f, "\"{}\"", name.replace('"', "\"\""))?;
        }
        if !self.contents().is_empty() {
            write!(f, "{{{}}}", self.contents())?;
        }
        write!(f, "*{}", self.count)
    }
}

impl fmt::Debug for ItemStack {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut stack = f.debug_tuple("ItemStack");
        stack.field(&self.name()).field(&self.count);
        if *self.components() != Components::default() {
            stack.field(self.components());
        }
        stack.finish()
    }
}

impl From<SavedStack> for ItemStack {
    fn from(SavedStack(name, count, components): SavedStack) -> Self {
        Self::from_parts(&name, count, components.unwrap_or_default())
    }
}

impl From<ItemStack> for SavedStack {
    fn from(stack: ItemStack) -> Self {
        let components = Some(stack.components().clone());
        let components = components.filter(|it| *it != Components::default());
        Self(stack.name().to_owned(), stack.count, components)
    }
}
