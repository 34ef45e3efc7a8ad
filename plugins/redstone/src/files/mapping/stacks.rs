//! Item stacks as the files of either edition hold them.

use serde_json::Value;

use super::{
    matches_any,
    name_table::{Fit, ITEMS},
    sign_forms::{to_json, to_nbt},
    signs::{FIRST_WITHOUT_JSON, as_json, plain_text},
};
use crate::{
    Inventory, ItemStack, Rules,
    block::named_state::{NamedState, plain},
    files::format::item_name_in,
    files::nbt::{self, Compound, Encoding, Nbt},
    item::{Components, RawComponents},
};

/// The snapshot of Java 1.20.5 in which an item's `tag` became its `components`.
const FIRST_WITH_COMPONENTS: i32 = 3819;

/// The game that a file is from, or for.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Dialect {
    pub edition: Rules,
    /// Of Java Edition. With none, it is one that has components, and text as JSON.
    pub version: Option<i32>,
}

impl From<Rules> for Dialect {
    fn from(edition: Rules) -> Self {
        let version = None;
        Self { edition, version }
    }
}

/// Where in an item each of its [`Components`] is.
struct Layout {
    name: Path,
    contents: Path,
    flight: Path,
}

type Path = &'static [&'static str];

const COMPONENTS: Layout = Layout {
    name: &["components", "minecraft:custom_name"],
    contents: &["components", "minecraft:container"],
    flight: &["components", "minecraft:fireworks", "flight_duration"],
};
const JAVA_TAG: Layout = Layout {
    name: &["tag", "display", "Name"],
    contents: &["tag", "BlockEntityTag", "Items"],
    flight: &["tag", "Fireworks", "Flight"],
};
const BEDROCK_TAG: Layout = Layout {
    contents: &["tag", "Items"],
    ..JAVA_TAG
};
const STACK_LIMIT: Path = &["components", "minecraft:max_stack_size"];

/// The numbers that only moved when an item's `tag` became its `components`.
const MOVED: [(Path, Path); 2] = [
    (&["tag", "Damage"], &["components", "minecraft:damage"]),
    (
        &["tag", "RepairCost"],
        &["components", "minecraft:repair_cost"],
    ),
];

/// What the games write although it says nothing, and which sets no item apart if it is blank.
const OPTIONAL: [Path; 5] = [
    &["tag", "Damage"],
    &["tag", "RepairCost"],
    &["tag", "Fireworks", "Explosions"],
    &["components"],
    &["tag"],
];

pub(super) fn item_name(item: &Compound) -> &str {
    plain(item.get("id").or(item.get("Name")).unwrap_or("air"))
}

impl Dialect {
    /// The stacks of a list such as a chest's `Items`.
    pub(super) fn read_slots(self, list: &[Nbt]) -> Inventory {
        let mut inventory = Inventory::default();
        let mut previous: Option<ItemStack> = None;
        for (index, entry) in (0..).zip(list.iter().filter_map(Nbt::get::<&Compound>)) {
            // Bedrock lists the empty slots of a bookshelf, and numbers none.
            let slot = entry.get("Slot").or(entry.get("slot")).unwrap_or(index);
            let stack = self.read_stack(entry.get("item").unwrap_or(entry));
            let Some((slot, stack)) = u8::try_from(slot).ok().zip(stack) else {
                continue;
            };
            // Like stacks share their memory.
            let shared = previous.take().filter(|it| it.stacks_with(&stack));
            previous = Some(
                shared
                    .map(|it| it.with_count(stack.count()))
                    .unwrap_or(stack),
            );
            inventory.set(slot, previous.clone());
        }
        inventory
    }

    pub(super) fn read_stack(self, item: &Compound) -> Option<ItemStack> {
        let count: i32 = item.get("count").or(item.get("Count")).unwrap_or(1);
        if count <= 0 || matches!(item_name(item), "air" | "") {
            return None;
        }
        let is_other = |key| !matches_any(key, "id Name count Count Slot WasPickedUp");
        let others = item.iter().filter(|&(key, _)| is_other(key));
        let mut rest = others.map(|(key, value)| (key, value.clone())).collect();
        let (name, layout) = match self.edition {
            Rules::Bedrock => (name_for_java(item_name(item), &mut rest), BEDROCK_TAG),
            Rules::Java if item.field("tag").is_some() => (item_name(item).into(), JAVA_TAG),
            Rules::Java => (item_name(item).into(), COMPONENTS),
        };
        let components = self.take_components(&name, rest, &layout);
        let count = count.try_into().unwrap_or(u8::MAX);
        Some(ItemStack::from_parts(&name, count, components))
    }

