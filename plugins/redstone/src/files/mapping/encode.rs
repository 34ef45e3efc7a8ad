//! Cells as the files of either edition hold them.

use super::{
    Dialect, Meaning, Origin, WATERLOGGED, bedrock,
    block_entities::{self, Translator},
    contents,
    name_table::{Fit, Translation},
    still_true,
    untranslated::Untranslated,
};
use crate::{
    Block, BlockCell, Rules,
    block::{Storage, named_state::NamedState},
    files::nbt::Compound,
    item::Contents,
};

/// A block ready to be written.
#[derive(Debug)]
pub(crate) struct EncodedBlock {
    pub state: NamedState,
    pub version: Option<i32>,
    pub data: Option<Compound>,
    pub untranslated: Vec<Untranslated>,
}

/// The cell as a file of `edition` holds it.
pub(crate) fn encode(cell: BlockCell, origin: Option<&Origin>, edition: Rules) -> EncodedBlock {
    encode_filled(cell, origin, None, edition.into())
}

/// The same for a container whose `contents` are known. Otherwise it has those of its origin.
pub(crate) fn encode_filled(
    cell: BlockCell,
    origin: Option<&Origin>,
    contents: Option<&Contents>,
    dialect: Dialect,
) -> EncodedBlock {
    let edition = dialect.edition;
    let is_building = cell.block.substance().is_some();
    let (origin, meaning) = still_true(origin, cell).unzip();
    let foreign = origin.filter(|origin| origin.edition != edition);
    let native = origin.filter(|_| foreign.is_none());
    let is_as_read = |it: &Meaning| cell.to_java(Some(it.java.clone())) == it.java;
    let refill = Refill::of(cell, meaning.as_ref(), contents, foreign.is_some());
    let mut untranslated = Vec::new();
    if let Some(origin) = native
        && is_building
        && refill.is_none()
        && meaning.as_ref().is_some_and(is_as_read)
    {
        return EncodedBlock {
            state: origin.fit_state(dialect, &mut untranslated),
            version: origin.version,
            data: origin
                .data()
                .map(|data| origin.fit_data(data, dialect, &mut untranslated)),
            untranslated,
        };
    }

    let was = match foreign {
        Some(origin) if edition == Rules::Java => Some(for_java(origin, &mut untranslated)),
        _ => meaning.map(|meaning| meaning.java),
    };
    let mut java = cell.to_java(was);
    if let Some(Refill {
        storage,
        contents,
        is_new: true,
    }) = &refill
    {
        java = contents::showing(java, *storage, &contents.inventory);
    }
    let (state, fields) = match edition {
        Rules::Java => (java.clone(), Compound::default()),
        Rules::Bedrock => {
            let (translation, fields) = bedrock::from_java(&java);
            if foreign.is_some() {
                untranslated.extend(losses(&translation));
            }
            (translation.state, fields)
        }
    };

    let is_unknown = untranslated.contains(&Untranslated::Name);
    let mut saved = origin.and_then(Origin::data);
    if let Some(data) = &mut saved
        && let Some(refill) = &refill
    {
        data.split_off(&contents::FIELDS);
        if refill.is_new {
            // The game would put its loot in place of the items.
            data.split_off(&["LootTable", "LootTableSeed"]);
        }
    }
    if let Some(origin) = native {
        saved = saved.map(|data| origin.fit_data(data, dialect, &mut untranslated));
    }
    let translator = Translator {
        java: &java,
        to: dialect,
        version: foreign.and_then(|origin| origin.version),
        untranslated: &mut untranslated,
    };
    let mut data = match origin {
        _ if !is_building && cell.storage().is_none() => {
            block_entities::of_component(cell, fields, edition)
        }
        Some(_) if native.is_some() || is_unknown => saved,
        None if refill.is_none() => None,
        _ => translator.translate(saved.unwrap_or_default(), fields),
    };
    if let Some(Refill {
        storage, contents, ..
    }) = refill
    {
        let mut fields = data.unwrap_or_default();
        dialect.write_contents(storage, &contents, &mut fields, &mut untranslated);
        data = match fields.field("id") {
            Some(_) => Some(fields),
            None => block_entities::with_id(fields, &java, edition),
        };
    }
    if foreign.is_none() && edition == Rules::Java && dialect.version.is_some() {
        // Nothing here has changed editions, so it is the version that has no place for a field.
        for loss in &mut untranslated {
            if let Untranslated::Field(key) = loss {
                *loss = Untranslated::VersionedField(key.clone());
            }
        }
    }
    EncodedBlock {
        state,
        version: native
            .and_then(|it| it.version)
            .filter(|_| is_building || cell.storage().is_some()),
        data,
        untranslated,
    }
}

/// Contents that have to be written into a block's data.
struct Refill {
    storage: Storage,
    contents: Contents,
    /// Whether they differ from those that were read, and are not just for the other edition.
    is_new: bool,
}

impl Refill {
    /// Those that are `known`, or else what accounts for the level of the `cell`.
    fn of(
        cell: BlockCell,
        meaning: Option<&Meaning>,
        known: Option<&Contents>,
        is_foreign: bool,
    ) -> Option<Self> {
        let level_of = |cell: BlockCell| match cell.block {
            Block::Container { level, .. } => Some(level),
            _ => None,
        };
        let storage = match meaning {
            Some(meaning) => meaning.cell.storage()?,
            None => cell
                .storage()
                .or(level_of(cell).and(Some(Storage::Barrel)))?,
        };
        let read = meaning.and_then(|it| it.contents.as_deref());
        // The level of half a chest is that of both.
        let is_accounted_for = |level| {
            meaning.is_some_and(|it| level_of(it.cell) == Some(level) || it.is_chest_half())
        };
        let new_level = level_of(cell).filter(|_| cell.storage().is_some() || meaning.is_none());
        let new = match (known, new_level.filter(|&level| !is_accounted_for(level))) {
            _ if storage.usable_slots() == 0 => return None,
            (Some(known), _) => {
                (known != read.unwrap_or(&Contents::default())).then(|| known.clone())
            }
            (None, level) => level.map(|level| contents::filled_to(level, storage)),
        };
        let is_new = new.is_some();
        let translated = read.filter(|_| is_foreign && meaning.is_some_and(|it| it.has_data));
        let contents = new.or_else(|| translated.cloned())?;
        Some(Self {
            storage,
            contents,
            is_new,
        })
    }
}

/// One of Bedrock's blocks, with only what Java allows.
fn for_java(origin: &Origin, untranslated: &mut Vec<Untranslated>) -> NamedState {
    let mut java = bedrock::to_java(&origin.state, &origin.data().unwrap_or_default());
    if java.fit == Fit::Exact && java.state.name().ends_with("item_frame") {
        (java.state, java.fit) = (NamedState::new("air"), Fit::StandIn);
    }
    untranslated.extend(losses(&java));
    if origin.state.is(WATERLOGGED) && !java.holds_water {
        let property = format!("{WATERLOGGED}=true");
        untranslated.push(Untranslated::Property(property));
    }
    java.state
}

fn losses(translation: &Translation) -> Option<Untranslated> {
    match translation.fit {
        Fit::Unknown => Some(Untranslated::Name),
        Fit::StandIn => Some(Untranslated::Block),
        Fit::Exact => {
            let misfit = translation.misfit.as_ref()?;
            let property = format!("{}={}", misfit.key, misfit.found);
            Some(Untranslated::Property(property))
        }
    }
}
