//! Turning and mirroring what a file said of a block, in the notation that it said it in.

#[cfg(test)]
mod tests;

use bevy::math::IVec3;

use super::{Origin, WATERLOGGED, bedrock, name_table::Fit};
use crate::{
    Orientation, Rules,
    block::named_state::NamedState,
    files::format::PAIR_OFFSET,
    files::nbt::{Compound, Nbt},
};

impl Origin {
    /// The same block, as a file would have it that was saved after the turn.
    pub(crate) fn oriented(&self, orientation: Orientation) -> Self {
        match self.edition {
            Rules::Java => Self {
                state: orient_java(&self.state, orientation),
                ..self.clone()
            },
            Rules::Bedrock => self.oriented_bedrock(orientation),
        }
    }

    /// Bedrock numbers its directions differently from block to block, so the tables decide.
    fn oriented_bedrock(&self, orientation: Orientation) -> Self {
        let mut data = self.data().unwrap_or_default();
        let old = bedrock::to_java(&self.state, &data).state;
        let new = orientation.java_state(&old);
        let [(before, old_fields), (after, fields)] = [&old, &new].map(bedrock::from_java);
        let written = bedrock::to_java(&after.state, &fields).state;
        for (key, value) in fields.iter() {
            if old_fields.field(key) != Some(value) {
                data.insert(key, value.clone());
            }
        }
        orient_pair(&mut data, orientation);

        let by_table = |mut state: NamedState| {
            for (key, value) in after.state.properties() {
                if before.state.get(key) != Some(value) && state.get(key).is_some() {
                    state.set(key, value.clone());
                }
            }
            state
        };
        // What the tables leave out, such as the way that a pumpkin faces, is turned by its words.
        let by_words = orientation.words(&self.state);
        let in_own_notation = [
            by_words.clone(),
            by_table(by_words),
            by_table(self.state.clone()),
        ];
        let in_own_notation = in_own_notation
            .into_iter()
            .find(|state| [&new, &written].contains(&&bedrock::to_java(state, &data).state));
        let (state, version) = match in_own_notation {
            Some(state) => (state, self.version),
            // It is in a notation that the tables only read.
            None => (after.state, None),
        };
        let data = (!data.is_empty()).then(|| Self::encode_data(&data).ok());
        Self {
            state,
            version,
            data: data.flatten().or_else(|| self.data.clone()),
            ..*self
        }
    }
}

/// Java's state with the properties that it leaves out, at their defaults.
pub(crate) fn with_defaults(java: &NamedState) -> NamedState {
    let (bedrock, fields) = bedrock::from_java(java);
    let again = bedrock::to_java(&bedrock.state, &fields).state;
    java.clone().or(Some(&again.renamed(java.name())))
}

/// Whether the block has that property, and the game allows its value.
pub(crate) fn allows_property(java: &NamedState, key: &str) -> bool {
    let (bedrock, _) = bedrock::from_java(java);
    let has_key = with_defaults(&java.clone().without(key)).get(key).is_some();
    has_key && key != WATERLOGGED && bedrock.fit == Fit::Exact && bedrock.misfit.is_none()
}

/// A direction that is left out has its default, and is spelt out once it no longer does.
fn orient_java(java: &NamedState, orientation: Orientation) -> NamedState {
    let whole = with_defaults(java);
    let turned = orientation.java_state(&whole);
    let is_needed = |&(key, value): &_| java.get(key).is_some() || whole.get(key) != Some(value);
    let needed = turned.properties().filter(is_needed);
    needed.fold(NamedState::new(java.name()), |state, (key, value)| {
        state.with(key, value.clone())
    })
}

/// Turns what a half of one of Bedrock's double chests knows of the other.
fn orient_pair(data: &mut Compound, orientation: Orientation) {
    let [Some(x), Some(z)] = PAIR_OFFSET.map(|key| data.get::<i32>(key)) else {
        return;
    };
    let offset = orientation.offset(IVec3::new(x, 0, z));
    data.insert(PAIR_OFFSET[0], Nbt::Int(offset.x));
    data.insert(PAIR_OFFSET[1], Nbt::Int(offset.z));
    if let Some(leads) = data.get::<i32>("pairlead")
        && orientation.is_mirrored()
    {
        data.insert("pairlead", Nbt::Byte((leads == 0).into()));
    }
}
