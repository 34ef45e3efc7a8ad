//! The states that the tables know of a block, and putting a block from a file into another one.

use super::{
    Origin, bedrock, encode,
    name_table::{BLOCKS, Fit, ITEMS},
};
use crate::{
    BlockCell, Rules,
    block::named_state::{NamedState, Property},
    files::format::PAIR_OFFSET,
};

/// The names that Java's blocks have today, in no order.
pub(crate) fn block_names() -> impl Iterator<Item = &'static str> {
    BLOCKS.java_names()
}

/// Java's names of the items that Bedrock calls otherwise.
pub(crate) fn renamed_items() -> impl Iterator<Item = &'static str> {
    ITEMS.java_names()
}

/// The properties of Java's block of that name, each with its values. The first is its default.
pub(crate) fn choices(name: &str) -> Vec<(&'static str, Vec<&'static Property>)> {
    let mut choices: Vec<(_, Vec<_>)> = Vec::new();
    for (key, value) in BLOCKS.java_properties(name) {
        match choices.iter_mut().find(|(known, _)| *known == key) {
            Some((_, values)) if values.contains(&value) => {}
            Some((_, values)) => values.push(value),
            None => choices.push((key, vec![value])),
        }
    }
    choices
}

impl Origin {
    /// The block with its data, in the state that Java calls `java`.
    pub(crate) fn restated(&self, java: NamedState) -> Self {
        if self.edition == Rules::Java {
            let state = java;
            return Self {
                state,
                ..self.clone()
            };
        }
        let (translation, fields) = bedrock::from_java(&java);
        if translation.fit != Fit::Exact {
            return self.clone();
        }
        let mut data = fields.or(self.data().unwrap_or_default());
        if java.word("type") == Some("single") {
            data.split_off(&[PAIR_OFFSET[0], PAIR_OFFSET[1], "pairlead"]);
        }
        let data = Some(data).filter(|it| !it.is_empty());
        let data = data.and_then(|it| Self::encode_data(&it).ok());
        Self::new(Rules::Bedrock, translation.state, None, data)
    }

    /// What a copy of its `cell` has to remember beside Java's state and the stacks, if anything.
    ///
    /// A file may take the game version that one of its blocks names, so a copy names none if it can.
    pub(crate) fn for_copy(&self, cell: BlockCell) -> Option<Self> {
        if self.is_sign() && !self.sign_text().is_blank() {
            let mut written = encode(cell, Some(self), Rules::Java);
            self.fit_sign(written.data.as_mut()?, None);
            let data = Self::encode_data(&written.data?).ok();
            return Some(Self::new(Rules::Java, written.state, None, data));
        }
        let is_bedrocks_own = self.edition == Rules::Bedrock
            && bedrock::to_java(&self.state, &self.data().unwrap_or_default()).fit != Fit::Exact;
        let has_slots = cell.storage().is_some_and(|it| it.usable_slots() > 0);
        let has_own_data = self.data.is_some() && cell.block.substance().is_some();
        (is_bedrocks_own || has_own_data && !has_slots && !self.is_sign()).then(|| self.clone())
    }
}
