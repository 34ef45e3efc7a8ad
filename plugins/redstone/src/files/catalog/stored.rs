//! A catalog as it is stored, in a file of its own or as a field of a game's save.

use std::{fmt, sync::Arc};

use bevy_tickwork_core::SaveFile;
use serde::{
    Deserialize, Deserializer, Serialize, Serializer,
    de::{
        MapAccess, SeqAccess, Visitor,
        value::{MapAccessDeserializer, SeqAccessDeserializer},
    },
};

use super::BlockCatalog;
use crate::{files::mapping::Origin, files::sources::Sources};

#[derive(Serialize, Deserialize)]
struct StoredCatalog {
    blocks: Vec<Arc<Origin>>,
    files: Sources,
}

impl SaveFile for BlockCatalog {
    const KIND: &str = "redstone-catalog";
    const VERSION: u32 = 2;
    const COMPATIBLE_SINCE: u32 = 1;
}

impl Serialize for BlockCatalog {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let stored = StoredCatalog {
            blocks: self.origins.clone(),
            files: self.sources.clone(),
        };
        stored.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for BlockCatalog {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        // A binary format cannot say what shape comes next.
        let stored = if deserializer.is_human_readable() {
            deserializer.deserialize_any(AnyVersion)?
        } else {
            StoredCatalog::deserialize(deserializer)?
        };
        Ok(Self {
            tags: stored.blocks.iter().cloned().zip(1..).collect(),
            origins: stored.blocks,
            sources: stored.files,
        })
    }
}

/// Tells the versions apart by shape, since a field has no header. Version 1 is the list of blocks.
struct AnyVersion;

impl<'de> Visitor<'de> for AnyVersion {
    type Value = StoredCatalog;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a block catalog")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, blocks: A) -> Result<StoredCatalog, A::Error> {
        Ok(StoredCatalog {
            blocks: Vec::deserialize(SeqAccessDeserializer::new(blocks))?,
            files: Sources::default(),
        })
    }

    fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<StoredCatalog, A::Error> {
        StoredCatalog::deserialize(MapAccessDeserializer::new(fields))
    }
}
