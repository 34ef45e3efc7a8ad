//! What an item is, however many there are of it.

use std::{
    hash::{Hash, Hasher},
    sync::Arc,
};

use bevy_tickwork_core::Checksummer;
use serde::{Deserialize, Serialize};

use super::{Inventory, traits::Traits};
use crate::block::{Rules, named_state::plain};

/// All that sets an item apart from others of its name. Items stack only if these are equal.
#[derive(Serialize, Deserialize, Debug, Default, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Components {
    /// As plain text.
    pub custom_name: Option<String>,
    /// Of a shulker box.
    pub contents: Inventory,
    /// In place of the limit that its name gives it.
    pub stack_limit: Option<u8>,
    /// The flight duration of a rocket, unless that is 1.
    pub flight: Option<u8>,
    pub raw: Option<RawComponents>,
}

impl Components {
    /// All but the contents, if there is anything else.
    pub fn shell(&self) -> Option<Arc<Self>> {
        let shell = Self {
            contents: Inventory::default(),
            ..self.clone()
        };
        (shell != Self::default()).then(|| Arc::new(shell))
    }
}

/// What a file said of an item that means nothing to the simulation, such as its enchantments.
#[derive(Serialize, Deserialize, Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct RawComponents {
    pub edition: Rules,
    /// As little-endian NBT.
    pub fields: Vec<u8>,
}

/// A name with components. It is cheap to clone and to compare.
#[derive(Debug, Clone)]
pub(super) struct ItemKind(Arc<Definition>);

#[derive(Debug)]
struct Definition {
    name: String,
    components: Components,
    /// Of the two fields above, and the same on every platform.
    hash: u64,
    traits: Traits,
}

impl ItemKind {
    pub fn new(name: &str, components: Components) -> Self {
        let name = plain(name);
        let mut hasher = Checksummer::default();
        (name, &components).hash(&mut hasher);
        Self(Arc::new(Definition {
            name: name.to_owned(),
            hash: hasher.finish(),
            traits: Traits::of(name).with_stack_limit(components.stack_limit),
            components,
        }))
    }

    pub fn name(&self) -> &str {
        &self.0.name
    }

    pub fn components(&self) -> &Components {
        &self.0.components
    }

    #[inline]
    pub fn traits(&self) -> &Traits {
        &self.0.traits
    }
}

impl PartialEq for ItemKind {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        let (one, other) = (&self.0, &other.0);
        Arc::ptr_eq(one, other)
            || one.hash == other.hash
                && one.name == other.name
                && one.components == other.components
    }
}

impl Eq for ItemKind {}

impl Hash for ItemKind {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.0.hash);
    }
}
