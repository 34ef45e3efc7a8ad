//! A block of one version of Java Edition, in a file that names another.
//!
//! The game upgrades all of a file from the one version that it names, and drops what is not in
//! that version's form.

use bevy::platform::collections::HashSet;

use super::{Dialect, Origin, block_entities::is_blank, matches_any, untranslated::Untranslated};
use crate::{
    Inventory, ItemStack, Rules,
    block::named_state::{NamedState, plain},
    files::format::{needs_the_game, upgrade},
    files::nbt::{self, Compound, Encoding, Nbt},
    item::RawComponents,
};

/// The fields of a block entity that mean the same in every version.
const STABLE_FIELDS: &str = "id keepPacked TransferCooldown disabled_slots last_interacted_slot \
    crafting_ticks_remaining triggered LootTable LootTableSeed OutputSignal Page BrewTime Fuel \
    CookingTimes CookingTotalTimes sherds";

/// The components of an item that 1.21.5 left alone, and the name, which is converted.
const STABLE_COMPONENTS: &str = "custom_name damage max_damage repair_cost custom_data map_id \
    potion_contents fireworks firework_explosion banner_patterns base_color pot_decorations";

impl Dialect {
    /// Whether both store items and text in the same way.
    fn has_form_of(self, other: Self) -> bool {
        (self.has_components(), self.has_json_text())
            == (other.has_components(), other.has_json_text())
    }
}

impl Origin {
    /// The version of Java Edition that it is from, if that is known.
    pub(crate) fn java_version(&self) -> Option<i32> {
        self.version.filter(|_| self.edition == Rules::Java)
    }

    /// Whether a file for `to` cannot have it as it was read. Signs are fitted separately.
    pub(crate) fn needs_fitting(&self, to: Dialect) -> bool {
        self.has_other_data(to) || self.has_other_state(to)
    }

    fn has_other_data(&self, to: Dialect) -> bool {
        let is_known_to_fit = self.version.is_some() && self.dialect().has_form_of(to);
        (self.edition, to.edition) == (Rules::Java, Rules::Java)
            && to.version.is_some()
            && self.data.is_some()
            && !is_known_to_fit
            && !self.is_sign()
    }

    fn has_other_state(&self, to: Dialect) -> bool {
        let versions = self.java_version().zip(to.version);
        versions.is_some_and(|(from, to)| {
            from != to
                && (needs_the_game(&self.state, from, to)
                    || upgrade(&self.state, Some(from)) != upgrade(&self.state, Some(to)))
        })
    }

    /// Its state as a file for `to` has it.
    pub(super) fn fit_state(&self, to: Dialect, losses: &mut Vec<Untranslated>) -> NamedState {
        if !self.has_other_state(to) {
            return self.state.clone();
        }
        let state = upgrade(&self.state, self.version);
        if state == self.state {
            losses.push(Untranslated::VersionedState);
        }
        state
    }

    /// Its `data` as a file for `to` has it. What is not understood is reported, and kept.
    pub(super) fn fit_data(
        &self,
        data: Compound,
        to: Dialect,
        losses: &mut Vec<Untranslated>,
    ) -> Compound {
        if !self.has_other_data(to) {
            return data;
        }
        let from = self.dialect();
        let fit = |(key, value): (String, Nbt)| {
            let (mut stacks, mut is_whole) = (Inventory::default(), true);
            let value = match (key.as_str(), &value) {
                ("Items", Nbt::List(items)) => {
                    stacks = from.read_slots(items);
                    to.write_slots(&stacks, &mut is_whole)
                }
                ("item" | "RecordItem" | "Book", Nbt::Compound(item)) if !item.is_empty() => {
                    stacks.set(0, from.read_stack(item));
                    let item = stacks.get(0).map(|it| to.write_stack(it, &mut is_whole));
                    item.unwrap_or_default().into()
                }
                ("CustomName", _) => to.restyle(value, from.has_json_text()),
                _ => {
                    is_whole = from.has_form_of(to)
                        || is_blank(&value)
                        || matches_any(&key, STABLE_FIELDS);
                    value
                }
            };
            if !is_whole || !from.has_form_of(to) && raws(&stacks).into_iter().any(is_dated) {
                losses.push(Untranslated::VersionedField(key.clone()));
            }
            (key, value)
        };
        data.into_iter().map(fit).collect()
    }
}

/// The data of items that is in another version's form, by which they are known wherever they
/// have moved.
pub(crate) struct DatedItems(HashSet<RawComponents>);

impl DatedItems {
    /// Of the items that the `origins` were read with, for a file for `to`.
    pub(crate) fn among<'a>(origins: impl Iterator<Item = &'a Origin>, to: Dialect) -> Self {
        let mut dated = HashSet::new();
        let others = origins.filter(|it| it.has_other_data(to) && !it.dialect().has_form_of(to));
        for contents in others.filter_map(|it| it.meaning().ok()?.contents) {
            let raws = raws(&contents.inventory).into_iter();
            dated.extend(raws.filter(|it| is_dated(it)).cloned());
        }
        Self(dated)
    }

    /// Adds to the `losses` of a container if it holds one.
    pub(crate) fn report(&self, inventory: &Inventory, losses: &mut Vec<Untranslated>) {
        let is_reported = losses.iter().any(
            |it| matches!(it, Untranslated::VersionedField(key) if matches_any(key, "Items item")),
        );
        if !is_reported && raws(inventory).into_iter().any(|it| self.0.contains(it)) {
            losses.push(Untranslated::VersionedField("Items".to_owned()));
        }
    }
}

/// What is not understood of each stack, also inside shulker boxes.
fn raws(inventory: &Inventory) -> Vec<&RawComponents> {
    let stacks = inventory.iter().map(|(_, stack)| stack);
    let each = stacks.map(ItemStack::components);
    each.flat_map(|it| raws(&it.contents).into_iter().chain(&it.raw))
        .collect()
}

/// Whether it has a component that may be laid out differently since 1.21.5.
fn is_dated(raw: &RawComponents) -> bool {
    let fields = nbt::read(&raw.fields, Encoding::Little).unwrap_or_default();
    let components = fields.get::<&Compound>("components");
    let mut components = components.into_iter().flat_map(Compound::iter);
    components.any(|(key, _)| !matches_any(plain(key), STABLE_COMPONENTS))
}
