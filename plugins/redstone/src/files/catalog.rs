//! The names and block data behind the tags of a circuit.

mod stored;

use std::{hash::Hash, sync::Arc};

use bevy::{
    platform::collections::HashMap,
    reflect::{Reflect, ReflectDeserialize, ReflectSerialize, std_traits::ReflectDefault},
};
use bevy_tickwork_core::Checksummer;
use thiserror::Error;

use crate::{
    BlockCell, Orientation, Rules, WarningKind,
    block::{PropertyError, named_state::NamedState},
    files::mapping::{self, Meaning, Origin, SignText},
    files::sources::Sources,
};

/// Remembers what the simulation has no use for: that a conductor is red wool, what a sign says,
/// what a barrel holds, and the entities and metadata of the files that were pasted.
///
/// A cell's [`tag`](BlockCell::tag) is its entry here, so a catalog belongs with one
/// [`Circuit`](crate::Circuit), on the same entity. Views colour blocks by it, and
/// [`Build::capture`](crate::Build::capture) writes them back as they came. Save it beside a
/// snapshot of that circuit.
///
/// ```
/// # use bevy_tickwork_redstone::{Block, BlockCatalog};
/// let mut catalog = BlockCatalog::default();
/// let wool = catalog.parse("red_wool")?;
/// assert_eq!(wool.block, Block::SOLID);
/// assert_eq!(catalog.describe(wool), "red_wool");
/// # Ok::<(), bevy_tickwork_redstone::ParseBlockError>(())
/// ```
#[derive(Reflect, Debug, Default, Clone)]
#[reflect(opaque, Default, Clone, Serialize, Deserialize)]
#[type_path = "bevy_tickwork_redstone::catalog"]
pub struct BlockCatalog {
    /// The entry for tag 1 comes first.
    origins: Vec<Arc<Origin>>,
    tags: HashMap<Arc<Origin>, u32>,
    sources: Sources,
}

/// Why some text is not a block.
#[derive(Error, Debug, Clone, PartialEq, Eq)]
#[error("{0}")]
pub struct ParseBlockError(String);

impl From<PropertyError> for ParseBlockError {
    fn from(cause: PropertyError) -> Self {
        Self(cause.to_string())
    }
}

impl BlockCatalog {
    /// The block that `text` names in Java's notation, such as `repeater[delay=2,facing=north]`.
    ///
    /// The namespace and any property may be left out.
    pub fn parse(&mut self, text: &str) -> Result<BlockCell, ParseBlockError> {
        let (origin, meaning) = parse_typed(text)?;
        Ok(self.admit(origin, &meaning))
    }

    /// The cell in Java's notation, without the namespace.
    pub fn describe(&self, cell: BlockCell) -> String {
        self.java_state(cell).to_string()
    }

    /// What the cell says, if it is a sign of any kind.
    pub fn sign(&self, cell: BlockCell) -> Option<SignText> {
        Some(self.sign_origin(cell)?.0.sign_text())
    }

    /// The same sign with other words, to be set in a circuit. Any other cell stays as it is.
    ///
    /// It keeps its dye, glow and wax, and the styles of the lines that do not change. A line break
    /// becomes a space, and a line ends after [`SignText::MAX_LINE`] characters.
    #[must_use]
    pub fn write_sign(&mut self, cell: BlockCell, text: &SignText) -> BlockCell {
        let sign = self.sign_origin(cell);
        let changed = sign.filter(|(origin, _)| origin.sign_text() != *text);
        match changed.and_then(|(origin, meaning)| origin.with_sign_text(text, &meaning.java)) {
            Some(origin) => cell.with_tag(self.intern(Arc::new(origin))),
            None => cell,
        }
    }

    fn sign_origin(&self, cell: BlockCell) -> Option<(&Origin, Meaning)> {
        mapping::still_true(self.origin(cell.tag).filter(|it| it.is_sign()), cell)
    }

    /// The cell turned or mirrored, with all that is known of it here.
    pub fn orient(&mut self, cell: BlockCell, orientation: Orientation) -> BlockCell {
        let origin = self.origin(cell.tag).map(|it| it.oriented(orientation));
        let tag = origin.map_or(cell.tag, |it| self.intern(Arc::new(it)));
        cell.oriented(orientation).with_tag(tag)
    }