    fn take_components(self, name: &str, mut rest: Compound, layout: &Layout) -> Components {
        let mut components = Components::default();
        if rest.is_empty() {
            return components;
        }
        if let Some(text) = find(&rest, layout.name) {
            components.custom_name = Some(self.read_text(text));
            if self.is_unstyled(text) {
                take(&mut rest, layout.name);
            }
        }
        if name.ends_with("shulker_box") {
            let list = take(&mut rest, layout.contents);
            components.contents = self.read_slots(list.as_ref().and_then(Nbt::get).unwrap_or(&[]));
            take(&mut rest, &["tag", "BlockEntityTag", "id"]);
        }
        let mut take_number = |path| {
            let number = u8::try_from(find(&rest, path)?.get::<i32>()?).ok()?;
            take(&mut rest, path).and(Some(number))
        };
        components.stack_limit = take_number(STACK_LIMIT);
        components.flight = take_number(layout.flight).filter(|&flight| flight != 1);
        for path in OPTIONAL {
            if find(&rest, path).is_some_and(|it| it.is_empty() || it.get::<i32>() == Some(0)) {
                take(&mut rest, path);
            }
        }
        let fields = (!rest.is_empty()).then(|| nbt::write(&rest, Encoding::Little).ok());
        components.raw = fields.flatten().map(|fields| RawComponents {
            edition: self.edition,
            fields,
        });
        components
    }

    /// The words of a name.
    pub(super) fn read_text(self, text: &Nbt) -> String {
        match self.edition {
            Rules::Java => plain_text(text, self.version),
            Rules::Bedrock => text.get::<&str>().unwrap_or_default().to_owned(),
        }
    }

    pub(super) fn write_text(self, words: &str) -> Nbt {
        if self.has_json_text() {
            return as_json(words);
        }
        words.into()
    }

    /// One of Java's texts with all its styles, which so far `is_json` or not.
    pub(super) fn restyle(self, text: Nbt, is_json: bool) -> Nbt {
        match (&text, is_json, self.has_json_text()) {
            (_, false, true) => Nbt::Text(to_json(&text).to_string()),
            (Nbt::Text(json), true, false) => {
                serde_json::from_str(json).map_or_else(|_| text.clone(), to_nbt)
            }
            _ => text,
        }
    }

    pub(super) fn has_components(self) -> bool {
        self.edition == Rules::Java && self.version.is_none_or(|it| it >= FIRST_WITH_COMPONENTS)
    }

    pub(super) fn has_json_text(self) -> bool {
        self.edition == Rules::Java && self.version.is_none_or(|it| it < FIRST_WITHOUT_JSON)
    }

    /// Whether there is no more to a name than its words.
    fn is_unstyled(self, text: &Nbt) -> bool {
        match text {
            Nbt::Text(text) if self.has_json_text() => match serde_json::from_str(text) {
                Ok(Value::Object(fields)) => fields.keys().eq(["text"]),
                Ok(Value::Array(_)) => false,
                _ => true,
            },
            Nbt::Text(_) => true,
            Nbt::Compound(fields) => fields.iter().map(|(key, _)| key).eq(["text"]),
            _ => false,
        }
    }

    /// A list such as a chest's `Items`. Clears `is_whole` as [`write_stack`](Self::write_stack) does.
    pub(super) fn write_slots(self, inventory: &Inventory, is_whole: &mut bool) -> Nbt {
        let items = inventory.iter().map(|(slot, stack)| {
            let mut item = self.write_stack(stack, is_whole);
            item.insert("Slot", Nbt::Byte(slot as i8));
            item.into()
        });
        Nbt::List(items.collect())
    }

    /// Clears `is_whole` if the game will not understand all of it. What it does not is still kept.
    pub(super) fn write_stack(self, stack: &ItemStack, is_whole: &mut bool) -> Compound {
        let raw = stack.components().raw.as_ref();
        let fields = raw.and_then(|raw| nbt::read(&raw.fields, Encoding::Little).ok());
        let mut item = fields.unwrap_or_default();
        *is_whole &= raw.is_none_or(|raw| raw.edition == self.edition);
        if self.edition == Rules::Java && raw.is_some_and(|raw| raw.edition == Rules::Java) {
            self.fit_raw(&mut item);
        }
        self.put_components(stack.components(), &mut item, is_whole);

        // Java reads `Count` before 1.20.5 and `count` since, and each ignores the other.
        if !self.has_components() || self.version.is_none() {
            item.insert(
                "Count",
                Nbt::Byte(stack.count().try_into().unwrap_or(i8::MAX)),
            );
        }
        if self.has_components() {
            item.insert("count", Nbt::Int(stack.count().into()));
        }
        if self.edition == Rules::Java {
            let named = NamedState::new(item_name_in(stack.name(), self.version));
            item.insert("id", Nbt::Text(named.namespaced_name()));
            item.split_off(&["Damage", "Block"]);
            return item;
        }
        let named = NamedState::new(stack.name());
        let renamed = ITEMS.translate(&named, Rules::Bedrock);
        *is_whole &= renamed.as_ref().is_none_or(|it| it.fit == Fit::Exact);
        let named = renamed.map_or(named, |renamed| renamed.state);
        let damage = item.get("Damage").or(named.number("Damage")).unwrap_or(0);
        item.insert("Name", Nbt::Text(named.namespaced_name()));
        item.insert("Damage", Nbt::Short(damage as i16));
        item
    }

