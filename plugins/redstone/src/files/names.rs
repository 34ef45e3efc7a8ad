//! The tag in which a file keeps its named signals.
//!
//! It lies in the root of every format, where other programs ask only for the fields that they know:
//!
//! ```text
//! TickworkSignals: {Version: 1, Signals: [{Name: "sum", Radix: 16, Cells: [I; x, y, z, ...]}]}
//! ```

use std::fmt::Display;

use bevy::math::IVec3;

use super::{
    format::{NAMES_TAG, Structure},
    nbt::{Compound, Nbt, NbtError},
    sources::Source,
};
use crate::{BlockPos, Radix, Signal, Signals};

const VERSION: i32 = 1;
/// Holds a tag that could not be read, once there are new names to take its place.
const UNREAD: &str = "Unread";

/// What a file's tag says.
#[derive(Debug, Default, Clone)]
pub(super) struct Names {
    pub signals: Signals,
    /// A tag that is damaged or newer, which is written back as it came.
    pub unread: Option<Nbt>,
    /// Why that could not be read.
    pub error: Option<String>,
}

impl Names {
    pub(super) fn read(tag: Option<&Nbt>) -> Self {
        let Some(tag) = tag else {
            return Self::default();
        };
        read_tag(tag).unwrap_or_else(|Unreadable(cause)| Self {
            signals: Signals::default(),
            unread: Some(tag.clone()),
            error: Some(cause),
        })
    }

    /// Adds those of a file, once for each place at which it was pasted.
    pub(super) fn take_in(&mut self, source: &Source, file: &Structure) {
        let Self {
            signals, unread, ..
        } = Self::read(file.names.as_ref());
        self.unread = self.unread.take().or(unread);
        let copies = source.places.iter().flat_map(|place| {
            let signals = signals.values();
            signals.filter_map(|signal| place.signal(signal, file.bounds()))
        });
        self.signals.add_numbered(copies);
    }

    /// The tag, unless there is nothing to put in it.
    pub(super) fn write(self) -> Option<Nbt> {
        if self.signals.is_empty() {
            return self.unread;
        }
        let mut tag = Compound::from([("Version", Nbt::Int(VERSION))]);
        tag.insert_compounds("Signals", self.signals.values().map(write_signal));
        if let Some(unread) = self.unread {
            tag.insert(UNREAD, unread);
        }
        Some(tag.into())
    }
}

struct Unreadable(String);

impl Unreadable {
    fn damaged(cause: impl Display) -> Self {
        Self(format!("they are damaged: {cause}"))
    }
}

impl From<NbtError> for Unreadable {
    fn from(error: NbtError) -> Self {
        match error {
            NbtError::Damaged(cause) | NbtError::TooLarge(cause) => Self::damaged(cause),
            NbtError::NotNbt | NbtError::Truncated => Self::damaged("their tag is cut short"),
        }
    }
}

fn read_tag(tag: &Nbt) -> Result<Names, Unreadable> {
    let tag: &Compound = tag.require(NAMES_TAG)?;
    let version: i32 = tag.require("Version")?;
    if version != VERSION {
        let cause = format!("they are in version {version}, and this program reads {VERSION}");
        return Err(Unreadable(cause));
    }
    let mut signals = Signals::default();
    for record in tag.require::<&[Nbt]>("Signals")? {
        let signal = read_signal(record.require("Signals")?)?;
        signals.add(signal).map_err(Unreadable::damaged)?;
    }
    Ok(Names {
        signals,
        unread: tag.field(UNREAD).cloned(),
        error: None,
    })
}

fn read_signal(record: &Compound) -> Result<Signal, Unreadable> {
    let (cells, []) = record.require::<&[i32]>("Cells")?.as_chunks() else {
        let cause = "`Cells` should have three numbers for each cell";
        return Err(Unreadable::damaged(cause));
    };
    let base: i32 = record.require("Radix")?;
    let radix = Radix::ALL.into_iter().find(|it| it.base() as i32 == base);
    let radix = radix.ok_or_else(|| Unreadable::damaged("`Radix` should be 2, 10 or 16"))?;
    let cells = cells.iter().map(|&[x, y, z]| BlockPos::new(x, y, z));
    let signal = Signal::new(record.require("Name")?, cells).map_err(Unreadable::damaged)?;
    Ok(signal.with_radix(radix))
}

fn write_signal(signal: &Signal) -> Compound {
    let cells = signal.cells().iter();
    let cells = cells.flat_map(|&pos| IVec3::from(pos).to_array());
    Compound::from([
        ("Name", signal.name().into()),
        ("Radix", Nbt::Int(signal.radix().base() as i32)),
        ("Cells", Nbt::IntArray(cells.collect())),
    ])
}
