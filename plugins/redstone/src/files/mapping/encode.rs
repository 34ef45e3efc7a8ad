//! Cells as the files of either edition hold them.

use super::{
    Meaning, Origin, WATERLOGGED, bedrock,
    block_entities::{self, Translator},
    containers,
    name_table::{Fit, Translation},
    still_true,
    untranslated::Untranslated,
};
use crate::{
    Block, BlockCell, Rules,
    block::{Storage, named_state::NamedState},
    files::nbt::Compound,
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
    let is_building = cell.block.substance().is_some();
    let (origin, meaning) = still_true(origin, cell).unzip();
    let foreign = origin.filter(|origin| origin.edition != edition);
    let native = origin.filter(|_| foreign.is_none());
    let is_as_read = |it: &Meaning| cell.to_java(Some(it.java.clone())) == it.java;
    let new_level = meaning.as_ref().and_then(|it| it.new_level(cell));
    if let Some(origin) = native
        && is_building
        && new_level.is_none()
        && meaning.as_ref().is_some_and(is_as_read)
    {
        return EncodedBlock {
            state: origin.state.clone(),
            version: origin.version,
            data: origin.data(),
            untranslated: Vec::new(),
        };
    }

    let mut untranslated = Vec::new();
    let was = match foreign {
        Some(origin) if edition == Rules::Java => Some(for_java(origin, &mut untranslated)),
        _ => meaning.map(|meaning| meaning.java),
    };
    let java = cell.to_java(was);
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
    let translator = Translator {
        java: &java,
        edition,
        version: foreign.and_then(|origin| origin.version),
        untranslated: &mut untranslated,
    };
    let data = match (cell.block, origin, new_level) {
        _ if !is_building && cell.storage().is_none() => {
            block_entities::of_component(cell, fields, edition)
        }
        (Block::Container { level, .. }, None, _) | (_, _, Some(level)) => {
            translator.translate(containers::filled_to(level), fields)
        }
        (_, Some(origin), _) if native.is_some() || is_unknown => origin.data(),
        (_, Some(origin), _) => translator.translate(origin.data().unwrap_or_default(), fields),
        (_, None, _) => None,
    };
    EncodedBlock {
        state,
        version: native
            .and_then(|it| it.version)
            .filter(|_| is_building || cell.storage().is_some()),
        data,
        untranslated,
    }
}

impl Meaning {
    /// The level of a container, if what was in the file no longer accounts for it.
    fn new_level(&self, cell: BlockCell) -> Option<u8> {
        match (self.cell.block, cell.block, cell.storage()?) {
            // Its level is in its state, or is that of both halves.
            (.., Storage::Composter) => None,
            _ if self.chest_half.is_some() => None,
            (Block::Container { level: was, .. }, Block::Container { level, .. }, _) => {
                (level != was).then_some(level)
            }
            _ => None,
        }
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