    /// Moves the wear and the styled name of an item of any Java version to where this has them.
    fn fit_raw(self, item: &mut Compound) {
        for (old, new) in MOVED.into_iter().chain([(JAVA_TAG.name, COMPONENTS.name)]) {
            let (from, to) = if self.has_components() {
                (old, new)
            } else {
                (new, old)
            };
            if let Some(value) = take(item, from) {
                put(item, to, value);
            }
        }
        for path in [JAVA_TAG.name, COMPONENTS.name] {
            if let Some(name) = take(item, path) {
                // Only a name with styles is left here, and as NBT that is never a string.
                let is_json = matches!(name, Nbt::Text(_));
                put(item, path, self.restyle(name, is_json));
            }
        }
    }

    fn put_components(self, components: &Components, item: &mut Compound, is_whole: &mut bool) {
        let has_components = self.has_components();
        let layout = match self.edition {
            _ if has_components => COMPONENTS,
            Rules::Java => JAVA_TAG,
            Rules::Bedrock => BEDROCK_TAG,
        };
        if let Some(name) = &components.custom_name
            && find(item, layout.name).is_none_or(|styled| self.read_text(styled) != *name)
        {
            put(item, layout.name, self.write_text(name));
        } else if components.custom_name.is_none() {
            take(item, layout.name);
        }
        if !components.contents.is_empty() {
            let list = if has_components {
                let entries = components.contents.iter().map(|(slot, stack)| {
                    let item = self.write_stack(stack, is_whole).into();
                    Nbt::from([("slot", Nbt::Int(slot.into())), ("item", item)])
                });
                Nbt::List(entries.collect())
            } else {
                self.write_slots(&components.contents, is_whole)
            };
            put(item, layout.contents, list);
        }
        let has_stars = find(item, &layout.flight[..layout.flight.len() - 1]).is_some();
        if let Some(flight) = components.flight.or(has_stars.then_some(1)) {
            put(item, layout.flight, Nbt::Byte(flight as i8));
        }
        if let Some(limit) = components.stack_limit {
            put(item, STACK_LIMIT, Nbt::Int(limit.into()));
        }
        let ignored = if has_components { "tag" } else { "components" };
        *is_whole &= item.field(ignored).is_none();
    }
}

/// Java's name for one of Bedrock's items. Takes from the `rest` of it what the name then says.
fn name_for_java(name: &str, rest: &mut Compound) -> String {
    let damage = rest.get("Damage").unwrap_or(0);
    let renamed = ITEMS.translate(&NamedState::new(name).with("Damage", damage), Rules::Java);
    let renamed = renamed.filter(|it| it.fit == Fit::Exact);
    let name = renamed.as_ref().map_or(name, |it| it.state.name());
    let back = ITEMS.translate(&NamedState::new(name), Rules::Bedrock);
    if damage == back.and_then(|it| it.state.number("Damage")).unwrap_or(0) {
        rest.remove("Damage");
    }
    // Before each colour and kind of a block had a name of its own, its states told them apart.
    let states = find(rest, &["Block", "states"]).and_then(Nbt::get::<&Compound>);
    if !states.is_some_and(|it| it.iter().any(|(key, _)| matches_any(key, "*color *_type*"))) {
        rest.remove("Block");
    }
    name.to_owned()
}

fn find<'a>(fields: &'a Compound, path: &[&str]) -> Option<&'a Nbt> {
    match path {
        [] => None,
        [key] => fields.field(key),
        [key, rest @ ..] => find(fields.get(key)?, rest),
    }
}

/// Also removes the compounds on the way that this leaves empty.
fn take(fields: &mut Compound, path: &[&str]) -> Option<Nbt> {
    find(fields, path)?;
    let (key, rest) = path.split_first()?;
    if rest.is_empty() {
        return fields.remove(key);
    }
    let mut inner = fields.take_compound(key)?;
    let value = take(&mut inner, rest);
    if !inner.is_empty() {
        fields.insert(key, inner.into());
    }
    value
}

fn put(fields: &mut Compound, path: &[&str], value: Nbt) {
    match path {
        [] => {}
        [key] => fields.insert(key, value),
        [key, rest @ ..] => {
            let mut inner = fields.take_compound(key).unwrap_or_default();
            put(&mut inner, rest, value);
            fields.insert(key, inner.into());
        }
    }
}