    /// The tag here for what `tag` is in `other`, once that is turned.
    pub(crate) fn adopt(&mut self, other: &Self, tag: u32, orientation: Orientation) -> u32 {
        let Some(origin) = other.origin(tag) else {
            return tag;
        };
        self.intern(Arc::new(match orientation {
            Orientation::IDENTITY => origin.clone(),
            _ => origin.oriented(orientation),
        }))
    }

    pub(crate) fn java_state(&self, cell: BlockCell) -> NamedState {
        mapping::java_state(cell, self.origin(cell.tag))
    }

    pub(crate) fn origin(&self, tag: u32) -> Option<&Origin> {
        let index = tag.checked_sub(1)? as usize;
        self.origins.get(index).map(Arc::as_ref)
    }

    pub(crate) fn origins(&self) -> impl Iterator<Item = &Origin> {
        self.origins.iter().map(Arc::as_ref)
    }

    /// The entry of a cell, unless the cell has since become another block.
    pub(crate) fn origin_of(&self, cell: BlockCell) -> Option<&Origin> {
        mapping::still_true(self.origin(cell.tag), cell).map(|(origin, _)| origin)
    }

    pub(crate) fn sources(&self) -> &Sources {
        &self.sources
    }

    pub(crate) fn sources_mut(&mut self) -> &mut Sources {
        &mut self.sources
    }

    /// Whether one is a clone of the other, and neither has changed since.
    pub(crate) fn is_copy_of(&self, other: &Self) -> bool {
        let [own, others] = [self, other].map(|it| it.origins.iter().map(Arc::as_ptr));
        own.eq(others) && self.sources == other.sources
    }

    /// Writes what the tags mean. The files only matter to an export.
    pub(crate) fn checksum(&self, sum: &mut Checksummer) {
        self.origins.hash(sum);
    }

    /// About how many bytes a clone takes, which shares the entries and the files.
    pub(crate) fn size_of_clone(&self) -> usize {
        size_of_val(&*self.origins) + self.tags.allocation_size()
    }

    /// The cell that `origin` means, tagged if there is more to it than the cell says.
    pub(crate) fn admit(&mut self, origin: Origin, meaning: &Meaning) -> BlockCell {
        if meaning.needs_no_origin() {
            return meaning.cell;
        }
        meaning.cell.with_tag(self.intern(Arc::new(origin)))
    }

    /// The cell that Java's state means, with the data of `origin` if there is one.
    pub(crate) fn admit_state(
        &mut self,
        java: NamedState,
        origin: Option<&Origin>,
    ) -> Result<BlockCell, PropertyError> {
        let origin = match origin {
            Some(origin) => origin.restated(java),
            None => Origin::new(Rules::Java, java, None, None),
        };
        let meaning = origin.meaning()?;
        Ok(self.admit(origin, &meaning))
    }

    /// Takes in the entries of `other`, and returns the new tag for each of its tags.
    pub(crate) fn absorb(&mut self, other: &Self) -> Vec<u32> {
        let tags = other.origins.iter().map(|it| self.intern(it.clone()));
        std::iter::once(0).chain(tags).collect()
    }

    fn intern(&mut self, origin: Arc<Origin>) -> u32 {
        *self.tags.entry(origin).or_insert_with_key(|origin| {
            self.origins.push(origin.clone());
            self.origins.len() as u32
        })
    }
}

/// Reads a block that a person typed. Unlike in a file, an unknown word is most likely a slip.
pub(crate) fn parse_typed(text: &str) -> Result<(Origin, Meaning), ParseBlockError> {
    let error = |cause: &dyn ToString| ParseBlockError(cause.to_string());
    let named: NamedState = text
        .trim()
        .to_ascii_lowercase()
        .parse()
        .map_err(|e| error(&e))?;
    BlockCell::check_property_names(&named).map_err(|e| error(&e))?;
    let origin = Origin::new(Rules::Java, named, None, None);
    let meaning = origin.meaning().map_err(|e| error(&e))?;
    let name = meaning.java.name();
    let is_unknown = meaning
        .concerns
        .iter()
        .any(|it| it.kind == WarningKind::Unknown);
    if is_unknown && !name.contains(':') {
        return Err(error(&format!("there is no block called `{name}`")));
    }
    Ok((origin, meaning))
}
