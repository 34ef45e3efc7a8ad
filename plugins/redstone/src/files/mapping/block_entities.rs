//! The data that a block has beside its state, in the form of either edition.

use super::{
    bedrock::STATE_FIELDS, containers::other_half, look_up, matches_any, signs, stacks::Dialect,
    untranslated::Untranslated,
};
use crate::{
    Block, BlockCell, Facing, Rules,
    block::named_state::{NamedState, namespaced},
    files::format::PAIR_OFFSET,
    files::nbt::{Compound, Nbt},
};

/// By the name of the block in Java: the id of its block entity in Java, and in Bedrock.
const IDS: &[(&str, (Option<&str>, &str))] = &[
    ("chest *copper_chest", (Some("chest"), "Chest")),
    ("trapped_chest", (Some("trapped_chest"), "Chest")),
    ("barrel", (Some("barrel"), "Barrel")),
    ("*shulker_box", (Some("shulker_box"), "ShulkerBox")),
    ("dispenser", (Some("dispenser"), "Dispenser")),
    ("dropper", (Some("dropper"), "Dropper")),
    ("hopper", (Some("hopper"), "Hopper")),
    ("crafter", (Some("crafter"), "Crafter")),
    ("furnace", (Some("furnace"), "Furnace")),
    ("blast_furnace", (Some("blast_furnace"), "BlastFurnace")),
    ("smoker", (Some("smoker"), "Smoker")),
    ("brewing_stand", (Some("brewing_stand"), "BrewingStand")),
    ("decorated_pot", (Some("decorated_pot"), "DecoratedPot")),
    ("jukebox", (Some("jukebox"), "Jukebox")),
    ("lectern", (Some("lectern"), "Lectern")),
    (
        "chiseled_bookshelf",
        (Some("chiseled_bookshelf"), "ChiseledBookshelf"),
    ),
    ("*_shelf", (Some("shelf"), "Shelf")),
    ("beehive bee_nest", (Some("beehive"), "Beehive")),
    ("*hanging_sign", (Some("hanging_sign"), "HangingSign")),
    ("*sign", (Some("sign"), "Sign")),
    ("*_banner", (Some("banner"), "Banner")),
    ("*_head *_skull", (Some("skull"), "Skull")),
    ("*command_block", (Some("command_block"), "CommandBlock")),
    ("spawner", (Some("mob_spawner"), "MobSpawner")),
    ("*_bed", (None, "Bed")),
    ("flower_pot potted_*", (None, "FlowerPot")),
    ("item_frame", (None, "ItemFrame")),
    ("glow_item_frame", (None, "GlowItemFrame")),
];

/// Fields that only the game's own bookkeeping needs.
const BOOKKEEPING: &str = "id isMovable keepPacked Findable pair* forceunpair \
    BlockEntityVersion Direction rott";

/// Puts the block entity of one block into the form of the other edition.
pub(super) struct Translator<'a> {
    pub java: &'a NamedState,
    pub to: Dialect,
    /// The version of the game that wrote it.
    pub version: Option<i32>,
    pub untranslated: &'a mut Vec<Untranslated>,
}

