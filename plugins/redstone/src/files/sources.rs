//! The files that a circuit's blocks came from.
//!
//! A circuit has no place for a file's entities, metadata or regions. So the file itself is kept,
//! as the bytes that it was, and saving writes the circuit's changes into it.

use std::{collections::BTreeSet, fmt, sync::Arc};

use bevy::math::IVec3;
use serde::{Deserialize, Serialize};

use crate::{
    BlockPos, BuildError, BuildFormat, Signal,
    files::format::{self, Bounds, Structure},
};

/// In the order in which they were first pasted.
#[derive(Serialize, Deserialize, Debug, Default, Clone, PartialEq)]
#[serde(transparent)]
pub(crate) struct Sources(Vec<Source>);

#[derive(Serialize, Deserialize, Debug, Clone, PartialEq)]
pub(super) struct Source {
    file: Arc<SourceFile>,
    pub places: BTreeSet<Place>,
}

#[derive(Serialize, Deserialize, PartialEq, Eq)]
struct SourceFile {
    format: BuildFormat,
    bytes: Vec<u8>,
}

/// Where a file was pasted.
#[derive(Serialize, Deserialize, Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Place {
    /// Where the file's lowest corner is.
    at: BlockPos,
    /// What is left of the file's box, measured from that corner.
    part: Bounds,
}

impl Sources {
    /// The file that `structure` was read from, at the origin.
    pub(super) fn of(structure: &Structure, bytes: Vec<u8>) -> Self {
        let file = Arc::new(SourceFile {
            format: structure.format,
            bytes,
        });
        let place = Place {
            at: BlockPos::default(),
            part: structure.bounds(),
        };
        let places = BTreeSet::from([place]);
        Self(vec![Source { file, places }])
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &Source> {
        self.0.iter()
    }

    /// Takes in those of a build that is pasted `at`.
    pub(super) fn paste(&mut self, other: &Self, at: IVec3) {
        for Source { file, places } in &other.0 {
            let places = places.iter().map(|&place| Place {
                at: place.at + at,
                ..place
            });
            match self.0.iter_mut().find(|own| own.file == *file) {
                Some(own) => own.places.extend(places),
                None => self.0.push(Source {
                    file: file.clone(),
                    places: places.collect(),
                }),
            }
        }
    }

    /// Forgets what lies outside `frame`.
    pub(super) fn crop(&mut self, frame: Bounds) {
        self.0.retain_mut(|source| {
            let cropped = source.places.iter().map(|&Place { at, part }| Place {
                at,
                part: part.intersection(frame.relative_to(at.into())),
            });
            source.places = cropped.filter(|place| !place.part.is_empty()).collect();
            !source.places.is_empty()
        });
    }

    /// The same, measured from `origin`.
    pub(super) fn relative_to(&self, origin: IVec3) -> Self {
        let mut moved = Self::default();
        moved.paste(self, IVec3::ZERO.wrapping_sub(origin));
        moved
    }

    /// The box of each paste.
    pub(super) fn boxes(&self) -> impl Iterator<Item = Bounds> {
        let places = self.0.iter().flat_map(|source| &source.places);
        places.map(|place| Bounds::new(place.low(), place.part.size()))
    }
}

impl Source {
    pub(super) fn format(&self) -> BuildFormat {
        self.file.format
    }

    #[cfg(feature = "view")]
    pub(super) fn bytes(&self) -> &[u8] {
        &self.file.bytes
    }

    pub(super) fn read(&self) -> Result<Structure, BuildError> {
        format::read(&self.file.bytes, self.file.format)
    }
}

impl Place {
    /// Where the lowest corner of the part is.
    pub(super) fn low(self) -> IVec3 {
        (self.at + self.part.low()).into()
    }

    /// One of the file's signals as it lies here, unless some of it has been cut away.
    pub(super) fn signal(self, signal: &Signal, whole: Bounds) -> Option<Signal> {
        let mut cells = signal.cells().iter();
        let is_here = self.part == whole || cells.all(|&pos| self.part.contains(pos.into()));
        is_here.then(|| signal.moved(|pos| pos + self.at.into()))
    }

    /// The part of the file's structure that is here.
    pub(super) fn cut(self, mut structure: Structure) -> Result<Structure, BuildError> {
        if self.part != structure.bounds() {
            structure.crop(self.part)?;
        }
        Ok(structure)
    }
}

impl fmt::Debug for SourceFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} bytes of {}", self.bytes.len(), self.format)
    }
}