impl Translator<'_> {
    /// Adds `data` to the `fields` that stand for a part of the block's state.
    ///
    /// A field that is not understood is reported, and kept if the block has a place for it.
    pub(super) fn translate(
        mut self,
        mut data: Compound,
        mut fields: Compound,
    ) -> Option<Compound> {
        if self.java.name().ends_with("sign") && !data.is_empty() {
            fields = signs::translate(&mut data, self.to.edition, self.version);
        }
        for (key, value) in data.iter() {
            if !matches_any(key, BOOKKEEPING) && !matches_any(key, STATE_FIELDS) {
                let (key, value) = self.field(key, value);
                fields.insert(key, value);
            }
        }
        if let Some(side) = other_half(self.java).filter(|_| self.to.edition == Rules::Bedrock) {
            let offset = Facing::from(side).offset();
            fields.insert(PAIR_OFFSET[0], Nbt::Int(offset.x));
            fields.insert(PAIR_OFFSET[1], Nbt::Int(offset.z));
            let leads = self.java.word("type") == Some("right");
            fields.insert("pairlead", Nbt::Byte(leads.into()));
        }

        with_id(fields, self.java, self.to.edition)
    }

    fn field<'k>(&mut self, key: &'k str, value: &Nbt) -> (&'k str, Nbt) {
        let edition = self.to.edition;
        let either = |java, bedrock| match edition {
            Rules::Java => java,
            Rules::Bedrock => bedrock,
        };
        match (key, value) {
            ("Items", Nbt::List(items)) => {
                let (from, to) = self.dialects();
                let mut is_whole = true;
                let items = to.write_slots(&from.read_slots(items), &mut is_whole);
                if !is_whole {
                    self.report(key);
                }
                (key, items)
            }
            ("RecordItem", Nbt::Compound(item)) => (key, Nbt::Compound(self.item(key, item))),
            ("Book" | "book", Nbt::Compound(item)) => {
                (either("Book", "book"), Nbt::Compound(self.item(key, item)))
            }
            ("Page" | "page", _) => (either("Page", "page"), value.clone()),
            ("CustomName", _) => {
                let (from, to) = self.dialects();
                (key, to.write_text(&from.read_text(value)))
            }
            _ => {
                if !is_blank(value) {
                    self.report(key);
                }
                (key, value.clone())
            }
        }
    }

    /// Its enchantments, pages and the like stay as they are, and are reported.
    fn item(&mut self, field: &str, item: &Compound) -> Compound {
        let (from, to) = self.dialects();
        let mut is_whole = true;
        let item = from
            .read_stack(item)
            .map(|stack| to.write_stack(&stack, &mut is_whole));
        if !is_whole {
            self.report(field);
        }
        item.unwrap_or_default()
    }

    /// That of the data, and that of the translation.
    fn dialects(&self) -> (Dialect, Dialect) {
        let edition = match self.to.edition {
            Rules::Java => Rules::Bedrock,
            Rules::Bedrock => Rules::Java,
        };
        let version = self.version;
        (Dialect { edition, version }, self.to)
    }

    fn report(&mut self, field: &str) {
        let loss = Untranslated::Field(field.to_owned());
        if self.untranslated.last() != Some(&loss) {
            self.untranslated.push(loss);
        }
    }
}

/// The `fields` as the block entity of `java`, if it has one in that `edition` and there are any.
pub(super) fn with_id(mut fields: Compound, java: &NamedState, edition: Rules) -> Option<Compound> {
    if fields.is_empty() {
        return None;
    }
    let (java_id, bedrock_id) = look_up(java.name(), IDS)?;
    let id = match edition {
        Rules::Java => namespaced(java_id?),
        Rules::Bedrock => bedrock_id.to_owned(),
    };
    fields.insert("id", Nbt::Text(id));
    Some(fields)
}

/// Whether the value is what the games write for "none".
pub(super) fn is_blank(value: &Nbt) -> bool {
    match value {
        Nbt::Text(text) => text.is_empty(),
        Nbt::List(values) => values.iter().all(is_blank),
        Nbt::Compound(fields) => fields.iter().all(|(_, value)| is_blank(value)),
        Nbt::IntList(ints) | Nbt::IntArray(ints) => ints.iter().all(|&int| int == 0),
        Nbt::Float(number) => *number == 0.0,
        Nbt::Double(number) => *number == 0.0,
        _ => matches!(value.get::<i32>(), Some(-1 | 0)),
    }
}

/// The block entity that holds the rest of a component's state, with these `fields`.
pub(super) fn of_component(
    cell: BlockCell,
    mut fields: Compound,
    edition: Rules,
) -> Option<Compound> {
    let signal = ("OutputSignal", Nbt::Int(cell.state.power.into()));
    let own = match (cell.block, edition) {
        (Block::Comparator { .. }, Rules::Java) => {
            vec![("id", "minecraft:comparator".into()), signal]
        }
        (Block::Comparator { .. }, Rules::Bedrock) => vec![("id", "Comparator".into()), signal],
        (Block::NoteBlock { .. }, Rules::Bedrock) => vec![("id", "Music".into())],
        (Block::Piston { sticky, .. }, Rules::Bedrock) => {
            let extended = cell.state.active;
            let (state, progress) = if extended { (2, 1.0) } else { (0, 0.0) };
            vec![
                ("id", "PistonArm".into()),
                ("State", Nbt::Byte(state)),
                ("NewState", Nbt::Byte(state)),
                ("Progress", Nbt::Float(progress)),
                ("LastProgress", Nbt::Float(progress)),
                ("Sticky", Nbt::Byte(sticky.into())),
                ("isMovable", Nbt::Byte((!extended).into())),
                ("AttachedBlocks", Nbt::List(Vec::new())),
                ("BreakBlocks", Nbt::List(Vec::new())),
            ]
        }
        _ => return None,
    };
    for (key, value) in own {
        fields.insert(key, value);
    }
    Some(fields)
}
